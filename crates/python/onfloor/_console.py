"""Reports diagnostics and progress. Warnings go to `warnings`, and other diagnostics to the logger `onfloor`."""

import logging
import sys
import warnings
from typing import Any

from onfloor.errors import OnfloorWarning

LOGGER = logging.getLogger("onfloor")
# The maximum number of warnings or errors shown for one call. The logger receives all of them.
MAX_SHOWN_MESSAGES = 20


def is_interactive() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class ConsoleReporter:
    """Receives the diagnostics and progress of one call."""

    def __init__(self) -> None:
        self.logged_texts: set[str] = set()
        self.deferred_texts: dict[str, list[str]] = {"warning": [], "error": []}
        self.progress_bar: Any = None
        self.current_task = ("", 0)

    def log_diagnostic(self, severity: str, text: str) -> None:
        if text in self.logged_texts:
            return
        self.logged_texts.add(text)
        if severity in self.deferred_texts:
            self.deferred_texts[severity].append(text)
        elif severity == "note":
            self.clear_progress()
        LOGGER.log(logging.WARNING if severity == "note" else logging.INFO, "%s", text)

    def show_progress(self, description: str, completed: int, total: int) -> None:
        if not is_interactive():
            return
        if self.progress_bar is None or self.current_task != (description, total):
            from tqdm import tqdm

            self.clear_progress()
            bar_format = "{desc} {bar:30} {percentage:.0f}% {elapsed}" if total else "{desc} {elapsed}"
            self.progress_bar = tqdm(
                desc=description or "working", total=total or None, bar_format=bar_format, leave=False, miniters=0
            )
            self.current_task = (description, total)
        self.progress_bar.update(completed - self.progress_bar.n)

    def clear_progress(self) -> None:
        if self.progress_bar is not None:
            self.progress_bar.close()
            self.progress_bar = None

    def summarize_messages(self, severity: str) -> list[str]:
        """Returns the first `MAX_SHOWN_MESSAGES` deferred texts of `severity`, and a line that counts the rest."""
        texts = self.deferred_texts[severity]
        omitted_count = len(texts) - MAX_SHOWN_MESSAGES
        if omitted_count <= 0:
            return texts
        return [*texts[:MAX_SHOWN_MESSAGES], f"and {omitted_count} more, logged to `onfloor` at level INFO"]

    def emit_warnings(self) -> None:
        """Emits the warnings. They are deferred so that a filter that raises them cannot interrupt the command."""
        for text in self.summarize_messages("warning"):
            warnings.warn(text, OnfloorWarning, stacklevel=2)
