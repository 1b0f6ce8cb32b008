//! What every force has in common.

use crate::{Mat3, Vec3};
use std::ops::{Add, AddAssign, Mul};

/// The instant at which forces are wanted. Inside a step this is a trial state of the integrator.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct State<'a> {
    /// Simulated time, s.
    pub time: f64,
    /// Positions, m.
    pub x: &'a [Vec3],
    /// Velocities, m/s.
    pub v: &'a [Vec3],
    /// Masses, kg.
    pub mass: &'a [f64],
    /// Inverse masses, or none if nothing is known of the pins.
    pub(crate) w: &'a [f64],
}

impl<'a> State<'a> {
    /// A state from its parts.
    pub fn new(time: f64, x: &'a [Vec3], v: &'a [Vec3], mass: &'a [f64]) -> Self {
        Self { time, x, v, mass, w: &[] }
    }

    /// Whether particle `i` is a pin, which no force moves.
    #[inline]
    pub fn is_pinned(&self, i: usize) -> bool {
        self.w.get(i) == Some(&0.0)
    }
}

/// Energy that leaves or enters the system. A force reports it as power, in W. An integrator
/// multiplies that by time, with the same weights that it gives the accelerations, to get J.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    /// Taken by physics: drag, dampers, impacts, friction.
    pub lost: f64,
    /// Put in from outside: the mouse, the wind.
    pub input: f64,
}

impl Flow {
    /// The flow of a conservative force.
    pub const NONE: Flow = Flow { lost: 0.0, input: 0.0 };

    /// Only a loss.
    pub fn lost(lost: f64) -> Self {
        Self { lost, input: 0.0 }
    }

    /// Only an input.
    pub fn input(input: f64) -> Self {
        Self { lost: 0.0, input }
    }
}

impl Add for Flow {
    type Output = Flow;
    fn add(self, other: Flow) -> Flow {
        Flow { lost: self.lost + other.lost, input: self.input + other.input }
    }
}

impl AddAssign for Flow {
    fn add_assign(&mut self, other: Flow) {
        *self = *self + other;
    }
}

impl Mul<f64> for Flow {
    type Output = Flow;
    fn mul(self, time: f64) -> Flow {
        Flow { lost: self.lost * time, input: self.input * time }
    }
}

/// A force on some or all of the particles.
///
/// Its books balance when Σ f·v = −dU/dt − lost + input. If they don't, the difference shows in
/// the energy plot as a numerical error that no smaller step removes.
pub trait Force: Send + Sync {
    /// Adds the force on each particle `i` to `f[i]`, in N, and returns the power that it takes
    /// or gives, in W.
    fn apply(&self, state: State, f: &mut [Vec3]) -> Flow;

    /// The energy U that it stores, in J.
    fn potential(&self, _state: State) -> f64 {
        0.0
    }

    /// Optional: its derivatives, which make an implicit step faster but do not change its answer.
    /// Without them the step uses finite differences.
    ///
    /// Call `add(i, j, stiffness, damping)` with −∂f\[i\]/∂x\[j\] in N/m and −∂f\[i\]/∂v\[j\] in
    /// N s/m, for each `i` and `j` where they are not zero. Both matrices are taken to be symmetric.
    fn derivatives(&self, _state: State, _add: &mut dyn FnMut(usize, usize, Mat3, Mat3)) {}
}
