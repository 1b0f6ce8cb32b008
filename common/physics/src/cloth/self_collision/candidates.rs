//! From particles that are close to each other to the corners, faces and edges that may touch.
//!
//! Corners that stay a thickness from every face keep the edges apart too, except where the cloth
//! ends, is creased or is being crushed. So only such sharp edges are tried against others.
//!
//! The list of pairs is kept, and renewed only round particles that have moved. So a heap at rest
//! is not searched again.

use super::bounds::{Prism, Stick, larger, square};
use super::close::{Close, Corner};
use super::pair::{Nearest, Pair, Parts};
use super::surface::{Edge, Lists, Surface};
use crate::Vec3;
use crate::halves::{in_turns, on_both, on_each};
use crate::neighbours::set_bits;

/// Edges keep this share of the thickness apart. Flat layers then rest on their corners alone.
const EDGE_SHARE: f64 = 0.5;
/// As shares of the thickness: how far a particle moves before its pairs are renewed at the start
/// of a substep, and how far before a pair that is not listed could cross.
const STILL: f64 = 0.05;
const LEEWAY: f64 = 0.45 * EDGE_SHARE;

#[derive(Clone, Default)]
pub(super) struct Candidates {
    pub halves: [Half; 2],
    /// Where each particle was when its pairs were last renewed, and whether it has left there.
    anchor: Vec<Vec3>,
    strayed: Vec<bool>,
    /// Whether it is in a squeezed pair.
    squeezed: Vec<bool>,
    close: Close,
    prisms: Vec<Prism>,
    /// Each edge, and whether it is sharp.
    edges: Vec<(Stick, bool)>,
}

/// One thread's share of the pairs. It is kept apart in memory from the other's.
#[derive(Clone, Default)]
#[repr(align(128))]
pub(super) struct Half {
    pub pairs: Vec<Pair>,
    /// The numbers of those that need a push, with their nearest points.
    pub too_near: Vec<(usize, Nearest)>,
    /// The particles that are in squeezed pairs.
    squeezed: Vec<[u32; 4]>,
    tried: Tried,
}

/// Lists the faces or edges at several particles, each only once.
#[derive(Clone, Default)]
struct Tried {
    /// For each, the last list that it was in.
    last: Vec<u32>,
    lists: u32,
    found: Vec<u32>,
}

impl Tried {
    fn clear(&mut self, count: usize) {
        self.last.clear();
        self.last.resize(count, 0);
        self.found.resize(count + 1, 0);
        self.lists = 0;
    }

    #[inline(always)]
    fn around(&mut self, particles: &[&[u32]], at: &Lists) -> &[u32] {
        self.lists += 1;
        let (last, found, list, mut count) =
            (&mut self.last[..], &mut self.found[..], self.lists, 0);
        for &j in particles.iter().copied().flatten() {
            for &item in at.of(j) {
                found[count] = item;
                count += usize::from(std::mem::replace(&mut last[item as usize], list) != list);
            }
        }
        &found[..count]
    }
}

impl Candidates {
    /// Call this when the surface has changed.
    pub fn forget(&mut self) {
        self.anchor.clear();
        self.halves.iter_mut().for_each(|half| half.pairs.clear());
        self.close.neighbours.forget();
    }

    /// Lists the pairs that may touch in a new substep, from `before` to `x`.
    pub fn start(&mut self, surface: &Surface, before: &[Vec3], x: &[Vec3]) {
        self.anchor.resize(x.len(), Vec3::repeat(f64::INFINITY));
        let still = (STILL * surface.thickness).powi(2);
        self.strayed.clear();
        self.strayed.extend(self.anchor.iter().zip(before).zip(x).map(|((anchor, before), x)| {
            larger((before - anchor).norm_squared(), (x - anchor).norm_squared()) > still
        }));
        self.drop_stale(Pair::reset);
        if self.strayed.contains(&true) {
            self.renew(surface, before, x);
        }
    }

    /// Looks again round particles that have been pushed far. Returns whether there were any.
    pub fn catch_up(&mut self, surface: &Surface, before: &[Vec3], x: &[Vec3]) -> bool {
        let leeway = (LEEWAY * surface.thickness).powi(2);
        for ((strayed, anchor), x) in self.strayed.iter_mut().zip(&self.anchor).zip(x) {
            *strayed = (x - anchor).norm_squared() > leeway;
        }
        let any = self.strayed.contains(&true);
        if any {
            self.drop_stale(|_| {});
            self.renew(surface, before, x);
        }
        any
    }

    /// Visits each pair, and drops those in which a particle has strayed.
    fn drop_stale(&mut self, visit: impl Fn(&mut Pair) + Sync) {
        on_both(&mut self.halves, self.strayed.len(), |_, Half { pairs, squeezed, .. }| {
            squeezed.clear();
            pairs.retain_mut(|pair| {
                visit(pair);
                squeezed.extend(pair.squeezed.then_some(pair.particles));
                !is_stale(&self.strayed, pair.particles)
            });
        });
    }

