"""Converts a table of draws to ArviZ's format."""

from typing import Any

import polars as pl

try:
    import arviz
    import xarray
except ImportError as error:
    raise ImportError("to_arviz needs ArviZ: pip install arviz") from error

RATING_COMPONENTS = ("offense", "defense", "net")


def convert_draws(draws: pl.DataFrame, ratings: pl.DataFrame) -> Any:
    players = ratings.filter(pl.format("net_{}", "player_id").is_in(draws.columns)).sort("player_id")
    name = pl.col("player")
    ids = players["player_id"].to_list()
    labels = players.select(
        pl.when(name.is_duplicated()).then(pl.format("{} ({})", name, "player_id")).otherwise(name)
    ).to_series()
    chain_count = draws["chain"].n_unique()
    shape = (chain_count, len(draws) // chain_count)

    variables: dict[str, Any] = {}
    player_columns = {
        component: [f"{component}_{player}" for player in ids]
        for component in RATING_COMPONENTS
        if f"{component}_{ids[0]}" in draws.columns
    }
    for component, columns in player_columns.items():
        variables[component] = (("chain", "draw", "player"), draws.select(columns).to_numpy().reshape(*shape, -1))
    for column in draws.drop("chain", "draw", *sum(player_columns.values(), [])):
        variables[column.name] = (("chain", "draw"), column.to_numpy().reshape(shape))
    coordinates = {"chain": range(chain_count), "draw": range(shape[1]), "player": labels.to_list()}
    posterior = xarray.Dataset(variables, coordinates | {"player_id": ("player", ids)})
    # From version 1 on, ArviZ uses xarray's DataTree.
    if arviz.__version__.startswith("0."):
        return arviz.InferenceData(posterior=posterior)
    return xarray.DataTree.from_dict({"posterior": posterior})
