"""Compares filters, `--by`, shots and on/off with polars aggregates of `events`, `stints` and `possessions`."""

import functools
import itertools

import polars as pl
from polars import col

import onfloor
from checks.context import CheckContext, quick
from checks.support import stack_sides
from common.cli import CliStore
from common.docs import format_percent, format_table

SEASON = "2022-23"
NUGGETS_LINEUP = [203999, 1627750, 203932, 1629008, 203484]
POSSESSION_KEY = ["game_id", "possession"]
STINT_KEY = ["game_id", "stint"]

# Each filter's options, and the equivalent predicate on a row of `load_team_possessions`.
FILTERS = {
    "--clutch": col("is_clutch"),
    "--no-clutch": ~col("is_clutch"),
    "--garbage-time": col("is_garbage_time"),
    "--no-garbage-time": ~col("is_garbage_time"),
    "--periods 1,4..": ~col("period").is_in([2, 3]),
    "--lead ..-6": col("team_lead") <= -6,
    "--lead -5..5": col("team_lead").abs() <= 5,
    "--venue away": ~col("is_home"),
    "--opponent BOS,LAL": col("opponent").is_in(["BOS", "LAL"]),
    "--began-after miss,live_turnover": col("began_after").is_in(["miss", "live_turnover"]),
    "--lead 1.. --venue home --periods 4 --began-after make": (
        (col("team_lead") > 0) & col("is_home") & (col("period") == 4) & (col("began_after") == "make")
    ),
}


@functools.cache
def load_possessions(store: CliStore) -> pl.DataFrame:
    """Returns the possessions, with `is_clutch` and `is_garbage_time` computed from their definitions."""
    player_games = store.read_regular_season("player_games", SEASON)
    starters = player_games.filter("starter").group_by("game_id").agg(starters="player_id")
    on_floor = pl.concat_list("offense_players", "defense_players")
    min_lead = pl.when(col("start_clock") > 540).then(25).when(col("start_clock") > 360).then(20).otherwise(10)
    has_few_starters = on_floor.list.set_intersection("starters").list.len() <= 2
    return (
        store.read_regular_season("possessions", SEASON)
        .join(starters, on="game_id", how="left", maintain_order="left")
        .with_columns(
            is_clutch=(col("period") >= 4) & (col("start_clock") <= 300) & (col("lead").abs() <= 5),
            is_garbage_time=(col("period") == 4) & (col("lead").abs() >= min_lead) & has_few_starters.fill_null(True),
            next_start_clock=col("start_clock").shift(-1).over("game_id", "period").fill_null(0),
        )
    )


@functools.cache
def load_team_possessions(store: CliStore) -> pl.DataFrame:
    """Returns each possession twice, with the offense and then the defense as `team`."""
    return pl.concat(
        load_possessions(store).with_columns(
            team=f"{phase}_team",
            opponent=f"{opposite_phase}_team",
            team_lead=sign * col("lead"),
            is_home=col("offense_home") == (sign == 1),
            is_offense=pl.lit(sign == 1),
        )
        for phase, opposite_phase, sign in [("offense", "defense", 1), ("defense", "offense", -1)]
    )


@functools.cache
def load_team_stints(store: CliStore) -> pl.DataFrame:
    stints = stack_sides(store.read_regular_season("stints", SEASON))
    return stints.select(*STINT_KEY, "team", "players", "period", "start_clock", "end_clock")


@functools.cache
def load_plays(store: CliStore) -> pl.DataFrame:
    """Returns the events with zones parsed from `description`. A buzzer shot belongs to the preceding possession."""
    feet = col("description").str.extract(r"(\d+)' ").cast(pl.Int32).fill_null(0)
    zone = pl.when(col("value") == 3).then(pl.lit("three")).when(feet < 4).then(pl.lit("rim"))
    events = store.read_regular_season("events", SEASON).filter(col("stint").is_not_null())
    return events.select(
        *STINT_KEY,
        "kind",
        "points",
        "made",
        "value",
        "player1_id",
        event_team="team",
        assisted=col("made") & col("player2_id").is_not_null(),
        zone=zone.when(feet < 14).then(pl.lit("short_mid")).otherwise(pl.lit("long_mid")),
        possession=col("possession").fill_null(col("possession").cum_max().forward_fill().over("game_id")),
    )


