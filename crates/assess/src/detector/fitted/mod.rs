//! Detectors that are fitted on the user's machine: to a bank of their own, and to their reviews.

mod axes;
mod construct;
mod corrections;

use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use traitlens_bank::{Bank, Direction, detector_file};
use traitlens_encoder::{Encoder, Tuning};
use traitlens_progress::Progress;
use traitlens_read::DocumentKind;
use traitlens_text::plain;

use super::learned::TUNING;
use super::{Detector, Learned, Utterance};
use axes::FacetAxes;
use construct::Construct;
use corrections::{Corrected, Corrections, Lesson};

/// Learning from reviews takes memory in the square of their number.
const MOST_EXAMPLES: usize = 10_000;
const DAMAGED: &str = "the detector file is damaged; run `traitlens bank fit` again";

/// A reviewed sentence.
pub struct Example {
    pub text: String,
    pub kind: DocumentKind,
    /// The place of its facet in the bank, and its direction. `None` if it is no cue.
    pub pole: Option<(usize, Direction)>,
    /// Recorded if it becomes a statement.
    pub origin: String,
}

struct Encoders {
    base: Encoder,
    tuned: Encoder,
}

impl Encoders {
    fn load(progress: &Progress) -> Result<Self> {
        Ok(Self {
            base: base(progress)?,
            tuned: Encoder::tuned(&Tuning::parse(TUNING)?, progress)?,
        })
    }
}

fn base(progress: &Progress) -> Result<Encoder> {
    Encoder::load(Tuning::parse(TUNING)?.base(), progress)
}

fn digest(value: &impl Serialize) -> String {
    blake3::hash(&serde_json::to_vec(value).unwrap_or_default()).to_string()
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Weights {
    /// Names the tuned encoder that `axes` belong to.
    tuning: String,
    /// Empty for the Big Five, which the built-in detector reads better.
    axes: Vec<FacetAxes>,
    corrections: Option<Corrections>,
}

/// A bank, and what has been fitted to it.
pub struct Fit {
    pub bank: Bank,
    weights: Weights,
}

impl Fit {
    pub fn new(bank: Bank, progress: &Progress) -> Result<Self> {
        let mut fit = Self { bank, weights: Weights::default() };
        fit.fit_axes(progress)?;
        Ok(fit)
    }

    pub fn load(path: &Path, progress: &Progress) -> Result<Self> {
        let (bank, weights) = detector_file::read(path)?;
        let mut fit = Self { bank, weights };
        if fit.weights.tuning != blake3::hash(TUNING).to_string() {
            progress.note(format!("{} is from another version; fitting again.", path.display()));
            fit.fit_axes(progress)?;
        }
        Ok(fit)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        detector_file::write(path, &self.bank, &self.weights)
    }

    /// Keeps what reviews have taught.
    pub fn with_bank(mut self, bank: &Bank, progress: &Progress) -> Result<Self> {
        if self.bank != *bank {
            self.bank = bank.clone();
            self.fit_axes(progress)?;
        }
        Ok(self)
    }

    fn fit_axes(&mut self, progress: &Progress) -> Result<()> {
        self.weights.tuning = blake3::hash(TUNING).to_string();
        self.weights.axes = match Learned::knows(&self.bank) {
            true => Vec::new(),
            false => axes::fit(&self.bank, &Encoders::load(progress)?, progress)?,
        };
        Ok(())
    }

    /// Every guess teaches, right or wrong. In a bank of the user's own, a cue that the detector
    /// missed or reversed also becomes a statement.
    pub fn learn(mut self, examples: &[Example], progress: &Progress) -> Result<Self> {
        let count = examples.len();
        ensure!(count <= MOST_EXAMPLES, "{count} reviews are over the limit of {MOST_EXAMPLES}");
        let texts: Vec<_> = examples.iter().map(|example| plain(&example.text)).collect();
        let utterances = texts.iter().zip(examples);
        let utterances =
            utterances.map(|(text, own)| Utterance { text, kind: own.kind, about_writer: true });
        let readings = self.uncorrected(true, progress)?.read(&Vec::from_iter(utterances))?;
        let (mut lessons, mut bank) = (Vec::new(), self.bank.clone());
        for ((example, text), reading) in examples.iter().zip(&texts).zip(readings) {
            let wanted = example.pole.map(|(facet, side)| (bank.facets[facet].domain, side));
            let found = reading.guess.map(|guess| &bank.statements[guess.statement]);
            let is_right = wanted == found.map(|found| (found.domain, found.direction));
            lessons.extend(reading.guess.map(|guess| Lesson { text, guess, is_right }));
            if let Some((facet, side)) = example.pole.filter(|_| !is_right && self.has_axes()) {
                bank.add(facet, side, text, &example.origin);
            }
        }
        if !lessons.is_empty() {
            self.weights.corrections = Some(Corrections::learn(&bank, &lessons, &base(progress)?)?);
        }
        self.with_bank(&bank, progress)
    }

    /// Whether the bank needed a detector of its own.
    pub fn has_axes(&self) -> bool {
        !self.weights.axes.is_empty()
    }

    fn uncorrected(&self, thorough: bool, progress: &Progress) -> Result<Box<dyn Detector>> {
        if !self.has_axes() {
            return Ok(Box::new(Learned::load(&self.bank, thorough, progress)?));
        }
        let (axes, encoders) = (self.weights.axes.clone(), Encoders::load(progress)?);
        let is_whole = axes.len() == self.bank.facets.len()
            && axes.iter().all(|axes| axes.has_width(encoders.base.dimension()));
        ensure!(is_whole, DAMAGED);
        Ok(Box::new(Construct::new(&self.bank, axes, encoders)?))
    }

    pub fn detector(self, thorough: bool, progress: &Progress) -> Result<Box<dyn Detector>> {
        let detector = self.uncorrected(thorough, progress)?;
        let Some(corrections) = self.weights.corrections else { return Ok(detector) };
        let encoder = base(progress)?;
        ensure!(corrections.has_width(encoder.dimension()), DAMAGED);
        Ok(Box::new(Corrected { detector, bank: self.bank, encoder, corrections }))
    }
}
