"""Builds a season's design matrices from the store's Parquet files, independently of the Rust code."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from common.cli import CliStore

FloatArray = NDArray[np.float64]


@dataclass
class MatchupDesign:
    """One row per matchup of an offensive and a defensive lineup, weighted by possessions or minutes."""

    player_ids: NDArray[np.int64]
    column_indices: NDArray[np.intp]
    offense_home: FloatArray
    weights: FloatArray
    points: FloatArray
    frame: pl.DataFrame

    @staticmethod
    def from_frame(frame: pl.DataFrame) -> "MatchupDesign":
        lineups = [np.array(frame[f"{phase}_players"].to_list()) for phase in ("offense", "defense")]
        player_ids = np.unique(lineups)
        column_indices = np.hstack(
            [np.searchsorted(player_ids, lineup) + phase * len(player_ids) for phase, lineup in enumerate(lineups)]
        )
        home, weights, points = (frame[name].to_numpy().astype(float) for name in ("offense_home", "weight", "points"))
        return MatchupDesign(player_ids, column_indices, home, weights, points, frame)

    def build_matrix(self) -> Any:
        """Returns the CSR indicator matrix, with the offense columns before the defense columns."""
        indices = self.column_indices
        row_offsets = np.arange(0, indices.size + 1, 10)
        shape = (len(indices), 2 * len(self.player_ids))
        return sparse.csr_matrix((np.ones(indices.size), indices.ravel(), row_offsets), shape)


def build_possession_design(store: CliStore, season: str, *extra_keys: str) -> MatchupDesign:
    """Merges possessions with equal matchups and `extra_keys`. The column `squares` is the sum of squared points."""
    keys = [*extra_keys, "offense_players", "defense_players", "offense_home"]
    points = pl.col("points")
    groups = store.read_regular_season("possessions", season).group_by(keys, maintain_order=True)
    return MatchupDesign.from_frame(groups.agg(points.sum(), weight=pl.len(), squares=(points**2).sum()))


def build_minute_design(store: CliStore, season: str) -> MatchupDesign:
    """Merges stints with equal matchups, once with each side on offense."""
    stints = store.read_regular_season("stints", season)
    matchups = pl.concat(
        stints.select(
            offense_players=f"{offense}_players",
            defense_players=f"{defense}_players",
            offense_home=pl.lit(offense == "home"),
            weight=pl.col("seconds") / 60,
            points=f"{offense}_points",
        )
        for offense, defense in (("home", "away"), ("away", "home"))
    )
    groups = matchups.group_by("offense_players", "defense_players", "offense_home", maintain_order=True)
    return MatchupDesign.from_frame(groups.sum())
