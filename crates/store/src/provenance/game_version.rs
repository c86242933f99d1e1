//! The metadata of one input's version of a game's plays.

use onfloor_core::{
    AuditStatus, Date, Feed, GameHeader, GameId, GameIdentity, HomeAway, PlayByPlay, RepairLevel,
    Team,
};
use onfloor_ingest::compute_verified_score;
use onfloor_stints::{compute_fingerprint, tables::EventLog};

use super::input_file::InputKey;
use crate::layout::Shard;

/// One input's version of one game. Versions with equal fingerprints share their stored events.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct GameVersion {
    pub input_key: InputKey,
    /// The input's file name, followed by `:member` for an archive member.
    pub file: String,
    /// The game id in the input file.
    pub source_id: GameId,
    /// The game id in the store. It is the league's id if reference data maps `source_id` to one.
    pub stored_id: GameId,
    pub feed: Feed,
    pub date: Option<Date>,
    pub teams: HomeAway<Team>,
    /// The final score, if the plays determine it.
    pub score: Option<HomeAway<u16>>,
    /// The feed's highest running score and the sum of its scoring plays. Either can identify the
    /// game if they differ.
    pub running_score: Option<HomeAway<u16>>,
    pub summed_score: Option<HomeAway<u16>>,
    /// Whether the shot locations in the stored events come from another version.
    pub has_borrowed_locations: bool,
    pub repair_level: RepairLevel,
    pub fingerprint: String,
    /// The row number of the game's first event in the input file.
    pub first_row: Option<u32>,
    /// Whether the stored game has these events. Otherwise they are new, or are alternate events.
    pub is_selected: bool,
    /// The evidence hash that the version was last solved with. Empty if it must be solved.
    pub evidence_hash: String,
    /// The distance of the official minutes from the solved plays, in seconds.
    pub minutes_error: Option<u16>,
}

impl GameVersion {
    /// Creates the unsolved version of `play_by_play`, which was parsed from `file`.
    pub fn new(
        input_key: &str,
        play_by_play: &PlayByPlay,
        file: String,
        repair_level: RepairLevel,
    ) -> Self {
        Self {
            input_key: input_key.into(),
            file,
            source_id: play_by_play.id.clone(),
            stored_id: play_by_play.id.clone(),
            feed: play_by_play.feed,
            date: play_by_play.date,
            teams: play_by_play.teams,
            score: compute_verified_score(play_by_play),
            running_score: play_by_play.find_max_score(),
            summed_score: Some(play_by_play.sum_points()),
            has_borrowed_locations: false,
            repair_level,
            fingerprint: compute_fingerprint(play_by_play),
            first_row: play_by_play.events.first().map(|event| event.row),
            is_selected: false,
            evidence_hash: String::new(),
            minutes_error: None,
        }
    }

    /// Infers the selected version of a stored game from its `header`. The fingerprint is derived
    /// from the game id, so it matches no parsed version.
    pub fn from_header(input_key: &str, header: GameHeader) -> Self {
        Self {
            input_key: input_key.into(),
            file: header.source.file,
            source_id: header.id.clone(),
            stored_id: header.id.clone(),
            feed: header.feed,
            date: header.date,
            teams: header.teams,
            score: (header.status == AuditStatus::Accepted).then_some(header.score),
            running_score: None,
            summed_score: None,
            has_borrowed_locations: false,
            repair_level: header.repair_level,
            fingerprint: format!("stored {}", header.id),
            first_row: None,
            is_selected: true,
            evidence_hash: String::new(),
            minutes_error: None,
        }
    }

    pub fn get_shard(&self) -> Shard {
        Shard::from_game_id(&self.stored_id)
    }

    pub fn to_identity(&self) -> GameIdentity {
        GameIdentity::new(self.teams, self.score)
    }

    /// Returns whether `self` and `other` are different games, given that they have one id.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.feed == other.feed && self.teams != other.teams
            || self.to_identity().conflicts_with(&other.to_identity())
    }

    /// Combines this version with `event_log`. The log may come from a duplicate in another file,
    /// so its row numbers are shifted to start at `first_row`.
    pub fn build_play_by_play(&self, event_log: EventLog) -> PlayByPlay {
        let EventLog {
            participants,
            mut events,
        } = event_log;
        if let Some(first_row) = self.first_row
            && let Some(first_event) = events.first()
        {
            let row_offset = first_row.wrapping_sub(first_event.row);
            for event in &mut events {
                event.row = event.row.wrapping_add(row_offset);
            }
        }
        if self.has_borrowed_locations {
            for event in &mut events {
                event.location = None;
            }
        }
        PlayByPlay {
            id: self.stored_id.clone(),
            feed: self.feed,
            date: self.date,
            teams: self.teams,
            participants,
            events,
        }
    }
}
