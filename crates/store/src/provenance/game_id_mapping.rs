//! Maps synthetic game ids, which consist of a date and two teams, to the league's game ids.

use std::collections::{BTreeMap, BTreeSet};

use onfloor_core::{Date, GameId, HomeAway, OfficialGame, SeasonType, Team};
use rustc_hash::FxHashMap;

use super::game_version::GameVersion;

/// The league's id for each synthetic game id that has one.
pub(crate) type LeagueIdMap = FxHashMap<GameId, GameId>;

/// What all inputs contain about one game id.
#[derive(Default)]
struct GameFacts {
    teams: BTreeSet<Team>,
    /// The home and away teams with each final score that any input gives.
    results: BTreeSet<(HomeAway<Team>, HomeAway<u16>)>,
    /// The date in a record of the played game.
    played_date: Option<Date>,
    /// The date in a schedule, which a postponement can outdate.
    scheduled_date: Option<Date>,
}

/// Maps the synthetic ids among one season's `official_games` and `versions` to league ids.
///
/// Each game is matched at most once, by the strongest evidence: the same teams and final score;
/// then the same teams and date; then the same teams one day apart, as in a list dated in UTC.
pub(crate) fn map_to_league_ids<'a>(
    official_games: impl Iterator<Item = &'a OfficialGame> + Clone,
    versions: &'a [GameVersion],
) -> LeagueIdMap {
    let official_ids = official_games.clone().map(|game| &game.id);
    let synthetic_ids: BTreeMap<&GameId, (Date, HomeAway<Team>)> = official_ids
        .chain(versions.iter().map(|version| &version.source_id))
        .filter_map(|id| Some((id, id.parse_date_and_teams()?)))
        .collect();
    if synthetic_ids.is_empty() {
        return LeagueIdMap::default();
    }
    let facts = collect_facts(official_games, versions);
    let mut ids_by_result = BTreeMap::<_, Vec<&GameId>>::new();
    let mut ids_by_date = BTreeMap::<Date, Vec<&GameId>>::new();
    for (&id, game) in &facts {
        for result in &game.results {
            ids_by_result.entry(result).or_default().push(id);
        }
        if let Some(date) = game.played_date.or(game.scheduled_date)
            && !synthetic_ids.contains_key(id)
        {
            ids_by_date.entry(date).or_default().push(id);
        }
    }

    let mut league_ids = LeagueIdMap::default();
    // The date of the synthetic id that each league id is matched with.
    let mut matched_dates = FxHashMap::<&GameId, Date>::default();
    for ids in ids_by_result.into_values() {
        let (synthetic, league): (Vec<&GameId>, Vec<_>) = ids
            .into_iter()
            .partition(|id| synthetic_ids.contains_key(id));
        if synthetic.len() != league.len() {
            continue;
        }
        // If a result is repeated, both kinds of id sort in the order of the schedule.
        for (synthetic_id, league_id) in synthetic.into_iter().zip(league) {
            let (date, _) = synthetic_ids[synthetic_id];
            let is_near = |other: Date| other.duration_since(date).as_hours().abs() <= 24;
            if facts[league_id].played_date.is_none_or(is_near)
                && !league_ids.contains_key(synthetic_id)
                && *matched_dates.entry(league_id).or_insert(date) == date
            {
                league_ids.insert(synthetic_id.clone(), league_id.clone());
            }
        }
    }
    for is_exact in [true, false] {
        for (&synthetic_id, &(date, teams)) in &synthetic_ids {
            let dates = if is_exact {
                [Some(date), None]
            } else {
                [date.tomorrow().ok(), date.yesterday().ok()]
            };
            let is_match = |league_id: &&GameId| {
                let game = &facts[league_id];
                let has_both_results =
                    !game.results.is_empty() && !facts[synthetic_id].results.is_empty();
                game.teams.contains(&teams.home)
                    && game.teams.contains(&teams.away)
                    && matched_dates
                        .get(league_id)
                        .is_none_or(|&other| other == date)
                    && (is_exact || !has_both_results)
            };
            let candidates = dates
                .iter()
                .flatten()
                .filter_map(|date| ids_by_date.get(date));
            if !league_ids.contains_key(synthetic_id)
                && let Some(league_id) = candidates.flatten().copied().find(is_match)
            {
                matched_dates.insert(league_id, date);
                league_ids.insert(synthetic_id.clone(), league_id.clone());
            }
        }
    }
    // ESPN's plays have a Cup final in the regular season, and only its schedule has its type.
    for (&cup_id, game) in &synthetic_ids {
        if cup_id.season_type() == SeasonType::CupFinal && !league_ids.contains_key(cup_id) {
            for (&id, _) in synthetic_ids
                .iter()
                .filter(|&(&id, other)| id != cup_id && other == game)
            {
                league_ids.insert(id.clone(), cup_id.clone());
            }
        }
    }
    league_ids
}

fn collect_facts<'a>(
    official_games: impl Iterator<Item = &'a OfficialGame>,
    versions: &'a [GameVersion],
) -> BTreeMap<&'a GameId, GameFacts> {
    let mut facts = BTreeMap::<&GameId, GameFacts>::new();
    for game in official_games {
        let entry = facts.entry(&game.id).or_default();
        entry.teams.extend(game.collect_teams());
        let result = game
            .venue
            .and_then(|teams| Some((teams, game.get_score(teams)?)));
        entry.results.extend(result);
        if game.is_played() {
            entry.played_date = game.date.or(entry.played_date);
        } else {
            entry.scheduled_date = game.date.or(entry.scheduled_date);
        }
    }
    for version in versions {
        let entry = facts.entry(&version.source_id).or_default();
        entry.teams.extend([version.teams.home, version.teams.away]);
        let scores = [version.score, version.running_score, version.summed_score];
        entry.results.extend(
            scores
                .into_iter()
                .flatten()
                .map(|score| (version.teams, score)),
        );
    }
    facts
}
