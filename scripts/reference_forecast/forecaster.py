"""The online forecaster.

Each phase (offense, defense) has one covariance matrix over all players and teams, which is zero between teams.
"""

import datetime
import itertools
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from common.cli import CliStore
from reference_forecast.games import BOX_SCORE_COLUMNS, FloatArray, GameObservation, TeamGame, load_games
from reference_forecast.online_stats import BayesianRegression, Ewma, allocate_minute_shares
from reference_forecast.players import FEATURE_COUNT, FEATURE_PRIORS, IndexArray, PlayerStates

# The prior mean and standard deviation of each game covariate's coefficient.
COVARIATE_PRIORS = [(2.4, 2.9), (0, 0.65), (-1.5, 0.65), (0, 0.65), (0, 0.65), (0, 1.3), (0, 6.5), (0, 13)]
# Indexed by side (home, away) or by phase (offense, defense).
SIGNS = np.array([1, -1])
SHORT_SEASON_GAME_COUNTS = {1998: 50, 2011: 66, 2019: 72, 2020: 72}
# The values of `--rosters`: the players last seen with the team, or those who played in the game.
ROSTER_MODES = ("last", "played")


@dataclass
class TeamState:
    index: int
    roster: list[int] = field(default_factory=list)
    game_dates: list[datetime.date] = field(default_factory=list)
    game_count: int = 0
    wins_minus_losses: float = 0
    pace: Ewma = field(default_factory=lambda: Ewma(12))


@dataclass
class RotationProjection:
    indices: IndexArray
    minute_shares: FloatArray
    # Phases by players by features.
    features: FloatArray
    ratings: FloatArray
    minute_predictors: FloatArray
    availability_classes: IndexArray
    covariates: FloatArray


@dataclass
class GamePrediction:
    rotations: list[RotationProjection]
    possessions: float
    margin: float
    total: float
    home_win_probability: float
    margin_bias: float
    log_odds_per_point: float


PredictionsByMode = dict[str, GamePrediction]


def compute_contested_shares(game: GameObservation, side: TeamGame) -> FloatArray:
    """Returns each player's share of the possessions of `game`, excluding garbage time."""
    contested = game.stint_contested_possessions
    return np.asarray(contested @ side.on_floor / max(contested.sum(), 1))


