//! The `predict` command.

use clap::{Args, ValueEnum};
use onfloor_api::{Date, PredictRequest, RosterMode, Store, Team, UserTable, split_names};

use crate::{
    args::SelectionArgs,
    error::CliResult,
    output::TablePrinter,
    value_parsers::{create_enum_parser, parse_ratings_path},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum PredictReportArg {
    /// Each game's margin, total and probability of a home win
    Games,
    /// Each player's projected minutes and rating
    Minutes,
}

#[derive(Debug, Args)]
#[command(after_help = "\
By default, it predicts the next day of the schedule.

Examples:
  onfloor predict --date 2023-01-15
  onfloor predict --home DEN --away HOU --out jokic --report minutes
  onfloor predict --seasons 2022-23 --rosters played --format csv")]
pub struct PredictCommand {
    /// The online model: forecast, or elo, which rates only teams
    #[arg(long, default_value = "forecast")]
    model: String,
    /// One day's games; with --home and --away, the date of that game
    #[arg(long, value_name = "DATE")]
    date: Option<Date>,
    /// The home team of a hypothetical game
    #[arg(long, value_name = "TEAM")]
    home: Option<Team>,
    /// The away team of that game
    #[arg(long, value_name = "TEAM")]
    away: Option<Team>,
    /// That game is at a neutral site
    #[arg(long)]
    neutral: bool,
    /// last: rosters from earlier games. played: the players who actually played, but not their
    /// minutes
    #[arg(long, default_value = "last", value_parser = create_enum_parser::<RosterMode>())]
    rosters: RosterMode,
    /// Exclude these players, and redistribute their minutes
    #[arg(long, value_name = "PLAYERS", allow_hyphen_values = true)]
    out: Vec<String>,
    /// Use these ratings instead of the forecast's: player_id or player, and net or offense and
    /// defense
    #[arg(long, value_name = "FILE", value_parser = parse_ratings_path)]
    ratings: Option<UserTable>,
    /// The table to print
    #[arg(long, value_enum, default_value = "games")]
    report: PredictReportArg,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl PredictCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        let predictions = store.predict_games(&PredictRequest {
            model: Some(self.model),
            selection: self.selection.into(),
            date: self.date,
            home: self.home,
            away: self.away,
            neutral: self.neutral,
            rosters: self.rosters,
            absent_players: split_names(&self.out),
            ratings: self.ratings,
        })?;
        printer.print_table(&match self.report {
            PredictReportArg::Games => predictions.to_game_table(),
            PredictReportArg::Minutes => predictions.to_minutes_table()?,
        })
    }
}
