//! Tests of the models against closed-form solutions and simulated data.

mod calibration;
mod closed_forms;
mod elo;
mod reference_gibbs;
mod settings;
mod support;
mod synthetic_data;
