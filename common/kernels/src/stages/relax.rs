//! The stages that move positions: the loops of `solver/relax` and `solver/stretch_limit`.

use super::band::{At, Band};
use super::lanes::{Triple, V, inverse_root, only, real, total, wide};
use super::links::{Links, each_link};
use super::{F, Mask, Numbers, Real, over_root};
use crate::Vec3;
use fearless_simd::prelude::*;

/// What a pass needs to move the positions, and the work that the hand does on a pin meanwhile.
struct Mover<'a, S: Simd> {
    w: &'a [Numbers],
    usual_w: Real,
    /// The pack and lane of the dragged pin, if it is near, and its velocity.
    pin: Option<((usize, usize), Vec3)>,
    /// −Σ Jᵀλ·v on the pin. Over h, this is the work.
    effort: F<S>,
}

impl<'a, S: Simd> Mover<'a, S> {
    #[inline(always)]
    fn new(simd: S, at: &At, w: &'a [Numbers], reach: usize) -> Self {
        let pin = at.held_within(reach).zip(at.job.dragging);
        Self { w, usual_w: real(at.job.schedule.usual_w), pin, effort: F::splat(simd, 0.0) }
    }

    #[inline(always)]
    fn work(&self, h: f64) -> Option<f64> {
        self.pin?;
        Some(total(self.effort) / h)
    }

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
    fn rigid(&mut self, x: &mut [Triple], links: Links<S>, rigidity: Real) {
        let d = links.span(x);
        // Equal ends each go half way: rigidity × C / (2 |d|).
        let half = over_root(links.rest * (-0.5 * rigidity), d.square(), 0.5 * rigidity);
        if links.even {
            let k = only(links.whole, half);
            links.share(x, k, d);
        } else {
            let (wa, wb) = self.inverse_masses(links);
            self.pull(
                x,
                links,
                only(links.whole & (wa + wb).simd_gt(0.0), half * 2.0 / (wa + wb)),
                d,
            );
        }
    }

    /// `Gains::xpbd`, and the move that follows. Returns the new λ.
    #[inline(always)]
    fn compliant(
        &mut self,
        x: &mut [Triple],
        links: Links<S>,
        [ks_h2, kd_h]: [Real; 2],
        start: &[Triple],
        lambda: F<S>,
    ) -> F<S> {
        let (c, d, inverse) = links.measure(x);
        let mut excess = c.mul_add(ks_h2, lambda);
        if kd_h != 0.0 {
            excess = (d.dot(d - links.span(start)) * kd_h).mul_add(inverse, excess);
        }
        let firmness = ks_h2 + kd_h;
        if links.even {
            let softness = 1.0 / (2.0 * self.usual_w * firmness + 1.0);
            let k = only(links.whole, excess * (inverse * (softness * self.usual_w)));
            links.share(x, k, d);
            return lambda - excess * softness;
        }
        let (wa, wb) = self.inverse_masses(links);
        let k = only(links.whole, excess / (wa + wb).mul_add(firmness, 1.0));
        self.pull(x, links, k * inverse, d);
        lambda - k
    }
}

impl Band {
    #[inline(always)]
    pub fn relax_links<S: Simd>(&mut self, simd: S, at: &At, sweep: usize) {
        let (colours, reach) = at.job.schedule.sweeps[sweep].clone();
        let (x, mut mover) = (&mut self.x[..], Mover::new(simd, at, &self.w, reach));
        let xpbd = at.job.plan.compliant;
        for colour in &at.job.schedule.colours[colours] {
            let rigidity = if xpbd { 1.0 } else { real(colour.settings.rigidity) };
            each_link(
                &colour.links,
                simd,
                at.rows(),
                self.first,
                #[inline(always)]
                |links| mover.rigid(x, links, rigidity),
            );
        }
        if let Some(work) = mover.work(at.job.plan.h) {
            self.book_hand(at, work);
        }
    }

