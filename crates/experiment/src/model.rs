//! A trained model, and the one file that holds it.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use traitlens_features::{Sample, Training};
use traitlens_learn::{Learner, Settings};
use traitlens_progress::Progress;

use crate::fitted::Fitted;
use crate::recipe::{Columns, Source, measure};
use crate::{Dataset, FeatureSet, LabelSpec};

/// A file is this line with the version, a CRC-32 of the rest, and the model in postcard's format.
const SIGNATURE: &str = "traitlens model ";
/// Rises whenever a stored type changes, or a feature comes to be measured differently, as
/// cues do when the detector is trained again.
const VERSION: u32 = 1;
/// For each author, so that they are known again by a part of their writing.
const FINGERPRINTS_KEPT: usize = 16;

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct TrainOptions {
    /// The feature groups, with commas between [default: the best for the learner]
    #[arg(long, value_name = "GROUPS", help_heading = "Features")]
    pub features: Option<FeatureSet>,
    /// Do not mask type words such as INTJ, although they give a type away
    #[arg(long, help_heading = "Features")]
    pub keep_type_words: bool,
    /// The kind of model
    #[arg(long, value_enum, default_value_t = Learner::Stack, help_heading = "Learning")]
    pub learner: Learner,
    #[command(flatten)]
    pub settings: Settings,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self {
            features: None,
            keep_type_words: false,
            learner: Learner::Stack,
            settings: Settings::default(),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    pub(crate) labels: Vec<LabelSpec>,
    pub(crate) masked: bool,
    pub(crate) sources: Vec<Source>,
    pub(crate) columns: Columns,
    pub(crate) fitted: Fitted,
    /// Sorted hashes by which to know the training authors again.
    pub(crate) fingerprints: Vec<u64>,
}

impl Model {
    pub fn train(data: Dataset, options: &TrainOptions, progress: &Progress) -> Result<Self> {
        let learner = options.learner;
        let set = options.features.clone().unwrap_or_else(|| FeatureSet::usual_for(learner));
        ensure!(
            set.suits(learner),
            "{learner} cannot read the features {set}; leave --features out"
        );
        let sources = Source::load_all(&set)?;
        let data = data.usable(sources.iter(), progress)?;
        progress.note(format!(
            "Training {learner} on {} {}, with {set}.",
            data.samples.len(),
            data.noun()
        ));

        let masked = !options.keep_type_words;
        let rows: Vec<usize> = (0..data.samples.len()).collect();
        let training = Training { rows: &rows, authors: &data.people() };
        let (columns, matrix) = {
            let measured = measure(&sources, &data.samples, masked, progress)?;
            let measured: Vec<_> = measured.iter().collect();
            let columns =
                Columns::fit(&sources.iter().collect::<Vec<_>>(), &measured, training, progress)?;
            let matrix = columns.matrix(&measured, &rows);
            (columns, matrix)
        };
        progress.note(format!("Fitting to {} columns.", matrix.width()));
        let fitted = Fitted::new(
            (learner, &options.settings),
            (&data, training),
            (&columns, &matrix),
            progress,
        )?;

        let few = |sample: &Sample| sample.fingerprints().into_iter().take(FINGERPRINTS_KEPT);
        let mut fingerprints: Vec<u64> = data.samples.par_iter().flat_map_iter(few).collect();
        fingerprints.extend(sources.iter().flat_map(Source::fingerprints));
        fingerprints.sort_unstable();
        Ok(Self { labels: data.labels, masked, sources, columns, fitted, fingerprints })
    }

    pub fn labels(&self) -> &[LabelSpec] {
        &self.labels
    }

    pub fn write(&self, file: &mut impl Write) -> Result<()> {
        let (header, body) = (format!("{SIGNATURE}{VERSION}\n"), postcard::to_stdvec(self)?);
        let parts = [header.as_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body];
        parts
            .into_iter()
            .try_for_each(|part| file.write_all(part))
            .context("cannot write the model")
    }

    pub fn load(path: &Path) -> Result<Self> {
        let read = || Self::from_bytes(&fs::read(path)?);
        read().with_context(|| format!("cannot read the model {}", path.display()))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        const DAMAGED: &str = "it is damaged or cut short; copy it again, or train it again";
        let rest = bytes
            .strip_prefix(SIGNATURE.as_bytes())
            .context("it is not a file that `traitlens train` wrote")?;
        let line_end = rest.iter().take(10).position(|&byte| byte == b'\n').context(DAMAGED)?;
        let version = String::from_utf8_lossy(&rest[..line_end]);
        ensure!(
            version == VERSION.to_string(),
            "its format is version {}, and this traitlens reads version {VERSION}; train it again, \
             or use the traitlens that wrote it",
            version.escape_debug()
        );
        let (checksum, body) = rest[line_end + 1..].split_first_chunk().context(DAMAGED)?;
        ensure!(u32::from_le_bytes(*checksum) == crc32fast::hash(body), DAMAGED);
        postcard::from_bytes(body).context(DAMAGED)
    }
}
