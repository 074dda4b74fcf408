//! A fitted learner of any kind.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use traitlens_stats::sigmoid;

use crate::linear::{Linear, Loss, Problem, naive_bayes, solve, stack};
use crate::networks::Network;
use crate::trees::{Ensemble, boost};
use crate::{Job, Learner, Matrix, Target, Task};

#[derive(Clone, Serialize, Deserialize)]
pub enum Estimator {
    Linear(Linear),
    Forest(Ensemble),
    Boosted(Ensemble),
    Network(Network),
}

impl Estimator {
    /// One for each target. Linear models share their passes over the matrix.
    pub fn fit(job: Job, targets: &[Target]) -> Result<Vec<Self>> {
        let Job { learner, settings, design, progress } = job;
        let linear = |loss| {
            let balanced = settings.balances(learner);
            let problem = |target: &Target| Problem {
                target: target.clone(),
                loss,
                penalty: settings.penalty(learner, target.task),
                balanced,
            };
            solve(design.matrix, &targets.iter().map(problem).collect::<Vec<_>>(), progress)
        };
        let fitted = match learner {
            Learner::Logistic => linear(Loss::Likelihood),
            Learner::Svm => linear(Loss::Hinge),
            Learner::Ridge => linear(Loss::Squared),
            Learner::Stack => stack(settings, design, targets, progress),
            _ => {
                let fit = |target| Self::fit_one(job, target);
                return targets.par_iter().map(fit).collect();
            }
        };
        Ok(fitted?.into_iter().map(Self::Linear).collect())
    }

    fn fit_one(job: Job, target: &Target) -> Result<Self> {
        let Job { learner, settings, design, progress } = job;
        let labelled = target.labelled_rows();
        if labelled.len() < target.values.len() {
            return design.with_rows(&labelled, |design| {
                Self::fit_one(Job { design, ..job }, &target.select(&labelled))
            });
        }
        let matrix = design.matrix;
        Ok(match learner {
            Learner::Majority => Self::Linear(Linear::majority(matrix.width(), target)),
            Learner::NaiveBayes | Learner::ComplementBayes => {
                ensure!(
                    target.task != Task::Continuous,
                    "{learner} predicts classes, but a label is continuous; use --learner ridge"
                );
                let weights = target.weights(settings.balances(learner));
                let complement = learner == Learner::ComplementBayes;
                Self::Linear(naive_bayes(
                    matrix,
                    target,
                    &weights,
                    settings.penalty(learner, target.task),
                    complement,
                ))
            }
            Learner::Forest | Learner::ExtraTrees => Self::Forest(Ensemble::forest(job, target)?),
            Learner::Boosting => Self::Boosted(boost(settings, matrix, target, progress)?),
            _ => Self::Network(Network::fit(job, target)?),
        })
    }

    /// For each row, its probabilities or its value.
    pub fn predict(&self, matrix: &Matrix, task: Task) -> Vec<Vec<f64>> {
        let rows = (0..matrix.height()).into_par_iter();
        let scores: Vec<Vec<f32>> = match self {
            Self::Linear(linear) => {
                let scores = linear.scores(matrix);
                rows.map(|row| scores.iter().map(|output| output[row]).collect()).collect()
            }
            Self::Forest(trees) | Self::Boosted(trees) => {
                rows.map(|row| trees.scores(&matrix.dense_row(row))).collect()
            }
            Self::Network(network) => rows.map(|row| network.scores(matrix.row(row))).collect(),
        };
        scores.iter().map(|scores| self.expectations(task, scores)).collect()
    }

    /// In double precision, so that confident predictions still rank.
    fn expectations(&self, task: Task, scores: &[f32]) -> Vec<f64> {
        let scores = scores.iter().copied().map(f64::from);
        match (self, task) {
            (_, Task::Continuous) => scores.collect(),
            (Self::Forest(_), _) => scores.map(|share| share.min(1.0)).collect(),
            (_, Task::Binary) => scores.map(sigmoid).collect(),
            (_, Task::Classes(_)) => {
                let largest = scores.clone().fold(f64::MIN, f64::max);
                let odds = scores.map(|score| (score - largest).exp());
                let total: f64 = odds.clone().sum();
                odds.map(|odds| odds / total).collect()
            }
        }
    }

    pub fn contributions(&self, matrix: &Matrix, row: usize, output: usize) -> Vec<(u32, f32)> {
        match self {
            Self::Linear(linear) => linear.contributions(matrix.row(row), output),
            Self::Forest(trees) | Self::Boosted(trees) => {
                trees.contributions(&matrix.dense_row(row), output)
            }
            Self::Network(network) => network.contributions(matrix.row(row), output),
        }
    }

    /// How much each column moves one output over these rows: the standard deviation of its
    /// contribution, signed by whether more of the column raises the output.
    pub fn strengths(&self, matrix: &Matrix, output: usize) -> Vec<f32> {
        let inputs = matrix.moments();
        if let Self::Linear(linear) = self {
            let pairs = linear.weights(output).iter().zip(inputs.variances);
            return pairs.map(|(weight, variance)| weight * variance.sqrt()).collect();
        }
        let rows = (0..matrix.height()).map(|row| self.contributions(matrix, row, output));
        let effects = Matrix::from_rows(matrix.width(), rows);
        let mut covariances = vec![0.0; matrix.width()];
        for (row, effects) in effects.rows().enumerate() {
            let values = matrix.dense_row(row);
            for (column, effect) in effects.iter().map(|&(at, effect)| (at as usize, effect)) {
                covariances[column] += effect * (values[column] - inputs.means[column]);
            }
        }
        let pairs = effects.moments().variances.into_iter().zip(covariances);
        pairs.map(|(variance, covariance)| variance.sqrt().copysign(covariance)).collect()
    }
}
