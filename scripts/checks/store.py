"""Ingests ten seasons from plays alone, and checks the store and a retrodiction."""

import duckdb

from checks.context import SEASONS, CheckContext, quick
from checks.support import IS_COMPLETE_GAME, assert_stints_cover_games
from common import files


@quick
def check_ten_seasons_match_official_scores(context: CheckContext) -> None:
    store = context.plays_only_store
    assert_stints_cover_games(store)
    games = store.read_regular_season("games")
    complete_shares = dict(games.group_by("season").agg(IS_COMPLETE_GAME.mean()).sort("season").rows())
    print("share of complete games:", complete_shares)
    assert list(complete_shares) == SEASONS and min(complete_shares.values()) >= 0.97
    compared = games.filter(IS_COMPLETE_GAME).join(files.read_official_games(context.data_directory), on="game_id")
    assert len(compared) > 11_000
    assert all((compared[f"{side}_points"] == compared[f"{side}_points_right"]).all() for side in ("home", "away"))


@quick
def check_playoffs_are_stored_and_excluded_from_fits(context: CheckContext) -> None:
    store = context.plays_only_store
    query = f"""
        select season_type, count(*) from read_parquet('{store.path}/possessions/*/*.parquet')
        where season = '2022-23' group by 1
    """
    possession_counts = dict(duckdb.execute(query).fetchall())
    assert possession_counts["playoffs"] > 10_000
    ratings = store.query_frame("fit --model zero --seasons 2022-23")
    assert ratings["possessions"].sum() == 5 * possession_counts["regular"]


def check_bayesian_models_have_lower_rmse_than_apm(context: CheckContext) -> None:
    scores = context.plays_only_store.query_frame("eval --models apm,hier,poisson --seasons 2014-15..2022-23")
    rmse = dict(scores.filter(season="all", measure="net").select("model", "rmse").rows())
    print("net RMSE:", rmse)
    assert max(rmse["hier"], rmse["poisson"]) < rmse["apm"]


CHECKS = [
    check_ten_seasons_match_official_scores,
    check_playoffs_are_stored_and_excluded_from_fits,
    check_bayesian_models_have_lower_rmse_than_apm,
]