    #[inline(always)]
    pub fn relax_springs<S: Simd>(&mut self, simd: S, at: &At, sweep: usize, first_pass: bool) {
        let (colours, reach) = at.job.schedule.sweeps[sweep].clone();
        let (x, mut mover) = (&mut self.x[..], Mover::new(simd, at, &self.w, reach));
        for (colour, lambdas) in
            at.job.schedule.colours[colours.clone()].iter().zip(&mut self.lambda[colours])
        {
            let (batches, settings) = (&colour.links, colour.settings);
            let spring = [real(settings.stiffness) * at.h * at.h, real(settings.damping) * at.h];
            // With a single pass there is no λ to keep.
            let before = batches.count(self.rows.start..at.row);
            let mut lambdas = lambdas.get_mut(before..).unwrap_or_default().iter_mut();
            each_link(
                batches,
                simd,
                at.rows(),
                self.first,
                #[inline(always)]
                |links| {
                    let kept = lambdas.next();
                    let so_far = match &kept {
                        Some(kept) if !first_pass => kept.get(simd),
                        _ => F::splat(simd, 0.0),
                    };
                    let lambda = mover.compliant(x, links, spring, &self.start_x, so_far);
                    if let Some(kept) = kept {
                        kept.set(lambda);
                    }
                },
            );
        }
        if let Some(work) = mover.work(at.job.plan.h) {
            self.book_hand(at, work);
        }
    }

    /// One pass of `Cloth::limit_stretch`.
    #[inline(always)]
    pub fn limit<S: Simd>(&mut self, simd: S, at: &At, sweep: usize) {
        let (schedule, limit) = (&*at.job.schedule, at.job.stretch_limit.unwrap_or(f64::INFINITY));
        let (x, v, w) = (&mut self.x[..], &mut self.v[..], &self.w[..]);
        for colour in schedule.colours[schedule.sweeps[sweep].0.clone()]
            .iter()
            .filter(|c| !c.settings.is_bend)
        {
            each_link(
                &colour.links,
                simd,
                at.rows(),
                self.first,
                #[inline(always)]
                |links| {
                    let (d, longest) = (links.span(x), links.rest * real(1.0 + limit));
                    let over = links.whole & d.dot(d).simd_gt(longest * longest);
                    if over.any_true() {
                        let ((length, n), wa, wb) =
                            (d.polar(), links.a.numbers(simd, w), links.b.numbers(simd, w));
                        let mass =
                            only(over & (wa + wb).simd_gt(0.0), F::splat(simd, 1.0) / (wa + wb));
                        let excess = length - longest;
                        let speed = n.dot(links.span(v)).max(excess * (1.0 / at.h));
                        links.a.add(x, wa * mass * excess, n);
                        links.b.add(x, -wb * mass * excess, n);
                        links.a.add(v, wa * mass * speed, n);
                        links.b.add(v, -wb * mass * speed, n);
                    }
                },
            );
        }
    }

    #[inline(always)]
    pub fn hold<S: Simd>(&mut self, simd: S, at: &At, first_pass: bool) {
        if let (Some((k, lane)), None) = (at.held_within(0), at.job.dragging) {
            let (x, w) = (self.x[k].lane(lane), wide(self.w[k].0[lane]));
            let so_far = if first_pass { Vec3::zeros() } else { self.mouse_lambda };
            let change = self.plain.mouse_pass(x, x - self.start_x[k].lane(lane), w, so_far);
            self.x[k].set_lane(lane, x + w * change);
            self.mouse_lambda = so_far + change;
        }
        if at.job.tethered {
            self.tethers(simd, at);
        }
    }

    /// The tethers of `Relax::pull_mouse_and_tethers`.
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
                    d = d.plus(real(-at.elapsed), velocity).or(moving, d);
                }
                let square = d.dot(d);
                let taut = free & square.simd_gt(length * length);
                let share = only(taut, length.mul_sub(inverse_root(square), 1.0));
                x = x.plus(share, d);
                if dragged != 0 {
                    effort += only(moving, share * self.mass[k].get(simd) * d.dot(velocity));
                }
            }
            self.x[k].set(x);
        }
        if at.job.dragging.is_some() {
            self.book_hand(at, total(effort) / at.job.plan.h);
        }
    }

    /// Once the positions are final: the mouse spring's work is force × distance.
    #[inline(always)]
    pub fn book_mouse(&mut self, at: &At) {
        if let (Some((k, lane)), None) = (at.held_within(0), at.job.dragging) {
            let moved = self.x[k].lane(lane) - self.start_x[k].lane(lane);
            self.book_hand(at, self.mouse_lambda.dot(&moved) / at.job.plan.h.powi(2));
        }
    }

    /// This much of the passes' work is input, and so no error.
    #[inline(always)]
    fn book_hand(&mut self, at: &At, work: f64) {
        let flow = &mut self.tally(at).flow;
        (flow.input, flow.projection) = (flow.input + work, flow.projection - work);
    }
}
