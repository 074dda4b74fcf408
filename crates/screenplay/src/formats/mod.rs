//! Each format as tagged lines.

mod final_draft;
mod fountain;
mod pdf;
mod plain;

use anyhow::Result;
use foldhash::{HashMap, HashMapExt};

pub use self::pdf::pdf_text;
use crate::conventions::{content, cue_name, is_capitals, is_heading, with_names_in_capitals};
use crate::{Element, Tagger};

/// Fewer speeches than this, or than one in `LINES_A_SPEECH` lines, are prose that quotes a scene.
const FEWEST_SPEECHES: usize = 3;
const LINES_A_SPEECH: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Laid out for the page, and tagged by the line model.
    Plain,
    Pdf,
    Fountain,
    FinalDraft,
}

impl Format {
    /// The format that a lower-case extension stands for. Plain text has none of its own.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "pdf" => Some(Self::Pdf),
            "fountain" | "spmd" => Some(Self::Fountain),
            "fdx" => Some(Self::FinalDraft),
            _ => None,
        }
    }

    /// Tags a file's text, which for a PDF comes from [`pdf_text`].
    pub fn elements(self, text: &str) -> Result<Vec<Element>> {
        match self {
            Self::Plain | Self::Pdf => Ok(Tagger::shipped().elements(text)),
            Self::Fountain => Ok(fountain::elements(&lines(text))),
            Self::FinalDraft => final_draft::elements(text),
        }
    }
}

/// A bare carriage return ends lines only where nothing else does, so that the count is `wc`'s.
pub(crate) fn lines(text: &str) -> Vec<&str> {
    if text.contains('\n') { text.lines().collect() } else { text.split_terminator('\r').collect() }
}

/// Whether a text has a scene heading, and names that come back above speeches.
pub fn looks_like_screenplay(text: &str) -> bool {
    let lines = with_names_in_capitals(&lines(text));
    let lines: Vec<&str> =
        lines.iter().map(|line| content(line)).filter(|line| !line.is_empty()).collect();
    // In a transcript, a bare INT is the interviewer.
    let names_a_place =
        |line: &str| line.contains(' ') && is_capitals(line) || line.contains(" - ");
    if !lines.iter().any(|line| is_heading(line) && names_a_place(line)) {
        return false;
    }
    let mut speeches = HashMap::new();
    for pair in lines.windows(2).filter(|pair| !is_capitals(pair[1])) {
        if let Some(name) = cue_name(pair[0]) {
            *speeches.entry(name).or_insert(0) += 1;
        }
    }
    let total: usize = speeches.values().sum();
    total > speeches.len() && total >= FEWEST_SPEECHES.max(lines.len() / LINES_A_SPEECH)
}
