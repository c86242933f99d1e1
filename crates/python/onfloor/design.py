"""The design matrix."""

# Large packages are imported lazily, to keep the start-up time of the command low.
from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    import polars as pl
    from numpy.typing import NDArray
    from scipy.sparse import csr_matrix


class Design:
    """A row for each side of each stint. `y` is about a mean for each venue, plus `X @ ratings`."""

    X: csr_matrix
    """A column for each player's offence, and then for each player's defence. A row has five 1s and five -1s."""
    y: NDArray[np.float64]
    """The offence's points per 100 possessions, or the equivalent rate for another target."""
    weights: NDArray[np.float64]
    """Each row's possessions, or its shots or rebounds for those targets."""
    squares: NDArray[np.float64]
    """The sum of the squared deviations of those from `y`, which a model of single possessions needs."""
    home: NDArray[np.bool_]
    """Whether the offence is at home."""
    game: NDArray[np.int32]
    """Each row's index in `games`, for holding out whole games."""
    players: pl.DataFrame
    """A row for each player, in the order of the columns."""
    games: pl.DataFrame
    """A row for each game."""

    def __repr__(self) -> str:
        return f"<onfloor.Design: {len(self.y)} rows, {len(self.players)} players, {len(self.games)} games>"


def assemble_design(rows: pl.DataFrame, entries: pl.DataFrame, players: pl.DataFrame, games: pl.DataFrame) -> Design:
    """Converts the extension module's tables to a `Design`."""
    import numpy as np
    from scipy.sparse import csr_matrix

    design = Design()
    row_offsets = np.arange(0, len(entries) + 1, 10, dtype=np.int32)
    values = np.tile(np.repeat([1.0, -1.0], 5), len(rows))
    columns = entries["column"].to_numpy(writable=True)
    design.X = csr_matrix((values, columns, row_offsets), shape=(len(rows), 2 * len(players)))
    design.y, design.weights, design.squares, design.home, design.game = (
        rows[name].to_numpy(writable=True) for name in ("y", "weight", "squares", "home", "game")
    )
    design.players = players
    design.games = games
    return design
