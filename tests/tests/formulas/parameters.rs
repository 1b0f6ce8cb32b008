//! Named parameters: in any number, and in flags, events, variants, sweeps and saved files.

use super::*;
use runner::study::{Job, Options};

const PUSHED: &str = "[world]\ngravity = [0, 0, '-g']\n[run]\nduration = 1
[[particle]]\nname = 'a'\nposition = ['start', 0, 'g']\nmass = 'double'
[[force]]\nx = 'push'
[parameters]\ndouble = '2*push' # kg\npush = 1\ng = 4\nstart = 0.5\n";

#[test]
fn every_number_follows_them_and_is_saved_as_it_was_written() {
    let mut scene =
        scene(PUSHED, "parameters.push=3 particle.a.position.y=2 particle.a.velocity=['g/2',0,0]");
    scene.set("parameters.g", 10.0).unwrap();
    let saved = Scene::parse("saved", &scene.text()).unwrap();
    let again = super::scene(
        PUSHED,
        &scene.changes().iter().map(|one| one.replace(' ', "")).collect::<Vec<_>>().join(" "),
    );
    assert!(
        saved.text().contains("double = '2*push' # kg")
            && saved.text().contains(r#"["start", 2, "g"]"#)
    );
    for scene in [scene, saved, again] {
        assert!((place(&finish(&scene), "a") - Vec3::new(5.75, 2.0, 5.0)).norm() < 1e-9);
    }
}

#[test]
fn an_event_changes_what_acts_and_leaves_the_start_and_a_variant_holds_its_own() {
    let more = "[[event]]\ntime = 0.5\nset = { 'parameters.g' = 0 }\n[[variant]]\nset = { 'parameters.g' = 2 }";
    let scene = scene(&format!("{PUSHED}{more}"), "");
    let (own, variant) = (finish(&scene), finish(&scene.variants().unwrap()[0].1));
    assert_near(place(&own, "a").z, 4.0 - 0.5 - 1.0, 1e-9);
    assert_near(own.accounts().error(), 0.0, 1e-9);
    assert_near(place(&variant, "a").z, 1.0, 1e-9);
    assert_eq!(
        ["push", "g", "start"].map(|name| scene.is_live(&format!("parameters.{name}"))),
        [true, false, false]
    );
}

#[test]
fn a_step_that_follows_a_parameter_makes_the_run_mixed() {
    let text = "parameters.n = 100\nrun = { dt = '1/n', duration = 1 }\nparticle = [{}]
        event = [{ time = 0.5, set.parameters.n = 200 }]";
    assert_eq!(run(text, "").method_changes()[0].keys, "dt = 0.005");
}

#[test]
fn a_sweep_draws_the_resonance_curve_of_the_closed_form() {
    let text = "parameters.omega = 1\nparticle = [{ name = 'a' }]\nworld = { gravity = [0, 0, 0], drag = 1 }
        force = [{ x = '-9*x + cos(omega*t)' }]\nprobe = [{ name = 'x', value = 'a.x', unit = 'm' }]
        run = { dt = 0.01, duration = 50 }";
    let job = Job::sweep(
        &scene(text, ""),
        &[("parameters.omega", "1, 2.5, 3, 5")],
        &Options::new("springs"),
    )
    .unwrap();
    while !job.is_done() {
        job.work(0.1);
    }
    let report = job.report().unwrap();
    let figure = &report.charts.iter().find(|chart| chart.name == "amplitude").unwrap().figure;
    assert_eq!((&*figure.x_label, figure.series[0].points.len()), ("parameters.omega", 4));
    for &[omega, amplitude] in &figure.series[0].points {
        assert_near(amplitude, 1.0 / (9.0 - omega * omega).hypot(omega), 1e-4);
    }
    assert!(report.text().contains("its amplitude") && report.text().contains("0.3333"));
    let table = report.files().unwrap().into_iter().find(|file| file.0 == "runs.csv").unwrap().1;
    assert!(String::from_utf8(table).unwrap().contains(",x_m,x_amplitude_m,"));
}

#[test]
fn several_wires_are_set_by_name_or_all_together_and_saved() {
    let text = "wire = [{ name = 'low', x = 'u', range = [0, 1] }, { name = 'high', x = 'u', z = '1', range = [0, 1] }]
        bead = [{ name = 'a', wire = 'high' }, { name = 'b', wire = 'low' }]";
    let scene = scene(text, "wire.high.z=2 wire.range=[3,4] wire.0.y=5 run.duration=0");
    for scene in [Scene::parse("saved", &scene.text()).unwrap(), scene] {
        let run = finish(&scene);
        assert_eq!(
            [place(&run, "a"), place(&run, "b")],
            [Vec3::new(3.0, 0.0, 2.0), Vec3::new(3.0, 5.0, 0.0)]
        );
    }
}

#[test]
fn an_event_is_judged_at_its_own_time() {
    let text = "parameters.t0 = -1\nparticle = [{ name = 'a' }]\nforce = [{ x = 'sqrt(t - t0)' }]
        event = [{ time = 0.5, set.parameters.t0 = 0.4 }]\nrun.duration = 1";
    let impulse = [1.5_f64, 1.0, 0.6, 0.1].map(|t| t.powf(1.5) / 1.5);
    let speed = impulse[0] - impulse[1] + impulse[2] - impulse[3];
    assert_near(run(text, "").system().particles.v[0].x, speed, 1e-8);
    let error = Run::new(&scene(&text.replace("0.4", "0.6"), "")).unwrap().finish().unwrap_err();
    assert!(error.cause.contains("t = 0.5 s") && error.line.unwrap().0 == 3);
}

#[test]
fn a_section_begins_again_at_a_new_period() {
    let text = "parameters.T = 0.3\nparticle = [{ name = 'a' }]\nrun.duration = 1
        probe = [{ name = 'p', value = 't', period = 'T' }]
        event = [{ time = 0.65, set.parameters.T = 0.125 }]";
    let run = run(text, "");
    assert_eq!(
        Vec::from_iter(run.probes()[0].section.iter().map(|dot| dot[0])),
        [0.75, 0.875, 1.0]
    );
}

#[test]
fn a_lossless_study_keeps_the_force_that_holds_an_orbit() {
    let desk = tempfile::tempdir().unwrap();
    let text = "particle = [{ name = 'a', position = [1, 0, 0], velocity = [0, 1, 0] }]
        force = [{ x = '-x', y = '-y' }, { x = '-vx', dissipates = true }, { z = 'sin(t)' }]";
    std::fs::write(desk.path().join("orbit.toml"), text).unwrap();
    let mut sweep = constraint_labs_tests::lab("springs");
    sweep.current_dir(desk.path()).args("sweep orbit.toml --lossless --dt 0.1".split(' '));
    let output = sweep.output().unwrap();
    let said = constraint_labs_tests::stdout(&output) + &constraint_labs_tests::stderr(&output);
    assert!(said.contains("force.1.x") && said.contains("force.2.z") && !said.contains("force.0"));
}
