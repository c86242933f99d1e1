//! `ratings/SEASON/MODEL.html`: the leaderboard of one model in one season.

use std::collections::BTreeMap;

use onfloor_core::{PlayerId, Team};
use rayon::prelude::*;

use crate::{
    error::PublishError,
    results::SeasonFits,
    site::{
        context::SiteContext, leaderboard::Leaderboard, season_summary::SeasonSummary,
        templates::TemplateVariables, writer::SiteWriter,
    },
};

/// Writes a page for each fit in `season_fits`.
pub fn write_pages(
    context: &SiteContext<'_>,
    season_fits: &SeasonFits<'_>,
    summary: &SeasonSummary,
    writer: &SiteWriter,
) -> Result<(), PublishError> {
    let season = season_fits.season;
    let teams_by_player: BTreeMap<PlayerId, Vec<Team>> = summary
        .player_stats
        .iter()
        .map(|(&id, stats)| (id, stats.tenures.iter().map(|tenure| tenure.team).collect()))
        .collect();
    season_fits
        .fits
        .par_iter()
        .try_for_each(|(model_name, fit)| {
            let seasons = context.filter_rated_seasons(|fits| fits.find_fit(model_name).is_some());
            let variables = TemplateVariables::default()
                .with_variable("season", season)
                .with_variable("seasons", seasons)
                .with_variable("model", model_name)
                .with_variable("models", season_fits.collect_model_names())
                .with_variable("unit", fit.unit.label())
                .with_variable("target_season", fit.target_season)
                .with_variable("league_mean", fit.compute_league_mean())
                .with_variable(
                    "leaderboard",
                    Leaderboard::new(context, fit, season, &teams_by_player),
                );
            let path = format!("ratings/{season}/{model_name}.html");
            writer.write_page("ratings.html", &path, variables)
        })
}
