//! Scores every author of a study, and writes its tables and its report.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use traitlens_assess::tables::{self, Quote};
use traitlens_assess::{Learned, Method, Norms, Profile, Scorer, was_seen_in_training};
use traitlens_progress::Progress;
use traitlens_read::{Cell, TableWriter};
use traitlens_report::{About, Report};

use crate::folder::{EVIDENCE, FACETS, HALVES, PROFILES, REPORT, SENTENCES};
use crate::norms;
use crate::store::{AuthorRecord, Record, Store};

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub authors: usize,
    /// Those with at least one score.
    pub scored: usize,
    pub sentences: usize,
    pub cues: usize,
}

struct Outputs {
    profiles: TableWriter,
    facets: TableWriter,
    evidence: TableWriter,
    halves: TableWriter,
    sentences: Option<TableWriter>,
    report: Report,
    /// Whether the scores rest on weights that were fitted on some authors' labels.
    has_wording: bool,
}

/// Gives `scorer` the record's norms, or those of the study's own authors if it has none.
pub fn write(
    store: &Store,
    record: &Record,
    scorer: &mut Scorer,
    progress: &Progress,
) -> Result<Summary> {
    let norms = match &record.norms {
        Some(norms) => norms.clone(),
        None => norms::of_sample(store, record, scorer)?,
    };
    let mut outputs = Outputs::create(store.folder(), record, about(record, &norms))?;
    scorer.norms = Some(norms);
    let (bar, mut summary) =
        (progress.bar("Writing profiles", record.authors as u64), Summary::default());
    store.each_author(record, |author| {
        let profile = scorer.profile(&author.findings);
        let mut texts = BTreeMap::new();
        if !record.pseudonymised {
            let quoted = profile.cues.iter().map(|cue| cue.document);
            let all = (0..author.documents.len()).filter(|_| record.all_sentences);
            for place in quoted.chain(all) {
                if let std::collections::btree_map::Entry::Vacant(slot) = texts.entry(place) {
                    slot.insert(store.text(author.documents[place].text)?);
                }
            }
        }
        let quote = |place: usize| {
            let document = &author.documents[place];
            texts.get(&place).map(|text| Quote {
                document: &document.name,
                offset: document.offset,
                text,
            })
        };
        outputs.add(scorer, &author, &profile, &quote)?;
        summary.authors += 1;
        summary.scored += usize::from(profile.domains.iter().any(|domain| domain.score.is_ok()));
        summary.sentences += profile.tally.sentences;
        summary.cues += profile.cues.len();
        bar.advance(1)
    })?;
    outputs.finish()?;
    Ok(summary)
}

impl Outputs {
    fn create(folder: &Path, record: &Record, about: About) -> Result<Self> {
        let place_columns = tables::EVIDENCE_COLUMNS[..5].iter().copied();
        let sentence_columns = place_columns.chain(record.bank.domains.iter().map(String::as_str));
        Ok(Self {
            profiles: TableWriter::create(
                &folder.join(PROFILES),
                tables::profile_columns(&record.bank),
            )?,
            facets: TableWriter::create(&folder.join(FACETS), tables::FACET_COLUMNS)?,
            evidence: TableWriter::create(&folder.join(EVIDENCE), tables::EVIDENCE_COLUMNS)?,
            halves: TableWriter::create(&folder.join(HALVES), tables::HALF_COLUMNS)?,
            sentences: record
                .all_sentences
                .then(|| TableWriter::create(&folder.join(SENTENCES), sentence_columns))
                .transpose()?,
            report: Report::create(&folder.join(REPORT), &record.bank, about)?,
            has_wording: record.method == Method::Sum
                && record.scales.is_some()
                && Learned::knows(&record.bank),
        })
    }

    fn add<'a>(
        &mut self,
        scorer: &Scorer,
        author: &AuthorRecord,
        profile: &Profile,
        quote: &dyn Fn(usize) -> Option<Quote<'a>>,
    ) -> Result<()> {
        let (bank, name) = (scorer.bank(), author.name.as_str());
        self.profiles.write_row(tables::profile_row(bank, name, profile))?;
        tables::facet_rows(bank, name, profile).try_for_each(|row| self.facets.write_row(row))?;
        let is_seen = self.has_wording && was_seen_in_training(&author.findings);
        tables::half_rows(bank, name, profile, is_seen)
            .try_for_each(|row| self.halves.write_row(row))?;
        for cue in &profile.cues {
            self.evidence.write_row(tables::evidence_row(bank, name, cue, quote(cue.document)))?;
        }
        if let Some(writer) = &mut self.sentences {
            for (document, finding, weights) in scorer.sentence_weights(&author.findings) {
                let place = [Cell::from(name)]
                    .into_iter()
                    .chain(tables::quote_cells(quote(document), finding.span));
                writer.write_row(place.chain(weights.into_iter().map(tables::weight)))?;
            }
        }
        self.report.add(name, profile, quote)
    }

    fn finish(self) -> Result<()> {
        self.report.finish()?;
        let tables = [self.facets, self.evidence, self.halves, self.profiles];
        self.sentences.into_iter().chain(tables).try_for_each(TableWriter::finish)
    }
}

fn about(record: &Record, norms: &Norms) -> About {
    let name =
        |path: &str| Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned();
    About {
        source: match &record.inputs[..] {
            [] => String::new(),
            [(path, _)] => name(path),
            inputs => format!("{} files", inputs.len()),
        },
        version: record.traitlens_version.clone(),
        detector: record.detector.clone(),
        threshold: record.threshold,
        method: record.method,
        validity: record.validity.clone(),
        population: norms.population.clone(),
        authors: record.authors,
        documents: record.documents,
        fiction: record.fiction,
        pseudonymised: record.pseudonymised,
    }
}
