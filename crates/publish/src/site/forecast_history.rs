//! The predictions and ratings that the forecast model produced on each day of each season.

use std::collections::BTreeMap;

use onfloor_api::extension::ExtensionStore;
use onfloor_core::{
    Date, Game, GameId, OffenseDefense, PlayerId, PlayerRegistry, Season, SeasonRange, calendar,
    group_by_season,
};
use onfloor_model::{
    Estimate, Fit, FitOptions, Matchup, OnlineDriver, OnlineModel, PlayerRating, RosterMode,
    TrainingData, UncertaintyOutput,
};
use onfloor_render::column::round_to_decimals;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::percentiles::{
    EmpiricalDistribution, PercentileRank, compute_qualifying_minutes, round_minutes,
};
use crate::season_hashes::SeasonHashes;

/// The length of the window over which the index page reports rating changes.
const CHANGE_WINDOW_DAYS: i64 = 14;

/// A date, with the mean, low and high of a player's net rating after that date's games.
pub type RatingHistoryPoint = (Date, f64, f64, f64);

/// The prediction of a game from the days before it.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct PregamePrediction {
    pub margin: f64,
    pub home_win_probability: f64,
}

/// A player's forecast after the last stored game of a season.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PlayerForecast {
    pub target_season: Season,
    /// Whether the player has playing time in the season.
    pub has_played: bool,
    net: Option<Estimate>,
    offense: Option<Estimate>,
    defense: Option<Estimate>,
    /// The name and the value of each additive component of the rating.
    components: Vec<(String, OffenseDefense<f64>)>,
    /// The rank by net rating among the qualified players, if this player is one.
    rank: Option<usize>,
    qualified_count: usize,
    percentiles: Vec<PercentileRank>,
}

/// The forecast's output during one season.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SeasonHistory {
    /// Each player's rating after each dated game that the player appeared in.
    pub daily_ratings: BTreeMap<PlayerId, Vec<RatingHistoryPoint>>,
    pub predictions: BTreeMap<GameId, PregamePrediction>,
    pub forecasts: BTreeMap<PlayerId, PlayerForecast>,
}

/// The ratings after the first and the last day of the final [`CHANGE_WINDOW_DAYS`] of a season.
pub struct RatingWindow {
    pub start_date: Date,
    pub start_ratings: Vec<PlayerRating>,
    /// These differ from the season's fit if that targets the next season.
    pub end_ratings: Vec<PlayerRating>,
}

/// The forecast after the last stored game.
pub struct CurrentForecast<'a> {
    pub season: Season,
    /// The games of `season`.
    pub games: &'a [&'a Game],
    pub last_game_date: Option<Date>,
    pub fit: Fit,
    /// `None` if no game of `season` has a date.
    pub window: Option<RatingWindow>,
}

impl CurrentForecast<'_> {
    /// Returns when the ratings apply: `today`, or between seasons `in` and the next season.
    pub fn describe_horizon(&self) -> String {
        match self.fit.target_season {
            Some(target_season) if target_season > self.season => format!("in {target_season}"),
            _ => "today".into(),
        }
    }
}

pub struct ForecastHistory<'a> {
    pub seasons: BTreeMap<Season, SeasonHistory>,
    pub current: CurrentForecast<'a>,
}

impl<'a> ForecastHistory<'a> {
    /// Replays `games`, of every season type, from the first season that is not cached. The latest
    /// season is always replayed. Returns `None` if `games` is empty.
    pub fn compute_history(
        store: &ExtensionStore,
        games: &'a [&'a Game],
        players: &PlayerRegistry,
        season_hashes: &SeasonHashes,
    ) -> Option<Self> {
        let latest_season = games.last()?.season();
        let get_cache_entry =
            |season| store.get_cache_entry("history", &[], season_hashes.get(season)?);
        let mut seasons: BTreeMap<Season, SeasonHistory> = group_by_season(games)
            .take_while(|&(season, _)| season < latest_season)
            .map_while(|(season, _)| Some((season, get_cache_entry(season)?.read()?)))
            .collect();
        let uncached: Vec<(Season, &[&Game])> =
            group_by_season(games).skip(seasons.len()).collect();
        let (&(first_season, _), (&(_, latest_games), earlier_seasons)) =
            uncached.first().zip(uncached.split_last())?;

        let options = FitOptions::new(store.publish_settings().seed);
        let model = store.create_default_online_model();
        let compute_horizon = |season| {
            let requirements = model.factory.data_requirements();
            TrainingData::select(
                requirements,
                SeasonRange::from_season(season),
                games,
                players,
            )
            .horizon
        };
        let mut state = store.replay_online_model(&model, games, first_season, players);
        for &(season, season_games) in earlier_seasons {
            let (mut history, _) = replay_season(&mut *state, season_games);
            let fit = state.snapshot(season_games, compute_horizon(season), options);
            history.forecasts = build_player_forecasts(&fit, season);
            if let Some(entry) = get_cache_entry(season) {
                entry.write(&history);
            }
            seasons.insert(season, history);
        }
        if !earlier_seasons.is_empty() {
            state.advance_to_season(latest_season);
            store.save_online_checkpoint(&model, &*state, games, players);
        }

        let (mut history, window) = replay_season(&mut *state, latest_games);
        let horizon = compute_horizon(latest_season);
        // The comparison page needs joint draws for its pairwise probabilities.
        let fit = state.snapshot(
            latest_games,
            horizon,
            options.with_uncertainty(UncertaintyOutput::Draws),
        );
        history.forecasts = build_player_forecasts(&fit, latest_season);
        seasons.insert(latest_season, history);
        let current = CurrentForecast {
            season: latest_season,
            games: latest_games,
            last_game_date: find_last_date(latest_games),
            fit,
            window,
        };
        Some(Self { seasons, current })
    }

    pub fn find_prediction(&self, game: &Game) -> Option<PregamePrediction> {
        let history = self.seasons.get(&game.season())?;
        history.predictions.get(&game.header.id).copied()
    }
}

