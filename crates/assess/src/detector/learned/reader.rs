//! The fine-tuned encoder. Its second layer already tells some sentences that hold no cue.

use anyhow::Result;
use rayon::prelude::*;
use traitlens_encoder::{Arithmetic, Dense, Transformer, Tuning};
use traitlens_progress::Progress;
use traitlens_stats::sigmoid;

use super::settings::{CueSettings, DOMAINS};
use super::statements::Statements;
use crate::Guess;
use crate::detector::similarity::ENCODED_AT_ONCE;

/// A domain's high side, then its low side.
const SIDES: usize = 2 * DOMAINS;
const FACETS: usize = 6;
/// A guess fainter than this is not worth naming.
const FAINTEST_GUESS: f32 = 0.05;
/// A fainter guess gets its facet's first statement, which spares encoding the others.
const FAINTEST_MATCHED_GUESS: f32 = 0.4;

/// What the encoder makes of a sentence.
#[derive(Clone)]
pub struct Verdict {
    /// The root of each domain's high strength, less that of its low one.
    pub leans: [f32; DOMAINS],
    /// From 0 to 1: how much else than the lean may count. A cue leaves no room, so a quote never
    /// counts against its own direction.
    pub rooms: [f32; DOMAINS],
    pub guess: Option<Guess>,
}

impl Verdict {
    fn new(strengths: [f32; SIDES], guess: Option<Guess>) -> Self {
        let sides: [_; DOMAINS] =
            std::array::from_fn(|domain| (strengths[2 * domain], strengths[2 * domain + 1]));
        Self {
            leans: sides.map(|(high, low)| high.sqrt() - low.sqrt()),
            rooms: sides.map(|(high, low)| (1.0 - 3.0 * high.max(low)).max(0.0)),
            guess,
        }
    }

    pub fn faint(leans: [f32; DOMAINS]) -> Self {
        Self { leans, rooms: [1.0; DOMAINS], guess: None }
    }
}

pub struct Reader {
    model: Transformer,
    head: Dense,
    early_head: Dense,
    early_layers: usize,
    settings: CueSettings,
    /// A sentence goes through all layers only if some early strength reaches this.
    early_bar: f32,
    pub statements: Statements,
}

impl Reader {
    pub fn load(
        tuning: &Tuning,
        statements: Statements,
        settings: CueSettings,
        early_bar: f32,
        progress: &Progress,
    ) -> Result<Self> {
        let model =
            Transformer::load(tuning.base(), Arithmetic::chosen()?, Some(tuning), progress)?;
        let (head, early_head) = (tuning.head("head")?, tuning.head("early_head")?);
        Ok(Self {
            model,
            head,
            early_head,
            early_layers: tuning.early_layers(),
            settings,
            early_bar,
            statements,
        })
    }

    pub fn judge(&self, texts: &[&str]) -> Result<Vec<Verdict>> {
        let peek = |vector: &[f32]| {
            let strengths = self.strengths(&self.early_head.apply(vector));
            (strengths, strengths.iter().any(|&strength| strength >= self.early_bar))
        };
        let mut verdicts = Vec::with_capacity(texts.len());
        for texts in texts.chunks(ENCODED_AT_ONCE) {
            let encoded = self.model.embed_in_two_steps(texts, self.early_layers, peek)?;
            let lean = |(early, vector): &(_, Option<Vec<f32>>)| {
                vector.as_ref().map_or((*early, None), |vector| self.lean(&self.head.apply(vector)))
            };
            let leanings: Vec<_> = encoded.par_iter().map(lean).collect();
            let matched = leanings.iter().filter_map(|(_, best)| best.filter(Leaning::is_matched));
            self.statements.prepare(matched.map(|best| best.pole), &self.model)?;
            for ((_, vector), (strengths, best)) in encoded.iter().zip(leanings) {
                let guess =
                    best.zip(vector.as_ref()).and_then(|(best, vector)| self.guess(best, vector));
                verdicts.push(Verdict::new(strengths, guess));
            }
        }
        Ok(verdicts)
    }

    /// A head gives any cue of each side, then a clear cue of each side.
    fn strengths(&self, logits: &[f32]) -> [f32; SIDES] {
        let clear = self.settings.clear_share;
        std::array::from_fn(|side| {
            (1.0 - clear) * sigmoid(logits[side]) + clear * sigmoid(logits[SIDES + side])
        })
    }

    /// After the sides, the last head gives each side's facets.
    fn lean(&self, logits: &[f32]) -> ([f32; SIDES], Option<Leaning>) {
        let mut strengths = self.strengths(logits);
        let side = greatest(&strengths);
        let facet = greatest(&logits[2 * SIDES + side * FACETS..][..FACETS]);
        let pole = 2 * (side / 2 * FACETS + facet) + side % 2;
        // What the user's bank cannot quote must not count unseen.
        if self.statements.first(pole).is_none() {
            strengths[side] = 0.0;
        }
        let log_odds = (strengths[side] / (1.0 - strengths[side]).max(1e-6)).ln();
        let confidence = sigmoid(self.settings.slope * log_odds + self.settings.intercept);
        (strengths, (confidence >= FAINTEST_GUESS).then_some(Leaning { pole, confidence }))
    }

    fn guess(&self, leaning: Leaning, vector: &[f32]) -> Option<Guess> {
        let statement = match leaning.is_matched() {
            true => self.statements.nearest(leaning.pole, vector)?,
            false => self.statements.first(leaning.pole)?,
        };
        Some(Guess { statement, confidence: leaning.confidence })
    }
}

/// A sentence's likeliest facet and direction.
#[derive(Clone, Copy)]
struct Leaning {
    pole: usize,
    confidence: f32,
}

impl Leaning {
    fn is_matched(&self) -> bool {
        self.confidence >= FAINTEST_MATCHED_GUESS
    }
}

fn greatest(values: &[f32]) -> usize {
    (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)
}
