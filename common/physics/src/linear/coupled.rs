//! All the hard constraints, solved together.
//!
//! Given y (accelerations, velocities or displacements) as it would be if the particles were free,
//! this adds W Jᵀλ so that J y = `wanted`.

use super::jacobian::Jacobian;
use super::normal::Normal;
use crate::{Feedback, Refusal, State, System, Vec3};

#[derive(Clone, Default)]
pub(crate) struct Coupled {
    pub jacobian: Jacobian,
    pub normal: Normal,
    pub wanted: Vec<f64>,
    pub lambda: Vec<f64>,
    /// Ċ where `update` was last called.
    pub c_dot: Vec<f64>,
}

impl Coupled {
    pub fn new(system: &System) -> Result<Self, Refusal> {
        let jacobian = Jacobian::of(system);
        let normal = Normal::analyse(&jacobian, &system.particles.w)?;
        let zeros = vec![0.0; jacobian.rows()];
        Ok(Self { jacobian, normal, wanted: zeros.clone(), c_dot: zeros.clone(), lambda: zeros })
    }

    /// Evaluates C and J at `state`, and sets `wanted` to the J a that makes C̈ = −ks C − kd Ċ.
    pub fn update(&mut self, system: &System, state: State, feedback: Feedback) {
        let Self { jacobian, wanted, c_dot, .. } = self;
        jacobian.update_moving(system, state, c_dot, wanted);
        for ((wanted, c), c_dot) in wanted.iter_mut().zip(&jacobian.c).zip(&*c_dot) {
            let j_dot_v = *wanted;
            *wanted = -j_dot_v - feedback.stiffness * c - feedback.damping * c_dot;
        }
    }

    /// λ·Ċ, the power that true constraints have none of, W.
    pub fn power(&self) -> f64 {
        self.lambda.iter().zip(&self.c_dot).map(|(lambda, c_dot)| lambda * c_dot).sum()
    }

    /// Solves with the present `jacobian` and `wanted`, and leaves λ in `lambda`.
    pub fn solve(&mut self, w: &[f64], y: &mut [Vec3]) {
        if self.jacobian.rows() > 0 {
            self.normal.factor(&self.jacobian, w);
            self.lambda.copy_from_slice(&self.wanted);
            self.jacobian.subtract_times(y, &mut self.lambda);
            self.normal.solve(&mut self.lambda);
            self.jacobian.displace(&self.lambda, w, y);
        }
    }
}