fn find_last_date(games: &[&Game]) -> Option<Date> {
    games.iter().filter_map(|game| game.header.date).max()
}

/// Updates `model` with one season's `games`, recording its predictions and ratings on each dated
/// day. The returned history has no `forecasts` yet.
fn replay_season(
    model: &mut dyn OnlineModel,
    games: &[&Game],
) -> (SeasonHistory, Option<RatingWindow>) {
    let last_date = find_last_date(games);
    let mut history = SeasonHistory::default();
    let mut window_start = None;
    let to_matchup = |game: &Game| {
        game.header
            .date
            .map(|_| Matchup::from_game(game, RosterMode::Last))
    };
    let mut driver = OnlineDriver::new(model, games);
    while let Some(day) = driver.predict_next_day(to_matchup) {
        let Some(date) = day.games[0].header.date else {
            continue;
        };
        for (game, prediction) in &day.predictions {
            let prediction = PregamePrediction {
                margin: prediction.margin(),
                home_win_probability: prediction.compute_home_win_probability(),
            };
            history
                .predictions
                .insert(game.header.id.clone(), prediction);
        }
        history.record_ratings(driver.model(), date, &day.games);
        let is_in_window = last_date
            .is_some_and(|last| calendar::count_days_between(date, last) <= CHANGE_WINDOW_DAYS);
        if is_in_window && window_start.is_none() {
            window_start = Some((date, driver.model().compute_ratings(&|_| true)));
        }
    }
    let window = window_start.map(|(start_date, start_ratings)| RatingWindow {
        start_date,
        start_ratings,
        end_ratings: driver.model().compute_ratings(&|_| true),
    });
    (history, window)
}

impl SeasonHistory {
    /// Appends the rating in `model` of each player who has playing time in `games`.
    fn record_ratings(&mut self, model: &dyn OnlineModel, date: Date, games: &[&Game]) {
        let player_ids: FxHashSet<PlayerId> = games
            .iter()
            .flat_map(|game| &game.players)
            .filter(|player| player.seconds > 0.0)
            .map(|player| player.id)
            .collect();
        for rating in model.compute_ratings(&|id| player_ids.contains(&id)) {
            let daily_ratings = self.daily_ratings.entry(rating.id).or_default();
            if let Some(net) = rating.net {
                daily_ratings.push((
                    date,
                    round_to_decimals(net.mean, 2),
                    round_to_decimals(net.low, 1),
                    round_to_decimals(net.high, 1),
                ));
            }
        }
    }
}

fn build_player_forecasts(fit: &Fit, season: Season) -> BTreeMap<PlayerId, PlayerForecast> {
    let qualifying_minutes = f64::from(compute_qualifying_minutes(fit));
    let is_qualified = |rating: &PlayerRating| round_minutes(rating) >= qualifying_minutes;
    let qualified_effects: Vec<OffenseDefense<f64>> = fit
        .ratings
        .iter()
        .filter(|rating| rating.is_listed() && is_qualified(rating))
        .map(|rating| rating.effects)
        .collect();
    let net_ratings =
        EmpiricalDistribution::new(qualified_effects.iter().map(|effects| effects.net()));
    let offense_ratings =
        EmpiricalDistribution::new(qualified_effects.iter().map(|effects| effects.offense));
    let defense_ratings =
        EmpiricalDistribution::new(qualified_effects.iter().map(|effects| effects.defense));

    let mut forecasts = BTreeMap::new();
    for (index, rating) in fit.ratings.iter().enumerate() {
        if !rating.is_listed() {
            continue;
        }
        let percentiles = [
            net_ratings.compute_percentile("Net rating", rating.effects.net()),
            offense_ratings.compute_percentile("Offense", rating.effects.offense),
            defense_ratings.compute_percentile("Defense", rating.effects.defense),
        ];
        let forecast = PlayerForecast {
            target_season: fit.target_season.unwrap_or(season),
            has_played: rating.exposure.seconds > 0.0,
            net: rating.net,
            offense: rating.offense,
            defense: rating.defense,
            components: fit
                .components
                .iter()
                .map(|component| (component.name.clone(), component.effects[index]))
                .collect(),
            rank: is_qualified(rating).then(|| net_ratings.compute_rank(rating.effects.net())),
            qualified_count: net_ratings.sample_count(),
            percentiles: percentiles.into_iter().flatten().collect(),
        };
        forecasts.insert(rating.id, forecast);
    }
    forecasts
}
