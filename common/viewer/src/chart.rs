//! Drawing a figure in the window. egui_plot's axes are linear, so a logarithmic one plots log₁₀.

use crate::Theme;
use egui::{Align2, Color32, RichText, Stroke, Ui, Vec2};
use egui_plot::{AxisHints, GridInput, GridMark, HoverPosition, Line, LineStyle, Points};
use runner::figure::{DASHES, Figure, Series};
use runner::numbers::figures;
use std::cell::Cell;

pub const TIME: &str = "time (s)";

/// Whose figure it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// The running scene's plot of this number, whose time goes at least this far.
    Run(usize, f64),
    /// A study's.
    Report,
}

/// Draws `figure` and its legend in `height` points. Returns the time that was clicked.
pub fn show(ui: &mut Ui, figure: &Figure, from: Source, height: f32, theme: Theme) -> Option<f64> {
    let (top, live, scale) = (ui.cursor().top(), from != Source::Report, theme.scale);
    let (x_log, y_log, rewinds) = (figure.x_log, figure.y_log, live && figure.x_label == TIME);
    let (id, until) = if let Source::Run(k, until) = from { (Some(k), until) } else { (None, 0.0) };
    let pen = |series: &Series| {
        let [dash, gap] = DASHES[series.style % DASHES.len()];
        let dash = if figure.series.len() > 1 && gap > 0.0 { dash.max(3.5) as f32 } else { 0.0 };
        (
            Theme::series(series.style).gamma_multiply(if series.faint { 0.4 } else { 1.0 }),
            dash * scale,
        )
    };
    legend(ui, figure, pen, if live { 36 } else { 70 }, theme);
    let height = if live { height - (ui.cursor().top() - top) - 4.0 } else { height };
    if height < 50.0 || ui.available_width() < 110.0 * scale {
        return None;
    }
    let placed = |series: &Series| -> Vec<[f64; 2]> {
        let points = series.points.iter().map(|&[x, y]| [scaled(x, x_log), scaled(y, y_log)]);
        points.filter(|point| point.iter().all(|value| value.abs() < 1e150)).collect()
    };
    let curves: Vec<_> = figure.series.iter().map(|series| (series, placed(series))).collect();
    // Of a study's run that blew up, only the first point counts towards the range.
    let ys = curves.iter().flat_map(|(series, points)| {
        points.iter().take(if series.exploded && !live { 1 } else { usize::MAX }).map(|p| p[1])
    });
    let levels = figure.levels.iter().map(|level| scaled(level.0, y_log));
    let xs = curves.iter().flat_map(|curve| &curve.1).map(|point| point[0]);
    let noise = if live { 1e-4 } else { 1e-9 };
    let xs = range(xs.chain([0.0, until].into_iter().filter(|_| rewinds)), x_log, [0.03, noise]);
    let ys = range(ys.chain(levels), y_log, [0.09, noise]);
    let Some(([left, right], [low, high])) =
        xs.zip(ys).or(live.then_some(([0.0, 1.0], [-1.0, 1.0])))
    else {
        ui.label("There is nothing to plot: every value is zero, or undefined.");
        return None;
    };
    let axis = |hints: AxisHints<'static>, label: &str, log: bool| {
        let hints = hints.label(RichText::new(label).size(12.5 * scale)).label_spacing(1.0..=2.0);
        vec![hints.formatter(move |mark, _| tick(mark, log))]
    };
    let pointed = Cell::new(None);
    let tip = |hover: &HoverPosition| tip(hover, figure, pointed.get());
    let (across, up) = (ui.available_width() / scale / 62.0, height / scale / 34.0);
    let plot = egui_plot::Plot::new(id)
        .height(height)
        .grid_color(theme.steel().gamma_multiply(0.6))
        .show_crosshair(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .custom_x_axes(axis(AxisHints::new_x(), &figure.x_label, x_log))
        .custom_y_axes(axis(AxisHints::new_y().min_thickness(50.0 * scale), &figure.y_label, y_log))
        .x_grid_spacer(move |input| marks(input, across, x_log))
        .y_grid_spacer(move |input| marks(input, up, y_log))
        .label_formatter(tip);
    let shown = plot.show(ui, |plot| {
        plot.set_plot_bounds(egui_plot::PlotBounds::from_min_max([left, low], [right, high]));
        for (level, _) in &figure.levels {
            let line = egui_plot::HLine::new("", scaled(*level, y_log));
            plot.hline(line.color(theme.ink()).style(LineStyle::dashed_dense()));
        }
        for (series, mut points) in curves {
            let ((colour, length), span) = (pen(series), high - low);
            if let Some(k) = points.iter().position(|point| !(low..=high).contains(&point[1])) {
                points.truncate(k + 1); // it leaves the plot here
                points[k][1] = points[k][1].clamp(low + 0.03 * span, high - 0.03 * span);
            }
            let dots = |at: Vec<_>, size| {
                Points::new("", at).radius(size * scale).color(colour).allow_hover(false)
            };
            if series.scattered {
                plot.points(dots(points, 1.8));
                continue;
            }
            if series.markers {
                plot.points(dots(points.clone(), 3.0));
            }
            if let Some(&end) = points.last().filter(|_| series.exploded) {
                plot.points(dots(vec![end], 7.0).shape(egui_plot::MarkerShape::Cross));
            }
            // On a curve that swings up and down very often, dashes would be thousands of specks.
            let travel: f64 = points.windows(2).map(|two| (two[1][1] - two[0][1]).abs()).sum();
            let dashed = length > 0.0 && travel < 21.0 * span;
            let style = if dashed { LineStyle::Dashed { length } } else { LineStyle::Solid };
            let points = if rewinds { straighten(coarsen(points), 0.002 * span) } else { points };
            // A curve that has been cut off ends at a height that it never had.
            let line = Line::new(&series.name, points).allow_hover(!series.exploded);
            plot.line(line.color(colour).width(1.7 * scale).style(style));
        }
        for (k, (at, label)) in figure.moments.iter().enumerate() {
            plot.vline(
                egui_plot::VLine::new("", *at).color(theme.ink()).style(LineStyle::dotted_dense()),
            );
            let side =
                if *at < (left + right) / 2.0 { Align2::LEFT_TOP } else { Align2::RIGHT_TOP };
            let corner = [*at, high - (high - low) * 0.13 * (k % 3) as f64].into();
            let text = RichText::new(label).size(12.0 * scale).color(theme.ink());
            let text = text.background_color(theme.paper().gamma_multiply(0.85));
            plot.text(egui_plot::Text::new("", corner, text).anchor(side));
        }
        pointed.set(plot.pointer_coordinate().filter(|_| rewinds).map(|at| at.x));
        pointed.get().filter(|_| plot.response().clicked())
    });
    shown.inner
}

