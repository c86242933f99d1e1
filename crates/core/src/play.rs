//! The plays that contribute to a stint's box-score counts.

use crate::{
    box_score::{BoxScoreLine, Stat},
    home_away::Side,
    shot::ShotZone,
};

/// The contribution of a play to the box score.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlayOutcome {
    /// A field-goal attempt.
    Shot {
        /// The zone of the attempt. Only a two-point attempt can have none.
        zone: Option<ShotZone>,
        /// Whether the feed has coordinates, which are required to identify a corner three.
        has_location: bool,
        /// Whether the shot was made.
        made: bool,
        /// Whether the shot was made with an assist.
        assisted: bool,
    },
    /// A free-throw attempt.
    FreeThrow {
        /// Whether the free throw was made.
        made: bool,
    },
    /// A player or team turnover.
    Turnover,
    /// A player rebound.
    Rebound {
        /// Whether the rebounder's own team missed the shot.
        offensive: bool,
    },
}

impl PlayOutcome {
    /// Adds this play to the [`Stat::STINT_STATS`] columns of `box_score`.
    pub fn add_to_box_score(self, box_score: &mut BoxScoreLine) {
        let mut add_stat =
            |stat, count: u16| box_score[stat] = box_score[stat].saturating_add(count);
        match self {
            Self::Shot { zone, made, .. } => {
                let made_count = u16::from(made);
                let three_count = u16::from(zone.is_some_and(ShotZone::is_three));
                add_stat(Stat::Points, made_count * (2 + three_count));
                add_stat(Stat::Fga, 1);
                add_stat(Stat::Fgm, made_count);
                add_stat(Stat::Fg3a, three_count);
                add_stat(Stat::Fg3m, three_count * made_count);
            }
            Self::FreeThrow { made } => {
                add_stat(Stat::Points, made.into());
                add_stat(Stat::Fta, 1);
                add_stat(Stat::Ftm, made.into());
            }
            Self::Turnover => add_stat(Stat::Tov, 1),
            Self::Rebound { offensive: true } => add_stat(Stat::Oreb, 1),
            Self::Rebound { offensive: false } => add_stat(Stat::Dreb, 1),
        }
    }

    /// Returns `Some(made)` for a shot in [`ShotZone::Rim`], and `None` for any other play.
    pub fn as_rim_attempt(self) -> Option<bool> {
        match self {
            Self::Shot {
                zone: Some(ShotZone::Rim),
                made,
                ..
            } => Some(made),
            _ => None,
        }
    }
}

/// A play, with the stint and the possession that it is attributed to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CountedPlay {
    /// An index into [`Game::stints`](crate::Game::stints).
    pub stint: u16,
    /// An index into [`Game::possessions`](crate::Game::possessions). An end-of-period heave is
    /// not a possession, and is attributed to the preceding one.
    pub possession: u16,
    /// The side that made the play.
    pub side: Side,
    /// The player's index in the lineup of `side`. `None` for a team play, or if the player is not
    /// in that lineup.
    pub player: Option<u8>,
    /// The contribution to the box score.
    pub outcome: PlayOutcome,
}
