//! P-values and critical values. A statistic that is NaN has a p-value of NaN.

use nalgebra::RealField;
use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor, Normal, StudentsT};

/// How many standard errors a 95% interval reaches to either side.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// What the hypothesis says of the first group against the second, or of a correlation against 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Tail {
    #[default]
    #[value(alias = "two-sided")]
    Two,
    Greater,
    Less,
}

impl Tail {
    /// The p-value of a statistic whose distribution is symmetric about zero.
    pub(crate) fn p(self, statistic: f64, chance_above: impl Fn(f64) -> f64) -> f64 {
        match self {
            _ if statistic.is_nan() => f64::NAN,
            Self::Two => (2.0 * chance_above(statistic.abs())).min(1.0),
            Self::Greater => chance_above(statistic),
            Self::Less => chance_above(-statistic),
        }
    }
}

/// The probability that has these log-odds.
pub fn sigmoid<F: RealField>(log_odds: F) -> F {
    (F::one() + (-log_odds).exp()).recip()
}

pub fn normal_p(z: f64, tail: Tail) -> f64 {
    tail.p(z, |z| Normal::standard().sf(z))
}

pub fn t_p(t: f64, df: f64, tail: Tail) -> f64 {
    StudentsT::new(0.0, 1.0, df).map_or(f64::NAN, |student| tail.p(t, |t| student.sf(t)))
}

pub fn chi_square_p(statistic: f64, df: f64) -> f64 {
    upper_tail(ChiSquared::new(df).ok(), statistic)
}

pub fn f_p(f: f64, df_above: f64, df_below: f64) -> f64 {
    upper_tail(FisherSnedecor::new(df_above, df_below).ok(), f)
}

fn upper_tail(distribution: Option<impl ContinuousCDF<f64, f64>>, statistic: f64) -> f64 {
    distribution.filter(|_| !statistic.is_nan()).map_or(f64::NAN, |curve| curve.sf(statistic))
}

/// How many standard errors a 95% interval reaches when they are themselves estimated.
pub(crate) fn t_95(df: f64) -> f64 {
    // statrs's inverse loses digits as df grows, where the Cornish-Fisher series gains them.
    if df > 2000.0 {
        return Z_95 + (Z_95.powi(3) + Z_95) / (4.0 * df);
    }
    StudentsT::new(0.0, 1.0, df).map_or(f64::NAN, |student| student.inverse_cdf(0.975))
}
