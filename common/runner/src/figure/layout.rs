//! Turns a figure into lines, dots and text at fixed places, the same for SVG and PNG.
//!
//! Lengths are in the pixels of the SVG, with y down. The panel grows to hold its headings and
//! its legend, so nothing has to cover the plot.

use super::axis::{self, Axis};
use super::curve::{self, Point};
use super::{COLOURS, Figure, Series, font};

pub const WIDTH: f64 = 840.0;
const PLOT_HEIGHT: f64 = 320.0;
const MARGIN: f64 = 16.0;
const TEXT: f64 = 13.0;
const LINE: f64 = 17.0;
const LEVEL_ROOM: f64 = 120.0;
/// Curves beyond this many are counted in the legend, not listed.
const LEGEND_ENTRIES: usize = 120;

type Colour = [u8; 3];
const INK: Colour = [25, 25, 25];
const GREY: Colour = [85, 85, 85];
const GRID: Colour = [222, 222, 222];
const FINE_GRID: Colour = [241, 241, 241];

/// Six patterns and seven colours have no common factor, so 42 styles pass before one repeats.
const DASHES: [&[f64]; super::DASH_PATTERNS] = [
    &[],
    &[9.0, 5.0],
    &[2.0, 4.0],
    &[11.0, 4.0, 2.0, 4.0],
    &[18.0, 6.0],
    &[9.0, 4.0, 2.0, 4.0, 2.0, 4.0],
];

pub enum Mark {
    Line { points: Vec<Point>, colour: Colour, width: f64 },
    Dot { at: Point, colour: Colour, radius: f64 },
    Text(Text),
}

pub struct Text {
    pub text: String,
    /// A point on the baseline, at the share `anchor` of the text's width: 0, 0.5 or 1.
    pub at: Point,
    pub anchor: f64,
    pub size: f64,
    pub colour: Colour,
    /// Whether it reads from the bottom up.
    pub turned: bool,
}

#[derive(Default)]
pub struct Panel {
    pub marks: Vec<Mark>,
    pub height: f64,
    /// The edges of the plot.
    left: f64,
    right: f64,
    top: f64,
}

fn wrap(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    font::wrap(text, room, most, |text| font::width(text, size))
}

fn widest<'a>(lines: impl IntoIterator<Item = &'a String>) -> f64 {
    lines.into_iter().map(|line| font::width(line, TEXT)).fold(0.0, f64::max)
}

fn colour_of(series: &Series) -> Colour {
    let colour = COLOURS[series.style % COLOURS.len()];
    if series.faint { colour.map(|part| 255 - (255 - part) / 5 * 2) } else { colour }
}

/// Lays out panels to be stacked. Their plots line up, so that they can be read against each other.
pub fn panels(figures: &[Figure]) -> Vec<Panel> {
    let axes: Vec<_> = figures.iter().map(|figure| axis::axes(figure, 8, 7)).collect();
    let y_labels: Vec<_> = axes.iter().map(|[_, y]| wrap(&y.label, TEXT, PLOT_HEIGHT, 3)).collect();
    let label_lines = y_labels.iter().map(Vec::len).max().unwrap_or(0);
    let tick_room = widest(axes.iter().flat_map(|[_, y]| &y.ticks).map(|tick| &tick.1));
    let left = MARGIN + label_lines as f64 * LINE + tick_room + 16.0;
    let levels = figures.iter().flat_map(|figure| &figure.levels);
    let level_lines: Vec<_> =
        levels.flat_map(|level| wrap(&level.1, TEXT, LEVEL_ROOM, 3)).collect();
    let right = WIDTH - MARGIN - (widest(&level_lines) + 8.0).max(20.0);
    let mut panels = Vec::new();
    for ((figure, axes), y_label) in figures.iter().zip(&axes).zip(y_labels) {
        let (left, right) = (left.round(), right.round());
        let mut panel = Panel { left, right, height: MARGIN, ..Panel::default() };
        panel.paragraph(&figure.title, 17.0, INK, 2, 0.0);
        panel.paragraph(&figure.subtitle, 12.0, GREY, 5, 0.0);
        panel.top = panel.height.round() + 12.0;
        panel.height = panel.top + PLOT_HEIGHT + 24.0;
        panel.grid(axes);
        let ticks = widest(axes[1].ticks.iter().map(|tick| &tick.1));
        let first = left - ticks - 16.0 - y_label.len() as f64 * LINE + TEXT;
        for (row, text) in y_label.into_iter().enumerate() {
            let at = [first + row as f64 * LINE, panel.top + PLOT_HEIGHT / 2.0];
            let label = Text { text, at, anchor: 0.5, size: TEXT, colour: INK, turned: true };
            panel.marks.push(Mark::Text(label));
        }
        panel.paragraph(&axes[0].label, TEXT, INK, 2, 0.5);
        panel.levels(&figure.levels, &axes[1]);
        panel.curves(figure, axes);
        panel.legend(&figure.series);
        panel.height = 2.0 * ((panel.height + MARGIN) / 2.0).ceil();
        panels.push(panel);
    }
    panels
}

