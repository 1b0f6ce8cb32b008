//! Finding what touches what. The whole of each move is tested, so nothing tunnels.

use super::balls::Balls;
use super::row::{Contact, Shares, Surface};
use super::union::{exposed, is_seam, touch};
use super::{Material, Obstacle, Shape, links};
use crate::cloth::Kind;
use crate::{System, Vec3};

/// A move of all the particles. It ends at the time `end`. In the `time` that it took, the obstacles
/// have moved too.
#[derive(Clone, Copy)]
pub(crate) struct Move<'a> {
    pub from: &'a [Vec3],
    pub to: &'a [Vec3],
    pub time: f64,
    pub end: f64,
}

impl<'a> Move<'a> {
    /// The move from `from` to where the particles are now.
    pub fn since(from: &'a [Vec3], time: f64, system: &'a System) -> Self {
        Self { from, to: &system.particles.x, time, end: system.time }
    }

    pub fn none(system: &'a System) -> Self {
        Self::since(&system.particles.x, 0.0, system)
    }

    /// Where these particles were and are, as `obstacle` sees it.
    #[inline]
    fn of<const N: usize>(&self, all: [usize; N], obstacle: &Obstacle) -> [[Vec3; N]; 2] {
        [all.map(|i| self.from[i] + self.time * obstacle.velocity), all.map(|i| self.to[i])]
    }
}

#[derive(Clone, Default)]
pub(crate) struct Finder {
    /// How many things may pass on a push to each particle: its joints, ropes and other balls.
    ties: Vec<u8>,
    balls: Balls,
    /// How far each particle's path stays from one obstacle, at least.
    clearance: Vec<f64>,
}

impl Finder {
    /// It holds until a constraint, a pin or a radius changes.
    pub fn new(system: &System) -> Self {
        let balls = system.collisions.map(|_| Balls::of(system, true)).unwrap_or_default();
        let collides = |(i, &radius): (usize, &f64)| {
            u8::from(!balls.is_empty() && radius > 0.0 && i >= system.cloth_particles())
        };
        let mut ties: Vec<u8> = system.particles.radius.iter().enumerate().map(collides).collect();
        system.for_each_joint(|joint| {
            joint.particles().iter().for_each(|&i| ties[i] = ties[i].saturating_add(1));
        });
        for joined in system.one_sided.iter().map(|one| one.constraint.particles()) {
            let free = || joined.iter().filter(|&&i| !system.particles.is_pinned(i));
            free().for_each(|&i| ties[i] = ties[i].saturating_add(u8::from(free().count() > 1)));
        }
        Self { ties, balls, clearance: Vec::new() }
    }

    /// Whether particle `i`, a bead, is held by anything but its wire.
    pub fn is_loaded(&self, i: usize) -> bool {
        self.ties[i] > 1
    }

    /// Lists, in the order of their keys, the contacts that are within the resting distance after
    /// the move, or were gone through on the way.
    #[inline]
    pub fn find(&mut self, system: &System, path: Move, found: &mut Vec<Contact>) {
        self.find_within(system.resting.distance, system, path, found);
    }

