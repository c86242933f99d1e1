//! The player features other than plus-minus, and the priors on their weights.

use onfloor_core::{BoxScoreLine, League, OffenseDefense, Phase, Player, Season, Stat};
use serde::{Deserialize, Serialize};

use crate::{
    ewma::Ewma, observation::PlayerObservation, regression::NormalPrior,
    settings::ForecastComponent,
};

/// One value for each of [`FEATURES`], followed by three plus-minus columns. An offensive or
/// defensive rating is the dot product of such a vector and the weights.
pub(crate) type FeatureVector = [f64; VECTOR_LENGTH];
pub(crate) const VECTOR_LENGTH: usize = FEATURES.len() + 3;
/// The column of on-court points above the league rate.
pub(crate) const POINTS_COLUMN: usize = VECTOR_LENGTH - 3;
/// The column of on-court points due to three-point accuracy above the league's.
pub(crate) const LUCK_COLUMN: usize = VECTOR_LENGTH - 2;
/// The column of the opponents' ratings.
pub(crate) const OPPONENTS_COLUMN: usize = VECTOR_LENGTH - 1;

/// The approximate mean fraction of a game played, among the players who appear.
const AVERAGE_SHARE: f64 = 0.46;
/// The approximate fraction of a game played by a deep reserve.
const BENCH_SHARE: f64 = 0.21;
// Half-lives of the two averages of minutes, in the player's games.
const RECENT_HALF_LIFE: f64 = 8.0;
const CAREER_HALF_LIFE: f64 = 60.0;
/// One team's approximate possessions per minute.
const POSSESSIONS_PER_MINUTE: f64 = 2.0;
/// The pick assigned to undrafted players. Players missing from the player list get it too, so
/// that being listed has no effect on a rating.
const UNDRAFTED_PICK: f64 = 61.0;
const DEFAULT_AGE: f64 = 25.0;

/// The name, weight prior and formula of one feature.
pub(crate) struct FeatureDefinition {
    pub name: &'static str,
    pub component: ForecastComponent,
    /// The prior means of the weights, in points per 100 possessions.
    prior_means: OffenseDefense<f64>,
    prior_sd: f64,
    formula: fn(&FeatureInputs) -> f64,
}

impl FeatureDefinition {
    const fn new(
        name: &'static str,
        component: ForecastComponent,
        [offense, defense, prior_sd]: [f64; 3],
        formula: fn(&FeatureInputs) -> f64,
    ) -> FeatureDefinition {
        FeatureDefinition {
            name,
            component,
            prior_means: OffenseDefense { offense, defense },
            prior_sd,
            formula,
        }
    }

    pub fn get_prior(&self, phase: Phase) -> NormalPrior {
        NormalPrior::new(self.prior_means[phase], self.prior_sd)
    }
}

/// Every feature. Its three numbers are the offensive prior mean, the defensive prior mean and the
/// prior standard deviation. The box-score prior means are about two thirds of each event's point
/// value, because teammates contribute to it.
pub(crate) const FEATURES: [FeatureDefinition; 20] = {
    use ForecastComponent::{Age, BoxScore, Draft, Role};
    use Stat::*;
    [
        FeatureDefinition::new("extra_twos", BoxScore, [1.0, 0.0, 0.45], |player| {
            player.rates[Fgm] - player.rates[Fg3m] - 0.5 * (player.rates[Fga] - player.rates[Fg3a])
        }),
        FeatureDefinition::new("extra_threes", BoxScore, [1.4, 0.0, 0.9], |player| {
            player.rates[Fg3m] - 0.355 * player.rates[Fg3a]
        }),
        FeatureDefinition::new("extra_free_throws", BoxScore, [0.5, 0.0, 0.9], |player| {
            player.rates[Ftm] - 0.77 * player.rates[Fta]
        }),
        FeatureDefinition::new("twos_attempted", BoxScore, [0.05, 0.0, 0.08], |player| {
            player.rates[Fga] - player.rates[Fg3a]
        }),
        FeatureDefinition::new("threes_attempted", BoxScore, [0.1, 0.0, 0.1], |player| {
            player.rates[Fg3a]
        }),
        FeatureDefinition::new(
            "free_throws_attempted",
            BoxScore,
            [0.2, 0.0, 0.15],
            |player| player.rates[Fta],
        ),
        FeatureDefinition::new("offensive_rebounds", BoxScore, [0.25, 0.0, 0.2], |player| {
            player.rates[Oreb]
        }),
        FeatureDefinition::new(
            "defensive_rebounds",
            BoxScore,
            [0.0, 0.15, 0.12],
            |player| player.rates[Dreb],
        ),
        FeatureDefinition::new("turnovers", BoxScore, [-0.6, 0.0, 0.35], |player| {
            player.rates[Tov]
        }),
        FeatureDefinition::new("assists", BoxScore, [0.3, 0.0, 0.12], |player| {
            player.rates[Ast]
        }),
        FeatureDefinition::new("steals", BoxScore, [0.0, 0.8, 0.7], |player| {
            player.rates[Stl]
        }),
        FeatureDefinition::new("blocks", BoxScore, [0.0, 0.5, 0.45], |player| {
            player.rates[Blk]
        }),
        FeatureDefinition::new("fouls", BoxScore, [0.0, -0.05, 0.3], |player| {
            player.rates[Pf]
        }),
        FeatureDefinition::new("recent_minutes", Role, [0.0, 0.0, 1.7], |player| {
            player.recent_share - AVERAGE_SHARE
        }),
        FeatureDefinition::new("career_minutes", Role, [1.8, 0.0, 1.7], |player| {
            player.career_share - AVERAGE_SHARE
        }),
        FeatureDefinition::new("little_seen", Role, [0.0, 0.0, 0.6], |player| {
            player.shrinkage
        }),
        FeatureDefinition::new("years_under_26", Age, [0.0, 0.0, 0.12], |player| {
            (26.0 - player.age).max(0.0)
        }),
        FeatureDefinition::new("years_over_28", Age, [0.0, 0.0, 0.1], |player| {
            (player.age - 28.0).max(0.0)
        }),
        FeatureDefinition::new("newcomer", Draft, [0.0, 0.0, 0.25], |player| {
            f64::from(player.is_newcomer) * player.shrinkage
        }),
        FeatureDefinition::new("draft_pick", Draft, [0.0, 0.0, 0.25], |player| {
            player.shrinkage * (UNDRAFTED_PICK / player.draft_pick).ln()
        }),
    ]
};

