//! Reads the store's tables as they are stored.

use std::collections::{BTreeMap, BTreeSet};

use onfloor_core::{GameId, Season, calendar::GameTimeKey};
use onfloor_render::{RecordBatch, transform};
use onfloor_stints::Projection;
use rayon::prelude::*;

use crate::{
    cutoff_reader::CutoffReader,
    error::{DataError, RequestError, Result},
    selection::Selection,
    store::Store,
    suggestion::Suggestion,
};

/// Collects the stored and scheduled games that match `selection`, in the seasons that pass
/// `season_filter`. A game without a date is excluded if the result depends on that date.
fn collect_selected_ids(
    reader: &CutoffReader,
    selection: &Selection,
    season_filter: impl Fn(Season) -> bool + Copy,
) -> Result<BTreeSet<GameId>> {
    let scheduled = reader.store_reader.load_schedule(season_filter)?;
    let stored = reader
        .store_reader
        .load_games(season_filter, Projection::HEADERS)?;
    // The date of a stored game takes precedence over the schedule's.
    let mut dates: BTreeMap<_, _> = scheduled
        .into_iter()
        .map(|game| (game.id, game.date))
        .collect();
    dates.extend(
        stored
            .into_iter()
            .map(|game| (game.header.id, game.header.date)),
    );
    Ok(dates
        .into_iter()
        .filter(|&(ref game_id, date)| {
            reader.is_visible(GameTimeKey::new(game_id, date))
                && selection
                    .season_type
                    .is_none_or(|filter| filter.matches_game(game_id))
                && selection.matches_date(game_id, date) == Some(true)
        })
        .map(|(game_id, _)| game_id)
        .collect())
}

/// Returns whether the cutoff or the last date of `selection` hides part of `season`.
fn is_season_truncated(reader: &CutoffReader, selection: &Selection, season: Season) -> bool {
    let next_season_start = GameTimeKey::from_season_start(season.next());
    reader
        .cutoff
        .is_some_and(|cutoff| cutoff < next_season_start)
        || selection
            .to
            .is_some_and(|to| season.league().get_season_for_date(to) <= season)
}

impl Store {
    /// Lists the tables that have rows. `docs/columns.md` describes them.
    ///
    /// # Errors
    /// Fails if the store cannot be read.
    pub fn list_tables(&self) -> Result<Vec<String>> {
        Ok(self
            .open_cutoff_reader()?
            .store_reader
            .list_tables()
            .into_iter()
            .collect())
    }

    /// Reads the rows of the table `name` that match `selection`, in at least one batch. Every
    /// table except `players` gains a last column `season`.
    ///
    /// A field of `selection` that is `None` does not filter, so the default reads every row.
    ///
    /// # Errors
    /// Fails if the store cannot be read, or the table has no rows in the selected seasons.
    pub fn read_table(&self, name: &str, selection: &Selection) -> Result<Vec<RecordBatch>> {
        let reader = self.open_cutoff_reader()?;
        let table_names = reader.store_reader.list_tables();
        if !table_names.contains(name) {
            return Err(DataError::TableNotFound {
                table: name.into(),
                suggestion: Suggestion::find_closest(name, table_names.iter().map(String::as_str)),
                stored_tables: table_names.into_iter().collect(),
            }
            .into());
        }
        if let Some(seasons) = selection.seasons {
            self.league()
                .validate_season(seasons.first)
                .map_err(|cause| RequestError::SeasonOfOtherLeague { cause })?;
        }
        let season_filter = |season| {
            selection
                .seasons
                .is_none_or(|seasons| seasons.contains(season))
                && reader.has_season_started(season)
        };
        let filters_games = reader.cutoff.is_some()
            || selection.season_type.is_some()
            || selection.from.is_some()
            || selection.to.is_some();
        let selected_ids = filters_games
            .then(|| collect_selected_ids(&reader, selection, season_filter))
            .transpose()?;
        let filter_batch = |(season, batch): (Option<Season>, RecordBatch)| {
            let Some(season) = season else { return batch };
            let batch = match &selected_ids {
                Some(ids) if batch.column_by_name("game_id").is_some() => {
                    transform::filter_rows(&batch, "game_id", |text| {
                        text.parse::<GameId>()
                            .is_ok_and(|game_id| ids.contains(&game_id))
                    })
                }
                // Rosters have no dates, so those of a truncated season would reveal later games.
                _ if is_season_truncated(&reader, selection, season) => batch.slice(0, 0),
                _ => batch,
            };
            transform::append_text_column(&batch, "season", &season.to_string())
        };
        let batches: Vec<RecordBatch> = reader
            .store_reader
            .load_table(name, season_filter)?
            .into_par_iter()
            .map(filter_batch)
            .collect();
        if batches.is_empty() {
            return Err(DataError::EmptyTable { table: name.into() }.into());
        }
        Ok(batches)
    }
}
