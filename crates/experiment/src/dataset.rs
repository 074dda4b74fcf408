//! Samples with their labels, and the checks that there is something to learn from them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use traitlens_features::Sample;
use traitlens_learn::Target;
use traitlens_progress::Progress;
use traitlens_read::{AuthorLabels, Corpus, Label, LabelCollector, ReadOptions, Table};

use crate::labels::interpret;
use crate::recipe::Source;
use crate::samples::{gather, optional_columns};
use crate::{LabelOptions, LabelSpec};

const FEWEST_LABELLED: usize = 10;

/// What one row of features is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Unit {
    /// All that one author wrote
    #[default]
    Author,
    /// One document
    Document,
}

pub struct Dataset {
    pub samples: Vec<Sample>,
    pub unit: Unit,
    pub labels: Vec<LabelSpec>,
    /// One for each label.
    pub targets: Vec<Target>,
    /// Every file that was read, none of which an output may replace.
    pub files: Vec<PathBuf>,
}

impl Dataset {
    /// `open` opens the corpus with the options that it is handed, which ask for extra columns.
    pub fn read(
        open: impl FnOnce(&ReadOptions) -> Result<Corpus>,
        reading: &ReadOptions,
        options: &LabelOptions,
        unit: Unit,
        progress: &Progress,
    ) -> Result<Self> {
        let own_columns = if options.labels.is_some() { &[] } else { &options.label[..] };
        let corpus = open(&ReadOptions {
            optional_extra: optional_columns(),
            ..reading.with_extra(own_columns)
        })?;
        let files = corpus.files().iter().chain(&options.labels).cloned().collect();
        let mut collector = LabelCollector::new(own_columns);
        let name = |number: usize, author: &str| match unit {
            Unit::Author => author.to_owned(),
            Unit::Document => format!("{author}, document {}", number + 1),
        };
        let note = |number, document: &traitlens_read::Document| {
            collector.add(&name(number, &document.author), &document.extra);
        };
        let samples = gather(corpus, unit, note, progress)?;
        let labels = match &options.labels {
            Some(path) => {
                let table = Table::read_expecting(path, &options.label)?;
                join(&table, reading, &options.label, &samples, progress)?
            }
            None => {
                let names: Vec<_> =
                    (0..).zip(&samples).map(|(at, one)| name(at, &one.author)).collect();
                collector.finish(&names, progress)?.labels
            }
        };
        let (labels, targets) = interpret(labels, options.whole_type)?.into_iter().unzip();
        Ok(Self { samples, unit, labels, targets, files })
    }

