"""Runs the examples in the docs, and checks their links.

A code block's info string is its language and a marker: `checked` blocks are run, and `network` blocks are not.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from checks.context import CheckContext, quick
from common.cli import REPOSITORY_ROOT, CliStore, get_binary_path, get_sql_binary_path

PAGES = [REPOSITORY_ROOT / "README.md", REPOSITORY_ROOT / "CHANGELOG.md", *sorted(REPOSITORY_ROOT.glob("docs/*.md"))]
CODE_BLOCK_PATTERN = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
INTERPRETERS = {
    "sh": ["bash", "-euo", "pipefail", "-c"],
    "python": [sys.executable, "-c"],
    "r": ["Rscript", "-e"],
}


def find_code_blocks(info_string: str) -> list[str]:
    blocks = (block for page in PAGES for block in CODE_BLOCK_PATTERN.findall(page.read_text()))
    return [code for block_info, code in blocks if block_info == info_string]


def read_prose(page: Path) -> str:
    """Returns the text of `page` without its code blocks."""
    return CODE_BLOCK_PATTERN.sub("", page.read_text())


@quick
def check_code_blocks_have_markers(context: CheckContext) -> None:
    allowed = {"text", "sh network", "toml checked", *(f"{language} checked" for language in INTERPRETERS)}
    for page in PAGES:
        for info_string, code in CODE_BLOCK_PATTERN.findall(page.read_text()):
            assert info_string in allowed, (
                f"{page.name}: info string {info_string!r} is not in {sorted(allowed)}:\n{code}"
            )


def check_examples_run(context: CheckContext) -> None:
    """Runs the examples in a directory with the ten-season store and the files that they name."""
    directory = context.temp_directory / "docs"
    shutil.copytree(context.full_store.path, directory / "onfloor-store")
    shutil.copytree(context.data_directory / "ratings", directory / "ratings")
    shutil.copy(context.data_directory / "lines/nba.csv", directory / "lines.csv")
    (directory / "bad_log.csv").write_text("player_id,player\n1,Some One\n")
    CliStore(directory / "onfloor-store").ingest(directory / "bad_log.csv")
    environment = {name: value for name, value in os.environ.items() if name != "ONFLOOR_STORE"}
    for language, interpreter in INTERPRETERS.items():
        examples = find_code_blocks(f"{language} checked")
        assert examples, f"no `{language} checked` block was found"
        for code in examples:
            binary_path = get_sql_binary_path() if "onfloor sql" in code else get_binary_path()
            environment["PATH"] = f"{Path(binary_path).parent}:{os.environ['PATH']}"
            process = subprocess.run(
                [*interpreter, code], cwd=directory, env=environment, capture_output=True, text=True
            )
            assert process.returncode == 0, code + process.stderr
        print(f"ran {len(examples)} {language} examples")


def check_example_correction_is_applied(context: CheckContext) -> None:
    store = context.get_store("corrected").ingest(context.get_v2_path(2022))
    uncorrected = store.read_regular_season("player_games")
    (store.path / "corrections").mkdir()
    (store.path / "corrections/example.toml").write_text("".join(find_code_blocks("toml checked")))
    store.ingest(context.get_v2_path(2022))
    assert not store.read_regular_season("player_games").equals(uncorrected)


def list_anchors(page: Path) -> set[str]:
    """Returns the anchors that GitHub generates from the headings of `page`."""
    headings = re.findall(r"^#+ (.*)", read_prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@quick
def check_links_resolve(context: CheckContext) -> None:
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^)]+)\)", read_prose(page))]
    assert len(links) > 50
    broken_links = []
    for page, link in links:
        relative_path, _, anchor = link.partition("#")
        target = page.parent / relative_path if relative_path else page
        if not target.exists() or (anchor and anchor not in list_anchors(target)):
            broken_links.append(f"{page.name}: broken link {link}")
    assert not broken_links, "\n".join(broken_links)


CHECKS = [check_code_blocks_have_markers, check_examples_run, check_example_correction_is_applied, check_links_resolve]
