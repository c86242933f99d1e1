"""Checks ESPN's feed against its own box scores, and against the league's plays and logs."""

import tarfile
from pathlib import Path

import polars as pl

from checks.context import CheckContext, quick
from checks.support import IS_COMPLETE_GAME
from common import files
from common.cli import CliStore
from common.docs import format_percent, format_table

LEAGUES_PAGE = "docs/leagues.md"
# The minimum share of exact plus-minus values in each older season, partial games included.
MIN_PLUS_MINUS_SHARES = {2012: 0.978, 2019: 0.988}
BOX_SCORE_COLUMNS = {
    "points": "points",
    "tov": "turnovers",
    "stl": "steals",
    "fg3a": "three_point_field_goals_attempted",
}


def count_plus_minus_matches(store: CliStore) -> tuple[int, int]:
    """Returns how many player-games have the official plus-minus, and how many have an official value."""
    compared = store.scan_table("player_games").drop_nulls("official_plus_minus").collect()
    return int((compared["plus_minus"] == compared["official_plus_minus"]).sum()), len(compared)


def count_box_score_matches(store: CliStore, box_score_path: Path) -> tuple[int, int]:
    """Returns how many of ESPN's lines for the stored games equal the plays in `BOX_SCORE_COLUMNS`, and their count."""
    games = store.scan_table("games").select("game_id", "date")
    player_games = store.scan_table("player_games").join(games, on="game_id").collect()
    lines = pl.read_parquet(box_score_path).drop_nulls("minutes")
    lines = lines.select(
        *(pl.col(column).alias(f"expected_{stat}") for stat, column in BOX_SCORE_COLUMNS.items()),
        espn_game_id="game_id",
        date="game_date",
        player_id=-pl.col("athlete_id").cast(pl.Int64),
    ).join(player_games, on=["date", "player_id"], how="left")
    lines = lines.filter(pl.col("game_id").is_not_null().any().over("espn_game_id"))
    is_equal = pl.all_horizontal(pl.col(stat).fill_null(0) == pl.col(f"expected_{stat}") for stat in BOX_SCORE_COLUMNS)
    return len(lines.filter(is_equal)), len(lines)


def extract_logs(context: CheckContext, year: int) -> Path:
    """Extracts the league's game logs of `year` from the archive's mirror, and returns their directory."""
    directory = context.temp_directory / "wnba-logs"
    prefix = f"leaguegamelog/{year}/"
    with tarfile.open(context.data_directory / "wnba/archive_mirror.tar.xz") as archive:
        archive.extractall(directory, (member for member in archive if member.name.startswith(prefix)), filter="data")
    return directory / prefix


def measure_ingest(store: CliStore, plays_path: Path) -> float:
    """Ingests `plays_path`, and returns the CPU seconds for each game."""
    cpu_seconds = store.run("ingest", plays_path).cpu_seconds
    return cpu_seconds / len(store.scan_table("games").collect())


def expand_player_seconds(store: CliStore) -> pl.DataFrame:
    """Returns a row for each player on the floor in each whole second of 2024."""
    stints = store.read_regular_season("stints", "2024").select(
        "game_id",
        "period",
        second=pl.int_ranges(pl.col("end_clock").floor().cast(int), pl.col("start_clock").floor().cast(int)),
        player_id=pl.concat_list("home_players", "away_players"),
    )
    return stints.filter(pl.col("second").list.len() > 0).explode("second").explode("player_id")


