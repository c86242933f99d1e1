//! The methods of `Store`, one for each command. Each builds a request and selects the table to
//! return.

// Each command-line option is a keyword argument.
#![allow(clippy::too_many_arguments)]

mod data;
mod evaluation;
mod lineups;
mod maintenance;
mod publishing;
mod ratings;
