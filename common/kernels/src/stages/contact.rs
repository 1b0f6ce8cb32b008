//! Contact. A particle that meets one surface gently, as nearly all do, is dealt with here by the
//! law of `contact/law`. Corners, glue, squeezes and deep hits go one by one to the plain code.

use super::band::{At, Band};
use super::lanes::{V, only, real, total, wide};
use super::motion::beyond_free_step;
use super::{F, LANES, Mask, Real};
use crate::{Books, Lone, Obstacle, Settled, Shape, Vec3};
use fearless_simd::prelude::*;

/// `Obstacle::distance`, for `d` measured from the centre.
#[inline(always)]
fn distance<S: Simd>(simd: S, shape: &Shape, d: V<S>) -> (F<S>, V<S>) {
    let (core, radius) = match *shape {
        Shape::Wall { normal } => return (V::all(simd, normal).dot(d), V::all(simd, normal)),
        Shape::Sphere { radius } => (d, radius),
        Shape::Capsule { half_axis, radius } => {
            let axis = V::all(simd, half_axis);
            let along =
                d.dot(axis) * (1.0 / real(half_axis.norm_squared()).max(Real::MIN_POSITIVE));
            (d.plus(-along.max(-1.0).min(1.0), axis), radius)
        }
        Shape::Box { half, axes } => {
            let (mut outside, mut face) = (V::zero(simd), V::zero(simd));
            let mut depth = F::splat(simd, Real::NEG_INFINITY);
            for k in 0..3 {
                let axis = V::all(simd, axes.column(k).into());
                let local = d.dot(axis);
                let (beyond, out) =
                    (local.abs() - real(half[k]), axis * F::splat(simd, 1.0).copysign(local));
                outside = outside.plus(beyond.max(0.0), out);
                (face, depth) = (out.or(beyond.simd_gt(depth), face), depth.max(beyond));
            }
            let ((length, normal), clear) = (outside.polar(), depth.simd_gt(1e-12));
            return (clear.select(length, depth), normal.or(clear, face));
        }
    };
    let (length, normal) = core.polar();
    (length - real(radius), normal)
}

/// For each particle of a pack, the one surface that it has gone into.
struct Touch<S: Simd> {
    /// How far in, or zero.
    depth: F<S>,
    touching: Mask<S>,
    normal: V<S>,
    velocity: V<S>,
    friction: F<S>,
    restitution: F<S>,
    /// The lanes that need the plain code, a bit for each. Their depth is zero.
    hard: u64,
}

impl<S: Simd> Touch<S> {
    /// The push along the normal, with friction that tries to cancel `slip`.
    #[inline(always)]
    fn push(&self, pressing: F<S>, slip: V<S>) -> V<S> {
        let (size, direction) = slip.plus(-slip.dot(self.normal), self.normal).polar();
        (self.normal * pressing).plus(-size.min(self.friction * pressing), direction)
    }
}

impl Band {
    /// The gap to `obstacle` and its normal, where the particles were from its centre at the start
    /// of the substep, and which of them may have met it since.
    #[inline(always)]
    fn approach<S: Simd>(
        &self,
        at: &At,
        k: usize,
        x: V<S>,
        obstacle: &Obstacle,
    ) -> (F<S>, V<S>, V<S>, Mask<S>) {
        let simd = x.0.simd;
        let center = |time: f64| obstacle.center + time * obstacle.velocity;
        let to = x - V::all(simd, center(at.elapsed));
        let from = self.start_x[k].get(simd) - V::all(simd, center(at.elapsed - at.job.plan.h));
        let (distance, normal) = distance(simd, &obstacle.shape, to);
        let (gap, path) = (distance - self.radius[k].get(simd), to - from);
        let beyond = (gap - real(at.job.resting.distance)).max(0.0);
        let near = (beyond * beyond).simd_le(path.dot(path)) & self.w[k].get(simd).simd_gt(0.0);
        (gap, normal, from, near)
    }

    /// Whether any particle of the row may have met an obstacle in this substep.
    #[inline(always)]
    pub fn near_obstacle<S: Simd>(&self, simd: S, at: &At) -> bool {
        for &obstacle in &at.job.obstacles {
            for k in at.packs() {
                if self.approach(at, k, self.x[k].get(simd), &obstacle).3.any_true() {
                    return true;
                }
            }
        }
        false
    }

    /// Takes back the last pass's pushes, to make them again.
    #[inline(always)]
    pub fn take_back_pushes<S: Simd>(&mut self, simd: S, at: &At) {
        for (x, pushed) in self.x[at.packs()].iter_mut().zip(&mut self.pushed[at.packs()]) {
            x.set(x.get(simd) - pushed.get(simd));
            pushed.set(V::zero(simd));
        }
    }

