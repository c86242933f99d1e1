//! Reads external ratings for an evaluation, as a prior, or in place of a fit.

use std::{
    cell::LazyCell,
    collections::{BTreeMap, BTreeSet},
};

use onfloor_core::{
    Date, Game, LeagueId, OffenseDefense, PlayerRegistry, Season, Severity, group_by_season,
};
use onfloor_eval::{ExternalRatings, Protocol, REPLACEMENT_RATING, RatingScale};
use onfloor_io::{ParseError, pluralize};
use onfloor_model::{Exposure, Fit, PriorMeans, RatingUnit};
use onfloor_stints::Projection;

use super::{
    ratings_parser::{ParsedRatings, RatingsParseOptions, parse_ratings},
    ratings_validation::validate_end_years,
    user_table::UserTable,
};
use crate::{
    error::{Result, UserTableError},
    resolved_selection::{ResolvedSelection, to_refs},
    store::Store,
};

/// External ratings that are used as of one point in time, so they need no season or date.
pub(crate) struct CurrentRatings<'a> {
    table: &'a UserTable,
    pub external: ExternalRatings,
}

impl CurrentRatings<'_> {
    /// Selects the latest ratings from `season` or earlier or, if they have dates, before `date`.
    pub fn select_as_of(&self, season: Season, date: Date) -> Result<PriorMeans> {
        let ratings = self
            .external
            .select_ratings(self.external.find_last_season(season), Some(date));
        if !ratings.is_empty() {
            return Ok(ratings);
        }
        let table = self.table.to_string();
        let error = if !self.external.by_date.is_empty() {
            UserTableError::NoRatingsBeforeDate { table, date }
        } else if !self.external.by_season.is_empty() {
            UserTableError::NoRatingsUpToSeason { table, season }
        } else {
            UserTableError::NoRatings { table }
        };
        Err(error.into())
    }

    /// Selects the ratings as of the end of `resolved`. A season's ratings may depend on all of its
    /// games, so a selection that ends within a season uses those of the previous season.
    pub fn select_at_end(&self, resolved: &ResolvedSelection) -> Result<PriorMeans> {
        let league = resolved.league();
        let last_season = resolved.seasons.last;
        let to = resolved.selection.to;
        let ends_within_season = to.is_some_and(|to| league.get_season_for_date(to) == last_season);
        let season = if ends_within_season {
            last_season.previous()
        } else {
            last_season
        };
        let last_date = to
            .or(resolved.find_last_date()?)
            .unwrap_or(*league.get_date_range(last_season).end());
        self.select_as_of(season, last_date.tomorrow().unwrap_or(last_date))
    }
}

impl Store {
    /// Reads the ratings in `table`, for an evaluation on a subset of `games`.
    pub(crate) fn read_external_ratings(
        &self,
        table: &UserTable,
        scale: RatingScale,
        protocol: Protocol,
        games: &[&Game],
        players: &PlayerRegistry,
    ) -> Result<ExternalRatings> {
        // Only ambiguous names and unknown ids need a season's exposures, so they are lazy.
        let exposures_by_season: BTreeMap<_, _> = group_by_season(games)
            .map(|(season, games)| (season, LazyCell::new(|| Exposure::compute_by_player(games))))
            .collect();
        let options = RatingsParseOptions {
            league: games.first().map_or(LeagueId::NBA.current_rules(), |game| {
                game.header.id.league()
            }),
            players,
            columns: &self.settings().columns,
            has_played: &|season, id| {
                exposures_by_season
                    .get(&season)
                    .is_some_and(|exposures| exposures.contains_key(&id))
            },
            prefers_dates: protocol == Protocol::Daily,
            default_season: None,
            scale: if let RatingScale::Fixed(factor) = scale {
                factor
            } else {
                1.0
            },
        };
        let parsed = parse_ratings(table, options)?;
        validate_end_years(
            &parsed.ratings,
            parsed.assumed_end_years.as_ref(),
            options.has_played,
        )
        .map_err(|cause| table.locate_error(ParseError::new(cause)))?;
        let has_dates = !parsed.ratings.by_date.is_empty();
        self.log_parse_diagnostics(table, &parsed, |season| {
            exposures_by_season.contains_key(&season)
                && (has_dates || exposures_by_season.contains_key(&season.next()))
        });
        Ok(parsed.ratings)
    }