    /// The same, for gaps of up to `reach`.
    #[inline]
    pub fn find_within(
        &mut self,
        reach: f64,
        system: &System,
        path: Move,
        found: &mut Vec<Contact>,
    ) {
        found.clear();
        for k in 0..system.obstacles.len() {
            find_particles(system, k, path, reach, found);
            if system.links_touch {
                self.find_links(system, k, path, reach, found);
            }
        }
        find_stops(system, path, reach, found);
        for (k, one) in (0..).zip(&system.one_sided) {
            found.extend(one.contact(k, path.to, path.end, reach));
        }
        if let Some(material) = system.collisions {
            let material = Material { sticky: None, ..material };
            for pair in self.balls.near([path.from, path.to], reach) {
                let shares = Shares::new(pair, [1.0, -1.0]);
                if let Some(touch) = ball_touch(system, &shares, path, reach) {
                    found.push(Contact::new(shares, Surface::Ball, touch, Vec3::zeros(), material));
                }
            }
        }
        if found.is_empty() {
            return;
        }
        found.retain_mut(|contact| {
            let own_wire = u8::from(matches!(contact.surface, Surface::Stop(..)));
            let is_tied = |(i, _)| self.ties.get(i).is_some_and(|&ties: &u8| ties > own_wire);
            contact.joined = contact.shares.each().any(is_tied);
            // Nothing can move a pin, nor the part of a link that is right next to one.
            let w = &system.particles.w;
            contact.shares.each().any(|(i, weight)| w[i] > 0.0 && weight.abs() > 1e-3)
        });
        found.sort_unstable_by_key(Contact::key);
        // At a seam, two solids offer the same surface. Keep the one that the particle is on.
        found.dedup_by(|next, kept| {
            let (Surface::Obstacle(a, _), Surface::Obstacle(b, _)) = (next.surface, kept.surface)
            else {
                return false;
            };
            let is_same = kept.is_single()
                && next.particle() == kept.particle()
                && (next.normal, next.velocity) == (kept.normal, kept.velocity)
                && (next.gap - kept.gap).abs() < 1e-12;
            let distance = |k: u32| system.obstacles[k as usize].distance(path.to[kept.particle()]);
            if is_same && distance(a).0 < distance(b).0 - 1e-12 {
                *kept = *next;
            }
            is_same
        });
    }

    /// The rods, the cloth's links and its triangles against obstacle `k`.
    fn find_links(
        &mut self,
        system: &System,
        k: usize,
        path: Move,
        reach: f64,
        found: &mut Vec<Contact>,
    ) {
        let obstacle = &system.obstacles[k];
        let [for_links, for_faces] = links::parts(obstacle);
        if for_links == 0 {
            return;
        }
        self.clearance.clear();
        self.clearance.extend((0..path.to.len()).map(|i| {
            let [[from], [to]] = path.of([i], obstacle);
            obstacle.distance(to).0 - (to - from).norm() - system.particles.radius[i] - reach
        }));
        // No point of a link or a triangle is further from a corner than its longest side.
        let is_near = |all: &[usize]| {
            let clear = all.iter().map(|&i| self.clearance[i]).fold(0.0, f64::max);
            let side = |n: usize| path.to[all[n]] - path.to[all[(n + 1) % all.len()]];
            (0..all.len()).any(|n| side(n).norm_squared() >= clear * clear)
        };
        let mut add = |shares: Shares, part, touch: (f64, Vec3), radius: f64| {
            if is_seam(&system.obstacles, k, shares.of(path.to) - (touch.0 + radius) * touch.1) {
                return;
            }
            let surface = Surface::Obstacle(k as u32, part);
            found.push(Contact::new(shares, surface, touch, obstacle.velocity, obstacle.material));
        };
        let groups = system.cloth.iter().flat_map(|cloth| cloth.active_groups());
        let of_cloth =
            groups.filter(|group| group.kind != Kind::Bend).flat_map(|group| &group.links);
        let rods = system.whole_rods().map(|rod| rod.between);
        for ends in rods.chain(of_cloth.map(|link| link.ends())).filter(|ends| is_near(ends)) {
            let size = [thickness(system, &ends), reach];
            for part in 0..for_links {
                if let Some((weights, touch)) =
                    links::link(obstacle, part, path.of(ends, obstacle), size)
                {
                    add(Shares::new(ends, weights), part, touch, size[0]);
                }
            }
        }
        let triangles = system.cloth.iter().flat_map(|cloth| cloth.triangles());
        for corners in triangles.map(|all| all.map(|i| i as usize)).filter(|all| is_near(all)) {
            let size = [thickness(system, &corners), reach];
            for part in 0..for_faces {
                if let Some((weights, touch)) =
                    links::face(obstacle, part, path.of(corners, obstacle), size)
                {
                    add(Shares::new(corners, weights), part, touch, size[0]);
                }
            }
        }
    }
}

