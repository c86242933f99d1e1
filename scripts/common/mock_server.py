"""A loopback HTTP server that serves the data directory at the URL paths of the real services."""

import hashlib
import json
import tarfile
import threading
from collections.abc import Collection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import polars as pl

from common import convert, files
from common.convert import Json

SCHEDULE_PATH = "static/json/staticData/scheduleLeagueV2_1.json"
SERVICES = ["archive", "copies", "cdn", "stats", "site"]
NO_PAUSE_OPTIONS = [f"--set=fetch.{service}.pause_seconds=0" for service in SERVICES]


class MockServer:
    """Serves `responses`, which maps a URL path without its leading slash to a body."""

    def __init__(self, data_directory: Path) -> None:
        self.data_directory = data_directory
        self.responses: dict[str, bytes] = {}
        # The path of each request that was answered with a body.
        self.served_paths: list[str] = []
        self.is_cdn_forbidden = False
        mock = self

        class RequestHandler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                body = mock.responses.get(self.path[1:])
                etag = f'"{hashlib.sha256(body or b"").hexdigest()}"'
                if mock.is_cdn_forbidden and self.path.startswith("/static/"):
                    status = 403
                elif body is None:
                    status = 404
                else:
                    status = 304 if self.headers["If-None-Match"] == etag else 200
                self.send_response(status)
                self.send_header("ETag", etag)
                self.send_header("Content-Length", str(len(body) if body and status == 200 else 0))
                self.end_headers()
                if body and status == 200:
                    mock.served_paths.append(self.path)
                    self.wfile.write(body)

            def log_message(self, format: str, *args: object) -> None:
                """Suppresses the access log."""

        class SilentHttpServer(ThreadingHTTPServer):
            def handle_error(self, request: object, client_address: object) -> None:
                """Ignores connection errors, because the checks kill clients during requests."""

        server = SilentHttpServer(("127.0.0.1", 0), RequestHandler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        # Either `cli_options` or `settings_toml` directs every service to this server.
        self.cli_options = ["--mirror", url, *NO_PAUSE_OPTIONS]
        self.settings_toml = "".join(f'[fetch.{service}]\nbase = "{url}"\npause_seconds = 0\n' for service in SERVICES)

    def serve_mirror(self, tarball: Path) -> None:
        """Serves each file in `tarball` at its own path."""
        with tarfile.open(tarball) as archive:
            for member in archive:
                if file := archive.extractfile(member):
                    self.responses[member.name.removeprefix("./")] = file.read()

    def serve_game_logs(self, start_year: int, games: pl.DataFrame, player_log: pl.DataFrame) -> None:
        """Serves the archive's team and player logs for the regular season that begins in `start_year`."""
        prefix = f"leaguegamelog/{start_year + 1}/regular-season"
        self.responses[f"{prefix}.json"] = convert.encode_team_log(games)
        self.responses[f"{prefix}_p.json"] = convert.encode_result_set(player_log, "LeagueGameLog")

    def serve_archive(self, start_year: int, game_ids: Collection[str] = ()) -> None:
        """Serves a season's tarballs, bios and logs. A non-empty `game_ids` restricts the logs to those games."""
        official_directory = self.data_directory / "official"
        for tarball in (self.data_directory / "v2").glob(f"*_{start_year}.tar.xz"):
            self.responses[tarball.name] = tarball.read_bytes()
        player_log = files.read_xz_csv(official_directory / f"player_logs_{start_year}-{start_year - 1999}.csv.xz")
        bios = pl.read_csv(official_directory / "players.csv", try_parse_dates=True).select(
            PLAYER_ID="player_id",
            PLAYER_NAME="player",
            AGE=(start_year + 1 - pl.col("birth_date").dt.year()).cast(pl.Float64),
            DRAFT_YEAR=pl.col("draft_year").cast(pl.String).fill_null("Undrafted"),
            DRAFT_NUMBER=pl.col("draft_pick").cast(pl.String).fill_null("Undrafted"),
        )
        bios = bios.filter(pl.col("PLAYER_ID").is_in(player_log["PLAYER_ID"].cast(pl.Int64).unique().implode()))
        self.responses[f"leaguedashplayerbiostats/{start_year + 1}/regular-season_totals.json"] = (
            convert.encode_result_set(bios, "LeagueDashPlayerBioStats", {"Season": str(start_year)})
        )
        games = files.read_official_games(self.data_directory)
        games = games.filter(pl.col("game_id").str.starts_with(f"002{start_year - 2000}"))
        if game_ids:
            games = games.filter(pl.col("game_id").is_in(game_ids))
            player_log = player_log.filter(pl.col("GAME_ID").is_in(game_ids))
        self.serve_game_logs(start_year, games, player_log)

    def serve_schedule(self, games: pl.DataFrame) -> None:
        """Serves the cdn's schedule, with every row of `games` as a finished game."""

        def build_game_date(game: dict[str, Json]) -> Json:
            teams = {
                f"{side}Team": {"teamTricode": game[side], "score": game[f"{side}_points"]} for side in ("home", "away")
            }
            return {"games": [{"gameId": game["game_id"], "gameStatus": 3, "gameDateEst": game["date"], **teams}]}

        game_dates = [build_game_date(game) for game in games.to_dicts()]
        self.responses[SCHEDULE_PATH] = json.dumps({"leagueSchedule": {"gameDates": game_dates}}).encode()

    def serve_cdn(self) -> None:
        """Serves the cdn sample, and a schedule derived from its box scores."""
        games = []
        for name, body in sorted(files.read_cdn_files(self.data_directory).items()):
            self.responses[f"static/json/liveData/{name.split('_')[0]}/{name}"] = body
            if name.startswith("boxscore"):
                box_score = json.loads(body)["game"]
                teams = [box_score[f"{side}Team"][key] for key in ("teamTricode", "score") for side in ("home", "away")]
                games.append([box_score["gameId"], box_score["gameEt"][:10], *teams])
        self.serve_schedule(pl.DataFrame(games, files.read_official_games(self.data_directory).columns, orient="row"))

    def serve_v3(self, actions_by_game: dict[str, bytes]) -> None:
        """Serves games of 2022-23 both as stats.nba.com responses and as nba.com pages."""
        games = files.read_official_games(self.data_directory).filter(pl.col("game_id").is_in(list(actions_by_game)))
        self.serve_schedule(games)
        query = "Counter=0&DateFrom=&DateTo=&Direction=ASC&LeagueID=00&PlayerOrTeam=T&Season=2022-23"
        log_path = f"stats/leaguegamelog?{query}&SeasonType=Regular+Season&Sorter=DATE"
        self.responses[log_path] = convert.encode_team_log(games)
        for game_id, home, away in games.select("game_id", "home", "away").rows():
            response = convert.encode_v3_response(game_id, actions_by_game[game_id])
            self.responses[f"stats/playbyplayv3?EndPeriod=0&GameID={game_id}&StartPeriod=0"] = response
            next_data = {"props": {"pageProps": {"playByPlay": json.loads(response)["game"]}}}
            self.responses[f"game/{away}-vs-{home}-{game_id}".lower()] = convert.encode_game_page(next_data)
