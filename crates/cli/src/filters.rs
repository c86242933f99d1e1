//! The options that filter and group possessions.

use clap::Args;
use onfloor_api::{Breakdown, GroupKey, IntRange, PossessionFilter, PossessionStart, Side, Team};

use crate::value_parsers::create_enum_parser;

#[derive(Debug, Clone, Args)]
#[group(id = "filters")]
#[command(next_help_heading = "Filters")]
pub struct FilterArgs {
    /// Only clutch time: the last five minutes of regulation or an overtime, within five points
    #[arg(long, conflicts_with = "no_clutch")]
    clutch: bool,
    /// Exclude clutch time
    #[arg(long)]
    no_clutch: bool,
    /// Only garbage time
    #[arg(long, conflicts_with = "no_garbage_time")]
    garbage_time: bool,
    /// Exclude garbage time
    #[arg(long)]
    no_garbage_time: bool,
    /// Only these periods, such as 4, 1..2 or 1,3; 5.. is all overtime periods
    #[arg(long, alias = "period", value_delimiter = ',', value_name = "N")]
    periods: Vec<IntRange>,
    /// Only possessions that start with the team's lead in this range, such as -5..5, 10.. or ..-1
    #[arg(long, allow_hyphen_values = true, value_name = "POINTS")]
    lead: Option<IntRange>,
    /// Only home games, or only away games
    #[arg(long, ignore_case = true, value_parser = create_enum_parser::<Side>())]
    venue: Option<Side>,
    /// Only games against these teams
    #[arg(long, value_delimiter = ',', value_name = "TEAMS")]
    opponent: Vec<Team>,
    /// Only possessions that start after these events
    #[arg(long, value_delimiter = ',', value_name = "EVENTS")]
    #[arg(ignore_case = true)]
    #[arg(value_parser = create_enum_parser::<PossessionStart>())]
    began_after: Vec<PossessionStart>,
    /// Group by these keys; several keys give every combination
    #[arg(long, value_delimiter = ',', value_name = "KEYS", ignore_case = true)]
    #[arg(value_parser = create_enum_parser::<GroupKey>())]
    by: Vec<GroupKey>,
}

/// Combines `--x` and `--no-x`. `None` means that neither was given.
fn to_optional_flag(is_required: bool, is_excluded: bool) -> Option<bool> {
    (is_required || is_excluded).then_some(is_required)
}

impl From<FilterArgs> for Breakdown {
    fn from(args: FilterArgs) -> Breakdown {
        Breakdown {
            filter: PossessionFilter {
                clutch: to_optional_flag(args.clutch, args.no_clutch),
                garbage_time: to_optional_flag(args.garbage_time, args.no_garbage_time),
                periods: args.periods,
                lead: args.lead,
                venue: args.venue,
                opponents: args.opponent,
                began_after: args.began_after,
            },
            group_by: args.by,
        }
    }
}
