//! A system: particles, and everything that acts on them.

use crate::cloth::Cloth;
use crate::constraint::violation;
use crate::constraints::{Anchor, Distance};
use crate::contact::{Obstacle, Resting};
use crate::wire::Bead;
use crate::{Constraint, Flow, Force, Particles, Spring, State, Stepper, Vec3, World, spring};
use std::sync::Arc;

/// What is simulated. How it is simulated is the [`Method`](crate::Method).
#[derive(Clone, Default)]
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
    /// Any other hard constraints, such as your own.
    pub constraints: Vec<Arc<dyn Constraint>>,
    /// Links and triangles over the first particles.
    pub cloth: Option<Cloth>,
    /// Walls, spheres, boxes and capsules.
    pub obstacles: Vec<Obstacle>,
    /// When a particle counts as resting on an obstacle.
    pub resting: Resting,
    /// The mouse spring.
    pub mouse: Mouse,
    /// A whole step of your own, which then runs in place of the solver.
    pub stepper: Option<Arc<dyn Stepper>>,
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
        State::new(time, &self.particles.x, &self.particles.v, &self.particles.mass)
    }

    /// Sets `f` to the sum of all forces but those of hard constraints and contacts, and returns
    /// their power.
    #[inline]
    pub fn applied_forces(&self, state: State, f: &mut [Vec3]) -> Flow {
        self.field_forces(state, f) + self.spring_forces(state, f) + self.mouse_force(state, f)
    }

    /// Sets `f` to the forces that every solver treats as forces: all but springs.
    #[inline]
    pub(crate) fn field_forces(&self, state: State, f: &mut [Vec3]) -> Flow {
        let mut power = Flow::NONE;
        for ((f, &v), &m) in f.iter_mut().zip(state.v).zip(state.mass) {
            let (force, lost) = self.world.force_on(m, v);
            *f = force;
            power.lost += lost;
        }
        for force in &self.forces {
            power += force.apply(state, f);
        }
        if let Some(cloth) = &self.cloth {
            power += cloth.surface_forces(state, f);
        }
        power
    }

    /// Adds the springs' forces, the cloth's among them. XPBD treats these as constraints instead.
    #[inline]
    pub(crate) fn spring_forces(&self, state: State, f: &mut [Vec3]) -> Flow {
        let mut power = Flow::NONE;
        for spring in &self.springs {
            power += spring.apply(state, f);
        }
        if let Some(cloth) = &self.cloth {
            power += cloth.spring_forces(state, f);
        }
        power
    }

    /// The mouse is outside the system, so all the work that its spring does is input.
    #[inline]
    fn mouse_force(&self, state: State, f: &mut [Vec3]) -> Flow {
        let Some(anchor) = self.mouse_anchor() else { return Flow::NONE };
        let [work, _] = spring::pull(&anchor, self.mouse.stiffness, self.mouse.damping, state, f);
        Flow::input(work)
    }

    /// The mouse spring's C = p − m, while it holds a free particle.
    #[inline]
    pub(crate) fn mouse_anchor(&self) -> Option<Anchor> {
        let grab = self.mouse.grab.filter(|grab| !self.particles.is_pinned(grab.particle))?;
        Some(Anchor::new(grab.particle, grab.target))
    }

    /// The pin that the mouse is dragging.
    #[inline]
    pub(crate) fn dragged_pin(&self) -> Option<usize> {
        self.mouse.grab.map(|grab| grab.particle).filter(|&i| self.particles.is_pinned(i))
    }

    /// The energy in springs, cloth and forces of your own, J.
    #[inline]
    pub(crate) fn elastic_energy(&self, state: State) -> f64 {
        let springs: f64 = self.springs.iter().map(|spring| spring.potential(state)).sum();
        let others: f64 = self.forces.iter().map(|force| force.potential(state)).sum();
        springs + others + self.cloth.as_ref().map_or(0.0, |cloth| cloth.potential(state))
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
        self.whole_rods().for_each(|rod| visit(rod));
        self.for_each_hard_but_rods(visit);
    }

    /// The rods that have not been cut.
    #[inline(always)]
    pub(crate) fn whole_rods(&self) -> impl Iterator<Item = &Distance> {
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
        for group in self.cloth.iter().flat_map(Cloth::rigid_groups) {
            for link in &group.links {
                visit(&link.distance());
            }
        }
    }

    /// |C| for each whole rod, then each bead, then each other constraint.
    pub fn violations(&self) -> Vec<f64> {
        let mut all = Vec::new();
        self.for_each_joint(|constraint| all.push(violation(constraint, &self.particles.x)));
        all
    }

    /// The largest |C| of any hard constraint now, in m (or the unit of that C).
    #[inline]
    pub fn constraint_error(&self) -> f64 {
        // This runs after every step, so it names each kind, which the compiler can then inline.
        let (x, mut largest) = (&self.particles.x[..], 0.0);
        let mut include = |error: f64| largest = if error > largest { error } else { largest };
        for bead in &self.beads {
            include(bead.squared_distance(x[bead.particle()]).sqrt());
        }
        for rod in self.whole_rods() {
            include(violation(rod, x));
        }
        for constraint in &self.constraints {
            include(violation(&**constraint, x));
        }
        if let Some(cloth) = &self.cloth {
            for group in cloth.rigid_groups() {
                group.links.iter().for_each(|link| include(violation(&link.distance(), x)));
            }
        }
        largest
    }

    /// The lowest and highest corners of the box that holds the particles and wires.
    pub fn bounds(&self) -> [Vec3; 2] {
        let wires = self.beads.iter().flat_map(|bead| bead.wire().bounds());
        let mut points = self.particles.x.iter().copied().chain(wires);
        let first = points.next().unwrap_or_default();
        points.fold([first; 2], |[low, high], x| [low.inf(&x), high.sup(&x)])
    }
}
