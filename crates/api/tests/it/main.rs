//! Integration tests of the public interface, on simulated data and mock servers on loopback.

mod breakdowns;
mod cache;
mod elo;
mod espn;
mod evaluation;
mod external_ratings;
mod fit;
mod forecast;
mod lineups;
mod maintenance;
mod prediction;
mod refresh;
mod selection;
mod support;
mod wnba;
