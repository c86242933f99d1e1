//! `index.html`: the current ratings, their largest recent changes, and the next games.

use std::collections::BTreeMap;

use onfloor_api::Result;
use onfloor_core::{Date, Game, GameId, HomeAway, PlayerId, Team};
use onfloor_model::PlayerRating;
use serde::Serialize;

use crate::site::{
    context::SiteContext,
    forecast_history::{CurrentForecast, ForecastHistory, PregamePrediction},
    leaderboard::Leaderboard,
    templates::TemplateVariables,
    writer::SiteWriter,
};

/// The maximum number of rating changes listed in each direction.
const MAX_RATING_CHANGES: usize = 5;

#[derive(Serialize)]
struct SlateGame {
    id: Option<GameId>,
    teams: HomeAway<Team>,
    score: Option<HomeAway<u16>>,
    /// The predicted home margin.
    margin: f64,
    home_win_probability: f64,
}

/// The games of one day, with their predictions.
#[derive(Serialize)]
struct GameSlate {
    is_upcoming: bool,
    date: Option<Date>,
    games: Vec<SlateGame>,
}

#[derive(Serialize)]
struct PredictionAccuracy {
    game_count: usize,
    /// The number of games that the predicted winner won.
    correct_count: usize,
    /// The mean absolute error of the predicted margins.
    mean_absolute_error: f64,
}

#[derive(Serialize)]
struct RatingChangeRow {
    id: PlayerId,
    name: String,
    team: Option<Team>,
    net: f64,
    change: f64,
}

#[derive(Default, Serialize)]
struct LargestRatingChanges {
    start_date: Option<Date>,
    increases: Vec<RatingChangeRow>,
    decreases: Vec<RatingChangeRow>,
}

pub fn write_page(
    context: &SiteContext<'_>,
    history: &ForecastHistory<'_>,
    writer: &SiteWriter,
) -> Result<()> {
    let current = &history.current;
    let predicted_games: Vec<(&Game, PregamePrediction)> = current
        .games
        .iter()
        .filter_map(|&game| Some((game, history.find_prediction(game)?)))
        .collect();
    let slate = build_upcoming_slate(context)?
        .unwrap_or_else(|| build_past_slate(current.last_game_date, &predicted_games));
    let single_season_models: Vec<&String> = context
        .iter_rated_seasons()
        .next_back()
        .into_iter()
        .flat_map(|(season_fits, _)| &season_fits.fits)
        .filter(|(_, fit)| fit.target_season.is_none())
        .map(|(model_name, _)| model_name)
        .collect();
    let leaderboard = Leaderboard::new(context, &current.fit, current.season, &BTreeMap::new());
    let variables = TemplateVariables::default()
        .with_variable("season", current.season)
        .with_variable("target_season", current.fit.target_season)
        .with_variable("as_of_date", current.last_game_date)
        .with_variable("leaderboard", leaderboard)
        .with_variable("models", single_season_models)
        .with_variable("slate", slate)
        .with_variable("accuracy", compute_accuracy(&predicted_games))
        .with_variable("rating_changes", find_largest_changes(context, current));
    Ok(writer.write_page("index.html", "index.html", variables)?)
}

/// Returns the next day of the schedule, or `None` if no game is scheduled.
fn build_upcoming_slate(context: &SiteContext<'_>) -> Result<Option<GameSlate>> {
    let slate = context.view.predict_next_games()?.map(|rows| GameSlate {
        is_upcoming: true,
        date: rows.first().and_then(|row| row.matchup.context.date),
        games: rows
            .iter()
            .map(|row| SlateGame {
                id: row.id.clone(),
                teams: row.matchup.teams,
                score: None,
                margin: row.prediction.margin(),
                home_win_probability: row.prediction.compute_home_win_probability(),
            })
            .collect(),
    });
    Ok(slate)
}

fn build_past_slate(
    date: Option<Date>,
    predicted_games: &[(&Game, PregamePrediction)],
) -> GameSlate {
    let games = predicted_games
        .iter()
        .filter(|(game, _)| game.header.date == date)
        .map(|(game, prediction)| SlateGame {
            id: Some(game.header.id.clone()),
            teams: game.header.teams,
            score: Some(game.header.score),
            margin: prediction.margin,
            home_win_probability: prediction.home_win_probability,
        })
        .collect();
    GameSlate {
        is_upcoming: false,
        date,
        games,
    }
}

fn compute_accuracy(predicted_games: &[(&Game, PregamePrediction)]) -> PredictionAccuracy {
    let game_count = predicted_games.len();
    let mut correct_count = 0;
    let mut mean_absolute_error = 0.0;
    for (game, prediction) in predicted_games {
        let margin = f64::from(game.header.score.home) - f64::from(game.header.score.away);
        correct_count += usize::from((prediction.margin >= 0.0) == (margin > 0.0));
        mean_absolute_error += (prediction.margin - margin).abs() / game_count as f64;
    }
    PredictionAccuracy {
        game_count,
        correct_count,
        mean_absolute_error,
    }
}

/// Returns the largest changes in net rating among the players with a game in `current.window`.
fn find_largest_changes(
    context: &SiteContext<'_>,
    current: &CurrentForecast<'_>,
) -> LargestRatingChanges {
    let Some(window) = &current.window else {
        return LargestRatingChanges::default();
    };
    let build_row = |rating: &PlayerRating| {
        let start_index = window
            .start_ratings
            .binary_search_by_key(&rating.id, |start| start.id)
            .ok()?;
        Some(RatingChangeRow {
            id: rating.id,
            name: context.players.get_display_name(rating.id),
            team: rating.team(),
            net: current.fit.find_rating(rating.id)?.effects.net(),
            change: rating.effects.net() - window.start_ratings[start_index].effects.net(),
        })
    };
    let (mut increases, mut decreases): (Vec<_>, Vec<_>) = window
        .end_ratings
        .iter()
        .filter(|rating| {
            rating
                .last_appearance
                .is_some_and(|last| last.date > Some(window.start_date))
        })
        .filter_map(build_row)
        .partition(|row| row.change > 0.0);
    for rows in [&mut increases, &mut decreases] {
        rows.sort_by(|a, b| b.change.abs().total_cmp(&a.change.abs()));
        rows.truncate(MAX_RATING_CHANGES);
    }
    LargestRatingChanges {
        start_date: Some(window.start_date),
        increases,
        decreases,
    }
}
