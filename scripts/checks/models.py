"""Compares the batch models with NumPy and ArviZ, and fits every model to very small and very large samples."""

import numpy as np
import polars as pl

from checks.context import CheckContext, quick
from checks.support import assert_contains
from common import design, files
from common.design import FloatArray

SEASON = "2022-23"


def compute_max_difference(ratings: pl.DataFrame, expected_effects: FloatArray) -> float:
    """Returns the largest absolute difference, in points per possession, over the non-null `ratings`."""
    ratings = ratings.sort("player_id")
    actual_effects = np.concatenate([ratings["offense"].to_numpy(), -ratings["defense"].to_numpy()]) / 100
    assert np.isnan(actual_effects).mean() < 0.02
    return float(np.nanmax(np.abs(actual_effects - expected_effects)))


def check_apm_and_ridge_match_numpy(context: CheckContext) -> None:
    store = context.full_store
    matchups = design.build_possession_design(store, SEASON)
    player_count = len(matchups.player_ids)
    sqrt_weights = np.sqrt(matchups.weights)
    matrix = np.column_stack([matchups.build_matrix().toarray(), matchups.offense_home, np.ones(len(sqrt_weights))])
    matrix *= sqrt_weights[:, None]
    gram = matrix.T @ matrix
    rhs = matrix.T @ (matchups.points / sqrt_weights)

    inverse = np.linalg.pinv(gram[:-1, :-1], rcond=1e-12, hermitian=True)
    solution = inverse @ rhs[:-1]
    centering = np.eye(2 * player_count + 1)[:-1]
    for phase in (slice(0, player_count), slice(player_count, 2 * player_count)):
        centering[phase, phase] -= np.diag(gram)[phase] / np.diag(gram)[phase].sum()
    apm_ratings = store.query_frame(f"fit --model apm --seasons {SEASON}")
    apm_difference = compute_max_difference(apm_ratings, centering @ solution)
    degrees_of_freedom = matchups.weights.sum() - np.linalg.matrix_rank(inverse, hermitian=True)
    residual_variance = (float(matchups.frame["squares"].sum()) - solution @ rhs[:-1]) / degrees_of_freedom
    net_contrasts = centering[:player_count] - centering[player_count:]
    standard_errors = np.sqrt(residual_variance * ((net_contrasts @ inverse) * net_contrasts).sum(axis=1))
    assert np.nanmax(np.abs(apm_ratings.sort("player_id")["net_sd"].to_numpy() / 100 - standard_errors)) < 1e-6

    command = f"fit --model ridge --seasons {SEASON}"
    penalties = np.r_[np.full(2 * player_count, store.query_summary(command)["penalty"][0]), 0, 0]
    ridge_solution = np.linalg.solve(gram + np.diag(penalties), rhs)[:-2]
    ridge_difference = compute_max_difference(store.query_frame(command), ridge_solution)
    print(f"maximum differences: apm {apm_difference:.1e}, ridge {ridge_difference:.1e}")
    assert max(apm_difference, ridge_difference) < 1e-6


@quick
def check_rosenbaum_matches_numpy(context: CheckContext) -> None:
    store = context.full_store
    stints = store.read_regular_season("stints", SEASON)
    ratings = store.query_frame(f"fit --model rosenbaum --seasons {SEASON} --set rosenbaum.per_minute=true")
    qualified = ratings.filter(pl.col("minutes") >= 250).sort("player_id")
    matrix = np.ones((len(stints), len(qualified) + 1))
    for column_index, player_id in enumerate(qualified["player_id"]):
        home, away = (stints[f"{side}_players"].list.contains(player_id).to_numpy() for side in ("home", "away"))
        matrix[:, column_index] = home.astype(float) - away
    minutes = stints["seconds"].to_numpy() / 60
    margins = (stints["home_points"] - stints["away_points"]).to_numpy()
    solution = np.linalg.solve(matrix.T @ (matrix * minutes[:, None]), 48 * matrix.T @ margins)
    reference_net = ratings.filter(pl.col("minutes") < 250)["net"][0]
    assert np.abs(qualified["net"].to_numpy() - reference_net - solution[:-1]).max() < 1e-4


def check_diagnostics_match_arviz(context: CheckContext) -> None:
    import arviz  # The import takes seconds, which `--quick` should not pay.

    draws_path = context.temp_directory / "draws.parquet"
    for model in ("hier", "poisson"):
        command = f"fit --model {model} --seasons {SEASON} --report diagnostics --draws-out"
        actual = context.full_store.query_frame(command, draws_path)
        draws = pl.read_parquet(draws_path)
        shape = (draws["chain"].n_unique(), -1, len(actual))
        values = draws.select(actual["parameter"].to_list()).to_numpy().reshape(shape)
        posterior = arviz.convert_to_dataset(values)
        # ArviZ's quantile can round to just below a repeated draw, which excludes that draw. NumPy's does not.
        indicators = (1.0 * (values <= np.quantile(values, level, axis=(0, 1))) for level in (0.05, 0.95))
        lower_ess, upper_ess = (arviz.ess(arviz.convert_to_dataset(tail), method="mean") for tail in indicators)
        expected = {
            "r_hat": arviz.rhat(posterior)["x"],
            "ess_bulk": arviz.ess(posterior, method="bulk")["x"],
            "ess_tail": lower_ess.where(lower_ess < upper_ess, upper_ess)["x"],
            "mcse": arviz.mcse(posterior)["x"],
        }
        differences = {name: float(np.abs(actual[name].to_numpy() - expected[name].values).max()) for name in expected}
        print(model, len(actual), "parameters; maximum differences:", differences)
        assert max(differences.values()) < 1e-7
        assert expected["r_hat"].max() < 1.01
        assert min(expected["ess_bulk"].min(), expected["ess_tail"].min()) > 1000


def check_fits_are_valid_or_rejected_at_every_sample_size(context: CheckContext) -> None:
    game_path = context.temp_directory / "game.csv"
    files.read_v2_plays(context.get_v2_path(2022)).filter(GAME_ID="0022200001").write_csv(game_path)
    samples = [
        ("one game", context.get_store("one-game").ingest(game_path), ""),
        ("one week", context.full_store, "--from 2022-11-01 --to 2022-11-07"),
        ("ten seasons", context.full_store, "--seasons 2013-14..2022-23"),
    ]
    for label, store, selection in samples:
        for model in ("apm", "rosenbaum", "ridge", "hier", "poisson", "forecast"):
            result = store.run(f"fit --model {model} {selection} --format csv", expected_exit_code=None)
            messages = result.stderr.replace("\n", "; ")[:230]
            print(f"{label}, {model}: {result.seconds:.1f} s, exit code {result.exit_code}; {messages}")
            if result.exit_code:
                assert result.exit_code == 1 and label != "ten seasons"
                assert_contains(result.stderr, "too little data")
                continue
            ratings = pl.read_csv(result.stdout.encode(), infer_schema_length=None).drop_nulls("net")
            assert len(ratings) > 0 and ratings["net"].is_finite().all()
            assert ((ratings["net_low"] < ratings["net"]) & (ratings["net"] < ratings["net_high"])).all()
            if label == "one game":
                assert ratings.filter((pl.col("net_low") > 0) | (pl.col("net_high") < 0)).is_empty()


CHECKS = [
    check_apm_and_ridge_match_numpy,
    check_rosenbaum_matches_numpy,
    check_diagnostics_match_arviz,
    check_fits_are_valid_or_rejected_at_every_sample_size,
]
