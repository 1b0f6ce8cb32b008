//! A system in motion. The window, `run`, `sweep` and the checker all call this one `step`.

use crate::cloth::Collider;
use crate::cloth::tethers::Tethers;
use crate::contact::Impact;
use crate::fast::{Fast, Hardware, Survey};
use crate::solver::Workspace;
use crate::solver::reactions::reactions;
use crate::{
    Accounts, Energy, Flow, Force, MAX_PARTICLES, Method, Reactions, Refusal, Solver, System, Vec3,
};

/// A whole step of your own, in place of the solver. The energy accounts are kept as usual.
pub trait Stepper: Send + Sync {
    /// Advances the system's particles from `time` by `dt`, and returns the energy that physics
    /// took and the user gave meanwhile, in J.
    fn step(&self, system: &mut System, time: f64, dt: f64) -> Flow;
}

/// The Newton solves (RATTLE's, or an implicit integrator's) that did not converge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Troubles {
    /// How many.
    pub unconverged: u64,
    /// When the first was, s.
    pub first_time: f64,
    /// The largest residual that one left.
    pub worst_residual: f64,
}

/// A system, the method that steps it, and its energy accounts.
#[derive(Clone)]
pub struct Simulation {
    pub(crate) system: System,
    pub(crate) method: Method,
    pub(crate) work: Workspace,
    pub(crate) accounts: Accounts,
    pub(crate) collider: Collider,
    pub(crate) hardware: Hardware,
    fast: Option<Box<Fast>>,
    /// The time and step count at which dt last changed. Counting from there adds up no rounding.
    pub(crate) epoch: (f64, u64),
    /// Whether the state was set from outside, and may be somewhere that a step would not leave it.
    pub(crate) fresh: bool,
    /// Whether pins or links have changed since the last step.
    pub(crate) rewired: bool,
    steps: u64,
    constraint_error: f64,
    worst_constraint_error: f64,
    troubles: Troubles,
}

impl Simulation {
    /// Starts at time zero.
    pub fn new(system: System, method: Method) -> Result<Self, Refusal> {
        check(&system, &method)?;
        let mut work = Workspace::default();
        work.prepare(&system, &method)?;
        let [low, high] = system.bounds();
        let weight = system.particles.mass.iter().sum::<f64>() * system.world.gravity.norm();
        let energy = energy(&system, &method, &work, 0.0);
        Ok(Self {
            accounts: Accounts::open(energy, weight * (high - low).norm()),
            constraint_error: system.constraint_error(),
            collider: Default::default(),
            hardware: Hardware::default(),
            fast: Fast::new(&system, &method, Hardware::default()),
            epoch: (0.0, 0),
            fresh: true,
            rewired: true,
            steps: 0,
            worst_constraint_error: 0.0,
            troubles: Troubles::default(),
            system,
            method,
            work,
        })
    }

    /// Advances by one step dt.
    pub fn step(&mut self) {
        if self.fresh || self.rewired {
            self.make_ready();
        }
        let (start, h) = (self.time(), self.method.substep());
        let mut flow = self.steer();
        match self.fast_step(start) {
            Some(all) => flow += all,
            None => {
                for k in 0..self.method.substeps {
                    flow += self.substep(start + k as f64 * h);
                }
            }
        }
        flow += self.damp_per_step();
        self.steps += 1;
        let survey = self.survey();
        self.accounts.book(flow, survey.energy);
        self.constraint_error = survey.constraint_error;
        if survey.must_snap {
            self.snap_links();
        }
        self.accounts.end_step();
        if self.constraint_error > self.worst_constraint_error {
            self.worst_constraint_error = self.constraint_error;
        }
    }

    #[inline]
    fn substep(&mut self, t: f64) -> Flow {
        let Self { system, method, work, .. } = self;
        if let Some(stepper) = system.stepper.clone() {
            let flow = stepper.step(system, t, method.substep());
            system.catch_up(method.substep());
            return flow;
        }
        let fast = self.fast.as_mut().filter(|_| system.collides_with_itself());
        let fast = fast.and_then(|fast| fast.substeps(system, method, work, t, 1));
        let mut flow = fast.unwrap_or_else(|| work.substep(system, method, t));
        if let Some(cloth) = &system.cloth {
            let limited = cloth.limit_stretch(&mut system.particles, method);
            let collided = self.collider.separate(system, method);
            flow += collided.unwrap_or(Flow::NONE);
            if limited || collided.is_some() {
                // Either may have moved a particle into an obstacle.
                if system.has_surfaces() {
                    work.pushes.lift_out(system);
                }
                self.forget();
            }
        }
        if let Some(residual) = self.work.unconverged.take() {
            let troubles = &mut self.troubles;
            if troubles.unconverged == 0 {
                troubles.first_time = t;
            }
            troubles.unconverged += 1;
            troubles.worst_residual = troubles.worst_residual.max(residual);
        }
        flow
    }

