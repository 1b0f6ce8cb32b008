//! A wire's points, from a table, an SVG drawing or an OBJ polyline.

mod cells;
mod header;
mod join;
mod polyline;
mod svg;
mod table;

use super::limits::WIRE_POINTS;
use super::{obj, text};
use crate::{Error, Result};

/// One unbroken line.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    /// At least two points, in metres. No point equals the next, nor the last the first.
    pub points: Vec<[f64; 3]>,
    /// Whether the line returns from its last point to its first.
    pub closed: bool,
}

/// Reads the contents of the file called `name`, whose extension gives the format.
///
/// Tables and SVG arrive with z up. OBJ has no fixed up, so it arrives as written.
pub fn read(name: &str, bytes: &[u8]) -> Result<Drawing> {
    let parse = match text::extension(name).as_str() {
        "csv" | "tsv" | "txt" | "dat" => table::parse,
        "svg" => svg::parse,
        "obj" => polyline::parse,
        _ => {
            let fix = "save it as .csv, .tsv, .txt, .dat, .svg or .obj";
            return Err(
                Error::new("a wire cannot be read from this kind of file", fix).in_file(name)
            );
        }
    };
    let points = text::decode(bytes).and_then(|text| parse(&text));
    points.and_then(tidy).map_err(|error| error.in_file(name))
}

/// The longest side of the box around `points`.
fn extent<'a>(points: impl Iterator<Item = &'a [f64; 3]> + Clone) -> f64 {
    let side = |axis: usize| {
        let values = points.clone().map(|point| point[axis]);
        values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
    };
    side(0).max(side(1)).max(side(2))
}

fn within(tolerance: f64, a: &[f64; 3], b: &[f64; 3]) -> bool {
    (0..3).all(|axis| (a[axis] - b[axis]).abs() <= tolerance)
}

/// Removes repeated points, and sees whether the line ends where it began.
fn tidy(mut points: Vec<[f64; 3]>) -> Result<Drawing> {
    if points.len() > WIRE_POINTS + 1 {
        return Err(obj::too_many(WIRE_POINTS, "points"));
    }
    if !points.as_flattened().iter().all(|value| value.abs() < 1e100) {
        return Err(Error::new("a coordinate is too large to compute with", "give it in metres"));
    }
    // A computed circle ends at sin(2π) = −2e-16, which is the same point as 0.
    let tolerance = 1e-9 * extent(points.iter());
    points.dedup_by(|a, b| within(tolerance, a, b));
    if points.len() < 2 {
        return Err(Error::new("the wire has no length", "give at least two different points"));
    }
    let mut closed = false;
    while points.len() > 2 && within(tolerance, &points[0], &points[points.len() - 1]) {
        points.pop();
        closed = true;
    }
    // There and back along one segment is that segment.
    Ok(Drawing { closed: closed && points.len() > 2, points })
}
