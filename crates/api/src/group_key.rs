//! The keys that a table can be grouped by.

/// A key that splits possessions into groups. Each key adds a column with its name.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum GroupKey {
    /// One group for each season. The selection then defaults to all seasons.
    Season,
    /// One group for each season type, such as the regular season and the playoffs.
    SeasonType,
    /// Clutch possessions, and all others.
    Clutch,
    /// Garbage-time possessions, and all others.
    GarbageTime,
    /// One group for each regulation period, and one for all overtimes.
    Period,
    /// Tied, and behind or ahead by 1 to 10 points and by 11 or more.
    Lead,
    /// Home and away.
    Venue,
    /// One group for each opponent.
    Opponent,
    /// One group for each event that can start a possession.
    BeganAfter,
}
