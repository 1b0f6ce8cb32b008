//! What the cloth lab's notices say.

use super::*;
use physics::cloth::Kind;

/// The mean and the greatest.
fn strain(run: &Run) -> [f64; 2] {
    run.system().cloth.as_ref().unwrap().strain(&run.system().particles.x)
}

/// The height of the lowest particle.
fn bottom(run: &Run) -> f64 {
    least(run.system().particles.x.iter().map(|x| x.z))
}

#[test]
fn curtain() {
    let mut run = start("cloth/curtain", &[]);
    assert_in(least(watch(&mut run, 4.0, bottom)), 0.1..);
    let [mean, greatest] = strain(&run);
    assert!(mean < 0.002 && greatest < 0.05, "{mean} {greatest}");
    assert_in(strain(&after("cloth/curtain", 2.0, &[("run.substeps", "3")]))[0], 0.05..);

    // The piece that is cut off lands on the floor, a little way downwind.
    let stroke = vec![Vec3::new(-2.0, 0.0, 0.8), Vec3::new(2.0, 0.0, 0.8)];
    run.act(Action::Cut(stroke, Vec3::y())).unwrap();
    let hem = place(&until(run, 5.5), "cloth[20,32]");
    assert!((-1e-6..0.1).contains(&hem.z) && hem.norm() < 1.3, "{hem}");
}

#[test]
fn corners() {
    let run = after("cloth/corners", 2.0, &[]);
    let (cloth, particles) = (run.system().cloth.as_ref().unwrap(), &run.system().particles);
    let links = cloth.links(Kind::Structural);
    let worst = links.max_by(|a, b| a.strain(&particles.x).total_cmp(&b.strain(&particles.x)));
    let worst = particles.x[worst.unwrap().ends()[0]];
    let pins = ["cloth[0,0]", "cloth[31,0]"].map(|pin| place(&run, pin));
    assert_in(least(pins.map(|pin| (pin - worst).norm())), ..0.15);
    let [mean, greatest] = strain(&run);
    assert_in(greatest / mean, 10.0..);
    let more_passes = after("cloth/corners", 2.0, &[("run.iterations", "2")]);
    assert_in(strain(&more_passes)[1] / greatest, ..0.7);
}

#[test]
fn flag() {
    let run = after("cloth/flag", 3.0, &[]);
    let accounts = run.accounts();
    assert_in(place(&run, "cloth[36,12]").x, 0.7..);
    assert_in(accounts.input, 1.0..);
    assert!(accounts.lost > 0.0 && accounts.error_by().projection < 0.0);
    assert_near((accounts.lost - accounts.error_by().projection) / accounts.input, 1.0, 0.2);
}

#[test]
fn drape() {
    let [rough, smooth] = with_variants("cloth/drape");
    assert_in(top(&until(smooth, 2.0)), ..0.3);
    let mut run = until(rough, 3.0);
    let middle = place(&run, "cloth[12,14]");
    run = until(run, 5.0);
    assert!(middle.z > 0.8 && (place(&run, "cloth[12,14]") - middle).norm() < 0.01);
    for (k, name) in [(1, "sphere.0"), (2, "box.0"), (3, "capsule.0")] {
        let target = run.system().obstacles[k].center + 0.05 * Vec3::z();
        run.act(Action::Move(name.into(), target)).unwrap();
        let later = run.time() + 0.3;
        run = until(run, later);
        assert_in((run.system().obstacles[k].center - target).norm(), ..0.01);
    }
}

#[test]
fn towel() {
    assert_in(top(&after("cloth/towel", 3.0, &[])), 0.99..);
    assert_in(top(&after("cloth/towel", 3.0, &[("capsule.0.friction", "0")])), ..0.5);
    let run = after("cloth/towel", 3.0, &[("contact.links", "false")]);
    assert!(top(&run) < 0.5 && run.warnings()[0].fix.contains("links = true"));
}

