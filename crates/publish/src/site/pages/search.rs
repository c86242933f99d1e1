//! `search.html` and its indexes. The tuples match the typedefs in `site/scripts/search.js`.

use std::collections::{BTreeMap, BTreeSet};

use onfloor_core::{Date, GameId, PlayerId, Season, SeasonRange, Team, names};

use super::labels::format_season_range;
use crate::{
    error::PublishError,
    site::{
        context::SiteContext, game_row::GameListRow, player_index::PlayerIndexEntry,
        season_summary::SeasonSummary, templates::TemplateVariables, writer::SiteWriter,
    },
};

/// A player's id, name, space-separated aliases and the note displayed after the name.
type PlayerSearchEntry<'a> = (PlayerId, &'a str, String, String);

/// A team's code, full names and seasons with a page.
type TeamSearchEntry = (Team, Vec<String>, Vec<Season>);

/// A game's id, date, away team, home team and formatted score.
type GameSearchEntry<'a> = (&'a GameId, Option<Date>, Team, Team, String);

pub fn write_page_and_indexes(
    context: &SiteContext<'_>,
    summaries: &[SeasonSummary],
    player_index: &[PlayerIndexEntry],
    writer: &SiteWriter,
) -> Result<(), PublishError> {
    let players: Vec<_> = player_index
        .iter()
        .map(|player| build_player_entry(context, summaries, player))
        .collect();
    let teams = build_team_entries(context, summaries);
    writer.write_data_file(
        "people",
        &serde_json::json!({ "players": players, "teams": teams }),
    )?;

    let games_by_season: Vec<(Season, Vec<GameSearchEntry<'_>>)> = summaries
        .iter()
        .rev()
        .map(|summary| {
            (
                summary.season,
                summary.games.iter().map(build_game_entry).collect(),
            )
        })
        .collect();
    writer.write_data_file("games", &games_by_season)?;
    writer.write_page("search.html", "search.html", TemplateVariables::default())
}

fn build_player_entry<'a>(
    context: &SiteContext<'_>,
    summaries: &[SeasonSummary],
    player: &'a PlayerIndexEntry,
) -> PlayerSearchEntry<'a> {
    let mut aliases = context
        .players
        .get(player.id)
        .map(|record| record.other_names.clone())
        .unwrap_or_default();
    let former_names: BTreeSet<&String> = summaries
        .iter()
        .filter_map(|summary| summary.former_names.get(&player.id))
        .flatten()
        .collect();
    aliases.extend(former_names.into_iter().cloned());
    // The script strips diacritics by Unicode decomposition, which does not map đ to d.
    if !player.name.is_ascii() {
        aliases.push(names::normalize_name(&player.name));
    }
    let seasons = format_season_range(SeasonRange {
        first: player.first_season,
        last: player.last_season,
    });
    let note = format!("{} · {seasons}", player.last_team);
    (player.id, &player.name, aliases.join(" "), note)
}

fn build_team_entries(
    context: &SiteContext<'_>,
    summaries: &[SeasonSummary],
) -> Vec<TeamSearchEntry> {
    let mut seasons_by_team = BTreeMap::<Team, Vec<Season>>::new();
    for summary in summaries {
        for &team in &summary.teams_with_pages {
            seasons_by_team
                .entry(team)
                .or_default()
                .push(summary.season);
        }
    }
    seasons_by_team
        .into_iter()
        .filter_map(|(team, seasons)| {
            Some((
                team,
                context.list_team_names(team, *seasons.last()?),
                seasons,
            ))
        })
        .collect()
}

fn build_game_entry(game: &GameListRow) -> GameSearchEntry<'_> {
    let score = format!("{}–{} {}", game.score.away, game.score.home, game.overtime);
    (
        &game.id,
        game.date,
        game.teams.away,
        game.teams.home,
        score.trim_end().to_owned(),
    )
}
