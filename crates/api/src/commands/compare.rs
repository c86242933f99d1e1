//! The command `compare` for two players.

use onfloor_model::{FitOptions, UncertaintyOutput};
use onfloor_render::RecordBatch;

use crate::{
    error::{DataError, Result},
    fit_description::DescribedFit,
    fitting::Fitting,
    name_search::{ensure_distinct, find_player},
    resolved_selection::{DefaultSeasons, ResolvedSelection},
    store::Store,
    tables::fit::build_comparison_table,
};

impl Store {
    /// Computes the probability that the net rating of `player` exceeds that of `other_player`.
    /// Each is a name or an id.
    ///
    /// # Errors
    /// Fails if the model estimates no uncertainty, no game is selected, the fit fails, or the
    /// names do not match two different players with a determined rating.
    pub fn compare_players(
        &self,
        player: &str,
        other_player: &str,
        fitting: &Fitting,
    ) -> Result<RecordBatch> {
        let configured = self.create_model_with_intervals(&fitting.model)?;
        let resolved =
            ResolvedSelection::resolve(self, &fitting.selection, DefaultSeasons::Latest)?;
        let players = resolved.load_players()?;
        let configured =
            self.attach_prior(configured, fitting.prior.as_ref(), &resolved, &players)?;
        let options = FitOptions::new(fitting.seed).with_uncertainty(UncertaintyOutput::Draws);
        let DescribedFit { fit, description } =
            self.fit_selection(&resolved, &configured, &players, options)?;
        let find_rated_player = |query: &str| {
            let id = find_player(&players, query, |id| fit.find_rating(id).is_some())?;
            if fit.find_rating(id).and_then(|rating| rating.net).is_none() {
                return Err(DataError::RatingUndetermined {
                    model: configured.name.into(),
                    player: players.get_display_name(id),
                });
            }
            Ok(id)
        };
        let first_id = find_rated_player(player)?;
        let second_id = find_rated_player(other_player)?;
        ensure_distinct(&[first_id], second_id, &players)?;
        Ok(build_comparison_table(
            &description,
            &fit,
            &players,
            first_id,
            second_id,
        ))
    }
}
