//! Matches the names in a table of labels with a corpus's authors.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};

use crate::Table;
use crate::columns::{self, AUTHOR_NAMES, tidy_name};

/// Finds an author by exact name, or else as a person would: `VLOG1.txt` is `vlog1`.
pub struct AuthorIndex<'a> {
    exact: HashMap<&'a str, usize>,
    /// `None` where two authors share the loose name.
    loose: HashMap<String, Option<usize>>,
}

impl<'a> AuthorIndex<'a> {
    pub fn new(authors: &'a [String]) -> Self {
        let mut loose = HashMap::new();
        for (at, author) in authors.iter().enumerate() {
            loose.entry(loose_name(author)).and_modify(|found| *found = None).or_insert(Some(at));
        }
        Self { exact: authors.iter().map(String::as_str).zip(0..).collect(), loose }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied().or_else(|| *self.loose.get(&loose_name(name))?)
    }
}

fn loose_name(name: &str) -> String {
    let name = tidy_name(name).to_lowercase();
    // pandas writes a column of numbers with gaps as `49.0`.
    let whole = name.strip_suffix(".0").filter(|digits| digits.parse::<u64>().is_ok());
    whole.or(name.strip_suffix(".txt")).unwrap_or(&name).to_owned()
}

/// The column that names the authors. `None` means that they are the table's row numbers, which
/// an empty `preferred` asks for.
pub fn author_column(
    table: &Table,
    preferred: Option<&str>,
    labels: &[String],
    authors: &[String],
) -> Result<Option<usize>> {
    let index = AuthorIndex::new(authors);
    let could_be_rows = authors.len() == table.len()
        && (1..=authors.len()).all(|row| index.find(&row.to_string()).is_some());
    match preferred.map(|name| (name, table.find_column(name))) {
        Some(("", _)) if could_be_rows => return Ok(None),
        Some((_, Some(at))) => return Ok(Some(at)),
        _ => {}
    }
    let matches = |at: usize| {
        table.texts(at).iter().filter_map(|name| index.find(name)).collect::<HashSet<_>>().len()
    };
    let usual = columns::usual(table.columns(), AUTHOR_NAMES);
    let best = |candidates: Vec<usize>| {
        let scored = candidates.into_iter().rev().map(|at| (matches(at), at));
        scored.filter(|&(count, _)| count > 0).max_by_key(|&(count, _)| count).map(|(_, at)| at)
    };
    // Ages and ratings also look like authors who are named by numbers, but they repeat.
    let numbered = authors.iter().all(|author| author.parse::<usize>().is_ok());
    let is_label = |at| labels.iter().any(|name| table.find_column(name) == Some(at));
    let is_unique = |at| table.texts(at).into_iter().collect::<HashSet<_>>().len() == table.len();
    let names_most = |at| 2 * matches(at) > table.len().min(authors.len());
    // A data frame's index counts the rows, and names no one.
    let counts_from = |first: usize, at| {
        table.texts(at).into_iter().zip(first..).all(|(cell, number)| cell.parse() == Ok(number))
    };
    let is_key = |&at: &usize| {
        !is_label(at) && (!numbered || is_unique(at) && names_most(at) && !counts_from(0, at))
    };
    if let Some(at) = best(usual.clone()) {
        return Ok(Some(at));
    }
    match best((0..table.columns().len()).filter(is_key).collect()).or(usual.first().copied()) {
        None if could_be_rows => return Ok(None),
        Some(at) if could_be_rows && !counts_from(1, at) => bail!(
            "the authors are numbered 1 to {}, and \"{}\" in {} has {}. If it names them, give it \
             to --author; if the table's rows are in the authors' order, give --author \"\"",
            authors.len(),
            table.columns()[at],
            table.name(),
            columns::list(&table.texts(at)[..table.len().min(3)])
        ),
        Some(at) if matches(at) > 0 => return Ok(Some(at)),
        _ => {}
    }
    bail!(
        "no column of {} names any of the authors, such as {}. Its columns: {}",
        table.name(),
        columns::list(&authors[..authors.len().min(3)]),
        columns::list(table.columns())
    )
}
