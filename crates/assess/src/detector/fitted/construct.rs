//! The detector for any bank. The base encoder says how near a sentence is to a facet, and the
//! tuned one, which has learned negation and whose trait is meant, says which way it leans.

use anyhow::Result;
use rayon::prelude::*;
use traitlens_bank::{Bank, Direction};
use traitlens_encoder::dot;
use traitlens_stats::sigmoid;

use super::Encoders;
use super::axes::FacetAxes;
use crate::detector::repeats::Repeats;
use crate::detector::similarity::ENCODED_AT_ONCE;
use crate::detector::{Detector, Guess, Reading, Scale, Utterance};

const THRESHOLD: f32 = 0.45;
/// A side is as near to a sentence as this many of its nearest statements are, on average.
const NEIGHBOURS: usize = 3;
/// Below these log-odds the tuned encoder could not make a cue of a sentence, so it is spared.
const HOPELESS: f32 = -3.5;
const FAINTEST_GUESS: f32 = 0.05;
const CUE_WEIGHT: f32 = 20.0;
const SCALE: Scale = Scale { prior_mass: 20.0, variance: 4.0 };

pub struct Construct {
    encoders: Encoders,
    bank: Bank,
    statements: Vec<f32>,
    /// Each facet's sides that have statements, with the places of those.
    poles: Vec<(usize, Direction, Vec<usize>)>,
    axes: Vec<FacetAxes>,
    repeats: Repeats<Option<Guess>>,
}

/// For each pole that stands a chance, its nearest statement and the log-odds so far.
type Chances = Vec<(usize, f32)>;

impl Construct {
    pub fn new(bank: &Bank, axes: Vec<FacetAxes>, encoders: Encoders) -> Result<Self> {
        let poles = (0..bank.facets.len()).flat_map(|facet| {
            Direction::BOTH
                .map(|side| (facet, side, Vec::from_iter(bank.statements_of(facet, side))))
        });
        Ok(Self {
            statements: encoders.base.embed_unit(&bank.texts())?,
            poles: poles.filter(|(.., places)| !places.is_empty()).collect(),
            bank: bank.clone(),
            encoders,
            axes,
            repeats: Repeats::new(),
        })
    }

    fn chances(&self, vector: &[f32]) -> Chances {
        let cosine =
            |place: usize| dot(&self.statements[place * vector.len()..][..vector.len()], vector);
        let chance = |(facet, side, places): &(usize, Direction, Vec<usize>)| {
            let mut near: Vec<_> = places.iter().map(|&place| (place, cosine(place))).collect();
            near.sort_by(|a, b| b.1.total_cmp(&a.1));
            near.truncate(NEIGHBOURS);
            let nearness = near.iter().map(|(_, cosine)| cosine).sum::<f32>() / near.len() as f32;
            (near[0].0, self.axes[*facet].base_odds(*side, nearness, vector))
        };
        self.poles.iter().map(chance).filter(|(_, odds)| *odds > HOPELESS).collect()
    }

    fn best(&self, chances: &Chances, tuned: &[f32]) -> Option<Guess> {
        let guesses = chances.iter().map(|&(statement, odds)| {
            let own = &self.bank.statements[statement];
            let odds = odds + self.axes[own.facet].tuned_odds(own.direction, tuned);
            Guess { statement, confidence: sigmoid(odds) }
        });
        guesses
            .max_by(|a, b| a.confidence.total_cmp(&b.confidence))
            .filter(|guess| guess.confidence >= FAINTEST_GUESS)
    }

    fn guess(&self, texts: &[&str]) -> Result<Vec<Option<Guess>>> {
        let Encoders { base, tuned } = &self.encoders;
        let mut guesses = Vec::with_capacity(texts.len());
        for texts in texts.chunks(ENCODED_AT_ONCE) {
            let vectors = base.embed_unit(texts)?;
            let chances: Vec<Chances> =
                vectors.par_chunks_exact(base.dimension()).map(|row| self.chances(row)).collect();
            let hopeful = texts.iter().zip(&chances).filter(|(_, chances)| !chances.is_empty());
            let vectors = tuned.embed_unit(&Vec::from_iter(hopeful.map(|(text, _)| *text)))?;
            let mut vectors = vectors.chunks_exact(tuned.dimension());
            guesses.extend(chances.iter().map(|chances| {
                chances.first()?;
                self.best(chances, vectors.next()?)
            }));
        }
        Ok(guesses)
    }

    fn weigh(&self, guess: Option<Guess>) -> Reading {
        let mut weights = smallvec::smallvec![0.0; self.bank.domains.len()];
        if let Some(Guess { statement, confidence }) = guess {
            let statement = &self.bank.statements[statement];
            // Squared, or the many faint guesses about a rare construct would drown its cues.
            weights[statement.domain] =
                CUE_WEIGHT * statement.direction.sign() * confidence.powi(2);
        }
        Reading { guess, weights, mass: 1.0 }
    }
}

impl Detector for Construct {
    fn description(&self) -> String {
        "fitted to its bank".to_owned()
    }

    fn fingerprint(&self) -> String {
        format!("fitted {} {}", super::digest(&self.axes), self.encoders.tuned.fingerprint())
    }

    fn threshold(&self) -> f32 {
        THRESHOLD
    }

    fn read(&self, utterances: &[Utterance]) -> Result<Vec<Reading>> {
        let texts: Vec<&str> = utterances.iter().map(|utterance| utterance.text).collect();
        let guesses = self.repeats.resolve(&texts, |texts| self.guess(texts))?;
        Ok(guesses.into_iter().map(|guess| self.weigh(guess)).collect())
    }

    fn scales(&self) -> Option<Vec<Scale>> {
        Some(vec![SCALE; self.bank.domains.len()])
    }

    fn cue_weight(&self, _domain: usize) -> f32 {
        CUE_WEIGHT
    }

    fn validity(&self) -> String {
        "This detector was fitted to the bank's statements alone: many of its quotes will be \
         wrong, and its scores have not been compared with any questionnaire."
            .to_owned()
    }
}
