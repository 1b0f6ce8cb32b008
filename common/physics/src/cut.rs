//! A cut: a stroke drawn on the screen, swept through the scene.
//!
//! Seen from the camera, the stroke and each link are flat line segments. A link is cut when the
//! two cross.

use crate::Vec3;

type Point = nalgebra::Vector2<f64>;

/// A path in space, and the view along which it is swept.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    path: Vec<Point>,
    /// The box round each run of `RUN` segments of the path.
    boxes: Vec<[Point; 2]>,
    origin: Vec3,
    /// Right, up and forward.
    axes: [Vec3; 3],
    perspective: bool,
}

impl Stroke {
    /// `path`, swept both ways along `direction`.
    pub fn along(path: &[Vec3], direction: Vec3) -> Self {
        Self::new(path, Vec3::zeros(), direction, false)
    }

    /// `path`, swept along the rays from `eye` through it, as a camera there sees it.
    pub fn from_eye(path: &[Vec3], eye: Vec3) -> Self {
        let rays = || path.iter().filter_map(|point| (point - eye).try_normalize(0.0));
        // Look at the middle of the stroke's extent, so that all of it is in front.
        let (low, high) = rays()
            .fold((Vec3::repeat(1.0), Vec3::repeat(-1.0)), |(low, high), ray| {
                (low.inf(&ray), high.sup(&ray))
            });
        // A stroke that fills the view may not be yet. Turn towards any ray that is still behind.
        let mut forward = low + high;
        for _ in 0..1000 {
            let Some(behind) = rays().find(|ray| ray.dot(&forward) < 0.1) else { break };
            forward += behind;
        }
        Self::new(path, eye, forward, true)
    }

    fn new(path: &[Vec3], origin: Vec3, forward: Vec3, perspective: bool) -> Self {
        let forward = forward.try_normalize(0.0).unwrap_or_else(Vec3::y);
        let right = forward.cross(&Vec3::ith(forward.iamin(), 1.0)).normalize();
        let axes = [right, right.cross(&forward), forward];
        let mut stroke = Self { path: Vec::new(), boxes: Vec::new(), origin, axes, perspective };
        // A stroke typed into a scene often runs exactly through particles, and rounding would
        // decide afresh for each link which side they are on. A tiny nudge decides once for all.
        let nudge = Point::new(1e-10, 0.618_034e-10);
        let flat = path.iter().filter_map(|&point| stroke.flatten(point));
        stroke.path = flat.map(|point| point + nudge).collect();
        stroke.boxes = stroke.runs().map(bounding_box).collect();
        stroke
    }

    fn runs(&self) -> impl Iterator<Item = &[Point]> {
        let last = self.path.len().saturating_sub(1);
        (0..last).step_by(RUN).map(move |first| &self.path[first..=last.min(first + RUN)])
    }

    fn depth(&self, x: Vec3) -> f64 {
        if self.perspective { self.axes[2].dot(&(x - self.origin)) } else { 1.0 }
    }

    /// Where `x` appears, unless it is behind the eye.
    #[inline]
    fn flatten(&self, x: Vec3) -> Option<Point> {
        let (d, depth) = (x - self.origin, self.depth(x));
        (depth > 0.0)
            .then(|| Point::new(self.axes[0].dot(&d), self.axes[1].dot(&d)) * (1.0 / depth))
    }

    /// Whether the stroke cuts the straight line from `a` to `b`.
    pub fn crosses(&self, a: Vec3, b: Vec3) -> bool {
        let visible = |end: Vec3, other: Vec3| {
            // An end behind the eye is drawn in along the line until it is just in front.
            let share = self.depth(other) / (self.depth(other) - self.depth(end));
            self.flatten(end).or_else(|| self.flatten(other.lerp(&end, 0.999_999 * share)))
        };
        if self.depth(a) <= 0.0 && self.depth(b) <= 0.0 {
            return false;
        }
        let (Some(a), Some(b)) = (visible(a, b), visible(b, a)) else { return false };
        let (least, most) = (a.inf(&b), a.sup(&b));
        self.runs().zip(&self.boxes).any(|(run, [low, high])| {
            let near = *low <= most && least <= *high;
            near && run.windows(2).any(|ends| segments_cross([a, b], [ends[0], ends[1]]))
        })
    }

    /// A quick way to rule out the links between `points` that are nowhere near the stroke.
    pub(crate) fn sieve(&self, points: &[Vec3]) -> Sieve {
        const INNER: f64 = (CELLS - 2) as f64;
        let [low, high] = bounding_box(&self.path);
        let size = ((high - low).max() / INNER * 1.001).max(1e-12);
        let cell = |p: Point| {
            [p.x - low.x, p.y - low.y].map(|c| (c / size + 1.0005).clamp(0.0, INNER + 1.0) as u8)
        };
        let mut inked = [0_u128; CELLS];
        for ends in self.path.windows(2) {
            let pieces = ((ends[1] - ends[0]).amax() / size).ceil().clamp(1.0, INNER);
            for k in 0..pieces as usize {
                let [a, b] = [k, k + 1].map(|k| cell(ends[0].lerp(&ends[1], k as f64 / pieces)));
                for row in a[1].min(b[1])..=a[1].max(b[1]) {
                    inked[usize::from(row)] |= span(a[0], b[0]);
                }
            }
        }
        let cells = points.iter().map(|&x| self.flatten(x).map_or(BEHIND, cell)).collect();
        Sieve { cells, inked }
    }
}

fn bounding_box(points: &[Point]) -> [Point; 2] {
    let far = Point::repeat(f64::INFINITY);
    points.iter().fold([far, -far], |[low, high], point| [low.inf(point), high.sup(point)])
}

/// Two segments cross when each has its ends on opposite sides of the other.
fn segments_cross([a, b]: [Point; 2], [p, q]: [Point; 2]) -> bool {
    let left_of = |from: Point, to: Point, x: Point| (to - from).perp(&(x - from));
    (left_of(p, q, a) > 0.0) != (left_of(p, q, b) > 0.0) && {
        let (p_side, q_side) = (left_of(a, b, p), left_of(a, b, q));
        p_side.min(q_side) <= 0.0 && p_side.max(q_side) >= 0.0
    }
}

const RUN: usize = 16;
const CELLS: usize = 128;
const BEHIND: [u8; 2] = [u8::MAX; 2];

/// The bits from `a` to `b`.
#[inline]
fn span(a: u8, b: u8) -> u128 {
    (u128::MAX << a.min(b)) & (u128::MAX >> (127 - a.max(b)))
}

/// A coarse picture of the stroke, a bit for each cell, and the cell in which each point appears.
pub(crate) struct Sieve {
    cells: Vec<[u8; 2]>,
    inked: [u128; CELLS],
}

impl Sieve {
    /// False only if the stroke certainly misses the line between points `a` and `b`.
    #[inline]
    pub fn may_cross(&self, a: usize, b: usize) -> bool {
        let (a, b) = (self.cells[a], self.cells[b]);
        if a == BEHIND || b == BEHIND {
            return true;
        }
        let rows = &self.inked[usize::from(a[1].min(b[1]))..=usize::from(a[1].max(b[1]))];
        rows.iter().fold(0, |all, row| all | row) & span(a[0], b[0]) != 0
    }
}
