//! Converts the forecaster's state to player ratings and to a [`Fit`].

use onfloor_core::{Game, HomeAway, OffenseDefense, Player, PlayerId};
use onfloor_model::{
    Estimate, Exposure, Fit, FitOptions, PlayerRating, RatingComponent, RatingTarget, RatingUnit,
    ScoringFunction, UncertaintyOutput, UnseenPlayerPrior,
};

use crate::{
    features::{FEATURES, FeatureVector},
    forecaster::Forecaster,
    settings::ForecastComponent,
    team_state::{PlayerState, RosterTable, TeamState},
    uncertainty::{POSSESSION_SD, build_covariance, sample_joint_draws},
};

/// Tables list players who appeared within this many seasons before the current one, so that one
/// season lost to injury does not remove a player.
const MAX_LISTED_SEASON_GAP: i16 = 2;
/// A drafted player without games is rated for this many years after the draft.
const MAX_YEARS_SINCE_DRAFT: i16 = 3;

/// A reference to one player within a [`TeamState`].
#[derive(Clone, Copy)]
struct RatedRosterMember<'a> {
    team_state: &'a TeamState,
    index: usize,
}

impl<'a> RatedRosterMember<'a> {
    fn player(self) -> &'a PlayerState {
        &self.team_state.players[self.index]
    }
}

/// Returns the players of `team_states` who match `predicate`, sorted by id.
fn collect_entries<'a>(
    team_states: impl Iterator<Item = &'a TeamState>,
    predicate: impl Fn(PlayerId) -> bool,
) -> Vec<RatedRosterMember<'a>> {
    let mut entries: Vec<_> = team_states
        .flat_map(|team_state| {
            (0..team_state.players.len()).map(move |index| RatedRosterMember { team_state, index })
        })
        .filter(|entry| predicate(entry.player().id))
        .collect();
    entries.sort_by_cached_key(|entry| entry.player().id);
    entries
}