/// Exponentially weighted statistics of a player's games so far.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct CareerStats {
    /// Box-score counts minus those of an average player in the same number of possessions.
    excess_counts: BoxScoreLine<f64>,
    possessions: f64,
    recent_share: Ewma,
    career_share: Ewma,
}

impl CareerStats {
    /// Multiplies the weight of all box scores so far by `decay_factor`.
    pub fn apply_decay(&mut self, decay_factor: f64) {
        self.excess_counts = BoxScoreLine::from_fn(|stat| decay_factor * self.excess_counts[stat]);
        self.possessions *= decay_factor;
    }

    pub fn add_game(
        &mut self,
        player: &PlayerObservation,
        excess_counts: BoxScoreLine<f64>,
        league: &League,
    ) {
        self.excess_counts =
            BoxScoreLine::from_fn(|stat| self.excess_counts[stat] + excess_counts[stat]);
        self.possessions += player.possessions;
        let share = player.minutes / league.compute_regulation_minutes();
        self.recent_share.push(share, RECENT_HALF_LIFE);
        self.career_share.push(share, CAREER_HALF_LIFE);
    }
}

/// The attributes of a player that are constant within a season.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct SeasonBio {
    age: f64,
    draft_pick: f64,
    is_newcomer: bool,
}

impl SeasonBio {
    pub fn new(
        player: Option<&Player>,
        league: &League,
        season: Season,
        is_newcomer: bool,
    ) -> Self {
        let age = player.and_then(|player| player.compute_season_age(league, season));
        // A pick in a draft after the start of `season` would leak future information.
        let draft_pick = player
            .filter(|player| player.draft_year.is_none_or(|year| year <= season.0))
            .and_then(|player| player.draft_pick);
        // Picks are rescaled from the player's own draft to a draft of 60.
        let draft_rules = player
            .and_then(|player| player.draft_year)
            .map_or(league, |year| league.id.get_rules_for_year(year));
        let pick_scale = (UNDRAFTED_PICK - 1.0) / f64::from(draft_rules.draft_picks);
        SeasonBio {
            age: age.unwrap_or(DEFAULT_AGE).clamp(18.0, 45.0),
            draft_pick: draft_pick
                .map_or(UNDRAFTED_PICK, |pick| f64::from(pick) * pick_scale)
                .clamp(1.0, UNDRAFTED_PICK),
            is_newcomer,
        }
    }
}

/// The values that the feature formulas read.
struct FeatureInputs {
    /// Box-score counts per 100 possessions above the league's, shrunk toward 0.
    rates: BoxScoreLine<f64>,
    /// Recent minutes per game, as a fraction of regulation time.
    recent_share: f64,
    /// Long-run minutes per game, as a fraction of regulation time.
    career_share: f64,
    /// The weight of the league average in `rates`, from 0 to 1.
    shrinkage: f64,
    age: f64,
    draft_pick: f64,
    is_newcomer: bool,
}

/// Computes a player's features, with zeros in the plus-minus columns. `prior_minutes` is the
/// weight of the league average in the box-score rates.
pub(crate) fn compute_features(
    career: &CareerStats,
    bio: SeasonBio,
    prior_minutes: f64,
) -> FeatureVector {
    let prior_possessions = prior_minutes * POSSESSIONS_PER_MINUTE;
    let possessions = career.possessions + prior_possessions;
    let inputs = FeatureInputs {
        rates: BoxScoreLine::from_fn(|stat| 100.0 * career.excess_counts[stat] / possessions),
        recent_share: career.recent_share.shrink_mean(BENCH_SHARE, 1.0),
        career_share: career.career_share.shrink_mean(BENCH_SHARE, 3.0),
        shrinkage: prior_possessions / possessions,
        age: bio.age,
        draft_pick: bio.draft_pick,
        is_newcomer: bio.is_newcomer,
    };
    std::array::from_fn(|column| {
        FEATURES
            .get(column)
            .map_or(0.0, |feature| (feature.formula)(&inputs))
    })
}

/// Adds `factor` times `values` to `sums`.
pub(crate) fn add_scaled(sums: &mut FeatureVector, factor: f64, values: &FeatureVector) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}
