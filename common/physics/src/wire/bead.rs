//! A bead on a wire. It may slide along the tangent, and may not move along either normal:
//!
//!   cᵢ = nᵢ·(x − r) = 0 for i = 1, 2, where r is the nearest point of the wire.
//!
//! On a wire r(p, t) that moves, ċᵢ = nᵢ·(v − ∂r/∂t). To stay on it, the bead must accelerate by
//! r_pp ṗ² + 2 r_pt ṗ + r_tt: the bend's own term, the Coriolis term, and the wire's acceleration.

use super::{Joints, Shape, Wire, across};
use crate::{Constraint, Particles, Vec3, World};
use std::sync::Arc;

/// A particle held to a wire.
#[derive(Clone, Debug)]
pub struct Bead {
    particle: [usize; 1],
    wire: Arc<Wire>,
    /// Where it was at the end of the last step: on which segment, or at which p of a smooth wire.
    segment: usize,
    pub(super) p: f64,
    /// On a smooth wire n₁ is carried along with the bead, so that it never flips.
    normal: Vec3,
    /// The time of that, s.
    pub(crate) time: f64,
    /// Whether the wire's force includes the centripetal term. Turn it off to see why it must.
    pub centripetal: bool,
}

/// The wire as a bead sees it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// A point r of the wire: the nearest if it is smooth, or else the start of the bead's segment.
    pub point: Vec3,
    /// The unit normals n₁ and n₂. The tangent is n₁ × n₂.
    pub normals: [Vec3; 2],
    /// The acceleration that following the bend takes, m/s². Its part across the wire is v²/R,
    /// towards the centre of the bend. It is zero on a straight segment.
    pub centripetal: Vec3,
    /// The velocity of the wire itself, m/s.
    velocity: Vec3,
}

impl Bead {
    /// Puts `particle` on `wire` at `u`, moving at `speed` m/s along it, towards growing u.
    pub fn new(
        wire: Arc<Wire>,
        particles: &mut Particles,
        particle: usize,
        u: f64,
        speed: f64,
    ) -> Self {
        Self::placed(wire, particles, particle, [u, speed], 0.0)
    }

    fn placed(
        wire: Arc<Wire>,
        particles: &mut Particles,
        particle: usize,
        [u, speed]: [f64; 2],
        time: f64,
    ) -> Self {
        let p = wire.p_from_u(u);
        let tangent = wire.tangent_at(p, time);
        particles.x[particle] = wire.at_time(p, time).0;
        particles.v[particle] = speed * tangent + wire.motion_at(p, time)[0];
        let (segment, normal) = (wire.piece(p), across(tangent, Vec3::z()));
        Self { particle: [particle], wire, segment, p, normal, time, centripetal: true }
    }

    /// The wire where the bead is, when its position is `x` and its velocity `v`.
    #[inline(always)]
    pub fn frame(&self, x: Vec3, v: Vec3) -> Frame {
        self.frame_at(x, v, self.time)
    }

    #[inline(always)]
    fn frame_at(&self, x: Vec3, v: Vec3, time: f64) -> Frame {
        match &self.wire.shape {
            Shape::Segments(all, _) => {
                let (segment, zero) = (&all[self.segment], Vec3::zeros());
                Frame {
                    point: segment.start,
                    normals: segment.normals,
                    centripetal: zero,
                    velocity: zero,
                }
            }
            Shape::Smooth(_) => self.smooth_frame(x, v, time).1,
        }
    }

    #[cold] // so that a segment's few instructions need not make way for the call
    fn smooth_frame(&self, x: Vec3, v: Vec3, time: f64) -> (f64, Frame) {
        let (p, (point, r1, r2)) = self.wire.nearest(x, self.p, time);
        let [velocity, turning, acceleration] = self.wire.motion_at(p, time);
        let speed2 = r1.norm_squared().max(f64::MIN_POSITIVE);
        let tangent = r1 / speed2.sqrt();
        let n1 = across(tangent, self.normal);
        let p_dot = (v - velocity).dot(&r1) / speed2;
        let bend = if self.centripetal { r2 * (p_dot * p_dot) } else { Vec3::zeros() };
        let centripetal = bend + 2.0 * p_dot * turning + acceleration;
        (p, Frame { point, normals: [n1, tangent.cross(&n1)], centripetal, velocity })
    }

