//! `games/SEASON.html`, `game.html`, and the data files from which `game.html` is rendered.
//!
//! The serialized types match the typedefs in `site/scripts/game.js`. They use tuples and integer
//! seconds to keep the files small.

use std::collections::BTreeMap;

use onfloor_api::Result;
use onfloor_core::{
    Date, Game, GameId, HomeAway, PlayerGame, PlayerId, ScoringPlay, Side, Stat, Team,
};
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    error::PublishError,
    site::{
        context::SiteContext,
        game_row::{GameListRow, describe_season_type},
        season_summary::SeasonSummary,
        templates::TemplateVariables,
        writer::SiteWriter,
    },
};

/// A player's id, name, short name, starter flag, shifts (start, end, margin) and box score.
type GamePlayerData = (PlayerId, String, String, u8, Vec<[i32; 3]>, Vec<i32>);

/// A period's name, start, end, and a flag that is set if the audit dropped it.
type PeriodData = (String, u32, u32, u8);

#[derive(Serialize)]
struct GameTeamData {
    code: Team,
    name: String,
    #[serde(rename = "page")]
    page_path: Option<String>,
    points: u16,
    players: Vec<GamePlayerData>,
}

#[derive(Serialize)]
struct GamePageData<'a> {
    date: Option<Date>,
    #[serde(rename = "what")]
    season_label: String,
    overtime: &'a str,
    teams: HomeAway<GameTeamData>,
    periods: Vec<PeriodData>,
    /// The time and the home team's lead, after each score.
    leads: Vec<[i32; 2]>,
    #[serde(rename = "predicted")]
    predicted_margin: Option<f64>,
    status: &'a str,
    findings: Vec<&'a str>,
}

/// Writes the one page that displays any game.
pub fn write_game_page(writer: &SiteWriter) -> Result<(), PublishError> {
    writer.write_page("game.html", "game.html", TemplateVariables::default())
}

/// Writes the game list and the data files of one season. `games` must be sorted by id.
pub fn write_list_and_data(
    context: &SiteContext<'_>,
    games: &[Game],
    summary: &SeasonSummary,
    writer: &SiteWriter,
) -> Result<()> {
    let season = summary.season;
    let variables = TemplateVariables::default()
        .with_variable("season", season)
        .with_variable("games", &summary.games);
    writer.write_page("games.html", &format!("games/{season}.html"), variables)?;

    let plays_by_game = context.view.load_scoring_plays(season)?;
    let rows: BTreeMap<&GameId, &GameListRow> =
        summary.games.iter().map(|row| (&row.id, row)).collect();
    games
        .par_chunk_by(|a, b| get_shard_name(a) == get_shard_name(b))
        .try_for_each(|shard_games| {
            let mut shard = BTreeMap::new();
            for game in shard_games {
                let id = &game.header.id;
                let scoring_plays = plays_by_game.get(id).map_or(&[][..], Vec::as_slice);
                shard.insert(
                    id,
                    build_game_data(context, game, rows[id], scoring_plays, summary),
                );
            }
            writer.write_data_file(
                &format!("games/{}", get_shard_name(&shard_games[0])),
                &shard,
            )
        })?;
    Ok(())
}

/// Returns the id prefix that names the data file of `game`. A file has ten games with league ids,
/// or one day of games whose ids are derived from their dates.
fn get_shard_name(game: &Game) -> &str {
    game.header.id.as_str()[..9].trim_end_matches('.')
}

fn build_game_data<'a>(
    context: &SiteContext<'_>,
    game: &'a Game,
    row: &'a GameListRow,
    scoring_plays: &[ScoringPlay],
    summary: &SeasonSummary,
) -> GamePageData<'a> {
    let leads = row.id.league().compute_lead_timeline(scoring_plays);
    GamePageData {
        date: row.date,
        season_label: format!(
            "{} {}",
            summary.season,
            describe_season_type(row.id.season_type())
        ),
        overtime: &row.overtime,
        teams: HomeAway::from_fn(|side| build_team_data(context, game, side, summary)),
        periods: (1..=game.header.periods)
            .map(|period| build_period_data(game, period))
            .collect(),
        leads: leads
            .into_iter()
            .map(|(seconds, lead)| [seconds.round() as i32, lead])
            .collect(),
        predicted_margin: row.predicted_margin,
        status: row.status.into(),
        findings: game.header.iter_finding_messages().collect(),
    }
}

fn build_period_data(game: &Game, period: u8) -> PeriodData {
    let league = game.header.id.league();
    let start_seconds = league.compute_game_seconds(period - 1) as u32;
    let end_seconds = league.compute_game_seconds(period) as u32;
    let is_dropped = game.stints.iter().all(|stint| stint.period != period);
    (
        league.format_period(period),
        start_seconds,
        end_seconds,
        is_dropped.into(),
    )
}

fn build_team_data(
    context: &SiteContext<'_>,
    game: &Game,
    side: Side,
    summary: &SeasonSummary,
) -> GameTeamData {
    let team = game.header.teams[side];
    let rotation = game.list_rotation(side);
    let mut short_names = context
        .players
        .build_short_names(rotation.iter().map(|player| player.id));
    let players = rotation.into_iter().map(|player| {
        let shifts = game.compute_shifts(player).into_iter().map(|shift| {
            [
                shift.start_seconds.round() as i32,
                shift.end_seconds.round() as i32,
                shift.margin,
            ]
        });
        (
            player.id,
            context.players.get_display_name(player.id),
            short_names.remove(&player.id).unwrap_or_default(),
            player.starter.into(),
            shifts.collect(),
            encode_box_score(player),
        )
    });
    GameTeamData {
        code: team,
        name: context.get_team_name(team, summary.season),
        page_path: summary
            .teams_with_pages
            .contains(&team)
            .then(|| format!("teams/{team}-{}.html", summary.season)),
        points: game.header.score[side],
        players: players.collect(),
    }
}

/// Returns the seconds, the plus-minus and the counts in the column order of `game.html`.
fn encode_box_score(player: &PlayerGame) -> Vec<i32> {
    use Stat::{Ast, Blk, Dreb, Fg3a, Fg3m, Fga, Fgm, Fta, Ftm, Oreb, Pf, Points, Stl, Tov};
    let get_count = |stat| i32::from(player.box_score[stat]);
    let mut values = vec![
        player.seconds.round() as i32,
        player.plus_minus.into(),
        get_count(Points),
        get_count(Oreb) + get_count(Dreb),
    ];
    values.extend([Ast, Stl, Blk, Tov, Pf, Fgm, Fga, Fg3m, Fg3a, Ftm, Fta].map(get_count));
    values
}
