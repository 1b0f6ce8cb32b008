//! Building and reshaping a scene, and what is drawn over it meanwhile.

use crate::window::Window;
use constraint_labs_tests::{PENDULUM, lab, stdout};
use egui_kittest::kittest::Queryable;
use viewer::egui::{Event, Modifiers, PointerButton};

fn counts(window: &Window) -> [usize; 3] {
    ["particle", "spring", "rod"].map(|section| window.stage().scene().items(section).len())
}

#[test]
fn from_an_empty_scene_drags_add_and_join_particles_but_never_twice() {
    for (name, joints) in [("springs", [3, 3, 0]), ("linkage", [3, 0, 3])] {
        let mut window = Window::open(name, None);
        window.click("File");
        window.click("New, empty scene");
        assert_eq!(counts(&window), [0; 3]);
        let [a, b, c] = [[450.0, 300.0], [650.0, 300.0], [550.0, 420.0]];
        for stroke in [&[a][..], &[a, b], &[b, c], &[c, a]] {
            window.drag(stroke);
        }
        assert_eq!(counts(&window), joints);
        assert!(window.stage().system().particles.x.iter().all(|x| x.y == 0.0 && x.z > 0.0));
        window.drag(&[b, a]);
        assert!(window.shows("there is already a") && counts(&window) == joints);
        window.keys("4");
        for name in ["a", "b", "c"] {
            window.drag(&[window.place_of(name)]);
        }
        assert_eq!(counts(&window), [0; 3]);
    }
}

#[test]
fn a_spring_is_dragged_from_one_particle_to_another_and_esc_cancels_any_drag() {
    let mut window = Window::open("linkage", Some(PENDULUM));
    window.keys("b 5");
    let (o, a) = (window.place_of("o"), window.place_of("a"));
    window.drag(&[o]);
    window.keys("Escape");
    window.drag(&[a]);
    assert_eq!(counts(&window), [2, 0, 1], "the first click was forgotten");
    window.keys("Escape");
    let before = window.stage().scene().text();
    for job in ["1", "2", "5", "8"] {
        let button = |pos: [f32; 2], pressed| Event::PointerButton {
            pos: pos.into(),
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let to = if job == "5" { o } else { [a[0] - 40.0, a[1] + 90.0] };
        window.keys(job);
        window.harness.hover_at(a.into());
        window.harness.event(button(a, true));
        window.harness.hover_at(to.into());
        window.keys("Escape");
        window.harness.event(button(to, false));
        window.harness.run_steps(3);
        assert_eq!(window.stage().scene().text(), before, "job {job}");
    }
    window.keys("5");
    window.drag(&[o, a]);
    assert_eq!(counts(&window), [2, 1, 1]);
}

#[test]
fn the_title_the_notice_and_the_zero_height_change_without_losing_the_run() {
    let mut window = Window::open("linkage", Some(PENDULUM));
    window.play(0.2);
    let x = window.stage().system().particles.x.clone();
    window.fill("zero height", "-3");
    window.click("Title and notice");
    window.fill("title", "My <swing>");
    window.fill("notice", "It swings.");
    let scene = window.save("mine.toml");
    assert_eq!((scene.title(), scene.notice()), ("My <swing>", "It swings."));
    window.wait_for("the same moment", |window| window.stage().system().particles.x == x);
    assert_eq!(window.stage().run().accounts().initial.total(), 2.0 * 3.0 * 9.81);
}

#[test]
fn a_wires_points_are_added_and_removed() {
    let scene = "wire = { points = [[-1, 0, 1], [0, 0, 0], [1, 0, 1]] }\nbead = [{}]";
    let mut window = Window::open("bead", Some(scene));
    let on_screen = |window: &Window, x: f64, z: f64| {
        window.stage().camera.project([x, 0.0, z].into()).unwrap().into()
    };
    let across = |window: &Window| {
        Vec::from_iter(window.stage().scene().wire_points().iter().map(|x| (10.0 * x.x).round()))
    };
    window.keys("e");
    window.drag(&[on_screen(&window, 0.5, 0.5), on_screen(&window, 0.7, 0.3)]);
    assert_eq!(across(&window), [-10.0, 0.0, 7.0, 10.0]);
    window.keys("2");
    for [x, z] in [[0.0, 0.0], [1.0, 1.0], [-1.0, 1.0]] {
        window.drag(&[on_screen(&window, x, z)]);
    }
    assert!(across(&window) == [-10.0, 7.0] && window.shows("from 2 to 64 points"));
}

#[test]
fn the_names_of_crowded_particles_do_not_overprint() {
    let crowd: String = (0..8)
        .map(|k| {
            format!("[[particle]]\nname = 'name{k}'\nposition = [{}, 0, 0]\n", f64::from(k) / 100.0)
        })
        .collect();
    let mut window =
        Window::open("springs", Some(&format!("{crowd}[[particle]]\nposition = [2, 0, 1]")));
    window.keys("b");
    let labels: Vec<_> =
        window.painted().into_iter().filter(|text| text.0.starts_with("name")).collect();
    assert_eq!(labels.len(), 8);
    for (k, label) in labels.iter().enumerate() {
        assert!(labels[..k].iter().all(|other| !other.1.intersects(label.1)), "{labels:?}");
    }
}

#[test]
fn the_matrices_name_their_rows_and_neither_they_nor_the_legend_cover_the_scene() {
    let on_wire = stdout(&lab("linkage").args(["scenes", "bead-pendulum"]).output().unwrap());
    let mut window = Window::open("linkage", Some(&on_wire));
    if !window.shows("λ (N)") {
        window.press("λ = b");
    }
    assert!(["1 rod ", "2 wire ", "3 wire "].iter().all(|row| window.shows(row)));

    let hanging = "particle = [{ name = 'o', pinned = true }, { name = 'a', position = [0, 0, -1] }, \
        { name = 'b', position = [0, 0.1, -2] }, { name = 'c', position = [0, 0, -3] }]\n\
        rod = [{ between = ['o', 'a'] }, { between = ['a', 'b'] }, { between = ['b', 'c'] }]\nview.arrows = true";
    for size in [[1280.0, 720.0], [420.0, 760.0]] {
        let mut window = Window::open("linkage", Some(hanging));
        window.harness.set_size(size.into());
        window.harness.run_steps(8);
        if size[0] > 1000.0 {
            window.harness.get_by_label_contains("λ = b").click();
            window.harness.run_steps(8);
            assert!(window.shows("2 rod a–b"));
        }
        let legend =
            window.painted().into_iter().find(|text| text.0.starts_with("grid ")).unwrap().1;
        assert!(window.place_of("c")[1] < legend.top() - 5.0, "{size:?}");
    }
}
