//! The command `forget`, which removes inputs from the store.

use std::{collections::BTreeSet, path::Path};

use onfloor_core::Severity;
use onfloor_io::pluralize;
use onfloor_render::RecordBatch;
use onfloor_store::{RemovalTarget, StoreUpdate, UpdateReport};

use crate::{
    error::{DataError, RequestError, Result},
    store::Store,
    suggestion::Suggestion,
    tables::changes::build_changes_table,
};

/// An input that contributed to a removed target.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct AffectedInput {
    file: String,
    sha256: String,
}

/// Parses `target` as a season, a game id or a path. A directory may be named like a season, and
/// guessing could remove too much, so that case is an error.
fn parse_target(target: &Path, has_inputs_at: impl Fn(&Path) -> bool) -> Result<RemovalTarget> {
    let text = target.to_str().unwrap_or_default();
    if let Some(Ok(season)) = text.strip_prefix("season=").map(str::parse) {
        return Ok(RemovalTarget::Season(season));
    }
    if let Ok(season) = text.parse() {
        if has_inputs_at(target) {
            return Err(RequestError::AmbiguousForgetTarget {
                target: text.into(),
                season,
            }
            .into());
        }
        return Ok(RemovalTarget::Season(season));
    }
    Ok(match text.parse() {
        Ok(game_id) if !has_inputs_at(target) => RemovalTarget::Game(game_id),
        _ => RemovalTarget::File(target.into()),
    })
}

impl Store {
    fn remove_targets(
        &self,
        arguments: &BTreeSet<&Path>,
        update: &mut StoreUpdate<'_>,
    ) -> Result<BTreeSet<AffectedInput>> {
        let targets: Vec<RemovalTarget> = {
            let has_inputs_at = update.build_input_filter();
            arguments
                .iter()
                .map(|argument| parse_target(argument, &has_inputs_at))
                .collect::<Result<_>>()?
        };
        let mut affected_inputs = BTreeSet::new();
        for (argument, inputs) in arguments.iter().zip(update.remove_targets(&targets)?) {
            if inputs.is_empty() {
                let target = argument.display().to_string();
                let contributions = self
                    .open_unchecked_reader()?
                    .load_contributions()
                    .unwrap_or_default();
                let files = contributions
                    .iter()
                    .map(|contribution| contribution.input.file.as_str());
                let suggestion = Suggestion::find_closest(&target, files);
                return Err(DataError::ForgetTargetNotFound { target, suggestion }.into());
            }
            affected_inputs.extend(inputs.into_iter().map(|input| AffectedInput {
                file: input.file,
                sha256: input.sha256,
            }));
        }
        Ok(affected_inputs)
    }

    /// Removes `targets`, which are files, directories, game ids or seasons, and leaves the store
    /// as if they had never been ingested. The input files themselves are not modified.
    ///
    /// # Errors
    /// Fails, and removes nothing, if a target is ambiguous or not in the store, the store cannot
    /// be updated, or this handle has a cutoff.
    pub fn forget_inputs(&self, targets: &[impl AsRef<Path>]) -> Result<RecordBatch> {
        // Opening a writer would create a store that does not exist.
        self.open_unchecked_reader()?;
        let targets: BTreeSet<&Path> = targets.iter().map(AsRef::as_ref).collect();
        let (inputs, report) = self.apply_update(|update| self.remove_targets(&targets, update))?;
        self.log_removal(&inputs, &report);
        let caption = format!(
            "Forgot all or part of {}: {} left the store, and {} changed.",
            pluralize(inputs.len(), "input"),
            pluralize(report.removed_games.len(), "game"),
            report.games.len()
        );
        Ok(build_changes_table(caption, &report))
    }

    /// Logs the affected `inputs`, the findings of the changed games, and how to undo the removal.
    fn log_removal(&self, inputs: &BTreeSet<AffectedInput>, report: &UpdateReport) {
        let messages = inputs
            .iter()
            .map(|input| format!("removed records of {}", input.file));
        self.log_batch(Severity::Info, messages, "");
        self.log_findings(report);
        if inputs
            .iter()
            .any(|input| Path::new(&input.file).starts_with(self.raw_directory()))
        {
            self.log(
                Severity::Note,
                "the store's raw files are retained, so refreshing that season ingests them again",
            );
        }
        let removed_games = report.removed_games.values();
        let removed_hashes = BTreeSet::from_iter(removed_games.map(|game| &game.source.sha256));
        let undo_notes = inputs
            .iter()
            .filter(|input| removed_hashes.contains(&input.sha256))
            .map(|AffectedInput { file, .. }| {
                format!(
                    "the store has no other copy of the games from {file}; to restore them, ingest \
                     it again"
                )
            });
        self.log_batch(Severity::Note, undo_notes, "");
    }
}
