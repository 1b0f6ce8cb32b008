//! Drawing one live chart.

use crate::Theme;
use egui::{Color32, RichText, Stroke, Ui, Vec2};
use egui_plot::{Line, LineStyle, MarkerShape, Points};
use runner::numbers::{figures, short};

/// The dashes of each curve in turn, as a length; zero is solid.
pub const DASHES: [f32; 6] = [0.0, 9.0, 4.0, 14.0, 2.0, 6.0];

pub struct Curve {
    pub name: String,
    pub points: Vec<[f64; 2]>,
    pub colour: Color32,
    pub dash: f32,
    /// It ends in a cross, where it left the plot.
    pub exploded: bool,
}

pub struct Chart {
    pub x_label: String,
    pub y_label: String,
    pub curves: Vec<Curve>,
    pub legend: bool,
}

/// Draws a chart in `height` points. Returns the time that was clicked, to rewind to.
pub fn show(ui: &mut Ui, id: usize, chart: Chart, height: f32, theme: Theme) -> Option<f64> {
    let top = ui.cursor().top();
    if chart.legend {
        ui.horizontal_wrapped(|ui| {
            for curve in &chart.curves {
                let name: String = curve.name.chars().take(28).collect();
                key(ui, &name, curve.colour, curve.dash, theme);
            }
        });
    }
    let (height, against_time) =
        (height - (ui.cursor().top() - top) - 4.0, chart.x_label == "time (s)");
    if height < 50.0 || ui.available_width() < 110.0 * theme.scale {
        return None;
    }
    // Rounding noise is not worth a scale of its own.
    let values = || chart.curves.iter().flat_map(|curve| &curve.points).map(|point| point[1]);
    let (low, high) =
        (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max));
    let (middle, least) =
        if low <= high { ((low + high) / 2.0, (1e-4 * high.abs()).max(1e-13)) } else { (0.0, 1.0) };
    let tick = |mark: egui_plot::GridMark, _: &_| match (mark.value / mark.step_size).abs() < 1e-6 {
        true => "0".into(),
        false if mark.value.abs() < 1e-3 => {
            format!("{:e}", figures(mark.value, 4).parse().unwrap_or(mark.value))
        }
        false => figures(mark.value, 6),
    };
    let small = |text: &str| RichText::new(text).size(12.5 * theme.scale);
    let x_axis = egui_plot::AxisHints::new_x()
        .label(small(&chart.x_label))
        .formatter(tick)
        .label_spacing(30.0..=31.0);
    let y_axis = egui_plot::AxisHints::new_y()
        .label(small(&chart.y_label))
        .formatter(tick)
        .label_spacing(14.0..=15.0);
    let mut plot = fixed(egui_plot::Plot::new(id), theme)
        .height(height)
        .custom_x_axes(vec![x_axis])
        .custom_y_axes(vec![y_axis.min_thickness(50.0 * theme.scale)])
        .x_grid_spacer(move |input| marks(&input, 6.0))
        .y_grid_spacer(move |input| {
            marks(&input, f64::from(height / theme.scale / 34.0).clamp(2.5, 7.0))
        })
        .include_y(middle - least)
        .include_y(middle + least)
        .set_margin_fraction(Vec2::new(0.03, 0.09));
    if against_time {
        plot = plot.include_x(0.0).include_x(1.0).label_formatter(|hover| {
            let (egui_plot::HoverPosition::NearDataPoint { position, .. }
            | egui_plot::HoverPosition::Elsewhere { position }) = hover;
            Some(format!("{} at {} s\nclick to rewind", short(position.y), figures(position.x, 3)))
        });
    }
    let shown = plot.show(ui, |plot| {
        for curve in chart.curves {
            if let Some(&end) = curve.points.last().filter(|_| curve.exploded) {
                plot.points(
                    Points::new("", end).shape(MarkerShape::Cross).radius(7.0).color(curve.colour),
                );
            }
            let style = style(&curve.points, curve.dash, (high - low).max(least), theme);
            let points = if against_time {
                straighten(coarsen(curve.points), 0.002 * (high - low).max(least))
            } else {
                curve.points
            };
            plot.line(
                Line::new(curve.name, points)
                    .color(curve.colour)
                    .width(1.7 * theme.scale)
                    .style(style),
            );
        }
        plot.pointer_coordinate()
            .filter(|_| against_time && plot.response().clicked())
            .map(|at| at.x)
    });
    shown.inner
}

