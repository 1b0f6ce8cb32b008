//! Cheap tests that two things stayed apart for a whole substep. They never rule out a real touch.
//!
//! They work in single precision, which is quicker. `close` allows for its rounding.

use crate::Vec3;
use wide::f32x4;

/// x, y, z and a zero, so that one instruction adds two of them.
pub(super) type Point = f32x4;

#[inline(always)]
pub(super) fn point(x: Vec3) -> Point {
    Point::from_array([x.x as f32, x.y as f32, x.z as f32, 0.0])
}

/// The square of its length.
#[inline(always)]
pub(super) fn square(d: Point) -> f32 {
    let [x, y, z, _] = (d * d).to_array();
    x + y + z
}

/// The dot products of four pairs of vectors, which are given as their x, their y and their z.
#[inline(always)]
fn dots(a: [f32x4; 4], b: [f32x4; 4]) -> f32x4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// One vector, four times over.
#[inline(always)]
fn repeated(d: Point) -> [f32x4; 4] {
    let [x, y, z, last] = d.to_array();
    [f32x4::splat(x), f32x4::splat(y), f32x4::splat(z), f32x4::splat(last)]
}

/// As `max`, without the cost of its rule for NaN.
#[inline(always)]
pub(super) fn larger<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// A bit for each of four pairs of particles that may have been within √`squares` on the way from
/// being `was` apart to being `is` apart.
#[inline(always)]
pub(super) fn come_within(squares: f32x4, was: [Point; 4], is: [Point; 4]) -> u32 {
    // |is + s (was − is)|² ≥ |is|² + 2 min(0, is·was − |is|²) for s from 0 to 1.
    let (was, is) = (f32x4::transpose(was), f32x4::transpose(is));
    let (now, mixed) = (dots(is, is), dots(is, was));
    now.fast_min(mixed + mixed - now).simd_lt(squares).to_bitmask()
}

/// A thin prism that holds a triangle. It has four directions: out through each of the three sides,
/// and the normal.
#[derive(Clone, Copy, Default)]
pub(super) struct Prism {
    /// Their x, their y and their z.
    directions: [f32x4; 3],
    /// How far the triangle reached along each, and how far back: before the substep, and now.
    highs: [f32x4; 2],
    lows: [f32x4; 2],
    pub normal: Point,
}

impl Prism {
    /// Round a triangle whose corners were at `from`, and are now at `to`.
    #[inline(always)]
    pub fn round(from: [Point; 3], to: [Point; 3]) -> Self {
        let sides = [to[1] - to[0], to[2] - to[1], to[0] - to[2], Point::ZERO];
        let ([a, b], [x, y, z, _]) = ([0, 1].map(|k| sides[k].to_array()), f32x4::transpose(sides));
        let n = Point::from_array([
            a[1] * b[2] - a[2] * b[1],
            a[2] * b[0] - a[0] * b[2],
            a[0] * b[1] - a[1] * b[0],
            0.0,
        ]);
        // Each side × n points out through that side. The last of the four is n itself.
        let ([nx, ny, nz, _], last) = (repeated(n), f32x4::from_array([0.0, 0.0, 0.0, 1.0]));
        let [x, y, z] =
            [y * nz - z * ny + last * nx, z * nx - x * nz + last * ny, x * ny - y * nx + last * nz];
        let scale = 1.0 / (x * x + y * y + z * z + 1e-30).sqrt();
        let (directions, normal) = ([x * scale, y * scale, z * scale], n * scale.to_array()[3]);
        let mut prism = Self { directions, normal, ..Self::default() };
        for (k, [a, b, c]) in [from, to].into_iter().enumerate() {
            let [a, b, c] = [prism.along(a), prism.along(b), prism.along(c)];
            (prism.highs[k], prism.lows[k]) =
                (a.fast_max(b).fast_max(c), a.fast_min(b).fast_min(c));
        }
        prism
    }

    #[inline(always)]
    fn along(&self, point: Point) -> f32x4 {
        let [x, y, z] = self.directions;
        dots([x, y, z, f32x4::ZERO], repeated(point))
    }

