//! A stream of documents from any number of files and folders.

mod documents;
mod files;
mod filter;
mod layouts;
mod options;
mod plan;
mod reader;
mod screenplays;
mod tally;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use anyhow::Result;
use traitlens_progress::Progress;

use self::files::InputFile;
pub use self::files::STUDY_DATABASE;
pub use self::options::ReadOptions;
use self::reader::Reader;
pub use self::screenplays::{SCRIPT_COLUMNS, Screenplays, is_screenplay};
use crate::{Meter, Table};

const BATCH_DOCUMENTS: usize = 4096;
const BATCH_BYTES: usize = 1 << 19;

/// How a text relates to its author.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DocumentKind {
    #[default]
    Writing,
    /// What a character says in a screenplay.
    Speech,
    /// What a screenplay says that a character does, in the third person.
    Action,
}

/// One text by one author.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub author: String,
    /// Where to find the text again. The posts of one split cell share their id.
    pub id: String,
    /// Exactly as written. Empty where a row has an author and no text of theirs.
    pub text: String,
    pub kind: DocumentKind,
    /// The character offset of `text` in its cell or file.
    pub offset: usize,
    pub subreddit: Option<String>,
    /// Seconds since 1970, UTC.
    pub created: Option<i64>,
    pub score: Option<f64>,
    /// The cells of `ReadOptions::extra`, then of `ReadOptions::optional_extra`.
    pub extra: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Documents,
    /// One document for each row, with nothing dropped or split.
    Rows,
}

/// Yields documents in the order of the input, and ends after an error.
pub struct Corpus {
    ready: VecDeque<Document>,
    reader: Option<Reader>,
    finished: bool,
    files: Vec<PathBuf>,
    meter: Meter,
    /// The meter counts rows in memory and not the bytes of files.
    in_memory: bool,
}

impl Corpus {
    /// Opens files, folders and `-`. The first file's header is checked at once.
    pub fn open(inputs: &[PathBuf], options: &ReadOptions, progress: &Progress) -> Result<Self> {
        Self::from_files(inputs, options, Mode::Documents, progress)
    }

    /// Like `open`, with exactly one document for each row, in order. A plain text file has a row
    /// for each line, and a folder has one for each file.
    pub fn open_rows(
        inputs: &[PathBuf],
        options: &ReadOptions,
        progress: &Progress,
    ) -> Result<Self> {
        Self::from_files(inputs, options, Mode::Rows, progress)
    }

    pub fn from_table(table: Table, options: &ReadOptions, progress: &Progress) -> Result<Self> {
        Self::from_memory(table, options, Mode::Documents, progress)
    }

    /// Like `from_table`, with exactly one document for each row.
    pub fn from_table_rows(
        table: Table,
        options: &ReadOptions,
        progress: &Progress,
    ) -> Result<Self> {
        Self::from_memory(table, options, Mode::Rows, progress)
    }

    pub fn from_documents(documents: Vec<Document>) -> Self {
        let meter = Meter::over(documents.len() as u64);
        Self {
            ready: documents.into(),
            reader: None,
            finished: false,
            files: Vec::new(),
            meter,
            in_memory: true,
        }
    }

    fn from_files(
        inputs: &[PathBuf],
        options: &ReadOptions,
        mode: Mode,
        progress: &Progress,
    ) -> Result<Self> {
        let listed = files::list(inputs, progress)?;
        let files: Vec<PathBuf> = listed.iter().map(|file| file.path.clone()).collect();
        let meter =
            Meter::over(files.iter().flat_map(|path| path.metadata()).map(|file| file.len()).sum());
        let mut reader = Reader::new(listed, options, mode, &meter, progress)?;
        let mut ready = VecDeque::new();
        reader.advance(&mut ready)?;
        Ok(Self { ready, reader: Some(reader), finished: false, files, meter, in_memory: false })
    }

    fn from_memory(
        table: Table,
        options: &ReadOptions,
        mode: Mode,
        progress: &Progress,
    ) -> Result<Self> {
        let meter = Meter::over(table.len() as u64);
        let mut reader = Reader::new(Vec::new(), options, mode, &meter, progress)?;
        let file = InputFile::named(Path::new(table.name()));
        reader.start_table(table.into_source(), &file)?;
        Ok(Self { reader: Some(reader), meter, ..Self::from_documents(Vec::new()) })
    }

    /// Hands over the documents a few thousand at a time, under a progress bar.
    pub fn in_batches(
        mut self,
        label: &str,
        progress: &Progress,
        mut handle: impl FnMut(Vec<Document>) -> Result<()>,
    ) -> Result<()> {
        let bar = progress.bar(label, 10_000);
        loop {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while batch.len() < BATCH_DOCUMENTS
                && bytes < BATCH_BYTES
                && let Some(document) = self.next().transpose()?
            {
                bytes += document.text.len();
                batch.push(document);
            }
            if batch.is_empty() {
                return Ok(());
            }
            handle(batch)?;
            bar.set_share(self.share_read())?;
        }
    }

    /// Every file that is read, in order; `-` is standard input.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The columns of the first table, or none for plain text.
    pub fn columns(&self) -> &[String] {
        self.reader.as_ref().map_or(&[], |reader| &reader.first_columns)
    }

    /// Those of `columns` that may be labels: short values that are neither author nor text.
    pub fn spare_columns(&self) -> &[String] {
        self.reader.as_ref().map_or(&[], |reader| &reader.spare_columns)
    }

    /// The share of the input that has been read, from 0 to 1.
    pub fn share_read(&self) -> f64 {
        self.meter.share()
    }

    /// Gives the same share while a loop or another thread owns the corpus.
    pub fn meter(&self) -> Meter {
        self.meter.clone()
    }

    /// What has been left out so far, such as `("retweets", 12)`.
    pub fn left_out(&self) -> Vec<(&'static str, u64)> {
        self.reader.as_ref().map(|reader| reader.tally.counts()).unwrap_or_default()
    }
}

impl Iterator for Corpus {
    type Item = Result<Document>;

    fn next(&mut self) -> Option<Result<Document>> {
        self.meter.add(self.in_memory.into());
        while self.ready.is_empty() && !self.finished {
            let outcome = self.reader.as_mut()?.advance(&mut self.ready);
            self.finished = !matches!(outcome, Ok(true));
            if let Err(error) = outcome {
                return Some(Err(error));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
