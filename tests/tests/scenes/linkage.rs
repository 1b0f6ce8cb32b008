//! What the linkage lab's notices say.

use super::*;
use physics::{Dense, Feedback, dense_multipliers};

fn matrices(run: &Run) -> Dense {
    dense_multipliers(run.system(), run.time(), Feedback::NONE)
}

#[test]
fn simple() {
    let run = after("linkage/simple", 0.592, &[]);
    assert_eq!(matrices(&run).a.shape(), (1, 1));
    assert_near(run.simulation().reactions().tension[0], 29.43, 1e-3);
}

#[test]
fn spherical() {
    let spin = |run: &Run| run.system().particles.angular_momentum();
    let spins = watch(&mut start("linkage/spherical", &[]), 10.0, spin);
    let range = |k| most(spins.iter().map(|l: &Vec3| l[k])) - least(spins.iter().map(|l| l[k]));
    assert!(range(0) > 3.0 && range(1) > 3.0 && range(2) < 1e-6);
}

#[test]
fn double() {
    let corners = watch(&mut start("linkage/double", &[]), 3.0, |run| {
        let (a, matrix) = (place(run, "a"), matrices(run).a);
        let cos = a.normalize().dot(&(place(run, "b") - a).normalize());
        assert_near(matrix[(0, 1)], -cos, 1e-9);
        assert_near(matrix[(1, 0)], -cos, 1e-9);
        cos.abs()
    });
    assert!(least(corners.clone()) < 0.01 && most(corners) > 0.99);
}

#[test]
fn five_solvers() {
    let [multiplier, penalty, projection, xpbd, rattle] = with_variants("linkage/five-solvers");
    for mut run in [projection, xpbd] {
        let heights = peaks(&watch(&mut run, 5.0, |run| place(run, "a").z));
        assert!(heights.is_sorted_by(|a, b| a > b) && heights[3] < -0.4, "{heights:?}");
    }
    assert_in(worst_drift(&until(penalty, 5.0)), 0.07..0.1);
    for run in [multiplier, rattle].map(|run| until(run, 20.0)) {
        assert_in(worst_drift(&run), ..1e-4);
        assert_in(run.accounts().variation().unwrap(), ..1e-3);
    }
}

#[test]
fn hair_apart() {
    let [mut one, mut other] = with_variants("linkage/hair-apart");
    assert_near((place(&one, "b") - place(&other, "b")).norm(), 1e-4, 1e-9);
    let mut gaps_until = |time| {
        let [a, b] = [&mut one, &mut other].map(|run| watch(run, time, |run| place(run, "b")));
        Vec::from_iter(a.iter().zip(b).map(|(a, b)| (a - b).norm()))
    };
    assert_in(most(gaps_until(2.0)), ..0.01);
    assert_in(most(gaps_until(4.0)), 0.5..);
    assert_in(most(gaps_until(20.0).split_off(14_000)), 0.5..);
    assert!([one, other].iter().all(|run| run.accounts().variation().unwrap() < 1e-5));
}

#[test]
fn chain() {
    let mut run = until(start("linkage/chain", &[]), 0.5);
    assert_in(-place(&run, "p40").z / (0.5 * 9.81 * 0.5 * 0.5), 1.1..);
    let readings = watch(&mut run, 1.0, |run| {
        let tension = run.simulation().reactions().tension[0];
        (run.time(), [velocity(run, "p40").norm(), tension, error(run).abs()])
    });
    for (k, at_least) in [15.0, 50.0, 10.0 * readings[0].1[2]].into_iter().enumerate() {
        let (time, peak) = readings.iter().max_by(|a, b| a.1[k].total_cmp(&b.1[k])).unwrap();
        assert_near(*time, 0.54, 0.01);
        assert_in(peak[k], at_least..);
    }
    let troubles = after("linkage/chain", 1.0, &[("run.dt", "0.004")]).simulation().troubles();
    assert_near(troubles.first_time, 0.54, 0.01);
}

