//! The part of a request that specifies a fit.

use crate::{selection::Selection, user_tables::UserTable};

/// The seed of every request that does not set one.
pub const DEFAULT_SEED: u64 = 1;

/// The model, games, prior and seed of a fit.
#[derive(Debug, Clone)]
pub struct Fitting {
    /// The model's name, from [`MODELS`](crate::MODELS).
    pub model: String,
    /// The games to fit.
    pub selection: Selection,
    /// For `ridge` and `hier`, a table of ratings to shrink toward instead of zero.
    pub prior: Option<UserTable>,
    /// The random seed. A seed produces the same result on any number of threads.
    pub seed: u64,
}

impl Fitting {
    /// Specifies a fit of `model` to the latest regular season, with no prior.
    pub fn new(model: &str) -> Self {
        Self {
            model: model.into(),
            selection: Selection::default(),
            prior: None,
            seed: DEFAULT_SEED,
        }
    }
}
