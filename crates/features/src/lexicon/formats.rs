//! Tells a lexicon's format from its content, and reads all but LIWC's `.dic`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use traitlens_read::{Table, read_text};

use super::{Lexicon, Summing, liwc};

const TERM_COLUMNS: [&str; 5] = ["DicTerm", "word", "term", "words", "token"];

type Lines<'a> = [(usize, &'a str)];

impl Lexicon {
    /// The lexicon that ships: a category and its words on each line.
    pub fn function_words() -> Self {
        let lines = numbered_lines(include_str!("../../data/function-words.txt"));
        word_lists(&lines, ' ')
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let lines = numbered_lines(&text);
        let row =
            |at: usize| Vec::from_iter(lines.get(at).into_iter().flat_map(|own| fields(own.1)));
        let first = row(0);
        let has_numbers = |&(_, line): &(usize, &str)| {
            fields(line).any(|field| field.parse::<f32>().is_ok_and(f32::is_finite))
        };
        let is_header = first
            .iter()
            .take(2)
            .any(|name| TERM_COLUMNS.iter().any(|known| name.eq_ignore_ascii_case(known)));
        let lexicon = match first[..] {
            ["%"] => liwc::read(&lines),
            [_, _, _, ratings] if ratings.starts_with('[') => vader(&lines),
            _ if is_nrc(&first) => nrc(&lines),
            [_, name, _] if name.eq_ignore_ascii_case("emotion") && is_nrc(&row(1)) => {
                nrc(&lines[1..])
            }
            [_, _, ..]
                if !is_header
                    && 2 * lines.iter().filter(|line| has_numbers(line)).count() < lines.len() =>
            {
                Ok(word_lists(&lines, '\t'))
            }
            _ => table(&Table::read_expecting(path, &TERM_COLUMNS)?),
        };
        let lexicon =
            lexicon.with_context(|| format!("cannot read the lexicon {}", path.display()))?;
        ensure!(!lexicon.entries.is_empty(), "the lexicon {} has no entries", path.display());
        Ok(lexicon)
    }
}

/// The lines that are not blank, whether they end in LF, CRLF or a bare CR.
fn numbered_lines(text: &str) -> Vec<(usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines).filter(|(_, line)| !line.trim().is_empty()).collect()
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.trim().split('\t').map(bare)
}

/// A spreadsheet may have saved every field in quotes.
fn bare(field: &str) -> &str {
    field.trim().trim_matches('"')
}

fn is_number(field: &str) -> bool {
    number(field).is_some()
}

fn number(field: &str) -> Option<f32> {
    field.parse().ok().filter(|number: &f32| number.is_finite())
}

/// Empath: a category, then its words, with `_` inside a phrase.
fn word_lists(lines: &Lines, separator: char) -> Lexicon {
    let mut lexicon = Lexicon::default();
    for (name, words) in lines.iter().filter_map(|(_, line)| line.split_once(separator)) {
        let category = lexicon.category(bare(name), Summing::Percent);
        words
            .split(separator)
            .for_each(|word| lexicon.add_term(&bare(word).replace('_', " "), category, 1.0));
    }
    lexicon
}

fn is_nrc(fields: &[&str]) -> bool {
    matches!(fields, [_, category, value] if is_number(value) && !is_number(category))
}

/// A word, a category, and 0 or 1 (or an intensity).
fn nrc(lines: &Lines) -> Result<Lexicon> {
    let mut lexicon = Lexicon::default();
    for (line_number, line) in lines {
        let mut fields = fields(line);
        let mut parse = || Some((fields.next()?, fields.next()?, number(fields.next()?)?));
        let (word, name, value) = parse().with_context(|| {
            format!("line {line_number} needs a word, a category and a number, with tabs between")
        })?;
        let category = lexicon.category(name, Summing::Percent);
        if value != 0.0 {
            lexicon.add_term(word, category, value);
        }
    }
    Ok(lexicon)
}

/// A word and its mean valence, then columns that are not used.
fn vader(lines: &Lines) -> Result<Lexicon> {
    let mut lexicon = Lexicon::default();
    let valence = lexicon.category("valence", Summing::Mean);
    let [positive, negative] =
        ["positive", "negative"].map(|name| lexicon.category(name, Summing::Percent));
    for (line_number, line) in lines {
        let mut fields = fields(line);
        let (word, value) =
            fields.next().zip(fields.next().and_then(number)).with_context(|| {
                format!("line {line_number} needs a word and its valence, with a tab between")
            })?;
        lexicon.add_term(word, valence, value);
        lexicon.add_term(word, if value < 0.0 { negative } else { positive }, 1.0);
    }
    Ok(lexicon)
}

