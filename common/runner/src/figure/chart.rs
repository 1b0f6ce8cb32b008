//! Draws figures as plotters' charts, the same for SVG and PNG.
//!
//! Lengths are in the pixels of the SVG. A panel grows to hold its headings and its legend, so
//! nothing has to cover the plot.

use super::axis::{self, Axis};
use super::curve::{self, Point};
use super::{COLOURS, DASHES, Figure, Series, font};
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::element::{DashedPathElement, MultiLineText};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub const WIDTH: f64 = 840.0;
const PLOT_HEIGHT: f64 = 320.0;
const MARGIN: f64 = 16.0;
/// The room under the plot for the ticks and the name of x.
const X_LABELS: f64 = 44.0;
const LEVEL_ROOM: f64 = 120.0;
/// The length of a legend's sample of a curve.
const SAMPLE: f64 = 44.0;
/// Curves beyond this many are counted in the legend, not listed.
const LEGEND_ENTRIES: usize = 120;

const TITLE: f64 = 17.0;
const TEXT: f64 = 13.0;
const SMALL: f64 = 12.0;
/// From line to line, as a share of the size of the text.
const LEADING: f64 = 1.25 * font::HEIGHT;

const INK: RGBColor = RGBColor(25, 25, 25);
const GREY: RGBColor = RGBColor(85, 85, 85);
const GRID: RGBColor = RGBColor(222, 222, 222);
const FINE_GRID: RGBColor = RGBColor(241, 241, 241);

pub type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

/// A figure, with its text broken into lines.
pub struct Panel<'a> {
    figure: &'a Figure,
    axes: [Axis; 2],
    /// The room on each side of the plot.
    sides: [f64; 2],
    title: Vec<String>,
    subtitle: Vec<String>,
    /// Each line of the legend. One that only goes on with a long name has no curve.
    legend: Vec<(String, Option<&'a Series>)>,
    columns: usize,
    footnotes: Vec<String>,
}

fn wrap(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    font::wrap(text, room, most, |text| font::width(text, size))
}

fn widest<'a>(lines: impl IntoIterator<Item = &'a String>) -> f64 {
    lines.into_iter().map(|line| font::width(line, TEXT)).fold(0.0, f64::max)
}

/// Panels to be stacked. Their plots line up, so that they can be read against each other.
pub fn panels(figures: &[Figure]) -> Vec<Panel<'_>> {
    let axes: Vec<_> = figures.iter().map(|figure| axis::axes(figure, 8, 7)).collect();
    let ticks = widest(axes.iter().flat_map(|[_, y]| &y.ticks).map(|tick| &tick.1));
    let levels = figures.iter().flat_map(|figure| &figure.levels);
    let levels: Vec<_> = levels.flat_map(|level| wrap(&level.1, TEXT, LEVEL_ROOM, 3)).collect();
    let sides = [MARGIN + ticks.round() + 34.0, MARGIN + (widest(&levels).round() + 8.0).max(20.0)];
    figures.iter().zip(axes).map(|(figure, axes)| Panel::new(figure, axes, sides)).collect()
}

impl<'a> Panel<'a> {
    fn new(figure: &'a Figure, axes: [Axis; 2], sides: [f64; 2]) -> Self {
        let (room, mut legend) = (WIDTH - MARGIN - sides[0], Vec::new());
        let named: Vec<_> =
            figure.series.iter().filter(|one| !one.name.trim().is_empty()).collect();
        for &series in named.iter().take(LEGEND_ENTRIES) {
            let lines = wrap(&series.name, TEXT, room - SAMPLE - 24.0, 3).into_iter().enumerate();
            legend.extend(lines.map(|(k, line)| (line, (k == 0).then_some(series))));
        }
        let column = widest(legend.iter().map(|line| &line.0)) + SAMPLE + 24.0;
        let mut footnotes = Vec::new();
        if named.len() > LEGEND_ENTRIES {
            footnotes.push(format!("and {} more", named.len() - LEGEND_ENTRIES));
        }
        if figure.series.iter().any(|series| series.exploded) {
            footnotes.push("A cross marks where a run diverged, or went off the scale.".into());
        }
        let (title, subtitle) =
            (wrap(&figure.title, TITLE, room, 2), wrap(&figure.subtitle, SMALL, room, 5));
        let columns = ((room / column) as usize).max(1);
        Self { figure, axes, sides, title, subtitle, legend, columns, footnotes }
    }

