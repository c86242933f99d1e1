//! Selects the parser for an ESPN table from its header.

use onfloor_io::TableHeader;

use super::{box_scores, league_filter::filter_by_league, plays::EspnPlayParser, schedule};
use crate::parse::{
    play_by_play::game_collector::create_feed_parser,
    table_parser::{ParseContext, ParserResult},
};

/// Returns the parser for ESPN's plays, box scores or schedule, or `None` for any other `header`.
pub(in crate::parse) fn detect_parser<'a>(
    header: &TableHeader,
    context: ParseContext<'a>,
) -> Option<ParserResult<'a>> {
    let has_column = |aliases| header.has_column(aliases);
    let parser = if has_column("type_text") && has_column("athlete_id_1") {
        create_feed_parser::<EspnPlayParser>(header, context)
    } else if has_column("opponent_team_score") && has_column("home_away|team_home_away") {
        box_scores::create_parser(header, context.file)
    } else if has_column("status_type_name") && has_column("home_display_name") {
        schedule::create_parser(header)
    } else {
        return None;
    };
    Some(parser.and_then(|parser| filter_by_league(header, parser, context.file)))
}
