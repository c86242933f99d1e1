//! Access to result tables as rows of JSON objects.

use onfloor_api::{Format, RecordBatch, render};
use serde_json::Value;

pub fn to_rows(table: &RecordBatch) -> Vec<Value> {
    serde_json::from_str(&render(table, Format::Json)).unwrap()
}

#[track_caller]
pub fn get_number(row: &Value, column: &str) -> f64 {
    let Some(number) = row[column].as_f64() else {
        panic!("column `{column}` is not a number in {row}");
    };
    number
}

pub fn sum_column(rows: &[Value], column: &str) -> f64 {
    rows.iter().map(|row| get_number(row, column)).sum()
}

#[track_caller]
pub fn find_player_row<'a>(rows: &'a [Value], player_id: &Value) -> &'a Value {
    rows.iter()
        .find(|row| row["player_id"] == *player_id)
        .unwrap()
}

/// Returns the row of `scores` that pools all seasons for `model` and `measure`.
#[track_caller]
pub fn find_pooled_row<'a>(scores: &'a [Value], model: &str, measure: &str) -> &'a Value {
    scores
        .iter()
        .find(|row| row["model"] == model && row["season"] == "all" && row["measure"] == measure)
        .unwrap()
}

/// Sums the `from_*` columns of `career_row`, which decompose its net rating.
pub fn sum_rating_components(career_row: &Value) -> f64 {
    ["box_score", "role", "age", "draft", "plus_minus"]
        .iter()
        .map(|component| get_number(career_row, &format!("from_{component}")))
        .sum()
}
