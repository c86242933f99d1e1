"""Repeats and formats measurements."""

import statistics
import timeit
from collections.abc import Callable

from common.cli import CliStore, CommandResult


def format_measurement(result: CommandResult) -> str:
    if result.exit_code != 0:
        return "refused"
    duration = f"{1000 * result.seconds:.0f} ms" if result.seconds < 1 else f"{result.seconds:.1f} s"
    return f"{duration}, {result.peak_megabytes:.0f} MB"


def choose_repeat_count(seconds: float) -> int:
    """Repeats short operations more often, because their durations have the highest relative variance."""
    return 15 if seconds < 0.1 else 3


def measure_command(store: CliStore, command: str) -> CommandResult:
    """Returns the median run by wall time after a warm-up run. A `--no-cache` command over 3 s is run only once."""
    warm_up = store.run(command, expected_exit_code=None)
    if warm_up.seconds > 3 and "no-cache" in command:
        return warm_up
    results = [store.run(command, expected_exit_code=None)]
    results += [store.run(command, expected_exit_code=None) for _ in range(choose_repeat_count(results[0].seconds) - 1)]
    return sorted(results, key=lambda result: result.seconds)[len(results) // 2]


def measure_function(label: str, function: Callable[[], object]) -> str:
    """Returns `label` with the median duration of `function` in this process."""
    durations = timeit.repeat(function, number=1, repeat=choose_repeat_count(timeit.timeit(function, number=1)))
    return f"{label}: {1000 * statistics.median(durations):.0f} ms"
