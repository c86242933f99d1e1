//! The audit of one game: whether its stints account for every second and every point.

mod checks;
mod game_audit;
mod official_minutes;

pub use game_audit::AuditedGame;
pub use official_minutes::audit_game;
