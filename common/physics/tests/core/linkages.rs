//! Many hard constraints at once.

use crate::support::*;
use physics::Integrator::{Rk4, Verlet};
use physics::constraints::{Angle, Area, Coincide};
use physics::{Constraint, Rod, Solver, Vec3, dense_multipliers, settled};
use std::sync::Arc;

#[test]
fn projection_drains_a_pendulum_and_rattle_does_not() {
    let drained = run(&pendulum(), method(Solver::Projection, Verlet, 1.0 / 60.0), 10.0);
    near("share kept", drained.accounts().now.total() / G, 0.1, 0.015);
    let kept = run(&pendulum(), rattle(1.0 / 60.0), 600.0);
    near("variation", kept.accounts().variation().unwrap(), 0.001, 0.0005);
    near("stretch", kept.worst_constraint_error(), 0.0, 1e-12);
}

/// A constraint from outside the crate: z = (x² + y²)/2.
struct Bowl([usize; 1]);

impl Constraint for Bowl {
    fn particles(&self) -> &[usize] {
        &self.0
    }

    fn evaluate(&self, _row: usize, q: &[Vec3], j: &mut [Vec3]) -> f64 {
        j[0] = Vec3::new(-q[0].x, -q[0].y, 1.0);
        q[0].z - q[0].xy().norm_squared() / 2.0
    }
}

#[test]
fn a_new_constraint_works_under_every_solver() {
    // Every level circle in this bowl is an orbit, at √g rad/s.
    let mut system = ball(xz(1.0, 0.5), G.sqrt() * Vec3::y(), 3.0);
    system.constraints.push(Arc::new(Bowl([0])));
    let (sin, cos) = G.sqrt().sin_cos();
    each(every_method(1e-4), |method| {
        let sim = run(&system, method, 1.0);
        close("x", x(&sim, 0), Vec3::new(cos, sin, 0.5), 0.01);
        close("force", sim.reactions().force[0], 3.0 * G * Vec3::new(-cos, -sin, 1.0), 0.3);
    });
}

#[test]
fn the_constraint_error_of_a_step_is_that_of_the_state_that_it_leaves() {
    let mut system = frame(&[xz(0.0, 2.0), xz(1.0, 2.0), xz(2.0, 2.0)], &[0], &[[0, 1], [1, 2]]);
    system.constraints.push(Arc::new(Bowl([2])));
    let mut joined = system.clone();
    let extra = joined.particles.add(xz(1.0, 2.0), 1.0);
    joined.constraints.push(Arc::new(Coincide::new(1, extra)));
    // Steps as long as 0.3 s leave an error under every method.
    for (system, dt) in [(&system, 0.01), (&system, 0.3), (&joined, 0.3)] {
        each(every_method(dt), |method| {
            let mut sim = start(system, method);
            for _ in 0..3 {
                sim.step();
                assert_eq!(sim.constraint_error(), sim.system().constraint_error());
            }
        });
    }
}

#[test]
fn the_sparse_solve_agrees_with_the_dense_one() {
    let mut random = Random(6);
    for count in 5..40 {
        let points: Vec<_> = (0..count).map(|_| random.vector()).collect();
        let mut rods = Vec::new();
        for i in 4..count {
            let j = ((random.number() + 1.0) / 2.0 * (i - 1) as f64) as usize;
            rods.extend([[i, i - 1], [i, j]]);
        }
        let mut system = frame(&points, &[0], &rods);
        system.constraints.push(Arc::new(Area::new([0, 1, 2], 0.3)));
        system.constraints.push(Arc::new(Angle::new([1, 2, 3], 1.0)));
        system.constraints.push(Arc::new(Coincide::new(1, count)));
        system.particles.add(points[1], 0.5);
        for i in 1..count {
            set_mass(&mut system, i, 10.0_f64.powf(random.number()));
            system.particles.v[i] = random.vector();
        }
        let method = by(Rk4, 1e-3);
        let matrices = dense_multipliers(&system, 0.0, method.feedback);
        let dense = matrices.a.clone().svd(true, true).solve(&matrices.b, 1e-10).unwrap();
        assert!((matrices.lambda - &dense).amax() < 1e-8 * dense.amax());
        let sparse = start(&system, method).reactions().lambda;
        assert_eq!(sparse.len(), dense.len());
        sparse.iter().zip(&dense).for_each(|(&s, &d)| near("λ", s, d, 1e-8 * dense.amax()));
    }
}

