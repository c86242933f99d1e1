//! Columns that several feeds share.

use onfloor_core::{Clock, Event, HomeAway};
use onfloor_io::{ColumnIndex, ParseError, TableHeader, TableRow};

/// The columns that give an event's position in the game.
pub(in crate::parse) struct TimingColumns {
    event_number: ColumnIndex,
    period: ColumnIndex,
    clock: ColumnIndex,
}

impl TimingColumns {
    pub fn new(header: &TableHeader, clock_aliases: &str) -> Result<Self, ParseError> {
        Ok(TimingColumns {
            event_number: header.find_column("EVENTNUM|actionNumber"),
            period: header.require_column("period")?,
            clock: header.require_column(clock_aliases)?,
        })
    }

    /// Returns an event with only its row, number, period and clock set.
    pub fn parse_event(&self, row: &TableRow<'_>) -> Result<Event, ParseError> {
        Ok(Event {
            row: row.number(),
            number: row
                .parse_integer(self.event_number)?
                .unwrap_or(row.number()),
            period: row.require_value(self.period, row.parse_integer(self.period))?,
            clock: row.require_value::<Clock>(self.clock, row.parse_value(self.clock))?,
            ..Event::default()
        })
    }
}

/// Parses the running score. It is only a check, so a cell corrupted by a spreadsheet is ignored.
pub(in crate::parse) fn parse_running_score(
    row: &TableRow<'_>,
    columns: HomeAway<ColumnIndex>,
) -> Option<HomeAway<u16>> {
    columns
        .map(|column| row.parse_integer(column).ok().flatten())
        .transpose()
}
