//! Draws result tables as SVG charts.

use std::collections::BTreeMap;

use onfloor_core::GameId;
use onfloor_render::{
    RecordBatch,
    charts::{Chart, draw_rating_history, draw_rmse_differences, draw_rotation, draw_top_ratings},
    transform::filter_rows,
};
use onfloor_stints::Projection;
use onfloor_stints::tables::read_scoring_plays;

use crate::{
    error::{DataError, RequestError, Result},
    store::Store,
};

/// The maximum number of rows in a chart of ratings.
const MAX_RATING_ROWS: usize = 200;

/// Draws `table`, which has the columns `player`, `net`, `net_low` and `net_high`.
///
/// # Errors
/// Fails if `table` is empty, has more than 200 rows, or lacks a column.
pub fn plot_ratings(table: &RecordBatch) -> Result<Chart> {
    let row_count = table.num_rows();
    if row_count > MAX_RATING_ROWS {
        return Err(RequestError::TooManyChartRows {
            row_count,
            max_count: MAX_RATING_ROWS,
        }
        .into());
    }
    let chart = draw_top_ratings("Net ratings, with 95% intervals".into(), table);
    Ok(chart
        .filter(|_| row_count > 0)
        .ok_or(DataError::EmptyChart)?)
}

/// Draws `table`, which is from [`Store::compute_rating_history`].
///
/// # Errors
/// Fails unless `table` has dated ratings of one to six players.
pub fn plot_history(table: &RecordBatch) -> Result<Chart> {
    let title = "Net rating after each day, with its 95% interval".into();
    Ok(draw_rating_history(title, table).ok_or(RequestError::InvalidHistoryChartTable)?)
}

/// Draws one `measure` of the table `scores`, pooled over seasons. The default measure is `net`, or
/// `game` if the table has no team scores.
///
/// # Errors
/// Fails if `scores` has no pooled row of `measure` with a difference from the baseline.
pub fn plot_comparison(scores: &RecordBatch, measure: Option<&str>) -> Result<Chart> {
    let has_team_scores = filter_rows(scores, "measure", |value| value == "net").num_rows() > 0;
    let measure = measure.unwrap_or(if has_team_scores { "net" } else { "game" });
    let pooled_scores = filter_rows(scores, "season", |value| value == "all");
    let measure_scores = filter_rows(&pooled_scores, "measure", |value| value == measure);
    if measure_scores.num_rows() == 0 {
        return Err(DataError::MeasureNotFound {
            measure: measure.into(),
        }
        .into());
    }
    let title = format!("Error in `{measure}`, less the baseline's, with paired 95% intervals");
    Ok(draw_rmse_differences(title, &measure_scores).ok_or(DataError::EmptyChart)?)
}

impl Store {
    /// Draws when each player was on the floor in the game `game_id`, over the running margin.
    ///
    /// # Errors
    /// Fails if the store cannot be read, or has no stints of the game.
    pub fn plot_rotations(&self, game_id: &GameId) -> Result<Chart> {
        let reader = self.open_cutoff_reader()?;
        let projection = Projection {
            possessions: false,
            ..Projection::ALL_EXCEPT_PLAYS
        };
        let games = reader.load_games(|season| season == game_id.season(), projection)?;
        let game = games
            .iter()
            .find(|game| game.header.id == *game_id && !game.stints.is_empty())
            .ok_or_else(|| DataError::NoStints {
                game_id: game_id.clone(),
            })?;
        let scoring_plays = BTreeMap::from_iter(
            reader
                .store_reader
                .query_events(game_id.season(), read_scoring_plays)?,
        );
        let game_plays = scoring_plays.get(game_id).map_or(&[][..], Vec::as_slice);
        let players = reader.store_reader.load_players()?;
        Ok(draw_rotation(game, game_plays, &players).ok_or(DataError::EmptyChart)?)
    }
}
