//! The multi-shift conjugate gradient method, which solves one system for many ridge penalties.

use super::vector::dot;

/// The relative residual norm at which a system is solved. Cross-validation only ranks the
/// penalties; the selected one is then solved exactly.
const TOLERANCE: f64 = 1e-5;

/// Solves `(A + shift · I) x = rhs` for each of `shifts`, which must be ascending. `multiply`
/// computes the product of A and a vector.
///
/// The systems share one Krylov subspace, and each residual is a multiple ζ of the first system's,
/// so all of them together need only the matrix products of the first.
pub(crate) fn solve_shifted_systems(
    multiply: impl Fn(&[f64]) -> Vec<f64>,
    rhs: &[f64],
    shifts: &[f64],
) -> Vec<Vec<f64>> {
    let mut solutions = vec![vec![0.0; rhs.len()]; shifts.len()];
    let mut directions = vec![rhs.to_vec(); shifts.len()];
    // Each system's ζ in the previous and the current iteration.
    let mut zetas = vec![(1.0, 1.0); shifts.len()];
    let mut residual = rhs.to_vec();
    let mut squared_norm = dot(rhs, rhs);
    let threshold = squared_norm * TOLERANCE * TOLERANCE;
    let mut previous_alpha = 1.0;
    let mut previous_beta = 0.0;
    for _ in 0..4 * rhs.len() {
        if squared_norm <= threshold {
            break;
        }
        let mut product = multiply(&directions[0]);
        for (entry, direction) in product.iter_mut().zip(&directions[0]) {
            *entry += shifts[0] * direction;
        }
        let alpha = squared_norm / dot(&directions[0], &product);
        for (entry, product) in residual.iter_mut().zip(&product) {
            *entry -= alpha * product;
        }
        let beta = dot(&residual, &residual) / squared_norm;
        for (index, shift) in shifts.iter().enumerate() {
            let (previous_zeta, zeta) = zetas[index];
            if zeta * zeta * squared_norm <= threshold {
                continue;
            }
            let ratio = previous_zeta * previous_alpha
                / (alpha * previous_beta * (previous_zeta - zeta)
                    + previous_zeta * previous_alpha * (1.0 + alpha * (shift - shifts[0])));
            let entries = solutions[index]
                .iter_mut()
                .zip(&mut directions[index])
                .zip(&residual);
            for ((solution, direction), residual) in entries {
                *solution += alpha * ratio * *direction;
                *direction = zeta * ratio * residual + beta * ratio * ratio * *direction;
            }
            zetas[index] = (zeta, zeta * ratio);
        }
        squared_norm *= beta;
        previous_alpha = alpha;
        previous_beta = beta;
    }
    solutions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solutions_of_diagonal_system_match_closed_form() {
        let diagonal: Vec<f64> = (0..50).map(|index| f64::from(index * index)).collect();
        let multiply = |vector: &[f64]| {
            vector
                .iter()
                .zip(&diagonal)
                .map(|(value, entry)| value * entry)
                .collect()
        };
        let shifts = [1.0, 30.0, 5000.0];
        let solutions = solve_shifted_systems(multiply, &[1.0; 50], &shifts);
        for (solution, shift) in solutions.iter().zip(shifts) {
            for (value, entry) in solution.iter().zip(&diagonal) {
                assert!((value * (entry + shift) - 1.0).abs() < 1e-4);
            }
        }
    }
}
