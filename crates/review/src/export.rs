//! Brings a study's files up to date with its decisions.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use traitlens_progress::Progress;
use traitlens_read::{Cell, TableWriter};
use traitlens_study::{Decision, Pole, SentenceKey, Store, Subject, rescore};

use crate::labels;

const COLUMNS: [&str; 14] = [
    "task",
    "author",
    "item",
    "domain",
    "facet",
    "direction",
    "reviewer",
    "is_model",
    "label",
    "found",
    "sampled",
    "document",
    "start",
    "end",
];

/// Writes the profiles, the evidence and the report again, and `reviews.csv` with every decision.
pub fn apply(folder: &Path, progress: &Progress) -> Result<()> {
    rescore(folder, progress)?;
    let mut writer = TableWriter::create(&folder.join("reviews.csv"), COLUMNS)?;
    let store = Store::open(folder)?;
    let decisions = store.decisions()?;
    let places = places(&store, &decisions)?;
    for Decision { reviewer, subject, label, shown, found, sampled } in &decisions {
        let place = match subject {
            Subject::Cue { author, key } => places[author.as_str()][key].as_ref(),
            _ => None,
        };
        let key;
        let about: [&str; 5] = match subject {
            Subject::Cue { author, key: own } => {
                key = String::from(*own);
                let [domain, facet, direction] = shown.as_ref().map_or([""; 3], names);
                [author, &key, domain, facet, direction]
            }
            Subject::Statement { domain, facet, text } => ["", text, domain, facet, ""],
            Subject::Author { author, domain } => [author, "", domain, "", ""],
        };
        let found = found.as_ref().map(|pole| names(pole).join(", ")).unwrap_or_default();
        let about = [labels::task(subject)].into_iter().chain(about).map(Cell::from);
        writer.write_row(about.chain([
            Cell::from(&reviewer.name),
            reviewer.is_model.into(),
            label.into(),
            found.into(),
            (*sampled).into(),
            place.map(|(document, _)| document).into(),
            place.map(|(_, characters)| characters.start).into(),
            place.map(|(_, characters)| characters.end).into(),
        ]))?;
    }
    writer.finish()
}

/// A document's name, and characters in it.
type Place = (String, Range<usize>);
/// By author, and then by sentence.
type Places<'a> = HashMap<&'a str, HashMap<SentenceKey, Option<Place>>>;

/// Where each sentence that was decided on first stands, while it is in the study.
fn places<'a>(store: &Store, decisions: &'a [Decision]) -> Result<Places<'a>> {
    let mut places = Places::new();
    for decision in decisions {
        if let Subject::Cue { author, key } = &decision.subject {
            places.entry(author).or_default().insert(*key, None);
        }
    }
    store.each_author_as_detected(&store.record()?, |author| {
        let Some(wanted) = places.get_mut(author.name.as_str()) else { return Ok(()) };
        for (document, findings) in author.documents.iter().zip(&author.findings) {
            for finding in findings {
                if let Some(place @ None) = wanted.get_mut(&SentenceKey(finding.key)) {
                    let start = document.offset + finding.span.start as usize;
                    *place =
                        Some((document.name.clone(), start..start + finding.span.length as usize));
                }
            }
        }
        Ok(())
    })?;
    Ok(places)
}

fn names(pole: &Pole) -> [&str; 3] {
    [&pole.domain, &pole.facet, pole.direction.name()]
}