#[test]
fn rope() {
    let mut run = start("cloth/rope", &[]);
    let height = |run: &Run| run.accounts().now.gravitational;
    let heights = watch(&mut run, 20.0, height);
    let swings = peaks(&heights);
    assert!(swings.len() > 15 && swings.is_sorted_by(|a, b| a > b), "{swings:?}");
    assert_eq!(run.accounts().lost, 0.0);

    // Hanging straight down, 30 particles of 20 g are lower by 0.775 m on average.
    let in_play = 0.6 * 9.81 * 0.775;
    assert_in(-error(&run) / in_play, 0.95..1.0);
    assert_near(run.accounts().error_by().projection / error(&run), 1.0, 0.05);
}

#[test]
fn r#box() {
    let mut run = start("cloth/box", &[]);
    let span = |run: &Run| (place(run, "t00") - place(run, "t31")).norm();
    let first = span(&run);
    watch(&mut run, 3.0, |run| {
        assert_near(span(run), first, 0.02);
        let inside = |x: &Vec3| x.x.abs() < 1.101 && x.y.abs() < 0.501 && x.z > -1e-3;
        assert!(run.system().particles.x.iter().all(inside));
    });
    assert!(run.system().collisions.is_none() && bottom(&run) < 0.01);

    // A short stroke through the middle of each cell cuts both of its braces.
    let mut unbraced = start("cloth/box", &[]);
    for k in 0..3 {
        let [a, b, c] =
            [(k, 0), (k + 1, 0), (k, 1)].map(|(i, j)| place(&unbraced, &format!("t{i}{j}")));
        let near = a + 0.6 * (b - a) + 0.5 * (c - a);
        let stroke = vec![near - 0.3 * (c - a), near + 0.3 * (c - a)];
        unbraced.act(Action::Cut(stroke, Vec3::y())).unwrap();
    }
    assert_eq!(unbraced.system().whole_rods().count(), 10);
    assert_in(most(watch(&mut unbraced, 3.0, |run| (span(run) - first).abs())), 0.1..);
}

#[test]
fn too_soft() {
    let run = until(start("cloth/too-soft", &[]), 3.0);
    assert_in(strain(&run)[1], 0.5..);
    assert_near(error(&until(run, 20.0)), 0.0, 0.01);
}

#[test]
fn too_stiff() {
    let mut run = start("cloth/too-stiff", &[]);
    let soft = start("cloth/too-soft", &[]);
    let stiffness = |run: &Run| run.system().cloth.as_ref().unwrap().kinds[0].stiffness;
    assert_eq!(stiffness(&run), 10.0 * stiffness(&soft));
    let substep = run.simulation().method().substep();
    assert_eq!(substep, soft.simulation().method().substep());
    assert_in(physics::fastest_frequency(run.system()) * substep, 2.0..2.02);

    // It is calm at first, and then takes several steps to fly apart.
    assert_in(most(watch(&mut run, 0.3, |run| error(run).abs())), ..1e-3);
    let mut shaking = 0;
    while !run.diverged() {
        run.step().unwrap();
        shaking += usize::from((0.01..300.0).contains(&error(&run)));
        assert_in(run.time(), ..1.0);
    }
    assert!(shaking >= 6, "{shaking}");

    let stable = run.divergence().unwrap().suggested_dt.to_string();
    until(start("cloth/too-stiff", &[("run.dt", &stable)]), 10.0);
    until(start("cloth/too-stiff", &[("run.substeps", "5")]), 10.0);
}

#[test]
fn stiff_xpbd() {
    let exact = strain(&after("cloth/too-stiff", 10.0, &[("run.substeps", "16")]))[0];
    let [four, one, twenty] = with_variants("cloth/stiff-xpbd").map(|run| until(run, 10.0));
    assert_in(strain(&one)[0] / exact, 10.0..);
    assert_in(strain(&four)[0] / exact, 1.3..1.7);
    assert_near(strain(&twenty)[0] / exact, 1.0, 0.03);
    assert_in(error(&one), 1.0..);

    // Springs as stiff as cloth do not explode either.
    let stiff = |path, substeps| {
        let changes = [("cloth.stiffness", "2000"), ("run.substeps", substeps)];
        strain(&until(start(path, &changes), 6.0))[0]
    };
    let converged = stiff("cloth/stiff-xpbd", "60");
    assert_near(converged / stiff("cloth/too-stiff", "60"), 1.0, 0.5);
    assert_in(stiff("cloth/stiff-xpbd", "2") / converged, 10.0..);
}

