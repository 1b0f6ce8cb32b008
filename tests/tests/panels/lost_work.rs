//! Nothing that a user has made goes without a question or an undo.

use crate::window::Window;
use constraint_labs_tests::{PENDULUM, events};
use egui_kittest::kittest::Queryable;
use viewer::egui::accesskit::Role;

/// At the left end of the energy plot.
const EARLY: [f32; 2] = [950.0, 150.0];

#[test]
fn rewinding_only_looks_until_the_user_acts() {
    let mut window = Window::open("linkage", Some(PENDULUM));
    window.play(0.1);
    window.throw("a");
    let (end, input) = (window.stage().run().time(), window.stage().run().accounts().input);
    window.drag(&[EARLY]);
    assert!(window.stage().run().time() < 0.05 && window.paints("still to come"));
    assert_eq!(events(&window.save("rewound.toml"), "grab"), 1);
    window.drag(&[[1265.0, 150.0]]);
    window.wait_for("the end", |window| window.stage().run().time() == end);
    assert_eq!(window.stage().run().accounts().input, input);

    window.drag(&[EARLY]);
    window.drag(&[window.place_of("a")]);
    assert!(window.shows("Undo brings them back"));
    let latest =
        |scene: runner::Scene| scene.items("event").last().unwrap().number("time").unwrap();
    assert!(latest(window.save("replaced.toml")) < 0.05);
    window.keys("ctrl+Z");
    assert!(latest(window.save("back.toml")) > 0.1);
}

#[test]
fn every_kind_of_edit_is_undone_and_redone() {
    type Edit = fn(&mut Window);
    let edits: [(&str, Edit); 11] = [
        ("a parameter", |window| window.fill("drag", "0.5")),
        ("a throw", |window| window.throw("a")),
        ("dt", |window| window.keys("]")),
        ("the solver", |window| window.keys("s")),
        ("variants", |window| window.keys("h")),
        ("their removal", |window| window.keys("x")),
        ("zero height", |window| window.fill("zero height", "-2")),
        ("the title", |window| {
            window.click("Title and notice");
            window.fill("title", "Mine");
        }),
        ("a reset", |window| window.keys("r")),
        ("a dragged slider", |window| {
            let slider = window.harness.get_by_role_and_label(Role::Slider, "dt").rect();
            window.drag(&[0.3, 0.4, 0.5].map(|share| slider.lerp_inside([share, 0.5]).into()));
        }),
        ("another scene", |window| window.keys("PageDown")),
    ];
    let mut window = Window::open("linkage", Some(PENDULUM));
    window.play(0.05);
    // The scene, and what the mouse has done or has still to do.
    let state = |window: &mut Window| {
        window.harness.run_steps(3);
        format!(
            "{:?}",
            window
                .harness
                .state()
                .as_saved()
                .unwrap()
                .lines()
                .filter(|line| !line.starts_with("duration"))
                .collect::<Vec<_>>()
        )
    };
    let mut states = vec![state(&mut window)];
    for (name, edit) in edits {
        edit(&mut window);
        states.push(state(&mut window));
        assert_ne!(states[states.len() - 2], states[states.len() - 1], "{name} changes nothing");
    }
    for (k, (name, _)) in edits.iter().enumerate().rev() {
        window.keys("ctrl+Z");
        window.wait_for(name, |window| !window.harness.state().is_seeking());
        assert_eq!(state(&mut window), states[k], "undoing {name}");
    }
    window.keys("ctrl+Z");
    assert!(window.shows("nothing to undo"));
    for (k, (name, _)) in edits.iter().enumerate() {
        window.keys("ctrl+Y");
        window.wait_for(name, |window| !window.harness.state().is_seeking());
        assert_eq!(state(&mut window), states[k + 1], "redoing {name}");
    }
}

