"""Reproduces the tables that compare `forecast` with public metrics and with its own ablations.

No check asserts a ranking on `HOLDOUT_SEASONS`, because that would make them part of the model's development.
"""

from typing import Any

import polars as pl

from checks.context import CheckContext
from common.cli import CliStore
from common.docs import format_table

FORECAST_PAGE = "docs/forecast.md"
PUBLIC_METRICS = ["mamba", "lebron", "darko", "bpm", "raptor"]
CANDIDATE_SCALES = (0.7, 0.85, 1)
ALL_SEASONS = "2016-17..2022-23"
DEVELOPMENT_SEASONS = "2016-17..2020-21"
HOLDOUT_SEASONS = "2021-22..2022-23"
ABLATIONS = {
    "The model as it is": "without=[]",
    "Without the box score": "without=box_score",
    "Without plus-minus": "without=plus_minus",
    "Without minutes and role": "without=role",
    "Without age": "without=age",
    "Without the draft and newcomers": "without=draft",
    "Without drift in the residuals": "memory=1",
    "Without learning from opening night's ratings": "season_ahead=0",
    "Garbage time at full weight": "garbage_time=1",
}


def query_pooled_scores(store: CliStore, seasons: str, *options: object) -> pl.DataFrame:
    return store.query_frame(f"eval --protocol all --seasons {seasons}", *options).filter(season="all")


def build_metric_options(context: CheckContext, scales: dict[str, float]) -> list[str]:
    """Returns the `eval` options that add each public metric in `scales`, at its scale."""
    ratings = [f"--ratings={name}={context.data_directory}/ratings/{name}.csv" for name in scales]
    return [*ratings, "--rates-everyone=darko", *(f"--scale={name}={scale}" for name, scale in scales.items())]


def get_rmse(scores: pl.DataFrame, model: str) -> tuple[float, float]:
    """Returns the team net RMSE and the game RMSE of `model`."""
    net_rmse, game_rmse = scores.filter(model=model)["rmse"]
    return net_rmse, game_rmse


def format_rmse_difference(score: dict[str, Any], decimals: int) -> str:
    return f"{score['rmse_diff']:+.{decimals}f} ({score['rmse_diff_low']:+.2f} to {score['rmse_diff_high']:+.2f})"


def select_metric_scales(context: CheckContext) -> dict[str, float]:
    """Returns, for each public metric, the one of `CANDIDATE_SCALES` with the lowest team net RMSE."""
    scores_by_scale = {}
    for scale in CANDIDATE_SCALES:
        options = build_metric_options(context, dict.fromkeys(PUBLIC_METRICS, scale))
        scores_by_scale[scale] = query_pooled_scores(context.full_store, ALL_SEASONS, "--baseline=zero", *options)
    return {
        metric: min((get_rmse(scores, metric)[0], scale) for scale, scores in scores_by_scale.items())[1]
        for metric in PUBLIC_METRICS
    }


def check_mamba_comparison_table(context: CheckContext) -> None:
    scales = select_metric_scales(context)
    print("selected scales:", scales)
    options = ["--models=forecast", "--baseline=mamba", *build_metric_options(context, scales)]
    comparisons = [
        ("The two held out, like for like", context.full_store, HOLDOUT_SEASONS, ["--replacement-for-all"]),
        ("All seven, like for like", context.full_store, ALL_SEASONS, ["--replacement-for-all"]),
        ("The two held out", context.full_store, HOLDOUT_SEASONS, []),
        ("The five of development", context.full_store, DEVELOPMENT_SEASONS, []),
        ("All seven", context.full_store, ALL_SEASONS, []),
        ("All seven, with no player list or other side file", context.plays_only_store, ALL_SEASONS, []),
    ]
    rows = []
    coverage_by_label = {}
    for label, store, seasons, extra_options in comparisons:
        scores = query_pooled_scores(store, seasons, *options, *extra_options).filter(model="forecast")
        row = [label]
        for score in scores.to_dicts():
            mamba_rmse = score["rmse"] - score["rmse_diff"]
            row += [f"{score['rmse']:.3f}", f"{mamba_rmse:.3f}", format_rmse_difference(score, 2)]
        coverage_by_label[label] = scores["interval_coverage"][0]
        rows.append([*row, f"{coverage_by_label[label]:.0%}"])
    header = ["Games", "Net RMSE", "MAMBA's", "Difference", "Game RMSE", "MAMBA's", "Difference", "90% intervals cover"]
    context.sync_table(FORECAST_PAGE, "against-mamba", format_table(header, rows))
    assert 85 <= round(100 * coverage_by_label["All seven"]) <= 95


def check_ablation_table(context: CheckContext) -> None:
    store = context.full_store
    rows: list[list[str]] = []
    daily_rmse = {}
    for label, setting in ABLATIONS.items():
        options = ["--models=forecast", "--baseline=forecast", f"--set=forecast.{setting}"]
        daily = store.query_frame(f"eval --protocol daily --rosters played --seasons {DEVELOPMENT_SEASONS}", *options)
        daily_rmse[setting] = daily.filter(season="all", measure="game")["rmse"].item()
        errors = [daily_rmse[setting], *get_rmse(query_pooled_scores(store, DEVELOPMENT_SEASONS, *options), "forecast")]
        rows.append([label, f"`{setting}`" if rows else "", *(f"{error:.3f}" for error in errors)])
    assert daily_rmse["without=[]"] < min(daily_rmse["without=box_score"], daily_rmse["without=plus_minus"])
    header = ["", "Setting", "Tonight's margin", "A season ahead: team net", "A season ahead: margin"]
    context.sync_table(FORECAST_PAGE, "parts", format_table(header, rows))


CHECKS = [check_mamba_comparison_table, check_ablation_table]
