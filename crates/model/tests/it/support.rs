use onfloor_core::{Game, PlayerRegistry};
use onfloor_model::{BATCH_MODELS, BatchModelSettings, Fit, FitOptions, TrainingData};

/// Loads the batch models' tables from `config/models.toml`.
pub fn load_default_settings() -> BatchModelSettings {
    let mut table: toml::Table =
        toml::from_str(include_str!("../../../../config/models.toml")).unwrap();
    table.retain(|name, _| ["sampling", "rosenbaum", "ridge", "hier", "poisson"].contains(&name));
    table.try_into().unwrap()
}

pub fn fit_model(
    model_name: &str,
    games: &[Game],
    settings: &BatchModelSettings,
    seed: u64,
) -> Fit {
    let data = TrainingData {
        games: &Vec::from_iter(games),
        players: &PlayerRegistry::default(),
        horizon: games[games.len() - 1].season(),
        prior: None,
        filter: None,
        heartbeat: &|| (),
    };
    let (_, _, create_model) = BATCH_MODELS
        .iter()
        .find(|(name, ..)| *name == model_name)
        .unwrap();
    create_model(settings)
        .fit(data, FitOptions::new(seed))
        .unwrap()
}
