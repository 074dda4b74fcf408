//! How well a text fits a persona.
//!
//! A gauge reads the level of each trait from the sentences that the screen lets through. The
//! levels are compared with the target, and the share of the text that was screened out lowers
//! the result.

mod author;
mod claims;
mod detector;
mod model;
mod screen;
pub mod tables;
mod target;
mod vocabulary;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;
use traitlens_assess::{Assessor, DetectorOptions, Finding, Findings, Span, Writings, unread};
use traitlens_bank::Bank;
use traitlens_progress::Progress;
use traitlens_read::{Corpus, Document};

use model::Trained;
pub use screen::Flaw;
use screen::{Screen, Screened};
pub use target::{Aim, Target};
use vocabulary::Vocabulary;

/// Authors are judged this many at a time.
const AT_ONCE: usize = 512;
/// The share of its match that a text with no cue loses, so that saying nothing is no safe play.
const BLAND_COST: f64 = 0.25;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct MatchOptions {
    /// Read the traits with this model from `train`
    #[arg(long, value_name = "MODEL", help_heading = "Detector")]
    #[arg(conflicts_with = "DetectorOptions")]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    pub detector: DetectorOptions,
}

enum Gauge {
    Detector(Arc<Assessor>),
    Model(Box<Trained>),
}

/// What a gauge makes of one trait of one author.
struct Gauged {
    /// From 0 to 1.
    level: f64,
    /// The sentences that can be quoted, by their places, and how far each pushes the level up.
    pushes: Vec<(usize, f64)>,
}

pub struct Matcher {
    gauge: Gauge,
    screen: Screen,
    vocabulary: Vocabulary,
}

#[derive(Clone, Debug)]
pub struct Match {
    /// From 0 to 1: the mean of `fits`, times `originality`; less for a text with no cue.
    pub value: f64,
    /// From 0 to 1, for each of the target's aims.
    pub fits: Vec<f64>,
    /// From 0 to 1. It falls as more of the text has a `Flaw`.
    pub originality: f64,
    /// In the order of the text.
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Copy, Debug)]
pub struct Remark {
    /// A place among the author's documents.
    pub document: usize,
    pub span: Span,
    pub verdict: Verdict,
}

/// `aim` is a place among the target's aims, and `weight` is positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Fits { aim: usize, weight: f64 },
    Breaks { aim: usize, weight: f64 },
    Ignored(Flaw),
}

impl Matcher {
    pub fn load(options: &MatchOptions, progress: &Progress) -> Result<Self> {
        match &options.model {
            Some(path) => Self::of_model(path),
            None => Ok(Self::of_assessor(Assessor::load(&options.detector, progress)?.into())),
        }
    }

    pub fn of_assessor(assessor: Arc<Assessor>) -> Self {
        let (screen, vocabulary) =
            (Screen::new(&assessor.bank), Vocabulary::new(&assessor.bank.domains, &[]));
        Self { gauge: Gauge::Detector(assessor), screen, vocabulary }
    }

    pub fn of_model(path: &Path) -> Result<Self> {
        let trained = Trained::load(path)?;
        let (screen, vocabulary) = (Screen::new(&Bank::big_five()), trained.vocabulary());
        Ok(Self { gauge: Gauge::Model(trained.into()), screen, vocabulary })
    }

    /// Reads words, a SLOAN code, an MBTI type or numbers; or with a study, an author's name.
    pub fn target(&self, persona: &str, study: Option<&Path>) -> Result<Target> {
        match study {
            Some(study) => self.target_of_author(persona, study).with_context(|| {
                format!("cannot take {persona:?} of {} as the target", study.display())
            }),
            None => Target::parse(persona, &self.vocabulary),
        }
    }

    /// The levels that their own writing has, so that it fits them best.
    fn target_of_author(&self, name: &str, study: &Path) -> Result<Target> {
        let (mut target, documents) = author::read(name, study, &self.vocabulary.traits)?;
        // A pseudonymised study has only their percentiles.
        if !documents.is_empty() {
            let findings = self.find(&documents)?;
            let writings = Writings { author: name.to_owned(), documents, findings };
            let screened = [self.screen.apply(&writings)];
            let gauged = self.gauge(&screened, &[(&writings, &target)])?.into_iter().flatten();
            target.aims.iter_mut().zip(gauged).for_each(|(aim, own)| aim.level = own.level);
        }
        Ok(target)
    }

