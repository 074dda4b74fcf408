//! The losses of the linear models and the networks, by their derivatives.

use traitlens_stats::sigmoid;

use crate::Task;
use crate::vector::softmax;

#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    /// Half the squared error, with classes coded as -1 and 1.
    Squared,
    /// The squared hinge, as in liblinear; squared error for a continuous target.
    Hinge,
    /// Cross-entropy; half the squared error for a continuous target.
    Likelihood,
}

impl Loss {
    /// Replaces one row's scores by the loss's slope in each.
    pub fn slopes(self, task: Task, value: f32, scores: &mut [f32]) {
        if self == Self::Likelihood {
            expectations(task, scores);
        }
        for (output, score) in scores.iter_mut().enumerate() {
            let ideal = task.ideal(value, output);
            let sign = 2.0 * ideal - 1.0;
            *score = match (self, task) {
                (Self::Hinge, Task::Continuous) => 2.0 * (*score - ideal),
                (Self::Likelihood, _) | (_, Task::Continuous) => *score - ideal,
                (Self::Squared, _) => *score - sign,
                (Self::Hinge, _) => -2.0 * sign * (1.0 - sign * *score).max(0.0),
            };
        }
    }

    /// The second derivative along `direction`, from the slopes at the same place.
    pub fn curvature(self, task: Task, value: f32, slopes: &[f32], direction: &[f32]) -> f32 {
        let (mut mean, mut square) = (0.0, 0.0);
        for (output, (&slope, step)) in slopes.iter().zip(direction).enumerate() {
            let weight = match (self, task) {
                (Self::Hinge, _) => 2.0 * f32::from(slope != 0.0),
                (Self::Squared, _) | (_, Task::Continuous) => 1.0,
                (Self::Likelihood, _) => slope + task.ideal(value, output),
            };
            mean += weight * step;
            square += weight * step * step;
        }
        let is_probability = self == Self::Likelihood && task != Task::Continuous;
        if is_probability { (square - mean * mean).max(0.0) } else { square }
    }

    /// What turns a fitted score into a log-odds. The squared losses estimate 2p − 1, and twice
    /// that has the log-odds' slope at one half.
    pub(super) fn log_odds_factor(self, task: Task) -> f32 {
        if self == Self::Likelihood || task == Task::Continuous { 1.0 } else { 2.0 }
    }
}

fn expectations(task: Task, scores: &mut [f32]) {
    match task {
        Task::Binary => scores[0] = sigmoid(scores[0]),
        Task::Classes(_) => softmax(scores),
        Task::Continuous => {}
    }
}
