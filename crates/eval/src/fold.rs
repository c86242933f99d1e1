//! Train/test splits in time. A candidate receives only the games before a fold's cutoff, so no
//! later game can leak into a fit, a prior or a scale.

use onfloor_core::{Date, Game, PlayerRegistry, Season, SeasonRange, calendar::GameTimeKey};
use onfloor_model::{DataRequirements, TrainingData, TrainingGames};

use crate::{
    error::EvalError, plan::EvaluationPlan, split_date::SplitDate, training_stats::TrainingStats,
};

/// The training games before a cutoff and the test games after it.
pub(crate) struct Fold<'a> {
    /// The exclusive upper bound of the training games.
    pub cutoff: GameTimeKey,
    /// The season of the test games.
    pub season: Season,
    /// The seasons that are fitted by a model that pools seasons.
    training_seasons: SeasonRange,
    /// The games of the predicted season type before `cutoff`.
    selected_games: Vec<&'a Game>,
    /// The games of all season types before `cutoff`.
    all_type_games: Vec<&'a Game>,
    pub test_games: Vec<&'a Game>,
    pub stats: TrainingStats,
}

/// Returns the time of the first of `season_games` after `split`, or the start of the next season.
fn find_split_cutoff(
    season_games: &[&Game],
    season: Season,
    split: SplitDate,
) -> Result<GameTimeKey, EvalError> {
    let league = season.league();
    if !season_games.is_empty() && !split.is_in_season(league, season) {
        return Err(EvalError::SplitNotInSeason { season });
    }
    let mut cutoff = GameTimeKey::from_season_start(season.next());
    for game in season_games {
        let date = game
            .header
            .date
            .ok_or(EvalError::SplitWithoutDates { season })?;
        if split.is_before(date, league, season) {
            cutoff = cutoff.min(GameTimeKey::from_game(game));
        }
    }
    Ok(cutoff)
}

impl<'a> Fold<'a> {
    /// Creates the fold whose cutoff is the start of `season`, or the plan's split date in it.
    pub fn from_season(
        games: TrainingGames<'a>,
        season: Season,
        plan: &EvaluationPlan,
    ) -> Result<Fold<'a>, EvalError> {
        let mut test_games: Vec<&Game> = games
            .selected
            .iter()
            .copied()
            .filter(|game| game.season() == season)
            .collect();
        let (cutoff, training_season) = match plan.split {
            Some(split) => (find_split_cutoff(&test_games, season, split)?, season),
            None => (GameTimeKey::from_season_start(season), season.previous()),
        };
        // The start date does not apply to earlier seasons, which are used to estimate a scale.
        test_games.retain(|game| {
            GameTimeKey::from_game(game) >= cutoff
                && (!plan.seasons.contains(season) || plan.is_in_date_range(game))
        });
        Fold::new(
            games,
            cutoff,
            test_games,
            season,
            SeasonRange::from_season(training_season),
        )
    }

    /// Creates the fold that predicts `test_games`: at least one dated game, all of one season, in
    /// chronological order. Its training seasons are that season and the previous one.
    pub fn from_test_games(
        games: TrainingGames<'a>,
        test_games: &[&'a Game],
    ) -> Result<Fold<'a>, EvalError> {
        let season = test_games[0].season();
        let training_seasons = SeasonRange {
            first: season.previous(),
            last: season,
        };
        let cutoff = GameTimeKey::from_game(test_games[0]);
        Fold::new(games, cutoff, test_games.into(), season, training_seasons)
    }

    fn new(
        games: TrainingGames<'a>,
        cutoff: GameTimeKey,
        mut test_games: Vec<&'a Game>,
        season: Season,
        training_seasons: SeasonRange,
    ) -> Result<Fold<'a>, EvalError> {
        test_games.retain(|game| !game.stints.is_empty());
        if test_games.is_empty() {
            return Err(EvalError::NoTestGames { season });
        }
        let select_training_games = |games: &[&'a Game]| -> Vec<&'a Game> {
            games
                .iter()
                .copied()
                .filter(|game| GameTimeKey::from_game(game) < cutoff && !game.stints.is_empty())
                .collect()
        };
        let selected_games = select_training_games(games.selected);
        let find_season_start =
            |season: Season| selected_games.partition_point(|game| game.season() < season);
        let training_start = find_season_start(training_seasons.first);
        if training_start == selected_games.len() {
            return Err(EvalError::NoTrainingGames {
                season,
                training_season: training_seasons.first,
            });
        }
        let stats = TrainingStats::new(
            &selected_games[training_start..],
            &selected_games[find_season_start(season.previous())..training_start],
        );
        Ok(Fold {
            cutoff,
            season,
            training_seasons,
            selected_games,
            all_type_games: select_training_games(games.all_types),
            test_games,
            stats,
        })
    }

    /// Returns the training data of a model with `requirements`.
    pub fn select_training_data<'b>(
        &'b self,
        requirements: DataRequirements,
        players: &'b PlayerRegistry,
    ) -> TrainingData<'b> {
        let games = TrainingGames {
            selected: &self.selected_games,
            all_types: &self.all_type_games,
        };
        let seasons = if requirements.earlier_seasons {
            SeasonRange::from_season(self.training_seasons.last)
        } else {
            self.training_seasons
        };
        TrainingData {
            horizon: self.season,
            ..TrainingData::select(
                requirements,
                seasons,
                games.select_games(requirements),
                players,
            )
        }
    }

    /// Returns the date of the first test game, or `None` if any test game has no date.
    pub fn find_first_test_date(&self) -> Option<Date> {
        self.test_games.iter().map(|game| game.header.date).min()?
    }
}
