//! What the detector finds in an author's sentences, as features.

use std::sync::OnceLock;

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use traitlens_assess::{Assessor, DetectorOptions, Findings};
use traitlens_learn::{Matrix, Projection};
use traitlens_progress::{Bar, Progress};
use traitlens_read::Document;

use crate::passages::passages;
use crate::values::{Scaler, Sheet};
use crate::{Sample, Values};

const BATCH: usize = 32;
/// The built-in bank has this many.
pub const DOMAINS: usize = 5;
/// Pulls the scores of a short text towards zero, as this many sentences with no cue would.
const PRIOR_MASS: f64 = 40.0;
/// The thesis takes this many components of the counts, and as many of their shares.
const COMPONENTS: usize = 10;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Detail {
    /// A score for each domain and facet.
    Scores,
    /// How many cues each side of each domain and facet has, and then their shares.
    Counts,
    /// Principal components of those.
    Components,
}

/// Reads up to `words` words of each sample.
pub fn cues(
    samples: &[Sample],
    detail: Detail,
    words: usize,
    bar: &Bar,
    progress: &Progress,
) -> Result<Values> {
    let assessor = assessor(progress)?;
    let describe = |findings: &[Findings]| match detail {
        Detail::Scores => scores(assessor, findings),
        Detail::Counts | Detail::Components => counts(assessor, findings),
    };
    let mut values = Values { names: describe(&[]).names(), rows: Vec::new() };
    for batch in samples.chunks(BATCH) {
        let chosen: Vec<_> = batch.par_iter().map(|sample| documents(sample, words)).collect();
        let mut findings = assessor.find(&chosen.concat())?.into_iter();
        for own in chosen {
            values
                .rows
                .push(describe(&findings.by_ref().take(own.len()).collect::<Vec<_>>()).values());
        }
        bar.advance(batch.len() as u64)?;
    }
    Ok(values)
}

/// Loaded once, for callers that predict a little at a time.
fn assessor(progress: &Progress) -> Result<&'static Assessor> {
    static LOADED: OnceLock<Assessor> = OnceLock::new();
    if let Some(assessor) = LOADED.get() {
        return Ok(assessor);
    }
    let mut assessor = Assessor::load(&DetectorOptions::default(), progress)?;
    // Weights that were fitted on authors' labels would leak them into a test on those authors.
    assessor.detector.forget_author_labels();
    Ok(LOADED.get_or_init(|| assessor))
}

fn documents(sample: &Sample, words: usize) -> Vec<Document> {
    let chosen = passages(sample, words).into_iter();
    chosen
        .map(|passage| Document {
            text: passage.text.to_owned(),
            kind: passage.kind,
            ..Document::default()
        })
        .collect()
}

fn scores(assessor: &Assessor, findings: &[Findings]) -> Sheet {
    let readings = || findings.iter().flatten().map(|finding| &finding.reading);
    let mass = PRIOR_MASS + readings().map(|reading| f64::from(reading.mass)).sum::<f64>();
    let mut sheet = Sheet::default();
    for (domain, name) in assessor.bank.domains.iter().enumerate() {
        let weights = readings().filter_map(|reading| reading.weights.get(domain));
        sheet.add(name, weights.map(|&weight| f64::from(weight)).sum::<f64>() / mass);
    }
    let mut sums = vec![0.0; assessor.bank.facets.len()];
    for guess in readings().filter_map(|reading| reading.guess) {
        let statement = &assessor.bank.statements[guess.statement];
        // Faint guesses carry much of the signal, and the root lets them count.
        sums[statement.facet] += f64::from(statement.direction.sign() * guess.confidence.sqrt());
    }
    for (facet, sum) in assessor.bank.facets.iter().zip(sums) {
        sheet.add(&facet.name, sum / mass);
    }
    sheet
}

fn counts(assessor: &Assessor, findings: &[Findings]) -> Sheet {
    let bank = &assessor.bank;
    let names = bank.domains.iter().chain(bank.facets.iter().map(|facet| &facet.name));
    let mut counts = vec![[0.0; 2]; bank.domains.len() + bank.facets.len()];
    let guesses = findings.iter().flatten().filter_map(|finding| finding.reading.guess);
    let mut total: f64 = 0.0;
    for guess in guesses.filter(|&guess| assessor.is_cue(guess)) {
        let statement = &bank.statements[guess.statement];
        let side = usize::from(statement.direction.sign() < 0.0);
        counts[statement.domain][side] += 1.0;
        counts[bank.domains.len() + statement.facet][side] += 1.0;
        total += 1.0;
    }
    let mut sheet = Sheet::default();
    for (ending, divisor) in [("", 1.0), ("_share", total.max(1.0))] {
        for (name, [high, low]) in names.clone().zip(&counts) {
            sheet.add(format!("{name}_high{ending}"), high / divisor);
            sheet.add(format!("{name}_low{ending}"), low / divisor);
        }
    }
    sheet
}

/// The thesis's twenty features: principal components of the counts, and of their shares.
#[derive(Clone, Serialize, Deserialize)]
pub struct Components {
    projections: [Projection; 2],
    pub scaler: Scaler,
}

impl Components {
    pub fn fit(values: &Values, rows: &[usize]) -> Self {
        let projections = halves(values, rows).map(|half| Projection::pca(&half, COMPONENTS));
        let scaler = Scaler::fit(&project(&projections, values), rows);
        Self { projections, scaler }
    }

    pub fn apply(&self, values: &Values, rows: &[usize]) -> Matrix {
        self.scaler.apply(&project(&self.projections, values), rows)
    }
}

fn halves(values: &Values, rows: &[usize]) -> [Matrix; 2] {
    let width = values.names.len() / 2;
    let half =
        |first| rows.iter().map(move |&row| values.rows[row][first..first + width].iter().copied());
    [0, width].map(|first| Matrix::from_dense(width, half(first)))
}

fn project(projections: &[Projection; 2], values: &Values) -> Values {
    let rows: Vec<usize> = (0..values.rows.len()).collect();
    let (mut names, mut parts) = (Vec::new(), Vec::new());
    for ((name, projection), half) in
        ["counts", "shares"].iter().zip(projections).zip(halves(values, &rows))
    {
        names.extend((1..=projection.width()).map(|number| format!("{name}_{number}")));
        parts.push(projection.apply(&half));
    }
    let joined = Matrix::beside(&parts, rows.len());
    Values { names, rows: rows.into_iter().map(|row| joined.dense_row(row)).collect() }
}
