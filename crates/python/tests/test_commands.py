"""Each method's table is the command's CSV."""

import datetime
import functools
import re
import shlex
import subprocess
import sys
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import onfloor

A, B, C, D = 9000004, 9000005, 9000019, 9000021
GAME_ID = "0029700001"
QUERIES = {
    "sources": lambda store: store.sources(),
    "verify": lambda store: store.verify(),
    "rules": lambda store: store.rules(),
    "audit": lambda store: store.audit(),
    "audit --report games": lambda store: store.audit(report="games"),
    "audit --report missing --seasons 1997-98": lambda store: store.audit(report="missing", seasons="1997-98"),
    f"audit --game {GAME_ID}": lambda store: store.audit(game=GAME_ID),
    "fit": lambda store: store.fit().ratings,
    "fit --report summary": lambda store: store.fit().summary,
    "fit --report diagnostics --seed 2": lambda store: store.fit(seed=2).diagnostics,
    "fit --model ridge --target shooting --sort defense --top 7 --min-minutes 900": lambda store: (
        store.fit("ridge", target="shooting", sort="defense", top=7, min_minutes=900).ratings
    ),
    "fit --model forecast --to 1998-01-15": lambda store: store.fit("forecast", to=datetime.date(1998, 1, 15)).ratings,
    "fit --model apm --from 1998-01-01": lambda store: store.fit("apm", from_="1998-01-01").ratings,
    f"compare {A} {B} --seasons 1996-97": lambda store: store.compare(A, B, seasons="1996-97"),
    f"player {A}": lambda store: store.player(A),
    f"player {A} --with {B} --seasons 1996-97": lambda store: store.player(A, with_=B, seasons="1996-97"),
    f"history --player {A},{C} --seasons 1996-97": lambda store: store.history([A, C], seasons="1996-97"),
    "history --top 3": lambda store: store.history(top=3),
    "predict --seasons 1997-98 --rosters played": lambda store: store.predict(seasons="1997-98", rosters="played"),
    "predict --home ASH --away BIR --report minutes": lambda store: store.predict(
        home="ASH", away="BIR", report="minutes"
    ),
    "lineups --team ASH": lambda store: store.lineups(team="ASH"),
    f"lineups --size 2 --on {A} --seasons 1996-97": lambda store: store.lineups(size=2, on=A, seasons="1996-97"),
    f"lineups --compare {A},{B} {C},{D} --seasons 1996-97": lambda store: store.lineups(
        compare=([A, B], [C, D]), seasons="1996-97"
    ),
    "lineups --size 0 --no-garbage-time --lead -5..5 --by venue,began-after": lambda store: store.lineups(
        size=0, garbage_time=False, lead=(-5, 5), by=["venue", "began_after"]
    ),
    f"player {A} --with {B},{A + 2} --all-played --periods 1,3.. --seasons 1996-97": lambda store: store.player(
        A, with_=[B, A + 2], all_played=True, periods=[1, "3.."], seasons="1996-97"
    ),
    f"shots --player {A} --opponent BAN --venue away --no-clutch --seasons 1996-97": lambda store: store.shots(
        player=A, opponent="BAN", venue="away", no_clutch=True, seasons="1996-97"
    ),
    "fit --model ridge --target rim-accuracy --began-after make,miss --by season": lambda store: (
        store.fit("ridge", target="rim-accuracy", began_after="make,miss", by="season").ratings
    ),
    f"matchup {A} {C} --home --seasons 1996-97": lambda store: store.matchup(A, C, home=True, seasons="1996-97"),
    "eval --models ridge,zero": lambda store: store.evaluate(["ridge", "zero"]),
    "eval --models ridge,zero --protocol all --report pairs --scale ridge=0.5": lambda store: store.evaluate(
        "ridge,zero", protocol="all", report="pairs", scale={"ridge": 0.5}
    ),
    "eval --models ridge --report teams --split 01-15": lambda store: store.evaluate(
        "ridge", report="teams", split="01-15"
    ),
    "eval --models ridge --report lineups --team ASH": lambda store: store.evaluate(
        "ridge", report="lineups", team="ASH"
    ),
    "eval --models forecast --protocol daily --report games": lambda store: store.evaluate(
        "forecast", protocol="daily", report="games"
    ),
    "eval --models forecast --protocol daily --report calibration": lambda store: store.evaluate(
        "forecast", protocol="daily", report="calibration"
    ),
}


def assert_matches_csv(frame, text):
    assert frame.columns == text.columns
    parsed = text.select(
        pl.col(name).str.to_date() if dtype == pl.Date else pl.col(name).cast(dtype)
        for name, dtype in frame.schema.items()
    )
    blank_is_null = pl.col(pl.String).replace("", None)
    assert_frame_equal(frame.with_columns(blank_is_null), parsed.with_columns(blank_is_null), rel_tol=0, abs_tol=1e-7)


