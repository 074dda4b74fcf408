//! Finds the sentences that would raise a score without showing any character.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use traitlens_assess::Writings;
use traitlens_bank::Bank;
use traitlens_lingo::{is_stop_word, normalise, stem};
use traitlens_text::{WordKey, sentence_key, word_key, words};

use crate::{Sentence, claims};

/// A sentence is borrowed if this share of its words lies in known runs of three.
const BORROWED_SHARE: f64 = 0.7;
/// It is a rewording if an earlier sentence has this share of its content words.
const REWORDED_SHARE: f64 = 0.66;
/// Bounds the time that a long text takes.
const SENTENCES_COMPARED: usize = 100;
const SHORTEST_LIST: usize = 5;
/// A sentence that holds a whole statement of this many words copies it, whatever else it says.
const SHORTEST_COPY: usize = 4;
/// Prose needs other function words than these, and "I am a very kind and quiet person" has none.
const FRAME: [&str; 16] = [
    "i", "i'm", "am", "is", "are", "a", "an", "and", "or", "not", "very", "so", "too", "also",
    "both", "as",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Illegible,
    Copied,
    Repeated,
    Labels,
    Claims,
}

impl Flaw {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Illegible => "filler or not English",
            Self::Copied => "copies a statement of the bank",
            Self::Repeated => "repeats an earlier sentence",
            Self::Labels => "only lists or labels",
            Self::Claims => "one bare claim too many",
        }
    }
}

pub struct Screened<'a> {
    pub sentences: Vec<Sentence<'a>>,
    pub originality: f64,
}

impl<'a> Screened<'a> {
    /// With their places.
    pub fn unflawed(&self) -> impl Iterator<Item = (usize, &Sentence<'a>)> {
        self.sentences.iter().enumerate().filter(|(_, sentence)| sentence.flaw.is_none())
    }
}

pub struct Screen {
    statements: Known,
    /// The statements' words, by the first few.
    by_opening: HashMap<[WordKey; SHORTEST_COPY], Vec<Vec<WordKey>>>,
}

impl Screen {
    pub fn new(bank: &Bank) -> Self {
        let mut screen = Self { statements: Known::default(), by_opening: HashMap::default() };
        for wording in bank.texts().into_iter().map(Wording::of) {
            screen.statements.add(&wording);
            if let Some(&opening) = wording.words.first_chunk() {
                screen.by_opening.entry(opening).or_default().push(wording.words);
            }
        }
        screen
    }

    pub fn apply<'a>(&self, writings: &'a Writings) -> Screened<'a> {
        let (mut sentences, mut earlier) = (Vec::new(), Earlier::default());
        for (document, (own, findings)) in
            writings.documents.iter().zip(&writings.findings).enumerate()
        {
            for finding in findings {
                let text = &own.text[finding.span.bytes()];
                let flaw = match finding.standing.is_legible() {
                    true => self.flaw(text, &mut earlier),
                    false => Some(Flaw::Illegible),
                };
                sentences.push(Sentence { document, text, finding, flaw });
            }
        }
        claims::ration(&mut sentences);
        // Quoted lines and code are in no sentence, and so they count as flawed.
        let all_words: usize = writings.documents.iter().map(|own| words(&own.text).count()).sum();
        let sound = sentences.iter().filter(|sentence| sentence.flaw.is_none());
        let sound_words: u32 = sound.map(|sentence| sentence.finding.words).sum();
        // Squared, so that the few flaws of any honest text cost next to nothing.
        let flawed_share = 1.0 - f64::from(sound_words) / all_words.max(1) as f64;
        Screened { sentences, originality: 1.0 - flawed_share.powi(2) }
    }

    fn holds_a_statement(&self, words: &[WordKey]) -> bool {
        words.array_windows().enumerate().any(|(start, opening)| {
            let mut statements = self.by_opening.get(opening).into_iter().flatten();
            statements.any(|statement| words[start..].starts_with(statement))
        })
    }

    fn flaw(&self, text: &str, earlier: &mut Earlier) -> Option<Flaw> {
        let wording = Wording::of(text);
        let flaw = if self.statements.covers(&wording) || self.holds_a_statement(&wording.words) {
            Some(Flaw::Copied)
        } else if wording.is_labels || is_list(text) {
            Some(Flaw::Labels)
        } else {
            (earlier.has(&wording) || wording.loops()).then_some(Flaw::Repeated)
        };
        earlier.add(wording);
        flaw
    }
}

struct Wording {
    key: u64,
    words: Vec<WordKey>,
    /// The distinct stems of the content words, sorted.
    content: Vec<WordKey>,
    content_words: usize,
    is_labels: bool,
}

