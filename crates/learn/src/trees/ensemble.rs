//! Trees whose leaves add up to a prediction, and the two kinds of forest.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Grower, Randomness, Tree, TreeSettings};
use crate::vector::{add_scaled, scale};
use crate::{Design, Job, Learner, Matrix, Target, Task};

const FOREST_SIZE: u64 = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct Ensemble {
    pub(super) intercepts: Vec<f32>,
    /// Each tree, after the first output that its values add to.
    pub(super) trees: Vec<(usize, Tree)>,
}

impl Ensemble {
    /// A random forest, or extra trees. Its scores are probabilities, not log-odds.
    pub fn forest(job: Job, target: &Target) -> Result<Self> {
        let Job { learner, settings, design: Design { matrix, .. }, progress } = job;
        let (columns, weights) =
            (matrix.dense_columns(), target.weights(settings.balances(learner)));
        let limits = TreeSettings {
            min_child: settings.penalty(learner, target.task) as usize,
            ..Default::default()
        };
        let random_thresholds = learner == Learner::ExtraTrees;
        let grow = |number: u64| {
            progress.check()?;
            let mut random = fastrand::Rng::with_seed(settings.seed.rotate_left(32) ^ number);
            let weights =
                if random_thresholds { weights.clone() } else { resample(&weights, &mut random) };
            let randomness =
                Randomness { random, columns: competing(matrix, target), random_thresholds };
            let mut tree = Grower::new(&columns, target, &weights, limits, Some(randomness)).grow();
            for node in &mut tree.nodes {
                node.value.drain(..node.value.len() - target.task.outputs());
                scale(&mut node.value, 1.0 / FOREST_SIZE as f32);
            }
            Ok((0, tree))
        };
        let trees = (0..FOREST_SIZE).into_par_iter().map(grow).collect::<Result<_>>()?;
        Ok(Self { intercepts: vec![0.0; target.task.outputs()], trees })
    }

    pub fn scores(&self, values: &[f32]) -> Vec<f32> {
        let mut scores = self.intercepts.clone();
        for (first, tree) in &self.trees {
            add_scaled(&mut scores[*first..], 1.0, &tree.nodes[tree.leaf(values)].value);
        }
        scores
    }

    /// Credits each split on the row's paths with the change in value that it brings.
    pub fn contributions(&self, values: &[f32], output: usize) -> Vec<(u32, f32)> {
        let mut credits = BTreeMap::new();
        for (first, tree) in &self.trees {
            let value = |node: usize| tree.nodes[node].value.get(output.checked_sub(*first)?);
            for (parent, child) in tree.path(values).zip(tree.path(values).skip(1)) {
                if let (Some(split), Some(before), Some(after)) =
                    (tree.nodes[parent].split, value(parent), value(child))
                {
                    *credits.entry(split.column as u32).or_default() += after - before;
                }
            }
        }
        credits.into_iter().collect()
    }
}

/// Breiman's defaults: the square root of the columns for classes, a third for regression. The
/// third is capped, or thousands of n-grams would take minutes.
fn competing(matrix: &Matrix, target: &Target) -> usize {
    let third = if target.task == Task::Continuous { (matrix.width() / 3).min(100) } else { 1 };
    matrix.width().isqrt().max(third)
}

/// The weights of a bootstrap sample.
fn resample(weights: &[f32], random: &mut fastrand::Rng) -> Vec<f32> {
    let mut sampled = vec![0.0; weights.len()];
    for _ in weights {
        let row = random.usize(..weights.len());
        sampled[row] += weights[row];
    }
    sampled
}
