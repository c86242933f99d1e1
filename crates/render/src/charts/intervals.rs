//! Charts with one labeled interval per row.

use arrow_array::RecordBatch;
use plotters::{
    prelude::{Circle, Color, RGBColor},
    style::text_anchor::HPos,
};

use super::{
    canvas::{
        AxisSpec, BLUE, ORANGE, PRIMARY_COLOR, SECONDARY_COLOR, compute_padded_range,
        create_text_style, draw_axes, draw_line, draw_text, render_chart,
    },
    chart::{CHARACTER_WIDTH, Chart},
    series::{IntervalEstimate, read_labeled_estimates},
};

/// Draws each `player` of `ratings` with the `net` rating and its interval. Returns `None` if one
/// of the columns `player`, `net`, `net_low` and `net_high` is missing.
pub fn draw_top_ratings(title: String, ratings: &RecordBatch) -> Option<Chart> {
    let rows = read_labeled_estimates(ratings, "player", "net")?;
    draw_intervals(title, "Net rating", &rows, 1.0)
}

/// Draws each `model` of `scores` with the `rmse_diff` value and its interval. Returns `None` if
/// one of the columns `model`, `rmse_diff`, `rmse_diff_low` and `rmse_diff_high` is missing.
pub fn draw_rmse_differences(title: String, scores: &RecordBatch) -> Option<Chart> {
    let rows = read_labeled_estimates(scores, "model", "rmse_diff")?;
    draw_intervals(title, "Difference in RMSE (lower is better)", &rows, -1.0)
}

/// Returns blue if the whole interval has the sign `favorable_sign`, orange if it has the opposite
/// sign, and gray if it includes zero.
fn select_color(estimate: IntervalEstimate, favorable_sign: f64) -> RGBColor {
    let bounds = [estimate.low, estimate.high].map(|bound| favorable_sign * bound);
    if bounds.iter().all(|&bound| bound > 0.0) {
        BLUE
    } else if bounds.iter().all(|&bound| bound < 0.0) {
        ORANGE
    } else {
        SECONDARY_COLOR
    }
}

/// Draws `rows` from top to bottom. `favorable_sign` is 1 if higher is better, and otherwise -1.
fn draw_intervals(
    title: String,
    axis_title: &str,
    rows: &[(String, IntervalEstimate)],
    favorable_sign: f64,
) -> Option<Chart> {
    let max_label_length = rows
        .iter()
        .map(|(label, _)| label.chars().count() as u32)
        .max()
        .unwrap_or(0);
    let left_margin = (CHARACTER_WIDTH * max_label_length + 14).clamp(84, 260);
    let width = 356 + left_margin;
    let height = 26 * rows.len() as u32 + 70;
    let bounds = rows
        .iter()
        .flat_map(|(_, estimate)| [estimate.low, estimate.high]);
    let x_range = compute_padded_range(bounds.chain([0.0]));
    let y_range = 0.4 - rows.len() as f64..0.6;
    let label_style = create_text_style(15, PRIMARY_COLOR, HPos::Right);
    render_chart(title, width, height, |area| {
        let x_axis = AxisSpec::with_ticks(x_range.clone(), axis_title);
        let y_axis = AxisSpec::without_labels(y_range.clone());
        let mut plot = draw_axes(area, x_axis, y_axis, left_margin)?;
        draw_line(
            &mut plot,
            [(0.0, y_range.start), (0.0, y_range.end)],
            SECONDARY_COLOR,
        )?;
        for (row_index, (label, estimate)) in rows.iter().enumerate() {
            let y = -(row_index as f64);
            let color = select_color(*estimate, favorable_sign);
            let endpoints = [(estimate.low, y), (estimate.high, y)];
            draw_line(&mut plot, endpoints, color.mix(0.4).stroke_width(5))?;
            plot.draw_series([Circle::new((estimate.mean, y), 4, color.filled())])?;
            draw_text(
                area,
                &plot,
                label,
                (x_range.start, y),
                (-6, 0),
                &label_style,
            )?;
        }
        Ok(())
    })
}
