"""Loads a store's games as arrays, in chronological order."""

import datetime
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from common.cli import CliStore

FloatArray = NDArray[np.float64]
BOX_SCORE_COLUMNS = ["fgm", "fga", "fg3m", "fg3a", "ftm", "fta", "oreb", "dreb", "tov", "ast", "stl", "blk", "pf"]
SCORING_COLUMNS = ["possession_count", "points", "fg3m", "fg3a"]


@dataclass
class TeamGame:
    team: str
    player_ids: list[int]
    is_starter: FloatArray
    # Players by `BOX_SCORE_COLUMNS`.
    box_scores: FloatArray
    # Stints by players: 1 if the player is on the floor.
    on_floor: FloatArray
    # Stints by `SCORING_COLUMNS`, for this team's possessions, with garbage time down-weighted.
    stint_scoring: FloatArray


@dataclass
class GameObservation:
    game_id: str
    season: int
    date: datetime.date | None
    is_regular_season: bool
    has_all_periods: bool
    is_finished: bool
    seconds: float
    margin: float
    # Home, then away.
    sides: list[TeamGame]
    stint_minutes: FloatArray
    stint_possessions: FloatArray
    # Each stint's possessions excluding garbage time.
    stint_contested_possessions: FloatArray
    # The unweighted sums of `SCORING_COLUMNS` over both teams.
    scoring_totals: FloatArray


def load_stints(store: CliStore, garbage_time_weight: float) -> pl.DataFrame:
    """Returns every stint, with the sums of `SCORING_COLUMNS` prefixed by `home:`, `away:` and `total:`."""
    starters = store.scan_table("player_games").filter("starter").group_by("game_id").agg(starters="player_id")
    on_floor = pl.concat_list("home_players", "away_players")
    stints = store.scan_table("stints").join(starters, on="game_id", how="left")
    stints = stints.with_columns(starter_count=on_floor.list.set_intersection("starters").list.len().fill_null(0))
    clock = pl.col("start_clock")
    min_lead = pl.when(clock > 540).then(25).when(clock > 360).then(20).otherwise(10)
    is_garbage_time = (pl.col("period") == 4) & (pl.col("lead").abs() >= min_lead) & (pl.col("starter_count") <= 2)
    weight = pl.when(is_garbage_time).then(garbage_time_weight).otherwise(1.0)
    sums = {f"total:{name}": pl.col(name).sum() for name in SCORING_COLUMNS} | {"contested": (~is_garbage_time).sum()}
    for side, is_offense in ("home", pl.col("offense_home")), ("away", ~pl.col("offense_home")):
        sums |= {f"{side}:{name}": (pl.col(name) * weight * is_offense).sum() for name in SCORING_COLUMNS}
    key = ["game_id", "stint"]
    possessions = store.scan_table("possessions").with_columns(possession_count=1)
    possessions = possessions.join(stints.select(*key, "starter_count"), on=key)
    return stints.join(possessions.group_by(key).agg(**sums), on=key, how="left").fill_null(0).sort(key).collect()


def compute_game_slices(frame: pl.DataFrame) -> dict[str, slice]:
    """Returns the row range of each game in `frame`, which must be sorted by `game_id`."""
    ranges = frame.with_row_index().group_by("game_id").agg(start=pl.col("index").min(), count=pl.len())
    return {game_id: slice(start, start + count) for game_id, start, count in ranges.iter_rows()}


def load_games(store: CliStore, garbage_time_weight: float) -> list[GameObservation]:
    stints = load_stints(store, garbage_time_weight)
    stint_slices = compute_game_slices(stints)
    lineups = {side: stints[f"{side}_players"].explode().to_numpy().reshape(-1, 5) for side in ("home", "away")}
    scoring = {
        prefix: stints.select(f"{prefix}:{name}" for name in SCORING_COLUMNS).to_numpy() * 1.0
        for prefix in (*lineups, "total")
    }
    seconds = stints["seconds"].to_numpy()
    contested_possessions = stints["contested"].to_numpy() * 1.0

    player_games = store.scan_table("player_games").sort("game_id", "player_id").collect()
    player_slices = compute_game_slices(player_games)
    all_player_ids = player_games["player_id"].to_numpy()
    all_player_stats = player_games.select("starter", *BOX_SCORE_COLUMNS).to_numpy() * 1.0

    stage = pl.col("season_type").replace_strict({"play_in": 1, "playoffs": 2}, default=0)
    game_rows = store.scan_table("games").sort("season", stage, "date", "game_id", nulls_last=True).collect()
    games = []
    for row in game_rows.filter(pl.col("game_id").is_in(list(stint_slices))).iter_rows(named=True):
        stint_slice = stint_slices[row["game_id"]]
        player_slice = player_slices[row["game_id"]]
        sides = []
        for side, side_lineups in lineups.items():
            player_ids = np.unique(side_lineups[stint_slice])
            player_stats = all_player_stats[player_slice][np.searchsorted(all_player_ids[player_slice], player_ids)]
            sides.append(
                TeamGame(
                    team=row[f"{side}_team"],
                    player_ids=player_ids.tolist(),
                    is_starter=player_stats[:, 0],
                    box_scores=player_stats[:, 1:],
                    on_floor=(side_lineups[stint_slice, :, None] == player_ids).sum(axis=1) * 1.0,
                    stint_scoring=scoring[side][stint_slice],
                )
            )
        games.append(
            GameObservation(
                game_id=row["game_id"],
                season=int(row["season"][:4]),
                date=row["date"],
                is_regular_season=row["season_type"] == "regular",
                has_all_periods=row["periods_dropped"] == 0,
                is_finished=row["finished"],
                seconds=row["seconds"],
                margin=row["home_points"] - row["away_points"],
                sides=sides,
                stint_minutes=seconds[stint_slice] / 60,
                stint_possessions=scoring["total"][stint_slice, 0] / 2,
                stint_contested_possessions=contested_possessions[stint_slice],
                scoring_totals=scoring["total"][stint_slice].sum(axis=0),
            )
        )
    return games
