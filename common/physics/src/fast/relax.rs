//! The stages of a pass of projection or XPBD: the loops of `cloth/links` and `cloth/tethers`.

use super::band::{At, Band};
use super::batch::Links;
use super::lanes::{Eight, F, Mask, Triple, V, inverse_length, only};
use crate::solver::relax::Compliant;
use crate::{Solver, Vec3};
use fearless_simd::prelude::*;

/// What a pass needs to move the positions, and the work that the hand does on a pin meanwhile.
struct Mover<'a, S: Simd> {
    w: &'a [Eight],
    /// The pack and lane of the dragged pin, if it is near, and its velocity.
    pin: Option<((usize, usize), Vec3)>,
    /// −Σ Jᵀλ·v on the pin. Over h, this is the work.
    effort: F<S>,
}

impl<S: Simd> Mover<'_, S> {
    #[inline(always)]
    fn inverse_masses(&self, links: Links<S>) -> (F<S>, F<S>) {
        (links.a.numbers(self.effort.simd, self.w), links.b.numbers(self.effort.simd, self.w))
    }

    /// Draws the ends together by k d, times their inverse masses.
    #[inline(always)]
    fn pull(&mut self, x: &mut [Triple], links: Links<S>, k: F<S>, d: V<S>) {
        let (wa, wb) = self.inverse_masses(links);
        links.a.add(x, wa * k, d);
        links.b.add(x, -(wb * k), d);
        if let Some((pin, velocity)) = self.pin {
            let power = k * d.dot(V::all(k.simd, velocity));
            self.effort += only(links.b.lanes_at(k.simd, pin), power);
            self.effort -= only(links.a.lanes_at(k.simd, pin), power);
        }
    }

    #[inline(always)]
    fn rigid(&mut self, x: &mut [Triple], links: Links<S>, rigidity: f64) {
        let (d, acts) = (links.span(x), links.whole & links.inverse.simd_gt(0.0));
        // Each end goes half way: rigidity × C / (2 |d|).
        let half = links.inverse.mul_add(links.rest * (-0.5 * rigidity), 0.5 * rigidity);
        if links.even {
            let k = only(acts, half);
            links.a.add(x, k, d);
            links.b.add(x, -k, d);
        } else {
            let (wa, wb) = self.inverse_masses(links);
            self.pull(x, links, only(acts & (wa + wb).simd_gt(0.0), half * 2.0 / (wa + wb)), d);
        }
    }

    /// `Compliant::change`, and the move that follows. Returns the new λ.
    #[inline(always)]
    fn compliant(
        &mut self,
        x: &mut [Triple],
        links: Links<S>,
        spring: Compliant,
        start: &[Triple],
        lambda: F<S>,
    ) -> F<S> {
        let (d, (wa, wb)) = (links.span(x), self.inverse_masses(links));
        let softness = F::splat(wa.simd, 1.0) / (wa + wb).mul_add(spring.ks_h2 + spring.kd_h, 1.0);
        let mut excess = links.stretch().mul_add(spring.ks_h2, lambda);
        if spring.kd_h != 0.0 {
            excess = d.dot(d - links.span(start)).mul_add(links.inverse * spring.kd_h, excess);
        }
        let k = only(links.whole, excess * softness);
        self.pull(x, links, k * links.inverse, d);
        lambda - k
    }
}