def filter_team_plays(store: CliStore, predicate: pl.Expr) -> pl.DataFrame:
    """Returns the plays of each team's possessions that satisfy `predicate`, with that team's lineup."""
    selected = load_team_possessions(store).filter(predicate).select(*POSSESSION_KEY, "team")
    plays = load_plays(store).join(selected, on=POSSESSION_KEY).join(load_team_stints(store), on=[*STINT_KEY, "team"])
    return plays.with_columns(is_team_event=col("event_team") == col("team"))


def compute_expected_totals(store: CliStore, predicate: pl.Expr, key: pl.Expr) -> pl.DataFrame:
    """Aggregates the possessions that satisfy `predicate`, by team and `key`."""
    possessions = load_team_possessions(store).filter(predicate)
    stints = load_team_stints(store)
    group_keys = ["team", key.alias("key")]
    overlap_start = pl.min_horizontal("start_clock", "start_clock_right")
    overlap = overlap_start - pl.max_horizontal("next_start_clock", "end_clock_right")
    is_team_event = col("is_team_event")
    is_team_shot = is_team_event & (col("kind") == "shot")
    aggregates = [
        possessions.join(stints, on=[*STINT_KEY, "team"])
        .group_by(group_keys)
        .agg(possessions=col("is_offense").sum(), opp_possessions=(~col("is_offense")).sum()),
        possessions.join(stints, on=["game_id", "period", "team"])
        .filter(overlap > 0)
        .group_by(group_keys)
        .agg(minutes=overlap.sum() / 60),
        filter_team_plays(store, predicate)
        .group_by(group_keys)
        .agg(
            points=col("points").filter(is_team_event).sum(),
            opp_points=col("points").filter(~is_team_event).sum(),
            efg_pct=(50 * col("points").filter(is_team_shot).sum() / is_team_shot.sum()).fill_nan(None),
        ),
    ]
    return functools.reduce(
        lambda left, right: left.join(right, on=["team", "key"], how="full", coalesce=True), aggregates
    )


def assert_frames_close(actual: pl.DataFrame, expected: pl.DataFrame, keys: list[str], label: str) -> None:
    compared = actual.select(expected.columns).join(expected, on=keys, how="full", coalesce=True).fill_null(0)
    assert len(actual) > 0
    for name in set(expected.columns) - set(keys):
        mismatches = compared.filter((col(name).cast(pl.Float64) - col(f"{name}_right")).abs() > 1e-5)
        assert mismatches.is_empty(), (
            f"{label}: {name} differs in {len(mismatches)} of {len(compared)} rows\n{mismatches.row(0, named=True)}"
        )


@quick
def check_possession_flags_match_definitions(context: CheckContext) -> None:
    possessions = load_possessions(context.full_store)
    assert (possessions["clutch"] == possessions["is_clutch"]).all()
    assert (possessions["garbage_time"] == possessions["is_garbage_time"]).all()
    events = context.full_store.read_regular_season("events", SEASON).drop_nulls("possession")
    event_points = events.group_by(POSSESSION_KEY).agg(event_points=col("points").sum())
    compared = possessions.join(event_points, on=POSSESSION_KEY, how="left").fill_null(0)
    assert (compared["points"] == compared["event_points"]).all()

    # The last event of the previous possession determines `began_after` wherever the rows are in order of play.
    can_end_possession = col("kind").is_in(["shot", "free_throw", "turnover", "rebound"]) & (
        col("detail") != "technical"
    )
    previous_events = events.filter(can_end_possession).group_by(POSSESSION_KEY).last()
    expected = (
        pl.when(col("period") != col("period_right"))
        .then(pl.lit("dead_ball"))
        .when("made")
        .then(pl.lit("make"))
        .when((col("kind") == "rebound") & col("player1_id").is_not_null())
        .then(pl.lit("miss"))
        .when((col("kind") == "turnover") & col("player2_id").is_not_null())
        .then(pl.lit("live_turnover"))
        .otherwise(pl.lit("dead_ball"))
    )
    compared = possessions.join(previous_events.with_columns(col("possession") + 1), on=POSSESSION_KEY)
    match_rate = compared.select((col("began_after") == expected).mean()).item()
    print(f"began_after matches the previous event in {format_percent(match_rate)} of possessions")
    print(possessions["began_after"].value_counts())
    assert match_rate > 0.99


