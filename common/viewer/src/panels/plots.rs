//! The right panel: energy against time, the numerical error, a third plot, and the figures.

use crate::app::App;
use crate::{Plot, Theme};
use egui::{Color32, RichText, Stroke, Ui, Vec2};
use egui_plot::{Line, LineStyle, MarkerShape, Points};
use runner::numbers::{figures, percent, short};
use runner::{Channel, Thinned};

/// The dashes of each curve in turn, as a length; zero is solid.
const DASHES: [f32; 6] = [0.0, 9.0, 4.0, 14.0, 2.0, 6.0];

struct Curve {
    name: String,
    points: Vec<[f64; 2]>,
    colour: Color32,
    dash: f32,
    /// It ends in a cross, where it left the plot.
    exploded: bool,
}

struct Chart {
    x_label: String,
    y_label: String,
    curves: Vec<Curve>,
    legend: bool,
}

impl App {
    pub(crate) fn plots(&mut self, ui: &mut Ui) {
        egui::Panel::bottom("figures")
            .resizable(false)
            .frame(egui::Frame::new().inner_margin(4.0))
            .show(ui, |ui| self.figures(ui));
        let mut charts = vec![
            (self.energy_chart(), 1.5),
            (self.across_lanes(Channel::Error, "numerical error (J)", false), 1.0),
        ];
        charts.extend(self.third_chart().map(|chart| (chart, 1.15)));
        let mut shares: f32 = charts.iter().map(|chart| chart.1).sum();
        ui.add_space(4.0);
        for (k, (chart, share)) in charts.into_iter().enumerate() {
            let height = ui.available_height() * share / shares;
            shares -= share;
            if let Some(time) = show(ui, k, chart, height, self.theme) {
                self.end_drag();
                self.stage.rewind(time);
            }
        }
    }

    fn curve(&self, name: impl Into<String>, points: Vec<[f64; 2]>, style: usize) -> Curve {
        Curve {
            name: name.into(),
            points,
            colour: self.theme.series(style),
            dash: DASHES[style % 6],
            exploded: false,
        }
    }

    fn chart(y_label: impl Into<String>, curves: Vec<Curve>) -> Chart {
        Chart { x_label: "time (s)".into(), y_label: y_label.into(), curves, legend: true }
    }

    fn energy_chart(&self) -> Chart {
        if self.stage.session.lanes.len() > 1 {
            return self.across_lanes(Channel::Total, "total energy (J)", true);
        }
        let mut chart = self.across_lanes(Channel::Total, "energy (J)", true);
        let lane = &self.stage.session.lanes[0];
        let end =
            chart.curves.last().and_then(|total| total.points.last()).map_or(0.0, |point| point[0]);
        for (k, channel) in [Channel::Kinetic, Channel::Potential, Channel::Lost, Channel::Input]
            .into_iter()
            .enumerate()
        {
            if channel != Channel::Input || channel.of(&lane.run) != 0.0 {
                let mut points = lane.trace.points(channel);
                points.retain(|point| !lane.run.diverged() || point[0] < end);
                chart.curves.push(self.curve(channel.name(), points, k + 1));
            }
        }
        chart
    }

    /// One channel of every run, after that of the last run. A run that explodes is cut off at a
    /// few times the sane range, so that it does not flatten the rest.
    fn across_lanes(&self, channel: Channel, y_label: &str, legend: bool) -> Chart {
        let lanes = &self.stage.session.lanes;
        let own = lanes[0].run.accounts();
        let sane =
            own.initial.total().abs() + own.scale().min(1e3 * own.initial.total().abs().max(1.0));
        let end_of = |trace: &runner::Trace| {
            trace.points(Channel::Error).into_iter().find(|point| point[1].abs() > 5.0 * sane)
        };
        let cut = |trace: &runner::Trace, always: bool| {
            let (mut points, end) = (trace.points(channel), end_of(trace).filter(|_| always));
            if let Some([time, _]) = end {
                let leaves =
                    points.iter().position(|point| point[0] >= time).unwrap_or(points.len() - 1);
                points.truncate(leaves + 1);
                let most =
                    if channel == Channel::Drift { self.stage.room.size() } else { 6.0 * sane };
                points[leaves][1] = points[leaves][1].clamp(-most, most);
            }
            (points, end.is_some())
        };
        let mut curves = Vec::new();
        if let Some(trace) = &self.stage.last_run {
            let colour = self.theme.steel().gamma_multiply(0.55);
            curves.push(Curve { colour, ..self.curve("last run", cut(trace, true).0, 0) });
        }
        for (k, lane) in lanes.iter().enumerate() {
            let (points, exploded) = cut(&lane.trace, lanes.len() > 1 || lane.run.diverged());
            let name = if lanes.len() > 1 { self.lane_name(k) } else { channel.name().into() };
            curves.push(Curve { exploded, ..self.curve(name, points, k) });
        }
        Chart { legend, ..Self::chart(y_label, curves) }
    }