#[test]
fn a_bracket_carries_its_load_by_the_method_of_joints() {
    let mut system =
        frame(&[xz(0.0, 3.0), Vec3::zeros(), xz(4.0, 0.0)], &[0, 1], &[[0, 2], [1, 2]]);
    set_mass(&mut system, 2, 10.0);
    each(every_method(1e-3), |method| {
        let sim = run(&system, method, 1.0);
        let (reactions, within) =
            (sim.reactions(), if method.solver == Solver::Penalty { 1.0 } else { 0.03 });
        near("tie", reactions.tension[0], 163.5, within);
        near("strut", reactions.tension[1], -130.8, within);
        close("force", reactions.force[2], xz(0.0, 10.0 * G), 0.02);
        assert_eq!(reactions.redundant, Some(0));
    });
}

#[test]
fn a_pendulum_pulls_three_times_its_weight_at_the_bottom() {
    each(every_method(1e-4), |method| {
        near("tension", run(&pendulum(), method, 0.592).reactions().tension[0], 3.0 * G, 0.1);
    });
}

#[test]
fn settling_meets_what_can_be_met() {
    let mut slack = chain(6, Vec3::zeros(), Vec3::x(), &[0, 6]);
    slack.rods.iter_mut().for_each(|rod| rod.distance.length = 0.25);
    let mut upright = chain(4, Vec3::zeros(), Vec3::z(), &[0, 4]);
    upright.rods.iter_mut().for_each(|rod| rod.distance.length = 0.3);
    let mut collapsed = frame(&[Vec3::zeros(); 3], &[0], &[]);
    collapsed.rods.extend([Rod::new(0, 1, 3.0), Rod::new(1, 2, 4.0), Rod::new(2, 0, 5.0)]);
    for system in [&slack, &upright, &collapsed] {
        let settled = settled(system).unwrap();
        near("violation", settled.constraint_error(), 0.0, 1e-9);
        assert_eq!(settled.particles.x[0], Vec3::zeros());
    }
    collapsed.rods[2].distance.length = 10.0;
    slack.rods.iter_mut().for_each(|rod| rod.distance.length = 0.1);
    for (system, least) in [(collapsed, 1.0), (slack, 0.4 / 6.0)] {
        near("violation", settled(&system).unwrap().constraint_error(), least, 0.5 * least);
    }
}

#[test]
fn rattle_reports_a_step_with_no_solution() {
    let mut system = pendulum();
    assert_eq!(run(&system, rattle(0.05), 5.0).troubles().unconverged, 0);
    // The drift passes 2 m to the side of the pivot, and no move along the old rod comes back.
    system.particles.v[1] = xz(0.0, -40.0);
    let sim = run(&system, rattle(0.05), 0.05);
    assert_eq!(sim.troubles().unconverged, 1);
    assert!(sim.troubles().worst_residual >= 1.0 && x(&sim, 1).norm() < 3.0);
}

#[test]
fn rattle_is_content_with_what_rounding_allows() {
    // An angle between arms of 10 µm, 1 m from the origin, is known only to 10⁻¹¹.
    let points = [xz(1.0 + 1e-5, 0.0), xz(1.0, 0.0), xz(1.0, 1e-5)];
    let mut system = frame(&points, &[], &[]);
    system.world.gravity = Vec3::zeros();
    system.particles.v[0].z = 1e-5;
    system.constraints.push(Arc::new(Angle::new([0, 1, 2], std::f64::consts::FRAC_PI_2)));
    assert_eq!(run(&system, rattle(1e-3), 0.2).troubles().unconverged, 0);
}

#[test]
fn a_cut_rod_holds_nothing_from_that_moment() {
    let mut system = chain(3, Vec3::zeros(), xz(0.0, -3.0), &[0]);
    system.constraints.push(Arc::new(Coincide::new(3, 4)));
    system.particles.add(xz(0.0, -3.0), 1.0);
    let stroke = physics::Stroke::along(&[xz(-1.0, -1.5), xz(1.0, -1.5)], Vec3::y());
    each(every_method(1e-3), |method| {
        let mut sim = run(&system, method, 1.0);
        sim.cut(&stroke);
        let tension = sim.reactions().tension;
        assert!(tension[1] == 0.0 && tension[2] < 2.5 * G, "{tension:?}");
        advance(&mut sim, 0.5);
        near("top rod", sim.reactions().tension[0], G, 1e-3);
        near("falling rod", sim.reactions().tension[2], 0.0, 1e-3);
        near("speed", v(&sim, 4).z, -0.5 * G, 0.03);
    });
}
