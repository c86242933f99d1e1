"""Checks real tables saved as Parquet, zip and xlsx."""

import zipfile
from collections.abc import Callable
from pathlib import Path

import polars as pl

from checks.context import CheckContext, quick
from checks.support import assert_contains


def read_espn_plays(context: CheckContext) -> pl.DataFrame:
    return pl.read_parquet(context.data_directory / "espn/wnba/play_by_play_2024.parquet")


def read_first_espn_game(context: CheckContext) -> pl.DataFrame:
    return read_espn_plays(context).drop("game_date_time").filter(pl.col("game_id") == pl.col("game_id").first())


def write_zipped_csv(table: pl.DataFrame, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("csv/table.csv", table.write_csv())


WRITERS_BY_EXTENSION: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    "csv": lambda table, path: table.write_csv(path),
    "parquet": lambda table, path: table.write_parquet(path),
    "xlsx": lambda table, path: table.write_excel(path, position="A3"),
    "zip": write_zipped_csv,
}


@quick
def check_file_formats_give_equal_results(context: CheckContext) -> None:
    case_directory = context.data_directory / "cases/no-final-period-end-row"
    tables = {
        "plays": pl.read_csv(case_directory / "plays.csv", infer_schema_length=None),
        "games": pl.read_csv(case_directory / "games.csv", try_parse_dates=True),
        "espn": read_first_espn_game(context),
        "ratings": pl.read_csv(context.data_directory / "ratings/raptor.csv"),
    }
    results = {}
    for extension, write_table in WRITERS_BY_EXTENSION.items():
        paths = {name: context.temp_directory / f"{name}.{extension}" for name in tables}
        for name, table in tables.items():
            write_table(table, paths[name])
        nba_store = context.get_store(f"nba-{extension}").ingest("--strict", paths["plays"], paths["games"])
        wnba_store = context.get_store(f"espn-{extension}").ingest("--strict", paths["espn"])
        results[extension] = [
            nba_store.read_regular_season("stints"),
            nba_store.read_regular_season("games").select("date"),
            wnba_store.read_regular_season("stints"),
            context.full_store.query_frame("eval --models zero --seasons 2022-23 --ratings", f"own={paths['ratings']}"),
        ]
    for extension, frames in results.items():
        for actual, expected in zip(frames, results["csv"], strict=True):
            assert len(actual) and actual.equals(expected), extension


@quick
def check_parquet_column_types_are_read_as_text(context: CheckContext) -> None:
    plays = read_first_espn_game(context)
    retyped = plays.with_columns(
        pl.col("game_date").cast(pl.Datetime("ms")).dt.replace_time_zone("UTC"),
        pl.col("text").cast(pl.Binary),
        pl.col("type_text").cast(pl.Categorical),
        pl.col("season").cast(pl.UInt16),
        pl.col("season_type").cast(pl.Float32),
        pl.col("athlete_id_1").cast(pl.Decimal(12, 1)),
    )
    stints = {}
    for name, table in ("original", plays), ("retyped", retyped):
        path = context.temp_directory / f"{name}.parquet"
        table.write_parquet(path)
        stints[name] = context.get_store(name).ingest("--strict", path).read_regular_season("stints")
    assert len(stints["original"]) and stints["original"].equals(stints["retyped"])

    path = context.temp_directory / "nested.parquet"
    plays.with_columns(text=pl.struct("text")).write_parquet(path)
    assert_contains(context.get_store("nested").run("ingest", path, expected_exit_code=1).stderr, "column text")


@quick
def check_invalid_espn_date_rejects_only_its_game(context: CheckContext) -> None:
    plays = read_espn_plays(context).head(3000).filter(pl.col("game_id") != pl.col("game_id").last())
    game_id = plays["game_id"][0]
    date = pl.when(game_id=game_id).then(pl.lit("soon")).otherwise(pl.col("game_date").cast(pl.String))
    path = context.temp_directory / "invalid-date.parquet"
    plays.with_columns(game_date=date).write_parquet(path)
    store = context.get_store("invalid-date")
    assert_contains(store.run("ingest", path, expected_exit_code=1).stderr, f"column game_date: game {game_id}")
    assert len(store.scan_table("games").collect()) == plays["game_id"].n_unique() - 1 > 0


CHECKS = [
    check_file_formats_give_equal_results,
    check_parquet_column_types_are_read_as_text,
    check_invalid_espn_date_rejects_only_its_game,
]
