//! One game, converted to the quantities that the forecast is updated with.

use onfloor_core::{BoxScoreLine, Game, HomeAway, PlayerId, Possession, Side, Stint};

/// One player's playing time and box score in a game.
#[derive(Debug, Clone, Default)]
pub(crate) struct PlayerObservation {
    pub id: PlayerId,
    pub is_starter: bool,
    pub minutes: f64,
    /// The mean of the player's offensive and defensive possessions.
    pub possessions: f64,
    /// The fraction of the possessions outside garbage time played. A side's shares sum to 5.
    pub competitive_share: f64,
    /// `None` if a period was dropped, because the box score then covers more than `minutes`.
    pub box_score: Option<BoxScoreLine>,
}

/// Weighted sums over offensive possessions.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct OffenseTotals {
    pub possessions: f64,
    pub points: f64,
    pub threes_made: f64,
    pub threes_attempted: f64,
}

impl OffenseTotals {
    fn add_possession(&mut self, possession: &Possession, weight: f64) {
        self.possessions += weight;
        self.points += weight * f64::from(possession.points);
        self.threes_made += weight * f64::from(possession.threes.made);
        self.threes_attempted += weight * f64::from(possession.threes.attempted);
    }
}

/// A stint in which garbage-time possessions are down-weighted.
#[derive(Debug, Clone)]
pub(crate) struct WeightedStint {
    /// Indices into [`GameObservation::players`].
    pub lineups: HomeAway<[usize; 5]>,
    pub totals: HomeAway<OffenseTotals>,
}

pub(crate) struct GameObservation<'a> {
    pub game: &'a Game,
    /// Each side's players, sorted by id.
    pub players: HomeAway<Vec<PlayerObservation>>,
    pub stints: Vec<WeightedStint>,
    /// The unweighted totals of both sides.
    pub totals: OffenseTotals,
}

/// Returns the players of `side`, with zero playing time.
fn collect_players(game: &Game, side: Side) -> Vec<PlayerObservation> {
    let create_observation = |id| {
        let player_game = game.get_player(id);
        PlayerObservation {
            id,
            is_starter: player_game.is_some_and(|player| player.starter),
            box_score: player_game
                .filter(|_| game.header.periods_dropped == 0)
                .map(|player| player.box_score),
            ..PlayerObservation::default()
        }
    };
    game.collect_player_ids(side)
        .into_iter()
        .map(create_observation)
        .collect()
}

impl<'a> GameObservation<'a> {
    pub fn new(game: &'a Game, garbage_time_weight: f64) -> Self {
        let mut players = HomeAway::from_fn(|side| collect_players(game, side));
        let find_index =
            |side: Side, id| players[side].iter().filter(|player| player.id < id).count();
        let create_stint = |stint: &Stint| WeightedStint {
            lineups: HomeAway::from_fn(|side| stint.players[side].map(|id| find_index(side, id))),
            totals: HomeAway::default(),
        };
        let mut stints: Vec<WeightedStint> = game.stints.iter().map(create_stint).collect();

        let mut totals = OffenseTotals::default();
        let mut competitive_counts = vec![0.0; stints.len()];
        for possession in &game.possessions {
            let stint_index = usize::from(possession.stint);
            let is_garbage_time = game.is_garbage_time(possession);
            let weight = if is_garbage_time {
                garbage_time_weight
            } else {
                1.0
            };
            totals.add_possession(possession, 1.0);
            stints[stint_index].totals[possession.offense].add_possession(possession, weight);
            competitive_counts[stint_index] += f64::from(!is_garbage_time);
        }

        let competitive_total = competitive_counts.iter().sum::<f64>().max(1.0);
        for (stint_index, stint) in game.stints.iter().enumerate() {
            for side in Side::BOTH {
                for player_index in stints[stint_index].lineups[side] {
                    let player = &mut players[side][player_index];
                    player.minutes += stint.seconds() / 60.0;
                    player.possessions +=
                        f64::from(stint.possessions.home + stint.possessions.away) / 2.0;
                    player.competitive_share += competitive_counts[stint_index] / competitive_total;
                }
            }
        }
        GameObservation {
            game,
            players,
            stints,
            totals,
        }
    }

    /// Returns the mean of the two teams' possessions.
    pub fn get_team_possessions(&self) -> f64 {
        self.totals.possessions / 2.0
    }

    /// Returns the game length as a multiple of regulation time.
    pub fn get_relative_length(&self) -> f64 {
        let header = &self.game.header;
        header.seconds / (60.0 * header.id.league().compute_regulation_minutes())
    }

    /// Returns one team's possessions per regulation time, so that overtime does not inflate it.
    pub fn get_pace(&self) -> f64 {
        self.get_team_possessions() / self.get_relative_length()
    }

    /// Returns the final home points minus away points.
    pub fn margin(&self) -> f64 {
        let score = self.game.header.score;
        f64::from(score.home) - f64::from(score.away)
    }
}
