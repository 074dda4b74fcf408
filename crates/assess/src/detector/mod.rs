//! Detectors turn sentences into cues. A new one implements `Detector` and is named in `Assessor`.

mod fitted;
mod learned;
mod repeats;
mod similarity;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use traitlens_read::DocumentKind;

pub use fitted::{Example, Fit};
pub use learned::{Learned, was_seen_in_training};
pub use similarity::Similarity;

use crate::Norms;

/// A sentence as a detector gets it: English, and without markup or type words.
#[derive(Clone, Copy)]
pub struct Utterance<'a> {
    pub text: &'a str,
    pub kind: DocumentKind,
    pub about_writer: bool,
}

/// The statement that a sentence comes nearest to. It is a cue once its confidence is high enough.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guess {
    /// A place in the bank's statements.
    pub statement: usize,
    pub confidence: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub guess: Option<Guess>,
    /// From a detector with a `Scale`: how far the sentence pushes each domain.
    pub weights: SmallVec<[f32; 5]>,
    /// From a detector with a `Scale`: how much text the sentence counts as.
    pub mass: f32,
}

/// A domain's score is the sum of its weights, over the sum of the masses plus `prior_mass`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Scale {
    /// Pulls the score of a short text towards 0.
    pub prior_mass: f64,
    /// The variance of a typical sentence's weight, for each unit of mass.
    pub variance: f64,
}

pub trait Detector: Send + Sync {
    /// For the report and the study's record.
    fn description(&self) -> String;

    /// Differs between detectors that would read a sentence differently.
    fn fingerprint(&self) -> String;

    /// The confidence from which a guess is quoted, unless the user gives another.
    fn threshold(&self) -> f32;

    /// One reading for each utterance. A reading depends on its own utterance alone.
    fn read(&self, utterances: &[Utterance]) -> Result<Vec<Reading>>;

    /// For each domain, if readings carry weights.
    fn scales(&self) -> Option<Vec<Scale>> {
        None
    }

    /// With scales: the weight of a certain cue, which a reviewer's correction is given.
    fn cue_weight(&self, _domain: usize) -> f32 {
        0.0
    }

    /// Reference populations for summed scores, by name; the first is the default.
    fn norms(&self) -> Vec<(String, Norms)> {
        Vec::new()
    }

    /// Drops any weights that were fitted on authors' labels, so that a model that takes the
    /// readings as features can be tested on those authors.
    fn forget_author_labels(&mut self) {}

    /// What has been measured of its validity, in one plain sentence.
    fn validity(&self) -> String;
}