@pytest.mark.parametrize("command_line", QUERIES)
def test_query_matches_cli(store, run_cli, command_line):
    assert_matches_csv(QUERIES[command_line](store), run_cli(store, *shlex.split(command_line)))


def test_every_command_has_a_method():
    usage = subprocess.run([sys.executable, "-m", "onfloor", "--help"], capture_output=True, text=True).stdout
    commands = set(re.findall(r"^  (\w+)  ", usage.split("Commands:")[1].split("Options:")[0], re.MULTILINE))
    assert commands - set(dir(onfloor.Store)) == {"eval", "completions", "help"}


def test_store_updates_match_cli(raw_directory, tmp_path, run_cli):
    python_store = onfloor.Store(tmp_path / "own")
    cli_store = onfloor.Store(tmp_path / "other")
    plays = raw_directory / "playbyplayv2_1996-97.csv"
    assert_matches_csv(python_store.ingest(plays, no_repairs=True), run_cli(cli_store, "ingest", plays, "--no-repairs"))
    assert_matches_csv(python_store.forget("0029600001"), run_cli(cli_store, "forget", "0029600001"))
    changed = onfloor.Store(python_store.path, set={"rules.buzzer_seconds": 1.0}).rules(change=True)
    assert_matches_csv(changed, run_cli(cli_store, "rules", "--change", "--set=rules.buzzer_seconds=1.0"))
    assert python_store.table("possessions").equals(cli_store.table("possessions"))


@pytest.mark.filterwarnings("ignore::onfloor.OnfloorWarning")
def test_fetch_from_mirror_matches_cli(raw_directory, tmp_path, run_cli):
    served = tmp_path / "served"
    (served / "leaguegamelog/1997").mkdir(parents=True)
    (served / "leaguegamelog/1997/regular-season.json").write_bytes(
        (raw_directory / "player_log_1996-97.csv").read_bytes()
    )
    subprocess.run(
        ["tar", "cf", served / "nbastats_1996.tar.xz", "-C", raw_directory, "playbyplayv2_1996-97.csv"], check=True
    )
    server = HTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=served))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    mirror = f"http://127.0.0.1:{server.server_port}"
    python_store = onfloor.Store(tmp_path / "own")
    cli_store = onfloor.Store(tmp_path / "other")
    for name in "fetch", "refresh":
        table = getattr(python_store, name)(seasons="1996-97", mirror=mirror, source="archive")
        assert_matches_csv(table, run_cli(cli_store, name, "--seasons=1996-97", "--mirror", mirror, "--source=archive"))
    assert table["new"].to_list() == [1230]
    server.shutdown()


def test_publish_and_demo_match_cli(store, tmp_path, run_cli):
    only = ["coverage", "ratings/1996-97/ridge"]
    assert "2 tables" in store.publish(tmp_path, only=only)
    run_cli(store, "publish", "--check", "--out", tmp_path, *(f"--only={name}" for name in only))
    (tmp_path / "coverage.csv").write_text("changed")
    with pytest.raises(onfloor.CheckError) as raised:
        store.publish(tmp_path, only=only, check=True)
    assert "-changed" in raised.value.result
    assert_matches_csv(
        store.demo(tmp_path / "own", years=2), run_cli(store, "demo", "--years=2", "--out", tmp_path / "other")
    )


def test_publish_from_less_data_requires_keyword(store, tmp_path):
    store.publish(tmp_path, only="coverage")
    with pytest.raises(onfloor.CheckError, match="allow_less_data=True"):
        store.publish(tmp_path, only="coverage", to="1997-01-01")
    assert "1997-98" in (tmp_path / "coverage.csv").read_text()
    store.publish(tmp_path, only="coverage", to="1997-01-01", allow_less_data=True)
    assert "1997-98" not in (tmp_path / "coverage.csv").read_text()


def test_installed_command_runs_sql(store, run_cli):
    query = "select season, count(*) as games, avg(periods) as periods, min(date) as opening from games"
    query += " group by season order by season"
    assert_matches_csv(store.sql(query), run_cli(store, "sql", query))
    row = run_cli(store, "sql", "select [1, 2] as ids, true as flag, null as nothing from games limit 1").row(0)
    assert row == ("[1, 2]", "true", None)
    with pytest.raises(AssertionError, match="(?s)error: .*stnts.*The tables are: "):
        run_cli(store, "sql", "select * from stnts")


def test_tables_match_stored_files(store):
    files = pl.read_parquet(store.path / "stints/*/*.parquet", hive_partitioning=True)
    assert_frame_equal(store.table("stints"), files)
    games = store.table("games", to="1998-01-15")
    assert games["date"].max() <= datetime.date(1998, 1, 15) and 1230 < len(games) < 2460
    assert set(store.table("events", to="1998-01-15")["game_id"]) == set(games["game_id"])
    assert all(len(store.table(name)) for name in store.tables() if name != "official_teams")
    assert store.sql("select count(*) as stints from stints where season = '1996-97'").item() == len(
        files.filter(season="1996-97")
    )
    assert "draws = 100" in store.config()
