//! Tables of game predictions.

use onfloor_core::{GameId, League, PlayerRegistry, Side};
use onfloor_model::{GamePrediction, Matchup, PlayerProjection, Z90};
use onfloor_render::{RecordBatch, TableBuilder};

/// One predicted game.
#[derive(Debug, Clone)]
pub struct PredictionRow {
    /// The game's id, or `None` for a hypothetical game.
    pub id: Option<GameId>,
    /// The input of the prediction.
    pub matchup: Matchup,
    /// The model's prediction.
    pub prediction: GamePrediction,
}

pub(crate) fn build_game_table(description: &str, rows: &[PredictionRow]) -> RecordBatch {
    let caption = format!("{description}. The margin is home less away, with a 90% interval.");
    let get_half_width = |row: &PredictionRow| Z90 * row.prediction.distribution.margin_sd;
    let mut table = TableBuilder::with_caption(caption, rows);
    table
        .column("game_id", |row| row.id.as_ref())
        .column("date", |row| row.matchup.context.date)
        .column("home", |row| row.matchup.teams.home)
        .column("away", |row| row.matchup.teams.away)
        .column("margin", |row| row.prediction.margin())
        .decimals(1)
        .column("total", |row| row.prediction.total())
        .decimals(1)
        .column("home_win_probability", |row| {
            row.prediction.compute_home_win_probability()
        })
        .decimals(3)
        .column("margin_low", |row| {
            row.prediction.margin() - get_half_width(row)
        })
        .decimals(1)
        .column("margin_high", |row| {
            row.prediction.margin() + get_half_width(row)
        })
        .decimals(1)
        .column("margin_sd", |row| row.prediction.distribution.margin_sd)
        .hide_by_default();
    for side in Side::BOTH {
        table
            .column(format!("{side}_strength"), |row| {
                row.prediction.compute_strength(side)
            })
            .hide_by_default();
    }
    table
        .column("situation", |row| row.prediction.covariate_effect)
        .hide_by_default()
        .column("possessions", |row| {
            Some(row.prediction.rotations()?.possessions).filter(|&count| count > 0.0)
        })
        .hide_by_default()
        .build()
}

/// Lists each team's players with a positive share, in descending order of share.
pub(crate) fn build_minutes_table(
    description: &str,
    games: &[PredictionRow],
    players: &PlayerRegistry,
    league: &League,
) -> RecordBatch {
    let mut rows: Vec<(&PredictionRow, Side, &PlayerProjection)> = Vec::new();
    for game in games {
        let Some(rotations) = game.prediction.rotations() else {
            continue;
        };
        for side in Side::BOTH {
            let mut rotation: Vec<_> = rotations.players[side]
                .iter()
                .filter(|player| player.share > 0.0)
                .collect();
            rotation.sort_by(|a, b| b.share.total_cmp(&a.share));
            rows.extend(rotation.into_iter().map(|player| (game, side, player)));
        }
    }
    let caption = format!(
        "{description}. Expected minutes if the game stays close, allowing for the chance of not \
         playing."
    );
    TableBuilder::with_caption(caption, &rows)
        .column("game_id", |(game, ..)| game.id.as_ref())
        .column("date", |(game, ..)| game.matchup.context.date)
        .column("team", |(game, side, _)| game.matchup.teams[*side])
        .column("player_id", |(.., player)| player.player_id)
        .column("player", |(.., player)| match player.player_id {
            Some(id) => players.get_display_name(id),
            None => "(new signings)".into(),
        })
        .column("chance", |(.., player)| player.play_probability)
        .column("minutes", |(.., player)| {
            player.share * league.compute_regulation_minutes()
        })
        .decimals(1)
        .column("offense", |(.., player)| player.rating.offense)
        .column("defense", |(.., player)| player.rating.defense)
        .column("net", |(.., player)| player.rating.net())
        .build()
}