#[test]
fn four_bar() {
    let mut run = start("linkage/four-bar", &[]);
    assert_eq!((matrices(&run).j.nrows(), run.simulation().reactions().redundant), (3, Some(0)));
    let (mut turned, mut last) = (0.0, place(&run, "crank"));
    watch(&mut run, 10.0, |run| {
        let crank = place(run, "crank");
        turned += last.cross(&crank).y.atan2(last.dot(&crank));
        last = crank;
        assert_in(place(run, "rocker").z, 0.3..);
    });
    assert_in(turned.abs() / std::f64::consts::TAU, 3.0..);
}

#[test]
fn bridge() {
    let run = after("linkage/bridge", 1.0, &[]);
    let reactions = run.simulation().reactions();
    assert_eq!(reactions.redundant, Some(0));
    assert!((0..13).all(|i| speed(&run, i) < 1e-9));
    assert!(reactions.tension[..6].iter().all(|&deck| deck > 0.0));
    assert!(reactions.tension[6..11].iter().all(|&top| top < 0.0));

    // The pin carries half of twelve joints of 10 kg, less its own half joint, and two thirds of
    // the other 190 kg. Moments about t0 then give the force in the first rod of the deck.
    let support = 9.81 * (55.0 + 190.0 * 2.0 / 3.0);
    assert_near(reactions.tension[0], support * 0.5 / 0.9, 1e-6);
}

#[test]
fn braced() {
    let mut fewer = start("linkage/braced", &[]);
    let stroke = vec![Vec3::new(0.7, 0.0, -0.2), Vec3::new(0.8, 0.0, -0.3)];
    fewer.act(Action::Cut(stroke, Vec3::y())).unwrap();
    let [six, five] = [start("linkage/braced", &[]), fewer].map(|run| until(run, 2.0));
    assert_in((place(&six, "b") - place(&five, "b")).norm(), ..1e-6);
    let [six, five] = [six, five].map(|run| run.simulation().reactions());
    assert_eq!((six.redundant, five.redundant), (Some(1), Some(0)));
    assert_in((six.tension[0] - five.tension[0]).abs(), 0.1..);
}

#[test]
fn bead_pendulum() {
    let mut run = start("linkage/bead-pendulum", &[]);
    assert_eq!(matrices(&run).j.nrows(), 3);
    let speeds = watch(&mut run, 5.0, |run| {
        let wire: Vec3 = run.simulation().reactions().force.iter().sum();
        assert!(wire.xy().norm() < 1e-6 && wire.z > 0.0);
        assert_near(run.system().particles.momentum().x, 0.0, 1e-9);
        velocity(run, "bead").norm()
    });
    assert_in(most(speeds), 1.0..);
}

#[test]
fn bowl() {
    let mut run = start("linkage/bowl", &[]);
    assert_eq!(matrices(&run).j.nrows(), 5);
    let path = watch(&mut run, 20.0, |run| {
        let [a, b, c] = ["a", "b", "c"].map(|name| place(run, name));
        [a, b].iter().for_each(|end| assert_near(end.norm(), 1.0, 1e-5));
        assert_near((a - c).dot(&(b - c)), 0.0, 1e-5);
        a.x
    });
    assert!(least(path.clone()) < -0.5 && most(path) > 0.5);
}

#[test]
fn heavy_swing() {
    let [mut projection, multiplier] = with_variants("linkage/heavy-swing");
    let substep = |run: &Run| run.simulation().method().substep();
    assert_eq!(substep(&projection), substep(&multiplier));
    let lengths = watch(&mut projection, 3.0, |run| place(run, "p8").norm() / 1.6);
    assert_in(worst_drift(&projection), 0.05..);
    assert!(most(lengths.clone()) > 1.3 && least(lengths[250..].iter().copied()) < 1.15);
    assert_in(worst_drift(&until(multiplier, 10.0)), ..1e-6);
    let light = after("linkage/heavy-swing", 3.0, &[("particle.p8.mass", "0.1")]);
    assert_in(worst_drift(&light), ..0.002);
}

