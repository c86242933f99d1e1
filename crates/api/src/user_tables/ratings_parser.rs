//! Parses external ratings: a season or a date, a player's id or name, and either a net rating or
//! both offense and defense.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use onfloor_core::{
    ColumnNames, ColumnRole, Date, League, OffenseDefense, PlayerId, PlayerRegistry, Season,
    Severity,
};
use onfloor_eval::ExternalRatings;
use onfloor_io::{
    ColumnIndex, DateConvention, ParseError, RowSink, SkippedRows, TableHeader, TableRow,
};
use onfloor_model::{RatingTarget, RatingUnit};
use strum::VariantNames;

use super::{
    rating_columns::{DefenseSign, KnownMetrics, RatingColumns},
    rating_players::{PlayerLabel, match_players},
    rating_rows::{PhaseRelation, RatingRow, TeamScope, combine_rows},
    rating_time::{TimeColumns, TimeKey},
    ratings_validation::{MAX_RATING, RatingsTableError, reconcile_with_net, validate_magnitudes},
    user_table::UserTable,
};
use crate::{
    error::Result,
    settings::{BUILT_IN_METRICS, parse_built_in_toml},
};

/// The values of `season_type` for the playoffs. ESPN's code is 3, and the league's is 4.
const POSTSEASON_TYPES: [&str; 6] = ["po", "playoff", "playoffs", "postseason", "3", "4"];

/// The context in which a table of ratings is parsed.
#[derive(Clone, Copy)]
pub(super) struct RatingsParseOptions<'a> {
    pub league: &'a League,
    pub players: &'a PlayerRegistry,
    pub columns: &'a ColumnNames,
    /// Whether a player appears in a season's games. It disambiguates players with the same name.
    pub has_played: &'a dyn Fn(Season, PlayerId) -> bool,
    /// Whether `date` takes precedence if a table has both `season` and `date`.
    pub prefers_dates: bool,
    /// The season of a table that has neither column. If it is `None`, such a table is invalid.
    pub default_season: Option<Season>,
    /// The factor that the ratings will be multiplied by.
    pub scale: f64,
}

/// The contents of a table of ratings.
#[derive(Default)]
pub(super) struct ParsedRatings {
    pub ratings: ExternalRatings,
    /// The season, and the name or id as written, of each row that matches no unique player.
    pub unmatched_players: BTreeSet<(Season, String)>,
    pub row_count: usize,
    /// The number of rows without a rating, such as those with `#N/A`.
    pub blank_row_count: usize,
    /// The column whose years were taken for end years, because the table's metric writes those.
    pub assumed_end_years: Option<String>,
    /// How the table was read, and which rows were invalid.
    pub diagnostics: Vec<(Severity, String)>,
}

struct RatingsParser<'a> {
    options: RatingsParseOptions<'a>,
    columns: RatingColumns<'a>,
    time: TimeColumns,
    id_column: ColumnIndex,
    name_column: ColumnIndex,
    team_column: ColumnIndex,
    minutes_column: ColumnIndex,
    season_type_column: ColumnIndex,
    unit_column: ColumnIndex,
    /// Every unit that a fit can have, with its label.
    known_units: Vec<(String, RatingUnit)>,
    /// The first known unit in the column `unit`.
    stated_unit: Option<RatingUnit>,
    players: IndexSet<PlayerLabel>,
    teams: IndexSet<String>,
    rows: Vec<RatingRow>,
    skipped_rows: SkippedRows,
    output: ParsedRatings,
}

/// Parses and validates the ratings in `table`.
pub(super) fn parse_ratings(
    table: &UserTable,
    options: RatingsParseOptions<'_>,
) -> Result<ParsedRatings> {
    let metrics: KnownMetrics = parse_built_in_toml(BUILT_IN_METRICS)?;
    let expected = "ratings (player_id or player, and net; see the settings [columns])";
    let parser = table.read_rows(expected, |header| {
        let has_role = |role| header.find_role(options.columns, role).is_present();
        (has_role(ColumnRole::PlayerId) || has_role(ColumnRole::Player))
            .then(|| RatingsParser::new(header, options, &metrics).map_err(ParseError::new))
    })?;
    parser
        .into_ratings()
        .map_err(|error| table.locate_error(error))
}

fn list_units(league: &League) -> Vec<(String, RatingUnit)> {
    RatingTarget::VARIANTS
        .iter()
        .filter_map(|name| name.parse().ok())
        .map(RatingUnit::PerHundred)
        .chain([RatingUnit::PerMinutes(league.compute_regulation_minutes())])
        .map(|unit| (unit.label(), unit))
        .collect()
}

