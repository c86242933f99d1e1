//! Hashes of a game's inputs. They are stored, so they are XXH3 checksums of explicit encodings.

use onfloor_core::{OfficialGame, Participant, PlayByPlay};
use onfloor_io::compute_checksum;

/// Returns a hash of everything that was parsed for a game except its id, date and row numbers, so
/// it is equal for every file that has the same plays in one feed.
pub(crate) fn compute_events_hash(play_by_play: &PlayByPlay) -> String {
    compute_checksum(&encode_events(play_by_play))
}

/// Returns a hash that identifies one version of a game's plays, with its id and its row numbers.
/// Those are relative to the first event, so it does not depend on the game's offset in its file.
pub fn compute_fingerprint(play_by_play: &PlayByPlay) -> String {
    let mut bytes = encode_events(play_by_play);
    append_text(&mut bytes, play_by_play.id.as_str());
    let first_row = play_by_play.events.first().map_or(0, |event| event.row);
    for event in &play_by_play.events {
        bytes.extend(event.row.wrapping_sub(first_row).to_le_bytes());
    }
    compute_checksum(&bytes)
}

/// Returns a hash of the official record `game`. Every update computes one for each stored game.
pub fn compute_official_hash(game: &OfficialGame) -> String {
    compute_checksum(&postcard::to_extend(game, Vec::with_capacity(2048)).unwrap_or_default())
}

fn encode_events(play_by_play: &PlayByPlay) -> Vec<u8> {
    let PlayByPlay {
        feed,
        teams,
        participants,
        events,
        ..
    } = play_by_play;
    let mut bytes = Vec::with_capacity(events.len() * 128);
    append_text(&mut bytes, &format!("{feed} {} {}", teams.home, teams.away));
    // The order of `participants` is not stored, so an event is encoded with their contents.
    let participant_hashes = Vec::from_iter(participants.iter().map(hash_participant));
    for event in events {
        bytes.extend([
            event.period,
            event.kind as u8,
            event.subtype as u8,
            event.side.map_or(0, |side| side as u8 + 1),
            event.value,
            event.made.into(),
            event.attempt,
            event.attempts,
            event.location.is_some().into(),
            event.score.is_some().into(),
        ]);
        bytes.extend(event.clock.0.to_le_bytes());
        bytes.extend(event.number.to_le_bytes());
        let score = event.score.unwrap_or_default();
        bytes.extend(
            [score.home, score.away]
                .map(u16::to_le_bytes)
                .as_flattened(),
        );
        let location = event.location.unwrap_or_default();
        for feet in [location.x(), location.y()] {
            bytes.extend(((100.0 * feet).round() as i16).to_le_bytes());
        }
        for participant in event.players {
            let hash = participant.map_or("", |index| &participant_hashes[usize::from(index)]);
            append_text(&mut bytes, hash);
        }
        append_text(&mut bytes, &event.text);
    }
    bytes
}

fn hash_participant(participant: &Participant) -> String {
    let mut bytes = vec![participant.side.map_or(0, |side| side as u8 + 1)];
    bytes.extend(participant.id.map_or(0, |id| id.0).to_le_bytes());
    bytes.extend(participant.espn_id.unwrap_or(0).to_le_bytes());
    bytes.extend(participant.name.as_bytes());
    compute_checksum(&bytes)
}

/// Appends `text` with a terminator that UTF-8 cannot contain.
fn append_text(bytes: &mut Vec<u8>, text: &str) {
    bytes.extend(text.as_bytes());
    bytes.push(0xff);
}
