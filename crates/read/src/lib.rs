//! Every input and output of traitlens: corpora, small tables, author labels and result tables.
//!
//! Bytes become text in `input`, text becomes rows in `formats`, and rows become documents in
//! `corpus` or a whole [`Table`] in `table`.

mod columns;
mod corpus;
mod dates;
mod formats;
mod input;
mod labels;
mod limits;
mod numbers;
mod table;
mod write;

pub use corpus::{
    Corpus, Document, DocumentKind, ReadOptions, SCRIPT_COLUMNS, STUDY_DATABASE, Screenplays,
    is_screenplay,
};
pub use input::{Meter, open_bytes, read_text};
pub use labels::{AuthorLabels, Label, LabelCollector, LabelKind, letters_of_type};
pub use table::Table;
pub use write::{AtomicFile, Cell, TableWriter, ensure_not_input, unguarded, write_atomic};
