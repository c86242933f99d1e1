"""Benchmarks `ingest` on each format of each feed."""

import itertools
import json
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import polars as pl
from pbpstats.client import Client

from common import convert, files
from common.cli import CliStore, CommandResult
from common.docs import format_table

V2_SEASON_PATH = "v2/nbastats_2021.tar.xz"
GAMES_PER_SEASON = 1230
# Matches the season type and year digits of a game id, with or without the id's leading zeros.
GAME_ID_SEASON_PATTERN = re.compile(rb'22[124](?=0\d{4}["\n,])(?:(?<=["\n]00...)|(?<=,...))')

NamedFiles = list[tuple[str, bytes]]


def measure_ingest(path: Path, temp_directory: Path, repeat_count: int = 3) -> CommandResult:
    """Ingests `path` into an empty store `repeat_count` times, and returns the median run by CPU time."""
    store = CliStore(temp_directory / "store")
    results = []
    for _ in range(repeat_count):
        shutil.rmtree(store.path, ignore_errors=True)
        results.append(store.run("ingest", path))
    return sorted(results, key=lambda result: result.cpu_seconds)[repeat_count // 2]


def replicate_games(games: dict[str, bytes], game_count: int) -> dict[str, bytes]:
    """Repeats `games` under new ids until there are `game_count`, for feeds whose sample is small."""
    prefix = next(iter(games))[:5]
    new_ids = (f"{prefix}{number:05}" for number in range(1, game_count + 1))
    return {
        new_id: contents.replace(original_id.encode(), new_id.encode())
        for new_id, (original_id, contents) in zip(new_ids, itertools.cycle(games.items()), strict=False)
    }


def replicate_season(season_files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    """Yields `season_files` under the game ids of ten different seasons."""
    for name, contents in season_files:
        if name.endswith(".csv"):  # Basketball Geek files have their date only in the file name.
            yield from ((f"{int(name[:4]) + offset}{name[4:]}", contents) for offset in range(10))
        else:
            segments = GAME_ID_SEASON_PATTERN.split(contents)
            yield from ((f"{offset}-{name}", (b"2%d" % (10 + offset)).join(segments)) for offset in range(10))


def measure_pbpstats(directory: Path, provider: str, game_ids: list[str]) -> tuple[float, int]:
    """Returns the CPU seconds to load each game's possessions, and the number of games loaded. HTTP is disabled."""
    empty_response = b'{"resultSets": [{"headers": [], "rowSet": []}]}'
    shot_files = [
        (f"stats_{side}_shots_{game_id}.json", empty_response) for game_id in game_ids for side in ("home", "away")
    ]
    files.write_files(directory / "game_details", shot_files)
    client: Any = Client({"dir": str(directory), "Possessions": {"source": "file", "data_provider": provider}})
    loaded_count = 0
    start_time = time.process_time()
    with mock.patch("requests.get", side_effect=ConnectionError):
        for game_id in game_ids:
            try:
                loaded_count += len(client.Game(game_id).possessions.items) > 0
            except Exception:
                continue
    return time.process_time() - start_time, loaded_count


def benchmark_against_pbpstats(data_directory: Path, temp_directory: Path) -> str:
    v2_games = convert.encode_v2_responses(files.read_v2_plays(data_directory / V2_SEASON_PATH))
    cdn_games = files.read_cdn_games(data_directory)
    samples = [
        ("v2 JSON, 2021-22", "stats_nba", v2_games),
        ("cdn JSON, the sample", "live", cdn_games),
        ("cdn JSON, the sample ten times over", "live", replicate_games(cdn_games, 10 * len(cdn_games))),
    ]
    rows = []
    for index, (label, provider, games) in enumerate(samples):
        prefix = provider.removesuffix("_nba")
        game_files = [(f"{prefix}_{game_id}.json", contents) for game_id, contents in games.items()]
        directory = files.write_files(temp_directory / f"{index}/pbp", game_files)
        # pbpstats rewrites some of the files, so it runs second.
        seconds = measure_ingest(directory, temp_directory, 5).cpu_seconds
        peer_seconds, loaded_count = measure_pbpstats(directory.parent, provider, list(games))
        ratio = peer_seconds / seconds
        rows.append([label, len(games), f"{seconds:.2f}", f"{peer_seconds:.1f}", loaded_count, f"{ratio:.0f}"])
    return format_table(
        ["Input", "Games", "onfloor, CPU s", "pbpstats, CPU s", "Games that it finishes", "Ratio"], rows
    )


def build_format_samples(data_directory: Path) -> dict[str, tuple[NamedFiles, NamedFiles]]:
    """Returns the files of one game and of one season, by input format."""

    def build_per_game_sample(games: dict[str, bytes]) -> tuple[NamedFiles, NamedFiles]:
        season_files = list(games.items())
        return season_files[:1], season_files

    def build_single_file_sample(game_csv: bytes, season_csv: bytes) -> tuple[NamedFiles, NamedFiles]:
        return [("0022100001", game_csv)], [("0022100001", season_csv)]

    def build_actions_sample(actions_by_game: dict[str, list[convert.Json]]) -> tuple[NamedFiles, NamedFiles]:
        first_game = dict(itertools.islice(actions_by_game.items(), 1))
        return build_single_file_sample(*map(convert.encode_actions_csv, (first_game, actions_by_game)))

    v2_plays = files.read_v2_plays(data_directory / V2_SEASON_PATH)
    v2_game = v2_plays.filter(pl.col("GAME_ID") == v2_plays["GAME_ID"][0])
    v3_games = files.read_v3_games(data_directory)
    v3_responses = {game_id: convert.encode_v3_response(game_id, actions) for game_id, actions in v3_games.items()}
    cdn_games = replicate_games(files.read_cdn_games(data_directory), GAMES_PER_SEASON)
    next_data = json.loads((data_directory / "replies/nba.com/next_data_0022400306.json").read_text())
    pages = replicate_games({"0022400306": convert.encode_game_page(next_data)}, GAMES_PER_SEASON)
    geek_files = files.read_tar_members(next(data_directory.glob("basketballgeek/2009*")))
    return {
        "v2 JSON": build_per_game_sample(convert.encode_v2_responses(v2_plays)),
        "v2 CSV": build_single_file_sample(v2_game.write_csv().encode(), v2_plays.write_csv().encode()),
        "v3 JSON": build_per_game_sample(v3_responses),
        "v3 CSV": build_actions_sample({game_id: json.loads(actions) for game_id, actions in v3_games.items()}),
        "nba.com pages": build_per_game_sample(pages),
        "cdn JSON": build_per_game_sample(cdn_games),
        "cdn CSV": build_actions_sample(
            {game_id: json.loads(body)["game"]["actions"] for game_id, body in cdn_games.items()}
        ),
        "Basketball Geek": build_per_game_sample(geek_files),
    }


def benchmark_input_formats(data_directory: Path, temp_directory: Path) -> str:
    def measure_files(input_files: Iterable[tuple[str, bytes]], repeat_count: int) -> CommandResult:
        input_directory = temp_directory / "in"
        shutil.rmtree(input_directory, ignore_errors=True)
        return measure_ingest(files.write_files(input_directory, input_files), temp_directory, repeat_count)

    rows = []
    for label, (game_files, season_files) in build_format_samples(data_directory).items():
        game = measure_files(game_files, 3)
        season = measure_files(season_files, 3)
        ten_seasons = measure_files(replicate_season(season_files), 1)
        assert CliStore(temp_directory / "store").read_regular_season("games")["season"].n_unique() == 10, label
        input_megabytes = sum(len(contents) for _, contents in season_files) / 1e6
        rows.append(
            [
                label,
                f"{1000 * game.seconds:.0f} ms",
                f"{input_megabytes:.0f}",
                f"{season.seconds:.2f} s",
                f"{season.peak_megabytes:.0f}",
                f"{input_megabytes / season.cpu_seconds:.0f}",
                f"{ten_seasons.seconds:.1f} s",
                f"{ten_seasons.peak_megabytes:.0f}",
            ]
        )
    header = ["Form", "One game", "A season: MB read", "Time", "Peak MB", "MB per CPU s", "Ten seasons", "Peak MB"]
    return format_table(header, rows)
