//! The visible part of a curve. The plot is the unit square, with y up.

use super::axis::Axis;
use super::{Figure, Series};

pub type Point = [f64; 2];

#[derive(Default)]
pub struct Curve {
    /// The unbroken stretches. One of a single point is drawn as a dot.
    pub lines: Vec<Vec<Point>>,
    pub markers: Vec<Point>,
    /// Where a run that blew up ends, or leaves the plot.
    pub cross: Option<Point>,
}

pub fn between(a: Point, b: Point, share: f64) -> Point {
    [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])]
}

/// Places a series on the axes, with no more detail than `columns` columns can show.
pub fn trace(series: &Series, [x, y]: &[Axis; 2], columns: f64) -> Curve {
    let mut curve = Curve::default();
    let mut line: Vec<Point> = Vec::new();
    for point in &series.points {
        let (Some(across), Some(up)) = (x.place(point[0]), y.place(point[1])) else {
            curve.lines.push(std::mem::take(&mut line));
            continue;
        };
        // The axes hold every point but those of a run that blew up.
        let edge = up.clamp(0.0, 1.0);
        if series.exploded && edge != up {
            let from = line.last().copied().unwrap_or([across, edge]);
            line.push(between(from, [across, up], (edge - from[1]) / (up - from[1])));
            break;
        }
        line.push([across, edge]);
        if series.scattered {
            curve.lines.push(std::mem::take(&mut line));
        }
        if series.markers {
            curve.markers.push([across, edge]);
        }
    }
    curve.lines.push(line);
    curve.lines.retain(|line| !line.is_empty());
    if series.exploded {
        curve.cross = curve.lines.last().and_then(|line| line.last()).copied();
    }
    for line in &mut curve.lines {
        *line = thin(line, columns);
    }
    curve.markers.dedup_by_key(|point| point.map(|share| (share * columns) as i64));
    curve
}

/// Of the points that follow one another in one column, keeps the first, lowest, highest and last.
fn thin(line: &[Point], columns: f64) -> Vec<Point> {
    let column = |point: &Point| (point[0] * columns) as i64;
    let mut kept = Vec::new();
    for run in line.chunk_by(|a, b| column(a) == column(b)) {
        let by_height = |a: &usize, b: &usize| run[*a][1].total_cmp(&run[*b][1]);
        let lowest = (0..run.len()).min_by(by_height).unwrap_or(0);
        let highest = (0..run.len()).max_by(by_height).unwrap_or(0);
        let picks = [0, lowest.min(highest), lowest.max(highest), run.len() - 1];
        kept.extend(picks.map(|at| run[at]));
    }
    kept.dedup();
    kept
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
