"""Refreshes from a mock of each source, including after SIGKILL and after write failures."""

import datetime
import random
import shutil
import subprocess

import polars as pl

from checks.context import CheckContext, quick
from checks.support import IS_COMPLETE_GAME, assert_contains
from common import convert, files
from common.cli import CliStore, run_command
from common.mock_server import MockServer

KILL_COUNT = 100
# The regular-season games whose plays are in the mirror of the WNBA's archives. It lacks one game of 2006.
WNBA_GAME_COUNTS = {1997: 112, 2004: 221, 2005: 221, 2006: 237, 2024: 240}


def assert_tables_equal(actual: CliStore, expected: CliStore) -> None:
    for table in ("events", "stints", "possessions", "player_games"):
        assert actual.scan_table(table).collect().equals(expected.scan_table(table).collect()), table
    actual_games, expected_games = (store.scan_table("games").drop("source_file") for store in (actual, expected))
    assert actual_games.collect().equals(expected_games.collect())


def assert_stints_equal(actual: CliStore, expected: CliStore, season: str | None = None) -> None:
    actual_stints, expected_stints = (store.read_regular_season("stints", season) for store in (actual, expected))
    assert actual_stints.equals(expected_stints), f"the stints of {actual.path} and {expected.path} differ"


def check_refresh_and_publish_from_empty_directory(context: CheckContext) -> None:
    server = MockServer(context.data_directory)
    for start_year in (2021, 2022):
        server.serve_archive(start_year)
    store = context.get_store("refreshed")
    command = ("refresh --seasons 2021-22..2022-23 --source archive", *server.cli_options)
    store.run(*command)
    assert_stints_equal(store, context.full_store, "2022-23")
    assert store.read_players()["birth_year"].is_not_null().sum() > 600
    output_directory = context.temp_directory / "refreshed-tables"
    store.run("publish --out", output_directory)
    assert len(pl.read_csv(output_directory / "ratings/2022-23/hier.csv")) > 500
    assert (output_directory / "retrodiction.md").exists()

    uncached_directory = context.temp_directory / "refreshed-tables-uncached"
    store.run("publish --no-cache --threads 1 --out", uncached_directory)
    assert subprocess.run(["diff", "-r", output_directory, uncached_directory]).returncode == 0

    modification_times = files.read_modification_times(store.path, "*.parquet")
    server.served_paths.clear()
    print(f"a second refresh takes {store.run(*command).seconds:.2f} s")
    assert not server.served_paths and files.read_modification_times(store.path, "*.parquet") == modification_times


@quick
def check_cdn_refresh_matches_ingest(context: CheckContext) -> None:
    server = MockServer(context.data_directory)
    server.serve_cdn()
    store = context.get_store("from-cdn")
    store.run("refresh --seasons 2024-25 --source cdn", *server.cli_options)
    assert_stints_equal(store, context.get_store("ingested-cdn").ingest(context.data_directory / "cdn"))


def check_stats_and_site_refreshes_match_ingest(context: CheckContext) -> None:
    v3_files = sorted(files.read_v3_files(context.data_directory).items())
    expected = context.get_store("ingested-v3").ingest(
        files.write_files(context.temp_directory / "served-v3", v3_files)
    )
    server = MockServer(context.data_directory)
    server.serve_v3({name[:10]: body for name, body in v3_files})
    for source in ("stats", "site"):
        store = context.get_store(f"from-{source}")
        store.run(f"refresh --seasons 2022-23 --source {source}", *server.cli_options)
        assert_stints_equal(store, expected)


@quick
def check_daily_refreshes_succeed_when_cdn_is_forbidden(context: CheckContext) -> None:
    """Serves the first week of 2022-23 game by game, as the archive does, with the current season's ids and dates."""
    today = datetime.datetime.now(datetime.UTC)
    year = today.year - (today.month < 10)
    server = MockServer(context.data_directory)
    server.is_cdn_forbidden = True
    store = context.get_store("week")
    actions_by_game = files.read_v3_games(context.data_directory)

    def shift_to_current_season(rows: pl.DataFrame, id_column: str, date_column: str) -> pl.DataFrame:
        game_ids = pl.col(id_column).str.replace("^00222", f"002{year % 100}")
        return rows.with_columns(game_ids, pl.col(date_column).str.replace("^2022", str(year)))

    games = files.read_official_games(context.data_directory).filter(pl.col("game_id").is_in(list(actions_by_game)))
    games = shift_to_current_season(games, "game_id", "date")
    player_log = files.read_xz_csv(context.data_directory / "official/player_logs_2022-23.csv.xz")
    player_log = shift_to_current_season(player_log, "GAME_ID", "GAME_DATE")
    for day in range(17, 25):
        played = games.filter(pl.col("date").is_between(pl.lit(f"{year}-10-01"), pl.lit(f"{year}-10-{day}")))
        server.serve_game_logs(year, played, player_log.filter(pl.col("GAME_ID").is_in(played["game_id"].implode())))
        for game_id in played["game_id"]:
            response = convert.encode_v3_response(game_id, actions_by_game[f"00222{game_id[5:]}"])
            server.responses[f"playbyplayv3/{year + 1}/{game_id}.json"] = response
        result = store.run("refresh --strict", *server.cli_options)
        if played.is_empty():
            assert_contains(result.stderr, "has not begun")
        else:
            assert len(store.read_regular_season("games")) == len(played)
    print(f"{len(played)} games in seven days; the last refresh took {result.seconds:.2f} s")
    assert len(played) > 40


