//! The columns of every result table, shared by the commands, the published files and the site.

pub(crate) mod audit;
pub(crate) mod career;
pub(crate) mod changes;
mod column_sets;
pub(crate) mod evaluation;
pub(crate) mod fit;
pub(crate) mod history;
pub(crate) mod lineups;
pub(crate) mod on_off;
pub(crate) mod predictions;
pub(crate) mod ratings;
pub(crate) mod shots;
