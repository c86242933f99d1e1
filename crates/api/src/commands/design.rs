//! Exports the design matrix that the regression models fit.

use onfloor_core::{Game, PlayerRegistry, Side};
use onfloor_model::{DesignMatrix, RatingTarget, TrainingFilter};
use onfloor_render::{RecordBatch, TableBuilder};
use onfloor_stats::PossessionFilter;
use onfloor_stints::Projection;

use crate::{
    error::Result,
    resolved_selection::{DefaultSeasons, ResolvedSelection, to_refs},
    selection::Selection,
    store::Store,
    teams::require_team,
};

/// A sparse matrix X with a row for each side of each stint. It has a column for each player's
/// offense, and then one for each player's defense. X times the ratings is their effect on `y`.
#[derive(Debug, Clone)]
pub struct ExportedDesign {
    /// For each row: `y`, the mean of its observations times 100; `weight`, their number;
    /// `squares`, their squared deviations from `y`; `home`, whether the offense is at home; and
    /// `game`, an index into `games`.
    pub rows: RecordBatch,
    /// Ten column indices for each row: five of the offense, whose entries are 1, and five of the
    /// defense, whose entries are −1.
    pub columns: Vec<i32>,
    /// The players, in the order of the columns.
    pub players: RecordBatch,
    /// The games.
    pub games: RecordBatch,
}

impl Store {
    /// Builds the design matrix that `apm`, `ridge` and `hier` fit to `target`, on the possessions
    /// of `selection` that pass `filter`.
    ///
    /// # Errors
    /// Fails if the store cannot be read, an opponent is not found, or no possession is selected.
    pub fn build_design_matrix(
        &self,
        selection: &Selection,
        target: RatingTarget,
        filter: &PossessionFilter,
    ) -> Result<ExportedDesign> {
        let resolved = ResolvedSelection::resolve(self, selection, DefaultSeasons::Latest)?;
        let is_filtered = !filter.is_unrestricted();
        let (players, games) = resolved.load_players_and_games(Projection {
            players: false,
            plays: is_filtered || target.requires_plays(),
            points_only: !is_filtered && target == RatingTarget::Points,
            ..Projection::ALL_EXCEPT_PLAYS
        })?;
        let game_refs = to_refs(&games);
        for &team in &filter.opponents {
            require_team(team, &game_refs, &resolved)?;
        }
        let training_filter = is_filtered.then_some(filter as &dyn TrainingFilter);
        let design = DesignMatrix::from_target(&game_refs, target, training_filter)?;
        let (columns, rows) = rayon::join(
            || collect_column_indices(&design),
            || build_rows_table(&design),
        );
        Ok(ExportedDesign {
            rows,
            columns,
            players: build_players_table(&design, &players),
            games: build_games_table(&games),
        })
    }
}

fn collect_column_indices(design: &DesignMatrix) -> Vec<i32> {
    let indices_by_row: Vec<_> = design
        .rows
        .iter()
        .map(|row| design.compute_column_indices(row).map(|index| index as i32))
        .collect();
    indices_by_row.into_flattened()
}

fn build_rows_table(design: &DesignMatrix) -> RecordBatch {
    TableBuilder::new(&design.rows)
        .column("y", |row| 100.0 * row.stats.sum / row.stats.count)
        .column("weight", |row| row.stats.count)
        .column("squares", |row| {
            1e4 * (row.stats.sum_of_squares - row.stats.sum.powi(2) / row.stats.count)
        })
        .column("home", |row| row.side == Side::Home)
        .column("game", |row| row.game_index)
        .build()
}

fn build_players_table(design: &DesignMatrix, players: &PlayerRegistry) -> RecordBatch {
    TableBuilder::new(&design.players)
        .column("player_id", |&(id, _)| id)
        .column("player", |&(id, _)| players.get_display_name(id))
        .column("possessions", |(_, exposure)| exposure.offense)
        .column("minutes", |(_, exposure)| exposure.seconds / 60.0)
        .build()
}

fn build_games_table(games: &[Game]) -> RecordBatch {
    TableBuilder::new(games)
        .column("game_id", |game| &game.header.id)
        .column("season", |game| game.season())
        .column("date", |game| game.header.date)
        .column("home_team", |game| game.header.teams.home)
        .column("away_team", |game| game.header.teams.away)
        .build()
}
