//! Whatever depends on the time moves as it should, and its work is put in.

use super::*;
use runner::Action;

const SHAKEN: &str = "particle = [{ name = 'p', path = ['0.1*sin(7*t)^2', '0', '0.05*cos(20*t)'] },
    { name = 'a', position = [0.6, 0, -0.75] }]\nrod = [{ between = ['p', 'a'] }]";
const HOOP: &str = "parameters.omega = 5\nbead = [{ name = 'a', u = 0.3 }]
    wire = { x = 'sin(u)*cos(omega*t)', y = 'sin(u)*sin(omega*t)', z = '1 - cos(u)', range = ['-pi', 'pi'], closed = true }";
/// A straight wire that turns about one end.
const SPOKE: &str =
    "wire = { x = 'u*cos(3*t)', y = 'u*sin(3*t)', range = [0.1, 1], restitution = 0.5 }
    bead = [{ name = 'a', u = 0.3 }]";
const REEL: &str = "particle = [{ name = 'a', position = [0.6, 0, -0.8] }]
    constraint = [{ equation = 'a.x^2 + a.y^2 + a.z^2 - (1 - 0.3*sin(2*t)^2)^2' }]";
const TABLE: &str = "particle = [{ name = 'a' }]
    constraint = [{ equation = 'a.z - 0.1*(1 - cos(12*t))', one_sided = true, restitution = 0.4 }]";
const ROPES: &str = "particle = [{ name = 'p', path = ['0.3*sin(3*t)^2', 0, 0] },
        { name = 'b', position = [0.5, 0, 0] }, { name = 'a', position = [0.9, 0, 0.1], mass = 2 }]
    constraint = [{ equation = '0.6 - sqrt((b.x - p.x)^2 + (b.z - p.z)^2)', one_sided = true },
        { equation = '0.5 - sqrt((b.x - a.x)^2 + (b.z - a.z)^2)', one_sided = true }]";
const PADDLE: &str = "particle = [{ name = 'p', path = ['t^2', 0, 0], radius = 0.1 },
    { name = 'a', position = [0.5, 0, 0], radius = 0.1 }]\nworld.gravity = [0, 0, 0]\ncollisions.restitution = 0.5";
const PUMPED: &str = "particle = [{ name = 'p', path = ['0.2*sin(6*t)', 0, 0] }, { name = 'a', position = [1, 0, 0] }]
    spring = [{ between = ['p', 'a'], stiffness = 40, damping = 0.5 }]
    potential = [{ energy = '(2 + sin(3*t))*a.z^2' }]\nworld.drag = 0.1";
/// A rod from a bead on a wire that rocks, to a bob that hits a floor.
const ROCKED: &str =
    "wire = { x = 'u', z = '0.2*u*sin(3*t)^2', range = [-2, 2] }\nbead = [{ name = 'b', u = 0.5 }]
    particle = [{ name = 'a', position = [1.3, 0, 0] }]\nrod = [{ between = ['b', 'a'] }]
    wall = [{ point = [0, 0, -0.5], normal = [0, 0, 1], restitution = 0.5 }]";

#[test]
fn under_every_method_the_motion_and_the_accounts_converge() {
    for text in [SHAKEN, HOOP, SPOKE, REEL, TABLE, ROPES, PADDLE, PUMPED, ROCKED] {
        let best = run(text, "run.duration=1 run.dt=1e-4");
        let books = best.accounts();
        assert!(books.input.abs() > 0.05 && books.error().abs() < 1e-4, "{text}: {books:?}");
        for method in methods() {
            // A penalty rod's damper swallows part of an impact at any step, moving wire or not.
            if text == ROCKED && method.ends_with("penalty") {
                continue;
            }
            // The penalty springs are made stiffer as the step shrinks.
            let misses = [(1e-3, 1e4), (1.25e-4, 1e6)].map(|(dt, ks): (f64, f64)| {
                let gains =
                    format!("run.feedback.stiffness={ks} run.feedback.damping={}", 2.0 * ks.sqrt());
                let gains = if method.ends_with("penalty") { gains } else { String::new() };
                let run = run(
                    text,
                    &format!("run.duration=1 run.iterations=8 run.dt={dt} {method} {gains}"),
                );
                assert_eq!(run.simulation().troubles().failed_solves(), 0, "{text}, {method}");
                let wrong =
                    run.accounts().error().abs() + (run.accounts().input - books.input).abs();
                [(place(&run, "a") - place(&best, "a")).norm(), wrong]
            });
            for (k, floor) in [3e-4, 2e-3].into_iter().enumerate() {
                assert!(misses[1][k] < misses[0][k] / 2.5 + floor, "{text}, {method}: {misses:?}");
            }
        }
    }
}