    /// Catches up with the particle after a step. Returns whether it changed segment.
    #[inline(always)]
    pub(crate) fn follow(&mut self, x: &mut Vec3, v: &mut Vec3) -> bool {
        let before = self.segment;
        match &self.wire.shape {
            Shape::Segments(..) if self.stays_on_segment(x) => {}
            Shape::Segments(..) => self.segment = self.wire.pass_joints(before, x, v),
            Shape::Smooth(_) => self.slide(*x, *v),
        }
        self.segment != before
    }

    /// Whether at `x` it is still on the same straight segment.
    #[inline(always)]
    pub(crate) fn stays_on_segment(&self, x: &Vec3) -> bool {
        let Shape::Segments(all, _) = &self.wire.shape else { return false };
        !all[self.segment].has_left(0, x) && !all[self.segment].has_left(1, x)
    }

    /// Whether at `x` it has passed a joint that turns it.
    #[inline(always)]
    pub(crate) fn turns(&self, x: &Vec3) -> bool {
        matches!(self.wire.shape, Shape::Segments(_, Joints::Turn)) && !self.stays_on_segment(x)
    }

    /// `follow`, for a bead of the mass, and under the applied force f, that `load` gives.
    ///
    /// The step took it straight on past the joint, and the turn then moves it by Δx, up a slope
    /// perhaps. So f's work over that is still to be done: v² gains 2 f·Δx/m. Left out, it would
    /// make energy at each joint. Drag is taken out of f, as it acts alike on any slope.
    #[inline(always)]
    pub(crate) fn follow_under<'a>(
        &mut self,
        x: &mut Vec3,
        v: &mut Vec3,
        load: impl FnOnce() -> (Vec3, f64, &'a World),
    ) -> bool {
        let (straight_on, before) = (*x, *v);
        let has_changed = self.follow(x, v);
        if has_changed && let Shape::Segments(all, Joints::Turn) = &self.wire.shape {
            let ((f, m, world), tangent) = (load(), all[self.segment].tangent);
            let work = (f + world.resistance(m) * before).dot(&(*x - straight_on));
            let speed = tangent.dot(v);
            *v += ((speed * speed + 2.0 * work / m).max(0.0).sqrt().copysign(speed) - speed)
                * tangent;
        }
        has_changed
    }

    /// The unit tangent at the bead, whose position is `x`.
    pub(crate) fn tangent(&self, x: Vec3) -> Vec3 {
        let [n1, n2] = self.normals(x);
        n1.cross(&n2)
    }

    /// The same bead, in a system where its particle has another number.
    pub(crate) fn renumbered(&self, particle: usize) -> Self {
        Self { particle: [particle], ..self.clone() }
    }

    fn slide(&mut self, x: Vec3, v: Vec3) {
        let (p, frame) = self.smooth_frame(x, v, self.time);
        (self.p, self.normal) = (p, frame.normals[0]);
    }

    /// The distance from `x` along the wire to end stop `end` (0 or 1), and the direction into the
    /// wire, if the bead is within `reach` of that stop or has passed it.
    #[inline]
    pub(crate) fn stop(&self, end: usize, x: Vec3, time: f64, reach: f64) -> Option<(f64, Vec3)> {
        let (point, inwards) = self.wire.stop_at(end, time);
        let gap = inwards.dot(&(x - point));
        if gap > reach {
            return None;
        }
        // Other parts of the wire may lie behind the stop too.
        let at_this_end = match &self.wire.shape {
            Shape::Segments(all, _) => self.segment == [0, all.len() - 1][end],
            Shape::Smooth(_) => {
                let (p, (nearest, ..)) = self.wire.nearest(x, self.p, time);
                (p > self.wire.end() / 2.0) == (end == 1) && (nearest - point).norm() < reach + 1e-6
            }
        };
        at_this_end.then_some((gap, inwards))
    }