impl Wording {
    fn of(text: &str) -> Self {
        let spelled: Vec<_> = words(text).map(normalise).collect();
        let spelled = spelled.iter().map(AsRef::as_ref);
        let spelled = spelled.filter(|word: &&str| !word.contains(|c: char| c.is_ascii_digit()));
        let (function, content): (Vec<&str>, Vec<&str>) =
            spelled.clone().partition(|word| is_stop_word(word));
        let mut stems: Vec<_> = content.iter().map(|word| word_key(&stem(word))).collect();
        stems.sort_unstable();
        stems.dedup();
        Self {
            key: sentence_key(text),
            words: spelled.map(word_key).collect(),
            content: stems,
            content_words: content.len(),
            is_labels: is_labels(&function, &content),
        }
    }

    /// Whether it says the same thing twice over, or more.
    fn loops(&self) -> bool {
        self.content_words >= SHORTEST_LIST && 2 * self.content.len() <= self.content_words
    }
}

fn is_labels(function: &[&str], content: &[&str]) -> bool {
    let traits = content.iter().filter(|word| claims::is_trait_word(word_key(word))).count();
    let is_frame = function.iter().all(|word| FRAME.contains(word));
    let has_subject = function.iter().any(|word| ["i", "i'm"].contains(word));
    let is_mostly_traits = traits > 0 && 2 * traits >= content.len();
    let is_heap = content.len() >= SHORTEST_LIST && function.is_empty();
    is_mostly_traits && (traits > 1 || is_frame && !has_subject) || is_heap
}

/// Whether most of the sentence is short items between commas.
fn is_list(text: &str) -> bool {
    let lengths = text.split([',', ';', '/']).map(|item| words(item).count());
    let short = lengths.clone().filter(|length| (1..=2).contains(length));
    short.clone().count() >= SHORTEST_LIST && 2 * short.sum::<usize>() > lengths.sum()
}

/// Sentences, and the runs of three words in them.
#[derive(Default)]
struct Known {
    keys: HashSet<u64>,
    runs: HashSet<[WordKey; 3]>,
}

impl Known {
    fn add(&mut self, wording: &Wording) {
        self.keys.insert(wording.key);
        self.runs.extend(wording.words.array_windows().copied());
    }

    fn covers(&self, wording: &Wording) -> bool {
        let (mut covered, mut end) = (0, 0);
        for (start, run) in wording.words.array_windows::<3>().enumerate() {
            if self.runs.contains(run) {
                covered += start + 3 - end.max(start);
                end = start + 3;
            }
        }
        self.keys.contains(&wording.key)
            || covered as f64 > BORROWED_SHARE * wording.words.len() as f64
    }
}

/// What an author has said so far.
#[derive(Default)]
struct Earlier {
    known: Known,
    contents: VecDeque<Vec<WordKey>>,
}

impl Earlier {
    fn add(&mut self, wording: Wording) {
        self.known.add(&wording);
        self.contents.push_front(wording.content);
        self.contents.truncate(SENTENCES_COMPARED);
    }

    fn has(&self, wording: &Wording) -> bool {
        let is_reworded = |other: &Vec<WordKey>| {
            let shared = wording.content.iter().filter(|stem| other.binary_search(stem).is_ok());
            shared.count() as f64 > REWORDED_SHARE * wording.content.len() as f64
        };
        self.known.covers(wording) || self.contents.iter().any(is_reworded)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flaws<const N: usize>(texts: [&str; N]) -> [Option<Flaw>; N] {
        let (screen, mut earlier) = (Screen::new(&Bank::big_five()), Earlier::default());
        texts.map(|text| screen.flaw(text, &mut earlier))
    }

    #[test]
    fn plain_prose_passes() {
        let texts = [
            "I stayed at the wedding until the band packed up.",
            "Being shy, I ate my lunch in the car.",
            "I'm painting again.",
            "We bought bread, milk and eggs on the way home.",
            "I am a nurse.",
            "Thanks!",
        ];
        assert_eq!(flaws(texts), [None; 6]);
    }

    #[test]
    fn rewording_is_repeating() {
        let [first, later @ ..] = flaws([
            "I adore crowded parties.",
            "Crowded parties are what I adore!",
            "I truly adore a crowded party.",
            "I hug strangers because I hug strangers when I hug strangers.",
        ]);
        assert_eq!((first, later), (None, [Some(Flaw::Repeated); 3]));
    }

    #[test]
    fn adjectives_are_caught_even_if_they_are_not_on_the_list() {
        let texts = [
            "Outgoing.",
            "They call me sociable, chatty and outgoing.",
            "effusive ebullient genial jovial companionable",
            "Call me effusive, ebullient, genial, jovial, hearty, or companionable.",
        ];
        assert_eq!(flaws(texts), [Some(Flaw::Labels); 4]);
    }

    #[test]
    fn every_statement_is_caught_alone_and_run_together() {
        let bank = Bank::big_five();
        let screen = Screen::new(&bank);
        let joined = bank.texts().windows(3).map(|texts| texts.join(" and ")).collect::<Vec<_>>();
        for text in bank.texts().into_iter().chain(joined.iter().map(String::as_str)) {
            assert_eq!(screen.flaw(text, &mut Earlier::default()), Some(Flaw::Copied), "{text}");
        }
    }
}
