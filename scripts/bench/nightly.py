"""Benchmarks the nightly job: `refresh` adds one day's games to a store of ten seasons, and then `publish` runs."""

from pathlib import Path

import polars as pl

from bench.timing import format_measurement
from common import convert, files
from common.cli import CliStore
from common.docs import format_table
from common.mock_server import MockServer

LAST_STORED_DATE = "2023-02-02"
ADDED_DATE = "2023-02-03"


def benchmark_nightly_job(data_directory: Path, temp_directory: Path) -> str:
    store = CliStore(temp_directory / "store")
    output_directory = temp_directory / "out"
    games = files.read_official_games(data_directory)
    games_path = temp_directory / "games.csv"
    games.filter(pl.col("date") < "2022-10").write_csv(games_path)
    earlier_logs = [path for path in data_directory.glob("official/player_logs_*") if "2022-23" not in path.name]
    earlier_seasons = [path for path in (data_directory / "v2").iterdir() if "2022" not in path.name]
    store.ingest(*earlier_seasons, *earlier_logs, games_path, data_directory / "official/players.csv")

    server = MockServer(data_directory)
    actions_by_game = files.read_v3_games(data_directory)
    for game_id, actions in actions_by_game.items():
        server.responses[f"playbyplayv3/2023/{game_id}.json"] = convert.encode_v3_response(game_id, actions)

    def serve_games_through(date: str) -> None:
        """Serves 2022-23 as the archive serves a season in progress: game by game, with no tarball."""
        server.serve_archive(2022, actions_by_game.keys() & games.filter(pl.col("date") <= date)["game_id"])
        server.responses = {path: body for path, body in server.responses.items() if not path.endswith(".tar.xz")}

    def measure_publish(label: str, options: str = "") -> list[str]:
        before = files.read_modification_times(output_directory)
        result = store.run(f"publish {options} --ratings-dir", data_directory / "ratings", "--out", output_directory)
        written_count = len(files.read_modification_times(output_directory).items() - before.items())
        return [label, format_measurement(result), str(written_count)]

    refresh = ("refresh --seasons 2022-23 --source archive", *server.cli_options)
    serve_games_through(LAST_STORED_DATE)
    store.run(*refresh)
    rows = [measure_publish("`publish`, the first time"), measure_publish("`publish` again")]
    serve_games_through(ADDED_DATE)
    stored_count = len(store.read_regular_season("games"))
    result = store.run(*refresh)
    added_count = len(store.read_regular_season("games")) - stored_count
    rows.append([f"`refresh`, adding {added_count} games", format_measurement(result), ""])
    rows.append(measure_publish("`publish` after it"))
    rows.append(measure_publish("`publish --no-cache` after that", "--no-cache"))
    return format_table(["In a store of ten seasons", "Time and peak memory", "Files written"], rows)
