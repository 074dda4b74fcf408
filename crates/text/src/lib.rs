//! Informal English as sentences and words, without losing the offsets into what was written.

mod english;
mod passages;
mod phrases;
mod plain;
mod sentences;
mod type_words;
mod words;
mod writer;

pub use english::{Legibility, Wording, common_words, english_share};
pub use passages::own_words;
pub use phrases::{PhraseTable, Phrases};
pub use plain::plain;
pub use sentences::{Sentence, sentences};
pub use type_words::{TYPE_PLACEHOLDER, mask_type_words};
pub use words::{WordKey, opening_key, sentence_key, word_key, word_keys, words};
pub use writer::{is_about_writer, says_i};
