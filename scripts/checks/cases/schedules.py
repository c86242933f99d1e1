"""Cases of schedules as other tools save them."""

import polars as pl

from checks.cases.support import Case, assert_equal, read_table
from checks.support import assert_contains
from common.cli import CliStore


def read_official_points(store: CliStore, game_id: str) -> dict[str, int]:
    return dict(read_table(store, "official_teams").filter(game_id=game_id).select("team", "points").rows())


def assert_espn_schedule_is_read(case: Case) -> None:
    games = read_table(case.ingest_files(), "official_games").sort("home_team")
    assert_equal(games.select("home_team", "away_team").rows(), [("DAL", "MEM"), ("MIN", "HOU"), ("SAS", "POR")])
    assert_equal(set(games["date"].cast(pl.String)), {"2027-04-11"})
    assert not games["played"].any()


def assert_scores_mark_games_as_played(case: Case) -> None:
    store = case.ingest_files()
    assert_equal(store.query_frame("audit").select("expected", "missing").row(0), (3, 2))
    assert_equal(read_official_points(store, "0022600102"), {"LAL": 125, "LAC": 117})
    assert_equal(read_official_points(store, "0022600138"), {"MIL": 100, "HOU": 132})


def assert_teams_join_espn_box_score(case: Case) -> None:
    store = case.ingest_files()
    audit = store.query_frame("audit").select("expected", "missing", "plus_minus", "minutes", "box_line")
    assert_equal(audit.row(0), (1, 0, 100, 100, 100))
    assert_equal(read_official_points(store, "0022500002"), {"LAL": 109, "GSW": 119})


def assert_placeholder_id_loses_one_row(case: Case) -> None:
    store = case.get_store()
    assert_contains(store.run("ingest", case.directory).stderr, "0999999999")
    games = read_table(store, "official_games").select("game_id", pl.col("date").cast(pl.String))
    assert_equal(games.rows(), [("0020000001", "2000-10-31"), ("0020000002", "2000-10-31")])
