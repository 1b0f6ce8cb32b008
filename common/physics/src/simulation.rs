//! A system in motion. The window, `run`, `sweep` and the checker all call this one `step`.

mod copy;
mod readings;
mod setup;

use crate::cloth::Collider;
use crate::contact::balls::Balls;
use crate::fast::{Fast, Hardware};
use crate::lab::{LabStep, Running};
use crate::plan::{Path, Plan, Scheme};
use crate::solver::groups::Groups;
use crate::solver::rattle::last_error;
use crate::solver::rigid::Drift;
use crate::solver::stretch_limit::limit_stretch;
use crate::solver::{self, Workspace};
use crate::tracked::Tracked;
use crate::{Accounts, Books, Energy, Flow, Method, Refusal, System, Troubles};

/// The code that the plan chose, with whatever it keeps between steps.
#[derive(Clone)]
enum Backend {
    Lab(Box<Running>),
    Fast(Box<Fast>),
    /// The plain engine, where it locates impacts group by group.
    Groups(Box<Groups>),
    /// The plain engine, or the system's own stepper.
    Plain,
}

/// A system, the method that steps it, and its energy accounts.
pub struct Simulation {
    pub(crate) system: Tracked,
    pub(crate) accounts: Accounts,
    method: Method,
    lab: Option<LabStep>,
    pub(crate) plan: Plan,
    code_reason: Option<String>,
    backend: Backend,
    pub(crate) work: Workspace,
    collider: Collider,
    /// Balls that pass through each other, until two are seen to.
    ghosts: Balls,
    /// C and Ċ before the latest action.
    pub(crate) drift: Drift,
    /// The energy in springs when it was last measured, J.
    in_springs: f64,
    hardware: Hardware,
    /// The time and step count at which dt last changed. Counting from there adds up no rounding.
    epoch: (f64, u64),
    /// Whether the state was set from outside, and may be somewhere that a step would not leave it.
    fresh: bool,
    /// Whether pins or links have changed since the last step.
    rewired: bool,
    steps: u64,
    time: f64,
    /// The square of the constraint error after the last step, and the largest after any.
    error_squared: f64,
    worst_error_squared: f64,
    troubles: Troubles,
}

impl Simulation {
    /// Starts at time zero, on the engine.
    pub fn new(system: System, method: Method) -> Result<Self, Refusal> {
        Self::in_lab(system, method, None)
    }

    /// Starts at time zero, on the `lab`'s step wherever that can run the system.
    pub fn in_lab(
        mut system: System,
        method: Method,
        lab: Option<LabStep>,
    ) -> Result<Self, Refusal> {
        let mut simulation = Self {
            system: Tracked::new(System::default()),
            accounts: Accounts::open(Energy::default(), 0.0),
            method,
            lab,
            plan: Plan::default(),
            code_reason: None,
            backend: Backend::Plain,
            work: Workspace::default(),
            collider: Collider::default(),
            ghosts: Balls::default(),
            drift: Drift::default(),
            in_springs: 0.0,
            hardware: Hardware::default(),
            epoch: (0.0, 0),
            fresh: true,
            rewired: true,
            steps: 0,
            time: 0.0,
            error_squared: 0.0,
            worst_error_squared: 0.0,
            troubles: Troubles::default(),
        };
        system.move_on(0.0, 0.0);
        system.follow_paths();
        simulation.adopt(system, method)?;
        let (energy, system) = (simulation.energy(), &simulation.system);
        let [low, high] = system.bounds();
        let weight = system.particles.mass.iter().sum::<f64>() * system.world.gravity.norm();
        simulation.accounts = Accounts::open(energy, weight * (high - low).norm());
        simulation.error_squared = system.squared_constraint_error();
        Ok(simulation)
    }

