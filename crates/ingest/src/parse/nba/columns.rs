//! The shot coordinates of the v3 and cdn feeds.

use onfloor_core::ShotLocation;
use onfloor_io::{ColumnIndex, ParseError, TableHeader, TableRow};

/// The columns of a shot's coordinates, in tenths of a foot from the hoop.
pub(super) struct ShotColumns {
    x: ColumnIndex,
    y: ColumnIndex,
}

impl ShotColumns {
    pub fn new(header: &TableHeader) -> Self {
        ShotColumns {
            x: header.find_column("xLegacy"),
            y: header.find_column("yLegacy"),
        }
    }

    pub fn parse_location(
        &self,
        row: &TableRow<'_>,
        shot_value: u8,
    ) -> Result<Option<ShotLocation>, ParseError> {
        let coordinates = row.parse_float(self.x)?.zip(row.parse_float(self.y)?);
        // An unrecorded location is written as (0, 0), which is impossible for a three.
        Ok(coordinates
            .filter(|&coordinates| shot_value == 2 || coordinates != (0.0, 0.0))
            .and_then(|(x, y)| ShotLocation::from_hoop(x / 10.0, y / 10.0)))
    }
}