    fn third_chart(&self) -> Option<Chart> {
        let (probes, system) = (&self.stage.session.probes, self.stage.system());
        let who = self.stage.run().names().name(probes.watched);
        let several = |all: &[Thinned], names: &[&str]| {
            let curves = all
                .iter()
                .zip(names)
                .enumerate()
                .map(|(k, (curve, name))| self.curve(*name, curve.points(), k + 1));
            curves.filter(|curve| !curve.points.is_empty()).collect()
        };
        Some(match self.stage.look.plot {
            Plot::None => return None,
            Plot::Drift if system.rods.is_empty() && !system.beads.is_empty() => {
                self.across_lanes(Channel::Drift, "off the wire (m)", false)
            }
            Plot::Drift => self.across_lanes(Channel::Drift, "drift (m)", false),
            Plot::Momentum => {
                Self::chart("momentum (kg m/s)", several(&probes.momentum, &["x", "y", "z"]))
            }
            Plot::AngularMomentum => Self::chart(
                "angular mom. (kg m²/s)",
                several(&probes.angular_momentum, &["x", "y", "z"]),
            ),
            Plot::Lambda => Self::chart(
                "λ (N)",
                several(&probes.lambda, &[&format!("λ1 on {who}"), &format!("λ2 on {who}")]),
            ),
            Plot::Strain => {
                Self::chart("strain (%)", several(&probes.strain, &["mean", "greatest"]))
            }
            Plot::Phase => {
                // Along the axis on which the particle moves most.
                let motion: physics::Vec3 = probes.phase.iter().map(|[_, v]| v.abs()).sum();
                let (k, axis) = (motion.imax(), ["x", "y", "z"][motion.imax()]);
                let points = probes
                    .phase
                    .iter()
                    .map(|[x, v]| [x[k], v[k]])
                    .filter(|p| p[0].abs() + p[1].abs() < 1e15)
                    .collect();
                let curves = vec![Curve { dash: 0.0, ..self.curve("", points, 2) }];
                Chart {
                    x_label: format!("{axis} of {who} (m)"),
                    y_label: format!("v{axis} (m/s)"),
                    curves,
                    legend: false,
                }
            }
        })
    }

