//! What a lab's `forces` is given, and what it fills in.

use super::fault::NotFinite;
use super::link::Link;
use super::surfaces::{Rest, in_turns};
use super::vectors::Vectors;
use crate::contact::law::tangential;
use crate::contact::resting::set_goal;
use crate::contact::row::{Contact, corners};
use crate::plan::{Hold, Plan};
use crate::{Dense, Feedback, Flow, Force, State, System, Vec3};
use nalgebra::{DMatrix, DVector};
use std::panic::Location;

/// The instant at which the forces are wanted. Inside a step it is a trial state of the integrator.
#[non_exhaustive]
pub struct Now<'a> {
    /// Simulated time, s.
    pub time: f64,
    /// Positions, m.
    pub x: &'a [Vec3],
    /// Velocities, m/s.
    pub v: &'a [Vec3],
    /// Masses, kg.
    pub mass: &'a [f64],
    /// Inverse masses, 1/kg. A pin has zero, so no force moves it.
    pub w: &'a [f64],
    /// The gains ks and kd that pull a drifting constraint back.
    pub feedback: Feedback,
    /// A cloth's links, where they are springs that act as forces.
    pub spring_links: &'a [Link],
    /// The scene's gravity, beads, springs, rods and so on. Take positions and velocities from `x`
    /// and `v` above, and not from here.
    pub system: &'a System,
    pub(super) plan: &'a Plan,
}

impl<'a> Now<'a> {
    #[inline]
    pub(super) fn new(
        system: &'a System,
        plan: &'a Plan,
        spring_links: &'a [Link],
        state: State<'a>,
    ) -> Self {
        let State { time, x, v, mass, w } = state;
        Self { time, x, v, mass, w, feedback: plan.feedback, spring_links, system, plan }
    }

    #[inline]
    pub(super) fn state(&self) -> State<'a> {
        State { time: self.time, x: self.x, v: self.v, mass: self.mass, w: self.w }
    }
}

/// The forces at one instant. Each particle accelerates at (`applied` + `constraint`) / m.
///
/// They start as zero, but for any [`Force`] that the program has added to the system.
#[derive(Clone, Default)]
pub struct Forces {
    /// f: gravity, drag, springs, and any force of your own, N.
    pub applied: Vectors,
    /// The forces of wires, rods and walls, N.
    pub constraint: Vectors,
    /// For the plot: λ for each row of the rods, then the beads (two each), then other constraints.
    pub lambda: Vec<f64>,
    pub(super) power: Flow,
    /// `None` if nothing has ever been booked as stored.
    pub(super) stored: Option<f64>,
    pub(super) matrices: Option<Dense>,
    pub(super) resting: Vec<Contact>,
    /// Whether the lab has found the forces of those contacts, and whether the engine is to.
    pub(super) has_own_contact: bool,
    pub(super) wants_engine_contact: bool,
    pub(super) fault: Option<NotFinite>,
}

impl Forces {
    /// Makes room for `count` particles and `rows` multipliers.
    pub(super) fn resize(&mut self, count: usize, rows: usize) {
        self.applied.all.resize(count, Vec3::zeros());
        self.constraint.all.resize(count, Vec3::zeros());
        self.lambda = vec![0.0; rows];
    }

    /// Starts again from zero.
    #[inline(always)]
    pub(super) fn reset(&mut self) {
        for i in 0..self.applied.len() {
            self.applied.all[i] = Vec3::zeros();
            self.constraint.all[i] = Vec3::zeros();
        }
        self.power = Flow::NONE;
        self.stored = self.stored.and(Some(0.0));
    }

    /// Books power that physics takes away, W. For a drag or friction f, that is −f·v.
    #[inline]
    #[track_caller]
    pub fn book_lost(&mut self, watts: f64) {
        self.power.lost += self.checked(watts, "the power lost");
    }

    /// Books power that comes from outside, W. For a motor or a wind f, that is f·v.
    #[inline]
    #[track_caller]
    pub fn book_input(&mut self, watts: f64) {
        self.power.input += self.checked(watts, "the power put in");
    }

    /// Books the potential energy U of a force of your own, f = −∇U, in J. It counts as elastic.
    /// That of the scene's own gravity and springs is counted already.
    #[inline]
    #[track_caller]
    pub fn book_stored(&mut self, joules: f64) {
        *self.stored.get_or_insert(0.0) += self.checked(joules, "the stored energy");
    }

    #[inline]
    #[track_caller]
    fn checked(&mut self, number: f64, what: &'static str) -> f64 {
        if !number.is_finite() {
            self.fault.get_or_insert(NotFinite { line: Location::caller(), what, particle: None });
        }
        number
    }

    /// Adds and books gravity, drag and damping, as the engine has them.
    pub fn add_gravity_and_drag(&mut self, now: &Now) {
        self.power += now.system.world.apply(now.state(), &mut self.applied.all);
    }

    /// Adds and books the scene's springs, as the engine has them.
    #[inline]
    pub fn add_springs(&mut self, now: &Now) {
        for spring in &now.system.springs {
            self.power += spring.apply(now.state(), &mut self.applied.all);
        }
    }

    /// Adds and books the mouse spring, as the engine has it. Under projection and XPBD it acts in
    /// the passes instead.
    #[inline]
    pub fn add_mouse(&mut self, now: &Now) {
        if now.system.mouse.grab.is_some() && now.plan.hold != Hold::Passes {
            self.power += now.system.mouse_force(now.state(), &mut self.applied.all);
        }
    }

    /// Has the engine hold up whatever rests on an end stop or an obstacle. It does so once all
    /// other forces are known, and passes the push along any rods.
    #[inline]
    pub fn leave_resting_to_engine(&mut self) {
        self.wants_engine_contact = true;
    }

    /// Adds and books the force of each surface on which a particle rests. `law` gives that from
    /// the sum of the other forces on the particle, so call this last. A wedge too narrow for its
    /// walls to be taken in turn is left to the engine.
    #[track_caller]
    pub fn add_resting_contact(&mut self, now: &Now, law: fn(&Rest, Vec3) -> Vec3) {
        let dt = now.plan.h;
        self.has_own_contact = true;
        for corner in corners(&mut self.resting) {
            let i = corner[0].particle();
            let (mass, mut f) = (now.mass[i], self.applied[i] + self.constraint[i]);
            for contact in corner.iter_mut() {
                set_goal(now.system, now.state(), f.norm() / mass, dt, contact);
            }
            self.wants_engine_contact |=
                !in_turns(corner, &mut f, |&Contact { normal, across, along, goal, .. }, f| {
                    let v = across * normal + tangential(along, normal);
                    let (falls_away, friction) = (-across / dt - goal.least, goal.friction);
                    law(
                        &Rest { normal, friction, mass, v, dt, falls_away, sliding: goal.sliding },
                        f,
                    )
                });
        }
        for contact in self.resting.iter().filter(|_| !self.wants_engine_contact) {
            // Called by name, so that a force which is not a number is put down to the lab.
            *std::ops::IndexMut::index_mut(&mut self.constraint, contact.particle()) +=
                contact.push;
        }
    }

    /// Hands J, A = J W Jᵀ, b and λ to the window's matrices and plots.
    pub fn show_matrices(
        &mut self,
        j: DMatrix<f64>,
        a: DMatrix<f64>,
        b: DVector<f64>,
        lambda: DVector<f64>,
    ) {
        self.lambda.clear();
        self.lambda.extend_from_slice(lambda.as_slice());
        self.matrices = Some(Dense { j, a, b, lambda });
    }
}
