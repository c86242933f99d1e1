//! The parsed rows of a table of ratings, and what only all of them together determine.

use std::collections::BTreeSet;

use onfloor_core::{Date, OffenseDefense, Season};
use onfloor_io::{DateCandidates, InputLocation};

use super::ratings_validation::{is_sum, reconcile_with_net};

/// The share of rows in which offense and defense must add up to the net rating to be its parts.
const MIN_CONSISTENT_SHARE: f64 = 0.9;

/// The teams for which a player earned a row's rating.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TeamScope {
    Unknown,
    /// One team, identified by its index among the table's teams.
    One(usize),
    /// Every team of a traded player, as in a row marked `TOT` or `2TM`.
    All,
}

pub(super) struct RatingRow {
    pub location: InputLocation,
    /// The index of the row's id and name among those of the table.
    pub player_index: usize,
    pub season: Season,
    pub date: Option<DateCandidates>,
    pub net: Option<f64>,
    pub phases: Option<OffenseDefense<f64>>,
    /// The value that shows the sign of defense, if that is not declared.
    pub checksum: Option<f64>,
    pub team: TeamScope,
    pub minutes: Option<f64>,
    pub is_postseason: bool,
}

/// How offense and defense relate to the net rating in a whole table.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PhaseRelation {
    Sum,
    /// Defense is points allowed.
    Difference,
    /// The net rating was fitted separately.
    Unrelated,
}

impl PhaseRelation {
    pub fn infer(rows: &[RatingRow]) -> Self {
        let triples = rows.iter().filter_map(|row| row.phases.zip(row.checksum));
        let is_consistent = |sign: f64| {
            let consistent = triples
                .clone()
                .filter(|(phases, net)| is_sum(phases.offense, sign * phases.defense, *net));
            consistent.count() as f64 >= MIN_CONSISTENT_SHARE * triples.clone().count() as f64
        };
        if is_consistent(1.0) {
            Self::Sum
        } else if is_consistent(-1.0) {
            Self::Difference
        } else {
            Self::Unrelated
        }
    }
}

impl RatingRow {
    /// Returns the row's offense and defense, or else halves of its net rating.
    pub fn compute_effects(&self, relation: PhaseRelation) -> OffenseDefense<f64> {
        let sign = if relation == PhaseRelation::Difference {
            -1.0
        } else {
            1.0
        };
        self.phases
            .filter(|_| relation != PhaseRelation::Unrelated || self.net.is_none())
            .and_then(|phases| {
                reconcile_with_net(phases.offense, sign * phases.defense, self.net).ok()
            })
            .unwrap_or_else(|| OffenseDefense::from_net(self.net.unwrap_or_default()))
    }
}

/// Combines the `rows` of one player for one season or day. Returns `None` if they conflict.
///
/// Of dated rows, the latest counts. Of a traded player's rows, that for all teams counts, or else
/// their mean weighted by minutes.
pub(super) fn combine_rows(
    rows: &[(&RatingRow, Option<Date>)],
    relation: PhaseRelation,
) -> Option<OffenseDefense<f64>> {
    let rank = |&(row, date): &(&RatingRow, Option<Date>)| (date, row.team == TeamScope::All);
    let max_rank = rows.iter().map(rank).max()?;
    let rows: Vec<&RatingRow> = rows
        .iter()
        .filter(|entry| rank(entry) == max_rank)
        .map(|&(row, _)| row)
        .collect();
    let effects = rows.first()?.compute_effects(relation);
    if rows
        .iter()
        .all(|row| row.compute_effects(relation) == effects)
    {
        return Some(effects);
    }
    let mut total = OffenseDefense::from_net(0.0);
    let mut total_minutes = 0.0;
    let mut teams = BTreeSet::new();
    for row in rows {
        let TeamScope::One(team) = row.team else {
            return None;
        };
        let minutes = row
            .minutes
            .filter(|&minutes| minutes >= 0.0 && teams.insert(team))?;
        let effects = row.compute_effects(relation);
        total.offense += minutes * effects.offense;
        total.defense += minutes * effects.defense;
        total_minutes += minutes;
    }
    let mean = total.map(|sum| sum / total_minutes);
    mean.net().is_finite().then_some(mean)
}
