//! Linear models over a sentence's words and pairs of words.

use foldhash::HashMap;

use crate::{WordKey, word_key, word_keys};

/// Stands before a sentence's first word, so that a pair can say how the sentence opens.
const OPENING: &str = "^";

fn pair_key(first: WordKey, second: WordKey) -> u64 {
    first.rotate_left(23) ^ second.wrapping_mul(3)
}

/// A sentence's distinct words and pairs.
pub struct Phrases {
    keys: Vec<u64>,
    words: usize,
}

impl Phrases {
    pub fn of(sentence: &str) -> Self {
        let (mut keys, mut before) = (Vec::with_capacity(sentence.len() / 2), word_key(OPENING));
        for word in word_keys(sentence) {
            keys.extend([word, pair_key(before, word)]);
            before = word;
        }
        let words = keys.len() / 2;
        keys.sort_unstable();
        keys.dedup();
        Self { keys, words }
    }
}

/// `N` weights for each phrase that it knows.
#[derive(Default)]
pub struct PhraseTable<const N: usize>(HashMap<u64, [f32; N]>);

impl<const N: usize> PhraseTable<N> {
    /// Reads a shipped table. Each line is a word or two, then `N` weights in thousandths, parted
    /// by tabs.
    pub fn parse(table: &'static str) -> Self {
        let entry = |line: &str| {
            let mut cells = line.split('\t');
            let phrase = cells.next().unwrap_or_default();
            let pair = phrase.split_once(' ').map(|(a, b)| pair_key(word_key(a), word_key(b)));
            let mut weight = || Some(cells.next()?.parse::<i32>().ok()? as f32 / 1000.0);
            let weights = [(); N].map(|()| weight().expect("the shipped table is valid"));
            (pair.unwrap_or_else(|| word_key(phrase)), weights)
        };
        Self(table.lines().map(entry).collect())
    }

    /// The sum over the phrases, over the square root of the number of words.
    pub fn apply(&self, phrases: &Phrases) -> [f32; N] {
        let mut sums = [0.0; N];
        for weights in phrases.keys.iter().filter_map(|key| self.0.get(key)) {
            sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
        }
        sums.map(|sum| sum / (phrases.words.max(1) as f32).sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_pairs_and_openings_count_once() {
        let table =
            PhraseTable::<1>::parse("shy\t1000\nim shy\t200\n^ im\t40\nshy im\t9000\n^ so\t9000\n");
        assert!((table.apply(&Phrases::of("I'm shy, so shy"))[0] - 1.24 / 2.0).abs() < 1e-6);
    }
}
