//! Renders the pages that belong to one season, unless the cache shows that they are up to date.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use onfloor_api::{
    Result,
    extension::{Projection, collect_teams},
};
use onfloor_core::{
    AuditStatus, Game, PlayerId, Season, SeasonType, Team, calendar::get_chronological_key,
};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{
    context::SiteContext,
    convergence::ConvergenceSummary,
    forecast_history::ForecastHistory,
    game_row::GameListRow,
    pages::{games, ratings, teams},
    player_season_stats::SeasonLineups,
    season_summary::SeasonSummary,
    writer::{FileChecksums, SiteWriter},
};

/// The site-wide state that a season's pages depend on, mostly through links to other seasons. It
/// is part of each season's cache key.
#[derive(Serialize)]
struct SiteStructure<'a> {
    is_simulated: bool,
    has_plays: bool,
    seasons_with_games: &'a [Season],
    /// Each published season, with its teams and the names of its fitted models.
    published_seasons: Vec<(Season, BTreeSet<Team>, Vec<&'a str>)>,
}

#[derive(Serialize, Deserialize)]
struct CachedSeason {
    summary: SeasonSummary,
    checksums: FileChecksums,
    /// The names that the pages display. The cache key omits those of players who appear only in
    /// unpublished games.
    player_names: Vec<String>,
}

pub struct SeasonWriter<'a> {
    context: &'a SiteContext<'a>,
    history: &'a ForecastHistory<'a>,
    structure: SiteStructure<'a>,
}

impl<'a> SeasonWriter<'a> {
    pub fn new(
        context: &'a SiteContext<'a>,
        history: &'a ForecastHistory<'a>,
        seasons_with_games: &'a [Season],
    ) -> Result<Self> {
        let structure = SiteStructure {
            is_simulated: context.is_simulated,
            has_plays: context.view.has_plays()?,
            seasons_with_games,
            published_seasons: context
                .seasons
                .iter()
                .map(|fits| {
                    (
                        fits.season,
                        collect_teams(fits.games),
                        fits.collect_model_names(),
                    )
                })
                .collect(),
        };
        Ok(Self {
            context,
            history,
            structure,
        })
    }

    /// Writes the pages of the season of `headers`, which are its games loaded without their
    /// tables. Reuses the existing files if they match the cached checksums.
    pub fn write_or_reuse_pages(
        &self,
        headers: &[&Game],
        writer: &SiteWriter,
    ) -> Result<SeasonSummary> {
        let season = headers[0].season();
        let cache_key = (self.context.season_hashes.get(season), &self.structure);
        let entry = self
            .context
            .store
            .get_cache_entry("site", headers, cache_key);
        if let Some(entry) = &entry
            && let Some(cached) = entry.read::<CachedSeason>()
            && cached.player_names == self.collect_player_names(&cached.summary)
            && writer.try_reuse_files(cached.checksums)
        {
            return Ok(cached.summary);
        }

        let child_writer = writer.create_child();
        let summary = self.write_pages(season, &child_writer)?;
        let rendered = CachedSeason {
            checksums: writer.merge_child(child_writer),
            player_names: self.collect_player_names(&summary),
            summary,
        };
        if let Some(entry) = &entry {
            entry.write(&rendered);
        }
        Ok(rendered.summary)
    }

    fn collect_player_names(&self, summary: &SeasonSummary) -> Vec<String> {
        summary
            .last_teams
            .keys()
            .map(|&id| self.context.players.get_display_name(id))
            .collect()
    }

    /// Writes the game list and game data of `season` and, if it is rated, its team and ratings
    /// pages.
    fn write_pages(&self, season: Season, writer: &SiteWriter) -> Result<SeasonSummary> {
        let context = self.context;
        let has_plays = self.structure.has_plays;
        let projection = Projection {
            possessions: false,
            plays: has_plays,
            ..Projection::ALL_EXCEPT_PLAYS
        };
        let stored_games = context
            .view
            .load_games(|other| other == season, projection)?;
        let mut summary = self.summarize_games(season, &stored_games)?;

        if let Some((season_fits, site_fit)) = context
            .iter_rated_seasons()
            .find(|(fits, _)| fits.season == season)
        {
            let rated_games: Vec<&Game> = stored_games
                .iter()
                .filter(|game| game.header.id.season_type() == SeasonType::Regular)
                .filter(|game| game.header.status != AuditStatus::Rejected)
                .collect();
            let lineups =
                SeasonLineups::new(&rated_games, site_fit, context.store.lineup_settings());
            let thresholds = context.store.convergence_thresholds();
            summary.player_stats = lineups.compute_player_stats(context.players, has_plays);
            summary.teams_with_pages = teams::write_pages(context, &lineups, &summary, writer)?;
            summary.sampled_fits = season_fits
                .fits
                .iter()
                .filter_map(|(name, fit)| {
                    ConvergenceSummary::from_fit(season, name, fit, thresholds)
                })
                .collect();
            ratings::write_pages(context, season_fits, &summary, writer)?;
        }
        games::write_list_and_data(context, &stored_games, &summary, writer)?;
        Ok(summary)
    }

    /// Returns a summary with the fields that do not depend on a fit.
    fn summarize_games(&self, season: Season, games: &[Game]) -> Result<SeasonSummary> {
        let mut latest_first: Vec<&Game> = games.iter().collect();
        latest_first.sort_by_key(|game| Reverse(get_chronological_key(&game.header)));
        let mut last_teams = BTreeMap::new();
        for game in latest_first.iter().rev() {
            for player in &game.players {
                last_teams.insert(player.id, game.header.teams[player.side]);
            }
        }
        Ok(SeasonSummary {
            season,
            games: latest_first
                .iter()
                .map(|game| GameListRow::new(game, self.history))
                .collect(),
            last_teams,
            former_names: self.load_former_names(season, games)?,
            player_stats: BTreeMap::new(),
            teams_with_pages: BTreeSet::new(),
            sampled_fits: Vec::new(),
        })
    }

    fn load_former_names(
        &self,
        season: Season,
        games: &[Game],
    ) -> Result<BTreeMap<PlayerId, BTreeSet<String>>> {
        let game_ids: FxHashSet<_> = games.iter().map(|game| &game.header.id).collect();
        let mut former_names = BTreeMap::<PlayerId, BTreeSet<String>>::new();
        for (game_id, player_id, name) in self.context.view.load_rebounder_names(season)? {
            if game_ids.contains(&game_id)
                && !self
                    .context
                    .players
                    .get_display_name(player_id)
                    .contains(&name)
            {
                former_names.entry(player_id).or_default().insert(name);
            }
        }
        Ok(former_names)
    }
}