impl Forecaster<'_> {
    /// Rates the players who are on a team and match `predicate`, sorted by id, without exposure.
    pub(crate) fn rate_active_players(
        &self,
        predicate: impl Fn(PlayerId) -> bool,
    ) -> Vec<PlayerRating> {
        let team_states = self
            .state
            .rosters
            .iter()
            .filter(|(key, _)| key.team().is_some())
            .map(|(_, state)| state);
        collect_entries(team_states, predicate)
            .into_iter()
            .map(|entry| self.rate_player(entry, Exposure::default()))
            .collect()
    }

    fn rate_player(&self, entry: RatedRosterMember<'_>, exposure: Exposure) -> PlayerRating {
        let RatedRosterMember { team_state, index } = entry;
        let player = entry.player();
        let effects = self.rate_vectors(team_state.compute_vectors(index));
        let variances = team_state
            .compute_covariance(index, index)
            .map(|variance| POSSESSION_SD.powi(2) * variance);
        let estimates = OffenseDefense::from_fn(|phase| {
            Estimate::from_normal(effects[phase], variances[phase].sqrt())
        });
        let net = Estimate::from_normal(effects.net(), variances.net().sqrt());
        PlayerRating {
            last_appearance: player
                .last_appearance
                .filter(|last| self.state.season.0 - last.season.0 <= MAX_LISTED_SEASON_GAP),
            ..PlayerRating::new(player.id, exposure, estimates, net)
        }
    }

    /// Builds the fit for the current season, without notes. Exposures are from `latest_games`.
    pub(crate) fn build_fit(&self, latest_games: &[&Game], options: FitOptions) -> Fit {
        let mut rosters = self.state.rosters.clone();
        for player in self.players.iter() {
            if self.is_draftee_without_games(player) {
                rosters.insert_free_agent(self.create_newcomer(player.id));
            }
        }
        let entries = collect_entries(rosters.iter().map(|(_, state)| state), |_| true);
        let exposures = Exposure::compute_by_player(latest_games);
        let ratings = entries
            .iter()
            .map(|&entry| {
                let exposure = exposures.get(&entry.player().id).copied();
                self.rate_player(entry, exposure.unwrap_or_default())
            })
            .collect();
        let unseen_prior = self.build_unseen_prior(&rosters);
        let scoring = ScoringFunction::Additive {
            base: self.compute_base_rates(),
        };
        let mut fit = Fit {
            target_season: Some(self.state.season),
            rates_all_players: true,
            components: self.build_components(&entries),
            statistics: self.build_statistics(unseen_prior.net_sd),
            unseen_prior: Some(unseen_prior),
            ..Fit::new(
                RatingUnit::PerHundred(RatingTarget::Points),
                scoring,
                ratings,
            )
        };
        if options.uncertainty == UncertaintyOutput::Covariance {
            fit.covariance = build_covariance(&rosters, &fit.ratings);
        }
        if options.uncertainty == UncertaintyOutput::Draws {
            fit.joint_draws = sample_joint_draws(&rosters, &fit.ratings, options.seed);
        }
        fit
    }

    fn is_draftee_without_games(&self, player: &Player) -> bool {
        let is_recent = |year| (0..=MAX_YEARS_SINCE_DRAFT).contains(&(self.state.season.0 - year));
        player.draft_year.is_some_and(is_recent)
            && self.state.rosters.find_player(player.id).is_none()
    }

    /// Returns the points per 100 possessions that average players score at home and away.
    fn compute_base_rates(&self) -> HomeAway<f64> {
        let averages = &self.state.league_averages;
        let home_edge = if averages.get_pace() > 0.0 {
            100.0 * self.estimate_home_edge() / averages.get_pace()
        } else {
            0.0
        };
        HomeAway::from_fn(|side| averages.get_scoring_rate() + side.sign() * home_edge / 2.0)
    }

    fn build_components(&self, entries: &[RatedRosterMember<'_>]) -> Vec<RatingComponent> {
        let build_component = |component: ForecastComponent| RatingComponent {
            name: component.to_string(),
            effects: entries
                .iter()
                .map(|&entry| self.rate_component(entry, component))
                .collect(),
        };
        ForecastComponent::ALL.map(build_component).into()
    }

    /// Returns the contribution of `component` to a rating. Plus-minus is the rating minus all
    /// features: the player's residual plus one fifth of the team's.
    fn rate_component(
        &self,
        entry: RatedRosterMember<'_>,
        component: ForecastComponent,
    ) -> OffenseDefense<f64> {
        let is_plus_minus = component == ForecastComponent::PlusMinus;
        let features = &entry.player().features;
        let average = &self.state.league_averages.average_player().features;
        let centered: FeatureVector = std::array::from_fn(|column| match FEATURES.get(column) {
            Some(feature) if is_plus_minus || feature.component == component => {
                features[column] - average[column]
            }
            _ => 0.0,
        });
        let feature_effects = self
            .state
            .weights
            .rate_vectors(&OffenseDefense::from_fn(|_| centered));
        if is_plus_minus {
            let effects = self.rate_vectors(entry.team_state.compute_vectors(entry.index));
            OffenseDefense::from_fn(|phase| effects[phase] - feature_effects[phase])
        } else {
            feature_effects
        }
    }

    /// Rates the players who are not in `rosters`.
    fn build_unseen_prior(&self, rosters: &RosterTable) -> UnseenPlayerPrior {
        UnseenPlayerPrior {
            by_player: self
                .players
                .iter()
                .filter(|player| player.has_bio() && rosters.find_player(player.id).is_none())
                .map(|player| (player.id, self.rate_newcomer(Some(player))))
                .collect(),
            fallback: self.rate_newcomer(None),
            net_sd: POSSESSION_SD * self.compute_prior_variances().net().sqrt(),
        }
    }
}
