//! ESPN's plays in each wording, its other files, and the repairs by its running score.

mod files;
mod plays;
mod running_score;
mod stoppages;
mod substitutions;
mod support;
