//! What a link does, as a spring and as a constraint. These are the general formulas of `spring`
//! and `solver/relax`, written out for C = |b − a| − rest with n = (b − a)/|b − a|.
//!
//! A large cloth runs on a copy of them in `fast`. To try a change here, use `--set run.fast=false`.

use super::{Cloth, Kind, Link};
use crate::constraints::TINY;
use crate::solver::relax::{Compliant, Mover};
use crate::{Flow, Method, Particles, Solver, State, Vec3};

/// C and n. Coincident ends have no n, and so no force.
#[inline(always)]
fn measure(link: &Link, x: &[Vec3]) -> (f64, Vec3) {
    let [a, b] = link.ends();
    let d = x[b] - x[a];
    let length = d.norm();
    (length - link.rest, d * if length > TINY { 1.0 / length } else { 0.0 })
}

impl Cloth {
    /// Hooke's law with a damper: the tension is ks C + kd Ċ.
    pub(crate) fn spring_forces(&self, state: State, f: &mut [Vec3]) -> Flow {
        let mut lost = 0.0;
        for (group, spring) in self.spring_groups() {
            for link in &group.links {
                let ([a, b], (c, n)) = (link.ends(), measure(link, state.x));
                let c_dot = n.dot(&(state.v[b] - state.v[a]));
                let tension = spring.stiffness * c + spring.damping * c_dot;
                f[a] += tension * n;
                f[b] -= tension * n;
                lost += spring.damping * c_dot * c_dot;
            }
        }
        Flow::lost(lost)
    }

    /// Σ ½ ks C², J.
    pub(crate) fn spring_energy(&self, x: &[Vec3]) -> f64 {
        let squares =
            |links: &[Link]| links.iter().map(|link| measure(link, x).0.powi(2)).sum::<f64>();
        self.spring_groups()
            .map(|(group, spring)| 0.5 * spring.stiffness * squares(&group.links))
            .sum()
    }

    /// Σ kd Ċ², W.
    pub(crate) fn damper_power(&self, state: State) -> f64 {
        let mut power = 0.0;
        for (group, spring) in self.spring_groups().filter(|(_, spring)| spring.damping > 0.0) {
            for link in &group.links {
                let ([a, b], (_, n)) = (link.ends(), measure(link, state.x));
                power += spring.damping * n.dot(&(state.v[b] - state.v[a])).powi(2);
            }
        }
        power
    }

    /// One pass of projection or XPBD. `lambda` holds each spring's λ so far in this substep.
    pub(crate) fn relax(&self, mover: &mut Mover, method: &Method, lambda: &mut Vec<f64>) {
        let xpbd = method.solver == Solver::Xpbd;
        for group in self.rigid_groups() {
            let rigidity = if xpbd { 1.0 } else { self.kinds[group.kind as usize].rigidity };
            for link in &group.links {
                let ([a, b], (c, n)) = (link.ends(), measure(link, mover.x));
                let w = mover.w[a] + mover.w[b];
                if w > 0.0 {
                    mover.pull(link, -rigidity * c / w * n);
                }
            }
        }
        if !xpbd {
            return;
        }
        lambda.resize(self.spring_groups().map(|(group, _)| group.links.len()).sum(), 0.0);
        let mut lambdas = lambda.iter_mut();
        for (group, spring) in self.spring_groups() {
            let spring = Compliant::new(spring.stiffness, spring.damping, method.substep());
            for (link, lambda) in group.links.iter().zip(&mut lambdas) {
                let ([a, b], (c, n)) = (link.ends(), measure(link, mover.x));
                let moved = n.dot(&(mover.x[b] - mover.start[b] - (mover.x[a] - mover.start[a])));
                let change = spring.change(c, moved, mover.w[a] + mover.w[b], *lambda);
                *lambda += change;
                mover.pull(link, change * n);
            }
        }
    }

    /// Pulls back each structural or shear spring that is stretched past the limit. Its ends gain
    /// the velocity of that move over the substep h, or more if they would still be parting. As with
    /// projection, the energy that this takes is numerical error. Returns whether there is a limit.
    pub(crate) fn limit_stretch(&self, particles: &mut Particles, method: &Method) -> bool {
        let Some(limit) = self.spring_limit() else { return false };
        let h = method.substep();
        for _ in 0..method.iterations {
            for (group, _) in self.spring_groups().filter(|(group, _)| group.kind != Kind::Bend) {
                for link in &group.links {
                    let ([a, b], (c, n)) = (link.ends(), measure(link, &particles.x));
                    let (excess, w) = (c - limit * link.rest, particles.w[a] + particles.w[b]);
                    if excess > 0.0 && w > 0.0 {
                        let parting = n.dot(&(particles.v[b] - particles.v[a]));
                        for (i, towards) in [(a, n), (b, -n)] {
                            let share = particles.w[i] / w * towards;
                            particles.x[i] += excess * share;
                            particles.v[i] += parting.max(excess / h) * share;
                        }
                    }
                }
            }
        }
        true
    }
}

impl Mover<'_> {
    /// Moves the ends by Δλ n, shared by inverse mass: the light end moves most, a pin not at all.
    #[inline(always)]
    fn pull(&mut self, link: &Link, lambda_n: Vec3) {
        let [a, b] = link.ends();
        self.x[a] -= self.w[a] * lambda_n;
        self.x[b] += self.w[b] * lambda_n;
        match self.pin.pin {
            Some(pin) if pin == a => self.pin.load -= lambda_n,
            Some(pin) if pin == b => self.pin.load += lambda_n,
            _ => {}
        }
    }
}
