//! The per-player output of a fit.

use onfloor_core::{Date, OffenseDefense, Phase, PlayerId, Season, Team};
use serde::{Deserialize, Serialize};

use crate::{estimate::Estimate, exposure::Exposure};

/// The latest game in which a player appeared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LastAppearance {
    /// The game's season.
    pub season: Season,
    /// The game's date, if known.
    pub date: Option<Date>,
    /// The player's team in the game.
    pub team: Team,
}

/// One player's rating. Higher is better on both offense and defense.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerRating {
    /// The player's id.
    pub id: PlayerId,
    /// The offensive rating, or `None` if it is unidentifiable or the model has only net ratings.
    pub offense: Option<Estimate>,
    /// The defensive rating, or `None` if it is unidentifiable or the model has only net ratings.
    pub defense: Option<Estimate>,
    /// The sum of the offensive and defensive ratings, or `None` if it is unidentifiable.
    pub net: Option<Estimate>,
    /// The point estimates that predictions use. They exist even for unidentifiable ratings.
    pub effects: OffenseDefense<f64>,
    /// The playing time in the training games, or in their last season if the model requires
    /// earlier seasons.
    pub exposure: Exposure,
    /// The latest appearance, if the model lists players who are absent from its last season and
    /// this player is still listed.
    pub last_appearance: Option<LastAppearance>,
}

impl PlayerRating {
    /// Creates a rating with separate offensive and defensive `estimates`.
    pub fn new(
        id: PlayerId,
        exposure: Exposure,
        estimates: OffenseDefense<Estimate>,
        net: Estimate,
    ) -> Self {
        Self {
            id,
            offense: Some(estimates.offense),
            defense: Some(estimates.defense),
            net: Some(net),
            effects: estimates.map(|estimate| estimate.mean),
            exposure,
            last_appearance: None,
        }
    }

    /// Creates a rating from `net` alone, which predictions split equally between the phases.
    pub fn from_net(id: PlayerId, exposure: Exposure, net: Estimate) -> Self {
        Self {
            id,
            net: Some(net),
            effects: OffenseDefense::from_net(net.mean),
            exposure,
            ..Self::default()
        }
    }

    /// Returns whether rating tables include the player. They omit long-inactive players.
    pub fn is_listed(&self) -> bool {
        self.exposure.seconds > 0.0 || self.last_appearance.is_some()
    }

    /// Returns the player's latest team.
    pub fn team(&self) -> Option<Team> {
        self.exposure
            .team
            .or(self.last_appearance.map(|appearance| appearance.team))
    }

    /// Returns the offensive or defensive rating, as selected by `phase`.
    pub fn get_estimate(&self, phase: Phase) -> Option<Estimate> {
        match phase {
            Phase::Offense => self.offense,
            Phase::Defense => self.defense,
        }
    }
}

/// The expected ratings of players who appear in no training game.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct UnseenPlayerPrior {
    /// The expected ratings of players with a biography, sorted by id.
    pub by_player: Vec<(PlayerId, OffenseDefense<f64>)>,
    /// The expected rating of a player who is not in `by_player`.
    pub fallback: OffenseDefense<f64>,
    /// The standard deviation of an unseen player's net rating.
    pub net_sd: f64,
}

impl UnseenPlayerPrior {
    /// Returns the expected rating of the player `id`.
    pub(crate) fn get_effects(&self, id: PlayerId) -> OffenseDefense<f64> {
        self.by_player
            .binary_search_by_key(&id, |&(id, _)| id)
            .map_or(self.fallback, |index| self.by_player[index].1)
    }
}

/// One additive term of the ratings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RatingComponent {
    /// The term's name, such as `box_score`.
    pub name: String,
    /// The term's value for each player, in the order of [`Fit::ratings`](crate::Fit::ratings).
    pub effects: Vec<OffenseDefense<f64>>,
}

/// The result of looking up any player in a fit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RatingLookup {
    /// The player is in the training games and has these effects.
    Rated(OffenseDefense<f64>),
    /// The player is not in the training games, and the model has a prior for such players.
    Unseen {
        /// The expected offensive and defensive ratings.
        effects: OffenseDefense<f64>,
        /// The standard deviation of the net rating.
        net_sd: f64,
    },
    /// The player is not in the training games, and the model has no prior for such players.
    Unrated,
}
