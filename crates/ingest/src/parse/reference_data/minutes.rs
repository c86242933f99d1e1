//! The text formats of minutes played.

use onfloor_core::{Clock, OfficialMinutes};

/// Parses minutes formatted as `34:12`, `0:34:12`, `PT34M12.00S`, `34.2` or `34`.
///
/// `0:34:00` is ambiguous, because a spreadsheet also writes 34 seconds that way. A caller that
/// sees the whole column resolves it with [`parse_duration`].
pub(in crate::parse) fn parse_minutes(text: &str) -> Option<OfficialMinutes> {
    if let Some(seconds) = Clock::parse_seconds(text) {
        return Some(OfficialMinutes::new(seconds, false));
    }
    if let Some(minutes) = parse_duration(text) {
        return Some(minutes);
    }
    let minutes: f64 = text.replace(',', ".").parse().ok()?;
    if !(0.0..=1000.0).contains(&minutes) {
        return None;
    }
    // One decimal digit has a resolution of six seconds, so the value counts as rounded.
    let tenths = minutes * 10.0;
    let is_rounded = (tenths - tenths.round()).abs() < 1e-9;
    Some(OfficialMinutes::new(minutes * 60.0, is_rounded))
}

/// Parses `text` as `0:MM:SS` or `00:MM:SS`. This format applies if every cell of a column matches.
pub(super) fn parse_duration(text: &str) -> Option<OfficialMinutes> {
    let without_hours = text
        .strip_prefix("00:")
        .or_else(|| text.strip_prefix("0:"))
        .filter(|rest| rest.contains(':'))?;
    let seconds = Clock::parse_seconds(without_hours)?;
    Some(OfficialMinutes::new(seconds, false))
}
