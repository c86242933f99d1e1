"""Checks that a player has one id when the plays and the box score use different ones."""

import tarfile

import polars as pl

from checks.context import CheckContext
from checks.support import IS_COMPLETE_GAME
from common import files

PLAYER_GAME_KEY = ["game_id", "player_id"]
ID_OFFSET = 50_000_000


def check_wnba_1997_has_one_id_for_each_player(context: CheckContext) -> None:
    directory = context.temp_directory / "wnba-1997-inputs"
    with tarfile.open(context.data_directory / "wnba/archive_mirror.tar.xz") as mirror:
        mirror.extractall(directory, (member for member in mirror if "1997" in member.name), filter="data")
    plays_path = directory / "wnba_nbastats_1997.tar.xz"
    log_path = directory / "leaguegamelog/1997/regular-season_p.json"
    store = context.get_store("wnba-1997").ingest(plays_path)
    complete_ids = set(store.read_regular_season("games").filter(IS_COMPLETE_GAME)["game_id"])
    store.ingest(log_path)
    assert complete_ids <= set(store.read_regular_season("games").filter(IS_COMPLETE_GAME)["game_id"])
    player_games = store.read_regular_season("player_games").filter(pl.col("game_id").is_in(complete_ids))
    assert len(player_games) > 1800 and player_games.filter(pl.col("seconds") > 0)["official_points"].null_count() == 0
    # The plays have Penny Moore as 100069.
    moore_games = player_games.filter(player_id=100374)
    assert len(moore_games) > 25 and (moore_games["points"] == moore_games["official_points"]).all()


def check_changed_log_ids_are_paired_correctly(context: CheckContext) -> None:
    """Gives a tenth of the players another id in the log, which must change nothing but those ids."""
    log_path = context.data_directory / "official/player_logs_2022-23.csv.xz"
    player_id = pl.col("PLAYER_ID").cast(pl.Int64)
    changed_log = files.read_xz_csv(log_path).with_columns(player_id + ID_OFFSET * (player_id % 10 == 0))
    changed_path = context.temp_directory / "changed-ids.csv"
    changed_log.write_csv(changed_path)
    for feed, plays_path in [("v2", context.get_v2_path(2022)), ("v3", context.data_directory / "v3")]:
        expected, actual = (
            context.get_store(f"ids-{feed}-{path.name}").ingest(plays_path, path).read_regular_season("player_games")
            for path in (log_path, changed_path)
        )
        paired_count = len(actual.filter(pl.col("player_id") > ID_OFFSET))
        changed_count = len(expected.filter(pl.col("player_id") % 10 == 0))
        actual = actual.with_columns(pl.col("player_id") % ID_OFFSET)
        differences = actual.join(expected, on=[*PLAYER_GAME_KEY, "seconds", "plus_minus", "points"], how="anti")
        print(f"{feed}: {paired_count} of {changed_count} player-games paired, {len(differences)} differ")
        assert paired_count >= 0.99 * changed_count > 0 and differences.is_empty(), differences


def check_espn_box_scores_join_league_plays(context: CheckContext) -> None:
    for year in (2012, 2019):
        store = context.get_store(f"espn-box-{year}").ingest(
            context.data_directory / f"wnba/v2/wnba_nbastats_{year}.tar.xz",
            context.data_directory / f"espn/older/player_box_{year}.parquet",
        )
        has_box_score = pl.col("official_points").is_not_null().any().over("game_id")
        player_games = store.read_regular_season("player_games").filter(has_box_score, pl.col("seconds") >= 60)
        equal_count = player_games["points"].eq_missing(player_games["official_points"]).sum()
        missing_count = player_games["official_points"].null_count()
        print(f"{year}: of {len(player_games)} player-games, {missing_count} have no line, {equal_count} equal points")
        assert len(player_games) > 3000 and equal_count >= 0.99 * len(player_games)
        assert player_games.filter(pl.col("player_id") < 0).is_empty()


CHECKS = [
    check_wnba_1997_has_one_id_for_each_player,
    check_changed_log_ids_are_paired_correctly,
    check_espn_box_scores_join_league_plays,
]