/// A plot that the mouse cannot pan or zoom.
pub fn fixed(plot: egui_plot::Plot, theme: Theme) -> egui_plot::Plot {
    plot.grid_color(theme.steel().gamma_multiply(0.6))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
}

/// Dashes of this length, unless the curve swings up and down a plot of this `span` so often that
/// they would be thousands of specks.
pub fn style(points: &[[f64; 2]], dash: f32, span: f64, theme: Theme) -> LineStyle {
    let travel: f64 = points.windows(2).map(|two| (two[1][1] - two[0][1]).abs()).sum();
    match dash > 0.0 && travel < 25.0 * span {
        true => LineStyle::Dashed { length: dash * theme.scale },
        false => LineStyle::Solid,
    }
}

/// The least of 1, 2 and 5 times a power of ten that divides `span` into at most `count` parts.
pub fn round_step(span: f64, count: f64) -> f64 {
    let decade = 10_f64.powf((span / count).log10().floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|k| k * decade);
    steps.into_iter().find(|step| span / step <= count).unwrap_or(decade)
}

/// About `count` grid lines, at round values.
fn marks(input: &egui_plot::GridInput, count: f64) -> Vec<egui_plot::GridMark> {
    let (low, high) = input.bounds;
    let step = round_step(high - low, count);
    let values = (0..12)
        .map(|k| ((low / step).ceil() + f64::from(k)) * step)
        .take_while(|&value| value <= high);
    values.map(|value| egui_plot::GridMark { value, step_size: step }).collect()
}

/// Keeps the least and greatest of every few points: a plot has only a few hundred columns.
fn coarsen(points: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    let group = points.len().div_ceil(300);
    if group <= 2 {
        return points;
    }
    let mut kept = vec![points[0]];
    for some in points.chunks(group) {
        let by_value = |a: &&[f64; 2], b: &&[f64; 2]| a[1].total_cmp(&b[1]);
        let (Some(&a), Some(&b)) = (some.iter().min_by(by_value), some.iter().max_by(by_value))
        else {
            continue;
        };
        kept.extend(if a[0] <= b[0] { [a, b] } else { [b, a] });
    }
    kept.extend(points.last());
    kept.dedup();
    kept
}

/// Drops the points of a level stretch. Dashes made of many tiny pieces come out ragged.
fn straighten(points: Vec<[f64; 2]>, unseen: f64) -> Vec<[f64; 2]> {
    let mut kept: Vec<[f64; 2]> = Vec::new();
    for point in points {
        match &mut kept[..] {
            [.., a, b] if (b[1] - a[1]).abs().max((point[1] - a[1]).abs()) <= unseen => *b = point,
            _ => kept.push(point),
        }
    }
    kept
}

/// One entry of a legend, which stands above its plot so that it never covers a curve.
pub fn key(ui: &mut Ui, name: &str, colour: Color32, dash: f32, theme: Theme) {
    let font = egui::FontId::proportional(12.5 * theme.scale);
    let text = ui.painter().layout_no_wrap(runner::printable(name), font, theme.ink());
    let length = 20.0 * theme.scale;
    let (place, _) =
        ui.allocate_exact_size(text.size() + Vec2::X * (length + 4.0), egui::Sense::hover());
    let ends = [place.left_center(), place.left_center() + Vec2::X * length];
    let dash = if dash > 0.0 { dash * theme.scale } else { length };
    let stroke = Stroke::new(2.0, colour);
    ui.painter().extend(egui::Shape::dashed_line(&ends, stroke, dash, 0.5 * dash.min(8.0)));
    ui.painter().galley(place.min + Vec2::X * (length + 4.0), text, theme.ink());
}
