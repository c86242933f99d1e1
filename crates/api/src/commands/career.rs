//! The career report of the command `player`: one player's forecast after each season.

use onfloor_core::{SeasonRange, group_by_season};
use onfloor_model::FitOptions;
use onfloor_render::RecordBatch;
use onfloor_stints::Projection;

use crate::{
    error::Result,
    fitting::DEFAULT_SEED,
    name_search::find_player,
    resolved_selection::{DefaultSeasons, ResolvedSelection, to_refs},
    selection::Selection,
    store::Store,
    tables::career::build_career_table,
};

/// The request of [`Store::compute_career`].
#[derive(Debug, Clone)]
pub struct CareerRequest {
    /// The player's name or id.
    pub player: String,
    /// The games. The default is every season.
    pub selection: Selection,
}

impl Store {
    /// Computes a player's forecast, with its components, after each season in which he played.
    ///
    /// As for a fit of `forecast`, a single season selects the end of the career, and a range
    /// selects all of it. Each row is based on all games up to its season, selected or not.
    ///
    /// # Errors
    /// Fails if the store cannot be read, no game is selected, or the player is not found.
    pub fn compute_career(&self, request: &CareerRequest) -> Result<RecordBatch> {
        let resolved = ResolvedSelection::resolve(self, &request.selection, DefaultSeasons::All)?;
        let configured = self.create_model("forecast")?;
        let players = resolved.load_players()?;
        let requirements = configured.model.requirements();
        let games = resolved.load_games_in_seasons(
            |season| requirements.includes_season(resolved.requested_seasons, season),
            Projection::HEADERS,
        )?;
        let season_ranges: Vec<SeasonRange> = group_by_season(&to_refs(&games))
            .map(|(season, _)| SeasonRange::from_season(season))
            .collect();
        let fits = self.fit_season_ranges(
            &resolved.without_start_date(),
            &configured,
            &season_ranges,
            &players,
            FitOptions::new(DEFAULT_SEED),
        )?;
        let forecasts: Vec<_> = season_ranges
            .iter()
            .zip(&fits)
            .map(|(range, described)| (range.last, &described.fit))
            .collect();
        let has_played = |id| {
            forecasts.iter().any(|(_, fit)| {
                fit.find_rating(id)
                    .is_some_and(|rating| rating.exposure.seconds > 0.0)
            })
        };
        let is_rated = |id| {
            has_played(id)
                || forecasts
                    .last()
                    .is_some_and(|(_, fit)| fit.find_rating(id).is_some())
        };
        // Players with games come first, so that a draft pick never makes a surname ambiguous.
        let id = find_player(&players, &request.player, has_played)
            .or_else(|_| find_player(&players, &request.player, is_rated))?;
        Ok(build_career_table(
            &forecasts,
            id,
            &players,
            resolved.league(),
        ))
    }
}
