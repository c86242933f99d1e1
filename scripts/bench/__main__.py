"""Benchmarks onfloor and comparable tools in one run."""

import argparse
import tempfile
from pathlib import Path

from bench import commands, daily, nightly, package, readers, samplers
from common import docs

# Each key is also the name of the benchmark's table in docs/speed.md.
BENCHMARKS = {
    "ingest": readers.benchmark_against_pbpstats,
    "readers": readers.benchmark_input_formats,
    "commands": commands.benchmark_commands,
    "daily": daily.benchmark_daily_forecast,
    "nightly": nightly.benchmark_nightly_job,
    "python": package.benchmark_python_package,
    "scale": commands.benchmark_simulated_seasons,
    "samplers": samplers.benchmark_samplers,
}


def main() -> None:
    parser = argparse.ArgumentParser("benchmark", description=__doc__)
    parser.add_argument("data", type=Path, help="the data directory")
    parser.add_argument("--only", action="append", choices=BENCHMARKS, help="run only this benchmark; may be repeated")
    parser.add_argument("--write-docs", action="store_true", help="write the tables to docs/speed.md")
    options = parser.parse_args()
    for name in options.only or BENCHMARKS:
        with tempfile.TemporaryDirectory() as temp_directory:
            table = BENCHMARKS[name](options.data.resolve(), Path(temp_directory))
        if options.write_docs:
            docs.sync_block("docs/speed.md", name, table, write=True)
        else:
            print(table)


if __name__ == "__main__":
    main()
