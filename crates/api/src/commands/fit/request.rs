//! The request of the command `fit`, and its validation.

use std::path::PathBuf;

use onfloor_model::{ModelCapabilities, RatingTarget};

use crate::{breakdown::Breakdown, error::RequestError, fitting::Fitting, group_key::GroupKey};

/// The request of [`Store::fit`](crate::Store::fit).
#[derive(Debug, Clone)]
pub struct FitRequest {
    /// The model and the games.
    pub fitting: Fitting,
    /// The statistic to rate: points, one of the four factors, or shots at the rim.
    pub target: RatingTarget,
    /// The possessions to fit. Each group is fitted separately.
    pub breakdown: Breakdown,
    /// Whether to reject, before fitting, a model that has no
    /// [diagnostics](crate::FitResult::to_diagnostics_table).
    pub needs_diagnostics: bool,
    /// Whether to reject a model that has only net ratings, as a
    /// [listing by offense or defense](crate::Listing::needs_offense_defense) must.
    pub needs_offense_defense: bool,
    /// Whether to retain the [draws](crate::FitResult::to_draws_table). The cache does not store
    /// those of a sampled model, so such a model is fitted again.
    pub needs_draws: bool,
    /// The Parquet file to write every draw to.
    pub draws_path: Option<PathBuf>,
}

impl From<Fitting> for FitRequest {
    /// Requests ratings of points, over all possessions.
    fn from(fitting: Fitting) -> Self {
        Self {
            fitting,
            target: RatingTarget::Points,
            breakdown: Breakdown::default(),
            needs_diagnostics: false,
            needs_offense_defense: false,
            needs_draws: false,
            draws_path: None,
        }
    }
}

impl FitRequest {
    /// Fails if the request is inconsistent, or exceeds the model's `capabilities`.
    pub(super) fn validate(&self, capabilities: ModelCapabilities) -> Result<(), RequestError> {
        let model = self.fitting.model.clone();
        let Breakdown { filter, group_by } = &self.breakdown;
        let selects_possessions = !filter.is_unrestricted()
            || group_by
                .iter()
                .any(|key| !matches!(key, GroupKey::Season | GroupKey::SeasonType));
        let writes_draws = self.draws_path.is_some();
        if self.target != RatingTarget::Points && !capabilities.per_possession {
            return Err(RequestError::TargetNotSupported {
                model,
                target: self.target,
            });
        }
        if selects_possessions && !capabilities.per_possession {
            return Err(RequestError::FilterNotSupported { model });
        }
        if filter.venue.is_some() || group_by.contains(&GroupKey::Venue) {
            return Err(RequestError::FitByVenue);
        }
        if (self.needs_diagnostics || writes_draws) && !capabilities.chains {
            return Err(RequestError::ModelNotSampled { model });
        }
        if self.needs_draws && !capabilities.intervals {
            return Err(RequestError::UncertaintyNotSupported { model });
        }
        if (self.needs_draws || writes_draws) && !group_by.is_empty() {
            return Err(RequestError::DrawsWithGroups);
        }
        Ok(())
    }
}