impl<'a> RatingsParser<'a> {
    fn new(
        header: &TableHeader,
        options: RatingsParseOptions<'a>,
        metrics: &'a KnownMetrics,
    ) -> Result<Self, RatingsTableError> {
        let columns = RatingColumns::select(header, options.columns, metrics)?;
        let time = TimeColumns::new(
            header,
            options.columns,
            options.prefers_dates,
            options.default_season,
            columns.metric.map(|metric| metric.writes_end_years),
        )?;
        let mut output = ParsedRatings::default();
        if let Some(metric) = columns.metric {
            let column = columns.get_first_name(header);
            let message = format!("reading {} from the column {column}", metric.name);
            output.diagnostics.push((Severity::Note, message));
        }
        let find_role = |role| header.find_role(options.columns, role);
        Ok(Self {
            options,
            columns,
            time,
            id_column: find_role(ColumnRole::PlayerId),
            name_column: find_role(ColumnRole::Player),
            team_column: find_role(ColumnRole::Team),
            minutes_column: find_role(ColumnRole::Minutes),
            season_type_column: find_role(ColumnRole::SeasonType),
            unit_column: header.find_column("unit"),
            known_units: list_units(options.league),
            stated_unit: None,
            players: IndexSet::new(),
            teams: IndexSet::new(),
            rows: Vec::new(),
            skipped_rows: SkippedRows::default(),
            output,
        })
    }

    /// Records the unit of a table that a fit produced. Other text in the column is ignored.
    fn record_unit(&mut self, row: &TableRow<'_>) -> Result<(), RatingsTableError> {
        let label = row.text(self.unit_column);
        let Some(&(_, unit)) = self.known_units.iter().find(|(known, _)| known == label) else {
            return Ok(());
        };
        let is_supported = match unit {
            RatingUnit::PerHundred(target) => target == RatingTarget::Points,
            // Converting dated ratings would need the pace on each date.
            RatingUnit::PerMinutes(_) => {
                !matches!(self.time.key, TimeKey::Date | TimeKey::FixedDate(_))
            }
        };
        if !is_supported {
            return Err(RatingsTableError::UnsupportedUnit { unit: label.into() });
        }
        let previous_unit = *self.stated_unit.get_or_insert(unit);
        if unit != previous_unit {
            return Err(RatingsTableError::MixedUnits {
                unit: label.into(),
                previous_unit: previous_unit.label(),
            });
        }
        Ok(())
    }

