//! `convergence.html`, `audit.html` and `glossary.html`.

use onfloor_api::{
    MODELS,
    extension::{Coverage, build_coverage_table},
};
use onfloor_core::AuditStatus;

use crate::{
    error::PublishError,
    site::{
        context::SiteContext, season_summary::SeasonSummary, templates::TemplateVariables,
        writer::SiteWriter,
    },
};

/// The maximum number of games that `audit.html` lists, which bounds the page's size.
const MAX_AUDIT_ROWS: usize = 1500;

pub fn write_pages(
    context: &SiteContext<'_>,
    summaries: &[SeasonSummary],
    writer: &SiteWriter,
) -> Result<(), PublishError> {
    write_convergence_page(context, summaries, writer)?;
    write_audit_page(context, summaries, writer)?;
    write_glossary_page(writer)
}

fn write_convergence_page(
    context: &SiteContext<'_>,
    summaries: &[SeasonSummary],
    writer: &SiteWriter,
) -> Result<(), PublishError> {
    let thresholds = context.store.convergence_thresholds();
    let fits: Vec<_> = summaries
        .iter()
        .flat_map(|summary| &summary.sampled_fits)
        .collect();
    let latest_fits = summaries
        .iter()
        .map(|summary| summary.sampled_fits.as_slice())
        .rfind(|fits| !fits.is_empty())
        .unwrap_or_default();
    let variables = TemplateVariables::default()
        .with_variable("fits", fits)
        .with_variable("latest_fits", latest_fits)
        .with_variable("max_r_hat", thresholds.max_r_hat)
        .with_variable("min_ess", thresholds.min_ess);
    writer.write_page("convergence.html", "convergence.html", variables)
}

fn write_audit_page(
    context: &SiteContext<'_>,
    summaries: &[SeasonSummary],
    writer: &SiteWriter,
) -> Result<(), PublishError> {
    let sum_seasons = |get_value: fn(&Coverage) -> f64| -> f64 {
        context
            .coverage
            .iter()
            .map(|(_, coverage)| get_value(coverage))
            .sum()
    };
    let stored_game_count = sum_seasons(|coverage| {
        (coverage.expected_game_count - coverage.missing_games.len()) as f64
    });
    let lost_share =
        sum_seasons(|coverage| coverage.seconds_lost) / sum_seasons(|coverage| coverage.seconds);
    let match_count = sum_seasons(|coverage| coverage.plus_minus.match_count as f64);
    let compared_count = sum_seasons(|coverage| coverage.plus_minus.compared_count as f64);
    let flagged_games: Vec<_> = summaries
        .iter()
        .rev()
        .flat_map(|summary| &summary.games)
        .filter(|game| game.status != AuditStatus::Accepted)
        .collect();
    let variables = TemplateVariables::default()
        .with_variable("stored_game_count", stored_game_count)
        .with_variable("resolved_time_percent", 100.0 * (1.0 - lost_share))
        .with_variable(
            "plus_minus_agreement_percent",
            100.0 * match_count / compared_count,
        )
        .with_table("coverage", &build_coverage_table(context.coverage))
        .with_variable("flagged_game_count", flagged_games.len())
        .with_variable(
            "games",
            &flagged_games[..flagged_games.len().min(MAX_AUDIT_ROWS)],
        )
        .with_variable("regulation_periods", context.view.league().periods);
    writer.write_page("audit.html", "audit.html", variables)
}

fn write_glossary_page(writer: &SiteWriter) -> Result<(), PublishError> {
    let model_names: Vec<&str> = MODELS.iter().map(|&(name, ..)| name).collect();
    let variables = TemplateVariables::default().with_variable("models", model_names);
    writer.write_page("glossary.html", "glossary.html", variables)
}
