//! Implements the online-model traits for the forecast.

use onfloor_core::{Date, Game, HomeAway, PlayerId, PlayerRegistry, Season, Side, Team};
use onfloor_model::{
    DataRequirements, Fit, FitOptions, GamePrediction, Matchup, ModelCapabilities,
    OnlineCheckpoint, OnlineModel, OnlineModelFactory, PlayerRating,
};

use crate::{forecaster::Forecaster, settings::ForecastSettings, team_state::RosterKey};

impl OnlineModelFactory for ForecastSettings {
    fn create_model<'a>(
        &'a self,
        first_season: Season,
        players: &'a PlayerRegistry,
    ) -> Box<dyn OnlineModel + 'a> {
        Box::new(Forecaster::new(self, players, first_season))
    }

    fn data_requirements(&self) -> DataRequirements {
        DataRequirements {
            earlier_seasons: true,
            all_season_types: true,
            box_scores: true,
            bios: true,
        }
    }

    fn snapshot_capabilities(&self) -> ModelCapabilities {
        ModelCapabilities {
            intervals: true,
            ..ModelCapabilities::default()
        }
    }
}

impl OnlineModel for Forecaster<'_> {
    fn season(&self) -> Season {
        self.state.season
    }

    fn advance_to_season(&mut self, season: Season) {
        self.apply_off_season(season);
    }

    fn update_day(&mut self, games: &[&Game]) {
        self.observe_day(games);
    }

    fn predict_game(&self, matchup: &Matchup) -> GamePrediction {
        self.predict_with_inputs(matchup).prediction
    }

    fn snapshot(&self, latest_games: &[&Game], horizon: Season, options: FitOptions) -> Fit {
        let mut advanced = self.clone();
        advanced.apply_off_season(horizon);
        let fit = advanced.build_fit(latest_games, options);
        Fit {
            notes: advanced.build_notes(self.state.has_previous_season, &fit.ratings),
            ..fit
        }
    }

    fn list_teams(&self) -> Vec<Team> {
        let teams = self.state.rosters.iter();
        teams
            .filter(|(_, state)| !state.players.is_empty())
            .filter_map(|(key, _)| key.team())
            .collect()
    }

    fn compute_ratings(&self, predicate: &dyn Fn(PlayerId) -> bool) -> Vec<PlayerRating> {
        self.rate_active_players(predicate)
    }

    fn find_team(&self, player_id: PlayerId) -> Option<Team> {
        self.state.rosters.find_team(player_id)
    }

    fn record_scheduled_game(&mut self, teams: HomeAway<Team>, date: Date) {
        for side in Side::BOTH {
            let team_state = self
                .state
                .rosters
                .get_or_insert(RosterKey::Team(teams[side]));
            team_state.form.add_game_date(date);
        }
    }

    fn save_checkpoint(&self) -> Option<OnlineCheckpoint> {
        Some(OnlineCheckpoint {
            state: postcard::to_stdvec(&self.state).ok()?,
            player_ids: self.state.observed_players.iter().copied().collect(),
        })
    }

    fn restore_checkpoint(&mut self, checkpoint: &OnlineCheckpoint) -> bool {
        let Ok(state) = postcard::from_bytes(&checkpoint.state) else {
            return false;
        };
        self.state = state;
        true
    }
}
