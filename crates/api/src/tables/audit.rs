//! The audit tables of seasons and of single games.

use onfloor_core::{AuditStatus, Event, GameHeader, Season};
use onfloor_render::{RecordBatch, TableBuilder};
use onfloor_stints::{AuditedGame, Coverage};

/// The number of events that are listed before and after the event of a finding.
const CONTEXT_EVENT_COUNT: usize = 5;

/// Every audit status, in the order of its column.
pub(super) const AUDIT_STATUSES: [AuditStatus; 4] = [
    AuditStatus::Accepted,
    AuditStatus::Repaired,
    AuditStatus::Partial,
    AuditStatus::Rejected,
];

/// Builds the table of each season's coverage and agreement with the official record.
pub fn build_coverage_table(seasons: &[(Season, Coverage)]) -> RecordBatch {
    let caption = "Games by verdict, what was lost, and the percentage of player-games that agree \
                   with the official record.";
    let mut table = TableBuilder::with_caption(caption, seasons);
    table
        .column("season", |(season, _)| *season)
        .column("expected", |(_, coverage)| coverage.expected_game_count)
        .column("stored", |(_, coverage)| {
            coverage.expected_game_count - coverage.missing_games.len()
        });
    for status in AUDIT_STATUSES {
        table.column(status.to_string(), |(_, coverage)| {
            coverage.counts_by_status[status as usize]
        });
    }
    table
        .column("missing", |(_, coverage)| coverage.missing_games.len())
        .column("resolved", |(_, coverage)| coverage.resolved_game_count)
        .hide_by_default()
        .column("periods_dropped", |(_, coverage)| coverage.periods_dropped)
        .hide_by_default()
        .column("seconds_lost", |(_, coverage)| coverage.seconds_lost)
        .decimals(0)
        .column("points_lost", |(_, coverage)| coverage.points_lost)
        .column("coverage", |(_, coverage)| {
            100.0 * coverage.compute_time_share()
        })
        .column("plus_minus", |(_, coverage)| {
            coverage.plus_minus.to_percent()
        })
        .column("minutes", |(_, coverage)| coverage.minutes.to_percent())
        .column("box_line", |(_, coverage)| coverage.box_lines.to_percent())
        .column("player_games_compared", |(_, coverage)| {
            coverage.plus_minus.compared_count
        })
        .hide_by_default()
        .column("plus_minus_all", |(_, coverage)| {
            coverage.plus_minus_all.to_percent()
        })
        .hide_by_default()
        .build()
}

/// Builds the table of the audit status of each game in `headers`.
pub fn build_game_status_table(caption: &str, headers: &[&GameHeader]) -> RecordBatch {
    TableBuilder::with_caption(caption, headers)
        .column("game_id", |header| &header.id)
        .column("date", |header| header.date)
        .column("away", |header| header.teams.away)
        .column("home", |header| header.teams.home)
        .column("status", |header| header.status.to_string())
        .column("feed", |header| header.feed.to_string())
        .hide_by_default()
        .column("seconds_lost", |header| header.seconds_lost)
        .decimals(0)
        .hide_by_default()
        .column("points_lost", |header| header.points_lost)
        .hide_by_default()
        .column("reason", |header| &header.reason)
        .build()
}

/// A finding, an event near it, or its advice.
struct FindingRow<'a> {
    label: &'static str,
    event: Option<&'a Event>,
    text: String,
}

fn build_finding_rows(audited: &AuditedGame) -> Vec<FindingRow<'_>> {
    let events = &audited.play_by_play.events;
    let mut rows = Vec::new();
    for finding in &audited.solved.findings {
        rows.push(FindingRow {
            label: "finding",
            event: None,
            text: finding.message.to_string(),
        });
        if let Some(finding_index) = finding.event_index {
            let start = finding_index.saturating_sub(CONTEXT_EVENT_COUNT);
            let end = events.len().min(finding_index + CONTEXT_EVENT_COUNT + 1);
            rows.extend((start..end).map(|index| FindingRow {
                label: if index == finding_index { "here" } else { "" },
                event: Some(&events[index]),
                text: events[index].text.to_string(),
            }));
        }
        if !finding.advice.is_empty() {
            rows.push(FindingRow {
                label: "what to do",
                event: None,
                text: finding.advice.to_string(),
            });
        }
    }
    rows
}

/// Builds the table of one game's findings, each followed by the events around it and its advice.
pub fn build_game_findings_table(audited: &AuditedGame) -> RecordBatch {
    let GameHeader {
        id,
        teams,
        score,
        status,
        source,
        ..
    } = &audited.game.header;
    let rows = build_finding_rows(audited);
    let footnote = if rows.is_empty() {
        "Nothing was found."
    } else {
        "`row` is the line or row in that file."
    };
    let caption = format!(
        "Game {id}, {} {} at {} {}: {status}. Read from {}.\n{footnote}",
        teams.away, score.away, teams.home, score.home, source.file
    );
    let get_player_id = |row: &FindingRow<'_>, slot: usize| {
        audited.play_by_play.participants[usize::from(row.event?.players[slot]?)].id
    };
    TableBuilder::with_caption(caption, &rows)
        .column("entry", |row| row.label)
        .column("row", |row| row.event.map(|event| event.row))
        .column("event", |row| row.event.map(|event| event.number))
        .column("period", |row| row.event.map(|event| event.period))
        .column("clock", |row| {
            row.event.map(|event| event.clock.to_string())
        })
        .column("kind", |row| row.event.map(|event| event.kind.to_string()))
        .hide_by_default()
        .column("player1_id", |row| get_player_id(row, 0))
        .column("player2_id", |row| get_player_id(row, 1))
        .column("text", |row| &row.text)
        .build()
}
