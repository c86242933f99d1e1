//! The rotation chart of one game: players' shifts above the running lead.

use onfloor_core::{Game, PlayerGame, PlayerRegistry, ScoringPlay, Shift, Side};
use plotters::{
    prelude::{Color, Rectangle},
    style::text_anchor::HPos,
};

use super::{
    canvas::{
        AxisSpec, BLUE, CartesianPlot, DrawResult, ORANGE, PRIMARY_COLOR, SECONDARY_COLOR,
        SEPARATOR_COLOR, SvgArea, compute_padded_range, create_text_style, draw_axes, draw_line,
        draw_text, render_chart,
    },
    chart::Chart,
};

const TITLE: &str = "Each bar is a spell on the floor: blue where that side won it, orange where \
    it lost, darker for a wider margin";
const CHART_WIDTH: u32 = 960;
const LEFT_MARGIN: u32 = 170;
const LEAD_PANEL_HEIGHT: u32 = 150;
/// The duration in minutes above which a shift's bar is wide enough for a label.
const MIN_LABELED_MINUTES: f64 = 1.6;

/// Draws each player's shifts in `game`, colored by their margin, above the home lead computed from
/// `scoring_plays`. Returns `None` if drawing fails.
pub fn draw_rotation(
    game: &Game,
    scoring_plays: &[ScoringPlay],
    players: &PlayerRegistry,
) -> Option<Chart> {
    let mut rows = [Side::Away, Side::Home]
        .map(|side| game.list_rotation(side))
        .concat();
    rows.retain(|player| player.seconds > 0.0);
    let shift_panel_height = 20 * rows.len() as u32 + 110;
    render_chart(
        TITLE,
        CHART_WIDTH,
        shift_panel_height + LEAD_PANEL_HEIGHT,
        |root_area| {
            let (shift_area, lead_area) = root_area.split_vertically(shift_panel_height);
            draw_shift_panel(root_area, &shift_area, game, &rows, players)?;
            draw_lead_panel(root_area, &lead_area, game, scoring_plays)
        },
    )
}

/// Returns the minutes from the opening tip to the end of `period`.
fn compute_end_minutes(game: &Game, period: u8) -> f64 {
    game.header.id.league().compute_game_seconds(period) / 60.0
}

/// Draws one row for each of `rows`, in which the away players precede the home players.
fn draw_shift_panel(
    root_area: &SvgArea<'_>,
    panel_area: &SvgArea<'_>,
    game: &Game,
    rows: &[&PlayerGame],
    players: &PlayerRegistry,
) -> DrawResult {
    let header = &game.header;
    let away_count = rows
        .iter()
        .filter(|player| player.side == Side::Away)
        .count();
    // The offsets leave room for each team's heading.
    let compute_row_y =
        |row_index: usize| -(row_index as f64) - if row_index < away_count { 1.0 } else { 3.0 };
    let min_y = compute_row_y(rows.len());
    let x_axis = AxisSpec::without_labels(0.0..compute_end_minutes(game, header.periods));
    let y_axis = AxisSpec::without_labels(min_y..0.7);
    let mut plot = draw_axes(panel_area, x_axis, y_axis, LEFT_MARGIN)?;

    let period_style = create_text_style(15, SECONDARY_COLOR, HPos::Center);
    for period in 1..=header.periods {
        let start_x = compute_end_minutes(game, period - 1);
        let end_x = compute_end_minutes(game, period);
        draw_line(&mut plot, [(end_x, 0.5), (end_x, min_y)], SEPARATOR_COLOR)?;
        let label = header.id.league().format_period(period);
        let anchor = ((start_x + end_x) / 2.0, 0.0);
        draw_text(root_area, &plot, &label, anchor, (0, 0), &period_style)?;
    }

    let heading_style = create_text_style(19, PRIMARY_COLOR, HPos::Right);
    for (side, first_row_index) in [(Side::Away, 0), (Side::Home, away_count)] {
        let heading = format!("{} {}", header.teams[side], header.score[side]);
        let anchor = (0.0, compute_row_y(first_row_index) + 1.0);
        draw_text(root_area, &plot, &heading, anchor, (-10, 0), &heading_style)?;
    }

    let name_style = create_text_style(15, SECONDARY_COLOR, HPos::Right);
    for (row_index, player) in rows.iter().enumerate() {
        let y = compute_row_y(row_index);
        let name = players.get_display_name(player.id);
        draw_text(root_area, &plot, &name, (0.0, y), (-10, 0), &name_style)?;
        for shift in game.compute_shifts(player) {
            draw_shift(root_area, &mut plot, shift, y)?;
        }
    }
    Ok(())
}

fn draw_shift(
    root_area: &SvgArea<'_>,
    plot: &mut CartesianPlot<'_, '_>,
    shift: Shift,
    y: f64,
) -> DrawResult {
    let start_x = shift.start_seconds / 60.0;
    let end_x = shift.end_seconds / 60.0;
    let (color, label) = match shift.margin {
        ..0 => (ORANGE, format!("−{}", shift.margin.abs())),
        0 => (SECONDARY_COLOR, "0".to_owned()),
        1.. => (BLUE, format!("+{}", shift.margin)),
    };
    let opacity = 0.22 + 0.04 * f64::from(shift.margin.abs().min(12));
    let corners = [(start_x, y + 0.42), (end_x, y - 0.42)];
    plot.draw_series([Rectangle::new(corners, color.mix(opacity).filled())])?;
    if end_x - start_x > MIN_LABELED_MINUTES {
        let style = create_text_style(13, PRIMARY_COLOR, HPos::Center);
        draw_text(
            root_area,
            plot,
            &label,
            ((start_x + end_x) / 2.0, y),
            (0, 1),
            &style,
        )?;
    }
    Ok(())
}

fn draw_lead_panel(
    root_area: &SvgArea<'_>,
    panel_area: &SvgArea<'_>,
    game: &Game,
    scoring_plays: &[ScoringPlay],
) -> DrawResult {
    let game_minutes = compute_end_minutes(game, game.header.periods);
    // The lead is a step function, so each scoring play adds two points at the same time.
    let mut points = vec![(0.0, 0.0)];
    let mut previous_lead = 0.0;
    for (seconds, lead) in game.header.id.league().compute_lead_timeline(scoring_plays) {
        let minutes = seconds / 60.0;
        let lead = f64::from(lead);
        points.extend([(minutes, previous_lead), (minutes, lead)]);
        previous_lead = lead;
    }
    points.push((game_minutes, previous_lead));

    let y_range = compute_padded_range(points.iter().map(|&(_, lead)| lead).chain([-5.0, 5.0]));
    let x_axis = AxisSpec::with_ticks(0.0..game_minutes, "Minutes played");
    let y_axis = AxisSpec::with_ticks(y_range, "");
    let mut plot = draw_axes(panel_area, x_axis, y_axis, LEFT_MARGIN)?;
    draw_line(
        &mut plot,
        [(0.0, 0.0), (game_minutes, 0.0)],
        SECONDARY_COLOR,
    )?;
    draw_line(&mut plot, points, PRIMARY_COLOR.stroke_width(2))?;
    let label = format!("{} lead", game.header.teams.home);
    let style = create_text_style(15, SECONDARY_COLOR, HPos::Right);
    draw_text(root_area, &plot, &label, (0.0, 0.0), (-50, 0), &style)
}
