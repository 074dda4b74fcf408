//! The rows of the result tables, the same for every interface.

use std::collections::BTreeMap;

use traitlens_bank::Bank;
use traitlens_read::{Cell, Document};

use crate::{Assessor, Cue, Guess, Profile, Scorer, Writings};

pub const EVIDENCE_COLUMNS: [&str; 11] = [
    "author",
    "document",
    "start",
    "end",
    "quote",
    "domain",
    "facet",
    "direction",
    "weight",
    "confidence",
    "statement",
];
pub const FACET_COLUMNS: [&str; 7] =
    ["author", "domain", "facet", "score", "cues", "high_cues", "low_cues"];
pub const HALF_COLUMNS: [&str; 9] = [
    "author",
    "domain",
    "first",
    "second",
    "first_low",
    "first_high",
    "second_low",
    "second_high",
    "seen",
];
pub const CUE_COLUMNS: [&str; 7] =
    ["text", "domain", "facet", "direction", "confidence", "is_cue", "statement"];

fn number<'a>(value: impl Into<Option<f64>>) -> Cell<'a> {
    Cell::rounded(value, 4)
}

/// Thousands of weights must still add up to a score's four decimals.
pub fn weight<'a>(value: f64) -> Cell<'a> {
    Cell::rounded(value, 7)
}

pub fn profile_columns(bank: &Bank) -> Vec<String> {
    let mut columns = Vec::from(["author", "words", "sentences"].map(String::from));
    for domain in &bank.domains {
        columns.extend(
            ["", "_percentile", "_low", "_high", "_cues"].map(|part| format!("{domain}{part}")),
        );
    }
    columns.extend(bank.domains.iter().map(|domain| format!("{domain}_quoted")));
    columns.push("no_score_reason".into());
    columns
}

pub fn profile_row<'a>(bank: &Bank, author: &'a str, profile: &Profile) -> Vec<Cell<'a>> {
    let mut row = vec![author.into(), profile.tally.words.into(), profile.tally.sentences.into()];
    for domain in &profile.domains {
        let score = domain.score.ok();
        row.extend([number(score.map(|score| score.value)), Cell::rounded(domain.percentile, 2)]);
        row.extend([
            number(score.map(|score| score.low)),
            number(score.map(|score| score.high)),
            domain.cues.into(),
        ]);
    }
    row.extend(
        profile.domains.iter().map(|domain| number(domain.score.ok().map(|_| domain.quoted))),
    );
    row.push(profile.no_score_reason(&bank.domains).into());
    row
}

/// Where a sentence stands, and its text. A shareable export has neither.
#[derive(Clone, Copy)]
pub struct Quote<'a> {
    pub document: &'a str,
    /// The character offset of `text` in its cell or file.
    pub offset: usize,
    /// The whole document.
    pub text: &'a str,
}

/// `document`, `start`, `end` and `quote`.
pub fn quote_cells(quote: Option<Quote>, span: crate::Span) -> [Cell; 4] {
    let start = quote.map(|quote| quote.offset + span.start as usize);
    let text = quote.and_then(|quote| quote.text.get(span.bytes()));
    [
        quote.map(|quote| quote.document).into(),
        start.into(),
        start.map(|start| start + span.length as usize).into(),
        text.into(),
    ]
}

pub fn evidence_row<'a>(
    bank: &'a Bank,
    author: &'a str,
    cue: &Cue,
    quote: Option<Quote<'a>>,
) -> Vec<Cell<'a>> {
    let [domain, facet, direction, statement] = bank.describe(cue.statement).map(Cell::from);
    let mut row = vec![author.into()];
    row.extend(quote_cells(quote, cue.span));
    row.extend([
        domain,
        facet,
        direction,
        weight(cue.weight),
        number(f64::from(cue.confidence)),
        statement,
    ]);
    row
}

