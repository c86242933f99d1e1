//! Parses arbitrary bytes, and solves every game that results. Then reads them as a user's table.

#![no_main]

use onfloor_ingest::{InputLimits, parse_reader};
use onfloor_io::{ColumnIndex, DateColumn, ParseError, RowSink, TableRow, read_table};

/// Parses one column as dates and as numbers, as the readers of ratings and lines do.
struct CellParser(ColumnIndex);

impl RowSink for CellParser {
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        let _ = DateColumn::parse_single(row, self.0);
        let _ = row.parse_float(self.0);
        Ok(())
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let limits = InputLimits {
        unpacked_mb: 4,
        ..InputLimits::default()
    };
    // The file name supplies the game id for formats that contain none.
    if let Ok(parsed) = parse_reader("20091027.AWYHOM.csv", bytes, &limits) {
        for (game, _) in parsed.games {
            onfloor_fuzz::solve_and_check(game, parsed.official.first());
        }
    }
    let _ = read_table("table", bytes, "a table", |header| {
        let column = header.find_column("game_date|birth_date");
        column.is_present().then_some(Ok(CellParser(column)))
    });
});
