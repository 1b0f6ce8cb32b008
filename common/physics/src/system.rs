//! A system: particles, and everything that acts on them.

use crate::cloth::Cloth;
use crate::constraint::violation;
use crate::constraints::{Anchor, Distance};
use crate::contact::{Material, Obstacle, OneSided, Resting};
use crate::spring::Gains;
use crate::wire::{Bead, Wire};
use crate::{Constraint, Energy, Flow, Force, Particles, Path, Spring, State, Vec3, World};
use std::sync::Arc;

/// What is simulated. How it is simulated is the [`Method`](crate::Method).
#[derive(Default)]
#[non_exhaustive]
pub struct System {
    /// The particles. A cloth's come first.
    pub particles: Particles,
    /// Gravity, drag and damping.
    pub world: World,
    /// Soft constraints.
    pub springs: Vec<Spring>,
    /// Forces of your own.
    pub forces: Vec<Arc<dyn Force>>,
    /// Hard distances.
    pub rods: Vec<Rod>,
    /// Particles held to wires.
    pub beads: Vec<Bead>,
    /// The wires to draw, with or without beads. The motion goes only by each bead's own.
    pub wires: Vec<Arc<Wire>>,
    /// Any other hard constraints, such as your own.
    pub constraints: Vec<Arc<dyn Constraint>>,
    /// Constraints that are held at zero or above, such as ropes.
    pub one_sided: Vec<OneSided>,
    /// The paths of driven particles.
    pub paths: Vec<Path>,
    /// Links and triangles over the first particles.
    pub cloth: Option<Cloth>,
    /// Walls, spheres, boxes and capsules.
    pub obstacles: Vec<Obstacle>,
    /// When a particle counts as resting on an obstacle.
    pub resting: Resting,
    /// With this, particles that have a radius hit each other. They cannot be sticky.
    pub collisions: Option<Material>,
    /// Whether rods and cloth touch obstacles between their particles too.
    pub links_touch: bool,
    /// The mouse spring.
    pub mouse: Mouse,
    /// A whole step of your own, which then runs in place of the solver.
    pub stepper: Option<Arc<dyn Stepper>>,
    /// The time that the positions belong to, s.
    pub(crate) time: f64,
}

/// A whole step of your own, in place of the solver. The energy accounts are kept as usual.
pub trait Stepper: Send + Sync {
    /// Advances the system's particles from `time` by `dt`, and returns the energy that physics
    /// took and the user gave meanwhile, in J.
    fn step(&self, system: &mut System, time: f64, dt: f64) -> Flow;
}

/// A distance held exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rod {
    /// Its ends and length.
    pub distance: Distance,
    /// A rod that has been cut holds nothing.
    pub cut: bool,
}

impl Rod {
    /// A rod of `length` metres between particles `a` and `b`.
    pub fn new(a: usize, b: usize, length: f64) -> Self {
        Self { distance: Distance::new(a, b, length), cut: false }
    }
}

/// A damped spring of zero length from the mouse to one particle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mouse {
    /// N/m.
    pub stiffness: f64,
    /// N s/m.
    pub damping: f64,
    /// What it holds now.
    pub grab: Option<Grab>,
}

impl Default for Mouse {
    fn default() -> Self {
        Self { stiffness: 50.0, damping: 5.0, grab: None }
    }
}

impl Mouse {
    pub(crate) fn gains(&self) -> Gains {
        Gains { ks: self.stiffness, kd: self.damping }
    }
}

/// A particle held by the mouse. If it is pinned, the pin itself follows the mouse.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grab {
    /// Which particle.
    pub particle: usize,
    /// Where the mouse is, m.
    pub target: Vec3,
}

