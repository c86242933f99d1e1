//! The command `audit`: which games were accepted, repaired and dropped, and why.

use onfloor_core::{
    DiagnosticCode, Game, GameHeader, GameId, OfficialGame, Season, Severity, group_by_season,
};
use onfloor_render::{RecordBatch, TableBuilder};
use onfloor_stints::{Coverage, Projection};
use onfloor_store::SolveContext;

use crate::{
    error::{CheckError, DataError, Error, PartialResult, Result},
    resolved_selection::{DefaultSeasons, ResolvedSelection, to_refs},
    selection::Selection,
    store::Store,
    tables::audit::{build_coverage_table, build_game_findings_table, build_game_status_table},
};

/// The result of [`Store::audit_seasons`].
#[derive(Debug, Clone)]
pub struct AuditReport {
    coverage: Vec<(Season, Coverage)>,
    games_with_findings: Vec<GameHeader>,
}

impl AuditReport {
    /// Returns a table of each season's coverage and agreement with the official record.
    pub fn to_coverage_table(&self) -> RecordBatch {
        build_coverage_table(&self.coverage)
    }

    /// Returns a table of the games that have a finding.
    pub fn to_findings_table(&self) -> RecordBatch {
        build_game_status_table(
            "Games with findings. `onfloor audit --game ID` shows the rows.",
            &Vec::from_iter(&self.games_with_findings),
        )
    }

    /// Returns a table of the games that are partial or rejected.
    pub fn to_failed_games_table(&self) -> RecordBatch {
        build_game_status_table(
            "Games that need a look. `onfloor audit --game ID` shows the rows.",
            &self.collect_failed_games(),
        )
    }

    /// Returns a table of the games that the official record lists as played and the store lacks.
    pub fn to_missing_games_table(&self) -> RecordBatch {
        TableBuilder::with_caption("Played, and not in the store.", &self.collect_missing_ids())
            .column("game_id", |&game_id| game_id)
            .build()
    }

    /// Checks that every game passed the audit.
    ///
    /// # Errors
    /// Returns [`CheckError::AuditFailed`] if a game is partial, rejected or missing.
    pub fn ensure_passed(&self) -> Result<()> {
        let game_count = self.collect_failed_games().len() + self.collect_missing_ids().len();
        create_audit_error(game_count).map_or(Ok(()), Err)
    }

    fn collect_failed_games(&self) -> Vec<&GameHeader> {
        self.games_with_findings
            .iter()
            .filter(|header| header.has_failed_audit())
            .collect()
    }

    fn collect_missing_ids(&self) -> Vec<&GameId> {
        self.coverage
            .iter()
            .flat_map(|(_, coverage)| &coverage.missing_games)
            .collect()
    }
}

/// Creates the error for `game_count` games that failed the audit, or `None` if that is 0.
pub(crate) fn create_audit_error(game_count: usize) -> Option<Error> {
    (game_count > 0).then(|| CheckError::AuditFailed { game_count }.into())
}

/// Computes the coverage of each season of `games`, which must have their player rows, against the
/// official `schedule`.
pub fn compute_coverage(games: &[&Game], schedule: &[OfficialGame]) -> Vec<(Season, Coverage)> {
    group_by_season(games)
        .map(|(season, games)| {
            let scheduled = schedule
                .iter()
                .filter(move |game| game.id.season() == season);
            (season, Coverage::from_games(games, scheduled))
        })
        .collect()
}

impl Store {
    /// Audits the games of `selection`, which defaults to every season.
    ///
    /// # Errors
    /// Fails if the store cannot be read, or `selection` is invalid or matches no game.
    pub fn audit_seasons(&self, selection: &Selection) -> Result<AuditReport> {
        let resolved = ResolvedSelection::resolve(self, selection, DefaultSeasons::All)?;
        let games = resolved.load_games_with_rejected(Projection {
            players: true,
            ..Projection::HEADERS
        })?;
        let coverage = compute_coverage(&to_refs(&games), &resolved.load_scheduled_games()?);
        let games_with_findings: Vec<GameHeader> = games
            .into_iter()
            .map(|game| game.header)
            .filter(GameHeader::has_findings)
            .collect();
        let ineffective_corrections = games_with_findings
            .iter()
            .filter(|header| {
                header
                    .finding_codes
                    .contains(&DiagnosticCode::IneffectiveCorrection)
            })
            .map(|header| format!("game {}: {}", header.id, header.reason));
        self.log_batch(Severity::Note, ineffective_corrections, "");
        Ok(AuditReport {
            coverage,
            games_with_findings,
        })
    }

    /// Lists the findings of the game `game_id`, each with the surrounding events and with advice.
    /// With `strict`, the result has a [`CheckError`] if the game is partial or rejected.
    ///
    /// # Errors
    /// Fails if the store or a correction file cannot be read, the game is not in the store, or
    /// this handle has a cutoff.
    pub fn audit_game(&self, game_id: &GameId, strict: bool) -> Result<PartialResult> {
        let reader = self.open_reader()?;
        let correction_files = self.list_correction_files()?;
        // Nothing is written, so the settings may override the store's rules.
        let overrides = self.settings.merge_rules(reader.rule_overrides())?;
        let settings = self
            .settings
            .build_solve_settings(&correction_files, overrides)?;
        let Some((header, play_by_play)) = reader.load_play_by_play(game_id)? else {
            return Err(DataError::GameNotFound {
                game_id: game_id.clone(),
            }
            .into());
        };
        let context = SolveContext::load(&reader, &settings, game_id.season())?;
        let audited = context.audit_game(play_by_play, header.source, header.repair_level);
        let has_failed = strict && audited.game.header.has_failed_audit();
        Ok(PartialResult {
            value: build_game_findings_table(&audited),
            error: create_audit_error(usize::from(has_failed)),
        })
    }
}
