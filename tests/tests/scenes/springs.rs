//! What the springs lab's notices say.

use super::*;

#[test]
fn triangle() {
    let mut run = start("springs/triangle", &[("particle.all.velocity", "[8, 0, 2]")]);
    while run.simulation().last_impact().is_none() {
        run.step().unwrap();
        assert_in(run.time(), ..1.0);
    }
    let first = run.simulation().last_impact().unwrap().particle;
    assert_near(run.system().particles.v[first].x, 0.0, 1e-6);
    assert_in(until(run, 0.7).system().particles.momentum().x, ..-3.0);

    // With a perfect bounce, friction and the dampers each still take energy. Nothing else does.
    let lost = |changes: Changes| {
        let changes = [&[("wall.all.restitution", "1")], changes].concat();
        after("springs/triangle", 5.0, &changes).accounts().lost
    };
    let (smooth, undamped) = (("wall.all.friction", "0"), ("spring.all.damping", "0"));
    assert!(lost(&[smooth]) > 5.0 && lost(&[undamped]) > 5.0);
    assert_near(lost(&[smooth, undamped]), 0.0, 0.01);
}

#[test]
fn oscillator() {
    let energy = |run: &Run| run.accounts().now.total();
    let energies = watch(&mut start("springs/oscillator", &[]), 10.0, energy);
    energies.windows(2).for_each(|w| assert_near(w[1] / w[0], 1.0 + 0.02 * 0.02, 1e-12));
    for integrator in ["symplectic-euler", "midpoint", "verlet", "rk4"] {
        let run = after("springs/oscillator", 10.0, &[("run.integrator", integrator)]);
        assert_near(place(&run, "a").x, 40_f64.cos(), 0.01);
    }
}

#[test]
fn elastic() {
    let mut run = start("springs/elastic", &[]);
    for impact in watch(&mut run, 20.0, |run| run.simulation().last_impact()).iter().flatten() {
        assert_near(impact.kinetic_after, impact.kinetic_before, 1e-9);
    }
    let by = run.accounts().error_by();
    assert!(by.integrator < -1.0 && by.contact > 1.0 && error(&run).abs() > 0.5, "{by:?}");
    assert_near(error(&after("springs/elastic", 20.0, &[("run.integrator", "rk4")])), 0.0, 1e-4);
}

#[test]
fn unequal() {
    let mut run = start("springs/unequal", &[]);
    let spin = run.system().particles.angular_momentum();
    watch(&mut run, 20.0, |run| {
        assert_near(speed(run, 1), 5.0 * speed(run, 0), 1e-9);
        assert_in(run.system().particles.momentum().norm(), ..1e-9);
        assert_in((run.system().particles.angular_momentum() - spin).norm(), ..1e-6);
    });
    assert_in(run.accounts().lost, 0.5..);
}

#[test]
fn blob() {
    let shape = |run: &Run| {
        let rim = |k: usize| place(run, &format!("r{}", k % 8));
        let area: Vec3 = (0..8).map(|k| rim(k).cross(&rim(k + 1)) / 2.0).sum();
        (area.norm(), rim(0).x - rim(4).x)
    };
    let mut run = start("springs/blob", &[]);
    let (area, width) = shape(&run);
    let shapes = watch(&mut run, 6.0, shape);
    assert_in(least(shapes.iter().map(|one| one.0 / area)), 0.8..);
    assert_in(most(shapes.iter().map(|one| one.1 / width)), 1.15..);
    let limp = after("springs/blob", 6.0, &[("area.all.stiffness", "0")]);
    assert!(top(&run) > 0.8 && top(&limp) < 0.7 * top(&run));
}

#[test]
fn strand() {
    let tip = |changes| watch(&mut start("springs/strand", changes), 4.0, |run| place(run, "p8"));
    let board = tip(&[]);
    assert_in(least(board.iter().map(|x| x.x)), 1.5..);
    let rebounds = peaks(&Vec::from_iter(board.iter().map(|x| x.z)));
    assert!(rebounds.len() >= 2 && rebounds.iter().all(|&z| z > -0.2), "{rebounds:?}");
    assert_in(least(tip(&[("angle.all.stiffness", "0")]).iter().map(|x| x.z)), ..-2.0);
}

#[test]
fn slope() {
    let (sin, cos) = 25_f64.to_radians().sin_cos();
    let run = after("springs/slope", 1.0, &[]);
    assert_near(speed(&run, 0), 9.81 * (sin - 0.3 * cos), 1e-6);
    let slid = (place(&run, "a").x + 3.0) / cos;
    assert_near(run.accounts().lost / slid, 0.3 * 9.81 * cos, 1e-3);
    assert_in(speed(&after("springs/slope", 1.0, &[("wall.0.friction", "0.47")]), 0), ..1e-9);
}