    /// The direction into the wire at end stop `end`, and the stop's velocity and acceleration.
    pub(crate) fn stop_motion(&self, end: usize, time: f64) -> [Vec3; 3] {
        let [velocity, _, acceleration] = self.wire.motion_at([0.0, self.wire.end()][end], time);
        [self.wire.stop_at(end, time).1, velocity, acceleration]
    }

    /// The square of the distance from `x` to the wire, c₁² + c₂².
    #[inline(always)]
    pub(crate) fn squared_distance(&self, x: Vec3) -> f64 {
        let Frame { point, normals: [n1, n2], .. } = self.frame(x, Vec3::zeros());
        n1.dot(&(x - point)).powi(2) + n2.dot(&(x - point)).powi(2)
    }

    /// Which particle it is.
    #[inline]
    pub fn particle(&self) -> usize {
        self.particle[0]
    }

    /// The wire that it is on.
    #[inline]
    pub fn wire(&self) -> &Arc<Wire> {
        &self.wire
    }

    /// The normals n₁ and n₂ at the bead, whose position is `x`.
    pub fn normals(&self, x: Vec3) -> [Vec3; 2] {
        self.frame(x, Vec3::zeros()).normals
    }

    /// The wire's coordinate u at the bead, whose position is `x`.
    pub fn u(&self, x: Vec3) -> f64 {
        self.wire.u_from_p(self.place(x))
    }

    #[inline]
    pub(super) fn place(&self, x: Vec3) -> f64 {
        let Shape::Segments(all, _) = &self.wire.shape else { return self.p };
        let (k, knots) = (self.segment, &self.wire.knots);
        (knots[k] + all[k].tangent.dot(&(x - all[k].start))).clamp(knots[k], knots[k + 1])
    }

    /// Takes up where `old` was in `before`. On a reshaped wire the bead keeps its u and its speed.
    pub(crate) fn carry_on(&mut self, old: &Bead, before: &Particles, now: &mut Particles) {
        let i = self.particle();
        let (p, u, time) = (old.place(before.x[i]), old.u(before.x[i]), old.time);
        let here = |wire: &Wire| {
            let velocity = wire.motion_at(p, time)[0];
            (velocity, wire.tangent_at(p, time), wire.at_time(p, time).0, wire.segment_count())
        };
        if self.wire.knots == old.wire.knots && here(&self.wire) == here(&old.wire) {
            (self.segment, self.p, self.normal, self.time) = (old.segment, old.p, old.normal, time);
        } else {
            let (velocity, tangent, ..) = here(&old.wire);
            let speed = (before.v[i] - velocity).dot(&tangent);
            let moved = Bead::placed(self.wire.clone(), now, i, [u, speed], time);
            *self = Bead { centripetal: self.centripetal, ..moved };
        }
    }
}

/// The same geometry as two rows of J, for the engine and the linkage lab.
impl Constraint for Bead {
    #[inline(always)]
    fn particles(&self) -> &[usize] {
        &self.particle
    }

    #[inline(always)]
    fn rows(&self) -> usize {
        2
    }

    #[inline(always)]
    fn evaluate(&self, row: usize, q: &[Vec3], j: &mut [Vec3]) -> f64 {
        self.evaluate_at(row, self.time, q, j)[0]
    }

    fn j_dot_v(&self, row: usize, q: &[Vec3], v: &[Vec3]) -> f64 {
        self.j_dot_v_at(row, self.time, q, v)
    }

    fn moves(&self) -> bool {
        self.wire.moves()
    }

    #[inline(always)]
    fn evaluate_at(&self, row: usize, time: f64, q: &[Vec3], j: &mut [Vec3]) -> [f64; 2] {
        let frame = self.frame_at(q[0], Vec3::zeros(), time);
        j[0] = frame.normals[row];
        [j[0].dot(&(q[0] - frame.point)), -j[0].dot(&frame.velocity)]
    }

    fn j_dot_v_at(&self, row: usize, time: f64, q: &[Vec3], v: &[Vec3]) -> f64 {
        let frame = self.frame_at(q[0], v[0], time);
        -frame.normals[row].dot(&frame.centripetal)
    }
}
