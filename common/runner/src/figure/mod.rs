//! Line figures for a lab report, as SVG, as PNG or in the terminal.

mod axis;
mod bitmap;
mod chart;
mod curve;
mod font;
mod render;
mod text_plot;

pub(crate) use render::for_report;
pub use render::{encode_png, png, svg};
pub use text_plot::terminal;

use crate::{Error, Result};
use std::path::Path;

/// The colour of each style. They follow Okabe and Ito's colour-blind-safe set, with the light
/// ones darkened so that all can be read on white as well as on a dark background.
pub const COLOURS: [[u8; 3]; 7] = [
    [0, 114, 178],
    [213, 94, 0],
    [0, 158, 115],
    [204, 121, 167],
    [190, 138, 0],
    [58, 156, 214],
    [120, 120, 120],
];

/// How many patterns of dashes the styles go through.
pub(crate) const DASH_PATTERNS: usize = 6;

/// Each dash and its gap, in pixels. Six patterns and seven colours have no common factor, so 42
/// styles pass before one repeats.
#[doc(hidden)]
pub const DASHES: [[f64; 2]; DASH_PATTERNS] =
    [[1e6, 0.0], [9.0, 5.0], [2.0, 4.0], [20.0, 4.0], [5.0, 3.0], [10.0, 11.0]];

/// One plot: curves on a pair of axes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// The heading.
    pub title: String,
    /// Smaller text under the heading, such as the settings.
    pub subtitle: String,
    /// The quantity along x, with its unit.
    pub x_label: String,
    /// The quantity along y, with its unit.
    pub y_label: String,
    /// Whether x is logarithmic. Values that are not positive are then left out.
    pub x_log: bool,
    /// Whether y is logarithmic. Values that are not positive are then left out.
    pub y_log: bool,
    /// The curves.
    pub series: Vec<Series>,
    /// Labelled horizontal lines, such as a tolerance.
    pub levels: Vec<(f64, String)>,
    /// Labelled vertical lines, such as a change of method.
    pub moments: Vec<(f64, String)>,
}

impl Figure {
    /// A figure with linear axes and no curves.
    pub fn new(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
    ) -> Self {
        let (title, x_label, y_label) = (title.into(), x_label.into(), y_label.into());
        Self { title, x_label, y_label, ..Self::default() }
    }
}

/// One curve.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Series {
    /// Its name in the legend. A curve with no name is not listed.
    pub name: String,
    /// Its points as `[x, y]`. One that is not finite leaves a gap.
    pub points: Vec<[f64; 2]>,
    /// Picks the colour and the dashes. The first 42 styles all differ.
    pub style: usize,
    /// Whether each point has a dot.
    pub markers: bool,
    /// Whether its points are small dots, with no line between them.
    pub scattered: bool,
    /// Whether it is drawn pale, behind the others.
    pub faint: bool,
    /// Whether the run blew up. Only its beginning then counts towards the range of y, and it
    /// stops at a cross where it ends or leaves the plot.
    pub exploded: bool,
}

impl Series {
    /// A plain curve.
    pub fn new(name: impl Into<String>, points: Vec<[f64; 2]>, style: usize) -> Self {
        Self { name: name.into(), points, style, ..Self::default() }
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Refuses a name that is neither `.svg` nor `.png`, so that a run need not be wasted.
pub fn check_extension(path: &Path) -> Result<()> {
    if has_extension(path, "svg") || has_extension(path, "png") {
        return Ok(());
    }
    let error = Error::new("a figure is saved as SVG or PNG", "end the name with .svg or .png");
    Err(error.in_file(path.display()))
}

/// The contents of a file of stacked panels, in the format that the extension of `path` names.
pub fn encode(path: &Path, panels: &[Figure]) -> Result<Vec<u8>> {
    check_extension(path)?;
    if has_extension(path, "svg") { svg(panels).map(String::into_bytes) } else { png(panels) }
}
