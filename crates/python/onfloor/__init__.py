"""Verified basketball lineups, adjusted plus-minus models, and a fair way to compare them.

Everything starts from a `Store`::

    store = onfloor.Store("onfloor-store")
    store.refresh(seasons="2021-22..2022-23")
    store.fit("hier", seasons="2022-23").ratings
"""

from onfloor import _fork, _native  # noqa: F401 (_fork must be imported before a fork)
from onfloor._native import Chart, Fit, Store, plot_comparison, plot_history, plot_ratings
from onfloor.design import Design
from onfloor.errors import (
    CheckError,
    InputError,
    ModelError,
    NetworkError,
    NoDataError,
    OnfloorError,
    OnfloorWarning,
    StoreError,
    WrongCallError,
)

__all__ = [
    "Chart",
    "CheckError",
    "Design",
    "Fit",
    "InputError",
    "ModelError",
    "NetworkError",
    "NoDataError",
    "OnfloorError",
    "OnfloorWarning",
    "Store",
    "StoreError",
    "WrongCallError",
    "plot_comparison",
    "plot_history",
    "plot_ratings",
]
__version__ = _native.VERSION

_native.set_library_path(_native.__file__)
