//! A model applied to new samples.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use traitlens_features::{Sample, Values};
use traitlens_learn::{Matrix, Task};
use traitlens_progress::Progress;
use traitlens_read::Cell;

use crate::labels::{class_of, letters, type_names, type_number};
use crate::recipe::measure;
use crate::{LabelSpec, Model};

/// Samples are measured this many at a time, so that their features never fill the memory.
const BATCH: usize = 2000;

pub struct Predictions {
    pub labels: Vec<LabelSpec>,
    pub authors: Vec<String>,
    /// For each author and then each label, its outputs. `None` for an author with no text.
    pub values: Vec<Option<Vec<Vec<f64>>>>,
    pub reasons: Vec<Reason>,
}

/// One feature behind one prediction.
pub struct Reason {
    /// A place in `Predictions::authors`.
    pub author: usize,
    /// The column of the predictions that is explained.
    pub label: String,
    pub group: String,
    pub feature: String,
    /// How far it moved the score, against a typical training author.
    pub contribution: f32,
}

impl Model {
    /// Gives up to `reasons` features for each author and label.
    pub fn predict(
        &self,
        samples: &[Sample],
        reasons: usize,
        progress: &Progress,
    ) -> Result<Predictions> {
        ensure!(
            reasons == 0 || self.columns.step() == 1,
            "a cnn reads embeddings, and has no features to list; leave --explain out"
        );
        let mut found = Predictions {
            labels: self.labels.clone(),
            authors: samples.iter().map(|sample| sample.author.clone()).collect(),
            values: Vec::new(),
            reasons: Vec::new(),
        };
        for batch in samples.chunks(BATCH) {
            let measured = measure(&self.sources, batch, self.masked, progress)?;
            let rows: Vec<usize> = (0..batch.len()).collect();
            let matrix = self.columns.matrix(&measured.iter().collect::<Vec<_>>(), &rows);
            let by_label = self.fitted.predict(&matrix);
            for (label, predictions) in by_label.iter().enumerate().filter(|_| reasons > 0) {
                let first = found.values.len();
                found.reasons.extend(self.reasons(label, (&matrix, predictions), reasons, first));
            }
            let of_row = |row: usize| by_label.iter().map(|label| label[row].clone()).collect();
            found
                .values
                .extend(rows.into_iter().map(|row| batch[row].has_text().then(|| of_row(row))));
        }
        found.reasons.retain(|reason| found.values[reason.author].is_some());
        found.reasons.sort_by_key(|reason| reason.author);
        Ok(found)
    }

    /// What a reader of these samples' predictions should know.
    pub fn cautions(&self, samples: &[Sample]) -> Vec<String> {
        let count = |test: &(dyn Fn(&Sample) -> bool + Sync)| {
            samples.par_iter().filter(|sample| test(sample)).count()
        };
        let is_known = |sample: &Sample| {
            sample.fingerprints().iter().any(|print| self.fingerprints.binary_search(print).is_ok())
        };
        let cautions = [
            ("Authors left blank because they have no text", count(&|sample| !sample.has_text())),
            (
                "Authors that the model was trained on, whose predictions look better than they are",
                count(&is_known),
            ),
        ];
        let present = cautions.into_iter().filter(|&(_, count)| count > 0);
        present.map(|(who, count)| format!("{who}: {count}.")).collect()
    }

    fn reasons(
        &self,
        label: usize,
        (matrix, predictions): (&Matrix, &[Vec<f64>]),
        count: usize,
        first_author: usize,
    ) -> Vec<Reason> {
        let names = self.labels[label].outputs();
        let outputs: Vec<_> =
            predictions.iter().map(|row| class_of(row).min(names.len() - 1)).collect();
        let mut reasons = Vec::new();
        for (row, inputs) in
            self.fitted.pipelines[label].reasons(matrix, &outputs, count).into_iter().enumerate()
        {
            reasons.extend(inputs.into_iter().map(|(input, contribution)| {
                let (group, feature) = self.columns.name(input);
                let label = names[outputs[row]].clone();
                Reason {
                    author: first_author + row,
                    label,
                    group: group.to_owned(),
                    feature,
                    contribution,
                }
            }));
        }
        reasons
    }

    pub(crate) fn as_features(&self, samples: &[Sample], progress: &Progress) -> Result<Values> {
        let names: Vec<String> = self.labels.iter().flat_map(LabelSpec::outputs).collect();
        let row = |labels: Option<Vec<Vec<f64>>>| match labels {
            Some(labels) => labels.into_iter().flatten().map(|value| value as f32).collect(),
            None => vec![f32::NAN; names.len()],
        };
        let rows = self.predict(samples, 0, progress)?.values.into_iter().map(row).collect();
        Ok(Values { names, rows })
    }
}

impl Predictions {
    /// `author`, then each label. Named classes give the likeliest, and each one's probability.
    /// With `whole_type`, four MBTI letters are followed by the type that they spell.
    pub fn header(&self, whole_type: bool) -> Vec<String> {
        let mut header = vec!["author".to_owned()];
        for label in &self.labels {
            header.push(label.name.clone());
            let named = label.classes.iter().filter(|_| !label.is_yes_no);
            header.extend(named.map(|class| format!("{}_{class}", label.name)));
        }
        let types = letters(&self.labels).filter(|_| whole_type);
        header.extend(types.filter_map(|letters| self.labels[letters.start].letter_of.clone()));
        header
    }

    /// The cells under `header`, a row for each author.
    pub fn rows(&self, whole_type: bool) -> impl Iterator<Item = Vec<Cell<'_>>> {
        let (width, types) = (self.header(whole_type).len(), type_names());
        self.authors.iter().zip(&self.values).map(move |(author, values)| {
            let mut cells = vec![Cell::from(author)];
            if let Some(values) = values {
                cells.extend(
                    self.labels
                        .iter()
                        .zip(values)
                        .flat_map(|(label, values)| label_cells(label, values)),
                );
                for letters in letters(&self.labels).filter(|_| whole_type) {
                    let number = type_number(values[letters].iter().map(|letter| class_of(letter)));
                    cells.push(types[number].clone().into());
                }
            }
            cells.resize(width, Cell::Blank);
            cells
        })
    }
}

fn label_cells<'a>(label: &'a LabelSpec, values: &[f64]) -> Vec<Cell<'a>> {
    let number = |value: f64| Cell::Single(value as f32);
    if label.is_yes_no || label.task == Task::Continuous {
        return vec![number(values[0])];
    }
    let other = (label.task == Task::Binary).then(|| 1.0 - values[0]);
    let shares = other.into_iter().chain(values.iter().copied()).map(number);
    std::iter::once(Cell::from(&label.classes[class_of(values)])).chain(shares).collect()
}
