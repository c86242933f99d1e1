use onfloor_core::{Game, HomeAway};
use onfloor_model::{
    Estimate, Exposure, Fit, PlayerRating, RatingTarget, RatingUnit, ScoringFunction,
};
use onfloor_sim::{SimulatedGame, simulate_seasons};
use onfloor_stats::{
    CombinationQuery, LineupFilter, LineupModel, LineupRanking, LineupSettings, PlayerCombination,
    rank_combinations,
};

/// Estimates every team's net rating from the players' true ratings plus `rating_offset`.
fn estimate_teams(rating_offset: f64) -> Vec<PlayerCombination> {
    let season = simulate_seasons(1, 1, 10, 40).remove(0);
    let games: Vec<Game> = season
        .games
        .iter()
        .map(SimulatedGame::to_true_game)
        .collect();
    let games = Vec::from_iter(&games);
    let mut ratings: Vec<PlayerRating> = season
        .players
        .iter()
        .map(|player| {
            let net = Estimate::from_exact_value(player.ability.net() + rating_offset);
            PlayerRating::from_net(player.bio.id, Exposure::default(), net)
        })
        .collect();
    ratings.sort_by_key(|rating| rating.id);
    let scoring = ScoringFunction::Additive {
        base: HomeAway::default(),
    };
    let fit = Fit::new(
        RatingUnit::PerHundred(RatingTarget::Points),
        scoring,
        ratings,
    );

    let settings = LineupSettings {
        interaction_sd: 3.0,
        usage_effect: 1.0,
    };
    let model = LineupModel::new(&fit, &games, &settings);
    let query = CombinationQuery {
        filter: LineupFilter::default(),
        size: 0,
        min_minutes: 0.0,
        ranking: LineupRanking::Minutes,
        limit: 10,
    };
    rank_combinations(&[(&model, &query.filter.select_team_games(&games))], &query)
}

#[test]
fn estimates_are_centered_on_league_mean_for_any_rating_offset() {
    let teams = estimate_teams(0.0);
    let offset_teams = estimate_teams(1.0);

    let get_weight = |team: &PlayerCombination| f64::from(team.totals.possessions.offense);
    let weighted_sum: f64 = offset_teams
        .iter()
        .map(|team| get_weight(team) * team.estimate.mean)
        .sum();
    let league_mean = weighted_sum / offset_teams.iter().map(get_weight).sum::<f64>();
    assert!(league_mean.abs() < 0.05, "{league_mean}");

    assert_eq!(teams.len(), 10);
    for (team, offset_team) in teams.iter().zip(&offset_teams) {
        assert!((team.estimate.mean - offset_team.estimate.mean).abs() < 1e-9);
    }
}
