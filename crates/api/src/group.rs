//! One group of a breakdown, and how each key splits it.

use std::collections::BTreeSet;

use onfloor_core::{Game, PossessionStart, Season, SeasonType, Side};
use onfloor_stats::{IntRange, PossessionFilter, TeamGames};
use strum::VariantArray;

use crate::{group_key::GroupKey, teams::collect_teams};

/// The label and the range of each group of [`GroupKey::Lead`].
const LEAD_BUCKETS: [(&str, IntRange); 5] = [
    ("down 11+", IntRange::new(i16::MIN, -11)),
    ("down 1-10", IntRange::new(-10, -1)),
    ("tied", IntRange::new(0, 0)),
    ("up 1-10", IntRange::new(1, 10)),
    ("up 11+", IntRange::new(11, i16::MAX)),
];

/// The possessions that have one value of each group key.
#[derive(Debug, Clone, Default)]
pub(crate) struct PossessionGroup {
    /// The group's cell in the column of each key.
    pub labels: Vec<String>,
    pub season: Option<Season>,
    pub season_type: Option<SeasonType>,
    pub filter: PossessionFilter,
}

/// Yields the `values` that are in `allowed`, or all of them if `allowed` is empty.
fn filter_allowed<T: PartialEq + Copy>(
    values: impl IntoIterator<Item = T>,
    allowed: &[T],
) -> impl Iterator<Item = T> {
    values
        .into_iter()
        .filter(move |value| allowed.is_empty() || allowed.contains(value))
}

impl PossessionGroup {
    /// Restricts `team_games` to this group's games and possessions.
    pub fn filter_games<'g>(&self, team_games: &TeamGames<'g>) -> TeamGames<'g> {
        let matches_game = |game: &Game, _| {
            self.season.is_none_or(|season| game.season() == season)
                && self
                    .season_type
                    .is_none_or(|season_type| game.header.id.season_type() == season_type)
        };
        team_games
            .filter(matches_game)
            .filter_possessions(&self.filter)
    }

    /// Partitions this group by `key`. `games` supply the seasons, season types and opponents.
    pub fn split_by_key(&self, key: GroupKey, games: &[&Game]) -> Vec<Self> {
        match key {
            GroupKey::Season => BTreeSet::from_iter(games.iter().map(|game| game.season()))
                .into_iter()
                .map(|season| self.create_subgroup(season, |group| group.season = Some(season)))
                .collect(),
            GroupKey::SeasonType => {
                BTreeSet::from_iter(games.iter().map(|game| game.header.id.season_type()))
                    .into_iter()
                    .map(|season_type| {
                        self.create_subgroup(season_type, |group| {
                            group.season_type = Some(season_type);
                        })
                    })
                    .collect()
            }
            GroupKey::Clutch => self.split_by_flag(self.filter.clutch, |filter| &mut filter.clutch),
            GroupKey::GarbageTime => {
                self.split_by_flag(self.filter.garbage_time, |filter| &mut filter.garbage_time)
            }
            GroupKey::Period => {
                let league = games.last().map(|game| game.header.id.league());
                self.split_by_period(league.map_or(0, |league| league.periods.into()))
            }
            GroupKey::Lead => LEAD_BUCKETS
                .into_iter()
                .filter_map(|(label, bucket)| {
                    let lead = bucket.intersect(self.filter.lead.unwrap_or(bucket))?;
                    Some(self.create_subgroup(label, |group| group.filter.lead = Some(lead)))
                })
                .collect(),
            GroupKey::Venue => filter_allowed(Side::BOTH, self.filter.venue.as_slice())
                .map(|side| self.create_subgroup(side, |group| group.filter.venue = Some(side)))
                .collect(),
            GroupKey::Opponent => filter_allowed(collect_teams(games), &self.filter.opponents)
                .map(|team| self.create_subgroup(team, |group| group.filter.opponents = vec![team]))
                .collect(),
            GroupKey::BeganAfter => filter_allowed(
                PossessionStart::VARIANTS.iter().copied(),
                &self.filter.began_after,
            )
            .map(|start| {
                self.create_subgroup(start, |group| group.filter.began_after = vec![start])
            })
            .collect(),
        }
    }

    fn create_subgroup(&self, label: impl ToString, restrict: impl FnOnce(&mut Self)) -> Self {
        let mut subgroup = self.clone();
        subgroup.labels.push(label.to_string());
        restrict(&mut subgroup);
        subgroup
    }

    /// Splits by the boolean field of the filter that `get_flag` returns, whose value is `current`.
    fn split_by_flag(
        &self,
        current: Option<bool>,
        get_flag: fn(&mut PossessionFilter) -> &mut Option<bool>,
    ) -> Vec<Self> {
        filter_allowed([true, false], current.as_slice())
            .map(|flag| {
                let label = if flag { "yes" } else { "no" };
                self.create_subgroup(label, |group| *get_flag(&mut group.filter) = Some(flag))
            })
            .collect()
    }

    fn split_by_period(&self, regulation_periods: i16) -> Vec<Self> {
        let regulation = (1..=regulation_periods)
            .map(|period| (period.to_string(), IntRange::new(period, period)));
        let overtime = (
            "overtime".into(),
            IntRange::new(regulation_periods + 1, i16::MAX),
        );
        let mut subgroups = Vec::new();
        for (label, bucket) in regulation.chain([overtime]) {
            let periods: Vec<IntRange> = match &self.filter.periods[..] {
                [] => vec![bucket],
                allowed => allowed
                    .iter()
                    .filter_map(|range| range.intersect(bucket))
                    .collect(),
            };
            if !periods.is_empty() {
                subgroups.push(self.create_subgroup(label, |group| group.filter.periods = periods));
            }
        }
        subgroups
    }
}
