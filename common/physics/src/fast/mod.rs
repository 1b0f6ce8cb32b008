//! The fast path for a large cloth. Its loops are in the crate `kernels`, and this tells them of
//! the system. `alone` does for them what is too rare to be worth a loop of its own.

mod alone;

use crate::cloth::by_particle::ByParticle;
use crate::cloth::{AIR, Cloth, Kind, LinkSettings, Model};
use crate::contact::row::TOUCHING;
use crate::contact::{Obstacle, Resting, Shape};
use crate::plan::{Hold, Plan, Scheme};
use crate::solver::Workspace;
use crate::{Books, Grab, Particles, Precision, Reactions, System, Vec3, World};
use alone::Alone;
use kernels::{Bands, Colour, Layout, Schedule, Survey};
use std::any::Any;
use std::sync::Arc;

/// What the fast path may use of the machine. Neither setting changes the physics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hardware {
    /// How many threads. By default it goes by the cores and the size of the cloth. The result has
    /// the same bits with any number.
    pub threads: Option<usize>,
    /// The widest vector instructions, in bits. By default, the widest that the processor has.
    pub vector_bits: Option<usize>,
}

/// The fast path. Between steps the system and the workspace hold the whole state, as they do on
/// the plain path, and this is only a copy.
#[derive(Clone)]
pub(crate) struct Fast {
    bands: Bands,
    /// It is made once, as no cut changes it.
    layout: Option<Arc<Layout>>,
}

impl Fast {
    pub fn new(Hardware { threads, vector_bits }: Hardware, precision: Precision) -> Box<Self> {
        let bands = Bands::new(precision == Precision::Single, threads, vector_bits);
        Box::new(Self { bands, layout: None })
    }

    pub fn name(&self) -> &'static str {
        self.bands.name()
    }

    /// Call this before the first step, and after pins or links have changed.
    pub fn rewire(&mut self, system: &System, cloth: &Cloth, plan: &Plan, work: &Workspace) {
        let (lanes, count) = (self.bands.lanes(), system.particles.len());
        let layout = self.layout.get_or_insert_with(|| layout(lanes, cloth, count));
        let colours = cloth.active_groups().map(|group| {
            let LinkSettings { stiffness, damping, rigidity, .. } =
                cloth.kinds[group.kind as usize];
            let is_bend = group.kind == Kind::Bend;
            let links = group.links.iter().map(|link| ([link.a, link.b], link.rest));
            Colour::new(
                layout,
                links,
                kernels::LinkSettings { stiffness, damping, rigidity, is_bend },
            )
        });
        let links = (colours.collect(), cloth.model() == Model::Springs);
        let blown = if cloth.wind.is_some() { cloth.triangles() } else { &[] };
        let (job, w) = (&mut self.bands.job, &system.particles.w[..cloth.particle_count()]);
        job.schedule = Arc::new(Schedule::new(layout.clone(), links, blown, w));
        job.tethered = !work.relax.tethers.0.is_empty();
        job.stretch_limit = cloth.spring_limit().filter(|_| cloth.self_collision.is_none());
        job.air = cloth.wind.map(|_| AIR);
        self.update(system, plan);
        self.bands.fit(plan.substeps_at_once, &Alone::default());
    }

    /// Copies what may change from step to step.
    fn update(&mut self, system: &System, plan: &Plan) {
        let (job, World { gravity, drag, damping, zero_height, .. }) =
            (&mut self.bands.job, system.world);
        let Resting { distance, speed } = system.resting;
        job.plan = plan_of(plan);
        job.world = kernels::World { gravity, drag, damping, zero_height };
        job.resting = kernels::Resting { distance, speed, touching: TOUCHING };
        job.grab =
            system.mouse.grab.map(|Grab { particle, target }| kernels::Grab { particle, target });
        job.dragging = system.dragged_pin().map(|pin| system.particles.v[pin]);
        job.obstacles.clear();
        job.obstacles.extend(system.obstacles.iter().map(obstacle_of));
        self.each_alone(|alone| alone.update(system, plan));
    }

    fn each_alone(&mut self, mut visit: impl FnMut(&mut Alone)) {
        self.bands.each_plain(&mut |plain| {
            visit((plain as &mut dyn Any).downcast_mut().expect("`rewire` gives each band one"))
        });
    }

    /// Takes the plan's `substeps_at_once` from time `t`.
    pub fn substeps(
        &mut self,
        work: &mut Workspace,
        system: &mut System,
        plan: &Plan,
        t: f64,
    ) -> Books {
        let (count, wind) = (plan.substeps_at_once, system.cloth.as_ref().and_then(|c| c.wind));
        self.update(system, plan);
        self.load(system, plan, work);
        if plan.corrects_cloth {
            work.save_start(system);
        }
        let wind = |time| wind.map_or(Vec3::zeros(), |wind| wind.at(time));
        let kernels::Books { lost, input, projection, contact } =
            self.bands.substeps(t, count, work.remembers, &wind);
        work.remembers = true;
        self.each_alone(|alone| {
            let (own, all) = (std::mem::take(&mut alone.alarms), &mut work.pushes.alarms);
            (all.unsolved, all.squeezed) =
                (all.unsolved || own.unsolved, all.squeezed.or(own.squeezed));
        });
        let Particles { x, v, .. } = &mut system.particles;
        self.bands.store(x, v, &mut work.verlet.projected);
        system.move_on(count as f64 * plan.h, t + count as f64 * plan.h);
        work.pushes.contacts.clear();
        Books { lost, input, projection, contact, feedback: 0.0 }
    }

    /// Copies the particles into the bands, unless those are as the last substep left them.
    fn load(&mut self, system: &System, plan: &Plan, work: &mut Workspace) {
        if work.remembers {
            return;
        }
        let (Particles { x, v, mass, w, radius }, projected) =
            (&system.particles, &mut work.verlet.projected);
        if plan.remembers_projection() {
            projected.resize(x.len(), Vec3::zeros());
        }
        let tethers = &|i: usize| match work.relax.tethers.0.get(i) {
            Some(tethers) => tethers.map(|tether| (tether.pin, tether.length)),
            None => [(i, f64::INFINITY); kernels::TIES],
        };
        self.bands.load(&kernels::Particles { x, v, w, mass, radius, projected, tethers });
    }

    pub fn survey(&mut self, system: &System, plan: &Plan, work: &mut Workspace) -> Survey {
        self.load(system, plan, work);
        self.bands.survey()
    }

    /// Adds the mean force of the contacts over the last substep.
    pub fn with_contacts(&self, mut reactions: Reactions) -> Reactions {
        self.bands.each_contact(&mut |i, force| {
            reactions.force[i] += force;
            reactions.touching.push(i);
        });
        reactions.touching.sort_unstable();
        reactions
    }
}

