//! Ranks every combination of a given number of teammates.

use onfloor_core::{PlayerId, Team};
use onfloor_model::Estimate;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    lineup_filter::LineupFilter,
    shrinkage::{LineupModel, LineupStats, LineupStrength},
    team_games::TeamGames,
    totals::StintTotals,
};

/// The width of a team's or a player's code in [`CombinationMembership::key`]. Six codes fit in a
/// `u128`.
const CODE_BITS: u32 = 21;

/// The value that combinations are sorted by, in descending order.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum LineupRanking {
    /// The net rating after shrinkage.
    #[default]
    Estimate,
    /// The minutes played.
    Minutes,
    /// The observed net rating.
    Net,
}

/// The parameters of [`rank_combinations`].
#[derive(Debug, Clone)]
pub struct CombinationQuery {
    /// The filter on stints.
    pub filter: LineupFilter,
    /// The number of players in a combination, up to 5. With 0, each team is one combination.
    pub size: usize,
    /// The minimum minutes that a combination must have played.
    pub min_minutes: f64,
    /// The sort key.
    pub ranking: LineupRanking,
    /// The maximum number of combinations.
    pub limit: usize,
}

/// A set of teammates, with their results while all of them were on the court.
#[derive(Debug, Clone)]
pub struct PlayerCombination {
    /// The index of the [`CombinationGroup`] that the results are from.
    pub group_index: usize,
    /// The players' team.
    pub team: Team,
    /// The players, sorted by id.
    pub players: Vec<PlayerId>,
    /// The totals of their shared stints.
    pub totals: StintTotals,
    /// The observed net rating, with its sampling interval.
    pub net: Estimate,
    /// The net rating before and after shrinkage, and the strength of the opposition.
    pub strength: LineupStrength,
    /// The net rating after shrinkage, with its interval.
    pub estimate: Estimate,
}

/// One group of a breakdown: the estimator for its lineups, and its games.
pub type CombinationGroup<'a> = (&'a LineupModel<'a>, &'a TeamGames<'a>);

/// Ranks the combinations that match `query` by their results over all `groups`.
///
/// The result has one entry for each group in which a ranked combination played, ordered by rank
/// and then by group.
pub fn rank_combinations(
    groups: &[CombinationGroup<'_>],
    query: &CombinationQuery,
) -> Vec<PlayerCombination> {
    let table = GroupedLineups::new(groups, &query.filter);
    let memberships = list_memberships(&table.lineups, query.size);
    let mut ranked: Vec<_> = memberships
        .par_chunk_by(|left, right| left.key == right.key)
        .filter_map(|memberships| Some((table.compute_sort_key(memberships, query)?, memberships)))
        .collect();
    // Ties are broken by order of first appearance, which the combination's key encodes.
    let get_order =
        |&(sort_key, memberships): &(i64, &[CombinationMembership])| (sort_key, memberships[0].key);
    if query.limit < ranked.len() {
        ranked.select_nth_unstable_by_key(query.limit, get_order);
        ranked.truncate(query.limit);
    }
    ranked.par_sort_unstable_by_key(get_order);

    ranked
        .into_par_iter()
        .flat_map_iter(|(_, memberships)| {
            memberships
                .chunk_by(|left, right| table.get_group_index(left) == table.get_group_index(right))
                .map(|memberships| table.build_combination(groups, memberships))
        })
        .collect()
}

/// The occurrence of one combination in one lineup.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CombinationMembership {
    /// The combination's identity: the concatenated codes of its team and its players.
    key: u128,
    /// The index into [`GroupedLineups::lineups`].
    lineup_index: u32,
    /// The bit mask of the lineup's slots that the combination occupies.
    slot_mask: u8,
}

/// Lists every combination of `size` players in each of `lineups`, sorted by combination.
fn list_memberships(lineups: &[LineupStats], size: usize) -> Vec<CombinationMembership> {
    // Small nonzero codes let a combination be a single integer, which sorts quickly.
    let mut codes = FxHashMap::default();
    let mut assign_code = |team: Team, id: Option<PlayerId>| {
        let next_code = codes.len() as u128 + 1;
        *codes.entry((team, id)).or_insert(next_code)
    };
    let slot_masks: Vec<u8> = (0..32u8)
        .filter(|mask| mask.count_ones() as usize == size)
        .collect();
    let mut memberships = Vec::with_capacity(lineups.len() * slot_masks.len());
    for (lineup_index, lineup) in (0..).zip(lineups) {
        let team_code = assign_code(lineup.team, None);
        let player_codes = lineup.players.map(|id| assign_code(lineup.team, Some(id)));
        memberships.extend(slot_masks.iter().map(|&slot_mask| {
            let key = iter_slots(slot_mask)
                .fold(team_code, |key, slot| key << CODE_BITS | player_codes[slot]);
            CombinationMembership {
                key,
                lineup_index,
                slot_mask,
            }
        }));
    }
    memberships.par_sort_unstable();
    memberships
}

