//! The filter on game time, score, venue and opponent that every command shares.

use std::fmt;

use onfloor_core::{Game, Possession, PossessionStart, Side, Team};
use onfloor_model::TrainingFilter;

use crate::{
    game_filter::{filter_periods, filter_possessions},
    int_range::IntRange,
};

/// Selects possessions from one team's perspective. A `None` or empty field matches everything.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PossessionFilter {
    /// The required value of [`Game::is_clutch`].
    pub clutch: Option<bool>,
    /// The required value of [`Game::is_garbage_time`].
    pub garbage_time: Option<bool>,
    /// The periods to include. Overtime periods continue the numbering.
    pub periods: Vec<IntRange>,
    /// The team's lead at the start of an offensive or defensive possession.
    pub lead: Option<IntRange>,
    /// Whether the team plays at home or away.
    pub venue: Option<Side>,
    /// The opponents to include.
    pub opponents: Vec<Team>,
    /// The events that may start an offensive or defensive possession.
    pub began_after: Vec<PossessionStart>,
}

impl PossessionFilter {
    /// Returns whether the filter matches every possession.
    pub fn is_unrestricted(&self) -> bool {
        *self == Self::default()
    }

    /// Returns whether the filter can select part of a stint, and so needs the games' possessions
    /// and plays.
    pub fn splits_stints(&self) -> bool {
        self.clutch.or(self.garbage_time).is_some()
            || self.lead.is_some()
            || !self.began_after.is_empty()
    }

    /// Returns whether `lead` is asymmetric about zero, so that the two teams of a game match
    /// different possessions.
    pub fn has_asymmetric_lead(&self) -> bool {
        self.lead
            .is_some_and(|lead| lead.low.checked_neg() != Some(lead.high))
    }

    /// Returns whether `side` of `game` matches `venue` and `opponents`.
    pub fn matches_game(&self, game: &Game, side: Side) -> bool {
        self.venue.is_none_or(|venue| venue == side)
            && self.matches_opponent(&game.header.teams[side.opposite()])
    }

    /// Returns the offensive and defensive possessions of `game` that match for `side`. The game
    /// itself must pass [`Self::matches_game`].
    pub fn filter_for_side(&self, game: &Game, side: Side) -> Game {
        if self.splits_stints() {
            filter_possessions(game, |possession| {
                self.matches_possession(game, possession, side) && self.matches_game(game, side)
            })
        } else {
            filter_periods(game, |period| self.matches_period(period))
        }
    }

    /// Returns the possessions of `game` that a model is fitted to.
    ///
    /// `lead` and `venue` apply to the team on offense. A game against one of `opponents` matches
    /// for both teams, because otherwise only the opponents would be observed on defense.
    pub fn filter_for_training(&self, game: &Game) -> Game {
        let teams = &game.header.teams;
        let has_opponent = self.matches_opponent(&teams.home) || self.matches_opponent(&teams.away);
        filter_possessions(game, |possession| {
            has_opponent
                && self.venue.is_none_or(|venue| venue == possession.offense)
                && self.matches_possession(game, possession, possession.offense)
        })
    }

    fn matches_opponent(&self, team: &Team) -> bool {
        self.opponents.is_empty() || self.opponents.contains(team)
    }

    fn matches_period(&self, period: u8) -> bool {
        self.periods.is_empty()
            || self
                .periods
                .iter()
                .any(|range| range.contains(period.into()))
    }

    /// Tests every field except `venue` and `opponents`, from the perspective of `side`.
    fn matches_possession(&self, game: &Game, possession: &Possession, side: Side) -> bool {
        let lead = if side == possession.offense {
            possession.lead
        } else {
            -possession.lead
        };
        self.lead.is_none_or(|range| range.contains(lead))
            && (self.began_after.is_empty() || self.began_after.contains(&possession.began_after))
            && self.matches_period(game.get_period(possession))
            && self
                .clutch
                .is_none_or(|expected| game.is_clutch(possession) == expected)
            && self
                .garbage_time
                .is_none_or(|expected| game.is_garbage_time(possession) == expected)
    }
}

impl TrainingFilter for PossessionFilter {
    fn filter_game(&self, game: &Game) -> Game {
        self.filter_for_training(game)
    }

    fn to_cache_key(&self) -> String {
        format!("{self:?}")
    }
}

/// Formats the filter as a caption suffix, such as `, in the clutch, at home`.
impl fmt::Display for PossessionFilter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (condition, label) in [
            (self.clutch, "the clutch"),
            (self.garbage_time, "garbage time"),
        ] {
            if let Some(is_inside) = condition {
                let preposition = if is_inside { "in" } else { "outside" };
                write!(formatter, ", {preposition} {label}")?;
            }
        }
        if let Some(periods) = join_alternatives(&self.periods) {
            write!(formatter, ", in period {periods}")?;
        }
        if let Some(lead) = self.lead {
            write!(formatter, ", with a lead of {lead}")?;
        }
        match self.venue {
            Some(Side::Home) => write!(formatter, ", at home")?,
            Some(Side::Away) => write!(formatter, ", away")?,
            None => {}
        }
        if let Some(teams) = join_alternatives(&self.opponents) {
            write!(formatter, ", against {teams}")?;
        }
        if let Some(events) = join_alternatives(&self.began_after) {
            write!(formatter, ", after a {}", events.replace('_', " "))?;
        }
        Ok(())
    }
}

/// Joins `items` with `or`, or returns `None` if there are none.
fn join_alternatives<T: fmt::Display>(items: &[T]) -> Option<String> {
    let labels: Vec<String> = items.iter().map(T::to_string).collect();
    (!labels.is_empty()).then(|| labels.join(" or "))
}