fn layout(lanes: usize, cloth: &Cloth, count: usize) -> Arc<Layout> {
    // A wide grid never asks for these.
    let neighbours = std::cell::LazyCell::new(|| {
        let edges = cloth.groups.iter().filter(|group| group.kind == Kind::Structural);
        let edges = edges.flat_map(|group| &group.links).flat_map(|l| [(l.a, l.b), (l.b, l.a)]);
        ByParticle::new(cloth.particle_count(), edges)
    });
    Arc::new(Layout::new(lanes, [cloth.particle_count(), count], cloth.grid(), &|i| {
        neighbours.of(i)
    }))
}

fn plan_of(&Plan { scheme, hold, h, passes, compliant, false_hops, .. }: &Plan) -> kernels::Plan {
    use kernels::Scheme::{RungeKutta, SymplecticEuler, Verlet};
    let scheme = match scheme {
        Scheme::SymplecticEuler => SymplecticEuler,
        Scheme::Verlet => Verlet,
        Scheme::Euler => RungeKutta(&[(1.0, 0.0)]),
        Scheme::Midpoint => RungeKutta(&[(0.0, 0.0), (1.0, 0.5)]),
        Scheme::Heun => RungeKutta(&[(0.5, 0.0), (0.5, 1.0)]),
        Scheme::Rk4 => {
            RungeKutta(&[(1. / 6., 0.0), (2. / 6., 0.5), (2. / 6., 0.5), (1. / 6., 1.0)])
        }
        Scheme::Rattle | Scheme::Implicit { .. } => {
            unreachable!("the plan keeps these off the fast path")
        }
    };
    kernels::Plan { scheme, h, relaxes: hold == Hold::Passes, passes, compliant, false_hops }
}

fn obstacle_of(
    &Obstacle { shape, center, velocity, material, .. }: &Obstacle,
) -> kernels::Obstacle {
    let shape = match shape {
        Shape::Wall { normal } => kernels::Shape::Wall { normal },
        Shape::Sphere { radius } => kernels::Shape::Sphere { radius },
        Shape::Box { half, axes } => kernels::Shape::Box { half, axes },
        Shape::Capsule { half_axis, radius } => kernels::Shape::Capsule { half_axis, radius },
    };
    let (friction, restitution) = (material.friction, material.restitution);
    kernels::Obstacle {
        shape,
        center,
        velocity,
        friction,
        restitution,
        is_sticky: material.sticky.is_some(),
    }
}
