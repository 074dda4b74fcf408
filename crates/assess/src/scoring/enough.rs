//! Whether there is enough to go on for a score.

use super::counting::Counted;
use super::{NoScore, Scorer, Tally};
use crate::Method;

/// With fewer words than this, even a cue gives no summed score.
const FEWEST_WORDS: usize = 15;
/// A domain with no cue is scored from faint sentences only if the author has this many words,
/// this many sentences about themselves, and guesses whose confidences add up to this.
const FEWEST_WORDS_WITHOUT_CUE: usize = 100;
const FEWEST_ABOUT_WRITER_WITHOUT_CUE: usize = 2;
const LEAST_CONFIDENCE_WITHOUT_CUE: f32 = 0.5;

impl Scorer<'_> {
    pub(super) fn refusal(
        &self,
        tally: &Tally,
        counted: &[Counted],
        cue_counts: &[usize],
        domain: usize,
    ) -> Option<NoScore> {
        let (cues, most_cues) = (cue_counts[domain], cue_counts.iter().copied().max().unwrap_or(0));
        let is_summed = self.method == Method::Sum;
        let fewest_words = if most_cues > 0 { FEWEST_WORDS } else { FEWEST_WORDS_WITHOUT_CUE };
        if counted.is_empty() || (is_summed && tally.counted_words < fewest_words) {
            return Some(why_so_little(tally, counted.len()));
        }
        let is_short = cues == 0 && tally.counted_words < FEWEST_WORDS_WITHOUT_CUE;
        if is_short || cues < self.min_cues || most_cues < self.min_top_cues {
            return Some(NoScore::TooFewCues);
        }
        let fewest_about_writer = if cues == 0 { FEWEST_ABOUT_WRITER_WITHOUT_CUE } else { 1 };
        if is_summed && tally.about_writer < fewest_about_writer {
            return Some(NoScore::Impersonal);
        }
        let guesses = counted.iter().filter_map(|(_, finding)| finding.reading.guess);
        let confidence: f32 = guesses.map(|guess| guess.confidence).sum();
        (is_summed && cues == 0 && confidence < LEAST_CONFIDENCE_WITHOUT_CUE)
            .then_some(NoScore::TooFewCues)
    }
}

fn why_so_little(tally: &Tally, counted: usize) -> NoScore {
    let padding = tally.filler + tally.repeats;
    match tally.sentences {
        0 => NoScore::NoText,
        _ if tally.not_english > counted.max(padding) => NoScore::NotEnglish,
        _ if padding > counted => NoScore::Filler,
        _ => NoScore::TooShort,
    }
}
