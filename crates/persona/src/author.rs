//! An author of a study, as a persona.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use traitlens_read::{Document, Table};
use traitlens_study::Store;

use crate::Target;

/// Their percentiles in those traits that they have a score for, and what they wrote.
pub fn read(name: &str, study: &Path, traits: &[String]) -> Result<(Target, Vec<Document>)> {
    let store = Store::open(study)?;
    let table = Table::read(&study.join("profiles.csv"))?;
    let authors = table.texts(table.column("author")?);
    let row = (authors.iter().position(|own| *own == name.trim()))
        .or_else(|| authors.iter().position(|own| own.eq_ignore_ascii_case(name)))
        .context("it has no such author; profiles.csv lists them")?;
    let mut wishes = Vec::new();
    for (place, name) in traits.iter().enumerate() {
        if let Some(column) = table.find_column(name) {
            let percentile = table.find_column(&format!("{name}_percentile"));
            let percentile = percentile.map(|at| table.numbers(at)).transpose()?;
            let level = percentile.and_then(|all| all[row]).map_or(0.5, |own| own / 100.0);
            wishes.extend(table.numbers(column)?[row].map(|_| (place, level)));
        }
    }
    ensure!(!wishes.is_empty(), "they have no score for {}", traits.join(", "));
    Ok((Target::new(wishes, traits)?, documents(&store, authors[row])?))
}

fn documents(store: &Store, name: &str) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    store.each_author_as_detected(&store.record()?, |author| {
        for own in author.documents.iter().filter(|_| author.name == name) {
            let (text, kind) = (store.text(own.text)?, store.kind(own.text)?);
            documents.push(Document { text, kind, ..Document::default() });
        }
        Ok(())
    })?;
    Ok(documents)
}