    /// Where the subtitle, the plot, the legend and the footnotes begin, and where the panel ends.
    fn tops(&self) -> [f64; 5] {
        let lines = |count: usize, size: f64| (count as f64 * size * LEADING).round();
        let subtitle = MARGIN + lines(self.title.len(), TITLE);
        let plot = subtitle + lines(self.subtitle.len(), SMALL) + 8.0;
        let legend = plot + PLOT_HEIGHT + X_LABELS + 6.0;
        let footnotes = legend + lines(self.legend.len().div_ceil(self.columns), TEXT);
        [subtitle, plot, legend, footnotes, footnotes + lines(self.footnotes.len(), SMALL) + MARGIN]
    }

    /// An even number, so that a PNG can be halved.
    pub fn height(&self) -> f64 {
        2.0 * (self.tops()[4] / 2.0).ceil()
    }

    /// Fills `area`, which has `scale` units to a pixel.
    pub fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>, scale: f64) -> Drawn<B> {
        let ([subtitle, plot, legend, footnotes, _], [left, right]) = (self.tops(), self.sides);
        let page = Page { area, scale };
        page.lines(&self.title, [left, MARGIN], TITLE, INK)?;
        page.lines(&self.subtitle, [left, subtitle], SMALL, GREY)?;
        page.lines(&self.footnotes, [left, footnotes], SMALL, GREY)?;
        for (value, label) in &self.figure.levels {
            let Some(share) = self.axes[1].place(*value) else { continue };
            let at = [WIDTH - right + 8.0, plot + (1.0 - share) * PLOT_HEIGHT - TEXT / 2.0];
            page.lines(&wrap(label, TEXT, LEVEL_ROOM, 3), at, TEXT, INK)?;
        }
        self.plot(&page, plot)?;
        let (rows, room) = (self.legend.len().div_ceil(self.columns).max(1), WIDTH - MARGIN - left);
        for (k, column) in self.legend.chunks(rows).enumerate() {
            let width = room / self.columns as f64;
            page.legend(
                column,
                &page.part([left + k as f64 * width, legend], [width, footnotes - legend]),
            )?;
        }
        Ok(())
    }

    fn plot<B: DrawingBackend>(&self, page: &Page<B>, top: f64) -> Drawn<B> {
        let ([x, y], [left, right]) = (&self.axes, self.sides);
        let area = page.part([MARGIN, top], [WIDTH - MARGIN - right, PLOT_HEIGHT + X_LABELS]);
        let mut chart = ChartBuilder::on(&area)
            .x_label_area_size(page.units(X_LABELS))
            .y_label_area_size(page.units(left - MARGIN))
            .build_cartesian_2d(x, y)?;
        let (width, thin) = (WIDTH - left - right, page.units(1.0) as u32);
        chart
            .configure_mesh()
            .light_line_style(FINE_GRID.stroke_width(thin))
            .bold_line_style(GRID.stroke_width(thin))
            .axis_style(GREY.stroke_width(thin))
            .set_all_tick_mark_size(page.units(4.0))
            .label_style(page.font(TEXT, INK))
            .x_desc(wrap(&x.label, TEXT, width, 1).concat())
            .y_desc(wrap(&y.label, TEXT, PLOT_HEIGHT + 2.0 * MARGIN, 1).concat())
            .draw()?;
        chart.draw_series([Rectangle::new([(0.0, 0.0), (1.0, 1.0)], GREY.stroke_width(thin))])?;
        let pair = |[x, y]: Point| (x, y);
        let levels = self.figure.levels.iter().filter_map(|level| y.place(level.0));
        chart.draw_series(levels.map(|up| {
            page.dashed(vec![(0.0, up), (1.0, up)], [5.0, 3.0], INK.stroke_width(thin))
        }))?;
        for (k, (at, label)) in self.figure.moments.iter().enumerate() {
            let Some(across) = x.place(*at) else { continue };
            let line = vec![(across, 0.0), (across, 1.0)];
            chart.draw_series([page.dashed(line, [2.0, 3.0], INK.stroke_width(thin))])?;
            let side = if across < 0.5 { HPos::Left } else { HPos::Right };
            let style = page.font(SMALL, INK).pos(Pos::new(side, VPos::Top));
            let corner = (across + 0.005_f64.copysign(0.5 - across), 0.99 - 0.05 * (k % 3) as f64);
            let text = wrap(label, SMALL, width / 2.0, 1).concat();
            chart.draw_series([Text::new(text, corner, style)])?;
        }

        let mut in_order: Vec<&Series> = self.figure.series.iter().collect();
        in_order.sort_by_key(|series| !series.faint);
        let curves: Vec<_> =
            in_order.iter().map(|one| curve::trace(one, &self.axes, width)).collect();
        for (series, curve) in in_order.iter().zip(&curves) {
            let dot = |at: &Point, size| {
                Circle::new(pair(*at), page.units(size), colour(series).filled())
            };
            let lines = curve.lines.iter().map(|line| {
                let travel: f64 = line.windows(2).map(|two| (two[1][1] - two[0][1]).abs()).sum();
                // So dense a curve is a band of colour, in which dashes would only be noise.
                let (style, width) = if travel > 80.0 { (0, 1.0) } else { (series.style, 1.75) };
                let stroke = colour(series).stroke_width(page.units(width) as u32);
                page.dashed(
                    line.iter().copied().map(pair).collect(),
                    DASHES[style % DASHES.len()],
                    stroke,
                )
            });
            chart.draw_series(lines)?;
            let lone = curve.lines.iter().filter(|line| line.len() == 1);
            chart.draw_series(lone.map(|line| dot(&line[0], 2.0)))?;
            chart.draw_series(curve.markers.iter().map(|at| dot(at, 3.5)))?;
        }
        for (series, curve) in in_order.iter().zip(&curves) {
            chart.draw_series(curve.cross.map(|at| page.cross(pair(at), series)))?;
        }
        if curves.iter().all(|curve| curve.lines.is_empty()) {
            let style = page.font(TEXT, GREY).pos(Pos::new(HPos::Center, VPos::Center));
            chart.draw_series([Text::new(
                curve::nothing_to_plot(self.figure),
                (0.5, 0.53),
                style,
            )])?;
        }
        Ok(())
    }
}