    /// `find`, for one pack at `x`. Returns `None` if none of it is near anything.
    #[inline(always)]
    fn touch<S: Simd>(&self, at: &At, k: usize, x: V<S>) -> Option<Touch<S>> {
        let simd = x.0.simd;
        let (zero, none) = (F::splat(simd, 0.0), V::zero(simd));
        let mut touch = Touch {
            depth: zero,
            touching: Mask::splat(simd, false),
            normal: none,
            velocity: none,
            friction: zero,
            restitution: zero,
            hard: 0,
        };
        // The lanes that meet a surface, and the gap to the nearest that each does not meet.
        let (mut any, mut second) = (0, F::splat(simd, Real::INFINITY));
        for obstacle in &at.job.obstacles {
            let (gap, normal, from, near) = self.approach(at, k, x, obstacle);
            let meets = near & gap.simd_le(real(at.job.resting.distance));
            second = meets.select(second, second.min(gap));
            if !near.any_true() {
                continue;
            }
            // If the normal has turned much since the start, it may have gone deep or through.
            let (distance_before, normal_before) = distance(simd, &obstacle.shape, from);
            let gap_before = distance_before - self.radius[k].get(simd);
            let gentle = normal_before.dot(normal).simd_gt(0.995)
                & gap_before.simd_gt(-real(at.job.resting.speed) * at.h);
            let sticky = if obstacle.is_sticky { u64::MAX } else { 0 };
            touch.hard |=
                near.to_bitmask() & (sticky | (!gentle).to_bitmask()) | meets.to_bitmask() & any;
            any |= meets.to_bitmask();
            let (friction, restitution) = (real(obstacle.friction), real(obstacle.restitution));
            touch.depth = meets.select((-gap).max(0.0), touch.depth);
            touch.touching |= meets & gap.simd_le(real(at.job.resting.touching));
            touch.normal = normal.or(meets, touch.normal);
            touch.velocity = V::all(simd, obstacle.velocity).or(meets, touch.velocity);
            touch.friction = meets.select(F::splat(simd, friction), touch.friction);
            touch.restitution = meets.select(F::splat(simd, restitution), touch.restitution);
        }
        if any != 0 && at.job.obstacles.len() > 1 {
            // The push out of one surface, with its friction, may lead into another.
            let slack = touch.depth.mul_add(touch.friction, touch.depth);
            touch.hard |= slack.simd_gt(second).to_bitmask();
        }
        touch.touching &= Mask::from_bitmask(simd, !touch.hard);
        touch.depth = only(touch.touching, touch.depth);
        if any | touch.hard == 0 { None } else { Some(touch) }
    }

    /// `Pushes::pass`, in any pass but the last.
    #[inline(always)]
    pub fn push_out<S: Simd>(&mut self, simd: S, at: &At) {
        self.take_back_pushes(simd, at);
        if !self.near_obstacle(simd, at) {
            return;
        }
        for k in at.packs() {
            let x = self.x[k].get(simd);
            let Some(touch) = self.touch(at, k, x) else { continue };
            let slid = (x - self.start_x[k].get(simd)).plus(-at.h, touch.velocity);
            self.x[k].set(x + touch.push(touch.depth, slid));
            for lane in (0..LANES).filter(|lane| touch.hard >> lane & 1 == 1) {
                let lone = self.lone(at, k, lane);
                self.x[k].set_lane(lane, self.plain.pass(&lone));
            }
            self.pushed[k].set(self.x[k].get(simd) - x);
        }
    }

    /// `Impacts::lift_out`.
    #[inline(always)]
    pub fn lift_out<S: Simd>(&mut self, simd: S, at: &At) {
        for k in at.packs() {
            let mut inside = 0;
            for obstacle in &at.job.obstacles {
                let (gap, .., near) = self.approach(at, k, self.x[k].get(simd), obstacle);
                inside |= (near & gap.simd_le(-1e-14)).to_bitmask();
            }
            for lane in (0..LANES).filter(|lane| inside >> lane & 1 == 1) {
                let lone = self.lone(at, k, lane);
                self.x[k].set_lane(lane, self.plain.lift_out(&lone));
            }
        }
    }