def check_filters_match_polars(context: CheckContext) -> None:
    store = context.full_store
    lineup_key = col("players").cast(pl.List(pl.String)).list.join(" ")
    phase = pl.when("is_team_event").then(pl.lit("offense")).otherwise(pl.lit("defense"))
    for options, predicate in FILTERS.items():
        actual = store.query_frame(f"lineups --model ridge --seasons {SEASON} {options}").rename({"player_ids": "key"})
        assert_frames_close(actual, compute_expected_totals(store, predicate, lineup_key), ["team", "key"], options)

        shots = filter_team_plays(store, predicate).filter(kind="shot").group_by("team", "zone", end=phase)
        expected = shots.agg(attempts=pl.len(), made=col("made").sum(), assists=col("assisted").sum())
        actual = store.query_frame(f"shots --seasons {SEASON} {options}")
        assert_frames_close(actual, expected, ["team", "end", "zone"], options)
    print(len(FILTERS), "filters match for every lineup and for every team's shots")


def check_groups_sum_to_totals(context: CheckContext) -> None:
    keys = ["team", "player_ids"]

    def query_lineup_totals(options: str) -> pl.DataFrame:
        lineups = context.full_store.query_frame(f"lineups --model ridge --seasons 2021-22..{SEASON} {options}")
        return lineups.group_by(keys).agg(
            col("minutes", "possessions", "opp_possessions", "points", "opp_points").sum()
        )

    totals = query_lineup_totals("")
    for group_key in ("season", "clutch", "garbage-time", "period", "lead", "venue", "opponent", "began-after"):
        assert_frames_close(query_lineup_totals(f"--by {group_key}"), totals, keys, group_key)
    totals = query_lineup_totals("--season-type all")
    assert_frames_close(query_lineup_totals("--by season-type"), totals, keys, "season-type")


def check_design_contains_only_filtered_possessions(context: CheckContext) -> None:
    store = onfloor.Store(context.full_store.path)
    possessions = load_team_possessions(context.full_store)
    offense = possessions.filter("is_offense")
    for design, selected in [
        (store.design(seasons=SEASON, clutch=True), offense.filter("is_clutch")),
        (
            store.design(seasons=SEASON, garbage_time=False, lead="3.."),
            offense.filter(~col("is_garbage_time"), col("lead") >= 3),
        ),
        (store.design(seasons=SEASON, venue="home", periods=2), offense.filter(is_home=True, period=2)),
        (store.design(seasons=SEASON, opponent="BOS"), possessions.filter(opponent="BOS")),
    ]:
        expected = selected.explode("offense_players").group_by(player_id="offense_players").agg(col("points").sum())
        points = design.X.T @ (design.y * design.weights / 100)
        assert design.weights.sum() == len(selected)
        actual = design.players.with_columns(points=points[: len(design.players)])
        assert_frames_close(actual, expected, ["player_id"], "design")
    rim_shots = load_plays(context.full_store).filter(kind="shot", zone="rim")
    design = store.design(seasons=SEASON, target="rim-accuracy")
    assert design.weights.sum() == len(rim_shots)
    assert round(float(design.y @ design.weights) / 100) == rim_shots["made"].sum()
    design = store.design(seasons=SEASON, target="rim-attempts")
    attempts = rim_shots.join(offense, left_on=[*POSSESSION_KEY, "event_team"], right_on=[*POSSESSION_KEY, "team"])
    assert round(float(design.y @ design.weights) / 100) == len(attempts)


def check_on_off_combinations_match_polars(context: CheckContext) -> None:
    store = context.full_store
    command = f"player {NUGGETS_LINEUP[0]} --with {','.join(map(str, NUGGETS_LINEUP[1:]))} --seasons {SEASON}"
    state_columns = ["player", "team_mate", "team_mate_2", "team_mate_3", "team_mate_4"]
    key = pl.concat_str(
        pl.when(col("players").list.contains(player_id)).then(pl.lit("on")).otherwise(pl.lit("off"))
        for player_id in NUGGETS_LINEUP
    )
    player_games = store.read_regular_season("player_games", SEASON)
    appearances = player_games.filter(col("player_id").is_in(NUGGETS_LINEUP), col("seconds") > 0)
    all_played = col("game_id").is_in(appearances.filter(pl.len().over("game_id") == 5)["game_id"].to_list())
    for options, predicate in {"": pl.lit(True), "--all-played": all_played, **FILTERS}.items():
        actual = store.query_frame(f"{command} {options}").with_columns(key=pl.concat_str(state_columns))
        assert actual["key"].to_list() == ["".join(states) for states in itertools.product(["on", "off"], repeat=5)]
        expected = compute_expected_totals(store, predicate & (col("team") == "DEN"), key)
        assert_frames_close(actual, expected, ["team", "key"], options)


