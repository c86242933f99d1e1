//! Seeded corruptions of files, for testing that no input makes a reader panic.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

/// Cell values at the limits of what parsers accept.
const EXTREME_CELLS: [&str; 20] = [
    "",
    "0",
    "-1",
    "65535",
    "-32768",
    "9223372036854775807",
    "1e308",
    "-1e308",
    "1e-320",
    "NaN",
    "null",
    "[]",
    "{}",
    "é½",
    "TBD",
    "Total",
    "9999-12-31T23:59:59-25:00",
    "0001-01-01T00:00:00Z",
    "2200-01",
    "99:99:99",
];

/// Iterates over `default_count` mutants of each of `files`, or as many as the environment variable
/// `ONFLOOR_MUTATIONS` states. Each has one to three random edits.
pub fn iter_mutants<'a>(
    files: impl Iterator<Item = &'a [u8]>,
    default_count: u64,
) -> impl Iterator<Item = Vec<u8>> {
    let mutant_count = std::env::var("ONFLOOR_MUTATIONS")
        .ok()
        .and_then(|text| text.parse().ok())
        .unwrap_or(default_count);
    files.zip(0..).flat_map(move |(file, seed)| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        (0..mutant_count).map(move |_| {
            let mut bytes = file.to_vec();
            for _ in 0..rng.random_range(1..=3) {
                apply_random_edit(&mut bytes, &mut rng);
            }
            bytes
        })
    })
}

fn apply_random_edit(bytes: &mut Vec<u8>, rng: &mut ChaCha8Rng) {
    if bytes.is_empty() {
        return;
    }
    let start = rng.random_range(0..bytes.len());
    let end = bytes.len().min(start + rng.random_range(1..40));
    match rng.random_range(0..10) {
        0 => bytes.truncate(start),
        1 => bytes[start] = rng.random(),
        2 => bytes[start] = rng.random_range(b'0'..=b'9'),
        3 => drop(bytes.drain(start..end)),
        4 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
        _ => {
            let is_separator = |byte: &u8| b",\n\"{}[]".contains(byte);
            let cell_start = bytes[..start]
                .iter()
                .rposition(is_separator)
                .map_or(0, |index| index + 1);
            let cell_end = bytes[start..]
                .iter()
                .position(is_separator)
                .map_or(bytes.len(), |index| start + index);
            let cell = EXTREME_CELLS[rng.random_range(0..EXTREME_CELLS.len())];
            bytes.splice(cell_start..cell_end, cell.bytes());
        }
    }
}
