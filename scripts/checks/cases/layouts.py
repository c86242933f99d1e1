"""Cases of play-by-play in other layouts, and in superseded feeds."""

from checks.cases.support import Case, assert_complete_game, assert_equal, read_player_values
from checks.support import assert_contains


def assert_every_layout_is_read(case: Case) -> None:
    names = [path.name for path in case.directory.iterdir() if path.name not in ("box.json", "expected.md")]
    assert names
    for name in names:
        store = case.ingest_files(name, "box.json")
        assert_complete_game(store, (126, 115))
        assert_equal(read_player_values(store, 201566, "seconds", "plus_minus"), (2467, 4))
        assert_equal(read_player_values(store, 202322, "seconds", "plus_minus"), (2621, -11))


def assert_data_nba_com_is_refused(case: Case) -> None:
    result = case.get_store().run("ingest", case.directory / "plays.json", expected_exit_code=1)
    assert_contains(result.stderr, "data.nba.com")


def assert_feed_without_ids_is_refused(case: Case) -> None:
    result = case.get_store().run("ingest", case.directory, expected_exit_code=1)
    assert_contains(result.stderr, "no player ids", count=2)
