//! Recognises the authors of public corpora on whose labels the wording weights were fitted.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::Findings;

/// The key of one long sentence that each of them alone wrote, in hexadecimal.
static TABLE: &str = include_str!("../../../model/seen.txt");
static KEYS: LazyLock<HashSet<u64>> = LazyLock::new(|| {
    let key = |line| u64::from_str_radix(line, 16).expect("the shipped table is valid");
    TABLE.lines().map(key).collect()
});

/// Such an author's scores agree with their labels better than a new author's would.
pub fn was_seen_in_training(documents: &[Findings]) -> bool {
    documents.iter().flatten().any(|finding| KEYS.contains(&finding.key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_known_sentence_gives_an_author_away() {
        let sentences = traitlens_text::sentences("I paint on Sundays. I never sell a thing.");
        let mut documents = [crate::unread(&sentences, |_| true)];
        assert!(!was_seen_in_training(&documents));
        documents[0][1].key = *KEYS.iter().min().unwrap();
        assert!(was_seen_in_training(&documents));
    }
}
