//! With WebGPU: the same window as on the desktop.

use crate::browser::{Browser, Picture, eventually};
use crate::{check_final_energy, choose, copy_link, native, number, pause};
use constraint_labs_tests::LABS;
use serde_json::json;

/// The middle of the 3D view, and the plots, on the tests' usual screen.
const VIEW: [usize; 4] = [270, 170, 800, 570];
const PLOTS: [usize; 4] = [840, 80, 1200, 560];

/// A short, smooth scene for each lab.
const SMOOTH: [&str; 4] = [
    r#"wire = { x = "sin(u)", y = "0", z = "1 - cos(u)", range = ["-pi", "pi"], closed = true }
       bead = [{ name = "a", u = 1.3 }]"#,
    r#"particle = [{ name = "o", pinned = true }, { name = "a", position = [0.6, 0, -0.5] }]
       spring = [{ between = ["o", "a"], stiffness = 40 }]"#,
    r#"cloth = { particles = [5, 5], origin = [0, 0, 1], i_edge = [1, 0, 0], j_edge = [0, 0.3, -1], mass = 2, model = "springs", stiffness = 100, pins = [[0, 0], [4, 0]] }"#,
    r#"particle = [{ name = "o", pinned = true }, { name = "a", position = [0.6, 0, -0.8] }, { name = "b", position = [0.6, 0, -1.8] }]
       rod = [{ between = ["o", "a"] }, { between = ["a", "b"] }]"#,
];

fn mouse(browser: &Browser, kind: &str, [x, y]: [u32; 2]) {
    let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
    browser.devtools("Input.dispatchMouseEvent", event);
}

