"""The state of every player, as one row of each array, and the features derived from it."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reference_forecast.games import BOX_SCORE_COLUMNS, FloatArray

IndexArray = NDArray[np.intp]
# Each box-score feature is a linear combination of rates, followed by its coefficient's prior: the offense mean, the
# defense mean and the standard deviation.
BOX_SCORE_FEATURES: list[tuple[dict[str, float], float, float, float]] = [
    ({"fgm": 1, "fg3m": -1, "fga": -0.5, "fg3a": 0.5}, 1.0, 0, 0.45),
    ({"fg3m": 1, "fg3a": -0.355}, 1.4, 0, 0.9),
    ({"ftm": 1, "fta": -0.77}, 0.5, 0, 0.9),
    ({"fga": 1, "fg3a": -1}, 0.05, 0, 0.08),
    ({"fg3a": 1}, 0.1, 0, 0.1),
    ({"fta": 1}, 0.2, 0, 0.15),
    ({"oreb": 1}, 0.25, 0, 0.2),
    ({"dreb": 1}, 0, 0.15, 0.12),
    ({"tov": 1}, -0.6, 0, 0.35),
    ({"ast": 1}, 0.3, 0, 0.12),
    ({"stl": 1}, 0, 0.8, 0.7),
    ({"blk": 1}, 0, 0.5, 0.45),
    ({"pf": 1}, 0, -0.05, 0.3),
]
ROLE_AGE_DRAFT_PRIORS = [(0, 0, 1.7), (1.8, 0, 1.7), (0, 0, 0.6), (0, 0, 0.12), (0, 0, 0.1), (0, 0, 0.25), (0, 0, 0.25)]
PLUS_MINUS_PRIORS = [(1, 1, 0.3), (-0.5, -0.5, 0.3), (1, 1, 0.3)]
FEATURE_PRIORS = np.array([prior for _, *prior in BOX_SCORE_FEATURES] + ROLE_AGE_DRAFT_PRIORS + PLUS_MINUS_PRIORS)
FEATURE_COUNT = len(FEATURE_PRIORS)
BOX_SCORE_LOADINGS = np.array(
    [[loadings.get(column, 0) for column in BOX_SCORE_COLUMNS] for loadings, *_ in BOX_SCORE_FEATURES]
).T
# The role statistics are exponentially weighted means over a player's own games: minutes at two half-lives, the share
# of contested possessions at two half-lives, starts, and returns from absence.
ROLE_DECAY_FACTORS = 0.5 ** (1 / np.array([8, 60, 1, 25, 1, 3]))
ROLE_PRIOR_MEANS = np.array([0.21, 0.21, 0.15, 0.15, 0, 0.3])
ROLE_PRIOR_GAMES = np.array([1, 3, 0.3, 0.3, 0.3, 0.3])


class PlayerStates:
    def __init__(self, player_ids: list[int], bios: pl.DataFrame, box_minutes: float) -> None:
        player_count = len(player_ids)
        self.index_by_id = {player_id: index for index, player_id in enumerate(player_ids)}
        bios = pl.DataFrame({"player_id": player_ids}).join(bios, on="player_id", how="left", maintain_order="left")
        birth_date = pl.col("birth_date").dt
        birth_year = (birth_date.year() + birth_date.ordinal_day() / 365.25).fill_null(pl.col("birth_year") + 0.5)
        bio_columns = bios.select(birth_year, "draft_year", "draft_pick").to_numpy().T
        self.birth_year, self.draft_year, self.draft_pick = bio_columns
        self.prior_possessions = 2 * box_minutes
        # Box-score counts above the league average, with the possession count in the last column.
        self.box_score_sums = np.zeros((player_count, len(BOX_SCORE_COLUMNS) + 1))
        self.role_sums = np.zeros((player_count, len(ROLE_DECAY_FACTORS)))
        self.role_weights = np.zeros_like(self.role_sums)
        self.games_missed = np.zeros(player_count)
        self.last_season = np.full(player_count, -1)
        self.is_newcomer = np.zeros(player_count, bool)

    def compute_role_means(self, indices: IndexArray) -> FloatArray:
        sums = self.role_sums[indices] + ROLE_PRIOR_MEANS * ROLE_PRIOR_GAMES
        return np.asarray(sums / (self.role_weights[indices] + ROLE_PRIOR_GAMES))

    def update_roles(self, indices: IndexArray, values: FloatArray, has_all_periods: bool) -> None:
        """Adds one game's role statistics. The means of minutes are updated only if `has_all_periods`."""
        weights = np.array([has_all_periods, has_all_periods, 1, 1, 1, 1])
        self.role_sums[indices] = self.role_sums[indices] * ROLE_DECAY_FACTORS**weights + values * weights
        self.role_weights[indices] = self.role_weights[indices] * ROLE_DECAY_FACTORS**weights + weights

    def reset_players(self, indices: IndexArray) -> None:
        for array in self.box_score_sums, self.role_sums, self.role_weights, self.games_missed:
            array[indices] = 0
        self.last_season[indices] = -1

    def compute_features(self, indices: IndexArray, season: int) -> FloatArray:
        """Returns a row of `FEATURE_COUNT` features for each of `indices`, with zeros in the plus-minus columns."""
        possessions = self.box_score_sums[indices, -1] + self.prior_possessions
        prior_share = self.prior_possessions / possessions
        age = np.nan_to_num(season + 1 + 32 / 365.25 - self.birth_year[indices], nan=25).clip(18, 45)
        is_drafted_later = self.draft_year[indices] > season
        draft_pick = np.where(is_drafted_later, 61, np.nan_to_num(self.draft_pick[indices], nan=61)).clip(1, 61)
        features = np.zeros((len(indices), FEATURE_COUNT))
        features[:, :13] = 100 * self.box_score_sums[indices, :-1] @ BOX_SCORE_LOADINGS / possessions[:, None]
        features[:, 13:15] = self.compute_role_means(indices)[:, :2] - 0.46
        features[:, 15] = prior_share
        features[:, 16] = np.maximum(26 - age, 0)
        features[:, 17] = np.maximum(age - 28, 0)
        features[:, 18] = self.is_newcomer[indices] * prior_share
        features[:, 19] = prior_share * np.log(61 / draft_pick)
        return features