/// A row for each word: LIWC's `.dicx`, with an X under each of its categories, or norms.
fn table(table: &Table) -> Result<Lexicon> {
    let term_column = TERM_COLUMNS.iter().find_map(|name| table.find_column(name)).context(
        "it is not a LIWC, Empath, NRC or VADER file, and as a table it needs a column named \"word\"",
    )?;
    let names = table.columns();
    // Warriner's table has 64 columns, of which three are the overall norms.
    let is_overall = |name: &String| name.ends_with(".Mean.Sum");
    let has_overall = names.iter().any(is_overall);
    let (mut lexicon, terms) = (Lexicon::default(), table.texts(term_column));
    for (column, name) in names.iter().enumerate() {
        if column == term_column || name.is_empty() || has_overall && !is_overall(name) {
            continue;
        }
        let cells = table.categories(column);
        let count =
            |test: fn(&str) -> bool| cells.iter().flatten().filter(|cell| test(cell)).count();
        let (summing, values) = if count(|cell| !cell.eq_ignore_ascii_case("x")) == 0 {
            (Summing::Percent, cells.iter().map(|cell| cell.map(|_| 1.0)).collect())
        } else if 2 * count(|cell| cell.ends_with(|c: char| c.is_ascii_digit())) > count(|_| true) {
            (Summing::Mean, table.numbers(column)?)
        } else {
            continue;
        };
        let category = lexicon.category(name, summing);
        for (term, value) in terms.iter().zip(values) {
            value.into_iter().for_each(|value| lexicon.add_term(term, category, value as f32));
        }
    }
    Ok(lexicon)
}

#[cfg(test)]
mod tests {
    use traitlens_progress::Progress;

    use super::*;
    use crate::{Post, Sample, Values};

    fn read(name: &str, content: &str) -> Result<Lexicon> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), content).unwrap();
        Lexicon::read(&folder.path().join(name))
    }

    fn measure(name: &str, content: &str, text: &str) -> String {
        let posts = vec![Post { text: text.into(), ..Post::default() }];
        let (samples, bar) =
            ([Sample { posts, ..Sample::default() }], Progress::silent().bar("", 1));
        let values = Values::of(&samples, read(name, content).unwrap().measurer(), &bar).unwrap();
        let pairs = values.names.iter().zip(&values.rows[0]);
        pairs.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn liwc_prefers_phrases_and_exact_words_to_prefixes() {
        let dic = "%\r01\tjoy\r2 calm (Calm words)\r%\rhapp*\t\t01\rhappen 2\rat ease\t1\t2\r";
        let text = "Happy, happily at ease: such things happen to us all";
        assert_eq!(measure("a.dic", dic, text), "joy=30 calm=20");
        assert_eq!(measure("a.dic", &dic.replace('\r', "\r\n"), text), "joy=30 calm=20");
    }

    #[test]
    fn liwc_conditionals_look_at_the_neighbours() {
        let dic = "%\n2\tpronoun\n3\tfond\n4\tfiller\n%\nwe\t2\nlike\t(02 3)3/4\nkind\t<of>4/3\n(i) dig*\t3\n";
        assert_eq!(measure("a.dic", dic, "we like kind folk"), "pronoun=25 fond=50 filler=0");
        assert_eq!(measure("a.dic", dic, "so like kind of"), "pronoun=0 fond=0 filler=50");
        assert_eq!(measure("a.dic", dic, "I dig dogs digging"), "pronoun=0 fond=25 filler=0");
    }

    #[test]
    fn reads_the_other_formats() {
        let text = "warm tea, cold feet :)";
        let cases = [
            ("a.dicx", "DicTerm,heat,drink\nwarm*,X,\ntea,X,X\n", "heat=50 drink=25"),
            ("a.tsv", "heat\twarm\twarm\tcold\nfear\tcold_feet\n", "heat=25 fear=25"),
            ("a.txt", "warm\tjoy\t1\nwarm\tfear\t0\ncold\tfear\t1\n", "joy=25 fear=25"),
            (
                "a.txt",
                ":)\t2.0\t1\t[2]\ncold\t-1.0\t1\t[-1]\n",
                "valence=0.5 positive=25 negative=25",
            ),
            ("a.txt", "\"warm\"\t\"joy\"\t\"1\"\n", "joy=25"),
            ("a.txt", "word\temotion\tscore\nwarm\tjoy\t0.5\ncold\tfear\t1\n", "joy=12.5 fear=25"),
            ("a.csv", "WORD,FAM,AOA\nwarm,6,\ntea,4,3\n", "FAM=5 AOA=3"),
            ("a.csv", ",Word,V.Mean.Sum,V.SD.Sum\n1,tea,7,1\n2,war,2,1\n", "V.Mean.Sum=7"),
        ];
        for (name, content, expected) in cases {
            assert_eq!(measure(name, content, text), expected);
        }
    }

    #[test]
    fn names_the_line_of_a_fault() {
        let error = format!("{:#}", read("a.dic", "%\n1\tjoy\n%\nglad\t7\n").err().unwrap());
        assert!(error.contains("a.dic: line 4: \"7\""), "{error}");
    }
}
