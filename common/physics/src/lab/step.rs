//! What a lab's `step` is given: the particles to move, and the parts of the engine that it may borrow.

use super::evaluate::{Evaluator, ForceLaw};
use super::forces::{Forces, Now};
use super::link::{Link, Links};
use super::vectors::Vectors;
use crate::plan::{Hold, Plan};
use crate::solver::forces::{Piece, advance};
use crate::solver::workspace::Law;
use crate::solver::{Workspace, projection};
use crate::wire::Bead;
use crate::{Books, Integrator, Particles, System, Vec3};
use std::mem::{swap, take};

/// One time step, or one substep if the scene has several.
#[non_exhaustive]
pub struct Step<'a> {
    /// When it starts, s.
    pub time: f64,
    /// How long it is, s.
    pub dt: f64,
    /// The integrator that the scene asks for. XPBD always asks for symplectic Euler.
    pub integrator: Integrator,
    /// Positions, m.
    pub x: &'a mut Vectors,
    /// Velocities, m/s.
    pub v: &'a mut Vectors,
    /// Inverse masses, 1/kg. A pin has zero.
    pub w: &'a [f64],
    /// Accelerations, m/s², as `accelerate` or `prepare_verlet` found them.
    pub a: &'a mut [Vec3],
    /// After `prepare_verlet`: where the particles were one step before this one began, m.
    pub x_before: &'a mut [Vec3],
    /// How many passes projection or XPBD makes.
    pub passes: usize,
    /// The links and rods that act in those passes.
    pub links: &'a [Link],
    /// Each of those links' λ so far in this step. Its force is λ/dt².
    pub lambda: &'a mut [f64],
    pub(super) engine: Borrowed<'a>,
}

/// The engine, and how far through the step it has been taken.
pub(super) struct Borrowed<'a> {
    pub system: &'a mut System,
    pub work: &'a mut Workspace,
    pub plan: &'a Plan,
    pub piece: &'a mut Piece,
    pub evaluator: &'a mut Evaluator,
    pub links: &'a Links,
    pub progress: Progress,
}

#[derive(Default)]
pub(super) struct Progress {
    pub flow: Books,
    obstacles_moved: bool,
    /// Whether Verlet has taken the first half of its step, and not the second.
    in_verlet: bool,
    in_passes: bool,
    /// Whether the integrator was the last to move the particles, so that its forces still hold.
    pub calm: bool,
}

