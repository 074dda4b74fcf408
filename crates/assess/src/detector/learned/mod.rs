//! The default detector. A word model settles the sentences that plainly say nothing, and a
//! fine-tuned encoder reads the rest.

mod gate;
mod reader;
mod seen;
mod settings;
mod statements;

use anyhow::{Context, Result};
use rayon::prelude::*;
use traitlens_bank::Bank;
use traitlens_encoder::{Arithmetic, Tuning};
use traitlens_progress::Progress;
use traitlens_read::DocumentKind;
use traitlens_text::{PhraseTable, Phrases};

use super::repeats::Repeats;
use super::{Detector, Reading, Scale, Utterance};
use crate::Norms;
use gate::{Gate, Skim};
use reader::{Reader, Verdict};
pub use seen::was_seen_in_training;
use settings::{DOMAINS, Settings};
use statements::Statements;

pub(super) static TUNING: &[u8] = include_bytes!("../../../model/tuning.safetensors");
static GATE: &str = include_str!("../../../model/gate.tsv");
static WORDING: &str = include_str!("../../../model/wording.tsv");
static SETTINGS: &str = include_str!("../../../model/settings.json");

/// The figures of docs/validity.md.
const VALIDITY: &str = "Given two new people's essays, these scores pick the one whom a \
    questionnaire puts higher about six times in ten, where chance is five: enough to compare \
    groups, never to judge one person.";

pub struct Learned {
    reader: Reader,
    base: String,
    gate: Gate,
    wording: PhraseTable<DOMAINS>,
    settings: Settings,
    repeats: Repeats<Verdict>,
}

impl Learned {
    /// Whether all of the bank's facets are the Big Five's.
    pub fn knows(bank: &Bank) -> bool {
        Statements::new(bank).is_ok()
    }

    pub fn load(bank: &Bank, thorough: bool, progress: &Progress) -> Result<Self> {
        let (statements, tuning) = (Statements::new(bank)?, Tuning::parse(TUNING)?);
        let settings: Settings =
            serde_json::from_str(SETTINGS).context("the shipped settings are damaged")?;
        let early_bar = if thorough { 0.0 } else { settings.gate.early };
        let (reader, (gate, wording)) = rayon::join(
            || Reader::load(&tuning, statements, settings.cues, early_bar, progress),
            || (Gate::new((!thorough).then_some(GATE), settings.gate), PhraseTable::parse(WORDING)),
        );
        let (reader, base) = (reader?, tuning.base().to_owned());
        Ok(Self { reader, base, gate, wording, settings, repeats: Repeats::new() })
    }

    fn weigh(&self, utterance: &Utterance, phrases: &Phrases, verdict: &Verdict) -> Reading {
        let (scores, wording) = (&self.settings.scores, self.wording.apply(phrases));
        let mass = if utterance.about_writer { 1.0 } else { scores.impersonal_mass };
        let weight = |&domain: &usize| {
            let settings = &scores.domains[domain];
            // The wording weights were fitted on people's own writing.
            let faint = match utterance.kind {
                DocumentKind::Writing => wording[domain] - settings.centre * mass,
                DocumentKind::Speech | DocumentKind::Action => -settings.fiction_centre,
            };
            settings.cue * verdict.leans[domain] + verdict.rooms[domain] * faint
        };
        Reading {
            guess: verdict.guess,
            weights: self.reader.statements.domains.iter().map(weight).collect(),
            mass,
        }
    }
}

impl Detector for Learned {
    fn description(&self) -> String {
        format!("learned, on {}", self.base)
    }

    fn fingerprint(&self) -> String {
        let mut hash = blake3::Hasher::new();
        for part in [TUNING, GATE.as_bytes(), WORDING.as_bytes(), SETTINGS.as_bytes()] {
            hash.update(part);
        }
        format!(
            "learned {} {} {:?}",
            hash.finalize(),
            self.gate.is_open(),
            Arithmetic::chosen().ok()
        )
    }

    fn threshold(&self) -> f32 {
        self.settings.cues.threshold
    }

    fn read<'a>(&self, utterances: &[Utterance<'a>]) -> Result<Vec<Reading>> {
        let skim = |utterance: &Utterance<'a>| {
            let phrases = Phrases::of(utterance.text);
            (self.gate.skim(utterance, &phrases), phrases)
        };
        let (skims, phrases): (Vec<_>, Vec<_>) = utterances.par_iter().map(skim).unzip();
        let admitted: Vec<&str> = skims.iter().filter_map(Skim::admitted).collect();
        let mut judged =
            self.repeats.resolve(&admitted, |texts| self.reader.judge(texts))?.into_iter();
        let verdict = |skim: &Skim| match skim {
            Skim::Admitted(_) => judged.next().expect("each admitted sentence was judged"),
            Skim::Settled(leans) => Verdict::faint(*leans),
        };
        let verdicts: Vec<Verdict> = skims.iter().map(verdict).collect();
        let weigh = |(utterance, phrases, verdict)| self.weigh(utterance, phrases, verdict);
        Ok((utterances, &phrases, &verdicts).into_par_iter().map(weigh).collect())
    }

    fn forget_author_labels(&mut self) {
        self.wording = PhraseTable::default();
    }

    fn scales(&self) -> Option<Vec<Scale>> {
        Some(
            self.reader
                .statements
                .domains
                .iter()
                .map(|&domain| self.settings.scores.domains[domain].scale)
                .collect(),
        )
    }

    fn norms(&self) -> Vec<(String, Norms)> {
        let cut = |(name, norms): &(String, Norms)| {
            (name.clone(), norms.of_domains(&self.reader.statements.domains))
        };
        self.settings.scores.norms.iter().map(cut).collect()
    }

    fn cue_weight(&self, domain: usize) -> f32 {
        self.settings.scores.domains[self.reader.statements.domains[domain]].cue
    }

    fn validity(&self) -> String {
        VALIDITY.to_owned()
    }
}