    /// Advances by one step dt. After a [`fault`](Self::fault) it does nothing.
    pub fn step(&mut self) {
        if self.rewired {
            self.make_ready();
        }
        // 1. Pins and obstacles that are being dragged set off towards the mouse.
        let is_dragging = self.system.mouse.grab.is_some() || !self.system.obstacles.is_empty();
        let mut flow = Books::from(if is_dragging { self.steer() } else { Flow::NONE });

        // 2. The substeps. After each, a cloth is kept from overstretching and from crossing itself.
        let (start, mut taken) = (self.time(), 0);
        while taken < self.method.substeps {
            flow += self.substep(start + taken as f64 * self.plan.h);
            if self.fault().is_some() {
                return;
            }
            taken += self.plan.substeps_at_once;
            if self.plan.corrects_cloth {
                flow += self.correct_cloth(start + taken as f64 * self.plan.h);
            }
        }
        if self.system.world.keep_per_step != 1.0 {
            flow += self.damp_per_step();
        }
        self.steps += 1;
        self.time = self.epoch.0 + (self.steps - self.epoch.1) as f64 * self.method.dt;

        // 3. Measure the energy, and book what flowed out and in.
        let must_snap = self.measure(flow);

        // 4. Links that are strained too far snap, as do those that a lab has torn.
        if must_snap || !self.work.torn.is_empty() {
            self.snap_links();
        }
        if self.plan.surfaces || !self.ghosts.is_empty() {
            self.look_for_trouble();
        }
        self.accounts.end_step();
        if self.error_squared > self.worst_error_squared {
            self.worst_error_squared = self.error_squared;
        }
    }

    /// Hands the particles to the code that the plan chose, for the substep from `t`.
    #[inline(always)]
    fn substep(&mut self, t: f64) -> Books {
        self.work.remembers &= !self.system.changed();
        if self.system.paths.is_empty() {
            return self.take_substep(t);
        }
        self.driven_substep(t)
    }

    #[inline(never)]
    fn driven_substep(&mut self, t: f64) -> Books {
        let before = self.system.driven_energy();
        let books = self.take_substep(t);
        let system = self.system.for_step();
        system.follow_paths();
        if let Backend::Lab(lab) = &mut self.backend {
            lab.particle_energy = system.particle_energy();
        }
        books + Flow::input(system.driven_energy() - before)
    }

    #[inline(always)]
    fn take_substep(&mut self, t: f64) -> Books {
        match &mut self.backend {
            Backend::Lab(lab) => lab.substep(&mut self.work, self.system.for_step(), &self.plan, t),
            _ => self.engine_substep(t),
        }
    }

    #[inline(never)]
    fn engine_substep(&mut self, t: f64) -> Books {
        let (system, work, plan) = (self.system.for_step(), &mut self.work, &self.plan);
        let flow = match (&mut self.backend, system.stepper.clone()) {
            (Backend::Fast(fast), _) => fast.substeps(work, system, plan, t),
            (Backend::Groups(groups), _) => groups.step(work, system, plan, t),
            (_, Some(stepper)) => {
                let flow = stepper.step(system, t, plan.h);
                system.move_on(plan.h, t + plan.h);
                work.follow_wires(system, t + plan.h);
                flow.into()
            }
            _ => solver::substep(work, system, plan, t),
        };
        if let Some(residual) = work.unconverged.take() {
            self.troubles.note_newton(residual, t);
        }
        flow
    }

    #[inline(never)]
    fn correct_cloth(&mut self, time: f64) -> Books {
        let (system, work, plan) = (&mut *self.system, &mut self.work, &self.plan);
        let mut books = limit_stretch(work, system, plan);
        let collides = system.cloth.as_ref().is_some_and(|cloth| cloth.self_collision.is_some());
        let energy = |work: &Workspace, system: &System| match collides {
            true => system.particles.kinetic_energy() + work.potential(system, plan, time),
            false => 0.0,
        };
        let before = energy(work, system);
        let System { cloth: Some(cloth), particles, obstacles, .. } = system else { return books };
        let collided = self.collider.separate(cloth, particles, obstacles, plan.h);
        // Either may have moved a particle into an obstacle.
        let has_moved = cloth.spring_limit().is_some() || collided.is_some();
        if plan.surfaces && has_moved && work.impacts.any_inside(system) {
            work.impacts.lift_out(system, plan, None);
        }
        if let Some(flow) = collided {
            books += flow;
            books.contact = energy(work, system) - before + flow.lost - flow.input;
        }
        books
    }

