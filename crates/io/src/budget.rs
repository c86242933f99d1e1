//! Bounds the data that one input file may decode to, before memory is allocated for it.

use std::cell::{Cell, OnceCell};

use crate::{
    error::{ParseCause, ParseError},
    limits::SizeLimits,
    table::row::{RowSink, TableRow},
};

/// The cost that a file of any size may incur.
const BASE_ALLOWANCE_MB: u64 = 64;
/// The further cost that each byte of the file allows.
const MAX_EXPANSION_RATIO: u64 = 100;
/// The cost of one row in addition to its text, which approximates the record that a sink retains.
pub(crate) const ROW_COST_BYTES: u64 = 128;
/// The cost of one value of a JSON table while its document is being read.
const JSON_VALUE_COST_BYTES: u64 = 24;

/// The memory budget of one input file, shared by all of its members, worksheets and tables.
///
/// A fixed limit that admits many seasons also admits a few kilobytes that decode to gigabytes. So
/// the cost, which is the decoded bytes plus an overhead for each row, must be proportional to the
/// bytes read from the file: `cost <= BASE_ALLOWANCE_MB + MAX_EXPANSION_RATIO * file_bytes`.
#[derive(Debug)]
pub struct InputBudget {
    limits: SizeLimits,
    file_bytes: Cell<u64>,
    decoded_bytes: Cell<u64>,
    overhead_bytes: Cell<u64>,
    /// The first limit that a check exceeded. It invalidates the entire file.
    exceeded_limit: OnceCell<ParseCause>,
}

impl InputBudget {
    /// Creates the budget of a file that has not been read yet.
    pub fn new(limits: SizeLimits) -> Self {
        InputBudget {
            limits,
            file_bytes: Cell::new(0),
            decoded_bytes: Cell::new(0),
            overhead_bytes: Cell::new(0),
            exceeded_limit: OnceCell::new(),
        }
    }

    /// Returns the fixed limits.
    pub fn limits(&self) -> SizeLimits {
        self.limits
    }

    /// Wraps `sink` so that each row is charged before `sink` receives it.
    pub fn limit_rows<S>(&self, sink: S) -> LimitedSink<'_, S> {
        LimitedSink { sink, budget: self }
    }

    /// Increases the allowance for `byte_count` bytes that were read from the file itself.
    pub(crate) fn add_file_bytes(&self, byte_count: u64) {
        add_saturating(&self.file_bytes, byte_count);
    }

    /// Returns the largest cost that the bytes read so far allow.
    #[inline]
    pub(crate) fn compute_allowance(&self) -> u64 {
        let proportional_bytes = self.file_bytes.get().saturating_mul(MAX_EXPANSION_RATIO);
        proportional_bytes.saturating_add(BASE_ALLOWANCE_MB << 20)
    }

    /// Checks that declared `decoded_bytes` and `overhead_bytes` would fit, without charging them.
    #[inline]
    pub(crate) fn check_cost(
        &self,
        decoded_bytes: u64,
        overhead_bytes: u64,
    ) -> Result<(), ParseCause> {
        let decoded_total = self.decoded_bytes.get().saturating_add(decoded_bytes);
        let overhead_total = self.overhead_bytes.get().saturating_add(overhead_bytes);
        let result = if decoded_total.saturating_add(overhead_total) > self.compute_allowance() {
            Err(ParseCause::ExpansionTooLarge {
                base_mb: BASE_ALLOWANCE_MB,
                max_ratio: MAX_EXPANSION_RATIO,
            })
        } else {
            self.limits.check_unpacked_size(decoded_total)
        };
        result.map_err(|cause| self.exceeded_limit.get_or_init(|| cause).clone())
    }

    /// Charges `decoded_bytes` of content, and `overhead_bytes` for the structures that store it.
    #[inline]
    pub(crate) fn charge_cost(
        &self,
        decoded_bytes: u64,
        overhead_bytes: u64,
    ) -> Result<(), ParseCause> {
        self.check_cost(decoded_bytes, overhead_bytes)?;
        add_saturating(&self.decoded_bytes, decoded_bytes);
        add_saturating(&self.overhead_bytes, overhead_bytes);
        Ok(())
    }

    /// Charges one row.
    ///
    /// # Errors
    ///
    /// Returns [`ParseCause::ExpansionTooLarge`] if the file has too many rows for its size.
    #[inline]
    pub fn charge_row(&self) -> Result<(), ParseCause> {
        self.charge_cost(0, ROW_COST_BYTES)
    }

    /// Checks that the values of the JSON `document` fit. A table that is stored by column is
    /// indexed entirely before its first row is charged.
    ///
    /// # Errors
    ///
    /// Returns [`ParseCause::ExpansionTooLarge`] if the file has too many values for its size.
    pub fn check_json_values(&self, document: &str) -> Result<(), ParseCause> {
        // Summing bytes vectorizes, and a chunk of 128 cannot overflow one.
        let count_commas =
            |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte == b',')).sum::<u8>();
        let chunks = document.as_bytes().chunks(128);
        let value_count: u64 = chunks.map(|chunk| u64::from(count_commas(chunk))).sum();
        self.check_cost(0, value_count * JSON_VALUE_COST_BYTES)
    }

    /// Fails if any check has failed, even if a parser has handled that error.
    pub(crate) fn ensure_not_exceeded(&self) -> Result<(), ParseCause> {
        self.exceeded_limit.get().cloned().map_or(Ok(()), Err)
    }
}

#[inline]
fn add_saturating(total: &Cell<u64>, byte_count: u64) {
    total.set(total.get().saturating_add(byte_count));
}

/// A sink whose rows are charged to an [`InputBudget`].
pub struct LimitedSink<'a, S> {
    sink: S,
    budget: &'a InputBudget,
}

impl<S> LimitedSink<'_, S> {
    /// Returns the wrapped sink.
    pub fn into_inner(self) -> S {
        self.sink
    }
}

impl<S: RowSink> RowSink for LimitedSink<'_, S> {
    #[inline]
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        self.budget.charge_row()?;
        self.sink.write_row(row)
    }

    fn reject_row(&mut self, row: &TableRow<'_>, error: ParseError) -> Result<(), ParseError> {
        self.budget.charge_row()?;
        self.sink.reject_row(row, error)
    }
}
