//! Parses betting lines that have a row for each game, or for each team, bookmaker or market in it.

use onfloor_core::{ColumnNames, ColumnRole, HomeAway, Side};
use onfloor_io::{
    ColumnIndex, DateCandidates, DateColumn, ParseError, RowSink, SkippedRows, TableHeader,
    TableRow,
};

use super::line_quote::{
    BettingLineError, LineQuote, MAX_SPREAD, ParsedQuotes, QuoteDate, SpreadOwner, parse_points,
};

/// This many home teams in a row are not all favourites, or all underdogs.
const MIN_ROWS_FOR_UNSIGNED_CHECK: usize = 20;
/// Near an even game, a spread and a moneyline can favour different teams, but not this often.
const MAX_MONEYLINE_CONFLICT_SHARE: f64 = 0.2;

/// How a table states whose spread it gives.
#[derive(Clone, Copy)]
enum OwnerSource {
    /// The name of the column of spreads states it.
    Fixed(Side),
    /// The spread is a magnitude, and this column has the favourite.
    Favorite(ColumnIndex),
    Team(ColumnIndex),
    /// The home team's, unless the moneylines or the signs contradict that.
    Unstated,
}

struct ParsedRow {
    quote: LineQuote,
    date: Option<DateCandidates>,
    moneyline_favorite: Option<Side>,
}

pub(super) struct LinesParser {
    game_id: ColumnIndex,
    dates: DateColumn,
    /// The home and away teams or, if `side` is present, the row's team and its opponent.
    teams: Option<HomeAway<ColumnIndex>>,
    side: ColumnIndex,
    has_venue: bool,
    spread: ColumnIndex,
    spread_name: String,
    owner_source: OwnerSource,
    moneylines: HomeAway<ColumnIndex>,
    total: ColumnIndex,
    bookmaker: ColumnIndex,
    market: ColumnIndex,
    rows: Vec<ParsedRow>,
    skipped_rows: SkippedRows,
}

fn parse_side(text: &str) -> Option<Side> {
    match text.trim_end_matches('.').to_ascii_lowercase().as_str() {
        "home" | "h" | "vs" => Some(Side::Home),
        "away" | "a" | "visitor" | "v" | "road" | "@" | "at" => Some(Side::Away),
        _ => None,
    }
}

impl LinesParser {
    /// Returns `None` unless `header` has the columns that identify a game.
    pub fn from_header(
        header: &TableHeader,
        columns: &ColumnNames,
    ) -> Option<Result<Self, ParseError>> {
        let find_role = |role| header.find_role(columns, role);
        let find_pair = |home, away| {
            let pair = HomeAway { home, away }.map(find_role);
            (pair.home.is_present() && pair.away.is_present()).then_some(pair)
        };
        let venue = find_pair(ColumnRole::HomeTeam, ColumnRole::AwayTeam);
        let teams = venue.or(find_pair(ColumnRole::Team, ColumnRole::Opponent));
        let game_id = find_role(ColumnRole::GameId);
        let dates = DateColumn::from_date_or_utc_time(
            find_role(ColumnRole::Date),
            find_role(ColumnRole::StartTimeUtc),
        );
        if !(game_id.is_present() || dates.column.is_present() && teams.is_some()) {
            return None;
        }
        let mut spreads = [
            ColumnRole::HomeSpread,
            ColumnRole::AwaySpread,
            ColumnRole::Spread,
        ];
        spreads.sort_by_key(|&role| {
            !header
                .find_named_column(columns.get_custom_names(role))
                .is_present()
        });
        let Some(spread_role) = spreads
            .into_iter()
            .find(|&role| find_role(role).is_present())
        else {
            return Some(Err(ParseError::new(BettingLineError::MissingSpreadColumn)));
        };
        let favorite = find_role(ColumnRole::Favorite);
        let team = [ColumnRole::Team, ColumnRole::SpreadTeam]
            .map(find_role)
            .into_iter()
            .find(|column| column.is_present());
        let owner_source = match (spread_role, team) {
            (ColumnRole::HomeSpread, _) => OwnerSource::Fixed(Side::Home),
            (ColumnRole::AwaySpread, _) => OwnerSource::Fixed(Side::Away),
            _ if favorite.is_present() => OwnerSource::Favorite(favorite),
            (_, Some(column)) => OwnerSource::Team(column),
            _ => OwnerSource::Unstated,
        };
        let spread = find_role(spread_role);
        let side = if venue.is_some() {
            ColumnIndex::default()
        } else {
            find_role(ColumnRole::Side)
        };
        // Without a side, a team and its opponent do not identify the home team.
        let has_venue = venue.is_some() || side.is_present();
        Some(Ok(Self {
            game_id,
            dates,
            teams: teams.filter(|_| has_venue || !matches!(owner_source, OwnerSource::Fixed(_))),
            side,
            has_venue,
            spread,
            spread_name: header.get_name(spread).unwrap_or_default().into(),
            owner_source,
            moneylines: HomeAway {
                home: find_role(ColumnRole::HomeMoneyline),
                away: find_role(ColumnRole::AwayMoneyline),
            },
            total: find_role(ColumnRole::Total),
            bookmaker: find_role(ColumnRole::Bookmaker),
            market: find_role(ColumnRole::Market),
            rows: Vec::new(),
            skipped_rows: SkippedRows::default(),
        }))
    }

