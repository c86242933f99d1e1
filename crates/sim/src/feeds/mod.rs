//! Serializes simulated games in the format of each play-by-play feed.

mod cdn;
mod event_formatter;
mod v2;
mod v3;

pub use cdn::to_cdn_response;
pub use v2::to_v2_csv;
pub use v3::to_v3_response;