fn colour(series: &Series) -> RGBColor {
    let colour = COLOURS[series.style % COLOURS.len()];
    let [red, green, blue] =
        if series.faint { colour.map(|part| 255 - (255 - part) / 5 * 2) } else { colour };
    RGBColor(red, green, blue)
}

/// plotters takes whole coordinates, so a panel is drawn with `scale` of them to a pixel.
struct Page<'a, B: DrawingBackend> {
    area: &'a DrawingArea<B, Shift>,
    scale: f64,
}

impl<B: DrawingBackend> Page<'_, B> {
    fn units(&self, pixels: f64) -> i32 {
        (pixels * self.scale).round() as i32
    }

    fn point(&self, [x, y]: Point) -> (i32, i32) {
        (self.units(x), self.units(y))
    }

    fn part(&self, corner: Point, size: Point) -> DrawingArea<B, Shift> {
        self.area.clone().shrink(self.point(corner), self.point(size))
    }

    fn font(&self, size: f64, colour: RGBColor) -> TextStyle<'static> {
        (font::family(), size * font::HEIGHT * self.scale).into_font().color(&colour)
    }

    fn lines(&self, lines: &[String], corner: Point, size: f64, colour: RGBColor) -> Drawn<B> {
        let mut text = MultiLineText::<_, &str>::new(self.point(corner), self.font(size, colour));
        lines.iter().for_each(|line| text.push_line(line.as_str()));
        self.area.draw(&text)
    }

    fn dashed<P: Clone>(
        &self,
        points: Vec<P>,
        [dash, gap]: [f64; 2],
        stroke: ShapeStyle,
    ) -> DashedPathElement<std::vec::IntoIter<P>, i32> {
        DashedPathElement::new(points, self.units(dash), self.units(gap), stroke)
    }

    fn cross<P>(&self, at: P, series: &Series) -> Cross<P, i32> {
        let ink = colour(series).mix(f64::from(series.exploded));
        Cross::new(at, self.units(5.5), ink.stroke_width(self.units(2.5) as u32))
    }

    /// One column of a legend. plotters draws a legend inside a chart, so it gets an empty one.
    fn legend(
        &self,
        lines: &[(String, Option<&Series>)],
        area: &DrawingArea<B, Shift>,
    ) -> Drawn<B> {
        let mut chart = ChartBuilder::on(area)
            .build_cartesian_2d::<RangedCoordf64, RangedCoordf64>(
                (0.0..1.0).into(),
                (0.0..1.0).into(),
            )?;
        for (line, series) in lines {
            let entry = chart.draw_series(None::<Pixel<(f64, f64)>>)?.label(line);
            let Some(series) = series else { continue };
            let along = |share: f64| self.point([share * SAMPLE, 0.0]);
            let stroke = colour(series).stroke_width(self.units(1.75) as u32);
            let dot = colour(series).mix(f64::from(series.markers)).filled();
            entry.legend(move |at| {
                EmptyElement::at(at)
                    + self.dashed(
                        vec![along(0.0), along(1.0)],
                        DASHES[series.style % DASHES.len()],
                        stroke,
                    )
                    + Circle::new(along(0.5), self.units(3.5), dot)
                    + self.cross(along(0.88), series)
            });
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::Coordinate(0, 0))
            .margin(0)
            .legend_area_size(self.units(SAMPLE + 8.0))
            .label_font(self.font(TEXT, INK))
            .draw()
    }
}