    fn parse_teams(&self, row: &TableRow<'_>) -> Result<Option<HomeAway<String>>, ParseError> {
        let Some(mut columns) = self.teams else {
            return Ok(None);
        };
        if parse_side(row.text(self.side)) == Some(Side::Away) {
            std::mem::swap(&mut columns.home, &mut columns.away);
        }
        let parse_team = |column| row.require_value(column, row.parse_value::<String>(column));
        Ok(Some(HomeAway {
            home: parse_team(columns.home)?,
            away: parse_team(columns.away)?,
        }))
    }

    /// Returns the owner of the row's `spread`, and the spread with the owner's sign.
    fn parse_owner(
        &self,
        row: &TableRow<'_>,
        spread: Option<f64>,
    ) -> Result<(SpreadOwner, Option<f64>), ParseError> {
        let (column, spread) = match self.owner_source {
            OwnerSource::Fixed(side) => return Ok((side.into(), spread)),
            _ if spread.is_none_or(|spread| spread == 0.0) => {
                return Ok((SpreadOwner::Home, spread));
            }
            OwnerSource::Unstated => return Ok((SpreadOwner::Home, spread)),
            OwnerSource::Favorite(column) => (column, spread.map(|spread| -spread.abs())),
            OwnerSource::Team(column) => (column, spread),
        };
        let text: String = row.require_value(column, row.parse_value(column))?;
        Ok((
            parse_side(&text).map_or(SpreadOwner::Named(text), SpreadOwner::from),
            spread,
        ))
    }

