//! What the loops are told of the scene, and what they report. Each type here is the part that they
//! need of its namesake in `physics`, which gives the units.

use crate::{Mat3, Vec3};
use std::any::Any;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Scheme {
    #[default]
    SymplecticEuler,
    Verlet,
    /// The weight of each slope, and how far ahead it is taken, as a share of the substep.
    RungeKutta(&'static [(f64, f64)]),
}

#[derive(Clone, Copy, Default)]
pub struct Plan {
    pub scheme: Scheme,
    pub h: f64,
    /// Whether it moves the positions in passes, and how many.
    pub relaxes: bool,
    pub passes: usize,
    pub compliant: bool,
    pub false_hops: f64,
}

impl Plan {
    pub(crate) fn slopes(&self) -> &'static [(f64, f64)] {
        if let Scheme::RungeKutta(slopes) = self.scheme { slopes } else { &[] }
    }

    pub(crate) fn remembers_projection(&self) -> bool {
        self.relaxes && self.scheme == Scheme::Verlet
    }
}

#[derive(Clone, Copy, Default)]
pub struct World {
    pub gravity: Vec3,
    pub drag: f64,
    pub damping: f64,
    pub zero_height: f64,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Wall { normal: Vec3 },
    Sphere { radius: f64 },
    Box { half: Vec3, axes: Mat3 },
    Capsule { half_axis: Vec3, radius: f64 },
}

#[derive(Clone, Copy)]
pub struct Obstacle {
    pub shape: Shape,
    pub center: Vec3,
    pub velocity: Vec3,
    pub friction: f64,
    pub restitution: f64,
    pub is_sticky: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Resting {
    pub distance: f64,
    pub speed: f64,
    /// A gap up to this is no gap.
    pub touching: f64,
}

/// The mouse, while it holds a particle.
#[derive(Clone, Copy)]
pub struct Grab {
    pub particle: usize,
    pub target: Vec3,
}

#[derive(Clone, Copy)]
pub struct LinkSettings {
    pub stiffness: f64,
    pub damping: f64,
    pub rigidity: f64,
    pub is_bend: bool,
}

/// How many tethers a particle has.
pub const TIES: usize = 2;

pub struct Particles<'a> {
    pub x: &'a [Vec3],
    pub v: &'a [Vec3],
    pub w: &'a [f64],
    pub mass: &'a [f64],
    pub radius: &'a [f64],
    /// As `Verlet::projected`.
    pub projected: &'a [Vec3],
    /// The pin and the length of each tether of a particle.
    pub tethers: &'a (dyn Fn(usize) -> [(usize, f64); TIES] + Sync),
}

#[derive(Clone, Copy, Default)]
pub struct Books {
    pub lost: f64,
    pub input: f64,
    pub projection: f64,
    pub contact: f64,
}

impl Books {
    /// Adds `other`, times `factor`.
    #[inline(always)]
    pub(crate) fn add(&mut self, other: Books, factor: f64) {
        self.lost += other.lost * factor;
        self.input += other.input * factor;
        self.projection += other.projection * factor;
        self.contact += other.contact * factor;
    }
}

/// What is measured at the end of a step.
#[derive(Clone, Copy, Default)]
pub struct Survey {
    pub kinetic: f64,
    pub gravitational: f64,
    pub elastic: f64,
    /// The largest |C| of a rigid link, and the largest strain of any.
    pub error: f64,
    pub strain: f64,
}

/// One particle, in the substep that ends `elapsed` seconds into the step.
pub struct Lone {
    pub x: Vec3,
    pub start_x: Vec3,
    pub start_v: Vec3,
    pub w: f64,
    pub mass: f64,
    pub radius: f64,
    pub elapsed: f64,
    /// Its number, unless another band answers for it.
    pub number: Option<usize>,
}

/// What became of it in the last pass.
pub struct Settled {
    pub x: Vec3,
    /// Its velocity before any bounce, and after.
    pub moved_v: Vec3,
    pub v: Vec3,
    /// What contact has added to v.
    pub pushed: Vec3,
    pub is_impact: bool,
    pub work: Books,
}

/// The plain code, which does what is rare and concerns one particle. Each band has its own.
pub trait Plain: Any + Send + Sync {
    fn copy(&self) -> Box<dyn Plain>;
    /// The mouse spring's force on a particle at `x`.
    fn mouse_force(&self, x: Vec3, v: Vec3) -> Vec3;
    /// The change in its λ in a pass, where the particle has `moved` to `x`.
    fn mouse_pass(&self, x: Vec3, moved: Vec3, w: f64, lambda: Vec3) -> Vec3;
    /// Where a pass of contact puts the particle.
    fn pass(&mut self, lone: &Lone) -> Vec3;
    /// The last pass, and the bounce.
    fn settle(&mut self, lone: &Lone) -> Settled;
    /// Where it is once it is out of the obstacles.
    fn lift_out(&mut self, lone: &Lone) -> Vec3;
}

impl Clone for Box<dyn Plain> {
    fn clone(&self) -> Self {
        self.copy()
    }
}
