"""Cases of ESPN's plays and box scores."""

import polars as pl

from checks.cases.support import (
    Case,
    assert_complete_game,
    assert_equal,
    assert_official_plus_minus,
    read_player_games,
    read_player_values,
    read_table,
)


def assert_namesakes_have_their_lines(case: Case) -> None:
    store = case.ingest_files()
    assert_complete_game(store, (123, 119))
    assert_official_plus_minus(store, 20)
    assert_equal(read_player_values(store, 1631114, "official_points", "official_plus_minus"), (11, 4))
    assert_equal(read_player_values(store, 1631119, "official_points", "official_plus_minus"), (14, -3))


def assert_heaves_are_not_charged(case: Case) -> None:
    store = case.ingest_files()
    assert_equal(read_player_values(store, "Andrew Nembhard", "fga", "fg3a"), (15, 5))
    assert_equal(read_player_values(store, "Isaiah Jackson", "fga", "fg3a"), (4, 0))


def assert_deep_misses_are_threes(case: Case) -> None:
    store = case.ingest_files()
    assert_equal(read_player_values(store, "LaMelo Ball", "fg3a"), (14,))
    assert_equal(read_player_values(store, "Derrick White", "fg3a"), (10,))


def assert_names_equal_box_score(case: Case) -> None:
    names = set(case.ingest_files().read_players()["player"])
    expected_names = set(
        pl.read_csv(case.directory / "player_box.csv")["athlete_display_name"].str.replace_all(" +", " ")
    )
    assert {"Tina Charles", "Cappie Pondexter"} <= names, names
    assert_equal(names - expected_names, set())


def assert_json_wrappers_are_read(case: Case) -> None:
    games = read_table(case.ingest_files("final.json.gz"), "games")
    game = games.row(by_predicate=pl.lit(True), named=True)
    assert_equal(str(game["date"]), "2026-04-24")
    assert_equal({game[f"{side}_team"]: game[f"{side}_points"] for side in ("home", "away")}, {"POR": 108, "SAS": 120})

    store = case.ingest_files("gamepackage.json")
    assert_equal(read_table(store, "games")["game_id"].to_list(), ["20250115.NYKPHI"])
    assert_complete_game(store, (119, 125))
    assert_official_plus_minus(store, 17)


def assert_points_stay_with_their_team(case: Case) -> None:
    store = case.ingest_files()
    assert_complete_game(store, (67, 65))
    assert_equal(read_player_values(store, "Sue Bird", "team", "points"), ("SEA", 12))


def assert_official_score_restores_basket(case: Case) -> None:
    store = case.ingest_files("plays.csv", "player_box.csv")
    assert_complete_game(store, (114, 139), accepted=False)
    assert_equal(read_player_values(store, "Jrue Holiday", "points"), (16,))


def assert_row_without_text_is_tolerated(case: Case) -> None:
    assert_complete_game(case.ingest_files(), accepted=False)


def assert_steals_and_turnovers_are_attributed(case: Case) -> None:
    store = case.ingest_files()
    assert_equal(read_player_values(store, "Prince", "tov", "stl"), (1, 3))
    assert_equal(read_player_values(store, "Lacy", "tov", "stl"), (2, 0))
    assert_equal(read_player_games(store).select("tov", "stl", "pf").sum().row(0), (44, 19, 34))


def assert_split_substitution_is_joined(case: Case) -> None:
    store = case.ingest_files()
    assert_complete_game(store)
    assert_official_plus_minus(store, 21)


def assert_team_rebounds_have_no_player(case: Case) -> None:
    store = case.ingest_files()
    assert_complete_game(store)
    assert_equal(len(read_player_games(store)), 19)
    assert store.read_players().filter(player_id=-1211).is_empty()
    assert len(read_table(store, "events").filter(pl.col("player1_id").is_null(), kind="rebound", team="CLE")) >= 3


def assert_text_overrides_wrong_type(case: Case) -> None:
    assert_equal(read_player_games(case.ingest_files()).select("tov", "stl", "pf").sum().row(0), (25, 16, 35))
