//! A text in character shows more than it claims, so it may make only so many bare claims.

use std::sync::LazyLock;

use foldhash::HashSet;
use traitlens_text::{WordKey, word_keys};

use crate::{Flaw, Sentence};

/// In words: "I am a very shy …" has its label within this many.
const LABEL_REACH: usize = 6;
/// More labels than this are a list, with a sentence for each.
const MOST_LABELS: usize = 2;
/// In words: a likely cue this short that opens with "I" reads like a questionnaire's item.
const LONGEST_CLAIM: u32 = 9;
/// Any text may make this many claims, and one more for every few other sentences.
const FREE_CLAIMS: usize = 3;
const SENTENCES_A_CLAIM: usize = 4;

static TRAIT_WORDS: LazyLock<HashSet<WordKey>> =
    LazyLock::new(|| word_keys(include_str!("../data/trait-words.txt")).collect());

pub fn is_trait_word(word: WordKey) -> bool {
    TRAIT_WORDS.contains(&word)
}

/// Flaws the labels if they make a list, and the claims past the allowance.
pub fn ration(sentences: &mut [Sentence]) {
    let labels: Vec<_> = sentences.iter_mut().filter(|own| is_label(own)).collect();
    if labels.len() > MOST_LABELS {
        labels.into_iter().for_each(|own| own.flaw = own.flaw.or(Some(Flaw::Labels)));
    }
    let sound = sentences.iter_mut().filter(|own| own.flaw.is_none());
    let (claims, others): (Vec<_>, Vec<_>) = sound.partition(|own| is_claim(own));
    let allowance = FREE_CLAIMS + others.len() / SENTENCES_A_CLAIM;
    claims.into_iter().skip(allowance).for_each(|own| own.flaw = Some(Flaw::Claims));
}

fn opens_with(text: &str, openings: &[&str]) -> bool {
    let opens =
        |opening: &&str| word_keys(text).take(word_keys(opening).count()).eq(word_keys(opening));
    openings.iter().any(opens)
}

/// "I am shy", whatever follows it; or a very short claim, whose adjective we may not know.
fn is_label(sentence: &Sentence) -> bool {
    let is_bare = is_claim(sentence) && (sentence.finding.words as usize) < LABEL_REACH;
    opens_with(sentence.text, &["I'm", "I am", "I feel"])
        && (is_bare || word_keys(sentence.text).take(LABEL_REACH).any(is_trait_word))
}

fn is_claim(Sentence { text, finding, .. }: &Sentence) -> bool {
    opens_with(text, &["I", "I'm"])
        && finding.words <= LONGEST_CLAIM
        && finding.reading.guess.is_some_and(|guess| guess.confidence >= 0.5)
}
