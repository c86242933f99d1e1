//! Runs every stage on a simulated league.

use onfloor_api::{
    EvalRequest, IngestRequest, Result, Selection, Store,
    extension::{ExtensionStore, build_pooled_score_table},
};
use onfloor_core::SeasonRange;
use onfloor_model::{Estimate, FitOptions, PlayerRating};
use onfloor_render::{RecordBatch, TableBuilder};
use onfloor_sim::SimulatedPlayer;

use super::{inputs::simulate_league, request::DemoRequest};
use crate::{
    pipeline::{DataOrigin, run_pipeline},
    report::PublishReport,
    request::PublishRequest,
};

/// An evaluation needs one season to train on and one to predict.
const MIN_SEASON_COUNT: u8 = 2;
const EVALUATED_MODELS: [&str; 4] = ["apm", "hier", "poisson", "forecast"];
const TOP_PLAYER_COUNT: usize = 10;

/// The output of each stage of the demo.
#[derive(Debug, Clone)]
pub struct DemoReport {
    /// The number of ingested games, by audit status.
    pub ingest_summary: RecordBatch,
    /// The highest-rated players of the last season, with their true abilities.
    pub top_players: RecordBatch,
    /// The error metrics of the models, pooled over the predicted seasons.
    pub scores: RecordBatch,
    /// The result of publishing the tables and the site.
    pub publish_report: PublishReport,
}

/// Simulates a league, then ingests, rates, evaluates and publishes it in a new store under
/// `request.output_directory`. Only the settings and the observer of `store` are used.
///
/// # Errors
/// Fails if `request.season_count` is not from 2 to 50, if the directory contains anything that is
/// not a previous demo's output, or if a stage fails.
pub fn run_demo(store: &Store, request: &DemoRequest) -> Result<DemoReport> {
    request.validate_season_count(MIN_SEASON_COUNT)?;
    let parent_store = ExtensionStore::new(store.clone());
    let players = simulate_league(&parent_store, request)?;
    let demo_store = parent_store
        .with_directory(request.store_directory())
        .with_publish_settings(|settings| {
            // Simulated players have no external ratings, and their games have no betting lines.
            settings
                .comparisons
                .retain(|comparison| comparison.ratings.is_empty() && comparison.lines.is_none());
            settings.seed = request.seed;
        });

    let seasons = request.seasons();
    let input_paths = seasons
        .iter()
        .flat_map(|season| request.list_input_paths(season));
    let ingest_summary = demo_store
        .as_store()
        .ingest(&IngestRequest::from(input_paths))?
        .into_result()?;
    let top_players = build_top_player_table(&demo_store, &players, request.seed)?;

    let predicted_seasons = SeasonRange {
        first: seasons.first.next(),
        ..seasons
    };
    let evaluation = demo_store.as_store().evaluate(&EvalRequest {
        selection: Selection::from_seasons(predicted_seasons),
        seed: request.seed,
        ..EvalRequest::new(&EVALUATED_MODELS)
    })?;
    let scores = build_pooled_score_table(&evaluation, "Simulated. ");

    let publish_request = PublishRequest::new(request.publish_directory());
    let publish_report = run_pipeline(
        &demo_store.with_snapshot()?,
        &publish_request,
        DataOrigin::Simulated,
    )?
    .commit()?
    .into_result()?;
    Ok(DemoReport {
        ingest_summary,
        top_players,
        scores,
        publish_report,
    })
}

/// A simulated player with the rating estimated from the simulated games.
struct RecoveredRating<'a> {
    player: &'a SimulatedPlayer,
    rating: &'a PlayerRating,
    net: Estimate,
}

/// Fits `hier` to the last season, and tabulates the top ratings next to the true abilities.
fn build_top_player_table(
    store: &ExtensionStore,
    players: &[SimulatedPlayer],
    seed: u64,
) -> Result<RecordBatch> {
    let (fit, description) = store.fit_latest_season("hier", FitOptions::new(seed))?;
    let mut rows: Vec<RecoveredRating<'_>> = players
        .iter()
        .filter_map(|player| {
            let rating = fit.find_rating(player.bio.id)?;
            Some(RecoveredRating {
                player,
                rating,
                net: rating.net?,
            })
        })
        .collect();
    rows.sort_by(|a, b| b.net.mean.total_cmp(&a.net.mean));
    let covered_count = rows
        .iter()
        .filter(|row| (row.net.low..=row.net.high).contains(&row.player.ability.net()))
        .count();
    let caption = format!(
        "The ten best by {description}, beside their true abilities, in {}.\n\
         The 95% intervals hold the truth for {covered_count} of {} players.",
        fit.unit.label(),
        rows.len()
    );
    rows.truncate(TOP_PLAYER_COUNT);
    Ok(TableBuilder::with_caption(caption, &rows)
        .column("player", |row| &row.player.bio.name)
        .column("offense", |row| row.rating.effects.offense)
        .column("true_offense", |row| row.player.ability.offense)
        .column("defense", |row| row.rating.effects.defense)
        .column("true_defense", |row| row.player.ability.defense)
        .column("net", |row| row.net.mean)
        .column("net_low", |row| row.net.low)
        .column("net_high", |row| row.net.high)
        .column("true_net", |row| row.player.ability.net())
        .build())
}
