//! What the bead lab's notices say.

use super::*;
use physics::wire::ExactBead;
use std::f64::consts::PI;

/// How far the first bead is outside the hoop.
fn outside(run: &Run) -> f64 {
    (run.system().particles.x[0] - Vec3::z()).norm() - 1.0
}

fn exact(run: &Run, k: usize) -> ExactBead {
    ExactBead::beside(&run.system().beads[k], &run.system().particles)
}

#[test]
fn hills() {
    let run = after("bead/hills", 3.0, &[]);
    assert_in(run.accounts().lost, 1.0..);
    assert_in(run.accounts().error_by().feedback, ..-1.0);
    assert_in(error(&run), ..-1.0);
    let turning = after("bead/hills", 3.0, &[("wire.joints", "turn")]);
    assert_in(turning.accounts().error_by().feedback / run.accounts().error_by().feedback, ..0.1);
}

#[test]
fn hoop() {
    let mut run = start("bead/hoop", &[]);
    let (mut ghost, world) = (exact(&run, 0), run.system().world);
    let readings = watch(&mut run, 10.0, |run| {
        ghost.advance(&world, run.simulation().method().dt);
        (error(run), place(run, "a"), ghost.position())
    });
    assert!(readings[1..].windows(2).all(|w| w[1].0 > w[0].0 - 1e-6));
    let heights = peaks(&Vec::from_iter(readings.iter().map(|one| one.1.z)));
    assert!(heights.len() >= 7 && heights.is_sorted() && heights[6] > 1.15, "{heights:?}");

    // The steps in which each passes the bottom.
    let passes = |x: Vec<f64>| Vec::from_iter((1..x.len()).filter(|&k| x[k - 1] * x[k] < 0.0));
    let bead = passes(readings.iter().map(|one| one.1.x).collect());
    let ghost = passes(readings.iter().map(|one| one.2.x).collect());
    let lags = Vec::from_iter(bead.iter().zip(ghost).map(|(&a, b)| 1e-3 * (a as f64 - b as f64)));
    assert!(lags.is_sorted() && lags[7] > 0.1, "{lags:?}");

    let variation = |dt| after("bead/hoop", 10.0, &[("run.dt", dt)]).accounts().variation();
    assert!(variation("1e-4").unwrap() > 0.01 && variation("5e-5").unwrap() < 0.01);
}

#[test]
fn four_steps() {
    let gains = with_variants::<4>("bead/four-steps").map(|run| error(&until(run, 5.0)));
    assert_in(gains[3], 0.1..);
    gains.windows(2).for_each(|pair| assert_near(pair[0] / pair[1], 2.0, 0.2));
}

#[test]
fn r#loop() {
    let mut run = start("bead/loop", &[]);
    let mut lambda = Vec::new();
    while run.system().beads[0].u(run.system().particles.x[0]) < 0.0 {
        run.step().unwrap();
        lambda.push(run.simulation().reactions().lambda[0]);
        assert!(run.time() < 5.0, "it never reached the top");
    }
    assert!(run.simulation().reactions().force[0].z > 0.0);
    assert!(lambda[0] * lambda[lambda.len() - 1] < 0.0);
    assert_in(top(&start("bead/loop", &[])) - top(&run), 0.0..0.15);
}

#[test]
fn helix() {
    let mut run = start("bead/helix", &[]);
    let along = 9.81 * 0.12 / 0.12_f64.hypot(1.0);
    let forces = watch(&mut run, 6.0, |run| {
        assert_near(speed(run, 0), along * run.time(), 1e-4);
        run.simulation().reactions().force[0].norm()
    });
    assert!(forces[100..].is_sorted() && forces[forces.len() - 1] > 4.0 * forces[0]);
    watch(&mut run, 7.0, |_| ());
    let impact = run.simulation().last_impact().unwrap();
    assert_near((impact.kinetic_after / impact.kinetic_before).sqrt(), 0.8, 1e-3);
}

