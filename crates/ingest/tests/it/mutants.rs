//! The fuzzer's seed files, with random edits.

use std::{fs, path::Path};

use onfloor_sim::iter_mutants;

use crate::support::parse_bytes;

/// `ONFLOOR_MUTATIONS` sets the number of mutants of each file.
#[test]
fn mutated_files_do_not_panic() {
    let seed_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fuzz/seeds");
    let entries = fs::read_dir(seed_directory).unwrap();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.sort();
    let seeds = Vec::from_iter(paths.iter().map(|path| fs::read(path).unwrap()));
    assert!(!seeds.is_empty());
    for mutant in iter_mutants(seeds.iter().map(Vec::as_slice), 20) {
        let _ = parse_bytes("20091027.AWYHOM.csv", mutant);
    }
}