#[test]
fn smooth_driving_keeps_each_methods_order() {
    for text in [SHAKEN, HOOP, REEL, PUMPED] {
        for (method, order) in [
            ("integrator=rk4", 4),
            ("integrator=heun", 2),
            ("integrator=implicit-midpoint", 2),
            ("solver=rattle", 2),
        ] {
            let at = |dt: f64| {
                place(&run(text, &format!("run.duration=0.5 run.dt={dt} run.{method}")), "a")
            };
            let [coarse, middle, fine] = [1e-3, 5e-4, 2.5e-4].map(at);
            let found = ((coarse - middle).norm() / (middle - fine).norm()).log2();
            assert!((found - f64::from(order)).abs() < 0.3, "{text}, {method}: {found}");
        }
    }
}

#[test]
fn a_bead_on_a_turning_spoke_flies_out_as_cosh_and_then_rests_on_the_stop() {
    let early = run(SPOKE, "run.duration=0.5 run.dt=2e-4");
    let (r, speed) = (0.3 * 1.5_f64.cosh(), 0.9 * 1.5_f64.sinh());
    assert_near(place(&early, "a").norm(), r, 1e-9);
    // The spoke's work is ω times the angular momentum that it gives, m ω (r² − r₀²).
    assert_near(early.accounts().input, 9.0 * (r * r - 0.09), 1e-8);
    let coriolis = early.simulation().reactions().force[0].xy().norm();
    assert_near(coriolis, 2.0 * 3.0 * speed, 1e-7);

    let late = run(SPOKE, "run.duration=4");
    let (x, force) = (place(&late, "a"), late.simulation().reactions().force[0]);
    assert!((x.norm() - 1.0).abs() < 2e-4 && (force - Vec3::z() * 9.81 + 9.0 * x).norm() < 0.01);
}

#[test]
fn a_table_throws_a_particle_off_as_it_passes_minus_g() {
    let mut run = Run::new(&scene(TABLE, "run.dt=1e-4")).unwrap();
    while run.simulation().reactions().one_sided[0] > 0.0 {
        assert_near(
            run.simulation().reactions().one_sided[0],
            9.81 + 14.4 * (12.0 * run.time()).cos(),
            1e-2,
        );
        run.step().unwrap();
    }
    assert_near(run.time(), (-9.81_f64 / 14.4).acos() / 12.0, 2e-4);
}

#[test]
fn a_rope_over_two_pulleys_has_atwoods_tension_and_its_jerk_keeps_their_momentum() {
    let text = "particle = [{ name = 'a', position = [0, 0, -1] }, { name = 'b', position = [1, 0, -1], mass = 3 },
            { name = 'p', pinned = true }, { name = 'q', position = [1, 0, 0], pinned = true }]
        constraint = [{ equation = '2.0981 - abs(a.z - p.z) - abs(b.z - q.z)', one_sided = true }]
        run = { duration = 0.3, iterations = 4 }";
    for method in methods() {
        // Both fall for 0.1 s, until it is taut. Along the rope, the net force is (3 − 1) g all the time.
        let run = run(text, &method);
        assert_near(run.system().particles.v[0].z, 0.5 * 9.81 * 0.3, 0.02);
        assert_near(run.simulation().reactions().one_sided[0], 1.5 * 9.81, 0.01);
    }
}

