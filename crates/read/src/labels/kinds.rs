//! Works out what kind of label a column holds.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use super::{Label, LabelKind};
use crate::columns::{key, shorten, tidy_name};
use crate::numbers;

const YES_NO: &[(&str, &str)] =
    &[("y", "n"), ("yes", "no"), ("true", "false"), ("t", "f"), ("high", "low"), ("1", "0")];
/// Each position's letter for yes, its letter for no, and the label's ending.
const MBTI: &[(u8, u8, &str)] =
    &[(b'E', b'I', "E"), (b'N', b'S', "N"), (b'F', b'T', "F"), (b'J', b'P', "J")];
const SLOAN: &[(u8, u8, &str)] = &[
    (b'S', b'R', "extraversion"),
    (b'L', b'C', "neuroticism"),
    (b'O', b'U', "conscientiousness"),
    (b'A', b'E', "agreeableness"),
    (b'I', b'N', "openness"),
];

/// The labels in one column. A missing cell is empty. `place` says where a cell is, for messages.
pub fn interpret(
    column: &str,
    cells: &[&str],
    place: impl Fn(usize) -> String,
) -> Result<Vec<Label>> {
    let label =
        |name: String, kind, values| Label { name, column: column.to_owned(), kind, values };
    let present = || cells.iter().filter(|cell| !cell.is_empty());
    // A few odd cells must not turn types or scores into classes without a word.
    let is_mostly = |fits: &dyn Fn(&str) -> bool| {
        5 * present().filter(|cell| fits(cell)).count() > 4 * present().count()
    };
    let refuse =
        |at: usize, cause: &str| format!("{}: \"{}\" {cause}", place(at), shorten(cells[at]));
    for (code, kind, what) in
        [(MBTI, LabelKind::Mbti, "an MBTI type"), (SLOAN, LabelKind::Sloan, "a SLOAN code")]
    {
        if is_mostly(&|cell| letters(cell, code).is_some()) {
            if let Some(at) =
                cells.iter().position(|cell| !cell.is_empty() && letters(cell, code).is_none())
            {
                bail!(refuse(at, &format!("is not {what}; correct it, or leave the cell empty")));
            }
            let values = |at: usize| cells.iter().map(|cell| letters(cell, code)?[at]).collect();
            let one = |(at, (_, _, ending)): (usize, &(u8, u8, &str))| {
                label(format!("{column}_{ending}"), kind.clone(), values(at))
            };
            return Ok(code.iter().enumerate().map(one).collect());
        }
    }
    // Under this name T and F are two of MBTI's letters.
    let is_letter = ["tf", "ft"].contains(&key(column).as_str());
    let (kind, values) = if is_letter
        && present().all(|cell| ["t", "f"].contains(&key(cell).as_str()))
    {
        classes(cells)
    } else if present().next().is_some() && present().all(|cell| yes_or_no(cell).is_some()) {
        (LabelKind::YesNo, cells.iter().map(|cell| yes_or_no(cell)).collect())
    } else if is_mostly(&numbers::is_number) || present().next().is_none() {
        let values = match numbers::parse_column(cells) {
            Ok(values) => values,
            Err(fault) => bail!(refuse(fault.row, fault.cause)),
        };
        let is_binary = present().next().is_some()
            && values.iter().flatten().all(|&value| value == 0.0 || value == 1.0);
        (if is_binary { LabelKind::YesNo } else { LabelKind::Continuous }, values)
    } else {
        let odd = cells.iter().position(|cell| !cell.is_empty() && yes_or_no(cell).is_none());
        let mostly_yes_no = is_mostly(&|cell| {
            yes_or_no(cell).is_some() && !cell.eq_ignore_ascii_case("f") && cell.len() == 1
        });
        ensure!(
            !mostly_yes_no,
            refuse(odd.unwrap_or(0), "is neither yes nor no; correct it, or leave the cell empty")
        );
        classes(cells)
    };
    Ok(vec![label(column.to_owned(), kind, values)])
}

fn yes_or_no(cell: &str) -> Option<f64> {
    YES_NO.iter().find_map(|(yes, no)| {
        cell.eq_ignore_ascii_case(yes)
            .then_some(1.0)
            .or(cell.eq_ignore_ascii_case(no).then_some(0.0))
    })
}

/// For an MBTI type or a SLOAN code: each label's ending and value, without those marked `X`.
pub fn letters_of_type(text: &str) -> Option<Vec<(&'static str, f64)>> {
    [MBTI, SLOAN].into_iter().find_map(|code| {
        let values = code.iter().zip(letters(text, code)?);
        Some(values.filter_map(|(&(_, _, ending), value)| Some((ending, value?))).collect())
    })
}

/// Each letter of a code such as `INTP-A` as 1 or 0, and `None` for an `X`.
fn letters(cell: &str, code: &[(u8, u8, &str)]) -> Option<Vec<Option<f64>>> {
    let cell = cell.to_ascii_uppercase();
    let cell = cell.strip_suffix("-A").or(cell.strip_suffix("-T")).unwrap_or(&cell);
    let letter = |(letter, &(yes, no, _)): (u8, &(u8, u8, &str))| match letter {
        b'X' => Some(None),
        _ => (letter == yes || letter == no).then(|| Some(f64::from(letter == yes))),
    };
    (cell.len() == code.len()).then(|| cell.bytes().zip(code).map(letter).collect())?
}

/// Classes are the same in any letter case, and keep their first spelling.
fn classes(cells: &[&str]) -> (LabelKind, Vec<Option<f64>>) {
    let folded = |cell: &str| tidy_name(cell).to_lowercase();
    let mut spellings = BTreeMap::new();
    for cell in cells.iter().filter(|cell| !cell.is_empty()) {
        spellings.entry(folded(cell)).or_insert(*cell);
    }
    let keys: Vec<&String> = spellings.keys().collect();
    let value = |cell: &&str| keys.binary_search(&&folded(cell)).ok().map(|at| at as f64);
    let names = spellings.values().map(|&name| name.to_owned()).collect();
    (LabelKind::Classes(names), cells.iter().map(value).collect())
}
