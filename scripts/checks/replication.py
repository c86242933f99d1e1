"""Compares onfloor with Parker's and Niemi's published results, on the unrepaired Basketball Geek files."""

import numpy as np
import polars as pl

from checks.context import CheckContext
from checks.support import stack_sides
from common.cli import REPOSITORY_ROOT
from common.docs import format_table

REPLICATION_PAGE = "docs/replication.md"
POISSON_COMMAND = "fit --model poisson --seasons 2009-10"
# Parker's mean absolute errors of offense, defense and net rating.
PARKER_MAE = {"2007-08": (4.7, 3.6, 6.0), "2008-09": (4.0, 5.0, 7.2)}
# Parker's predicted and actual net ratings.
PARKER_TEAMS = {("2007-08", "BOS"): (22.6, 10.5), ("2008-09", "MEM"): (-22.5, -10.0), ("2008-09", "CHI"): (15.0, -5.0)}
LAKERS_LINEUP = ["Derek Fisher", "Kobe Bryant", "Ron Artest", "Pau Gasol", "Andrew Bynum"]
PAPER_SPELLINGS = {"Wes Matthews": "Wesley Matthews", "Luc Mbah a Moute": "Luc Richard Mbah a Moute"}
ONFLOOR_COLOR = "#1f5fa8"
PAPER_COLOR = "#c8501e"


def format_interval(mean: float, low: float, high: float, decimals: int = 1) -> str:
    return f"{mean:.{decimals}f} ({low:.{decimals}f} to {high:.{decimals}f})"


def check_parker_retrodiction(context: CheckContext) -> None:
    store = context.unrepaired_geek_store
    command = "eval --models apm,hier --seasons 2007-08..2009-10"
    scores = store.query_frame(command)
    rows = []
    for season in ("2007-08", "2008-09", "2009-10"):
        apm, hier = (scores.filter(season=season, model=model) for model in ("apm", "hier"))
        cells = [PARKER_MAE.get(season, ()), apm["mae"], hier["mae"], [apm["rmse"][2], hier["rmse"][2]]]
        rows.append([season, *(" / ".join(f"{error:.1f}" for error in errors) for errors in cells)])
        assert hier["mae"][2] < apm["mae"][2] and hier["rmse"][2] < apm["rmse"][2]
        assert season not in PARKER_MAE or abs(apm["mae"][2] - PARKER_MAE[season][2]) <= 1.0
    header = ["Season", "`apm` MAE, Parker", "`apm` MAE, onfloor", "`hier` MAE, onfloor", "Net RMSE, `apm` / `hier`"]
    context.sync_table(REPLICATION_PAGE, "parker", format_table(header, rows))

    teams = store.query_frame(f"{command} --report teams").filter(model="apm")
    rows = []
    for (season, team), (predicted, actual) in PARKER_TEAMS.items():
        row = teams.filter(season=season, team=team).row(0, named=True)
        onfloor_cell = f"{row['predicted_net']:.1f}, {row['actual_net']:.1f}"
        rows.append([f"{team} {season}", f"{predicted}, {actual}", onfloor_cell, row["possessions"]])
    header = ["Team", "Parker: predicted, actual", "onfloor", "Possessions"]
    context.sync_table(REPLICATION_PAGE, "teams", format_table(header, rows))


