//! Rods and wires, as anything sudden meets them: an impact, a corner of a wire, a new pin.
//!
//! An impulse is over before any spring can stretch or any pass can act. So under every solver it
//! goes through the joints as if they were rigid, and is found exactly.

use crate::contact::row::Contact;
use crate::contact::solve::Solver;
use crate::linear::Jacobian;
use crate::plan::{Hold, Plan};
use crate::{System, Vec3};

/// C and Ċ for each row. They are zero but for the method's own drift, which is left as it is.
#[derive(Clone, Default)]
pub(crate) struct Drift {
    pub c: Vec<f64>,
    c_dot: Vec<f64>,
}

#[derive(Clone, Default)]
pub(crate) struct Rigid {
    pub jacobian: Jacobian,
    pub solver: Solver,
    /// The last move that `shift` made.
    pub moved: Vec<Vec3>,
    /// Penalty springs without dampers keep whatever energy they are given, so they need no jolt.
    is_springy: bool,
}

impl Rigid {
    /// A cloth's links are left out, unless the solver takes them all together anyway.
    pub fn new(system: &System, plan: &Plan) -> Self {
        let jacobian = match plan.hold {
            Hold::Multipliers => Jacobian::of(system),
            Hold::Penalty | Hold::Passes => Jacobian::of_joints(system),
        };
        let is_springy = plan.hold == Hold::Penalty && plan.feedback.damping == 0.0;
        Self { jacobian, is_springy, ..Self::default() }
    }

    /// The same for impacts. A penalty rod is a spring, and takes a blow as a spring does.
    pub fn for_impacts(system: &System, plan: &Plan) -> Self {
        if plan.hold == Hold::Penalty { Self::default() } else { Self::new(system, plan) }
    }

    /// Sets `drift` to what it is now.
    pub fn note(&mut self, system: &System, drift: &mut Drift) {
        self.jacobian.update(system, &system.particles.x);
        drift.c.clone_from(&self.jacobian.c);
        self.jacobian.c_dot(&system.particles.v, &mut drift.c_dot);
    }

    /// Makes the least move that meets `contacts` and, to first order, takes C the share `part` of
    /// the way back to `drift`. Returns whether there is one.
    pub fn shift(
        &mut self,
        system: &mut System,
        (drift, part): (&Drift, f64),
        contacts: &mut [Contact],
    ) -> bool {
        self.jacobian.update(system, &system.particles.x);
        let change = drift.c.iter().zip(&self.jacobian.c).map(|(was, is)| part * (was - is));
        self.solver.change.extend(change);
        self.solver.may_end_drift = false;
        self.moved.clear();
        self.moved.resize(system.particles.len(), Vec3::zeros());
        let is_solved =
            self.solver.solve(&self.jacobian, contacts, &system.particles.w, &mut self.moved);
        system.particles.x.iter_mut().zip(&self.moved).for_each(|(x, moved)| *x += moved);
        is_solved
    }

    /// Gives the impulses that bring Ċ back to `drift`. Where there are none, as when a pin is
    /// dragged from a chain that is already straight, it does nothing.
    pub fn jolt(&mut self, system: &mut System, drift: &Drift) {
        self.jacobian.update(system, &system.particles.x);
        if self.is_springy {
            return;
        }
        let crate::Particles { v, w, .. } = &mut system.particles;
        let change = &mut self.solver.change;
        self.jacobian.c_dot(v, change);
        change.truncate(drift.c_dot.len());
        change.iter_mut().zip(&drift.c_dot).for_each(|(is, was)| *is = was - *is);
        self.solver.may_end_drift = true;
        self.solver.solve(&self.jacobian, &mut [], w, v);
    }

    /// Brings C back to `drift` after a constraint has been changed, as if by a very quick winch.
    ///
    /// Its force is Jᵀλ, so the move is W Jᵀλ. That turns with J as the particles go on, which
    /// changes their velocities by −W J̇ᵀλ. So a shortened pendulum keeps its angular momentum.
    pub fn winch(&mut self, system: &mut System, drift: &Drift) {
        const STAGES: usize = 200;
        const MOMENT: f64 = 1e-7; // s
        self.jacobian.update(system, &system.particles.x);
        let changes = drift.c.iter().zip(&self.jacobian.c).map(|(was, is)| (was - is).abs());
        let (far, [low, high]) = (changes.fold(0.0, f64::max), system.bounds());
        let stages = ((1e3 * far / (high - low).norm()).ceil() as usize).min(STAGES);
        if far <= 1e-12 {
            return;
        }
        let untouched = (system.particles.clone(), system.beads.clone());
        // The last few only take out what the first-order moves have left.
        for left in (1..=stages).rev().chain([1; 3]) {
            let before = system.particles.x.clone();
            let is_solved = self.shift(system, (drift, 1.0 / left as f64), &mut []);
            if !is_solved
                || self.moved.iter().any(|moved| moved.norm() > 30.0 * far / stages.max(1) as f64)
            {
                // The pose is singular, or the change impossible. The solver must do what it can.
                (system.particles, system.beads) = untouched;
                return;
            }
            let particles = &system.particles;
            let later: Vec<Vec3> =
                before.iter().zip(&particles.v).map(|(x, v)| x + MOMENT * v).collect();
            let mut turned = vec![Vec3::zeros(); later.len()];
            for (x, sign) in [(&later, 1.0), (&before, -1.0)] {
                let lambda: Vec<f64> =
                    self.solver.lambda.iter().map(|lambda| sign * lambda).collect();
                self.jacobian.update(system, x);
                self.jacobian.displace(&lambda, &particles.w, &mut turned);
            }
            system.particles.v.iter_mut().zip(turned).for_each(|(v, turned)| *v -= turned / MOMENT);
            system.follow_wires();
        }
    }
}

impl Drift {
    /// Forgets all but the first `rows`.
    pub fn truncate(&mut self, rows: usize) {
        self.c.truncate(rows);
        self.c_dot.truncate(rows);
    }
}
