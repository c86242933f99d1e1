"""Cases of betting lines and ratings as their publishers export them."""

import functools
import io
import itertools
import tarfile
from pathlib import Path

import polars as pl

from checks.cases.support import Case, assert_equal

OPENING_GAME_IDS = [f"00222{number:05}" for number in range(1, 46)]
# Each file's first player: the id, the name, the season's start year, and the net, offense and defense ratings.
EXPECTED_RATINGS = {
    "darko.csv": (203507, "Giannis Antetokounmpo", 2021, "7.3,4.5,2.8"),
    "epm.csv": (203999, "Nikola Jokic", 2024, "8.082,6.59424,1.48774"),
    "lebron.csv": (101135, "David Lee", 2010, "-1.94,-0.24,-1.7"),
}


@functools.cache
def read_opening_plays(tarball: Path) -> str:
    """Returns the rows of `OPENING_GAME_IDS` as CSV. They come first, so the rest is not decompressed."""
    with tarfile.open(tarball, "r|xz") as archive:
        file = next(file for member in archive if (file := archive.extractfile(member)))
        first_lines = b"".join(itertools.islice(file, 600 * len(OPENING_GAME_IDS)))
    plays = pl.read_csv(io.BytesIO(first_lines), infer_schema=False)
    plays = plays.filter(pl.col("GAME_ID").str.zfill(10).is_in(OPENING_GAME_IDS))
    assert_equal(plays["GAME_ID"].n_unique(), len(OPENING_GAME_IDS))
    return plays.write_csv()


def evaluate_lines(case: Case, file_name: str) -> pl.DataFrame:
    """Returns the predictions of the lines in `file_name` for the opening games of 2022-23."""
    plays_path = case.write_file("plays.csv", read_opening_plays(case.context.get_v2_path(2022)))
    store = case.get_store().ingest(plays_path, case.context.data_directory / "official/team_logs_2022-23.csv")
    command = "eval --models elo --protocol daily --seasons 2022-23 --report games --lines"
    return store.query_frame(command, case.directory / file_name).filter(model="line").sort("game_id")


def assert_unsigned_spreads_are_read(case: Case) -> None:
    lines = evaluate_lines(case, "kaggle.csv").select("home", "predicted", "predicted_total")
    assert_equal(len(lines), 14)
    assert_equal(lines.head(2).rows(), [("BOS", 3.0, 216.0), ("GSW", 7.5, 223.5)])
    assert_equal(lines.filter(home="IND").rows(), [("IND", -2.5, 229.0)])


def assert_other_team_codes_are_read(case: Case) -> None:
    assert_equal(len(evaluate_lines(case, "lines.csv")), 43)


def assert_exported_ratings_are_read(case: Case) -> None:
    """Compares each export with a file in onfloor's own columns, on one game relabelled to its season and player."""
    template = (case.directory.parent / "hoopr-nba-pbp/plays.csv").read_text(encoding="utf-8")
    for file_name, (player_id, name, year, ratings) in EXPECTED_RATINGS.items():
        plays = template.replace("21600270", f"2{year % 100}00270").replace("201566", str(player_id))
        store = case.get_store(file_name).ingest(
            case.write_file(f"plays-{file_name}", plays.replace("Russell Westbrook", name))
        )
        expected_text = f"season,player_id,net,offense,defense\n{year}-{year % 100 + 1},{player_id},{ratings}\n"
        actual, expected = (
            store.query_frame(f"matchup {player_id} 202322 --ratings", path).rows()
            for path in (case.directory / file_name, case.write_file(file_name, expected_text))
        )
        assert_equal(actual, expected)
