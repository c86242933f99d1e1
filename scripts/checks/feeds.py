"""Checks the v3, cdn and Basketball Geek feeds."""

import json

import polars as pl

from checks.context import SEASONS, CheckContext, quick
from checks.lineups import ACCURACY_PAGE, compare_plus_minus, compute_match_rate
from checks.support import assert_contains, assert_stints_cover_games
from common import convert, files
from common.cli import CliStore
from common.docs import format_percent, format_table


def count_resolved_games(store: CliStore) -> int:
    return len(store.read_regular_season("games").filter(periods_dropped=0))


def compute_stint_signatures(store: CliStore, season: str) -> pl.DataFrame:
    """Serializes each game's lineups and points, omitting scoreless stints that lie within one whole second."""
    stints = store.read_regular_season("stints", season).sort("game_id", "stint")
    crosses_second = pl.col("start_clock").floor() > pl.col("end_clock").floor()
    stints = stints.filter(crosses_second | (pl.col("home_points") + pl.col("away_points") > 0))
    lineups = pl.concat_list("period", "home_players", "away_players").cast(pl.List(pl.String)).list.join(" ")
    stints = stints.with_columns(lineups=lineups)
    runs = stints.group_by("game_id", "lineups", run=pl.col("lineups").rle_id(), maintain_order=True)
    merged = runs.agg(pl.col("home_points", "away_points").sum())
    signature = pl.concat_str("lineups", "home_points", "away_points", separator=" ").str.join(";")
    return merged.group_by("game_id").agg(signature=signature).sort("game_id")


@quick
def check_v3_stints_match_v2(context: CheckContext) -> None:
    store = context.get_store("v3").ingest(context.data_directory / "v3", context.data_directory / "official")
    assert_stints_cover_games(store)
    game_count = len(store.read_regular_season("games"))
    plays_only_count = count_resolved_games(context.v3_store)
    resolved_count = count_resolved_games(store)
    v3_signatures, v2_signatures = (compute_stint_signatures(feed, "2022-23") for feed in (store, context.full_store))
    identical_count = len(v3_signatures.join(v2_signatures, on=["game_id", "signature"]))
    match_rate = compute_match_rate(compare_plus_minus(store, context.player_logs))
    rows: list[list[object]] = [
        ["Games", game_count],
        ["Resolved from plays alone", f"{plays_only_count} ({format_percent(plays_only_count, game_count)})"],
        ["Resolved with reference data", resolved_count],
        ["Plus-minus equal to the official figure", format_percent(match_rate)],
        [
            "Same lineups and points as v2, on whole seconds",
            f"{identical_count} ({format_percent(identical_count, game_count)})",
        ],
    ]
    context.sync_table(ACCURACY_PAGE, "v3", format_table(["v3, 2022-23", "Result"], rows))
    assert plays_only_count >= 0.97 * game_count and resolved_count >= game_count - 1
    assert match_rate >= 0.995 and identical_count >= 0.99 * game_count


def check_v3_csv_matches_v3_json(context: CheckContext) -> None:
    actions = {game_id: json.loads(text) for game_id, text in files.read_v3_games(context.data_directory).items()}
    csv_file = ("nbastatsv3_2022.csv", convert.encode_actions_csv(actions))
    from_csv = context.get_store("v3-from-csv").ingest(files.write_files(context.temp_directory / "v3-csv", [csv_file]))
    assert from_csv.read_regular_season("stints").equals(context.v3_store.read_regular_season("stints"))


def check_names_resolve_without_player_ids(context: CheckContext) -> None:
    rows = []
    v3_path = context.temp_directory / "without-ids.csv"
    for season in SEASONS:
        plays = files.read_v2_plays(context.get_v2_path(int(season[:4])))
        convert.convert_v2_to_v3(plays).write_csv(v3_path)
        store = context.get_store(f"without-ids-{season}").ingest(v3_path)
        key = ["game_id", "number"]
        expected = plays.select(game_id="GAME_ID", number="EVENTNUM", expected_id="PLAYER2_ID").unique(key)
        events = store.read_regular_season("events").filter("player2_by_name").join(expected, on=key)
        row: list[object] = [season]
        for kind in ("substitution", "shot"):
            mentions = events.filter(pl.col("expected_id") != 0, kind=kind)
            incorrect_count = len(mentions.filter(pl.col("player2_id") != pl.col("expected_id")))
            unresolved_count = mentions["player2_id"].null_count()
            row += [len(mentions), unresolved_count, incorrect_count]
            assert incorrect_count <= 1e-4 * len(mentions) and unresolved_count <= 2e-3 * len(mentions), row
        rows.append([*row, format_percent(count_resolved_games(store), len(store.read_regular_season("games")))])
    header = ["Season", "Entering players", "Left open", "Wrong", "Assisters", "Left open", "Wrong", "Games resolved"]
    context.sync_table(ACCURACY_PAGE, "names", format_table(header, rows))


