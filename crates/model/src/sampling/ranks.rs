//! Rank normalization of draws.

use statrs::function::erf::erfc_inv;

/// A draw's value and its index in the unsorted draws.
pub(super) type IndexedDraw = (f64, u32);

/// Computes Blom's normal score for each rank from 1 to `count`, in steps of one half because tied
/// draws share their mean rank.
pub(super) fn compute_normal_scores(count: usize) -> Vec<f64> {
    (0..2 * count - 1)
        .map(|half_steps| {
            let probability = (half_steps as f64 / 2.0 + 0.625) / (count as f64 + 0.25);
            -(2f64.sqrt()) * erfc_inv(2.0 * probability)
        })
        .collect()
}

/// Maps each of `sorted_draws` to its entry in `normal_scores`, restoring the original order.
pub(super) fn normalize_ranks(sorted_draws: &[IndexedDraw], normal_scores: &[f64]) -> Vec<f64> {
    let mut normalized = vec![0.0; sorted_draws.len()];
    let mut smaller_count = 0;
    for ties in sorted_draws.chunk_by(|left, right| left.0 == right.0) {
        let score = normal_scores[2 * smaller_count + ties.len() - 1];
        for &(_, index) in ties {
            normalized[index as usize] = score;
        }
        smaller_count += ties.len();
    }
    normalized
}

/// Sorts `draws` in ascending order, with their original indices.
///
/// Sorting is a large part of the cost of a fit. Draws have a smooth density, so a bucket sort with
/// one equal-width bucket per draw leaves only a few values to compare in each bucket.
pub(super) fn sort_draws(draws: &[f64]) -> Vec<IndexedDraw> {
    let (min, max) = draws
        .iter()
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(min, max), &draw| {
            (min.min(draw), max.max(draw))
        });
    let buckets_per_unit = draws.len() as f64 / (max - min);
    let find_bucket = |draw: f64| (((draw - min) * buckets_per_unit) as usize).min(draws.len() - 1);
    let mut bucket_ends = vec![0u32; draws.len()];
    for &draw in draws {
        bucket_ends[find_bucket(draw)] += 1;
    }
    for bucket in 1..bucket_ends.len() {
        bucket_ends[bucket] += bucket_ends[bucket - 1];
    }

    let mut sorted_draws = vec![(0.0, 0); draws.len()];
    let mut bucket_starts = bucket_ends.clone();
    for (&draw, index) in draws.iter().zip(0..) {
        let start = &mut bucket_starts[find_bucket(draw)];
        *start -= 1;
        sorted_draws[*start as usize] = (draw, index);
    }
    for (start, end) in bucket_starts.into_iter().zip(bucket_ends) {
        if end - start > 1 {
            sorted_draws[start as usize..end as usize]
                .sort_unstable_by(|left, right| left.0.total_cmp(&right.0));
        }
    }
    sorted_draws
}

#[cfg(test)]
mod tests {
    use rand_distr::{Distribution, StandardNormal};

    use super::*;
    use crate::rng::create_rng;

    #[test]
    fn tied_draws_share_the_normal_score_of_their_mean_rank() {
        let sorted_draws = [(-9.0, 3), (0.5, 0), (0.5, 2), (7.0, 1)];
        let scores = normalize_ranks(&sorted_draws, &compute_normal_scores(4));
        // Φ⁻¹((rank − 3/8) / (4 + 1/4)) for the ranks 2.5, 4, 2.5 and 1.
        let expected = [0.0, 1.049_131_4, 0.0, -1.049_131_4];
        for (score, expected) in scores.iter().zip(expected) {
            assert!((score - expected).abs() < 1e-6, "{scores:?}");
        }
    }

    #[test]
    fn sorts_normal_skewed_discrete_and_constant_draws() {
        let normal_draws: Vec<f64> = StandardNormal
            .sample_iter(create_rng(1, 0))
            .take(500)
            .collect();
        for transform in [
            |draw| draw,
            |draw: f64| (9.0 * draw).exp(),
            f64::round,
            |_| 1.0,
        ] {
            let draws: Vec<f64> = normal_draws.iter().copied().map(transform).collect();
            let actual: Vec<f64> = sort_draws(&draws)
                .iter()
                .map(|&(_, index)| draws[index as usize])
                .collect();
            let mut expected = draws;
            expected.sort_by(f64::total_cmp);
            assert_eq!(actual, expected);
        }
    }
}
