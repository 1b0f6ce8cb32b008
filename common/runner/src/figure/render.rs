//! Draws laid-out panels with plotters.

use super::curve::{Point, distance};
use super::layout::{self, Mark, Panel, Text, WIDTH};
use super::{Figure, font};
use crate::outputs::{MARK, SVG_START};
use crate::{Error, Result};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::fmt::Display;

/// plotters takes whole coordinates, so an SVG is drawn in units of a quarter of a pixel.
const SVG_SCALE: f64 = 4.0;
/// plotters does not smooth its lines, so a PNG is drawn at this scale and then halved.
const PNG_SCALE: f64 = 3.0;

fn failed(fault: impl Display) -> Error {
    Error::new(format!("the figure could not be drawn: {fault}"), "try the other format")
}

fn lay_out(figures: &[Figure]) -> Result<Vec<Panel>> {
    if figures.is_empty() {
        return Err(Error::new("there is nothing to draw", "give at least one figure"));
    }
    Ok(layout::panels(figures))
}

fn rgb([red, green, blue]: [u8; 3]) -> RGBColor {
    RGBColor(red, green, blue)
}

fn pixel([x, y]: Point, scale: f64) -> (i32, i32) {
    ((x * scale).round() as i32, (y * scale).round() as i32)
}

/// The panels, one above another, as an SVG document.
pub fn svg(panels: &[Figure]) -> Result<String> {
    let panels = lay_out(panels)?;
    let height: f64 = panels.iter().map(|panel| panel.height).sum();
    let (across, down) = pixel([WIDTH, height], SVG_SCALE);
    let mut document = String::new();
    let mut page = SVGBackend::with_string(&mut document, (across as u32, down as u32));
    page.draw_rect((0, 0), (across, down), &WHITE, true).map_err(failed)?;
    let mut top = 0.0;
    for panel in &panels {
        for mark in &panel.marks {
            draw_vector(&mut page, mark, top)?;
        }
        top += panel.height;
    }
    page.present().map_err(failed)?;
    drop(page);
    let drawn = format!(r#"width="{across}" height="{down}""#);
    let shown = format!(r#"width="{WIDTH}" height="{height}" stroke-linejoin="round""#);
    Ok(document.replacen(&drawn, &shown, 1).replacen("<svg", &format!("{SVG_START}\"1\""), 1))
}

fn draw_vector(page: &mut SVGBackend, mark: &Mark, top: f64) -> Result<()> {
    let place = |&[x, y]: &Point| pixel([x, y + top], SVG_SCALE);
    match mark {
        Mark::Line { points, colour, width } => {
            let style = rgb(*colour).stroke_width((width * SVG_SCALE) as u32);
            page.draw_path(points.iter().map(place), &style)
        }
        Mark::Dot { at, colour, radius } => {
            page.draw_circle(place(at), (radius * SVG_SCALE) as u32, &rgb(*colour), true)
        }
        Mark::Text(Text { text, at, anchor, size, colour, turned }) => {
            // plotters divides a font's size by 1.24, and puts the baseline 0.76 em below the top.
            let face = ("Helvetica, Arial, Liberation Sans, sans-serif", size * SVG_SCALE * 1.24);
            let side = [HPos::Left, HPos::Center, HPos::Right][(anchor * 2.0) as usize];
            let style = face.into_font().color(&rgb(*colour)).pos(Pos::new(side, VPos::Top));
            if *turned {
                let style = style.transform(FontTransform::Rotate270);
                page.draw_text(text, &style, place(&[at[0] - 0.76 * size, at[1]]))
            } else {
                page.draw_text(text, &style, place(&[at[0], at[1] - 0.76 * size]))
            }
        }
    }
    .map_err(failed)
}

/// The panels, one above another, as a PNG file.
pub fn png(panels: &[Figure]) -> Result<Vec<u8>> {
    let width = (WIDTH * PNG_SCALE) as usize;
    let mut image = Vec::new();
    for panel in lay_out(panels)? {
        let height = (panel.height * PNG_SCALE) as usize;
        let mut large = vec![255; 3 * width * height];
        let mut page = BitMapBackend::with_buffer(&mut large, (width as u32, height as u32));
        for mark in &panel.marks {
            draw_bitmap(&mut page, mark)?;
        }
        drop(page);
        halve(&large, width, &mut image);
    }
    encode_png((width / 2) as u32, (image.len() / (3 * width / 2)) as u32, &image)
}

fn draw_bitmap(page: &mut BitMapBackend, mark: &Mark) -> Result<()> {
    let place = |point: Point| pixel(point, PNG_SCALE);
    match mark {
        // plotters' own thick lines grow spikes at sharp corners, so each segment is a rectangle.
        Mark::Line { points, colour, width } => points.windows(2).try_for_each(|pair| {
            let (a, b) = (pair[0], pair[1]);
            // The outline is drawn too, which adds half a pixel on each side.
            let half = (width - 1.0 / PNG_SCALE) / 2.0;
            let [dx, dy] = [0, 1].map(|i| (b[i] - a[i]) * half / distance(a, b).max(1e-12));
            let corners = [
                [a[0] - dx - dy, a[1] - dy + dx],
                [b[0] + dx - dy, b[1] + dy + dx],
                [b[0] + dx + dy, b[1] + dy - dx],
                [a[0] - dx + dy, a[1] - dy - dx],
            ];
            page.fill_polygon(corners.map(place), &rgb(*colour))
        }),
        Mark::Dot { at, colour, radius } => {
            page.draw_circle(place(*at), (radius * PNG_SCALE) as u32, &rgb(*colour), true)
        }
        Mark::Text(Text { text, at, anchor, size, colour, turned }) => {
            let ((x, y), mut result) = (place(*at), Ok(()));
            font::rasterise(text, size * PNG_SCALE, *anchor, |along, down, coverage| {
                let ink = rgb(*colour).mix(f64::from(coverage.min(1.0))).to_backend_color();
                // The font is a light one. Printing it twice, a pixel apart, makes it regular.
                for along in [along, along + 1] {
                    let at = if *turned { (x + down, y - along) } else { (x + along, y + down) };
                    if coverage > 0.0 && result.is_ok() {
                        result = page.draw_pixel(at, ink);
                    }
                }
            });
            result
        }
    }
    .map_err(failed)
}

/// Adds to `small` the mean of each square of four pixels in `large`.
fn halve(large: &[u8], width: usize, small: &mut Vec<u8>) {
    for rows in large.chunks_exact(6 * width) {
        let (upper, lower) = rows.split_at(3 * width);
        for (a, b) in upper.chunks_exact(6).zip(lower.chunks_exact(6)) {
            let pair = |row: &[u8], i: usize| u16::from(row[i]) + u16::from(row[i + 3]);
            let mean = |i: usize| ((pair(a, i) + pair(b, i) + 2) / 4) as u8;
            small.extend_from_slice(&[mean(0), mean(1), mean(2)]);
        }
    }
}

/// A PNG file of an image given as rows of red, green and blue bytes, from the top.
pub fn encode_png(width: u32, height: u32, rgb: &[u8]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    encoder.add_text_chunk(MARK.into(), "1".into()).map_err(failed)?;
    let mut writer = encoder.write_header().map_err(failed)?;
    writer.write_image_data(rgb).map_err(failed)?;
    writer.finish().map_err(failed)?;
    Ok(file)
}
