//! Game ids in file names.

use std::collections::BTreeSet;

use onfloor_core::GameId;
use onfloor_io::ParseError;

use crate::parse::error::ContentError;

/// Extracts the game id from a name such as `playbyplay_0022400696.json` or `20091027.BOSCLE.csv`.
pub(super) fn parse_game_id_from_file_name(path: &str) -> Result<GameId, ParseError> {
    let file_name = path.rsplit(['/', '\\', ':']).next().unwrap_or(path);
    if let Some(stem) = file_name.get(.."20091027.BOSCLE".len())
        && let Ok(id) = stem.parse::<GameId>()
        && id.parse_date_and_teams().is_some()
    {
        return Ok(id);
    }
    let find_digit_runs = |length| {
        file_name
            .split(|character: char| !character.is_ascii_digit())
            .filter(move |digits| digits.len() == length)
    };
    // An id without its leading zeros has eight digits, like a date, so ten digits take precedence.
    for length in [10, 8] {
        let mut ids: BTreeSet<GameId> = find_digit_runs(length)
            .filter_map(|digits| digits.parse().ok())
            .collect();
        let candidate_count = ids.len();
        if candidate_count > 1 {
            return Err(ContentError::AmbiguousGameId { candidate_count }.into());
        }
        if let Some(id) = ids.pop_first() {
            return Ok(id);
        }
    }
    // No candidate is valid. Parsing the first one again yields the specific error.
    match find_digit_runs(10).chain(find_digit_runs(8)).next() {
        Some(digits) => digits.parse().map_err(ParseError::new),
        None => Err(ContentError::MissingGameId.into()),
    }
}
