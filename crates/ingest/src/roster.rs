//! Records of which players appeared for which teams.

use onfloor_core::{CompactString, PlayByPlay, PlayerId, Season, Team};

use crate::text_names::extract_text_names;

/// A player who appeared for a team in a season.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RosterEntry {
    /// The season of the appearance.
    pub season: Season,
    /// The player's team.
    pub team: Team,
    /// The player's id.
    pub id: PlayerId,
    /// The name in the file's name column. May be empty.
    pub name: CompactString,
    /// The name in the descriptions of plays, such as `Jal. Williams`. May be empty.
    pub text_name: CompactString,
}

impl RosterEntry {
    pub(crate) fn new(season: Season, team: Team, id: PlayerId, name: &str) -> Self {
        Self {
            season,
            team,
            id,
            name: name.into(),
            text_name: CompactString::default(),
        }
    }
}

/// Returns a roster entry for each participant of `game` that has an id and a side.
pub fn extract_roster_entries(game: &PlayByPlay) -> impl Iterator<Item = RosterEntry> {
    game.participants
        .iter()
        .zip(extract_text_names(game))
        .filter_map(|(participant, text_name)| {
            let id = participant
                .id
                .or_else(|| participant.to_provider_player_id())?;
            let team = game.teams[participant.side?];
            Some(RosterEntry {
                text_name: text_name.into(),
                ..RosterEntry::new(game.id.season(), team, id, &participant.name)
            })
        })
}
