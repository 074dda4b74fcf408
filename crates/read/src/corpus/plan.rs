//! Decides what each column of a table is for.

use anyhow::{Result, bail, ensure};

use super::layouts::{self, Layout, Site};
use super::{Mode, ReadOptions};
use crate::columns::{self, AUTHOR_NAMES, TEXT_NAMES};
use crate::formats::{Selection, Source};

/// What joins the posts in a cell of the Kaggle MBTI file and of the sets modelled on it.
const USUAL_SPLIT: &str = "|||";
/// A column whose cells have this many words on average holds prose.
const PROSE_WORDS: usize = 4;
/// In words.
const LONGEST_QUESTION: usize = 60;

/// Positions are those of a row that was read with `selection`.
pub struct Plan {
    pub site: Site,
    pub author: Option<usize>,
    /// The table is an export of one person's account.
    pub personal: bool,
    pub texts: Vec<(usize, String)>,
    pub extra: Vec<usize>,
    pub id: Option<usize>,
    pub subreddit: Option<usize>,
    pub created: Option<usize>,
    pub score: Option<usize>,
    pub withdrawn: Option<usize>,
    /// Of a screenplay's table.
    pub script_and_kind: Option<(usize, usize)>,
    pub split: Option<String>,
    /// What was guessed, for the user to check.
    pub guesses: Vec<String>,
}

pub fn make(source: &Source, options: &ReadOptions, mode: Mode) -> Result<(Plan, Selection)> {
    let layout = layouts::recognise(&source.columns);
    let mut guesses = Vec::from_iter(layout.map(|layout| format!("Reading {}.", layout.name)));
    let texts = text_columns(source, options, layout, &mut guesses)?;
    let author = author_column(source, options, layout, &texts, mode)?;
    let personal = author.is_none() && layout.is_some();
    if options.author.is_none() && layout.is_none() && mode == Mode::Documents {
        guesses.extend(
            author.map(|at| format!("Authors are in \"{}\" (--author).", source.columns[at])),
        );
    }
    let split = options.split.clone().filter(|mark| !mark.is_empty() && mode == Mode::Documents);
    let split = split.or_else(|| {
        (options.split.is_none() && mode == Mode::Documents && holds_many_posts(source, &texts))
            .then(|| {
                guesses.push(format!("Posts are separated by \"{USUAL_SPLIT}\" (--split)."));
                USUAL_SPLIT.to_owned()
            })
    });

    let mut names = Vec::new();
    let mut select = |name: &str| {
        names.push(name.to_owned());
        names.len() - 1
    };
    let required = texts.len() + usize::from(author.is_some());
    let named = |at: usize| &source.columns[at];
    let texts = texts.iter().map(|&at| (select(named(at)), named(at).clone())).collect();
    let author = author.map(|at| select(named(at)));
    let mut extra = Vec::new();
    for name in &options.extra {
        extra.push(select(named(columns::require(&source.name, &source.columns, name)?)));
    }
    for name in &options.optional_extra {
        extra.push(select(
            columns::find(&source.columns, name).map_or(name, |at| named(at).as_str()),
        ));
    }
    let site = layout.map_or(Site::Other, |layout| layout.site);
    let withdrawn = (site == Site::Reddit).then(|| select(layouts::WITHDRAWN_COLUMN));
    let mut first = |names: &[&str]| first_of(source, names).map(|at| select(named(at)));
    let plan = Plan {
        script_and_kind: (site == Site::Screenplay)
            .then(|| first(&["script"]).zip(first(&["kind"])))
            .flatten(),
        id: layout.and_then(|layout| first(&[layout.id])),
        subreddit: first(layouts::SUBREDDIT_COLUMNS),
        created: first(layouts::DATE_COLUMNS),
        score: layout.and_then(|_| first(layouts::SCORE_COLUMNS)),
        site,
        author,
        personal,
        texts,
        extra,
        withdrawn,
        split,
        guesses,
    };
    Ok((plan, Selection { names, required }))
}