    /// Reads the ratings in `table`, for the players in the games of `resolved`.
    pub(crate) fn read_current_ratings<'a>(
        &self,
        table: &'a UserTable,
        resolved: &ResolvedSelection,
        players: &PlayerRegistry,
    ) -> Result<CurrentRatings<'a>> {
        // If the games cannot be loaded, ambiguous names stay unmatched and are reported as such.
        let exposures = LazyCell::new(|| {
            let games = resolved.load_games(Projection::STINTS).unwrap_or_default();
            Exposure::compute_by_player(&to_refs(&games))
        });
        let options = RatingsParseOptions {
            league: resolved.league(),
            players,
            columns: &self.settings().columns,
            has_played: &|_, id| exposures.contains_key(&id),
            prefers_dates: true,
            default_season: Some(resolved.seasons.last),
            scale: 1.0,
        };
        let parsed = parse_ratings(table, options)?;
        self.log_parse_diagnostics(table, &parsed, |season| {
            resolved.seasons.contains(season) || resolved.seasons.contains(season.next())
        });
        Ok(CurrentRatings {
            table,
            external: parsed.ratings,
        })
    }

    /// Reads the ratings in `table` as of the end of `resolved`, per 100 possessions.
    pub(crate) fn read_prior(
        &self,
        table: &UserTable,
        resolved: &ResolvedSelection,
        players: &PlayerRegistry,
    ) -> Result<PriorMeans> {
        let current = self.read_current_ratings(table, resolved, players)?;
        let ratings = current.select_at_end(resolved)?;
        // A cached fit needs no games, so they are loaded only if the conversion needs their pace.
        if current.external.unit == RatingUnit::default() {
            return Ok(ratings);
        }
        let pace = onfloor_eval::compute_pace(&to_refs(&resolved.load_games(Projection::STINTS)?));
        Ok(current.external.convert_to_per_100(ratings, pace))
    }

    /// Reads the ratings in `table` as a fit of `games`, which are the games of `resolved`. Players
    /// without a rating are at replacement level.
    pub(crate) fn read_external_fit(
        &self,
        table: &UserTable,
        resolved: &ResolvedSelection,
        games: &[&Game],
        players: &PlayerRegistry,
    ) -> Result<Fit> {
        let current = self.read_current_ratings(table, resolved, players)?;
        let mut ratings = current.external.convert_to_per_100(
            current.select_at_end(resolved)?,
            onfloor_eval::compute_pace(games),
        );
        let exposures = Exposure::compute_by_player(games);
        let replacements: Vec<_> = exposures
            .keys()
            .filter(|id| !ratings.contains_key(id))
            .map(|&id| (id, OffenseDefense::from_net(REPLACEMENT_RATING)))
            .collect();
        if !replacements.is_empty() {
            self.log(
                Severity::Note,
                format!(
                    "{table} omits {} of the {}, who count as {REPLACEMENT_RATING:.1}",
                    replacements.len(),
                    pluralize(exposures.len(), "player")
                ),
            );
        }
        ratings.extend(replacements);
        Ok(current
            .external
            .to_fit(ratings, onfloor_eval::compute_scoring_rates(games)))
    }

    /// Logs how `table` was read, its skipped rows, and its unmatched players in the seasons that
    /// pass `is_relevant`.
    fn log_parse_diagnostics(
        &self,
        table: &UserTable,
        parsed: &ParsedRatings,
        is_relevant: impl Fn(Season) -> bool,
    ) {
        for (severity, message) in &parsed.diagnostics {
            self.log(*severity, format!("{table}: {message}"));
        }
        if parsed.blank_row_count > 0 {
            let blank_count = parsed.blank_row_count;
            let total = pluralize(parsed.row_count, "row");
            self.log(
                Severity::Warning,
                format!("{table}: there is no rating in {blank_count} of its {total}"),
            );
        }
        let unmatched: BTreeSet<&str> = parsed
            .unmatched_players
            .iter()
            .filter(|(season, _)| is_relevant(*season))
            .map(|(_, player)| player.as_str())
            .collect();
        if !unmatched.is_empty() {
            let total = pluralize(unmatched.len(), "player");
            let names = Vec::from_iter(unmatched).join(", ");
            self.log(
                Severity::Warning,
                format!("{table}: {total} could not be matched: {names}"),
            );
        }
    }
}