class Forecaster:
    def __init__(self, games: list[GameObservation], bios: pl.DataFrame, settings: dict[str, float]) -> None:
        player_ids = sorted({player_id for game in games for side in game.sides for player_id in side.player_ids})
        team_codes = sorted({side.team for game in games for side in game.sides})
        self.settings = settings
        # The last player index stands for an unknown player, who never plays. The team indices follow it.
        self.players = PlayerStates([*player_ids, 0], bios, settings["box_minutes"])
        self.player_indices = np.arange(len(player_ids) + 1)
        self.teams = {code: TeamState(len(self.player_indices) + offset) for offset, code in enumerate(team_codes)}
        state_count = len(self.player_indices) + len(team_codes)
        self.team_indices = np.full(state_count, -1)

        self.prior_variances = np.full((2, state_count), 1 / settings["penalty"])
        self.prior_variances[1, self.player_indices] *= 5 / 3
        self.covariance = np.array([np.diag(variances) for variances in self.prior_variances])
        self.residuals = np.zeros((2, state_count, FEATURE_COUNT))
        self.season_start_features = np.zeros_like(self.residuals)

        self.season = games[0].season
        self.has_previous_season = False
        self.features = np.zeros((state_count, FEATURE_COUNT))
        self.features[self.player_indices] = self.players.compute_features(self.player_indices, self.season)

        self.league_scoring = Ewma(150)
        self.league_pace = Ewma(150)
        self.league_game_length = Ewma(150)
        self.league_features = Ewma(150, (2, FEATURE_COUNT))
        self.league_three_point_rate = Ewma(600)
        self.league_box_score = Ewma(400, len(BOX_SCORE_COLUMNS))

        priors = [*FEATURE_PRIORS[:, [0, 2]], *FEATURE_PRIORS[:, [1, 2]], *COVARIATE_PRIORS]
        self.rating_regression = BayesianRegression([mean for mean, _ in priors], [sd for _, sd in priors])
        self.minutes_regression = BayesianRegression([0.5, 0.5, 0, 0, 0, 0], [0.1] * 6)
        # Games played and games on the roster, by availability class.
        self.appearance_counts = np.zeros(2 * 2 * 3 * 7)
        self.roster_counts = np.zeros_like(self.appearance_counts)
        self.margin_bias = {mode: Ewma(500) for mode in ROSTER_MODES}
        self.log_odds_per_point = {mode: Ewma(4000) for mode in ROSTER_MODES}

    def decay_residuals(self, indices: IndexArray, phi: float) -> None:
        """Applies one AR(1) step with coefficient `phi` to the states at `indices`."""
        self.residuals[:, indices] *= phi
        self.covariance[:, indices[:, None], indices] *= phi**2
        self.covariance[:, indices, indices] += (1 - phi**2) * self.prior_variances[:, indices]

    def remove_from_roster(self, index: int) -> None:
        """Removes player `index` from its team, and zeroes its covariances with every other state."""
        for team in self.teams.values():
            if team.index == self.team_indices[index]:
                team.roster.remove(index)
        variances = self.covariance[:, index, index].copy()
        self.covariance[:, index] = 0
        self.covariance[:, :, index] = 0
        self.covariance[:, index, index] = variances
        self.team_indices[index] = -1

    def advance_to_season(self, season: int) -> None:
        assert season == self.season + 1, f"seasons must be consecutive, but {season} follows {self.season}"
        players = self.players
        off_season = self.settings["off_season"]
        self.season = season
        self.has_previous_season = True
        self.rating_regression.update_coefficients()
        self.minutes_regression.update_coefficients()
        inactive = self.player_indices[(players.last_season >= 0) & (players.last_season < season - 1)]
        free_agents = inactive[self.team_indices[inactive] < 0]
        team_blocks = [(np.array([team.index, *team.roster]), off_season) for team in self.teams.values()]
        for indices, elapsed_seasons in [*team_blocks, (free_agents, off_season + 1)]:
            self.decay_residuals(indices, self.settings["memory"] ** elapsed_seasons)
            player_indices = indices[indices < len(self.player_indices)]
            players.box_score_sums[player_indices] *= self.settings["box_memory"] ** elapsed_seasons
        for index in inactive:
            self.remove_from_roster(index)
        expired = inactive[players.last_season[inactive] < season - 4]
        self.decay_residuals(expired, 0)
        players.reset_players(expired)
        for team in self.teams.values():
            team.game_dates = []
            team.game_count = 0
            team.wins_minus_losses = 0
            team.pace.scale_weights(0.15)
        players.is_newcomer = players.last_season < 0
        self.features[self.player_indices] = players.compute_features(self.player_indices, season)
        team_residuals = 0.2 * self.residuals[:, self.team_indices] * (self.team_indices >= 0)[:, None]
        self.season_start_features = self.features + self.residuals + team_residuals

    def compute_ratings(self, features: FloatArray) -> FloatArray:
        coefficients = self.rating_regression.coefficients[: 2 * FEATURE_COUNT].reshape(2, FEATURE_COUNT, 1)
        return np.asarray((features - self.league_features.get_mean()[:, None]) @ coefficients)[..., 0]

    def compute_schedule_covariates(self, game: GameObservation, side: TeamGame) -> tuple[list[float], list[float]]:
        """Returns the venue and rest covariates of `side`, and its standings covariates."""
        team = self.teams[side.team]
        is_home = side is game.sides[0]
        days_ago = [(game.date - date).days for date in team.game_dates[-5:]] if game.date else []
        at_altitude = is_home and side.team in ("DEN", "UTA")
        record = team.wins_minus_losses / (team.game_count + 10)
        progress = min(team.game_count / SHORT_SEASON_GAME_COUNTS.get(game.season, 82), 1) * game.is_regular_season
        standings = [max(-record, 0) * progress**3, max(record - 0.15, 0) * progress**8]
        return [is_home, at_altitude, days_ago.count(1), sum(days <= 5 for days in days_ago)], standings

    def project_rotation(self, game: GameObservation, side: TeamGame, roster_mode: str) -> RotationProjection:
        team = self.teams[side.team]
        players = self.players
        is_roster_known = roster_mode == "played"
        roster = [players.index_by_id[player_id] for player_id in side.player_ids] if is_roster_known else team.roster
        indices = np.array(roster, np.intp)
        _, _, recent_share, average_share, start_rate, return_rate = players.compute_role_means(indices).T
        games_missed = players.games_missed[indices]
        is_new = self.team_indices[indices] != team.index
        predictors = np.array(
            [recent_share, average_share, start_rate, np.log1p(games_missed), is_new, is_new * average_share]
        ).T

        absence_bin = np.digitize(games_missed, [1, 2, 3, 5, 10, 20])
        role_bin = np.digitize(average_share, [0.25, 0.5])
        has_played = players.last_season[indices] == self.season
        classes = absence_bin + 7 * role_bin + 21 * has_played + 42 * (team.game_count == 0)
        prior_appearances = 5 * 0.9 / (1 + absence_bin)
        probabilities = (self.appearance_counts[classes] + prior_appearances) / (self.roster_counts[classes] + 5)
        probabilities[probabilities < 0.01] = 0
        raw_shares = np.minimum(predictors @ self.minutes_regression.coefficients, 0.95)
        shares = allocate_minute_shares(np.ones(len(indices)) if is_roster_known else probabilities, raw_shares)

        features = self.features[indices] + self.residuals[:, indices] + 0.2 * self.residuals[:, [team.index]]
        venue_and_rest, standings = self.compute_schedule_covariates(game, side)
        covariates = np.array([*venue_and_rest, shares @ (games_missed > 0), shares @ return_rate, *standings], float)
        ratings = self.compute_ratings(features)
        return RotationProjection(indices, shares, features, ratings, predictors, classes, covariates)

    def predict_game(self, game: GameObservation, roster_mode: str) -> GamePrediction:
        home, away = rotations = [self.project_rotation(game, side, roster_mode) for side in game.sides]
        unknown_rating = self.compute_ratings(np.array([self.features[self.player_indices[-1:]]] * 2))[:, 0]
        strengths = np.array([rotation.ratings @ rotation.minute_shares for rotation in rotations])
        strengths += [
            unknown_rating * (5 - rotation.minute_shares.sum()) * bool(len(rotation.indices)) for rotation in rotations
        ]
        pace_offset = sum(self.teams[side.team].pace.get_shrunk_mean(0, 3) for side in game.sides)
        pace = float(self.league_pace.get_mean()) + pace_offset
        margin_bias = self.margin_bias[roster_mode].get_shrunk_mean(0, 100)
        log_odds_per_point = self.log_odds_per_point[roster_mode].get_shrunk_mean(0.14, 2500)
        covariate_coefficients = self.rating_regression.coefficients[2 * FEATURE_COUNT :]
        covariate_effect = (home.covariates - away.covariates) @ covariate_coefficients + margin_bias
        margin = pace / 100 * SIGNS @ strengths.sum(axis=1) + covariate_effect
        total_per_100 = 200 * self.league_scoring.get_mean() + strengths.sum(axis=0) @ SIGNS
        total = float(self.league_game_length.get_mean()) * pace / 100 * total_per_100
        probability = 1 / (1 + np.exp(-log_odds_per_point * margin))
        return GamePrediction(rotations, pace, margin, total, probability, margin_bias, log_odds_per_point)

    def update_league_averages(self, game: GameObservation, prediction: GamePrediction) -> None:
        possessions, points, threes_made, threes_attempted = game.scoring_totals
        weight = game.has_all_periods
        self.league_scoring.add_observation(points, possessions)
        self.league_three_point_rate.add_observation(threes_made, threes_attempted)
        self.league_pace.add_observation(possessions / 2 * 2880 / game.seconds * weight, weight)
        self.league_game_length.add_observation(game.seconds / 2880 * weight, weight)
        for side, rotation in zip(game.sides, prediction.rotations, strict=True):
            shares = rotation.minute_shares
            self.league_features.add_observation(shares @ rotation.features, shares.sum())
            player_possessions = 5 * game.stint_possessions.sum()
            self.league_box_score.add_observation(side.box_scores.sum(axis=0) * weight, player_possessions * weight)

    def update_calibration(self, game: GameObservation, predictions: PredictionsByMode) -> None:
        for roster_mode, prediction in predictions.items():
            self.margin_bias[roster_mode].add_game(game.margin - prediction.margin + prediction.margin_bias)
            probability = prediction.home_win_probability
            information = probability * (1 - probability) * prediction.margin**2
            score = ((game.margin > 0) - probability) * prediction.margin
            weighted_estimate = information * prediction.log_odds_per_point + score
            self.log_odds_per_point[roster_mode].add_game(weighted_estimate, information)

    def update_rating_regression(self, game: GameObservation, prediction: GamePrediction) -> None:
        regression = self.rating_regression
        home, away = prediction.rotations
        margin = float(np.clip(game.margin, -31, 31))
        home_features = home.minute_shares @ home.features
        away_features = away.minute_shares @ away.features
        margin_features = (home_features - away_features) * prediction.possessions / 100
        regression.add_observations(np.append(margin_features, home.covariates - away.covariates), margin, 13)

        total_features = SIGNS[:, None] * (home_features + away_features - 10 * self.league_features.get_mean())
        excess_scoring = 200 * (game.scoring_totals[1] / game.scoring_totals[0] - self.league_scoring.get_mean())
        regression.add_observations(np.append(total_features, np.zeros(len(COVARIATE_PRIORS))), excess_scoring, 18)

        if self.has_previous_season and game.is_regular_season and game.has_all_periods:
            home_start, away_start = (
                game.stint_possessions @ side.on_floor @ self.season_start_features[:, rotation.indices] / 100
                for side, rotation in zip(game.sides, prediction.rotations, strict=True)
            )
            design_row = np.append(home_start - away_start, np.eye(len(COVARIATE_PRIORS))[0])
            regression.add_observations(design_row, margin, 13 / self.settings["season_ahead"] ** 0.5)

    def update_minutes_model(self, game: GameObservation, predictions: PredictionsByMode) -> None:
        rotations = zip(game.sides, predictions["played"].rotations, predictions["last"].rotations, strict=True)
        for side, active, roster in rotations:
            shares = compute_contested_shares(game, side)
            centered_predictors = active.minute_predictors - active.minute_predictors.mean(axis=0)
            self.minutes_regression.add_observations(centered_predictors, shares - 5 / len(shares), 0.12)
            np.add.at(self.appearance_counts, roster.availability_classes, np.isin(roster.indices, active.indices))
            np.add.at(self.roster_counts, roster.availability_classes, 1)

    def update_player_features(self, game: GameObservation, side: TeamGame, indices: IndexArray) -> None:
        players = self.players
        possessions = game.stint_possessions @ side.on_floor
        excess_counts = side.box_scores - np.outer(possessions, self.league_box_score.get_mean())
        elapsed_seasons = (1 + players.games_missed[indices, None]) / 82
        players.box_score_sums[indices] *= self.settings["box_memory"] ** elapsed_seasons
        players.box_score_sums[indices] += np.c_[excess_counts, possessions] * game.has_all_periods

        minutes = game.stint_minutes @ side.on_floor / 48
        shares = compute_contested_shares(game, side)
        role_values = [minutes, minutes, shares, shares, side.is_starter, players.games_missed[indices] > 0]
        players.update_roles(indices, np.array(role_values).T, game.has_all_periods)
        players.games_missed[self.teams[side.team].roster] += 1
        players.games_missed[indices] = 0
        players.last_season[indices] = self.season
        self.features[indices] = players.compute_features(indices, self.season)

    def update_team(self, game: GameObservation, prediction: GamePrediction, side_index: int) -> None:
        """Applies the Kalman update for the stints of `game.sides[side_index]`, and updates its record and pace."""
        side = game.sides[side_index]
        opponent = game.sides[1 - side_index]
        opponent_ratings = prediction.rotations[1 - side_index].ratings
        active = prediction.rotations[side_index].indices
        team = self.teams[side.team]
        for index in active[self.team_indices[active] != team.index]:
            self.remove_from_roster(index)
            team.roster.append(index)
            self.team_indices[index] = team.index
        indices = np.array([*active, team.index, *sorted(set(team.roster) - set(active))])
        previous_features = self.features[indices]
        self.update_player_features(game, side, active)
        feature_change = self.features[indices] - previous_features

        design = np.zeros((len(side.on_floor), len(indices)))
        design[:, : len(active)] = side.on_floor
        design[:, len(active)] = 1
        for phase, offense_index in enumerate((side_index, 1 - side_index)):
            possessions, points, threes_made, threes_attempted = game.sides[offense_index].stint_scoring.T
            expected_per_100 = 100 * self.league_scoring.get_mean() + 1.2 * SIGNS[offense_index]
            expected_threes = self.league_three_point_rate.get_mean() * threes_attempted
            targets = np.zeros((len(design), FEATURE_COUNT))
            targets[:, -3] = SIGNS[phase] * (100 * points - expected_per_100 * possessions)
            targets[:, -2] = SIGNS[phase] * 300 * (threes_made - expected_threes)
            targets[:, -1] = possessions * (opponent.on_floor @ opponent_ratings[1 - phase])
            gram = design.T @ (possessions[:, None] * design)
            block = (phase, indices[:, None], indices)
            self.covariance[block] = posterior = np.linalg.inv(np.linalg.inv(self.covariance[block]) + gram)
            innovation = design.T @ targets - gram @ (previous_features + self.residuals[phase, indices])
            prior_shift = feature_change / self.prior_variances[phase, indices, None]
            self.residuals[phase, indices] += posterior @ (innovation + prior_shift) - feature_change
        self.decay_residuals(indices, self.settings["memory"] ** (1 / 82))

        team.game_count += 1
        team.wins_minus_losses += np.sign(game.margin) * SIGNS[side_index]
        if game.date:
            team.game_dates.append(game.date)
        if game.has_all_periods and prediction.possessions:
            actual_pace = game.scoring_totals[0] / 2 * 2880 / game.seconds
            team.pace.add_game(team.pace.get_shrunk_mean(0, 3) + actual_pace - prediction.possessions)

    def process_day(self, games: list[GameObservation]) -> list[PredictionsByMode]:
        """Predicts all of one day's `games`, then updates the state with their results."""
        if games[0].season > self.season:
            self.advance_to_season(games[0].season)
        day_predictions = [{mode: self.predict_game(game, mode) for mode in ROSTER_MODES} for game in games]
        for average in (
            self.league_scoring,
            self.league_pace,
            self.league_game_length,
            self.league_features,
            self.league_three_point_rate,
            self.league_box_score,
        ):
            average.apply_decay(len(games))
        for game, predictions in zip(games, day_predictions, strict=True):
            self.update_league_averages(game, predictions["played"])
        for game, predictions in zip(games, day_predictions, strict=True):
            if game.is_finished:
                self.update_calibration(game, predictions)
                self.update_rating_regression(game, predictions["played"])
            self.update_minutes_model(game, predictions)
            self.update_team(game, predictions["played"], 0)
            self.update_team(game, predictions["played"], 1)
        return day_predictions


def predict_games(store: CliStore, settings: dict[str, float]) -> dict[str, pl.DataFrame]:
    """Returns the prediction for every game in `store`, by roster mode. `settings` is the `[forecast]` section."""
    games = load_games(store, settings["garbage_time"])
    forecaster = Forecaster(games, store.read_players(), settings)
    rows_by_mode = defaultdict(list)
    for _, group in itertools.groupby(games, lambda game: game.date or game.game_id):
        day_games = list(group)
        for game, predictions in zip(day_games, forecaster.process_day(day_games), strict=True):
            for mode, prediction in predictions.items():
                row = (game.game_id, prediction.margin, prediction.total, prediction.home_win_probability)
                rows_by_mode[mode].append(row)
    schema = ["game_id", "margin", "total", "home_win_probability"]
    return {mode: pl.DataFrame(rows, schema, orient="row") for mode, rows in rows_by_mode.items()}
