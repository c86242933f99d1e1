"""Compares lineups with the official plus-minus, the league's rotation data and pbpstats."""

import itertools
import lzma
import tarfile
from collections import Counter
from typing import Any

import polars as pl

from checks.context import SEASONS, CheckContext, quick
from checks.support import assert_stints_cover_games, stack_sides
from common.cli import CliStore
from common.docs import format_percent, format_table

ACCURACY_PAGE = "docs/accuracy.md"


def compare_plus_minus(store: CliStore, player_logs: pl.DataFrame) -> pl.DataFrame:
    """Returns `player_logs` with `difference`, the official plus-minus less that of the stints.

    Only resolved games are included, and only if each team's official values sum to five times its margin.
    """
    games = stack_sides(store.read_regular_season("games").filter(periods_dropped=0))
    stints = stack_sides(store.read_regular_season("stints")).explode("players")
    computed = stints.group_by("game_id", player_id="players").agg(pl.col("margin").sum())
    rows = player_logs.join(games.select("game_id", "season", "team", final_margin="margin"), on=["game_id", "team"])
    is_consistent = pl.col("official").sum().over("game_id", "team") == 5 * pl.col("final_margin")
    rows = rows.with_columns(is_consistent=is_consistent).filter(pl.col("is_consistent").all().over("game_id"))
    rows = rows.join(computed, on=["game_id", "player_id"], how="left")
    return rows.with_columns(difference=pl.col("official") - pl.col("margin").fill_null(0))


def compute_match_rate(comparison: pl.DataFrame) -> float:
    return len(comparison.filter(difference=0)) / len(comparison)


@quick
def check_plus_minus_matches_official_logs(context: CheckContext) -> None:
    assert_stints_cover_games(context.full_store)
    logs = context.player_logs
    stores = (context.plays_only_store, context.full_store)
    plays_only_games, full_games = game_tables = [store.read_regular_season("games") for store in stores]
    comparisons = [compare_plus_minus(store, logs) for store in stores]
    rows = []
    for season in [*SEASONS, "all"]:
        in_season = pl.lit(season == "all") | (pl.col("season") == season)
        logged_games = full_games.filter(in_season, pl.col("game_id").is_in(logs["game_id"].unique().implode()))
        unresolved_count = len(logged_games.filter(pl.col("periods_dropped") > 0))
        assert unresolved_count == 0
        resolved_counts = [len(games.filter(in_season, periods_dropped=0)) for games in game_tables]
        match_rates = [
            format_percent(compute_match_rate(comparison.filter(in_season))) if len(logged_games) else None
            for comparison in comparisons
        ]
        game_count = len(plays_only_games.filter(in_season))
        rows.append([season, game_count, *resolved_counts, len(logged_games), unresolved_count, *match_rates])
    header = ["Season", "Games", "Resolved, plays alone", "Resolved, reference data", "Have a log"]
    header += ["Of those, unresolved", "Plus-minus, plays alone", "Plus-minus, reference data"]
    context.sync_table(ACCURACY_PAGE, "seasons", format_table(header, rows))
    assert compute_match_rate(comparisons[1]) >= 0.995


def compute_plus_minus_shift(plays: list[dict[str, Any]], stints: list[dict[str, Any]], offset: int) -> dict[int, int]:
    """Returns the nonzero changes in plus-minus, by player id, from moving `plays` by `offset` stints."""
    changes: Counter[int] = Counter()
    for play in plays:
        if not 0 <= play["stint"] + offset < len(stints):
            continue
        for side in ("home", "away"):
            points = play["points"] * (1 if play["home"] == (side == "home") else -1)
            changes.subtract(dict.fromkeys(stints[play["stint"]][f"{side}_players"], points))
            changes.update(dict.fromkeys(stints[play["stint"] + offset][f"{side}_players"], points))
    return {player_id: points for player_id, points in changes.items() if points}


def classify_mismatch(differences: dict[int, float], stints: list[dict[str, Any]], events: pl.DataFrame) -> str:
    """Returns the type of scoring play that, if moved to an adjacent stint, would account for `differences`."""
    is_substitution_clock = (pl.col("kind") == "substitution").any().over("period", "clock")
    for same_clock in events.filter(is_substitution_clock, pl.col("points") > 0).partition_by("period", "clock"):
        scoring_plays = same_clock.to_dicts()
        for start, end in itertools.combinations(range(len(scoring_plays) + 1), 2):
            plays = scoring_plays[start:end]
            if any(compute_plus_minus_shift(plays, stints, offset) == differences for offset in (-1, 1, -2, 2)):
                if any(play["kind"] == "shot" for play in plays):
                    return "A basket on the clock of a substitution"
                if all(play["detail"] == "ordinary" for play in plays):
                    return "Ordinary free throws given to another ten on the same clock"
                return "Technical, flagrant or clear-path free throws, likewise"
    return "No single clock explains it: a substitution timed differently, or several errors"


def check_mismatch_causes_table(context: CheckContext) -> None:
    mismatches = compare_plus_minus(context.full_store, context.player_logs).filter(pl.col("difference") != 0)
    has_mismatch = pl.col("game_id").is_in(mismatches["game_id"].unique().implode())
    stints, events = (
        context.full_store.scan_table(table).filter(has_mismatch).collect().partition_by("game_id", as_dict=True)
        for table in ("stints", "events")
    )
    game_counts: Counter[str] = Counter()
    player_game_counts: Counter[str] = Counter()
    for game_key, game_mismatches in mismatches.partition_by("game_id", as_dict=True).items():
        differences = dict(game_mismatches.select("player_id", "difference").rows())
        cause = classify_mismatch(differences, stints[game_key].to_dicts(), events[game_key])
        game_counts[cause] += 1
        player_game_counts[cause] += len(game_mismatches)
    rows = [[cause, game_counts[cause], count] for cause, count in player_game_counts.most_common()]
    context.sync_table(ACCURACY_PAGE, "causes", format_table(["Cause", "Games", "Player-games"], rows))