impl System {
    /// The particles' present state, stamped with `time`.
    pub fn state(&self, time: f64) -> State<'_> {
        self.trial(time, &self.particles.x, &self.particles.v)
    }

    /// A state that the particles might have.
    #[inline]
    pub(crate) fn trial<'a>(&'a self, time: f64, x: &'a [Vec3], v: &'a [Vec3]) -> State<'a> {
        State { time, x, v, mass: &self.particles.mass, w: &self.particles.w }
    }

    /// The mouse spring's C = p − m, while it holds a free particle p at the point m.
    #[inline]
    pub fn mouse_anchor(&self) -> Option<Anchor> {
        let grab = self.mouse.grab.filter(|grab| !self.particles.is_pinned(grab.particle))?;
        Some(Anchor::new(grab.particle, grab.target))
    }

    /// The pin that the mouse is dragging.
    #[inline]
    pub(crate) fn dragged_pin(&self) -> Option<usize> {
        self.mouse.grab.map(|grab| grab.particle).filter(|&i| self.particles.is_pinned(i))
    }

    /// The kinetic and the gravitational energy.
    #[inline(always)]
    pub(crate) fn particle_energy(&self) -> Energy {
        let (Particles { x, v, mass, .. }, mut energy) = (&self.particles, Energy::default());
        for ((&m, &x), v) in mass.iter().zip(&x[..mass.len()]).zip(&v[..mass.len()]) {
            energy.kinetic += 0.5 * m * v.norm_squared();
            energy.gravitational += self.world.potential_of(m, x);
        }
        energy
    }

    /// The energy in springs, a cloth's among them, and that in triangles and forces of your own, J.
    #[inline(always)]
    pub(crate) fn elastic_energy(&self, time: f64) -> [f64; 2] {
        let has_none = self.forces.is_empty() && self.springs.is_empty() && self.cloth.is_none();
        if has_none { [0.0; 2] } else { self.sum_elastic_energy(time) }
    }

    #[inline(never)]
    fn sum_elastic_energy(&self, time: f64) -> [f64; 2] {
        let (state, mut springs) = (self.state(time), 0.0);
        self.for_each_spring(
            #[inline(always)]
            |spring, gains| springs += gains.potential(spring, state),
        );
        let own: f64 = self.forces.iter().map(|force| force.potential(state)).sum();
        [springs, own + self.cloth.as_ref().map_or(0.0, |cloth| cloth.membrane.potential(state))]
    }

    /// Visits the whole springs, then the cloth's.
    #[inline(always)]
    pub(crate) fn for_each_spring(&self, mut visit: impl FnMut(&dyn Constraint, Gains)) {
        for spring in self.springs.iter().filter(|spring| !spring.cut) {
            visit(&*spring.constraint, spring.gains());
        }
        let Some(cloth) = &self.cloth else { return };
        for (group, settings) in cloth.spring_groups() {
            let gains = Gains { ks: settings.stiffness, kd: settings.damping };
            for link in &group.links {
                visit(&link.distance(), gains);
            }
        }
    }

    /// Whether there is anything to touch.
    pub(crate) fn has_surfaces(&self) -> bool {
        !self.obstacles.is_empty()
            || self.collisions.is_some()
            || !self.one_sided.is_empty()
            || self.beads.iter().any(|bead| !bead.wire().is_closed())
    }

    /// Whether any wire or constraint depends on the time.
    pub(crate) fn moves_constraints(&self) -> bool {
        let mut moves = self.one_sided.iter().any(|one| one.constraint.moves());
        self.for_each_joint(|joint| moves |= joint.moves());
        moves
    }

    /// How many particles belong to the cloth.
    #[inline]
    pub(crate) fn cloth_particles(&self) -> usize {
        self.cloth.as_ref().map_or(0, Cloth::particle_count)
    }

    /// How many rows of J the joints have.
    pub(crate) fn joint_rows(&self) -> usize {
        let mut rows = 0;
        self.for_each_joint(|joint| rows += joint.rows());
        rows
    }

    /// How many rows J has.
    pub(crate) fn hard_rows(&self) -> usize {
        let mut rows = 0;
        self.for_each_hard(|constraint| rows += constraint.rows());
        rows
    }

    /// Visits the whole rods, then the beads, then the other constraints.
    #[inline(always)]
    pub(crate) fn for_each_joint(&self, mut visit: impl FnMut(&dyn Constraint)) {
        for rod in self.whole_rods() {
            visit(rod);
        }
        for bead in &self.beads {
            visit(bead);
        }
        for constraint in &self.constraints {
            visit(&**constraint);
        }
    }

    /// Visits every hard constraint, in the order of the rows of J: the joints, then the cloth's
    /// rigid links.
    #[inline(always)]
    pub(crate) fn for_each_hard(&self, mut visit: impl FnMut(&dyn Constraint)) {
        for rod in self.whole_rods() {
            visit(rod);
        }
        self.for_each_hard_but_rods(visit);
    }

    /// The rods that have not been cut.
    #[inline(always)]
    pub fn whole_rods(&self) -> impl Iterator<Item = &Distance> {
        self.rods.iter().filter(|rod| !rod.cut).map(|rod| &rod.distance)
    }

    /// Visits the beads, then the other constraints, then the cloth's rigid links.
    #[inline(always)]
    pub(crate) fn for_each_hard_but_rods(&self, mut visit: impl FnMut(&dyn Constraint)) {
        for bead in &self.beads {
            visit(bead);
        }
        for constraint in &self.constraints {
            visit(&**constraint);
        }
        for (group, _) in self.cloth.iter().flat_map(Cloth::rigid_groups) {
            for link in &group.links {
                visit(&link.distance());
            }
        }
    }

    /// |C| for each whole rod, then each bead, then each other constraint.
    pub fn violations(&self) -> Vec<f64> {
        let mut all = Vec::new();
        self.for_each_joint(|constraint| {
            all.push(violation(constraint, &self.particles.x, self.time))
        });
        all
    }

    /// The largest |C| of any hard constraint now, in m (or the unit of that C).
    pub fn constraint_error(&self) -> f64 {
        self.squared_constraint_error().sqrt()
    }

    /// Its square. This runs after every step, so it takes no root, and it names each kind of
    /// constraint, which the compiler can then inline.
    #[inline(always)]
    pub(crate) fn squared_constraint_error(&self) -> f64 {
        let (x, mut largest) = (&self.particles.x[..], 0.0);
        let mut include = |square: f64| largest = if square > largest { square } else { largest };
        for bead in &self.beads {
            include(bead.squared_distance(x[bead.particle()]));
        }
        if !(self.rods.is_empty() && self.constraints.is_empty() && self.cloth.is_none()) {
            include(self.largest_violation_but_beads().powi(2));
        }
        largest
    }

    #[inline(never)]
    fn largest_violation_but_beads(&self) -> f64 {
        let (x, mut largest) = (&self.particles.x[..], 0.0_f64);
        let mut include = |c: f64| largest = if c > largest { c } else { largest };
        for rod in self.whole_rods() {
            include(rod.value_among(0, self.time, x).abs());
        }
        for (group, _) in self.cloth.iter().flat_map(Cloth::rigid_groups) {
            for link in &group.links {
                include(link.distance().value_among(0, self.time, x).abs());
            }
        }
        self.constraints.iter().map(|one| violation(&**one, x, self.time)).fold(largest, f64::max)
    }

    /// Lends the positions and velocities to `work`. Meanwhile the system holds neither, so a force
    /// cannot read them by mistake in place of a trial state.
    #[inline(always)]
    pub(crate) fn lend_state<T>(
        &mut self,
        work: impl FnOnce(&System, &mut [Vec3], &mut [Vec3]) -> T,
    ) -> T {
        let mut x = std::mem::take(&mut self.particles.x);
        let mut v = std::mem::take(&mut self.particles.v);
        let result = work(self, &mut x, &mut v);
        (self.particles.x, self.particles.v) = (x, v);
        result
    }

    /// Call this once the particles have gone on by `dt`, to `time`. It brings along all that moves
    /// by itself: obstacles, wires and the positions of driven particles.
    #[inline]
    pub(crate) fn move_on(&mut self, dt: f64, time: f64) {
        for obstacle in &mut self.obstacles {
            obstacle.center += dt * obstacle.velocity;
        }
        self.time = time;
        self.beads.iter_mut().for_each(|bead| bead.time = time);
        if !self.paths.is_empty() {
            self.lend_state(|system, x, _| system.drive(0, time, x));
        }
    }

    /// Follows each bead along its wire after a move. Returns whether one changed segment.
    #[inline]
    pub(crate) fn follow_wires(&mut self) -> bool {
        let mut changed = false;
        for bead in &mut self.beads {
            let i = bead.particle();
            changed |= bead.follow(&mut self.particles.x[i], &mut self.particles.v[i]);
        }
        changed
    }

    /// The lowest and highest corners of the box that holds the particles and wires.
    pub fn bounds(&self) -> [Vec3; 2] {
        let wires = self.beads.iter().flat_map(|bead| bead.wire().bounds());
        let mut points = self.particles.x.iter().copied().chain(wires);
        let first = points.next().unwrap_or_default();
        points.fold([first; 2], |[low, high], x| [low.inf(&x), high.sup(&x)])
    }
}
