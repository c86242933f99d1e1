//! Describes a fit for the caption of its tables.

use onfloor_core::{Game, SeasonRange};
use onfloor_model::{Fit, Model, TrainingData};

use crate::selection::Selection;

/// A fit with its description.
pub struct DescribedFit {
    /// The fit.
    pub fit: Fit,
    /// The model and the games, such as `hier, 2022-23`.
    pub description: String,
}

/// Describes the fit of `model` to `data`, which has the season type and dates of `selection`.
pub fn describe_fit(
    model_name: &str,
    model: &dyn Model,
    data: TrainingData<'_>,
    selection: &Selection,
) -> String {
    let horizon = data.horizon;
    let get_season = |game: Option<&&Game>| game.map_or(horizon, |game| game.season());
    let mut games = selection.describe_games(SeasonRange {
        first: get_season(data.games.first()),
        last: get_season(data.games.last()),
    });
    if let Some(filter) = data.filter {
        games += &filter.to_string();
    }
    if data.prior.is_some() {
        return format!("{model_name} with a prior, {games}");
    }
    if !model.requirements().earlier_seasons {
        return format!("{model_name}, {games}");
    }
    let last_game = data
        .get_last_season_games()
        .iter()
        .map(|game| (game.season(), game.header.date))
        .max();
    match last_game {
        Some((season, Some(date))) if season == horizon => {
            format!("{model_name} after {date}, for the rest of {horizon}, from {games}")
        }
        Some((season, None)) if season == horizon => {
            format!("{model_name} for the rest of {horizon}, from {games}")
        }
        _ => format!("{model_name} for {horizon}, from {games}"),
    }
}
