//! Generates every requested table, in memory.

use onfloor_api::{
    Result,
    extension::{Coverage, build_coverage_table},
};
use onfloor_core::Season;
use onfloor_model::DataRequirements;

use super::{
    comparisons::add_comparisons, context::TableContext, ratings::add_ratings, table_set::TableSet,
};
use crate::results::{ComparisonResult, SeasonFits};

const COVERAGE_TABLE_NAME: &str = "coverage";

/// The generated files, with the fits and evaluations that they were computed from.
pub struct GeneratedTables<'a> {
    pub set: TableSet,
    pub seasons: Vec<SeasonFits<'a>>,
    pub comparisons: Vec<ComparisonResult>,
}

pub fn generate_tables<'a>(
    context: &TableContext<'a>,
    coverage: &[(Season, Coverage)],
) -> Result<GeneratedTables<'a>> {
    let mut set = TableSet::default();
    if context.request.includes_table(COVERAGE_TABLE_NAME) {
        let inputs = context.hash_inputs(context.games.selected, DataRequirements::default());
        let table = build_coverage_table(coverage);
        set.add_table(COVERAGE_TABLE_NAME, inputs, &table, &table);
    }
    let seasons = add_ratings(context, &mut set)?;
    let comparisons = add_comparisons(context, &mut set, &seasons)?;
    Ok(GeneratedTables {
        set,
        seasons,
        comparisons,
    })
}
