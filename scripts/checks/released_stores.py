"""Opens, writes and migrates the stores in `stores/`, which released versions of onfloor wrote."""

import random
import shutil
import subprocess
import tarfile

import polars as pl

from checks.context import CheckContext, quick
from checks.support import STORE_TABLES, assert_contains, read_table_files
from common import files
from common.cli import CliStore

# The number of games of each season, by store format.
GAME_COUNTS = {1: {"2022-23": 132, "2024-25": 1}, 2: {"2022-23": 150}}
# The columns that a migration computes again: hashes, the wording of findings, and what shot locations determine.
RECOMPUTED_COLUMNS = ["events_hash", "evidence_hash", "reason", "x", "y", "distance", "zone"]
KILL_COUNT = 12


def extract_store(context: CheckContext, format_version: int, name: str) -> CliStore:
    """Extracts a fresh copy of a released store. Its parent directory holds the `ridge.csv` that it gave."""
    directory = context.temp_directory / name
    shutil.rmtree(directory, ignore_errors=True)
    with tarfile.open(context.data_directory / f"stores/format-{format_version}.tar.xz") as archive:
        archive.extractall(directory, filter="data")
    store = CliStore(directory / "store")
    assert (store.path / "format_version").read_text().strip() == str(format_version)
    return store


@quick
def check_released_stores_open_with_all_games(context: CheckContext) -> None:
    for format_version, game_counts in GAME_COUNTS.items():
        store = extract_store(context, format_version, f"format-{format_version}")
        store.run("verify")
        assert dict(store.query_frame("audit").select("season", "stored").rows()) == game_counts, format_version
        expected = pl.read_csv(store.path.parent / "ridge.csv", infer_schema_length=None)
        actual = store.query_frame("fit --model ridge --seasons 2022-23")
        assert actual.select(expected.columns).equals(expected), f"format {format_version}: ridge ratings differ"


@quick
def check_migration_preserves_rows_and_ratings(context: CheckContext) -> None:
    for format_version in GAME_COUNTS:
        original = extract_store(context, format_version, "released-original")
        migrated = extract_store(context, format_version, "released-migrated")
        migrated.run("forget unknown.csv", expected_exit_code=1)
        assert (migrated.path / "format_version").read_text().strip() == str(format_version)
        migrated.run("verify --repair")
        assert (migrated.path / "format_version").read_text().strip() == "3"
        for table in STORE_TABLES:
            before = original.scan_table(table).drop(RECOMPUTED_COLUMNS, strict=False).collect()
            after = migrated.scan_table(table).collect()
            assert before.equals(after.select(before.columns).cast(before.schema)), (format_version, table)
        assert original.read_players()["player_id"].equals(migrated.read_players()["player_id"])
        # Format 1 did not prefer the league's spelling of a name.
        fit = "fit --model ridge --seasons 2022-23"
        assert original.query_frame(fit).drop("player").equals(migrated.query_frame(fit).drop("player")), format_version
        assert original.query_frame("sources")["games"].equals(migrated.query_frame("sources")["games"]), format_version


@quick
def check_migration_from_format_1_derives_shots_and_filters(context: CheckContext) -> None:
    original = extract_store(context, 1, "format-1-original")
    migrated = extract_store(context, 1, "format-1-migrated")
    migrated.run("verify --repair")
    # Shot zones and possession flags, which the migration derives, equal those of a fresh ingest.
    shots = "shots --seasons 2022-23 --no-garbage-time --by began-after"
    assert_contains(original.run(shots, expected_exit_code=1).stderr, "verify --repair")
    games = original.read_regular_season("games", "2022-23")
    # The store's few v3 games are not in the v3 sample, so they cannot be ingested afresh.
    migrated.run("forget", *games.filter(feed="v3")["game_id"])
    game_ids = games.filter(feed="v2")["game_id"]
    plays_path = context.temp_directory / "format-1-plays.csv"
    plays = files.read_v2_plays(context.get_v2_path(2022))
    plays.filter(pl.col("GAME_ID").is_in(game_ids.implode())).write_csv(plays_path)
    log_path = context.data_directory / "official/player_logs_2022-23.csv.xz"
    fresh = context.get_store("format-1-fresh").ingest(plays_path, log_path)
    assert migrated.query_frame(shots).equals(fresh.query_frame(shots))


def check_killed_migration_is_recoverable(context: CheckContext) -> None:
    uninterrupted = extract_store(context, 1, "migration-uninterrupted")
    expected_audit = uninterrupted.run("audit").stdout
    migration_seconds = uninterrupted.run("verify --repair").seconds
    rng = random.Random(1)
    kill_count = 0
    while kill_count < KILL_COUNT:
        store = extract_store(context, 1, "migration-killed")
        timeout = migration_seconds * rng.random() ** 0.3
        try:
            subprocess.run(store.build_command("verify --repair"), capture_output=True, timeout=timeout)
        except subprocess.TimeoutExpired:
            kill_count += 1
            assert store.run("audit").stdout == expected_audit
            store.run("verify --repair")
            assert read_table_files(store) == read_table_files(uninterrupted)
    print(f"the migration takes {migration_seconds:.1f} s, and recovered from {kill_count} kills")


CHECKS = [
    check_released_stores_open_with_all_games,
    check_migration_preserves_rows_and_ratings,
    check_migration_from_format_1_derives_shots_and_filters,
    check_killed_migration_is_recoverable,
]
