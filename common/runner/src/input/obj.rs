//! The geometry in a Wavefront OBJ file, for wires and meshes alike.

use super::limits::{MESH_TRIANGLES, MESH_VERTICES, WIRE_POINTS};
use super::text::excerpt;
use crate::{Error, Result};

/// A polyline or a face.
pub struct Element {
    /// Indices of vertices, from 0. All are in range.
    pub corners: Vec<usize>,
    /// The line of the file that holds it.
    pub line: usize,
}

#[derive(Default)]
pub struct Obj {
    pub vertices: Vec<[f64; 3]>,
    /// The line of the file that holds each vertex.
    pub vertex_lines: Vec<usize>,
    pub polylines: Vec<Element>,
    pub faces: Vec<Element>,
    corner_count: usize,
}

/// Reads `v`, `l` and `f`. Normals, textures, materials and groups do not change the shape.
pub fn parse(text: &str) -> Result<Obj> {
    check_size(text)?;
    let mut obj = Obj::default();
    let mut statement = String::new();
    for (index, line) in text.lines().chain([""]).enumerate() {
        statement += line.split('#').next().unwrap_or("").trim_end();
        // A backslash continues a statement, unless it ends the path of a material.
        if statement.ends_with('\\') && !statement.starts_with(['m', 'u', 'o', 'g']) {
            statement.pop();
            statement.push(' ');
            continue;
        }
        obj.add(&statement, index + 1).map_err(|error| error.at_line(text, index + 1))?;
        statement.clear();
    }
    let count = obj.vertices.len();
    for element in obj.polylines.iter().chain(&obj.faces) {
        if let Some(corner) = element.corners.iter().find(|&&corner| corner >= count) {
            return Err(bad_index(&(corner + 1).to_string(), count).at_line(text, element.line));
        }
    }
    Ok(obj)
}

/// Refuses a file that is plainly too large, in one quick pass that reads no numbers.
fn check_size(text: &str) -> Result<()> {
    let bytes = text.as_bytes();
    // What the line starts with, and how many words have followed that.
    let (mut kind, mut words) = (bytes.first().copied().unwrap_or(0), 0);
    let (mut vertices, mut triangles, mut edges) = (0, 0, 0);
    let mut at = 1;
    while at < bytes.len() {
        match bytes[at - 1] {
            b'\n' if matches!(bytes[at..], [_, b' ' | b'\t', ..]) => (kind, words) = (bytes[at], 0),
            b'\n' | b'#' => kind = 0,
            b' ' | b'\t' if matches!(bytes[at], b'0'..=b'9' | b'-') => {
                words += 1;
                match (kind, words) {
                    (b'v', 1) => vertices += 1,
                    (b'l', 2..) => edges += 1,
                    (b'f', 3..) => triangles += 1,
                    _ => {}
                }
                if vertices > MESH_VERTICES {
                    return Err(too_many(MESH_VERTICES, "vertices"));
                } else if triangles > MESH_TRIANGLES {
                    return Err(too_many(MESH_TRIANGLES, "triangles"));
                } else if edges > WIRE_POINTS {
                    return Err(too_many(WIRE_POINTS, "points"));
                }
            }
            _ => {}
        }
        at += 1;
    }
    Ok(())
}

impl Obj {
    fn add(&mut self, statement: &str, line: usize) -> Result<()> {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => {
                if self.vertices.len() == MESH_VERTICES {
                    return Err(too_many(MESH_VERTICES, "vertices"));
                }
                let mut next = || coordinate(words.next());
                self.vertices.push([next()?, next()?, next()?]);
                self.vertex_lines.push(line);
            }
            Some(kind @ ("l" | "f")) => {
                self.corner_count += words.clone().count();
                if self.corner_count > 3 * MESH_TRIANGLES {
                    return Err(too_many(MESH_TRIANGLES, "triangles"));
                }
                let corners = words.map(|word| self.corner(word)).collect::<Result<Vec<_>>>()?;
                let (list, least) =
                    if kind == "l" { (&mut self.polylines, 2) } else { (&mut self.faces, 3) };
                if corners.len() < least {
                    let cause = format!("`{kind}` needs at least {least} vertices");
                    return Err(Error::new(cause, "complete the line, or remove it"));
                }
                list.push(Element { corners, line });
            }
            Some("curv" | "surf") => {
                let cause = "this is a NURBS curve or surface, which is not read";
                return Err(Error::new(cause, "convert it to a mesh before you export it"));
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative `v` counts back from the latest vertex.
    fn corner(&self, word: &str) -> Result<usize> {
        let number = word.split('/').next().unwrap_or("");
        let index = match number.parse::<isize>() {
            Ok(index) if index > 0 => Some(index.unsigned_abs() - 1),
            Ok(index) if index < 0 => self.vertices.len().checked_add_signed(index),
            _ => None,
        };
        index.ok_or_else(|| bad_index(number, self.vertices.len()))
    }
}

fn coordinate(word: Option<&str>) -> Result<f64> {
    let fix = "write a vertex as v 0.5 0 1";
    let word = word.ok_or_else(|| Error::new("a vertex needs three coordinates", fix))?;
    // Some exporters follow the computer's language and write a decimal comma.
    let value = word.parse().or_else(|_| word.replace(',', ".").parse::<f64>());
    let cause = || format!("`{}` is not a finite number", excerpt(word));
    value.ok().filter(|value| value.is_finite()).ok_or_else(|| Error::new(cause(), fix))
}

fn bad_index(index: &str, count: usize) -> Error {
    Error::new(
        format!("there is no vertex of index `{}`", excerpt(index)),
        format!("use an index from 1 to {count}, the number of vertices"),
    )
}

pub fn too_many(limit: usize, things: &str) -> Error {
    let cause = format!("there are more {things} than the limit of {limit}");
    Error::new(cause, "simplify the shape before you export it")
}
