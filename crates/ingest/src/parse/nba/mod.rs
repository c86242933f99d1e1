//! Parsers for the NBA's and WNBA's own services: the stats API, the live-data CDN and nba.com.

pub(super) mod box_score;
pub(super) mod cdn;
mod columns;
pub(super) mod page;
pub(super) mod parameters;
pub(super) mod schedule;
pub(super) mod v2;
pub(super) mod v3;
