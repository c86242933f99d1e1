//! The `lineups` and `matchup` commands.

use clap::Args;
use onfloor_api::{
    LineupRanking, LineupsRequest, MatchupRequest, Store, Team, UserTable, split_names,
};

use crate::{
    args::ModelArgs,
    error::CliResult,
    filters::FilterArgs,
    output::TablePrinter,
    value_parsers::{create_enum_parser, parse_ratings_path},
};

/// The default number of lineups in text output.
const DEFAULT_ROW_COUNT: usize = 25;
/// The default minimum minutes of a lineup in text output.
const DEFAULT_MIN_MINUTES: f64 = 10.0;

/// Builds a request from the first and last of `lists`, each a comma-separated list of players.
fn build_matchup_request(
    lists: &[String],
    model_args: ModelArgs,
    ratings: Option<UserTable>,
) -> MatchupRequest {
    MatchupRequest {
        ratings,
        fitting: model_args.into(),
        first: split_names(&lists[..1]),
        second: split_names(&lists[lists.len() - 1..]),
    }
}

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  onfloor lineups --seasons 2022-23 --team DEN
  onfloor lineups --size 2 --min-minutes 1000
  onfloor lineups --on jokic --off \"Jamal Murray\" --size 0
  onfloor lineups --size 0 --clutch
  onfloor lineups --team DEN --no-garbage-time --by venue
  onfloor lineups --compare \"jokic,Jamal Murray\" \"embiid,harden\"")]
pub struct LineupsCommand {
    /// The number of players in a lineup; 0 gives one row for each team
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(0..=5))]
    size: u8,
    /// Only this team
    #[arg(long)]
    team: Option<Team>,
    /// Only while all of these players are on the floor
    #[arg(long, value_name = "PLAYERS", allow_hyphen_values = true)]
    on: Vec<String>,
    /// Only while none of these players is on the floor
    #[arg(long, value_name = "PLAYERS", allow_hyphen_values = true)]
    off: Vec<String>,
    /// Only lineups with at least this many minutes [default: 10 in text, and 0 in csv and json]
    #[arg(long, value_name = "N")]
    min_minutes: Option<f64>,
    /// The column to rank by
    #[arg(long, default_value = "estimate", value_parser = create_enum_parser::<LineupRanking>())]
    sort: LineupRanking,
    /// Only the first N rows [default: 25 in text, and all in csv and json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Compute the probability that the first of two lineups is better
    #[arg(long, num_args = 2, value_name = "PLAYERS")]
    #[arg(conflicts_with_all = ["size", "on", "off", "top", "filters"])]
    #[arg(allow_hyphen_values = true)]
    compare: Vec<String>,
    /// Use these ratings instead of the model's: player_id or player, and net or offense and
    /// defense
    #[arg(long, value_name = "FILE", value_parser = parse_ratings_path, conflicts_with = "model")]
    ratings: Option<UserTable>,
    #[command(flatten)]
    model_args: ModelArgs,
    #[command(flatten)]
    filters: FilterArgs,
}

impl LineupsCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        if !self.compare.is_empty() {
            let request = build_matchup_request(&self.compare, self.model_args, self.ratings);
            return printer.print_table(&store.compare_lineups(&request, self.team)?);
        }
        let is_abridged = printer.is_human_readable() && self.size > 0;
        let request = LineupsRequest {
            fitting: self.model_args.into(),
            ratings: self.ratings,
            size: self.size,
            team: self.team,
            on: split_names(&self.on),
            off: split_names(&self.off),
            min_minutes: self.min_minutes.unwrap_or(if is_abridged {
                DEFAULT_MIN_MINUTES
            } else {
                0.0
            }),
            breakdown: self.filters.into(),
            sort: self.sort,
            top: self.top.or(is_abridged.then_some(DEFAULT_ROW_COUNT)),
        };
        printer.print_table(&store.rank_lineups(&request)?)
    }
}

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  onfloor matchup jokic embiid --seasons 2022-23
  onfloor matchup \"jokic,Jamal Murray,Aaron Gordon,Michael Porter,Caldwell-Pope\" \
\"tatum,Jaylen Brown,smart,horford,Derrick White\" --home")]
pub struct MatchupCommand {
    /// One side: a comma-separated list of one to five players
    // A list can begin with a negative id.
    #[arg(value_name = "PLAYERS", allow_hyphen_values = true)]
    first: String,
    /// The other side, of the same size
    #[arg(value_name = "OPPONENTS", allow_hyphen_values = true)]
    second: String,
    /// The first side is at home [default: a neutral site]
    #[arg(long)]
    home: bool,
    /// Use these ratings instead of the model's: player_id or player, and net or offense and
    /// defense
    #[arg(long, value_name = "FILE", value_parser = parse_ratings_path, conflicts_with = "model")]
    ratings: Option<UserTable>,
    #[command(flatten)]
    model_args: ModelArgs,
}

impl MatchupCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        let sides = [self.first, self.second];
        let request = build_matchup_request(&sides, self.model_args, self.ratings);
        printer.print_table(&store.predict_matchup(&request, self.home)?)
    }
}