    pub(crate) fn noun(&self) -> &'static str {
        if self.unit == Unit::Author { "authors" } else { "documents" }
    }

    /// Keeps the samples that can be learned from, and fails if too few are left.
    pub(crate) fn usable<'a>(
        mut self,
        sources: impl Iterator<Item = &'a Source>,
        progress: &Progress,
    ) -> Result<Self> {
        ensure!(!self.labels.is_empty(), "name the column to predict with --label");
        self.leave_out("with no text", |data, row| !data.samples[row].has_text(), progress);
        let is_unlabelled =
            |data: &Self, row: usize| data.targets.iter().all(|target| target.values[row].is_nan());
        self.leave_out("with no label", is_unlabelled, progress);
        // A model recalls the people it was trained on, which would pass for skill.
        let known: HashSet<u64> = sources.flat_map(Source::fingerprints).collect();
        if !known.is_empty() {
            let is_known =
                |sample: &&Sample| sample.fingerprints().iter().any(|print| known.contains(print));
            let seen = self.samples.par_iter().filter(is_known);
            let seen: HashSet<String> = seen.map(|sample| sample.author.clone()).collect();
            let reason = "that a model among the features was trained on";
            self.leave_out(reason, |data, row| seen.contains(&data.samples[row].author), progress);
        }
        (0..self.labels.len()).try_for_each(|label| self.check(label))?;
        // No result may depend on the order of the input. Shorter names go first, as numbers do.
        let mut order: Vec<usize> = (0..self.samples.len()).collect();
        order.sort_by_key(|&row| {
            let Sample { author, posts } = &self.samples[row];
            (author.len(), author, posts.first().map(|post| (post.created, &post.text)))
        });
        self.select(&order);
        Ok(self)
    }

    fn leave_out(
        &mut self,
        reason: &str,
        is_out: impl Fn(&Self, usize) -> bool,
        progress: &Progress,
    ) {
        let kept: Vec<usize> = (0..self.samples.len()).filter(|&row| !is_out(self, row)).collect();
        if kept.len() < self.samples.len() {
            progress.note(format!(
                "Left out {} {reason}: {}.",
                self.noun(),
                self.samples.len() - kept.len()
            ));
            self.select(&kept);
        }
    }

    fn select(&mut self, rows: &[usize]) {
        self.samples = rows.iter().map(|&row| std::mem::take(&mut self.samples[row])).collect();
        self.targets = self.targets.iter().map(|target| target.select(rows)).collect();
    }

    fn check(&self, label: usize) -> Result<()> {
        let (name, target) = (&self.labels[label].name, &self.targets[label]);
        let rows = target.labelled_rows();
        ensure!(
            rows.len() >= FEWEST_LABELLED,
            "only {} {} are left with text and the label \"{name}\", and learning needs at least {FEWEST_LABELLED}",
            rows.len(),
            self.noun()
        );
        ensure!(
            rows.iter().any(|&row| target.values[row] != target.values[rows[0]]),
            "the label \"{name}\" is the same for everyone, so there is nothing to learn"
        );
        let is_finite = |&row: &usize| target.values[row].abs() < 1e15;
        ensure!(
            rows.iter().all(is_finite),
            "the label \"{name}\" has a value beyond 1e15; rescale it"
        );
        Ok(())
    }

    /// A number for each sample, shared by one person's. Authors whose longest text is the same
    /// count as one person under two names.
    pub(crate) fn people(&self) -> Vec<usize> {
        let fingerprint =
            |sample: &Sample| sample.fingerprint().filter(|_| self.unit == Unit::Author);
        let prints: Vec<_> = self.samples.par_iter().map(fingerprint).collect();
        let mut numbers = HashMap::new();
        let number = |(sample, print): (&Sample, Option<u64>)| {
            let next = numbers.len();
            *numbers.entry(print.ok_or_else(|| sample.author.clone())).or_insert(next)
        };
        self.samples.iter().zip(prints).map(number).collect()
    }

    /// Gives each person the labels of another, drawn without replacement.
    pub(crate) fn shuffle_labels(&mut self, people: &[usize], seed: u64) {
        let mut donors = vec![0; people.iter().max().map_or(0, |last| last + 1)];
        (0..).zip(people).for_each(|(row, &person)| donors[person] = row);
        fastrand::Rng::with_seed(!seed).shuffle(&mut donors);
        let rows: Vec<usize> = people.iter().map(|&person| donors[person]).collect();
        self.targets = self.targets.iter().map(|target| target.select(&rows)).collect();
    }
}

/// Labels from a table of authors, repeated for each of an author's samples.
fn join(
    table: &Table,
    reading: &ReadOptions,
    columns: &[String],
    samples: &[Sample],
    progress: &Progress,
) -> Result<Vec<Label>> {
    let authors: BTreeSet<&String> = samples.iter().map(|sample| &sample.author).collect();
    let authors: Vec<String> = authors.into_iter().cloned().collect();
    let mut labels =
        AuthorLabels::from_table(table, reading.author.as_deref(), columns, &authors, progress)?
            .labels;
    for label in &mut labels {
        let value = |sample: &Sample| label.values[authors.binary_search(&sample.author).ok()?];
        label.values = samples.iter().map(value).collect();
    }
    Ok(labels)
}