#[test]
fn a_driven_particle_can_be_freed_or_pinned_but_not_dragged() {
    let text = "particle = [{ name = 'p', path = ['t^2', 0, 0] }]\nworld.gravity = [0, 0, 0]\nrun.duration = 2\n";
    for (event, x, lost) in [("unpin", 3.0, 0.0), ("pin", 1.0, 2.0)] {
        let run = run(
            &format!(
                "{text}event = [{{ time = 1, {event} = 'p' }}, {{ time = 1.5, set.world.drag = 0 }}]"
            ),
            "",
        );
        assert_near(place(&run, "p").x, x, 1e-9);
        assert_near(run.accounts().input, 2.0, 1e-9);
        assert_near(run.accounts().lost, lost, 1e-9);
    }
    let refusal = run(text, "").act(Action::Grab("p".into(), Vec3::zeros())).unwrap_err();
    assert!(refusal.cause.contains("follows its path"));
}

#[test]
fn a_change_in_mid_run_keeps_a_bead_on_its_wire_and_a_rod_at_its_length() {
    let hoop = run(
        &format!("{HOOP}\nevent = [{{ time = 0.7, set.parameters.omega = 2 }}]"),
        "run.duration=1.5",
    );
    let shaken = SHAKEN.replace("20*t", "omega*t")
        + "\nparameters.omega = 20\nevent = [{ time = 0.7, set.parameters.omega = 15 }]";
    for run in [hoop, run(&shaken, "run.duration=1.5")] {
        assert!(
            run.simulation().worst_constraint_error() < 1e-7 && run.accounts().error().abs() < 1e-5
        );
    }
}

#[test]
fn the_labs_steps_agree_with_the_engine() {
    let rope = ROPES.replace("path = ['0.3*sin(3*t)^2', 0, 0]", "pinned = true");
    for (lab, text) in [(springs::LAB, PUMPED), (linkage::LAB, &rope)] {
        let [own, engine] = ["lab", "engine"].map(|code| {
            finish(
                &lab.parse("a.toml", &format!("{text}\nrun = {{ duration = 1, code = '{code}' }}"))
                    .unwrap(),
            )
        });
        assert!((place(&own, "a") - place(&engine, "a")).norm() < 1e-8);
        assert_near(own.accounts().input, engine.accounts().input, 1e-8);
        assert_near(own.accounts().error(), engine.accounts().error(), 1e-8);
    }
}

#[test]
fn a_field_leaves_out_a_pin_until_it_is_freed() {
    let text = "particle = [{ name = 'a', pinned = true }]\nforce = [{ x = '2/sign(floor(t))' }]
        event = [{ time = 1.5, unpin = 'a' }]\nrun.duration = 2.5";
    assert_near(place(&run(text, ""), "a").x, 1.0, 1e-9);
}

#[test]
fn the_mass_of_a_driven_particle_does_not_change_what_it_drives() {
    for method in methods() {
        let [heavy, light] = ["1", "1e-6"].map(|m| {
            run(SHAKEN, &format!("run.duration=0.5 run.dt=2e-4 particle.p.mass={m} {method}"))
        });
        assert!((place(&heavy, "a") - place(&light, "a")).norm() < 1e-4, "{method}");
    }
}

#[test]
fn a_winch_reports_its_tension_however_short_the_rope_has_become() {
    for (sign, one_sided) in [(-1.0, false), (1.0, true)] {
        let text = format!(
            "particle = [{{ name = 'a', position = [0, 0, -1], velocity = [0, 0, 0.5] }}]
            constraint = [{{ equation = '{sign}*((1 - t/2)^2 - a.z^2)', one_sided = {one_sided} }}]"
        );
        let run = run(&text, "run.duration=1");
        let (system, reactions) = (run.system(), run.simulation().reactions());
        let rope = &run.scene().written_constraints(system)[0];
        assert_near(rope.lambda(system.state(1.0), &reactions), sign * 9.81, 0.01);
    }
}