    /// Finds the pairs of the particles that have strayed.
    fn renew(&mut self, surface: &Surface, before: &[Vec3], x: &[Vec3]) {
        let mut halves = std::mem::take(&mut self.halves);
        self.squeezed.clear();
        self.squeezed.resize(x.len(), false);
        let squeezed = halves.iter().flat_map(|half| half.squeezed.as_flattened());
        squeezed.for_each(|&i| self.squeezed[i as usize] = true);
        (0..x.len()).filter(|&i| self.strayed[i]).for_each(|i| self.anchor[i] = x[i]);
        // Each of two things may stir by `STILL` without straying.
        let reach = [1.0 + 2.0 * STILL, EDGE_SHARE + 2.0 * STILL];
        if self.close.find(surface, [before, x], &self.strayed, reach) {
            self.measure_faces(surface);
            on_both(&mut halves, x.len(), |k, half| {
                half.tried.clear(surface.triangles.len().max(surface.edges.len()));
                self.corners_against_faces(surface, k, half);
                self.edges_against_edges(surface, k, half);
            });
        }
        self.halves = halves;
    }

    /// Finds the prisms and the sharp edges at the close particles. An edge of length l that lies
    /// across a ridge, where the normals differ by Δn, comes l |Δn|/4 nearer than its ends are.
    fn measure_faces(&mut self, surface: &Surface) {
        const BLUNT: f32 = 4.0 * 0.4;
        let corners = &self.close.corners[..];
        self.prisms.resize(surface.triangles.len(), Prism::default());
        on_each(&mut self.prisms, |k, prism| {
            let [a, b, c] = surface.triangles[k];
            let (a, b, c) = (&corners[a as usize], &corners[b as usize], &corners[c as usize]);
            if a.close | b.close | c.close {
                *prism = Prism::round([a.from, b.from, c.from], [a.x, b.x, c.x]);
            }
        });
        self.edges.resize(surface.edges.len(), Default::default());
        on_each(&mut self.edges, |k, (stick, is_sharp)| {
            let Edge { ends: [i, j], faces, winding } = surface.edges[k];
            let (a, b) = (&corners[i as usize], &corners[j as usize]);
            if a.close | b.close {
                let is_ridge = faces.is_none_or(|[left, right]| {
                    let turn = self.prisms[left as usize].normal
                        - winding * self.prisms[right as usize].normal;
                    square(turn) * larger(a.span, b.span) > BLUNT * BLUNT
                });
                let is_crushed = self.squeezed[i as usize] | self.squeezed[j as usize];
                *stick = Stick::new([a.from, b.from], [a.x, b.x]);
                *is_sharp = is_ridge | is_crushed | (stick.wobble() > 1.0);
            } else if *is_sharp {
                *is_sharp = false;
            }
        });
    }

    /// Each of its own particles against the triangles at those that it is close to.
    fn corners_against_faces(&self, surface: &Surface, k: usize, half: &mut Half) {
        let (prisms, reach) = (&self.prisms[..], self.close.reach[0]);
        for (i, corner) in in_turns(&self.close.corners, k).filter(|(_, one)| one.close) {
            let (Corner { from, x, .. }, kin) = (*corner, surface.kin.of(i));
            for &face in half.tried.around(&[self.close.to.of(i)], &surface.faces_at) {
                if !prisms[face as usize].may_meet(from, x, reach) {
                    continue;
                }
                let [a, b, c] = surface.triangles[face as usize];
                if is_stale(&self.strayed, [i, a, b, c])
                    && !kin.iter().any(|&kin| (kin == a) | (kin == b) | (kin == c))
                {
                    let mut pair = Pair::new(Parts::CornerFace, [i, a, b, c], surface.thickness);
                    pair.axis = prisms[face as usize].way_to(x);
                    half.pairs.push(pair);
                }
            }
        }
    }

    /// Each of its own sharp edges against the edges at the particles that its ends are close to.
    fn edges_against_edges(&self, surface: &Surface, k: usize, half: &mut Half) {
        for (e, (stick, _)) in in_turns(&self.edges, k).filter(|(_, one)| one.1) {
            let [a, b] = surface.edges[e as usize].ends;
            let near =
                half.tried.around(&[self.close.to.of(a), self.close.to.of(b)], &surface.edges_at);
            for four in near.chunks(4) {
                let other = |k: usize| &self.edges[four[k.min(four.len() - 1)] as usize].0;
                let bits =
                    stick.may_meet([other(0), other(1), other(2), other(3)], self.close.reach[1]);
                for &f in set_bits(bits.into()).map_while(|k| four.get(k)) {
                    let [c, d] = surface.edges[f as usize].ends;
                    // Of two sharp edges, the first finds the pair.
                    if (f > e || !self.edges[f as usize].1)
                        && is_stale(&self.strayed, [a, b, c, d])
                        && ![(a, c), (a, d), (b, c), (b, d)]
                            .iter()
                            .any(|&(p, q)| surface.kin.has(p, q))
                    {
                        let thickness = EDGE_SHARE * surface.thickness;
                        half.pairs.push(Pair::new(Parts::EdgeEdge, [a, b, c, d], thickness));
                    }
                }
            }
        }
    }
}

/// Whether the pair of these particles was dropped from the list, if it was ever there.
#[inline(always)]
fn is_stale(strayed: &[bool], particles: [u32; 4]) -> bool {
    particles.iter().fold(false, |any, &i| any | strayed[i as usize])
}
