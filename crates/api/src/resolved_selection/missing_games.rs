//! Warns that a result is based on a season with missing games.

use std::sync::PoisonError;

use onfloor_core::{
    AuditStatus, CommandRef, Diagnostic, FieldRef, Game, Message, OfficialGame, Season, Severity,
    group_by_season, message,
};
use onfloor_io::pluralize;

use super::state::ResolvedSelection;
use crate::error::Result;

impl ResolvedSelection {
    /// Warns once about each season of `games` that has missing or rejected selected games.
    pub(crate) fn warn_about_missing_games(&self, games: &[Game]) -> Result<()> {
        let games: Vec<&Game> = games
            .iter()
            .filter(|game| self.matches_season_type(game))
            .collect();
        let mut checked_seasons = self
            .checked_seasons
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let unchecked: Vec<_> = group_by_season(&games)
            .filter(|&(season, _)| checked_seasons.insert(season))
            .collect();
        if unchecked.is_empty() {
            return Ok(());
        }
        let schedule = self
            .reader
            .load_schedule(|season| unchecked.iter().any(|&(other, _)| other == season))?;
        for (season, games) in unchecked {
            if let Some(message) = self.describe_missing_games(season, games, &schedule) {
                self.observer
                    .log(&Diagnostic::new(Severity::Warning, message));
            }
        }
        Ok(())
    }

    /// Returns `None` if `games`, which are sorted by id, have no rejected game and include every
    /// selected game that `schedule` lists as played in `season`.
    fn describe_missing_games(
        &self,
        season: Season,
        games: &[&Game],
        schedule: &[OfficialGame],
    ) -> Option<Message> {
        let missing_count = schedule
            .iter()
            .filter(|scheduled| {
                scheduled.id.season() == season
                    && scheduled.is_played()
                    && self.selection.matches_game(&scheduled.id, scheduled.date) == Some(true)
                    && games
                        .binary_search_by(|game| game.header.id.cmp(&scheduled.id))
                        .is_err()
            })
            .count();
        let rejected_count = games
            .iter()
            .filter(|game| game.header.status == AuditStatus::Rejected)
            .count();
        let total = pluralize(games.len() + missing_count, "game");
        match (missing_count, rejected_count) {
            (0, 0) => None,
            (_, 0) => Some(message![
                format!("{season} is missing {missing_count} of its {total}; "),
                CommandRef::new("audit").with_field(FieldRef::with_value("report", "missing")),
                " lists them",
            ]),
            _ => Some(message![
                format!(
                    "{season} is missing {} of its {total}, {rejected_count} for being rejected; \
                     see ",
                    missing_count + rejected_count
                ),
                CommandRef::new("audit"),
            ]),
        }
    }
}
