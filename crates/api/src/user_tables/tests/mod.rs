//! Ratings and betting lines in the layouts in which they are published.

mod lines;
mod ratings;
mod support;

use crate::Settings;

#[test]
fn built_in_column_names_are_not_custom() {
    assert!(Settings::load(&[], &[]).unwrap().columns.is_default());
}

/// `ONFLOOR_MUTATIONS` sets the number of mutants of each file.
#[test]
fn mutated_tables_do_not_panic() {
    let tables = ratings::EXPORTS.iter().chain(&lines::LAYOUTS);
    for mutant in onfloor_sim::iter_mutants(tables.map(|text| text.as_bytes()), 20) {
        let _ = ratings::parse_table(&mutant, &[], None);
        let _ = lines::parse_table(&mutant, &[]);
    }
}