def compute_rotation_overlap(context: CheckContext) -> tuple[float, int]:
    """Returns the share of the league's player-seconds that the stints overlap, and the team-games compared."""
    store = context.full_store
    text = lzma.decompress((context.data_directory / "reference/rotations_2022-23.csv.xz").read_bytes())
    intervals = pl.read_csv(text, schema_overrides={"GAME_ID": pl.String}).select(
        "TEAM_ID",
        game_id="GAME_ID",
        players="PERSON_ID",
        in_time=pl.col("IN_TIME_REAL") / 10,
        out_time=pl.col("OUT_TIME_REAL") / 10,
    )
    intervals = intervals.join(store.read_regular_season("games", "2022-23").select("game_id", "seconds"), on="game_id")
    team_seconds = (pl.col("out_time") - pl.col("in_time")).sum().over("game_id", "TEAM_ID")
    intervals = intervals.filter((team_seconds - 5 * pl.col("seconds")).abs() < 1)
    period = pl.col("period")
    period_end = 720 * period.clip(upper_bound=4) + 300 * (period - 4).clip(lower_bound=0)
    stints = stack_sides(store.read_regular_season("stints", "2022-23")).select(
        "game_id", "players", start=period_end - pl.col("start_clock"), end=period_end - pl.col("end_clock")
    )
    overlap = (pl.min_horizontal("out_time", "end") - pl.max_horizontal("in_time", "start")).clip(lower_bound=0)
    overlap_seconds = intervals.join(stints.explode("players"), on=["game_id", "players"]).select(overlap.sum()).item()
    total_seconds = (intervals["out_time"] - intervals["in_time"]).sum()
    return overlap_seconds / total_seconds, intervals.n_unique(["game_id", "TEAM_ID"])


def compute_pbpstats_differences(context: CheckContext) -> pl.Series:
    """Returns the absolute difference from pbpstats in each team-game's possession count."""
    path = context.data_directory / "reference/pbpstats_possessions_2021-22.csv"
    teams = context.read_team_logs("2022-23").select(team_id="TEAM_ID", offense_team="TEAM_ABBREVIATION").unique()
    expected = pl.read_csv(path, schema_overrides={"game_id": pl.String}).join(teams, on="team_id")
    actual = context.full_store.read_regular_season("possessions", "2021-22").group_by("game_id", "offense_team").len()
    counts = expected.join(actual, on=["game_id", "offense_team"], how="left").fill_null(0)
    return (counts["len"].cast(pl.Int64) - counts["possessions"]).abs()


@quick
def check_stints_match_rotations_and_pbpstats(context: CheckContext) -> None:
    overlap, team_games = compute_rotation_overlap(context)
    differences = compute_pbpstats_differences(context)
    count = len(differences)
    within_one_count = int((differences <= 1).sum())
    rows = [
        [
            f"Player-seconds of the league's rotations that the stints overlap ({team_games} team-games)",
            f"{overlap:.3%}",
        ],
        [f"Team-games with possessions within one of pbpstats ({count})", format_percent(within_one_count, count)],
        ["The same, exactly equal", format_percent(int((differences == 0).sum()), count)],
    ]
    context.sync_table(ACCURACY_PAGE, "references", format_table(["Check", "Result"], rows))
    assert overlap >= 0.999 and within_one_count >= 0.98 * count


def check_wnba_reference_data_drops_no_period(context: CheckContext) -> None:
    mirror = context.temp_directory / "lineups-wnba-mirror"
    with tarfile.open(context.data_directory / "wnba/archive_mirror.tar.xz") as archive:
        archive.extractall(mirror, filter="data")
    store = context.get_store("wnba-archive").ingest(*sorted(mirror.glob("*.tar.xz")))
    columns = ["game_id", "season", "status", "periods_dropped"]
    before = store.scan_table("games").select(columns).collect()
    seasons = sorted(before["season"].unique())
    store.ingest(mirror / "boxscoretraditionalv3", *(mirror / "leaguegamelog" / season for season in seasons))
    games = before.join(store.scan_table("games").select(columns).collect(), on="game_id", suffix="_after")
    assert len(games) == len(before) > 1100
    worse_games = games.filter(pl.col("periods_dropped_after") > pl.col("periods_dropped"))
    assert worse_games.is_empty(), worse_games
    summary = games.group_by("season").agg(
        pl.len(),
        (pl.col("periods_dropped", "periods_dropped_after") == 0).sum(),
        repair_count=((pl.col("status") == "accepted") & (pl.col("status_after") == "repaired")).sum(),
    )
    repair_counts = dict(summary.select("season", "repair_count").rows())
    assert repair_counts.pop("2024") >= 6 and not any(repair_counts.values()), summary
    header = ["Season", "Games", "Resolved, plays alone", "Resolved, reference data", "Consistent plays repaired"]
    context.sync_table(ACCURACY_PAGE, "wnba-archive", format_table(header, summary.sort("season").rows()))


CHECKS = [
    check_plus_minus_matches_official_logs,
    check_mismatch_causes_table,
    check_stints_match_rotations_and_pbpstats,
    check_wnba_reference_data_drops_no_period,
]
