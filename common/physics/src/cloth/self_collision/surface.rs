//! What is joined to what. It changes only with a cut or a new thickness.

use super::settings::SelfCollision;
use crate::cloth::membrane::sides::sorted_sides;
use crate::cloth::{Cloth, Kind};

/// A list of numbers for each particle, all in one array.
#[derive(Clone, Default)]
pub(super) struct Lists {
    start: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    /// From (particle, item) pairs. Each list is sorted and has no repeats.
    fn new(count: usize, mut pairs: Vec<(u32, u32)>) -> Self {
        pairs.sort_unstable();
        pairs.dedup();
        let start = (0..=count as u32).map(|i| pairs.partition_point(|pair| pair.0 < i) as u32);
        Self { start: start.collect(), items: pairs.iter().map(|pair| pair.1).collect() }
    }

    /// Makes it list each particle's partners in `pairs`, by a counting sort.
    pub fn both_ways(&mut self, count: usize, pairs: impl Iterator<Item = [u32; 2]> + Clone) {
        self.start.clear();
        self.start.resize(count + 1, 0);
        pairs.clone().flatten().for_each(|i| self.start[i as usize] += 1);
        (1..=count).for_each(|i| self.start[i] += self.start[i - 1]);
        self.items.resize(self.start[count] as usize, 0);
        for [i, partner] in pairs.flat_map(|[i, j]| [[i, j], [j, i]]) {
            self.start[i as usize] -= 1;
            self.items[self.start[i as usize] as usize] = partner;
        }
    }

    #[inline(always)]
    pub fn of(&self, i: u32) -> &[u32] {
        &self.items[self.start[i as usize] as usize..self.start[i as usize + 1] as usize]
    }

    #[inline(always)]
    pub fn has(&self, i: u32, item: u32) -> bool {
        self.of(i).iter().fold(false, |found, &other| found | (other == item))
    }

    fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.start.len() as u32 - 1).flat_map(|i| self.of(i).iter().map(move |&item| (i, item)))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub ends: [u32; 2],
    /// The triangles on each side, unless it is on the rim.
    pub faces: Option<[u32; 2]>,
    /// 1 if those are wound the same way round, and −1 if not.
    pub winding: f32,
}

#[derive(Clone, Default)]
pub(super) struct Surface {
    pub thickness: f64,
    /// The thickness that was asked for, and whether for balls.
    asked: (f64, bool),
    /// The longest structural link and their mean, at rest, m.
    pub longest: f64,
    pub mean_link: f64,
    pub triangles: Vec<[u32; 3]>,
    pub edges: Vec<Edge>,
    /// The triangles and the edges that meet at each particle.
    pub faces_at: Lists,
    pub edges_at: Lists,
    /// The particles that share an edge with each.
    pub joined: Lists,
    /// Each particle and those near it along the cloth. Were
    /// these to repel each other, the cloth could not lie flat.
    pub kin: Lists,
    /// Its kin, and all that share an edge with it.
    pub familiar: Lists,
}

impl Surface {
    /// Brings it up to date, and returns whether anything had changed.
    pub fn fit(&mut self, cloth: &Cloth, settings: SelfCollision) -> bool {
        let SelfCollision { thickness, balls, .. } = settings;
        if self.asked != (thickness, balls) {
            // Kin stay kin after a cut, so that its two sides do not spring apart.
            self.asked = (thickness, balls);
            self.thickness = thickness.min(SelfCollision::thickest(cloth));
            self.longest = cloth.links(Kind::Structural).map(|link| link.rest).fold(0.0, f64::max);
            self.mean_link = mean_link(cloth);
            // Balls two links apart must collide, or a crease could curl through itself.
            self.kin = within_reach(cloth, if balls { 1.2 } else { 2.0 } * self.thickness);
        } else if self.triangles.len() == cloth.triangles().len() {
            return false;
        }
        cloth.triangles().clone_into(&mut self.triangles);
        let runs_forwards = |triangle: u32, [a, b]: [u32; 2]| {
            let corners = self.triangles[triangle as usize];
            (0..3).any(|k| corners[k] == a && corners[(k + 1) % 3] == b)
        };
        self.edges.clear();
        for shared in sorted_sides(&self.triangles).chunk_by(|a, b| a.ends == b.ends) {
            let ends = shared[0].ends;
            let faces = if let [a, b] = shared { Some([a.triangle, b.triangle]) } else { None };
            let opposed =
                faces.is_some_and(|[a, b]| runs_forwards(a, ends) == runs_forwards(b, ends));
            self.edges.push(Edge { ends, faces, winding: if opposed { -1.0 } else { 1.0 } });
        }
        let count = cloth.particle_count();
        let corners = self.triangles.iter().zip(0..).flat_map(|(t, k)| t.map(|i| (i, k)));
        let ends = self.edges.iter().zip(0..).flat_map(|(edge, k)| edge.ends.map(|i| (i, k)));
        let joined = self.edges.iter().flat_map(|&Edge { ends: [a, b], .. }| [(a, b), (b, a)]);
        self.faces_at = Lists::new(count, corners.collect());
        self.edges_at = Lists::new(count, ends.collect());
        self.joined = Lists::new(count, joined.collect());
        self.familiar = Lists::new(count, self.joined.pairs().chain(self.kin.pairs()).collect());
        true
    }
}

/// For each particle, those to which some path of resting links is shorter than `reach`.
fn within_reach(cloth: &Cloth, reach: f64) -> Lists {
    let count = cloth.particle_count();
    let mut links_at = vec![Vec::new(); count];
    let links = Kind::ALL.into_iter().flat_map(|kind| cloth.links(kind));
    for link in links.filter(|link| link.rest < reach) {
        let [a, b] = link.ends();
        links_at[a].push((b, link.rest));
        links_at[b].push((a, link.rest));
    }
    let (mut pairs, mut distance, mut queue) = (Vec::new(), vec![reach; count], Vec::new());
    for source in 0..count {
        // Spread outwards. A particle joins the queue again whenever a shorter path reaches it.
        distance[source] = 0.0;
        queue.push(source);
        let mut next = 0;
        while let Some(&i) = queue.get(next) {
            next += 1;
            for &(j, rest) in &links_at[i] {
                if distance[i] + rest < distance[j] * (1.0 - 1e-9) {
                    distance[j] = distance[i] + rest;
                    queue.push(j);
                }
            }
        }
        for i in queue.drain(..) {
            distance[i] = reach;
            pairs.push((source as u32, i as u32));
        }
    }
    Lists::new(count, pairs)
}

impl SelfCollision {
    /// The greatest thickness that `cloth` can be given, m: four times its mean structural link.
    /// The work grows as the square of the thickness, so anything more counts as this.
    pub fn thickest(cloth: &Cloth) -> f64 {
        4.0 * mean_link(cloth)
    }
}

fn mean_link(cloth: &Cloth) -> f64 {
    let lengths = cloth.links(Kind::Structural).map(|link| link.rest);
    let (sum, count) = lengths.fold((0.0, 0.0), |(sum, count), rest| (sum + rest, count + 1.0));
    sum / f64::max(count, 1.0)
}
