//! `players.html`, `players/ID.html`, `compare.html`, and the data files of their charts.

use onfloor_core::{PlayerId, Season};
use onfloor_model::PlayerRating;
use onfloor_render::column::round_to_decimals;
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    error::PublishError,
    site::{
        context::SiteContext,
        forecast_history::{ForecastHistory, PlayerForecast, RatingHistoryPoint},
        player_index::PlayerIndexEntry,
        player_season_stats::PlayerSeasonStats,
        season_summary::SeasonSummary,
        templates::TemplateVariables,
        writer::SiteWriter,
    },
};

/// The typedef `Career` in `site/scripts/history.js`.
#[derive(Serialize)]
struct CareerData<'a> {
    id: PlayerId,
    name: &'a str,
    seasons: Vec<(Season, &'a [RatingHistoryPoint])>,
    /// The probability, in percent, that this player's net rating exceeds that of each currently
    /// rated player. Empty unless this player is currently rated.
    #[serde(rename = "better")]
    superiority_percentages: Vec<u8>,
}

pub fn write_pages(
    context: &SiteContext<'_>,
    history: &ForecastHistory<'_>,
    summaries: &[SeasonSummary],
    player_index: &[PlayerIndexEntry],
    writer: &SiteWriter,
) -> Result<(), PublishError> {
    let variables = TemplateVariables::default().with_variable("players", player_index);
    writer.write_page("players.html", "players.html", variables)?;

    let current_ratings: Vec<&PlayerRating> = history
        .current
        .fit
        .ratings
        .iter()
        .filter(|rating| rating.is_listed())
        .collect();
    write_compare_page(history, &current_ratings, writer)?;
    player_index.par_iter().try_for_each(|player| {
        let career = build_career_data(history, &current_ratings, player);
        writer.write_data_file(&format!("players/{}", player.id), &career)?;
        let variables = build_player_variables(context, history, summaries, player)
            .with_variable("has_history", !career.seasons.is_empty());
        writer.write_page(
            "player.html",
            &format!("players/{}.html", player.id),
            variables,
        )
    })
}

fn write_compare_page(
    history: &ForecastHistory<'_>,
    current_ratings: &[&PlayerRating],
    writer: &SiteWriter,
) -> Result<(), PublishError> {
    let rows: Vec<(PlayerId, f64, f64, f64)> = current_ratings
        .iter()
        .map(|rating| {
            let effects = rating.effects;
            let [net, offense, defense] = [effects.net(), effects.offense, effects.defense]
                .map(|value| round_to_decimals(value, 5));
            (rating.id, net, offense, defense)
        })
        .collect();
    writer.write_data_file("today", &rows)?;

    let mut ranked = current_ratings.to_vec();
    ranked.sort_by(|a, b| b.effects.net().total_cmp(&a.effects.net()));
    let default_player_ids: Vec<PlayerId> = ranked.iter().take(2).map(|rating| rating.id).collect();
    let variables = TemplateVariables::default()
        .with_variable("horizon_label", history.current.describe_horizon())
        .with_variable("default_player_ids", default_player_ids);
    writer.write_page("compare.html", "compare.html", variables)
}

fn find_current_forecast<'a>(
    history: &'a ForecastHistory<'_>,
    id: PlayerId,
) -> Option<&'a PlayerForecast> {
    history
        .seasons
        .get(&history.current.season)?
        .forecasts
        .get(&id)
}

/// Returns the forecast made after the last season in which the player `id` played.
fn find_last_active_forecast<'a>(
    history: &'a ForecastHistory<'_>,
    id: PlayerId,
) -> Option<&'a PlayerForecast> {
    history
        .seasons
        .values()
        .filter_map(|season| season.forecasts.get(&id))
        .rfind(|forecast| forecast.has_played)
}

fn build_career_data<'a>(
    history: &'a ForecastHistory<'_>,
    current_ratings: &[&PlayerRating],
    player: &'a PlayerIndexEntry,
) -> CareerData<'a> {
    let id = player.id;
    let superiority_percentages = if find_current_forecast(history, id).is_some() {
        current_ratings
            .iter()
            .filter_map(|other| {
                history
                    .current
                    .fit
                    .compute_superiority_probability(id, other.id)
            })
            .map(|probability| (100.0 * probability).round() as u8)
            .collect()
    } else {
        Vec::new()
    };
    let seasons = history
        .seasons
        .iter()
        .filter_map(|(&season, season_history)| {
            Some((season, season_history.daily_ratings.get(&id)?.as_slice()))
        })
        .collect();
    CareerData {
        id,
        name: &player.name,
        seasons,
        superiority_percentages,
    }
}

fn build_player_variables(
    context: &SiteContext<'_>,
    history: &ForecastHistory<'_>,
    summaries: &[SeasonSummary],
    player: &PlayerIndexEntry,
) -> TemplateVariables {
    let id = player.id;
    let bio = context.players.get(id);
    let current_forecast = find_current_forecast(history, id);
    let age = bio.zip(current_forecast).and_then(|(bio, forecast)| {
        bio.compute_season_age(context.view.league(), forecast.target_season)
    });
    let seasons: Vec<&PlayerSeasonStats> = summaries
        .iter()
        .filter_map(|summary| summary.player_stats.get(&id))
        .collect();
    TemplateVariables::default()
        .with_variable("id", id)
        .with_variable("name", &player.name)
        .with_variable(
            "team_name",
            context.get_team_name(player.last_team, player.last_season),
        )
        .with_variable("age", age.map(f64::floor))
        .with_variable("height_inches", bio.and_then(|bio| bio.height_inches))
        .with_variable(
            "draft",
            bio.and_then(|bio| bio.draft_year.zip(bio.draft_pick)),
        )
        .with_variable("is_current", current_forecast.is_some())
        .with_variable(
            "forecast",
            current_forecast.or_else(|| find_last_active_forecast(history, id)),
        )
        .with_variable(
            "partner_season",
            seasons.iter().rfind(|stats| !stats.partners.is_empty()),
        )
        .with_variable("seasons", &seasons)
}
