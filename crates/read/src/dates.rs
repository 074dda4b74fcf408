//! Dates as dumps, exports and spreadsheets write them, as seconds since 1970 in UTC.

use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

const SECONDS_A_DAY: f64 = 86_400.0;
/// The number that spreadsheets give to 1 January 1970.
const SPREADSHEET_EPOCH: f64 = 25_569.0;
const DAY_FORMATS: &[&str] = &[
    "%Y/%m/%d",
    "%d.%m.%Y",
    "%d %b %Y",
    "%d %B %Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%d.%m.%y",
];

/// `None` also for a date such as 01/02/2024, which can be read in two ways.
pub fn parse(cell: &str) -> Option<i64> {
    let cell = cell.trim().trim_end_matches(" UTC");
    if cell.is_empty() {
        return None;
    }
    if let Ok(number) = cell.parse() {
        return from_number(number);
    }
    let tweeted = || Timestamp::strptime("%a %b %d %H:%M:%S %z %Y", cell);
    if let Ok(moment) = cell.parse::<Timestamp>().or_else(|_| tweeted()) {
        return Some(moment.as_second());
    }
    let spelled = || DAY_FORMATS.iter().find_map(|format| day(format, cell));
    cell.parse().ok().or_else(spelled).or_else(|| slashed(cell)).and_then(in_utc)
}

fn from_number(number: f64) -> Option<i64> {
    let seconds = match number {
        1e4..1e5 => (number - SPREADSHEET_EPOCH) * SECONDS_A_DAY,
        19e6..22e6 => return day("%Y%m%d", &number.to_string()).and_then(in_utc),
        1e8..1e11 => number,
        1e11..1e14 => number / 1e3,
        1e14..1e17 => number / 1e6,
        1e17..1e20 => number / 1e9,
        _ => return None,
    };
    Some(seconds as i64)
}

/// The day that starts `cell`, at the time that follows it, if one does.
fn day(format: &str, cell: &str) -> Option<DateTime> {
    let (parsed, length) = strtime::BrokenDownTime::parse_prefix(format, cell).ok()?;
    let date = parsed.to_date().ok().filter(|date| date.year() >= 1000)?;
    let rest = cell.get(length..).filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))?;
    Some(date.to_datetime(rest.trim().parse().unwrap_or_default()))
}

fn slashed(cell: &str) -> Option<DateTime> {
    let read = |order| ["%Y", "%y"].iter().find_map(|year| day(&format!("{order}/{year}"), cell));
    match (read("%d/%m"), read("%m/%d")) {
        (Some(one), Some(other)) => (one == other).then_some(one),
        (one, other) => one.or(other),
    }
}

fn in_utc(moment: DateTime) -> Option<i64> {
    TimeZone::UTC.to_timestamp(moment).ok().map(Timestamp::as_second)
}

/// The first second of a year, month or day such as `2019-03`, and the first second after it.
pub fn period(text: &str) -> Option<(i64, i64)> {
    let (first_day, length) = match text.len() {
        4 => (format!("{text}-01-01"), Span::new().years(1)),
        7 => (format!("{text}-01"), Span::new().months(1)),
        10 => (text.to_owned(), Span::new().days(1)),
        _ => return None,
    };
    let start: Date = first_day.parse().ok()?;
    Some((in_utc(start.into())?, in_utc(start.checked_add(length).ok()?.into())?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_moment() {
        let spellings = [
            "1706659200",
            "1706659200.0",
            "1706659200000",
            "45322",
            "2024-01-31",
            "2024-01-31T05:30:00+05:30",
            "2024-01-31 00:00:00 UTC",
            "31/01/2024",
            "1/31/2024",
            "31.01.2024 00:00",
            "2024/01/31",
            "31 Jan 2024",
            "31-Jan-24",
            "01/31/24 00:00",
            "20240131",
            "Wed Jan 31 00:00:00 +0000 2024",
        ];
        for spelling in spellings {
            assert_eq!(parse(spelling), Some(1_706_659_200), "{spelling}");
        }
        assert_eq!(["01/02/2024", "01/02/24"].map(parse), [None, None]);
    }

    #[test]
    fn a_month_ends_where_the_next_begins() {
        assert_eq!(period("2024-01").map(|(_, end)| end), parse("2024-02-01"));
        assert_eq!(period("last week"), None);
    }
}
