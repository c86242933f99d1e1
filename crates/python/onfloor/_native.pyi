import datetime
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Protocol, TypeAlias, TypedDict, final, type_check_only

import polars as pl
from typing_extensions import Unpack

from onfloor.design import Design

__all__ = [
    "VERSION",
    "Chart",
    "Fit",
    "Store",
    "plot_comparison",
    "plot_history",
    "plot_ratings",
    "run_command",
    "set_library_path",
]

VERSION: str

@type_check_only
class _ArrowFrame(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...

_Path: TypeAlias = str | PathLike[str]
_Frame: TypeAlias = pl.DataFrame | pl.LazyFrame | _ArrowFrame | Fit
_Table: TypeAlias = _Frame | _Path
_Date: TypeAlias = str | datetime.date
_Player: TypeAlias = str | int
_Players: TypeAlias = _Player | Sequence[_Player]
_ModelFunction: TypeAlias = Callable[[Store], _Table]
_Rosters: TypeAlias = Literal["last", "played"]
_Source: TypeAlias = Literal["archive", "cdn", "stats", "site"]
_Target: TypeAlias = Literal[
    "points", "shooting", "turnovers", "rebounding", "free-throws", "rim-attempts", "rim-accuracy"
]

@type_check_only
class _Selection(TypedDict, total=False):
    seasons: str | int | None
    season_type: Literal["regular", "playoffs", "all"] | None
    from_: _Date | None
    to: _Date | None

@type_check_only
class _Filters(_Selection, total=False):
    clutch: bool | None
    no_clutch: bool | None
    garbage_time: bool | None
    no_garbage_time: bool | None
    periods: int | str | Sequence[int | str] | None
    lead: int | str | tuple[int | None, int | None] | None
    venue: Literal["home", "away"] | None
    opponent: str | Sequence[str] | None
    began_after: str | Sequence[str] | None

@type_check_only
class _Breakdown(_Filters, total=False):
    by: str | Sequence[str] | None

@final
class Chart:
    """A chart, which a notebook shows by itself."""

    @property
    def title(self) -> str: ...
    @property
    def svg(self) -> str: ...
    def save(self, path: _Path) -> None: ...
    def _repr_svg_(self) -> str: ...

@final
class Fit:
    """A fitted model, from `Store.fit`."""

    @property
    def ratings(self) -> pl.DataFrame: ...
    @property
    def summary(self) -> pl.DataFrame: ...
    @property
    def diagnostics(self) -> pl.DataFrame: ...
    def draws(self) -> pl.DataFrame: ...
    def to_arviz(self) -> Any: ...
    def plot(self, top: int = 20) -> Chart: ...
    def _repr_html_(self) -> str: ...

@final
class Store:
    """A folder of games. Each command is a method, its options are keywords, and its table is a polars frame."""

    def __new__(
        cls,
        path: _Path | None = None,
        *,
        config: _Path | Sequence[_Path] | None = None,
        set: dict[str, Any] | Sequence[str] | None = None,
        no_cache: bool = False,
    ) -> Store: ...
    def __getnewargs_ex__(self) -> tuple[tuple[Path], dict[str, Any]]: ...
    @property
    def path(self) -> Path: ...
    def config(self) -> str: ...
    def ingest(
        self,
        *inputs: _Table | Sequence[_Table],
        no_corrections: bool = False,
        no_repairs: bool = False,
        strict: bool = False,
    ) -> pl.DataFrame: ...
    def refresh(
        self,
        seasons: str | int | None = None,
        *,
        league: str | None = None,
        source: _Source | None = None,
        mirror: str | None = None,
        recheck: bool = False,
        strict: bool = False,
    ) -> pl.DataFrame: ...
    def fetch(
        self,
        seasons: str | int | None = None,
        *,
        league: str | None = None,
        source: _Source | None = None,
        mirror: str | None = None,
        recheck: bool = False,
    ) -> pl.DataFrame: ...
    def sources(self) -> pl.DataFrame: ...
    def forget(self, *what: _Path | int | Sequence[_Path | int]) -> pl.DataFrame: ...
    def verify(self, *, repair: bool = False) -> pl.DataFrame: ...
    def rules(self, *, change: bool = False, reset: bool = False) -> pl.DataFrame: ...
    def audit(
        self,
        *,
        report: Literal["seasons", "games", "missing"] = "seasons",
        game: str | int | None = None,
        strict: bool = False,
        **selection: Unpack[_Selection],
    ) -> pl.DataFrame: ...
    def publish(
        self,
        out: _Path | None = None,
        *,
        check: bool = False,
        ratings_dir: _Path | None = None,
        lines: _Path | None = None,
        only: Sequence[str] | None = None,
        no_site: bool = False,
        to: _Date | None = None,
        allow_less_data: bool = False,
    ) -> str: ...
    def demo(
        self, out: _Path = ..., *, years: int = 3, seed: int = 1, raw_only: bool = False
    ) -> pl.DataFrame | None: ...
    def tables(self) -> list[str]: ...
    def table(self, name: str, **selection: Unpack[_Selection]) -> pl.DataFrame: ...
    def sql(self, query: str) -> pl.DataFrame: ...
    def design(self, *, target: _Target = "points", **selection: Unpack[_Filters]) -> Design: ...
    def fit(
        self,
        model: str = "hier",
        *,
        prior: _Table | None = None,
        target: _Target = "points",
        sort: Literal["net", "net_low", "offense", "defense"] = "net",
        top: int | None = None,
        min_possessions: int = 0,
        min_minutes: float = 0.0,
        draws_out: _Path | None = None,
        seed: int = 1,
        **selection: Unpack[_Breakdown],
    ) -> Fit: ...
    def compare(
        self,
        player: _Player,
        other: _Player,
        *,
        model: str = "hier",
        prior: _Table | None = None,
        seed: int = 1,
        **selection: Unpack[_Selection],
    ) -> pl.DataFrame: ...
    def player(
        self,
        player: _Player,
        *,
        with_: _Players | None = None,
        all_played: bool = False,
        report: Literal["career", "on-off"] | None = None,
        **selection: Unpack[_Breakdown],
    ) -> pl.DataFrame: ...
    def history(
        self,
        player: _Players | None = None,
        *,
        report: Literal["days", "movers"] | None = None,
        top: int | None = None,
        **selection: Unpack[_Selection],
    ) -> pl.DataFrame: ...
    def predict(
        self,
        *,
        date: _Date | None = None,
        home: str | None = None,
        away: str | None = None,
        neutral: bool = False,
        rosters: _Rosters = "last",
        out: _Players | None = None,
        ratings: _Table | None = None,
        model: str = "forecast",
        report: Literal["games", "minutes"] = "games",
        **selection: Unpack[_Selection],
    ) -> pl.DataFrame: ...
    def lineups(
        self,
        *,
        size: int = 5,
        team: str | None = None,
        on: _Players | None = None,
        off: _Players | None = None,
        min_minutes: float = 0.0,
        sort: str = "estimate",
        top: int | None = None,
        compare: Sequence[_Players] | None = None,
        model: str = "hier",
        prior: _Table | None = None,
        ratings: _Table | None = None,
        seed: int = 1,
        **selection: Unpack[_Breakdown],
    ) -> pl.DataFrame: ...
    def matchup(
        self,
        first: _Players,
        second: _Players,
        *,
        home: bool = False,
        model: str = "hier",
        prior: _Table | None = None,
        ratings: _Table | None = None,
        seed: int = 1,
        **selection: Unpack[_Selection],
    ) -> pl.DataFrame: ...
    def shots(
        self,
        *,
        team: str | None = None,
        on: _Players | None = None,
        off: _Players | None = None,
        player: _Player | None = None,
        **selection: Unpack[_Breakdown],
    ) -> pl.DataFrame: ...
    def plot_game(self, game: str | int) -> Chart: ...
    def evaluate(
        self,
        models: str
        | _ModelFunction
        | Sequence[str | _ModelFunction]
        | Mapping[str, _Table | _ModelFunction]
        | None = None,
        *,
        protocol: Literal["known", "all", "daily"] = "known",
        baseline: str | None = None,
        ratings: Mapping[str, _Table] | None = None,
        scale: Mapping[str, float | Literal["earlier"]] | None = None,
        rates_everyone: Sequence[str] | None = None,
        replacement_for_all: bool = False,
        split: _Date | None = None,
        rosters: _Rosters | None = None,
        lines: _Table | None = None,
        every: int | None = None,
        report: Literal["scores", "pairs", "teams", "lineups", "games", "calibration"] = "scores",
        team: str | None = None,
        seed: int = 1,
        **selection: Unpack[_Selection],
    ) -> pl.DataFrame: ...

def plot_ratings(ratings: _Frame) -> Chart: ...
def plot_history(history: _Frame) -> Chart: ...
def plot_comparison(scores: _Frame, measure: str | None = None) -> Chart: ...
def run_command(arguments: Sequence[str]) -> int: ...
def set_library_path(path: _Path) -> None: ...
