//! The `eval` command.

use std::{num::NonZeroU16, path::PathBuf};

use clap::Args;
use onfloor_api::{
    DEFAULT_SEED, EvalReport, EvalRequest, Protocol, RatingScale, RosterMode, SplitDate, Store,
    Team, UserTable,
};

use crate::{
    args::SelectionArgs,
    error::CliResult,
    output::TablePrinter,
    value_parsers::{create_enum_parser, create_eval_model_parser, parse_named_value},
};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  onfloor eval --models apm,hier,poisson --seasons 2014-15..2022-23
  onfloor eval --models forecast --protocol all --seasons 2016-17..2022-23 \
--ratings bpm=bpm.csv --scale bpm=earlier
  onfloor eval --models hier,forecast --protocol all --seasons 2022-23 --split 01-15
  onfloor eval --models hier --seasons 2022-23 --report lineups --team SAC
  onfloor eval --models forecast --protocol daily --seasons 2022-23 \
--rosters played --lines lines.csv")]
pub struct EvalCommand {
    /// The built-in models to score
    #[arg(long, alias = "model", value_delimiter = ',')]
    #[arg(value_parser = create_eval_model_parser())]
    #[arg(required_unless_present_any = ["ratings", "lines"])]
    models: Vec<String>,
    #[command(flatten)]
    selection: SelectionArgs,
    /// known: only lineups of players in the training data. all: every possession. daily: each
    /// game, from the days before it
    #[arg(long, default_value = "known", value_parser = create_enum_parser::<Protocol>())]
    protocol: Protocol,
    /// With --protocol daily. last: rosters from earlier games. played: the players who actually
    /// played [default: last]
    #[arg(long, value_parser = create_enum_parser::<RosterMode>())]
    rosters: Option<RosterMode>,
    /// With --protocol daily: betting lines to score, as game_id, home_spread and total
    #[arg(long, value_name = "FILE")]
    lines: Option<PathBuf>,
    /// With --protocol daily: the days between refits of batch models [default: 14]
    #[arg(long, value_name = "DAYS")]
    every: Option<NonZeroU16>,
    /// External ratings: a table of season or date, player_id or player, and net or offense and
    /// defense
    #[arg(long, value_name = "NAME=FILE", value_parser = parse_named_value::<PathBuf>)]
    ratings: Vec<(String, PathBuf)>,
    /// Multiply a model's or file's ratings by a number, or by `earlier`: the best factor on
    /// earlier seasons
    #[arg(long, value_name = "NAME=FACTOR", value_parser = parse_named_value::<RatingScale>)]
    scale: Vec<(String, RatingScale)>,
    /// Use this file's ratings for players under 500 possessions too
    #[arg(long, value_name = "NAME")]
    rates_everyone: Vec<String>,
    /// Rate players under 500 possessions at -2.0 in every model
    #[arg(long)]
    replacement_for_all: bool,
    /// Fit each season up to this date, and predict the rest of it
    #[arg(long, value_name = "MM-DD")]
    split: Option<SplitDate>,
    /// The baseline of score differences [default: apm; with --protocol daily, the line or else the
    /// first model]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// scores: errors by model and season. pairs: the difference between every two models. teams,
    /// lineups, games: predicted and actual values. calibration: with --protocol daily, home wins
    /// by predicted probability
    #[arg(long, default_value = "scores", value_parser = create_enum_parser::<EvalReport>())]
    report: EvalReport,
    /// Only this team, in the reports of teams and lineups
    #[arg(long)]
    team: Option<Team>,
    /// The random seed of the fits
    #[arg(long, default_value_t = DEFAULT_SEED, value_name = "N")]
    seed: u64,
}

impl EvalCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        let mut request = EvalRequest {
            rosters: self.rosters,
            lines: self.lines.map(UserTable::File),
            custom_models: Vec::new(),
            refit_interval_days: self.every,
            models: self
                .models
                .into_iter()
                .map(|name| (name.clone(), name))
                .collect(),
            ratings: self
                .ratings
                .into_iter()
                .map(|(name, path)| (name, UserTable::File(path)))
                .collect(),
            selection: self.selection.into(),
            protocol: self.protocol,
            scales: self.scale,
            rates_all_players: self.rates_everyone,
            replacement_for_all: self.replacement_for_all,
            split: self.split,
            baseline: None,
            by_lineup: false,
            seed: self.seed,
        };
        self.report.configure_request(&mut request, self.baseline)?;
        let evaluation = store.evaluate(&request)?;
        printer.print_table(&evaluation.build_report(self.report, self.team)?)
    }
}
