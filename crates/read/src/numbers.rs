//! Numbers and missing values as spreadsheets and statistics packages write them.

use unicode_normalization::UnicodeNormalization;

const MISSING: &[&str] = &[
    "", ".", "-", "?", "na", "n/a", "<na>", "nan", "null", "#n/a", "#div/0!", "#value!", "#null!",
    "#num!", "#ref!",
];

pub fn is_missing(cell: &str) -> bool {
    let cell = cell.trim();
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// A cell that is not a number: its position, and why.
pub struct NotANumber {
    pub row: usize,
    pub cause: &'static str,
}

/// Reads a column at once, because only the whole column shows what its commas mean.
pub fn parse_column(cells: &[&str]) -> Result<Vec<Option<f64>>, NotANumber> {
    let plain = |cell: &&str| if is_missing(cell) { Some(None) } else { finite(cell).map(Some) };
    if let Some(numbers) = cells.iter().map(plain).collect() {
        return Ok(numbers);
    }
    let cells: Vec<String> = cells.iter().map(|cell| tidy(cell)).collect();
    let Some(mark) = cells
        .iter()
        .find_map(|cell| decimal_mark(cell))
        .or_else(|| cells.iter().all(|cell| !is_grouped(cell, ',')).then_some('.'))
    else {
        let row = cells.iter().position(|cell| is_grouped(cell, ',')).unwrap_or(0);
        let cause = "may have a decimal comma or a thousands comma; write it with a decimal point";
        return Err(NotANumber { row, cause });
    };
    let cause = "is not a number; correct it, or leave the cell empty";
    let parse = |(row, cell): (usize, &String)| match is_missing(cell) {
        true => Ok(None),
        false => with_mark(cell, mark).map(Some).ok_or(NotANumber { row, cause }),
    };
    cells.iter().enumerate().map(parse).collect()
}

/// Whether the column has points, and each of them could be separating thousands.
pub fn could_be_thousands(cells: &[&str]) -> bool {
    let mut pointed =
        cells.iter().filter(|cell| !is_missing(cell) && cell.contains('.')).peekable();
    pointed.peek().is_some() && pointed.all(|cell| is_grouped(cell, '.'))
}

pub fn has_decimal_comma(cell: &str) -> bool {
    cell.contains(',') && decimal_mark(cell.trim()) == Some(',')
}

/// Whether a cell reads as a number with either decimal mark.
pub fn is_number(cell: &str) -> bool {
    let cell = tidy(cell);
    with_mark(&cell, '.').or_else(|| with_mark(&cell, ',')).is_some()
}

fn finite(cell: &str) -> Option<f64> {
    cell.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// Full-width digits, the typographic minus and no-break spaces between thousands.
fn tidy(cell: &str) -> String {
    let unspaced = cell.trim().chars().filter(|c| !matches!(c, '\u{a0}' | '\u{202f}'));
    unspaced.nfkc().map(|c| if c == '\u{2212}' { '-' } else { c }).collect()
}

/// The decimal mark, if this cell alone settles it.
fn decimal_mark(cell: &str) -> Option<char> {
    match (with_mark(cell, '.'), with_mark(cell, ',')) {
        (Some(_), None) => Some('.'),
        (None, Some(_)) => Some(','),
        _ => None,
    }
}

fn with_mark(cell: &str, mark: char) -> Option<f64> {
    let other = if mark == '.' { ',' } else { '.' };
    let (whole, fraction) = cell.split_once(mark).unwrap_or((cell, ""));
    if fraction.contains(other) || (whole.contains(other) && !is_grouped(whole, other)) {
        return None;
    }
    finite(&cell.replace(other, "").replace(mark, "."))
}

/// Whether `mark` could be separating thousands, as in `12,345`.
fn is_grouped(whole: &str, mark: char) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    whole.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && digits(first)
            && !first.starts_with('0')
            && rest.split(mark).all(|group| group.len() == 3 && digits(group))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(cells: &[&str]) -> Result<Vec<Option<f64>>, usize> {
        parse_column(cells).map_err(|error| error.row)
    }

    #[test]
    fn the_column_settles_what_a_comma_means() {
        assert_eq!(parse(&["1,250", "3,5", "NA"]), Ok(vec![Some(1.25), Some(3.5), None]));
        assert_eq!(parse(&["1,250", "3.5"]), Ok(vec![Some(1250.0), Some(3.5)]));
        assert_eq!(parse(&["1.234,5", "\u{2212}2"]), Ok(vec![Some(1234.5), Some(-2.0)]));
        assert_eq!(parse(&["1.250", ""]), Ok(vec![Some(1.25), None]));
    }

    #[test]
    fn ambiguous_and_dirty_cells_are_refused() {
        assert_eq!(parse(&["2", "1,250"]), Err(1));
        assert_eq!(parse(&["3,5", "4.5"]), Err(1));
        assert_eq!(parse(&["2", "about 3"]), Err(1));
        assert_eq!(parse(&["inf"]), Err(0));
    }
}
