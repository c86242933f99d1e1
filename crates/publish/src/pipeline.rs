//! The steps of a publication: select the games, generate the tables and the site, then commit
//! them. A check compares the tables instead.

use std::{fs, sync::Arc};

use onfloor_api::{
    PartialResult, Result, Store,
    extension::{AuditedSeasons, ExtensionStore},
};
use onfloor_core::{AuditStatus, Diagnostic, Game, Severity, message};
use onfloor_model::TrainingGames;

use crate::{
    coverage_floor::apply_coverage_floor,
    error::PublishError,
    manifest::Manifest,
    output::{DirectoryLock, OutputTransaction, ensure_no_journal},
    report::PublishReport,
    request::PublishRequest,
    season_hashes::SeasonHashes,
    site::{ForecastHistory, SiteContext, write_site},
    tables::{GeneratedTables, TableContext, diff_files, generate_tables, write_files},
};

/// Whether the games are real. Every page of a simulated league's site has a banner.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DataOrigin {
    Real,
    Simulated,
}

/// A publication that is fully generated and has changed nothing yet. Dropping it discards it.
#[must_use = "nothing is published until it is committed"]
pub struct PendingPublication {
    result: PartialResult<PublishReport>,
    /// `None` for a check.
    transaction: Option<Arc<OutputTransaction>>,
}

impl PendingPublication {
    /// Writes every changed file. The result's `error` is set only if a check failed.
    ///
    /// # Errors
    /// Fails if a file cannot be written, after restoring the previous files.
    pub fn commit(self) -> Result<PartialResult<PublishReport>> {
        if let Some(transaction) = &self.transaction {
            transaction.commit()?;
        }
        Ok(self.result)
    }
}

/// Writes the tables, the manifest and the site for the regular seasons in `store`, all together or
/// not at all. If `request.check` is set, compares the regenerated tables with the published ones
/// instead, and sets the result's `error` if they differ.
///
/// # Errors
/// Fails as [`prepare_publication`] and [`PendingPublication::commit`] do.
pub fn publish(store: &Store, request: &PublishRequest) -> Result<PartialResult<PublishReport>> {
    prepare_publication(store, request)?.commit()
}

/// Performs all of [`publish`] except the commit, so that a caller can protect that short step
/// from interruption.
///
/// # Errors
/// Fails if the store cannot be read or has no publishable season, if a table cannot be computed,
/// or if a published table would lose data. See [`PublishError`].
pub fn prepare_publication(store: &Store, request: &PublishRequest) -> Result<PendingPublication> {
    let mut store = store.clone();
    if request.check {
        // Cached fits would hide a change in a model's output.
        store = store.without_cache();
    }
    let snapshot = ExtensionStore::new(store).with_snapshot()?;
    // The manifest must record the rules that the stored games were solved with.
    let store = snapshot.with_stored_rules()?;
    run_pipeline(&store, request, DataOrigin::Real)
}

/// Prepares the publication of `store`, which must be pinned to a snapshot.
pub fn run_pipeline(
    store: &ExtensionStore,
    request: &PublishRequest,
    origin: DataOrigin,
) -> Result<PendingPublication> {
    for path in request.ratings_directory.iter().chain(&request.lines_file) {
        fs::metadata(path).map_err(|cause| PublishError::from_io(path, cause))?;
    }
    let output_directory = &request.output_directory;
    if request.check {
        let _lock = DirectoryLock::acquire_existing(store, output_directory);
        ensure_no_journal(output_directory)?;
        generate_publication(store, request, origin, None)
    } else {
        let transaction = OutputTransaction::begin(store, output_directory)?;
        generate_publication(store, request, origin, Some(transaction.into()))
    }
}

