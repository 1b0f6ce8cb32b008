//! No number stands under the wrong label, and what is saved or exported is what was shown.

use crate::window::Window;
use constraint_labs_tests::{PENDULUM, after, events, lab, stdout};
use egui_kittest::kittest::Queryable;
use runner::figure::COLOURS;
use viewer::egui::{Color32, Shape};

fn built_in(name: &'static str, scene: &str) -> Window {
    Window::open(name, Some(&stdout(&lab(name).args(["scenes", scene]).output().unwrap())))
}

#[test]
fn a_change_of_method_starts_again_and_gives_that_methods_figures() {
    let mut window = built_in("bead", "hoop");
    window.play(0.3);
    for (keys, changes) in [
        ("[", &[("run.dt", "0.0005")][..]),
        ("m m", &[("run.dt", "0.0005"), ("run.integrator", "midpoint")]),
    ] {
        window.keys(keys);
        assert_eq!(window.stage().run().time(), 0.0);
        window.play(0.3);
        let (shown, alone) =
            (window.stage().run(), after("bead/hoop", window.stage().run().time(), changes));
        assert_eq!(shown.accounts().variation(), alone.accounts().variation());
    }
    assert!(window.paints("last run: euler") && !window.paints("ixed"));
}

#[test]
fn the_throw_is_replayed_under_the_new_method() {
    let mut window = Window::open("linkage", Some(PENDULUM));
    window.throw("a");
    let (end, input) = (window.stage().run().time(), window.stage().run().accounts().input);
    window.keys("[");
    window.play(end);
    let again = window.stage().run().accounts().input;
    assert!(
        input != 0.0 && again != input && (again / input - 1.0).abs() < 0.01,
        "{input} {again}"
    );
}

#[test]
fn a_change_in_flight_is_marked_and_every_label_says_mixed() {
    let mut window = Window::open("linkage", Some(PENDULUM));
    window.click("change it in flight");
    window.play(0.1);
    window.keys("]");
    let time = window.stage().run().time();
    window.play(0.1);
    assert_eq!(window.stage().run().method_changes()[0].time, time);
    assert!(window.shows("Mixed run") && window.paints("total, mixed run"));
    assert_eq!(window.painted().iter().filter(|text| text.0 == "dt = 0.002").count(), 3);
    let plot = window.write("ctrl+E", "plot.svg");
    assert!(
        plot.contains("mixed: rk4, multiplier, dt = 0.001 s, then dt = 0.002 from t ="),
        "{plot}"
    );
    assert_eq!(plot.matches("\ndt = 0.002\n").count(), 3, "each plot marks it");
    window.write("ctrl+D", "data.csv");
    let label = window.ask("compare", "data.csv", &[])["runs"][0]["label"].to_string();
    assert!(label.contains("mixed"), "{label}");

    // A variant holds its own dt, so it is not mixed.
    window.keys("h");
    window.wait_for("the variants", |window| window.shows("mixed: this scene"));
    assert!(window.shows("dt 0.001 s") && !window.shows("mixed: dt"));
}

#[test]
fn replay_and_a_saved_scene_have_what_was_on_the_screen() {
    let mut window = Window::open("linkage", Some(PENDULUM));
    window.click("change it in flight");
    window.throw("a");
    window.keys("] o a");
    window.fill("drag", "0.25");
    let scene = window.save("saved.toml");
    assert_eq!((scene.method().dt, scene.get("world.drag")), (0.002, Some(0.25.into())));
    assert_eq!((events(&scene, "set"), events(&scene, "grab")), (0, 1));
    assert_eq!(
        [scene.get("view.plot"), scene.get("view.arrows")],
        [Some("momentum".into()), Some(true.into())]
    );
    window.keys("R");
    let run = window.stage().run();
    assert_eq!(
        (run.time(), run.simulation().method().dt, run.system().world.drag),
        (0.0, 0.002, 0.25)
    );
}

#[test]
fn a_label_that_a_change_makes_false_goes() {
    let variants = "\n[view]\nlabel = 'multiplier'\n[[variant]]\nset = { 'run.solver' = 'rattle' }";
    let mut window = Window::open("linkage", Some(&format!("{PENDULUM}{variants}")));
    window.keys("s");
    assert!(window.shows("penalty") && !window.paints("multiplier"));
}

