//! The tables of metrics, for single labels and for types put together from four letters.

use std::ops::Range;

use rayon::prelude::*;
use traitlens_plot::{Axes, Report, Row, Shading, Table, heat_map};
use traitlens_stats::Estimate;

use crate::Evaluation;
use crate::evaluation::{Metric, Outcome, Scored, Trial, confusion};
use crate::labels::{class_of, letters, type_names, type_number, type_target};

/// Types have their own metric names, so that a mean over the letters does not take them in.
const TYPE_METRICS: [(Metric, &str); 2] =
    [(Metric::Accuracy, "type_accuracy"), (Metric::MacroF1, "type_macro_f1")];

/// One trial's metrics for one label.
struct Line<'a> {
    label: &'a str,
    trial: &'a Trial,
    figures: Vec<Figure>,
}

struct Figure {
    name: &'static str,
    estimate: Option<Estimate>,
    sd: f64,
    baseline: f64,
}

impl Line<'_> {
    fn row(&self) -> Row {
        let row = Row::new().text("label", self.label).text("features", self.trial.feature_name());
        row.text("learner", self.trial.learner.to_string())
    }

    fn stored_rows(&self) -> impl Iterator<Item = Row> {
        self.figures.iter().map(|figure| {
            let part = |pick: fn(Estimate) -> f64| figure.estimate.map(pick);
            let row = self
                .row()
                .text("metric", figure.name)
                .number("mean", part(|it| it.value))
                .number("sd", figure.sd);
            row.number("low", part(|it| it.low))
                .number("high", part(|it| it.high))
                .number("baseline", figure.baseline)
        })
    }

    /// A lone trial is named above the table, and needs no columns.
    fn shown_row(&self, is_alone: bool) -> Row {
        let mut row = if is_alone { Row::new().text("label", self.label) } else { self.row() };
        for figure in &self.figures {
            row = match figure.name {
                "precision" | "recall" | "mae" => {
                    row.number(figure.name, figure.estimate.map(|it| it.value))
                }
                "auc" | "r" => row.estimate(figure.name, figure.estimate),
                name => row.estimate(name, figure.estimate).number(
                    &format!(
                        "baseline_{}",
                        name.trim_start_matches("type_").trim_start_matches("macro_")
                    ),
                    figure.baseline,
                ),
            };
        }
        row
    }
}

impl Evaluation {
    pub(super) fn add_scores(&self, report: &mut Report) {
        let pairs: Vec<_> = (0..self.labels.len())
            .flat_map(|label| self.trials.iter().map(move |trial| (label, trial)))
            .collect();
        let mut lines: Vec<Line> =
            pairs.into_par_iter().map(|(label, trial)| self.line(label, trial)).collect();
        for letters in letters(&self.labels) {
            lines.extend(self.trials.iter().map(|trial| self.type_line(letters.clone(), trial)));
        }
        report.saved_table("metrics", lines.iter().flat_map(Line::stored_rows).collect());
        for first in ["auc", "r", TYPE_METRICS[0].1] {
            let alike = lines.iter().filter(|line| line.figures[0].name == first);
            let table: Table = alike.map(|line| line.shown_row(self.trials.len() == 1)).collect();
            if !table.is_empty() {
                report.shown_table(&table);
            }
        }
        report.page().note("Brackets hold 95% intervals. The baseline ignores the text.");
    }

    fn figure(
        &self,
        (metric, name): (Metric, &'static str),
        ours: Scored,
        baseline: Scored,
    ) -> Figure {
        let estimate = ours.estimate(metric, &self.groups);
        Figure {
            name,
            estimate,
            sd: ours.sd(metric),
            // Pooled over the folds, their means would seem to run against the label.
            baseline: if metric == Metric::R { 0.0 } else { baseline.mean(metric) },
        }
    }

    fn line<'a>(&'a self, label: usize, trial: &'a Trial) -> Line<'a> {
        let (ours, baseline) =
            (self.scored(label, &trial.outcomes), self.scored(label, &self.baseline));
        let metrics = Metric::all_for(self.labels[label].task).iter();
        let figures = metrics.map(|&metric| self.figure((metric, metric.name()), ours, baseline));
        Line { label: &self.labels[label].name, trial, figures: figures.collect() }
    }

    fn type_line<'a>(&'a self, letters: Range<usize>, trial: &'a Trial) -> Line<'a> {
        let target = type_target(&self.targets[letters.clone()]);
        let ours = type_predictions(&trial.outcomes[letters.clone()]);
        // The commonest letters need not spell the commonest type, which is the better guess.
        let sizes = |fold| target.select(&self.folds.split(fold).0).class_sizes();
        let guesses: Vec<Vec<f64>> = (0..self.folds.count())
            .map(|fold| sizes(fold).into_iter().map(|size| size as f64).collect())
            .collect();
        let baseline =
            Vec::from_iter((0..ours.len()).map(|row| guesses[self.folds.of_row(row)].clone()));
        let scored = |predictions| Scored { target: &target, predictions, folds: &self.folds };
        let figures =
            TYPE_METRICS.map(|metric| self.figure(metric, scored(&ours), scored(&baseline)));
        let label = self.labels[letters.start].letter_of.as_deref().unwrap_or_default();
        Line { label, trial, figures: figures.into() }
    }

    /// Which types are taken for which, and by how many letters the predictions miss.
    pub(super) fn add_types(&self, report: &mut Report, trial: &Trial) {
        for letters in letters(&self.labels) {
            let column = self.labels[letters.start].letter_of.clone().unwrap_or_default();
            let counts = confusion(
                &type_target(&self.targets[letters.clone()]),
                &type_predictions(&trial.outcomes[letters]),
            );
            let mut missed = [0.0; 5];
            for (actual, row) in counts.iter().enumerate() {
                row.iter().enumerate().for_each(|(found, count)| {
                    missed[(actual ^ found).count_ones() as usize] += count
                });
            }
            let total: f64 = missed.iter().sum();
            let row = |wrong: usize| {
                Row::new()
                    .count("letters_wrong", wrong)
                    .count("count", missed[wrong] as usize)
                    .number("share", missed[wrong] / total)
            };
            report.page().heading(&format!("{column}: all four letters"));
            report.page_table(
                &format!("letters-wrong-{column}"),
                (0..missed.len()).map(row).collect::<Table>(),
            );
            let (axes, names) = (Axes::new(&column, "Predicted", "Actual"), type_names());
            let map = heat_map(&axes, &names, &names, &counts, Shading::Counts);
            report.figure(
                &format!("confusion-{column}"),
                map,
                "The type that the four predicted letters spell.",
            );
        }
    }
}

/// For each row, all of the probability on the type that the letters spell.
fn type_predictions(letters: &[Outcome]) -> Vec<Vec<f64>> {
    let of_row = |row: usize| {
        let number = type_number(letters.iter().map(|letter| class_of(&letter.predictions[row])));
        (0..16).map(|other| f64::from(other == number)).collect()
    };
    (0..letters[0].predictions.len()).map(of_row).collect()
}