    /// All the substeps at once, on the fast path. Self-collision must come between them.
    #[inline]
    fn fast_step(&mut self, t: f64) -> Option<Flow> {
        let Self { system, method, work, fast: Some(fast), .. } = self else { return None };
        if system.collides_with_itself() {
            return None;
        }
        fast.substeps(system, method, work, t, method.substeps)
    }

    #[inline]
    fn survey(&mut self) -> Survey {
        let Self { system, work, fast, .. } = self;
        fast.as_mut().and_then(|fast| fast.survey(system, work)).unwrap_or_else(|| {
            let System { cloth, particles, .. } = &self.system;
            Survey {
                energy: self.energy(),
                constraint_error: self.system.constraint_error(),
                must_snap: cloth.as_ref().is_some_and(|cloth| cloth.must_snap(&particles.x)),
            }
        })
    }

    /// Call this when anything but a solver has changed the state or the forces.
    #[inline]
    pub(crate) fn forget(&mut self) {
        self.work.forget();
        if let Some(fast) = &mut self.fast {
            fast.forget();
        }
    }

    /// Catches up with changes from outside. Several in a row then cost no more than one.
    #[cold]
    fn make_ready(&mut self) {
        if std::mem::take(&mut self.fresh) && self.system.stepper.is_none() {
            self.mend_start();
        }
        self.rewired = false;
        self.work.relax.tethers = Tethers::of(&self.system, &self.method);
        if let (Some(fast), Some(cloth)) = (&mut self.fast, &self.system.cloth) {
            fast.rewire(&self.system, cloth, &self.method, &self.work);
        }
    }

    /// Moves a particle that starts inside an obstacle out of it, and RATTLE's start onto the
    /// constraints. Left to the step, either would turn the distance into a speed.
    fn mend_start(&mut self) {
        if self.method.solver == Solver::Rattle
            && self.system.constraint_error() > 1e-9
            && let Ok(settled) = crate::settled(&self.system)
        {
            self.system = settled;
        }
        if self.system.has_surfaces() {
            self.work.pushes.lift_out(&mut self.system);
        }
    }

    /// Sets the velocity at which a dragged pin or obstacle glides towards the mouse. A jump
    /// would be a speed that depends on dt.
    #[inline]
    fn steer(&mut self) -> Flow {
        const LAG: f64 = 0.04; // s
        let (system, dt) = (&mut self.system, self.method.dt);
        let glide = |from: Vec3, to: Vec3| (to - from) * -(-dt / LAG).exp_m1() / dt;
        for obstacle in &mut system.obstacles {
            obstacle.target = obstacle.target.filter(|to| (to - obstacle.center).norm() > 1e-9);
            obstacle.velocity =
                obstacle.target.map_or(Vec3::zeros(), |to| glide(obstacle.center, to));
        }
        let (Some(pin), Some(grab)) = (system.dragged_pin(), system.mouse.grab) else {
            return Flow::NONE;
        };
        let particles = &mut system.particles;
        let before = particles.v[pin].norm_squared();
        // A critically damped spring, taken implicitly. Were the velocity to jump at each move of
        // the mouse, the links would take each jump as an inelastic jerk.
        let (omega, gap) = (1.0 / LAG, grab.target - particles.x[pin]);
        particles.v[pin] =
            (particles.v[pin] + dt * omega * omega * gap) / (1.0 + omega * dt).powi(2);
        let gain = 0.5 * particles.mass[pin] * (particles.v[pin].norm_squared() - before);
        self.forget();
        Flow::input(gain)
    }

    #[inline]
    fn damp_per_step(&mut self) -> Flow {
        let (keep, particles) = (self.system.world.keep_per_step, &mut self.system.particles);
        if keep == 1.0 {
            return Flow::NONE;
        }
        let lost = (1.0 - keep * keep) * particles.kinetic_energy();
        particles.v.iter_mut().for_each(|v| *v *= keep);
        self.forget();
        Flow::lost(lost)
    }