    pub fn find(&self, documents: &[Document]) -> Result<Vec<Findings>> {
        let split =
            |document: &Document| unread(&traitlens_text::sentences(&document.text), |_| true);
        match &self.gauge {
            Gauge::Detector(assessor) => assessor.find(documents),
            Gauge::Model(_) => Ok(documents.par_iter().map(split).collect()),
        }
    }

    /// One match for each author, whose findings come from `find`.
    pub fn judge(&self, cases: &[(&Writings, &Target)]) -> Result<Vec<Match>> {
        let screened: Vec<_> = cases.par_iter().map(|(own, _)| self.screen.apply(own)).collect();
        let gauged = self.gauge(&screened, cases)?;
        let conclude = |((screened, gauged), (_, target)): ((_, Vec<Gauged>), &(_, &Target))| {
            let mut found = compare(screened, &gauged, target);
            let cues = match &self.gauge {
                Gauge::Detector(assessor) => detector::count_cues(assessor, screened),
                Gauge::Model(_) => gauged.iter().map(|own| own.pushes.len()).sum(),
            };
            // Each cue wins back most of what is left of the cost.
            found.value *= 1.0 - BLAND_COST.powf(1.0 + cues as f64);
            found
        };
        Ok(screened.iter().zip(gauged).zip(cases).map(conclude).collect())
    }

    /// For each author, and each aim of their target.
    fn gauge(
        &self,
        screened: &[Screened],
        cases: &[(&Writings, &Target)],
    ) -> Result<Vec<Vec<Gauged>>> {
        match &self.gauge {
            Gauge::Detector(assessor) => {
                let gauge = |(screened, (_, target)): (&Screened, &(_, &Target))| {
                    detector::gauge(assessor, &screened.sentences, target)
                };
                Ok(screened.par_iter().zip(cases).map(gauge).collect())
            }
            Gauge::Model(trained) => trained.gauge(screened, cases),
        }
    }

    /// Hands over each author of a corpus with their match, in the order of the input.
    pub fn each_match(
        &self,
        corpus: Corpus,
        target: &Target,
        progress: &Progress,
        mut visit: impl FnMut(&Writings, &Match) -> Result<()>,
    ) -> Result<()> {
        let (mut documents, mut findings) = (Vec::new(), Vec::new());
        corpus.in_batches("Matching", progress, |batch| {
            findings.extend(self.find(&batch)?);
            documents.extend(batch);
            Ok(())
        })?;
        for authors in Writings::gather(documents, findings).chunks(AT_ONCE) {
            progress.check()?;
            let cases: Vec<_> = authors.iter().map(|author| (author, target)).collect();
            let mut matches = authors.iter().zip(self.judge(&cases)?);
            matches.try_for_each(|(author, found)| visit(author, &found))?;
        }
        Ok(())
    }
}

/// One of an author's sentences.
struct Sentence<'a> {
    document: usize,
    text: &'a str,
    finding: &'a Finding,
    flaw: Option<Flaw>,
}

fn compare(screened: &Screened, gauged: &[Gauged], target: &Target) -> Match {
    let remark = |sentence: &Sentence, verdict| Remark {
        document: sentence.document,
        span: sentence.finding.span,
        verdict,
    };
    let ignored = |sentence| Some(remark(sentence, Verdict::Ignored(sentence.flaw?)));
    let mut remarks: Vec<Remark> = screened.sentences.iter().filter_map(ignored).collect();
    let mut fits = Vec::new();
    for (aim, (wanted, gauged)) in target.aims.iter().zip(gauged).enumerate() {
        fits.push(wanted.fit(gauged.level));
        for &(place, push) in &gauged.pushes {
            let weight = push.abs();
            let verdict = match push * wanted.lean(gauged.level) > 0.0 {
                true => Verdict::Fits { aim, weight },
                false => Verdict::Breaks { aim, weight },
            };
            remarks.push(remark(&screened.sentences[place], verdict));
        }
    }
    remarks.sort_by_key(|remark| (remark.document, remark.span));
    let originality = screened.originality;
    let value = originality * fits.iter().sum::<f64>() / fits.len() as f64;
    Match { value, fits, originality, remarks }
}
