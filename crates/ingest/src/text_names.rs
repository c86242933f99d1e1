//! Extracts player names from the descriptions of plays.

use onfloor_core::{EventKind, PlayByPlay};

use crate::{capabilities::PlayerIdScheme, get_feed_capabilities};

/// Parses `(entering, leaving)` from a description such as `SUB: Nance Jr. FOR Johnson`.
pub(crate) fn parse_substitution_names(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix("SUB:")?
        .split_once(" FOR")
        .map(|(entering, leaving)| (entering.trim(), leaving.trim()))
}

/// Parses `Kanter` from a description such as `Kanter REBOUND (Off:0 Def:1)`.
pub fn parse_rebounder_name(text: &str) -> Option<&str> {
    text.split_once(" REBOUND").map(|(name, _)| name)
}

/// Returns each participant's name as written in the descriptions of their own plays, or `""`.
/// Feeds rewrite the name column after a player changes name, but not the descriptions.
pub(crate) fn extract_text_names(game: &PlayByPlay) -> Vec<&str> {
    let mut text_names = vec![""; game.participants.len()];
    match get_feed_capabilities(game.feed).id_scheme {
        PlayerIdScheme::LeagueIds | PlayerIdScheme::FullNames => return text_names,
        // The feed has no name column, so its parser takes the names from the descriptions.
        PlayerIdScheme::ProviderIds => {
            return game
                .participants
                .iter()
                .map(|participant| participant.name.as_str())
                .collect();
        }
        PlayerIdScheme::IdsAndSurnames => {}
    }
    for event in &game.events {
        let Some(text_name) = event.players[0].map(|index| &mut text_names[usize::from(index)])
        else {
            continue;
        };
        if !text_name.is_empty() {
            continue;
        }
        let text = event.text.strip_prefix("MISS ").unwrap_or(&event.text);
        let get_prefix = |delimiter| text.split_once(delimiter).map(|(prefix, _)| prefix);
        let name = match event.kind {
            EventKind::Substitution => parse_substitution_names(text).map(|(_, leaving)| leaving),
            EventKind::Rebound => parse_rebounder_name(text),
            EventKind::FreeThrow => get_prefix(" Free Throw"),
            EventKind::Shot => get_prefix("' ")
                .and_then(|prefix| prefix.rsplit_once(' '))
                .map(|(name, _feet)| name),
            _ => None,
        };
        *text_name = name.unwrap_or_default();
    }
    text_names
}
