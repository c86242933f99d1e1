"""End-to-end tests of the site, run in each browser."""

import csv

import polars as pl
import pytest
from conftest import END_DATE, FORMULA_NAME, MARKUP_NAME, PARTIAL_GAME_ID, REJECTED_GAME_ID
from selenium.webdriver.common.keys import Keys

from common.browser import DESKTOP_VIEWPORT, PHONE_VIEWPORT

GAME_ID = "0029700001"
PAGES = [
    "index.html",
    "ratings/1997-98/poisson.html",
    "players.html",
    "players/9000004.html",
    "search.html?q=ASH",
    "compare.html?players=9000004,9000005",
    "teams/1997-98.html",
    "teams/ASH-1996-97.html",
    "games/1996-97.html",
    *(f"game.html?id={game_id}" for game_id in (GAME_ID, PARTIAL_GAME_ID, REJECTED_GAME_ID, "../../site")),
    "models.html",
    "models/retrodiction.html",
    "models/daily.html",
    "convergence.html",
    "audit.html",
    "glossary.html",
]
RENDERING_ARTIFACTS = ("NaN", "undefined", "−0.0 ", "-0.0", "None", "{{")
# Pages display one decimal.
ROUNDING_TOLERANCE = 0.0501


@pytest.mark.parametrize("page", PAGES)
def test_page_is_accessible_in_both_themes_and_viewports(browser, page):
    browser.open_page(page)
    for theme, viewport in (("light", DESKTOP_VIEWPORT), ("dark", PHONE_VIEWPORT)):
        browser.set_viewport(viewport)
        browser.set_theme(theme)
        browser.wait_until(f"document.documentElement.scrollWidth <= {viewport[0]}")
        assert browser.find_accessibility_violations() == []
    body_text = browser.get_texts("body")[0]
    assert not [artifact for artifact in RENDERING_ARTIFACTS if artifact in body_text]
    assert browser.get_texts("h1")[0]
    assert browser.get_texts("img, main script") == []
    assert browser.count_loaded_bytes() < 1e6


def test_index_page_matches_cli_output(browser, store):
    browser.open_page("index.html?minutes=0&all=1")
    ratings = store.query_frame(f"fit --model forecast --to {END_DATE}")
    assert browser.get_column_values("net") == pytest.approx(ratings["net"].to_list(), abs=ROUNDING_TOLERANCE)

    games = store.query_frame(f"predict --to {END_DATE}")
    expected_matchups = [f"{away} at {home}" for home, away in games.select("home", "away").rows()]
    assert browser.get_texts(".fixtures .teams") == expected_matchups
    margins = [float(text.split()[-1]) for text in browser.get_texts(".fixtures .pick")]
    assert margins == pytest.approx(games["margin"].abs().to_list(), abs=ROUNDING_TOLERANCE)

    rating_changes = store.query_frame(f"history --from 1999-01-01 --to {END_DATE} --top 5")
    assert browser.get_texts(".people:first-of-type a") == rating_changes["player"].to_list()[:5]
    assert browser.get_texts(".slate .value")[0].endswith("%")


def test_sort_column_selects_intervals_and_download_matches_filtered_rows(browser, store):
    browser.open_page("ratings/1997-98/hier.html")
    assert min(browser.get_column_values("minutes")) >= 250
    browser.click_button("Defense")
    browser.select_option("Team", "ASH")
    first_player = browser.get_column_texts("player")[0]
    ratings = store.query_frame("fit --seasons 1997-98").filter(pl.col("player") == first_player)
    low, high = map(float, browser.get_texts("tbody .range")[0].replace("−", "-").split(" to "))
    assert (low, high) == pytest.approx(ratings.select("defense_low", "defense_high").row(0), abs=ROUNDING_TOLERANCE)
    assert "Defense" in browser.get_texts("th.interval")[0]
    assert len(browser.get_texts(".scale b")) > 1

    csv_path = browser.download_csv()
    rows = list(csv.DictReader(csv_path.read_text("utf-8-sig").splitlines()))
    assert csv_path.name == "hier-ratings-1997-98-ash-min-250-by-defense.csv"
    assert float(rows[0]["defense_low"]) == low
    visible_values = browser.get_column_values("defense")
    assert [float(row["defense"]) for row in rows] == visible_values == sorted(visible_values, reverse=True)
    assert len(visible_values) < 20


def test_back_navigation_restores_table_state(browser):
    browser.open_page("index.html")
    browser.click_button("Offense")
    browser.find_element(".tools input").send_keys("an")
    expected_players = browser.get_column_texts("player")
    assert "sort=offense" in browser.driver.current_url
    assert len(expected_players) > 1
    assert "leave out" in browser.get_texts(".tools p")[0]
    browser.find_element("tbody a").click()
    browser.wait_for_page("players/")
    browser.driver.back()
    browser.wait_for_page("name=an")
    assert browser.get_column_texts("player") == expected_players
    assert browser.find_element(".tools input").get_attribute("value") == "an"


