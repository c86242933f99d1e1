"""The argument of every case's assertions, and readers for a store with one game."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from checks.context import CheckContext
from common.cli import CliStore


@dataclass(frozen=True)
class Case:
    context: CheckContext
    directory: Path

    def get_store(self, name: str = "store") -> CliStore:
        """Returns this case's temporary store called `name`."""
        return self.context.get_store(f"case-{self.directory.name}-{name}")

    def ingest_files(self, *relative_paths: str) -> CliStore:
        """Ingests each of `relative_paths` with a separate command, or else the whole directory."""
        store = self.get_store(relative_paths[0].replace("/", "-") if relative_paths else "store")
        for relative_path in relative_paths or ["."]:
            store.ingest(self.directory / relative_path)
        return store

    def write_file(self, name: str, contents: str) -> Path:
        """Writes a temporary input, and returns its path."""
        path = self.context.temp_directory / f"case-{self.directory.name}-input-{name}"
        path.write_text(contents, encoding="utf-8")
        return path


def assert_equal(actual: object, expected: object) -> None:
    assert actual == expected, f"expected {expected!r}, found {actual!r}"


def read_table(store: CliStore, table: str) -> pl.DataFrame:
    return store.scan_table(table).collect()


def read_player_games(store: CliStore) -> pl.DataFrame:
    """Returns `player_games` with the column `player`, and with `seconds` rounded."""
    names = store.read_players().select("player_id", "player")
    return (
        read_table(store, "player_games")
        .join(names, on="player_id", how="left")
        .with_columns(pl.col("seconds").round())
    )


def read_player_values(store: CliStore, player: int | str, *columns: str) -> tuple[Any, ...]:
    """Returns `columns` of the only row of `player_games` whose id is `player` or whose name contains it."""
    is_player = pl.col("player_id") == player if isinstance(player, int) else pl.col("player").str.contains(player)
    rows = read_player_games(store).filter(is_player)
    assert len(rows) == 1, f"expected 1 row for {player!r}, found {len(rows)}"
    return rows.select(columns).row(0)


def assert_complete_game(
    store: CliStore, home_away_points: tuple[int, int] | None = None, accepted: bool = True
) -> None:
    """Asserts that the stints cover the only game, which must also need no repair if `accepted` is set."""
    game = read_table(store, "games").row(by_predicate=pl.lit(True), named=True)
    assert game["status"] in (["accepted"] if accepted else ["accepted", "repaired"]), (game["status"], game["reason"])
    stint_points = read_table(store, "stints").select("home_points", "away_points").sum().row(0)
    assert_equal(stint_points, home_away_points or (game["home_points"], game["away_points"]))


def assert_official_plus_minus(store: CliStore, player_count: int) -> None:
    """Asserts that the game has `player_count` players, all with the official plus-minus."""
    rows = read_player_games(store)
    assert_equal(len(rows), player_count)
    assert_equal(rows.filter(pl.col("plus_minus").ne_missing(pl.col("official_plus_minus")))["player"].to_list(), [])
