"""Exponentially weighted means, Bayesian linear regression and the allocation of minutes."""

from collections.abc import Sequence

import numpy as np

from reference_forecast.games import FloatArray


class Ewma:
    """A weighted mean whose weights halve every `half_life` games."""

    def __init__(self, half_life: float, shape: int | tuple[int, ...] = ()) -> None:
        self.decay_factor = 0.5 ** (1 / half_life)
        self.weighted_sum = np.zeros(shape)
        self.weight = 0.0

    def scale_weights(self, factor: float) -> None:
        self.weighted_sum = self.weighted_sum * factor
        self.weight *= factor

    def apply_decay(self, game_count: float) -> None:
        self.scale_weights(self.decay_factor**game_count)

    def add_observation(self, weighted_value: FloatArray | float, weight: float) -> None:
        self.weighted_sum = self.weighted_sum + weighted_value
        self.weight += weight

    def add_game(self, weighted_value: float, weight: float = 1) -> None:
        """Decays the mean by one game, and then adds the observation."""
        self.apply_decay(1)
        self.add_observation(weighted_value, weight)

    def get_mean(self) -> FloatArray:
        return self.weighted_sum / (self.weight or 1)

    def get_shrunk_mean(self, prior_mean: float, prior_weight: float) -> float:
        return float((self.weighted_sum + prior_mean * prior_weight) / (self.weight + prior_weight))


class BayesianRegression:
    """Linear regression with independent normal priors. Only `update_coefficients` changes `coefficients`."""

    def __init__(self, prior_means: Sequence[float], prior_sds: Sequence[float]) -> None:
        self.coefficients = np.array(prior_means)
        self.design_blocks = [np.diag(1 / np.array(prior_sds))]
        self.target_blocks = [self.coefficients / prior_sds]

    def add_observations(self, design: FloatArray, targets: FloatArray | float, noise_sd: float) -> None:
        self.design_blocks.append(np.atleast_2d(design) / noise_sd)
        self.target_blocks.append(np.atleast_1d(targets) / noise_sd)

    def update_coefficients(self) -> None:
        design = np.concatenate(self.design_blocks)
        targets = np.concatenate(self.target_blocks)
        self.coefficients = np.linalg.solve(design.T @ design, design.T @ targets)


def allocate_minute_shares(play_probabilities: FloatArray, raw_shares: FloatArray) -> FloatArray:
    """Returns `play_probabilities * max(raw_shares + c * (1 - raw_shares), 0)`, for the c at which they sum to 5.

    The sum is increasing and piecewise linear in c, with a breakpoint wherever a share becomes positive.
    """
    if not len(raw_shares):
        return raw_shares
    breakpoints = np.append(np.sort(-raw_shares / (1 - raw_shares)), 1)
    totals = np.maximum(raw_shares + breakpoints[:, None] * (1 - raw_shares), 0) @ play_probabilities
    adjustment = np.interp(5, totals, breakpoints)
    return np.asarray(play_probabilities * np.maximum(raw_shares + adjustment * (1 - raw_shares), 0))
