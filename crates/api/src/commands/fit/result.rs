//! The result of the command `fit`, and its tables.

use onfloor_core::{League, PlayerRegistry, Season};
use onfloor_model::Fit;
use onfloor_render::{RecordBatch, transform};

use crate::{
    breakdown::Breakdown,
    group::PossessionGroup,
    tables::{
        fit::{
            build_diagnostics_table, build_draws_table, build_joint_draws_table,
            build_summary_table,
        },
        ratings::{Listing, build_ratings_table},
    },
};

/// The fit of one group of a breakdown.
#[derive(Debug, Clone)]
pub(super) struct GroupFit {
    pub group: PossessionGroup,
    pub fit: Fit,
    pub last_season: Season,
}

/// The result of [`Store::fit`](crate::Store::fit): one fit for each group of the request.
#[derive(Debug, Clone)]
pub struct FitResult {
    /// Never empty.
    pub(super) group_fits: Vec<GroupFit>,
    pub(super) breakdown: Breakdown,
    pub(super) description: String,
    pub(super) players: PlayerRegistry,
    pub(super) league: &'static League,
}

impl FitResult {
    /// Returns a table with one row for each player that `listing` selects, best first.
    pub fn ratings(&self, listing: Listing) -> RecordBatch {
        self.concat_group_tables(|group_fit| {
            build_ratings_table(
                &self.description,
                &group_fit.fit,
                &self.players,
                self.league,
                group_fit.last_season,
                listing,
            )
        })
    }

    /// Returns a table of the hyperparameters, the home advantage, the prior of a new player and
    /// the worst convergence diagnostics.
    pub fn to_summary_table(&self) -> RecordBatch {
        self.concat_group_tables(|group_fit| build_summary_table(&self.description, &group_fit.fit))
    }

    /// Returns a table of the R-hat, effective sample sizes and Monte Carlo error of every sampled
    /// parameter.
    pub fn to_diagnostics_table(&self) -> RecordBatch {
        self.concat_group_tables(|group_fit| {
            build_diagnostics_table(&self.description, &group_fit.fit)
        })
    }

    /// Returns a table with `chain`, `draw` and a column for each parameter, or `None` if the draws
    /// were not retained. A model that is not sampled has one chain, of the net ratings.
    pub fn to_draws_table(&self) -> Option<RecordBatch> {
        if !self.breakdown.group_by.is_empty() {
            return None;
        }
        let fit = &self.group_fits[0].fit;
        fit.draws
            .as_ref()
            .map(build_draws_table)
            .or_else(|| build_joint_draws_table(fit))
    }

    /// Describes the convergence of the chains in one line, or returns `None` if there are none.
    pub fn describe_convergence(&self) -> Option<String> {
        let chains = &self.group_fits[0].fit.traces.first()?.chains;
        let mut max_r_hat = 0.0_f64;
        let mut min_ess = f64::INFINITY;
        for group_fit in &self.group_fits {
            if let Some((r_hat, ess)) = group_fit.fit.find_worst_diagnostics() {
                max_r_hat = max_r_hat.max(r_hat);
                min_ess = min_ess.min(ess);
            }
        }
        Some(format!(
            "{} chains of {} draws: largest R-hat {max_r_hat:.3}, smallest ESS {min_ess:.0}",
            chains.len(),
            chains[0].len(),
        ))
    }

    /// Builds each group's table with its key columns, and concatenates the rows.
    fn concat_group_tables(&self, build_table: impl Fn(&GroupFit) -> RecordBatch) -> RecordBatch {
        let mut tables: Vec<RecordBatch> = self
            .group_fits
            .iter()
            .map(|group_fit| {
                let table = build_table(group_fit);
                self.breakdown
                    .prepend_key_columns(&table, &vec![&group_fit.group; table.num_rows()])
            })
            .collect();
        if tables.len() > 1
            && let Some(table) = transform::concat_rows(&tables)
        {
            return table;
        }
        tables.swap_remove(0)
    }
}
