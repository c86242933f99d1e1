"""Checks invalid inputs, `forget` and the parsers of reference data on real seasons."""

import polars as pl

from checks.context import CheckContext, quick
from checks.support import read_table_files
from common import files


def check_invalid_inputs_leave_tables_unchanged(context: CheckContext) -> None:
    data_directory = context.data_directory
    log_path = data_directory / "official/player_logs_2022-23.csv.xz"
    store = context.get_store("invalid-inputs").ingest(context.get_v2_path(2022), log_path)
    expected_files = read_table_files(store)
    log = files.read_xz_csv(log_path)
    minutes = pl.col("MIN").cast(pl.Float64)
    for name, rows, exit_code in [
        ("zero-seconds", log.with_columns(pl.col("MIN") + ":00"), 0),
        ("excel-times", log.with_columns(pl.col("MIN") + ":00:00"), 0),
        ("excel-numbers", log.with_columns(minutes / 24), 1),
        ("averages", log.with_columns(minutes.mean().over("PLAYER_ID")), 1),
        ("no-ids", log.drop("PLAYER_ID"), 1),
    ]:
        path = context.temp_directory / f"{name}.csv"
        rows.write_csv(path)
        store.run("ingest", path, expected_exit_code=exit_code)
        assert read_table_files(store) == expected_files, name
    store.run("ingest", data_directory / "cases/wrong-game-under-id/plays.csv", expected_exit_code=1)
    assert read_table_files(store) == expected_files

    extra_inputs = [data_directory / "v3", data_directory / "official/games.csv", data_directory / "people"]
    assert read_table_files(store.ingest(*extra_inputs)) != expected_files
    print(f"`forget` takes {store.run('forget', *extra_inputs).seconds:.1f} s")
    assert read_table_files(store) == expected_files


def check_forget_reverts_assigned_game_ids(context: CheckContext) -> None:
    store = context.get_store("game-ids").ingest(min((context.data_directory / "basketballgeek").iterdir()))
    expected_files = read_table_files(store)
    official_directory = context.data_directory / "official"
    assert store.ingest(official_directory).read_regular_season("games")["game_id"].str.starts_with("002").all()
    store.run("forget", official_directory)
    assert read_table_files(store) == expected_files


@quick
def check_espn_and_undated_v2_plays_are_one_game(context: CheckContext) -> None:
    espn_path = context.data_directory / "espn/wnba/play_by_play_2024.parquet"
    v2_path = context.data_directory / "wnba/v2/wnba_nbastats_2024.tar.xz"
    games = context.get_store("undated").ingest(espn_path, v2_path).scan_table("games").collect()
    assert games.filter(away_team="DAL", home_team="SEA", home_points=97)["game_id"].to_list() == ["1022400105"]
    # The league's plays omit the Cup final.
    assert games.filter(feed="espn")["season_type"].to_list() == ["cup_final"]


def check_growing_log_is_stored_once(context: CheckContext) -> None:
    log = files.read_xz_csv(context.data_directory / "official/player_logs_2022-23.csv.xz")
    game_ids = log["GAME_ID"].unique().sort()
    path = context.temp_directory / "growing-log.csv"
    store = context.get_store("growing-log")
    for game_count in range(30, len(game_ids) + 1, 30):
        log.filter(pl.col("GAME_ID").is_in(game_ids.head(game_count).implode())).write_csv(path)
        store.ingest(path)
    assert store.query_frame("sources")["side_records"].to_list() == [len(game_ids)]
    assert read_table_files(store) == read_table_files(context.get_store("complete-log").ingest(path))


@quick
def check_archive_files_and_player_responses_are_ingested(context: CheckContext) -> None:
    store = context.get_store("archive").ingest(*(context.data_directory / "archive").glob("*.json"))
    assert store.read_players().filter(player_id=101108).select("birth_year", "draft_pick").rows() == [(1985, 4)]
    assert store.read_regular_season("official_games").filter(game_id="0021201214")["played"].to_list() == [False]
    starter_ids = store.read_regular_season("official_players").filter("starter")["player_id"]
    assert sorted(starter_ids) == [2561, 201579, 201588, 202331, 202362]

    for endpoint, columns, expected in [
        ("commonplayerinfo", ["height_inches", "draft_pick"], (74, 13)),
        ("playerindex", ["height_inches", "draft_pick"], (74, 13)),
        ("leaguedashplayerbiostats", ["height_inches", "birth_year"], (74, 1997)),
        ("drafthistory", ["draft_year", "draft_pick"], (2017, 13)),
    ]:
        players = context.get_store(endpoint).ingest(context.data_directory / f"people/{endpoint}.json").read_players()
        assert players.filter(player_id=1628378).select("player", *columns).rows() == [("Donovan Mitchell", *expected)]
        assert players["player"].null_count() == 0

    players = context.full_store.read_players().filter(pl.col("player_id").is_in([203999, 1629048]))
    assert players["player"].to_list() == ["Nikola Jokić", "Goga Bitadze"]


CHECKS = [
    check_invalid_inputs_leave_tables_unchanged,
    check_forget_reverts_assigned_game_ids,
    check_espn_and_undated_v2_plays_are_one_game,
    check_growing_log_is_stored_once,
    check_archive_files_and_player_responses_are_ingested,
]
