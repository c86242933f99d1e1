//! Selects the parser for a table from its header.

use onfloor_core::ColumnRole;
use onfloor_io::TableHeader;

use super::{
    basketball_geek::BasketballGeekParser,
    error::ContentError,
    espn,
    nba::{cdn::CdnParser, v2::V2Parser, v3::V3Parser},
    play_by_play::game_collector::create_feed_parser,
    reference_data::{game_log, player_list, schedule},
    table_parser::{ParseContext, ParserResult},
};

/// Returns the parser for a table with `header`, or `None` if the header is not recognized.
pub(super) fn detect_parser<'a>(
    header: &TableHeader,
    context: ParseContext<'a>,
) -> Option<ParserResult<'a>> {
    let parser = espn::detect::detect_parser(header, context)
        .or_else(|| detect_play_by_play(header, context))
        .or_else(|| detect_reference_data(header, context))?;
    Some(parser.map(|parser| Box::new(context.budget.limit_rows(parser)) as _))
}

fn detect_play_by_play<'a>(
    header: &TableHeader,
    context: ParseContext<'a>,
) -> Option<ParserResult<'a>> {
    let has_column = |aliases| header.has_column(aliases);
    let parser = if has_column("EVENTMSGTYPE") && !has_column("PLAYER1_ID|PLAYER2_ID|PLAYER3_ID") {
        Err(ContentError::LegacyFeed.into())
    } else if has_column("evt") && has_column("cl") && has_column("etype") {
        Err(ContentError::DataNbaComFeed.into())
    } else if has_column("EVENTMSGTYPE") || has_column("event_type") && has_column("PLAYER1_ID") {
        create_feed_parser::<V2Parser>(header, context)
    } else if has_column("actionType") && has_column("possession|qualifiers|orderNumber|timeActual")
    {
        create_feed_parser::<CdnParser>(header, context)
    } else if has_column("actionType") && has_column("clock") {
        create_feed_parser::<V3Parser>(header, context)
    } else if has_column("etype") && has_column("a1") {
        create_feed_parser::<BasketballGeekParser>(header, context)
    } else {
        return None;
    };
    Some(parser)
}

fn detect_reference_data<'a>(
    header: &TableHeader,
    context: ParseContext<'a>,
) -> Option<ParserResult<'a>> {
    let has_role = |role| header.find_role(context.columns, role).is_present();
    if header.has_column("IN_TIME_REAL") {
        Some(Err(ContentError::RotationFile.into()))
    } else if has_role(ColumnRole::GameId) {
        // Shot charts and starter/bench splits have the same keys, but a different kind of row.
        if header.has_column("STARTERS_BENCH|period|GAME_EVENT_ID") {
            return None;
        }
        game_log::detect_parser(header, context)
            .or_else(|| schedule::detect_parser(header, context).map(Ok))
    } else if [ColumnRole::Date, ColumnRole::HomeTeam, ColumnRole::AwayTeam]
        .into_iter()
        .all(has_role)
    {
        Some(Err(ContentError::MissingGameIds.into()))
    } else {
        player_list::detect_parser(header, context).map(Ok)
    }
}
