//! The request of the `eval` command.

use std::{fmt, num::NonZeroU16, sync::Arc};

use onfloor_core::FieldRef;
use onfloor_eval::{Candidate, CandidateSource, EvaluationPlan, Protocol, RatingScale, SplitDate};
use onfloor_model::RosterMode;

use crate::{
    error::{EvalRequestError, Result},
    fitting::DEFAULT_SEED,
    selection::Selection,
    store::Store,
    suggestion::Suggestion,
    user_tables::UserTable,
};

/// The default number of days between the fits of a batch model under protocol `daily`.
pub const DEFAULT_REFIT_INTERVAL_DAYS: NonZeroU16 = NonZeroU16::new(14).unwrap();
/// The candidate name of the betting lines.
pub(super) const LINE_CANDIDATE: &str = "line";

/// A caller's model. It receives a read-only store that ends before the games to predict, and
/// returns a table of ratings. It is called on the thread that requested the evaluation.
#[derive(Clone)]
pub struct CustomModel(pub Arc<dyn Fn(Store) -> Result<UserTable> + Send + Sync>);

impl fmt::Debug for CustomModel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("CustomModel")
    }
}

/// The candidates, games and protocol of an evaluation.
#[derive(Debug, Clone)]
pub struct EvalRequest {
    /// The built-in models, as pairs of candidate name and model name.
    pub models: Vec<(String, String)>,
    /// The tables of external ratings, each with its candidate name.
    pub ratings: Vec<(String, UserTable)>,
    /// The caller's models, each with its candidate name.
    pub custom_models: Vec<(String, CustomModel)>,
    /// The games to predict. Models are fitted to earlier games of the same season type.
    pub selection: Selection,
    /// The protocol.
    pub protocol: Protocol,
    /// Under protocol `daily`, the roster information provided; by default [`RosterMode::Last`].
    pub rosters: Option<RosterMode>,
    /// Under protocol `daily`, a table of betting lines to score as the candidate `line`.
    pub lines: Option<UserTable>,
    /// Under protocol `daily`, the number of days between the fits of a batch or custom model; by
    /// default [`DEFAULT_REFIT_INTERVAL_DAYS`].
    pub refit_interval_days: Option<NonZeroU16>,
    /// The factors applied to candidates' ratings, by candidate name. The default is 1.
    pub scales: Vec<(String, RatingScale)>,
    /// The candidates whose ratings are also used for players with few possessions.
    pub rates_all_players: Vec<String>,
    /// Whether players with few possessions get the replacement rating for every candidate.
    pub replacement_for_all: bool,
    /// If set, each season is fitted up to this date, and its remainder is predicted.
    pub split: Option<SplitDate>,
    /// The candidate that differences are relative to. If no candidate has this name, the built-in
    /// model of that name is added.
    pub baseline: Option<String>,
    /// Whether to predict each lineup too, as [`crate::Evaluation::to_lineup_table`] requires.
    pub by_lineup: bool,
    /// The seed of the fits.
    pub seed: u64,
}

impl EvalRequest {
    /// Creates a request for `models` on the latest season, under protocol `known`, with the
    /// baseline `apm`.
    pub fn new(models: &[&str]) -> EvalRequest {
        EvalRequest {
            models: models
                .iter()
                .map(|&name| (name.into(), name.into()))
                .collect(),
            ratings: Vec::new(),
            custom_models: Vec::new(),
            selection: Selection::default(),
            protocol: Protocol::Known,
            rosters: None,
            lines: None,
            refit_interval_days: None,
            scales: Vec::new(),
            rates_all_players: Vec::new(),
            replacement_for_all: false,
            split: None,
            baseline: Some("apm".into()),
            by_lineup: false,
            seed: DEFAULT_SEED,
        }
    }

    /// Returns the protocol's default baseline: `apm`, or under protocol `daily` the betting lines.
    /// `None` selects the first candidate.
    pub fn select_default_baseline(&self) -> Option<String> {
        match self.protocol {
            Protocol::Daily => self.lines.as_ref().map(|_| LINE_CANDIDATE.into()),
            Protocol::Known | Protocol::All => Some("apm".into()),
        }
    }

