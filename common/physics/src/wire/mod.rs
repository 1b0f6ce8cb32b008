//! Wires, and the beads that slide on them.

mod bead;
mod exact;
mod moving;
mod pieces;
mod segments;
mod smooth;
mod spline;

pub use bead::{Bead, Frame};
pub use exact::ExactBead;

use crate::{Refusal, Vec3};
use pieces::{Segment, Smooth};

/// What happens to a bead where two straight segments meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Joints {
    /// The bead flies on, and the solver pulls it onto the next segment. That takes the part of
    /// its velocity across the new segment, so each joint loses energy however small dt is. A
    /// turn of a right angle or more takes all of it.
    Feedback,
    /// The velocity is turned through the joint's angle, and the speed is kept.
    Turn,
}

/// A curve in space. The coordinate u runs along it.
#[derive(Clone, Debug)]
pub struct Wire {
    shape: Shape,
    /// Where each piece starts, and the last one ends, in the wire's inner coordinate p. The
    /// pieces are evenly spaced in u. On segments, p is the distance along the wire.
    knots: Vec<f64>,
    range: [f64; 2],
    closed: bool,
    bounds: [Vec3; 2],
    /// The two end stops of an open wire: where each is, and the direction into the wire.
    stops: [(Vec3, Vec3); 2],
    /// If it moves, all the above are as at time zero.
    motion: Option<moving::Motion>,
    /// The restitution of the end stops, from 0 to 1.
    pub restitution: f64,
}

#[derive(Clone, Debug)]
enum Shape {
    Segments(Vec<Segment>, Joints),
    Smooth(Smooth),
}

impl Wire {
    fn new(shape: Shape, knots: Vec<f64>, range: [f64; 2], closed: bool) -> Result<Self, Refusal> {
        let zero = Vec3::zeros();
        let (bounds, stops) = ([zero; 2], [(zero, zero); 2]);
        let mut wire =
            Self { shape, knots, range, closed, bounds, stops, motion: None, restitution: 0.0 };
        let points = wire.knots.iter().map(|&p| wire.at(p).0);
        let first = wire.at(0.0).0;
        wire.bounds = points.fold([first; 2], |[low, high], x| [low.inf(&x), high.sup(&x)]);
        let size = (wire.bounds[1] - wire.bounds[0]).norm();
        if !size.is_finite() || size < 1e-9 {
            return Err(no_length());
        }
        let stop = |p: f64, inwards: f64| (wire.at(p).0, inwards * wire.tangent(p));
        wire.stops = [stop(0.0, 1.0), stop(wire.end(), -1.0)];
        Ok(wire)
    }

    /// The first and last value of u.
    pub fn range(&self) -> [f64; 2] {
        self.range
    }

    /// Whether the end joins the start.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// How many straight segments it has, or `None` if it is smooth.
    pub fn segment_count(&self) -> Option<usize> {
        matches!(self.shape, Shape::Segments(..)).then(|| self.knots.len() - 1)
    }

    /// The point at `u`, at time zero.
    pub fn point(&self, u: f64) -> Vec3 {
        self.at(self.p_from_u(u)).0
    }

    /// The lowest and highest corners of the box that holds it.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    fn end(&self) -> f64 {
        self.knots[self.knots.len() - 1]
    }

    /// Brings `p` onto the wire: round the seam of a closed one, or to the end of an open one.
    fn wrap(&self, p: f64) -> f64 {
        match p {
            p if p >= 0.0 && p <= self.end() => p,
            p if self.closed => p.rem_euclid(self.end()),
            p => p.clamp(0.0, self.end()),
        }
    }

    /// The piece that holds `p`. The first guess is right wherever pieces are of equal length.
    fn piece(&self, p: f64) -> usize {
        let last = self.knots.len() - 2;
        let guess = ((p / self.end() * (last + 1) as f64) as usize).min(last);
        if self.knots[guess] <= p && p < self.knots[guess + 1] {
            return guess;
        }
        self.knots.partition_point(|&knot| knot <= p).saturating_sub(1).min(last)
    }

    fn p_from_u(&self, u: f64) -> f64 {
        let pieces = (self.knots.len() - 1) as f64;
        let count = (u - self.range[0]) / (self.range[1] - self.range[0]) * pieces;
        let count = if self.closed { count.rem_euclid(pieces) } else { count.clamp(0.0, pieces) };
        let k = (count as usize).min(self.knots.len() - 2);
        self.knots[k] + (count - k as f64) * (self.knots[k + 1] - self.knots[k])
    }

    fn u_from_p(&self, p: f64) -> f64 {
        let k = self.piece(p);
        let length = (self.knots[k + 1] - self.knots[k]).max(f64::MIN_POSITIVE);
        let share = (k as f64 + (p - self.knots[k]) / length) / (self.knots.len() - 1) as f64;
        self.range[0] + share * (self.range[1] - self.range[0])
    }

    /// The point r at `p`, with dr/dp and d²r/dp².
    fn at(&self, p: f64) -> (Vec3, Vec3, Vec3) {
        let k = self.piece(p);
        let into = p - self.knots[k];
        match &self.shape {
            Shape::Segments(all, _) => {
                (all[k].start + into * all[k].tangent, all[k].tangent, Vec3::zeros())
            }
            Shape::Smooth(smooth) => smooth.at(k, into),
        }
    }

    /// The unit tangent at `p`, towards growing u.
    fn tangent(&self, p: f64) -> Vec3 {
        self.tangent_at(p, 0.0)
    }

    fn tangent_at(&self, p: f64, time: f64) -> Vec3 {
        self.at_time(self.off_cusps(p), time).1.try_normalize(0.0).unwrap_or_else(Vec3::x)
    }

    /// Moves `p` a hair inside an end that is a cusp, such as a cycloid's, where dr/dp is zero.
    fn off_cusps(&self, p: f64) -> f64 {
        match &self.shape {
            Shape::Smooth(smooth) => p.clamp(smooth.usable[0], smooth.usable[1]),
            Shape::Segments(..) => p,
        }
    }
}

fn no_length() -> Refusal {
    Refusal::new("the wire has no length", "give it at least two points that differ")
}

/// A unit vector across the unit `tangent`, as near to `like` as can be.
fn across(tangent: Vec3, like: Vec3) -> Vec3 {
    let flatten = |n: Vec3| (n - tangent * tangent.dot(&n)).try_normalize(1e-3);
    flatten(like).or_else(|| flatten(Vec3::z())).or_else(|| flatten(Vec3::x())).unwrap_or(like)
}