    fn add_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        let (season, date) = self.time.parse_row(row, self.options.league)?;
        let parse_rating = |column| match row.parse_float(column)? {
            Some(value) if value.abs() > MAX_RATING => {
                Err(row.create_error(column, RatingsTableError::RatingTooLarge { value }))
            }
            value => Ok(value),
        };
        let net = parse_rating(self.columns.net)?;
        let offense = parse_rating(self.columns.phases.offense)?;
        let defense = parse_rating(self.columns.phases.defense)?;
        let mut phases = offense
            .zip(defense)
            .map(|(offense, defense)| OffenseDefense { offense, defense });
        let mut checksum = None;
        match (self.columns.defense_sign, &mut phases) {
            (DefenseSign::Declared(sign), Some(phases)) => {
                phases.defense *= sign;
                reconcile_with_net(phases.offense, phases.defense, net)
                    .map_err(|cause| row.create_error(self.columns.net, cause))?;
            }
            (DefenseSign::CheckedAgainst(column), _) => {
                checksum = row.parse_float(column).ok().flatten()
            }
            _ => {}
        }
        let name = row.text(self.name_column);
        // Other sites have ids of their own, such as `jamesle01`.
        let id = match row.parse_integer(self.id_column) {
            Err(_) if !name.is_empty() => None,
            id => id?.map(PlayerId),
        };
        if id.is_none() && row.is_summary() {
            return Ok(());
        }
        self.output.row_count += 1;
        if net.is_none() && phases.is_none() {
            self.output.blank_row_count += 1;
            return Ok(());
        }
        let team = match row.text(self.team_column).as_bytes() {
            [] => TeamScope::Unknown,
            b"TOT" | [b'2'..=b'9', b'T', b'M'] => TeamScope::All,
            _ => TeamScope::One(self.teams.insert_full(row.text(self.team_column).into()).0),
        };
        let season_type = row.text(self.season_type_column);
        self.rows.push(RatingRow {
            location: row.locate_cell(ColumnIndex::default()),
            player_index: self
                .players
                .insert_full(PlayerLabel {
                    id,
                    name: name.into(),
                })
                .0,
            season,
            date,
            net,
            phases,
            checksum,
            team,
            minutes: row.parse_float(self.minutes_column).ok().flatten(),
            is_postseason: POSTSEASON_TYPES
                .iter()
                .any(|known| known.eq_ignore_ascii_case(season_type)),
        });
        Ok(())
    }

    /// Interprets the rows in the light of the whole table, and validates it.
    fn into_ratings(mut self) -> Result<ParsedRatings, ParseError> {
        let warning = std::mem::take(&mut self.skipped_rows).finish(self.output.row_count)?;
        if let Some(season) = self.time.first_assumed_season {
            let column = self.time.get_season_name().to_owned();
            let year = season.end_year();
            self.add_note(format!(
                "{column} {year} is read as {season}; if it is the start year, set \
                 columns.season_start_year={column}"
            ));
            self.output.assumed_end_years = Some(column);
        }
        let row_count = self.rows.len();
        if self.rows.iter().any(|row| !row.is_postseason) {
            self.rows.retain(|row| !row.is_postseason);
        }
        if self.rows.len() < row_count {
            self.add_note("the rows for the playoffs are not used".into());
        }
        let relation = PhaseRelation::infer(&self.rows);
        let uses_net_only = relation == PhaseRelation::Unrelated && self.columns.net.is_present();
        if relation == PhaseRelation::Difference {
            self.add_note("the total is offense minus defense, so lower defense is better".into());
        } else if uses_net_only {
            self.add_note("offense and defense do not add up to net, so only net is used".into());
        }
        self.output.ratings.has_phases = self.columns.has_phases() && !uses_net_only;
        self.output.ratings.unit = self.stated_unit.unwrap_or_default();

        let convention = self.time.dates.resolve_convention()?;
        let options = self.options;
        let matched = match_players(
            &self.rows,
            &self.players,
            options.players,
            options.has_played,
        );
        if matched.has_foreign_ids {
            self.add_note("the ids are not the league's, so players are matched by name".into());
        }
        self.output.unmatched_players = matched.unmatched;
        let conflict = self.insert_ratings(&matched.ids, convention, relation)?;
        for warning in warning.into_iter().chain(conflict) {
            self.output
                .diagnostics
                .push((Severity::Warning, warning.to_string()));
        }
        validate_magnitudes(
            &self.output.ratings,
            options.league,
            options.default_season,
            options.scale,
        )
        .map_err(ParseError::new)?;
        Ok(self.output)
    }

    fn add_note(&mut self, message: String) {
        self.output.diagnostics.push((Severity::Note, message));
    }

    /// Adds one rating for each player and time to the output, and returns a warning about those
    /// whose rows conflict.
    fn insert_ratings(
        &mut self,
        player_ids: &[Option<PlayerId>],
        convention: DateConvention,
        relation: PhaseRelation,
    ) -> Result<Option<ParseError>, ParseError> {
        let mut groups = BTreeMap::<(PlayerId, Option<Date>, Option<Season>), Vec<_>>::new();
        for (row, id) in self.rows.iter().zip(player_ids) {
            let date = row.date.map(|date| convention.select_date(date));
            let (key_date, key_season) = match self.time.key {
                TimeKey::Date => (date, None),
                TimeKey::FixedDate(date) => (Some(date), None),
                TimeKey::Season | TimeKey::FixedSeason(_) => (None, Some(row.season)),
                TimeKey::Current(_) => (None, None),
            };
            if let Some(id) = *id {
                groups
                    .entry((id, key_date, key_season))
                    .or_default()
                    .push((row, date));
            }
        }
        let ratings = &mut self.output.ratings;
        let mut conflicts = SkippedRows::default();
        let mut rating_count = 0;
        for ((id, date, season), rows) in groups {
            if let Some(effects) = combine_rows(&rows, relation) {
                rating_count += 1;
                match (date, season) {
                    (Some(date), _) => ratings.by_date.insert((id, date), effects),
                    (_, Some(season)) => ratings.by_season.insert((season, id), effects),
                    _ => ratings.undated.insert(id, effects),
                };
            } else if let Some((row, _)) = rows.last() {
                let player = self.players[row.player_index].to_string();
                let cause = match (date, season) {
                    (Some(date), _) => RatingsTableError::DuplicateDate { player, date },
                    (_, Some(season)) => RatingsTableError::DuplicateSeason { player, season },
                    _ => RatingsTableError::DuplicatePlayer {
                        player,
                        season: row.season,
                    },
                };
                conflicts.record_error(ParseError::new(cause).with_location(row.location.clone()));
            }
        }
        conflicts.finish(rating_count)
    }
}

impl RowSink for RatingsParser<'_> {
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        self.record_unit(row)
            .map_err(|cause| row.create_error(self.unit_column, cause))?;
        self.add_row(row)
            .or_else(|error| self.reject_row(row, error))
    }

    fn reject_row(&mut self, row: &TableRow<'_>, error: ParseError) -> Result<(), ParseError> {
        self.skipped_rows.record(row, error);
        Ok(())
    }
}
