//! The study's report: one HTML file that needs no network.
//!
//! Each author's quotes are a JSON block of their own, parsed only when that author is opened, so
//! the page stays quick however many there are.

mod author;
mod overview;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use traitlens_assess::tables::Quote;
use traitlens_assess::{Method, Profile};
use traitlens_bank::Bank;
use traitlens_read::AtomicFile;

use overview::Overview;

/// Past this many authors the page lists no more; the overview and the tables still have all.
const MOST_AUTHORS: usize = 50_000;
/// Shared among the authors, which keeps the file to a few tens of megabytes.
const QUOTE_BUDGET: usize = 100_000;
const FAILED: &str = "cannot write report.html";

/// What the page says of the study as a whole.
#[derive(Serialize)]
pub struct About {
    /// What was read, such as a file's name.
    pub source: String,
    pub version: String,
    pub detector: String,
    pub threshold: f32,
    pub method: Method,
    pub validity: String,
    /// Whom percentiles compare with.
    pub population: String,
    pub authors: usize,
    pub documents: usize,
    pub fiction: bool,
    pub pseudonymised: bool,
}

pub struct Report {
    file: AtomicFile,
    bank: Bank,
    about: About,
    overview: Overview,
    index: Vec<author::Row>,
}

impl Report {
    pub fn create(path: &Path, bank: &Bank, about: About) -> Result<Self> {
        let mut file = AtomicFile::create(path)?;
        let head =
            include_str!("page/head.html").replace("/* style */", include_str!("page/report.css"));
        file.write_all(head.as_bytes()).context(FAILED)?;
        Ok(Self {
            file,
            overview: Overview::new(bank),
            bank: bank.clone(),
            about,
            index: Vec::new(),
        })
    }

    /// `quote` gives a document's text by its place, unless the study keeps no text.
    pub fn add<'a>(
        &mut self,
        name: &str,
        profile: &Profile,
        quote: &dyn Fn(usize) -> Option<Quote<'a>>,
    ) -> Result<()> {
        self.overview.add(&self.bank, profile);
        if self.index.len() == MOST_AUTHORS {
            return Ok(());
        }
        let share =
            QUOTE_BUDGET / self.about.authors.clamp(1, MOST_AUTHORS) / self.bank.domains.len();
        let detail = author::detail(&self.bank, profile, quote, share.clamp(1, 500));
        write_block(&mut self.file, &format!("author-{}", self.index.len()), &detail)?;
        self.index.push(author::row(&self.bank, name, profile));
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        let study = serde_json::json!({ "about": self.about, "bank": self.bank, "overview": self.overview.finish(self.about.method) });
        write_block(&mut self.file, "study", &study)?;
        write_block(&mut self.file, "index", &self.index)?;
        let script = concat!(
            "<script>\n",
            include_str!("page/element.js"),
            include_str!("page/parts.js"),
            include_str!("page/overview.js"),
            include_str!("page/authors.js"),
            include_str!("page/profile.js"),
            include_str!("page/main.js"),
            "</script>\n</body>\n</html>\n"
        );
        self.file.write_all(script.as_bytes()).context(FAILED)?;
        self.file.finish()
    }
}

fn write_block(file: &mut AtomicFile, id: &str, value: &impl Serialize) -> Result<()> {
    // With no `<` left, no text can end the block or open a comment.
    let json = serde_json::to_string(value)?.replace('<', "\\u003c");
    writeln!(file, r#"<script type="application/json" id="{id}">{json}</script>"#).context(FAILED)
}

/// Three decimals are all that the page shows.
fn short(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}