    fn add_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        let points = || parse_points(row, self.spread);
        let (spread, total) = match row.text(self.market).to_ascii_lowercase().as_str() {
            "" | "spread" | "spreads" => (points()?, parse_points(row, self.total)?),
            "total" | "totals" => (None, points()?),
            _ => return Ok(()),
        };
        if spread.is_none() && (total.is_none() || !self.market.is_present()) {
            return Ok(());
        }
        if let Some(spread) = spread.filter(|spread| spread.abs() > MAX_SPREAD) {
            return Err(row.create_error(self.spread, BettingLineError::SpreadTooLarge { spread }));
        }
        // Either suffices: other sites have game ids of their own.
        let game_id = row.require_value(self.game_id, row.parse_value(self.game_id));
        let date = row.require_value(self.dates.column, self.dates.parse_cell(row));
        let teams = self.parse_teams(row);
        let (game_id, date, teams) = match (game_id, date, teams) {
            (Ok(game_id), date, teams) => (Some(game_id), date.ok(), teams.ok().flatten()),
            (Err(error), ..) if self.teams.is_none() || !self.dates.column.is_present() => {
                return Err(error);
            }
            (_, date, teams) => (None, Some(date?), teams?),
        };
        let (owner, spread) = self.parse_owner(row, spread)?;
        let source_team = match self.owner_source {
            OwnerSource::Team(column) => row.text(column),
            _ => "",
        };
        // Both in American and in decimal odds, the favourite has the lower number.
        let moneylines = self
            .moneylines
            .map(|column| row.parse_float(column).ok().flatten());
        let moneyline_favorite = moneylines
            .transpose()
            .filter(|odds| odds.home != odds.away)
            .map(|odds| {
                if odds.home < odds.away {
                    Side::Home
                } else {
                    Side::Away
                }
            });
        let quote = LineQuote {
            location: row.locate_cell(ColumnIndex::default()),
            game_id,
            date: QuoteDate::Unknown,
            teams,
            has_venue: self.has_venue,
            spread,
            owner,
            total: total.filter(|&total| total > 0.0),
            source: format!("{}\n{source_team}", row.text(self.bookmaker)),
        };
        self.rows.push(ParsedRow {
            quote,
            date,
            moneyline_favorite,
        });
        Ok(())
    }

    /// Gives the spreads the signs of the moneylines if they are not the home team's.
    fn resolve_unstated_signs(&mut self) -> Result<(), BettingLineError> {
        let signed_rows = self.rows.iter().filter_map(|row| {
            let spread = row.quote.spread.filter(|&spread| spread != 0.0)?;
            Some((
                if spread < 0.0 { Side::Home } else { Side::Away },
                row.moneyline_favorite,
            ))
        });
        let comparable = signed_rows
            .clone()
            .filter_map(|(side, favorite)| Some(side == favorite?));
        let conflict_count = comparable.clone().filter(|agrees| !agrees).count();
        let comparable_count = comparable.count();
        let row_count = signed_rows.clone().count();
        let home_count = signed_rows.filter(|&(side, _)| side == Side::Home).count();
        if conflict_count as f64 > MAX_MONEYLINE_CONFLICT_SHARE * comparable_count as f64 {
            for ParsedRow {
                quote,
                moneyline_favorite,
                ..
            } in &mut self.rows
            {
                quote.owner = moneyline_favorite.unwrap_or(Side::Home).into();
                quote.spread = quote
                    .spread
                    .filter(|&spread| spread == 0.0 || moneyline_favorite.is_some())
                    .map(|spread| -spread.abs());
            }
        } else if comparable_count == 0
            && row_count >= MIN_ROWS_FOR_UNSIGNED_CHECK
            && (home_count == 0 || home_count == row_count)
        {
            let column = self.spread_name.clone();
            return Err(BettingLineError::UnsignedSpreads { row_count, column });
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<ParsedQuotes, ParseError> {
        let warning = std::mem::take(&mut self.skipped_rows).finish(self.rows.len())?;
        if matches!(self.owner_source, OwnerSource::Unstated) {
            self.resolve_unstated_signs().map_err(ParseError::new)?;
        }
        // Rows that have game ids do not depend on their dates.
        let convention = match self.dates.resolve_convention() {
            Err(_) if self.rows.iter().all(|row| row.quote.game_id.is_some()) => None,
            convention => Some(convention?),
        };
        let quotes = self.rows.into_iter().map(|row| LineQuote {
            date: convention
                .zip(row.date)
                .map_or(QuoteDate::Unknown, |(convention, date)| {
                    QuoteDate::Day(convention.select_date(date))
                }),
            ..row.quote
        });
        Ok(ParsedQuotes {
            quotes: quotes.collect(),
            warning,
        })
    }
}

impl RowSink for LinesParser {
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        self.add_row(row)
            .or_else(|error| self.reject_row(row, error))
    }

    fn reject_row(&mut self, row: &TableRow<'_>, error: ParseError) -> Result<(), ParseError> {
        self.skipped_rows.record(row, error);
        Ok(())
    }
}
