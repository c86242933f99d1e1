//! Enforces that a store contains the games of one league.

use onfloor_core::{FieldRef, LeagueId, Message, message};
use onfloor_ingest::ParsedFile;

use super::input_error::InputRejection;

/// Explains that a store of `store_league` cannot accept games of `requested_league`.
pub fn describe_league_mismatch(store_league: LeagueId, requested_league: LeagueId) -> Message {
    let example_directory = format!("{}-store", requested_league.to_string().to_lowercase());
    message![
        format!(
            "this store contains {store_league} games, and a store contains one league; use a \
             second store for {requested_league} games, such as "
        ),
        FieldRef::with_value("store", example_directory),
    ]
}

/// Checks that every game in `file` belongs to `store_league`, and returns the store's league after
/// the import. If `store_league` is `None`, the first game in `file` determines it.
pub(super) fn validate_league(
    store_league: Option<LeagueId>,
    file: &ParsedFile,
) -> Result<Option<LeagueId>, InputRejection> {
    let play_by_play_ids = file.games.iter().map(|(play_by_play, _)| &play_by_play.id);
    let official_ids = file.official.iter().map(|game| &game.id);
    let mut expected_league = store_league;
    for game_id in play_by_play_ids.chain(official_ids) {
        let input_league = game_id.season().1;
        let first_league = *expected_league.get_or_insert(input_league);
        if input_league == first_league {
            continue;
        }
        let game_id = game_id.clone();
        return Err(match store_league {
            Some(store_league) => InputRejection::LeagueMismatch {
                game_id,
                store_league,
                input_league,
            },
            None => InputRejection::MixedLeagues {
                game_id,
                first_league,
                second_league: input_league,
            },
        });
    }
    Ok(expected_league)
}
