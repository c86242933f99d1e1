//! The tables that compare models on held-out seasons.
//!
//! Predictions are cached by season, so adding a season computes only that season's.

use std::path::PathBuf;

use onfloor_api::{
    EvalRequest, Result, UserTable,
    extension::{CacheEntry, ComparisonSettings, PreparedEvaluation, build_score_table},
};
use onfloor_core::{FieldRef, Season, SeasonRange, calendar, group_by_season};
use onfloor_eval::{CandidateSource, EvaluationPlan, Protocol, SeasonPredictions};

use super::{context::TableContext, omission_reason::OmissionReason, table_set::TableSet};
use crate::{
    manifest::inputs::{TableInputs, hash_betting_lines, hash_external_ratings},
    results::{ComparisonResult, SeasonFits},
};

/// Adds the table of each requested comparison, and returns those that could be evaluated.
pub fn add_comparisons(
    context: &TableContext<'_>,
    set: &mut TableSet,
    seasons: &[SeasonFits<'_>],
) -> Result<Vec<ComparisonResult>> {
    let mut results = Vec::new();
    for comparison in &context.settings.comparisons {
        if context.request.includes_table(&comparison.name.0) {
            results.extend(add_comparison(context, set, comparison, seasons)?);
        }
    }
    Ok(results)
}

/// Adds the table of `comparison`, or records it as omitted and returns `None`.
fn add_comparison(
    context: &TableContext<'_>,
    set: &mut TableSet,
    comparison: &ComparisonSettings,
    seasons: &[SeasonFits<'_>],
) -> Result<Option<ComparisonResult>> {
    let name = &comparison.name.0;
    let prerequisites = select_predicted_seasons(context, comparison)
        .and_then(|predicted_seasons| Ok((predicted_seasons, build_request(context, comparison)?)));
    let (predicted_seasons, request) = match prerequisites {
        Ok(prerequisites) => prerequisites,
        Err(reason) => {
            set.omit_table(name, reason);
            return Ok(None);
        }
    };
    let evaluation = context.store.prepare_evaluation(
        &request,
        predicted_seasons,
        context.games,
        context.players,
    )?;
    let inputs = hash_evaluation_inputs(context, &evaluation);
    let description = evaluation.describe_plan();
    let predictions =
        match load_or_compute_predictions(context, name, &request, evaluation, seasons) {
            Ok(predictions) => predictions,
            Err(cause) => {
                set.omit_table(name, OmissionReason::try_from_error(name, cause)?);
                return Ok(None);
            }
        };

    let scores = onfloor_eval::compute_scores(&predictions);
    let pooled_scores: Vec<_> = scores
        .iter()
        .filter(|score| score.season.is_none())
        .cloned()
        .collect();
    let full_table = build_score_table(&description, &scores, &comparison.baseline);
    let pooled_table = build_score_table(&description, &pooled_scores, &comparison.baseline);
    set.add_table(name, inputs, &full_table, &pooled_table);
    Ok(Some(ComparisonResult {
        settings: comparison.clone(),
        predicted_seasons,
        predictions,
        scores,
    }))
}

/// Returns the configured seasons of `comparison`, or by default the latest run of consecutive
/// seasons without its first, which is only trained on.
fn select_predicted_seasons(
    context: &TableContext<'_>,
    comparison: &ComparisonSettings,
) -> Result<SeasonRange, OmissionReason> {
    let games = context.games.selected;
    let mut stored_seasons: Vec<Season> =
        group_by_season(games).map(|(season, _)| season).collect();
    stored_seasons.pop_if(|last| calendar::is_season_sparse(games, *last));
    let default_seasons = stored_seasons
        .chunk_by(|earlier, later| earlier.next() == *later)
        .rfind(|run| run.len() > 1)
        .map(|run| SeasonRange {
            first: run[1],
            last: run[run.len() - 1],
        });
    let predicted_seasons = comparison
        .seasons
        .or(default_seasons)
        .ok_or(OmissionReason::NoConsecutiveSeasons)?;
    let required_seasons = SeasonRange {
        first: predicted_seasons.first.previous(),
        ..predicted_seasons
    };
    if required_seasons
        .iter()
        .all(|season| stored_seasons.contains(&season))
    {
        Ok(predicted_seasons)
    } else {
        Err(OmissionReason::MissingSeasons { required_seasons })
    }
}

fn build_request(
    context: &TableContext<'_>,
    comparison: &ComparisonSettings,
) -> Result<EvalRequest, OmissionReason> {
    let model_names: Vec<&str> = comparison.models.iter().map(String::as_str).collect();
    let mut request = EvalRequest {
        protocol: comparison.protocol,
        rosters: comparison.rosters,
        replacement_for_all: comparison.replacement_for_all,
        baseline: Some(comparison.baseline.clone()),
        seed: context.settings.seed,
        ..EvalRequest::new(&model_names)
    };
    let ratings_directory = match &context.request.ratings_directory {
        Some(directory) => directory.clone(),
        None => context.store.directory().join("ratings"),
    };
    if let Some(lines) = &comparison.lines {
        let path = match &context.request.lines_file {
            Some(path) => path.clone(),
            None => ratings_directory.join(&lines.file),
        };
        request.lines = Some(require_file(path, "lines", &lines.source)?);
    }
    for ratings in &comparison.ratings {
        let path = ratings_directory.join(&ratings.file);
        let table = require_file(path, "ratings_dir", &ratings.source)?;
        request.ratings.push((ratings.name.clone(), table));
        request.scales.push((ratings.name.clone(), ratings.scale));
        if ratings.rates_all_players {
            request.rates_all_players.push(ratings.name.clone());
        }
    }
    Ok(request)
}

fn require_file(
    path: PathBuf,
    field_name: &'static str,
    source: &str,
) -> Result<UserTable, OmissionReason> {
    if path.exists() {
        Ok(path.into())
    } else {
        Err(OmissionReason::MissingFile {
            path,
            field: FieldRef::new(field_name),
            source: source.into(),
        })
    }
}

fn hash_evaluation_inputs(
    context: &TableContext<'_>,
    evaluation: &PreparedEvaluation<'_>,
) -> TableInputs {
    let plan = evaluation.plan();
    let games = evaluation.games();
    let mut inputs = context.hash_inputs(games.all_types, plan.data_requirements());
    for candidate in &plan.candidates {
        let (key, digest) = match &candidate.source {
            CandidateSource::External(ratings) => {
                hash_external_ratings(&candidate.name, ratings, plan.seasons, games.selected)
            }
            CandidateSource::Lines(lines) => hash_betting_lines(lines, plan.seasons),
            _ => continue,
        };
        inputs.insert(key, digest);
    }
    inputs
}

/// Returns the entry of the predictions of `season`. Its key has the external data as `plan` parsed
/// it, since the files may have changed since, and excludes that of later seasons.
fn get_cache_entry(
    context: &TableContext<'_>,
    comparison_name: &str,
    plan: &EvaluationPlan,
    season: Season,
) -> Option<CacheEntry> {
    let last_date = *season.league().get_date_range(season).end();
    let mut external_ratings = Vec::new();
    let mut betting_lines = Vec::new();
    for candidate in &plan.candidates {
        match &candidate.source {
            CandidateSource::External(ratings) => external_ratings.push((
                (ratings.unit, ratings.has_phases),
                Vec::from_iter(ratings.by_season.iter().filter(|(key, _)| key.0 < season)),
                Vec::from_iter(ratings.by_date.iter().filter(|(key, _)| key.1 <= last_date)),
            )),
            CandidateSource::Lines(lines) => betting_lines.extend(
                lines
                    .iter()
                    .filter(|(game_id, _)| game_id.season() <= season)
                    .map(|(game_id, line)| (game_id, line.margin, line.total)),
            ),
            _ => {}
        }
    }
    let season_hash = context.season_hashes.get(season)?;
    let key = (
        comparison_name,
        season_hash,
        external_ratings,
        betting_lines,
    );
    context.store.get_cache_entry("scores", &[], key)
}

/// Returns the predictions of `evaluation`, sorted by candidate and then by season. It is run only
/// from the first season that is not cached.
fn load_or_compute_predictions(
    context: &TableContext<'_>,
    comparison_name: &str,
    request: &EvalRequest,
    mut evaluation: PreparedEvaluation<'_>,
    seasons: &[SeasonFits<'_>],
) -> Result<Vec<SeasonPredictions>> {
    let predicted_seasons = evaluation.plan().seasons;
    let entries: Vec<(Season, Option<CacheEntry>)> = predicted_seasons
        .iter()
        .map(|season| {
            (
                season,
                get_cache_entry(context, comparison_name, evaluation.plan(), season),
            )
        })
        .collect();
    let cached: Vec<Vec<SeasonPredictions>> = entries
        .iter()
        .map_while(|(_, entry)| entry.as_ref()?.read())
        .collect();
    let uncached = &entries[cached.len()..];
    let mut predictions = cached.concat();
    if let Some(&(first, _)) = uncached.first() {
        // The published fit of a season is also the fit that predicts the next season.
        let find_existing_fit = |model_name: &str, horizon: Season| {
            let previous = seasons.iter().find(|fits| fits.season.next() == horizon)?;
            let fit = previous.find_fit(model_name)?;
            let is_reusable = request.protocol != Protocol::Daily
                && fit.target_season.is_none_or(|season| season == horizon);
            is_reusable.then(|| fit.clone())
        };
        let computed = evaluation.predict_from_season(first, &find_existing_fit)?;
        for (season, entry) in uncached {
            if let Some(entry) = entry {
                let season_predictions: Vec<_> = computed
                    .iter()
                    .filter(|result| result.season == *season)
                    .collect();
                entry.write(&season_predictions);
            }
        }
        predictions.extend(computed);
    }

    let candidates = &evaluation.plan().candidates;
    predictions.sort_by_key(|result| {
        let candidate_index = candidates
            .iter()
            .position(|candidate| candidate.name == result.candidate);
        (candidate_index, result.season)
    });
    Ok(predictions)
}
