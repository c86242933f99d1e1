//! Refuses the seasons of which too little playing time has known lineups.

use onfloor_api::extension::{AuditedSeasons, ExtensionStore};
use onfloor_core::{Date, Diagnostic, Season, Severity, calendar};

use crate::error::PublishError;

/// The length of the latest season's opening, in which the floor does not apply: among so few
/// games, one that is late or has a dropped period would be below it.
const OPENING_DAY_COUNT: i64 = 7;

/// Fails if a season is below `publish.coverage_floor`. With `allow_less_data`, it instead removes
/// such seasons from `audited.coverage`, and returns them.
pub fn apply_coverage_floor(
    store: &ExtensionStore,
    audited: &mut AuditedSeasons,
    allow_less_data: bool,
) -> Result<Vec<Season>, PublishError> {
    let floor = store.publish_settings().coverage_floor;
    let opening_season = find_opening_season(audited);
    let shares: Vec<(Season, f64)> = audited
        .coverage
        .extract_if(.., |(season, coverage)| {
            Some(*season) != opening_season && coverage.compute_time_share() < floor
        })
        .map(|(season, coverage)| (season, coverage.compute_time_share()))
        .collect();
    if !allow_less_data && !shares.is_empty() {
        return Err(PublishError::LowCoverage { shares, floor });
    }
    for (season, share) in &shares {
        let message = format!(
            "{season} is omitted: its coverage is {:.1}%, below publish.coverage_floor",
            100.0 * share
        );
        store.log(&Diagnostic::new(Severity::Warning, message));
    }
    Ok(shares.into_iter().map(|(season, _)| season).collect())
}

/// Returns the latest season if all of its played games, stored or not, are in its opening.
fn find_opening_season(audited: &AuditedSeasons) -> Option<Season> {
    let &(season, _) = audited.coverage.last()?;
    let stored_games = audited
        .regular_games
        .iter()
        .map(|game| (&game.header.id, game.header.date));
    let official_games = audited
        .schedule
        .iter()
        .filter(|game| game.is_played())
        .map(|game| (&game.id, game.date));
    let dates: Vec<Date> = stored_games
        .chain(official_games)
        .filter(|(game_id, _)| game_id.season() == season)
        .map(|(_, date)| date)
        .collect::<Option<_>>()?;
    let elapsed_days = calendar::count_days_between(*dates.iter().min()?, *dates.iter().max()?);
    (elapsed_days < OPENING_DAY_COUNT).then_some(season)
}
