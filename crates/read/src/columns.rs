//! Finds columns by name, and knows what people call the author and the text.

use anyhow::{Result, anyhow};
use unicode_normalization::UnicodeNormalization;

/// Names of author columns, as `key` gives them. An earlier group beats a later one.
pub const AUTHOR_NAMES: &[&[&str]] = &[
    &["author"],
    &["authorid", "authid", "authorname"],
    &[
        "user",
        "username",
        "userid",
        "screenname",
        "userscreenname",
        "speaker",
        "speakerid",
        "participant",
        "participantid",
        "subjectid",
        "respondent",
        "respondentid",
        "redditor",
        "redditorid",
        "writer",
        "person",
        "personid",
        "pid",
        "character",
        "studentid",
        "patientid",
        "workerid",
        "prolificid",
        "prolificpid",
    ],
    &["responseid", "name"],
    &["id"],
    &["subject", "subj", "student", "patient", "sender"],
];

/// Names of text columns, likewise.
pub const TEXT_NAMES: &[&[&str]] = &[
    &["text"],
    &["body", "fulltext", "posts", "essay", "transcript", "utterance", "sentence", "story"],
    &["post", "content", "message", "comment", "comments", "tweet", "response", "answer"],
];

/// How many columns a message lists.
const LISTED: usize = 120;

/// A name without its case, spaces and punctuation: `#AUTHID` and `Auth ID` are one name.
pub fn key(name: &str) -> String {
    name.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The column with exactly this name, else in another letter case, else with other punctuation.
pub fn find(columns: &[String], name: &str) -> Option<usize> {
    let name = name.trim();
    columns.iter().position(|column| column == name).or_else(|| {
        let (lower, wanted) = (name.to_lowercase(), key(name));
        let loosely = || match with_keys(columns, &[&wanted])[..] {
            [only] if !wanted.is_empty() => Some(only),
            _ => None,
        };
        columns.iter().position(|column| column.to_lowercase() == lower).or_else(loosely)
    })
}

pub fn require(file: &str, columns: &[String], name: &str) -> Result<usize> {
    find(columns, name)
        .ok_or_else(|| anyhow!("{file} has no column \"{name}\". Its columns: {}", list(columns)))
}

/// The columns that bear a name from the first group that any of them does.
pub fn usual(columns: &[String], groups: &[&[&str]]) -> Vec<usize> {
    let mut matches = groups.iter().map(|names| with_keys(columns, names));
    matches.find(|found| !found.is_empty()).unwrap_or_default()
}

pub fn is_usual(name: &str) -> bool {
    let name = key(name);
    AUTHOR_NAMES.iter().chain(TEXT_NAMES).any(|names| names.contains(&name.as_str()))
}

/// Whether a cell heads the row of sums that a spreadsheet user puts under a table.
pub fn is_total(cell: &str) -> bool {
    matches!(cell.trim(), "Total" | "TOTAL" | "Totals" | "Sum")
}

fn with_keys(columns: &[String], keys: &[&str]) -> Vec<usize> {
    (0..columns.len()).filter(|&at| keys.contains(&key(&columns[at]).as_str())).collect()
}

pub fn list(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<String> = names.iter().take(LISTED).map(|name| shorten(name.as_ref())).collect();
    match names.len().saturating_sub(LISTED) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A cell as a message quotes it.
pub fn shorten(text: &str) -> String {
    let mut short: String = text.chars().filter(|c| !c.is_control()).take(61).collect();
    if short.chars().count() > 60 {
        short.pop();
        short.push('…');
    }
    short
}

/// An author's or a class's name without outer spaces, and with each accent stored in one way.
pub fn tidy_name(cell: &str) -> String {
    let name = cell.trim();
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}