/// Adds the requested files to `transaction` or, without one, checks the published tables.
fn generate_publication(
    store: &ExtensionStore,
    request: &PublishRequest,
    origin: DataOrigin,
    transaction: Option<Arc<OutputTransaction>>,
) -> Result<PendingPublication> {
    let output_directory = &request.output_directory;
    let mut published = Manifest::load(output_directory)?;
    let unselected_tables = published
        .tables
        .extract_if(.., |name, _| !request.includes_table(name));
    let manifest = Manifest::new(store, unselected_tables.collect());
    if !request.check {
        manifest.ensure_same_settings(&published)?;
    }

    let view = store.open_view(request.end_date)?;
    let mut audited = view.load_audited_seasons()?;
    let omitted_seasons = apply_coverage_floor(store, &mut audited, request.allow_less_data)?;
    warn_about_missing_schedules(store, &audited);
    let is_publishable = |game: &&Game| {
        game.header.status != AuditStatus::Rejected && !omitted_seasons.contains(&game.season())
    };
    let selected: Vec<&Game> = audited
        .regular_games
        .iter()
        .filter(is_publishable)
        .collect();
    if selected.is_empty() {
        return Err(PublishError::NoPublishableGames.into());
    }
    let mut all_types = selected.clone();
    all_types.extend(audited.other_games.iter().filter(is_publishable));
    all_types.sort_by_key(|game| (game.season(), &game.header.id));

    let settings = store.publish_settings();
    let players = view.players();
    let season_hashes = SeasonHashes::from_games(&all_types, players);
    let table_context = TableContext {
        store,
        settings,
        request,
        games: TrainingGames {
            selected: &selected,
            all_types: &all_types,
        },
        players,
        season_hashes: &season_hashes,
    };
    let compute_history =
        || ForecastHistory::compute_history(store, &all_types, players, &season_hashes);
    let (tables, history) = rayon::join(
        || generate_tables(&table_context, &audited.coverage),
        || request.includes_site().then(compute_history).flatten(),
    );
    let GeneratedTables {
        set,
        seasons,
        comparisons,
    } = tables?;
    set.validate_prefixes(request, &published.tables)?;
    set.log_omissions(store, &published.tables);
    let loss = set.find_data_loss(&published.tables);
    let mut error = None;
    if !loss.is_empty() {
        if request.allow_less_data {
            let message = message!["publishing from less data:", loss.format_lines()];
            store.log(&Diagnostic::new(Severity::Note, message));
        } else {
            error = Some(PublishError::LessData { loss });
        }
    }

    let mut report = PublishReport {
        output_directory: output_directory.clone(),
        table_count: set.regenerated_count(),
        changed_file_count: None,
        diffs: Vec::new(),
        site: None,
    };
    let files = set.into_files(&published.tables, manifest)?;
    if let Some(transaction) = &transaction {
        if let Some(error) = error {
            return Err(error.into());
        }
        report.changed_file_count = Some(write_files(transaction, &files)?);
        if let Some(history) = &history {
            let _task = store.begin_task("writing the site");
            let site_context = SiteContext {
                store,
                view: &view,
                settings,
                players,
                season_hashes: &season_hashes,
                seasons: &seasons,
                comparisons: &comparisons,
                coverage: &audited.coverage,
                is_simulated: origin == DataOrigin::Simulated,
            };
            report.site = Some(write_site(&site_context, history, transaction.clone())?);
        }
    } else {
        report.diffs = diff_files(output_directory, &files);
        error = error.or_else(|| {
            (!report.diffs.is_empty()).then(|| PublishError::StaleFiles {
                output_directory: output_directory.clone(),
                file_count: report.diffs.len(),
            })
        });
    }
    Ok(PendingPublication {
        result: PartialResult {
            value: report,
            error: error.map(Into::into),
        },
        transaction,
    })
}

fn warn_about_missing_schedules(store: &ExtensionStore, audited: &AuditedSeasons) {
    for &(season, _) in &audited.coverage {
        if audited
            .schedule
            .iter()
            .all(|game| game.id.season() != season)
        {
            let message = format!(
                "no game log or game list covers {season}, so missing games cannot be detected"
            );
            store.log(&Diagnostic::new(Severity::Warning, message));
        }
    }
}
