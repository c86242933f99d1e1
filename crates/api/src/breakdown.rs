//! The possession filter and the group keys of a request.

use onfloor_core::Game;
use onfloor_render::{RecordBatch, TableBuilder, transform};
use onfloor_stats::PossessionFilter;
use onfloor_stints::Projection;

use crate::{
    error::{DataError, Error, RequestError, Result},
    group::PossessionGroup,
    group_key::GroupKey,
    resolved_selection::{DefaultSeasons, ResolvedSelection},
    selection::{SeasonTypeFilter, Selection},
    store::Store,
    teams::require_team,
};

/// With more groups than this for each lineup or player, a table is unreadable.
const MAX_GROUP_COUNT: usize = 1000;

/// The possessions that a command counts, and how it groups them. The default is one group of all.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Breakdown {
    /// The possessions to count.
    pub filter: PossessionFilter,
    /// The keys to group by. Several keys produce every combination of their values.
    pub group_by: Vec<GroupKey>,
}

impl Breakdown {
    /// Returns whether there is no filter and no group key.
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Resolves `selection`. Grouping by season or by season type widens its default to all.
    pub(crate) fn resolve_selection(
        &self,
        store: &Store,
        selection: &Selection,
        default_seasons: DefaultSeasons,
    ) -> Result<ResolvedSelection> {
        let season_type = match selection.season_type_filter() {
            SeasonTypeFilter::Regular if self.group_by.contains(&GroupKey::SeasonType) => {
                SeasonTypeFilter::All
            }
            season_type => season_type,
        };
        let default_seasons = if self.group_by.contains(&GroupKey::Season) {
            DefaultSeasons::All
        } else {
            default_seasons
        };
        ResolvedSelection::resolve(
            store,
            &selection.with_season_type(season_type),
            default_seasons,
        )
    }

    /// Returns the tables of each game that the filter and the keys need.
    pub(crate) fn get_projection(&self) -> Projection {
        let splits_stints = self.filter.splits_stints()
            || self.group_by.iter().any(|key| {
                matches!(
                    key,
                    GroupKey::Clutch
                        | GroupKey::GarbageTime
                        | GroupKey::Lead
                        | GroupKey::BeganAfter
                )
            });
        Projection {
            possessions: splits_stints,
            plays: splits_stints,
            ..Projection::STINTS
        }
    }

    /// Validates the filter against `games`, and builds one group for each combination of values.
    pub(crate) fn build_groups(
        &self,
        games: &[&Game],
        resolved: &ResolvedSelection,
    ) -> Result<Vec<PossessionGroup>> {
        for &team in &self.filter.opponents {
            require_team(team, games, resolved)?;
        }
        if let Some(range) = self.filter.periods.iter().find(|range| range.high < 1) {
            return Err(RequestError::InvalidPeriod { period: range.high }.into());
        }
        let mut groups = vec![PossessionGroup {
            filter: self.filter.clone(),
            ..PossessionGroup::default()
        }];
        for (index, &key) in self.group_by.iter().enumerate() {
            if self.group_by[..index].contains(&key) {
                return Err(RequestError::DuplicateGroupKey { key }.into());
            }
            groups = groups
                .iter()
                .flat_map(|group| group.split_by_key(key, games))
                .collect();
            if groups.len() > MAX_GROUP_COUNT {
                return Err(RequestError::TooManyGroups {
                    max_count: MAX_GROUP_COUNT,
                }
                .into());
            }
        }
        Ok(groups)
    }

    /// Prepends a column for each key to `table`. `row_groups` has the group of each row.
    pub(crate) fn prepend_key_columns(
        &self,
        table: &RecordBatch,
        row_groups: &[&PossessionGroup],
    ) -> RecordBatch {
        let mut key_columns = TableBuilder::new(row_groups);
        for (index, key) in self.group_by.iter().enumerate() {
            key_columns.column(key.to_string().replace('-', "_"), |group| {
                &group.labels[index]
            });
        }
        transform::concat_columns(&key_columns.build(), table)
    }

    /// Describes the selected games and the filter, for a caption.
    pub(crate) fn describe_possessions(&self, resolved: &ResolvedSelection) -> String {
        format!("{}{}", resolved.format_description(), self.filter)
    }

    /// Creates the error for a filter that matches no possession. `subject` may be empty.
    pub(crate) fn create_empty_error(
        &self,
        resolved: &ResolvedSelection,
        subject: String,
    ) -> Error {
        let selection = self.describe_possessions(resolved);
        DataError::NoPossessions { subject, selection }.into()
    }
}
