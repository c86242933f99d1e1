//! A selection resolved against the store. Every command loads its games through one, so none can
//! read past the selection's last date.

mod load;
mod missing_games;
mod resolve;
mod state;

pub use load::to_refs;
pub use resolve::DefaultSeasons;
pub use state::ResolvedSelection;
