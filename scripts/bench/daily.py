"""Benchmarks `forecast` against its NumPy reference implementation, and the commands that run daily."""

import time
from pathlib import Path

import polars as pl

from bench.timing import format_measurement, measure_command
from common import files
from common.cli import CliStore
from common.docs import format_table
from reference_forecast.forecaster import predict_games


def benchmark_daily_forecast(data_directory: Path, temp_directory: Path) -> str:
    store = CliStore(temp_directory / "store")
    dates = files.read_official_games(data_directory).select("date", GAME_ID="game_id")
    plays = files.read_v2_plays(data_directory / "v2/nbastats_2022.tar.xz")
    plays = plays.join(dates, on="GAME_ID", maintain_order="left")
    is_last_day = pl.col("date") == pl.col("date").max()
    earlier_days_path = temp_directory / "earlier-days.csv"
    last_day_path = temp_directory / "last-day.csv"
    plays.filter(~is_last_day).drop("date").write_csv(earlier_days_path)
    plays.filter(is_last_day).drop("date").write_csv(last_day_path)
    earlier_seasons = [path for path in (data_directory / "v2").iterdir() if "2022" not in path.name]
    store.ingest(*earlier_seasons, earlier_days_path, data_directory / "official").run("fit --model forecast")
    incremental_fit = store.ingest(last_day_path).run("fit --model forecast")

    settings = store.query_settings("forecast")
    start_time = time.perf_counter()
    predict_games(store, settings)
    reference_timing = f"NumPy: {time.perf_counter() - start_time:.1f} s"
    predict_command = "predict --seasons 2013-14..2022-23 --format csv --no-cache"
    rows = [
        [f"`{predict_command}`", format_measurement(measure_command(store, predict_command)), reference_timing],
        ["`fit --model forecast`, after one more night is ingested", format_measurement(incremental_fit), ""],
    ]
    for command in (
        "predict --date 2023-01-15",
        "history --seasons 2022-23 --player jokic",
        "history --seasons 2022-23 --format csv",
        "eval --models forecast --protocol daily --seasons 2016-17..2022-23",
        "eval --models ridge --protocol daily --seasons 2022-23 --no-cache",
    ):
        rows.append([f"`{command}`", format_measurement(measure_command(store, command)), ""])
    return format_table(["In a store of ten seasons", "Time and peak memory", "Peer"], rows)
