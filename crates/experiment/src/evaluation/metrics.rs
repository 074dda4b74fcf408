//! How good predictions are: in each fold, and with an interval from resampled authors.

use traitlens_learn::{Folds, Target, Task};
use traitlens_stats::{Estimate, bootstrap, mean, sd};

use crate::labels::class_of;

const RESAMPLES: usize = 400;
const FEWEST_FOR_R: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Auc,
    Accuracy,
    Precision,
    Recall,
    MacroF1,
    R,
    Rmse,
    Mae,
}

impl Metric {
    /// The one by which models are ranked comes first.
    pub fn all_for(task: Task) -> &'static [Self] {
        match task {
            Task::Continuous => &[Self::R, Self::Rmse, Self::Mae],
            _ => &[Self::Auc, Self::Accuracy, Self::Precision, Self::Recall, Self::MacroF1],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Auc => "auc",
            Self::Accuracy => "accuracy",
            Self::Precision => "precision",
            Self::Recall => "recall",
            Self::MacroF1 => "macro_f1",
            Self::R => "r",
            Self::Rmse => "rmse",
            Self::Mae => "mae",
        }
    }

    /// Every row of the target has a label.
    fn of(self, target: &Target, predictions: &[&[f64]]) -> Option<f64> {
        let pairs = || target.values.iter().zip(predictions);
        let errors = |power| {
            pairs()
                .map(|(&actual, found)| (found[0] - f64::from(actual)).abs().powi(power))
                .collect::<Vec<_>>()
        };
        let value = match self {
            Self::Auc | Self::R => target.ranking_score(predictions)?,
            Self::Rmse => mean(&errors(2)).sqrt(),
            Self::Mae => mean(&errors(1)),
            _ => self.of_confusion(&confusion(target, predictions)),
        };
        value.is_finite().then_some(value)
    }

    /// Like scikit-learn, averages over the classes that occur or are predicted, with 0 for 0/0.
    fn of_confusion(self, counts: &[Vec<f64>]) -> f64 {
        let classes = 0..counts.len();
        if self == Self::Accuracy {
            return classes.map(|class| counts[class][class]).sum::<f64>()
                / counts.iter().flatten().sum::<f64>();
        }
        let of_class = |class: usize| {
            let actual: f64 = counts[class].iter().sum();
            let predicted: f64 = counts.iter().map(|row| row[class]).sum();
            let chances = match self {
                Self::Precision => predicted,
                Self::Recall => actual,
                _ => actual.midpoint(predicted),
            };
            (actual + predicted > 0.0).then(|| counts[class][class] / chances.max(0.5))
        };
        mean(&classes.filter_map(of_class).collect::<Vec<_>>())
    }
}

/// How many rows of each actual class were given each class.
pub fn confusion(target: &Target, predictions: &[impl AsRef<[f64]>]) -> Vec<Vec<f64>> {
    let classes = target.task.classes().unwrap_or(0);
    let mut counts = vec![vec![0.0; classes]; classes];
    for row in target.labelled_rows() {
        counts[target.values[row] as usize][class_of(predictions[row].as_ref())] += 1.0;
    }
    counts
}

/// One label's predictions, ready to be scored.
#[derive(Clone, Copy)]
pub struct Scored<'a> {
    pub target: &'a Target,
    pub predictions: &'a [Vec<f64>],
    pub folds: &'a Folds,
}

impl Scored<'_> {
    /// Whether some fold is too small for this metric to mean in it what it does in the whole.
    fn must_pool(self, metric: Metric) -> bool {
        let classes = |target: &Target| target.class_sizes().iter().filter(|&&n| n > 0).count();
        let mut folds =
            (0..self.folds.count()).map(|at| self.target.select(&self.folds.split(at).1));
        match metric {
            Metric::Precision | Metric::Recall | Metric::MacroF1 => {
                folds.any(|fold| classes(&fold) < classes(self.target))
            }
            Metric::R => folds.any(|fold| fold.labelled_rows().len() < FEWEST_FOR_R),
            _ => false,
        }
    }

    /// The metric in each fold that defines it, or once for all of them.
    fn by_fold(self, metric: Metric, pooled: bool, rows: impl Iterator<Item = usize>) -> Vec<f64> {
        let mut of_fold = vec![Vec::new(); if pooled { 1 } else { self.folds.count() }];
        rows.filter(|&row| !self.target.values[row].is_nan())
            .for_each(|row| of_fold[if pooled { 0 } else { self.folds.of_row(row) }].push(row));
        let score = |rows: &Vec<usize>| {
            let predictions: Vec<&[f64]> =
                rows.iter().map(|&row| &self.predictions[row][..]).collect();
            metric.of(&self.target.select(rows), &predictions)
        };
        of_fold.iter().filter_map(score).collect()
    }

    /// Over the folds.
    pub fn mean(self, metric: Metric) -> f64 {
        mean(&self.by_fold(metric, self.must_pool(metric), 0..self.predictions.len()))
    }

    /// Between the folds.
    pub fn sd(self, metric: Metric) -> f64 {
        sd(&self.by_fold(metric, false, 0..self.predictions.len()))
    }

    /// The mean over the folds, with a 95% interval from resampling whole groups of rows.
    pub fn estimate(self, metric: Metric, groups: &[Vec<usize>]) -> Option<Estimate> {
        let pooled = self.must_pool(metric);
        bootstrap(groups.len(), RESAMPLES, 0, |chosen| {
            let values = self.by_fold(
                metric,
                pooled,
                chosen.iter().flat_map(|&group| &groups[group]).copied(),
            );
            (!values.is_empty()).then(|| mean(&values))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metrics_match_their_definitions() {
        let target = Target { task: Task::Binary, values: vec![1.0, 1.0, 1.0, 0.0, 0.0] };
        let predictions: [&[f64]; 5] = [&[0.9], &[0.4], &[0.2], &[0.3], &[0.1]];
        let found = |metric: &Metric| format!("{:.4}", metric.of(&target, &predictions).unwrap());
        let classes: Vec<_> = Metric::all_for(Task::Binary).iter().map(found).collect();
        assert_eq!(classes, ["0.8333", "0.6000", "0.7500", "0.6667", "0.5833"]);
        assert_eq!([Metric::Mae, Metric::Rmse].each_ref().map(found), ["0.3800", "0.4712"]);
    }

    #[test]
    fn folds_that_lack_a_class_or_are_tiny_are_pooled() {
        let mean_of = |metric, task, values: Vec<f32>, predictions: Vec<Vec<f64>>| {
            let targets = [Target { task, values }];
            let folds = Folds::new(&targets, &Vec::from_iter(0..10), 5, 0);
            let scored = Scored { target: &targets[0], predictions: &predictions, folds: &folds };
            scored.mean(metric)
        };
        let rare = (0..10).map(|row| f32::from(row < 2)).collect();
        assert_eq!(mean_of(Metric::Recall, Task::Binary, rare, vec![vec![0.2]; 10]), 0.5);
        let (ages, exact) = (0..10u8).map(|age| (f32::from(age), vec![f64::from(age)])).unzip();
        assert!(mean_of(Metric::R, Task::Continuous, ages, exact) > 0.999);
    }
}
