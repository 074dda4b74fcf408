//! Transforms and a learner, fitted together on training rows and on nothing else.

use std::borrow::Cow;
use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use traitlens_progress::Progress;

use crate::estimator::Estimator;
use crate::transforms::Transform;
use crate::tune::tune;
use crate::{Learner, Matrix, Projection, Scaling, Settings, Target, Task};

/// Training rows.
#[derive(Clone, Copy)]
pub struct Design<'a> {
    pub matrix: &'a Matrix,
    /// A number for each row. Rows with the same number are never split by an inner fold.
    pub groups: &'a [usize],
    /// The widths of the feature groups that lie side by side in the matrix.
    pub blocks: &'a [usize],
    /// For the CNN, the length of each of the vectors that a row is made of.
    pub step: usize,
}

impl Design<'_> {
    pub(crate) fn with_rows<T>(self, rows: &[usize], work: impl FnOnce(Design) -> T) -> T {
        let groups: Vec<usize> = rows.iter().map(|&row| self.groups[row]).collect();
        work(Design { matrix: &self.matrix.select_rows(rows), groups: &groups, ..self })
    }
}

/// What a learner weighs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// A column of the matrix that the pipeline is given.
    Column(usize),
    /// A direction of the truncated SVD.
    Component(usize),
}

/// What to fit, and on which rows.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub learner: Learner,
    pub settings: &'a Settings,
    pub design: Design<'a>,
    pub progress: &'a Progress,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pipeline {
    task: Task,
    transforms: Vec<Transform>,
    estimator: Estimator,
}

impl Pipeline {
    /// One pipeline for each target.
    pub fn fit(job: Job, targets: &[Target]) -> Result<Vec<Self>> {
        let Job { learner, settings, design, .. } = job;
        let is_labelled = |target: &Target| target.labelled_rows().len() > 1;
        ensure!(targets.iter().all(is_labelled), "a label has too few authors left to train on");
        let is_tuned = settings.tune && !matches!(learner, Learner::Majority | Learner::Stack);
        if !is_tuned && columns_to_keep(learner, settings, design.matrix).is_none() {
            return Self::fit_together(job, targets);
        }
        let fit_alone = |target: &[Target]| match is_tuned {
            true => {
                let best = tune(job, &target[0])?;
                Self::fit_together(Job { settings: &best, ..job }, target)
            }
            false => Self::fit_together(job, target),
        };
        let fitted: Vec<_> = targets.par_chunks(1).map(fit_alone).collect::<Result<_>>()?;
        Ok(fitted.into_iter().flatten().collect())
    }

    /// The targets share the transforms, so columns may be selected only for a lone target.
    fn fit_together(job: Job, targets: &[Target]) -> Result<Vec<Self>> {
        let Job { learner, settings, design, .. } = job;
        let (transforms, matrix) = fit_transforms(learner, settings, design.matrix, &targets[0]);
        let width = [matrix.width()];
        let blocks = if width[0] == design.matrix.width() { design.blocks } else { &width };
        let design = Design { matrix: &matrix, blocks, ..design };
        let estimators = Estimator::fit(Job { design, ..job }, targets)?;
        let assemble = |(estimator, target): (Estimator, &Target)| Self {
            task: target.task,
            transforms: transforms.clone(),
            estimator,
        };
        Ok(estimators.into_iter().zip(targets).map(assemble).collect())
    }

    fn transform<'a>(&self, matrix: &'a Matrix) -> Cow<'a, Matrix> {
        let apply =
            |matrix: Cow<Matrix>, transform: &Transform| Cow::Owned(transform.apply(&matrix));
        self.transforms.iter().fold(Cow::Borrowed(matrix), apply)
    }

    /// For each row, as many numbers as the task has outputs.
    pub fn predict(&self, matrix: &Matrix) -> Vec<Vec<f64>> {
        self.estimator.predict(&self.transform(matrix), self.task)
    }

    /// For each row, the `count` inputs that moved the given output most, and how far.
    pub fn reasons(
        &self,
        matrix: &Matrix,
        outputs: &[usize],
        count: usize,
    ) -> Vec<Vec<(Input, f32)>> {
        let matrix = self.transform(matrix);
        let explain = |(row, &output): (usize, &usize)| {
            let mut effects = self.estimator.contributions(&matrix, row, output);
            effects.retain(|&(_, effect)| effect != 0.0);
            effects.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
            let strongest = effects.into_iter().take(count);
            strongest.map(|(column, effect)| (self.input(column as usize), effect)).collect()
        };
        outputs.par_iter().enumerate().map(explain).collect()
    }

    /// For each output, how much each input moves it over these rows, and which way.
    pub fn strengths(&self, matrix: &Matrix) -> Vec<Vec<(Input, f32)>> {
        let matrix = self.transform(matrix);
        let of_output = |output| {
            let strengths = self.estimator.strengths(&matrix, output).into_iter().enumerate();
            strengths.map(|(column, strength)| (self.input(column), strength)).collect()
        };
        (0..self.task.outputs()).map(of_output).collect()
    }

    fn input(&self, column: usize) -> Input {
        let undo = |input, transform: &Transform| match (input, transform) {
            (Input::Column(at), Transform::Select(kept)) => Input::Column(kept[at] as usize),
            (Input::Column(at), Transform::Project(_)) => Input::Component(at),
            _ => input,
        };
        self.transforms.iter().rev().fold(Input::Column(column), undo)
    }
}

fn takes_transforms(learner: Learner) -> bool {
    learner != Learner::Majority && !learner.reads_sequences()
}

fn columns_to_keep(learner: Learner, settings: &Settings, matrix: &Matrix) -> Option<usize> {
    let limit = learner.column_limit().filter(|_| settings.svd.is_none());
    let count = settings.select.map(NonZeroUsize::get).or(limit);
    count.filter(|&count| count < matrix.width() && takes_transforms(learner))
}

/// Selection, scaling and SVD, in that order, and the matrix after them.
fn fit_transforms<'a>(
    learner: Learner,
    settings: &Settings,
    matrix: &'a Matrix,
    target: &Target,
) -> (Vec<Transform>, Cow<'a, Matrix>) {
    type Step<'a> = &'a dyn Fn(&Matrix) -> Option<Transform>;
    let steps: [Step; 4] = [
        &|matrix| {
            let count = columns_to_keep(learner, settings, matrix)?;
            Some(Transform::selection(matrix, target, settings.select_by, count))
        },
        &|matrix| Some(Transform::scaling(matrix, settings.scale?)),
        &|matrix| Some(Transform::Project(Projection::svd(matrix, settings.svd?.get()))),
        // Naive Bayes takes its input as counts, which cannot be negative.
        &|matrix| {
            let is_needed = learner.is_bayes() && matrix.has_negatives();
            is_needed.then(|| Transform::scaling(matrix, Scaling::Quantile))
        },
    ];
    let (mut transforms, mut matrix) = (Vec::new(), Cow::Borrowed(matrix));
    for step in steps.iter().filter(|_| takes_transforms(learner)) {
        if let Some(transform) = step(&matrix) {
            matrix = Cow::Owned(transform.apply(&matrix));
            transforms.push(transform);
        }
    }
    (transforms, matrix)
}
