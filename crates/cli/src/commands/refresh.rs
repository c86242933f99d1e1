//! The `fetch` and `refresh` commands.

use clap::Args;
use onfloor_api::{FetchRequest, FetchSource, LeagueId, SeasonRange, Store};

use crate::{error::CliResult, output::TablePrinter, value_parsers::create_enum_parser};

#[derive(Debug, Args)]
pub struct FetchCommand {
    /// nba or wnba [default: the store's league, or else nba]
    #[arg(long)]
    league: Option<LeagueId>,
    /// 2022-23, or 2016-17..2022-23 [default: the current season, or the last one]
    #[arg(long, alias = "season")]
    seasons: Option<SeasonRange>,
    /// The source [default: archive, with fallback to the others for any game that it lacks]
    #[arg(long, value_parser = create_enum_parser::<FetchSource>())]
    source: Option<FetchSource>,
    /// Send every request to this URL instead
    #[arg(long, value_name = "URL")]
    mirror: Option<String>,
    /// Revalidate every game, not only the recent ones
    #[arg(long)]
    recheck: bool,
}

impl FetchCommand {
    fn into_request(self) -> FetchRequest {
        FetchRequest {
            league: self.league,
            seasons: self.seasons,
            source: self.source,
            mirror: self.mirror,
            recheck: self.recheck,
            today: None,
        }
    }

    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        printer.print_partial_result(store.fetch_seasons(&self.into_request())?)
    }
}

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  onfloor refresh                                 last night's games
  onfloor refresh --seasons 2013-14..2022-23      ten finished seasons
  onfloor refresh --league wnba --store wnba      the WNBA, in a separate store")]
pub struct RefreshCommand {
    #[command(flatten)]
    fetch: FetchCommand,
    /// Fail if a game is partial, rejected or missing
    #[arg(long)]
    strict: bool,
}

impl RefreshCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        printer
            .print_partial_result(store.refresh_seasons(&self.fetch.into_request(), self.strict)?)
    }
}