def test_focus_is_preserved_and_headers_are_sticky(browser):
    browser.open_page("index.html")
    browser.find_element("body").send_keys(Keys.TAB)
    assert browser.driver.switch_to.active_element.text == "Skip to the content"
    browser.click_button("Show all")
    assert browser.driver.switch_to.active_element.text == "Show the first 50"
    assert len(browser.get_column_texts("player")) > 200
    browser.wait_until("document.querySelector('.table.fits')")
    browser.run_script("scrollTo(0, 2000)")
    header_top = browser.run_script("return document.querySelector('thead th').getBoundingClientRect().top")
    assert header_top == pytest.approx(0, abs=1)

    browser.set_viewport(PHONE_VIEWPORT)
    browser.wait_until("!document.querySelector('.table.fits')")
    browser.run_script("document.querySelector('.scroll').scrollTo(400, 400)")
    assert 0 <= browser.run_script("return document.querySelector('tbody th').getBoundingClientRect().left") < 30


def test_search_finds_players_teams_and_games(browser, store):
    browser.open_page("glossary.html")
    for query in ("de’andrz", "olander, DeAndrž", "pj olan", "9000006"):
        assert browser.get_search_suggestions(query)[0].startswith("De'Andrž P.J. Ölander"), query
    assert browser.get_search_suggestions("ash 1996-97")[0] == "ASH ASH · 1996-97"
    assert browser.get_search_suggestions("zzzz") == []
    for query in ("1998-01-15", "Jan 15 1998", "15th january, 1998", "1/15/98", "15.1.1998", "19980115"):
        suggestions = browser.get_search_suggestions(query)
        assert suggestions, query
        assert all(suggestion.endswith("15 Jan 1998") for suggestion in suggestions), query
    home, away = store.read_regular_season("games").filter(game_id=GAME_ID).select("home_team", "away_team").row(0)
    browser.get_search_suggestions(f"{away} at {home}")
    browser.find_element("#finder input").send_keys(Keys.ENTER)
    browser.wait_for_page("search.html?q=")
    assert browser.find_element(f"main a[href$='{GAME_ID}']").text.startswith(f"{away} at {home}")


def test_comparison_probability_matches_cli_output(browser, store):
    browser.open_page("index.html")
    urls = browser.run_script("return [...document.querySelectorAll('tbody a')].slice(0, 2).map(a => a.href)")
    first_id, second_id = (url.split("/")[-1].removesuffix(".html") for url in urls)
    second_name = browser.get_column_texts("player")[1]
    browser.open_page(f"compare.html?players={first_id}")
    browser.find_element("#compare input").send_keys(second_id, Keys.ENTER)
    browser.wait_until("document.querySelectorAll('.chip').length === 2")
    comparison = store.query_frame(f"compare {first_id} {second_id} --model forecast --to {END_DATE}")
    summary = browser.get_texts("#verdict")[0]
    assert second_name in summary
    assert int(summary.split()[-1].rstrip("%.")) == pytest.approx(100 * comparison["probability"].item(), abs=0.51)
    assert browser.driver.current_url.endswith(f"{first_id},{second_id}")
    assert len(browser.get_texts(".chart .line")) > 1


def test_lead_chart_contains_every_scoring_event(browser, store):
    browser.open_page(f"game.html?id={GAME_ID}")
    scores = store.read_regular_season("events").filter(pl.col("game_id") == GAME_ID, pl.col("points") > 0)
    leads = scores.select((pl.col("points") * pl.when("home").then(1).otherwise(-1)).cum_sum()).to_series()
    assert browser.find_element(".chart .line").get_attribute("d").count("L") == 2 * len(scores) + 1
    assert f"as many as {leads.abs().max()}." in browser.get_texts("#game-lede")[0]
    assert "Q2 12:00" in browser.get_texts(".chart text")
    assert sum(browser.get_column_values("points")) == scores["points"].sum()
    assert not browser.find_element("#game-audit").is_displayed()


def test_audit_page_links_to_game_findings(browser):
    browser.open_page("audit.html")
    browser.find_element(f"a[href$='{PARTIAL_GAME_ID}']").click()
    browser.wait_for_page(PARTIAL_GAME_ID)
    findings_text = browser.find_element("#game-audit").text
    assert "Period 3 dropped" in findings_text
    assert "hatched" in findings_text
    assert browser.find_element(".track .dropped").get_attribute("style").startswith("left: 50%")
    browser.open_page(f"game.html?id={REJECTED_GAME_ID}")
    assert "none is shown or used" in browser.find_element("#game-audit").text
    assert browser.get_texts(".rotation") == []


def test_player_names_are_escaped_in_pages_and_downloads(browser, store):
    browser.open_page("players/9000004.html")
    assert browser.get_texts("h1") == browser.get_texts(".readout b") == [MARKUP_NAME]
    assert browser.get_search_suggestions("bobby")[0].startswith(MARKUP_NAME)
    game_id = store.read_regular_season("player_games").filter(player_id=9000004)["game_id"][0]
    browser.open_page(f"game.html?id={game_id}")
    assert MARKUP_NAME in browser.get_texts(".rotation a")
    assert browser.get_texts("img") == []
    browser.open_page("players.html?name=sums")
    assert f"'{FORMULA_NAME}" in browser.download_csv().read_text("utf-8-sig")
