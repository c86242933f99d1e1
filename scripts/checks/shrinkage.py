"""Estimates the `[lineups]` settings, and scores them on holdout halves of seasons."""

import datetime
import itertools

import numpy as np
import polars as pl
from polars import col

from checks.context import SEASONS, CheckContext
from common.cli import CliStore
from common.docs import format_table

Z_95 = 1.959964
PARAMETER_GRID = [step / 4 for step in range(21)]
WNBA_SEASONS = [str(year) for year in range(2010, 2025)]


def query_shrinkage_settings(store: CliStore) -> tuple[float, float]:
    """Returns `lineups.fit_sd` and `lineups.usage_effect`."""
    settings = store.query_settings("lineups")
    return settings["fit_sd"], settings["usage_effect"]


def build_observation_weight(fit_sd: float) -> pl.Expr:
    return fit_sd**2 / (fit_sd**2 + col("noise_variance"))


def query_lineups(store: CliStore, options: str) -> pl.DataFrame:
    """Returns the lineups with `residual`, the adjusted net rating less the prior, recovered from `estimate`."""
    fit_sd, usage_effect = query_shrinkage_settings(store)
    possessions = col("possessions") + col("opp_possessions")
    log_possessions = possessions.clip(1).log()
    usage_term = usage_effect * col("usage")
    return (
        store.query_frame(f"lineups {options}")
        .with_columns(usage=log_possessions - ((log_possessions * possessions).sum() / possessions.sum()).over("team"))
        .drop_nulls("net")
        .with_columns(
            observed=col("net") + col("opposition"), noise_variance=((col("net_high") - col("net")) / Z_95) ** 2
        )
        .with_columns(
            residual=usage_term + (col("estimate") - col("prior") - usage_term) / build_observation_weight(fit_sd)
        )
    )


def pair_season_halves(store: CliStore, season: str) -> pl.DataFrame:
    """Returns each lineup's statistics in one half of `season`, with its opponent-adjusted net rating in the other."""
    dates = store.read_regular_season("games", season)["date"].drop_nulls().sort()
    median_date = dates[len(dates) // 2]
    date_options = (f"--to {median_date}", f"--from {median_date + datetime.timedelta(days=1)}")
    halves = [query_lineups(store, f"--seasons {season} {option}") for option in date_options]
    keys = ["team", "player_ids"]
    pairs = (
        training.join(holdout.select(*keys, actual="observed", weight=1 / col("noise_variance")), on=keys)
        for training, holdout in (halves, halves[::-1])
    )
    return pl.concat(pairs).with_columns(season=pl.lit(season))


def build_estimate(fit_sd: float, usage_effect: float) -> pl.Expr:
    usage_term = usage_effect * col("usage")
    return col("prior") + usage_term + build_observation_weight(fit_sd) * (col("residual") - usage_term)


def build_loss(prediction: pl.Expr) -> pl.Expr:
    """Returns the precision-weighted sum of squared errors, which is -2 log likelihood up to a constant."""
    return (col("weight") * (prediction - col("actual")) ** 2).sum()


def build_score_row(label: str, lineups: pl.DataFrame) -> list[object]:
    def format_rmse(column: str) -> str:
        return f"{lineups.select((build_loss(col(column)) / col('weight').sum()).sqrt()).item():.3f}"

    # A team's lineups share players, so team-seasons are the independent units.
    loss_reduction = build_loss(col("prior")) - build_loss(col("estimate"))
    gains = lineups.group_by("season", "team").agg(gain=loss_reduction)["gain"].to_numpy()
    total_weight = lineups["weight"].to_numpy().sum()
    gain = gains.sum() / total_weight
    half_width = Z_95 * np.std(gains) * len(gains) ** 0.5 / total_weight
    interval = f"{gain:+.2f} ({gain - half_width:+.2f} to {gain + half_width:+.2f})"
    return [label, len(lineups), format_rmse("observed"), format_rmse("prior"), format_rmse("estimate"), interval]


def check_settings_minimize_holdout_loss(context: CheckContext) -> None:
    nba_fit_sd, _ = query_shrinkage_settings(context.full_store)
    rows = []
    for league, store, tuning_seasons, test_seasons, fit_sd_grid in [
        ("NBA", context.full_store, SEASONS[:7], SEASONS[7:], PARAMETER_GRID),
        ("WNBA", context.wnba_store, WNBA_SEASONS[:11], WNBA_SEASONS[11:], [nba_fit_sd]),
    ]:
        tuning = pl.concat(pair_season_halves(store, season) for season in tuning_seasons)
        test = pl.concat(pair_season_halves(store, season) for season in test_seasons)
        losses = {
            parameters: tuning.select(build_loss(build_estimate(*parameters))).item()
            for parameters in itertools.product(fit_sd_grid, PARAMETER_GRID)
        }
        optimum = min(losses, key=losses.__getitem__)
        interval = [fit_sd for (fit_sd, _), loss in losses.items() if loss <= losses[optimum] + Z_95**2]
        print(f"{league}: optimum {optimum}; 95% likelihood interval of fit_sd {min(interval)} to {max(interval)}")
        assert optimum == query_shrinkage_settings(store)
        baseline_loss = pl.min_horizontal(build_loss(col("observed")), build_loss(col("prior")))
        assert test.select(build_loss(col("estimate")) < baseline_loss).item()
        tuning_label = f"{league}, {tuning_seasons[0]} to {tuning_seasons[-1]}, on which they were chosen"
        rows.append(build_score_row(tuning_label, tuning))
        rows.append(build_score_row(f"{league}, {test_seasons[0]} to {test_seasons[-1]}", test))
    header = ["Seasons", "Fives", "Record", "Prior", "Estimate", "Mean squared error saved over the prior"]
    context.sync_table("docs/splits.md", "shrinkage", format_table(header, rows))


CHECKS = [check_settings_minimize_holdout_loss]
