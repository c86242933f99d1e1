//! Tables that a request supplies, such as ratings and betting lines. They are never stored.

mod betting_lines;
mod external_ratings;
mod line_matching;
mod line_quote;
mod lines_parser;
mod paired_lines_parser;
mod rating_columns;
mod rating_players;
mod rating_rows;
mod rating_time;
mod ratings_parser;
mod ratings_validation;
#[cfg(test)]
mod tests;
mod user_table;

pub use user_table::UserTable;
