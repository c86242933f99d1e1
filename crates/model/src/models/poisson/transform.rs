//! The sampler's parameterization of a factor θ: z = 3(∛θ − 1).
//!
//! The cube root of a gamma variable is much closer to normal than its logarithm (Wilson and
//! Hilferty). The skewness of the logarithm accumulates over players, and would cause a third of
//! the proposals to be rejected in a fit of ten seasons.

/// Below this cube root, log θ is extended linearly in z, so that every z maps to a positive θ.
const MIN_CUBE_ROOT: f64 = 1.0 / 3.0;

/// A factor θ or δ, with the derivative of its transform.
#[derive(Clone, Copy)]
pub(super) struct TransformedFactor {
    /// log θ.
    pub log_value: f64,
    /// dz / d log θ, which equals ∛θ above [`MIN_CUBE_ROOT`].
    pub derivative: f64,
    log_derivative: f64,
}

impl TransformedFactor {
    /// Applies the inverse transform to `z`.
    pub fn from_z(z: f64) -> Self {
        let unclamped_root = 1.0 + z / 3.0;
        let root = unclamped_root.max(MIN_CUBE_ROOT);
        let log_root = root.ln();
        Self {
            log_value: 3.0 * (log_root + (unclamped_root - root) / root),
            derivative: root,
            log_derivative: log_root,
        }
    }

    /// Returns θ.
    pub fn value(self) -> f64 {
        if self.derivative > MIN_CUBE_ROOT {
            self.derivative.powi(3)
        } else {
            self.log_value.exp()
        }
    }

    /// Returns log(d log θ / dz), which converts a log-density of log θ to a log-density of z.
    pub fn compute_log_jacobian(self) -> f64 {
        -self.log_derivative
    }

    /// Converts the gradient of a log-density of log θ to the gradient of the log-density of z.
    pub fn transform_gradient(self, log_scale_gradient: f64) -> f64 {
        let jacobian_term = if self.derivative > MIN_CUBE_ROOT {
            1.0 / 3.0
        } else {
            0.0
        };
        (log_scale_gradient - jacobian_term) / self.derivative
    }
}

/// Computes z for `factor`.
pub(super) fn transform_factor(factor: f64) -> f64 {
    let root = factor.cbrt().max(MIN_CUBE_ROOT);
    3.0 * (root - 1.0) + root * (factor.ln() - 3.0 * root.ln())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transform_round_trips_and_jacobian_matches_finite_difference() {
        let step = 1e-6;
        for z in [-7.0, -3.0, -2.1, -1.9, -0.05, 0.0, 0.3, 4.0] {
            let factor = TransformedFactor::from_z(z);
            assert!(
                (transform_factor(factor.value()) - z).abs() < 1e-12,
                "z = {z}"
            );
            assert!(
                (factor.value().ln() - factor.log_value).abs() < 1e-12,
                "z = {z}"
            );
            let upper = TransformedFactor::from_z(z + step).log_value;
            let lower = TransformedFactor::from_z(z - step).log_value;
            let slope = (upper - lower) / (2.0 * step);
            assert!(
                (slope.ln() - factor.compute_log_jacobian()).abs() < 1e-6,
                "z = {z}"
            );
        }
    }
}
