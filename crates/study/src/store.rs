//! The study's SQLite file: its format, its record, and reading a finished run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};
use traitlens_assess::{DetectorOptions, Findings, Method, Norms, Scale, ScoringOptions};
use traitlens_bank::Bank;
use traitlens_read::DocumentKind;

use crate::Rulings;
use crate::folder::{DATABASE, EVIDENCE, FACETS, PROFILES, REPORT};

/// "TLns", which marks the file as a study.
const APPLICATION_ID: i32 = 0x544c_6e73;
const FORMAT_VERSION: i32 = 1;
const SETTINGS: &str = "PRAGMA cache_size = -65536; PRAGMA secure_delete = ON;";

/// All that is needed to get a study's result again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub traitlens_version: String,
    /// Each file's path and size in bytes.
    pub inputs: Vec<(String, Option<u64>)>,
    /// Equal for runs that read the same documents by the same authors, in any order.
    pub corpus_digest: String,
    pub read_options: serde_json::Value,
    pub detector_options: DetectorOptions,
    pub scoring_options: ScoringOptions,
    pub bank: Bank,
    pub detector: String,
    /// The model's exact weights.
    pub model: String,
    /// Names the findings that the result was made from.
    pub fingerprint: String,
    pub threshold: f32,
    pub method: Method,
    pub authors: usize,
    pub documents: usize,
    /// Some authors are characters of a screenplay.
    pub fiction: bool,
    pub pseudonymised: bool,
    /// With these, `rescore` needs no detector. No norms means those of the study's own authors.
    pub scales: Option<Vec<Scale>>,
    pub cue_weights: Vec<f32>,
    pub validity: String,
    pub norms: Option<Norms>,
    pub all_sentences: bool,
}

pub struct DocumentRecord {
    pub name: String,
    /// The character offset of the text in its cell or file.
    pub offset: usize,
    /// For `Store::text`.
    pub text: i64,
}

pub struct AuthorRecord {
    pub name: String,
    pub documents: Vec<DocumentRecord>,
    /// One for each document.
    pub findings: Vec<Findings>,
}

pub struct Store {
    pub(crate) connection: Connection,
    folder: PathBuf,
}

impl Store {
    /// Opens the database of an existing study.
    pub fn open(folder: &Path) -> Result<Self> {
        ensure!(
            folder.join(DATABASE).is_file(),
            "{} is not a study: it has no {DATABASE}; `traitlens assess` makes one",
            folder.display()
        );
        Self::open_or_create(folder)
    }

    pub(crate) fn open_or_create(folder: &Path) -> Result<Self> {
        let path = std::path::absolute(folder.join(DATABASE))?;
        let open = || -> Result<Self> {
            let connection = Connection::open(&path)?;
            connection.busy_timeout(Duration::from_secs(60))?;
            let number = |query: &str| connection.query_row(query, [], |row| row.get::<_, i32>(0));
            let tables = number("SELECT count(*) FROM sqlite_schema")?;
            match (number("PRAGMA application_id")?, number("PRAGMA user_version")?) {
                (APPLICATION_ID, FORMAT_VERSION) => {}
                (APPLICATION_ID, other) => {
                    bail!("it has format {other}; upgrade traitlens to open it")
                }
                (0, 0) if tables == 0 => connection.execute_batch(&format!(
                    "BEGIN; PRAGMA application_id = {APPLICATION_ID};
                     PRAGMA user_version = {FORMAT_VERSION}; {} COMMIT;",
                    include_str!("schema.sql")
                ))?,
                _ => bail!("another program wrote it; give another folder"),
            }
            connection.execute_batch(SETTINGS)?;
            Ok(Self { connection, folder: folder.to_owned() })
        };
        open().with_context(|| format!("cannot open the study {}", path.display()))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn meta(&self, key: &str) -> Result<Option<String>> {
        let query = "SELECT value FROM meta WHERE key = ?";
        Ok(self.connection.query_row(query, [key], |row| row.get(0)).optional()?)
    }

    pub(crate) fn set_meta(&self, key: &str, value: &str) -> Result<()> {
        self.connection.execute("REPLACE INTO meta VALUES (?, ?)", [key, value])?;
        Ok(())
    }

    pub fn record(&self) -> Result<Record> {
        let json = self.meta("record")?;
        let json =
            json.context("the study's first run did not finish; run `traitlens assess` again")?;
        Ok(serde_json::from_str(&json)?)
    }

    pub fn text(&self, id: i64) -> Result<String> {
        let mut query = self.connection.prepare_cached("SELECT text FROM texts WHERE id = ?")?;
        Ok(query.query_row([id], |row| row.get(0))?)
    }

    /// As `record`, for the commands that cannot work on a pseudonymised study.
    pub fn record_with_text(&self) -> Result<Record> {
        let record = self.record()?;
        ensure!(
            !record.pseudonymised,
            "{} is pseudonymised, so it holds no text; use a study made without --pseudonymise",
            self.folder.display()
        );
        Ok(record)
    }

    /// The files that the study is made of and from, which no other output may replace.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let Record { inputs, detector_options: options, .. } = self.record()?;
        let sources = inputs.into_iter().map(|(path, _)| path).chain(options.bank);
        let own = [DATABASE, PROFILES, FACETS, EVIDENCE, REPORT];
        Ok(sources.map(PathBuf::from).chain(own.map(|name| self.folder.join(name))).collect())
    }

    pub fn kind(&self, text: i64) -> Result<DocumentKind> {
        let query = "SELECT kind FROM texts WHERE id = ?";
        Ok(match self.connection.query_row(query, [text], |row| row.get(0))? {
            1_u8 => DocumentKind::Speech,
            2 => DocumentKind::Action,
            _ => DocumentKind::Writing,
        })
    }

    /// Hands over each author, in the order in which the input first named them, with their
    /// findings as people's reviews have changed them.
    pub fn each_author(
        &self,
        record: &Record,
        mut visit: impl FnMut(AuthorRecord) -> Result<()>,
    ) -> Result<()> {
        let decisions = self.decisions()?;
        let rulings = Rulings::new(&decisions, false);
        self.each_author_as_detected(record, |mut author| {
            rulings.apply(record, &author.name, &mut author.findings);
            visit(author)
        })
    }

    pub fn each_author_as_detected(
        &self,
        record: &Record,
        mut visit: impl FnMut(AuthorRecord) -> Result<()>,
    ) -> Result<()> {
        let mut names = self.connection.prepare("SELECT id, name FROM authors ORDER BY id")?;
        let mut documents = self.connection.prepare(
            "SELECT author, name, offset, documents.text, sentences FROM documents
             CROSS JOIN findings ON findings.text = documents.text
                 AND detector = (SELECT id FROM detectors WHERE fingerprint = ?)
             ORDER BY author, number",
        )?;
        let (mut names, mut documents) =
            (names.query([])?, documents.query([&record.fingerprint])?);
        let mut next = documents.next()?;
        while let Some(author) = names.next()? {
            let (id, name): (i64, String) = (author.get(0)?, author.get(1)?);
            let mut author = AuthorRecord { name, documents: Vec::new(), findings: Vec::new() };
            while let Some(row) = next.filter(|row| row.get(0) == Ok(id)) {
                let offset = row.get::<_, u32>(2)? as usize;
                author.documents.push(DocumentRecord {
                    name: row.get(1)?,
                    offset,
                    text: row.get(3)?,
                });
                author.findings.push(postcard::from_bytes(row.get_ref(4)?.as_blob()?)?);
                next = documents.next()?;
            }
            visit(author)?;
        }
        Ok(())
    }
}
