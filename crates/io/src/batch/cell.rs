//! The mapping from Rust types to Arrow arrays.

use std::{borrow::Cow, sync::Arc};

use arrow_array::{
    ArrayRef, BinaryArray, BooleanArray, Date32Array, Float64Array, Int32Array, Int64Array,
    StringArray,
    builder::{Int64Builder, ListBuilder},
};
use arrow_schema::{DataType, Field};
use onfloor_core::{Date, GameId, Lineup, PlayerId, Season, Team};

const EPOCH: Date = Date::constant(1970, 1, 1);

/// Converts an Arrow `Date32` value, the number of `days` since 1970-01-01, to a date.
pub fn date_from_epoch_days(days: i32) -> Option<Date> {
    EPOCH
        .checked_add(jiff::SignedDuration::from_hours(i64::from(days) * 24))
        .ok()
}

/// A type that can be stored in an Arrow column.
pub trait Cell: Sized {
    /// Whether the type can represent a null.
    const NULLABLE: bool = false;

    /// Builds an Arrow array from `values`.
    fn build_array(values: impl Iterator<Item = Self>) -> ArrayRef;
}

macro_rules! impl_cell {
    ($($value:ty => $array:ty, $convert:expr;)*) => {$(
        impl Cell for $value {
            fn build_array(values: impl Iterator<Item = Self>) -> ArrayRef {
                Arc::new(<$array>::from(values.map($convert).collect::<Vec<_>>()))
            }
        }

        impl Cell for Option<$value> {
            const NULLABLE: bool = true;

            fn build_array(values: impl Iterator<Item = Self>) -> ArrayRef {
                Arc::new(values.map(|value| value.map($convert)).collect::<$array>())
            }
        }
    )*};
}

// All small integers are stored as int32: Spark has no unsigned types, and R has only int32.
impl_cell! {
    u8 => Int32Array, i32::from;
    u16 => Int32Array, i32::from;
    i16 => Int32Array, i32::from;
    i32 => Int32Array, |number| number;
    u32 => Int32Array, |number| number as i32;
    i64 => Int64Array, |number| number;
    u64 => Int64Array, |number| number as i64;
    usize => Int64Array, |number| number as i64;
    PlayerId => Int64Array, |id| id.0;
    bool => BooleanArray, |flag| flag;
    Date => Date32Array, |date| (date.duration_since(EPOCH).as_hours() / 24) as i32;
    String => StringArray, |text| text;
    &String => StringArray, String::as_str;
    &GameId => StringArray, GameId::as_str;
    Season => StringArray, |season| season.to_string();
    Team => StringArray, |team| team.to_string();
}

/// NaN and infinite values, such as a rate with a zero denominator, are stored as null.
impl Cell for Option<f64> {
    const NULLABLE: bool = true;

    fn build_array(values: impl Iterator<Item = Self>) -> ArrayRef {
        Arc::new(
            values
                .map(|value| value.filter(|number| number.is_finite()))
                .collect::<Float64Array>(),
        )
    }
}

impl Cell for f64 {
    fn build_array(values: impl Iterator<Item = Self>) -> ArrayRef {
        let numbers: Vec<f64> = values.collect();
        if numbers.iter().all(|number| number.is_finite()) {
            Arc::new(Float64Array::from(numbers))
        } else {
            Cell::build_array(numbers.into_iter().map(Some))
        }
    }
}

impl Cell for &str {
    fn build_array(values: impl Iterator<Item = Self>) -> ArrayRef {
        Arc::new(StringArray::from_iter_values(values))
    }
}

impl Cell for Option<&str> {
    const NULLABLE: bool = true;

    fn build_array(values: impl Iterator<Item = Self>) -> ArrayRef {
        Arc::new(values.collect::<StringArray>())
    }
}

impl Cell for Option<Cow<'_, str>> {
    const NULLABLE: bool = true;

    fn build_array(values: impl Iterator<Item = Self>) -> ArrayRef {
        Arc::new(values.collect::<StringArray>())
    }
}

impl Cell for Vec<u8> {
    fn build_array(values: impl Iterator<Item = Self>) -> ArrayRef {
        Arc::new(BinaryArray::from_iter_values(values))
    }
}

impl Cell for Lineup {
    fn build_array(values: impl Iterator<Item = Self>) -> ArrayRef {
        let mut lists = ListBuilder::new(Int64Builder::new()).with_field(Field::new(
            "element",
            DataType::Int64,
            false,
        ));
        for lineup in values {
            lists.values().append_slice(&lineup.map(|id| id.0));
            lists.append(true);
        }
        Arc::new(lists.finish())
    }
}
