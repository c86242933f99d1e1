//! Matches the rows of a table of betting lines to games, and combines each game's rows.

use std::collections::{BTreeMap, BTreeSet};

use onfloor_core::{Date, GameHeader, GameId, HomeAway, Season, Severity, Side, Team};
use onfloor_eval::{BettingLine, BettingLines};
use onfloor_io::{ParseError, SkippedRows, pluralize};

use super::line_quote::{BettingLineError, LineQuote, QuoteDate, SpreadOwner};

/// The dates are in UTC if over this share of the games were played on the day before their rows'.
const MIN_SHIFTED_SHARE: f64 = 0.1;
/// Two sources whose spreads differ by more than this do not describe the same line.
const MAX_SOURCE_DIFFERENCE: f64 = 5.0;

/// The lines of the games that have one, and what the user should know about the other rows.
pub(super) struct MatchedLines {
    pub lines: BettingLines,
    pub diagnostics: Vec<(Severity, String)>,
}

/// Returns the tricode of the team that `text` identifies in `season`.
fn resolve_team(season: Season, text: &str) -> Option<Team> {
    season.find_team(text).or_else(|| text.parse().ok())
}

/// Returns the side of `game` on which the team that `text` identifies plays.
fn find_side(game: &GameHeader, text: &str) -> Option<Side> {
    let season = game.id.season();
    let team = resolve_team(season, text)?;
    game.teams
        .find_side(|code| resolve_team(season, code.as_str()) == Some(team))
}

/// Returns the side of `game` of the quote's home team, if both of its teams play in `game`.
fn find_home_side(game: &GameHeader, teams: &HomeAway<String>) -> Option<Side> {
    let side = find_side(game, &teams.home)?;
    (find_side(game, &teams.away)? != side).then_some(side)
}

fn to_month_day(date: Date) -> u16 {
    100 * date.month() as u16 + date.day() as u16
}

struct GameIndex<'a> {
    by_id: BTreeMap<&'a GameId, &'a GameHeader>,
    by_date: BTreeMap<Date, Vec<&'a GameHeader>>,
}

impl<'a> GameIndex<'a> {
    fn new(games: &[&'a GameHeader]) -> Self {
        let mut by_date = BTreeMap::<_, Vec<_>>::new();
        for &game in games {
            if let Some(date) = game.date {
                by_date.entry(date).or_default().push(game);
            }
        }
        let by_id = games.iter().map(|&game| (&game.id, game)).collect();
        Self { by_id, by_date }
    }

    /// Returns the games that `quote` can be about: on its day, and on the day before.
    fn find_candidates(&self, quote: &LineQuote) -> [Option<&'a GameHeader>; 2] {
        if let Some(&game) = quote.game_id.as_ref().and_then(|id| self.by_id.get(id)) {
            return [Some(game), None];
        }
        let Some(teams) = &quote.teams else {
            return [None; 2];
        };
        let find_on_date = |date: Date| {
            let games = self.by_date.get(&date)?;
            games
                .iter()
                .find_map(|&game| Some((game, find_home_side(game, teams)?)))
        };
        match quote.date {
            QuoteDate::Unknown => [None; 2],
            QuoteDate::MonthDay(month_day, score) => {
                let dates = self
                    .by_date
                    .keys()
                    .filter(|&&date| to_month_day(date) == month_day);
                let game = dates
                    .filter_map(|&date| find_on_date(date))
                    .find(|&(game, side)| {
                        (game.score[side], game.score[side.opposite()]) == (score.home, score.away)
                    });
                [game.map(|(game, _)| game), None]
            }
            QuoteDate::Day(date) => {
                let previous = date.yesterday().ok().filter(|_| quote.game_id.is_none());
                let games = [find_on_date(date), previous.and_then(find_on_date)];
                // Sites can swap the teams at a neutral site, but not in a home-and-home pair.
                let has_same_home =
                    quote.has_venue && games.iter().flatten().any(|&(_, side)| side == Side::Home);
                games.map(|game| {
                    game.filter(|&(_, side)| side == Side::Home || !has_same_home)
                        .map(|(game, _)| game)
                })
            }
        }
    }

    /// Iterates over the names in `quote` that identify no team, if it lies among the games' dates.
    fn iter_unknown_teams<'q>(&self, quote: &'q LineQuote) -> impl Iterator<Item = &'q str> {
        let games = match quote.date {
            QuoteDate::Unknown => None,
            QuoteDate::Day(date) => self
                .by_date
                .range(date.yesterday().unwrap_or(date)..=date)
                .next(),
            QuoteDate::MonthDay(month_day, _) => self
                .by_date
                .iter()
                .find(|&(&date, _)| to_month_day(date) == month_day),
        };
        let season = games.map(|(_, games)| games[0].id.season());
        let is_stored = move |text: &str| {
            let team = text.parse().ok();
            let mut teams = self.by_id.values().map(|game| game.teams);
            team.is_some_and(|team| teams.any(|teams| teams.home == team || teams.away == team))
        };
        let names = quote
            .teams
            .iter()
            .flat_map(|teams| [teams.home.as_str(), teams.away.as_str()]);
        names.filter(move |text| {
            season.is_some_and(|season| season.find_team(text).is_none()) && !is_stored(text)
        })
    }
}

