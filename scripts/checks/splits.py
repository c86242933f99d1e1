"""Compares lineup and on/off statistics with DuckDB aggregates of the events, and with the official team logs."""

import duckdb
import polars as pl

from checks.context import CheckContext, quick
from common.cli import CliStore

SEASON = "2022-23"
JOKIC_ID = 203999
MURRAY_ID = 1627750
STATISTICS = ["minutes", "possessions", "offense", "defense", "efg_pct", "tov_pct", "oreb_pct", "ft_rate"]


def compute_expected_statistics(
    store: CliStore, key: str, source: str = "sides", condition: str = "true"
) -> pl.DataFrame:
    """Computes `STATISTICS` by team and `key`, over the rows of `source` that satisfy `condition`, all given in SQL.

    Points, shots and turnovers are counted from `events`, and possessions from `possessions`.
    """

    def build_table_query(table: str) -> str:
        return f"(from read_parquet('{store.path}/{table}/season={SEASON}/*.parquet') where season_type = 'regular')"

    def build_side_query(side: str, opponent: str) -> str:
        return f"""select game_id, stint, seconds, {side}_team team, {opponent}_team opponent, {side}_players players,
            {side}_oreb oreb, {opponent}_dreb opp_dreb from {build_table_query("stints")}"""

    result = duckdb.execute(f"""
        with plays as (
            select game_id, stint, team, sum(points) points, count_if(kind = 'shot') fga,
                sum(if(kind = 'shot', points / 2, 0)) effective_fgm, count_if(kind = 'free_throw') fta,
                count_if(kind = 'turnover') tov
            from {build_table_query("events")} group by all
        ), counts as (
            select game_id, stint, offense_team team, count(*) poss
            from {build_table_query("possessions")} group by all
        ), sides as (
            select *,
                (select points from plays where (game_id, stint, team) = (s.game_id, s.stint, s.opponent)) opp_points,
                (select poss from counts where (game_id, stint, team) = (s.game_id, s.stint, s.opponent)) opp_poss
            from ({build_side_query("home", "away")} union all {build_side_query("away", "home")}) s
            left join plays using (game_id, stint, team) left join counts using (game_id, stint, team)
        )
        select team, {key} "key", sum(seconds) / 60 "minutes", coalesce(sum(poss), 0)::double possessions,
            100 * coalesce(sum(points), 0) / nullif(sum(poss), 0) offense,
            100 * coalesce(sum(opp_points), 0) / nullif(sum(opp_poss), 0) defense,
            100 * sum(effective_fgm) / nullif(sum(fga), 0) efg_pct,
            100 * coalesce(sum(tov), 0) / nullif(sum(poss), 0) tov_pct,
            100 * sum(oreb) / nullif(sum(oreb + opp_dreb), 0) oreb_pct,
            100 * sum(fta) / nullif(sum(fga), 0) ft_rate
        from {source} where {condition} group by all
    """)
    column_names = [column[0] for column in result.description]
    return pl.DataFrame(result.fetchall(), column_names, orient="row", infer_schema_length=None)


def assert_statistics_equal(actual: pl.DataFrame, expected: pl.DataFrame) -> None:
    compared = actual.join(expected, on=["team", "key"])
    assert len(compared) == len(actual) == len(expected) > 0
    for name in STATISTICS:
        assert ((compared[name].fill_null(-1) - compared[f"{name}_right"].fill_null(-1)).abs() < 1e-6).all(), name
    print(len(compared), "rows are equal")


@quick
def check_lineups_and_on_off_match_duckdb(context: CheckContext) -> None:
    store = context.full_store

    def query_lineups(size: int) -> pl.DataFrame:
        return store.query_frame(f"lineups --seasons {SEASON} --size {size}").rename({"player_ids": "key"})

    assert_statistics_equal(query_lineups(5), compute_expected_statistics(store, "array_to_string(players, ' ')"))
    pairs = "sides, unnest(players) one(a), unnest(players) other(b)"
    assert_statistics_equal(query_lineups(2), compute_expected_statistics(store, "a || ' ' || b", pairs, "a < b"))
    on_off = store.query_frame(f"player {JOKIC_ID} --with {MURRAY_ID} --seasons {SEASON}")
    key = f"if({JOKIC_ID} in players, 'on', 'off') || if({MURRAY_ID} in players, 'on', 'off')"
    expected = compute_expected_statistics(store, key, condition="team = 'DEN'")
    assert_statistics_equal(on_off.with_columns(key=pl.col("player") + pl.col("team_mate")), expected)


@quick
def check_four_factors_match_official_logs(context: CheckContext) -> None:
    logs = context.read_team_logs(SEASON).with_columns(OPP_DREB=pl.col("DREB").sum().over("GAME_ID") - pl.col("DREB"))
    sums = pl.col("FGM", "FG3M", "FGA", "FTA", "TOV", "OREB", "OPP_DREB").sum()
    totals = logs.group_by(team="TEAM_ABBREVIATION").agg(sums)
    teams = context.full_store.query_frame(f"lineups --seasons {SEASON} --size 0").join(totals, on="team")
    official_rates = {
        "efg_pct": (teams["FGM"] + teams["FG3M"] / 2) / teams["FGA"],
        "tov_pct": teams["TOV"] / teams["possessions"],
        "oreb_pct": teams["OREB"] / (teams["OREB"] + teams["OPP_DREB"]),
        "ft_rate": teams["FTA"] / teams["FGA"],
    }
    differences = {name: max((teams[name] - 100 * rate).abs()) for name, rate in official_rates.items()}
    print("maximum differences, in percentage points:", differences)
    assert len(teams) == 30 and max(differences.values()) < 0.1


CHECKS = [check_lineups_and_on_off_match_duckdb, check_four_factors_match_official_logs]
