//! Cutting and snapping, and counting the pieces that are left.

use super::by_particle::ByParticle;
use super::{Cloth, Group, Kind, Link, Model};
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

    /// Removes the links that are, and those whose ends are in the sorted list `torn`.
    pub(crate) fn snap(&mut self, x: &[Vec3], torn: &[[usize; 2]]) {
        let limit = self.snap_strain.unwrap_or(f64::INFINITY);
        let acts = Kind::ALL.map(|kind| self.active_groups().any(|group| group.kind == kind));
        self.remove(|kind, link| {
            acts[kind as usize]
                && (link.strain(x) > limit || torn.binary_search(&link.ends()).is_ok())
        });
    }

    /// Removes the `doomed` links, and then whatever would bridge the gap that they leave.
    fn remove(&mut self, doomed: impl Fn(Kind, &Link) -> bool) {
        let mut gone = Vec::new();
        for Group { kind, links } in &mut self.groups {
            take_out(links, |link| doomed(*kind, link), |link| gone.push(pair(link.a, link.b)));
        }
        if gone.is_empty() {
            return;
        }
        gone.sort_unstable();
        let frayed = self.marked(gone.iter().flatten());

        let loose = self.unbacked(&frayed);
        if !loose.is_empty() {
            let is_loose =
                |l: &Link| touches(&frayed, l) && loose.binary_search(&pair(l.a, l.b)).is_ok();
            self.groups.iter_mut().for_each(|group| take_out(&mut group.links, is_loose, drop));
        }
        // A triangle goes with any of its sides.
        let lost = |a: u32, b: u32| {
            frayed[a as usize] && frayed[b as usize] && gone.binary_search(&pair(a, b)).is_ok()
        };
        take_out(&mut self.triangles, |&[a, b, c]| lost(a, b) || lost(b, c) || lost(c, a), drop);
        self.membrane.keep_only(&self.triangles);
    }

    /// A shear or bend link stands for two structural links end to end, and goes with them. This
    /// lists, in order, those that have none left. Only one with a `frayed` end can have lost any.
    fn unbacked(&self, frayed: &[bool]) -> Vec<[u32; 2]> {
        let near = |structural: bool, marked: &[bool]| {
            let mut found = Vec::new();
            for group in self.groups.iter().filter(|g| (g.kind == Kind::Structural) == structural) {
                found.extend(
                    group.links.iter().filter(|l| touches(marked, l)).map(|l| pair(l.a, l.b)),
                );
            }
            found
        };
        let mut suspects = near(false, frayed);
        let threads = near(true, &self.marked(suspects.iter().flatten()));
        let neighbours =
            ByParticle::new(self.count, threads.iter().flat_map(|&[a, b]| [(a, b), (b, a)]));
        suspects.retain(|ends| {
            let [of_a, of_b] = ends.map(|end| neighbours.of(end as usize));
            !of_a.iter().any(|middle| of_b.contains(middle))
        });
        suspects.sort_unstable();
        suspects
    }

    fn marked<'a>(&self, particles: impl Iterator<Item = &'a u32>) -> Vec<bool> {
        let mut marked = vec![false; self.count];
        particles.for_each(|&i| marked[i as usize] = true);
        marked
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

fn pair(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

#[inline]
fn touches(marked: &[bool], link: &Link) -> bool {
    marked[link.a as usize] | marked[link.b as usize]
}

/// Hands the `doomed` items to `taken` and keeps the rest in order. When few go, this is several
/// times as fast as `Vec::retain`, which moves the others one by one.
fn take_out<T: Copy>(items: &mut Vec<T>, doomed: impl Fn(&T) -> bool, mut taken: impl FnMut(T)) {
    let (mut kept, mut next) = (0, 0);
    while next < items.len() {
        let spared = items[next..].iter().position(&doomed).unwrap_or(items.len() - next);
        if kept < next {
            items.copy_within(next..next + spared, kept);
        }
        if let Some(&item) = items.get(next + spared) {
            taken(item);
        }
        (kept, next) = (kept + spared, next + spared + 1);
    }
    items.truncate(kept);
}
