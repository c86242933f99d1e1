//! The chart of players' ratings over time.

use arrow_array::RecordBatch;
use onfloor_core::{Date, calendar::count_days_between};
use plotters::{
    prelude::{Color, Polygon, RGBColor},
    style::text_anchor::HPos,
};

use super::{
    canvas::{
        AxisSpec, BLUE, CartesianPlot, DrawResult, ORANGE, PRIMARY_COLOR, SECONDARY_COLOR,
        compute_padded_range, create_text_style, draw_axes, draw_line, draw_text, render_chart,
    },
    chart::Chart,
    series::{IntervalEstimate, read_estimates, read_labels},
};

/// One distinguishable color for each player. The length limits the number of players.
const SERIES_COLORS: [RGBColor; 6] = [
    BLUE,
    ORANGE,
    RGBColor(40, 130, 90),
    RGBColor(130, 70, 160),
    RGBColor(170, 130, 20),
    PRIMARY_COLOR,
];
/// The number of days between consecutive points at which a line is split into segments.
const MIN_GAP_DAYS: f64 = 45.0;
const MAX_DATE_TICKS: usize = 8;

struct PlayerSeries {
    player_id: String,
    name: String,
    /// Pairs of days since the chart's first date and net rating.
    points: Vec<(f64, IntervalEstimate)>,
}

/// Draws each player's `net` rating and its interval against `date`.
///
/// Returns `None` if `history` is empty, has more than six players or an invalid date, or is
/// missing one of the columns `date`, `player`, `net`, `net_low` and `net_high`.
pub fn draw_rating_history(title: String, history: &RecordBatch) -> Option<Chart> {
    let dates: Vec<Date> = read_labels(history, "date")?
        .iter()
        .map(|date| date.parse().ok())
        .collect::<Option<_>>()?;
    let first_date = *dates.iter().min()?;
    let last_date = *dates.iter().max()?;
    let all_series = group_by_player(history, &dates, first_date)?;
    let bounds = all_series
        .iter()
        .flat_map(|series| &series.points)
        .flat_map(|(_, rating)| [rating.low, rating.high]);
    let y_range = compute_padded_range(bounds.chain([0.0]));
    let day_count = count_days_between(first_date, last_date).max(1) as f64;

    render_chart(title, 760, 340, |area| {
        let x_axis = AxisSpec::without_labels(0.0..day_count);
        let y_axis = AxisSpec::with_ticks(y_range.clone(), "Net rating");
        let mut plot = draw_axes(area, x_axis, y_axis, 52)?;
        draw_line(&mut plot, [(0.0, 0.0), (day_count, 0.0)], SECONDARY_COLOR)?;
        for (index, (series, color)) in all_series.iter().zip(SERIES_COLORS).enumerate() {
            draw_player_series(&mut plot, series, color)?;
            let legend_offset = (8, 10 + 17 * index as i32);
            let style = create_text_style(16, color, HPos::Left);
            draw_text(
                area,
                &plot,
                &series.name,
                (0.0, y_range.end),
                legend_offset,
                &style,
            )?;
        }
        let tick_style = create_text_style(15, SECONDARY_COLOR, HPos::Center);
        for (date, label) in build_date_ticks(first_date, last_date) {
            let anchor = (count_days_between(first_date, date) as f64, y_range.start);
            draw_text(area, &plot, &label, anchor, (0, 14), &tick_style)?;
        }
        Ok(())
    })
}

/// Groups the rated rows of `history` by `player_id`, or by `player` if that column is missing.
fn group_by_player(
    history: &RecordBatch,
    dates: &[Date],
    first_date: Date,
) -> Option<Vec<PlayerSeries>> {
    let names = read_labels(history, "player")?;
    let player_ids = read_labels(history, "player_id").unwrap_or_else(|| names.clone());
    let mut all_series = Vec::<PlayerSeries>::new();
    for (row_index, rating) in read_estimates(history, "net")?.into_iter().enumerate() {
        let Some(rating) = rating else { continue };
        let point = (
            count_days_between(first_date, dates[row_index]) as f64,
            rating,
        );
        let player_id = &player_ids[row_index];
        if let Some(series) = all_series
            .iter_mut()
            .find(|series| series.player_id == *player_id)
        {
            series.points.push(point);
        } else if all_series.len() < SERIES_COLORS.len() {
            all_series.push(PlayerSeries {
                player_id: player_id.clone(),
                name: names[row_index].clone(),
                points: vec![point],
            });
        } else {
            return None;
        }
    }
    Some(all_series)
}

fn draw_player_series(
    plot: &mut CartesianPlot<'_, '_>,
    series: &PlayerSeries,
    color: RGBColor,
) -> DrawResult {
    for segment in series
        .points
        .chunk_by(|earlier, later| later.0 - earlier.0 < MIN_GAP_DAYS)
    {
        let upper_edge = segment.iter().map(|&(day, rating)| (day, rating.high));
        let lower_edge = segment.iter().rev().map(|&(day, rating)| (day, rating.low));
        let outline: Vec<_> = upper_edge.chain(lower_edge).collect();
        plot.draw_series([Polygon::new(outline, color.mix(0.1))])?;
        let means = segment.iter().map(|&(day, rating)| (day, rating.mean));
        draw_line(plot, means, color.stroke_width(2))?;
    }
    Ok(())
}

/// Returns labeled ticks on the first days of months. A range that covers fewer than three calendar
/// months also gets a tick on `first_date`, and its labels include the day.
fn build_date_ticks(first_date: Date, last_date: Date) -> Vec<(Date, String)> {
    let candidates: Vec<Date> = std::iter::successors(Some(first_date), |date| {
        date.last_of_month().tomorrow().ok()
    })
    .take_while(|&date| date <= last_date)
    .collect();
    let is_short_range = candidates.len() < 3;
    let label_format = if is_short_range { "%-d %b" } else { "%b %Y" };
    candidates
        .iter()
        .filter(|date| date.day() == 1 || is_short_range)
        .step_by(candidates.len().div_ceil(MAX_DATE_TICKS))
        .map(|&date| (date, date.strftime(label_format).to_string()))
        .collect()
}