/// The unread columns of short values. A known layout's are about its texts, not their authors.
pub fn spare_columns(source: &Source, selection: &Selection) -> Vec<String> {
    if layouts::recognise(&source.columns).is_some() {
        return Vec::new();
    }
    let is_spare =
        |&(at, name): &(usize, &String)| !selection.names.contains(name) && !is_prose(source, at);
    source.columns.iter().enumerate().filter(is_spare).map(|(_, name)| name.clone()).collect()
}

fn first_of(source: &Source, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| columns::find(&source.columns, name))
}

fn text_columns(
    source: &Source,
    options: &ReadOptions,
    layout: Option<&Layout>,
    guesses: &mut Vec<String>,
) -> Result<Vec<usize>> {
    let Source { name: file, columns: names, .. } = source;
    let require = |name: &str| columns::require(file, names, name);
    if !options.text.is_empty() {
        // The flag splits at commas, which a question used as a column's name may hold.
        let rejoined = options.text.join(",").to_lowercase();
        if let Some(at) = names.iter().position(|name| name.to_lowercase() == rejoined) {
            return Ok(vec![at]);
        }
        let mut found =
            options.text.iter().map(|name| require(name)).collect::<Result<Vec<_>>>()?;
        found.dedup();
        return Ok(found);
    }
    if let Some(layout) = layout {
        return layout.text.iter().map(|name| require(name)).collect();
    }
    let mut candidates = columns::usual(names, TEXT_NAMES);
    if candidates.is_empty() {
        candidates =
            (0..names.len()).filter(|&at| names.len() == 1 || is_prose(source, at)).collect();
    }
    let [only] = candidates[..] else {
        let (which, listed) = match candidates.is_empty() {
            true => ("Its columns", names.iter().collect()),
            false => ("It could be", candidates.iter().map(|&at| &names[at]).collect::<Vec<_>>()),
        };
        bail!(
            "{file}: say which column holds the text, with --text. {which}: {}",
            columns::list(&listed)
        );
    };
    ensure!(
        !is_own_writing(&names[only]),
        "{file} seems to have no header: its first row has \"{}\". Add a row of column names, such \
         as author,text; or, if that is the column's name, give it to --text",
        columns::shorten(&names[only])
    );
    guesses.push(format!("The text is in \"{}\" (--text).", names[only]));
    Ok(candidates)
}

/// A survey's question may name a column, and it speaks of "you".
fn is_own_writing(name: &str) -> bool {
    let words: Vec<String> = name.split_whitespace().map(columns::key).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let is_sentence = words.len() > 2 && name.ends_with(['.', '!']) && !name.ends_with("..");
    has(&["i", "im", "my", "me"])
        && (words.len() > LONGEST_QUESTION || is_sentence && !has(&["you", "your"]))
}

fn author_column(
    source: &Source,
    options: &ReadOptions,
    layout: Option<&Layout>,
    texts: &[usize],
    mode: Mode,
) -> Result<Option<usize>> {
    let Source { name: file, columns: names, .. } = source;
    match (options.author.as_deref(), layout) {
        (Some(""), _) => return Ok(None),
        (Some(name), _) => return columns::require(file, names, name).map(Some),
        (None, Some(layout)) => return Ok(first_of(source, layout.author)),
        (None, None) => {}
    }
    let mut candidates = columns::usual(names, AUTHOR_NAMES);
    candidates.retain(|at| !texts.contains(at));
    if candidates.len() > 1 && mode == Mode::Documents {
        let listed = columns::list(&candidates.iter().map(|&at| &names[at]).collect::<Vec<_>>());
        bail!("{file}: say which column names the author, with --author. It could be: {listed}");
    }
    Ok(candidates.first().copied())
}

fn sample_of(source: &Source, column: usize) -> impl Iterator<Item = &String> {
    source.sample.iter().filter_map(move |row| row.get(column)).filter(|cell| !cell.is_empty())
}

fn is_prose(source: &Source, column: usize) -> bool {
    let words: usize = sample_of(source, column).map(|cell| cell.split_whitespace().count()).sum();
    words > 0 && words >= PROSE_WORDS * sample_of(source, column).count()
}

fn holds_many_posts(source: &Source, texts: &[usize]) -> bool {
    let cells = || texts.iter().flat_map(|&column| sample_of(source, column));
    2 * cells().filter(|cell| cell.contains(USUAL_SPLIT)).count() > cells().count()
}
