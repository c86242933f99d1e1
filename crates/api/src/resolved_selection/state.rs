//! The fields of a resolved selection, and the selections derived from one.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use onfloor_core::{Game, League, Season, SeasonRange};

use crate::{
    cutoff_reader::CutoffReader,
    observer::Observer,
    selection::{SeasonTypeFilter, Selection},
};

/// A [`Selection`] whose seasons are known, with a reader for its games.
#[derive(Clone)]
pub struct ResolvedSelection {
    pub(crate) reader: CutoffReader,
    pub(super) observer: Arc<dyn Observer>,
    /// The seasons that were checked for missing games. Clones share it, so each warns once.
    pub(super) checked_seasons: Arc<Mutex<BTreeSet<Season>>>,
    pub(crate) selection: Selection,
    /// The requested seasons, which may extend past the selection's last date.
    pub(crate) requested_seasons: SeasonRange,
    /// The range from the first to the last requested season that has selected games.
    pub(crate) seasons: SeasonRange,
}

impl ResolvedSelection {
    /// Returns a copy with no first date, for a command that also needs the earlier games.
    pub(crate) fn without_start_date(&self) -> Self {
        Self {
            selection: Selection {
                from: None,
                ..self.selection
            },
            ..self.clone()
        }
    }

    /// Returns `self` with the same dates and seasons, selecting `season_type`.
    pub(crate) fn with_season_type(self, season_type: SeasonTypeFilter) -> Self {
        Self {
            selection: self.selection.with_season_type(season_type),
            ..self
        }
    }

    /// Returns a copy with the same dates, selecting `seasons`.
    pub(crate) fn with_seasons(&self, seasons: SeasonRange) -> Self {
        Self {
            requested_seasons: seasons,
            seasons,
            ..self.clone()
        }
    }

    /// Describes the selected games, such as `2022-23 playoffs`.
    pub(crate) fn format_description(&self) -> String {
        self.selection.describe_games(self.seasons)
    }

    /// Returns whether `game` has the selected season type.
    pub(crate) fn matches_season_type(&self, game: &Game) -> bool {
        self.selection
            .season_type_filter()
            .matches_game(&game.header.id)
    }

    /// Returns the league's rules in the last selected season.
    pub(crate) fn league(&self) -> &'static League {
        self.seasons.last.league()
    }
}
