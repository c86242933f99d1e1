//! Determines which stored seasons a selection covers, or why it covers none.

use std::{collections::BTreeSet, sync::Arc};

use onfloor_core::{Season, SeasonRange};
use onfloor_stints::Projection;

use super::{load::load_matching_games, state::ResolvedSelection};
use crate::{
    cutoff_reader::CutoffReader,
    error::{DataError, RequestError, Result},
    selection::{SeasonTypeFilter, Selection},
    store::Store,
};

/// The seasons that a command covers if its selection has neither `seasons` nor `from`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DefaultSeasons {
    /// The last season that has selected games.
    Latest,
    /// Every season.
    All,
}

impl ResolvedSelection {
    /// Opens `store`, and finds the seasons that have games of `selection`.
    pub(crate) fn resolve(
        store: &Store,
        selection: &Selection,
        default_seasons: DefaultSeasons,
    ) -> Result<Self> {
        if let (Some(from), Some(to)) = (selection.from, selection.to)
            && from > to
        {
            return Err(RequestError::InvertedDateRange { from, to }.into());
        }
        let reader = store.open_cutoff_reader()?;
        let stored_seasons = reader.list_seasons();
        let (Some(&first), Some(&last)) = (stored_seasons.first(), stored_seasons.last()) else {
            let store_directory = store.root.clone();
            return Err(DataError::EmptyStore { store_directory }.into());
        };
        if let Some(requested) = selection.seasons {
            last.1
                .validate_season(requested.first)
                .map_err(|cause| RequestError::SeasonOfOtherLeague { cause })?;
            // A requested season that starts after `to` need not be stored.
            let up_to_last_date = Selection {
                from: None,
                ..*selection
            };
            for season in requested
                .iter()
                .filter(|&season| up_to_last_date.overlaps_season(season))
            {
                require_stored_season(&stored_seasons, season)?;
            }
        }

        // Searching from each end reads the headers of only one or two seasons.
        let candidates = selection.seasons.unwrap_or(SeasonRange { first, last });
        let Some(last) = find_season_with_games(&reader, selection, candidates.iter().rev())?
        else {
            return Err(explain_empty_selection(&reader, selection, candidates).into());
        };
        let is_latest_only = default_seasons == DefaultSeasons::Latest
            && selection.seasons.is_none()
            && selection.from.is_none();
        let first = if is_latest_only {
            last
        } else {
            let earlier_seasons = candidates.iter().take_while(|&season| season < last);
            find_season_with_games(&reader, selection, earlier_seasons)?.unwrap_or(last)
        };
        let seasons = SeasonRange { first, last };
        Ok(Self {
            reader,
            observer: store.observer.clone(),
            checked_seasons: Arc::default(),
            selection: *selection,
            requested_seasons: selection.seasons.unwrap_or(seasons),
            seasons,
        })
    }

    /// Fails unless the store has games of `season`.
    pub(crate) fn require_season(&self, season: Season) -> Result<()> {
        require_stored_season(&self.reader.list_seasons(), season)
    }
}

fn require_stored_season(stored_seasons: &BTreeSet<Season>, season: Season) -> Result<()> {
    if stored_seasons.contains(&season) {
        return Ok(());
    }
    let stored_seasons = stored_seasons.iter().copied().collect();
    Err(DataError::SeasonNotFound {
        season,
        stored_seasons,
    }
    .into())
}

/// Finds the first of `seasons` that has a game of `selection`.
fn find_season_with_games(
    reader: &CutoffReader,
    selection: &Selection,
    seasons: impl Iterator<Item = Season>,
) -> Result<Option<Season>> {
    for season in seasons {
        let games = load_matching_games(
            reader,
            selection,
            |other| other == season,
            Projection::HEADERS,
        )?;
        if !games.is_empty() {
            return Ok(Some(season));
        }
    }
    Ok(None)
}

/// Creates the error for a selection with no games. It names a season type that has some, if any.
fn explain_empty_selection(
    reader: &CutoffReader,
    selection: &Selection,
    seasons: SeasonRange,
) -> DataError {
    let has_games = |&season_type: &SeasonTypeFilter| {
        let selection = selection.with_season_type(season_type);
        load_matching_games(
            reader,
            &selection,
            |season| seasons.contains(season),
            Projection::HEADERS,
        )
        .is_ok_and(|games| !games.is_empty())
    };
    let season_types = [
        SeasonTypeFilter::Regular,
        SeasonTypeFilter::Playoffs,
        SeasonTypeFilter::All,
    ];
    match season_types.into_iter().find(has_games) {
        Some(available) => DataError::SeasonTypeNotFound {
            seasons,
            requested: selection.season_type_filter(),
            available,
        },
        None => DataError::EmptySelection {
            selection: selection.describe_games(seasons),
        },
    }
}
