"""Converts sample games to the feed formats that the data directory does not contain."""

import json
from typing import Any

import polars as pl

Json = Any

V3_ACTION_TYPES = {
    1: "Made Shot",
    2: "Missed Shot",
    3: "Free Throw",
    4: "Rebound",
    5: "Turnover",
    6: "Foul",
    7: "Violation",
    8: "Substitution",
    9: "Timeout",
    10: "Jump Ball",
    11: "Ejection",
    12: "period",
    13: "period",
}
V3_FOUL_SUBTYPES = {
    0: "No Foul",
    2: "Shooting",
    4: "Offensive",
    6: "Away From Play",
    10: "Double Personal",
    14: "Flagrant Type 1",
    15: "Flagrant Type 2",
    17: "Defense 3 Second",
    26: "Offensive Charge",
    **dict.fromkeys([11, 12, 13, 16, 18, 19, 25, 30], "Technical"),
}


def encode_result_set(rows: pl.DataFrame, name: str, parameters: Json = None) -> bytes:
    """Encodes `rows` as a stats.nba.com response with one result set called `name`."""
    result_set = {"name": name, "headers": rows.columns, "rowSet": rows.rows()}
    return json.dumps({"parameters": parameters, "resultSets": [result_set]}, separators=(",", ":")).encode()


def encode_v2_responses(plays: pl.DataFrame) -> dict[str, bytes]:
    """Returns one playbyplayv2 response for each game id in `plays`."""
    return {game["GAME_ID"][0]: encode_result_set(game, "PlayByPlay") for game in plays.partition_by("GAME_ID")}


def encode_v3_response(game_id: str, actions: bytes) -> bytes:
    """Wraps the JSON array `actions` in a playbyplayv3 response."""
    return json.dumps({"game": {"gameId": game_id, "actions": json.loads(actions)}}).encode()


def encode_team_log(games: pl.DataFrame) -> bytes:
    """Encodes `games`, which has the columns of official/games.csv, as a team game log response."""
    sides = [
        games.select(
            GAME_ID="game_id", GAME_DATE="date", MATCHUP=pl.col(side) + separator + pl.col(other), PTS=f"{side}_points"
        )
        for side, separator, other in (("home", " vs. ", "away"), ("away", " @ ", "home"))
    ]
    return encode_result_set(pl.concat(sides), "LeagueGameLog")


def convert_v2_to_v3(plays: pl.DataFrame) -> pl.DataFrame:
    """Converts v2 `plays` to the archive's v3 CSV layout, in which only a row's first player has an id."""
    event_type = pl.col("EVENTMSGTYPE")
    home_text = pl.col("HOMEDESCRIPTION")
    away_text = pl.col("VISITORDESCRIPTION")
    is_home_basket = (event_type == 1) & home_text.is_not_null()
    home_team = pl.col("PLAYER1_TEAM_ABBREVIATION").filter(is_home_basket).first().over("GAME_ID")
    any_text = pl.coalesce(home_text, away_text)
    subtype = (
        pl.when(event_type == 6)
        .then(pl.col("EVENTMSGACTIONTYPE").replace_strict(V3_FOUL_SUBTYPES, default="Personal"))
        .when(event_type == 3)
        .then(any_text.str.extract(r"(Free Throw[^(]*)").str.strip_chars())
        .otherwise(event_type.replace_strict({12: "start", 13: "end"}, default=""))
    )

    def build_actions(slot: int) -> pl.DataFrame:
        """Returns the actions of player `slot`: every event for slot 1, steals for 2 and blocks for 3."""
        team = pl.col(f"PLAYER{slot}_TEAM_ABBREVIATION")
        is_home = pl.coalesce(team == home_team, pl.col(f"PERSON{slot}TYPE") % 2 == 0, away_text.is_null())
        team_text = pl.when(is_home).then(any_text).otherwise(pl.coalesce(away_text, home_text))
        return plays.select(
            actionNumber="EVENTNUM",
            clock="PT" + pl.col("PCTIMESTRING").str.replace(":", "M") + ".00S",
            period="PERIOD",
            teamTricode=team,
            personId=f"PLAYER{slot}_ID",
            playerNameI=pl.col(f"PLAYER{slot}_NAME").str.replace(r"^(.)\S* ", "$1. "),
            scoreHome=pl.col("SCORE").str.extract(r"- (\d+)"),
            scoreAway=pl.col("SCORE").str.extract(r"(\d+) -"),
            location=pl.when(is_home).then(pl.lit("h")).otherwise(pl.lit("v")),
            description=pl.when(event_type == 10).then(any_text).otherwise(team_text),
            actionType=(
                event_type.replace_strict(V3_ACTION_TYPES, default="Instant Replay") if slot == 1 else pl.lit("")
            ),
            subType=subtype,
            gameId=pl.col("GAME_ID").cast(pl.Int64),
            actionId=pl.int_range(pl.len()),
            is_action=(slot == 1) | ((event_type == {2: 5, 3: 2}.get(slot, 0)) & team.is_not_null()),
        ).filter("is_action")

    return pl.concat(map(build_actions, (1, 2, 3))).sort("actionId", maintain_order=True).drop("is_action")


def encode_actions_csv(actions_by_game: dict[str, list[Json]]) -> bytes:
    """Flattens v3 or cdn actions to CSV as the archive does, joining list values with commas."""

    def format_cell(value: Json) -> str | None:
        if value is None:
            return None
        return ", ".join(map(str, value)) if isinstance(value, list) else str(value)

    rows = [{**action, "gameId": int(game_id)} for game_id, actions in actions_by_game.items() for action in actions]
    keys = dict.fromkeys(key for row in rows for key in row)
    return pl.DataFrame({key: [format_cell(row.get(key)) for row in rows] for key in keys}).write_csv().encode()


def encode_game_page(next_data: Json) -> bytes:
    """Returns a minimal nba.com game page that embeds `next_data`."""
    script = f'<script id="__NEXT_DATA__" type="application/json">{json.dumps(next_data)}</script>'
    return f"<!DOCTYPE html><html><head><title>Game</title></head><body><div></div>{script}</body></html>".encode()
