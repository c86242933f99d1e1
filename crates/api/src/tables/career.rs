//! The table of a player's forecasts by season.

use onfloor_core::{League, OffenseDefense, Phase, PlayerId, PlayerRegistry, Season};
use onfloor_model::{Fit, PlayerRating};
use onfloor_render::{RecordBatch, TableBuilder};

/// A player's forecast after one season.
struct CareerRow<'a> {
    last_season: Season,
    target_season: Season,
    rating: &'a PlayerRating,
    components: Vec<OffenseDefense<f64>>,
}

/// Builds a row for each season in which the player `id` played. A player who has not played has
/// one row, from the last forecast.
fn build_career_rows<'a>(forecasts: &[(Season, &'a Fit)], id: PlayerId) -> Vec<CareerRow<'a>> {
    let mut rows = Vec::new();
    for (forecast_index, &(last_season, fit)) in forecasts.iter().enumerate() {
        let Some(player_index) = fit.find_index(id) else {
            continue;
        };
        let rating = &fit.ratings[player_index];
        let is_only_row = rows.is_empty() && forecast_index + 1 == forecasts.len();
        if rating.exposure.seconds > 0.0 || is_only_row {
            rows.push(CareerRow {
                last_season,
                target_season: fit.target_season.unwrap_or(last_season.next()),
                rating,
                components: fit
                    .components
                    .iter()
                    .map(|component| component.effects[player_index])
                    .collect(),
            });
        }
    }
    rows
}

/// Builds the career table of the player `id` from `forecasts`, each with its last season.
pub fn build_career_table(
    forecasts: &[(Season, &Fit)],
    id: PlayerId,
    players: &PlayerRegistry,
    league: &League,
) -> RecordBatch {
    let rows = build_career_rows(forecasts, id);
    let caption = format!(
        "{} ({id}): the rating as it was forecast after each season, or now if that is under way, \
         in points per 100 possessions.\nThe five columns `from_…` add up to net.",
        players.get_display_name(id),
    );
    let mut table = TableBuilder::with_caption(caption, &rows);
    table
        .column("after", |row| row.last_season)
        .column("for_season", |row| row.target_season)
        .column("age", |row| {
            players
                .get(id)?
                .compute_season_age(league, row.target_season)
                .map(f64::floor)
        })
        .decimals(0)
        .column("minutes", |row| row.rating.exposure.seconds / 60.0)
        .decimals(0)
        .column("offense", |row| row.rating.effects.offense)
        .column("defense", |row| row.rating.effects.defense)
        .column("net", |row| row.rating.effects.net())
        .column("net_low", |row| row.rating.net.map(|net| net.low))
        .column("net_high", |row| row.rating.net.map(|net| net.high));
    let components = forecasts
        .first()
        .map_or(&[][..], |(_, fit)| &fit.components);
    for (index, component) in components.iter().enumerate() {
        table.column(format!("from_{}", component.name), |row| {
            row.components[index].net()
        });
    }
    for (index, component) in components.iter().enumerate() {
        for phase in Phase::BOTH {
            let name = format!("{phase}_from_{}", component.name);
            table
                .column(name, |row| row.components[index][phase])
                .hide_by_default();
        }
    }
    table
        .column("team", |row| row.rating.team())
        .column("games", |row| row.rating.exposure.game_count)
        .build()
}