    /// The last `Pushes::pass`, the new velocity, and `Pushes::bounce`.
    #[inline(always)]
    pub fn settle_on_obstacles<S: Simd>(&mut self, simd: S, at: &At) {
        let (h, slowest, none) = (at.h, real(at.job.resting.speed), V::zero(simd));
        let [mut lost, mut input, mut projection, mut contact] = [F::splat(simd, 0.0); 4];
        for k in at.packs() {
            let (start, before) = (self.start_x[k].get(simd), self.start_v[k].get(simd));
            let mut x = self.x[k].get(simd);
            let [earlier, free] = self.free_step(simd, at, k);
            let kick = beyond_free_step(x, start, free, h) * (1.0 / h);
            let (touch, mut push) = (self.touch(at, k, x), none);
            if let Some(touch) = &touch {
                push = touch.push(touch.depth, (x - start).plus(-h, touch.velocity));
                x = x + push;
            }
            let (mut v, free_v) = ((free + kick).plus(1.0 / h, push), self.v[k]);
            let mut projected = (v - free_v.get(simd)) * (1.0 / h);
            if let Some(touch) = &touch {
                let (across, pushed) = (touch.normal.dot(before - touch.velocity), touch.touching);
                let mut short = -touch.normal.dot(v - touch.velocity);
                if across.abs().simd_gt(slowest).any_true() {
                    // As in `restitution`.
                    let (e, one) = (touch.restitution, F::splat(simd, 1.0));
                    let fall = V::all(simd, at.job.world.gravity).dot(touch.normal).abs()
                        * (real(at.job.plan.false_hops) * h);
                    let slow =
                        only(e.simd_lt(1.0), fall / (one - e * e)).max(slowest).min(10.0 * slowest);
                    short -= only(across.abs().simd_gt(slow), e) * across;
                    // As in `lift`.
                    let weight = V::all(simd, at.job.world.gravity) * self.mass[k].get(simd);
                    contact -= only(across.simd_lt(-slowest), weight.dot(push));
                }
                push = push * (1.0 / h);
                let bounces = pushed & short.simd_gt(0.0);
                if bounces.any_true() {
                    let bounce = touch.push(only(bounces, short), v - touch.velocity);
                    (v, push) = (v + bounce, push + bounce);
                }
                if !self.projected.is_empty() {
                    let free = self.f[k].get(simd) * self.w[k].get(simd);
                    projected = (none - free).or(pushed & across.simd_lt(-slowest), projected);
                }
                // As in `Contact::work`.
                let impulse = push * self.mass[k].get(simd);
                let given = impulse.dot((before + v) * 0.5 - touch.velocity);
                (lost, contact) = (lost - given.min(0.0), contact + given.max(0.0));
                input += impulse.dot(touch.velocity);
            }
            self.x[k].set(x);
            self.v[k].set(v);
            self.pushed[k].set(push);
            if let Some(pack) = self.projected.get_mut(k) {
                pack.set(projected);
            }
            let hard = touch.map_or(0, |touch| touch.hard);
            for lane in (0..LANES).filter(|lane| hard >> lane & 1 == 1) {
                self.settle_alone(at, k, lane, free_v.lane(lane));
            }
            projection += self.kick_work(simd, k, kick, earlier) * 0.5;
        }
        let [lost, input, projection, contact] =
            [total(lost), total(input), total(projection), total(contact)];
        self.tally(at).flow.add(Books { lost, input, projection, contact }, 1.0);
    }

    /// One particle, for the plain code.
    #[inline(never)]
    fn lone(&self, at: &At, k: usize, lane: usize) -> Lone {
        let number = at.job.schedule.layout.particles[(self.first + k) * LANES + lane] as usize;
        Lone {
            x: self.x[k].lane(lane),
            start_x: self.start_x[k].lane(lane),
            start_v: self.start_v[k].lane(lane),
            w: wide(self.w[k].0[lane]),
            mass: wide(self.mass[k].0[lane]),
            radius: wide(self.radius[k].0[lane]),
            elapsed: at.elapsed,
            number: self.own.contains(&at.row).then_some(number),
        }
    }

    #[inline(never)]
    fn settle_alone(&mut self, at: &At, k: usize, lane: usize, free_v: Vec3) {
        let lone = self.lone(at, k, lane);
        let Settled { x, moved_v, v, pushed, is_impact, work } = self.plain.settle(&lone);
        self.x[k].set_lane(lane, x);
        self.v[k].set_lane(lane, v);
        self.pushed[k].set_lane(lane, pushed);
        if let Some(projected) = self.projected.get_mut(k) {
            let kick = (moved_v - free_v) / at.job.plan.h;
            projected.set_lane(lane, if is_impact { -lone.w * self.f[k].lane(lane) } else { kick });
        }
        self.tally(at).flow.add(work, 1.0);
    }
}
