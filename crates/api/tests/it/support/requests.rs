//! Constructors of common selections and requests.

use onfloor_api::{Date, EvalRequest, Fitting, PredictRequest, Protocol, Selection};
use onfloor_core::{HomeAway, Team};

/// Selects `season_range`, such as `2020-21` or `2020-21..2022-23`.
pub fn select_seasons(season_range: &str) -> Selection {
    Selection::from_seasons(season_range.parse().unwrap())
}

/// Returns a selection that specifies only `end_date`.
pub fn select_until(end_date: Date) -> Selection {
    Selection {
        to: Some(end_date),
        ..Selection::default()
    }
}

pub fn create_fitting(model: &str, selection: Selection) -> Fitting {
    Fitting {
        selection,
        ..Fitting::new(model)
    }
}

/// Creates a request to predict a hypothetical game between `teams`.
pub fn create_matchup_prediction_request(teams: HomeAway<Team>) -> PredictRequest {
    PredictRequest {
        home: Some(teams.home),
        away: Some(teams.away),
        ..PredictRequest::default()
    }
}

/// Creates a request to evaluate `models` under protocol `daily`, without a baseline.
pub fn create_daily_eval_request(models: &[&str], season_range: &str) -> EvalRequest {
    EvalRequest {
        protocol: Protocol::Daily,
        selection: select_seasons(season_range),
        baseline: None,
        ..EvalRequest::new(models)
    }
}
