"""Checks the WNBA."""

import polars as pl

from checks.context import CheckContext
from checks.support import IS_COMPLETE_GAME
from common.cli import REPOSITORY_ROOT, CliStore
from common.docs import format_percent, format_table

LEAGUES_PAGE = "docs/leagues.md"
NBA_FORECAST_SETTINGS = ["memory=0.8", "off_season=0.5", "box_minutes=400.0", "penalty=10000.0"]


def count_plus_minus_matches(store: CliStore, season: str) -> tuple[int, int]:
    """Returns how many player-games of complete games have the official plus-minus, and how many were compared."""
    game_ids = store.read_regular_season("games", season).filter(IS_COMPLETE_GAME).select("game_id")
    player_games = store.read_regular_season("player_games", season).join(game_ids, on="game_id")
    compared = player_games.drop_nulls("official_plus_minus")
    return int((compared["plus_minus"] == compared["official_plus_minus"]).sum()), len(compared)


def check_wnba_plus_minus_matches_official_logs(context: CheckContext) -> None:
    data_directory = context.data_directory
    store = context.get_store("wnba-plays-only").ingest(data_directory / "wnba/v2")
    games = store.scan_table("games").collect()
    complete_count = len(games.filter(IS_COMPLETE_GAME))
    incomplete_count = len(games) - complete_count
    unobserved_starter_count = int(games["reason"].str.contains("show only").sum())
    assert "rejected" not in games["status"] and complete_count >= 0.99 * len(games)
    matches_2024, compared_2024 = count_plus_minus_matches(context.wnba_store, "2024")
    assert matches_2024 >= 0.995 * compared_2024 > 2700
    store.ingest(data_directory / "wnba/official/games.csv", data_directory / "espn/wnba/player_box_2023.parquet")
    matches_2023, compared_2023 = count_plus_minus_matches(store, "2023")
    assert matches_2023 >= 0.99 * compared_2023 > 4000
    shares = [
        ("Games of 2010 to 2024 that are resolved from plays alone", complete_count, len(games)),
        ("Of the rest, those with a starter who has no play", unobserved_starter_count, incomplete_count),
        ("2024: player-games with the plus-minus of the league's log", matches_2024, compared_2024),
        ("2023: with that of ESPN's box scores", matches_2023, compared_2023),
    ]
    rows = [[label, total, format_percent(count, total)] for label, count, total in shares]
    context.sync_table(LEAGUES_PAGE, "wnba-lineups", format_table(["", "Count", "Share"], rows))


def check_wnba_model_comparison_table(context: CheckContext) -> None:
    store = context.wnba_store
    nba_options = [f"--set=forecast.{setting}" for setting in NBA_FORECAST_SETTINGS]
    columns = []
    for seasons in "2015..2024", "2021..2024":
        command = f"eval --protocol all --seasons {seasons} --models"
        wnba_scores = store.query_frame(command, "forecast,hier,zero,apm")
        nba_scores = store.query_frame(command, "forecast", *nba_options).filter(model="forecast")
        scores = pl.concat([wnba_scores, nba_scores.with_columns(model=pl.lit("nba"))])
        for measure in "net", "game":
            rmse = dict(scores.filter(season="all", measure=measure).select("model", "rmse").rows())
            assert rmse["hier"] < rmse["apm"]
            columns.append([f"{rmse[model]:.3f}" for model in ("forecast", "nba", "hier", "zero", "apm")])
    labels = ["`forecast`", "with the NBA's settings", "`hier`", "`zero`", "`apm`"]
    header = ["RMSE", "Team net, 2015 on", "Game", "Team net, 2021 on", "Game"]
    context.sync_table(LEAGUES_PAGE, "wnba-models", format_table(header, zip(labels, *columns, strict=True)))


def check_wnba_published_tables_reproduce(context: CheckContext) -> None:
    mode = "--no-site" if context.write_docs else "--check"
    print(context.wnba_store.run(f"publish {mode} --out", REPOSITORY_ROOT / "data/published-wnba").stdout)
    output_directory = context.temp_directory / "wnba-site"
    context.wnba_store.run("publish --out", output_directory)
    assert "2024" in (output_directory / "site/index.html").read_text()


CHECKS = [
    check_wnba_plus_minus_matches_official_logs,
    check_wnba_model_comparison_table,
    check_wnba_published_tables_reproduce,
]