#[test]
fn an_exported_figure_has_every_plot_and_run_in_the_windows_colours() {
    let mut window = Window::open("linkage", Some(PENDULUM));
    window.keys("h");
    window.play(0.2);
    let colour = |name: &str| {
        let mut shapes = window.harness.output().shapes.iter();
        shapes.find_map(|clipped| match &clipped.shape {
            Shape::Text(text) if text.galley.text() == name => {
                Some(text.galley.job.sections[0].format.color)
            }
            _ => None,
        })
    };
    let names = ["dt 0.0005 s", "dt 0.00025 s", "dt 0.000125 s"];
    let shown = names.map(colour);
    let plot = window.write("ctrl+E", "plot.svg");
    let words = plot.lines().filter(|line| !line.starts_with('<')).collect::<Vec<_>>().join(" ");
    for (k, name) in names.into_iter().enumerate() {
        let [r, g, b] = COLOURS[k + 1];
        assert_eq!(shown[k], Some(Color32::from_rgb(r, g, b)));
        assert!(
            plot.contains(&format!("#{r:02X}{g:02X}{b:02X}"))
                && words.contains(&format!("{name}: "))
        );
    }
    assert!(plot.contains("drift (m)"), "the third plot");
}

#[test]
fn a_plots_tip_gives_a_value_only_on_a_curve() {
    let mut window = Window::open("linkage", Some(PENDULUM));
    window.play(0.3);
    let mut tips = Vec::new();
    for y in (60..250).step_by(6) {
        window.harness.hover_at([1000.0, y as f32].into());
        window.harness.run_steps(3);
        tips.extend(
            window
                .painted()
                .into_iter()
                .map(|text| text.0)
                .filter(|text| text.contains("click to")),
        );
    }
    assert!(tips.iter().any(|tip| tip.starts_with("total: 19.62 at ")), "{tips:?}");
    assert!(tips.iter().any(|tip| tip.starts_with("click to")), "{tips:?}");
    // The pointer has only gone down, so the time is the same whichever curve it is near.
    let time = |tip: &String| tip.split_once("look at t = ").unwrap().1.to_string();
    assert!(tips.iter().all(|tip| time(tip) == time(&tips[0])), "{tips:?}");
    let is_true = |tip: &String| {
        ["total: 19.62 ", "kinetic: ", "potential: ", "click to"]
            .iter()
            .any(|start| tip.starts_with(start))
    };
    assert!(tips.iter().all(is_true), "{tips:?}");
}

#[test]
fn a_report_and_its_step_stay_with_the_scene_that_was_studied() {
    let scene = PENDULUM.replace("duration = 0.1", "duration = 1\nintegrator = 'euler'");
    let mut window = Window::open("linkage", Some(&scene));
    window.keys("d Enter");
    window.wait_for("the search", |window| window.shows("Use this dt"));
    window.keys("PageDown");
    assert!(!window.shows("Use this dt"));
    window.press("Save the report");
    window.wait_for("the dialog", |window| window.shows("in a new folder"));
    assert!(window.harness.query_all_by_value("scene-report").next().is_some());
}

#[test]
fn any_particle_of_a_large_scene_is_plotted_from_the_start_and_exported() {
    let sheet = "run = { dt = 0.01, solver = 'xpbd' }\nwall = [{ normal = [0, 0, 1] }]\ncloth = { particles = [9, 9], mass = 8.1 }";
    let mut window = Window::open("cloth", Some(sheet));
    window.play(0.2);
    window.keys(".");
    window.drag(&[window.place_of("cloth[6,3]")]);
    for (keys, curve) in
        [("", "z of cloth[6,3]"), ("o", "vz of cloth[6,3]"), ("o", "fz of cloth[6,3]")]
    {
        keys.split_whitespace().for_each(|key| window.keys(key));
        window.wait_for(curve, |window| window.paints(curve) && window.stage().run().time() >= 0.2);
    }
    assert!(window.write("ctrl+E", "force.svg").contains("fz of cloth[6,3]"));
    let data = window.write("ctrl+D", "data.csv");
    let [header, last] = [data.lines().next(), data.lines().last()].map(Option::unwrap);
    assert!(header.ends_with("\"cloth[6,3]_fz_N\",mixed,precision"), "{header}");
    let weight: f64 = last.rsplit(',').nth(2).unwrap().parse().unwrap();
    assert!((weight - 0.981).abs() < 1e-6, "the floor carries its 0.1 kg: {weight} N");

    window.fill("of particle", "cloth[99,0]");
    assert!(window.shows("there is no particle called"));
}

