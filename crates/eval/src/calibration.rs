//! The calibration of win probabilities.

use onfloor_model::Estimate;

use crate::outcomes::{GameOutcome, PredictionPair, SeasonPredictions};

const BIN_COUNT: usize = 10;

/// The games for which one candidate's home win probability is in one bin of width 0.1.
#[derive(Debug, Clone, PartialEq)]
pub struct CalibrationBin {
    /// The candidate's name.
    pub candidate: String,
    /// The lower edge of the bin.
    pub min_probability: f64,
    /// The number of games in the bin.
    pub game_count: usize,
    /// The mean home win probability, and the actual fraction of home wins.
    pub home_win_rate: PredictionPair,
    /// The lower bound of Wilson's 95% interval for the actual fraction.
    pub actual_low: f64,
    /// The upper bound of Wilson's 95% interval for the actual fraction.
    pub actual_high: f64,
}

/// Returns each candidate's nonempty bins, pooled over all seasons of `predictions`.
pub fn compute_calibration(predictions: &[SeasonPredictions]) -> Vec<CalibrationBin> {
    let mut bins = Vec::new();
    for seasons in predictions.chunk_by(|a, b| a.candidate == b.candidate) {
        let mut wins_by_bin: [Vec<PredictionPair>; BIN_COUNT] = Default::default();
        let games = seasons.iter().flat_map(|season| &season.games);
        for win in games.filter_map(GameOutcome::to_home_win_pair) {
            let index = (win.predicted * BIN_COUNT as f64) as usize;
            wins_by_bin[index.min(BIN_COUNT - 1)].push(win);
        }
        for (index, wins) in wins_by_bin.iter().enumerate() {
            if !wins.is_empty() {
                bins.push(summarize_bin(&seasons[0].candidate, index, wins));
            }
        }
    }
    bins
}

fn summarize_bin(candidate: &str, index: usize, wins: &[PredictionPair]) -> CalibrationBin {
    let game_count = wins.len();
    let home_win_count = wins.iter().filter(|win| win.actual > 0.0).count();
    let percentage = Estimate::from_proportion(home_win_count as u32, game_count as u32);
    CalibrationBin {
        candidate: candidate.into(),
        min_probability: index as f64 / BIN_COUNT as f64,
        game_count,
        home_win_rate: PredictionPair {
            predicted: wins.iter().map(|win| win.predicted).sum::<f64>() / game_count as f64,
            actual: home_win_count as f64 / game_count as f64,
        },
        actual_low: percentage.low / 100.0,
        actual_high: percentage.high / 100.0,
    }
}
