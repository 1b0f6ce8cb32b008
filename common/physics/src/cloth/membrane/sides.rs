//! Finding the triangles that share an edge.

/// One side of one triangle.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    /// The lower-numbered particle comes first.
    pub ends: [u32; 2],
    /// The corner opposite.
    pub far: u32,
    pub triangle: u32,
}

/// Every side of every triangle, with those on the same edge next to each other.
pub(crate) fn sorted_sides(triangles: &[[u32; 3]]) -> Vec<Side> {
    let mut sides = Vec::with_capacity(3 * triangles.len());
    for (&[a, b, c], triangle) in triangles.iter().zip(0..) {
        for [from, to, far] in [[a, b, c], [b, c, a], [c, a, b]] {
            sides.push(Side { ends: [from.min(to), from.max(to)], far, triangle });
        }
    }
    sides.sort_unstable_by_key(|side| (side.ends, side.triangle));
    sides
}
