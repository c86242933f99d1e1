//! Aggregates the observations of a target by stint and side.

use onfloor_core::{Game, HomeAway, Possession, Side, Stat, Stint};

use crate::target::RatingTarget;

/// The sufficient statistics of the observations that share one row of the design matrix.
#[derive(Debug, Clone, Copy, Default)]
pub struct SufficientStats {
    /// The number of observations, or their total weight.
    pub count: f64,
    /// The sum of the observations.
    pub sum: f64,
    /// The sum of the squared observations.
    pub sum_of_squares: f64,
}

impl SufficientStats {
    /// Aggregates `(value, weight)` pairs.
    pub(crate) fn from_weighted_values(values: &[(f64, f64)]) -> Self {
        let mut stats = Self::default();
        for &(value, weight) in values {
            stats.add_observation(value, weight);
        }
        stats
    }

    fn add_observation(&mut self, value: f64, weight: f64) {
        self.count += weight;
        self.sum += weight * value;
        self.sum_of_squares += weight * value * value;
    }

    /// Adds the observations of `other`.
    pub(crate) fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.sum_of_squares += other.sum_of_squares;
    }

    /// Returns the statistics after subtracting `offset` from every observation.
    pub(crate) fn subtract_offset(self, offset: f64) -> Self {
        let Self {
            count,
            sum,
            sum_of_squares,
        } = self;
        Self {
            count,
            sum: sum - count * offset,
            sum_of_squares: sum_of_squares - 2.0 * offset * sum + count * offset * offset,
        }
    }
}

/// The statistics of each stint of one game, by the side on offense.
pub(crate) type StintObservations = Vec<HomeAway<SufficientStats>>;

/// Aggregates the observations of `target` in `game`.
pub(crate) fn aggregate_target(game: &Game, target: RatingTarget) -> StintObservations {
    match target {
        RatingTarget::Points => aggregate_possessions(game, |_, possession| possession.points),
        RatingTarget::FreeThrows => {
            aggregate_possessions(game, |_, possession| possession.free_throws.attempted)
        }
        RatingTarget::RimAttempts => {
            let attempt_counts = count_rim_attempts(game);
            aggregate_possessions(game, |index, _| attempt_counts[index])
        }
        RatingTarget::RimAccuracy => aggregate_rim_shots(game),
        RatingTarget::Shooting => aggregate_stints(game, aggregate_shooting),
        RatingTarget::Turnovers => aggregate_stints(game, aggregate_turnovers),
        RatingTarget::Rebounding => aggregate_stints(game, aggregate_rebounds),
    }
}

/// Applies `aggregate` to both sides of every stint of `game`.
pub(crate) fn aggregate_stints(
    game: &Game,
    aggregate: impl Fn(&Stint, Side) -> SufficientStats,
) -> StintObservations {
    game.stints
        .iter()
        .map(|stint| HomeAway::from_fn(|side| aggregate(stint, side)))
        .collect()
}

/// Aggregates one observation per possession, which `get_value` derives from it and its index.
fn aggregate_possessions(
    game: &Game,
    get_value: impl Fn(usize, &Possession) -> u8,
) -> StintObservations {
    let mut observations: StintObservations = vec![HomeAway::default(); game.stints.len()];
    for (index, possession) in game.possessions.iter().enumerate() {
        observations[usize::from(possession.stint)][possession.offense]
            .add_observation(get_value(index, possession).into(), 1.0);
    }
    observations
}

fn aggregate_rim_shots(game: &Game) -> StintObservations {
    let mut observations: StintObservations = vec![HomeAway::default(); game.stints.len()];
    for play in &game.plays {
        if let Some(is_made) = play.outcome.as_rim_attempt() {
            observations[usize::from(play.stint)][play.side].add_observation(is_made.into(), 1.0);
        }
    }
    observations
}

fn aggregate_shooting(stint: &Stint, side: Side) -> SufficientStats {
    let attempted = f64::from(stint.counts[side][Stat::Fga]);
    let made = f64::from(stint.counts[side][Stat::Fgm]);
    let made_threes = f64::from(stint.counts[side][Stat::Fg3m]);
    SufficientStats::from_weighted_values(&[
        (1.0, made - made_threes),
        (1.5, made_threes),
        (0.0, attempted - made),
    ])
}

fn aggregate_turnovers(stint: &Stint, side: Side) -> SufficientStats {
    let possessions = f64::from(stint.possessions[side]);
    let turnovers = f64::from(stint.counts[side][Stat::Tov]).min(possessions);
    SufficientStats::from_weighted_values(&[(-1.0, turnovers), (0.0, possessions - turnovers)])
}

fn aggregate_rebounds(stint: &Stint, side: Side) -> SufficientStats {
    SufficientStats::from_weighted_values(&[
        (1.0, stint.counts[side][Stat::Oreb].into()),
        (0.0, stint.counts[side.opposite()][Stat::Dreb].into()),
    ])
}

/// Counts the offense's shots at the rim in each possession of `game`.
fn count_rim_attempts(game: &Game) -> Vec<u8> {
    let mut attempt_counts = vec![0u8; game.possessions.len()];
    for play in &game.plays {
        let index = usize::from(play.possession);
        // A last-second shot can carry the index of the other team's possession.
        if play.outcome.as_rim_attempt().is_some()
            && game
                .possessions
                .get(index)
                .is_some_and(|possession| possession.offense == play.side)
        {
            attempt_counts[index] = attempt_counts[index].saturating_add(1);
        }
    }
    attempt_counts
}