def check_luck_adjustment_matches_polars(context: CheckContext) -> None:
    """Values each three and free throw at its shooter's percentage, shrunk towards the league's."""
    store = context.full_store
    player_id = NUGGETS_LINEUP[0]
    attempts = load_plays(store).filter(col("kind").is_in(["shot", "free_throw"]), col("value") != 2)
    prior_attempts = pl.when(col("value") == 3).then(240).otherwise(25)
    made_count = col("made").sum().over("player1_id", "value")
    attempt_count = pl.len().over("player1_id", "value")
    probability = (made_count + prior_attempts * col("made").mean().over("value")) / (attempt_count + prior_attempts)
    attempts = attempts.with_columns(luck=col("value") * (col("made").cast(pl.Float64) - probability))
    attempts = attempts.join(load_team_stints(store).filter(team="DEN"), on=STINT_KEY)
    for row in store.query_frame(f"player {player_id} --report on-off --seasons {SEASON}").to_dicts():
        selected = attempts.filter(col("players").list.contains(player_id) == (row["player"] == "on"))
        team_luck = float(selected.filter(col("event_team") == "DEN")["luck"].sum())
        opponent_luck = float(selected.filter(col("event_team") != "DEN")["luck"].sum())
        expected = row["net"] - 100 * team_luck / row["possessions"] + 100 * opponent_luck / row["opp_possessions"]
        assert abs(expected - row["net_no_luck"]) < 0.005, (expected, row)


def compute_zone_match_rate(shots: pl.DataFrame) -> float:
    return len(shots.filter(col("zone") == col("zone_right"))) / len(shots)


def check_shot_zones_match_between_feeds(context: CheckContext) -> None:
    v3_twos, v2_twos = (
        store.read_regular_season("events", SEASON).filter(kind="shot", value=2)
        for store in (context.v3_store, context.full_store)
    )
    twos = v3_twos.join(v2_twos, on=["game_id", "number"])
    unambiguous = twos.filter((col("distance") - 4).abs() > 0.5, (col("distance") - 14).abs() > 0.5)
    samples = {"Over half a foot from a boundary": unambiguous, "All": twos}
    rows = [[label, len(shots), format_percent(compute_zone_match_rate(shots))] for label, shots in samples.items()]
    context.sync_table("docs/splits.md", "zones", format_table(["Twos in both feeds", "Shots", "Same zone"], rows))
    assert len(unambiguous) > 50_000 and compute_zone_match_rate(unambiguous) >= 0.98

    # Every feed's shot locations use one coordinate system, with the basket at (25, 5.25).
    stores = {
        "v3": context.v3_store,
        "cdn": context.get_store("locations-cdn").ingest(context.data_directory / "cdn"),
        "espn": context.get_store("locations-espn").ingest(context.data_directory / "espn/wnba"),
    }
    described_feet = col("description").str.extract(r"(\d+)(?:' |-foot)").cast(pl.Float64)
    computed_feet = ((col("x") - 25) ** 2 + (col("y") - 5.25) ** 2).sqrt()
    for feed, store in stores.items():
        shots = store.read_regular_season("events").filter(kind="shot").drop_nulls("x")
        match_rate = shots.select((computed_feet - described_feet).abs().le(1.5).mean()).item()
        corner_share = len(shots.filter(zone="corner_three")) / len(shots.filter(value=3))
        print(
            f"{feed}: {format_percent(match_rate)} of shots are within 1.5 feet of the described distance; "
            f"{format_percent(corner_share)} of threes are corner threes"
        )
        assert match_rate > 0.95 and 0.1 < corner_share < 0.35


CHECKS = [
    check_possession_flags_match_definitions,
    check_filters_match_polars,
    check_groups_sum_to_totals,
    check_design_contains_only_filtered_possessions,
    check_on_off_combinations_match_polars,
    check_luck_adjustment_matches_polars,
    check_shot_zones_match_between_feeds,
]
