//! The stages that read the links without moving them: forces, dampers and the survey.

use super::band::{At, Band};
use super::lanes::{V, only, real, total, wide};
use super::links::{Place, each_link, each_triangle};
use super::{F, Mask, TRACE, widen};
use crate::{Books, Survey, Vec3};
use fearless_simd::prelude::*;

impl Band {
    #[inline(always)]
    pub fn forces<S: Simd>(&mut self, simd: S, at: &At, air: Vec3) {
        let mut power = Books::default();
        if let Some(density) = at.job.air {
            power.input = self.blow(simd, at, air, density);
        }
        if at.job.spring_forces() {
            power.lost = self.spring_forces(simd, at);
        }
        // The rows before have had their turn, so the force on this row's particles is complete.
        if let Some((k, lane)) = at.held_within(0) {
            let (x, v, f) = (self.x[k].lane(lane), self.v[k].lane(lane), self.f[k].lane(lane));
            if at.job.dragging.is_some() {
                power.input -= f.dot(&v);
            } else if !at.job.plan.relaxes {
                let pull = self.plain.mouse_force(x, v);
                self.f[k].set_lane(lane, f + pull);
                power.input += pull.dot(&v);
            }
        }
        self.tally(at).power.add(power, 1.0);
    }

    /// `System::spring_forces`. Returns the power of the dampers.
    #[inline(always)]
    fn spring_forces<S: Simd>(&mut self, simd: S, at: &At) -> f64 {
        let (x, v, f) = (&self.x[..], &self.v[..], &mut self.f[..]);
        let mut lost = F::splat(simd, 0.0);
        for colour in &at.job.schedule.colours {
            let (ks, kd) = (real(colour.settings.stiffness), real(colour.settings.damping));
            each_link(
                &colour.links,
                simd,
                at.rows(),
                self.first,
                #[inline(always)]
                |links| {
                    let (c, d, inverse) = links.measure(x);
                    let mut tension = c * ks;
                    if kd != 0.0 {
                        let c_dot = only(links.whole, d.dot(links.span(v)) * inverse);
                        tension = c_dot.mul_add(kd, tension);
                        lost = (c_dot * kd).mul_add(c_dot, lost);
                    }
                    links.share(f, tension * inverse, d);
                },
            );
        }
        total(lost)
    }

    /// `Wind::blow`. Returns its power.
    #[inline(always)]
    fn blow<S: Simd>(&mut self, simd: S, at: &At, air: Vec3, density: f64) -> f64 {
        let (x, v, f) = (&self.x[..], &self.v[..], &mut self.f[..]);
        let (air, mut power) = (V::all(simd, air), F::splat(simd, 0.0));
        each_triangle(
            &at.job.schedule.triangles,
            at.row,
            self.first,
            #[inline(always)]
            |[a, b, c]: [Place; 3], whole| {
                let corner = a.vectors(simd, x);
                let cross = (b.vectors(simd, x) - corner).cross(c.vectors(simd, x) - corner);
                let sum = a.vectors(simd, v) + b.vectors(simd, v) + c.vectors(simd, v);
                let flux = air.plus(-1.0 / 3.0, sum).dot(cross);
                let third = flux * flux.abs() * real(density / 12.0) / (cross.dot(cross) + TRACE);
                let third = only(Mask::from_bitmask(simd, whole.into()), third);
                a.add(f, third, cross);
                b.add(f, third, cross);
                c.add(f, third, cross);
                power = third.mul_add(cross.dot(sum), power);
            },
        );
        total(power)
    }

    /// `System::damper_power`, for one substep.
    #[inline(always)]
    pub fn dampers<S: Simd>(&mut self, simd: S, at: &At) {
        let mut power = F::splat(simd, 0.0);
        for colour in at.job.schedule.colours.iter().filter(|colour| colour.settings.damping > 0.0)
        {
            each_link(
                &colour.links,
                simd,
                at.rows(),
                self.first,
                #[inline(always)]
                |links| {
                    let (_, d, inverse) = links.measure(&self.x);
                    let c_dot = only(links.whole, d.dot(links.span(&self.v)) * inverse);
                    power = (c_dot * real(colour.settings.damping)).mul_add(c_dot, power);
                },
            );
        }
        let (damped, flow) = (total(power) * at.job.plan.h, &mut self.tally(at).flow);
        (flow.lost, flow.projection) = (flow.lost + damped, flow.projection + damped);
    }

    #[inline(always)]
    pub fn survey<S: Simd>(&mut self, simd: S, at: &At) {
        let [mut error, mut strain] = [F::splat(simd, 0.0); 2];
        let [mut kinetic, mut gravitational, mut elastic] = [widen(error); 3];
        let zero = V::all(simd, at.job.world.zero_height * Vec3::z());
        for k in at.packs() {
            let (m, v) = (self.mass[k].get(simd), self.v[k].get(simd));
            let fall = V::all(simd, at.job.world.gravity).dot(zero - self.x[k].get(simd));
            kinetic += widen(m * v.dot(v));
            gravitational += widen(m * fall);
        }
        let (one, springs) = (F::splat(simd, 1.0), at.job.schedule.springs);
        for colour in &at.job.schedule.colours {
            each_link(
                &colour.links,
                simd,
                at.rows(),
                self.first,
                #[inline(always)]
                |links| {
                    let c = links.measure(&self.x).0;
                    if springs {
                        elastic += widen(c * c * real(colour.settings.stiffness));
                    }
                    (error, strain) = (error.max(c.abs()), strain.max(c * (one / links.rest)));
                },
            );
        }
        self.tally(at).survey = Survey {
            kinetic: kinetic.reduce_sum() / 2.0,
            gravitational: gravitational.reduce_sum(),
            elastic: elastic.reduce_sum() / 2.0,
            error: if springs { 0.0 } else { wide(error.reduce_max()) },
            strain: wide(strain.reduce_max()),
        };
    }
}
