//! The inputs of the site, and the variables that every template can read.

use onfloor_api::extension::{Coverage, ExtensionStore, PublishSettings, StoreView};
use onfloor_core::{PlayerRegistry, Season, Team};
use onfloor_model::Fit;
use serde::Serialize;

use crate::{
    error::PublishError,
    results::{ComparisonResult, SeasonFits},
    season_hashes::SeasonHashes,
};

pub struct SiteContext<'a> {
    pub store: &'a ExtensionStore,
    pub view: &'a StoreView,
    pub settings: &'a PublishSettings,
    pub players: &'a PlayerRegistry,
    pub season_hashes: &'a SeasonHashes,
    /// The published seasons, in ascending order.
    pub seasons: &'a [SeasonFits<'a>],
    pub comparisons: &'a [ComparisonResult],
    pub coverage: &'a [(Season, Coverage)],
    pub is_simulated: bool,
}

/// The template variable `site`.
#[derive(Serialize)]
pub struct SiteGlobals<'a> {
    league_name: &'a str,
    is_simulated: bool,
    model_name: &'a str,
    /// The seasons that have ratings pages and team pages.
    rated_seasons: Vec<Season>,
    latest_rated_season: Season,
    seasons_with_games: &'a [Season],
    latest_season_with_games: Season,
}

impl SiteContext<'_> {
    /// Iterates over the seasons that have a fit of `publish.site_model`, with that fit.
    pub fn iter_rated_seasons(&self) -> impl DoubleEndedIterator<Item = (&SeasonFits<'_>, &Fit)> {
        self.seasons.iter().filter_map(|season_fits| {
            Some((
                season_fits,
                season_fits.find_fit(&self.settings.site_model)?,
            ))
        })
    }

    /// Returns the rated seasons that satisfy `predicate`.
    pub fn filter_rated_seasons(&self, predicate: impl Fn(&SeasonFits<'_>) -> bool) -> Vec<Season> {
        self.iter_rated_seasons()
            .filter(|(season_fits, _)| predicate(season_fits))
            .map(|(season_fits, _)| season_fits.season)
            .collect()
    }

    /// Returns the template variable `site`. Fails if no season is rated.
    pub fn build_globals<'a>(
        &'a self,
        seasons_with_games: &'a [Season],
    ) -> Result<SiteGlobals<'a>, PublishError> {
        let model_name = &self.settings.site_model;
        let rated_seasons = self.filter_rated_seasons(|_| true);
        let (Some(&latest_rated_season), Some(&latest_season_with_games)) =
            (rated_seasons.last(), seasons_with_games.last())
        else {
            return Err(PublishError::SiteModelNotFitted {
                model_name: model_name.clone(),
            });
        };
        Ok(SiteGlobals {
            league_name: if self.is_simulated {
                "Demo"
            } else {
                &self.view.league().name
            },
            is_simulated: self.is_simulated,
            model_name,
            rated_seasons,
            latest_rated_season,
            seasons_with_games,
            latest_season_with_games,
        })
    }

    /// Returns the full names of `team`, starting with its name in `season`. A simulated or unknown
    /// team has only its code.
    pub fn list_team_names(&self, team: Team, season: Season) -> Vec<String> {
        let names = season.list_team_names(team);
        if self.is_simulated || names.is_empty() {
            vec![team.to_string()]
        } else {
            names
        }
    }

    pub fn get_team_name(&self, team: Team, season: Season) -> String {
        self.list_team_names(team, season).swap_remove(0)
    }
}
