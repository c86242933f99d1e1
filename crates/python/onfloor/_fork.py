"""Avoids polars' thread pool in a forked process, which inherits the pool without its threads and would hang."""

import os
import sys
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# Whether polars was loaded before this process was forked. polars does not reveal whether its pool had started.
has_inherited_polars = False


def record_fork() -> None:
    global has_inherited_polars
    has_inherited_polars = "polars" in sys.modules


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=record_fork)


def call_with_polars_threads(
    function: Callable[Parameters, Result], *arguments: Parameters.args, **keywords: Parameters.kwargs
) -> Result:
    """Calls `function`, in a new interpreter if the threads of polars may be missing from this one."""
    if not has_inherited_polars:
        return function(*arguments, **keywords)
    import pickle
    import subprocess

    # The workers of a `multiprocessing.Pool` may not start processes through `multiprocessing`.
    script = "import sys; sys.path[:] = sys.argv[1:]; from onfloor._fork import serve_call; serve_call()"
    request = pickle_without_threads((function, arguments, keywords))
    command = [sys.executable, "-c", script, *map(str, sys.path)]
    result, error = pickle.loads(subprocess.run(command, input=request, stdout=subprocess.PIPE, check=True).stdout)
    if error is not None:
        raise error
    return cast(Result, result)


def pickle_without_threads(value: object) -> bytes:
    """Pickles the frames in `value` as lists, since polars uses its threads to pickle one that has several chunks."""
    import copyreg
    import io
    import pickle

    import polars as pl

    def reduce_frame(frame: pl.DataFrame) -> tuple[Any, ...]:
        return pl.DataFrame, ({column.name: column.to_list() for column in frame}, dict(frame.schema))

    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer)
    pickler.dispatch_table = {**copyreg.dispatch_table, pl.DataFrame: reduce_frame}
    pickler.dump(value)
    return buffer.getvalue()


def serve_call() -> None:
    """Runs the pickled call on standard input, and writes its pickled result and exception to standard output."""
    import pickle

    function, arguments, keywords = pickle.load(sys.stdin.buffer)
    try:
        response: tuple[object, Exception | None] = function(*arguments, **keywords), None
    except Exception as error:
        response = None, error
    pickle.dump(response, sys.stdout.buffer)
