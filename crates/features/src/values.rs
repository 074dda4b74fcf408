//! Named measurements, and the scaling that lets them stand beside n-grams.

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use traitlens_learn::Matrix;
use traitlens_progress::Bar;
use traitlens_stats::{Summary, is_constant, mean, present, sd};

use crate::Sample;

/// Counts have long tails, and one prolific author must not steer a fit.
const MOST_DEVIATIONS: f32 = 4.0;

/// NaN is a value that could not be measured.
pub struct Values {
    pub names: Vec<String>,
    pub rows: Vec<Vec<f32>>,
}

/// One sample's values, each with its name.
#[derive(Default)]
pub(crate) struct Sheet(Vec<(String, f64)>);

impl Sheet {
    pub fn names(self) -> Vec<String> {
        self.0.into_iter().map(|(name, _)| name).collect()
    }

    pub fn values(self) -> Vec<f32> {
        self.0.into_iter().map(|(_, value)| value as f32).collect()
    }

    pub fn add(&mut self, name: impl Into<String>, value: f64) {
        self.0.push((name.into(), if value.is_finite() { value } else { f64::NAN }));
    }

    /// The minimum, maximum, mean, median and spread of a value over documents.
    pub fn add_summary(&mut self, name: &str, values: impl Iterator<Item = f64>) {
        let all = Summary::of(&values.filter(|value| value.is_finite()).collect::<Vec<_>>());
        let parts = [
            ("min", all.min),
            ("max", all.max),
            ("mean", all.mean),
            ("median", all.median),
            ("sd", all.sd),
        ];
        parts.into_iter().for_each(|(part, value)| self.add(format!("{name}_{part}"), value));
    }
}

impl Values {
    /// `measure` must name the same values for every sample.
    pub(crate) fn of(
        samples: &[Sample],
        measure: impl Fn(&Sample) -> Sheet + Sync,
        bar: &Bar,
    ) -> Result<Self> {
        let names = measure(&Sample::default()).names();
        let row = |sample| {
            bar.advance(1)?;
            Ok(measure(sample).values())
        };
        Ok(Self { names, rows: samples.par_iter().map(row).collect::<Result<_>>()? })
    }
}

/// Gives the columns that vary equal shares of a total variance of one, as a row of TF-IDF has.
/// A missing value becomes the training mean.
#[derive(Clone, Serialize, Deserialize)]
pub struct Scaler {
    pub names: Vec<String>,
    /// For each column that is kept: its place, its mean and its standard deviation.
    columns: Vec<(usize, f32, f32)>,
}

impl Scaler {
    pub fn fit(values: &Values, rows: &[usize]) -> Self {
        let describe = |at: usize| {
            let column: Vec<f64> = rows.iter().map(|&row| values.rows[row][at].into()).collect();
            let column = present(&column);
            (column.len() > 1 && !is_constant(&column))
                .then(|| (at, mean(&column) as f32, sd(&column) as f32))
        };
        let columns: Vec<_> = (0..values.names.len()).filter_map(describe).collect();
        Self {
            names: columns.iter().map(|column| values.names[column.0].clone()).collect(),
            columns,
        }
    }

    /// How many of the first `count` values are kept.
    pub(crate) fn kept_among(&self, count: usize) -> usize {
        self.columns.partition_point(|column| column.0 < count)
    }

    pub fn apply(&self, values: &Values, rows: &[usize]) -> Matrix {
        let share = (self.columns.len() as f32).sqrt().recip();
        let scaled = |&row: &usize| {
            self.columns.iter().map(move |&(at, mean, sd)| {
                match (values.rows[row][at] - mean) / sd {
                    deviations if deviations.is_nan() => 0.0,
                    deviations => share * deviations.clamp(-MOST_DEVIATIONS, MOST_DEVIATIONS),
                }
            })
        };
        Matrix::from_dense(self.columns.len(), rows.iter().map(scaled))
    }
}
