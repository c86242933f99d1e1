//! One module for each kind of page. Each computes the variables of its templates.

pub mod comparisons;
pub mod games;
pub mod index;
mod labels;
pub mod methodology;
pub mod players;
pub mod ratings;
pub mod search;
pub mod teams;
