//! What the trade's conventions say about the form of a line.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

const LONGEST_CUE_WORDS: usize = 5;

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^([A-Z]{0,2}[0-9]+[A-Z-]{0,3}[.):]?\s*)?((INT|EXT|I\.?/E|E/I|INTERIOR|EXTERIOR)([ ./:,-]|$)|(Int|Ext|int|ext|EST)\.)",
    )
});
static TRANSITION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^([a-z]+ ){0,2}(cut|dissolve|fade|wipe)s?( back)?( (to|in|out|up)( black| white)?[:. -]*|:)$",
    )
});
static FURNITURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix)^( [*\ ]+ | [-_=]{3,}
        | (p\.|pg\.?|page)?[-(\ ]*[0-9]{1,3}[a-z]?(-[0-9]+)?[-.)\ ]*
        | \(\ ?more\ ?\) | \(\ ?continued\ ?\)
        | (\S{1,2}\ )?[a-z]?[0-9]+\S*\ +(continued|omitted):?[\ ()0-9]*[a-z]?[0-9.]*
        | (?-i:CONTINUED|OMITTED):?[\ ()0-9]*
        )$",
    )
});
static CREDIT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^by( \S+){1,4}$|\b(written|(screen|tele)play|story|script|novel) by\b|\b(first|final|revised|shooting) draft\b",
    )
});
static SCENE_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"#([0-9A-Za-z.-]+)#$|^([A-Z]{0,2}[0-9]{1,4}[A-Z]{0,2})[.):]? "));
static EXTENSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)[ ,-]+(V[./]? ?O\.?|O[./]? ?[SC]\.?|CONT['’.]?D\.?|CONT\.|CONTINUED)$")
});

/// Without the margins, and the stars that mark a revision.
pub fn content(line: &str) -> &str {
    let text = line.trim();
    let unstarred = text.trim_end_matches('*');
    if unstarred.ends_with(char::is_whitespace) { unstarred.trim_end() } else { text }
}

pub fn indent(line: &str) -> usize {
    let margin = line.chars().take_while(|c| c.is_whitespace());
    margin.fold(0, |width, c| if c == '\t' { width / 8 * 8 + 8 } else { width + 1 })
}

pub fn is_heading(text: &str) -> bool {
    HEADING.is_match(text)
}

pub fn could_be_heading(text: &str) -> bool {
    is_capitals(&without_parentheses(text)) || is_heading(text) || scene_number(text).is_some()
}

pub fn is_transition(text: &str) -> bool {
    TRANSITION.is_match(text) || text.ends_with(" TO:") && is_capitals(text)
}

/// Page numbers, `(MORE)`, `CONTINUED:` and the like.
pub fn is_furniture(text: &str) -> bool {
    FURNITURE.is_match(text)
}

/// What stands under the title on a title page, where it looks like a speech under a name.
pub fn is_credit(text: &str) -> bool {
    CREDIT.is_match(text)
}

/// The number printed before a heading, or Fountain's `#12#` after it.
pub fn scene_number(heading: &str) -> Option<&str> {
    let found = SCENE_NUMBER.captures(heading)?;
    Some(found.get(1).or(found.get(2))?.as_str().trim_end_matches('.'))
}

/// Allows for `McCOY` and for a letter that was misread from a scan.
pub fn is_capitals(text: &str) -> bool {
    let count = |test: fn(char) -> bool| text.chars().filter(|&c| test(c)).count();
    count(char::is_uppercase) > 2 * count(char::is_lowercase)
}

pub fn is_short_title(text: &str) -> bool {
    let name = text.split('(').next().unwrap_or(text).trim_end();
    name.ends_with(char::is_alphanumeric)
        && name.split_whitespace().count() <= 3
        && name.split_whitespace().all(|word| !word.starts_with(char::is_lowercase))
}

pub fn without_parentheses(text: &str) -> String {
    let mut depth = 0_usize;
    let outside = text.chars().filter(|&c| {
        let before = depth;
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        before == 0 && depth == 0
    });
    outside.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `Bob (cont’d)` and `BOB V.O.` give `Bob` and `BOB`.
pub fn bare_name(cue: &str) -> String {
    let name = without_parentheses(cue).replace('’', "'");
    let mut name = name.trim_end_matches([' ', '*', '^', ':']);
    while let Some(found) = EXTENSION.find(name) {
        name = &name[..found.start()];
    }
    name.to_owned()
}

/// The name, if the line has the form of one above a speech.
pub fn cue_name(text: &str) -> Option<String> {
    let name = bare_name(text);
    let is_name = name.starts_with(char::is_alphanumeric)
        && is_capitals(&name)
        && name.split(' ').count() <= LONGEST_CUE_WORDS
        && !name.ends_with(['!', '?', ',', '-'])
        && !name.ends_with("..");
    (is_name && !is_heading(text) && !is_transition(text) && !is_furniture(text)).then_some(name)
}

/// The lines as the trade would write them, if the script mostly has `Bob` above its speeches.
pub fn with_names_in_capitals<'a>(lines: &[&'a str]) -> Vec<Cow<'a, str>> {
    let text = |at: usize| lines.get(at).map_or("", |line| content(line));
    let heads_a_block =
        |&at: &usize| text(at.wrapping_sub(1)).is_empty() && !text(at + 1).is_empty();
    let heads = (0..lines.len()).filter(heads_a_block).filter(|&at| !is_heading(text(at)));
    let (usual, others): (Vec<_>, Vec<_>) = heads.partition(|&at| cue_name(text(at)).is_some());
    let mut places: HashMap<String, Vec<usize>> = HashMap::default();
    for at in others.into_iter().filter(|&at| is_short_title(text(at))) {
        places.entry(bare_name(text(at))).or_default().push(at);
    }
    let mut lines: Vec<Cow<str>> = lines.iter().copied().map(Cow::from).collect();
    if places.values().map(Vec::len).filter(|&times| times > 1).sum::<usize>() > usual.len() {
        places.into_values().flatten().for_each(|at| lines[at] = lines[at].to_uppercase().into());
    }
    lines
}
