"""The argument of every check, with the stores that checks share, and the `@quick` marker."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from common import docs, files
from common.cli import CliStore

SEASONS = [f"{year}-{year - 1999}" for year in range(2013, 2023)]


@dataclass
class CheckContext:
    """Each shared store is ingested on first use, which counts towards the duration of that check."""

    data_directory: Path
    temp_directory: Path
    write_docs: bool

    def get_store(self, name: str) -> CliStore:
        """Returns the temporary store called `name`, which does not exist until it is written."""
        return CliStore(self.temp_directory / name)

    def get_v2_path(self, start_year: int) -> Path:
        """Returns the tarball of the regular season that begins in `start_year`."""
        return self.data_directory / f"v2/nbastats_{start_year}.tar.xz"

    def sync_table(self, page: str, name: str, table: str) -> None:
        """Compares `table` with block `name` of `page`, or writes it there under `--write-docs`."""
        docs.sync_block(page, name, table, self.write_docs)

    @functools.cached_property
    def plays_only_store(self) -> CliStore:
        """The ten NBA seasons without reference data."""
        store = self.get_store("plays-only")
        result = store.run("ingest --no-corrections", self.data_directory / "v2")
        print(f"ingested ten seasons in {result.seconds:.1f} s, with a peak of {result.peak_megabytes:.0f} MB")
        assert result.peak_megabytes < 1000
        return store

    @functools.cached_property
    def full_store(self) -> CliStore:
        """The ten NBA seasons with all their reference data."""
        inputs = [self.data_directory / "v2", self.data_directory / "official"]
        return self.get_store("full").ingest("--no-corrections", *inputs)

    @functools.cached_property
    def v3_store(self) -> CliStore:
        """The v3 sample without reference data."""
        return self.get_store("v3-plays-only").ingest(self.data_directory / "v3")

    @functools.cached_property
    def wnba_store(self) -> CliStore:
        return self.get_store("wnba").ingest(self.data_directory / "wnba/v2", self.data_directory / "wnba/official")

    @functools.cached_property
    def unrepaired_geek_store(self) -> CliStore:
        """The Basketball Geek seasons, ingested with `--no-repairs`."""
        return self.get_store("geek-unrepaired").ingest("--no-repairs", self.data_directory / "basketballgeek")

    @functools.cached_property
    def player_logs(self) -> pl.DataFrame:
        """The official plus-minus of each player-game, in the column `official`."""
        paths = sorted((self.data_directory / "official").glob("player_logs_*.xz"))
        return pl.concat(map(files.read_xz_csv, paths)).select(
            game_id="GAME_ID",
            team="TEAM_ABBREVIATION",
            player_id=pl.col("PLAYER_ID").cast(pl.Int64),
            official=pl.col("PLUS_MINUS").cast(pl.Float64),
        )

    def read_team_logs(self, season: str) -> pl.DataFrame:
        path = self.data_directory / f"official/team_logs_{season}.csv"
        return pl.read_csv(path, schema_overrides={"GAME_ID": pl.String})


Check = Callable[[CheckContext], None]
QUICK_CHECKS: set[Check] = set()


def quick(check: Check) -> Check:
    """Includes `check` in `--quick`, which should take at most 150 seconds in total on two cores."""
    QUICK_CHECKS.add(check)
    return check