#[test]
fn per_step() {
    // In thicker air the hem falls more slowly.
    let fallen = |run| 1.2 - place(&until(run, 0.4), "cloth[8,15]").z;
    let runs = with_variants::<3>("cloth/per-step");
    let [slow, middle, fast] = runs.clone().map(fallen);
    assert!(slow > 1.15 * middle && middle > 1.5 * fast, "{slow} {middle} {fast}");
    let as_a_rate = runs.map(|mut run| {
        set(&mut run, "world.keep_per_step", "1");
        set(&mut run, "world.damping", "0.603");
        fallen(run)
    });
    assert_in(most(as_a_rate) - least(as_a_rate), ..1e-3);
}

#[test]
fn four_models() {
    let hems = |dt| {
        with_variants("cloth/four-models").map(|mut run| {
            set(&mut run, "run.dt", dt);
            set(&mut run, "world.damping", "6");
            place(&until(run, 3.0), "cloth[7,13]").z
        })
    };
    let ([springs, pbd, xpbd, fem], finer) = (hems("1/60"), hems("1/120"));
    assert_near(xpbd, springs, 0.002);
    assert_near(fem, springs, 0.02);
    assert_in(finer[1] - pbd, 0.05..);
    for (coarse, fine) in [(springs, finer[0]), (xpbd, finer[2]), (fem, finer[3])] {
        assert_near(coarse, fine, 0.001);
    }
}

#[test]
fn strip() {
    let runs = with_variants("cloth/strip");
    let end = |run: &Run| place(run, "cloth[2,20]").z - place(run, "left").z;
    assert_near(end(&runs[0]), 0.1 * 9.81 / (2.0 * 10.0 * 0.2), 1e-9);
    let [corotational, stvk] = runs.map(|run| end(&until(run, 3.0)));
    assert_near(corotational, 0.0, 5e-4);
    assert_in(stvk, 0.05..0.1);
}

#[test]
fn three_resolutions() {
    let runs = with_variants::<3>("cloth/three-resolutions");
    let [middle, coarse, fine] = runs.map(|mut run| {
        let [n, _] = run.system().cloth.as_ref().unwrap().grid().unwrap();
        watch(&mut run, 1.5, |run| place(run, &format!("cloth[{},{}]", n / 2, n - 1)))
    });
    assert_in(least(middle.iter().map(|x| x.y)), ..-0.3);
    for other in [coarse, fine] {
        assert_in(most(middle.iter().zip(other).map(|(a, b)| (a - b).norm())), ..0.06);
    }
}

#[test]
fn stiff_implicit() {
    let run = after("cloth/stiff-implicit", 2.0, &[]);
    assert_eq!((run.accounts().lost, run.simulation().method().substeps), (0.0, 1));
    assert_in(error(&run), -0.4..-0.1);
    assert_in(strain(&run)[0], ..0.001);
    assert!(after("cloth/stiff-implicit", 2.0, &[("run.integrator", "verlet")]).diverged());
}

#[test]
fn falling_fold() {
    // The least distance between two particles that are far apart along the strip.
    let gap = |run: &Run| {
        let x = &run.system().particles.x;
        least((40..x.len()).flat_map(|i| (0..i - 39).map(move |j| (x[i] - x[j]).norm())))
    };
    let [mut on, mut off] = with_variants("cloth/falling-fold");
    assert_in(least(watch(&mut on, 3.0, gap)), 0.015..0.03);
    assert_in(least(watch(&mut off, 3.0, gap)), ..0.005);
    assert_in(top(&on), 0.14..0.3);
    assert_in(top(&on) / top(&off), 1.3..);
    pull(&mut on, "cloth[4,47]", 0.5 * Vec3::z(), 1.0);
    assert_in(top(&on), 0.4..);
}
