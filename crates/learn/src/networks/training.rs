//! Trains a network with AdamW, and keeps the weights that did best on rows set aside.

use anyhow::Result;

use super::{Network, Noise};
use crate::linear::Loss;
use crate::vector::scale;
use crate::{Design, Folds, Job, Matrix, Target, Task};

const MOST_EPOCHS: usize = 50;
/// Training stops after this many epochs without a new best.
const PATIENCE: usize = 5;
const BATCH: usize = 32;
const LEARNING_RATE: f32 = 3e-3;
const DECAY_PER_PENALTY: f32 = 0.01;
/// One of this many folds is set aside.
const FOLDS: usize = 10;

impl Network {
    pub fn fit(job: Job, target: &Target) -> Result<Self> {
        let Job { learner, settings, design, progress } = job;
        let Design { matrix, groups, step, .. } = design;
        let (target, centre, spread) = target.standardised();
        let weights = target.weights(settings.balances(learner));
        let folds = Folds::new(std::slice::from_ref(&target), groups, FOLDS, settings.seed);
        let (mut training, set_aside) = folds.split(0);
        let mut network = Self::new(learner, matrix, step, target.task.outputs(), settings.seed);
        let mut optimiser = AdamW::new(
            network.weights.len(),
            settings.penalty(learner, target.task) * DECAY_PER_PENALTY,
        );
        let mut random = fastrand::Rng::with_seed(settings.seed);
        let mut noise = Noise::seeded(random.u64(..));
        let (mut best, mut lowest, mut best_epoch) = (network.clone(), f32::INFINITY, 0);
        for epoch in 0..MOST_EPOCHS {
            random.shuffle(&mut training);
            for batch in training.chunks(BATCH) {
                progress.check()?;
                for &row in batch {
                    network.add_gradient(
                        matrix.row(row),
                        &mut noise,
                        &mut optimiser.gradient,
                        |scores| {
                            Loss::Likelihood.slopes(target.task, target.values[row], scores);
                            scale(scores, weights[row] / batch.len() as f32);
                        },
                    );
                }
                optimiser.step(&mut network.weights);
            }
            let loss =
                set_aside.iter().map(|&row| weights[row] * network.loss(matrix, &target, row));
            let loss: f32 = loss.sum();
            if loss < lowest {
                (best, lowest, best_epoch) = (network.clone(), loss, epoch);
            } else if epoch >= best_epoch + PATIENCE {
                break;
            }
        }
        Ok(Self { centre, spread, ..best })
    }

    fn loss(&self, matrix: &Matrix, target: &Target, row: usize) -> f32 {
        let (mut errors, value) = (self.scores(matrix.row(row)), target.values[row]);
        Loss::Likelihood.slopes(target.task, value, &mut errors);
        let surprise = |error: f32| -(1.0 - error.abs()).max(1e-7).ln();
        match target.task {
            Task::Binary => surprise(errors[0]),
            Task::Classes(_) => surprise(errors[value as usize]),
            Task::Continuous => errors[0].powi(2),
        }
    }
}

struct AdamW {
    gradient: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
    decay: f32,
}

impl AdamW {
    fn new(size: usize, decay: f32) -> Self {
        let zeros = vec![0.0; size];
        Self { gradient: zeros.clone(), means: zeros.clone(), squares: zeros, steps: 0, decay }
    }

    /// Moves the weights against the gradient, and clears it.
    fn step(&mut self, weights: &mut [f32]) {
        self.steps += 1;
        let rate = LEARNING_RATE / (1.0 - 0.9f32.powi(self.steps));
        let unbias = (1.0 - 0.999f32.powi(self.steps)).recip();
        let shrink = (1.0 - LEARNING_RATE * self.decay).max(0.0);
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((weight, slope), (mean, square)) in
            weights.iter_mut().zip(&mut self.gradient).zip(moments)
        {
            // The tiny terms keep the moments of unused weights from turning subnormal, and slow.
            *mean = 0.9 * *mean + 0.1 * *slope + 1e-25;
            *square = 0.999 * *square + 0.001 * *slope * *slope + 1e-30;
            *weight = shrink * *weight - rate * *mean / ((*square * unbias).sqrt() + 1e-8);
            *slope = 0.0;
        }
    }
}
