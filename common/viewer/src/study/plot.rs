//! A report's figure, drawn live. egui_plot's axes are linear, so a logarithmic one plots log₁₀.

use crate::Theme;
use crate::panels::chart::{DASHES, fixed, key, round_step, style};
use egui::{Color32, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, LineStyle, MarkerShape, Points};
use runner::figure::{COLOURS, Figure, Series};
use runner::numbers::figures;

fn colour(series: &Series) -> Color32 {
    let [red, green, blue] = COLOURS[series.style % COLOURS.len()];
    Color32::from_rgb(red, green, blue).gamma_multiply(if series.faint { 0.4 } else { 1.0 })
}

fn scaled(value: f64, log: bool) -> f64 {
    if log { value.log10() } else { value }
}

fn written(place: f64, log: bool, digits: usize) -> String {
    figures(if log { 10_f64.powf(place) } else { place }, digits)
}

/// About six grid lines, at round values.
fn marks(GridInput { bounds: (low, high), .. }: GridInput, log: bool) -> Vec<GridMark> {
    let step = round_step(high - low, 8.0);
    let step = if log { step.max(1.0) } else { step };
    let within: &[f64] = if log && high - low < 2.5 { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let whole = (0..12).map(|k| ((low / step).floor() + f64::from(k)) * step);
    let values = whole.flat_map(|value| within.iter().map(move |digit| value + digit.log10()));
    let shown = values.filter(|value| (low..=high).contains(value));
    shown.map(|value| GridMark { value, step_size: step }).collect()
}

/// The least and greatest of `values`, a little further apart.
fn range(values: impl Iterator<Item = f64>, log: bool) -> Option<[f64; 2]> {
    let ends = values.filter(|value| value.is_finite()).map(|value| [value; 2]);
    let [low, high] = ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    let least = if log { 0.35 - (high - low) / 2.0 } else { (1e-9 * high.abs()).max(1e-15) };
    let margin = (0.05 * (high - low)).max(least);
    Some([low - margin, high + margin])
}

pub fn show(ui: &mut Ui, figure: &Figure, theme: Theme) {
    let (x_log, y_log) = (figure.x_log, figure.y_log);
    let placed = |series: &Series| -> Vec<[f64; 2]> {
        let points = series.points.iter().map(|&[x, y]| [scaled(x, x_log), scaled(y, y_log)]);
        points.filter(|point| point.iter().all(|value| value.is_finite())).collect()
    };
    let curves: Vec<_> = figure.series.iter().map(|series| (series, placed(series))).collect();
    // Of a run that blew up, only the first point counts towards the range.
    let heights = curves.iter().flat_map(|(series, points)| {
        points.iter().take(if series.exploded { 1 } else { usize::MAX }).map(|point| point[1])
    });
    let levels = figure.levels.iter().map(|level| scaled(level.0, y_log));
    let xs = curves.iter().flat_map(|curve| &curve.1).map(|point| point[0]);
    let (Some([left, right]), Some([bottom, top])) =
        (range(xs, x_log), range(heights.chain(levels), y_log))
    else {
        ui.label("There is nothing to plot: every value is zero, or undefined.");
        return;
    };
    legend(ui, figure, theme);
    let axis = |hints: AxisHints<'static>, label: &str, log: bool| {
        let tick = move |mark: GridMark, _: &_| written(mark.value, log, if log { 2 } else { 11 });
        vec![hints.label(label.to_owned()).formatter(tick).label_spacing(1.0..=2.0)]
    };
    let plot = fixed(egui_plot::Plot::new("study"), theme)
        .height(250.0 * theme.scale)
        .custom_x_axes(axis(AxisHints::new_x(), &figure.x_label, x_log))
        .custom_y_axes(axis(
            AxisHints::new_y().min_thickness(60.0 * theme.scale),
            &figure.y_label,
            y_log,
        ))
        .x_grid_spacer(move |input| marks(input, x_log))
        .y_grid_spacer(move |input| marks(input, y_log))
        .label_formatter(move |hover| match hover {
            egui_plot::HoverPosition::NearDataPoint { position, .. } => Some(format!(
                "{} at {}",
                written(position.y, y_log, 4),
                written(position.x, x_log, 4)
            )),
            egui_plot::HoverPosition::Elsewhere { .. } => None,
        });
    plot.show(ui, |plot| {
        plot.set_plot_bounds(egui_plot::PlotBounds::from_min_max([left, bottom], [right, top]));
        for (level, _) in &figure.levels {
            let line = egui_plot::HLine::new("", scaled(*level, y_log));
            plot.hline(line.color(theme.ink()).style(LineStyle::dashed_dense()));
        }
        for (series, mut points) in curves {
            if let Some(k) = points.iter().position(|point| !(bottom..=top).contains(&point[1])) {
                // It leaves the plot here.
                let inset = 0.03 * (top - bottom);
                points.truncate(k + 1);
                points[k][1] = points[k][1].clamp(bottom + inset, top - inset);
            }
            let dots = |points: Vec<[f64; 2]>, size: f32| {
                Points::new("", points).radius(size * theme.scale).color(colour(series))
            };
            if series.markers {
                plot.points(dots(points.clone(), 3.0));
            }
            if let Some(&end) = points.last().filter(|_| series.exploded) {
                plot.points(dots(vec![end], 8.0).shape(MarkerShape::Cross));
            }
            let style = style(&points, DASHES[series.style % DASHES.len()], top - bottom, theme);
            plot.line(
                Line::new("", points).color(colour(series)).width(1.7 * theme.scale).style(style),
            );
        }
    });
}

/// Above the plot, so that it never covers a curve.
fn legend(ui: &mut Ui, figure: &Figure, theme: Theme) {
    const MOST: usize = 30;
    let named = figure.series.iter().filter(|series| !series.name.is_empty());
    let curves = named.map(|one| (&one.name, colour(one), DASHES[one.style % DASHES.len()]));
    let entries: Vec<_> =
        figure.levels.iter().map(|level| (&level.1, theme.ink(), 5.0)).chain(curves).collect();
    ui.horizontal_wrapped(|ui| {
        for &(name, colour, dash) in entries.iter().take(MOST) {
            key(ui, &name.chars().take(70).collect::<String>(), colour, dash, theme);
        }
        if entries.len() > MOST {
            ui.label(format!("and {} more", entries.len() - MOST));
        }
        if figure.series.iter().any(|series| series.exploded) {
            ui.label("× blew up");
        }
    });
}