#[test]
fn after_a_rewind_the_exact_bead_is_as_far_off_as_it_was() {
    let mut window = built_in("bead", "hoop");
    let gap = |window: &Window| {
        let texts = window.painted();
        texts[texts.iter().position(|text| text.0 == "from exact").unwrap() + 1].0.clone()
    };
    window.keys("+ +");
    window.play(2.5);
    let (time, before) = (window.stage().run().time(), gap(&window));
    window.keys("n ,");
    window.wait_for("the rewind", |window| window.stage().run().time() > time - 1.0);
    for _ in 0..3 {
        window.keys("n");
    }
    let metres = |text: String| text.trim_end_matches(" m").parse::<f64>().unwrap();
    // A ghost that set out again from the last snapshot would have had half a second at most.
    let fresh = after("bead/hoop", window.stage().run().time(), &[]);
    let exact = after("bead/hoop", fresh.time(), &[("run.integrator", "rk4")]);
    let wanted = (fresh.system().particles.x[0] - exact.system().particles.x[0]).norm();
    assert!(metres(before) > 0.0 && (metres(gap(&window)) / wanted - 1.0).abs() < 0.06, "{wanted}");
}

#[test]
fn a_scenes_own_label_goes_once_it_is_false() {
    let labelled = "particle = [{ position = [0, 0, 1] }]\nview.label = 'rough'
        wall = [{ normal = [0, 0, 1], friction = 0.6 }]
        variant = [{ name = 'smooth', set = { 'wall.0.friction' = 0 } }]";
    let mut window = Window::open("springs", Some(labelled));
    window.play(0.05);
    window.fill("drag", "0.1");
    assert!(window.paints("rough"));
    window.fill("friction", "0.1");
    assert!(!window.paints("rough"));
    assert!(!window.save("saved.toml").text().contains("rough"));
}

#[test]
fn the_exact_ghost_sets_out_again_after_an_event_of_the_scene() {
    let scene = "wire = { x = 'u', range = [-9, 9] }\nbead = [{ name = 'a', u = 0, speed = 1 }]
        view.exact = true\nevent = [{ time = 0.02, pin = 'a' }, { time = 0.04, unpin = 'a' }]";
    let mut window = Window::open("bead", Some(scene));
    window.play(0.6);
    for _ in 0..2 {
        let painted = window.painted();
        let row = painted.iter().position(|text| text.0 == "from exact").unwrap();
        let apart: f64 = painted[row + 1].0.trim_end_matches(" m").parse().unwrap();
        assert!(apart < 1e-9, "{apart}");
        window.drag(&[[1020.0, 150.0]]);
        window.wait_for("the rewind", |window| !window.harness.state().is_seeking());
    }
}

#[test]
fn each_variant_of_a_cloth_has_its_own_strain_and_lowest_point() {
    let mut window = built_in("cloth", "strip");
    window.play(2.0);
    // The bar at z = 0 is no part of either strip.
    let lowest = |name: &str| -> f64 {
        let (_, run) = window.stage().runs().find(|run| run.0 == name).unwrap();
        run.system().particles.x[run.names().find("cloth[2,20]").unwrap()].z
    };
    assert!(lowest("StVK") > 0.05);
    let said = window.painted().into_iter().filter_map(|(text, _)| {
        text.split_once("lowest z = ")?.1.strip_suffix(" mm")?.parse::<f64>().ok()
    });
    let wanted = ["Corotational", "StVK"].map(|name| 1e3 * lowest(name));
    let misses = Vec::from_iter(said.zip(wanted).map(|(said, wanted)| (said - wanted).abs()));
    assert!(misses.len() == 2 && misses.iter().all(|&miss| miss < 2.0), "{misses:?}");
    let plot = window.write("ctrl+E", "plot.svg");
    assert!(plot.contains("greatest strain (%)") && plot.matches("\nStVK\n").count() == 3);
}

#[test]
fn a_control_for_all_springs_says_when_they_differ() {
    let springs = |second| {
        let ends = "between = ['a', 'b']";
        let mut window = Window::open(
            "springs",
            Some(&format!(
                "particle = [{{ name = 'a' }}, {{ name = 'b', position = [1, 0, 0] }}]
                spring = [{{ {ends}, stiffness = 10 }}, {{ {ends}, stiffness = {second} }}]"
            )),
        );
        if !window.shows("stiffness") {
            window.click("Spring");
        }
        window.shows("They differ")
    };
    assert!(springs(20) && !springs(10));
}

#[test]
fn a_notice_says_when_the_physics_that_it_describes_has_changed() {
    let mut window = Window::open("bead", None);
    window.keys("H");
    window.fill("zero height", "-1");
    assert!(window.shows("Drag takes energy") && !window.shows("Before your changes"));
    window.fill("drag", "0");
    assert!(window.shows("Before your changes: The wire is made of"));
    window.keys("ctrl+Z");
    assert!(!window.shows("Before your changes"));
}

#[test]
fn escape_closes_the_list_of_scenes() {
    let mut window = Window::open("bead", None);
    window.click("scene");
    window.harness.run_steps(3);
    assert!(window.shows("hoop: A hoop"));
    window.keys("Escape");
    window.harness.run_steps(3);
    assert!(!window.shows("hoop: A hoop"));
}
