//! A bank and a detector, loaded and ready to read documents.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use traitlens_bank::{BIG_FIVE, Bank, detector_file};
use traitlens_encoder::{DEFAULT_ENCODER, Encoder};
use traitlens_progress::Progress;
use traitlens_read::{Document, DocumentKind};
use traitlens_text::{Sentence, is_about_writer, plain, says_i, sentences};

use crate::detector::{Fit, Learned, Similarity};
use crate::findings::unread;
use crate::{Detector, DetectorOptions, Findings, Guess, SentenceFilter, Standing, Utterance};

const THESIS_ENCODER: &str = "sentence-transformers/paraphrase-distilroberta-base-v1";

impl DetectorOptions {
    /// The sentence encoder that the detector is built on.
    pub fn encoder_name(&self) -> &str {
        self.encoder.as_deref().unwrap_or(if self.thesis {
            THESIS_ENCODER
        } else {
            DEFAULT_ENCODER
        })
    }
}

pub struct Assessor {
    pub bank: Bank,
    pub detector: Box<dyn Detector>,
    pub options: DetectorOptions,
    filter: SentenceFilter,
}

impl Assessor {
    pub fn load(options: &DetectorOptions, progress: &Progress) -> Result<Self> {
        let file = options.detector.as_deref().filter(|name| detector_file::is_one(name));
        let bank = Bank::load(options.bank.as_deref().or(file).unwrap_or(BIG_FIVE))?;
        if let Some(file) = file.filter(|_| options.bank.is_some()) {
            ensure!(Bank::load(file)? == bank, "{file} holds another bank; leave out --bank");
        }
        if options.thesis && options.bank.is_none() {
            progress.note(
                "Using the built-in bank. The thesis used IPIP items: see `traitlens bank import`.",
            );
        }
        Self::with_bank(bank, options, progress)
    }

    /// For a detector that is already loaded.
    pub fn new(bank: Bank, detector: Box<dyn Detector>, options: DetectorOptions) -> Self {
        Self { bank, detector, filter: options.sentences.unwrap_or(SentenceFilter::All), options }
    }

    /// As `load`, with this bank in place of the one that `options` names.
    pub fn with_bank(bank: Bank, options: &DetectorOptions, progress: &Progress) -> Result<Self> {
        if let Some(threshold) = options.threshold {
            ensure!((0.0..=1.0).contains(&threshold), "--threshold is {threshold}; use 0 to 1");
        }
        let usual =
            if options.thesis || options.encoder.is_some() { "similarity" } else { "learned" };
        if options.encoder.is_some() && options.detector.is_none() && !options.thesis {
            progress.note("Using --detector similarity, as the learned one has its own encoder.");
        }
        let name = options.detector.as_deref().unwrap_or(usual);
        let (detector, filter): (Box<dyn Detector>, _) = match name.to_lowercase().as_str() {
            "similarity" => {
                let filter =
                    if options.thesis { SentenceFilter::I } else { SentenceFilter::Writer };
                let model = options.encoder_name();
                (Box::new(Similarity::new(&bank, model, Encoder::load(model, progress)?)?), filter)
            }
            "learned" => learned(&bank, options.bank.as_deref(), options, progress)?,
            _ if detector_file::is_one(name) => learned(&bank, Some(name), options, progress)?,
            _ => bail!(
                "there is no detector '{name}'; use learned, similarity, or a file that \
                 `traitlens bank fit` wrote"
            ),
        };
        let filter = options.sentences.unwrap_or(filter);
        Ok(Self { bank, detector, options: options.clone(), filter })
    }

    pub fn threshold(&self) -> f32 {
        self.options.threshold.unwrap_or_else(|| self.detector.threshold())
    }

    /// Whether the guess is sure enough to be quoted.
    pub fn is_cue(&self, guess: Guess) -> bool {
        guess.confidence >= self.threshold()
    }

    /// Equal only for assessors that give the same findings.
    pub fn fingerprint(&self) -> String {
        let parts =
            (env!("CARGO_PKG_VERSION"), self.detector.fingerprint(), self.filter, &self.bank);
        blake3::hash(format!("{parts:?}").as_bytes()).to_string()
    }

    /// Splits each document into sentences and reads them.
    pub fn find(&self, documents: &[Document]) -> Result<Vec<Findings>> {
        self.read(documents, sentences)
    }

    /// Takes each document as one sentence, and gives the best guess about it, if there is one.
    pub fn guess(&self, rows: &[Document]) -> Result<Vec<Option<Guess>>> {
        let findings = self.read(rows, |text| vec![Sentence::whole(text.trim())])?;
        Ok(findings.iter().map(|findings| findings[0].reading.guess).collect())
    }

    fn read(
        &self,
        documents: &[Document],
        split: fn(&str) -> Vec<Sentence<'_>>,
    ) -> Result<Vec<Findings>> {
        let prepare = |document| self.prepare(document, split);
        let (mut findings, texts): (Vec<Findings>, Vec<_>) =
            documents.par_iter().map(prepare).unzip();
        let (mut slots, mut utterances) = (Vec::new(), Vec::new());
        for ((findings, texts), document) in findings.iter_mut().zip(&texts).zip(documents) {
            for (finding, text) in findings.iter_mut().zip(texts) {
                if let Some(text) = text {
                    let about_writer = finding.standing == Standing::AboutWriter;
                    utterances.push(Utterance { text, kind: document.kind, about_writer });
                    slots.push(&mut finding.reading);
                }
            }
        }
        for (slot, reading) in slots.into_iter().zip(self.detector.read(&utterances)?) {
            *slot = reading;
        }
        Ok(findings)
    }

    /// A document's findings, and the plain text of each one that the detector should read.
    fn prepare<'a>(
        &self,
        document: &'a Document,
        split: fn(&str) -> Vec<Sentence<'_>>,
    ) -> (Findings, Vec<Option<Cow<'a, str>>>) {
        let sentences = split(&document.text);
        // All that a character says or does is about them.
        let is_fiction = document.kind != DocumentKind::Writing;
        let findings = unread(&sentences, |text| is_fiction || is_about_writer(text));
        let texts = sentences.iter().zip(&findings).map(|(sentence, finding)| {
            let wanted = match self.filter {
                SentenceFilter::All => true,
                SentenceFilter::Writer => finding.standing == Standing::AboutWriter,
                SentenceFilter::I => says_i(sentence.text),
            };
            (wanted && finding.standing.is_legible()).then(|| plain(sentence.text))
        });
        let texts = texts.collect();
        (findings, texts)
    }
}

/// The detector that `file` holds, if it holds one, or else one for the bank; and what it reads.
fn learned(
    bank: &Bank,
    file: Option<&str>,
    options: &DetectorOptions,
    progress: &Progress,
) -> Result<(Box<dyn Detector>, SentenceFilter)> {
    ensure!(options.encoder.is_none(), "--encoder is for --detector similarity only");
    let fit = match file.filter(|file| detector_file::is_one(file)) {
        Some(file) => Fit::load(Path::new(file), progress)?.with_bank(bank, progress)?,
        None if Learned::knows(bank) => {
            let detector = Learned::load(bank, options.thorough, progress)?;
            return Ok((Box::new(detector), SentenceFilter::All));
        }
        None => {
            progress
                .note("Fitting a detector to this bank. `traitlens bank fit` saves one to reuse.");
            Fit::new(bank.clone(), progress)?
        }
    };
    let filter = if fit.has_axes() { SentenceFilter::Writer } else { SentenceFilter::All };
    Ok((fit.detector(options.thorough, progress)?, filter))
}
