//! What one row of features is made from.

use traitlens_read::DocumentKind;
use traitlens_text::{mask_type_words, own_words, sentence_key, sentences, words};

/// Columns of a Reddit dump that the `activity` group sums up where they exist.
pub const COUNTERS: [&str; 6] =
    ["ups", "downs", "gilded", "controversiality", "is_self", "over_18"];
/// Two people may well write the same shorter text.
const FEWEST_DISTINCTIVE_WORDS: usize = 15;

#[derive(Clone, Debug, Default)]
pub struct Post {
    pub text: String,
    pub kind: DocumentKind,
    pub subreddit: Option<String>,
    /// Seconds since 1970, UTC.
    pub created: Option<i64>,
    pub score: Option<f64>,
    pub counters: [Option<f32>; COUNTERS.len()],
}

/// An author's documents, oldest first, or one of them.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub author: String,
    pub posts: Vec<Post>,
}

impl Post {
    /// Without quoted replies, code, HTML entities and curly apostrophes.
    pub fn cleaned(self) -> Self {
        let passages: Vec<&str> =
            own_words(&self.text).into_iter().map(|range| self.text[range].trim()).collect();
        let text = html_escape::decode_html_entities(&passages.join("\n")).replace('’', "'");
        Self { text, ..self }
    }
}

impl Sample {
    pub fn has_text(&self) -> bool {
        self.posts.iter().any(|post| !post.text.is_empty())
    }

    /// With type words hidden, in subreddits' names too.
    pub fn masked(&self) -> Self {
        let mask = |text: &str| mask_type_words(text).into_owned();
        self.with_posts(self.posts.iter().map(|post| Post {
            text: mask(&post.text),
            subreddit: post.subreddit.as_deref().map(mask),
            ..*post
        }))
    }

    pub fn latest(&self, count: usize) -> Self {
        self.with_posts(self.posts[self.posts.len().saturating_sub(count)..].iter().cloned())
    }

    pub(crate) fn only_action(&self, action: bool) -> Self {
        self.with_posts(
            self.posts.iter().filter(|post| (post.kind == DocumentKind::Action) == action).cloned(),
        )
    }

    fn with_posts(&self, posts: impl Iterator<Item = Post>) -> Self {
        Self { author: self.author.clone(), posts: posts.collect() }
    }

    /// The longest post's fingerprint, by which the same person is known under another name.
    pub fn fingerprint(&self) -> Option<u64> {
        fingerprint(&self.posts.iter().max_by_key(|post| (post.text.len(), &post.text))?.text)
    }

    /// Those of all its posts and sentences, ascending. The first few are a fair sample.
    pub fn fingerprints(&self) -> Vec<u64> {
        let parts = |text| sentences(text).into_iter().map(|sentence| sentence.text).chain([text]);
        let mut prints: Vec<u64> = self.texts().flat_map(parts).filter_map(fingerprint).collect();
        prints.sort_unstable();
        prints.dedup();
        prints
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.posts.iter().map(|post| post.text.as_str()).filter(|text| !text.is_empty())
    }
}

/// Equal for copies of a text that is long enough to have only one author.
fn fingerprint(text: &str) -> Option<u64> {
    words(text).nth(FEWEST_DISTINCTIVE_WORDS - 1).map(|_| sentence_key(text))
}
