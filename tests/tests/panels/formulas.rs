//! Physics is typed into the window, and drawn there.

use crate::window::Window;
use constraint_labs_tests::PENDULUM;

#[test]
fn a_parameter_a_force_and_a_probe_are_typed_in_and_saved() {
    let mut window = Window::open("linkage", Some(PENDULUM));
    for group in ["Method", "World", "Show", "Formulas"] {
        window.click(group);
    }
    window.fill("+ parameter", "push = 3");
    window.click("+ force");
    window.fill("x", "pusj*t");
    assert!(window.shows("did you mean `push`") && window.paints("pusj*t"), "what was typed stays");
    window.fill("x", "push*t");
    window.click("+ probe");
    window.fill("value", "a.x + push");
    window.play(0.1);
    assert!(window.paints("force of the formulas") && window.paints("probe1"));

    let (time, x) = (window.stage().run().time(), window.stage().system().particles.x[1].x);
    window.fill("push", "5");
    assert_eq!(
        (window.stage().run().time(), window.stage().run().probes()[0].value),
        (time, x + 5.0)
    );
    let saved = window.save("typed.toml");
    assert_eq!(
        (saved.parameters()[0].value, saved.items("force")[0].text("x")),
        (5.0, Some("push*t"))
    );
    assert!(window.write("ctrl+D", "data.csv").lines().next().unwrap().contains(",probe1,"));
}

#[test]
fn a_parameter_of_the_start_starts_again() {
    let mut window =
        Window::open("springs", Some("parameters.h = 1\nparticle = [{ position = [0, 0, 'h'] }]"));
    window.play(0.05);
    window.fill("h", "2");
    assert_eq!(window.stage().system().particles.x[0].z, 2.0);
}

#[test]
fn a_rope_is_a_row_of_j_while_it_is_taut() {
    let rope = "particle = [{ name = 'a', position = [0, 0, -0.9] }]
        constraint = [{ equation = '1 - sqrt(a.x^2 + a.z^2)', one_sided = true }, { equation = 'a.x' }]";
    let mut window = Window::open("linkage", Some(rope));
    assert!(window.shows("1 on a") && window.shows("not pushing") && !window.shows("2 on a"));
    window.play(0.3);
    assert!(window.shows("2 on a") && window.shows("9.81") && !window.shows("not pushing"));
}

#[test]
fn an_undefined_formula_is_named_and_no_smaller_step_is_offered() {
    let mut window = Window::open("springs", Some("[[particle]]\n[[force]]\nx = 'sqrt(0.05 - t)'"));
    window.keys("Space");
    window.wait_for("the message", |window| window.shows("scene.toml:3: this formula"));
    assert!(!window.shows("Start again with dt"));
    window.fill("x", "0.05 - t");
    window.wait_for("the run to go on", |window| window.stage().run().time() > 0.1);
}