impl Band {
    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, at: &At, sweep: usize, first_pass: bool) {
        let (plan, zero) = (&*at.job.plan, F::splat(simd, 0.0));
        let (colours, reach) = plan.sweeps[sweep].clone();
        let pin = at.held_within(reach).zip(at.job.dragging);
        let mut mover = Mover { w: &self.w[..], pin, effort: zero };
        let (x, row) = (&mut self.x[..], (simd, at.row, self.first));
        for (colour, lambdas) in plan.colours[colours.clone()].iter().zip(&mut self.lambda[colours])
        {
            let (batches, settings) = (&colour.links, colour.settings);
            if plan.springs {
                let spring = Compliant::new(settings.stiffness, settings.damping, at.h);
                // With a single pass there is no λ to keep.
                let before = batches.starts[at.row] - batches.starts[self.rows.start];
                let mut lambdas = lambdas.get_mut(before..).unwrap_or_default().iter_mut();
                batches.each(
                    row,
                    x,
                    &mut self.lengths,
                    #[inline(always)]
                    |x, links| {
                        let kept = lambdas.next();
                        let so_far = match &kept {
                            Some(kept) if !first_pass => kept.get(simd),
                            _ => zero,
                        };
                        let lambda = mover.compliant(x, links, spring, &self.start_x, so_far);
                        if let Some(kept) = kept {
                            kept.set(lambda);
                        }
                    },
                );
            } else {
                let xpbd = at.job.method.solver == Solver::Xpbd;
                let rigidity = if xpbd { 1.0 } else { settings.rigidity };
                batches.each(
                    row,
                    x,
                    &mut self.lengths,
                    #[inline(always)]
                    |x, links| mover.rigid(x, links, rigidity),
                );
            }
        }
        if pin.is_some() {
            let work = mover.effort.reduce_sum() / at.h;
            self.tally(at).flow.input += work;
        }
    }

    #[inline(always)]
    pub fn hold<S: Simd>(&mut self, simd: S, at: &At, first_pass: bool) {
        if let (Some((k, lane)), Some(grab), None) =
            (at.held_within(0), at.job.mouse.grab, at.job.dragging)
        {
            let spring = Compliant::new(at.job.mouse.stiffness, at.job.mouse.damping, at.h);
            let (x, start, w) =
                (self.x[k].lane(lane), self.start_x[k].lane(lane), self.w[k].0[lane]);
            let so_far = if first_pass { Vec3::zeros() } else { self.mouse_lambda };
            let change = Vec3::from_fn(|axis, _| {
                spring.change((x - grab.target)[axis], (x - start)[axis], w, so_far[axis])
            });
            self.x[k].set_lane(lane, x + w * change);
            self.mouse_lambda = so_far + change;
        }
        if at.job.tethered {
            self.tethers(simd, at);
        }
    }

    /// `Tethers::pull`.
    #[inline(always)]
    fn tethers<S: Simd>(&mut self, simd: S, at: &At) {
        let velocity = V::all(simd, at.job.dragging.unwrap_or_default());
        let mut effort = F::splat(simd, 0.0);
        for k in at.packs() {
            let (mut x, free) = (self.x[k].get(simd), self.w[k].get(simd).simd_gt(0.0));
            for (ties, &dragged) in self.ties[k].iter().zip(&self.dragged_ties[k]) {
                let (mut d, length) = (x - ties.anchor.get(simd), ties.length.get(simd));
                let moving = Mask::from_bitmask(simd, dragged.into());
                if dragged != 0 {
                    d = d.plus(-at.elapsed, velocity).or(moving, d);
                }
                let square = d.dot(d);
                let taut = free & square.simd_gt(length * length);
                let share = only(taut, length.mul_sub(inverse_length(square), 1.0));
                x = x.plus(share, d);
                if dragged != 0 {
                    effort += only(moving, share * self.mass[k].get(simd) * d.dot(velocity));
                }
            }
            self.x[k].set(x);
        }
        if at.job.dragging.is_some() {
            self.tally(at).flow.input += effort.reduce_sum() / at.h;
        }
    }

    /// Once the positions are final: the mouse spring's work is force × distance.
    #[inline(always)]
    pub fn book_mouse(&mut self, at: &At) {
        if let (Some((k, lane)), None) = (at.held_within(0), at.job.dragging) {
            let moved = self.x[k].lane(lane) - self.start_x[k].lane(lane);
            self.tally(at).flow.input += self.mouse_lambda.dot(&moved) / (at.h * at.h);
        }
    }
}
