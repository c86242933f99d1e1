"""Checks onfloor against real seasons, and the tables in the docs against its output."""

import argparse
import importlib
import sys
import tempfile
import time
import traceback
from pathlib import Path

from checks.context import QUICK_CHECKS, Check, CheckContext

# Modules of this package. Each is imported only if it is selected, so a group needs only its own dependencies.
GROUPS = [
    "store",
    "released_stores",
    "lineups",
    "feeds",
    "file_formats",
    "cases",
    "player_ids",
    "limits",
    "leagues",
    "espn",
    "models",
    "replication",
    "forecast",
    "daily",
    "splits",
    "filters",
    "shrinkage",
    "published",
    "site",
    "refresh",
    "maintenance",
    "package",
    "reference",
    "docs",
]
REQUIRED_DIRECTORIES = [
    "archive",
    "basketballgeek",
    "cases",
    "cdn",
    "espn",
    "lines",
    "official",
    "people",
    "ratings",
    "reference",
    "replies",
    "schedules",
    "stores",
    "v2",
    "v3",
    "wnba",
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("check-real-data", description=__doc__)
    parser.add_argument("data", type=Path, help="the data directory, whose contents docs/contributing.md lists")
    parser.add_argument("--quick", action="store_true", help="skip the slow checks, as CI does")
    parser.add_argument("--only", action="append", choices=GROUPS, help="run only this group; may be repeated")
    parser.add_argument("--write-docs", action="store_true", help="rewrite the docs' tables instead of comparing them")
    return parser.parse_args()


def run_check(name: str, check: Check, context: CheckContext) -> bool:
    """Runs `check`, prints its result and duration, and returns whether it passed."""
    print(f"== {name}", flush=True)
    start_time = time.monotonic()
    has_passed = True
    try:
        check(context)
    except Exception:
        traceback.print_exc(file=sys.stdout)
        has_passed = False
    print(f"   {'ok' if has_passed else 'FAILED'} in {time.monotonic() - start_time:.1f} s", flush=True)
    return has_passed


def main() -> int:
    options = parse_arguments()
    if missing := [name for name in REQUIRED_DIRECTORIES if not (options.data / name).is_dir()]:
        sys.exit(f"data directory {options.data} is missing {', '.join(missing)}; no checks were run")
    if not __debug__:
        sys.exit("PYTHONOPTIMIZE disables the assertions that the checks consist of; unset it")

    start_time = time.monotonic()
    modules = {group: importlib.import_module(f"checks.{group}") for group in options.only or GROUPS}
    passed_count = 0
    skipped_count = 0
    failed_names = []
    with tempfile.TemporaryDirectory() as temp_directory:
        context = CheckContext(options.data.resolve(), Path(temp_directory), options.write_docs)
        for group, module in modules.items():
            for check in module.CHECKS:
                name = f"{group}: {check.__name__}"
                if options.quick and check not in QUICK_CHECKS:
                    print(f"== {name}\n   skipped by --quick", flush=True)
                    skipped_count += 1
                elif run_check(name, check, context):
                    passed_count += 1
                else:
                    failed_names.append(name)
    for name in failed_names:
        print(f"FAILED {name}")
    print(
        f"{passed_count} passed, {len(failed_names)} failed, {skipped_count} skipped "
        f"in {len(modules)} of {len(GROUPS)} groups, in {time.monotonic() - start_time:.0f} s"
    )
    if not passed_count and not failed_names:
        sys.exit("no checks were run: --quick skips every check of the selected groups")
    return 1 if failed_names else 0


if __name__ == "__main__":
    sys.exit(main())
