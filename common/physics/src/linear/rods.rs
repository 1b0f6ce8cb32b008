//! The rows of J that are rods. A long chain has little else, so they have loops of their own, which
//! take four rods at a time where the processor can. The law is still that of `Distance`.
//!
//! `whole` has the numbers of the `rods` that are not cut, and each of those has a pair of entries.

use super::jacobian::Entry;
use crate::constraints::Distance;
use crate::{Constraint, Rod, Vec3};
use kernels::also_for_avx2;

/// `all[i]`. A loop that might panic is taken one item at a time, so this stays within the list instead.
/// The loops below begin by making sure that the list is not empty.
#[inline(always)]
fn at<T>(all: &[T], i: usize) -> &T {
    &all[i.min(all.len() - 1)]
}

/// The vectors at a rod's two ends.
#[inline(always)]
fn ends(rod: &Distance, all: &[Vec3]) -> [Vec3; 2] {
    [*at(all, rod.between[0]), *at(all, rod.between[1])]
}

also_for_avx2!(
    /// Sets each rod's −C.
    pub(super) fn minus_c(whole: &[usize], rods: &[Rod], x: &[Vec3], out: &mut [f64]) {
        if rods.is_empty() || x.is_empty() {
            return;
        }
        for (&k, out) in whole.iter().zip(out) {
            let rod = &at(rods, k).distance;
            *out = -rod.evaluate(0, &ends(rod, x), &mut [Vec3::zeros(); 2]);
        }
    }
);

also_for_avx2!(
    /// Sets each rod's C and its row of J.
    pub(super) fn evaluate(
        whole: &[usize],
        rods: &[Rod],
        x: &[Vec3],
        pairs: &mut [[Entry; 2]],
        c: &mut [f64],
    ) {
        if rods.is_empty() || x.is_empty() {
            return;
        }
        for ((&k, pair), c) in whole.iter().zip(pairs).zip(c) {
            let (rod, mut j) = (&at(rods, k).distance, [Vec3::zeros(); 2]);
            *c = rod.evaluate(0, &ends(rod, x), &mut j);
            [pair[0].gradient, pair[1].gradient] = j;
        }
    }
);

also_for_avx2!(
    /// The same from the positions and velocities of a `state`, with Ċ and J̇v too.
    pub(super) fn evaluate_moving(
        whole: &[usize],
        rods: &[Rod],
        state: [&[Vec3]; 2],
        pairs: &mut [[Entry; 2]],
        c: &mut [f64],
        c_dot: &mut [f64],
        j_dot_v: &mut [f64],
    ) {
        let (x, v) = (state[0], &state[1][..state[0].len()]);
        if rods.is_empty() || x.is_empty() {
            return;
        }
        let rows = c.iter_mut().zip(c_dot).zip(j_dot_v);
        for ((&k, pair), ((c, c_dot), j_dot_v)) in whole.iter().zip(pairs).zip(rows) {
            let (rod, mut j) = (&at(rods, k).distance, [Vec3::zeros(); 2]);
            let (q, v) = (ends(rod, x), ends(rod, v));
            *c = rod.evaluate(0, &q, &mut j);
            *c_dot = j[1].dot(&(v[1] - v[0]));
            *j_dot_v = rod.j_dot_v(0, &q, &v);
            [pair[0].gradient, pair[1].gradient] = j;
        }
    }
);

also_for_avx2!(
    /// y += W Jᵀ λ. With J = [−n, n], a rod pushes its ends by −λ n and λ n.
    ///
    /// Along a chain, each rod starts at the particle where the one before ended. So the push on a
    /// second end waits for the next rod, and the particle is then moved once for both.
    pub(super) fn displace(pairs: &[[Entry; 2]], lambda: &[f64], w: &[f64], y: &mut [Vec3]) {
        let Some([first, _]) = pairs.first() else { return };
        let (w, mut end, mut waiting) = (&w[..y.len()], first.particle as usize, Vec3::zeros());
        for ([from, to], &lambda) in pairs.iter().zip(lambda) {
            let (start, push) = (from.particle as usize, lambda * to.gradient);
            if start != end {
                y[end] += w[end] * std::mem::take(&mut waiting);
            }
            y[start] += w[start] * (waiting - push);
            (end, waiting) = (to.particle as usize, push);
        }
        y[end] += w[end] * waiting;
    }
);
