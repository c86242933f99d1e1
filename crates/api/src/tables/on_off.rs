//! The table of a team's statistics with players on the floor and off it.

use std::collections::BTreeMap;

use onfloor_core::{PlayerId, PlayerRegistry, Season, Team};
use onfloor_model::Estimate;
use onfloor_render::{RecordBatch, TableBuilder};
use onfloor_stats::{LuckAdjustedTotals, NetRatingNoise, OnOffCombination, OnOffSplit};

use super::column_sets::{
    add_four_factor_columns, add_hidden_bound_columns, add_interval_columns, add_rating_columns,
};

/// The season of a pooled row, and its team if it pools several.
const POOLED_LABEL: &str = "all";

/// The on/off totals of one team's season, or of all seasons pooled, in one group of a breakdown.
pub struct TeamSplit {
    pub group_index: usize,
    pub season: Option<Season>,
    pub team: Option<Team>,
    totals: OnOffSplit<LuckAdjustedTotals>,
}

/// Builds a split for each season and team, and a pooled one if there are several.
pub fn build_team_splits(
    group_index: usize,
    totals_by_season: BTreeMap<(Season, Team), OnOffSplit<LuckAdjustedTotals>>,
) -> Vec<TeamSplit> {
    let mut splits: Vec<TeamSplit> = totals_by_season
        .into_iter()
        .map(|((season, team), totals)| TeamSplit {
            group_index,
            season: Some(season),
            team: Some(team),
            totals,
        })
        .collect();
    if let [first, others @ ..] = &splits[..]
        && !others.is_empty()
    {
        let mut totals = first.totals.clone();
        for split in others {
            totals.merge(&split.totals);
        }
        let team = first
            .team
            .filter(|_| others.iter().all(|split| split.team == first.team));
        splits.push(TeamSplit {
            group_index,
            season: None,
            team,
            totals,
        });
    }
    splits
}

/// One combination of players on and off the floor in one split.
pub struct OnOffRow<'a> {
    pub split: &'a TeamSplit,
    combination: OnOffCombination<'a, LuckAdjustedTotals>,
}

impl OnOffRow<'_> {
    /// Subtracts from this row's statistic that of the row in which only the first player differs
    /// by being off the floor. The result is NaN if there is no such row.
    fn compute_difference(&self, estimate: impl Fn(&LuckAdjustedTotals) -> Estimate) -> Estimate {
        match self.combination.without_first {
            Some(off_totals) => estimate(self.combination.sum).subtract(estimate(off_totals)),
            None => Estimate::from_exact_value(f64::NAN),
        }
    }
}

/// Builds a row for each combination of each of `splits`.
pub fn build_on_off_rows(splits: &[TeamSplit]) -> Vec<OnOffRow<'_>> {
    splits
        .iter()
        .flat_map(|split| {
            split
                .totals
                .iter_combinations()
                .map(move |combination| OnOffRow { split, combination })
        })
        .collect()
}

fn format_player_column(player_index: usize) -> String {
    match player_index {
        0 => "player".into(),
        1 => "team_mate".into(),
        _ => format!("team_mate_{player_index}"),
    }
}

fn format_caption(description: &str, ids: &[PlayerId], players: &PlayerRegistry) -> String {
    let first_name = players.get_display_name(ids[0]);
    let mut names = first_name.clone();
    for (index, &id) in ids.iter().enumerate().skip(1) {
        names += &format!(
            ", {} ({})",
            players.get_display_name(id),
            format_player_column(index)
        );
    }
    format!(
        "{names}; {description}. The team's points per 100 possessions, scored and allowed, with \
         95% intervals.\n`on_off` is the net rating less that with {first_name} off. `no_luck` \
         gives each three and free throw its shooter's usual worth."
    )
}

/// Appends a column for each player's state. With more than two players, those are hidden in favor
/// of one column that names the players on the floor.
fn add_player_columns(
    table: &mut TableBuilder<'_, OnOffRow<'_>>,
    ids: &[PlayerId],
    players: &PlayerRegistry,
) {
    let lists_names = ids.len() > 2;
    for index in 0..ids.len().max(2) {
        table.column(format_player_column(index), |row| {
            row.combination
                .on
                .get(index)
                .map(|&is_on| if is_on { "on" } else { "off" })
        });
        if lists_names {
            table.hide_by_default();
        }
    }
    if lists_names {
        let short_names = players.build_short_names(ids.iter().copied());
        table.column("on_floor", |row| {
            let names: Vec<&str> = ids
                .iter()
                .zip(&row.combination.on)
                .filter(|(_, is_on)| **is_on)
                .map(|(id, _)| short_names[id].as_str())
                .collect();
            if names.is_empty() {
                "none of them".into()
            } else {
                names.join(", ")
            }
        });
    }
}

/// Builds the table of `rows`. The column `player` is the state of the first of `ids`, and
/// `team_mate`, `team_mate_2` and so on are those of the others.
pub fn build_on_off_table(
    description: &str,
    ids: &[PlayerId],
    rows: &[OnOffRow<'_>],
    noise: NetRatingNoise,
    players: &PlayerRegistry,
) -> RecordBatch {
    let mut table = TableBuilder::with_caption(format_caption(description, ids, players), rows);
    table
        .column("season", |row| {
            row.split
                .season
                .map_or(POOLED_LABEL.into(), |season| season.to_string())
        })
        .column("team", |row| {
            row.split
                .team
                .map_or(POOLED_LABEL.into(), |team| team.to_string())
        });
    add_player_columns(&mut table, ids, players);
    add_rating_columns(&mut table, |row| &row.combination.sum.totals);
    table
        .column("net_low", |row| noise.estimate_net(row.combination.sum).low)
        .decimals(1)
        .column("net_high", |row| {
            noise.estimate_net(row.combination.sum).high
        })
        .decimals(1);
    add_interval_columns(&mut table, "on_off", |row| {
        row.compute_difference(|totals| noise.estimate_net(totals))
    });
    let compute_adjusted_difference = |row: &OnOffRow<'_>| {
        row.compute_difference(|totals| noise.estimate_luck_adjusted_net(totals))
    };
    table
        .column("on_off_no_luck", |row| {
            compute_adjusted_difference(row).mean
        })
        .decimals(1);
    add_hidden_bound_columns(&mut table, "on_off_no_luck", compute_adjusted_difference);
    table
        .column("net_no_luck", |row| {
            noise.estimate_luck_adjusted_net(row.combination.sum).mean
        })
        .decimals(1)
        .hide_by_default();
    add_four_factor_columns(&mut table, |row| &row.combination.sum.totals);
    table.build()
}
