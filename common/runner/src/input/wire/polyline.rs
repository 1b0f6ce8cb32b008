//! A wire from the edges of an OBJ file.

use super::join::{self, Fault};
use crate::input::limits::WIRE_POINTS;
use crate::input::obj;
use crate::{Error, Result};
use std::collections::{HashMap, HashSet};

pub fn parse(text: &str) -> Result<Vec<[f64; 3]>> {
    let obj::Obj { vertices, mut polylines, mut faces, .. } = obj::parse(text)?;
    // A filled outline is exported as one face.
    if polylines.is_empty() && faces.len() == 1 {
        let first = faces[0].corners[0];
        faces[0].corners.push(first);
        polylines = faces;
    }
    if polylines.is_empty() {
        return Err(Error::new(
            "the file has no polyline (no line that starts with `l`)",
            "export a curve with no thickness, or a mesh of edges with no faces",
        ));
    }
    if polylines.iter().map(|piece| piece.corners.len() - 1).sum::<usize>() > WIRE_POINTS {
        return Err(obj::too_many(WIRE_POINTS, "points"));
    }
    // An edge that is listed twice, or that joins a vertex to itself, adds nothing.
    let mut seen = HashSet::new();
    polylines.retain(|piece| match piece.corners[..] {
        [a, b] => a != b && seen.insert((a.min(b), a.max(b))),
        _ => true,
    });
    let pieces: Vec<&[usize]> = polylines.iter().map(|piece| &piece.corners[..]).collect();
    let ends: Vec<_> = pieces.iter().map(|piece| [piece[0], piece[piece.len() - 1]]).collect();
    let order = join::order(&ends).or_else(|fault| {
        // Pieces may also meet at two vertices in the same place.
        let mut first_at = HashMap::new();
        let mut weld = |vertex: usize| {
            *first_at.entry(vertices[vertex].map(|x| (x + 0.0).to_bits())).or_insert(vertex)
        };
        let welded: Vec<_> = ends.iter().map(|pair| pair.map(&mut weld)).collect();
        join::order(&welded).map_err(|_| fault)
    });
    let (cause, piece) = match order {
        Ok(order) => {
            return Ok(join::follow(&order, &pieces).iter().map(|&v| vertices[v]).collect());
        }
        Err(Fault::Branch(piece)) => ("the wire branches here: three edges meet", piece),
        Err(Fault::Separate(piece)) => ("this piece is separate from the rest of the wire", piece),
    };
    let fix = "keep one unbroken line: join the pieces end to end, or delete the others";
    Err(Error::new(cause, fix).at_line(text, polylines[piece].line))
}
