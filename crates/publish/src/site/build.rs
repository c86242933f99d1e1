//! Renders every page of the site, in dependency order.

use std::sync::Arc;

use onfloor_api::{Result, extension::Projection};
use onfloor_core::{Game, Season, group_by_season};
use rayon::prelude::*;

use super::{
    context::SiteContext,
    forecast_history::ForecastHistory,
    pages::{comparisons, games, index, methodology, players, search},
    player_index::build_player_index,
    season::SeasonWriter,
    season_summary::SeasonSummary,
    templates::ASSETS,
    writer::SiteWriter,
};
use crate::{output::OutputTransaction, report::SiteReport};

/// Adds the changes to the site's directory to `transaction`.
pub fn write_site(
    context: &SiteContext<'_>,
    history: &ForecastHistory<'_>,
    transaction: Arc<OutputTransaction>,
) -> Result<SiteReport> {
    let headers = context.view.load_games(|_| true, Projection::HEADERS)?;
    let headers: Vec<&Game> = headers.iter().collect();
    let (seasons, headers_by_season): (Vec<Season>, Vec<&[&Game]>) =
        group_by_season(&headers).unzip();
    let globals = context.build_globals(&seasons)?;
    let writer = SiteWriter::new(transaction, &globals)?;

    let season_writer = SeasonWriter::new(context, history, &seasons)?;
    let summaries: Vec<SeasonSummary> = headers_by_season
        .par_iter()
        .with_max_len(1)
        .map(|headers| season_writer.write_or_reuse_pages(headers, &writer))
        .collect::<Result<_>>()?;

    let player_index = build_player_index(context.players, &summaries);
    let (player_result, other_result) = rayon::join(
        || players::write_pages(context, history, &summaries, &player_index, &writer),
        || -> Result<()> {
            index::write_page(context, history, &writer)?;
            search::write_page_and_indexes(context, &summaries, &player_index, &writer)?;
            comparisons::write_pages(context, &writer)?;
            methodology::write_pages(context, &summaries, &writer)?;
            games::write_game_page(&writer)?;
            for (relative_path, text) in ASSETS {
                writer.write_file(relative_path, text)?;
            }
            Ok(())
        },
    );
    player_result?;
    other_result?;
    Ok(writer.finish()?)
}