impl Step<'_> {
    /// The scene's gravity, beads, obstacles and so on. Its positions and velocities are `x` and `v`.
    pub fn system(&self) -> &System {
        self.engine.system
    }

    /// How far particle `i` has moved since this step began, m.
    #[inline]
    pub fn moved(&self, i: usize) -> Vec3 {
        self.x[i] - self.engine.work.start_x[i]
    }

    /// Books energy, J: a power from `accelerate` times a time, or a [`Flow`](crate::Flow).
    #[inline]
    pub fn book(&mut self, energy: impl Into<Books>) {
        self.engine.progress.flow += energy.into();
    }

    /// Sets `a` to the accelerations at the present `time`, `x` and `v`, and returns the power, W.
    #[inline]
    pub fn accelerate(&mut self, forces: fn(&Now, &mut Forces)) -> Books {
        if self.engine.evaluator.watching {
            self.look_for_fault();
        }
        let Borrowed { system, work, plan, evaluator, links, .. } = &mut self.engine;
        let state = system.trial(self.time, self.x, self.v);
        let now = Now::new(system, plan, &links.springs, state);
        evaluator.accelerate(forces, &now, &mut work.dynamics, self.a)
    }

    /// Advances `x` and `v` by the scene's integrator, and books the energy that flows meanwhile.
    ///
    /// Midpoint and RK4 stop at the moment of an impact. `dt` is then shorter, and `step` is called
    /// again for the rest.
    pub fn integrate(&mut self, forces: fn(&Now, &mut Forces)) {
        self.with_forces(forces, |system, work, plan, piece, law| {
            advance(work, system, plan, piece, law)
        });
        (self.dt, self.engine.progress.calm) = (self.engine.piece.dt, true);
        if self.engine.plan.hold == Hold::Passes {
            self.with_engine(|engine| engine.start_passes());
        }
    }

    /// Moves each bead on to the segment that it has reached, or along its smooth wire.
    #[inline]
    pub fn follow_wires(&mut self) {
        let stays = |bead: &Bead| bead.stays_on_segment(&self.x[bead.particle()]);
        if !self.engine.system.beads.iter().all(stays) {
            self.move_beads_on();
        }
    }

    fn move_beads_on(&mut self) {
        let Borrowed { system, work, evaluator, progress, .. } = &mut self.engine;
        let (System { beads, particles, world, .. }, applied) =
            (&mut **system, &evaluator.forces.applied);
        let mut any_loaded = false;
        for bead in beads {
            let i = bead.particle();
            let (x, v) = (&mut self.x.all[i], &mut self.v.all[i]);
            if work.impacts.finder.is_loaded(i) && bead.turns(x) {
                any_loaded = true;
            } else if bead.follow_under(x, v, || (applied[i], particles.mass[i], world)) {
                progress.calm = false;
            }
        }
        if any_loaded {
            self.with_engine(|Borrowed { system, work, evaluator, progress, .. }| {
                let Workspace { turns, impacts, rigid, start_v, .. } = work;
                turns.applied.clone_from(&evaluator.forces.applied.all);
                turns.follow_wires(system, &impacts.finder, rigid, start_v);
                progress.calm = false;
            });
        }
    }

    /// Sets `a` and `x_before`, which is all that Verlet needs.
    ///
    /// `x_before` is worked out as x − v dt + a dt²/2. If nothing has touched the particle, that is
    /// exactly where it was. After an impact or a change of dt, it is the past that fits the velocity.
    pub fn prepare_verlet(&mut self, forces: fn(&Now, &mut Forces)) {
        self.with_forces(forces, |system, work, _, piece, law| {
            let remembers = take(&mut work.remembers);
            let (x, v) = (&system.particles.x, &system.particles.v);
            let power = work.verlet.start(x.len(), remembers, |a| {
                law(&mut work.dynamics, system, system.trial(piece.t, x, v), a)
            });
            power * (piece.dt / 2.0)
        });
        let verlet = &self.engine.work.verlet;
        self.a.copy_from_slice(&verlet.a);
        for (i, x_before) in self.x_before.iter_mut().enumerate() {
            *x_before = self.x[i] - verlet.last_move(i, self.v[i], self.dt);
        }
        self.engine.progress.in_verlet = true;
    }

    /// Begins a pass. It pulls on the mouse spring and the tethers.
    pub fn start_pass(&mut self) {
        self.with_engine(|engine| {
            engine.start_passes();
            engine.work.relax.pull_mouse_and_tethers(
                engine.system,
                engine.plan,
                &engine.work.start_x,
            );
        });
    }

    /// Adds `change` to the λ of link number `k`, whose direction from a to b is `n`. That also
    /// gives a rod its tension, and the work of the mouse that drags a pin.
    #[inline]
    pub fn add_lambda(&mut self, k: usize, change: f64, n: Vec3) {
        self.lambda[k] += change;
        if self.engine.system.mouse.grab.is_some() {
            let Link { a, b, .. } = self.links[k];
            let by_pin = |i: usize| if self.w[i] == 0.0 { self.moved(i) } else { Vec3::zeros() };
            let work = change * n.dot(&(by_pin(b) - by_pin(a)));
            self.engine.work.relax.input -= work;
        }
    }

    /// Removes this link of the cloth once the whole step is over. The energy in it counts as lost.
    pub fn tear(&mut self, link: &Link) {
        self.engine.work.torn.push([link.a, link.b]);
    }

    /// Sets `v` from how far each particle has moved, passes included, and books the work of the
    /// obstacles and the mouse. A surface with restitution gives its bounce here.
    pub fn update_velocities(&mut self, forces: fn(&Now, &mut Forces)) {
        self.with_engine(|engine| engine.start_passes());
        let joints = &mut self.engine.work.relax.joints;
        joints.clear();
        joints.extend_from_slice(&self.lambda[self.engine.links.rods.clone()]);
        let in_verlet = take(&mut self.engine.progress.in_verlet);
        self.with_forces(forces, |system, work, plan, piece, law| {
            let flow = projection::update_velocities(work, system, plan, piece.t);
            if in_verlet {
                flow + projection::finish_verlet(work, system, plan, piece.t, law)
            } else {
                flow
            }
        });
        self.with_engine(|Borrowed { system, work, plan, piece, progress, .. }| {
            let impulses = projection::finish_impacts(work, system, plan, piece.t);
            progress.flow += impulses.unwrap_or(Books::NONE);
            progress.calm = in_verlet && impulses.is_none();
        });
    }

    /// Takes note of what the lab has written to `x` and `v`.
    #[inline(always)]
    fn inspect(&mut self) {
        if take(&mut self.x.was_written) | take(&mut self.v.was_written) {
            (self.engine.progress.calm, self.engine.work.remembers) = (false, false);
        }
        if self.engine.evaluator.watching {
            self.look_for_fault();
        }
    }

    #[cold]
    fn look_for_fault(&mut self) {
        self.engine
            .evaluator
            .blame([self.x.take_fault("the position"), self.v.take_fault("the velocity")]);
    }

    /// Swaps `x` and `v` with the system's.
    #[inline(always)]
    pub(super) fn swap_state(&mut self) {
        let Particles { x, v, .. } = &mut self.engine.system.particles;
        swap(&mut self.x.all, x);
        swap(&mut self.v.all, v);
    }

    /// Gives `x` and `v` back to the system while `job` works on it.
    #[inline]
    pub(super) fn with_engine<T>(&mut self, job: impl FnOnce(&mut Borrowed) -> T) -> T {
        self.inspect();
        self.swap_state();
        let result = job(&mut self.engine);
        self.swap_state();
        result
    }

    /// The same, for a job that needs the lab's accelerations. What it returns is booked.
    #[inline]
    fn with_forces(
        &mut self,
        forces: ForceLaw,
        job: impl FnOnce(&mut System, &mut Workspace, &Plan, &mut Piece, Law) -> Books,
    ) {
        self.with_engine(|Borrowed { system, work, plan, piece, evaluator, links, progress }| {
            progress.flow += job(system, work, plan, piece, &mut |dynamics, system, state, a| {
                evaluator.accelerate(
                    forces,
                    &Now::new(system, plan, &links.springs, state),
                    dynamics,
                    a,
                )
            });
        });
    }

    /// Gives `x` and `v` back for good, and returns all that was booked.
    #[inline(always)]
    pub(super) fn finish(&mut self) -> Books {
        self.inspect();
        self.swap_state();
        self.engine.move_obstacles();
        let Borrowed { work, progress, .. } = &mut self.engine;
        work.remembers = progress.calm && work.dynamics.resting.contacts.is_empty();
        progress.flow
    }
}

impl Borrowed<'_> {
    /// The obstacles move on once, after the particles and before any contact is looked for.
    #[inline]
    pub fn move_obstacles(&mut self) {
        if !std::mem::replace(&mut self.progress.obstacles_moved, true) {
            self.system.move_on(self.piece.dt, self.piece.t + self.piece.dt);
        }
    }

    /// The scene's potential energy at the end of the step, J.
    pub fn potential(&self) -> f64 {
        self.work.potential(self.system, self.plan, self.piece.t + self.piece.dt)
    }

    /// Marks the end of the free step, once. Any move after this adds to the velocity.
    pub fn start_passes(&mut self) {
        if std::mem::replace(&mut self.progress.in_passes, true) {
            return;
        }
        self.move_obstacles();
        projection::start_passes(self.work, self.system);
        if self.progress.in_verlet {
            let particles = &mut self.system.particles;
            for ((v, x), start) in particles.v.iter_mut().zip(&particles.x).zip(&self.work.start_x)
            {
                *v = (x - start) * (1.0 / self.piece.dt);
            }
        }
    }
}
