//! The tables of player combinations and of matchups.

use onfloor_core::{PlayerId, PlayerRegistry};
use onfloor_model::Estimate;
use onfloor_render::{RecordBatch, TableBuilder};
use onfloor_stats::{LineupFilter, PlayerCombination, StintTotals};

use super::column_sets::{
    add_four_factor_columns, add_hidden_bound_columns, add_interval_columns, add_rating_columns,
};

/// Builds the table of `combinations`, with their totals and their shrunken estimates.
pub fn build_lineups_table(
    caption: String,
    combinations: &[PlayerCombination],
    players: &PlayerRegistry,
) -> RecordBatch {
    let mut table = TableBuilder::with_caption(caption, combinations);
    table
        .column("team", |row| row.team)
        .column("lineup", |row| {
            (!row.players.is_empty()).then(|| players.join_names(&row.players))
        });
    add_rating_columns(&mut table, |row| &row.totals);
    table
        .column("opposition", |row| row.strength.opposition)
        .decimals(1)
        .column("prior", |row| row.strength.prior)
        .decimals(1);
    add_interval_columns(&mut table, "estimate", |row| row.estimate);
    add_four_factor_columns(&mut table, |row| &row.totals);
    add_hidden_bound_columns(&mut table, "net", |row| row.net);
    table
        .column("player_ids", |row| {
            Vec::from_iter(row.players.iter().map(PlayerId::to_string)).join(" ")
        })
        .hide_by_default()
        .build()
}

/// Describes `filter` as the qualifier of a noun, such as ` of DEN with Nikola Jokić on`.
pub fn describe_lineup_filter(filter: &LineupFilter, players: &PlayerRegistry) -> String {
    let mut description = filter
        .team
        .map_or_else(String::new, |team| format!(" of {team}"));
    for (ids, state) in [(&filter.on, "on"), (&filter.off, "off")] {
        if !ids.is_empty() {
            description += &format!(" with {} {state}", players.join_names(ids));
        }
    }
    description
}

/// The one row of a matchup or of a comparison of two lineups.
pub struct MatchupRow {
    pub first: Vec<PlayerId>,
    pub second: Vec<PlayerId>,
    /// The expected margin of `first` per 100 possessions.
    pub margin: Estimate,
    /// For a matchup, the totals of `first` in the stints against `second`.
    pub head_to_head: Option<StintTotals>,
}

/// Builds the table of a matchup or of a comparison of two lineups.
pub fn build_matchup_table(
    caption: String,
    matchup: &MatchupRow,
    players: &PlayerRegistry,
) -> RecordBatch {
    let mut table = TableBuilder::with_caption(caption, std::slice::from_ref(matchup));
    table
        .column("players", |row| players.join_names(&row.first))
        .column("other", |row| players.join_names(&row.second));
    add_interval_columns(&mut table, "margin", |row| row.margin);
    table
        .column("probability", |row| {
            (row.margin.sd > 0.0).then(|| row.margin.compute_positive_probability())
        })
        .decimals(3);
    if let Some(totals) = &matchup.head_to_head {
        add_rating_columns(&mut table, |_| totals);
        add_four_factor_columns(&mut table, |_| totals);
    }
    table.build()
}
