//! A grid search in folds of the training rows.

use std::num::NonZeroUsize;

use anyhow::Result;

use crate::{Folds, Job, Learner, Pipeline, Settings, Target, Task};

const FOLDS: usize = 3;

/// The settings with the best mean AUC or r. Ties go to those that were given.
pub fn tune(job: Job, target: &Target) -> Result<Settings> {
    let Job { learner, settings, design, .. } = job;
    let folds = Folds::new(std::slice::from_ref(target), design.groups, FOLDS, settings.seed);
    let mut grid: Vec<(Settings, f64)> =
        grid(learner, settings, target.task).map(|one| (one, 0.0)).collect();
    for (training, test) in (0..FOLDS).map(|fold| folds.split(fold)) {
        let (known, unseen) = ([target.select(&training)], design.matrix.select_rows(&test));
        design.with_rows(&training, |design| -> Result<()> {
            for (candidate, total) in &mut grid {
                let predictions =
                    Pipeline::fit(Job { settings: candidate, design, ..job }, &known)?[0]
                        .predict(&unseen);
                *total += target.select(&test).ranking_score(&predictions).unwrap_or(0.0);
            }
            Ok(())
        })?;
    }
    let best = grid.into_iter().min_by(|a, b| b.1.total_cmp(&a.1));
    Ok(best.map_or_else(|| settings.clone(), |(best, _)| best))
}

fn grid(learner: Learner, settings: &Settings, task: Task) -> impl Iterator<Item = Settings> {
    let factors: &[f32] = match learner {
        Learner::Forest | Learner::ExtraTrees => &[1.0, 5.0, 20.0],
        Learner::Boosting | Learner::Mlp | Learner::Cnn | Learner::Lstm => &[1.0, 10.0, 100.0],
        _ => &[1.0, 0.01, 0.1, 10.0, 100.0],
    };
    let counts = match settings.select.map(NonZeroUsize::get) {
        Some(count) => {
            [count, count.div_ceil(4), count.saturating_mul(4)].map(NonZeroUsize::new).to_vec()
        }
        None => vec![None],
    };
    counts.into_iter().flat_map(move |select| {
        factors.iter().map(move |factor| Settings {
            penalty: Some(settings.penalty(learner, task) * factor),
            select,
            tune: false,
            ..settings.clone()
        })
    })
}