impl Panel {
    /// From the unit square to the page.
    fn at(&self, [x, y]: Point) -> Point {
        [self.left + x * (self.right - self.left), self.top + (1.0 - y) * PLOT_HEIGHT]
    }

    fn line(&mut self, points: &[Point], colour: Colour, width: f64, pattern: &[f64]) {
        for points in curve::dashes(points, pattern) {
            self.marks.push(Mark::Line { points, colour, width });
        }
    }

    fn text(&mut self, text: String, at: Point, anchor: f64, size: f64, colour: Colour) {
        self.marks.push(Mark::Text(Text { text, at, anchor, size, colour, turned: false }));
    }

    fn cross(&mut self, [x, y]: Point, colour: Colour) {
        for slope in [-5.5, 5.5] {
            self.line(&[[x - 5.5, y - slope], [x + 5.5, y + slope]], colour, 2.5, &[]);
        }
    }

    /// Adds text as wide as the plot to the bottom of the panel.
    fn paragraph(&mut self, text: &str, size: f64, colour: Colour, most: usize, anchor: f64) {
        for line in wrap(text, size, self.right - self.left, most) {
            self.height += 1.4 * size;
            let at = [self.at([anchor, 0.0])[0], self.height - 0.4 * size];
            self.text(line, at, anchor, size, colour);
        }
    }

