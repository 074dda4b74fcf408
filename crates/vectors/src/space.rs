//! Words as vectors.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use traitlens_encoder::{Encoder, add_scaled};
use traitlens_progress::Progress;
use traitlens_text::common_words;

const BATCH: usize = 2048;

/// A file's vectors are used as they are. A sentence encoder gives all lone words a large shared
/// part, which would swamp every cosine, so its vectors are centred. The centre is the mean of a
/// fixed list of common words, so that a score does not depend on who else is in the corpus.
pub(crate) struct Space<'a> {
    encoder: &'a Encoder,
    centre: Option<Vec<f32>>,
}

impl<'a> Space<'a> {
    pub fn new(encoder: &'a Encoder) -> Result<Self> {
        let centre = (!encoder.is_word_vectors()).then(|| centre(encoder)).transpose()?;
        Ok(Self { encoder, centre })
    }

    pub fn dimension(&self) -> usize {
        self.encoder.dimension()
    }

    /// A row for each word; zeros for a word that a file lacks.
    pub fn embed(&self, words: &[&str]) -> Result<Vec<f32>> {
        let Some(centre) = &self.centre else { return self.encoder.embed(words) };
        let mut vectors = self.encoder.embed_unit(words)?;
        vectors.chunks_exact_mut(centre.len()).for_each(|vector| add_scaled(vector, -1.0, centre));
        Ok(vectors)
    }

    pub fn embed_many(&self, words: &[&str], progress: &Progress) -> Result<Vec<f32>> {
        let bar = progress.bar("Encoding words", words.len() as u64);
        let mut vectors = Vec::with_capacity(words.len() * self.dimension());
        for batch in words.chunks(BATCH) {
            vectors.extend(self.embed(batch)?);
            bar.advance(batch.len() as u64)?;
        }
        Ok(vectors)
    }
}

/// The last one is kept, since it is most of the work of a small call from a notebook.
fn centre(encoder: &Encoder) -> Result<Vec<f32>> {
    static LAST: Mutex<Option<(String, Vec<f32>)>> = Mutex::new(None);
    let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
    let fingerprint = encoder.fingerprint();
    if let Some((_, centre)) = last().clone().filter(|(own, _)| *own == fingerprint) {
        return Ok(centre);
    }
    let (words, mut centre): (Vec<&str>, _) =
        (common_words().collect(), vec![0.0; encoder.dimension()]);
    for vector in encoder.embed_unit(&words)?.chunks_exact(encoder.dimension()) {
        add_scaled(&mut centre, 1.0 / words.len() as f32, vector);
    }
    *last() = Some((fingerprint, centre.clone()));
    Ok(centre)
}

pub(crate) fn is_known(vector: &[f32]) -> bool {
    vector.iter().any(|&value| value != 0.0)
}