    /// A unit vector from the triangle towards `point`. It is the shortest way, unless that starts
    /// at a corner.
    #[inline(always)]
    pub fn way_to(&self, point: Point) -> Vec3 {
        let [a, b, c, above] = (self.along(point) - self.highs[1]).to_array();
        let (side, beside) =
            (if a > larger(b, c) { 0 } else { 1 + usize::from(c > b) }, larger(larger(a, b), c));
        let [x, y, z] = self.directions.each_ref().map(|part| part.as_array()[side]);
        let way = self.normal * above + Point::from_array([x, y, z, 0.0]) * larger(beside, 0.0);
        let [x, y, z, _] = (way / (square(way).sqrt() + 1e-30)).to_array().map(f64::from);
        Vec3::new(x, y, z)
    }

    /// Whether a point that has moved `from`, `to` may have been within `reach` of the triangle.
    /// A gap along one direction that is there at both times was there in between.
    #[inline(always)]
    pub fn may_meet(&self, from: Point, to: Point, reach: f32) -> bool {
        let (from, to) = (self.along(from), self.along(to));
        let beyond = (from - self.highs[0]).fast_min(to - self.highs[1]);
        let behind = (self.lows[0] - from).fast_min(self.lows[1] - to);
        let gaps = beyond.fast_max(behind).fast_max(f32x4::ZERO);
        // By Pythagoras, from each gap and the one along the normal. So the last is counted twice.
        let squares = gaps * gaps + repeated(gaps * gaps)[3];
        squares.simd_lt(f32x4::from_array([1.0, 1.0, 1.0, 2.0]) * (reach * reach)).all()
    }
}

/// An edge. Each row has a vector and one more number, so that four edges can be tried at once.
#[derive(Clone, Copy, Default)]
pub(super) struct Stick {
    /// Its middle; half of the way from end to end; its middle's move, and its ends' moves beside that.
    rows: [f32x4; 3],
}

impl Stick {
    /// Between two ends that were at `from`, and are now at `to`.
    #[inline(always)]
    pub fn new(from: [Point; 2], to: [Point; 2]) -> Self {
        let moved = [to[0] - from[0], to[1] - from[1]];
        let wobble = Point::from_array([0.0, 0.0, 0.0, square(moved[1] - moved[0]).sqrt()]);
        Self {
            rows: [to[0] + to[1], to[1] - to[0], moved[0] + moved[1] + wobble].map(|row| row * 0.5),
        }
    }

    /// How far one end has moved, as seen from the other.
    #[inline(always)]
    pub fn wobble(&self) -> f32 {
        2.0 * self.rows[2].to_array()[3]
    }

    /// A bit for each of the four `others` that may have been within `reach` of it.
    ///
    /// Two edges are at least as far apart as their shadows on any line. This tries the line square
    /// to both, and the one through their middles.
    #[inline(always)]
    pub fn may_meet(&self, others: [&Stick; 4], reach: f32) -> u32 {
        let columns = |k: usize, own: f32x4| {
            f32x4::transpose([
                others[0].rows[k] - own,
                others[1].rows[k] - own,
                others[2].rows[k] - own,
                others[3].rows[k] - own,
            ])
        };
        let (between, moved) = (columns(0, self.rows[0]), columns(2, self.rows[2]));
        let (e, f) = (repeated(self.rows[1]), columns(1, f32x4::ZERO));
        let reach = dots(moved, moved).sqrt() + moved[3] + (reach + self.wobble());
        let normal =
            [e[1] * f[2] - e[2] * f[1], e[2] * f[0] - e[0] * f[2], e[0] * f[1] - e[1] * f[0], e[3]];
        let (across, square) = (dots(normal, between), dots(between, between));
        let gap = square - dots(between, e).abs() - dots(between, f).abs();
        let is_near = (across * across).simd_le(reach * reach * dots(normal, normal))
            & (gap * gap.abs()).simd_le(reach * reach * square);
        is_near.to_bitmask()
    }
}