fn touch(browser: &Browser, kind: &str, fingers: &[[u32; 2]]) {
    let points: Vec<_> =
        fingers.iter().zip(0..).map(|([x, y], id)| json!({ "x": x, "y": y, "id": id })).collect();
    browser.devtools("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }));
    browser.frames(2);
}

/// Presses a key in the canvas, without scrolling to a button.
fn press(browser: &Browser, keys: &str) {
    browser.keys("#canvas", keys);
}

fn saved_scene(browser: &Browser, name: &str) -> String {
    browser.click("#get-scene");
    String::from_utf8(browser.downloaded(name)).unwrap()
}

fn check_drawn(picture: &Picture) {
    assert!(picture.coloured(VIEW) > 50, "the view is empty");
    assert!(picture.coloured(PLOTS) > 50, "the plots are empty");
}

#[test]
#[ignore = "needs the site and Chromium"]
fn each_lab_takes_a_drag_and_its_link_ends_with_the_native_energy() {
    let browser = Browser::new(true);
    for (lab, smooth) in LABS.into_iter().zip(SMOOTH) {
        browser.go(&browser.site);
        let to = browser.ask(&format!("document.querySelector('main a[href^={lab}]').href"));
        browser.open(to.as_str().unwrap());
        browser.frames(8);
        assert_eq!(browser.text("no-webgpu"), "");
        check_drawn(&browser.screenshot(lab));

        let scene = format!("title = 'Smooth'\nrun = {{ dt = 0.004, duration = 2 }}\n{smooth}");
        choose(&browser, &[("smooth.toml", scene.as_bytes())]);
        browser.wait_for("title", "Smooth");
        // One step at a time, so that the drag is as long on any machine.
        press(&browser, "g r");
        browser.wait_for("status", "Paused at t = 0 s");
        browser.ask("scrollTo(0, 0)");
        mouse(&browser, "mousePressed", [560, 400]);
        press(&browser, "n");
        mouse(&browser, "mouseMoved", [640, 300]);
        press(&browser, "n");
        press(&browser, "n");
        browser.screenshot(&format!("{lab}-dragged"));
        mouse(&browser, "mouseReleased", [640, 300]);
        let dragged = saved_scene(&browser, "smooth.toml");
        assert!(["grab", "target", "release"].iter().all(|key| dragged.contains(key)), "{dragged}");
        assert!(number(&browser, "put in") != 0.0, "{lab}: the drag did no work");

        let plain = copy_link(&browser);
        browser.click("#by-hand");
        let with_drag = copy_link(&browser);
        browser.check_clean();
        browser.open(&with_drag);
        check_final_energy(&browser, &native(lab, "run", dragged.as_bytes(), &[]));
        browser.go(&plain);
        browser.wait_for("status", "Running");
        check_final_energy(&browser, &native(lab, "run", scene.as_bytes(), &[]));
        browser.check_clean();
    }
}

#[test]
#[ignore = "needs the site and Chromium"]
fn on_a_phone_one_finger_drags_and_two_move_the_camera() {
    let browser = Browser::new(true);
    browser.screen(390, 750, true);
    browser.open("linkage.html#scene=simple");
    browser.wait_for("title", "A simple pendulum");
    assert_eq!(browser.ask("document.documentElement.scrollWidth"), 390);
    touch(&browser, "touchStart", &[[200, 300]]);
    touch(&browser, "touchMove", &[[260, 220]]);
    browser.frames(3);
    let held = browser.screenshot("phone");
    assert!(held.coloured([0, 480, 390, 700]) > 50, "the plot is empty");
    touch(&browser, "touchEnd", &[]);
    assert_eq!(browser.ask("scrollY"), 0, "the page moved with the finger");

    press(&browser, " ");
    browser.frames(6);
    let (view, before) = ([0, 190, 300, 400], browser.screenshot("phone-paused"));
    // The first finger stays where it is, so the camera does not turn.
    touch(&browser, "touchStart", &[[150, 300], [200, 300]]);
    touch(&browser, "touchMove", &[[150, 300], [230, 300]]);
    touch(&browser, "touchEnd", &[]);
    assert!(browser.screenshot("phone-pinched").changed(&before, view) > 1500);

    touch(&browser, "touchStart", &[[200, 680]]);
    touch(&browser, "touchMove", &[[200, 520]]);
    touch(&browser, "touchEnd", &[]);
    let scrolled = browser.screenshot("phone-scrolled").changed(&before, [0, 490, 370, 700]);
    assert!(scrolled > 5000, "a finger scrolls the plots");

    let scene = saved_scene(&browser, "simple.toml");
    assert!(scene.contains("grab = \"a\"") && scene.contains("release"), "{scene}");
    browser.check_clean();
}

#[test]
#[ignore = "needs the site and Chromium"]
fn the_windows_own_keys_compare_sweep_and_export() {
    let browser = Browser::new(true);
    browser.open("springs.html");
    let scene = format!("title = 'Short'\nrun = {{ dt = 0.02, duration = 1 }}\n{}", SMOOTH[1]);
    choose(&browser, &[("short.toml", scene.as_bytes())]);
    browser.wait_for("title", "Short");
    press(&browser, "v");
    browser.frames(3);
    press(&browser, "verlet");
    press(&browser, "\u{e007}");
    browser.wait_for("summary", "beside it, verlet");
    press(&browser, "xh");
    browser.wait_for("summary", "beside it, dt 0.0025 s");
    pause(&browser);

    // Ctrl+E, a new name over the one offered, and Enter.
    press(&browser, "\u{e009}e");
    press(&browser, "mine.svg");
    press(&browser, "\u{e007}");
    assert!(String::from_utf8(browser.downloaded("mine.svg")).unwrap().contains("dt 0.0025 s"));

    browser.ask("scrollTo(0, 0)");
    press(&browser, "w");
    browser.frames(4);
    let (chart, form) = ([170, 380, 1030, 680], browser.screenshot("sweep-form"));
    press(&browser, "\u{e007}");
    let drawn = || (browser.screenshot("sweep").changed(&form, chart) > 50_000).then_some(());
    eventually(drawn).expect("the sweep's results are shown");
    // "Save the report…"
    mouse(&browser, "mousePressed", [290, 238]);
    mouse(&browser, "mouseReleased", [290, 238]);
    browser.frames(4);
    press(&browser, "\u{e007}");
    assert!(browser.downloaded("short-report.zip").starts_with(b"PK"));
    browser.check_clean();
}

#[test]
#[ignore = "needs the site and Chromium"]
fn the_run_goes_on_when_the_graphics_device_is_lost() {
    let browser = Browser::new(true);
    let keep = "const ask = GPUAdapter.prototype.requestDevice; \
        GPUAdapter.prototype.requestDevice = async function (wishes) { \
        return window.device = await ask.call(this, wishes) }";
    browser.devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": keep }));
    browser.open("bead.html#scene=hoop");
    browser.ask("device.destroy()");
    browser.wait_for("no-webgpu", "took the graphics device away");
    let time = number(&browser, "time");
    eventually(|| (number(&browser, "time") > time).then_some(())).expect("time goes on");
}
