//! Accumulates one game's events and participants. The home and away teams are inferred at the end,
//! from all rows together.

use std::ops::Range;

use onfloor_core::{
    Event, EventKind, Feed, GameId, HomeAway, Participant, ParticipantIndex, PlayByPlay, PlayerId,
    Side, Team,
};
use onfloor_io::ParseError;

use super::text::contains_ignore_ascii_case;
use crate::{
    PlayerIdScheme,
    parse::{error::ContentError, feeds::get_feed_capabilities},
};

/// Reserves 32 of the lineup engine's 128 indices for players who appear only in reference data.
const MAX_PARTICIPANTS: usize = 96;
/// Team ids, which also occur in player id columns. Some short-contract players have larger ids.
const TEAM_IDS: Range<i64> = 1_610_612_000..1_613_000_000;

/// What a row states about a participant's team.
#[derive(Clone, Copy, Default)]
pub(in crate::parse) struct Affiliation {
    pub team: Option<Team>,
    pub opponent: Option<Team>,
    pub side: Option<Side>,
}

impl Affiliation {
    pub fn from_team(team: Option<Team>) -> Self {
        Affiliation {
            team,
            ..Self::default()
        }
    }

    pub fn from_opponent(opponent: Option<Team>) -> Self {
        Affiliation {
            opponent,
            ..Self::default()
        }
    }

    pub fn from_side(side: Option<Side>) -> Self {
        Affiliation {
            side,
            ..Self::default()
        }
    }

    fn resolve_side(self, teams: HomeAway<Team>) -> Option<Side> {
        let find_side = |target: Option<Team>| teams.find_side(|&team| Some(team) == target);
        find_side(self.team)
            .or(self.side)
            .or(find_side(self.opponent).map(Side::opposite))
    }
}

#[derive(Default)]
pub(in crate::parse) struct PlayByPlayBuilder {
    /// Parsers may modify these events, but must add them with [`Self::push_event`].
    pub events: Vec<Event>,
    /// The acting team of each event, for feeds that give a tricode and no side.
    acting_teams: Vec<Option<Team>>,
    participants: Vec<Participant>,
    /// The id of each participant, or 0. A separate array makes the linear search fast.
    player_ids: Vec<i64>,
    affiliations: Vec<Affiliation>,
    /// The number of rows that put each team on the home side and on the away side.
    side_counts: Vec<(Team, HomeAway<u32>)>,
    score: HomeAway<u16>,
    teams: Option<HomeAway<Team>>,
}

impl PlayByPlayBuilder {
    pub fn new(id: &GameId) -> Self {
        PlayByPlayBuilder {
            teams: id.parse_date_and_teams().map(|(_, teams)| teams),
            ..Self::default()
        }
    }

    /// Returns the running score after the last made shot or free throw.
    pub fn score(&self) -> HomeAway<u16> {
        self.score
    }

    /// Returns the teams, if the game id contains them.
    pub fn teams(&self) -> Option<HomeAway<Team>> {
        self.teams
    }

    /// Finds or adds the player with `id`. Returns `None` if `id` is not a player id.
    pub fn register_player(
        &mut self,
        id: Option<i64>,
        name: &str,
        affiliation: Affiliation,
    ) -> Result<Option<ParticipantIndex>, ParseError> {
        let Some(id) = id.filter(|id| *id > 0 && !TEAM_IDS.contains(id)) else {
            return Ok(None);
        };
        let index = match self.player_ids.iter().position(|&existing| existing == id) {
            Some(index) => index,
            None => self.add_participant(Some(PlayerId(id)), name, affiliation)?,
        };
        if self.participants[index].name.is_empty() {
            self.participants[index].name = name.into();
        }
        let merged = &mut self.affiliations[index];
        merged.team = merged.team.or(affiliation.team);
        merged.opponent = merged.opponent.or(affiliation.opponent);
        merged.side = merged.side.or(affiliation.side);
        Ok(Some(index as ParticipantIndex))
    }

