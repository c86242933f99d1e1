//! The tables of a fit's summary, diagnostics and draws, and of the comparison of two players.

use onfloor_core::{PlayerId, PlayerRegistry};
use onfloor_model::{Estimate, Fit, PosteriorDraws};
use onfloor_render::{RecordBatch, TableBuilder};

use super::ratings::get_interval;

/// Builds the table of the summary statistics of `fit` and its worst convergence diagnostics.
pub fn build_summary_table(description: &str, fit: &Fit) -> RecordBatch {
    let mut rows = vec![(
        "players",
        Estimate::from_exact_value(fit.ratings.len() as f64),
    )];
    rows.extend(
        fit.statistics
            .iter()
            .map(|statistic| (statistic.name.as_str(), statistic.estimate)),
    );
    let draw_count = fit
        .traces
        .first()
        .map(|trace| trace.chains.iter().map(Vec::len).sum::<usize>());
    let iter_diagnostics = || fit.diagnostics.iter().map(|(_, diagnostics)| diagnostics);
    let max_r_hat = iter_diagnostics()
        .map(|diagnostics| diagnostics.r_hat)
        .reduce(f64::max);
    let min_ess_bulk = iter_diagnostics()
        .map(|diagnostics| diagnostics.ess_bulk)
        .reduce(f64::min);
    let min_ess_tail = iter_diagnostics()
        .map(|diagnostics| diagnostics.ess_tail)
        .reduce(f64::min);
    let max_brooks_gelman = iter_diagnostics()
        .map(|diagnostics| diagnostics.brooks_gelman)
        .reduce(f64::max);
    for (name, value) in [
        ("draws", draw_count.map(|count| count as f64)),
        ("largest_r_hat", max_r_hat),
        ("smallest_ess_bulk", min_ess_bulk),
        ("smallest_ess_tail", min_ess_tail),
        ("largest_brooks_gelman", max_brooks_gelman),
    ] {
        if let Some(value) = value {
            rows.push((name, Estimate::from_exact_value(value)));
        }
    }
    let caption = format!("{description}: the fit as a whole, with 95% intervals.");
    TableBuilder::with_caption(caption, &rows)
        .column("figure", |&(name, _)| name)
        .column("value", |(_, estimate)| estimate.mean)
        .contains_counts()
        .decimals(3)
        .column("low", |&(_, estimate)| {
            Some(get_interval(Some(estimate))?.low)
        })
        .decimals(3)
        .column("high", |&(_, estimate)| {
            Some(get_interval(Some(estimate))?.high)
        })
        .decimals(3)
        .build()
}

/// Builds the table of the convergence diagnostics of every sampled parameter of `fit`.
pub fn build_diagnostics_table(description: &str, fit: &Fit) -> RecordBatch {
    let caption = format!("{description}: convergence of every parameter.");
    TableBuilder::with_caption(caption, &fit.diagnostics)
        .column("parameter", |(parameter, _)| &parameter.name)
        .column("mean", |(parameter, _)| parameter.estimate.mean)
        .column("sd", |(parameter, _)| parameter.estimate.sd)
        .column("mcse", |(_, diagnostics)| diagnostics.mcse)
        .decimals(3)
        .column("r_hat", |(_, diagnostics)| diagnostics.r_hat)
        .decimals(3)
        .column("ess_bulk", |(_, diagnostics)| diagnostics.ess_bulk)
        .decimals(0)
        .column("ess_tail", |(_, diagnostics)| diagnostics.ess_tail)
        .decimals(0)
        .column("brooks_gelman", |(_, diagnostics)| {
            diagnostics.brooks_gelman
        })
        .decimals(3)
        .build()
}

/// Builds the table of MCMC `draws`: `chain`, `draw`, and a column for each parameter.
pub fn build_draws_table(draws: &PosteriorDraws) -> RecordBatch {
    let rows: Vec<_> = (0..draws.chain_count)
        .flat_map(|chain| (0..draws.chain_length).map(move |draw| (chain, draw)))
        .collect();
    let mut table = TableBuilder::new(&rows);
    table
        .column("chain", |&(chain, _)| chain as u32)
        .column("draw", |&(_, draw)| draw as u32);
    for (parameter, name) in draws.names.iter().enumerate() {
        table
            .column(name, |&(chain, draw)| {
                draws.get_value(chain, draw, parameter)
            })
            .high_cardinality();
    }
    table.build()
}

/// Builds the table of the joint draws of the net ratings, as one chain. Returns `None` if `fit` is
/// of a sampled model or has no joint draws.
pub fn build_joint_draws_table(fit: &Fit) -> Option<RecordBatch> {
    let draw_count = fit.joint_draws.draw_count;
    if draw_count == 0 || !fit.traces.is_empty() {
        return None;
    }
    let rows = Vec::from_iter(0..draw_count);
    let mut table = TableBuilder::new(&rows);
    table
        .column("chain", |_| 0_u32)
        .column("draw", |&draw| draw as u32);
    for (rating, draws) in fit
        .ratings
        .iter()
        .zip(fit.joint_draws.net.chunks(draw_count))
    {
        if rating.is_listed() && rating.net.is_some() {
            table.column(format!("net_{}", rating.id), |&draw| f64::from(draws[draw]));
        }
    }
    Some(table.build())
}

/// Builds the table of the probability that the net rating of `first_id` exceeds that of
/// `second_id`, from the joint draws of `fit`.
pub fn build_comparison_table(
    description: &str,
    fit: &Fit,
    players: &PlayerRegistry,
    first_id: PlayerId,
    second_id: PlayerId,
) -> RecordBatch {
    let difference = Estimate::from_draws(&fit.combine_draws([(first_id, 1.0), (second_id, -1.0)]));
    let get_net = |id| Some(fit.find_rating(id)?.net?.mean);
    let caption = format!(
        "{description}: the probability that the first player's net rating ({}) is the higher.",
        fit.unit.label()
    );
    TableBuilder::with_caption(caption, &[()])
        .column("player", |_| players.get_display_name(first_id))
        .column("net", |_| get_net(first_id))
        .column("other", |_| players.get_display_name(second_id))
        .column("other_net", |_| get_net(second_id))
        .column("difference", |_| {
            Some(get_net(first_id)? - get_net(second_id)?)
        })
        .column("difference_low", |_| difference.low)
        .column("difference_high", |_| difference.high)
        .column("probability", |_| {
            fit.compute_superiority_probability(first_id, second_id)
        })
        .decimals(3)
        .build()
}
