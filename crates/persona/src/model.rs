//! A trait's level from a model that `train` wrote.

use std::path::Path;

use anyhow::Result;
use traitlens_assess::Writings;
use traitlens_bank::Bank;
use traitlens_experiment::{LabelSpec, Model, Post, Sample};
use traitlens_progress::Progress;
use traitlens_stats::sigmoid;
use traitlens_validate::{domain_of_letter, is_reversed};

use crate::screen::Screened;
use crate::vocabulary::{Alias, Vocabulary};
use crate::{Aim, Gauged, Sentence, Target};

/// The logistic curve with this slope is close to the normal distribution's.
const NORMAL_SLOPE: f64 = 1.7;
/// A sentence is quoted if its level is this far from that of a text with no words.
const LEAST_PUSH: f64 = 0.1;

/// One number of a prediction, read as a trait.
struct Output {
    /// As `predict` names it.
    column: String,
    /// The Big Five domain that it measures, or else its column.
    name: String,
    is_reversed: bool,
    /// Of a continuous label, among the training authors.
    mean_and_sd: Option<(f64, f64)>,
}

pub struct Trained {
    model: Model,
    outputs: Vec<Output>,
}

impl Trained {
    pub fn load(path: &Path) -> Result<Self> {
        let (model, domains) = (Model::load(path)?, Bank::big_five().domains);
        let columns: Vec<String> = model.labels().iter().flat_map(LabelSpec::outputs).collect();
        let mut outputs: Vec<Output> = Vec::new();
        for label in model.labels() {
            for column in label.outputs() {
                let letter = domain_of_letter(&column).filter(|_| label.is_yes_no);
                let (name, is_reversed) = (domains.iter())
                    .filter(|domain| outputs.iter().all(|other| other.name != **domain))
                    .find_map(|domain| {
                        let by_letter = (letter == Some(domain)).then_some(false);
                        let reversed = is_reversed(domain, &column, &columns).or(by_letter)?;
                        Some((domain.clone(), reversed))
                    })
                    .unwrap_or_else(|| (column.clone(), false));
                outputs.push(Output { column, name, is_reversed, mean_and_sd: label.spread });
            }
        }
        Ok(Self { model, outputs })
    }

    pub fn vocabulary(&self) -> Vocabulary {
        let traits: Vec<String> = self.outputs.iter().map(|output| output.name.clone()).collect();
        let aliases: Vec<Alias> = (self.outputs.iter())
            .map(|output| (output.column.as_str(), output.name.as_str(), output.is_reversed))
            .collect();
        Vocabulary::new(&traits, &aliases)
    }

    /// The model reads each author's unflawed text as a whole, then each sentence of it alone.
    pub fn gauge(
        &self,
        screened: &[Screened],
        cases: &[(&Writings, &Target)],
    ) -> Result<Vec<Vec<Gauged>>> {
        let mut samples = vec![sample([Post { text: ".".into(), ..Post::default() }])];
        for (screened, (writings, _)) in screened.iter().zip(cases) {
            let kept: Vec<&Sentence> = screened.unflawed().map(|(_, sentence)| sentence).collect();
            let documents = kept.chunk_by(|a, b| a.document == b.document);
            samples.push(sample(documents.map(|sentences| post(writings, sentences))));
            samples.extend(kept.chunks(1).map(|sentence| sample([post(writings, sentence)])));
        }
        let predictions = self.model.predict(&samples, 0, &Progress::silent())?.values;
        let mut rows = predictions.into_iter().map(|labels| self.levels(labels));
        let blank = rows.next().unwrap_or_default();
        let of_author = |(screened, (_, target)): (&Screened, &(_, &Target))| {
            let whole = rows.next().unwrap_or_default();
            let alone: Vec<_> =
                screened.unflawed().map(|(place, _)| place).zip(&mut rows).collect();
            let of_aim = |aim: &Aim| {
                let pushes =
                    alone.iter().map(|(place, own)| (*place, own[aim.place] - blank[aim.place]));
                let pushes = pushes.filter(|(_, push)| push.abs() >= LEAST_PUSH).collect();
                Gauged { level: whole[aim.place], pushes }
            };
            target.aims.iter().map(of_aim).collect()
        };
        Ok(screened.iter().zip(cases).map(of_author).collect())
    }

    fn levels(&self, labels: Option<Vec<Vec<f64>>>) -> Vec<f64> {
        let Some(labels) = labels else { return vec![0.5; self.outputs.len()] };
        let level = |(output, value): (&Output, f64)| {
            let level = output
                .mean_and_sd
                .map_or(value, |(mean, sd)| sigmoid(NORMAL_SLOPE * (value - mean) / sd));
            if output.is_reversed { 1.0 - level } else { level }.clamp(0.0, 1.0)
        };
        self.outputs.iter().zip(labels.into_iter().flatten()).map(level).collect()
    }
}

fn sample(posts: impl IntoIterator<Item = Post>) -> Sample {
    Sample { author: String::new(), posts: posts.into_iter().map(Post::cleaned).collect() }
}

/// Some sentences of one document.
fn post(writings: &Writings, sentences: &[&Sentence]) -> Post {
    let document = &writings.documents[sentences[0].document];
    let texts: Vec<&str> = sentences.iter().map(|sentence| sentence.text).collect();
    Post {
        text: texts.join(" "),
        kind: document.kind,
        subreddit: document.subreddit.clone(),
        created: document.created,
        score: document.score,
        ..Post::default()
    }
}
