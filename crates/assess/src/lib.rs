//! From documents to profiles: a detector reads each sentence, and a scorer sums an author's.

mod assessor;
mod detector;
mod findings;
mod options;
mod scoring;
pub mod tables;
mod writings;

pub use assessor::Assessor;
pub use detector::{
    Detector, Example, Fit, Guess, Learned, Reading, Scale, Utterance, was_seen_in_training,
};
pub use findings::{Finding, Findings, Span, Standing, unread};
pub use options::{DetectorOptions, Method, ScoringOptions, SentenceFilter};
pub use scoring::{Cue, DomainProfile, NoScore, Norms, Profile, Scorer, Tally};
pub use writings::Writings;
