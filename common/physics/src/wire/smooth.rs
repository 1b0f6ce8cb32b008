//! A smooth wire, stored as short polynomial pieces so that a step never evaluates a formula.

use super::pieces::Smooth;
use super::{Shape, Wire};
use crate::{Refusal, Vec3};

/// The quintic that has the given r, r′ and r″ at s = 0 and at s = h.
fn quintic([r, r1, r2]: [Vec3; 3], end: [Vec3; 3], h: f64) -> [Vec3; 6] {
    // What the start's own parabola misses at the far end, in value, slope and curvature.
    let a = end[0] - r - r1 * h - r2 * (h * h / 2.0);
    let b = (end[1] - r1 - r2 * h) * h;
    let c = (end[2] - r2) * (h * h);
    let c3 = (10.0 * a - 4.0 * b + 0.5 * c) / h.powi(3);
    let c4 = (-15.0 * a + 7.0 * b - c) / h.powi(4);
    let c5 = (6.0 * a - 3.0 * b + 0.5 * c) / h.powi(5);
    [r, r1, r2 / 2.0, c3, c4, c5]
}

/// The least sudden turn that counts as a corner, in radians.
const CORNER: f64 = 0.02;

/// Where the direction of `slope` jumps, if anywhere. It follows the turn in each of `count`
/// intervals into the half that holds more of it. A bend fades as the interval shrinks.
pub(super) fn find_corner(
    slope: impl Fn(f64) -> Vec3,
    [first, last]: [f64; 2],
    count: usize,
) -> Option<f64> {
    let direction = |u: f64| slope(u).try_normalize(0.0).unwrap_or_default();
    let turn = |a: f64, b: f64| (direction(a) - direction(b)).norm();
    // A hair short of each end, so that a corner which ends the range does not count.
    let at = |k: usize| first + (last - first) * (k as f64 / count as f64).clamp(1e-9, 1.0 - 1e-9);
    (0..count).find_map(|k| {
        let (mut a, mut b) = (at(k), at(k + 1));
        for _ in 0..16 {
            if turn(a, b) < CORNER {
                return None;
            }
            let middle = (a + b) / 2.0;
            (a, b) = if turn(a, middle) > turn(middle, b) { (a, middle) } else { (middle, b) };
        }
        Some(a)
    })
}

impl Wire {
    /// The curve that `curve(u)` gives as [r, dr/du, d²r/du²], for u across `range`. Pieces are
    /// halved until they match it to a part in 10¹² of its size, or number 16,384.
    pub fn smooth(
        curve: impl Fn(f64) -> [Vec3; 3],
        range: [f64; 2],
        closed: bool,
    ) -> Result<Self, Refusal> {
        let span = range[1] - range[0];
        if !(span > 0.0 && span.is_finite()) {
            let cause = format!("the wire's range from {} to {} is empty", range[0], range[1]);
            return Err(Refusal::new(cause, "give the smaller number first"));
        }
        let mut count = 256;
        loop {
            let h = span / count as f64;
            let u = |k: usize| if k == count { range[1] } else { range[0] + k as f64 * h };
            let samples: Vec<[Vec3; 3]> = (0..=count).map(|k| curve(u(k))).collect();
            let finite = |sample: &[Vec3; 3]| sample.iter().flatten().all(|c| c.is_finite());
            if let Some(k) = samples.iter().position(|sample| !finite(sample)) {
                return Err(Refusal::new(
                    format!("the wire or its slope is not a finite number at u = {}", u(k)),
                    "keep the range away from there, or write the curve with an angle as u",
                ));
            }
            let pieces = samples.windows(2).map(|ends| quintic(ends[0], ends[1], h)).collect();
            let size = samples.iter().map(|sample| sample[0].amax()).fold(0.0, f64::max);
            let hair =
                |k: usize| if samples[k][1].norm() * span > 1e-9 * size { 0.0 } else { 1e-3 };
            let smooth = Smooth { pieces, usable: [hair(0) * h, span - hair(count) * h] };
            let miss = |k: usize| (smooth.at(k, 0.4 * h).0 - curve(u(k) + 0.4 * h)[0]).norm();
            if count >= 16_384 || (0..count).all(|k| miss(k) <= 1e-12 * size) {
                let knots = (0..=count).map(|k| k as f64 * h).collect();
                let usable = smooth.usable.map(|p| range[0] + p);
                let wire = Self::new(Shape::Smooth(smooth), knots, range, closed)?;
                return wire.unless_cornered(find_corner(|u| curve(u)[1], usable, count));
            }
            count *= 2;
        }
    }

    /// Refuses a curve with a `corner` at some u, or with a seam that is one. No force can take a
    /// bead round a corner, and it would leave the wire there.
    fn unless_cornered(self, corner: Option<f64>) -> Result<Self, Refusal> {
        let [(start, onwards), (end, backwards)] = self.stops;
        let gap = (end - start).norm();
        if self.closed && gap > 0.01 * (self.bounds[1] - self.bounds[0]).norm() {
            let cause = format!("the wire is closed, but its ends are {gap:.3} m apart");
            return Err(Refusal::new(cause, "make the range one whole lap, or set closed = false"));
        }
        let at_seam = self.closed && (onwards + backwards).norm() > CORNER;
        let Some(u) = corner.or(at_seam.then_some(self.range[0])) else { return Ok(self) };
        Err(Refusal::new(
            format!("the wire has a corner or a cusp at u = {u:.3}"),
            "set segments = 1000 and joints = \"turn\", or end the range there",
        ))
    }

    /// The p nearest to `x`, searched locally from the bead's last `p`, with r, r′ and r″ there.
    /// Newton's method makes (x − r)·r′ zero. Beyond an open end, the wire goes straight on.
    pub(super) fn nearest(&self, x: Vec3, mut p: f64, time: f64) -> (f64, (Vec3, Vec3, Vec3)) {
        p = self.off_cusps(p);
        let mut here = self.at_time(p, time);
        for _ in 0..50 {
            let (r, r1, r2) = here;
            let speed2 = r1.norm_squared();
            // Far inside a bend Newton's slope fades or turns negative, so it has a floor. No
            // move may turn the tangent by more than half a radian.
            let slope = (speed2 - (x - r).dot(&r2)).max(0.1 * speed2);
            let mut change = (x - r).dot(&r1) / slope;
            if 4.0 * change * change * r2.norm_squared() > speed2 {
                change = (0.5 * (speed2 / r2.norm_squared()).sqrt()).copysign(change);
            }
            if !change.is_finite() || change * change * speed2 < 1e-24 {
                break;
            }
            let next = self.off_cusps(self.wrap(p + change));
            if next == p {
                let beyond_end = !self.closed && self.off_cusps(self.wrap(p + 1e9 * change)) == p;
                return (p, (r, r1, if beyond_end { Vec3::zeros() } else { r2 }));
            }
            p = next;
            here = self.at_time(p, time);
        }
        (p, here)
    }
}
