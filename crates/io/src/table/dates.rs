//! Date columns. The column as a whole determines whether `01/02/2024` is month-first or day-first,
//! and whether `2024-01-02T00:00:00Z` is a date or an evening in New York.

use jiff::civil::Date;

use super::{
    date_formats::{parse_calendar_date, parse_serial_date, parse_timestamp, parse_unix_time},
    header::ColumnIndex,
    row::TableRow,
};
use crate::error::{ParseCause, ParseError};

/// The earliest year of a serial date that is not a birth date. R and Stata count days from 1970
/// and 1960, so their numbers would otherwise be read as dates some 70 years too early.
const MIN_SERIAL_YEAR: i16 = 1985;
/// A birth date whose year has two digits is read as no later than this year.
const MAX_BIRTH_YEAR: i16 = 2035;

/// The dates that a cell can mean. [`DateConvention::select_date`] selects one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DateCandidates {
    month_first: Date,
    day_first: Date,
    /// The day in US Eastern Time, if the cell is a time with a UTC offset.
    eastern: Option<Date>,
}

impl DateCandidates {
    fn from_date(date: Date) -> Self {
        DateCandidates {
            month_first: date,
            day_first: date,
            eastern: None,
        }
    }

    /// Returns one of the candidates, for use before the convention is known.
    pub fn get_approximate_date(self) -> Date {
        self.month_first
    }
}

/// How a whole column writes its dates.
#[derive(Debug, Clone, Copy)]
pub struct DateConvention {
    is_day_first: bool,
    has_times: bool,
}

impl DateConvention {
    /// Returns the date that a cell with `candidates` means in this column.
    pub fn select_date(self, candidates: DateCandidates) -> Date {
        match candidates.eastern {
            Some(date) if self.has_times => date,
            _ if self.is_day_first => candidates.day_first,
            _ => candidates.month_first,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum DateKind {
    Day,
    UtcTime,
    Birth,
}

/// A parser for one column of dates, which infers their convention from the cells.
///
/// A time with `Z` or an offset gives its day in US Eastern Time, unless every time in the column
/// is midnight: those are dates.
pub struct DateColumn {
    /// The column that is parsed.
    pub column: ColumnIndex,
    kind: DateKind,
    has_month_first_cell: bool,
    has_day_first_cell: bool,
    has_time_of_day: bool,
    /// The error for the first ambiguous cell, returned if the order cannot be inferred.
    ambiguity_error: Option<ParseError>,
}

impl DateColumn {
    /// Creates a parser for a `column` of the days of games or ratings.
    pub fn new(column: ColumnIndex) -> DateColumn {
        DateColumn::with_kind(column, DateKind::Day)
    }

    /// Creates a parser for a `column` of start times, which are in UTC unless they have an offset.
    pub fn for_utc_times(column: ColumnIndex) -> DateColumn {
        DateColumn::with_kind(column, DateKind::UtcTime)
    }

    /// Creates a parser for a `column` of birth dates, which no time zone changes.
    pub fn for_birth_dates(column: ColumnIndex) -> DateColumn {
        DateColumn::with_kind(column, DateKind::Birth)
    }

    /// Creates a parser for `date_column` or, if that is absent, for `utc_column`.
    pub fn from_date_or_utc_time(date_column: ColumnIndex, utc_column: ColumnIndex) -> DateColumn {
        if date_column.is_present() {
            DateColumn::new(date_column)
        } else {
            DateColumn::for_utc_times(utc_column)
        }
    }

    fn with_kind(column: ColumnIndex, kind: DateKind) -> DateColumn {
        DateColumn {
            column,
            kind,
            has_month_first_cell: false,
            has_day_first_cell: false,
            has_time_of_day: false,
            ambiguity_error: None,
        }
    }

    /// Parses the date in `column` of `row` without regard to other rows.
    ///
    /// # Errors
    ///
    /// Returns [`ParseCause::InvalidDate`] or [`ParseCause::AmbiguousDate`].
    pub fn parse_single(
        row: &TableRow<'_>,
        column: ColumnIndex,
    ) -> Result<Option<Date>, ParseError> {
        let mut dates = DateColumn::new(column);
        let candidates = dates.parse_cell(row)?;
        let convention = dates.resolve_convention()?;
        Ok(candidates.map(|candidates| convention.select_date(candidates)))
    }

    /// Parses the date in `row`. An empty cell yields `None`.
    ///
    /// # Errors
    ///
    /// Returns [`ParseCause::InvalidDate`] if the cell matches no supported format.
    pub fn parse_cell(&mut self, row: &TableRow<'_>) -> Result<Option<DateCandidates>, ParseError> {
        let text = row.text(self.column);
        if text.is_empty() {
            return Ok(None);
        }
        let Some(candidates) = self.parse_text(text) else {
            let cause = ParseCause::InvalidDate { text: text.into() };
            return Err(row.create_error(self.column, cause));
        };
        if candidates.month_first != candidates.day_first && self.ambiguity_error.is_none() {
            let cause = ParseCause::AmbiguousDate {
                text: text.into(),
                month_first: candidates.month_first,
                day_first: candidates.day_first,
            };
            self.ambiguity_error = Some(row.create_error(self.column, cause));
        }
        Ok(Some(candidates))
    }

    fn parse_text(&mut self, text: &str) -> Option<DateCandidates> {
        let is_birth_date = self.kind == DateKind::Birth;
        let instant = parse_timestamp(text, self.kind == DateKind::UtcTime);
        if let Some(instant) = instant.or_else(|| parse_unix_time(text)) {
            self.has_time_of_day |= !instant.is_midnight;
            return Some(DateCandidates {
                eastern: (!is_birth_date).then_some(instant.eastern_date),
                ..DateCandidates::from_date(instant.written_date)
            });
        }
        if let Some(date) = parse_serial_date(text) {
            let is_plausible = is_birth_date || date.year() >= MIN_SERIAL_YEAR;
            return is_plausible.then(|| DateCandidates::from_date(date));
        }
        let [month_first, day_first] = parse_calendar_date(text).map(|date| {
            let date = date?;
            let has_short_year = || !text.contains(&date.year().to_string());
            if is_birth_date && date.year() > MAX_BIRTH_YEAR && has_short_year() {
                return date.with().year(date.year() - 100).build().ok();
            }
            Some(date)
        });
        self.has_month_first_cell |= month_first.is_some() && day_first.is_none();
        self.has_day_first_cell |= day_first.is_some() && month_first.is_none();
        Some(DateCandidates {
            month_first: month_first.or(day_first)?,
            day_first: day_first.or(month_first)?,
            eastern: None,
        })
    }

    /// Returns the convention that the parsed cells show.
    ///
    /// # Errors
    ///
    /// Returns [`ParseCause::AmbiguousDate`] if a cell is ambiguous and the other cells show
    /// neither order, or both.
    pub fn resolve_convention(&self) -> Result<DateConvention, ParseError> {
        match &self.ambiguity_error {
            Some(error) if self.has_month_first_cell == self.has_day_first_cell => {
                Err(error.clone())
            }
            _ => Ok(DateConvention {
                is_day_first: self.has_day_first_cell,
                has_times: self.has_time_of_day || self.kind == DateKind::UtcTime,
            }),
        }
    }
}
