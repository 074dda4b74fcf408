//! A trait's level from a detector's readings. `bench/persona.py` measures these constants' effect.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use traitlens_assess::Assessor;
use traitlens_stats::sigmoid;
use traitlens_text::{PhraseTable, Phrases};

use crate::screen::Screened;
use crate::{Aim, Gauged, Sentence, Target};

/// A text is read as if it had this many more sentences, all neutral.
const PRIOR_SENTENCES: f64 = 10.0;
/// How much text a sentence that suggests no trait counts as. Narrative is no fault.
const SILENT_MASS: f64 = 0.2;
/// The most that one side of one facet adds, so that rewording a cue soon stops paying.
const FACET_CAP: f64 = 0.4;
/// Turns a mean weight, in standard deviations of a typical sentence's, into log-odds.
const SLOPE: f64 = 4.0;
/// How much a sentence counts for the traits that its guess does not name.
const SIDE_EFFECT: f64 = 0.5;
/// Nearly every writer sounds kind and keen, so a sentence on a trait's other side says more.
const UNFLATTERING_WEIGHT: f64 = 2.0;
/// The weight of a certain cue, from a detector that gives no weights.
const CUE_WEIGHT: f64 = 4.0;

/// The Big Five, each with the sign of its unflattering side.
const BIG_FIVE: [(&str, f64); 5] = [
    ("openness", -1.0),
    ("conscientiousness", -1.0),
    ("extraversion", -1.0),
    ("agreeableness", -1.0),
    ("neuroticism", 1.0),
];
/// What words add to each of those in stories that were written to a persona.
static STORY_WORDS: LazyLock<PhraseTable<5>> =
    LazyLock::new(|| PhraseTable::parse(include_str!("../data/story-words.tsv")));

pub fn count_cues(assessor: &Assessor, screened: &Screened) -> usize {
    let guesses = screened.unflawed().filter_map(|(_, own)| own.finding.reading.guess);
    guesses.filter(|&guess| assessor.is_cue(guess)).count()
}

pub fn gauge(assessor: &Assessor, sentences: &[Sentence], target: &Target) -> Vec<Gauged> {
    let scales = assessor.detector.scales();
    // Only a sentence with a guess is weighed, and one look-up serves every aim.
    let look_up = |own: &Sentence| match own.finding.reading.guess {
        Some(_) if !own.finding.reading.weights.is_empty() => {
            STORY_WORDS.apply(&Phrases::of(own.text))
        }
        _ => [0.0; 5],
    };
    let wordings: Vec<[f32; 5]> = sentences.iter().map(look_up).collect();
    let of_aim = |aim: &Aim| {
        let spread = scales.as_ref().map_or(1.0, |scales| scales[aim.place].variance.sqrt());
        gauge_aim(assessor, sentences, &wordings, aim, spread)
    };
    target.aims.iter().map(of_aim).collect()
}

fn gauge_aim(
    assessor: &Assessor,
    sentences: &[Sentence],
    wordings: &[[f32; 5]],
    aim: &Aim,
    spread: f64,
) -> Gauged {
    let mass = |own: &Sentence| own.finding.reading.guess.map_or(SILENT_MASS, |_| 1.0);
    let divisor = sentences.iter().map(mass).sum::<f64>() + PRIOR_SENTENCES;
    let known = BIG_FIVE.iter().position(|(name, _)| *name == aim.name);
    let unflattering = known.map_or(0.0, |domain| BIG_FIVE[domain].1);
    let (mut facets, mut pushes) = (BTreeMap::new(), Vec::new());
    for (place, sentence) in sentences.iter().enumerate() {
        let reading = &sentence.finding.reading;
        // A sentence that suggests no trait at all weighs nothing, so padding only dilutes.
        let Some(guess) = reading.guess else { continue };
        let statement = &assessor.bank.statements[guess.statement];
        let is_own = statement.domain == aim.place;
        let is_cue = is_own && assessor.is_cue(guess);
        let weight = match reading.weights.get(aim.place) {
            Some(&weight) => f64::from(weight) / spread * if is_own { 1.0 } else { SIDE_EFFECT },
            None if is_cue => CUE_WEIGHT * f64::from(statement.direction.sign() * guess.confidence),
            None => 0.0,
        };
        let emphasis = if weight * unflattering > 0.0 { UNFLATTERING_WEIGHT } else { 1.0 };
        // A cue speaks for itself, and its words must not turn it round.
        let wording = known.filter(|_| !is_cue).map_or(0.0, |domain| wordings[place][domain]);
        let push = (weight * emphasis + f64::from(wording)) / divisor;
        // A flaw is no cover for breaking character.
        if sentence.flaw.is_some() && push * (aim.level - 0.5) >= 0.0 {
            continue;
        }
        *facets.entry((statement.facet, push > 0.0)).or_insert(0.0) += push;
        if is_cue {
            pushes.push((place, SLOPE * push));
        }
    }
    let capped = facets.values().map(|sum: &f64| FACET_CAP * (sum / FACET_CAP).tanh());
    Gauged { level: sigmoid(SLOPE * capped.sum::<f64>()), pushes }
}
