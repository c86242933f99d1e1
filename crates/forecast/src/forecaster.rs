//! The forecaster's state, and its transition between seasons.

use std::collections::BTreeSet;

use onfloor_core::{League, OffenseDefense, Phase, Player, PlayerId, PlayerRegistry, Season};
use onfloor_model::RosterMode;
use serde::{Deserialize, Serialize};

use crate::{
    calibration::Calibration,
    features::{CareerStats, FeatureVector, SeasonBio, add_scaled, compute_features},
    kalman_filter::ResidualMarginal,
    league_averages::LeagueAverages,
    minutes::{MinutesModel, PlayingTime},
    settings::ForecastSettings,
    team_state::{PlayerState, RosterTable, UnattachedPlayer},
    weights::RatingWeights,
};

/// The prior variance of a defensive residual relative to an offensive one. The box score explains
/// less of defense than of offense.
const DEFENSE_VARIANCE_RATIO: f64 = 5.0 / 3.0;

/// The forecast's state, with the settings and player biographies that it reads.
#[derive(Debug, Clone)]
pub(crate) struct Forecaster<'a> {
    pub settings: &'a ForecastSettings,
    pub players: &'a PlayerRegistry,
    pub league: &'static League,
    pub state: ForecasterState,
}

/// Everything that a [`Forecaster`] has estimated from games.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct ForecasterState {
    pub season: Season,
    /// Whether any game of the previous season was observed. If not, newcomers to the league
    /// cannot be identified.
    pub has_previous_season: bool,
    pub has_games_this_season: bool,
    /// Every player who appeared in an observed game.
    pub observed_players: BTreeSet<PlayerId>,
    pub rosters: RosterTable,
    pub league_averages: LeagueAverages,
    pub weights: RatingWeights,
    pub minutes: MinutesModel,
    /// The calibration of each roster mode, indexed by the discriminant of [`RosterMode`].
    pub calibrations: [Calibration; 2],
}

impl<'a> Forecaster<'a> {
    /// Creates a forecaster with no games observed, at the start of `first_season`.
    pub fn new(
        settings: &'a ForecastSettings,
        players: &'a PlayerRegistry,
        first_season: Season,
    ) -> Self {
        let state = ForecasterState {
            season: first_season,
            has_previous_season: false,
            has_games_this_season: false,
            observed_players: BTreeSet::new(),
            rosters: RosterTable::new(ResidualMarginal::from_prior(1.0 / settings.penalty)),
            league_averages: LeagueAverages::default(),
            weights: RatingWeights::new(settings),
            minutes: MinutesModel::new(),
            calibrations: Default::default(),
        };
        Forecaster {
            settings,
            players,
            league: first_season.league(),
            state,
        }
    }

    pub(crate) fn get_calibration(&self, roster_mode: RosterMode) -> &Calibration {
        &self.state.calibrations[roster_mode as usize]
    }

    /// Advances to the start of `season`, if it is later than the current one: refits the weights
    /// to all games so far, decays residuals and box scores, and recomputes ages.
    pub(crate) fn apply_off_season(&mut self, season: Season) {
        let settings = self.settings;
        let state = &mut self.state;
        if season <= state.season {
            return;
        }
        let skipped_seasons = f64::from(season.0 - state.season.0 - 1);
        let elapsed_seasons = settings.off_season + skipped_seasons * (1.0 + settings.off_season);
        state.has_previous_season = state.has_games_this_season && season == state.season.next();
        state.season = season;
        state.has_games_this_season = false;
        state.weights.refit();
        state.minutes.refit();

        for team_state in state.rosters.iter_mut() {
            // Filters drift only after their team's games, so those without any lag by a season.
            let elapsed_seasons = elapsed_seasons + f64::from(team_state.form.game_count == 0);
            team_state.form.start_season();
            for phase in Phase::BOTH {
                team_state.filters[phase].apply_drift(settings.memory.powf(elapsed_seasons));
            }
            for player in &mut team_state.players {
                player
                    .career
                    .apply_decay(settings.box_memory.powf(elapsed_seasons));
            }
        }
        state.rosters.release_inactive_players(season);
        for team_state in state.rosters.iter_mut() {
            for index in 0..team_state.players.len() {
                let player = &mut team_state.players[index];
                player.playing_time.has_played_this_season = false;
                player.bio =
                    SeasonBio::new(self.players.get(player.id), self.league, season, false);
                player.features =
                    compute_features(&player.career, player.bio, settings.box_minutes);
                team_state.players[index].season_start_vectors = team_state.compute_vectors(index);
            }
        }
    }

    fn create_newcomer_bio(&self, player: Option<&Player>) -> SeasonBio {
        let is_newcomer = self.state.has_previous_season;
        SeasonBio::new(player, self.league, self.state.season, is_newcomer)
    }

    /// Creates the state of a player with no games, and the priors on the player's residuals.
    pub(crate) fn create_newcomer(&self, id: PlayerId) -> UnattachedPlayer {
        let career = CareerStats::default();
        let bio = self.create_newcomer_bio(self.players.get(id));
        let features = compute_features(&career, bio, self.settings.box_minutes);
        UnattachedPlayer {
            state: PlayerState {
                id,
                bio,
                career,
                playing_time: PlayingTime::default(),
                features,
                season_start_vectors: OffenseDefense::from_fn(|_| features),
                last_appearance: None,
            },
            residuals: self
                .compute_prior_variances()
                .map(ResidualMarginal::from_prior),
        }
    }

    /// Rates a player with no games from age and draft pick. `None` is treated as undrafted.
    pub(crate) fn rate_newcomer(&self, player: Option<&Player>) -> OffenseDefense<f64> {
        let bio = self.create_newcomer_bio(player);
        let features = compute_features(&CareerStats::default(), bio, self.settings.box_minutes);
        self.rate_vectors(OffenseDefense::from_fn(|_| features))
    }

    pub(crate) fn compute_prior_variances(&self) -> OffenseDefense<f64> {
        let ratios = OffenseDefense {
            offense: 1.0,
            defense: DEFENSE_VARIANCE_RATIO,
        };
        ratios.map(|ratio| ratio / self.settings.penalty)
    }

    /// Subtracts the average player's vectors from `vectors`.
    pub(crate) fn center_vectors(
        &self,
        mut vectors: OffenseDefense<FeatureVector>,
    ) -> OffenseDefense<FeatureVector> {
        let average = self.state.league_averages.average_player();
        for phase in Phase::BOTH {
            add_scaled(&mut vectors[phase], -1.0, &average.vectors[phase]);
        }
        vectors
    }

    /// Returns the rating of `vectors`, in points per 100 possessions above the average player.
    pub(crate) fn rate_vectors(
        &self,
        vectors: OffenseDefense<FeatureVector>,
    ) -> OffenseDefense<f64> {
        self.state
            .weights
            .rate_vectors(&self.center_vectors(vectors))
    }
}
