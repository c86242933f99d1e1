"""Cases of the league's own plays and box scores."""

import polars as pl

from checks.cases.support import Case, assert_complete_game, assert_equal, read_player_values, read_table
from checks.support import assert_contains

STINT_COLUMNS = ["period", "start_clock", "end_clock", "home_players", "away_players", "home_points", "away_points"]


def assert_half_game_box_score_is_refused(case: Case) -> None:
    store = case.ingest_files("plays.csv", "box.json")
    result = store.run("ingest", case.directory / "first_half_box.csv", expected_exit_code=1)
    assert_contains(result.stderr, "only part of a game")
    assert_complete_game(store, (126, 115))
    assert_equal(read_player_values(store, 201566, "seconds", "plus_minus", "official_points"), (2467, 4, 35))


def assert_other_game_is_rejected(case: Case) -> None:
    store = case.get_store()
    store.run("ingest --strict", case.directory / "plays.csv", case.directory / "games.csv", expected_exit_code=1)
    assert_equal(read_table(store, "games")["status"].to_list(), ["rejected"])
    assert read_table(store, "stints").is_empty()


def assert_official_score_confirms_end(case: Case) -> None:
    store = case.get_store().ingest("--strict", case.directory)
    assert_equal(len(read_table(store, "games").filter(periods_dropped=0)), 2)
    assert_equal(read_player_values(store, 1628369, "plus_minus"), (10,))
    assert_equal(read_player_values(store, 203954, "plus_minus"), (-13,))


def assert_box_score_provides_names(case: Case) -> None:
    store = case.get_store().ingest("--strict", case.directory)
    assert_complete_game(store, (116, 118))
    assert_equal(read_player_values(store, 1641787, "seconds", "plus_minus"), (6, -1))
    assert store.read_players()["player"].str.len_chars().fill_null(0).min()


def assert_search_solves_last_period(case: Case) -> None:
    stints = read_table(case.ingest_files(), "stints")
    assert 4 in stints["period"]
    # Solving a further period can only add points.
    low, high = sorted(stints.select("home_points", "away_points").sum().row(0))
    assert low >= 50 and high >= 52, (low, high)


def assert_playoff_games_are_used_or_named(case: Case) -> None:
    store = case.ingest_files()
    assert_complete_game(store, (85, 108))
    for command in ("audit", "fit --model hier", "lineups"):
        result = store.run(command, "--format=csv", expected_exit_code=None)
        has_rows = result.exit_code == 0 and len(result.stdout.splitlines()) > 1
        assert has_rows or "--season-type" in result.stderr, (command, result.stderr)


def assert_coarse_minutes_change_no_stint(case: Case) -> None:
    for directory in (".", "invented-repair"):
        store = case.get_store(directory.strip(".")).ingest(case.directory / directory / "plays.json")
        expected_stints = read_table(store, "stints").select(STINT_COLUMNS)
        store.ingest(case.directory / directory / "box.json")
        assert_complete_game(store)
        assert read_table(store, "stints").select(STINT_COLUMNS).equals(expected_stints), directory
    store = case.get_store("")
    assert_equal(sorted(read_table(store, "games").select("home_points", "away_points").row(0)), [61, 67])
    assert_equal(read_player_values(store, "Sutton-Brown", "seconds", "official_seconds"), (1872, 1920))
    assert_equal(read_player_values(store, "McCarville", "seconds", "official_seconds"), (528, 480))


def assert_two_ids_are_one_player(case: Case) -> None:
    store = case.ingest_files("plays.json", "box.json")
    assert_complete_game(store)
    seconds, *values = read_player_values(store, "Simmons", "seconds", "player_id", "points", "official_points")
    assert abs(seconds - 1637) <= 2, seconds
    assert_equal(values, [1489, 5, 5])
    assert read_table(store, "player_games").filter(player_id=471).is_empty()

    store = case.ingest_files("wnba/plays.json", "wnba/box.json")
    assert_complete_game(store)
    seconds, *values = read_player_values(store, "Penny Moore", "seconds", "player_id", "points", "official_points")
    assert_equal([round(seconds / 60), *values], [35, 100374, 18, 18])
    assert read_table(store, "player_games").filter(player_id=100069).is_empty()
    assert_equal(
        store.read_players().filter(pl.col("player").str.contains("McCray"))["player"].to_list(), ["Nikki McCray"]
    )


def assert_wnba_same_clock_rule(case: Case) -> None:
    store = case.ingest_files()
    assert_equal(read_player_values(store, "Bonner", "plus_minus"), (-2,))
    assert_equal(read_player_values(store, "Brochant", "plus_minus"), (-10,))