def check_default_wnba_refresh_has_ages_and_schedule(context: CheckContext) -> None:
    server = MockServer(context.data_directory)
    server.serve_mirror(context.data_directory / "wnba/archive_mirror.tar.xz")
    for year, expected_game_count in WNBA_GAME_COUNTS.items():
        store = context.get_store(f"refreshed-wnba-{year}")
        command = (f"refresh --league wnba --seasons {year}", *server.cli_options)
        store.run(*command)
        games = store.read_regular_season("games")
        assert games["date"].count() == len(games) == expected_game_count, (year, len(games))
        assert_contains(store.run("sources --format csv").stdout, f"schedule_{year}_1")
        player_ids = store.read_regular_season("player_games")["player_id"]
        players = store.read_players().filter(pl.col("player_id").is_in(player_ids.implode()))
        age_count, pick_count = players["birth_year"].count(), players["draft_pick"].count()
        box_score_count = sum(f"boxscoretraditionalv3/{year}/" in path for path in server.served_paths)
        print(
            f"{year}: {len(games)} games, {games.filter(IS_COMPLETE_GAME).height} complete, {box_score_count} box "
            f"scores; {age_count} ages and {pick_count} picks of {len(players)} players"
        )
        assert age_count >= 0.95 * len(players) and pick_count >= 0.4 * len(players)

        server.served_paths.clear()
        store.run(*command)
        assert not server.served_paths


def check_cup_final_is_learned_from_schedule(context: CheckContext) -> None:
    """Moves the final of 2024 to a day that config/leagues.toml does not list."""
    server = MockServer(context.data_directory)
    server.serve_mirror(context.data_directory / "wnba/archive_mirror.tar.xz")
    schedule = server.responses["scheduleleaguev2/2024.json"].replace(b"2024-06-25T", b"2024-06-24T")
    plays = pl.read_parquet(context.data_directory / "espn/wnba/play_by_play_2024.parquet")
    plays = plays.filter(pl.col("game_date").cast(pl.String) == "2024-06-25").with_columns(
        game_date=pl.lit("2024-06-24")
    )
    inputs = [("schedule.json", schedule), ("plays.csv", plays.write_csv().encode())]
    store = context.get_store("cup-final").ingest(files.write_files(context.temp_directory / "cup-inputs", inputs))
    assert store.scan_table("games").select("game_id", "season_type").collect().rows() == [("1052400001", "cup_final")]


def check_interrupted_refresh_is_recoverable(context: CheckContext) -> None:
    server = MockServer(context.data_directory)
    server.serve_archive(2022)
    command = ("refresh --seasons 2022-23 --source archive", *server.cli_options)
    uninterrupted = context.get_store("uninterrupted")
    refresh_seconds = uninterrupted.run(*command).seconds
    store = context.get_store("interrupted")
    rng = random.Random(1)
    kill_count = 0
    while kill_count < KILL_COUNT:
        shutil.rmtree(store.path, ignore_errors=True)
        # Odd iterations start from the season without its reference data, so that existing files are replaced.
        if kill_count % 2:
            store.ingest(context.get_v2_path(2022))
        process = subprocess.Popen(store.build_command(*command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            process.wait(rng.uniform(0, refresh_seconds))
            continue
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        kill_count += 1
        for path in store.path.glob("**/*.parquet"):
            pl.read_parquet_schema(path)
        audit = store.run("audit", expected_exit_code=None)
        assert audit.exit_code == 0 or "has no games" in audit.stderr or "no store" in audit.stderr, audit.stderr
        store.run(*command)
        assert_tables_equal(store, uninterrupted)
    print(f"recovered from {kill_count} kills")

    # A file size limit makes writes fail as a full disk does, and needs no privileges.
    for limit_kilobytes, is_prefetched in ((2000, False), (500, True), (20, True)):
        shutil.rmtree(store.path)
        store.ingest(context.data_directory / "v2/nbastats_po_2022.tar.xz")
        if is_prefetched:
            store.run("fetch --seasons 2022-23", *server.cli_options)
        script = f'trap "" XFSZ; ulimit -f {limit_kilobytes}; exec "$@"'
        result = run_command(["bash", "-c", script, "-", *store.build_command(*command)], expected_exit_code=1)
        assert_contains(result.stderr, "File too large")
        store.run("audit --season-type playoffs")
        store.run(*command)
        assert_tables_equal(store, uninterrupted)


CHECKS = [
    check_refresh_and_publish_from_empty_directory,
    check_cdn_refresh_matches_ingest,
    check_stats_and_site_refreshes_match_ingest,
    check_daily_refreshes_succeed_when_cdn_is_forbidden,
    check_default_wnba_refresh_has_ages_and_schedule,
    check_cup_final_is_learned_from_schedule,
    check_interrupted_refresh_is_recoverable,
]
