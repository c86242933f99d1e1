"""Generated blocks in the docs, each delimited by `<!-- table: NAME -->` and `<!-- end -->`."""

import difflib
import re
from collections.abc import Iterable, Sequence

from common.cli import REPOSITORY_ROOT


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Formats a Markdown table, with an empty cell for `None`."""
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join("" if cell is None else str(cell) for cell in line) + " |\n" for line in lines)


def format_percent(numerator: float, denominator: float = 1) -> str:
    return f"{100 * numerator / denominator:.2f}%"


def sync_block(page: str, name: str, contents: str, write: bool, echo: bool = True) -> None:
    """Replaces block `name` of `page` with `contents` if `write` is set, and otherwise asserts that they are equal."""
    path = REPOSITORY_ROOT / page
    text = path.read_text()
    block = re.search(rf"<!-- table: {name} -->\n(.*?)<!-- end -->", text, re.DOTALL)
    assert block, f"{page} has no `<!-- table: {name} -->` block"
    if echo:
        print(contents)
    if write:
        path.write_text(text[: block.start(1)] + contents + text[block.end(1) :])
    elif block[1] != contents:
        diff = "\n".join(difflib.unified_diff(block[1].splitlines(), contents.splitlines(), lineterm="", n=0))
        raise AssertionError(f"table {name} in {page} is out of date; run with --write-docs\n{diff}")
