"""Drives a published site in a headless browser, from `file:` URLs and with the network disabled."""

import contextlib
import functools
import os
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select

from common.cli import REPOSITORY_ROOT

BROWSERS = ["chromium", "firefox"]
DESKTOP_VIEWPORT = (1360, 900)
PHONE_VIEWPORT = (390, 844)
TIMEOUT_SECONDS = 20
CHROMIUM_OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def find_executable(*names: str) -> str:
    """Returns the path of the first of `names` that is on PATH."""
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"{names[0]} is not on PATH; see docs/contributing.md for the requirements"
    return path


def start_chromium(download_directory: Path) -> WebDriver:
    options = webdriver.ChromeOptions()
    # On GitHub's runners, only Chrome has a usable sandbox.
    options.binary_location = find_executable("google-chrome", "chromium", "chromium-browser")
    options.enable_bidi = True
    root_flags = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for flag in ["--headless", "--hide-scrollbars", *CHROMIUM_OFFLINE_FLAGS, *root_flags]:
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(download_directory)})
    return webdriver.Chrome(options, webdriver.ChromeService(find_executable("chromedriver")))


def start_firefox(download_directory: Path) -> WebDriver:
    options = webdriver.FirefoxOptions()
    options.binary_location = find_executable("firefox-esr", "firefox")
    options.enable_bidi = True
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(download_directory))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(find_executable("geckodriver")))


@functools.cache
def read_axe_source() -> str:
    return (REPOSITORY_ROOT / "node_modules/axe-core/axe.min.js").read_text()


@dataclass
class BrowserSession:
    driver: WebDriver
    site_directory: Path
    download_directory: Path

    def run_script(self, script: str, *arguments: object) -> Any:
        return self.driver.execute_script(script, *arguments)

    def wait_until(self, condition: str) -> None:
        """Polls the JavaScript expression `condition` until it is truthy."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not self.run_script(f"return Boolean({condition})"):
            assert time.monotonic() < deadline, (
                f"{self.driver.current_url}: timed out after {TIMEOUT_SECONDS} s waiting for `{condition}`"
            )
            time.sleep(0.02)

    def wait_for_page(self, url_fragment: str = "") -> None:
        """Waits for a page whose URL contains `url_fragment`. A page sets `data-ready` only if no script failed."""
        self.wait_until(f"location.href.includes({url_fragment!r}) && document.documentElement.dataset.ready")

    def open_page(self, relative_path: str) -> None:
        self.driver.get(f"{self.site_directory.as_uri()}/{relative_path}")
        self.wait_for_page()

    def set_viewport(self, size: tuple[int, int]) -> None:
        viewport = {"width": size[0], "height": size[1]}
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=viewport)

    def set_theme(self, theme: str) -> None:
        toggle = self.find_element("#theme")
        if (toggle.get_attribute("aria-pressed") == "true") != (theme == "dark"):
            toggle.click()

    def find_element(self, selector: str) -> WebElement:
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def get_texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map(element => element.textContent.trim())"
        return list(self.run_script(script, selector))

    def click_button(self, label: str, table: str = "main") -> None:
        self.driver.find_element(By.XPATH, f"//*[@data-table='{table}']//button[.='{label}']").click()

    def select_option(self, label: str, value: str) -> None:
        Select(self.driver.find_element(By.XPATH, f"//label[text()='{label}']/select")).select_by_value(value)

    def get_column_texts(self, key: str, table: str = "main") -> list[str]:
        header_cell = self.find_element(f"[data-table={table}] [data-key={key}]")
        column_index = self.run_script("return arguments[0].cellIndex", header_cell)
        return self.get_texts(f"[data-table={table}] tbody tr > :nth-child({column_index + 1})")

    def get_column_values(self, key: str, table: str = "main") -> list[float]:
        return [float(text.replace("−", "-").replace(",", "")) for text in self.get_column_texts(key, table)]

    def get_search_suggestions(self, query: str) -> list[str]:
        """Enters `query` in the current page's search box, and returns the text of each suggestion."""
        self.run_script("document.querySelector('#finder .suggestions').replaceChildren()")
        search_box = self.find_element("#finder input")
        self.run_script("arguments[0].value = arguments[1]; arguments[0].oninput()", search_box, query)
        self.wait_until("document.querySelector('#finder .suggestions').firstChild")
        return self.get_texts("#finder .suggestions a")

    def download_csv(self) -> Path:
        existing_files = set(self.download_directory.glob("*.csv"))
        deadline = time.monotonic() + TIMEOUT_SECONDS
        self.click_button("Download CSV")
        while time.monotonic() < deadline:
            for file in set(self.download_directory.glob("*.csv")) - existing_files:
                if file.stat().st_size:
                    return file
            time.sleep(0.05)
        raise AssertionError(f"no CSV file appeared in {self.download_directory} within {TIMEOUT_SECONDS} s")

    def find_accessibility_violations(self) -> list[str]:
        """Returns the violations on the current page that axe rates as serious or critical."""
        self.run_script(f"if (!window.axe) {{ {read_axe_source()} }}")
        violations = self.driver.execute_async_script(
            "axe.run({resultTypes: ['violations']}).then(results => arguments[0](results.violations))"
        )
        return [
            f"{violation['id']}: {violation['nodes'][0]['html']} {violation['nodes'][0]['failureSummary']}"
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ]

    def count_loaded_bytes(self) -> int:
        """Returns the total size of the current page, its scripts and its linked resources."""
        resources = "[...document.querySelectorAll('script[src], link')].map(element => element.src ?? element.href)"
        urls = self.run_script(f"return [location.href, ...{resources}]")
        paths = (url.split("?")[0].removeprefix(f"{self.site_directory.as_uri()}/") for url in urls)
        return sum((self.site_directory / path).stat().st_size for path in paths)


@contextlib.contextmanager
def open_browser(browser: str, site_directory: Path, download_directory: Path) -> Iterator[BrowserSession]:
    """Starts `browser`, which is one of `BROWSERS`, with the desktop viewport."""
    download_directory.mkdir(parents=True, exist_ok=True)
    with {"chromium": start_chromium, "firefox": start_firefox}[browser](download_directory) as driver:
        session = BrowserSession(driver, site_directory, download_directory)
        session.set_viewport(DESKTOP_VIEWPORT)
        yield session
