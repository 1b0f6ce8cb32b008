//! A lab's step, as a simulation runs it.

use super::evaluate::{Evaluator, ForceLaw};
use super::fault::{Fault, catch, listen_for_panics};
use super::forces::{Forces, Now};
use super::link::Links;
use super::step::{Borrowed, Progress, Step};
use super::vectors::Vectors;
use crate::feature::Feature;
use crate::plan::{Abilities, Hold, Plan};
use crate::solver::Workspace;
use crate::solver::forces::{Piece, in_pieces, start_piece};
use crate::solver::reactions::reactions;
use crate::{Books, Energy, Integrator, Method, Reactions, Solver, System, Vec3};

/// A lab's `step.rs`, and what it is written for.
#[derive(Clone, Copy, Debug)]
pub struct LabStep {
    pub(crate) file: &'static str,
    step: fn(&mut Step),
    forces: ForceLaw,
    pub(crate) abilities: Abilities,
}

impl LabStep {
    /// The two functions of `file`. `abilities` lists each solver that they stand for, with all
    /// that they can deal with in a scene. Any other scene runs on the engine.
    pub const fn new(
        file: &'static str,
        step: fn(&mut Step),
        forces: fn(&Now, &mut Forces),
        abilities: &'static [(Solver, &'static [Feature])],
    ) -> Self {
        Self { file, step, forces, abilities }
    }

    /// Its path from the top of the project.
    pub const fn file(&self) -> &'static str {
        self.file
    }

    /// The solvers and features that it is written for.
    #[doc(hidden)]
    pub const fn abilities(&self) -> &'static [(Solver, &'static [Feature])] {
        self.abilities
    }
}

/// All that is kept between its steps, so that `step.rs` need keep nothing.
#[derive(Clone)]
pub(crate) struct Running {
    lab: LabStep,
    integrator: Integrator,
    evaluator: Evaluator,
    /// Whether `forces` has been asked for its stored energy yet.
    asked: bool,
    links: Links,
    x: Vectors,
    v: Vectors,
    w: Vec<f64>,
    a: Vec<Vec3>,
    x_before: Vec<Vec3>,
    lambda: Vec<f64>,
    /// Found after each step. If it is finite, so is every position and velocity.
    pub particle_energy: Energy,
    pub fault: Option<Fault>,
}

impl Running {
    pub fn new(lab: LabStep, method: Method, system: &System, plan: &Plan) -> Box<Self> {
        listen_for_panics();
        let zeros = vec![Vec3::zeros(); system.particles.len()];
        let mut running = Box::new(Self {
            lab,
            integrator: if plan.compliant {
                Integrator::SymplecticEuler
            } else {
                method.integrator
            },
            evaluator: Evaluator::default(),
            asked: false,
            links: Links::default(),
            x: Vectors::default(),
            v: Vectors::default(),
            w: Vec::new(),
            a: zeros.clone(),
            x_before: zeros,
            lambda: Vec::new(),
            particle_energy: Energy::default(),
            fault: None,
        });
        running.rewire(system, plan);
        running
    }

    /// Call this after pins, rods or links have changed.
    pub fn rewire(&mut self, system: &System, plan: &Plan) {
        self.links = Links::of(system, plan);
        self.lambda.resize(self.links.in_passes.len(), 0.0);
        self.w.clone_from(&system.particles.w);
        self.evaluator.forces.resize(system.particles.len(), system.joint_rows());
    }

    /// One substep from `t`.
    #[inline(always)]
    pub fn substep(
        &mut self,
        work: &mut Workspace,
        system: &mut System,
        plan: &Plan,
        t: f64,
    ) -> Books {
        match self.fault {
            Some(_) => Books::NONE,
            None if plan.surfaces => self.substep_in_pieces(work, system, plan, t),
            None => self.take::<false>(work, system, plan, &mut Piece::whole(t, plan.h)),
        }
    }

    #[inline(never)]
    fn substep_in_pieces(
        &mut self,
        work: &mut Workspace,
        system: &mut System,
        plan: &Plan,
        t: f64,
    ) -> Books {
        in_pieces(plan, t, |piece| self.take::<true>(work, system, plan, piece))
    }

    /// Calls the lab's step for one piece. A scene without `SURFACES` gets a copy of its own, because
    /// a bead's whole step is so short that even the search for resting contacts would show.
    #[inline(always)]
    fn take<const SURFACES: bool>(
        &mut self,
        work: &mut Workspace,
        system: &mut System,
        plan: &Plan,
        piece: &mut Piece,
    ) -> Books {
        let (time, whole, mut flow) = (piece.t, piece.dt, Books::NONE);
        if SURFACES {
            start_piece(work, system, plan);
        } else {
            work.save_start(system);
        }
        let caught = catch(self.lab.file, || {
            flow = self.call_step(work, system, plan, piece, [time, whole])
        });
        if caught.is_ok() {
            self.particle_energy = system.particle_energy();
            if (self.particle_energy.total() + flow.lost + flow.input).is_finite() {
                return flow;
            }
        }
        piece.dt = whole;
        self.investigate(work, system, plan, piece);
        piece.dt = whole;
        Books::NONE
    }

