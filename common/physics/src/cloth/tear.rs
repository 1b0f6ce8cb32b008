//! Cutting and snapping, and counting the pieces that are left.

use super::{Cloth, Kind, Link, Model};
use crate::{Stroke, Vec3};

impl Cloth {
    /// Removes every link that the stroke crosses.
    pub(crate) fn cut(&mut self, stroke: &Stroke, x: &[Vec3]) {
        let sieve = stroke.sieve(&x[..self.count]);
        self.remove(|_, link| {
            let [a, b] = link.ends();
            sieve.may_cross(a, b) && stroke.crosses(x[a], x[b])
        });
    }

    /// Whether some link is past the strain at which it snaps.
    pub(crate) fn must_snap(&self, x: &[Vec3]) -> bool {
        let Some(limit) = self.snap_strain else { return false };
        self.active_groups().any(|group| group.links.iter().any(|link| link.strain(x) > limit))
    }

    /// Removes the links that are.
    pub(crate) fn snap(&mut self, x: &[Vec3]) {
        let limit = self.snap_strain.unwrap_or(f64::INFINITY);
        let acts = Kind::ALL.map(|kind| self.active_groups().any(|group| group.kind == kind));
        self.remove(|kind, link| acts[kind as usize] && link.strain(x) > limit);
    }

    /// Removes the `doomed` links, and then whatever would bridge the gap that they leave.
    fn remove(&mut self, mut doomed: impl FnMut(Kind, &Link) -> bool) {
        let mut gone = Vec::new();
        let mut frayed = vec![false; self.count];
        for group in &mut self.groups {
            group.links.retain(|link| {
                let goes = doomed(group.kind, link);
                if goes {
                    gone.push(pair(link.a, link.b));
                    link.ends().iter().for_each(|&i| frayed[i] = true);
                }
                !goes
            });
        }
        if gone.is_empty() {
            return;
        }
        // A shear or bend link stands for two structural links end to end, and goes with them.
        // Only those with a frayed end can have lost one.
        let touches =
            |marked: &[bool], link: &Link| marked[link.a as usize] || marked[link.b as usize];
        let mut near = frayed.clone();
        for group in self.groups.iter().filter(|group| group.kind != Kind::Structural) {
            for link in group.links.iter().filter(|link| touches(&frayed, link)) {
                link.ends().iter().for_each(|&i| near[i] = true);
            }
        }
        let mut threads = Vec::new();
        for group in self.groups.iter().filter(|group| group.kind == Kind::Structural) {
            for link in group.links.iter().filter(|link| touches(&near, link)) {
                threads.extend([pair_in_order(link.a, link.b), pair_in_order(link.b, link.a)]);
            }
        }
        threads.sort_unstable();
        let backed = |link: &Link| {
            let from_a = &threads[threads.partition_point(|&t| t < pair_in_order(link.a, 0))..];
            let mut middles = from_a.iter().take_while(|&&t| (t >> 32) as u32 == link.a);
            middles.any(|&t| threads.binary_search(&pair_in_order(link.b, t as u32)).is_ok())
        };
        for group in self.groups.iter_mut().filter(|group| group.kind != Kind::Structural) {
            group.links.retain(|link| !touches(&frayed, link) || backed(link));
        }
        // A triangle goes with any of its sides.
        gone.sort_unstable();
        let lost = |a: u32, b: u32| {
            frayed[a as usize] && frayed[b as usize] && gone.binary_search(&pair(a, b)).is_ok()
        };
        self.triangles.retain(|&[a, b, c]| !(lost(a, b) || lost(b, c) || lost(c, a)));
        self.membrane.keep_only(&self.triangles);
    }

    /// How many separate pieces there are. A loose particle is a piece.
    pub fn pieces(&self) -> usize {
        let mut leader: Vec<usize> = (0..self.count).collect();
        let mut pieces = self.count;
        let mut join = |ends: [usize; 2]| {
            let [a, b] = ends.map(|mut i| {
                while leader[i] != i {
                    leader[i] = leader[leader[i]];
                    i = leader[i];
                }
                i
            });
            pieces -= usize::from(a != b);
            leader[a.max(b)] = a.min(b);
        };
        if let Model::Fem(_) = self.model {
            for triangle in &self.triangles {
                let [a, b, c] = triangle.map(|i| i as usize);
                join([a, b]);
                join([b, c]);
            }
        } else {
            self.active_groups().flat_map(|group| &group.links).for_each(|link| join(link.ends()));
        }
        pieces
    }
}

/// Two particle numbers as one, for sorting.
fn pair_in_order(a: u32, b: u32) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}

fn pair(a: u32, b: u32) -> u64 {
    pair_in_order(a.min(b), a.max(b))
}
