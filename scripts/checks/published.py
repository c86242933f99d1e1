"""Reproduces the committed tables, and the docs' excerpts of them."""

import shutil
from collections.abc import Sequence

import polars as pl

from checks.context import CheckContext, quick
from checks.support import assert_contains
from common import files
from common.cli import REPOSITORY_ROOT, run_command
from common.docs import format_table

PUBLISHED_DIRECTORY = REPOSITORY_ROOT / "data/published"
MODELS = ("apm", "rosenbaum", "ridge", "hier", "poisson", "forecast")


def build_first_season_check(context: CheckContext, store_name: str) -> list[str]:
    """Ingests 2013-14, and returns the command that compares its ratings with the committed tables."""
    store = context.get_store(store_name).ingest(context.get_v2_path(2013), context.data_directory / "official")
    table_options = [f"--only=ratings/2013-14/{model}" for model in MODELS]
    return store.build_command("publish --check --out", PUBLISHED_DIRECTORY, *table_options)


@quick
def check_first_season_reproduces_on_one_thread(context: CheckContext) -> None:
    print(run_command([*build_first_season_check(context, "one-thread"), "--threads", "1"]).stdout)


def check_first_season_reproduces_without_avx(context: CheckContext) -> None:
    """Emulates a processor without AVX, on which the linear algebra takes its scalar path."""
    assert shutil.which("qemu-x86_64"), "qemu-x86_64 is not on PATH; install qemu-user"
    print(run_command(["qemu-x86_64", "-cpu", "Nehalem", *build_first_season_check(context, "no-avx")]).stdout)


def check_all_published_tables_reproduce(context: CheckContext) -> None:
    mode = "--no-site" if context.write_docs else "--check"
    inputs = ["--ratings-dir", context.data_directory / "ratings", "--lines", context.data_directory / "lines/nba.csv"]
    print(context.full_store.run(f"publish {mode} --out", PUBLISHED_DIRECTORY, *inputs).stdout)


def format_comparison(table_name: str, models: Sequence[str] = ()) -> str:
    """Formats a published comparison for the docs. A non-empty `models` restricts its rows."""
    scores = pl.read_csv(PUBLISHED_DIRECTORY / f"{table_name}.csv").filter(season="all")
    scores = scores.filter(measure="net").join(scores.filter(measure="game"), on="model").sort("rmse")
    if models:
        scores = scores.filter(pl.col("model").is_in(models))

    def format_cells(row: dict[str, float], suffix: str) -> list[str]:
        rmse, difference, low, high = (
            row[f"rmse{infix}{suffix}"] for infix in ("", "_diff", "_diff_low", "_diff_high")
        )
        return [f"{rmse:.2f}", f"{difference:+.2f} ({low:+.2f} to {high:+.2f})" if low < high else ""]

    rows = [
        [row["model"], row["scale"], *format_cells(row, ""), *format_cells(row, "_right")] for row in scores.to_dicts()
    ]
    header = ["Ratings", "Scale", "Team net RMSE", "Difference from MAMBA", "Game RMSE", "Difference from MAMBA"]
    return format_table(header, rows)


@quick
def check_docs_match_published_tables(context: CheckContext) -> None:
    context.sync_table("README.md", "headline", format_comparison("like_for_like", ["forecast", "mamba", "zero"]))
    context.sync_table("docs/forecast.md", "like-for-like", format_comparison("like_for_like"))
    context.sync_table("docs/forecast.md", "comparison", format_comparison("comparison"))


def check_one_changed_play_is_detected(context: CheckContext) -> None:
    store = context.get_store("changed-play").ingest(context.get_v2_path(2022), context.data_directory / "official")
    command = ("publish --check --only ratings/2022-23/ridge --out", PUBLISHED_DIRECTORY)
    store.run(*command)
    plays = files.read_v2_plays(context.get_v2_path(2022)).filter(GAME_ID="0022200001")
    text = pl.col("HOMEDESCRIPTION")
    is_first_three = text.str.contains("^Tatum.*3PT").fill_null(False).is_first_distinct()
    changed_path = context.temp_directory / "changed.csv"
    plays.with_columns(pl.when(is_first_three).then(text.str.replace("3PT ", "")).otherwise(text)).write_csv(
        changed_path
    )
    # The stored version has the better audit status, so it would take precedence over the changed one.
    store.run("forget 0022200001")
    assert_contains(store.ingest(changed_path).run(*command, expected_exit_code=1).stdout, "ridge.csv (regenerated)")


def check_less_data_requires_option(context: CheckContext) -> None:
    official_directory = context.data_directory / "official"
    store = context.get_store("less-data").ingest(context.get_v2_path(2013), official_directory)
    output_directory = context.temp_directory / "less-data-tables"
    command = ("publish --only current --out", output_directory)
    store.run(*command)
    expected_times = files.read_modification_times(output_directory)

    store.run("forget 0021300100")
    assert_contains(store.run(*command, expected_exit_code=1).stderr, "events of 2013-14: 1229 of the published 1230")
    assert files.read_modification_times(output_directory) == expected_times
    assert_contains(store.run(*command, "--allow-less-data").stdout, "3 files changed")

    list_path = context.temp_directory / "one-player.csv"
    players = pl.read_csv(official_directory / "players.csv", infer_schema=False)
    players.filter(player_id="2544").write_csv(list_path)
    store.run("forget", official_directory / "players.csv")
    assert_contains(store.ingest(list_path).run(*command, expected_exit_code=1).stderr, "player list: 1 of the")


# `--write-docs` must rewrite the tables before the other checks read them.
CHECKS = [
    check_all_published_tables_reproduce,
    check_docs_match_published_tables,
    check_first_season_reproduces_on_one_thread,
    check_first_season_reproduces_without_avx,
    check_one_changed_play_is_detected,
    check_less_data_requires_option,
]
