//! Arithmetic on slices.

/// Computes the dot product of `left` and `right`, truncated to the shorter of the two.
///
/// It uses eight accumulators, so that the compiler can vectorize the loop without reordering
/// additions.
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    let length = left.len().min(right.len());
    let (left_chunks, left_remainder) = left[..length].as_chunks::<8>();
    let (right_chunks, right_remainder) = right[..length].as_chunks::<8>();
    let mut accumulators = [0.0; 8];
    for (left, right) in left_chunks.iter().zip(right_chunks) {
        accumulators = std::array::from_fn(|lane| accumulators[lane] + left[lane] * right[lane]);
    }
    let remainder_products = left_remainder
        .iter()
        .zip(right_remainder)
        .map(|(left, right)| left * right);
    accumulators.iter().sum::<f64>() + remainder_products.sum::<f64>()
}
