//! The feature groups: how each measures a sample, and what it fits on training rows.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use traitlens_encoder::Encoder;
use traitlens_learn::Topics;
use traitlens_progress::{Bar, Progress};
use traitlens_vectors::WordList;

use crate::counts::{Counts, Tally};
use crate::cues::{Components, Detail, cues};
use crate::embeddings::{document_vectors, mean_vectors};
use crate::encoding::Step;
use crate::lexicon::Lexicon;
use crate::likeness::likeness;
use crate::ngrams::{NGrams, Preparation};
use crate::values::Scaler;
use crate::vocabulary::{Vocabulary, Weighting};
use crate::{Encoding, Measured, Sample, Training, Values, activity, style};

const WORDS_IN_A_TOPICS_NAME: usize = 4;

/// A feature group with everything that it needs from files, ready to be stored in a model.
#[derive(Clone, Serialize, Deserialize)]
pub struct Group {
    pub(crate) title: String,
    pub(crate) kind: Kind,
    /// Reads only action lines, or only the rest.
    pub(crate) only_action: Option<bool>,
    pub(crate) most_terms: Option<usize>,
    pub(crate) components: Option<usize>,
}

/// Stored by position: add new kinds at the end.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Kind {
    NGrams(NGrams),
    Lexicon(Lexicon),
    Style,
    Activity,
    Subreddits(Weighting),
    Topics(usize, NGrams),
    Embeddings { encoder: String, words: usize },
    Documents { encoder: String, count: usize },
    Sequence { preparation: Preparation, words: usize },
    Cues { detail: Detail, words: usize },
    Likeness { encoder: String, lists: Vec<WordList> },
}

impl Group {
    /// What its columns' names start with.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Caps its vocabulary, unless its name already did.
    pub fn limit_terms(&mut self, most: usize) {
        if !matches!(self.kind, Kind::Topics(..)) && self.components.is_none() {
            self.most_terms.get_or_insert(most);
        }
    }

    pub fn measure(&self, samples: &[Sample], progress: &Progress) -> Result<Measured> {
        let samples = match self.only_action {
            Some(action) => {
                Cow::Owned(samples.iter().map(|sample| sample.only_action(action)).collect())
            }
            None => Cow::Borrowed(samples),
        };
        let bar = progress.bar(&format!("Measuring {}", self.title), samples.len() as u64);
        self.kind.measure(&samples, &bar, progress)
    }

    pub fn fit(
        &self,
        measured: &Measured,
        training: Training,
        progress: &Progress,
    ) -> Result<Encoding> {
        let encoding = match measured {
            Measured::Counts(counts) => Encoding(self.fit_terms(counts, training, progress)?),
            Measured::Values(values) => match self.kind {
                Kind::Cues { detail: Detail::Components, .. } => {
                    Encoding(Step::Cues(Components::fit(values, training.rows)))
                }
                Kind::Cues { detail: Detail::Scores, .. } => {
                    Encoding(Step::Scores(Scaler::fit(values, training.rows)))
                }
                _ => Encoding::scaled(values, training),
            },
            Measured::Vectors(matrix, length) => {
                Encoding(Step::Vectors { length: *length, width: matrix.width() })
            }
        };
        Ok(match self.components {
            Some(count) => encoding.projected(measured, training, count),
            None => encoding,
        })
    }

    fn fit_terms(&self, counts: &Counts, training: Training, progress: &Progress) -> Result<Step> {
        let (weighting, most) = match &self.kind {
            Kind::NGrams(ngrams) => (ngrams.weighting, 60_000),
            Kind::Subreddits(weighting) => (*weighting, 60_000),
            _ => (Weighting::Counts, 5_000),
        };
        let vocabulary =
            Vocabulary::fit(counts, training, weighting, self.most_terms.unwrap_or(most));
        let Kind::Topics(count, _) = self.kind else { return Ok(Step::Terms(vocabulary)) };
        ensure!(!vocabulary.terms.is_empty(), "topics need words that three training authors use");
        let topics = Topics::fit(&vocabulary.apply(counts, training.rows), count, progress)?;
        let name = |(number, chances): (usize, Vec<f32>)| {
            let mut words: Vec<_> = chances.into_iter().zip(&vocabulary.terms).collect();
            words.sort_by(|a, b| b.0.total_cmp(&a.0));
            let likeliest = words.into_iter().take(WORDS_IN_A_TOPICS_NAME);
            likeliest.fold(number.to_string(), |name, (_, word)| name + " " + word)
        };
        let names = (1..).zip(topics.distributions()).map(name).collect();
        Ok(Step::Topics(vocabulary, topics, names))
    }
}

/// The name may come from someone else's model file, which must not choose where text is sent.
fn local_encoder(name: &str, progress: &Progress) -> Result<Encoder> {
    ensure!(!name.contains("://"), "features need an encoder on this machine, not {name}");
    Encoder::load(name, progress)
}

impl Kind {
    fn measure(&self, samples: &[Sample], bar: &Bar, progress: &Progress) -> Result<Measured> {
        let count = |tally: &(dyn Fn(&Sample) -> Tally + Sync)| {
            Counts::of(samples, tally, bar).map(Measured::Counts)
        };
        match self {
            Self::NGrams(ngrams) | Self::Topics(_, ngrams) => count(&|sample| ngrams.tally(sample)),
            Self::Subreddits(weighting) => {
                count(&|sample| activity::subreddits(sample, *weighting))
            }
            Self::Sequence { preparation, words } => count(&|sample| {
                let text = preparation.words(sample);
                let all: Vec<&str> = text.split_whitespace().collect();
                Tally::sequence(all[all.len().saturating_sub(*words)..].iter().copied())
            }),
            Self::Lexicon(lexicon) => {
                Values::of(samples, lexicon.measurer(), bar).map(Measured::Values)
            }
            Self::Likeness { encoder, lists } => {
                likeness(samples, lists, &Encoder::load(encoder, progress)?, bar, progress)
                    .map(Measured::Values)
            }
            Self::Style => Values::of(samples, style::style, bar).map(Measured::Values),
            Self::Activity => Values::of(samples, activity::activity, bar).map(Measured::Values),
            Self::Embeddings { encoder, words } => {
                mean_vectors(&local_encoder(encoder, progress)?, samples, *words, bar)
                    .map(Measured::Values)
            }
            Self::Cues { detail, words } => {
                cues(samples, *detail, *words, bar, progress).map(Measured::Values)
            }
            Self::Documents { encoder, count } => {
                let encoder = local_encoder(encoder, progress)?;
                Ok(Measured::Vectors(
                    document_vectors(&encoder, samples, *count, bar)?,
                    encoder.dimension(),
                ))
            }
        }
    }
}
