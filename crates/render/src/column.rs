//! Type-independent access to the cells of an Arrow column.

use std::borrow::Cow;

use arrow_array::{
    Array, RecordBatch,
    cast::AsArray,
    types::{Date32Type, Float64Type, Int32Type, Int64Type},
};
use arrow_schema::{DataType, Field};
use onfloor_io::date_from_epoch_days;

use crate::metadata;

/// A cell's value, reduced to the types that are rendered differently.
#[derive(Debug, Clone, PartialEq)]
pub enum CellValue<'a> {
    /// A null.
    Missing,
    /// A string, a date or a boolean.
    Text(Cow<'a, str>),
    /// A count or an id.
    Integer(i64),
    /// A measurement.
    Float(f64),
}

/// Rounds `value` to `decimals` decimal places. A magnitude of 10⁷ or more is returned unchanged.
pub fn round_to_decimals(value: f64, decimals: usize) -> f64 {
    let scale = 10f64.powi(decimals as i32);
    if value.abs() < 1e7 {
        // Adding zero converts -0 to 0.
        (value * scale).round() / scale + 0.0
    } else {
        value
    }
}

/// A borrowed column with its display metadata.
#[derive(Clone, Copy)]
pub struct ColumnView<'a> {
    /// The column's name.
    pub name: &'a str,
    pub(crate) decimals: usize,
    is_hidden_by_default: bool,
    has_counts: bool,
    array: &'a dyn Array,
}

impl<'a> ColumnView<'a> {
    fn new(field: &'a Field, array: &'a dyn Array) -> Self {
        Self {
            name: field.name(),
            decimals: metadata::get_decimals(field),
            is_hidden_by_default: metadata::is_hidden_by_default(field),
            has_counts: metadata::has_counts(field),
            array,
        }
    }

    /// Returns a view of every column of `table`, in order.
    pub fn list_all(table: &'a RecordBatch) -> Vec<Self> {
        let fields = table.schema_ref().fields();
        fields
            .iter()
            .zip(table.columns())
            .map(|(field, array)| Self::new(field, array))
            .collect()
    }

    /// Returns the columns of the human-readable formats. It omits columns that contain only nulls
    /// and, unless `include_hidden` is true, columns that are hidden by default.
    pub(crate) fn list_visible(table: &'a RecordBatch, include_hidden: bool) -> Vec<Self> {
        let row_count = table.num_rows();
        let mut columns = Self::list_all(table);
        columns.retain(|column| {
            let has_values = row_count == 0 || column.array.null_count() < row_count;
            has_values && (include_hidden || !column.is_hidden_by_default)
        });
        columns
    }

    pub(crate) fn find_by_name(table: &'a RecordBatch, name: &str) -> Option<Self> {
        let (index, field) = table.schema_ref().column_with_name(name)?;
        Some(Self::new(field, table.column(index)))
    }

    pub(crate) fn is_numeric(&self) -> bool {
        self.array.data_type().is_numeric()
    }

    /// Returns the value at `row_index`. An unsupported Arrow type yields its name as text.
    ///
    /// # Panics
    ///
    /// Panics if `row_index` is out of bounds.
    pub fn get_value(&self, row_index: usize) -> CellValue<'a> {
        let array = self.array;
        if array.is_null(row_index) {
            return CellValue::Missing;
        }
        match array.data_type() {
            DataType::Utf8 => CellValue::Text(array.as_string::<i32>().value(row_index).into()),
            DataType::Int32 => {
                CellValue::Integer(array.as_primitive::<Int32Type>().value(row_index).into())
            }
            DataType::Int64 => {
                CellValue::Integer(array.as_primitive::<Int64Type>().value(row_index))
            }
            DataType::Float64 => {
                let value = array.as_primitive::<Float64Type>().value(row_index);
                if self.has_counts && value.fract() == 0.0 {
                    CellValue::Integer(value as i64)
                } else {
                    CellValue::Float(value)
                }
            }
            DataType::Date32 => {
                let epoch_days = array.as_primitive::<Date32Type>().value(row_index);
                date_from_epoch_days(epoch_days).map_or(CellValue::Missing, |date| {
                    CellValue::Text(date.to_string().into())
                })
            }
            DataType::Boolean => {
                CellValue::Text(array.as_boolean().value(row_index).to_string().into())
            }
            data_type => CellValue::Text(format!("<{data_type}>").into()),
        }
    }

    /// Returns the value at `row_index` as a float, or `None` if it is null or not numeric.
    pub(crate) fn get_float(&self, row_index: usize) -> Option<f64> {
        match self.get_value(row_index) {
            CellValue::Float(value) => Some(value),
            CellValue::Integer(value) => Some(value as f64),
            CellValue::Missing | CellValue::Text(_) => None,
        }
    }

    /// Formats the column's name for display, with control characters replaced by spaces.
    pub(crate) fn format_name(&self) -> String {
        self.name.replace(char::is_control, " ")
    }

    /// Formats the value at `row_index` for display. Control characters, which a terminal would
    /// interpret, are replaced by spaces.
    pub(crate) fn format_value(&self, row_index: usize) -> String {
        match self.get_value(row_index) {
            CellValue::Missing => String::new(),
            CellValue::Text(text) => text.replace(char::is_control, " "),
            CellValue::Integer(value) => value.to_string(),
            CellValue::Float(value) => {
                format!(
                    "{:.*}",
                    self.decimals,
                    round_to_decimals(value, self.decimals)
                )
            }
        }
    }
}