#[test]
fn hexagon() {
    let mut run = until(start("springs/hexagon", &[]), 3.0);
    assert_in(top(&run), 2.5..);
    assert_in(top(&after("springs/hexagon", 3.0, &[("wall.all.sticky", "false")])), ..1.5);

    // A lone particle on the ceiling. Its weight is 9.81 N, and the mouse's spring is 150 N/m.
    let holds = |force: f64| {
        let alone = [("spring.all.stiffness", "0"), ("spring.all.damping", "0")];
        let stuck = [("particle.c.position", "[0, 0, 3.4]"), ("particle.c.velocity", "[0, 0, 0]")];
        let mut run = start("springs/hexagon", &[alone, stuck].concat());
        pull(&mut run, "c", -Vec3::z() * (force - 9.81) / 150.0, 0.5);
        place(&run, "c").z > 3.39
    };
    assert!(holds(118.0) && !holds(122.0));

    // The whole triangle peels off.
    let to_the_floor = Vec3::new(0.0, 0.0, 0.5) - place(&run, "c");
    pull(&mut run, "c", to_the_floor, 3.0);
    assert_in(top(&run), ..1.7);
}

#[test]
fn jelly() {
    let mut run = until(start("springs/jelly", &[]), 2.0);
    assert_eq!((run.system().particles.len(), run.system().springs.len()), (27, 54 + 72));

    // It can be thrown along either level axis, and is a cube again afterwards.
    let side = |run: &Run| (place(run, "c000") - place(run, "c222")).norm() / 3_f64.sqrt();
    for way in [Vec3::x(), Vec3::y()] {
        pull(&mut run, "c111", 0.4 * way + 0.4 * Vec3::z(), 0.2);
        assert_in(run.system().particles.momentum().dot(&way), 0.5..);
        run.act(Action::Release).unwrap();
        let later = run.time() + 2.0;
        run = until(run, later);
        assert_near(side(&run), 0.6, 0.05);
    }
}

#[test]
fn gas() {
    let run = after("springs/gas", 5.0, &[]);
    assert_near(run.accounts().now.total(), 12.5, 1e-4);
    assert!((0..36).all(|i| speed(&run, i) < 2.5));
    assert!((0..36).filter(|&i| speed(&run, i) > 0.3).count() > 25);
    let run = after("springs/gas", 5.0, &[("collisions.restitution", "0.9")]);
    assert!(run.accounts().lost > 6.0 && error(&run).abs() < 1e-6);
}

#[test]
fn empty() {
    let scene = scene("springs/empty");
    assert!(scene.system().unwrap().particles.is_empty());
    let built = scene.with_item("particle", &[("position", Vec3::z().into())]).unwrap();
    assert!(top(&until(Run::new(&built).unwrap(), 3.0)).abs() < 1e-3, "it falls to the floor");
}

#[test]
fn kepler() {
    let [mut verlet, mut euler] = with_variants("springs/kepler");
    let distance = |run: &Run| run.probes()[0].value;
    let furthest = peaks(&watch(&mut verlet, 20.0, distance));
    assert!(furthest.len() > 5 && furthest.iter().all(|r| (r - 1.5).abs() < 1e-4));
    assert_near(verlet.system().particles.angular_momentum().norm(), 3.0, 1e-10);
    let all = watch(&mut euler, 20.0, |run| (distance(run), error(run)));
    let furthest = peaks(&Vec::from_iter(all.iter().map(|one| one.0)));
    assert!(furthest.is_sorted() && most(furthest) > 2.0);
    let gain = |two: &[(f64, f64)]| if two[0].0 < 1.2 { two[1].1 - two[0].1 } else { 0.0 };
    assert!(all.windows(2).map(gain).sum::<f64>() > 0.5 * error(&euler));
}

#[test]
fn lattice() {
    let mut run = start("springs/lattice", &[]);
    assert_eq!((run.system().particles.len(), run.system().springs.len()), (216, 1940));
    let lowest = least(watch(&mut run, 3.0, top));
    assert_in(lowest / top(&run), ..0.95);
    assert_in(run.accounts().now.kinetic / run.accounts().initial.total(), ..1e-3);
    assert_eq!(run.system().particles.x.iter().filter(|x| x.z < 1e-3).count(), 36);
}

#[test]
fn a_strand_that_is_blowing_up_is_given_a_step_before_it_counts_as_diverged() {
    let mut run = start("springs/strand", &[("angle.all.stiffness", "1e5")]);
    let advice = |run: &Run| run.cautions(None).into_iter().find(|one| one.contains("Try dt = "));
    while advice(&run).is_none() {
        assert!(!run.is_over());
        run.step().unwrap();
    }
    assert!(!run.cautions(None).concat().contains("zero_height"));
}