/// For each facet with a cue: the sum of its cues' weights, and how many are high and low.
pub fn facet_sums(bank: &Bank, profile: &Profile) -> BTreeMap<usize, (f64, [usize; 2])> {
    let mut facets: BTreeMap<usize, (f64, [usize; 2])> = BTreeMap::new();
    for cue in &profile.cues {
        let statement = &bank.statements[cue.statement];
        let (weight, counts) = facets.entry(statement.facet).or_default();
        *weight += cue.weight;
        counts[statement.direction as usize] += 1;
    }
    facets
}

pub fn facet_rows<'a>(
    bank: &'a Bank,
    author: &'a str,
    profile: &Profile,
) -> impl Iterator<Item = Vec<Cell<'a>>> {
    facet_sums(bank, profile).into_iter().map(move |(facet, (weight, [high, low]))| {
        let facet = &bank.facets[facet];
        let score = profile.domains[facet.domain].score.ok().map(|_| weight);
        let names = [author, &bank.domains[facet.domain], &facet.name].map(Cell::from);
        names
            .into_iter()
            .chain([number(score), (high + low).into(), high.into(), low.into()])
            .collect()
    })
}

pub fn half_rows<'a>(
    bank: &'a Bank,
    author: &'a str,
    profile: &Profile,
    is_seen: bool,
) -> impl Iterator<Item = Vec<Cell<'a>>> {
    profile.domains.iter().zip(&bank.domains).filter_map(move |(domain, name)| {
        let [first, second] = domain.halves?;
        let numbers = [first.value, second.value, first.low, first.high, second.low, second.high];
        let cells = [author.into(), name.into()].into_iter().chain(numbers.map(number));
        Some(cells.chain([Cell::Bool(is_seen)]).collect())
    })
}

pub fn cue_row<'a>(assessor: &'a Assessor, text: &'a str, guess: Option<Guess>) -> Vec<Cell<'a>> {
    let described = guess.map_or([""; 4], |guess| assessor.bank.describe(guess.statement));
    let [domain, facet, direction, statement] = described.map(Cell::from);
    let confidence = guess.map_or(0.0, |guess| guess.confidence);
    let is_cue = guess.is_some_and(|guess| assessor.is_cue(guess));
    vec![
        text.into(),
        domain,
        facet,
        direction,
        number(f64::from(confidence)),
        is_cue.into(),
        statement,
    ]
}

/// A whole table in memory.
pub struct Rows<'a> {
    pub name: &'static str,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell<'a>>>,
}

impl Rows<'_> {
    pub fn new(name: &'static str, columns: &[impl ToString]) -> Self {
        Self { name, columns: columns.iter().map(ToString::to_string).collect(), rows: Vec::new() }
    }
}

/// `profiles`, `facets` and `evidence`.
pub fn of_authors<'a>(scorer: &Scorer<'a>, authors: &'a [Writings]) -> [Rows<'a>; 3] {
    let bank = scorer.bank();
    let mut profiles = Rows::new("profiles", &profile_columns(bank));
    let mut facets = Rows::new("facets", &FACET_COLUMNS);
    let mut evidence = Rows::new("evidence", &EVIDENCE_COLUMNS);
    for own in authors {
        let (name, profile) = (own.author.as_str(), scorer.profile(&own.findings));
        profiles.rows.push(profile_row(bank, name, &profile));
        facets.rows.extend(facet_rows(bank, name, &profile));
        let row = |cue: &Cue| evidence_row(bank, name, cue, Some(own.quote(cue.document)));
        evidence.rows.extend(profile.cues.iter().map(row));
    }
    [profiles, facets, evidence]
}

pub fn of_cues<'a>(
    assessor: &'a Assessor,
    guesses: impl IntoIterator<Item = (&'a Document, Option<Guess>)>,
) -> Rows<'a> {
    let rows = guesses.into_iter().map(|(row, guess)| cue_row(assessor, &row.text, guess));
    Rows { rows: rows.collect(), ..Rows::new("cues", &CUE_COLUMNS) }
}
