//! Decodes Parquet files, and gives typed access to their columns.

use std::{ops::Range, str::FromStr};

use arrow_array::{
    Array, BinaryArray, BooleanArray, Date32Array, Float64Array, Int32Array, Int64Array, ListArray,
    RecordBatch, StringArray, cast::AsArray, types::Int64Type,
};
use onfloor_core::{Clock, Date, HomeAway, Lineup, PlayerId, Side};
use onfloor_io::date_from_epoch_days;
use parquet::{
    arrow::{ProjectionMask, arrow_reader::ParquetRecordBatchReaderBuilder},
    errors::ParquetError,
    file::metadata::FileMetaData,
};

use super::{
    error::TableError,
    version::{FORMAT_VERSION, FORMAT_VERSION_KEY},
};

const LINEUP_SIZE: usize = 5;

/// The decoded columns of a Parquet file.
///
/// Each `get_*_column` method checks a column's type once, and returns an accessor from a row
/// index to the cell's value. An accessor panics if the index is out of range.
pub struct ParquetTable {
    batch: RecordBatch,
}

impl ParquetTable {
    /// Decodes every column of the Parquet file in `bytes`.
    ///
    /// # Errors
    ///
    /// Returns an error if `bytes` is not valid Parquet or has no supported format version.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, TableError> {
        Self::decode_columns(bytes, |_| true)
    }

    /// Decodes the columns of the Parquet file in `bytes` whose names satisfy `is_selected`.
    pub(super) fn decode_columns(
        bytes: Vec<u8>,
        is_selected: impl Fn(&str) -> bool,
    ) -> Result<Self, TableError> {
        let builder = ParquetRecordBatchReaderBuilder::try_new(bytes::Bytes::from(bytes))?;
        let metadata = builder.metadata().file_metadata();
        validate_version(metadata)?;

        let batch_size = usize::try_from(metadata.num_rows()).unwrap_or(0).max(1);
        let schema = builder.schema().clone();
        let column_indices =
            (0..schema.fields().len()).filter(|&index| is_selected(schema.field(index).name()));
        let mask = ProjectionMask::roots(builder.parquet_schema(), column_indices);
        let mut reader = builder
            .with_projection(mask)
            .with_batch_size(batch_size)
            .build()?;
        let batch = match reader.next() {
            Some(batch) => batch.map_err(ParquetError::from)?,
            None => RecordBatch::new_empty(schema),
        };
        Ok(Self { batch })
    }

    /// Returns the decoded columns as a record batch.
    pub fn into_batch(self) -> RecordBatch {
        self.batch
    }

    /// Returns the range of valid row indices.
    pub fn row_indices(&self) -> Range<usize> {
        0..self.batch.num_rows()
    }

    /// Returns an accessor for the integer column `name`. A cell that is null or does not fit in
    /// `T` is `None`.
    ///
    /// # Errors
    ///
    /// Returns [`TableError::InvalidColumn`] if the column is missing or is not `Int32`.
    pub fn get_optional_integer_column<T: TryFrom<i32>>(
        &self,
        name: &str,
    ) -> Result<impl Fn(usize) -> Option<T> + use<'_, T>, TableError> {
        let array = self.get_array::<Int32Array>(name)?;
        Ok(|row| {
            if array.is_valid(row) {
                T::try_from(array.value(row)).ok()
            } else {
                None
            }
        })
    }

    /// Returns an accessor for the player id column `name`. A null cell is `None`.
    ///
    /// # Errors
    ///
    /// Returns [`TableError::InvalidColumn`] if the column is missing or is not `Int64`.
    pub fn get_player_id_column(
        &self,
        name: &str,
    ) -> Result<impl Fn(usize) -> Option<PlayerId> + use<'_>, TableError> {
        let array = self.get_array::<Int64Array>(name)?;
        Ok(|row| array.is_valid(row).then(|| PlayerId(array.value(row))))
    }

    /// Returns an accessor for the date column `name`. A null cell is `None`.
    ///
    /// # Errors
    ///
    /// Returns [`TableError::InvalidColumn`] if the column is missing or is not `Date32`.
    pub fn get_date_column(
        &self,
        name: &str,
    ) -> Result<impl Fn(usize) -> Option<Date> + use<'_>, TableError> {
        let array = self.get_array::<Date32Array>(name)?;
        Ok(|row| {
            if array.is_valid(row) {
                date_from_epoch_days(array.value(row))
            } else {
                None
            }
        })
    }

    /// Returns an accessor for the string column `name`. A null cell is the empty string.
    ///
    /// # Errors
    ///
    /// Returns [`TableError::InvalidColumn`] if the column is missing or is not `Utf8`.
    pub fn get_string_column<'a>(
        &'a self,
        name: &str,
    ) -> Result<impl Fn(usize) -> &'a str + use<'a>, TableError> {
        let array = self.get_array::<StringArray>(name)?;
        Ok(|row| {
            if array.is_valid(row) {
                array.value(row)
            } else {
                ""
            }
        })
    }

    /// Returns an accessor that parses the cells of the string column `name` with [`FromStr`].
    ///
    /// # Errors
    ///
    /// Returns [`TableError::InvalidColumn`] if the column is missing or is not `Utf8`. The
    /// accessor returns [`TableError::InvalidValue`] if a cell cannot be parsed.
    pub fn get_parsed_column<T: FromStr>(
        &self,
        name: &str,
    ) -> Result<impl Fn(usize) -> Result<T, TableError> + use<'_, T>, TableError> {
        let text = self.get_string_column(name)?;
        let column = name.to_owned();
        Ok(move |row| {
            text(row).parse().map_err(|_| TableError::InvalidValue {
                column: column.clone(),
                row,
                value: text(row).into(),
            })
        })
    }

    /// Returns an accessor that parses the cells of the string column `name` with [`FromStr`]. A
    /// cell that is null, empty or invalid is `None`.
    ///
    /// # Errors
    ///
    /// Returns [`TableError::InvalidColumn`] if the column is missing or is not `Utf8`.
    pub fn get_optional_parsed_column<T: FromStr>(
        &self,
        name: &str,
    ) -> Result<impl Fn(usize) -> Option<T> + use<'_, T>, TableError> {
        let text = self.get_string_column(name)?;
        Ok(move |row| match text(row) {
            "" => None,
            value => value.parse().ok(),
        })
    }

    /// Returns an accessor for the string column `name` if the table has it, and otherwise one
    /// that returns the empty string.
    pub(super) fn get_string_column_or_empty<'a>(
        &'a self,
        name: &str,
    ) -> Result<impl Fn(usize) -> &'a str + use<'a>, TableError> {
        let has_column = self.batch.column_by_name(name).is_some();
        let text = has_column
            .then(|| self.get_string_column(name))
            .transpose()?;
        Ok(move |row| text.as_ref().map_or("", |text| text(row)))
    }

    /// Returns an accessor for the non-nullable integer column `name`. A cell that does not fit
    /// in `T` is `T::default()`.
    pub(super) fn get_integer_column<T: TryFrom<i32> + Default>(
        &self,
        name: &str,
    ) -> Result<impl Fn(usize) -> T + use<'_, T>, TableError> {
        let values = self.get_array::<Int32Array>(name)?.values();
        Ok(|row: usize| T::try_from(values[row]).unwrap_or_default())
    }

    pub(super) fn get_float_column(
        &self,
        name: &str,
    ) -> Result<impl Fn(usize) -> Option<f64> + use<'_>, TableError> {
        let array = self.get_array::<Float64Array>(name)?;
        Ok(|row| array.is_valid(row).then(|| array.value(row)))
    }

    /// Returns an accessor for the column `name`, which is `Float64`, or `Int32` in format 1.
    pub(super) fn get_numeric_column(
        &self,
        name: &str,
    ) -> Result<Box<dyn Fn(usize) -> Option<f64> + '_>, TableError> {
        match self.get_optional_integer_column::<i32>(name) {
            Ok(integer) => Ok(Box::new(move |row| integer(row).map(f64::from))),
            Err(_) => Ok(Box::new(self.get_float_column(name)?)),
        }
    }

    /// Returns an accessor for the column `name`, which holds the seconds left in a period.
    pub(super) fn get_clock_column(
        &self,
        name: &str,
    ) -> Result<impl Fn(usize) -> Clock + use<'_>, TableError> {
        let seconds = self.get_float_column(name)?;
        Ok(move |row| Clock::from_seconds(seconds(row).unwrap_or_default()))
    }

    pub(super) fn get_binary_column<'a>(
        &'a self,
        name: &str,
    ) -> Result<impl Fn(usize) -> &'a [u8] + use<'a>, TableError> {
        let array = self.get_array::<BinaryArray>(name)?;
        Ok(|row| array.value(row))
    }

    /// Returns an accessor for the boolean column `name`. A null cell is `None`.
    ///
    /// # Errors
    ///
    /// Returns [`TableError::InvalidColumn`] if the column is missing or is not `Boolean`.
    pub fn get_boolean_column(
        &self,
        name: &str,
    ) -> Result<impl Fn(usize) -> Option<bool> + use<'_>, TableError> {
        let array = self.get_array::<BooleanArray>(name)?;
        Ok(|row| array.is_valid(row).then(|| array.value(row)))
    }

    /// Returns an accessor for the boolean column `name`, in which true means the home side.
    pub(super) fn get_side_column(
        &self,
        name: &str,
    ) -> Result<impl Fn(usize) -> Option<Side> + use<'_>, TableError> {
        let is_home = self.get_boolean_column(name)?;
        Ok(move |row| {
            Some(if is_home(row)? {
                Side::Home
            } else {
                Side::Away
            })
        })
    }

    pub(super) fn get_lineup_column(
        &self,
        name: &str,
    ) -> Result<impl Fn(usize) -> Lineup + use<'_>, TableError> {
        let lists = self.get_array::<ListArray>(name)?;
        let ids = lists
            .values()
            .as_primitive_opt::<Int64Type>()
            .filter(|_| {
                lists
                    .offsets()
                    .lengths()
                    .all(|length| length == LINEUP_SIZE)
            })
            .ok_or_else(|| TableError::InvalidLineup {
                column: name.into(),
            })?
            .values();
        Ok(|row: usize| std::array::from_fn(|index| PlayerId(ids[row * LINEUP_SIZE + index])))
    }

    /// Returns each run of consecutive rows with one value in the string column `name`, as that
    /// value and the range of row indices.
    pub(super) fn group_rows(
        &self,
        name: &str,
    ) -> Result<impl Iterator<Item = (&str, Range<usize>)> + use<'_>, TableError> {
        let key = self.get_string_column(name)?;
        let mut rows = self.row_indices().peekable();
        Ok(std::iter::from_fn(move || {
            let start = rows.next()?;
            let group_key = key(start);
            let mut end = start + 1;
            while rows.next_if(|&row| key(row) == group_key).is_some() {
                end += 1;
            }
            Some((group_key, start..end))
        }))
    }

    fn get_array<A: Array + 'static>(&self, name: &str) -> Result<&A, TableError> {
        self.batch
            .column_by_name(name)
            .and_then(|array| array.as_any().downcast_ref())
            .ok_or_else(|| TableError::InvalidColumn {
                column: name.into(),
            })
    }
}

/// Calls `get_column` with the column names `home_{suffix}` and `away_{suffix}`.
///
/// # Errors
///
/// Returns the first error of `get_column`.
pub fn get_home_away_columns<T>(
    suffix: &str,
    get_column: impl Fn(&str) -> Result<T, TableError>,
) -> Result<HomeAway<T>, TableError> {
    Ok(HomeAway {
        home: get_column(&format!("home_{suffix}"))?,
        away: get_column(&format!("away_{suffix}"))?,
    })
}

fn validate_version(metadata: &FileMetaData) -> Result<(), TableError> {
    let version = metadata
        .key_value_metadata()
        .into_iter()
        .flatten()
        .find(|entry| entry.key == FORMAT_VERSION_KEY)
        .and_then(|entry| entry.value.as_deref()?.parse().ok())
        .ok_or(TableError::MissingVersion)?;
    if version > FORMAT_VERSION {
        return Err(TableError::UnsupportedVersion { version });
    }
    Ok(())
}
