//! The stages of a season.

/// The stage of a season that a game belongs to.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, strum::IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum SeasonType {
    /// An exhibition game before the regular season.
    Preseason,
    /// A game that counts in the standings.
    Regular,
    /// A game of the All-Star weekend.
    AllStar,
    /// A playoff game.
    Playoffs,
    /// A game of the play-in tournament.
    PlayIn,
    /// The final of the in-season Cup, which does not count in the standings.
    CupFinal,
}

impl SeasonType {
    /// Returns whether this is the play-in tournament or the playoffs.
    pub fn is_postseason(self) -> bool {
        matches!(self, Self::PlayIn | Self::Playoffs)
    }

    /// Returns whether this is neither the preseason nor the All-Star weekend.
    pub fn is_competitive(self) -> bool {
        !matches!(self, Self::Preseason | Self::AllStar)
    }
}