#[test]
fn trefoil() {
    let mut run = start("bead/trefoil", &[]);
    let mut ghosts = [0, 1, 2].map(|k| exact(&run, k));
    watch(&mut run, 10.0, |run| {
        for (ghost, x) in ghosts.iter_mut().zip(&run.system().particles.x) {
            ghost.advance(&run.system().world, run.simulation().method().dt);
            assert_in((ghost.position() - x).norm(), ..1e-3);
        }
    });

    // Two pieces cross if the ends of each are on opposite sides of the other.
    let on_wire = |k| start("bead/trefoil", &[("bead.a.u", &format!("{}", (k + 0.3) * PI / 30.0))]);
    let points = Vec::from_iter((0..60).map(|k| place(&on_wire(f64::from(k)), "a")));
    let piece = |k: usize| [points[k], points[(k + 1) % 60]];
    let parts = |[a, b]: [Vec3; 2], [c, d]: [Vec3; 2]| {
        (b - a).cross(&(c - a)).y * (b - a).cross(&(d - a)).y < -1e-12
    };
    let pairs = (0..60).flat_map(|i| (0..i).map(move |j| (i, j)));
    let cross = |&(i, j): &(usize, usize)| parts(piece(i), piece(j)) && parts(piece(j), piece(i));
    assert_eq!(pairs.filter(cross).count(), 3);
}

#[test]
fn cycloid() {
    let run = after("bead/cycloid", PI / 9.81_f64.sqrt(), &[("run.dt", "1e-4")]);
    assert!(run.system().particles.x.iter().all(|x| x.norm() < 1e-3));
    assert_near(run.time(), 1.003, 5e-4);
    let other = after("bead/cycloid", run.time(), &[("wire.z", "u^2/4")]);
    assert_in(most(other.system().particles.x.iter().map(|x| x.norm())), 0.1..);
}

#[test]
fn colliding() {
    let mut run = until(start("bead/colliding", &[]), 0.75);
    assert!(speed(&run, 0) < 0.2 && speed(&run, 1) < 0.2 && speed(&run, 2) > 4.0);
    assert_in(most(watch(&mut run, 1.5, |run| speed(run, 0).max(speed(run, 1)))), 0.1..0.6);
    assert_near(error(&until(run, 10.0)), 0.0, 1e-4);
}

#[test]
fn coarse() {
    let error = |changes| error(&after("bead/coarse", 5.0, changes));
    assert!(error(&[]) < -5.0 && error(&[("run.dt", "2e-5")]) < -5.0);
    assert_near(error(&[("wire.joints", "turn")]), 0.0, 0.05);
}

#[test]
fn drift() {
    let mut run = until(start("bead/drift", &[]), 5.0);
    assert_in(worst_drift(&run), 0.1..);
    until(run.clone(), 60.0);

    // The two gains are typed one after the other, and neither may blow it up alone.
    let gains = [("run.feedback.stiffness", "10000"), ("run.feedback.damping", "200")];
    for gain in gains {
        until(start("bead/drift", &[gain]), 20.0);
    }
    assert_in(worst_drift(&until(start("bead/drift", &gains), 60.0)), ..1e-3);

    // They also bring back a bead that has left.
    gains.iter().for_each(|(key, value)| set(&mut run, key, value));
    assert_near(outside(&until(run, 6.0)), 0.0, 1e-3);
}

#[test]
fn no_centripetal() {
    let gaps = watch(&mut start("bead/no-centripetal", &[]), 5.0, outside);
    assert!(least(gaps.clone()) > -1e-6 && most(gaps) > 0.03);
    let error = |changes| error(&after("bead/no-centripetal", 5.0, changes));
    assert!(error(&[]) < -1.0 && error(&[("run.dt", "1e-4")]) < -1.0);
    assert_near(error(&[("wire.centripetal", "true")]), 0.0, 1e-6);
}

#[test]
fn turning_hoop() {
    let [fast, slow] = with_variants("bead/turning-hoop").map(|run| until(run, 20.0));
    assert_near(fast.probes()[0].value.cos(), 9.81 / 25.0, 1e-3);
    assert_in(slow.probes()[0].value, ..1e-3);
    assert_in(fast.accounts().input - fast.accounts().lost, 14.0..16.0);
}
