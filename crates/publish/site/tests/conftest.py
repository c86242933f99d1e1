"""Fixtures: the site of a simulated league midway through its third season.

Some player names contain markup or a formula, and two games have incomplete play-by-play.
"""

import polars as pl
import pytest

from common.browser import BROWSERS, DESKTOP_VIEWPORT, open_browser
from common.cli import CliStore

END_DATE = "1999-01-15"
PARTIAL_GAME_ID = "0029600003"
REJECTED_GAME_ID = "0029600004"
MARKUP_NAME = '</script><img src=x onerror=alert(1)> "Bobby" O\'Tables'
FORMULA_NAME = "=1+1 Sums"
NAME_OVERRIDES = {"9000004": MARKUP_NAME, "9000005": FORMULA_NAME, "9000006": "De'Andrž P.J. Ölander"}


def override_names(table):
    for prefix in ("PLAYER", "PLAYER1", "PLAYER2", "PLAYER3"):
        name_column = f"{prefix}_NAME"
        if name_column in table.columns:
            override = pl.col(f"{prefix}_ID").replace_strict(NAME_OVERRIDES, default=None)
            table = table.with_columns(override.fill_null(pl.col(name_column)).alias(name_column))
    return table


def drop_events(events):
    """Removes the middle of period 3 from PARTIAL_GAME_ID, and period 4 onward from REJECTED_GAME_ID."""
    game_id = pl.col("GAME_ID").str.zfill(10)
    period = pl.col("PERIOD")
    is_mid_period = pl.col("PCTIMESTRING").str.contains("^[3-8]:")
    return events.filter(
        ~((game_id == PARTIAL_GAME_ID) & (period == "3") & is_mid_period),
        ~((game_id == REJECTED_GAME_ID) & (period >= "4")),
    )


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    directory = tmp_path_factory.mktemp("league")
    store = CliStore(directory / "store")
    store.run("demo --raw-only --years 3 --out", directory)
    for path in (directory / "raw").glob("*.csv"):
        table = override_names(pl.read_csv(path, infer_schema=False))
        if "EVENTNUM" in table.columns:
            table = drop_events(table)
        table.write_csv(path)
    return store.ingest(directory / "raw")


@pytest.fixture(scope="session")
def site_directory(store):
    output_directory = store.path.parent / "published"
    store.run(f"publish --to {END_DATE} --out", output_directory)
    return output_directory / "site"


@pytest.fixture(scope="session", params=BROWSERS)
def shared_browser(request, site_directory, tmp_path_factory):
    with open_browser(request.param, site_directory, tmp_path_factory.mktemp("downloads")) as session:
        yield session


@pytest.fixture
def browser(shared_browser):
    shared_browser.set_viewport(DESKTOP_VIEWPORT)
    return shared_browser
