//! Tables of evaluation metrics, and of the predictions that they summarize.

use onfloor_core::{Phase, PlayerRegistry};
use onfloor_eval::{
    CalibrationBin, ErrorMetrics, MetricDifference, ProbabilityScores, SeasonPredictions,
    TeamOutcome,
};
use onfloor_model::Estimate;
use onfloor_render::{RecordBatch, TableBuilder};

fn format_season(metrics: &ErrorMetrics) -> String {
    metrics
        .season
        .map_or_else(|| "all".into(), |season| season.to_string())
}

fn find_difference<'a>(metrics: &'a ErrorMetrics, baseline: &str) -> Option<&'a MetricDifference> {
    metrics
        .differences
        .iter()
        .find(|difference| difference.baseline == baseline)
}

/// Builds the table of `scores`, with their differences from the candidate named `baseline`.
/// `description` begins the caption.
pub fn build_score_table(
    description: &str,
    scores: &[ErrorMetrics],
    baseline: &str,
) -> RecordBatch {
    let has_probabilities = scores.iter().any(|row| row.probability_scores.is_some());
    let units = if has_probabilities {
        "in points; `brier` and `log_loss` score the probabilities of winning"
    } else {
        "in points per 100 possessions for a team's season, and in points for a game"
    };
    let caption = format!(
        "{description}. Errors are {units}.\n\
         The differences are from {baseline}, with paired 95% intervals; negative is better."
    );
    // The baseline's difference from itself is zero.
    let get_difference = |row: &ErrorMetrics, get_metric: fn(&MetricDifference) -> Estimate| {
        let zero = (row.candidate == baseline).then(Estimate::default);
        find_difference(row, baseline).map(get_metric).or(zero)
    };
    let get_mae_difference = |row| get_difference(row, |difference| difference.mae);
    let get_rmse_difference = |row| get_difference(row, |difference| difference.rmse);
    let find_baseline_row = |row: &ErrorMetrics| {
        scores.iter().find(|other| {
            other.candidate == baseline
                && other.season == row.season
                && other.measure == row.measure
        })
    };
    let mut table = TableBuilder::with_caption(caption, scores);
    table
        .column("model", |row| &row.candidate)
        .column("season", format_season)
        .column("measure", |row| row.measure.to_string())
        .column("mae", |row| row.mae)
        .column("rmse", |row| row.rmse)
        .column("mae_diff", |row| Some(get_mae_difference(row)?.mean))
        .column("rmse_diff", |row| Some(get_rmse_difference(row)?.mean))
        .column("rmse_diff_low", |row| Some(get_rmse_difference(row)?.low))
        .column("rmse_diff_high", |row| Some(get_rmse_difference(row)?.high))
        .column("slope", |row| row.slope)
        .column("interval_coverage", |row| row.interval_coverage)
        .column("share", |row| row.possession_share)
        .column("mae_diff_low", |row| Some(get_mae_difference(row)?.low))
        .hide_by_default()
        .column("mae_diff_high", |row| Some(get_mae_difference(row)?.high))
        .hide_by_default()
        .column("mean_error", |row| row.mean_error)
        .hide_by_default()
        .column("sd_error", |row| row.sd_error)
        .hide_by_default()
        .column("mean_error_diff", |row| {
            Some(row.mean_error - find_baseline_row(row)?.mean_error)
        })
        .hide_by_default()
        .column("sd_error_diff", |row| {
            Some(row.sd_error - find_baseline_row(row)?.sd_error)
        })
        .hide_by_default()
        .column("scale", |row| row.scale)
        .hide_by_default()
        .column("count", |row| row.sample_count)
        .hide_by_default()
        .column("rated", |row| row.rated_share)
        .hide_by_default();
    if has_probabilities {
        table
            .column("brier", |row| Some(row.probability_scores?.brier))
            .decimals(4)
            .column("log_loss", |row| Some(row.probability_scores?.log_loss))
            .decimals(4);
        add_probability_differences(&mut table, |row| {
            find_difference(row, baseline)?.probability_scores
        });
    }
    table.build()
}

/// Adds the hidden columns of the differences in Brier score and log loss, with their intervals.
fn add_probability_differences<'a, R>(
    table: &mut TableBuilder<'a, R>,
    get_differences: impl Fn(&'a R) -> Option<ProbabilityScores<Estimate>>,
) {
    let mut add_columns = |name: &str, get_score: fn(ProbabilityScores<Estimate>) -> Estimate| {
        let get_estimate = |row| get_differences(row).map(get_score);
        table
            .column(format!("{name}_diff"), |row| Some(get_estimate(row)?.mean))
            .decimals(4)
            .hide_by_default()
            .column(format!("{name}_diff_low"), |row| {
                Some(get_estimate(row)?.low)
            })
            .decimals(4)
            .hide_by_default()
            .column(format!("{name}_diff_high"), |row| {
                Some(get_estimate(row)?.high)
            })
            .decimals(4)
            .hide_by_default();
    };
    add_columns("brier", |scores| scores.brier);
    add_columns("log_loss", |scores| scores.log_loss);
}