/// The nearest point of a curve, and the `time` under the pointer if a click would go there. On a
/// level stretch, which has points only at its ends, the two may be far apart.
fn tip(hover: &HoverPosition, figure: &Figure, time: Option<f64>) -> Option<String> {
    let number = |place: f64, log| figures(unscaled(place, log), 4);
    let click = time.map(|time| format!("click to look at t = {} s", number(time, false)));
    let HoverPosition::NearDataPoint { plot_name, position, .. } = hover else { return click };
    let name = if plot_name.is_empty() { &figure.y_label } else { *plot_name };
    let (x, y) = (number(position.x, figure.x_log), number(position.y, figure.y_log));
    Some(match click {
        Some(click) => format!("{name}: {y} at {x} s\n{click}"),
        None => format!("{name}: {y} at {x}"),
    })
}

fn scaled(value: f64, log: bool) -> f64 {
    if log { value.log10() } else { value }
}

fn unscaled(place: f64, log: bool) -> f64 {
    if log { 10_f64.powf(place) } else { place }
}

/// The least and greatest of `values`, each further out by `margin` of the span between them.
/// A span below `noise` of their size is rounding, and not worth a scale of its own.
fn range(
    values: impl Iterator<Item = f64>,
    log: bool,
    [margin, noise]: [f64; 2],
) -> Option<[f64; 2]> {
    let ends = values.filter(|value| value.is_finite()).map(|value| [value; 2]);
    let [low, high] = ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    let least = if log { 0.35 } else { (noise * high.abs()).max(1e-13) };
    let extra = (margin * (high - low)).max(least - (high - low) / 2.0);
    Some([low - extra, high + extra])
}

/// The least of 1, 2 and 5 times a power of ten that divides `span` into at most `count` parts.
pub fn round_step(span: f64, count: f64) -> f64 {
    let decade = 10_f64.powf((span / count).log10().floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|k| k * decade);
    steps.into_iter().find(|step| span / step <= count).unwrap_or(decade)
}

/// Grid lines at round values, where there is room for about `count`.
fn marks(GridInput { bounds: (low, high), .. }: GridInput, count: f32, log: bool) -> Vec<GridMark> {
    let step =
        round_step(high - low, count.clamp(2.5, 8.0).into()).max(if log { 1.0 } else { 0.0 });
    let within: &[f64] = if log && high - low < 2.5 { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let whole = (0..12).map(|k| ((low / step).floor() + f64::from(k)) * step);
    let values = whole.flat_map(|value| within.iter().map(move |digit| value + digit.log10()));
    let shown = values.filter(|value| (low..=high).contains(value));
    shown.map(|value| GridMark { value, step_size: step }).collect()
}

fn tick(mark: GridMark, log: bool) -> String {
    let text = figures(unscaled(mark.value, log), if log { 2 } else { 11 });
    let tiny = text.parse().ok().filter(|value: &f64| *value != 0.0 && value.abs() < 1e-3);
    tiny.map_or(text, |value| format!("{value:e}"))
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

/// It stands above the plot, so that it never covers a curve. Names are cut to `letters`.
fn legend(
    ui: &mut Ui,
    figure: &Figure,
    pen: impl Fn(&Series) -> (Color32, f32),
    letters: usize,
    theme: Theme,
) {
    const MOST: usize = 30;
    let levels = figure.levels.iter().map(|level| (&level.1, (theme.ink(), 5.0)));
    let mut entries: Vec<_> =
        levels.chain(figure.series.iter().map(|s| (&s.name, pen(s)))).collect();
    entries.retain(|entry| !entry.0.is_empty());
    if entries.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        let (font, length) = (egui::FontId::proportional(12.5 * theme.scale), 20.0 * theme.scale);
        for &(name, (colour, dash)) in entries.iter().take(MOST) {
            let name = runner::printable(name).chars().take(letters).collect();
            let text = ui.painter().layout_no_wrap(name, font.clone(), theme.ink());
            let place = ui.allocate_space(text.size() + Vec2::X * (length + 4.0)).1;
            let ends = [place.left_center(), place.left_center() + Vec2::X * length];
            let (stroke, dash) = (Stroke::new(2.0, colour), if dash > 0.0 { dash } else { length });
            ui.painter().extend(egui::Shape::dashed_line(&ends, stroke, dash, 0.5 * dash.min(8.0)));
            ui.painter().galley(place.min + Vec2::X * (length + 4.0), text, theme.ink());
        }
        if entries.len() > MOST {
            ui.label(format!("and {} more", entries.len() - MOST));
        }
        if figure.series.iter().any(|series| series.exploded) {
            ui.add(egui::Label::new("× diverged, or off the scale").extend());
        }
    });
}