    fn grid(&mut self, axes: &[Axis; 2]) {
        for colour in [FINE_GRID, GRID] {
            for (direction, axis) in axes.iter().enumerate() {
                let major = || axis.ticks.iter().map(|tick| tick.0).collect();
                let values = if colour == GRID { major() } else { axis.minor_ticks() };
                for share in values.into_iter().filter_map(|value| axis.place(value)) {
                    let end = |along| if direction == 0 { [share, along] } else { [along, share] };
                    self.line(&[self.at(end(0.0)), self.at(end(1.0))], colour, 1.0, &[]);
                }
            }
        }
        let mut free_from = 0.0;
        for (value, label) in &axes[0].ticks {
            let [x, y] = self.at([axes[0].place(*value).unwrap_or(0.0), 0.0]);
            self.line(&[[x, y], [x, y + 4.0]], GREY, 1.0, &[]);
            let half = font::width(label, TEXT) / 2.0;
            if x - half >= free_from {
                self.text(label.replace('-', "−"), [x, y + 19.0], 0.5, TEXT, INK);
                free_from = x + half + 6.0;
            }
        }
        for (value, label) in &axes[1].ticks {
            let [x, y] = self.at([0.0, axes[1].place(*value).unwrap_or(0.0)]);
            self.line(&[[x - 4.0, y], [x, y]], GREY, 1.0, &[]);
            self.text(label.replace('-', "−"), [x - 8.0, y + 4.5], 1.0, TEXT, INK);
        }
        let frame = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]];
        self.line(&frame.map(|corner| self.at(corner)), GREY, 1.0, &[]);
    }

    /// Each level's label stands in the right margin, below any label that it would touch.
    fn levels(&mut self, levels: &[(f64, String)], axis: &Axis) {
        let placed = levels.iter().filter_map(|(value, label)| Some((axis.place(*value)?, label)));
        let mut placed: Vec<_> = placed.collect();
        placed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut baseline = 0.0_f64;
        for (share, label) in placed {
            let [x, y] = self.at([1.0, share]);
            self.line(&[[self.left, y], [x, y]], INK, 1.0, &[5.0, 3.0]);
            for line in wrap(label, TEXT, LEVEL_ROOM, 3) {
                baseline = (baseline + LINE - 2.0).max(y + 4.5);
                self.text(line, [x + 8.0, baseline], 0.0, TEXT, INK);
            }
            baseline += 6.0;
        }
        self.height = self.height.max(baseline);
    }

    fn curves(&mut self, figure: &Figure, axes: &[Axis; 2]) {
        let mut in_order: Vec<&Series> = figure.series.iter().collect();
        in_order.sort_by_key(|series| !series.faint);
        let before = self.marks.len();
        let mut crosses = Vec::new();
        for series in in_order {
            let curve = curve::trace(series, axes, self.right - self.left);
            let colour = colour_of(series);
            for line in curve.lines {
                let points: Vec<Point> = line.into_iter().map(|point| self.at(point)).collect();
                let length: f64 = points.windows(2).map(|p| curve::distance(p[0], p[1])).sum();
                if let [at] = points[..] {
                    self.marks.push(Mark::Dot { at, colour, radius: 2.0 });
                } else if length > 30.0 * WIDTH {
                    // So dense a curve is a band of colour, in which dashes would only be noise.
                    self.line(&points, colour, 1.0, &[]);
                } else {
                    self.line(&points, colour, 1.75, DASHES[series.style % DASHES.len()]);
                }
            }
            for marker in curve.markers {
                self.marks.push(Mark::Dot { at: self.at(marker), colour, radius: 3.5 });
            }
            crosses.extend(curve.cross.map(|point| (self.at(point), colour)));
        }
        if self.marks.len() == before {
            self.text(nothing_to_plot(figure).into(), self.at([0.5, 0.53]), 0.5, TEXT, GREY);
        }
        for (at, colour) in crosses {
            self.cross(at, colour);
        }
    }

    /// Lists the curves under the plot, in as many columns as their names allow.
    fn legend(&mut self, all: &[Series]) {
        const SAMPLE: f64 = 44.0;
        let room = WIDTH - MARGIN - self.left;
        let named: Vec<_> = all.iter().filter(|series| !series.name.trim().is_empty()).collect();
        let listed = &named[..named.len().min(LEGEND_ENTRIES)];
        let names: Vec<_> =
            listed.iter().map(|series| wrap(&series.name, TEXT, room - SAMPLE - 24.0, 3)).collect();
        let column = widest(names.iter().flatten()) + SAMPLE + 24.0;
        let columns = ((room / column) as usize).max(1);
        self.height += 6.0;
        for (row, names) in listed.chunks(columns).zip(names.chunks(columns)) {
            let y = self.height + LINE / 2.0;
            for (index, (series, name)) in row.iter().zip(names).enumerate() {
                let (x, colour) = (self.left + index as f64 * column, colour_of(series));
                let pattern = DASHES[series.style % DASHES.len()];
                self.line(&[[x, y], [x + SAMPLE, y]], colour, 1.75, pattern);
                if series.markers {
                    self.marks.push(Mark::Dot { at: [x + SAMPLE / 2.0, y], colour, radius: 3.5 });
                }
                if series.exploded {
                    self.cross([x + SAMPLE - 5.0, y], colour);
                }
                for (line, text) in name.iter().enumerate() {
                    let at = [x + SAMPLE + 8.0, y + 4.5 + line as f64 * LINE];
                    self.text(text.clone(), at, 0.0, TEXT, INK);
                }
            }
            self.height += 2.0 + LINE * names.iter().map(Vec::len).max().unwrap_or(1) as f64;
        }
        if named.len() > listed.len() {
            let more = format!("and {} more", named.len() - listed.len());
            self.paragraph(&more, 12.0, GREY, 1, 0.0);
        }
        if all.iter().any(|series| series.exploded) {
            let note = "A cross marks a run that blew up, where it ends or leaves the plot.";
            self.paragraph(note, 12.0, GREY, 2, 0.0);
        }
    }
}

/// Why a plot is empty.
pub fn nothing_to_plot(figure: &Figure) -> &'static str {
    let mut points = figure.series.iter().flat_map(|series| &series.points);
    if points.any(|point| point.iter().all(|value| value.is_finite())) {
        "no value above zero to show on a log scale"
    } else {
        "no data"
    }
}
