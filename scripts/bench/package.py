"""Benchmarks the Python methods against the commands, and `design` against polars and SciPy."""

import shutil
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

import onfloor
from common.cli import CliStore
from common.docs import format_table


def fit_without_cache(model: str, store: onfloor.Store, seasons: str) -> object:
    return onfloor.Store(store.path, no_cache=True).fit(model, seasons=seasons).ratings


# Each command, and the equivalent Python call on a store and a range of seasons.
PYTHON_CALLS: dict[str, Callable[[onfloor.Store, str], object]] = {
    "fit --model ridge --no-cache": partial(fit_without_cache, "ridge"),
    "fit --model hier --no-cache": partial(fit_without_cache, "hier"),
    "fit --model forecast --no-cache": partial(fit_without_cache, "forecast"),
    "fit --model hier": lambda store, seasons: store.fit("hier", seasons=seasons).ratings,
    "audit": lambda store, seasons: store.audit(seasons=seasons),
    "compare jokic tatum": lambda store, seasons: store.compare("jokic", "tatum", seasons=seasons),
    "player jokic": lambda store, seasons: store.player("jokic", seasons=seasons),
    "history": lambda store, seasons: store.history(seasons=seasons),
    "predict": lambda store, seasons: store.predict(seasons=seasons),
    "lineups": lambda store, seasons: store.lineups(seasons=seasons),
    "matchup jokic tatum": lambda store, seasons: store.matchup("jokic", "tatum", seasons=seasons),
    "eval --models forecast --protocol daily": lambda store, seasons: store.evaluate(
        "forecast", protocol="daily", seasons=seasons
    ),
}


def compare_durations(
    subject: Callable[[], object], baseline: Callable[[], object], setup: Callable[[], object] = lambda: None
) -> str:
    """Formats the median milliseconds of three alternating calls each, after one warm-up. `setup` is not timed."""
    samples: list[list[float]] = [[], []]
    for _ in range(4):
        for function, durations in zip((subject, baseline), samples, strict=True):
            setup()
            start_time = time.perf_counter()
            function()
            durations.append(1000 * (time.perf_counter() - start_time))
    return " / ".join(f"{statistics.median(durations[1:]):.0f}" for durations in samples)


def build_design_with_polars(store: CliStore) -> Any:
    """Returns the matrix, targets and weights that `onfloor.Store.design` returns."""
    key = ["game_id", "stint"]
    possessions = store.scan_table("possessions").filter(season_type="regular").group_by(*key, "offense_home")
    rows = possessions.agg(y=100 * pl.col("points").mean(), weight=pl.len()).join(store.scan_table("stints"), on=key)
    home_first = pl.concat_list("home_players", "away_players")
    away_first = pl.concat_list("away_players", "home_players")
    on_floor = pl.when("offense_home").then(home_first).otherwise(away_first)
    table = rows.select("y", "weight", "offense_home", on_floor=on_floor).collect()
    entry_ids = table["on_floor"].explode()
    player_ids = entry_ids.unique().sort()
    phase_offsets = np.tile([0] * 5 + [len(player_ids)] * 5, len(table))
    column_indices = entry_ids.replace_strict(player_ids, range(len(player_ids))).to_numpy() + phase_offsets
    values = np.tile([1.0] * 5 + [-1.0] * 5, len(table))
    row_offsets = np.arange(0, len(entry_ids) + 1, 10)
    return sparse.csr_matrix((values, column_indices, row_offsets)), table["y"].to_numpy(), table["weight"].to_numpy()


def benchmark_python_package(data_directory: Path, temp_directory: Path) -> str:
    columns = []
    for relative_path, seasons in ("v2/nbastats_2022.tar.xz", "2022-23"), ("v2", "2013-14..2022-23"):
        plays_path = data_directory / relative_path
        cli_store = CliStore(temp_directory / seasons)
        store = onfloor.Store(temp_directory / seasons)
        remove_store = partial(shutil.rmtree, store.path, ignore_errors=True)
        cells = [
            compare_durations(partial(store.ingest, plays_path), partial(cli_store.ingest, plays_path), remove_store)
        ]
        store.ingest(data_directory / "official")
        for command, python_call in PYTHON_CALLS.items():
            cli_call = partial(cli_store.run, f"{command} --seasons {seasons} --format csv")
            cells.append(compare_durations(partial(python_call, store, seasons), cli_call))
        build_design = partial(store.design, seasons=seasons)
        build_baseline = partial(build_design_with_polars, cli_store)
        assert build_design().X.shape == build_baseline()[0].shape
        columns.append([*cells, compare_durations(build_design, build_baseline)])
    labels = [f"`{command}`" for command in ("ingest", *PYTHON_CALLS)] + ["`design`, beside polars and SciPy"]
    return format_table(
        ["Python / the command, in ms", "One season", "Ten seasons"], zip(labels, *columns, strict=True)
    )
