//! Player lists and the league's bio tables.

use onfloor_core::{ColumnRole, LeagueId, Player, PlayerId, Season};
use onfloor_io::{
    ColumnIndex, DateCandidates, DateColumn, ParseError, RowSink, SkippedRows, TableHeader,
    TableRow,
};

use super::name_columns::NameColumns;
use crate::parse::{
    error::ContentError,
    parsed_file::{ParsedFile, PlayerRecord},
    table_parser::{ParseContext, TableParser, create_value_error},
};

struct PlayerListParser<'a> {
    file: &'a str,
    player_id: ColumnIndex,
    names: NameColumns,
    birth_dates: DateColumn,
    age: ColumnIndex,
    height_inches: ColumnIndex,
    /// A height such as `6-2`.
    height_feet_inches: ColumnIndex,
    draft_year: ColumnIndex,
    draft_pick: ColumnIndex,
    season: ColumnIndex,
    season_start_year: ColumnIndex,
    season_end_year: ColumnIndex,
    /// The season in the response's parameters, to which the ages in a bio table refer.
    response_season: Option<Season>,
    players: Vec<(Player, Option<DateCandidates>)>,
    /// The warning for the first age that was ignored.
    age_warning: Option<ParseError>,
    skipped_rows: SkippedRows,
}

/// Returns the parser for a player list, or `None` if `header` is not that of a player list.
pub(in crate::parse) fn detect_parser<'a>(
    header: &TableHeader,
    context: ParseContext<'a>,
) -> Option<Box<dyn TableParser + 'a>> {
    let find_role = |role| header.find_role(context.columns, role);
    let mut draft_year = find_role(ColumnRole::DraftYear);
    // In the draft history, `SEASON` is the year of the draft.
    if !draft_year.is_present() && header.has_column("OVERALL_PICK") {
        draft_year = header.find_column("SEASON");
    }
    let parser = PlayerListParser {
        file: context.file,
        player_id: find_role(ColumnRole::PlayerId),
        names: NameColumns::new(header, context.columns),
        birth_dates: DateColumn::for_birth_dates(find_role(ColumnRole::BirthDate)),
        age: find_role(ColumnRole::Age),
        height_inches: find_role(ColumnRole::HeightInches),
        height_feet_inches: find_role(ColumnRole::Height),
        draft_year,
        draft_pick: find_role(ColumnRole::DraftPick),
        season: find_role(ColumnRole::Season),
        season_start_year: find_role(ColumnRole::SeasonStartYear),
        season_end_year: find_role(ColumnRole::SeasonEndYear),
        response_season: parse_response_season(context),
        players: Vec::new(),
        age_warning: None,
        skipped_rows: SkippedRows::default(),
    };
    let attribute_columns = [
        parser.birth_dates.column,
        parser.age,
        parser.height_inches,
        parser.draft_year,
        parser.draft_pick,
    ];
    let has_attributes =
        parser.names.is_present() || attribute_columns.into_iter().any(ColumnIndex::is_present);
    let is_ratings_table = [ColumnRole::Net, ColumnRole::Offense]
        .into_iter()
        .any(|role| find_role(role).is_present());
    if !parser.player_id.is_present() || !has_attributes || is_ratings_table {
        return None;
    }
    Some(Box::new(parser))
}

/// Parses the response's `Season` parameter, in which a single year is the start year.
fn parse_response_season(context: ParseContext<'_>) -> Option<Season> {
    let start_year = context.season?.parse::<Season>().ok()?.0;
    Some(Season(start_year, context.league))
}

/// Converts a height such as `6-2` or `6'2"` to inches.
fn parse_feet_and_inches(text: &str) -> Option<u8> {
    let (feet, inches) = text.trim_end_matches('"').split_once(['-', '\''])?;
    let feet: u8 = feet.trim().parse().ok()?;
    let inches: u8 = inches.trim().parse().ok()?;
    ((4..=7).contains(&feet) && inches < 12).then(|| 12 * feet + inches)
}

/// Parses a draft year or pick. Bio tables write `Undrafted` or 0 for an undrafted player.
fn parse_draft_cell(row: &TableRow<'_>, column: ColumnIndex) -> Result<Option<i16>, ParseError> {
    if row.text(column).eq_ignore_ascii_case("undrafted") {
        return Ok(None);
    }
    Ok(row.parse_integer(column)?.filter(|&number| number > 0))
}

