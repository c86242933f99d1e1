//! The command `sources`, which lists the ingested inputs.

use onfloor_core::SeasonRange;
use onfloor_io::pluralize;
use onfloor_render::{RecordBatch, TableBuilder};
use onfloor_store::InputFile;

use crate::{error::Result, store::Store};

fn format_seasons(input: &InputFile) -> Option<String> {
    let first = *input.seasons.keys().next()?;
    let last = *input.seasons.keys().next_back()?;
    Some(SeasonRange { first, last }.to_string())
}

fn format_state(input: &InputFile) -> &'static str {
    if input.is_lost {
        "ingest again"
    } else if input.is_partial {
        "in part"
    } else {
        "whole"
    }
}

impl Store {
    /// Lists every input with what it contributed, in the order of its last ingestion.
    ///
    /// # Errors
    /// Fails if the store cannot be read, or this handle has a cutoff.
    pub fn list_sources(&self) -> Result<RecordBatch> {
        let contributions = self.open_reader()?.load_contributions()?;
        let caption = format!(
            "{}, the latest last. `games` have plays in it, of which `in_use` are the stored ones; \
             `side_records` are the games that it says anything else of.",
            pluralize(contributions.len(), "input")
        );
        Ok(TableBuilder::with_caption(caption, &contributions)
            .column("file", |row| &row.input.file)
            .column("seasons", |row| format_seasons(&row.input))
            .column("games", |row| row.game_count)
            .column("in_use", |row| row.selected_game_count)
            .column("side_records", |row| {
                row.input.seasons.values().sum::<usize>()
            })
            .column("players", |row| row.input.listed_player_count)
            .column("state", |row| format_state(&row.input))
            .column("ingest_would_add", |row| {
                row.input.has_outdated_parser().then_some("parser fixes")
            })
            .column("version", |row| {
                Some(row.input.version()).filter(|version| !version.is_empty())
            })
            .column("sha256", |row| &row.input.sha256)
            .hide_by_default()
            .column("path", |row| &row.input.path)
            .hide_by_default()
            .build())
    }
}
