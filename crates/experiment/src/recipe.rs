//! Feature groups side by side: as named by the user, once measured, and once fitted.

use std::borrow::Cow;
use std::convert::Infallible;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use traitlens_features::{Encoding, Group, Measured, Sample, Training};
use traitlens_learn::{Input, Learner, Matrix};
use traitlens_progress::Progress;

use crate::Model;

/// The best features that we know of for the stack.
const STACK_FEATURES: &str = "words:1,words:2,chars:2-4,embeddings,cues";
const PLAIN_FEATURES: &str = "words:1-2,chars:2-4";

/// Names of feature groups, such as `words:1-3,chars:2-5`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FeatureSet(Vec<String>);

impl FromStr for FeatureSet {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self::from(text))
    }
}

impl From<&str> for FeatureSet {
    fn from(text: &str) -> Self {
        Self(text.split(',').map(|name| name.trim().to_owned()).collect())
    }
}

impl fmt::Display for FeatureSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.join(","))
    }
}

impl FeatureSet {
    pub(crate) fn usual_for(learner: Learner) -> Self {
        Self::from(match learner {
            Learner::Stack => STACK_FEATURES,
            Learner::Cnn => "documents",
            Learner::Lstm => "sequence",
            _ => PLAIN_FEATURES,
        })
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.0
    }

    /// The CNN and the LSTM each read one group of their own, which no other learner can.
    pub(crate) fn suits(&self, learner: Learner) -> bool {
        let readers: Vec<_> = self.0.iter().map(|name| Group::only_reader(name)).collect();
        match learner.reads_sequences() {
            true => readers == [Some(learner)],
            false => readers.iter().all(Option::is_none),
        }
    }

    /// The lexicons, word lists and models that it reads.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.0
            .iter()
            .flat_map(|name| Group::files(name).chain(model_path(name)))
            .map(Path::to_owned)
    }
}

fn model_path(name: &str) -> Option<&Path> {
    name.strip_prefix("model:").map(Path::new)
}

/// One feature group, with everything that it needs from files.
#[derive(Clone, Serialize, Deserialize)]
pub enum Source {
    Text(Group),
    /// Another model's predictions.
    Model(String, Box<Model>),
}

impl Source {
    pub fn load(name: &str) -> Result<Self> {
        let Some(path) = model_path(name) else { return Group::load(name).map(Self::Text) };
        let title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self::Model(title, Box::new(Model::load(path)?)))
    }

    pub fn load_all(set: &FeatureSet) -> Result<Vec<Self>> {
        set.names().iter().map(|name| Self::load(name)).collect()
    }

    /// What its columns' names start with.
    pub fn title(&self) -> &str {
        match self {
            Self::Text(group) => group.title(),
            Self::Model(title, _) => title,
        }
    }

    pub fn fingerprints(&self) -> Vec<u64> {
        match self {
            Self::Text(_) => Vec::new(),
            Self::Model(_, model) => model.fingerprints.clone(),
        }
    }

    fn measure(&self, samples: &[Sample], progress: &Progress) -> Result<Measured> {
        match self {
            Self::Text(group) => group.measure(samples, progress),
            Self::Model(_, model) => Ok(Measured::Values(model.as_features(samples, progress)?)),
        }
    }

    pub fn fit(
        &self,
        measured: &Measured,
        training: Training,
        progress: &Progress,
    ) -> Result<Encoding> {
        match (self, measured) {
            (Self::Text(group), _) => group.fit(measured, training, progress),
            (_, Measured::Values(values)) => Ok(Encoding::scaled(values, training)),
            _ => unreachable!("a model's predictions are values"),
        }
    }
}

/// Measures every sample with every source.
pub fn measure(
    sources: &[Source],
    samples: &[Sample],
    masked: bool,
    progress: &Progress,
) -> Result<Vec<Measured>> {
    let samples = match masked {
        true => Cow::Owned(samples.par_iter().map(Sample::masked).collect()),
        false => Cow::Borrowed(samples),
    };
    sources.par_iter().map(|source| source.measure(&samples, progress)).collect()
}

/// The fitted encoding of each group of a set.
#[derive(Clone, Serialize, Deserialize)]
pub struct Columns(Vec<(String, Encoding)>);

impl Columns {
    pub fn fit(
        sources: &[&Source],
        measured: &[&Measured],
        training: Training,
        progress: &Progress,
    ) -> Result<Self> {
        let fit = |(source, measured): (&&Source, &&Measured)| {
            Ok((source.title().to_owned(), source.fit(measured, training, progress)?))
        };
        let columns = Self(sources.par_iter().zip(measured).map(fit).collect::<Result<_>>()?);
        ensure!(
            sources.is_empty() || columns.blocks().iter().any(|&width| width > 0),
            "no feature is left to learn from: an n-gram needs three training authors who use it, \
             and any other feature must vary; add authors, or name other --features"
        );
        Ok(columns)
    }

    pub fn blocks(&self) -> Vec<usize> {
        self.0.iter().flat_map(|(_, encoding)| encoding.blocks()).collect()
    }

    pub fn matrix(&self, measured: &[&Measured], rows: &[usize]) -> Matrix {
        let parts = self
            .0
            .par_iter()
            .zip(measured)
            .map(|((_, encoding), measured)| encoding.apply(measured, rows));
        match <[Matrix; 1]>::try_from(parts.collect::<Vec<_>>()) {
            Ok([only]) => only,
            Err(parts) => Matrix::beside(&parts, rows.len()),
        }
    }

    /// The length of the vectors that a row is made of.
    pub fn step(&self) -> usize {
        self.0.first().map_or(1, |(_, encoding)| encoding.step())
    }

    /// The title of an input's group, and its own name.
    pub fn name(&self, input: Input) -> (&str, String) {
        let mut column = match input {
            Input::Column(column) => column,
            Input::Component(component) => return ("svd", (component + 1).to_string()),
        };
        for (title, encoding) in &self.0 {
            match column.checked_sub(encoding.width()) {
                Some(rest) => column = rest,
                None => return (title, encoding.name(column)),
            }
        }
        ("", String::new())
    }
}