fn compute_draft_age(player: &Player) -> Option<f64> {
    player.compute_age_in_year(player.draft_year?)
}

impl PlayerListParser<'_> {
    /// Returns the season to which the age in `row` refers, if it is unambiguous.
    fn parse_season(&self, row: &TableRow<'_>) -> Option<Season> {
        let parse_year = |column| {
            let year: i16 = row.parse_integer(column).ok()??;
            (1946..2200).contains(&year).then_some(year)
        };
        // Only the end year is used, so the league of a season given by its end does not matter.
        let from_year = parse_year(self.season_start_year)
            .or(parse_year(self.season_end_year).map(|year| year - 1))
            .map(|start_year| Season(start_year, LeagueId::NBA));
        // A list does not state its league, so a single year could be either end of an NBA season.
        let from_text = row.parse_value::<Season>(self.season).ok().flatten();
        from_text
            .filter(|season| season.league().spans_two_years)
            .or(from_year)
            .or(self.response_season)
    }

    fn add_player(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        let season = self.parse_season(row);
        let age = row
            .parse_float(self.age)?
            .filter(|age| (15.0..60.0).contains(age));
        let birth_dates = self.birth_dates.parse_cell(row)?;
        if age.is_some() && season.is_none() && birth_dates.is_none() {
            self.age_warning
                .get_or_insert_with(|| row.create_error(self.age, ContentError::AgeWithoutSeason));
        }
        let player = Player {
            id: PlayerId(row.require_value(self.player_id, row.parse_integer(self.player_id))?),
            name: self.names.format_name(row),
            other_names: Vec::new(),
            listed: self.draft_pick.is_present(),
            // The date order is not resolved yet, but either candidate has the right century.
            birth_date: birth_dates.map(DateCandidates::get_approximate_date),
            birth_year: season
                .zip(age)
                .map(|(season, age)| season.end_year() - age as i16),
            height_inches: row
                .parse_float(self.height_inches)?
                .map(|inches| inches.round() as u8)
                .or_else(|| parse_feet_and_inches(row.text(self.height_feet_inches))),
            draft_year: parse_draft_cell(row, self.draft_year)?,
            draft_pick: parse_draft_cell(row, self.draft_pick)?.map(i16::unsigned_abs),
        };
        if let Some(inches) = player.height_inches
            && !(48..=100).contains(&inches)
        {
            let expected = "a height in inches, from 48 to 100";
            return Err(create_value_error(row, self.height_inches, expected));
        }
        if let Some(age) = compute_draft_age(&player)
            && !(-50.0..100.0).contains(&age)
        {
            let cause = ContentError::ImplausibleDraftAge { age };
            return Err(row.create_error(self.birth_dates.column, cause));
        }
        self.players.push((player, birth_dates));
        Ok(())
    }
}

impl RowSink for PlayerListParser<'_> {
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        self.add_player(row)
            .or_else(|error| self.reject_row(row, error))
    }

    fn reject_row(&mut self, row: &TableRow<'_>, error: ParseError) -> Result<(), ParseError> {
        self.skipped_rows.record(row, error);
        Ok(())
    }
}

impl TableParser for PlayerListParser<'_> {
    fn finish(self: Box<Self>) -> Result<ParsedFile, ParseError> {
        let row_warning = self.skipped_rows.finish(self.players.len())?;
        let convention = self.birth_dates.resolve_convention()?;
        let mut parsed = ParsedFile::default();
        for (mut player, birth_dates) in self.players {
            player.birth_date = birth_dates.map(|candidates| convention.select_date(candidates));
            // A list joined by name can give an undrafted player the draft of a same-named player.
            if compute_draft_age(&player).is_some_and(|age| !(16.0..60.0).contains(&age)) {
                player.draft_year = None;
                player.draft_pick = None;
            }
            parsed.players.push(PlayerRecord {
                player,
                response_season: self.response_season,
            });
        }
        // Later records take precedence, and a player drafted twice entered by the later draft.
        parsed
            .players
            .sort_by_key(|record| (record.player.id, record.player.draft_year));
        for warning in row_warning.into_iter().chain(self.age_warning) {
            parsed.add_warning(warning, self.file);
        }
        Ok(parsed)
    }
}
