//! What `run` gives for a report: each particle's motion and forces, and the rods' tensions.

use crate::{Desk, assert_refused, results};
use constraint_labs_tests::{stderr, stdout};

/// Reads as `numpy.loadtxt(file, delimiter=",")` does: all but comments must be numbers, in full rows.
fn load(text: &str) -> (Vec<String>, Vec<Vec<f64>>) {
    let header = text.lines().next().unwrap().strip_prefix("# ").unwrap();
    let header: Vec<String> = header.split(',').map(String::from).collect();
    let rows = text.lines().filter(|line| !line.starts_with('#'));
    let rows: Vec<Vec<f64>> =
        rows.map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect()).collect();
    assert!(text.is_ascii() && rows.iter().all(|row| row.len() == header.len()));
    (header, rows)
}

#[test]
fn a_pendulums_row_has_the_velocity_and_the_tension_of_the_closed_form() {
    let desk = Desk::new();
    let line = "linkage run simple --duration 0.592 --csv a.csv --numbers-only --set title=é,\"#";
    assert!(stdout(&desk.run(line)).contains("tension at end    o–a 29.43 N"));
    let (header, rows) = load(&desk.read("a.csv"));
    let at = |name: &str| header.iter().position(|one| one == name).unwrap();
    for row in &rows {
        let vector = |names: [&str; 3]| physics::Vec3::from(names.map(|name| row[at(name)]));
        let (fallen, x) = (-row[at("a_z_m")], vector(["a_x_m", "a_y_m", "a_z_m"]));
        let v = vector(["a_vx_m_per_s", "a_vy_m_per_s", "a_vz_m_per_s"]);
        assert!((v.norm_squared() - 2.0 * 9.81 * fallen).abs() < 1e-6);
        assert!((vector(["a_fx_N", "a_fy_N", "a_fz_N"]) + 3.0 * 9.81 * fallen * x).norm() < 1e-4);
    }
    assert_eq!(rows.len(), 593);
    assert!(desk.run(line).status.success(), "it may replace its own file");
    assert_refused(&desk.run("linkage compare a.csv"), &["a.csv", "numbers only"]);
}

#[test]
fn a_large_scene_says_that_its_particles_are_left_out_and_gives_any_on_request() {
    let desk = Desk::new();
    desk.save(
        "a.toml",
        "cloth = { particles = [5, 5], model = 'springs' }\nrun = { duration = 0.01 }",
    );
    assert!(stderr(&desk.run("cloth run a.toml --csv a.csv")).contains("--particles"));
    for (list, count) in [("cloth[1,2],cloth[4,4]", 2), ("all", 25)] {
        let output =
            desk.run(&format!("cloth run a.toml --csv a.csv --numbers-only --particles {list}"));
        assert_eq!(stderr(&output), "");
        let (header, rows) = load(&desk.read("a.csv"));
        assert_eq!(header.len(), 12 + 9 * count);
        let vz = header.iter().position(|name| name == "cloth[4 4]_vz_m_per_s").unwrap();
        assert!((rows[10][vz] + 0.0981).abs() < 1e-12);
    }
    assert_refused(
        &desk.run("cloth run a.toml --csv b.csv --particles cloth[5,0]"),
        &["--particles", "cloth[4,4]"],
    );
}

#[test]
fn numbers_only_are_numbers_even_when_the_run_blows_up() {
    let desk = Desk::new();
    let output =
        desk.run("springs run oscillator --dt 1e12 --duration 1e14 --csv a.csv --numbers-only");
    assert_eq!(output.status.code(), Some(3), "{}", stderr(&output));
    assert!(load(&desk.read("a.csv")).1.len() > 1);
}

#[test]
fn a_run_whose_own_event_changes_its_method_is_called_mixed_everywhere() {
    let desk = Desk::new();
    let scene = "particle = [{}]\nrun = { duration = 0.1 }\nevent = [{ time = 0.05, set = { 'run.dt' = 0.002 } }]";
    desk.save("a.toml", scene);
    let words = "dt = 0.002 from t = 0.05 s";
    let summary = stdout(&desk.run("springs run a.toml --csv a.csv --plot a.svg"));
    assert!(
        [summary, desk.read("a.csv"), desk.read("a.svg")].iter().all(|text| text.contains(words))
    );
    assert_eq!(results(&desk.run("springs run a.toml --json"))["mixed"], words);
    // A change before the first step, to the same value, or after the end mixes nothing.
    for other in
        [scene.replace("0.05", "0"), scene.replace("0.002", "0.001"), scene.replace("0.05", "7")]
    {
        desk.save("a.toml", other);
        assert!(results(&desk.run("springs run a.toml --json --csv a.csv"))["mixed"].is_null());
        assert!(!desk.read("a.csv").contains(" from t = "));
    }
}

#[test]
fn an_animation_that_cannot_be_made_is_refused_before_any_drawing() {
    let desk = Desk::new();
    desk.save("mine.gif", "GIF89a of my own");
    desk.save("frames/frame-00003.png", "my own");
    assert_refused(&desk.run("bead animate --out mine.gif"), &["mine.gif", "--force"]);
    assert_refused(&desk.run("bead animate --out frames"), &["frame-00003.png", "--force"]);
    assert_refused(&desk.run("bead animate --out film.avi"), &["film.avi", ".gif or .mp4"]);
    assert_refused(&desk.run("bead animate --out a.gif --duration 1e5"), &["2500000 frames"]);
    for flag in ["--fps 0", "--speed -1", "--size 5x5"] {
        assert_eq!(desk.run(&format!("bead animate --out a.gif {flag}")).status.code(), Some(2));
    }
}

#[test]
fn a_table_of_a_thousand_particles_is_known_as_our_own() {
    let desk = Desk::new();
    desk.save("a.toml", "cloth = { particles = [40, 40], model = 'springs' }\nrun.duration = 0");
    for flag in ["", " --numbers-only", ""] {
        let output = desk.run(&format!("cloth run a.toml --csv a.csv --particles all{flag}"));
        assert!(output.status.success(), "{}", stderr(&output));
    }
}