#[test]
fn cradle() {
    let energy = 9.81 * 0.12;
    let run = after("linkage/cradle", 0.5, &[]);
    assert!((5..9).all(|i| speed(&run, i) < 1e-4) && speed(&run, 9) > 1.0);
    assert_near(run.accounts().now.total(), run.accounts().initial.total(), 1e-6);
    let run = after("linkage/cradle", 0.5, &[("collisions.restitution", "0")]);
    assert!((5..9).all(|i| (speed(&run, i) - speed(&run, 9)).abs() < 1e-6));
    assert_near(run.accounts().lost, 0.8 * energy, 1e-6);
}

#[test]
fn ladder() {
    let top = |changes| place(&after("linkage/ladder", 4.0, changes), "top").z;
    assert_in(top(&[]), ..1e-3);
    assert_in(top(&[("wall.0.friction", "0.285")]), ..1.7);
    assert_near(top(&[("wall.0.friction", "0.29")]), 3_f64.sqrt(), 1e-9);
    assert_near(top(&[("wall.0.friction", "0.3")]), 3_f64.sqrt(), 1e-9);
}

#[test]
fn empty() {
    let system = scene("linkage/empty").system().unwrap();
    assert!(system.particles.is_empty() && system.obstacles.len() == 1);
}

#[test]
fn driven() {
    let (mut run, period) =
        (until(start("linkage/driven", &[]), 60.0), std::f64::consts::TAU / 2.5);
    let (before, x) = (*run.accounts(), place(&run, "a"));
    watch(&mut run, 60.0 + period, |_| ());
    let [input, lost] = [run.accounts().input - before.input, run.accounts().lost - before.lost];
    assert!(input > 0.5 && (input / lost - 1.0).abs() < 0.01, "{input} {lost}");
    assert_in((place(&run, "a") - x).norm(), ..3e-3);
    let dots = &run.probes()[0].section;
    assert_near(dots[dots.len() - 1][1], dots[dots.len() - 2][1], 1e-4);
}

#[test]
fn kapitza() {
    let lean = |mut run: Run| most(watch(&mut run, 10.0, |run| run.probes()[0].value));
    let [fast, slow] = with_variants("linkage/kapitza").map(lean);
    assert!(fast < 0.3 && slow > 3.0, "{fast} {slow}");
    // From nearly upright, the limit is that of the notice, to within its averaging.
    let nearly = ("particle.a.position", "[0.01, 0, 1.1]");
    let [above, below] = ["45", "43"]
        .map(|omega| lean(start("linkage/kapitza", &[nearly, ("parameters.omega", omega)])));
    assert!(above < 0.05 && below > 3.0, "{above} {below}");
}

#[test]
fn atwood() {
    let mut run = start("linkage/atwood", &[]);
    let read =
        |run: &Run| (place(run, "a").x, place(run, "b").z, -run.simulation().reactions().lambda[0]);
    let all = watch(&mut run, 10.0, read);
    assert!(all.iter().all(|one| (-1.5..-0.3).contains(&one.1)));
    let bottoms = Vec::from_iter(all.windows(2).filter(|two| two[0].0 * two[1].0 < 0.0));
    assert!(bottoms.len() > 5 && bottoms.iter().all(|two| two[1].2 > 1.665 * 9.81));
}

#[test]
fn dome() {
    let mut run = start("linkage/dome", &[]);
    let heights = |run: &Run| [place(run, "a").z, place(run, "b").z];
    let first = heights(&run);
    let all = watch(&mut run, 2.0, |run| (heights(run), run.simulation().reactions().one_sided));
    for (k, first) in first.into_iter().enumerate() {
        let leaves = all.iter().position(|one| one.1[k] == 0.0).unwrap();
        assert_near(all[leaves].0[k], 2.0 / 3.0 * first, 3e-3);
        assert!(all[..leaves].is_sorted_by(|a, b| a.1[k] + 1e-6 > b.1[k]));
    }
}

#[test]
fn a_rod_between_two_pins_is_no_cause_for_a_caution() {
    let cautions = |name: &str| {
        let run = runner::Run::new(&constraint_labs_tests::scene(name)).unwrap();
        assert_eq!(run.simulation().reactions().redundant, Some(1));
        run.cautions(Some(1)).concat()
    };
    assert!(!cautions("cloth/strip").contains("redundant"));
    assert!(cautions("linkage/braced").contains("1 constraint is redundant, as a second brace"));
}
