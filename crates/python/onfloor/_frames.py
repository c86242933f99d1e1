"""Converts polars, pandas and pyarrow frames for the extension module."""

import io
from typing import Any

import polars as pl

from onfloor import _fork
from onfloor.errors import InputError


def is_pandas(frame: object) -> bool:
    return type(frame).__name__ == "DataFrame" and type(frame).__module__.startswith("pandas")


def to_polars(name: str, frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.LazyFrame):
        return frame.collect()
    if is_pandas(frame):
        return pl.read_csv(encode_csv(name, frame), infer_schema=False)
    if hasattr(frame, "__arrow_c_stream__") and not isinstance(frame, pl.Series):
        return pl.DataFrame(frame)
    raise TypeError(f"{name} must be a path or a frame of polars, pandas or pyarrow, not {type(frame).__name__}")


def encode_csv(name: str, frame: Any) -> bytes:
    if not is_pandas(frame):
        return _fork.call_with_polars_threads(encode_csv_with_polars, name, frame)
    # pandas writes the CSV itself: its Arrow export needs pyarrow and rejects columns of mixed types.
    buffer = io.BytesIO()
    frame.to_csv(buffer, index=any(frame.index.names))
    return buffer.getvalue()


def encode_csv_with_polars(name: str, frame: Any) -> bytes:
    buffer = io.BytesIO()
    columns = to_polars(name, frame)
    columns.select(column for column in columns if not column.dtype.is_nested()).write_csv(buffer)
    return buffer.getvalue()


def select_columns(
    frame: Any, text_columns: list[str], numeric_columns: list[str]
) -> tuple[list[list[str]], list[list[float | None]]]:
    """Returns the values of `text_columns` as strings, and those of `numeric_columns` as floats."""
    return _fork.call_with_polars_threads(cast_columns, frame, text_columns, numeric_columns)


def cast_columns(
    frame: Any, text_columns: list[str], numeric_columns: list[str]
) -> tuple[list[list[str]], list[list[float | None]]]:
    table = to_polars("the plotted table", frame)
    if missing := [name for name in text_columns + numeric_columns if name not in table.columns]:
        raise InputError(f"the frame is missing the columns {', '.join(missing)}")
    return (
        [table[name].cast(pl.String).fill_null("").to_list() for name in text_columns],
        [table[name].cast(pl.Float64, strict=False).to_list() for name in numeric_columns],
    )
