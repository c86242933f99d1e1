"""Generates the reference pages from `--help`, the Python docstrings and the comments in `config/`."""

import inspect
import json
import os
import re
import subprocess
import tomllib

import onfloor
from checks.context import CheckContext, quick
from common.cli import REPOSITORY_ROOT, get_binary_path
from common.docs import format_table, sync_block

SETTINGS_FILES = ("models", "rules", "columns", "sources", "publish")
COMMENT_PATTERN = r"((?:^#.*\n)*)"
# Matches the comment, name and body of a top-level table. Nested tables and arrays of tables are not documented.
SECTION_PATTERN = re.compile(COMMENT_PATTERN + r"^\[(\w+)\]\n((?:[^\[\n].*\n|\n(?!(?:#.*\n)*\[))*)", re.MULTILINE)
KEY_PATTERN = re.compile(COMMENT_PATTERN + r"^(\w+) =", re.MULTILINE)


def get_help_text(*command: str) -> str:
    # `--help` prints the current values of the ONFLOOR_* variables.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ONFLOOR_")}
    arguments = [get_binary_path(), *command, "--help"]
    return subprocess.run(arguments, env=environment, capture_output=True, check=True, text=True).stdout


@quick
def check_commands_page_matches_help(context: CheckContext) -> None:
    overview = get_help_text()
    commands = re.findall(r"^  ([a-z]+)  ", overview.partition("Options:")[0], re.MULTILINE)
    commands.remove("help")
    assert "fit" in commands
    sections = [f"```text\n{overview}```\n"]
    for command in commands:
        text = re.sub(r"\nGlobal options:\n(?: .*\n)+", "", get_help_text(command))
        sections.append(f"## {command}\n\n```text\n{text}```\n")
    sync_block("docs/commands.md", "commands", "\n".join(sections), context.write_docs, echo=False)


@quick
def check_python_page_matches_docstrings(context: CheckContext) -> None:
    sections = []
    for cls in (onfloor.Store, onfloor.Fit):
        sections.append(f"## {cls.__name__}\n\n{inspect.getdoc(cls)}\n")
        for name, member in inspect.getmembers(cls):
            if name.startswith("_"):
                continue
            signature = f"```text\n{name}{inspect.signature(member)}\n```\n\n" if callable(member) else ""
            sections.append(f"### {cls.__name__}.{name}\n\n{signature}{inspect.getdoc(member) or ''}\n")
    sync_block("docs/python-reference.md", "methods", "\n".join(sections), context.write_docs, echo=False)


def unwrap_comment(comment: str) -> str:
    return " ".join(line.removeprefix("# ") for line in comment.splitlines())


def format_setting_value(value: object) -> str:
    if value is None:
        return ""
    return f"`` {json.dumps(value)} ``" if "`" in str(value) else f"`{json.dumps(value)}`"


@quick
def check_settings_page_matches_comments(context: CheckContext) -> None:
    text = "\n".join((REPOSITORY_ROOT / f"config/{name}.toml").read_text() for name in SETTINGS_FILES)
    defaults = tomllib.loads(text)
    wnba_overrides = tomllib.loads((REPOSITORY_ROOT / "config/wnba.toml").read_text())
    sections = []
    for section_comment, section, body in SECTION_PATTERN.findall(text):
        rows = []
        for comment, key in KEY_PATTERN.findall(body):
            assert comment, f"setting {section}.{key} has no comment"
            values = (defaults[section][key], wnba_overrides.get(section, {}).get(key))
            rows.append([f"`{section}.{key}`", *map(format_setting_value, values), unwrap_comment(comment)])
        table = format_table(["Setting", "Default", "WNBA", "Meaning"], rows)
        sections.append("\n\n".join(filter(None, [f"## {section}", unwrap_comment(section_comment), table])))
    assert len(sections) == len(defaults)
    sync_block("docs/settings.md", "settings", "\n".join(sections), context.write_docs, echo=False)


CHECKS = [check_commands_page_matches_help, check_python_page_matches_docstrings, check_settings_page_matches_comments]