    /// Returns the caption text that describes `plan`, which was built from this request.
    pub fn describe_plan(&self, plan: &EvaluationPlan) -> String {
        let training_data = match plan.daily.as_ref().map(|daily| daily.roster_mode) {
            Some(RosterMode::Last) => "each game from earlier days and each team's last roster",
            Some(RosterMode::Played) => "each game from earlier days and who played in it",
            None if plan.split.is_some() => "the rest of each from its start",
            None => "each from earlier seasons only",
        };
        let replacement_clause = if plan.replacement_for_all {
            ", with every little-used player at replacement level"
        } else {
            ""
        };
        format!(
            "Predicting {}, {training_data}, under protocol {}{replacement_clause}",
            self.selection.describe_games(plan.seasons),
            plan.protocol
        )
    }

    /// Rejects the fields that do not apply to the protocol.
    fn validate_protocol_fields(&self) -> Result<(), EvalRequestError> {
        let find_set_field = |fields: [(bool, FieldRef); 3]| {
            fields
                .into_iter()
                .find_map(|(is_set, field)| is_set.then_some(field))
        };
        let error = if self.protocol == Protocol::Daily {
            find_set_field([
                (self.split.is_some(), FieldRef::new("split")),
                (
                    self.replacement_for_all,
                    FieldRef::enabled("replacement_for_all"),
                ),
                (self.by_lineup, FieldRef::with_value("report", "lineups")),
            ])
            .map(|field| EvalRequestError::RequiresSeasonProtocol { field })
        } else {
            find_set_field([
                (self.rosters.is_some(), FieldRef::new("rosters")),
                (self.lines.is_some(), FieldRef::new("lines")),
                (self.refit_interval_days.is_some(), FieldRef::new("every")),
            ])
            .map(|field| EvalRequestError::RequiresDailyProtocol { field })
        };
        error.map_or(Ok(()), Err)
    }

    /// Validates the request, and returns the candidate name and model name of each built-in model.
    /// A baseline that is not among the candidates comes first.
    pub(super) fn resolve_built_in_models(&self) -> Result<Vec<(&str, &str)>, EvalRequestError> {
        self.validate_protocol_fields()?;
        let mut names: Vec<&str> = self.models.iter().map(|(name, _)| name.as_str()).collect();
        names.extend(self.ratings.iter().map(|(name, _)| name.as_str()));
        names.extend(self.custom_models.iter().map(|(name, _)| name.as_str()));
        names.extend(self.lines.as_ref().map(|_| LINE_CANDIDATE));
        if names.is_empty() {
            return Err(EvalRequestError::NoCandidates);
        }
        for (index, &name) in names.iter().enumerate() {
            if names[..index].contains(&name) {
                return Err(EvalRequestError::DuplicateCandidate { name: name.into() });
            }
        }
        let implicit_baseline = self
            .baseline
            .as_deref()
            .filter(|baseline| !names.contains(baseline));
        names.extend(implicit_baseline);
        for name in self
            .scales
            .iter()
            .map(|(name, _)| name)
            .chain(&self.rates_all_players)
        {
            if !names.contains(&name.as_str()) {
                return Err(EvalRequestError::UnknownCandidate {
                    name: name.clone(),
                    suggestion: Suggestion::find_closest(name, names),
                });
            }
        }
        let models = self
            .models
            .iter()
            .map(|(name, model)| (name.as_str(), model.as_str()));
        Ok(implicit_baseline
            .map(|name| (name, name))
            .into_iter()
            .chain(models)
            .collect())
    }

    /// Creates the candidate `name`, with the options that the request sets for it.
    pub(super) fn create_candidate(&self, name: &str, source: CandidateSource) -> Candidate {
        let scale = self
            .scales
            .iter()
            .rfind(|(candidate, _)| candidate == name)
            .map_or(RatingScale::Fixed(1.0), |&(_, scale)| scale);
        Candidate {
            name: name.into(),
            source,
            scale,
            rates_all_players: self
                .rates_all_players
                .iter()
                .any(|candidate| candidate == name),
        }
    }
}
