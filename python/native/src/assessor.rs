//! A loaded bank and detector.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use traitlens_assess::{Finding, Findings, Scorer, Writings, tables};
use traitlens_read::{Document, ReadOptions};
use traitlens_study::StudyOptions;

use crate::call::Call;
use crate::data::{Frames, Source, numbered};

#[derive(clap::Args)]
struct StudyFlags {
    #[command(flatten)]
    read: ReadOptions,
    #[command(flatten)]
    study: StudyOptions,
}

/// A document's author, the cell that orders it, and the rest of it packed with its findings.
type Found = (String, String, Vec<u8>);

#[pyclass(frozen, module = "traitlens._native")]
pub struct Assessor(pub Arc<traitlens_assess::Assessor>);

#[pymethods]
impl Assessor {
    #[new]
    fn new(py: Python, call: Call) -> PyResult<Self> {
        call.run(py, |progress| {
            Ok(Self(traitlens_assess::Assessor::load(&call.options()?, progress)?.into()))
        })
    }

    #[getter]
    fn encoder(&self) -> &str {
        self.0.options.encoder_name()
    }

    #[getter]
    fn domains(&self) -> Vec<String> {
        self.0.bank.domains.clone()
    }

    fn study(&self, py: Python, source: Source, folder: PathBuf, call: Call) -> PyResult<()> {
        call.run(py, |progress| {
            let StudyFlags { read, study } = call.options()?;
            let corpus = source.open(&read, progress)?;
            traitlens_study::assess(corpus, &read, &self.0, &folder, &study, progress).map(drop)
        })
    }

    fn cues(&self, py: Python, source: Source, call: Call) -> PyResult<Frames> {
        call.run(py, |progress| {
            let mut frames = Frames::default();
            frames.add([tables::of_cues(&self.0, [])]);
            let rows = source.open_rows(&call.options()?, progress)?;
            rows.in_batches("Finding cues", progress, |rows| {
                frames.add([tables::of_cues(&self.0, rows.iter().zip(self.0.guess(&rows)?))]);
                Ok(())
            })?;
            Ok(frames)
        })
    }

    fn scores(&self, py: Python, texts: Vec<String>, call: Call) -> PyResult<Vec<Vec<f64>>> {
        call.run(py, |progress| {
            let (scorer, mut rows) =
                (Scorer::with_shipped_norms(&self.0, &call.options()?)?, vec![]);
            numbered(texts).in_batches("Assessing", progress, |documents| {
                for findings in self.0.find(&documents)? {
                    let domains = scorer.profile(&[findings]).domains.into_iter();
                    rows.push(
                        domains.map(|own| own.score.map_or(f64::NAN, |own| own.value)).collect(),
                    );
                }
                Ok(())
            })?;
            Ok(rows)
        })
    }

    /// `extra` names the columns that order and name the documents.
    fn find(
        &self,
        py: Python,
        source: Source,
        extra: [String; 2],
        call: Call,
    ) -> PyResult<Vec<Found>> {
        call.run(py, |progress| {
            let (options, mut found) = (call.options::<ReadOptions>()?.with_extra(&extra), vec![]);
            source.open(&options, progress)?.in_batches("Assessing", progress, |documents| {
                let findings = self.0.find(&documents)?;
                for (document, findings) in documents.into_iter().zip(findings) {
                    found.push(self.pack(document, &findings)?);
                }
                Ok(())
            })?;
            Ok(found)
        })
    }

    fn score(
        &self,
        py: Python,
        authors: Vec<(String, Vec<PyBackedBytes>)>,
        call: Call,
    ) -> PyResult<Frames> {
        call.run(py, |_| {
            let scorer = Scorer::with_shipped_norms(&self.0, &call.options()?)?;
            let authors: Vec<Writings> = authors.iter().map(unpack).collect::<Result<_>>()?;
            let mut frames = Frames::default();
            frames.add(tables::of_authors(&scorer, &authors));
            Ok(frames)
        })
    }
}

impl Assessor {
    /// Only a text with a cue will be quoted, so no other travels on.
    fn pack(&self, mut document: Document, findings: &Findings) -> Result<Found> {
        let is_cue =
            |finding: &Finding| finding.reading.guess.is_some_and(|guess| self.0.is_cue(guess));
        let text = if findings.iter().any(is_cue) { &document.text[..] } else { "" };
        let packed = postcard::to_stdvec(&(&document.extra[1], document.offset, text, findings))?;
        Ok((document.author, document.extra.swap_remove(0), packed))
    }
}

fn unpack((author, packed): &(String, Vec<PyBackedBytes>)) -> Result<Writings> {
    let mut writings = Writings { author: author.clone(), ..Writings::default() };
    for bytes in packed {
        let (id, offset, text, findings) = postcard::from_bytes(bytes)?;
        writings.documents.push(Document { id, offset, text, ..Document::default() });
        writings.findings.push(findings);
    }
    Ok(writings)
}
