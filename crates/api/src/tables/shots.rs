//! The table of shots by zone.

use onfloor_core::{Phase, ShotZone, Team};
use onfloor_render::{RecordBatch, TableBuilder};
use onfloor_stats::{ShotChart, ShotProfile, ZoneShotCounts};

use super::column_sets::{add_hidden_bound_columns, add_interval_columns};

/// One team's shots in one group of a breakdown.
pub struct TeamShotProfile {
    pub group_index: usize,
    pub team: Team,
    /// Whether the requested player is on the floor, if the request has one.
    pub is_player_on: Option<bool>,
    pub shots: ShotProfile,
}

/// The shots of one profile in one phase and one zone.
pub struct ShotRow<'a> {
    pub profile: &'a TeamShotProfile,
    phase: Phase,
    /// `None` for the two-point attempts whose zone is unknown.
    zone: Option<ShotZone>,
}

impl ShotRow<'_> {
    fn get_chart(&self) -> &ShotChart {
        &self.profile.shots.0[self.phase]
    }

    fn get_counts(&self) -> ZoneShotCounts {
        self.get_chart().get_zone(self.zone)
    }
}

/// Builds a row for each profile, phase and zone. Corner threes and the unknown zone have rows only
/// if some profile has an attempt there.
pub fn build_shot_rows(profiles: &[TeamShotProfile]) -> Vec<ShotRow<'_>> {
    let has_attempts = |zone| {
        profiles.iter().any(|profile| {
            Phase::BOTH
                .iter()
                .any(|&phase| profile.shots.0[phase].get_zone(zone).attempted > 0)
        })
    };
    let zones: Vec<_> = ShotZone::ALL
        .iter()
        .copied()
        .map(Some)
        .chain([None])
        .filter(|&zone| !matches!(zone, None | Some(ShotZone::CornerThree)) || has_attempts(zone))
        .collect();
    let mut rows = Vec::new();
    for profile in profiles {
        for phase in Phase::BOTH {
            if profile.shots.0[phase].sum_zones().attempted > 0 {
                rows.extend(zones.iter().map(|&zone| ShotRow {
                    profile,
                    phase,
                    zone,
                }));
            }
        }
    }
    rows
}

/// Describes the share of the threes in `charts` that have no coordinates, and so never count as
/// corner threes. The text starts with a space, and is empty if every three has coordinates.
pub fn describe_corner_coverage<'a>(charts: impl Iterator<Item = &'a ShotChart>) -> String {
    let mut three_count = 0;
    let mut unlocated_count = 0;
    for chart in charts {
        three_count += chart.get_zone(Some(ShotZone::CornerThree)).attempted
            + chart.get_zone(Some(ShotZone::Three)).attempted;
        unlocated_count += chart.unlocated_threes;
    }
    if unlocated_count == 0 {
        String::new()
    } else if unlocated_count == three_count {
        " These games have no shot coordinates, so threes include those from the corner.".into()
    } else {
        format!(
            " {:.1}% of the threes have no coordinates, so none of those counts as from the \
             corner.",
            100.0 * f64::from(unlocated_count) / f64::from(three_count)
        )
    }
}

/// Builds the table of `rows`, whose caption starts with `description`.
pub fn build_shots_table(description: &str, rows: &[ShotRow<'_>]) -> RecordBatch {
    let caption = format!(
        "{description}. Defense is the opponents' shots. `share` of that end's shots, `accuracy`, \
         and `assisted` makes\nare in percent, with 95% intervals.{}",
        describe_corner_coverage(rows.iter().map(ShotRow::get_chart))
    );
    let mut table = TableBuilder::with_caption(caption, rows);
    table
        .column("team", |row| row.profile.team)
        .column("player", |row| {
            row.profile
                .is_player_on
                .map(|is_on| if is_on { "on" } else { "off" })
        })
        .column("end", |row| row.phase.to_string())
        .column("zone", |row| row.zone.map_or("unknown", <&str>::from))
        .column("attempts", |row| row.get_counts().attempted)
        .column("made", |row| row.get_counts().made);
    add_interval_columns(&mut table, "share", |row| {
        row.get_chart().estimate_zone_share(row.zone)
    });
    add_interval_columns(&mut table, "accuracy", |row| {
        row.get_counts().estimate_accuracy()
    });
    table
        .column("assisted", |row| {
            row.get_counts().estimate_assisted_share().mean
        })
        .decimals(1);
    add_hidden_bound_columns(&mut table, "assisted", |row| {
        row.get_counts().estimate_assisted_share()
    });
    table
        .column("assists", |row| row.get_counts().assisted)
        .hide_by_default()
        .build()
}
