//! The `forecast` online model: player ratings for upcoming games, updated after each day.
//! `docs/forecast.md` has the equations.
//!
//! A player's offensive or defensive ability is a prior mean computed from features, plus a
//! residual that a Kalman filter estimates from stints. Each game is predicted from the ratings,
//! the projected minutes and the game covariates, and is then used to update the state. Between
//! seasons, the feature weights are refitted to the errors of those predictions.
//!
//! [`ForecastSettings`] implements [`onfloor_model::OnlineModelFactory`].

mod calibration;
mod ewma;
mod features;
mod forecaster;
mod game_covariates;
mod kalman_filter;
mod league_averages;
mod matrix_serde;
mod minutes;
mod observation;
mod online_model;
mod prediction;
mod ratings;
mod regression;
mod settings;
mod summary;
mod team_state;
mod uncertainty;
mod update;
mod weights;

pub use settings::{ForecastComponent, ForecastSettings};
