//! The largest input that is read. Each limit is far above real use, and is checked before the
//! memory that it guards is taken.

/// Bytes in a file.
pub const FILE_BYTES: usize = 64 << 20;
/// Bytes in a TOML file, which takes many times its size in memory once parsed.
pub const TOML_BYTES: usize = 4 << 20;
/// Points on a wire.
pub const WIRE_POINTS: usize = 1_000_000;
/// Columns in a table of points.
pub const TABLE_COLUMNS: usize = 1_000;
/// Bytes in one row of a table.
pub const ROW_BYTES: usize = 64 << 10;
/// Vertices in an OBJ file.
pub const MESH_VERTICES: usize = 1_000_000;
/// Triangles in a mesh.
pub const MESH_TRIANGLES: usize = 2_000_000;
/// Triangles that meet at one vertex of a mesh. Self-collision must look at each pair of them.
pub const VERTEX_TRIANGLES: usize = 1_000;
/// Corners of one face of a mesh.
pub const FACE_CORNERS: usize = 256;
/// Elements in an SVG drawing, with each clone counted in full.
pub const SVG_ELEMENTS: usize = 20_000;
/// Bytes of path data and other attributes in an SVG drawing, with each clone counted in full.
pub const SVG_PATH_BYTES: usize = 4 << 20;
/// Groups and clones inside one another in an SVG drawing.
pub const SVG_DEPTH: usize = 48;
/// The size of a coordinate or a radius in an SVG drawing, in the drawing's own units.
pub const SVG_COORDINATE: f64 = 1e8;
/// Characters in a formula.
pub const FORMULA_LENGTH: usize = 4_000;
/// Brackets, signs and powers inside one another in a formula.
pub const FORMULA_DEPTH: usize = 64;
/// Operations in a formula's derivative.
pub const FORMULA_STEPS: usize = 16_384;
