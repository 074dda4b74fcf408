//! One learner, fitted to every label.

use std::ops::Range;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use traitlens_features::Training;
use traitlens_learn::{Design, Job, Learner, Matrix, Pipeline, Settings, Target};
use traitlens_progress::Progress;

use crate::Dataset;
use crate::labels::{letters, type_target};
use crate::recipe::Columns;

/// With fewer rows, most of the sixteen types have too few to learn from.
const FEWEST_ROWS_FOR_TYPES: usize = 300;

#[derive(Clone, Serialize, Deserialize)]
pub struct Fitted {
    /// One for each label.
    pub pipelines: Vec<Pipeline>,
    /// The stack also learns whole MBTI types, each here with the labels of its four letters. A
    /// letter shows differently in different types, which a model of the letter alone cannot see.
    types: Vec<(Range<usize>, Pipeline)>,
}

impl Fitted {
    /// `matrix` holds the training rows of `data`, in the given columns.
    pub fn new(
        (learner, settings): (Learner, &Settings),
        (data, training): (&Dataset, Training),
        (columns, matrix): (&Columns, &Matrix),
        progress: &Progress,
    ) -> Result<Self> {
        let groups: Vec<usize> = training.rows.iter().map(|&row| training.authors[row]).collect();
        let mut targets: Vec<Target> =
            data.targets.iter().map(|target| target.select(training.rows)).collect();
        let mut families = Vec::new();
        for letters in letters(&data.labels).filter(|_| learner == Learner::Stack) {
            let whole = type_target(&targets[letters.clone()]);
            if whole.labelled_rows().len() >= FEWEST_ROWS_FOR_TYPES {
                families.push(letters);
                targets.push(whole);
            }
        }
        let design =
            Design { matrix, groups: &groups, blocks: &columns.blocks(), step: columns.step() };
        let mut pipelines = Pipeline::fit(Job { learner, settings, design, progress }, &targets)?;
        let types = families.into_iter().zip(pipelines.split_off(data.labels.len())).collect();
        Ok(Self { pipelines, types })
    }

    /// For each label and then each row, its outputs.
    pub fn predict(&self, matrix: &Matrix) -> Vec<Vec<Vec<f64>>> {
        let mut labels: Vec<_> =
            self.pipelines.iter().map(|pipeline| pipeline.predict(matrix)).collect();
        for (letters, pipeline) in &self.types {
            let types = pipeline.predict(matrix);
            for (bit, letter) in labels[letters.clone()].iter_mut().rev().enumerate() {
                for (own, types) in letter.iter_mut().zip(&types) {
                    let with_letter =
                        (0..).zip(types).filter(|(number, _)| (number >> bit) & 1 == 1);
                    own[0] = between(own[0], with_letter.map(|(_, chance)| chance).sum());
                }
            }
        }
        labels
    }
}

/// The probability whose log-odds lie halfway between those of two others.
fn between(one: f64, other: f64) -> f64 {
    let [one, other] = [one, other].map(|chance| chance.clamp(1e-12, 1.0 - 1e-12));
    let (yes, no) = ((one * other).sqrt(), ((1.0 - one) * (1.0 - other)).sqrt());
    yes / (yes + no)
}
