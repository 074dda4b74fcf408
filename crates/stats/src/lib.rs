//! Statistics as pure functions on slices.
//!
//! Inputs hold no missing values: drop those first with [`present`] or [`complete_pairs`]. A
//! statistic that the data do not define (too few values, a constant column) is `None`. Every
//! interval is a two-sided 95% interval.

mod agreement;
mod auc;
mod correction;
mod correlation;
mod counts;
mod describe;
mod distributions;
mod estimate;
mod rank_tests;
mod ranks;
mod regression;
mod t_test;

pub use agreement::{Level, PairAgreement, krippendorff_alpha, pair_agreement};
pub use auc::{auc, auc_estimate, roc_curve};
pub use correction::Correction;
pub use correlation::{Correlation, Steiger, pearson, spearman, spearman_brown, steiger};
pub use counts::{ChiSquare, TwoProportions, chi_square, two_proportions};
pub use describe::{
    Summary, complete_pairs, is_constant, mean, median, present, quantile, sd, sorted, variance,
};
pub use distributions::{Tail, Z_95, chi_square_p, f_p, normal_p, sigmoid, t_p};
pub use estimate::{Estimate, bootstrap, mean_estimate, proportion};
pub use rank_tests::{
    KruskalWallis, MannWhitney, kruskal_wallis, mann_whitney, mann_whitney_monte_carlo,
};
pub use ranks::ranks;
pub use regression::{Change, Coefficient, Regression, RegressionError, regress};
pub use t_test::{TTest, Variances, t_test};
