//! Learners and transforms on a sparse matrix. Nothing here knows about text or files.

mod estimator;
mod folds;
mod linear;
mod matrix;
mod networks;
mod pipeline;
mod settings;
mod target;
mod topics;
mod transforms;
mod trees;
mod tune;
mod vector;

pub use folds::Folds;
pub use matrix::{Matrix, Moments, Row};
pub use pipeline::{Design, Input, Job, Pipeline};
pub use settings::{ClassWeights, Learner, Scaling, SelectionTest, Settings};
pub use target::{Target, Task};
pub use topics::Topics;
pub use transforms::{Association, Projection, associations};
pub use trees::{Node, Split, Tree, TreeSettings};
