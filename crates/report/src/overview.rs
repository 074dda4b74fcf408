//! Totals over all authors.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use traitlens_assess::{Method, Profile, Tally};
use traitlens_bank::Bank;
use traitlens_stats::median;

const BINS: usize = 25;
const REACH: f64 = 4.0;
const NARROWER_REACHES: [f64; 3] = [0.5, 1.0, 2.0];
const FEWEST_TO_NARROW: usize = 20;

pub struct Overview {
    tally: Tally,
    /// For each domain.
    scores: Vec<Vec<f64>>,
    /// For each facet, high and low.
    cues: Vec<[usize; 2]>,
    /// Authors with no score at all, by the reason.
    unscored: BTreeMap<String, usize>,
    partly_scored: usize,
}

impl Overview {
    pub fn new(bank: &Bank) -> Self {
        let (scores, cues) =
            (vec![Vec::new(); bank.domains.len()], vec![[0; 2]; bank.facets.len()]);
        Self { tally: Tally::default(), scores, cues, unscored: BTreeMap::new(), partly_scored: 0 }
    }

    pub fn add(&mut self, bank: &Bank, profile: &Profile) {
        self.tally += profile.tally;
        for (scores, domain) in self.scores.iter_mut().zip(&profile.domains) {
            scores.extend(domain.score.map(|score| score.value));
        }
        for statement in profile.cues.iter().map(|cue| &bank.statements[cue.statement]) {
            self.cues[statement.facet][statement.direction as usize] += 1;
        }
        match profile.domains.iter().filter(|domain| domain.score.is_ok()).count() {
            0 => *self.unscored.entry(profile.no_score_reason(&bank.domains)).or_default() += 1,
            scored => self.partly_scored += usize::from(scored < profile.domains.len()),
        }
    }

    /// Summed scores get the narrowest axis that holds them all, once they are many enough to tell.
    fn axis(&self, method: Method) -> (f64, f64) {
        let scores = self.scores.iter().flatten();
        let holds = |reach: &f64| scores.clone().all(|score| score.abs() <= *reach);
        let is_many = self.scores.iter().any(|scores| scores.len() >= FEWEST_TO_NARROW);
        let reach = NARROWER_REACHES.into_iter().find(holds).filter(|_| is_many).unwrap_or(REACH);
        if method == Method::Share { (0.0, 1.0) } else { (-reach, reach) }
    }

    /// Scores beyond the axis fall in its end bins.
    pub fn finish(self, method: Method) -> Value {
        let (least, greatest) = self.axis(method);
        let distribution = |scores: &Vec<f64>| {
            let mut bins = [0; BINS];
            for score in scores {
                bins[(((score - least) / (greatest - least) * BINS as f64) as usize)
                    .min(BINS - 1)] += 1;
            }
            json!({ "bins": bins, "count": scores.len(), "median": median(scores) })
        };
        json!({
            "tally": self.tally,
            "axis": [least, greatest],
            "distributions": Vec::from_iter(self.scores.iter().map(distribution)),
            "cues": self.cues,
            "unscored": self.unscored,
            "partly_scored": self.partly_scored,
        })
    }
}
