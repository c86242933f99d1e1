//! The tables of player ratings: one for each season and model, and the current forecast.

use onfloor_api::{
    Listing, Result, Selection,
    extension::{build_ratings_table, describe_fit},
};
use onfloor_core::{Season, SeasonRange, group_by_season};
use onfloor_model::{Fit, FitOptions, Model, TrainingData, UncertaintyOutput};
use onfloor_render::{RecordBatch, metadata};

use super::{context::TableContext, omission_reason::OmissionReason, table_set::TableSet};
use crate::results::SeasonFits;

/// The possessions that a player needs to appear in a Markdown table. Least squares gives extreme
/// ratings to players with few possessions, and they would fill the top rows.
const MARKDOWN_MIN_POSSESSIONS: u32 = 500;

/// A copy of the latest season's forecast, under a name that does not depend on the season.
const CURRENT_TABLE_NAME: &str = "current";
const CURRENT_MODEL_NAME: &str = "forecast";

/// Adds the requested tables of each configured model and season, and returns their fits.
pub fn add_ratings<'a>(
    context: &TableContext<'a>,
    set: &mut TableSet,
) -> Result<Vec<SeasonFits<'a>>> {
    let mut seasons: Vec<SeasonFits<'a>> = group_by_season(context.games.selected)
        .map(|(season, games)| SeasonFits {
            season,
            games,
            fits: Vec::new(),
        })
        .collect();
    for model_name in &context.settings.models {
        add_model_ratings(context, set, model_name, &mut seasons)?;
    }
    Ok(seasons)
}

/// Adds the tables of one model, and appends its fits to `seasons`.
fn add_model_ratings(
    context: &TableContext<'_>,
    set: &mut TableSet,
    model_name: &str,
    seasons: &mut [SeasonFits<'_>],
) -> Result<()> {
    let model = context.store.create_model(model_name)?;
    let latest_season = seasons.last().map(|season_fits| season_fits.season);

    let mut datasets = Vec::new();
    let mut destinations = Vec::new();
    for season_fits in seasons {
        let season = season_fits.season;
        let mut table_names = vec![format!("ratings/{season}/{model_name}")];
        if model_name == CURRENT_MODEL_NAME && Some(season) == latest_season {
            table_names.push(CURRENT_TABLE_NAME.into());
        }
        table_names.retain(|name| context.request.includes_table(name));
        if !table_names.is_empty() {
            datasets.push(select_training_data(context, &*model, season));
            destinations.push((season_fits, table_names));
        }
    }

    let options =
        FitOptions::new(context.settings.seed).with_uncertainty(UncertaintyOutput::Covariance);
    let fits = context
        .store
        .fit_datasets(model_name, &*model, &datasets, options);
    for ((fit, data), (season_fits, table_names)) in
        fits.into_iter().zip(datasets).zip(destinations)
    {
        match fit {
            Ok(fit) => {
                let inputs = context.hash_inputs(data.games, model.requirements());
                let tables = build_rating_tables(context, model_name, &*model, &fit, data);
                for name in &table_names {
                    set.add_table(
                        name,
                        inputs.clone(),
                        &tables.all_players,
                        &tables.top_players,
                    );
                }
                season_fits.fits.push((model_name.into(), fit));
            }
            Err(cause) => {
                for name in &table_names {
                    set.omit_table(
                        name,
                        OmissionReason::try_from_error(name, cause.clone().into())?,
                    );
                }
            }
        }
    }
    Ok(())
}

fn select_training_data<'a>(
    context: &TableContext<'a>,
    model: &dyn Model,
    season: Season,
) -> TrainingData<'a> {
    let requirements = model.requirements();
    TrainingData::select(
        requirements,
        SeasonRange::from_season(season),
        context.games.select_games(requirements),
        context.players,
    )
}

struct RatingTables {
    all_players: RecordBatch,
    /// The first `publish.markdown_rows` players who have enough possessions.
    top_players: RecordBatch,
}

fn build_rating_tables(
    context: &TableContext<'_>,
    model_name: &str,
    model: &dyn Model,
    fit: &Fit,
    data: TrainingData<'_>,
) -> RatingTables {
    let description = describe_fit(model_name, model, data, &Selection::default());
    let season = data.games.last().map_or(data.horizon, |game| game.season());
    let build_table = |min_possessions| {
        let listing = Listing {
            min_possessions,
            ..Listing::default()
        };
        build_ratings_table(
            &description,
            fit,
            context.players,
            data.league(),
            season,
            listing,
        )
    };
    let all_players = build_table(0);
    let (eligible_players, qualifier) = if fit.rates_all_players {
        (all_players.clone(), String::new())
    } else {
        let qualifier = format!(" of those with {MARKDOWN_MIN_POSSESSIONS} possessions");
        (build_table(MARKDOWN_MIN_POSSESSIONS), qualifier)
    };
    let row_count = eligible_players
        .num_rows()
        .min(context.settings.markdown_rows);
    let top_players = eligible_players.slice(0, row_count);
    let caption = format!(
        "{} These are the best{qualifier}; the CSV has everyone.",
        metadata::get_caption(&top_players)
    );
    RatingTables {
        all_players,
        top_players: metadata::replace_caption(&top_players, caption),
    }
}