@quick
def check_cdn_matches_official_plus_minus(context: CheckContext) -> None:
    cdn_files = files.read_cdn_files(context.data_directory)
    box_scores = [(name, text) for name, text in cdn_files.items() if name.startswith("box")]
    box_score_directory = files.write_files(context.temp_directory / "box-scores", box_scores)
    responses = files.read_cdn_games(context.data_directory)
    all_actions = {game_id: json.loads(text)["game"]["actions"] for game_id, text in responses.items()}
    in_period_actions = {
        game_id: [action for action in actions if "startperiod" not in action.get("qualifiers", [])]
        for game_id, actions in all_actions.items()
    }
    assert sum(map(len, in_period_actions.values())) < sum(map(len, all_actions.values()))
    variants = {
        "As served": [(name, text) for name, text in cdn_files.items() if name.startswith("play")],
        "Without the changes between periods": [
            (f"{game_id}.json", json.dumps(actions).encode()) for game_id, actions in in_period_actions.items()
        ],
        "Flattened to CSV": [("cdnnba_2024.csv", convert.encode_actions_csv(all_actions))],
    }
    rows = []
    for index, (label, play_files) in enumerate(variants.items()):
        plays_directory = files.write_files(context.temp_directory / f"cdn-plays-{index}", play_files)
        store = context.get_store(f"cdn-{index}").ingest(plays_directory, box_score_directory)
        assert_stints_cover_games(store)
        player_games = store.read_regular_season("player_games")
        match_count = player_games["plus_minus"].eq_missing(player_games["official_plus_minus"]).sum()
        accepted_count = len(store.read_regular_season("games").filter(status="accepted"))
        rows.append([label, accepted_count, len(player_games), match_count])
        assert match_count == len(player_games) and accepted_count == len(all_actions), rows
    header = ["cdn, February 2025", "Games accepted", "Player-games", "Plus-minus equal"]
    context.sync_table(ACCURACY_PAGE, "cdn", format_table(header, rows))


@quick
def check_sample_responses_are_ingested(context: CheckContext) -> None:
    response_directory = context.data_directory / "replies"
    pages = [
        (f"{path.stem}.html", convert.encode_game_page(json.loads(path.read_text())))
        for path in (response_directory / "nba.com").iterdir()
    ]
    page_directory = files.write_files(context.temp_directory / "pages", pages)
    store = context.get_store("responses")
    result = store.run("ingest", response_directory, page_directory, expected_exit_code=1)
    assert_contains(result.stderr, "error: ", count=2)
    assert_contains(result.stderr, "rotation file")
    games = store.read_regular_season("games")
    assert len(games) == 8 and set(games["status"]) == {"accepted"} and set(games["feed"]) == {"v2", "v3", "cdn"}
    player_games = store.read_regular_season("player_games").drop_nulls("official_plus_minus")
    assert len(player_games) > 100 and (player_games["plus_minus"] == player_games["official_plus_minus"]).all()


def relabel_threes_as_twos(csv_text: bytes) -> bytes:
    plays = pl.read_csv(csv_text, infer_schema=False)
    relabeled = plays.with_columns(pl.col("points").replace("3", "2"), pl.col("type").str.replace("3pt", "jump"))
    return relabeled.write_csv().encode()


def check_basketball_geek_threes_are_repaired(context: CheckContext) -> None:
    geek_directory = context.data_directory / "basketballgeek"
    official_directory = context.data_directory / "official"
    reference_files = [*official_directory.glob("team_logs_200*"), official_directory / "players.csv"]
    store = context.get_store("geek").ingest(geek_directory, *reference_files)
    assert_stints_cover_games(store)
    assert store.read_regular_season("player_games").filter(pl.col("player_id") < 0).is_empty()
    games = store.read_regular_season("games")
    unrepaired_games = context.unrepaired_geek_store.read_regular_season("games")
    already_correct = games.join(unrepaired_games, on=["date", "home_team", "home_points", "away_points"])
    rows = [
        [season, len(group), len(already_correct.filter(season=season)), len(group.filter(points_lost=0))]
        for (season,), group in sorted(games.partition_by("season", as_dict=True).items())
    ]
    header = ["Season", "Files", "Reach the official score as they are", "After repair"]
    context.sync_table(ACCURACY_PAGE, "geek", format_table(header, rows))
    assert int(rows[0][3]) >= 0.9 * int(rows[0][1])

    season_files = files.read_tar_members(next(geek_directory.glob("2007*")))
    relabeled_files = [(name, relabel_threes_as_twos(text)) for name, text in season_files.items()]
    relabeled_directory = files.write_files(context.temp_directory / "relabeled-threes", relabeled_files)
    repaired = context.get_store("geek-relabeled").ingest(
        relabeled_directory, official_directory / "team_logs_2007-08.csv"
    )
    key = ["game_id", "source_row"]
    shots = store.read_regular_season("events", "2007-08").filter("made", kind="shot").select(*key, expected="points")
    shots = shots.join(repaired.read_regular_season("events").filter(kind="shot"), on=key)
    three_count = len(shots.filter(expected=3))
    true_positives = len(shots.filter(expected=3, points=3))
    false_positives = len(shots.filter(expected=2, points=3))
    rows = [[three_count, f"{true_positives} ({format_percent(true_positives, three_count)})", false_positives]]
    header = ["Made threes of 2007-08", "Found", "Twos taken for threes"]
    context.sync_table(ACCURACY_PAGE, "threes", format_table(header, rows))
    assert true_positives >= 0.97 * three_count > 0


CHECKS = [
    check_v3_stints_match_v2,
    check_v3_csv_matches_v3_json,
    check_names_resolve_without_player_ids,
    check_cdn_matches_official_plus_minus,
    check_sample_responses_are_ingested,
    check_basketball_geek_threes_are_repaired,
]