pub(crate) fn build_calibration_table(description: &str, bins: &[CalibrationBin]) -> RecordBatch {
    let caption = format!(
        "{description}. The home team's mean probability and its share of wins, with a 95% \
         interval, in each tenth."
    );
    TableBuilder::with_caption(caption, bins)
        .column("model", |bin| &bin.candidate)
        .column("from", |bin| bin.min_probability)
        .decimals(1)
        .column("to", |bin| bin.min_probability + 0.1)
        .decimals(1)
        .column("games", |bin| bin.game_count)
        .column("predicted", |bin| bin.home_win_rate.predicted)
        .decimals(3)
        .column("actual", |bin| bin.home_win_rate.actual)
        .decimals(3)
        .column("actual_low", |bin| bin.actual_low)
        .decimals(3)
        .column("actual_high", |bin| bin.actual_high)
        .decimals(3)
        .build()
}

/// Builds the table of differences between every two candidates, pooled over the seasons.
pub(crate) fn build_pair_table(description: &str, scores: &[ErrorMetrics]) -> RecordBatch {
    let rows: Vec<_> = scores
        .iter()
        .filter(|metrics| metrics.season.is_none())
        .flat_map(|metrics| {
            metrics
                .differences
                .iter()
                .map(move |difference| (metrics, difference))
        })
        .collect();
    let caption = format!(
        "{description}. Each model's error less the other's, with paired 95% intervals; negative \
         is better."
    );
    let mut table = TableBuilder::with_caption(caption, &rows);
    table
        .column("model", |(metrics, _)| &metrics.candidate)
        .column("other", |(_, difference)| &difference.baseline)
        .column("measure", |(metrics, _)| metrics.measure.to_string())
        .column("rmse_diff", |(_, difference)| difference.rmse.mean)
        .decimals(3)
        .column("rmse_diff_low", |(_, difference)| difference.rmse.low)
        .decimals(3)
        .column("rmse_diff_high", |(_, difference)| difference.rmse.high)
        .decimals(3)
        .column("mae_diff", |(_, difference)| difference.mae.mean)
        .column("mae_diff_low", |(_, difference)| difference.mae.low)
        .column("mae_diff_high", |(_, difference)| difference.mae.high);
    if rows
        .iter()
        .any(|(_, difference)| difference.probability_scores.is_some())
    {
        add_probability_differences(&mut table, |(_, difference)| difference.probability_scores);
    }
    table.build()
}

/// Builds the table of predicted and actual ratings of teams or lineups.
pub(crate) fn build_team_error_table(
    description: &str,
    rows: &[(&SeasonPredictions, &TeamOutcome)],
    players: &PlayerRegistry,
) -> RecordBatch {
    let caption = format!("{description}. Predicted and actual points per 100 possessions.");
    let mut table = TableBuilder::with_caption(caption, rows);
    table
        .column("model", |(predictions, _)| &predictions.candidate)
        .column("season", |(predictions, _)| predictions.season)
        .column("team", |(_, outcome)| outcome.team)
        .column("lineup", |(_, outcome)| {
            Some(players.join_names(&outcome.lineup?))
        })
        .column("possessions", |(_, outcome)| outcome.possessions)
        .column("predicted_net", |(_, outcome)| outcome.net.predicted)
        .column("actual_net", |(_, outcome)| outcome.net.actual)
        .column("error", |(_, outcome)| outcome.net.error())
        .column("error_points", |(_, outcome)| {
            outcome.net.error() * f64::from(outcome.possessions) / 100.0
        })
        .decimals(0)
        .column("net_sd", |(_, outcome)| outcome.net_sd);
    for phase in Phase::BOTH {
        table
            .column(format!("predicted_{phase}"), |(_, outcome)| {
                Some(outcome.by_phase?[phase].predicted)
            })
            .hide_by_default()
            .column(format!("actual_{phase}"), |(_, outcome)| {
                Some(outcome.by_phase?[phase].actual)
            })
            .hide_by_default();
    }
    table.build()
}

/// Builds the table of each game's predicted and actual margin.
pub(crate) fn build_game_error_table(
    description: &str,
    predictions: &[SeasonPredictions],
) -> RecordBatch {
    let rows: Vec<_> = predictions
        .iter()
        .flat_map(|season| season.games.iter().map(move |game| (season, game)))
        .collect();
    let caption = format!("{description}. The home team's margin in each game.");
    let mut table = TableBuilder::with_caption(caption, &rows);
    table
        .column("model", |(predictions, _)| &predictions.candidate)
        .column("season", |(predictions, _)| predictions.season)
        .column("game_id", |(_, game)| &game.id)
        .column("predicted", |(_, game)| game.margin.predicted)
        .column("actual", |(_, game)| game.margin.actual)
        .decimals(0)
        .column("error", |(_, game)| game.margin.error())
        .column("date", |(_, game)| game.date)
        .column("home", |(_, game)| game.teams.home)
        .column("away", |(_, game)| game.teams.away);
    if rows.iter().any(|(_, game)| game.probabilistic.is_some()) {
        table
            .column("home_win_probability", |(_, game)| {
                Some(game.probabilistic?.home_win_probability)
            })
            .decimals(3)
            .column("margin_sd", |(_, game)| Some(game.probabilistic?.margin_sd))
            .hide_by_default()
            .column("predicted_total", |(_, game)| {
                Some(game.probabilistic?.total?.predicted)
            })
            .hide_by_default()
            .column("actual_total", |(_, game)| {
                Some(game.probabilistic?.total?.actual)
            })
            .decimals(0)
            .hide_by_default();
    }
    table.build()
}
