"""Runs SQL on a store's tables with polars."""

from pathlib import Path
from typing import Any

import polars as pl

from onfloor._fork import call_with_polars_threads
from onfloor.errors import InputError


def execute_query(tables: dict[str, list[Path]], query: str) -> pl.DataFrame:
    return call_with_polars_threads(collect_query, tables, query)


def collect_query(tables: dict[str, list[Path]], query: str) -> pl.DataFrame:
    def scan_table(name: str) -> pl.LazyFrame:
        # A season such as `2024` would otherwise be read as a number.
        hive_schema = None if name == "players" else {"season": pl.String}
        return pl.scan_parquet(tables[name], hive_partitioning=True, hive_schema=hive_schema, glob=False)

    frames = {name: scan_table(name) for name in tables}
    try:
        return pl.SQLContext(frames).execute(query).collect()
    except pl.exceptions.PolarsError as error:
        raise InputError(str(error)) from None


def list_values(column: pl.Series) -> list[Any]:
    """Returns the values that the command prints: 64-bit integers, floats, or else text."""
    if column.dtype.is_integer():
        return column.cast(pl.Int64, strict=False).to_list()
    if column.dtype.is_float():
        return column.to_list()
    return [None if value is None else format_value(value) for value in column.to_list()]


def format_value(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(format_value, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    return "null" if value is None else str(value)
