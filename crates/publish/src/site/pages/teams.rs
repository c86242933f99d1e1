//! `teams/SEASON.html` and `teams/CODE-SEASON.html`.

use std::collections::{BTreeMap, BTreeSet};

use onfloor_api::extension::{collect_teams, describe_corner_coverage};
use onfloor_core::{OffenseDefense, Phase, PlayerId, SeasonType, ShotZone, Side, Team};
use onfloor_model::Estimate;
use onfloor_stats::{
    CombinationQuery, LineupFilter, LineupRanking, ShotChart, ShotProfile, StintTotals,
};
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    error::PublishError,
    site::{
        context::SiteContext,
        game_row::GameListRow,
        percentiles::EmpiricalDistribution,
        player_season_stats::{SeasonLineups, TenureStats},
        season_summary::SeasonSummary,
        templates::TemplateVariables,
        writer::SiteWriter,
    },
};

const MAX_LINEUP_ROWS: usize = 15;

/// For each of the four factors, whether a higher value favors the offense.
const FACTOR_FAVORS_OFFENSE: [bool; 4] = [true, false, true, true];

/// A team's value of a statistic, with its rank in the league. Rank 1 is best.
#[derive(Serialize)]
struct RankedValue {
    value: f64,
    rank: usize,
}

#[derive(Serialize)]
struct TeamSeasonRow {
    team: Team,
    name: String,
    wins: usize,
    losses: usize,
    net: RankedValue,
    rating: OffenseDefense<RankedValue>,
    four_factors: OffenseDefense<[RankedValue; 4]>,
}

#[derive(Serialize)]
struct TeamRosterRow<'a> {
    id: PlayerId,
    name: String,
    rating: Option<Estimate>,
    tenure: &'a TenureStats,
}

#[derive(Serialize)]
struct TeamLineupRow {
    names: Vec<String>,
    minutes: f64,
    rating: OffenseDefense<f64>,
    net: Estimate,
    estimate: Estimate,
}

/// The shooting rates of one zone, in percent.
#[derive(Serialize)]
struct ZoneRates {
    share: f64,
    accuracy: f64,
    assisted: f64,
}

impl ZoneRates {
    fn from_chart(chart: &ShotChart, zone: ShotZone) -> Self {
        let counts = chart.get_zone(Some(zone));
        Self {
            share: chart.estimate_zone_share(Some(zone)).mean,
            accuracy: counts.estimate_accuracy().mean,
            assisted: counts.estimate_assisted_share().mean,
        }
    }
}

#[derive(Serialize)]
struct TeamZoneRow {
    zone: &'static str,
    offense: ZoneRates,
    defense: ZoneRates,
    league: ZoneRates,
}

/// Writes the season's team table and a page for each team, and returns those teams.
pub fn write_pages(
    context: &SiteContext<'_>,
    lineups: &SeasonLineups<'_>,
    summary: &SeasonSummary,
    writer: &SiteWriter,
) -> Result<BTreeSet<Team>, PublishError> {
    let season = summary.season;
    let filter = LineupFilter::default();
    let totals_by_team = filter.sum_by_team(&lineups.team_games, StintTotals::compute_by_stint);
    let shots_by_team = filter.sum_by_team(&lineups.team_games, ShotProfile::compute_by_stint);
    let mut league_profile = ShotProfile::default();
    for profile in shots_by_team.values() {
        league_profile += profile;
    }
    let league_shots = &league_profile.0.offense;
    let corner_coverage_note = describe_corner_coverage([league_shots].into_iter());

    let mut rows: Vec<TeamSeasonRow> = totals_by_team
        .keys()
        .map(|&team| build_team_row(context, team, &totals_by_team, summary))
        .collect();
    rows.sort_by_key(|row| row.net.rank);
    let variables = TemplateVariables::default()
        .with_variable("season", season)
        .with_variable("teams", &rows);
    writer.write_page("teams.html", &format!("teams/{season}.html"), variables)?;

    rows.par_iter().try_for_each(|row| {
        let team = row.team;
        let roster = build_roster_rows(context, team, summary);
        let short_names = context
            .players
            .build_short_names(roster.iter().map(|player| player.id));
        let seasons =
            context.filter_rated_seasons(|fits| collect_teams(fits.games).contains(&team));
        let games: Vec<_> = iter_team_games(team, summary)
            .map(|(game, _)| game)
            .collect();
        let variables = TemplateVariables::default()
            .with_variable("season", season)
            .with_variable("seasons", seasons)
            .with_variable("team", row)
            .with_variable("team_count", rows.len())
            .with_variable(
                "zones",
                build_zone_rows(&shots_by_team[&team], league_shots),
            )
            .with_variable("corner_coverage_note", &corner_coverage_note)
            .with_variable("qualifying_minutes", lineups.qualifying_minutes)
            .with_variable("lineups", build_lineup_rows(team, lineups, &short_names))
            .with_variable("roster", roster)
            .with_variable("games", games);
        writer.write_page(
            "team.html",
            &format!("teams/{team}-{season}.html"),
            variables,
        )
    })?;
    Ok(totals_by_team.into_keys().collect())
}