/// The particles against obstacle `k`.
#[inline]
fn find_particles(system: &System, k: usize, path: Move, reach: f64, found: &mut Vec<Contact>) {
    let obstacle = &system.obstacles[k];
    for (i, &radius) in system.particles.radius.iter().enumerate() {
        let [[from], [to]] = path.of([i], obstacle);
        // What a sticky surface held at the start, it holds wherever the step has taken it.
        let held =
            obstacle.material.sticky.is_some() && obstacle.distance(from).0 <= radius + reach;
        let reach = if held { f64::INFINITY } else { reach };
        if let Some(touch) = touch(&system.obstacles, k, [from, to], radius, reach) {
            let (shares, surface) = (Shares::new([i], [1.0]), Surface::Obstacle(k as u32, 0));
            found.push(Contact::new(shares, surface, touch, obstacle.velocity, obstacle.material));
        }
    }
}

/// The beads against the ends of their wires.
#[inline]
fn find_stops(system: &System, path: Move, reach: f64, found: &mut Vec<Contact>) {
    for (k, bead) in (0..).zip(&system.beads).filter(|(_, bead)| !bead.wire().is_closed()) {
        let i = bead.particle();
        for end in 0..2 {
            if let Some(touch) = bead.stop(end, path.to[i], path.end, reach) {
                let material =
                    Material { restitution: bead.wire().restitution, ..Material::default() };
                let (shares, surface) = (Shares::new([i], [1.0]), Surface::Stop(k, end as u32));
                let [_, velocity, _] = bead.stop_motion(end, path.end);
                found.push(Contact::new(shares, surface, touch, velocity, material));
            }
        }
    }
}

/// Seen from one ball, the other is a point that meets a sphere of both their radii.
#[inline]
fn ball_touch(system: &System, pair: &Shares, path: Move, reach: f64) -> Option<(f64, Vec3)> {
    let radius: f64 = pair.each().map(|(i, _)| system.particles.radius[i]).sum();
    let (from, to) = (pair.of(path.from), pair.of(path.to));
    if from.norm_squared() + to.norm_squared() < 1e-24 {
        // Balls at one point can part in any direction, but a bead only along its wire.
        let bead = system.beads.iter().find(|bead| pair.each().any(|(i, _)| i == bead.particle()));
        return Some((
            -radius,
            bead.map_or(Vec3::z(), |bead| bead.tangent(path.to[bead.particle()])),
        ));
    }
    Obstacle::new(Shape::Sphere { radius }, Vec3::zeros()).sweep(from, to, 0.0, reach)
}

/// A cloth is as thick as its particles' radius. A rod is a line.
fn thickness(system: &System, corners: &[usize]) -> f64 {
    let is_cloth = corners.iter().all(|&i| i < system.cloth_particles());
    if is_cloth { system.particles.radius[corners[0]] } else { 0.0 }
}

/// The shares and the normal that `contact` has when its particles are at `at`, in their order.
/// `None` if they do not change, or if it has slid off.
pub(crate) fn follow(system: &System, contact: &Contact, at: [Vec3; 3]) -> Option<(Shares, Vec3)> {
    let (mut shares, size) = (contact.shares, [0.0, f64::INFINITY]);
    let normal = match contact.surface {
        Surface::Stop(..) | Surface::OneSided(_) => return None,
        Surface::Ball => (at[0] - at[1]).try_normalize(0.0)?,
        Surface::Obstacle(k, part) => {
            let (all, k) = (&system.obstacles, k as usize);
            match shares.each().count() {
                _ if matches!(all[k].shape, Shape::Wall { .. }) => return None,
                1 => {
                    let radius = system.particles.radius[contact.particle()];
                    // It may have sunk a little, so it is taken to have come from further out.
                    let from = at[0] + system.resting.distance * contact.normal;
                    exposed(all, k, [from, at[0]], radius).distance(at[0]).1
                }
                2 => {
                    let (weights, touch) = links::link(&all[k], part, [[at[0], at[1]]; 2], size)?;
                    shares.weights[..2].copy_from_slice(&weights);
                    touch.1
                }
                _ => {
                    let (weights, touch) = links::face(&all[k], part, [at; 2], size)?;
                    shares.weights[..3].copy_from_slice(&weights);
                    touch.1
                }
            }
        }
    };
    Some((shares, normal))
}
