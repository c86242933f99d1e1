//! The output of a game prediction.

use onfloor_core::{HomeAway, OffenseDefense, PlayerId, Side};

/// The distribution of a game's actual margin around the predicted margin.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MarginDistribution {
    /// The standard deviation of the actual margin, in points.
    pub margin_sd: f64,
    /// The log odds of winning per point of predicted margin.
    pub log_odds_per_point: f64,
}

impl MarginDistribution {
    /// Returns the win probability of a team whose predicted margin is `margin`.
    pub fn compute_win_probability(self, margin: f64) -> f64 {
        1.0 / (1.0 + (-self.log_odds_per_point * margin).exp())
    }
}

/// One player's projected playing time and rating in a game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PlayerProjection {
    /// The player, or `None` for the time that a team with too few known players has to fill.
    pub player_id: Option<PlayerId>,
    /// The probability that the player appears.
    pub play_probability: f64,
    /// The expected fraction of the game played. A team's shares sum to 5.
    pub share: f64,
    /// The rating, in points per 100 possessions.
    pub rating: OffenseDefense<f64>,
}

/// The projected rotations, pace and scoring rate of a game.
#[derive(Debug, Clone, PartialEq)]
pub struct RotationProjection {
    /// The players of each side.
    pub players: HomeAway<Vec<PlayerProjection>>,
    /// One team's possessions in regulation time, or 0 before any game has been observed.
    pub possessions: f64,
    /// The expected game length, as a multiple of regulation time.
    pub relative_length: f64,
    /// The league's points per 100 possessions.
    pub scoring_rate: f64,
}

impl RotationProjection {
    /// Returns the share-weighted sum of the ratings of `side`.
    fn sum_ratings(&self, side: Side) -> OffenseDefense<f64> {
        OffenseDefense::from_fn(|phase| {
            self.players[side]
                .iter()
                .map(|player| player.share * player.rating[phase])
                .sum()
        })
    }

    /// Overtime adds to the total. It is ignored in the margin, since only tied games have it.
    fn compute_total(&self) -> Option<f64> {
        let [home_effect, away_effect] = Side::BOTH
            .map(|side| self.sum_ratings(side))
            .map(|rating| rating.offense - rating.defense);
        (self.possessions > 0.0).then(|| {
            self.relative_length * self.possessions / 100.0
                * (2.0 * self.scoring_rate + home_effect + away_effect)
        })
    }
}

/// The representation of the two teams' strengths in a prediction.
#[derive(Debug, Clone, PartialEq)]
pub enum TeamStrengths {
    /// Player ratings, weighted by projected playing time.
    Players(RotationProjection),
    /// One rating per team, in points per game above the league average.
    Teams(HomeAway<f64>),
}

/// An online model's prediction of one game.
#[derive(Debug, Clone, PartialEq)]
pub struct GamePrediction {
    /// The strengths of the two teams.
    pub strengths: TeamStrengths,
    /// The points that venue, rest and other covariates add to the home margin.
    pub covariate_effect: f64,
    /// The distribution of the actual margin.
    pub distribution: MarginDistribution,
}

impl GamePrediction {
    /// Returns the projected rotations, or `None` if the model rates only teams.
    pub fn rotations(&self) -> Option<&RotationProjection> {
        match &self.strengths {
            TeamStrengths::Players(rotations) => Some(rotations),
            TeamStrengths::Teams(_) => None,
        }
    }

    /// Returns the net rating of `side`: per 100 possessions if it is a sum of player ratings,
    /// and otherwise per game.
    pub fn compute_strength(&self, side: Side) -> f64 {
        match &self.strengths {
            TeamStrengths::Players(rotations) => rotations.sum_ratings(side).net(),
            TeamStrengths::Teams(ratings) => ratings[side],
        }
    }

    /// Returns the predicted home points minus away points.
    pub fn margin(&self) -> f64 {
        let per_game_factor = self
            .rotations()
            .map_or(1.0, |rotations| rotations.possessions / 100.0);
        per_game_factor * (self.compute_strength(Side::Home) - self.compute_strength(Side::Away))
            + self.covariate_effect
    }

    /// Returns the predicted sum of both teams' points, or `None` if the model has no pace.
    pub fn total(&self) -> Option<f64> {
        self.rotations()?.compute_total()
    }

    /// Returns the probability that the home team wins.
    pub fn compute_home_win_probability(&self) -> f64 {
        self.distribution.compute_win_probability(self.margin())
    }

    /// Returns a copy with the same playing time and each player rated by `get_rating`. Team
    /// ratings are unchanged.
    pub fn with_player_ratings(
        &self,
        get_rating: impl Fn(&PlayerProjection) -> OffenseDefense<f64>,
    ) -> GamePrediction {
        let mut prediction = self.clone();
        if let TeamStrengths::Players(rotations) = &mut prediction.strengths {
            for side in Side::BOTH {
                for player in &mut rotations.players[side] {
                    player.rating = get_rating(player);
                }
            }
        }
        prediction
    }

    /// Returns a copy with every player or team rating multiplied by `scale`.
    pub fn with_scale(&self, scale: f64) -> GamePrediction {
        match self.strengths {
            TeamStrengths::Players(_) => {
                self.with_player_ratings(|player| player.rating.map(|effect| scale * effect))
            }
            TeamStrengths::Teams(ratings) => GamePrediction {
                strengths: TeamStrengths::Teams(ratings.map(|rating| scale * rating)),
                ..*self
            },
        }
    }
}