    #[inline(always)]
    fn call_step(
        &mut self,
        work: &mut Workspace,
        system: &mut System,
        plan: &Plan,
        piece: &mut Piece,
        [time, dt]: [f64; 2],
    ) -> Books {
        if !self.lambda.is_empty() {
            self.lambda.fill(0.0);
        }
        let mut step = Step {
            time,
            dt,
            integrator: self.integrator,
            x: &mut self.x,
            v: &mut self.v,
            w: &self.w,
            a: &mut self.a,
            x_before: &mut self.x_before,
            passes: plan.passes,
            links: &self.links.in_passes,
            lambda: &mut self.lambda,
            engine: Borrowed {
                system,
                work,
                plan,
                piece,
                evaluator: &mut self.evaluator,
                links: &self.links,
                progress: Progress::default(),
            },
        };
        step.swap_state();
        (self.lab.step)(&mut step);
        step.finish()
    }

    /// A step has panicked, or left something not finite. This takes it again, looking at all that
    /// each line writes. If a line is to blame, the particles are put back where they were. If not,
    /// the run has exploded, and is left to be reported as diverged.
    #[cold]
    fn investigate(
        &mut self,
        work: &mut Workspace,
        system: &mut System,
        plan: &Plan,
        piece: &mut Piece,
    ) {
        work.go_back(system);
        (work.verlet, work.remembers) = Default::default();
        // If the engine fails here too, the scene is at fault, as with √x past x = 0.
        let (engine_work, by_engine) = (&mut work.clone(), &mut system.clone());
        crate::solver::substep(engine_work, by_engine, plan, piece.t);
        self.evaluator.exploded |= !by_engine.particle_energy().total().is_finite();
        start_piece(work, system, plan);
        self.evaluator.forces.resting.clear();
        (self.x, self.v) = Default::default();
        self.x.watch(true);
        self.v.watch(true);
        self.evaluator.watch(true);
        let caught =
            catch(self.lab.file, || self.call_step(work, system, plan, piece, [piece.t, piece.dt]));
        (self.x, self.v) = Default::default();
        self.settle_blame(caught.err());
        work.go_back(system);
        if self.fault.is_none() {
            system.particles.v.fill(Vec3::repeat(f64::NAN));
        }
        self.particle_energy = system.particle_energy();
    }

    /// Ends a watch. A number that is not finite came before any `panic`, and is likely its cause.
    fn settle_blame(&mut self, panic: Option<Box<Fault>>) {
        self.evaluator.inspect();
        self.evaluator.watch(false);
        let panic = panic.filter(|_| !self.evaluator.exploded).map(|fault| *fault);
        self.fault = self.evaluator.fault.map(Fault::from).or(panic);
    }

    /// The energy that the lab books as stored now, J. Most book none, and are asked only once.
    #[inline(always)]
    pub fn stored_energy(&mut self, system: &System, plan: &Plan, time: f64) -> f64 {
        let is_needed = !self.asked || self.evaluator.forces.stored.is_some();
        if is_needed && self.fault.is_none() {
            self.ask_stored_energy(system, plan, time)
        } else {
            0.0
        }
    }

    fn ask_stored_energy(&mut self, system: &System, plan: &Plan, time: f64) -> f64 {
        self.asked = true;
        for watching in [false, true] {
            let now = Now::new(system, plan, &self.links.springs, system.state(time));
            self.evaluator.watch(watching);
            let caught = catch(self.lab.file, || self.evaluator.sum(self.lab.forces, &now));
            let stored = self.evaluator.forces.stored.unwrap_or(0.0);
            if watching {
                self.settle_blame(caught.err());
            } else if caught.is_ok() && stored.is_finite() {
                return stored;
            }
        }
        0.0
    }

    /// The forces that the lab's code finds at the present state. Where it fails there are none.
    pub fn reactions(
        &self,
        work: &Workspace,
        system: &System,
        plan: &Plan,
        time: f64,
    ) -> Reactions {
        let (state, mut evaluator, mut dynamics) =
            (system.state(time), self.evaluator.clone(), work.dynamics.clone());
        if plan.hold != Hold::Passes {
            dynamics.resting.find(&mut work.impacts.finder.clone(), system, plan.h);
        }
        let now = Now::new(system, plan, &self.links.springs, state);
        evaluator.forces.resize(state.x.len(), system.joint_rows());
        evaluator.watch(true);
        let caught = catch(self.lab.file, || {
            evaluator.accelerate(self.lab.forces, &now, &mut dynamics, &mut self.a.clone())
        });
        if caught.is_err() || evaluator.fault.is_some() {
            evaluator.sum(|_, _| {}, &now);
            evaluator.forces.matrices = None;
        }
        let Forces { mut applied, constraint, lambda, matrices, .. } = evaluator.forces;
        if plan.hold == Hold::Passes {
            // The passes have left their forces in the workspace, as the engine's would.
            system.mouse_force(state, &mut applied.all);
            if plan.compliant {
                system.spring_forces(state, &mut applied.all);
            }
            return Reactions { applied: applied.all, ..reactions(work, system, plan, time) };
        }
        let mut found = Reactions {
            force: constraint.all.clone(),
            applied: applied.all,
            lambda,
            matrices,
            ..Reactions::default()
        };
        found.add_contacts(system, &dynamics.resting.contacts, 1.0);
        found.force = constraint.all; // the pushes were among these already
        found.share_loads(work, system, plan);
        if let Some(matrices) = &mut found.matrices {
            matrices.lambda = found.lambda.clone().into();
        }
        found
    }
}
