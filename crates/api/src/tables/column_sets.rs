//! Sets of columns that several tables share.

use onfloor_core::{Phase, Stat};
use onfloor_model::Estimate;
use onfloor_render::TableBuilder;
use onfloor_stats::StintTotals;

const FOUR_FACTOR_COLUMNS: [&str; 4] = ["efg_pct", "tov_pct", "oreb_pct", "ft_rate"];

/// Appends `minutes`, `possessions`, `offense`, `defense` and `net`.
pub(super) fn add_rating_columns<'a, R>(
    table: &mut TableBuilder<'a, R>,
    get_totals: impl Fn(&'a R) -> &'a StintTotals,
) {
    table
        .column("minutes", |row| get_totals(row).minutes())
        .decimals(0);
    table.column("possessions", |row| get_totals(row).possessions.offense);
    for phase in Phase::BOTH {
        table
            .column(phase.to_string(), |row| {
                get_totals(row).compute_rating(phase)
            })
            .decimals(1);
    }
    table
        .column("net", |row| get_totals(row).compute_net_rating())
        .decimals(1);
}

/// Appends the four factors and, hidden by default, the opponents' factors and the raw counts.
pub(super) fn add_four_factor_columns<'a, R>(
    table: &mut TableBuilder<'a, R>,
    get_totals: impl Fn(&'a R) -> &'a StintTotals,
) {
    let compute_factors = |row, phase| get_totals(row).compute_four_factors(phase);
    for (index, name) in FOUR_FACTOR_COLUMNS.into_iter().enumerate() {
        table
            .column(name, |row| compute_factors(row, Phase::Offense)[index])
            .decimals(1);
    }
    for (index, name) in FOUR_FACTOR_COLUMNS.into_iter().enumerate() {
        table
            .column(format!("opp_{name}"), |row| {
                compute_factors(row, Phase::Defense)[index]
            })
            .decimals(1)
            .hide_by_default();
    }
    table
        .column("opp_possessions", |row| get_totals(row).possessions.defense)
        .hide_by_default()
        .column("points", |row| get_totals(row).counts.offense[Stat::Points])
        .hide_by_default()
        .column("opp_points", |row| {
            get_totals(row).counts.defense[Stat::Points]
        })
        .hide_by_default();
}

/// Appends `{name}`, `{name}_low` and `{name}_high`.
pub(super) fn add_interval_columns<'a, R>(
    table: &mut TableBuilder<'a, R>,
    name: &str,
    get_estimate: impl Fn(&'a R) -> Estimate,
) {
    table
        .column(name, |row| get_estimate(row).mean)
        .decimals(1)
        .column(format!("{name}_low"), |row| get_estimate(row).low)
        .decimals(1)
        .column(format!("{name}_high"), |row| get_estimate(row).high)
        .decimals(1);
}

/// Appends `{name}_low` and `{name}_high`, hidden by default.
pub(super) fn add_hidden_bound_columns<'a, R>(
    table: &mut TableBuilder<'a, R>,
    name: &str,
    get_estimate: impl Fn(&'a R) -> Estimate,
) {
    table
        .column(format!("{name}_low"), |row| get_estimate(row).low)
        .decimals(1)
        .hide_by_default()
        .column(format!("{name}_high"), |row| get_estimate(row).high)
        .decimals(1)
        .hide_by_default();
}
