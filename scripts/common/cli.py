"""Builds and runs the `onfloor` binary, and reads its output and its store."""

import functools
import io
import json
import os
import subprocess
import tempfile
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

REPOSITORY_ROOT = Path(__file__).resolve().parents[2]


def build_binary(*cargo_options: str) -> str:
    """Runs `cargo build` with `cargo_options`, and returns the path of the executable."""
    command = ["cargo", "build", "--locked", "--message-format=json-render-diagnostics", *cargo_options]
    output = subprocess.run(command, cwd=REPOSITORY_ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    return next(str(path) for message in output.splitlines() if (path := json.loads(message).get("executable")))


@functools.cache
def get_binary_path() -> str:
    """Returns $ONFLOOR_BIN, or else the path of a fresh release build."""
    return os.environ.get("ONFLOOR_BIN") or build_binary("--release", "--workspace", "--bin=onfloor")


def get_sql_binary_path() -> str:
    """Returns $ONFLOOR_SQL_BIN, or else the path of a debug build, in which polars compiles much faster."""
    return os.environ.get("ONFLOOR_SQL_BIN") or build_binary("--features=onfloor/sql")


@dataclass
class CommandResult:
    exit_code: int
    stdout: str
    stderr: str
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def run_command(command: list[str], expected_exit_code: int | None = 0) -> CommandResult:
    """Runs and measures `command`. An `expected_exit_code` of `None` accepts any exit code.

    GNU time measures the memory, because a direct child process would inherit Python's own peak.
    """
    with tempfile.NamedTemporaryFile("r") as usage_file:
        times_before = os.times()
        start_time = time.perf_counter()
        process = subprocess.run(["time", "-f", "%M", "-o", usage_file.name, *command], capture_output=True, text=True)
        seconds = time.perf_counter() - start_time
        times_after = os.times()
        peak_kilobytes = float(usage_file.read().split()[-1])
    if expected_exit_code is not None and process.returncode != expected_exit_code:
        raise AssertionError(
            f"`{' '.join(command)}` exited with code {process.returncode}, expected {expected_exit_code}:\n"
            f"{process.stdout[-4000:]}{process.stderr}"
        )
    user_seconds = times_after.children_user - times_before.children_user
    cpu_seconds = user_seconds + times_after.children_system - times_before.children_system
    peak_megabytes = peak_kilobytes / 1024
    return CommandResult(process.returncode, process.stdout, process.stderr, seconds, cpu_seconds, peak_megabytes)


@dataclass(frozen=True)
class CliStore:
    """A store accessed through the command line and its Parquet files, without the Python package."""

    path: Path

    def build_command(self, *arguments: object) -> list[str]:
        """Returns the argument vector for this store. Only the first of `arguments` is split at whitespace."""
        return [get_binary_path(), *str(arguments[0]).split(), *map(str, arguments[1:]), "--store", str(self.path)]

    def run(self, *arguments: object, expected_exit_code: int | None = 0) -> CommandResult:
        return run_command(self.build_command(*arguments), expected_exit_code)

    def ingest(self, *arguments: object) -> "CliStore":
        self.run("ingest", *arguments)
        return self

    def query_frame(self, *arguments: object) -> pl.DataFrame:
        """Runs a command with `--format csv`, and parses its output."""
        text = self.run(*arguments, "--format", "csv").stdout
        return pl.read_csv(io.StringIO(text), schema_overrides={"game_id": pl.String}, infer_schema_length=None)

    def query_summary(self, *arguments: object) -> dict[str, tuple[float, float, float]]:
        """Runs a fit, and returns the value and interval bounds of each summary statistic by name."""
        rows = self.query_frame(*arguments, "--report", "summary").rows()
        return {name: (value, low, high) for name, value, low, high in rows}

    def query_settings(self, section: str) -> dict[str, Any]:
        """Returns the effective settings under `[section]`."""
        return dict(tomllib.loads(self.run("config").stdout)[section])

    def scan_table(self, table: str) -> pl.LazyFrame:
        return pl.scan_parquet(
            f"{self.path}/{table}/*/*.parquet", hive_partitioning=True, hive_schema={"season": pl.String}
        )

    def read_regular_season(self, table: str, season: str | None = None) -> pl.DataFrame:
        """Returns the regular-season rows of `table` for `season`, or for every season if it is `None`."""
        rows = self.scan_table(table).filter(season_type="regular")
        return (rows.filter(season=season) if season else rows).collect()

    def read_players(self) -> pl.DataFrame:
        return pl.read_parquet(self.path / "players/players.parquet")
