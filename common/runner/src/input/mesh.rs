//! A triangle mesh from an OBJ file.

use super::limits::{FACE_CORNERS, MESH_TRIANGLES, VERTEX_TRIANGLES};
use super::{obj, text};
use crate::{Error, Result};

/// A surface of triangles. Each has an area, and each vertex belongs to one at least.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    /// As written, and in the file's order: the file's vertex 1 has index 0.
    pub vertices: Vec<[f64; 3]>,
    /// Indices into `vertices`, wound as in the file.
    pub triangles: Vec<[usize; 3]>,
}

/// Reads the contents of the file called `name`. Faces with more corners are cut into triangles.
pub fn read(name: &str, bytes: &[u8]) -> Result<Mesh> {
    if text::extension(name) != "obj" {
        let error = Error::new("a mesh must be an .obj file", "export it as Wavefront OBJ");
        return Err(error.in_file(name));
    }
    text::decode(bytes).and_then(|text| parse(&text)).map_err(|error| error.in_file(name))
}

fn parse(text: &str) -> Result<Mesh> {
    let obj::Obj { mut vertices, vertex_lines, faces, .. } = obj::parse(text)?;
    let mut triangles = Vec::new();
    for face in faces {
        triangulate(&vertices, face.corners, &mut triangles)
            .map_err(|error| error.at_line(text, face.line))?;
    }
    let mut uses = vec![0; vertices.len()];
    for &corner in triangles.as_flattened() {
        uses[corner] += 1;
    }
    if let Some(hub) = uses.iter().position(|&count| count > VERTEX_TRIANGLES) {
        let error = obj::too_many(VERTEX_TRIANGLES, "triangles at this vertex");
        return Err(error.at_line(text, vertex_lines[hub]));
    }
    let Some(last) = uses.iter().rposition(|&count| count > 0) else {
        return Err(Error::new("the file has no faces", "export a surface, not only its edges"));
    };
    // A vertex in no face would have no mass. Those at the end can go, but to drop an earlier one
    // would renumber the vertices that the scene pins.
    if let Some(loose) = uses[..last].iter().position(|&count| count == 0) {
        let cause = format!("vertex {} belongs to no face", loose + 1);
        let fix = "delete it and export again (in Blender: Mesh > Clean Up > Delete Loose)";
        return Err(Error::new(cause, fix).at_line(text, vertex_lines[loose]));
    }
    vertices.truncate(last + 1);
    Ok(Mesh { vertices, triangles })
}

/// (b − a) × (c − a): the triangle's normal, as long as twice its area.
fn normal(a: [f64; 3], b: [f64; 3], c: [f64; 3]) -> [f64; 3] {
    let term = |i: usize, j: usize| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
    [term(1, 2), term(2, 0), term(0, 1)]
}

/// Cuts off one ear at a time: a convex corner whose triangle holds no other corner. Unlike a
/// fan, this also suits a concave face, and one with corners in a row.
fn triangulate(
    vertices: &[[f64; 3]],
    mut corners: Vec<usize>,
    triangles: &mut Vec<[usize; 3]>,
) -> Result<()> {
    if corners.len() > FACE_CORNERS {
        return Err(obj::too_many(FACE_CORNERS, "corners in this face"));
    }
    // Some exporters write a triangle as a quad with one corner twice.
    corners.dedup();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    if triangles.len() + corners.len() > MESH_TRIANGLES + 2 {
        return Err(obj::too_many(MESH_TRIANGLES, "triangles"));
    }
    let first = vertices[corners[0]];
    let mut up = [0.0; 3];
    let mut size: f64 = 0.0;
    for pair in corners.windows(2) {
        let (b, c) = (vertices[pair[0]], vertices[pair[1]]);
        let part = normal(first, b, c);
        up = [0, 1, 2].map(|i| up[i] + part[i]);
        size = (0..3).fold(size, |size, i| size.max((c[i] - first[i]).abs()));
    }
    let length = up[0].hypot(up[1]).hypot(up[2]);
    // Twice the area of a triangle, signed by the face's normal. Below `nothing` it is round-off.
    let area = |a: usize, b: usize, c: usize| {
        let part = normal(vertices[a], vertices[b], vertices[c]);
        (0..3).map(|i| part[i] * (up[i] / length)).sum::<f64>()
    };
    let nothing = 1e-10 * size * size;
    loop {
        let count = corners.len();
        let around = |at: usize| [at - 1, at, at + 1].map(|at| corners[at % count]);
        let is_ear = |&at: &usize| {
            let [a, b, c] = around(at);
            let inside = |&p: &usize| {
                ![a, b, c].contains(&p)
                    && [(a, b), (b, c), (c, a)].iter().all(|&(s, t)| area(s, t, p) >= -nothing)
            };
            area(a, b, c) > nothing && !corners.iter().any(inside)
        };
        let Some(ear) = (1..=count).find(is_ear) else {
            return Err(Error::new(
                "this face has a triangle of no area, or crosses itself",
                "remove it or move its corners (in Blender: Mesh > Clean Up > Degenerate Dissolve)",
            ));
        };
        triangles.push(around(ear));
        if count == 3 {
            return Ok(());
        }
        corners.remove(ear % count);
    }
}
