//! Tags the lines of plain text with a linear chain model over their form and their neighbours'.

mod features;
mod layouts;
mod learning;
mod page;

use std::fmt::Write;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;

pub use self::layouts::{Example, Layout};
use self::page::Page;
use crate::Tag;
use crate::conventions::{could_be_heading, with_names_in_capitals};

const TAGS: usize = Tag::ALL.len();
const VERSION: &str = "traitlens line model 1";

/// A weight for each tag.
type Scores = [f32; TAGS];

static SHIPPED: LazyLock<Tagger> = LazyLock::new(|| {
    Tagger::parse(include_str!("../../data/lines.tsv")).expect("the shipped model is whole")
});

#[derive(Default)]
pub struct Tagger {
    /// Where each feature's weights start. A feature of a line has one row of them, and a feature
    /// of the step between two lines has a row for each tag of the first.
    index: HashMap<String, usize>,
    weights: Vec<Scores>,
}

/// The features of one line, as places in the weights.
struct Encoded {
    own: Vec<usize>,
    step: Vec<usize>,
}

impl Tagger {
    pub fn shipped() -> &'static Self {
        &SHIPPED
    }

    /// One tag for each line.
    pub(crate) fn tag(&self, lines: &[&str]) -> Vec<Tag> {
        let lines = with_names_in_capitals(lines);
        let page = Page::new(&Vec::from_iter(lines.iter().map(AsRef::as_ref)));
        let known = |names: Vec<String>| -> Vec<usize> {
            names.iter().filter_map(|name| self.index.get(name).copied()).collect()
        };
        let encode = |at| Encoded {
            own: known(features::of_line(&page, at)),
            step: known(features::of_step(&page, at)),
        };
        let encoded: Vec<Encoded> = (0..page.lines.len()).map(encode).collect();
        // The few headings in the training set do not teach that a sentence is never one.
        let veto = |at: usize, tag| match Tag::ALL[tag] {
            Tag::Heading if !could_be_heading(page.lines[at].text) => f32::NEG_INFINITY,
            _ => 0.0,
        };
        let mut tags = vec![Tag::Other; lines.len()];
        for (line, tag) in page.lines.iter().zip(best_path(&self.weights, &encoded, veto)) {
            tags[line.number] = Tag::ALL[tag];
        }
        tags
    }

    /// A line for each feature that has any weight: its name, then whole numbers.
    pub fn to_text(&self) -> Result<String> {
        let mut features: Vec<_> = self.index.iter().collect();
        features.sort();
        let mut text = format!("{VERSION}\n");
        for (name, &start) in features {
            let weights = self.weights[start..start + rows_of(name)].as_flattened();
            if weights.iter().any(|&weight| weight != 0.0) {
                let numbers: Vec<_> = weights.iter().map(|&w| (w as i32).to_string()).collect();
                writeln!(text, "{name}\t{}", numbers.join(" "))?;
            }
        }
        Ok(text)
    }

    fn parse(text: &str) -> Result<Self> {
        let mut lines = text.lines();
        ensure!(lines.next() == Some(VERSION), "the model is not a {VERSION}");
        let mut tagger = Self::default();
        for line in lines {
            let (name, numbers) = line.split_once('\t').context("a feature has no weights")?;
            let start = tagger.place_of(name.to_owned());
            let weights = tagger.weights[start..].as_flattened_mut();
            for (weight, number) in weights.iter_mut().zip(numbers.split(' ')) {
                *weight = number.parse()?;
            }
        }
        Ok(tagger)
    }

    fn place_of(&mut self, feature: String) -> usize {
        let (start, rows) = (self.weights.len(), rows_of(&feature));
        *self.index.entry(feature).or_insert_with(|| {
            self.weights.resize(start + rows, [0.0; TAGS]);
            start
        })
    }
}

fn rows_of(feature: &str) -> usize {
    if feature.starts_with(features::STEP) { TAGS } else { 1 }
}

/// The Viterbi path, with `bonus(line, tag)` added to each score.
fn best_path(
    weights: &[Scores],
    lines: &[Encoded],
    bonus: impl Fn(usize, usize) -> f32,
) -> Vec<usize> {
    let sum = |places: &[usize], row: usize| -> Scores {
        let add = |total: Scores, place: &usize| {
            std::array::from_fn(|tag| total[tag] + weights[place + row][tag])
        };
        places.iter().fold([0.0; TAGS], add)
    };
    let best =
        |scores: Scores| (0..TAGS).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0);
    let mut totals = [0.0; TAGS];
    let mut came_from: Vec<[usize; TAGS]> = Vec::with_capacity(lines.len());
    for (at, line) in lines.iter().enumerate() {
        let own = sum(&line.own, 0);
        let steps: [Scores; TAGS] = std::array::from_fn(|from| sum(&line.step, from));
        let top = totals[best(totals)];
        let via = |from: usize, tag: usize| totals[from] - top + steps[from][tag];
        let from: [usize; TAGS] =
            std::array::from_fn(|tag| best(std::array::from_fn(|from| via(from, tag))));
        totals = std::array::from_fn(|tag| via(from[tag], tag) + own[tag] + bonus(at, tag));
        came_from.push(from);
    }
    let (mut tag, mut path) = (best(totals), vec![0; lines.len()]);
    for (slot, from) in path.iter_mut().zip(&came_from).rev() {
        (*slot, tag) = (tag, from[tag]);
    }
    path
}
