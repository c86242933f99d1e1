//! The stub that replaces the engine if the feature `sql` is disabled.

use std::{collections::BTreeMap, path::PathBuf};

use onfloor_render::RecordBatch;

use crate::error::SqlError;

/// Always fails with [`SqlError::FeatureDisabled`].
pub(crate) fn execute_query(
    _tables: &BTreeMap<String, Vec<PathBuf>>,
    _query: &str,
) -> Result<RecordBatch, SqlError> {
    Err(SqlError::FeatureDisabled)
}
