"""Benchmarks the commands on one game, one season and ten seasons, and on thirty simulated seasons."""

import json
import shutil
from pathlib import Path

import duckdb
import numpy as np
import polars as pl

import onfloor
from bench.timing import format_measurement, measure_command, measure_function
from common import design, files
from common.cli import CliStore
from common.docs import format_table
from common.mock_server import MockServer

SEASON = "2022-23"
MATCHUP_LINEUPS = "203999,1627750,203932,1629008,203484 1628369,1627759,203935,201143,1628401"
COMMANDS = [
    *(f"fit --model {model} --no-cache" for model in ("apm", "rosenbaum", "ridge", "hier", "poisson", "forecast")),
    "audit",
    "compare jokic tatum",
    "lineups",
    "lineups --size 2",
    f"matchup {MATCHUP_LINEUPS}",
    "lineups --no-garbage-time",
    "shots",
    "shots --clutch",
    "player jokic --report on-off",
    "player jokic",
]


def measure_peers(store: CliStore) -> dict[str, str]:
    """Returns the timings of equivalent computations in other tools, by onfloor command."""

    def solve_least_squares() -> object:
        matchups = design.build_possession_design(store, SEASON)
        matrix = matchups.build_matrix()
        inverse = np.linalg.pinv((matrix.T.multiply(matchups.weights) @ matrix).toarray(), hermitian=True)
        return inverse @ (matrix.T @ matchups.points), np.diag(inverse)

    def aggregate_lineups() -> object:
        stints = f"read_parquet('{store.path}/stints/season={SEASON}/*.parquet')"
        sides = " union all by name ".join(
            f"select {side}_players lineup, * exclude ({side}_players) from {stints}" for side in ("home", "away")
        )
        sums = "sum(columns('_(points|possessions|fg.*|ft.|.reb|tov)$')), sum(seconds)"
        query = f"select lineup, {sums} from ({sides}) group by lineup order by 2 desc limit 25"
        return duckdb.execute(query).fetchall()

    package_timing = measure_function("onfloor in that Python", lambda: onfloor.Store(store.path).lineups(top=25))
    return {
        "fit --model apm --no-cache": measure_function("NumPy", solve_least_squares),
        "lineups": f"{measure_function('DuckDB, sums only', aggregate_lineups)}; {package_timing}",
    }


def benchmark_commands(data_directory: Path, temp_directory: Path) -> str:
    season_path = data_directory / "v2/nbastats_2022.tar.xz"
    game_path = temp_directory / "game.csv"
    # The single game must contain both players that the commands name.
    has_players = [(pl.col("PLAYER1_ID") == player_id).any().over("GAME_ID") for player_id in (203999, 1628369)]
    plays = files.read_v2_plays(season_path).filter(has_players)
    plays.filter(GAME_ID=plays["GAME_ID"][0]).write_csv(game_path)
    stores = [CliStore(temp_directory / f"store-{index}") for index in range(3)]
    _, season_store, ten_season_store = stores
    inputs = zip(stores, (game_path, season_path, data_directory / "v2"), strict=True)
    rows = [["`ingest` of tarballs", *(format_measurement(store.run("ingest", path)) for store, path in inputs), ""]]
    ten_season_store.ingest(data_directory / "official")
    peer_timings = measure_peers(season_store)
    for command in COMMANDS:
        cells = [
            format_measurement(measure_command(store, f"{command} --seasons {seasons}"))
            for store, seasons in zip(stores, (SEASON, SEASON, "2013-14..2022-23"), strict=True)
        ]
        rows.append([f"`{command.replace(MATCHUP_LINEUPS, 'FIVE FIVE')}`", *cells, peer_timings.get(command, "")])
    for command, season_range in (
        ("eval --models apm,hier,poisson", "2014-15..2022-23"),
        ("eval --models forecast --protocol all", "2016-17..2022-23"),
    ):
        results = [
            ten_season_store.run(f"{command} --no-cache --seasons {seasons}") for seasons in (SEASON, season_range)
        ]
        rows.append([f"`{command}`, of {season_range[:4]} on", "", *map(format_measurement, results), ""])
    publish = ("publish --no-cache --ratings-dir", data_directory / "ratings", "--out")
    rows.append(["`publish`", *(format_measurement(store.run(*publish, f"{store.path}-out")) for store in stores), ""])
    rows += [[label, "", cell, "", ""] for label, cell in measure_refreshes(data_directory, temp_directory).items()]
    return format_table(["Command", "One game", "One season", "Ten seasons", "Peer, one season"], rows)


