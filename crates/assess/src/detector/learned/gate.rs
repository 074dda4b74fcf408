//! A word model that settles the sentences which plainly hold no cue.

use std::borrow::Cow;

use traitlens_read::DocumentKind;
use traitlens_text::{PhraseTable, Phrases};

use super::settings::{DOMAINS, GateSettings};
use crate::Utterance;

pub struct Gate {
    /// How much each phrase promises a cue, and then how it leans on each domain.
    table: Option<PhraseTable<{ 1 + DOMAINS }>>,
    settings: GateSettings,
}

pub enum Skim<'a> {
    /// The text to encode.
    Admitted(Cow<'a, str>),
    /// An estimate of the faint leans that the encoder would have found.
    Settled([f32; DOMAINS]),
}

impl Skim<'_> {
    pub fn admitted(&self) -> Option<&str> {
        if let Self::Admitted(text) = self { Some(text) } else { None }
    }
}

impl Gate {
    /// With no table, it admits every sentence.
    pub fn new(table: Option<&'static str>, settings: GateSettings) -> Self {
        Self { table: table.map(PhraseTable::parse), settings }
    }

    pub fn is_open(&self) -> bool {
        self.table.is_none()
    }

    pub fn skim<'a>(&self, utterance: &Utterance<'a>, phrases: &Phrases) -> Skim<'a> {
        let Utterance { text, kind, about_writer } = *utterance;
        let table = match (kind, &self.table) {
            (DocumentKind::Speech, _) => return Skim::Admitted(format!("said: {text}").into()),
            (DocumentKind::Action, _) => return Skim::Admitted(format!("does: {text}").into()),
            (DocumentKind::Writing, None) => return Skim::Admitted(text.into()),
            (DocumentKind::Writing, Some(table)) => table,
        };
        let own = if about_writer { self.settings.about_writer } else { self.settings.impersonal };
        let [promise, leans @ ..] = table.apply(phrases);
        if promise >= own.bar {
            return Skim::Admitted(text.into());
        }
        let lean = |domain: usize| own.leans[domain] + self.settings.lean_unit * leans[domain];
        Skim::Settled(std::array::from_fn(lean))
    }
}