@quick
def check_espn_matches_league_feed(context: CheckContext) -> None:
    plays_path = context.data_directory / "espn/wnba/play_by_play_2024.parquet"
    log_directory = context.data_directory / "wnba/official"
    store = context.get_store("espn").ingest(plays_path)
    assert (store.read_regular_season("player_games")["player_id"] < 0).all()
    store.ingest(log_directory)
    reverse_order_store = context.get_store("espn-last").ingest(log_directory).ingest(plays_path)
    assert store.read_regular_season("stints").equals(reverse_order_store.read_regular_season("stints"))
    games = store.read_regular_season("games")
    assert len(games) == 133 and games["game_id"].str.contains(r"^\d{10}$").all()
    assert len(store.scan_table("games").filter(season_type="cup_final").collect()) == 1
    assert (store.read_regular_season("player_games")["player_id"] > 0).all()

    match_count, compared_count = count_plus_minus_matches(store)
    espn_seconds = expand_player_seconds(store)
    v2_seconds = expand_player_seconds(context.wnba_store)
    shared_second_count = len(espn_seconds.join(v2_seconds, on=espn_seconds.columns, how="semi"))
    assert match_count >= 0.99 * compared_count and shared_second_count >= 0.995 * len(espn_seconds)
    shares = [
        ("Games that are resolved", len(games.filter(IS_COMPLETE_GAME)), len(games)),
        ("Player-games with the official plus-minus, partial games included", match_count, compared_count),
        ("Player-seconds in stints that v2 has too", shared_second_count, len(espn_seconds)),
    ]
    rows = [[label, total, format_percent(count, total)] for label, count, total in shares]
    header = ["ESPN's 2024 regular season, with the league's logs", "Count", "Share"]
    context.sync_table(LEAGUES_PAGE, "espn", format_table(header, rows))

    store.ingest(context.data_directory / "wnba/v2/wnba_nbastats_2024.tar.xz")
    player_log = files.read_xz_csv(log_directory / "player_logs_2024.csv.xz")
    assert len(store.read_regular_season("games")) == player_log["GAME_ID"].n_unique()
    summary_store = context.get_store("summary").ingest(context.data_directory / "espn/nba_summary_401585607.json")
    assert count_plus_minus_matches(summary_store) == (26, 26)


def check_older_espn_seasons_match_box_scores_and_logs(context: CheckContext) -> None:
    directory = context.data_directory / "espn"
    clean_seconds = measure_ingest(context.get_store("espn-2024"), directory / "wnba/play_by_play_2024.parquet")
    rows = []
    for year, min_plus_minus_share in MIN_PLUS_MINUS_SHARES.items():
        store = context.get_store(f"espn-{year}")
        seconds = measure_ingest(store, directory / f"older/play_by_play_{year}.parquet")
        print(f"a game of {year} takes {seconds / clean_seconds:.1f} times the CPU time of one of 2024")
        assert seconds <= 3 * clean_seconds
        games = store.scan_table("games").collect()
        complete_count = len(games.filter(IS_COMPLETE_GAME))
        assert complete_count >= 0.93 * len(games) > 200
        equal_count, line_count = count_box_score_matches(store, directory / f"older/player_box_{year}.parquet")
        assert equal_count >= 0.98 * line_count > 4000
        assert store.read_players().filter(pl.col("player").str.contains(r"^$|[a-z]{3}\.$")).is_empty()

        log_directory = extract_logs(context, year)
        store.ingest(*log_directory.glob("*_p.json"))
        statuses = store.scan_table("games").select("game_id", "status").sort("game_id").collect()
        match_count, compared_count = count_plus_minus_matches(store.ingest(log_directory))
        # Player logs alone reveal every missing basket that team logs do.
        assert statuses.equals(store.scan_table("games").select(statuses.columns).sort("game_id").collect())
        assert match_count >= min_plus_minus_share * compared_count > 3900
        shares = [(complete_count, len(games)), (equal_count, line_count), (match_count, compared_count)]
        v2_paths = (context.data_directory / "wnba/v2").glob(f"*_{year}.tar.xz")
        shares.append(count_plus_minus_matches(context.get_store(f"v2-{year}").ingest(*v2_paths, log_directory)))
        rows.append([year, len(games), *(format_percent(count, total) for count, total in shares)])
    header = ["WNBA season", "Games", "Complete from plays alone", "Lines equal to the box score", "Exact plus-minus"]
    context.sync_table(LEAGUES_PAGE, "espn-older", format_table([*header, "The same from v2"], rows))


@quick
def check_espn_schedule_has_every_game(context: CheckContext) -> None:
    store = context.get_store("espn-schedule")
    store.ingest(context.data_directory / "schedules/espn_nba_schedule_2024.parquet")
    games = store.scan_table("official_games").filter("played").collect()
    game_counts = dict(games["season_type"].value_counts().rows())
    assert game_counts == {"regular": 1230, "cup_final": 1, "play_in": 6, "playoffs": 82}


CHECKS = [
    check_espn_matches_league_feed,
    check_older_espn_seasons_match_box_scores_and_logs,
    check_espn_schedule_has_every_game,
]
