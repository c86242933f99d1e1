"""Checks the daily predictions of `forecast`: their tables, their calibration and the NumPy reference."""

import shutil
import time

import numpy as np
import polars as pl

from checks.context import CheckContext, quick
from checks.forecast import ALL_SEASONS, DEVELOPMENT_SEASONS, FORECAST_PAGE, HOLDOUT_SEASONS, format_rmse_difference
from common import files
from common.docs import format_table
from reference_forecast.forecaster import predict_games

SEASON_RANGES = {
    "The two held out": HOLDOUT_SEASONS,
    "The five of development": DEVELOPMENT_SEASONS,
    "All seven": ALL_SEASONS,
}


def evaluate_with_lines(context: CheckContext, seasons: str, roster_mode: str, *options: str) -> pl.DataFrame:
    command = f"eval --models forecast --protocol daily --seasons {seasons} --rosters {roster_mode} --lines"
    return context.full_store.query_frame(command, context.data_directory / "lines/nba.csv", *options)


@quick
def check_betting_line_tables(context: CheckContext) -> None:
    rows = []
    for label, seasons in SEASON_RANGES.items():
        played, last = (evaluate_with_lines(context, seasons, mode).filter(season="all") for mode in ("played", "last"))
        predictors = [("the line", played, "line"), ("`played`", played, "forecast"), ("`last`", last, "forecast")]
        for name, scores, model in predictors:
            game, total = scores.filter(model=model).to_dicts()
            difference = "" if model == "line" else format_rmse_difference(game, 3)
            cells = [f"{game['rmse']:.3f}", difference, f"{game['brier']:.4f}", f"{game['slope']:.2f}"]
            rows.append([label, name, *cells, f"{game['interval_coverage']:.1%}", f"{total['rmse']:.2f}"])
            if model == "forecast":
                assert 0.88 <= game["interval_coverage"] <= 0.92 and 0.95 <= game["slope"] <= 1.05, rows[-1]
    header = ["Seasons", "Prediction", "Margin RMSE", "Difference from the line", "Brier", "Slope"]
    context.sync_table(FORECAST_PAGE, "line", format_table([*header, "90% intervals cover", "Total RMSE"], rows))
    context.sync_table("README.md", "line", format_table(header[1:4], [row[1:4] for row in rows[:3]]))


def check_win_probabilities_are_calibrated(context: CheckContext) -> None:
    for roster_mode in "played", "last":
        bins = evaluate_with_lines(context, ALL_SEASONS, roster_mode, "--report=calibration").filter(model="forecast")
        probability = pl.col("predicted")
        standard_error = (probability * (1 - probability) / pl.col("games")).sqrt()
        z_scores = bins.select((pl.col("actual") - probability) / standard_error).to_series()
        print(roster_mode, "z-scores by probability bin:", z_scores.round(1).to_list())
        # With ten simultaneous tests, a calibrated model has every |z| below 2.8 with probability 0.95.
        assert len(bins) == 10 and np.abs(z_scores.to_numpy()).max() < 2.8


def check_rest_of_season_slopes_are_near_one(context: CheckContext) -> None:
    command = f"eval --models forecast --baseline forecast --protocol all --seasons {ALL_SEASONS} --split 01-15"
    slopes = context.full_store.query_frame(command).filter(season="all")["slope"]
    print("slopes of team net and game margin:", slopes.to_list())
    assert slopes.is_between(0.95, 1.05).all()


def check_predictions_match_reference_implementation(context: CheckContext) -> None:
    store = context.full_store
    settings = store.query_settings("forecast")
    start_time = time.perf_counter()
    expected_by_mode = predict_games(store, settings)
    print(f"the reference implementation took {time.perf_counter() - start_time:.1f} s")
    for roster_mode, expected in expected_by_mode.items():
        actual = store.query_frame("predict --seasons 2013-14..2022-23 --no-cache --rosters", roster_mode)
        compared = actual.join(expected, on="game_id", suffix="_expected")
        columns = expected.columns[1:]
        differences = compared.select((pl.col(name) - pl.col(f"{name}_expected")).abs().max() for name in columns).row(
            0
        )
        print(roster_mode, len(compared), "games; maximum differences:", differences)
        assert len(compared) == len(actual) > 11_900 and max(differences) < 1e-6


def check_predictions_do_not_depend_on_later_games(context: CheckContext) -> None:
    date = "2023-01-15"
    store = context.get_store("truncated")
    shutil.copytree(context.full_store.path, store.path)
    store.run("forget", context.get_v2_path(2022), context.data_directory / "v2/nbastats_po_2022.tar.xz")
    games = context.full_store.read_regular_season("games", "2022-23")
    earlier_ids = games.filter(pl.col("date").cast(pl.String) < date)["game_id"].to_list()
    plays_path = context.temp_directory / "earlier.csv"
    files.read_v2_plays(context.get_v2_path(2022)).filter(pl.col("GAME_ID").is_in(earlier_ids)).write_csv(plays_path)
    predictions = store.ingest("--no-corrections", plays_path).query_frame("predict")
    assert len(predictions) == 8 and predictions.equals(context.full_store.query_frame("predict --date", date))


CHECKS = [
    check_betting_line_tables,
    check_win_probabilities_are_calibrated,
    check_rest_of_season_slopes_are_near_one,
    check_predictions_match_reference_implementation,
    check_predictions_do_not_depend_on_later_games,
]
