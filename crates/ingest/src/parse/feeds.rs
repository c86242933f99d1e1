//! The properties that distinguish the play-by-play feeds.

use onfloor_core::Feed;

use crate::{FeedCapabilities, PlayerIdScheme};

/// Returns what `feed` records. The lineup engine depends on these flags, never on the feed itself.
pub fn get_feed_capabilities(feed: Feed) -> FeedCapabilities {
    match feed {
        Feed::V2 | Feed::Cdn => FeedCapabilities::OFFICIAL,
        Feed::V3 => FeedCapabilities {
            id_scheme: PlayerIdScheme::IdsAndSurnames,
            ..FeedCapabilities::OFFICIAL
        },
        Feed::Espn => FeedCapabilities {
            id_scheme: PlayerIdScheme::ProviderIds,
            can_omit_rows: true,
            has_distances_in_text: false,
            ..FeedCapabilities::OFFICIAL
        },
        Feed::BasketballGeek => FeedCapabilities {
            id_scheme: PlayerIdScheme::FullNames,
            has_lineups: true,
            has_event_numbers: false,
            has_end_markers: false,
            can_omit_rows: false,
            // Until January 2007, this feed records threes as twos.
            has_reliable_threes: false,
            has_distances_in_text: false,
        },
    }
}
