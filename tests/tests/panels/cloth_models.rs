//! Switching a cloth between its models, and watching it blow up.

use crate::window::Window;
use egui_kittest::kittest::Queryable;
use viewer::egui::accesskit::Role;

const SHEET: &str = "run = { dt = 0.02, solver = 'projection', substeps = 10 }\n\
    [cloth]\nparticles = [8, 8]\nmass = 0.2\nj_edge = [0, 0.5, -1]\npins = [[0, 0], [7, 0]]\nbend_rigidity = 0\n";

#[test]
fn a_new_model_starts_again_even_in_flight_and_its_button_stays_put() {
    let mut window = Window::open("cloth", Some(SHEET));
    window.click("change it in flight");
    let button =
        |window: &Window, name| window.harness.get_by_role_and_label(Role::Button, name).rect();
    let (start, place) = (window.stage().run().accounts().now.total(), button(&window, "FEM"));
    for name in ["springs", "XPBD", "FEM", "PBD"] {
        window.play(0.1);
        window.drag(&[button(&window, name).center().into()]);
        let run = window.stage().run();
        assert!(run.time() == 0.0 && (run.accounts().now.total() - start).abs() < 1e-9, "{name}");
        assert_eq!(button(&window, "FEM"), place, "{name}");
    }
}

#[test]
fn a_cloth_that_blows_up_within_one_step_is_held_at_the_substeps_that_show_it() {
    let stiff = SHEET.replace("projection'", "multiplier', integrator = 'verlet'")
        + "model = 'springs'\nstiffness = 3000";
    let mut window = Window::open("cloth", Some(&stiff));
    window.keys("Space");
    window.wait_for("the divergence", |window| window.shows("Slide through its last steps"));
    window.harness.run_steps(3);
    let held = |window: &Window| -> f64 {
        let line = window
            .painted()
            .into_iter()
            .find(|text| text.0.contains("This one is at t = "))
            .unwrap()
            .0;
        line.rsplit(' ').nth(1).unwrap().parse().unwrap()
    };
    let (last, end) = (held(&window), window.stage().run().time());
    assert!(last > 0.0 && last < end && end <= 0.04, "{last} of {end}");
    assert!(!["NaN", "not finite", "inf "].iter().any(|word| window.paints(word)));
    let slider = window.harness.get_by_role_and_label(Role::Slider, "last steps").rect();
    window.drag(&[slider.left_center().into()]);
    assert!(held(&window) < last);
}
