//! Parses the season files of Sportsbook Reviews Online, in which a game is two rows, the visitor's
//! and then the host's. `Close` has the spread in the favourite's row and the total in the other,
//! and `Date` has no year.

use onfloor_core::{HomeAway, Side};
use onfloor_io::{
    ColumnIndex, InputLocation, ParseError, RowSink, SkippedRows, TableHeader, TableRow,
};

use super::line_quote::{
    BettingLineError, LineQuote, MAX_SPREAD, ParsedQuotes, QuoteDate, parse_points,
};

struct TeamRow {
    location: InputLocation,
    month_day: u16,
    team: String,
    points: u16,
    close: Option<f64>,
}

pub(super) struct PairedLinesParser {
    date: ColumnIndex,
    side: ColumnIndex,
    team: ColumnIndex,
    points: ColumnIndex,
    close: ColumnIndex,
    /// The previous row, if it was a visitor's.
    away_row: Option<TeamRow>,
    quotes: Vec<LineQuote>,
    skipped_rows: SkippedRows,
}

impl PairedLinesParser {
    /// Returns `None` unless `header` is that of such a file.
    pub fn from_header(header: &TableHeader) -> Option<Self> {
        let columns = ["Date", "VH", "Team", "Final", "Close"].map(|name| header.find_column(name));
        let [date, side, team, points, close] = columns;
        columns
            .into_iter()
            .all(ColumnIndex::is_present)
            .then(|| Self {
                date,
                side,
                team,
                points,
                close,
                away_row: None,
                quotes: Vec::new(),
                skipped_rows: SkippedRows::default(),
            })
    }

    fn add_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        let away_row = self.away_row.take();
        let team_row = TeamRow {
            location: row.locate_cell(ColumnIndex::default()),
            month_day: row.require_value(self.date, row.parse_integer(self.date))?,
            team: row.text(self.team).into(),
            points: row.require_value(self.points, row.parse_integer(self.points))?,
            close: parse_points(row, self.close)?,
        };
        // At a neutral site, both rows have `N`.
        match (row.text(self.side).to_ascii_uppercase().as_str(), away_row) {
            ("H" | "N", Some(away)) if away.month_day == team_row.month_day => {
                self.add_game(HomeAway {
                    home: team_row,
                    away,
                })
            }
            ("V" | "N", unpaired_row) => {
                self.away_row = Some(team_row);
                self.skip_unpaired_row(unpaired_row);
                Ok(())
            }
            _ => Err(row.create_error(self.side, BettingLineError::UnpairedRow)),
        }
    }

    fn skip_unpaired_row(&mut self, row: Option<TeamRow>) {
        if let Some(row) = row {
            let error = ParseError::new(BettingLineError::UnpairedRow).with_location(row.location);
            self.skipped_rows.record_error(error);
        }
    }

    fn add_game(&mut self, rows: HomeAway<TeamRow>) -> Result<(), ParseError> {
        let Some(closes) = HomeAway::from_fn(|side| rows[side].close).transpose() else {
            return Ok(());
        };
        let favorite = if closes.home < closes.away {
            Side::Home
        } else {
            Side::Away
        };
        let spread = closes[favorite].abs();
        if spread > MAX_SPREAD {
            let cause = BettingLineError::SpreadTooLarge { spread };
            return Err(ParseError::new(cause).with_location(rows.home.location));
        }
        self.quotes.push(LineQuote {
            location: rows.home.location.clone(),
            game_id: None,
            date: QuoteDate::MonthDay(
                rows.home.month_day,
                HomeAway::from_fn(|side| rows[side].points),
            ),
            spread: Some(-spread),
            owner: favorite.into(),
            total: Some(closes.home.max(closes.away)).filter(|&total| total > MAX_SPREAD),
            has_venue: true,
            source: String::new(),
            teams: Some(rows.map(|row| row.team)),
        });
        Ok(())
    }

    pub fn finish(mut self) -> Result<ParsedQuotes, ParseError> {
        let last_row = self.away_row.take();
        self.skip_unpaired_row(last_row);
        Ok(ParsedQuotes {
            warning: self.skipped_rows.finish(2 * self.quotes.len())?,
            quotes: self.quotes,
        })
    }
}

impl RowSink for PairedLinesParser {
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        self.add_row(row)
            .or_else(|error| self.reject_row(row, error))
    }

    fn reject_row(&mut self, row: &TableRow<'_>, error: ParseError) -> Result<(), ParseError> {
        self.away_row = None;
        self.skipped_rows.record(row, error);
        Ok(())
    }
}