def check_niemi_model(context: CheckContext) -> None:
    store = context.unrepaired_geek_store
    summary = store.query_summary(POISSON_COMMAND)
    estimates = {name: value for name, (value, _, _) in summary.items()}
    ratings = store.query_frame(f"{POISSON_COMMAND} --sort net_low").with_row_index("onfloor_rank", 1)
    ratings = ratings.with_columns(pl.col("player").replace(PAPER_SPELLINGS))
    reference = pl.read_csv(context.data_directory / "reference/poisson_posterior_2009-10.csv")
    compared = ratings.join(reference, on="player")
    correlation = np.corrcoef(compared["net"], compared["net_right"])[0, 1]
    assert len(compared) >= 430 and correlation >= 0.995
    # The files spell Wesley Matthews in two ways, which the paper counts as two players.
    assert estimates["players"] == 442 and len(reference.filter(pl.col("player").str.contains("^Wes.* Matthews"))) == 2
    assert [round(estimates["H"], 2), round(estimates["A"], 2), round(estimates["G"], 1)] == [2.11, 2.05, 99.8]
    assert 710 < estimates["alpha_offense"] < 1180 < estimates["alpha_defense"] < 2090

    paper = pl.read_csv(context.data_directory / "reference/niemi_2010_table2.csv")
    paper = paper.join(ratings, on="player").sort("rank")
    is_laker = pl.col("player").is_in(LAKERS_LINEUP)
    lakers = paper.filter(is_laker)
    lineup_ids = store.read_players().filter(is_laker)["player_id"].sort().to_list()
    stints = store.read_regular_season("stints", "2009-10")
    lineup_stints = stack_sides(stints).filter(pl.col("players") == lineup_ids)
    margin = float(lineup_stints["margin"].sum())
    minutes = float(lineup_stints["seconds"].sum()) / 60
    rows: list[list[object]] = [
        ["Players", 443, int(estimates["players"])],
        ["Stints", "about 32,000", f"{len(stints):,}"],
        ["H, A", "2.11, 2.05", f"{estimates['H']:.2f}, {estimates['A']:.2f}"],
        ["G", 99.8, f"{estimates['G']:.1f}"],
        ["αθ", "300 to 400", format_interval(*summary["alpha_offense"], 0)],
        ["αδ", "300 to 400", format_interval(*summary["alpha_defense"], 0)],
        ["A new player's net rating", None, format_interval(*summary["new_player_net"])],
        [
            f"The Lakers' five, summed; together they were {48 * margin / minutes:+.1f} in {minutes:.0f} minutes",
            f"{lakers['pm'].sum():.1f}",
            f"{lakers['net'].sum():.1f}",
        ],
        [
            f"Correlation of net ratings with an independent Gibbs sampler's ({len(compared)} players)",
            None,
            f"{correlation:.4f}",
        ],
    ]
    context.sync_table(REPLICATION_PAGE, "niemi", format_table(["", "Paper", "onfloor"], rows))

    rows = [
        [
            row["rank"],
            row["player"],
            format_interval(row["pm"], row["pm_lo"], row["pm_hi"]),
            row["onfloor_rank"],
            format_interval(row["net"], row["net_low"], row["net_high"]),
            f"{row['off']:.1f}, {-row['def']:.1f}",
            f"{row['offense']:.1f}, {row['defense']:.1f}",
        ]
        for row in paper.to_dicts()
    ]
    assert len(rows) == 50
    header = ["Paper: rank", "Player", "Paper: net", "onfloor: rank", "onfloor: net", "Paper: offence, defence"]
    context.sync_table(REPLICATION_PAGE, "table2", format_table([*header, "onfloor: offence, defence"], rows))
    rows = [
        [row["onfloor_rank"], row["player"], format_interval(row["net"], row["net_low"], row["net_high"])]
        for row in ratings[:10].to_dicts()
    ]
    context.sync_table(REPLICATION_PAGE, "leaders", format_table(["Rank", "Player", "Net"], rows))
    if context.write_docs:
        plot_posteriors(context)


def plot_posteriors(context: CheckContext) -> None:
    """Writes the counterpart of the paper's Figure 1."""
    import matplotlib.pyplot as plt

    draws_path = context.temp_directory / "draws.parquet"
    points_per_48 = context.unrepaired_geek_store.query_summary(f"{POISSON_COMMAND} --draws-out", draws_path)["G"][0]
    alphas = pl.read_parquet(draws_path).select("alpha_offense", "alpha_defense").to_numpy().T
    rng = np.random.default_rng(1)
    plot, panels = plt.subplots(2, 3, figsize=(10, 5), layout="constrained")
    for panel, draws, name in zip(panels[0], alphas, ("αθ", "αδ"), strict=False):
        panel.hist(draws, 40, color=ONFLOOR_COLOR, label="onfloor")
        panel.axvspan(300, 400, color=PAPER_COLOR, alpha=0.6, label="the paper's range")
        panel.set(title=f"Posterior of {name}", yticks=[])
    panels[0, 2].axis("off")
    panels[0, 2].legend(*panels[0, 0].get_legend_handles_labels(), loc="center", frameon=False)
    for alpha, color in ((np.tile(alphas, 25), ONFLOOR_COLOR), (np.full((2, 100_000), 350), PAPER_COLOR)):
        theta, delta = rng.gamma(alpha, 1 / alpha)
        ratings = {"offence": theta - 1, "defence": 1 - delta, "net": theta - delta}
        for panel, (name, values) in zip(panels[1], ratings.items(), strict=True):
            panel.hist(points_per_48 * values, 60, (-24, 24), histtype="step", color=color, linewidth=1.6)
            panel.set(title=f"A new player's {name}", xlabel="points per 48 minutes", yticks=[])
    plot.savefig(REPOSITORY_ROOT / "docs/images/niemi-figure-1.png", dpi=90)


CHECKS = [check_parker_retrodiction, check_niemi_model]