def serve_cdn_season(server: MockServer) -> pl.DataFrame:
    """Serves one cdn game under every game id of 2022-23, and returns the matching schedule in date order."""
    original_id, plays = next(iter(files.read_cdn_games(server.data_directory).items()))
    box_score = json.loads(files.read_cdn_files(server.data_directory)[f"boxscore_{original_id}.json"])["game"]
    games = files.read_official_games(server.data_directory).filter(pl.col("game_id").str.starts_with("00222"))
    for side in ("home", "away"):
        team, points = (pl.lit(box_score[f"{side}Team"][key]) for key in ("teamTricode", "score"))
        games = games.with_columns(team.alias(side), points.alias(f"{side}_points"))
    for game_id in games["game_id"]:
        bodies = {
            "playbyplay": plays.replace(original_id.encode(), game_id.encode()),
            "boxscore": f"GAME_ID,GAME_DATE\n{game_id},2023-01-01".encode(),
        }
        for endpoint, body in bodies.items():
            server.responses[f"static/json/liveData/{endpoint}/{endpoint}_{game_id}.json"] = body
    return games.sort("date")


def measure_refreshes(data_directory: Path, temp_directory: Path) -> dict[str, str]:
    """Returns the formatted measurements of `fetch` and `refresh` for one season, by row label."""
    server = MockServer(data_directory)
    server.serve_archive(2022)
    fetch = (f"fetch --seasons {SEASON}", *server.cli_options)
    refresh = (f"refresh --seasons {SEASON}", *server.cli_options)
    results = {"`fetch` from a mock archive": CliStore(temp_directory / "fetched").run(*fetch)}
    for label in ("`refresh` from it", "`refresh` again"):
        results[label] = CliStore(temp_directory / "refreshed").run(*refresh)

    games = serve_cdn_season(server)
    for game_count in (len(games) - 1, len(games)):
        server.serve_schedule(games[:game_count])
        cdn_result = CliStore(temp_directory / "live").run(*refresh, "--source=cdn")
    assert "new (1)" in cdn_result.stderr, cdn_result.stderr
    results["`refresh --source cdn`, adding one game"] = cdn_result
    return {label: format_measurement(result) for label, result in results.items()}


def benchmark_simulated_seasons(data_directory: Path, temp_directory: Path) -> str:
    store = CliStore(temp_directory / "store")
    rows = []
    for season_count in (3, 10, 30):
        shutil.rmtree(store.path, ignore_errors=True)
        store.run(f"demo --raw-only --years {season_count} --out", temp_directory / "league")
        result = store.run("ingest", temp_directory / "league/raw")
        rate = f"{result.seconds / season_count:.2f} s a season"
        rows.append([f"`ingest`, {season_count} seasons", format_measurement(result), rate])
    for command in (
        "fit --model hier --seasons 1996-97..2025-26",
        "fit --model poisson --seasons 1996-97..2025-26",
        "fit --model forecast",
        "predict --seasons 1996-97..2025-26 --format csv",
        "eval --models forecast --protocol daily --seasons 1996-97..2025-26",
        "eval --models forecast --protocol all --baseline forecast --seasons 1997-98..2025-26",
        "eval --models apm,hier,poisson,forecast --seasons 1997-98..2025-26",
    ):
        rows.append([f"`{command}`", format_measurement(store.run(command)), ""])
    return format_table(["Simulated", "Time and peak memory", ""], rows)
