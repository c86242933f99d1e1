//! The request parameters that a stats API response echoes.

use onfloor_core::{GameId, LeagueId};
use serde_json::{Map, Value};

use crate::parse::error::ContentError;

/// The `RangeType` that restricts a box score to `StartRange..EndRange`, in tenths of a second.
const TIME_RANGE_TYPE: u32 = 2;

pub(in crate::parse) struct RequestParameters(Map<String, Value>);

impl RequestParameters {
    /// Wraps the value of a response's `parameters` field.
    pub fn new(value: Value) -> Self {
        RequestParameters(match value {
            Value::Object(parameters) => parameters,
            // `commonplayerinfo` writes an array with one object for each parameter.
            Value::Array(objects) => objects
                .iter()
                .filter_map(Value::as_object)
                .flat_map(Clone::clone)
                .collect(),
            _ => Map::new(),
        })
    }

    pub fn get_text(&self, name: &str) -> Option<String> {
        self.0.get(name).map(format_json_scalar)
    }

    /// Returns the parameter `name` as an integer, or 0 if it is absent or not an integer.
    fn get_integer(&self, name: &str) -> u32 {
        self.get_text(name)
            .and_then(|digits| digits.parse().ok())
            .unwrap_or(0)
    }

    pub fn find_league(&self) -> Option<LeagueId> {
        if !self.0.contains_key("LeagueID") {
            return None;
        }
        let id_prefix = self.get_integer("LeagueID");
        LeagueId::iter().find(|league| u32::from(league.current_rules().id_prefix) == id_prefix)
    }

    /// Rejects a request for part of a game, whose minutes would mislead the lineup engine.
    pub fn check_full_game(&self) -> Result<(), ContentError> {
        let game_id = self
            .get_text("GameID")
            .and_then(|text| text.parse::<GameId>().ok());
        let league = game_id.map_or(LeagueId::NBA.current_rules(), |id| id.league());
        let start_range = self.get_integer("StartRange");
        let end_range = self.get_integer("EndRange");
        let ends_early = f64::from(end_range) < 600.0 * league.compute_regulation_minutes();
        if self.get_integer("RangeType") == TIME_RANGE_TYPE && (start_range > 0 || ends_early) {
            return Err(ContentError::PartialRange {
                start_range,
                end_range,
            });
        }
        Ok(())
    }
}

/// Returns the content of a JSON string, or the JSON text of any other `value`.
pub(in crate::parse) fn format_json_scalar(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}
