//! The real window under Xvfb. These need Linux with `xvfb`, `xdotool` and a Vulkan driver:
//!
//! `cargo test --workspace --test window -- --ignored --test-threads 1`

mod desk;
mod film;
mod system;

use constraint_labs_tests::edited::Edited;
use constraint_labs_tests::{LABS, PENDULUM, events, lab, stderr, stdout};
use desk::*;

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_a_lab_says_so_and_plots_in_the_terminal() {
    for name in LABS {
        let output = lab(name)
            .args(["--duration", "0.2"])
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(0), "{}", stderr(&output));
        assert!(stderr(&output).contains("no display") && stderr(&output).contains("xvfb-run"));
        assert!(stdout(&output).contains("energy (J)") && stdout(&output).contains("variation"));
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_dead_display_or_a_missing_adapter_is_named() {
    let nothing = tempfile::tempdir().unwrap();
    let no_driver = nothing.path().join("none.json");
    for (driver, missing) in [(None, "no display"), (Some(&no_driver), "graphics adapter")] {
        let mut command = lab("bead");
        command
            .args(["--duration", "0.2"])
            .env("DISPLAY", "no such display")
            .env_remove("WAYLAND_DISPLAY");
        command.envs(
            driver
                .into_iter()
                .flat_map(|path| [("VK_DRIVER_FILES", path), ("VK_ICD_FILENAMES", path)]),
        );
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(0), "{}", stderr(&output));
        assert!(
            stderr(&output).contains(missing) && !stderr(&output).contains("panicked"),
            "{}",
            stderr(&output)
        );
        assert!(stdout(&output).contains("energy (J)"));
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_screenshot_needs_no_display_and_shows_the_time_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let shoot = |time: &str| {
        let out = folder.path().join("shot.png");
        let output = lab("linkage")
            .args(["screenshot", "--size", "1000x600", "--time", time, "--out"])
            .arg(&out)
            .env_remove("DISPLAY")
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
        std::fs::read(out).unwrap()
    };
    let early = shoot("0.5");
    assert_eq!(early[16..24], [0, 0, 3, 232, 0, 0, 2, 88], "the PNG's width and height");
    assert!(early == shoot("0.5") && early != shoot("1"));
}

#[test]
#[ignore = "needs Xvfb"]
fn the_triangle_is_grabbed_and_thrown() {
    let mut desk = Desk::open("springs", None);
    let high_up = |desk: &mut Desk| !desk.find([256, 110, 820, 330], orange).is_empty();
    desk.wait_for("the triangle to land", |desk| !high_up(desk));
    desk.hold(&[[560, 520], [560, 400], [540, 250], [520, 170]]);
    desk.wait_for("the triangle to rise", high_up);
    assert!(!desk.find(VIEW, green).is_empty(), "the mouse spring is drawn");
    desk.xdo("mousemove 700 200 sleep 0.15 mousemove 800 220 sleep 0.15 mouseup 1 sleep 1");
    let scene = desk.save("thrown.toml");
    assert_eq!((events(&scene, "grab"), events(&scene, "release")), (1, 1));
    for dt in ["0.001", "0.0003"] {
        let result = desk.replay("thrown.toml", &["--dt", dt]);
        let energy = |key: &str| result["energy"][key].as_f64().unwrap();
        assert!(
            energy("input") > 30.0 && energy("error").abs() < 1e-3 * energy("input"),
            "{}",
            result["energy"]
        );
        assert_eq!(
            result["particles"]["a"]["position"][1], 0.0,
            "a flat scene is dragged in its plane"
        );
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn the_cloth_is_cut_pinned_and_dragged() {
    let mut desk = Desk::open("cloth", None);
    desk.keys("space r");
    let pins = desk.find(VIEW, blue).len();
    desk.hold(&[[265, 440], [500, 430], [700, 450], [875, 440]]);
    desk.wait_for("the red stroke", |desk| desk.find(VIEW, red).len() > 500);
    desk.xdo("mouseup 1");
    desk.keys("p");
    desk.click([560, 330]);
    desk.xdo("mousemove 100 700");
    desk.wait_for("a new blue pin", |desk| desk.find(VIEW, blue).len() > pins + 30);
    desk.keys("g space");
    desk.drag(&[[470, 380], [420, 330], [350, 300]]);
    let scene = desk.save("torn.toml");
    assert_eq!([events(&scene, "cut.eye"), events(&scene, "pin"), events(&scene, "grab")], [1; 3]);
    let result = desk.replay("torn.toml", &[]);
    assert!(result["cloth"]["pieces"].as_u64().unwrap() >= 2, "{}", result["cloth"]);
}

#[test]
#[ignore = "needs Xvfb"]
fn an_edited_file_is_reloaded_and_a_broken_one_leaves_the_last_scene_running() {
    let mut desk = Desk::open("linkage", Some(PENDULUM));
    std::fs::write(desk.path("scene.toml"), PENDULUM.replace("zero_height", "zero_hieght"))
        .unwrap();
    desk.wait_for("the message", |desk| desk.find(NOTES, red).len() > 20);
    let before = desk.find(VIEW, orange);
    desk.wait_for("the pendulum to move on", |desk| desk.find(VIEW, orange) != before);
    std::fs::write(desk.path("scene.toml"), format!("{PENDULUM}dt = 0.002\n")).unwrap();
    desk.wait_for("the message to go", |desk| desk.find(NOTES, red).is_empty());
    assert_eq!(desk.save("reloaded.toml").method().dt, 0.002);
}

#[test]
#[ignore = "needs Xvfb"]
fn random_clicks_drags_keys_and_sizes_crash_no_lab() {
    const KEYS: &str = "space n r R comma plus minus bracketleft bracketright m s Prior Next h v x w d f j k z Z o u a y q t period \
        less greater question g p c b e 1 2 3 4 5 6 7 8 9 Return Up Left Tab ctrl+z ctrl+y Escape Escape Escape";
    let keys: Vec<&str> = KEYS.split(' ').collect();
    let rounds = std::env::var("MONKEY_ROUNDS").map_or(100, |rounds| rounds.parse().unwrap());
    for (seed, name) in LABS.into_iter().enumerate() {
        let mut state = 0x9E37_79B9_7F4A_7C15_u64.wrapping_mul(seed as u64 + rounds);
        let mut below = |limit: usize| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % limit
        };
        let mut desk = Desk::open(name, None);
        for round in 0..rounds {
            // The File menu, at the top left, holds Quit.
            let (from, to) = ([70 + below(1210), below(720)], [below(1280), below(720)]);
            let action = match below(5) {
                0 | 1 => format!("key {}", keys[below(keys.len())]),
                2 => format!("mousemove {} {} sleep 0.05 click {}", from[0], from[1], 1 + below(5)),
                _ => {
                    let button = [1, 1, 1, 2, 3][below(5)];
                    format!(
                        "mousemove {} {} sleep 0.05 mousedown {button} sleep 0.05 mousemove {} {} mouseup {button}",
                        from[0], from[1], to[0], to[1]
                    )
                }
            };
            desk.xdo(&action);
            assert!(desk.is_running(), "{name} ended at round {round}, on {action}");
        }
        for size in ["700 400", "330 260", "210 205", "40 700", "1 1", "1280 720"] {
            desk.xdo(&format!("search --name Constraint windowsize {size} sleep 0.4"));
        }
        // It still answers: the theme changes.
        desk.keys("Escape Escape Escape");
        let corner = |desk: &mut Desk| desk.find([1275, 3, 1277, 5], |[r, ..]| r > 128).len();
        let before = corner(&mut desk);
        desk.keys("t");
        desk.wait_for("the other theme", |desk| corner(desk) != before);
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn an_edited_step_opens_beside_its_ghost_and_a_panic_only_freezes_it() {
    let diff = " // A force of your own goes here, before the constraints answer it.
+assert!(now.time < 0.5);";
    let edited = Edited::new("linkage", diff, true);
    let mut desk = Desk::open_build("linkage", edited.command(), Some(PENDULUM));
    desk.wait_for("the message", |desk| !desk.find(NOTES, red).is_empty());
    desk.keys("space n");
    assert!(String::from_utf8(desk.write("ctrl+e", "frozen.svg")).unwrap().contains("unmodified"));
    desk.keys("r");
    desk.wait_for("the message again", |desk| !desk.find(NOTES, red).is_empty());
    assert!(desk.is_running());
}
