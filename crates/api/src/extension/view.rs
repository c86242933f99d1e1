//! Access to the games of every season of a store.

use std::collections::BTreeMap;

use onfloor_core::{
    Date, Game, GameId, League, OfficialGame, PlayerId, PlayerRegistry, ScoringPlay, Season,
};
use onfloor_stints::tables::{read_rebounder_names, read_scoring_plays};
use onfloor_stints::{Coverage, Projection};

use super::store::ExtensionStore;
use crate::{
    commands::{audit::compute_coverage, predict::request::PredictRequest},
    error::{ErrorKind, Result},
    resolved_selection::{DefaultSeasons, ResolvedSelection, to_refs},
    selection::Selection,
    store::Store,
    tables::predictions::PredictionRow,
};

/// The games of a [`StoreView`], including rejected ones, with their audit.
pub struct AuditedSeasons {
    /// The regular-season games, loaded without their plays.
    pub regular_games: Vec<Game>,
    /// The games of the other competitive season types, loaded without their plays.
    pub other_games: Vec<Game>,
    /// The regular-season games that the reference data lists, whether stored or not.
    pub schedule: Vec<OfficialGame>,
    /// The audit of each regular season.
    pub coverage: Vec<(Season, Coverage)>,
}

/// Every season of a store, up to an optional end date.
pub struct StoreView {
    /// The store without its observer, so that commands do not repeat the view's warnings.
    silent_store: Store,
    selection: Selection,
    resolved: ResolvedSelection,
    players: PlayerRegistry,
}

impl StoreView {
    /// Returns the league's rules in the latest season.
    pub fn league(&self) -> &'static League {
        self.resolved.league()
    }

    /// Returns every player in the store.
    pub fn players(&self) -> &PlayerRegistry {
        &self.players
    }

    /// Returns whether the store's format has the tables that [`Projection::plays`] loads.
    ///
    /// # Errors
    /// Fails if the store cannot be read.
    pub fn has_plays(&self) -> Result<bool> {
        self.resolved.has_plays()
    }

    /// Loads and audits the competitive games, and warns about seasons with missing games.
    ///
    /// # Errors
    /// Fails if the store cannot be read, or if an end date is set and a regular-season game has no
    /// date.
    pub fn load_audited_seasons(&self) -> Result<AuditedSeasons> {
        let resolved = &self.resolved;
        let schedule = resolved.load_scheduled_games()?;
        let (regular_games, other_games): (Vec<Game>, Vec<Game>) = resolved
            .load_all_season_types(
                |season| resolved.seasons.contains(season),
                Projection::ALL_EXCEPT_PLAYS,
            )?
            .into_iter()
            .partition(|game| resolved.matches_season_type(game));
        resolved.warn_about_missing_games(&regular_games)?;
        let coverage = compute_coverage(&to_refs(&regular_games), &schedule);
        Ok(AuditedSeasons {
            regular_games,
            other_games,
            schedule,
            coverage,
        })
    }

    /// Loads the games of the seasons that satisfy `predicate`, of any type and audit status.
    ///
    /// # Errors
    /// Fails if the store cannot be read.
    pub fn load_games(
        &self,
        predicate: impl Fn(Season) -> bool,
        projection: Projection,
    ) -> Result<Vec<Game>> {
        let mut games = self.resolved.reader.load_games(predicate, projection)?;
        games.retain(|game| {
            self.selection
                .matches_date(&game.header.id, game.header.date)
                == Some(true)
        });
        Ok(games)
    }

    /// Loads the scoring plays of every stored game of `season`, including any after the end date.
    ///
    /// # Errors
    /// Fails if the store cannot be read.
    pub fn load_scoring_plays(&self, season: Season) -> Result<BTreeMap<GameId, Vec<ScoringPlay>>> {
        let reader = &self.resolved.reader.store_reader;
        Ok(BTreeMap::from_iter(
            reader.query_events(season, read_scoring_plays)?,
        ))
    }

    /// Loads the name of each rebounder in every stored game of `season`, including any after the
    /// end date.
    ///
    /// # Errors
    /// Fails if the store cannot be read.
    pub fn load_rebounder_names(&self, season: Season) -> Result<Vec<(GameId, PlayerId, String)>> {
        let reader = &self.resolved.reader.store_reader;
        Ok(reader.query_events(season, read_rebounder_names)?)
    }

    /// Predicts the next day of the schedule. Returns `None` if no game is scheduled.
    ///
    /// # Errors
    /// Fails if the store cannot be read.
    pub fn predict_next_games(&self) -> Result<Option<Vec<PredictionRow>>> {
        let request = PredictRequest {
            selection: self.selection,
            ..PredictRequest::default()
        };
        match self.silent_store.predict_games(&request) {
            Ok(report) => Ok(Some(report.games)),
            Err(error) if error.kind() == ErrorKind::NoData => Ok(None),
            Err(error) => Err(error),
        }
    }
}

impl ExtensionStore {
    /// Opens every season of the store, up to `end_date` if it is set.
    ///
    /// # Errors
    /// Fails if the store cannot be read or has no regular-season game by `end_date`.
    pub fn open_view(&self, end_date: Option<Date>) -> Result<StoreView> {
        let selection = Selection {
            to: end_date,
            ..Selection::default()
        };
        let resolved = ResolvedSelection::resolve(&self.0, &selection, DefaultSeasons::All)?;
        Ok(StoreView {
            silent_store: self.clone().without_observer().0,
            selection,
            players: resolved.load_players()?,
            resolved,
        })
    }
}
