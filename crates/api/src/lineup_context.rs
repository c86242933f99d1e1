//! The selected games with their fits, from which lineups and matchups are estimated.

use onfloor_core::{Game, PlayerId, PlayerRegistry, Season, SeasonRange, Team, group_by_season};
use onfloor_model::{FitOptions, UncertaintyOutput};
use onfloor_stats::{LineupModel, LineupSettings};

use crate::{
    breakdown::Breakdown,
    error::{RequestError, Result},
    fit_description::DescribedFit,
    fitting::Fitting,
    group_key::GroupKey,
    name_search::find_distinct_players,
    resolved_selection::{DefaultSeasons, ResolvedSelection, to_refs},
    store::Store,
    teams::require_team,
    user_tables::UserTable,
};

/// The number of players that a team has on the floor.
pub(crate) const LINEUP_SIZE: usize = 5;

/// The games, players and fits of a lineup or matchup request.
pub(crate) struct LineupContext {
    pub resolved: ResolvedSelection,
    pub players: PlayerRegistry,
    pub games: Vec<Game>,
    /// One fit for each season if the request is grouped by season, or else one fit with no season.
    fits: Vec<(Option<Season>, DescribedFit)>,
}

impl LineupContext {
    /// Loads the games, and fits the model to them or reads `external_ratings` instead.
    pub fn load(
        store: &Store,
        fitting: &Fitting,
        external_ratings: Option<&UserTable>,
        team: Option<Team>,
        breakdown: &Breakdown,
    ) -> Result<Self> {
        let model_name = store.create_model_with_intervals(&fitting.model)?.name;
        if external_ratings.is_some() && fitting.prior.is_some() {
            return Err(RequestError::RatingsWithPrior.into());
        }
        let resolved =
            breakdown.resolve_selection(store, &fitting.selection, DefaultSeasons::Latest)?;
        let (players, games) = resolved.load_players_and_games(breakdown.get_projection())?;
        let game_refs = to_refs(&games);
        if let Some(team) = team {
            require_team(team, &game_refs, &resolved)?;
        }

        let fit_games = |resolved: &ResolvedSelection, games: &[&Game]| match external_ratings {
            Some(table) => Ok(DescribedFit {
                fit: store.read_external_fit(table, resolved, games, &players)?,
                description: format!("{table}, taken as exact"),
            }),
            None => {
                let configured = store.create_model(model_name)?;
                let configured =
                    store.attach_prior(configured, fitting.prior.as_ref(), resolved, &players)?;
                let options =
                    FitOptions::new(fitting.seed).with_uncertainty(UncertaintyOutput::Covariance);
                store.fit_selection(resolved, &configured, &players, options)
            }
        };
        let mut fits = Vec::new();
        if breakdown.group_by.contains(&GroupKey::Season) {
            for (season, games) in group_by_season(&game_refs) {
                let resolved = resolved.with_seasons(SeasonRange::from_season(season));
                fits.push((Some(season), fit_games(&resolved, games)?));
            }
        } else {
            fits.push((None, fit_games(&resolved, &game_refs)?));
        }
        Ok(Self {
            resolved,
            players,
            games,
            fits,
        })
    }

    /// Builds the lineup model of each fit, from that fit's games.
    pub fn build_lineup_models(&self, settings: &LineupSettings) -> Vec<LineupModel<'_>> {
        self.fits
            .iter()
            .map(|(season, described)| {
                let games: Vec<&Game> = self
                    .games
                    .iter()
                    .filter(|game| season.is_none_or(|season| game.season() == season))
                    .collect();
                LineupModel::new(&described.fit, &games, settings)
            })
            .collect()
    }

    /// Finds the index of the fit of `season`, or of the fit of all seasons.
    pub fn find_fit_index(&self, season: Option<Season>) -> usize {
        self.fits
            .iter()
            .position(|(fit_season, _)| *fit_season == season)
            .unwrap_or(0)
    }

    /// Describes the fits, for a caption.
    pub fn describe_fits(&self) -> String {
        match &self.fits[..] {
            [(_, described)] => described.description.clone(),
            _ => "each season's own".into(),
        }
    }

    /// Returns a team if `queries` is only the code of a team that plays in the games.
    pub fn find_team(&self, queries: &[String]) -> Option<Team> {
        let [query] = queries else { return None };
        let team: Team = query.trim().parse().ok()?;
        self.games
            .iter()
            .any(|game| game.header.teams.home == team || game.header.teams.away == team)
            .then_some(team)
    }

    /// Finds a different rated player for each of `queries`.
    pub fn find_players(&self, queries: &[String]) -> Result<Vec<PlayerId>> {
        let is_rated = |id| {
            self.fits
                .iter()
                .any(|(_, described)| described.fit.find_rating(id).is_some())
        };
        find_distinct_players(&self.players, queries, is_rated)
    }
}
