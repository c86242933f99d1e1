//! The input of a game prediction.

use onfloor_core::{Date, Game, GameId, HomeAway, PlayerId, Season, SeasonType, Team};
use serde::{Deserialize, Serialize};

/// The roster information that is provided to a prediction.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum RosterMode {
    /// None: each player is assigned to the team of their last game, with a probability of playing.
    #[default]
    Last,
    /// The players who appeared, without their minutes. It is a proxy for the injury report.
    Played,
}

/// The season, date and venue type of a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GameContext {
    /// The season of the game.
    pub season: Season,
    /// The date of the game. With `None`, both teams are assumed to be rested.
    pub date: Option<Date>,
    /// Whether it is a regular-season game.
    pub is_regular_season: bool,
    /// Whether neither team is at home.
    pub is_neutral: bool,
}

impl GameContext {
    /// Creates the context of the league game `game_id`, at the home team's venue.
    pub fn new(game_id: &GameId, date: Option<Date>) -> GameContext {
        GameContext {
            season: game_id.season(),
            date,
            is_regular_season: game_id.season_type() == SeasonType::Regular,
            is_neutral: false,
        }
    }
}

/// A game to predict. It contains nothing derived from the result.
#[derive(Debug, Clone, PartialEq)]
pub struct Matchup {
    /// The two teams.
    pub teams: HomeAway<Team>,
    /// The season, date and venue type.
    pub context: GameContext,
    /// The players who appear in the game, if they are provided.
    pub active_players: Option<HomeAway<Vec<PlayerId>>>,
    /// The players who are known not to play.
    pub absent_players: Vec<PlayerId>,
}

impl Matchup {
    /// Creates a matchup without roster information.
    pub fn new(teams: HomeAway<Team>, context: GameContext) -> Matchup {
        Matchup {
            teams,
            context,
            active_players: None,
            absent_players: Vec::new(),
        }
    }

    /// Creates the matchup of a stored `game`, with the information that `roster_mode` allows.
    pub fn from_game(game: &Game, roster_mode: RosterMode) -> Matchup {
        let header = &game.header;
        let has_active_players = roster_mode == RosterMode::Played && !game.stints.is_empty();
        Matchup {
            active_players: has_active_players
                .then(|| HomeAway::from_fn(|side| game.collect_player_ids(side))),
            ..Matchup::new(header.teams, GameContext::new(&header.id, header.date))
        }
    }
}
