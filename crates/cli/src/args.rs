//! The options that several commands share.

use std::{num::NonZeroUsize, path::PathBuf};

use clap::Args;
use onfloor_api::{
    DEFAULT_SEED, Date, Fitting, Format, SeasonRange, SeasonTypeFilter, Selection, UserTable,
};

use crate::value_parsers::{create_enum_parser, create_model_parser};

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Global options")]
pub struct GlobalArgs {
    /// The store directory
    #[arg(long, global = true, env = "ONFLOOR_STORE", value_name = "DIR")]
    #[arg(default_value = "onfloor-store")]
    pub store: PathBuf,
    /// The output format of tables
    #[arg(long, global = true, default_value = "table")]
    #[arg(value_parser = create_enum_parser::<Format>())]
    pub format: Format,
    /// Show every column, as csv and json always do
    #[arg(long, global = true)]
    pub wide: bool,
    /// The maximum number of threads
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// A TOML file of settings that override the defaults
    #[arg(long, global = true, env = "ONFLOOR_CONFIG", value_name = "FILE")]
    pub config: Vec<PathBuf>,
    /// Override one setting, such as sampling.chains=4
    #[arg(long, global = true, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Neither read nor write the fit cache
    #[arg(long, global = true)]
    pub no_cache: bool,
}

#[derive(Debug, Clone, Copy, Args)]
pub struct SelectionArgs {
    /// 2022-23, or 2016-17..2022-23; for the WNBA, 2024 [default: the seasons since --from, or
    /// else the latest; for `audit` and `player`, all]
    #[arg(long, alias = "season")]
    seasons: Option<SeasonRange>,
    /// The season type; `all` includes the play-in and the Cup final, but no exhibition games
    #[arg(long, default_value = "regular")]
    #[arg(value_parser = create_enum_parser::<SeasonTypeFilter>())]
    season_type: SeasonTypeFilter,
    /// Only games on or after this date (YYYY-MM-DD)
    #[arg(long, value_name = "DATE")]
    from: Option<Date>,
    /// Ignore all data after this date
    #[arg(long, value_name = "DATE")]
    to: Option<Date>,
}

impl From<SelectionArgs> for Selection {
    fn from(args: SelectionArgs) -> Self {
        Self {
            seasons: args.seasons,
            season_type: Some(args.season_type),
            from: args.from,
            to: args.to,
        }
    }
}

#[derive(Debug, Args)]
pub struct ModelArgs {
    /// The model
    #[arg(long, default_value = "hier", value_parser = create_model_parser())]
    model: String,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Prior means for ridge and hier: a table of player_id or player, and net or offense and
    /// defense
    #[arg(long, value_name = "FILE")]
    prior: Option<PathBuf>,
    /// The random seed. A seed gives the same result on any number of threads
    #[arg(long, default_value_t = DEFAULT_SEED, value_name = "N")]
    seed: u64,
}

impl From<ModelArgs> for Fitting {
    fn from(args: ModelArgs) -> Self {
        Self {
            model: args.model,
            selection: args.selection.into(),
            prior: args.prior.map(UserTable::File),
            seed: args.seed,
        }
    }
}