fn iter_slots(slot_mask: u8) -> impl Iterator<Item = usize> {
    (0..5).filter(move |slot| slot_mask >> slot & 1 == 1)
}

/// The lineups of all groups, concatenated in group order.
struct GroupedLineups {
    lineups: Vec<LineupStats>,
    /// The group index of each of `lineups`.
    group_indices: Vec<usize>,
}

impl GroupedLineups {
    fn new(groups: &[CombinationGroup<'_>], filter: &LineupFilter) -> Self {
        let lineups_by_group: Vec<Vec<LineupStats>> = groups
            .par_iter()
            .map(|(model, team_games)| model.collect_lineups(team_games, filter))
            .collect();
        let mut group_indices = Vec::new();
        for (group_index, lineups) in lineups_by_group.iter().enumerate() {
            group_indices.extend(std::iter::repeat_n(group_index, lineups.len()));
        }
        // Extending the first vector avoids a copy when there is one group.
        let mut remaining_groups = lineups_by_group.into_iter();
        let mut lineups = remaining_groups.next().unwrap_or_default();
        for group_lineups in remaining_groups {
            lineups.extend(group_lineups);
        }
        Self {
            lineups,
            group_indices,
        }
    }

    fn get_group_index(&self, membership: &CombinationMembership) -> usize {
        self.group_indices[membership.lineup_index as usize]
    }

    fn iter_lineups<'a>(
        &'a self,
        memberships: &'a [CombinationMembership],
    ) -> impl Iterator<Item = &'a LineupStats> + Clone {
        memberships
            .iter()
            .map(|membership| &self.lineups[membership.lineup_index as usize])
    }

    fn sum_totals(&self, memberships: &[CombinationMembership]) -> StintTotals {
        self.iter_lineups(memberships)
            .map(|lineup| &lineup.totals)
            .sum()
    }

    /// Computes the ascending sort key of one combination, or returns `None` if it played fewer
    /// than `query.min_minutes`.
    fn compute_sort_key(
        &self,
        memberships: &[CombinationMembership],
        query: &CombinationQuery,
    ) -> Option<i64> {
        let lineups = self.iter_lineups(memberships);
        let minutes: f64 = lineups.clone().map(|lineup| lineup.totals.minutes()).sum();
        let value = match query.ranking {
            LineupRanking::Estimate => {
                let weighted_sum: f64 = lineups
                    .clone()
                    .map(|lineup| lineup.possession_count() * lineup.posterior_mean)
                    .sum();
                weighted_sum / lineups.map(LineupStats::possession_count).sum::<f64>()
            }
            LineupRanking::Minutes => minutes,
            LineupRanking::Net => self.sum_totals(memberships).compute_net_rating(),
        };
        // Rounding makes the order of equal values independent of floating-point error.
        let sort_key = if value.is_finite() {
            (-1e6 * value).round() as i64
        } else {
            i64::MAX
        };
        (minutes >= query.min_minutes).then_some(sort_key)
    }

    /// Builds the entry for the `memberships` of one combination in one group.
    fn build_combination(
        &self,
        groups: &[CombinationGroup<'_>],
        memberships: &[CombinationMembership],
    ) -> PlayerCombination {
        let first = &memberships[0];
        let lineup = &self.lineups[first.lineup_index as usize];
        let group_index = self.get_group_index(first);
        let (model, _) = groups[group_index];
        let totals = self.sum_totals(memberships);
        let strength = model.compute_mean_strength(self.iter_lineups(memberships));
        PlayerCombination {
            group_index,
            team: lineup.team,
            players: iter_slots(first.slot_mask)
                .map(|slot| lineup.players[slot])
                .collect(),
            net: model
                .possession_variance
                .attach_interval(totals.compute_net_rating(), &totals),
            totals,
            estimate: model.estimate_net(&strength),
            strength,
        }
    }
}
