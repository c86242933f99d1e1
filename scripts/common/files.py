"""Reads the data directory's compressed files, and writes temporary inputs."""

import lzma
import tarfile
from collections.abc import Iterable
from pathlib import Path

import polars as pl


def read_tar_members(tarball: Path) -> dict[str, bytes]:
    """Returns the contents of each file in `tarball` by base name."""
    with tarfile.open(tarball) as archive:
        return {Path(member.name).name: file.read() for member in archive if (file := archive.extractfile(member))}


def read_xz_csv(path: Path) -> pl.DataFrame:
    """Reads an xz-compressed CSV file with every column as a string."""
    return pl.read_csv(lzma.decompress(path.read_bytes()), infer_schema=False)


def read_v2_plays(tarball: Path) -> pl.DataFrame:
    rows = pl.read_csv(next(iter(read_tar_members(tarball).values())), infer_schema=False)
    return rows.with_columns(pl.col("^(EVENT.*|PERIOD|PERSON.*|PLAYER.*_ID|VIDEO.*)$").cast(pl.Float64).cast(pl.Int64))


def read_v3_files(data_directory: Path) -> dict[str, bytes]:
    """Returns the sample of v3 action arrays by file name."""
    return read_tar_members(next((data_directory / "v3").iterdir()))


def read_v3_games(data_directory: Path) -> dict[str, bytes]:
    """Returns the sample of v3 action arrays by game id."""
    return {name[:10]: contents for name, contents in read_v3_files(data_directory).items()}


def read_cdn_files(data_directory: Path) -> dict[str, bytes]:
    """Returns the sample of cdn play-by-play and box score responses by file name."""
    return read_tar_members(next((data_directory / "cdn").iterdir()))


def read_cdn_games(data_directory: Path) -> dict[str, bytes]:
    """Returns the sample of cdn play-by-play responses by game id."""
    files = read_cdn_files(data_directory)
    return {name[-15:-5]: contents for name, contents in files.items() if name.startswith("play")}


def read_official_games(data_directory: Path) -> pl.DataFrame:
    return pl.read_csv(data_directory / "official/games.csv", schema_overrides={"game_id": pl.String})


def write_files(directory: Path, files: Iterable[tuple[str, bytes]]) -> Path:
    """Writes each `(name, contents)` pair of `files` into `directory`, and returns `directory`."""
    directory.mkdir(parents=True, exist_ok=True)
    for name, contents in files:
        (directory / name).write_bytes(contents)
    return directory


def read_modification_times(directory: Path, pattern: str = "*") -> dict[Path, int]:
    """Returns the modification time, in nanoseconds, of each file under `directory` that matches `pattern`."""
    return {file: file.stat().st_mtime_ns for file in directory.rglob(pattern) if file.is_file()}