    /// Finds or adds a participant who has a `name` and no id. Returns `None` if `name` is blank.
    pub fn register_name(
        &mut self,
        name: &str,
        side: Option<Side>,
    ) -> Result<Option<ParticipantIndex>, ParseError> {
        let name = name.trim();
        if name.is_empty() {
            return Ok(None);
        }
        let existing_index = self.participants.iter().position(|participant| {
            participant.id.is_none() && participant.side == side && participant.name == name
        });
        let index = match existing_index {
            Some(index) => index,
            None => self.add_participant(None, name, Affiliation::from_side(side))?,
        };
        Ok(Some(index as ParticipantIndex))
    }

    fn add_participant(
        &mut self,
        id: Option<PlayerId>,
        name: &str,
        affiliation: Affiliation,
    ) -> Result<usize, ParseError> {
        if self.participants.len() == MAX_PARTICIPANTS {
            let max_participants = MAX_PARTICIPANTS;
            return Err(ContentError::TooManyParticipants { max_participants }.into());
        }
        self.participants.push(Participant {
            id,
            espn_id: None,
            name: name.into(),
            side: affiliation.side,
        });
        self.player_ids.push(id.map_or(0, |id| id.0));
        self.affiliations.push(affiliation);
        Ok(self.participants.len() - 1)
    }

    /// Counts one row that puts `team` on `side`, if both are known.
    pub fn record_team_side(&mut self, team: Option<Team>, side: Option<Side>) {
        let (Some(team), Some(side)) = (team, side) else {
            return;
        };
        match self.side_counts.iter_mut().find(|(key, _)| *key == team) {
            Some((_, counts)) => counts[side] += 1,
            None => {
                let counts = HomeAway::from_fn(|candidate| u32::from(candidate == side));
                self.side_counts.push((team, counts));
            }
        }
    }

    /// Returns whether a v2 or v3 free throw was made. These feeds mark a miss only in the text; if
    /// it contains neither `MISS` nor `PTS`, the running score decides.
    pub fn is_free_throw_made(&self, event: &Event) -> bool {
        let has_increased =
            |score: HomeAway<u16>| score.home > self.score.home || score.away > self.score.away;
        !contains_ignore_ascii_case(&event.text, "miss ")
            && (contains_ignore_ascii_case(&event.text, " pts)")
                || event.score.is_some_and(has_increased))
    }

    pub fn push_event(&mut self, event: Event, acting_team: Option<Team>) {
        self.score = event.score.filter(|_| event.made).unwrap_or(self.score);
        self.events.push(event);
        self.acting_teams.push(acting_team);
    }

    /// Returns the team that the rows put on `side` most often, among those mainly on that side.
    fn infer_team(&self, side: Side) -> Option<Team> {
        self.side_counts
            .iter()
            .filter(|(_, counts)| counts[side] > counts[side.opposite()])
            .max_by_key(|(_, counts)| counts[side])
            .map(|&(team, _)| team)
    }

    /// Resolves the teams and the side of every participant and event.
    pub fn build(mut self, id: GameId, feed: Feed) -> Result<PlayByPlay, ParseError> {
        let teams = self
            .teams
            .or_else(|| HomeAway::from_fn(|side| self.infer_team(side)).transpose())
            .ok_or(ContentError::UnidentifiedTeams)?;
        let has_provider_ids = get_feed_capabilities(feed).id_scheme == PlayerIdScheme::ProviderIds;
        for (participant, affiliation) in self.participants.iter_mut().zip(&self.affiliations) {
            participant.side = affiliation.resolve_side(teams);
            if has_provider_ids {
                participant.espn_id = participant.id.take().map(|id| id.0);
            }
        }
        for (event, &acting_team) in self.events.iter_mut().zip(&self.acting_teams) {
            let acting_slot = if event.kind == EventKind::JumpBall {
                2
            } else {
                0
            };
            event.side = event.players[acting_slot]
                .and_then(|index| self.participants[usize::from(index)].side)
                .or(Affiliation::from_team(acting_team).resolve_side(teams))
                .or(event.side);
        }
        self.events.shrink_to_fit();
        let date = id.parse_date_and_teams().map(|(date, _)| date);
        Ok(PlayByPlay {
            id,
            feed,
            date,
            teams,
            participants: self.participants,
            events: self.events,
        })
    }
}
