//! The table of the games that an update of the store changed.

use std::collections::BTreeMap;

use onfloor_render::{RecordBatch, TableBuilder};
use onfloor_store::{GameChange, UpdateReport};

use super::audit::AUDIT_STATUSES;

const CHANGE_COLUMNS: [(&str, GameChange); 5] = [
    ("new", GameChange::New),
    ("corrected", GameChange::Corrected),
    ("solved_again", GameChange::Recomputed),
    ("unchanged", GameChange::Unchanged),
    ("kept_earlier", GameChange::EarlierRetained),
];

/// Counts the games of `report` by change and by audit status, for each season and season type.
pub fn build_changes_table(caption: String, report: &UpdateReport) -> RecordBatch {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (change, header) in report.games.values() {
        let key = (header.id.season(), header.id.season_type());
        groups
            .entry(key)
            .or_default()
            .push((*change, header.status));
    }
    let rows = Vec::from_iter(groups);
    let mut table = TableBuilder::with_caption(caption, &rows);
    table
        .column("season", |((season, _), _)| *season)
        .column("season_type", |((_, season_type), _)| {
            season_type.to_string()
        })
        .column("games", |(_, games)| games.len());
    for (name, column_change) in CHANGE_COLUMNS {
        table.column(name, |(_, games)| {
            games
                .iter()
                .filter(|&&(change, _)| change == column_change)
                .count()
        });
    }
    for column_status in AUDIT_STATUSES {
        table.column(column_status.to_string(), |(_, games)| {
            games
                .iter()
                .filter(|&&(_, status)| status == column_status)
                .count()
        });
    }
    table.build()
}