    fn snap_links(&mut self) {
        let System { cloth: Some(cloth), particles, .. } = &mut self.system else { return };
        cloth.snap(&particles.x);
        self.reshaped();
        self.constraint_error = self.system.constraint_error();
    }

    #[inline]
    pub(crate) fn energy(&self) -> Energy {
        energy(&self.system, &self.method, &self.work, self.time())
    }

    /// The system as it is now.
    #[inline]
    pub fn system(&self) -> &System {
        &self.system
    }

    /// The method in use.
    #[inline]
    pub fn method(&self) -> &Method {
        &self.method
    }

    /// Simulated time, s.
    #[inline]
    pub fn time(&self) -> f64 {
        self.epoch.0 + (self.steps - self.epoch.1) as f64 * self.method.dt
    }

    /// How many steps it has taken.
    #[inline]
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The energy accounts.
    #[inline]
    pub fn accounts(&self) -> &Accounts {
        &self.accounts
    }

    /// The largest violation of a hard constraint after the last step, m.
    #[inline]
    pub fn constraint_error(&self) -> f64 {
        self.constraint_error
    }

    /// The largest after any step, m.
    pub fn worst_constraint_error(&self) -> f64 {
        self.worst_constraint_error
    }

    /// The solves that did not converge.
    pub fn troubles(&self) -> Troubles {
        self.troubles
    }

    /// The latest impact on an obstacle or an end stop. The fast path keeps no record of them.
    pub fn last_impact(&self) -> Option<Impact> {
        let both = [self.work.impacts.latest, self.work.pushes.latest];
        both.into_iter().flatten().max_by(|a, b| a.time.total_cmp(&b.time))
    }

    /// The forces of constraints and contacts now. Asking does not change the run.
    pub fn reactions(&self) -> Reactions {
        let mut reactions = reactions(&self.work, &self.system, &self.method, self.time());
        if let Some(fast) = &self.fast {
            fast.add_contacts(&mut reactions);
        }
        reactions
    }

    /// Which code takes the steps: "plain", or the name of the fast path.
    pub fn path(&self) -> &'static str {
        self.fast.as_ref().map_or("plain", |fast| fast.path())
    }

    /// Says what the fast path may use from now on.
    pub fn use_hardware(&mut self, hardware: Hardware) {
        self.fast = Fast::new(&self.system, &self.method, hardware);
        (self.hardware, self.rewired) = (hardware, true);
        self.forget();
    }
}

impl System {
    #[inline]
    fn collides_with_itself(&self) -> bool {
        self.cloth.as_ref().is_some_and(|cloth| cloth.self_collision.is_some())
    }
}

#[inline]
fn energy(system: &System, method: &Method, work: &Workspace, time: f64) -> Energy {
    let state = system.state(time);
    let mut elastic = system.elastic_energy(state);
    if method.solver == Solver::Penalty {
        elastic += work.dynamics.penalty.potential(system, method.feedback);
    }
    let gravitational = system.world.potential(state);
    Energy { kinetic: system.particles.kinetic_energy(), gravitational, elastic }
}

/// Refuses what would make a step panic or mean nothing.
pub(crate) fn check(system: &System, method: &Method) -> Result<(), Refusal> {
    if !(method.dt > 0.0 && method.dt.is_finite()) || method.substeps == 0 || method.iterations == 0
    {
        return Err(Refusal::new(
            "dt, substeps and iterations must be positive",
            "set them above zero",
        ));
    }
    let mut fault = None;
    let mut inspect = |particles: &[usize]| {
        let repeats = (1..particles.len()).any(|k| particles[..k].contains(&particles[k]));
        let missing = particles.iter().any(|&i| i >= system.particles.len());
        if repeats || missing || particles.len() > MAX_PARTICLES {
            fault = Some(format!("a constraint joins the particles {particles:?}"));
        }
    };
    system.for_each_joint(|joint| inspect(joint.particles()));
    system.springs.iter().for_each(|spring| inspect(spring.constraint.particles()));
    let count = system.particles.len();
    let fix = format!("name at most {MAX_PARTICLES}, each once, and each below {count}");
    fault.map_or(Ok(()), |cause| Err(Refusal::new(cause, fix)))
}
