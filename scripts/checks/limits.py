"""Small files that decode to gigabytes are rejected within a memory cap, and a whole season in Parquet is read."""

import gzip
import itertools
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from checks.context import CheckContext
from checks.support import assert_contains
from common import files
from common.cli import run_command

MEMORY_CAPS_MB = [1024, 2048]
MAX_PEAK_MB = 400
EQUAL_ROW_COUNT = 8_000_000
PLAYER_ROW = {"player_id": "2544", "player": "A Name", "draft_year": "2003"}
RATING_ROW = {"player_id": "2544", "season": "2022-23", "net": "1.5"}
LINE_ROW = {"game_id": "0042200101", "date": "2023-04-16", "home_spread": "-3.5"}


def write_workbook(path: Path, rows: list[list[str]], has_distant_cell: bool) -> None:
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)
        if has_distant_cell:
            sheet.write("XFD200000", 1)


def write_expanding_files(directory: Path, row: dict[str, str]) -> list[Path]:
    """Writes files of each format that repeat `row`, or pad it with spaces, until it takes gigabytes."""
    directory.mkdir()
    header, values = list(row), list(row.values())
    padded_values = [value.ljust(30_000) for value in values]

    def repeat_values(cells: list[str], row_count: int) -> pa.Table:
        indices = np.zeros(row_count, np.int8)
        return pa.table([pa.DictionaryArray.from_arrays(indices, [cell]) for cell in cells], header)

    pq.write_table(repeat_values(values, EQUAL_ROW_COUNT), directory / "equal-rows.parquet")
    long_values = [value.ljust(200_000) for value in values]
    pq.write_table(repeat_values(long_values, 100_000), directory / "long-strings.parquet", compression="zstd")
    pq.write_table(
        pa.table([[value] * 1000 for value in padded_values], header),
        directory / "shared-prefixes.parquet",
        use_dictionary=False,
        column_encoding="DELTA_BYTE_ARRAY",
    )
    write_workbook(directory / "distant-cell.xlsx", [header, values], has_distant_cell=True)
    write_workbook(directory / "shared-strings.xlsx", [header, *[padded_values] * 20_000], has_distant_cell=False)
    for name, cells, row_count in (("equal-rows", values, EQUAL_ROW_COUNT), ("long-rows", padded_values, 1000)):
        block = gzip.compress((",".join(cells) + "\n").encode() * (row_count // 100))
        (directory / f"{name}.csv.gz").write_bytes(gzip.compress(f"{','.join(header)}\n".encode()) + block * 100)
    pq.write_table(repeat_values(values, 300_000), directory / "member")
    for name, member, member_count in (("large", "equal-rows.parquet", 4), ("small", "member", 200)):
        with zipfile.ZipFile(directory / f"{name}-members.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for index in range(member_count):
                archive.write(directory / member, f"{index}.parquet")
    return sorted(directory.glob("*.*"))


def check_expanding_files_are_rejected_within_memory_cap(context: CheckContext) -> None:
    store = context.get_store("expanding").ingest(context.data_directory / "v2/nbastats_po_2022.tar.xz")
    player_files = write_expanding_files(context.temp_directory / "expanding-players", PLAYER_ROW)
    rating_files = write_expanding_files(context.temp_directory / "expanding-ratings", RATING_ROW)
    line_files = write_expanding_files(context.temp_directory / "expanding-lines", LINE_ROW)
    results = []
    for command, prefix, paths in (
        ("ingest", "", player_files),
        ("fit --model ridge --season-type playoffs --prior", "", rating_files),
        ("eval --models zero --season-type playoffs --protocol daily --ratings", "external=", rating_files),
        ("eval --models zero --season-type playoffs --protocol daily --lines", "", line_files),
    ):
        for path, cap_mb in itertools.product(paths, MEMORY_CAPS_MB):
            script = f'ulimit -v {cap_mb * 1024}; exec "$@"'
            arguments = store.build_command(command, f"{prefix}{path}")
            result = run_command(["bash", "-c", script, "-", *arguments], expected_exit_code=1)
            assert_contains(result.stderr, path.name)
            assert_contains(result.stderr, "the size of the file")
            assert result.peak_megabytes < MAX_PEAK_MB, (command, path.name, result.peak_megabytes)
            results.append(result)
    peak_megabytes = max(result.peak_megabytes for result in results)
    cpu_seconds = max(result.cpu_seconds for result in results)
    print(f"{len(results)} rejections, within {peak_megabytes:.0f} MB and {cpu_seconds:.2f} s of CPU time each")


def check_season_in_parquet_is_read(context: CheckContext) -> None:
    """Uses the strongest compression, which gives the largest ratio of decoded size to file size."""
    path = context.temp_directory / "season.parquet"
    plays = files.read_v2_plays(context.get_v2_path(2022))
    plays.write_parquet(path, compression_level=15, row_group_size=len(plays))
    assert len(plays) > 500_000
    assert len(context.get_store("season-parquet").ingest(path).read_regular_season("games")) == 1230


CHECKS = [check_expanding_files_are_rejected_within_memory_cap, check_season_in_parquet_is_read]
