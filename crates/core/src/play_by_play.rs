//! One game's events as parsed from a feed.

use compact_str::CompactString;
use jiff::civil::Date;
use strum::{Display, EnumString, IntoStaticStr};

use crate::{
    event::{Event, EventKind},
    game_id::GameId,
    home_away::{HomeAway, Side},
    player_id::PlayerId,
    team::Team,
};

/// A play-by-play format, in ascending order of preference for a game that several provide.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum Feed {
    /// Basketball Geek files: names without ids, and both lineups on every row.
    BasketballGeek,
    /// ESPN files: participants are identified by ESPN ids.
    Espn,
    /// `playbyplayv3`: incoming players and assisters are named only in the description.
    V3,
    /// `playbyplayv2`: ids for all participants, and a clock in whole seconds.
    V2,
    /// The live feed: ids for all participants, a clock in tenths of a second, and substitutions
    /// between periods.
    Cdn,
}

/// A player or coach referenced by a game's events.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Participant {
    /// The participant's id, or `None` if the feed provides only a name.
    pub id: Option<PlayerId>,
    /// ESPN's id for the participant, in a feed that has no league ids.
    pub espn_id: Option<i64>,
    /// The name as the feed spells it, which may be empty.
    pub name: CompactString,
    /// The participant's side, if the feed provides it.
    pub side: Option<Side>,
}

impl Participant {
    /// Returns the id that stands for `espn_id` until it is mapped to a league id.
    pub fn to_provider_player_id(&self) -> Option<PlayerId> {
        PlayerId::from_espn_id(self.espn_id?)
    }
}

/// One game as parsed from one feed.
#[derive(Debug, Clone, PartialEq)]
pub struct PlayByPlay {
    /// The game's id.
    pub id: GameId,
    /// The feed that the game was parsed from.
    pub feed: Feed,
    /// The game's date, if the feed provides it.
    pub date: Option<Date>,
    /// The home and away teams.
    pub teams: HomeAway<Team>,
    /// Every participant that `events` references.
    pub participants: Vec<Participant>,
    /// The events, in feed order.
    pub events: Vec<Event>,
}

impl PlayByPlay {
    /// Sums the points of each side's scoring events.
    pub fn sum_points(&self) -> HomeAway<u16> {
        let mut points = HomeAway::<u16>::default();
        for event in &self.events {
            if let Some(side) = event.side {
                points[side] = points[side].saturating_add(event.points().into());
            }
        }
        points
    }

    /// Returns the running score with the highest total, which is the feed's final score. The last
    /// event is not reliable, because an event entered late carries the score at its own clock.
    /// A higher total is ignored if the closing period-end event has the sum of the plays.
    pub fn find_max_score(&self) -> Option<HomeAway<u16>> {
        if let Some(last_event) = self.events.last()
            && last_event.kind == EventKind::PeriodEnd
            && last_event.score == Some(self.sum_points())
        {
            return last_event.score;
        }
        self.events
            .iter()
            .filter_map(|event| event.score)
            .max_by_key(|score| score.home.saturating_add(score.away))
    }
}
