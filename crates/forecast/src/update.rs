//! The daily update: predicts the day's games, records the prediction errors, and then updates the
//! ratings.

use std::{array, mem};

use faer::Mat;
use onfloor_core::{Game, HomeAway, OffenseDefense, Phase, PlayerId, SeasonType, Side};
use onfloor_model::{LastAppearance, Matchup, RosterMode};
use rayon::prelude::*;

use crate::{
    features::{
        FeatureVector, LUCK_COLUMN, OPPONENTS_COLUMN, POINTS_COLUMN, VECTOR_LENGTH, add_scaled,
        compute_features,
    },
    forecaster::Forecaster,
    game_covariates::{CovariateVector, HOME_COVARIATE},
    kalman_filter::FilterMeasurement,
    minutes::AvailabilityClass,
    observation::GameObservation,
    prediction::PregamePlayer,
    settings::ForecastComponent,
    team_state::{PlayerState, RosterKey, TEAM_FILTER_INDEX, to_filter_index},
};

/// The values computed for a game from the state before its day.
struct PregameValues {
    /// The predicted margins, indexed by the discriminant of [`RosterMode`].
    margins: [f64; 2],
    /// One team's predicted possessions in regulation time.
    possessions: f64,
    covariates: CovariateVector,
    /// The players who appeared, in the order of [`GameObservation::players`].
    players: HomeAway<Vec<PregamePlayer>>,
    /// The class of each player on the two rosters, and whether the player appeared.
    availability: Vec<(AvailabilityClass, bool)>,
}

/// Returns Σ weight × vectors.
fn sum_weighted_vectors(
    terms: impl Iterator<Item = (f64, OffenseDefense<FeatureVector>)>,
) -> OffenseDefense<FeatureVector> {
    let mut sum = OffenseDefense::from_fn(|_| [0.0; VECTOR_LENGTH]);
    for (weight, vectors) in terms {
        for phase in Phase::BOTH {
            add_scaled(&mut sum[phase], weight, &vectors[phase]);
        }
    }
    sum
}

