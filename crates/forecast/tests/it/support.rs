use onfloor_core::{Game, PlayerRegistry, SeasonRange};
use onfloor_forecast::ForecastSettings;
use onfloor_model::{Fit, FitOptions, Model, TrainingData};
use onfloor_sim::{SimulatedGame, SimulatedSeason};

/// Returns the sections of `config/models.toml`.
pub fn load_settings_table() -> toml::Table {
    toml::from_str(include_str!("../../../../config/models.toml")).unwrap()
}

pub fn load_forecast_settings() -> ForecastSettings {
    load_settings_table()["forecast"]
        .clone()
        .try_into()
        .unwrap()
}

pub fn collect_games(seasons: &[SimulatedSeason]) -> Vec<Game> {
    seasons
        .iter()
        .flat_map(|season| &season.games)
        .map(SimulatedGame::to_true_game)
        .collect()
}

/// Fits `model` to all `games`, for the season of the last one.
pub fn fit_model(model: &dyn Model, games: &[Game]) -> Fit {
    let games: Vec<&Game> = games.iter().collect();
    let players = PlayerRegistry::default();
    let seasons = SeasonRange {
        first: games[0].season(),
        last: games[games.len() - 1].season(),
    };
    let data = TrainingData {
        horizon: seasons.last,
        ..TrainingData::select(model.requirements(), seasons, &games, &players)
    };
    model.fit(data, FitOptions::new(1)).unwrap()
}
