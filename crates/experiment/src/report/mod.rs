//! An evaluation as tables, figures and a page.

mod figures;
mod scores;

use traitlens_learn::Task;
use traitlens_plot::{Report, Row, Table, count, number};
use traitlens_stats::mean;

use crate::evaluation::{Metric, Outcome, Scored, Split, Trial};
use crate::{Evaluation, Unit};

impl Trial {
    /// The features, marked where type words were left in.
    fn feature_name(&self) -> String {
        if self.masked {
            self.features.clone()
        } else {
            format!("{} (type words kept)", self.features)
        }
    }

    fn name(&self) -> String {
        format!("{} on {}", self.learner, self.feature_name())
    }
}

impl Evaluation {
    /// Its first table is `metrics`.
    pub fn report(&self) -> Report {
        let mut report = Report::new("How well the labels can be predicted");
        let best = self.best();
        self.warn(&mut report);
        report.lead(&self.finding(best));
        let rows = if self.unit == Unit::Author { "Authors" } else { "Documents" };
        report.page().facts(&[
            (rows, count(self.authors.len())),
            ("Folds", self.folds.count().to_string()),
            ("Models compared", self.trials.len().to_string()),
            ("Seed", self.options.settings.seed.to_string()),
        ]);
        report.page().heading("Scores");
        self.add_scores(&mut report);
        self.add_figures(&mut report, best);
        report.page().heading("Method").paragraph(&self.method());
        report.saved_table("predictions", self.prediction_table());
        report
    }

    fn scored<'a>(&'a self, label: usize, outcomes: &'a [Outcome]) -> Scored<'a> {
        Scored {
            target: &self.targets[label],
            predictions: &outcomes[label].predictions,
            folds: &self.folds,
        }
    }

    /// The AUC or r of one label.
    fn headline(&self, label: usize, trial: &Trial) -> f64 {
        self.scored(label, &trial.outcomes).mean(self.main_metric(label))
    }

    fn main_metric(&self, label: usize) -> Metric {
        Metric::all_for(self.labels[label].task)[0]
    }

    /// The trial with the highest scores, among those with type words masked.
    fn best(&self) -> &Trial {
        let total = |trial: &Trial| {
            let scores = (0..self.labels.len()).map(|label| self.headline(label, trial));
            scores.filter(|score| score.is_finite()).sum::<f64>()
        };
        let masked = self.trials.iter().filter(|trial| trial.masked);
        masked.min_by(|a, b| total(b).total_cmp(&total(a))).unwrap_or(&self.trials[0])
    }

    fn finding(&self, best: &Trial) -> String {
        let part = |(metric, name, chance): (Metric, &str, &str)| {
            let labels = (0..self.labels.len()).filter(|&label| self.main_metric(label) == metric);
            let scores: Vec<f64> = labels.map(|label| self.headline(label, best)).collect();
            let average = if scores.len() > 1 { "mean " } else { "" };
            (!scores.is_empty())
                .then(|| format!("{average}{name} {} (chance is {chance})", number(mean(&scores))))
        };
        let parts = [(Metric::Auc, "AUC", "0.5"), (Metric::R, "r", "0")];
        let unseen = if self.options.split_by == Split::Text { "texts" } else { "authors" };
        let parts: Vec<String> = parts.into_iter().filter_map(part).collect();
        format!("On unseen {unseen}: {}, by {}.", parts.join(" and "), best.name())
    }

    fn warn(&self, report: &mut Report) {
        if self.options.shuffle_labels {
            report.lead(
                "The labels were dealt out at random, so any score above chance is a leak or luck.",
            );
        }
        if self.options.split_by == Split::Text {
            report.lead(
                "The folds split by text, so the same authors are in training and test. These \
                 figures show how well authors are recognised, not how well new ones are predicted.",
            );
        }
    }

    fn method(&self) -> String {
        let grouped = if self.options.split_by == Split::Text {
            "split by text"
        } else {
            "grouped by author"
        };
        let mut method = format!(
            "{} folds, stratified and {grouped}. Vocabulary, weights, scaling, selection and any \
             search were fitted on each fold's training rows alone. Type words such as INTJ were \
             masked, except where a row says otherwise. A figure is the mean over the folds, and its \
             95% interval comes from resampling the test rows, an author's together where the folds \
             are grouped. Precision, recall and F1 are averaged over the classes. The baseline always \
             predicts the training rows' commonest class, or their mean.",
            self.folds.count()
        );
        if self.trials.iter().filter(|trial| trial.masked).count() > 1 {
            method += " The best of several models was picked on these same folds, so its figure is slightly optimistic.";
        }
        method
    }

    fn prediction_table(&self) -> Table {
        let mut rows = Vec::new();
        for trial in &self.trials {
            for (label, (spec, target)) in self.labels.iter().zip(&self.targets).enumerate() {
                for row in target.labelled_rows() {
                    let (actual, prediction) =
                        (target.values[row], &trial.outcomes[label].predictions[row]);
                    let class = crate::labels::class_of(prediction);
                    let (actual, predicted) = match spec.task {
                        Task::Classes(_) => {
                            (spec.classes[actual as usize].clone(), spec.classes[class].clone())
                        }
                        _ => (actual.to_string(), (prediction[0] as f32).to_string()),
                    };
                    let cells = Row::new()
                        .text("author", &self.authors[row])
                        .count("fold", self.folds.of_row(row) + 1);
                    let cells =
                        cells.text("label", &spec.name).text("features", trial.feature_name());
                    rows.push(
                        cells
                            .text("learner", trial.learner.to_string())
                            .text("actual", actual)
                            .text("predicted", predicted),
                    );
                }
            }
        }
        rows.into_iter().collect()
    }
}
