//! Tables of player ratings over time.

use onfloor_core::{Date, OffenseDefense, PlayerId, PlayerRegistry, Team};
use onfloor_model::{Estimate, PlayerRating};
use onfloor_render::{RecordBatch, TableBuilder};

/// One player's rating after one day.
#[derive(Clone, Copy)]
pub(crate) struct DailyRating {
    pub date: Date,
    pub player_id: PlayerId,
    pub team: Team,
    pub effects: OffenseDefense<f64>,
    pub net: Estimate,
}

impl DailyRating {
    /// Returns `None` if `rating` has no team or no net estimate.
    pub fn new(date: Date, rating: &PlayerRating) -> Option<DailyRating> {
        Some(DailyRating {
            date,
            player_id: rating.id,
            team: rating.team()?,
            effects: rating.effects,
            net: rating.net?,
        })
    }
}

/// One player's ratings on the first and the last day of a period.
pub(crate) struct RatingChange {
    pub first: DailyRating,
    pub last: DailyRating,
    /// The player's games after the first day, up to and including the last.
    pub game_count: u32,
}

impl RatingChange {
    pub fn compute_net_change(&self) -> f64 {
        self.last.net.mean - self.first.net.mean
    }
}

pub(crate) fn build_history_table(
    description: &str,
    rows: &[DailyRating],
    players: &PlayerRegistry,
) -> RecordBatch {
    let caption = format!(
        "forecast, after each day of {description}, in points per 100 possessions. Intervals are \
         95%."
    );
    TableBuilder::with_caption(caption, rows)
        .column("date", |row| row.date)
        .column("player_id", |row| row.player_id)
        .column("player", |row| players.get_display_name(row.player_id))
        .column("team", |row| row.team)
        .column("offense", |row| row.effects.offense)
        .column("defense", |row| row.effects.defense)
        .column("net", |row| row.net.mean)
        .column("net_low", |row| row.net.low)
        .column("net_high", |row| row.net.high)
        .build()
}

pub(crate) fn build_change_table(
    description: &str,
    rows: &[RatingChange],
    players: &PlayerRegistry,
) -> RecordBatch {
    let caption =
        format!("forecast, {description}: who rose and fell most, in points per 100 possessions.");
    TableBuilder::with_caption(caption, rows)
        .column("player_id", |row| row.last.player_id)
        .column("player", |row| players.get_display_name(row.last.player_id))
        .column("team", |row| row.last.team)
        .column("from", |row| row.first.date)
        .column("to", |row| row.last.date)
        .column("games", |row| row.game_count)
        .column("net_from", |row| row.first.net.mean)
        .column("net_to", |row| row.last.net.mean)
        .column("change", RatingChange::compute_net_change)
        .column("offense_change", |row| {
            row.last.effects.offense - row.first.effects.offense
        })
        .column("defense_change", |row| {
            row.last.effects.defense - row.first.effects.defense
        })
        .build()
}
