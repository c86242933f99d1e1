//! The capabilities of a feed. Each parser declares its own, and the engine branches only on these.

/// How a feed identifies the players in a play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlayerIdScheme {
    /// Every player has a league id.
    LeagueIds,
    /// One player per row has an id. The others appear only in its description, usually by surname.
    IdsAndSurnames,
    /// Players have only names.
    FullNames,
    /// Every player has an ESPN id, which is stored since a later input may map it to a league id.
    ProviderIds,
}

/// The information that one feed provides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FeedCapabilities {
    /// How the feed identifies players.
    pub id_scheme: PlayerIdScheme,
    /// Whether every row lists both lineups, which then take precedence over the plays.
    pub has_lineups: bool,
    /// Whether events have numbers, by which a file may have been sorted.
    pub has_event_numbers: bool,
    /// Whether the feed has period-end events and a running score, which reveal a truncated file.
    pub has_end_markers: bool,
    /// Whether a finished game can lack all of its period-end events, or the row of a basket that
    /// the running score includes. Every row of such a feed has a running score.
    pub can_omit_rows: bool,
    /// Whether the feed always distinguishes threes from twos.
    pub has_reliable_threes: bool,
    /// Whether a shot's description has its distance, as in `Jokić 7' Hook Shot`, unless the shot
    /// is a three or from under the hoop.
    pub has_distances_in_text: bool,
}

impl FeedCapabilities {
    /// The capabilities of the league's own feeds.
    pub(crate) const OFFICIAL: FeedCapabilities = FeedCapabilities {
        id_scheme: PlayerIdScheme::LeagueIds,
        has_lineups: false,
        has_event_numbers: true,
        has_end_markers: true,
        can_omit_rows: false,
        has_reliable_threes: true,
        has_distances_in_text: true,
    };
}
