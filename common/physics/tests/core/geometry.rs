//! Every constraint's derivatives, and what follows from them.

use crate::support::*;
use physics::constraints::{Anchor, Angle, Area, Coincide, Distance};
use physics::wire::{Bead, Wire};
use physics::{Constraint, Force, Integrator, Rod, Solver, Spring, State, System, Vec3};
use std::sync::Arc;

fn all_springs() -> Vec<Spring> {
    vec![
        Spring::new(Distance::new(0, 1, 0.7), 30.0, 0.4),
        Spring::new(Coincide::new(1, 2), 3.0, 0.2),
        Spring::new(Area::new([0, 1, 2], 0.4), 20.0, 0.3),
        Spring::new(Angle::new([0, 1, 2], 1.2), 5.0, 0.1),
        Spring::new(Angle::signed([0, 1, 2], 2.0, Vec3::new(0.3, -2.0, 0.5)), 5.0, 0.1),
        Spring::new(Anchor::new(0, Vec3::y()), 7.0, 0.5),
    ]
}

fn moved(q: &[Vec3], v: &[Vec3], time: f64) -> Vec<Vec3> {
    q.iter().zip(v).map(|(q, v)| q + time * v).collect()
}

/// Along q + t v, Ċ must be J v and C̈ must be J̇v.
fn check_derivatives(constraint: &dyn Constraint, q: &[Vec3], v: &[Vec3], second: bool) {
    for row in 0..constraint.rows() {
        let mut j = vec![Vec3::zeros(); q.len()];
        let mut c = |time| constraint.evaluate(row, &moved(q, v, time), &mut j);
        let h = 3e-5;
        let (before, after, now) = (c(-h), c(h), c(0.0));
        let j_v: f64 = j.iter().zip(v).map(|(j, v)| j.dot(v)).sum();
        near("J v", j_v, (after - before) / (2.0 * h), 1e-5 * (1.0 + j_v.abs()));
        if second {
            let curve = (after - 2.0 * now + before) / (h * h);
            near("J̇v", constraint.j_dot_v(row, q, v), curve, 1e-4 * (1.0 + curve.abs()));
        }
    }
}

#[test]
fn jacobians_match_finite_differences() {
    let mut random = Random(1);
    for spring in all_springs() {
        for _ in 0..100 {
            let count = spring.constraint.particles().len();
            let [q, v] = [(); 2].map(|_| (0..count).map(|_| random.vector()).collect::<Vec<_>>());
            check_derivatives(&*spring.constraint, &q, &v, true);
        }
    }
}

#[test]
fn a_beads_jacobian_matches_finite_differences() {
    let mut random = Random(2);
    let points: Vec<_> = (0..6).map(|_| 3.0 * random.vector()).collect();
    let straight = Wire::segments(&points, [0.0, 6.0], true, physics::wire::Joints::Turn);
    for wire in [Wire::spline(&points, true), straight].map(|wire| Arc::new(wire.unwrap())) {
        for _ in 0..100 {
            let mut particles = ball(Vec3::zeros(), Vec3::zeros(), 1.0).particles;
            let bead = Bead::new(wire.clone(), &mut particles, 0, 3.0 + 3.0 * random.number(), 1.5);
            check_derivatives(&bead, &particles.x, &particles.v, true);
            check_derivatives(&bead, &particles.x, &[random.vector()], false);
        }
    }
}

#[test]
fn a_springs_power_is_what_it_stores_and_loses() {
    let mut random = Random(3);
    for spring in all_springs() {
        for _ in 0..50 {
            let [q, v] = [(); 2].map(|_| [(); 3].map(|_| random.vector()));
            let mut f = [Vec3::zeros(); 3];
            let lost = spring.apply(State::new(0.0, &q, &v, &[1.0; 3]), &mut f).lost;
            let stored = |t| spring.potential(State::new(0.0, &moved(&q, &v, t), &v, &[1.0; 3]));
            let power: f64 = f.iter().zip(&v).map(|(f, v)| f.dot(v)).sum();
            near("f·v", power, (stored(-1e-6) - stored(1e-6)) / 2e-6 - lost, 1e-5);
        }
    }
}

#[test]
fn inner_forces_keep_momentum_and_angular_momentum() {
    let mut random = Random(4);
    let points = [xz(1.0, 0.0), Vec3::zeros(), Vec3::new(0.3, 0.2, 1.0), Vec3::new(1.0, 1.0, 1.0)];
    let mut system = frame(&points, &[], &[[2, 3]]);
    system.world.gravity = Vec3::zeros();
    system.springs = [0, 2, 3].map(|k| all_springs()[k].clone()).to_vec();
    for i in 0..4 {
        set_mass(&mut system, i, 1.0 + i as f64);
        system.particles.v[i] = 0.3 * random.vector();
    }
    system.particles.v[3] = system.particles.v[2];
    each(every_method(5e-4), |method| {
        let sim = run(&system, method, 1.0);
        let (before, after) = (&system.particles, &sim.system().particles);
        close("momentum", after.momentum(), before.momentum(), 1e-9);
        let exact = method.solver == Solver::Rattle
            || (method.solver != Solver::Projection && method.name() == Integrator::Rk4.name());
        let within = if exact { 1e-8 } else { 5e-3 };
        close("angular momentum", after.angular_momentum(), before.angular_momentum(), within);
    });
}

#[test]
fn coincident_and_collinear_particles_never_give_nan() {
    let line = |a: f64, b: f64, c: f64| [a, b, c].map(|s| s * Vec3::new(0.3, -2.0, 0.5));
    for points in
        [line(0.0, 0.0, 0.0), line(0.0, 0.0, 1.0), line(0.0, 0.4, 1.0), line(1.0, 0.0, 1.0)]
    {
        for spring in all_springs() {
            let (mut soft, mut hard) = (frame(&points, &[], &[]), frame(&points, &[], &[]));
            hard.constraints.push(spring.constraint.clone());
            soft.springs.push(spring);
            let mut rod: System = frame(&points, &[0], &[]);
            rod.rods.push(Rod::new(0, 1, 0.5));
            each(every_method(1e-3), |method| {
                for system in [&soft, &hard, &rod] {
                    let sim = run(system, method, 0.02);
                    assert!(sim.accounts().error().is_finite(), "from {points:?}");
                    assert!(sim.reactions().force.iter().all(|f| f.norm().is_finite()));
                }
            });
        }
    }
}