impl Forecaster<'_> {
    /// Updates the state with one day's `games`. Games without possessions are ignored.
    pub(crate) fn observe_day(&mut self, games: &[&Game]) {
        if games.is_empty() {
            return;
        }
        let day: Vec<(GameObservation<'_>, PregameValues)> = games
            .par_iter()
            .filter(|game| !game.possessions.is_empty())
            .map(|game| {
                let observation = GameObservation::new(game, self.settings.garbage_time);
                let pregame = self.compute_pregame_values(&observation);
                (observation, pregame)
            })
            .collect();

        self.state.league_averages.apply_decay(day.len() as f64);
        for (observation, pregame) in &day {
            self.state.league_averages.add_game(observation);
            for player in pregame.players.home.iter().chain(&pregame.players.away) {
                let features = self.read_player_state(player.id, |state| state.features);
                self.state
                    .league_averages
                    .add_player(player.share, &player.vectors, &features);
            }
        }
        self.state.has_games_this_season = true;

        let previous_calibrations = self.state.calibrations.clone();
        for (observation, pregame) in &day {
            // A truncated play-by-play has no final margin.
            if observation.game.header.finished {
                let calibrations = self
                    .state
                    .calibrations
                    .iter_mut()
                    .zip(&previous_calibrations);
                for ((calibration, previous), predicted) in calibrations.zip(pregame.margins) {
                    calibration.observe_margin(previous, predicted, observation.margin());
                }
                self.update_weights(observation, pregame);
            }
            self.update_minutes_model(observation, pregame);
            for side in Side::BOTH {
                self.update_roster(observation, side);
                self.update_ratings(observation, pregame, side);
                self.update_form(observation, pregame, side);
            }
        }
    }

    fn compute_pregame_values(&self, observation: &GameObservation<'_>) -> PregameValues {
        let game = observation.game;
        let mut matchup = Matchup::from_game(game, RosterMode::Last);
        let last_roster_margin = self.predict_with_inputs(&matchup).prediction.margin();
        matchup.active_players = Some(HomeAway::from_fn(|side| {
            observation.players[side]
                .iter()
                .map(|player| player.id)
                .collect()
        }));
        let played = self.predict_with_inputs(&matchup);

        let mut availability = Vec::new();
        for side in Side::BOTH {
            let team_state = self.state.rosters.get_team(game.header.teams[side]);
            let has_played = |id| {
                observation.players[side]
                    .iter()
                    .any(|player| player.id == id)
            };
            let players = team_state.players.iter();
            availability.extend(players.map(|player| {
                (
                    team_state.classify_availability(player),
                    has_played(player.id),
                )
            }));
        }
        PregameValues {
            margins: [last_roster_margin, played.prediction.margin()],
            possessions: played.possessions,
            covariates: played.covariates,
            players: played.players,
            availability,
        }
    }

    /// Applies `get_value` to the state of player `id`, or to a newcomer's if there is none.
    fn read_player_state<T>(&self, id: PlayerId, get_value: impl Fn(&PlayerState) -> T) -> T {
        match self.state.rosters.find_player(id) {
            Some((_, team_state, index)) => get_value(&team_state.players[index]),
            None => get_value(&self.create_newcomer(id).state),
        }
    }

    /// Adds the game's rows to the regression of the weights.
    fn update_weights(&mut self, observation: &GameObservation<'_>, pregame: &PregameValues) {
        let iter_players = || {
            Side::BOTH.into_iter().flat_map(|side| {
                pregame.players[side]
                    .iter()
                    .zip(&observation.players[side])
                    .map(move |(projected, actual)| (side.sign(), projected, actual))
            })
        };
        let margin = observation.margin();
        let per_game_factor = pregame.possessions / 100.0;
        let difference = sum_weighted_vectors(iter_players().map(|(sign, projected, _)| {
            (sign * projected.share * per_game_factor, projected.vectors)
        }));
        self.state
            .weights
            .observe_margin(&difference, &pregame.covariates, margin, 1.0);

        let sum =
            sum_weighted_vectors(iter_players().map(|(_, projected, _)| {
                (projected.share, self.center_vectors(projected.vectors))
            }));
        let excess_scoring = 100.0 * observation.totals.points / observation.get_team_possessions()
            - 2.0 * self.state.league_averages.get_scoring_rate();
        self.state.weights.observe_scoring(&sum, excess_scoring);

        // At the start of a season, the venue is the only known covariate. This row uses actual
        // possessions, because season-ahead ratings predict ability and not playing time.
        let header = &observation.game.header;
        if self.state.has_previous_season
            && header.id.season_type() == SeasonType::Regular
            && header.periods_dropped == 0
        {
            let difference =
                sum_weighted_vectors(iter_players().map(|(sign, projected, actual)| {
                    let vectors =
                        self.read_player_state(projected.id, |state| state.season_start_vectors);
                    (sign * actual.possessions / 100.0, vectors)
                }));
            let covariates = array::from_fn(|index| f64::from(index == HOME_COVARIATE));
            self.state.weights.observe_margin(
                &difference,
                &covariates,
                margin,
                self.settings.season_ahead,
            );
        }
    }

    fn update_minutes_model(&mut self, observation: &GameObservation<'_>, pregame: &PregameValues) {
        for &(class, has_played) in &pregame.availability {
            self.state.minutes.observe_availability(class, has_played);
        }
        for side in Side::BOTH {
            let predictors: Vec<_> = pregame.players[side]
                .iter()
                .map(|player| player.share_predictors)
                .collect();
            self.state
                .minutes
                .observe_shares(&predictors, &observation.players[side]);
        }
    }

    /// Moves every player who appeared for `side` to that team.
    fn update_roster(&mut self, observation: &GameObservation<'_>, side: Side) {
        let team = observation.game.header.teams[side];
        for player in &observation.players[side] {
            if self.state.rosters.find_team(player.id) != Some(team) {
                let newcomer = self.create_newcomer(player.id);
                self.state.observed_players.insert(player.id);
                self.state
                    .rosters
                    .transfer_player(player.id, team, newcomer);
            }
        }
    }

    /// Updates the features and playing time of the players of `side`, and the team's filters.
    fn update_ratings(
        &mut self,
        observation: &GameObservation<'_>,
        pregame: &PregameValues,
        side: Side,
    ) {
        let settings = self.settings;
        let header = &observation.game.header;
        let team = header.teams[side];
        let plus_minus =
            OffenseDefense::from_fn(|phase| self.sum_plus_minus(observation, pregame, side, phase));

        let seasons_per_game = 1.0 / f64::from(self.league.standard_games_per_team);
        let team_state = self.state.rosters.get_or_insert(RosterKey::Team(team));
        let mut indices = Vec::new();
        let mut previous_features = Vec::new();
        let mut feature_changes = Vec::new();
        for observed in &observation.players[side] {
            let Some(index) = team_state.find_index(observed.id) else {
                continue;
            };
            let player = &mut team_state.players[index];
            let elapsed_seasons =
                f64::from(1 + player.playing_time.missed_games) * seasons_per_game;
            player
                .career
                .apply_decay(settings.box_memory.powf(elapsed_seasons));
            if let Some(box_score) = &observed.box_score {
                let averages = &self.state.league_averages;
                let excess_counts = averages.compute_excess_counts(box_score, observed.possessions);
                player.career.add_game(observed, excess_counts, self.league);
            }
            player.playing_time.add_game(observed);
            player.last_appearance = Some(LastAppearance {
                season: self.state.season,
                date: header.date,
                team,
            });
            let features = compute_features(&player.career, player.bio, settings.box_minutes);
            let previous = mem::replace(&mut player.features, features);
            indices.push(to_filter_index(index));
            previous_features.push(previous);
            feature_changes.push(array::from_fn(|column| features[column] - previous[column]));
        }
        for (index, player) in team_state.players.iter_mut().enumerate() {
            if !indices.contains(&to_filter_index(index)) {
                player.playing_time.missed_games += 1;
            }
        }
        indices.push(TEAM_FILTER_INDEX);
        previous_features.push([0.0; VECTOR_LENGTH]);
        feature_changes.push([0.0; VECTOR_LENGTH]);

        for phase in Phase::BOTH {
            let (gram, sums) = &plus_minus[phase];
            team_state.filters[phase].apply_measurement(&FilterMeasurement {
                indices: &indices,
                gram: gram.as_ref(),
                sums,
                features: &previous_features,
                feature_changes: &feature_changes,
            });
            team_state.filters[phase].apply_drift(settings.memory.powf(seasons_per_game));
        }
    }

    fn update_form(
        &mut self,
        observation: &GameObservation<'_>,
        pregame: &PregameValues,
        side: Side,
    ) {
        let header = &observation.game.header;
        let key = RosterKey::Team(header.teams[side]);
        let form = &mut self.state.rosters.get_or_insert(key).form;
        form.add_result(side.sign() * observation.margin());
        if let Some(date) = header.date {
            form.add_game_date(date);
        }
        if header.periods_dropped == 0 && pregame.possessions > 0.0 {
            form.add_pace_residual(observation.get_pace() - pregame.possessions);
        }
    }

    /// Returns G and h of [`FilterMeasurement`] for `side` in `phase`. The last index is the team's
    /// residual, which is present in every stint.
    fn sum_plus_minus(
        &self,
        observation: &GameObservation<'_>,
        pregame: &PregameValues,
        side: Side,
        phase: Phase,
    ) -> (Mat<f64>, Vec<FeatureVector>) {
        let team_index = observation.players[side].len();
        let mut gram = Mat::zeros(team_index + 1, team_index + 1);
        let mut sums = vec![[0.0; VECTOR_LENGTH]; team_index + 1];
        if self
            .settings
            .excluded_components
            .contains(&ForecastComponent::PlusMinus)
        {
            return (gram, sums);
        }
        let averages = &self.state.league_averages;
        let offense_side = phase.get_offense_side(side);
        let scoring_rate = averages.get_venue_scoring_rate(offense_side);
        let opponents = &pregame.players[side.opposite()];
        for stint in &observation.stints {
            let totals = &stint.totals[offense_side];
            let points = phase.sign() * (100.0 * totals.points - scoring_rate * totals.possessions);
            let luck = phase.sign() * 100.0 * averages.compute_three_point_luck(totals);
            let opponent_rating: f64 = stint.lineups[side.opposite()]
                .iter()
                .map(|&index| opponents[index].rating[phase.opposite()])
                .sum();
            let mut indices = [team_index; 6];
            indices[..5].copy_from_slice(&stint.lineups[side]);
            for i in indices {
                for j in indices {
                    gram[(j, i)] += totals.possessions;
                }
                sums[i][POINTS_COLUMN] += points;
                sums[i][LUCK_COLUMN] += luck;
                sums[i][OPPONENTS_COLUMN] += opponent_rating * totals.possessions;
            }
        }
        (gram, sums)
    }
}