    fn figures(&self, ui: &mut Ui) {
        let (lanes, run) = (&self.stage.session.lanes, self.stage.run());
        let over = format!(
            "over {} s, zero at z = {} m",
            figures(run.time(), 3),
            short(run.system().world.zero_height)
        );
        let drift = |run: &runner::Run| {
            format!("{} m", figures(run.simulation().worst_constraint_error(), 2))
        };
        let cell = |ui: &mut Ui, text: RichText| drop(ui.add(egui::Label::new(text).truncate()));
        let width = ui.available_width();
        if lanes.len() > 1 {
            egui::Grid::new("variants")
                .min_row_height(0.0)
                .min_col_width(0.2 * width)
                .max_col_width(0.3 * width)
                .spacing([6.0, 1.0])
                .show(ui, |ui| {
                    ["", "variation", "error", "constraints"]
                        .into_iter()
                        .for_each(|name| cell(ui, RichText::new(name).weak()));
                    for (k, lane) in lanes.iter().enumerate() {
                        ui.end_row();
                        cell(ui, RichText::new(self.lane_name(k)).color(self.theme.series(k)));
                        let accounts = lane.run.accounts();
                        let cells = match lane.run.diverged() {
                            true => [
                                "diverged".into(),
                                format!("at {} s", figures(lane.run.time(), 3)),
                                String::new(),
                            ],
                            false => [
                                percent(accounts.variation()),
                                format!("{} J", figures(accounts.error(), 3)),
                                drift(&lane.run),
                            ],
                        };
                        cells.into_iter().for_each(|text| cell(ui, text.into()));
                    }
                });
            cell(ui, RichText::new(format!("Variation is {over}.")).weak());
        }
        let mut rows = Vec::new();
        if lanes.len() == 1 {
            rows.push((
                "variation".into(),
                format!("{} {over}", percent(run.accounts().variation())),
            ));
            rows.push((
                "numerical error".into(),
                format!("{} J", figures(run.accounts().error(), 3)),
            ));
            rows.push(("constraint error".into(), format!("{} at most", drift(run))));
        }
        rows.extend(self.tools.readouts(&self.stage));
        if run.system().cloth.is_some() {
            rows.push(("running".into(), format!("the {} path", run.simulation().path())));
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().interact_size.y = 0.0;
        for (name, value) in rows {
            ui.horizontal(|ui| {
                let start = ui.cursor().left();
                cell(ui, RichText::new(name).weak());
                ui.add_space((start + 104.0 * self.theme.scale - ui.cursor().left()).max(0.0));
                cell(ui, value.into());
            });
        }
    }
}

/// Draws a chart in `height` points. Returns the time that was clicked, to rewind to.
fn show(ui: &mut Ui, id: usize, chart: Chart, height: f32, theme: Theme) -> Option<f64> {
    let top = ui.cursor().top();
    if chart.legend {
        legend(ui, &chart.curves, theme);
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
    let mut plot = egui_plot::Plot::new(id)
        .height(height)
        .custom_x_axes(vec![x_axis])
        .custom_y_axes(vec![y_axis.min_thickness(50.0 * theme.scale)])
        .x_grid_spacer(move |input| marks(input, 6.0))
        .y_grid_spacer(move |input| {
            marks(input, f64::from(height / theme.scale / 34.0).clamp(2.5, 7.0))
        })
        .grid_color(theme.steel().gamma_multiply(0.6))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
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
            // Dashes on a curve that swings too fast to follow would be thousands of specks.
            let travel: f64 =
                curve.points.windows(2).map(|two| (two[1][1] - two[0][1]).abs()).sum();
            let dashed = curve.dash > 0.0 && travel < 25.0 * (high - low).max(least);
            let style = if dashed {
                LineStyle::Dashed { length: curve.dash * theme.scale }
            } else {
                LineStyle::Solid
            };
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

/// About `count` grid lines, at round values.
fn marks(input: egui_plot::GridInput, count: f64) -> Vec<egui_plot::GridMark> {
    let (low, high) = input.bounds;
    let decade = 10_f64.powf(((high - low) / count).log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|k| k * decade)
        .into_iter()
        .find(|step| (high - low) / step <= count)
        .unwrap_or(decade);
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

/// Above the plot, so that it never covers a curve.
fn legend(ui: &mut Ui, curves: &[Curve], theme: Theme) {
    ui.horizontal_wrapped(|ui| {
        for curve in curves {
            let name: String = curve.name.chars().take(28).collect();
            let text = ui.painter().layout_no_wrap(
                name,
                egui::FontId::proportional(12.5 * theme.scale),
                theme.ink(),
            );
            let length = 20.0 * theme.scale;
            let (place, _) = ui
                .allocate_exact_size(text.size() + Vec2::X * (length + 4.0), egui::Sense::hover());
            let (ends, stroke) = (
                [place.left_center(), place.left_center() + Vec2::X * length],
                Stroke::new(2.0, curve.colour),
            );
            let dash = if curve.dash > 0.0 { curve.dash * theme.scale } else { length };
            ui.painter().extend(egui::Shape::dashed_line(&ends, stroke, dash, 0.5 * dash.min(8.0)));
            ui.painter().galley(place.min + Vec2::X * (length + 4.0), text, theme.ink());
        }
    });
}
