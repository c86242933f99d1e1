//! The drawing primitives that all charts share: colors, axes, lines, points and text.

use std::{io, ops::Range};

use plotters::{
    coord::{Shift, types::RangedCoordf64},
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::chart::Chart;

pub(super) const PRIMARY_COLOR: RGBColor = RGBColor(28, 35, 43);
pub(super) const SECONDARY_COLOR: RGBColor = RGBColor(100, 110, 122);
pub(super) const SEPARATOR_COLOR: RGBColor = RGBColor(196, 201, 208);
const GRID_COLOR: RGBColor = RGBColor(230, 228, 222);
pub(super) const BLUE: RGBColor = RGBColor(31, 95, 168);
pub(super) const ORANGE: RGBColor = RGBColor(200, 80, 30);
const MAX_TICK_COUNT: usize = 7;

pub(super) type DrawResult<T = ()> = Result<T, DrawingAreaErrorKind<io::Error>>;
pub(super) type SvgArea<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type CartesianPlot<'a, 'b> =
    ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// The range and labels of one axis.
pub(super) struct AxisSpec<'a> {
    range: Range<f64>,
    title: &'a str,
    tick_count: usize,
}

impl<'a> AxisSpec<'a> {
    /// Creates an axis with tick labels and `title`, which may be empty.
    pub fn with_ticks(range: Range<f64>, title: &'a str) -> Self {
        Self {
            range,
            title,
            tick_count: MAX_TICK_COUNT,
        }
    }

    /// Creates an axis with no title and no tick labels.
    pub fn without_labels(range: Range<f64>) -> Self {
        Self {
            range,
            title: "",
            tick_count: 0,
        }
    }
}

/// Calls `draw` on a new canvas of `width` by `height` pixels. Returns `None` if drawing fails.
pub(super) fn render_chart(
    title: impl Into<String>,
    width: u32,
    height: u32,
    draw: impl FnOnce(&SvgArea<'_>) -> DrawResult,
) -> Option<Chart> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
    draw(&area).ok()?;
    area.present().ok()?;
    drop(area);
    Some(Chart {
        title: title.into(),
        svg,
        width,
        height,
    })
}

pub(super) fn create_text_style(size: u32, color: RGBColor, alignment: HPos) -> TextStyle<'static> {
    ("sans-serif", size)
        .into_font()
        .color(&color)
        .pos(Pos::new(alignment, VPos::Center))
}

/// Returns the range of the finite `values`, padded by 7% at each end. The result is never empty.
pub(super) fn compute_padded_range(values: impl IntoIterator<Item = f64>) -> Range<f64> {
    let mut min = f64::MAX;
    let mut max = f64::MIN;
    for value in values.into_iter().filter(|value| value.is_finite()) {
        min = min.min(value);
        max = max.max(value);
    }
    let padding = ((max - min) * 0.07).max(1e-3);
    if min <= max {
        min - padding..max + padding
    } else {
        0.0..1.0
    }
}

fn format_tick(value: &f64) -> String {
    // Adding zero converts -0 to 0.
    let rounded = (value * 1000.0).round() / 1000.0 + 0.0;
    rounded.to_string().replace('-', "−")
}

/// Draws the grid and axes in `area`, with `left_margin` pixels reserved for labels.
pub(super) fn draw_axes<'a, 'b>(
    area: &'a SvgArea<'b>,
    x_axis: AxisSpec<'_>,
    y_axis: AxisSpec<'_>,
    left_margin: u32,
) -> DrawResult<CartesianPlot<'a, 'b>> {
    let bottom_margin = if x_axis.title.is_empty() { 26 } else { 46 };
    let mut plot = ChartBuilder::on(area)
        .margin(8)
        .margin_right(18)
        .x_label_area_size(bottom_margin)
        .y_label_area_size(left_margin)
        .build_cartesian_2d(x_axis.range, y_axis.range)?;
    plot.configure_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID_COLOR)
        .axis_style(TRANSPARENT)
        .x_labels(x_axis.tick_count)
        .y_labels(y_axis.tick_count)
        .x_label_formatter(&format_tick)
        .y_label_formatter(&format_tick)
        .label_style(("sans-serif", 15).into_font().color(&SECONDARY_COLOR))
        .x_desc(x_axis.title)
        .y_desc(y_axis.title)
        .draw()?;
    Ok(plot)
}

/// Draws `text` at `pixel_offset` from `anchor`, a point in the coordinates of `plot`. The text may
/// lie outside the plot. `root_area` must be the whole canvas.
pub(super) fn draw_text(
    root_area: &SvgArea<'_>,
    plot: &CartesianPlot<'_, '_>,
    text: &str,
    anchor: (f64, f64),
    pixel_offset: (i32, i32),
    style: &TextStyle<'_>,
) -> DrawResult {
    let (x, y) = plot.backend_coord(&anchor);
    root_area.draw_text(text, style, (x + pixel_offset.0, y + pixel_offset.1))
}

pub(super) fn draw_line(
    plot: &mut CartesianPlot<'_, '_>,
    points: impl IntoIterator<Item = (f64, f64)>,
    style: impl Into<ShapeStyle>,
) -> DrawResult {
    plot.draw_series([PathElement::new(Vec::from_iter(points), style)])?;
    Ok(())
}
