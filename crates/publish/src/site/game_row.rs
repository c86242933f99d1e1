//! One row of the site's game lists.

use onfloor_core::{AuditStatus, Date, Game, GameId, HomeAway, SeasonType, Team};
use onfloor_render::column::round_to_decimals;
use serde::{Deserialize, Serialize};

use super::forecast_history::ForecastHistory;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GameListRow {
    pub id: GameId,
    pub date: Option<Date>,
    pub teams: HomeAway<Team>,
    pub score: HomeAway<u16>,
    /// `OT`, `2OT` and so on, or empty.
    pub overtime: String,
    /// The home team's margin as predicted the day before.
    pub predicted_margin: Option<f64>,
    /// The season type unless it is regular, and the audit status unless it is accepted.
    note: String,
    pub status: AuditStatus,
    pub reason: String,
}

impl GameListRow {
    pub fn new(game: &Game, history: &ForecastHistory<'_>) -> Self {
        let header = &game.header;
        let season_type = header.id.season_type();
        let mut notes = Vec::new();
        if season_type != SeasonType::Regular {
            notes.push(describe_season_type(season_type));
        }
        if header.status != AuditStatus::Accepted {
            notes.push(header.status.into());
        }
        Self {
            id: header.id.clone(),
            date: header.date,
            teams: header.teams,
            score: header.score,
            overtime: match header.periods.saturating_sub(header.id.league().periods) {
                0 => String::new(),
                1 => "OT".into(),
                overtime_count => format!("{overtime_count}OT"),
            },
            predicted_margin: history
                .find_prediction(game)
                .map(|prediction| round_to_decimals(prediction.margin, 1)),
            note: notes.join(", "),
            status: header.status,
            reason: header.reason.clone(),
        }
    }
}

pub fn describe_season_type(season_type: SeasonType) -> &'static str {
    match season_type {
        SeasonType::Preseason => "preseason",
        SeasonType::Regular => "regular season",
        SeasonType::AllStar => "All-Star weekend",
        SeasonType::Playoffs => "playoffs",
        SeasonType::PlayIn => "play-in",
        SeasonType::CupFinal => "Cup final",
    }
}