    /// Returns whether any link is past the strain at which it snaps.
    #[inline(always)]
    fn measure(&mut self, mut books: Books) -> bool {
        let was_in_springs = self.in_springs;
        let (energy, must_snap) = if let Backend::Fast(fast) = &mut self.backend {
            self.work.remembers &= !self.system.changed();
            let kernels::Survey { kinetic, gravitational, elastic, error, strain } =
                fast.survey(&self.system, &self.plan, &mut self.work);
            (self.error_squared, self.in_springs) = (error * error, elastic);
            let limit = self.system.cloth.as_ref().and_then(|cloth| cloth.snap_strain);
            (Energy { kinetic, gravitational, elastic }, limit.is_some_and(|limit| strain > limit))
        } else {
            let energy = self.energy();
            self.error_squared = self.squared_error();
            let System { cloth, particles, .. } = &*self.system;
            (energy, cloth.as_ref().is_some_and(|cloth| cloth.must_snap(&particles.x)))
        };
        if self.plan.compliant && self.plan.path != Path::Stepper {
            // A true spring's work is what it gives up, so only the difference is the passes' error.
            books.projection += self.in_springs - was_in_springs;
        }
        self.accounts.book(books, energy);
        must_snap
    }

    /// The square of the constraint error. RATTLE has most often just found it.
    #[inline(always)]
    fn squared_error(&mut self) -> f64 {
        if self.plan.scheme == Scheme::Rattle && matches!(self.backend, Backend::Plain) {
            self.work.remembers &= !self.system.changed();
            let jacobian = &self.work.dynamics.coupled.jacobian;
            if let Some(error) = last_error(&self.system, jacobian).filter(|_| self.work.remembers)
            {
                return error * error;
            }
        }
        self.system.squared_constraint_error()
    }

    #[inline(never)]
    fn look_for_trouble(&mut self) {
        self.troubles.note_contact(self.work.take_alarms(), self.time);
        if let Some(pair) = self.ghosts.overlap(&self.system) {
            (self.troubles.overlapped, self.ghosts) = (Some((pair, self.time)), Balls::default());
        }
    }

    #[cold]
    fn damp_per_step(&mut self) -> Flow {
        let (keep, before) =
            (self.system.world.keep_per_step, self.system.particles.kinetic_energy());
        self.system.particles.v.iter_mut().for_each(|v| *v *= keep);
        self.system.follow_paths();
        Flow::lost(before - self.system.particles.kinetic_energy())
    }

    #[cold]
    fn snap_links(&mut self) {
        let mut torn = std::mem::take(&mut self.work.torn);
        let System { cloth: Some(cloth), particles, .. } = &mut *self.system else { return };
        torn.sort_unstable();
        cloth.snap(&particles.x, &torn);
        self.reshaped();
        self.error_squared = self.system.squared_constraint_error();
    }

    /// Call this after pinning or cutting. The energy that went with that is lost. Any that came,
    /// as when a penalty spring gets a new stiffness, was put in.
    pub(crate) fn reshaped(&mut self) {
        // With fewer constraints or more pins than before, the solve is no larger.
        let fits = self.rewire().is_ok();
        debug_assert!(fits);
        self.book_jump(|gain| if gain < 0.0 { Flow::lost(-gain) } else { Flow::input(gain) });
    }

    /// Books the jump in stored energy that an action has just made to `account`.
    pub(crate) fn book_jump<T: Into<Books>>(&mut self, account: fn(f64) -> T) {
        let now = self.energy();
        self.accounts.book(account(now.total() - self.accounts.now.total()).into(), now);
    }

    #[inline(always)]
    fn energy(&mut self) -> Energy {
        let (system, time) = (&*self.system, self.time());
        let [springs, others] = system.elastic_energy(time);
        let mut elastic = springs + others + self.work.dynamics.penalty.potential(system);
        self.in_springs = springs;
        let of_particles = match &mut self.backend {
            Backend::Lab(lab) => {
                elastic += lab.stored_energy(system, &self.plan, time);
                if self.system.changed() { system.particle_energy() } else { lab.particle_energy }
            }
            _ => system.particle_energy(),
        };
        Energy { elastic, ..of_particles }
    }
}
