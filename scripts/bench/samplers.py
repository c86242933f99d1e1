"""Benchmarks effective draws per CPU second, and cross-validated ridge, against common Python tools."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import arviz
import numba
import numpy as np
import nutpie
import polars as pl
import pymc as pm
import pytensor.sparse
from scipy import linalg, sparse
from sklearn.linear_model import Ridge
from threadpoolctl import threadpool_limits

from common import design
from common.cli import CliStore
from common.design import FloatArray, MatchupDesign
from common.docs import format_table

SEASON = "2009-10"
PENALTIES = [250, 350, 500, 700, 1000, 1400, 2000, 2800, 4000, 5600, 8000, 11000, 16000, 32000]
FOLD_COUNT = 5


class SamplerMeasurement(NamedTuple):
    min_ess: float
    cpu_seconds: float


def compute_min_ess(draws: FloatArray) -> float:
    """Returns the smallest bulk or tail ESS in `draws`, whose shape is chains by draws by parameters."""
    posterior = arviz.convert_to_dataset(draws)
    return min(float(arviz.ess(posterior, method=method)["x"].min()) for method in ("bulk", "tail"))


def measure_onfloor(store: CliStore, model: str, temp_directory: Path) -> SamplerMeasurement:
    """Measures the entire command, including reading the store, warm-up and diagnostics."""
    command = f"fit --model {model} --seasons {SEASON} --no-cache"
    draws_path = temp_directory / "draws.parquet"
    store.run(command, "--draws-out", draws_path)
    draws = pl.read_parquet(draws_path)
    values = draws.drop("chain", "draw").to_numpy().reshape(draws["chain"].n_unique(), -1, draws.width - 2)
    return SamplerMeasurement(compute_min_ess(values), sorted(store.run(command).cpu_seconds for _ in range(3))[1])


def measure_nutpie(model: Any) -> SamplerMeasurement:
    compiled = nutpie.compile_pymc_model(model)
    start_time = time.process_time()
    posterior = nutpie.sample(compiled, chains=2, draws=1000, seed=1, progress_bar=False).posterior
    cpu_seconds = time.process_time() - start_time
    values = [posterior[variable.name].values.reshape(2, 1000, -1) for variable in model.free_RVs]
    return SamplerMeasurement(compute_min_ess(np.concatenate(values, axis=2)), cpu_seconds)


def sum_player_effects(matchups: MatchupDesign, effects: Any) -> Any:
    matrix = pytensor.sparse.as_sparse_variable(matchups.build_matrix())
    return pytensor.sparse.structured_dot(matrix, effects[:, None])[:, 0]


def compute_baseline_points(matchups: MatchupDesign) -> FloatArray:
    """Returns each row's expected points at the league's home or away scoring rate."""
    is_home = matchups.offense_home == 1
    home_rate, away_rate = (matchups.points[mask].sum() / matchups.weights[mask].sum() for mask in (is_home, ~is_home))
    return np.asarray(np.where(is_home, home_rate, away_rate) * matchups.weights)


def measure_nutpie_poisson(matchups: MatchupDesign) -> SamplerMeasurement:
    with pm.Model() as model:
        alpha = pm.math.exp(pm.Uniform("log_alpha", 0, math.log(1e6), shape=(2, 1)))
        factors = pm.Gamma("factors", alpha, alpha, shape=(2, len(matchups.player_ids)))
        log_rate = sum_player_effects(matchups, pm.math.log(factors).ravel())
        expected_points = compute_baseline_points(matchups) * pm.math.exp(log_rate)
        pm.Potential("points", (matchups.points * log_rate - expected_points).sum())
    return measure_nutpie(model)


def measure_nutpie_hier(matchups: MatchupDesign) -> SamplerMeasurement:
    with pm.Model() as model:
        effect_sd = pm.Uniform("effect_sd", 0, 1, shape=(2, 1))
        log_noise_sd = pm.Flat("log_noise_sd")
        effects = effect_sd * pm.Normal("effects", shape=(2, len(matchups.player_ids)))
        baseline = pm.Flat("intercept") + pm.Flat("home") * matchups.offense_home
        mean = baseline + sum_player_effects(matchups, effects.ravel())
        squared_error = matchups.frame["squares"].sum() + (mean * (matchups.weights * mean - 2 * matchups.points)).sum()
        log_normalizer = -matchups.weights.sum() * log_noise_sd
        pm.Potential("points", log_normalizer - squared_error / 2 * pm.math.exp(-2 * log_noise_sd))
    return measure_nutpie(model)


def run_gibbs_chain(
    column_offsets: Any, row_indices: Any, points: FloatArray, expected_points: FloatArray, sweep_count: int, seed: int
) -> FloatArray:
    """Runs the paper's sampler on a CSC design matrix, updating each row's `expected_points` in place."""
    np.random.seed(seed)
    player_count = len(points) // 2
    factors = np.ones(2 * player_count)
    alphas = np.full(2, 500.0)
    draws = np.empty((sweep_count, 2 * player_count + 2))
    for sweep in range(sweep_count):
        for column in range(2 * player_count):
            rows = row_indices[column_offsets[column] : column_offsets[column + 1]]
            alpha = alphas[column // player_count]
            total = 0.0
            for row in rows:
                total += expected_points[row]
            ratio = np.random.gamma(alpha + points[column], 1 / (alpha + total / factors[column])) / factors[column]
            factors[column] *= ratio
            for row in rows:
                expected_points[row] *= ratio
        for phase in range(2):
            phase_factors = factors[phase * player_count : (phase + 1) * player_count]
            sufficient_statistic = (np.log(phase_factors) - phase_factors).sum()
            current = alphas[phase]
            proposal = current * math.exp(0.15 * np.random.normal())
            log_normalizer_ratio = player_count * (
                proposal * math.log(proposal)
                - math.lgamma(proposal)
                - current * math.log(current)
                + math.lgamma(current)
            )
            log_acceptance = log_normalizer_ratio + (proposal - current) * sufficient_statistic
            if 1 < proposal < 1e6 and math.log(np.random.random()) < log_acceptance:
                alphas[phase] = proposal
        draws[sweep, :2] = alphas
        draws[sweep, 2:] = factors
    return draws


def measure_numba_poisson(matchups: MatchupDesign) -> SamplerMeasurement:
    matrix = matchups.build_matrix().tocsc()
    compiled_chain = numba.njit(fastmath=True)(run_gibbs_chain)

    def sample_chain(sweep_count: int, seed: int) -> FloatArray:
        points = matrix.T @ matchups.points
        baseline_points = compute_baseline_points(matchups)
        return np.asarray(compiled_chain(matrix.indptr, matrix.indices, points, baseline_points, sweep_count, seed))

    sample_chain(1, 0)  # Compiles the function before the timing starts.
    start_time = time.process_time()
    draws = np.stack([sample_chain(5500, seed)[500:] for seed in range(4)])
    cpu_seconds = time.process_time() - start_time
    return SamplerMeasurement(compute_min_ess(draws), cpu_seconds)


RidgeSolver = Callable[[Any, FloatArray, FloatArray, list[int]], list[FloatArray]]


def solve_with_scipy(matrix: Any, points: FloatArray, weights: FloatArray, penalties: list[int]) -> list[FloatArray]:
    gram = (matrix.T.multiply(weights) @ matrix).toarray()
    rhs = matrix.T @ points
    unit_penalty = np.diag(np.r_[np.ones(len(rhs) - 2), 0, 0])
    factorizations = (linalg.cho_factor(gram + penalty * unit_penalty, check_finite=False) for penalty in penalties)
    return [linalg.cho_solve(factorization, rhs) for factorization in factorizations]


def solve_with_sklearn(matrix: Any, points: FloatArray, weights: FloatArray, penalties: list[int]) -> list[FloatArray]:
    fits = (Ridge(penalty, solver="sparse_cg").fit(matrix[:, :-1], points / weights, weights) for penalty in penalties)
    return [np.r_[fit.coef_, fit.intercept_] for fit in fits]


def cross_validate_ridge(matchups: MatchupDesign, solve: RidgeSolver) -> tuple[int, float]:
    """Returns the selected penalty and the CPU seconds, excluding the construction of the design matrix."""
    points = matchups.points
    weights = matchups.weights
    matrix = sparse.hstack([matchups.build_matrix(), matchups.offense_home[:, None], np.ones((len(points), 1))]).tocsr()
    folds = (matchups.frame["game_id"].rank("dense").to_numpy() - 1) % FOLD_COUNT
    start_time = time.process_time()
    errors = np.zeros(len(PENALTIES))
    for fold in range(FOLD_COUNT):
        holdout = folds == fold
        predictions = (
            matrix[holdout] @ np.array(solve(matrix[~holdout], points[~holdout], weights[~holdout], PENALTIES)).T
        )
        errors += weights[holdout] @ predictions**2 - 2 * points[holdout] @ predictions
    penalty = PENALTIES[errors.argmin()]
    solve(matrix, points, weights, [penalty])
    return penalty, time.process_time() - start_time


def benchmark_samplers(data_directory: Path, temp_directory: Path) -> str:
    store = CliStore(temp_directory / "store").ingest(*data_directory.glob("basketballgeek/2009*"))
    minute_design = design.build_minute_design(store, SEASON)
    peers: dict[str, dict[str, Callable[[], SamplerMeasurement]]] = {
        "poisson": {
            "Numba, single-site Gibbs": lambda: measure_numba_poisson(minute_design),
            "nutpie": lambda: measure_nutpie_poisson(minute_design),
        },
        "hier": {"nutpie": lambda: measure_nutpie_hier(design.build_possession_design(store, SEASON))},
    }
    rows = []
    for model, samplers in peers.items():
        baseline = measure_onfloor(store, model, temp_directory)
        measurements = {"onfloor": baseline} | {tool: measure() for tool, measure in samplers.items()}
        for tool, (ess, seconds) in measurements.items():
            speedup = baseline.min_ess / baseline.cpu_seconds * seconds / ess
            rows.append([f"`{model}`", tool, f"{seconds:.2f}", f"{ess:.0f}", f"{ess / seconds:.1f}", f"{speedup:.0f}"])
            print(rows[-1], flush=True)

    command = f"fit --model ridge --seasons {SEASON} --no-cache"
    game_design = design.build_possession_design(store, SEASON, "game_id")
    onfloor_seconds = sorted(store.run(command).cpu_seconds for _ in range(5))[2]
    rows.append(["`ridge`", "onfloor", f"{onfloor_seconds:.2f}", "", "", "1"])
    with threadpool_limits(1):
        for tool, solve in (("SciPy, Cholesky", solve_with_scipy), ("scikit-learn, sparse CG", solve_with_sklearn)):
            penalty, seconds = cross_validate_ridge(game_design, solve)
            assert penalty == store.query_summary(command)["penalty"][0]
            rows.append(["`ridge`", tool, f"{seconds:.2f}", "", "", f"{seconds / onfloor_seconds:.1f}"])
    return format_table(["Model", "Tool", "CPU s", "Smallest ESS", "ESS per CPU s", "onfloor is faster by"], rows)
