"""Assertions and table transformations that several groups use."""

from pathlib import Path

import polars as pl

from common.cli import CliStore

IS_COMPLETE_GAME = pl.col("status").is_in(["accepted", "repaired"])
STORE_TABLES = [
    "games",
    "events",
    "stints",
    "possessions",
    "player_games",
    "rosters",
    "official_games",
    "official_teams",
    "official_players",
]


def assert_contains(output: str, expected: str, count: int | None = None) -> None:
    """Asserts that `output` contains `expected`, and exactly `count` times if `count` is given."""
    actual_count = output.count(expected)
    is_match = actual_count > 0 if count is None else actual_count == count
    assert is_match, f"expected {count or 'at least 1'} of {expected!r}, found {actual_count} in:\n{output}"


def assert_stints_cover_games(store: CliStore) -> None:
    """Asserts that each complete game's stints and possessions sum to its duration and its score."""
    stints = store.scan_table("stints")
    stint_totals = stints.group_by("game_id").agg(pl.col("seconds", "home_points", "away_points").sum())
    points = pl.col("points")
    is_home = pl.col("offense_home")
    possessions_by_game = store.scan_table("possessions").group_by("game_id")
    possession_totals = possessions_by_game.agg(home=points.filter(is_home).sum(), away=points.filter(~is_home).sum())
    games = store.scan_table("games").filter(IS_COMPLETE_GAME).join(stint_totals, on="game_id", how="left")
    totals = games.join(possession_totals, on="game_id", how="left").collect()
    assert len(totals) > 0
    expected_seconds = 2880 + 300 * (totals["periods"] - 4)
    assert ((totals["seconds_right"] - expected_seconds).abs().fill_null(1) < 1e-6).all()
    for side in ("home", "away"):
        assert totals[f"{side}_points"].eq_missing(totals[f"{side}_points_right"]).all()
        assert totals[f"{side}_points"].eq_missing(totals[side]).all()
    player_count = pl.concat_list("home_players", "away_players").list.n_unique()
    assert stints.filter((pl.col("seconds") <= 0) | (player_count != 10)).collect().is_empty()


def stack_sides(rows: pl.DataFrame) -> pl.DataFrame:
    """Returns each of `rows` once for each side, with `home_x` and `away_x` renamed to `x` and `opp_x`."""

    def orient_rows(side: str, opponent: str) -> pl.DataFrame:
        renamed = rows.rename(lambda name: name.removeprefix(f"{side}_").replace(f"{opponent}_", "opp_"))
        return renamed.with_columns(margin=pl.col("points") - pl.col("opp_points"))

    return pl.concat([orient_rows("home", "away"), orient_rows("away", "home")], how="diagonal")


def read_table_files(store: CliStore) -> dict[Path, bytes]:
    """Returns the bytes of every public Parquet file of `store`, by relative path."""
    paths = (path for table in [*STORE_TABLES, "players"] for path in (store.path / table).rglob("*.parquet"))
    return {path.relative_to(store.path): path.read_bytes() for path in paths}