#[test]
fn a_cut_is_undone_back_to_its_moment() {
    let sheet = "run = { dt = 0.01, solver = 'xpbd' }\n\
        cloth = { particles = [5, 5], j_edge = [0, 0.2, -1], pins = [[0, 0], [4, 0]] }";
    let mut window = Window::open("cloth", Some(sheet));
    window.play(0.6);
    let before = window.stage().system().particles.x.clone();
    window.drag(&[[270.0, 350.0], [860.0, 360.0]]);
    window.play(0.1);
    assert!(window.shows("in 2 pieces"));
    window.keys("ctrl+Z");
    window.wait_for("the moment", |window| window.stage().system().particles.x == before);
    window.wait_for("one piece", |window| window.shows("in 1 piece"));
}

#[test]
fn quitting_asks_about_parameters_and_variants() {
    for keys in ["]", "h"] {
        let mut window = Window::open("linkage", Some(PENDULUM));
        window.keys(&format!("{keys} ctrl+Q"));
        assert!(window.shows("not saved") && !window.harness.state().has_quit());
        window.keys("Escape ctrl+Z ctrl+Q");
        assert!(window.harness.state().has_quit());
    }
}

#[test]
fn a_name_with_a_dot_in_it_gets_its_ending() {
    let mut window = Window::open("linkage", Some(PENDULUM));
    for (keys, ending) in [("ctrl+S", "toml"), ("ctrl+E", "svg"), ("ctrl+D", "csv")] {
        window.keys(keys);
        window.enter("hoop dt 0.001");
        window.wait_for(ending, |window| window.path(&format!("hoop dt 0.001.{ending}")).exists());
    }
    window.keys("PageDown ctrl+O");
    window.enter(window.path("hoop dt 0.001").to_str().unwrap());
    assert!(window.stage().scene().name().ends_with("hoop dt 0.001.toml"));
}

#[test]
fn a_formula_is_taken_when_its_field_is_left() {
    let mut window =
        Window::open("bead", Some("wire = { x = 'u', z = 'u^2', range = [-1, 1] }\nbead = [{}]"));
    window.harness.get_all_by_role(Role::TextInput).nth(2).unwrap().click();
    window.harness.run_steps(3);
    window.keys("ctrl+A");
    window.write_text("u^4");
    assert_eq!(window.save("typed.toml").table("wire").text("z"), Some("u^4"));
}

#[test]
fn a_parameter_changed_later_survives_a_rewind_in_the_run_the_scene_and_the_data() {
    let mut window = Window::open("linkage", Some(PENDULUM));
    window.play(0.2);
    window.fill("drag", "0.5");
    window.play(0.1);
    let end = window.stage().run().time();
    window.drag(&[EARLY]);
    let data = window.write("ctrl+D", "data.csv");
    assert!(data.contains("world.drag=0.5 from t = "), "{}", &data[..2000]);
    assert!(data.lines().last().unwrap().starts_with(&format!("{end:?},")));

    window.fill("damping", "0.25");
    let saved = window.save("rewound.toml");
    let world = saved.table("world");
    assert_eq!((world.number("damping"), world.number("drag")), (Some(0.25), Some(0.0)));
    assert_eq!(events(&saved, "set"), 1);
    window.play(end);
    assert_eq!(window.stage().system().world.drag, 0.5);
}

#[test]
fn whatever_drops_a_throw_says_so() {
    for keys in ["b", "r", "PageDown"] {
        let mut window = Window::open("linkage", Some(PENDULUM));
        window.throw("a");
        window.keys(keys);
        assert!(window.shows("Undo brings"), "{keys}");
    }
    let mut window = Window::open("linkage", Some(PENDULUM));
    window.throw("a");
    window.keys("r");
    window.throw("a");
    assert!(!window.shows("Undo brings"), "a new throw outdates the note");
}

#[test]
fn letting_go_after_a_divergence_is_recorded() {
    let stiff = "particle = [{ name = 'a' }]\nworld.gravity = [0, 0, 0]\nmouse.stiffness = 1e12";
    let mut window = Window::open("springs", Some(stiff));
    window.harness.hover_at(window.place_of("a").into());
    window.keys("Enter Up Space");
    window.wait_for("the divergence", |window| window.stage().run().diverged());
    window.keys("Enter");
    assert_eq!(events(&window.save("diverged.toml"), "release"), 1);
}
