"""Checks the site of ten real seasons: its size, its links and its behavior in each browser."""

import html
import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from checks.context import CheckContext
from common.browser import BROWSERS, DESKTOP_VIEWPORT, BrowserSession, open_browser
from common.cli import REPOSITORY_ROOT

DURANT_ID = 201142
JOKIC_ID = 203999
UNRESOLVED_GAME_ID = "0021400916"
# Each search query, and the expected prefix of its first suggestion.
EXPECTED_SUGGESTIONS = {
    "nowitzki": "Dirk Nowitzki",
    "De’Aaron": "De'Aaron Fox",
    "de aaron": "De'Aaron Fox",
    "pj tucker": "P.J. Tucker",
    "curry, stephen": "Stephen Curry",
    "kanter": "Enes Freedom",
    "Denver": "Denver Nuggets",
    "Lakers": "Los Angeles Lakers",
    "June 12, 2023": "MIA at DEN, 89–94",
    "12/25/22 nuggets": "PHX at DEN, 125–128 OT",
    "heat denver": "MIA at DEN",
}


def assert_links_resolve(site_directory: Path, game_ids: set[str]) -> None:
    existing_paths = {path.resolve() for path in site_directory.rglob("*")}
    link_count = 0
    for page in site_directory.rglob("*.html"):
        for link in set(re.findall(r'(?:href|src)="([^"]+)', page.read_text())):
            url = urlsplit(html.unescape(link))
            assert (page.parent / (url.path or page.name)).resolve() in existing_paths, f"{page}: broken link {link}"
            assert not url.query.startswith("id=") or url.query[3:] in game_ids, f"{page}: unknown game id in {link}"
            link_count += 1
    print(link_count, "links resolve")


def read_game_data(site_directory: Path) -> dict[str, Any]:
    """Returns the data of every game page, by game id."""
    games: dict[str, Any] = {}
    for path in (site_directory / "data/games").iterdir():
        games |= json.loads(path.read_text().partition(" = ")[2].rstrip(";\n"))
    return games


def assert_pages_render(session: BrowserSession) -> None:
    session.open_page("index.html")
    session.wait_until("document.querySelector('.table.fits')")
    for query, expected_prefix in EXPECTED_SUGGESTIONS.items():
        assert session.get_search_suggestions(query)[0].startswith(expected_prefix), query
    session.open_page(f"players/{DURANT_ID}.html")
    assert session.get_column_texts("team")[:2] == ["PHX", "BKN"]
    assert session.get_column_texts("season")[:2] == ["2022-23"] * 2
    assert len(session.get_texts(".chart .line")) == 9, "expected a chart line for each season except 2019-20"
    session.open_page("teams/OKC-2022-23.html")
    lineups = session.get_column_texts("lineup", "lineups")
    assert len(set(lineups)) == len(lineups) and any("Jalen Williams" in lineup for lineup in lineups)
    session.open_page(f"game.html?id={UNRESOLVED_GAME_ID}")
    assert session.get_texts("h1")[0].endswith("(OT)") and "5 dropped" in session.find_element("#game-audit").text
    for page in ("index.html", "players.html", "games/2022-23.html", "models/like_for_like.html", "compare.html"):
        session.open_page(page)
        assert session.count_loaded_bytes() < 1e6 and not session.find_accessibility_violations(), page


def save_screenshots(session: BrowserSession) -> None:
    for name, page, theme in [
        ("front", "index.html", "light"),
        ("player", f"players/{JOKIC_ID}.html", "light"),
        ("game", "game.html?id=0042200405", "dark"),
    ]:
        session.set_viewport(DESKTOP_VIEWPORT)
        session.open_page(page)
        session.set_theme(theme)
        session.driver.save_screenshot(str(REPOSITORY_ROOT / f"docs/images/{name}.png"))


def check_site_works_from_file_urls(context: CheckContext) -> None:
    output_directory = context.temp_directory / "published"
    context.full_store.run("publish --out", output_directory, "--ratings-dir", context.data_directory / "ratings")
    site_directory = output_directory / "site"
    sizes = [path.stat().st_size for path in site_directory.rglob("*") if path.is_file()]
    print(f"{len(sizes)} files, {sum(sizes) / 1e6:.0f} MB in total, at most {max(sizes) / 1e3:.0f} kB each")
    assert sum(sizes) <= 125e6 and max(sizes) < 900e3
    games = read_game_data(site_directory)
    assert set(games) == set(context.full_store.scan_table("games").collect()["game_id"])
    player_ids = {player[0] for game in games.values() for team in game["teams"].values() for player in team["players"]}
    assert all((site_directory / f"players/{player_id}.html").is_file() for player_id in player_ids)
    assert_links_resolve(site_directory, set(games))

    for browser in BROWSERS:
        with open_browser(browser, site_directory, context.temp_directory / "downloads") as session:
            assert_pages_render(session)
            if context.write_docs and browser == "chromium":
                save_screenshots(session)


CHECKS = [check_site_works_from_file_urls]
