//! The part of a feature group that depends on other samples, and so is fitted on training rows.

use serde::{Deserialize, Serialize};
use traitlens_learn::{Matrix, Projection, Topics};

use crate::counts::Counts;
use crate::values::Scaler;
use crate::vocabulary::Vocabulary;
use crate::{Values, cues};

/// What a group found in each sample alone.
pub enum Measured {
    Counts(Counts),
    Values(Values),
    /// Each row is vectors of the given length, end to end.
    Vectors(Matrix, usize),
}

/// The rows that an encoding may learn from.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    pub rows: &'a [usize],
    /// A number for the author of every row, whether in training or not.
    pub authors: &'a [usize],
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Encoding(pub(crate) Step);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Step {
    Terms(Vocabulary),
    Scaled(Scaler),
    /// The detector's scores: first the domains', then the facets'.
    Scores(Scaler),
    Vectors {
        length: usize,
        width: usize,
    },
    /// Topic shares of the terms, with each topic's name.
    Topics(Vocabulary, Topics, Vec<String>),
    Components(Box<Encoding>, Projection),
    Cues(cues::Components),
}

impl Encoding {
    pub fn scaled(values: &Values, training: Training) -> Self {
        Self(Step::Scaled(Scaler::fit(values, training.rows)))
    }

    pub(crate) fn projected(self, measured: &Measured, training: Training, count: usize) -> Self {
        let projection = Projection::pca(&self.apply(measured, training.rows), count);
        Self(Step::Components(Box::new(self), projection))
    }

    pub fn is_projected(&self) -> bool {
        matches!(self.0, Step::Components(..) | Step::Cues(_))
    }

    pub fn width(&self) -> usize {
        match &self.0 {
            Step::Terms(vocabulary) => vocabulary.terms.len(),
            Step::Scaled(scaler) | Step::Scores(scaler) => scaler.names.len(),
            Step::Cues(cues) => cues.scaler.names.len(),
            Step::Vectors { width, .. } => *width,
            Step::Topics(_, _, names) => names.len(),
            Step::Components(_, projection) => projection.width(),
        }
    }

    /// The widths of the parts that the stack models apart. A few authors are enough to weigh
    /// five domains, and the facets' noise would drown them.
    pub fn blocks(&self) -> Vec<usize> {
        let Step::Scores(scaler) = &self.0 else { return vec![self.width()] };
        let domains = scaler.kept_among(cues::DOMAINS);
        vec![domains, self.width() - domains]
    }

    /// The length of the vectors that a row is made of.
    pub fn step(&self) -> usize {
        if let Step::Vectors { length, .. } = self.0 { length } else { 1 }
    }

    pub fn name(&self, column: usize) -> String {
        match &self.0 {
            // A space at either end of a character n-gram would be lost on a reader.
            Step::Terms(vocabulary) => match &vocabulary.terms[column] {
                term if term.trim() == term => term.clone(),
                term => term.replace(' ', "␣"),
            },
            Step::Scaled(scaler) | Step::Scores(scaler) => scaler.names[column].clone(),
            Step::Cues(cues) => cues.scaler.names[column].clone(),
            Step::Topics(_, _, names) => names[column].clone(),
            Step::Vectors { .. } | Step::Components(..) => format!("component_{}", column + 1),
        }
    }

    /// `measured` must come from the group that this was fitted for.
    pub fn apply(&self, measured: &Measured, rows: &[usize]) -> Matrix {
        match (&self.0, measured) {
            (Step::Terms(vocabulary), Measured::Counts(counts)) => vocabulary.apply(counts, rows),
            (Step::Scaled(scaler) | Step::Scores(scaler), Measured::Values(values)) => {
                scaler.apply(values, rows)
            }
            (Step::Cues(cues), Measured::Values(values)) => cues.apply(values, rows),
            (Step::Vectors { .. }, Measured::Vectors(matrix, _)) => matrix.select_rows(rows),
            (Step::Topics(vocabulary, topics, _), Measured::Counts(counts)) => {
                topics.apply(&vocabulary.apply(counts, rows))
            }
            (Step::Components(inner, projection), _) => {
                projection.apply(&inner.apply(measured, rows))
            }
            _ => unreachable!("a group always measures in the same form"),
        }
    }
}
