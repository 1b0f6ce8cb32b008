//! The fastest vibration of a system, which sets the largest stable step of an explicit method.

use crate::linear::jumble;
use crate::{System, Vec3};

/// ω_max in rad/s, for the forces as they are now. Hard constraints are left out.
///
/// ω² is the largest eigenvalue of W K, where K = −∂f/∂x. Multiplying any shape by W K over and
/// over leaves only the fastest mode. K u comes from a finite difference, so any force counts.
pub fn fastest_frequency(system: &System) -> f64 {
    const NUDGE: f64 = 1e-7; // m
    let particles = &system.particles;
    let still = vec![Vec3::zeros(); particles.len()];
    let forces_at = |x: &[Vec3]| {
        let mut f = still.clone();
        system.applied_forces(system.trial(system.time, x, &still), &mut f);
        f
    };
    let at_rest = forces_at(&particles.x);
    let size =
        |u: &[Vec3]| u.iter().zip(&particles.mass).map(|(u, m)| m * u.norm_squared()).sum::<f64>();
    let mut shape: Vec<Vec3> = (0..particles.len()).map(|i| jumble(i) * particles.w[i]).collect();
    let mut omega_squared = 0.0;
    for _ in 0..(2_000_000 / particles.len().max(1)).clamp(20, 300) {
        let largest = shape.iter().map(Vec3::amax).fold(0.0, f64::max);
        if largest == 0.0 || !largest.is_finite() {
            return 0.0;
        }
        shape.iter_mut().for_each(|u| *u /= largest);
        let nudged: Vec<Vec3> =
            particles.x.iter().zip(&shape).map(|(x, u)| x + NUDGE * u).collect();
        let before = size(&shape);
        for (i, f) in forces_at(&nudged).iter().enumerate() {
            shape[i] = particles.w[i] * (at_rest[i] - f) / NUDGE;
        }
        omega_squared = (size(&shape) / before).sqrt();
    }
    omega_squared.sqrt()
}