/// Iterates over the games of `team`, with its side in each.
fn iter_team_games(
    team: Team,
    summary: &SeasonSummary,
) -> impl Iterator<Item = (&GameListRow, Side)> {
    summary
        .games
        .iter()
        .filter_map(move |game| Some((game, game.teams.find_side(|&other| other == team)?)))
}

fn build_team_row(
    context: &SiteContext<'_>,
    team: Team,
    totals_by_team: &BTreeMap<Team, StintTotals>,
    summary: &SeasonSummary,
) -> TeamSeasonRow {
    let rank_statistic = |compute_value: &dyn Fn(&StintTotals) -> f64, is_higher_better: bool| {
        let value = compute_value(&totals_by_team[&team]);
        let sign = if is_higher_better { 1.0 } else { -1.0 };
        let signed_values = totals_by_team
            .values()
            .map(|totals| sign * compute_value(totals));
        let rank = EmpiricalDistribution::new(signed_values).compute_rank(sign * value);
        RankedValue { value, rank }
    };
    let rank_factor = |phase: Phase, index: usize| {
        let is_higher_better = FACTOR_FAVORS_OFFENSE[index] == (phase == Phase::Offense);
        rank_statistic(
            &|totals| totals.compute_four_factors(phase)[index],
            is_higher_better,
        )
    };
    let (won_games, lost_games): (Vec<_>, Vec<_>) = iter_team_games(team, summary)
        .filter(|(game, _)| game.id.season_type() == SeasonType::Regular)
        .partition(|&(game, side)| game.score[side] > game.score[side.opposite()]);
    TeamSeasonRow {
        team,
        name: context.get_team_name(team, summary.season),
        wins: won_games.len(),
        losses: lost_games.len(),
        net: rank_statistic(&StintTotals::compute_net_rating, true),
        rating: OffenseDefense::from_fn(|phase| {
            rank_statistic(
                &|totals| totals.compute_rating(phase),
                phase == Phase::Offense,
            )
        }),
        four_factors: OffenseDefense::from_fn(|phase| {
            std::array::from_fn(|index| rank_factor(phase, index))
        }),
    }
}

/// Returns the players of `team`, by descending minutes.
fn build_roster_rows<'a>(
    context: &SiteContext<'_>,
    team: Team,
    summary: &'a SeasonSummary,
) -> Vec<TeamRosterRow<'a>> {
    let mut rows: Vec<TeamRosterRow<'_>> = summary
        .player_stats
        .iter()
        .filter_map(|(&id, stats)| {
            let tenure = stats.tenures.iter().find(|tenure| tenure.team == team)?;
            Some(TeamRosterRow {
                id,
                name: context.players.get_display_name(id),
                rating: stats.net,
                tenure,
            })
        })
        .collect();
    rows.sort_by(|a, b| b.tenure.minutes.total_cmp(&a.tenure.minutes));
    rows
}

/// Returns the five-player lineups of `team` with the most minutes.
fn build_lineup_rows(
    team: Team,
    lineups: &SeasonLineups<'_>,
    short_names: &BTreeMap<PlayerId, String>,
) -> Vec<TeamLineupRow> {
    let query = CombinationQuery {
        filter: LineupFilter {
            team: Some(team),
            ..LineupFilter::default()
        },
        size: 5,
        min_minutes: 0.0,
        ranking: LineupRanking::Minutes,
        limit: MAX_LINEUP_ROWS,
    };
    lineups
        .rank_combinations(&query)
        .into_iter()
        .map(|lineup| TeamLineupRow {
            names: lineup
                .players
                .iter()
                .filter_map(|id| short_names.get(id).cloned())
                .collect(),
            minutes: lineup.totals.minutes(),
            rating: OffenseDefense::from_fn(|phase| lineup.totals.compute_rating(phase)),
            net: lineup.net,
            estimate: lineup.estimate,
        })
        .collect()
}

/// Returns a row for each zone in which the league has an attempt.
fn build_zone_rows(
    ShotProfile(team_shots): &ShotProfile,
    league_shots: &ShotChart,
) -> Vec<TeamZoneRow> {
    ShotZone::ALL
        .iter()
        .filter(|&&zone| league_shots.get_zone(Some(zone)).attempted > 0)
        .map(|&zone| TeamZoneRow {
            zone: zone.into(),
            offense: ZoneRates::from_chart(&team_shots.offense, zone),
            defense: ZoneRates::from_chart(&team_shots.defense, zone),
            league: ZoneRates::from_chart(league_shots, zone),
        })
        .collect()
}
