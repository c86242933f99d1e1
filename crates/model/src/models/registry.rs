//! The list of batch models by name.

use super::{apm::ApmModel, baselines::BaselineModel, hier::HierModel, poisson::PoissonModel};
use crate::{model::Model, settings::BatchModelSettings};

/// Creates a model from validated settings.
type ModelConstructor = fn(&BatchModelSettings) -> Box<dyn Model>;

/// The name, description and constructor of every batch model.
pub const BATCH_MODELS: &[(&str, &str, ModelConstructor)] = &[
    (
        "hier",
        "Parker's hierarchical model of points per possession",
        |settings| {
            Box::new(HierModel {
                priors: settings.hier.clone(),
                sampling: settings.sampling.clone(),
            })
        },
    ),
    (
        "poisson",
        "Niemi's model of points per minute",
        |settings| {
            Box::new(PoissonModel {
                priors: settings.poisson.clone(),
                sampling: settings.sampling.clone(),
            })
        },
    ),
    (
        "ridge",
        "penalised least squares, cross-validated over games",
        |settings| Box::new(settings.ridge.clone()),
    ),
    ("apm", "plain least squares per possession", |_| {
        Box::new(ApmModel)
    }),
    (
        "rosenbaum",
        "one net effect a player, from stint margins",
        |settings| Box::new(settings.rosenbaum.clone()),
    ),
    ("zero", "everyone is average", |_| {
        Box::new(BaselineModel::Zero)
    }),
    (
        "on-off",
        "the team's net rating with the player less that without",
        |_| Box::new(BaselineModel::OnOff),
    ),
    ("efficiency", "NBA Efficiency", |_| {
        Box::new(BaselineModel::Efficiency)
    }),
    ("win-score", "Berri's Win Score", |_| {
        Box::new(BaselineModel::WinScore)
    }),
    ("game-score", "Hollinger's Game Score", |_| {
        Box::new(BaselineModel::GameScore)
    }),
];
