//! `models.html` and `models/NAME.html`: the results of the configured model comparisons.

use onfloor_core::Team;
use onfloor_eval::{ErrorMetrics, Measure, Protocol};
use onfloor_model::{Estimate, RosterMode};
use onfloor_render::column::round_to_decimals;
use serde::Serialize;

use super::labels::format_season_range;
use crate::{
    error::PublishError,
    results::ComparisonResult,
    site::{context::SiteContext, templates::TemplateVariables, writer::SiteWriter},
};

#[derive(Serialize)]
struct ModelScoreRow<'a> {
    model: &'a str,
    rmse: f64,
    mae: f64,
    slope: Option<f64>,
    /// The model's RMSE minus the best model's.
    rmse_gap: Option<Estimate>,
}

/// The models' errors on one measure, pooled over the seasons.
#[derive(Serialize)]
struct ModelRanking<'a> {
    #[serde(skip)]
    measure: Measure,
    name: String,
    sample_count: usize,
    /// Sorted by ascending RMSE, and not empty.
    scores: Vec<ModelScoreRow<'a>>,
}

impl<'a> ModelRanking<'a> {
    /// Returns `None` if `scores` has no pooled score of `measure`.
    fn from_scores(scores: &'a [ErrorMetrics], measure: Measure) -> Option<Self> {
        let mut pooled_scores: Vec<&ErrorMetrics> = scores
            .iter()
            .filter(|score| score.season.is_none() && score.measure == measure)
            .collect();
        pooled_scores.sort_by(|a, b| a.rmse.total_cmp(&b.rmse));
        let best = pooled_scores.first()?;
        let rows = pooled_scores.iter().map(|score| ModelScoreRow {
            model: &score.candidate,
            rmse: score.rmse,
            mae: score.mae,
            slope: score.slope,
            rmse_gap: score
                .differences
                .iter()
                .find(|difference| difference.baseline == best.candidate)
                .map(|difference| difference.rmse),
        });
        Some(Self {
            measure,
            name: measure.to_string(),
            sample_count: best.sample_count,
            scores: rows.collect(),
        })
    }
}

#[derive(Serialize)]
struct ComparisonSummary<'a> {
    #[serde(skip)]
    result: &'a ComparisonResult,
    name: &'a str,
    title: &'a str,
    note: &'a str,
    seasons: String,
    protocol: Protocol,
    uses_played_rosters: bool,
    /// The share of the possessions that were predicted.
    possession_share: f64,
    /// Not empty.
    rankings: Vec<ModelRanking<'a>>,
}

impl<'a> ComparisonSummary<'a> {
    /// Returns `None` if `result` has no pooled scores of game margins or team net ratings.
    fn from_result(result: &'a ComparisonResult) -> Option<Self> {
        let rankings: Vec<ModelRanking<'_>> = [Measure::Game, Measure::Net]
            .into_iter()
            .filter_map(|measure| ModelRanking::from_scores(&result.scores, measure))
            .collect();
        if rankings.is_empty() {
            return None;
        }
        let settings = &result.settings;
        let pooled_score = result.scores.iter().find(|score| score.season.is_none())?;
        Some(Self {
            result,
            name: &settings.name.0,
            title: &settings.title,
            note: &settings.note,
            seasons: format_season_range(result.predicted_seasons),
            protocol: settings.protocol,
            uses_played_rosters: settings.rosters == Some(RosterMode::Played),
            possession_share: pooled_score.possession_share,
            rankings,
        })
    }
}

#[derive(Serialize)]
struct TeamPredictionRow {
    team: Team,
    possessions: u32,
    predicted: f64,
    actual: f64,
}

pub fn write_pages(context: &SiteContext<'_>, writer: &SiteWriter) -> Result<(), PublishError> {
    let summaries: Vec<ComparisonSummary<'_>> = context
        .comparisons
        .iter()
        .filter_map(ComparisonSummary::from_result)
        .collect();
    for summary in &summaries {
        let variables = build_team_variables(summary)
            .with_variable("comparison", summary)
            .with_variable("comparisons", &summaries);
        writer.write_page(
            "comparison.html",
            &format!("models/{}.html", summary.name),
            variables,
        )?;
    }
    let variables = TemplateVariables::default().with_variable("comparisons", &summaries);
    writer.write_page("models.html", "models.html", variables)
}

/// Returns the best model's predictions of team net ratings: every season's as scatter points, and
/// the last season's as table rows.
fn build_team_variables(summary: &ComparisonSummary<'_>) -> TemplateVariables {
    let best_model = summary
        .rankings
        .iter()
        .find(|ranking| ranking.measure == Measure::Net)
        .map(|ranking| ranking.scores[0].model);
    let last_season = summary.result.predicted_seasons.last;
    let mut scatter_points = Vec::new();
    let mut rows = Vec::new();
    for predictions in &summary.result.predictions {
        if Some(predictions.candidate.as_str()) != best_model {
            continue;
        }
        let is_last_season = predictions.season == last_season;
        for outcome in &predictions.teams {
            let row = TeamPredictionRow {
                team: outcome.team,
                possessions: outcome.possessions,
                predicted: round_to_decimals(outcome.net.predicted, 2),
                actual: round_to_decimals(outcome.net.actual, 2),
            };
            let label = is_last_season.then_some(row.team);
            scatter_points.push((row.predicted, row.actual, row.possessions, label));
            if is_last_season {
                rows.push(row);
            }
        }
    }
    TemplateVariables::default()
        .with_variable("teams", rows)
        .with_variable("teams_model", best_model)
        .with_variable("teams_season", last_season)
        .with_variable(
            "scatter_points_json",
            serde_json::json!(scatter_points).to_string(),
        )
}