/// Returns the game of each of `quotes`, and whether their dates are in UTC.
///
/// An evening game's UTC date is the next day. If the same teams also meet on that day, a row is
/// about whichever of the two games no unambiguous row is about.
fn assign_games<'a>(
    index: &GameIndex<'a>,
    quotes: &[LineQuote],
) -> (Vec<Option<&'a GameHeader>>, bool) {
    let candidates: Vec<_> = quotes
        .iter()
        .map(|quote| index.find_candidates(quote))
        .collect();
    let shifted_count = candidates
        .iter()
        .filter(|games| matches!(games, [None, Some(_)]))
        .count();
    let matched_count = candidates
        .iter()
        .filter(|games| !matches!(games, [None, None]))
        .count();
    if shifted_count as f64 <= MIN_SHIFTED_SHARE * matched_count as f64 {
        return (
            candidates.into_iter().map(|[game, _]| game).collect(),
            false,
        );
    }
    let claimed_ids: BTreeSet<&GameId> = candidates
        .iter()
        .filter_map(|&[same_day, previous_day]| Some(&same_day.xor(previous_day)?.id))
        .collect();
    let select_game = |games: [Option<&'a GameHeader>; 2]| {
        let [same_day, previous_day] =
            games.map(|game| game.filter(|game| !claimed_ids.contains(&game.id)));
        games[0].xor(games[1]).or(same_day.xor(previous_day))
    };
    (candidates.iter().copied().map(select_game).collect(), true)
}

/// Returns the margin by which `quote` expects the home team of `game` to win.
fn compute_home_margin(
    game: &GameHeader,
    quote: &LineQuote,
) -> Result<Option<f64>, BettingLineError> {
    let home_side = quote
        .teams
        .as_ref()
        .and_then(|teams| find_home_side(game, teams));
    let home_side = home_side.unwrap_or(Side::Home);
    let owner_side = match &quote.owner {
        SpreadOwner::Home => home_side,
        SpreadOwner::Away => home_side.opposite(),
        SpreadOwner::Named(text) => find_side(game, text)
            .ok_or_else(|| BettingLineError::UnknownSide { text: text.clone() })?,
    };
    Ok(quote.spread.map(|spread| -owner_side.sign() * spread))
}

/// Returns the median of one value from each source, or `Err` with the row that repeats a source
/// with another value.
fn compute_median<'q>(values: &[(&'q LineQuote, f64)]) -> Result<Option<f64>, &'q LineQuote> {
    let mut values_by_source = BTreeMap::new();
    for &(quote, value) in values {
        if *values_by_source.entry(&quote.source).or_insert(value) != value {
            return Err(quote);
        }
    }
    let mut sorted: Vec<f64> = values_by_source.into_values().collect();
    sorted.sort_by(f64::total_cmp);
    let Some(last_index) = sorted.len().checked_sub(1) else {
        return Ok(None);
    };
    let [low, high] = [sorted[last_index / 2], sorted[last_index.div_ceil(2)]];
    if high - low > MAX_SOURCE_DIFFERENCE {
        return Err(values[values.len() - 1].0);
    }
    Ok(Some(f64::midpoint(low, high)))
}

fn combine_quotes(
    game: &GameHeader,
    quotes: &[&LineQuote],
) -> Result<Option<BettingLine>, ParseError> {
    let create_error =
        |quote: &LineQuote, cause| ParseError::new(cause).with_location(quote.location.clone());
    let mut margins = Vec::new();
    let mut totals = Vec::new();
    for &quote in quotes {
        let margin =
            compute_home_margin(game, quote).map_err(|cause| create_error(quote, cause))?;
        margins.extend(margin.map(|margin| (quote, margin)));
        totals.extend(quote.total.map(|total| (quote, total)));
    }
    let create_conflict = |quote| {
        let game_id = game.id.clone();
        create_error(quote, BettingLineError::DuplicateGame { game_id })
    };
    let margin = compute_median(&margins).map_err(create_conflict)?;
    let total = compute_median(&totals).map_err(create_conflict)?;
    Ok(margin.map(|margin| BettingLine { margin, total }))
}

/// Returns the line of each of `games` that `quotes` are about.
pub(super) fn match_quotes(
    quotes: &[LineQuote],
    games: &[&GameHeader],
) -> Result<MatchedLines, ParseError> {
    let index = GameIndex::new(games);
    let (assigned_games, has_utc_dates) = assign_games(&index, quotes);
    let mut quotes_by_game = BTreeMap::<&GameId, Vec<&LineQuote>>::new();
    let mut unknown_teams = BTreeSet::new();
    for (quote, game) in quotes.iter().zip(assigned_games) {
        match game {
            Some(game) => quotes_by_game.entry(&game.id).or_default().push(quote),
            None => unknown_teams.extend(index.iter_unknown_teams(quote)),
        }
    }
    let mut lines = BettingLines::new();
    let mut conflicts = SkippedRows::default();
    for (&id, quotes) in &quotes_by_game {
        match combine_quotes(index.by_id[id], quotes) {
            Ok(line) => lines.extend(line.map(|line| (id.clone(), line))),
            Err(error) => conflicts.record_error(error),
        }
    }
    let mut diagnostics = Vec::new();
    if has_utc_dates {
        let message =
            "many games were played on the day before their rows' dates, so those are read as UTC";
        diagnostics.push((Severity::Note, message.into()));
    }
    if !unknown_teams.is_empty() {
        let message = format!(
            "{} could not be matched: {}",
            pluralize(unknown_teams.len(), "team"),
            Vec::from_iter(unknown_teams).join(", ")
        );
        diagnostics.push((Severity::Warning, message));
    }
    if let Some(warning) = conflicts.finish(lines.len())? {
        diagnostics.push((Severity::Warning, warning.to_string()));
    }
    Ok(MatchedLines { lines, diagnostics })
}
