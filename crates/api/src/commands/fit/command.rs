//! Fits a model to each group of a request.

use std::path::Path;

use onfloor_core::{
    Game, PlayerRegistry, Season, SeasonRange, SeasonType, Severity, Side, Team, message,
};
use onfloor_model::{Exposure, Fit, FitOptions, PosteriorDraws, UncertaintyOutput};
use onfloor_stints::Projection;
use rustc_hash::FxHashMap;

use super::{
    request::FitRequest,
    result::{FitResult, GroupFit},
};
use crate::{
    error::{DataError, Error, ErrorKind, RequestError, Result},
    fit_description::DescribedFit,
    group::PossessionGroup,
    resolved_selection::{DefaultSeasons, ResolvedSelection, to_refs},
    selection::{SeasonTypeFilter, Selection},
    store::Store,
    tables::fit::build_draws_table,
};

impl Store {
    /// Rates players. A group that cannot be fitted is omitted with a warning.
    ///
    /// # Errors
    /// Fails if the model does not support `request`, no game or possession is selected, the prior
    /// cannot be read, the fit fails, or the draws cannot be written.
    pub fn fit(&self, request: &FitRequest) -> Result<FitResult> {
        let FitRequest {
            fitting,
            breakdown,
            draws_path,
            ..
        } = request;
        let capabilities = self.create_model(&fitting.model)?.model.capabilities();
        request.validate(capabilities)?;
        let resolved =
            breakdown.resolve_selection(self, &fitting.selection, DefaultSeasons::Latest)?;
        if let Some(path) = draws_path {
            prepare_draws_path(path)?;
        }
        let players = resolved.load_players()?;
        let groups = if breakdown.is_default() {
            vec![PossessionGroup::default()]
        } else {
            breakdown.build_groups(
                &to_refs(&resolved.load_games(Projection::HEADERS)?),
                &resolved,
            )?
        };
        if groups
            .iter()
            .any(|group| group.filter.has_asymmetric_lead())
        {
            self.log(
                Severity::Note,
                "the lead is that of the team with the ball, so `defense` is against a team with \
                 that lead",
            );
        }

        // The cache stores the summaries of a sampled model, but not its draws.
        let store = if draws_path.is_some() || (request.needs_draws && capabilities.chains) {
            &self.clone().without_cache()
        } else {
            self
        };
        let is_grouped = !breakdown.group_by.is_empty();
        let mut description = format!(
            "{}, {}",
            fitting.model,
            breakdown.describe_possessions(&resolved)
        );
        let mut group_fits = Vec::new();
        for group in groups {
            match store.fit_group(request, &group, &resolved, &players) {
                Ok((described, last_season)) => {
                    if !is_grouped {
                        description = described.description;
                    }
                    group_fits.push(GroupFit {
                        group,
                        fit: described.fit,
                        last_season,
                    });
                }
                Err(error)
                    if is_grouped
                        && matches!(error.kind(), ErrorKind::NoData | ErrorKind::Model) =>
                {
                    let labels = group.labels.join(", ");
                    self.log(
                        Severity::Warning,
                        message![format!("`{labels}` is omitted: "), error.to_message()],
                    );
                }
                Err(error) => return Err(error),
            }
        }
        let Some(GroupFit { fit, .. }) = group_fits.first() else {
            return Err(breakdown.create_empty_error(&resolved, String::new()));
        };
        if request.needs_offense_defense
            && fit.ratings.iter().all(|rating| rating.offense.is_none())
        {
            let model = fitting.model.clone();
            return Err(RequestError::NetRatingsOnly { model }.into());
        }
        if let (Some(path), Some(draws)) = (draws_path, &fit.draws) {
            write_draws(path, draws)?;
        }
        let result = FitResult {
            group_fits,
            breakdown: breakdown.clone(),
            description,
            players,
            league: resolved.league(),
        };
        if let Some(convergence) = result.describe_convergence() {
            self.log(Severity::Info, convergence);
        }
        Ok(result)
    }

    /// Returns the fit of `group` within `resolved`, and the last season of its games.
    fn fit_group(
        &self,
        request: &FitRequest,
        group: &PossessionGroup,
        resolved: &ResolvedSelection,
        players: &PlayerRegistry,
    ) -> Result<(DescribedFit, Season)> {
        let resolved = self.resolve_group(group, resolved)?;
        let fitting = &request.fitting;
        let configured = self.create_model(&fitting.model)?;
        let mut configured =
            self.attach_prior(configured, fitting.prior.as_ref(), &resolved, players)?;
        configured.filter = (!group.filter.is_unrestricted()).then(|| group.filter.clone());
        let options = FitOptions {
            seed: fitting.seed,
            target: request.target,
            uncertainty: if request.needs_draws {
                UncertaintyOutput::Draws
            } else {
                UncertaintyOutput::Marginal
            },
        };
        let mut described = self.fit_selection(&resolved, &configured, players, options)?;
        if !group.filter.opponents.is_empty() {
            let games = resolved.load_games(Projection::STINTS)?;
            hide_opposing_players(&mut described.fit, &group.filter.opponents, &games);
        }
        Ok((described, resolved.seasons.last))
    }

    /// Restricts `resolved` to the season and the season type of `group`.
    fn resolve_group(
        &self,
        group: &PossessionGroup,
        resolved: &ResolvedSelection,
    ) -> Result<ResolvedSelection> {
        if group.season.is_none() && group.season_type.is_none() {
            return Ok(resolved.clone());
        }
        let season_type = match group.season_type {
            None => resolved.selection.season_type_filter(),
            Some(SeasonType::Regular) => SeasonTypeFilter::Regular,
            Some(SeasonType::Playoffs) => SeasonTypeFilter::Playoffs,
            Some(season_type) => return Err(DataError::TooFewGames { season_type }.into()),
        };
        let selection = Selection {
            seasons: Some(
                group
                    .season
                    .map_or(resolved.requested_seasons, SeasonRange::from_season),
            ),
            ..resolved.selection.with_season_type(season_type)
        };
        let store = Self {
            snapshot: Some(resolved.reader.store_reader.clone()),
            ..self.clone()
        };
        ResolvedSelection::resolve(&store, &selection, DefaultSeasons::Latest)
    }
}

/// Clears the exposure of the players of `opponents`, so that they are not listed: they are in
/// `fit` only as controls. A traded player is listed with the team for which he faced them.
fn hide_opposing_players(fit: &mut Fit, opponents: &[Team], games: &[Game]) {
    let mut teams_by_player = FxHashMap::default();
    for game in games {
        for side in Side::BOTH {
            let team = game.header.teams[side];
            let opponent = game.header.teams[side.opposite()];
            if opponents.contains(&opponent) && !opponents.contains(&team) {
                teams_by_player.extend(
                    game.collect_player_ids(side)
                        .into_iter()
                        .map(|id| (id, team)),
                );
            }
        }
    }
    for rating in &mut fit.ratings {
        match teams_by_player.get(&rating.id) {
            Some(&team) => rating.exposure.team = Some(team),
            None => rating.exposure = Exposure::default(),
        }
    }
}

/// Creates the parent directory of `path`, so that an invalid path fails before the fit runs.
fn prepare_draws_path(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Err(Error::DrawsPathIsDirectory { path: path.into() });
    }
    path.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .map_err(|cause| Error::from_io(path, cause))
}

fn write_draws(path: &Path, draws: &PosteriorDraws) -> Result<()> {
    onfloor_stints::encode_parquet(&build_draws_table(draws))
        .and_then(|bytes| onfloor_io::write_atomically(path, &bytes))
        .map_err(|cause| Error::from_io(path, cause))
}
