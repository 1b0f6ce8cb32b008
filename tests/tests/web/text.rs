//! Without WebGPU: the HTML controls, which are also what a screen reader gets.

use crate::browser::{Browser, Kind, Picture, eventually};
use crate::{check_final_energy, choose, copy_link, native, number, pause};
use constraint_labs_tests::{LABS, lab, root};
use serde_json::json;

fn built_in(lab: &str, name: &str) -> Vec<u8> {
    std::fs::read(root().join(format!("labs/{lab}/scenes/{name}.toml"))).unwrap()
}

fn wait_for_plot(browser: &Browser) {
    let drawn =
        || (browser.ask("document.getElementById('plot').naturalWidth > 0") == true).then_some(());
    eventually(drawn).expect("the plot is drawn");
}

#[test]
#[ignore = "needs the site and Chromium"]
fn with_no_graphics_each_lab_says_so_and_runs_with_its_plot() {
    let browser = Browser::new(Kind::NoGraphics);
    for lab in LABS {
        browser.screen(1200, 760, false);
        browser.open(&format!("{lab}.html"));
        browser.wait_for("no-view", "neither WebGPU nor WebGL2");
        eventually(|| (number(&browser, "time") > 0.0).then_some(())).expect("the scene runs");
        pause(&browser);
        wait_for_plot(&browser);
        assert!(browser.screenshot(&format!("{lab}-no-view")).coloured([0, 200, 600, 760]) > 100);
        browser.screen(360, 750, true);
        assert_eq!(browser.ask("document.documentElement.scrollWidth"), 360);
        browser.screenshot(&format!("{lab}-no-view-phone"));
        browser.check_clean();
    }
}

#[test]
#[ignore = "needs the site and Chromium"]
fn downloads_are_the_native_builds_files() {
    let browser = Browser::new(Kind::NoGraphics);
    browser.open("springs.html#scene=oscillator");
    browser.wait_for("title", "One oscillator");
    check_final_energy(
        &browser,
        &native("springs", "run", &built_in("springs", "oscillator"), &[]),
    );
    let path = browser.folder.path().join("native.csv");
    assert!(lab("springs").args(["run", "oscillator", "--csv"]).arg(&path).output().is_ok());
    browser.click("#get-csv");
    let ours = String::from_utf8(browser.downloaded("oscillator.csv")).unwrap();
    let theirs = std::fs::read_to_string(path).unwrap();
    let rows = |csv: &str| {
        csv.lines().filter(|row| !row.starts_with('#')).map(String::from).collect::<Vec<_>>()
    };
    assert!(rows(&ours).len() > 2000 && rows(&ours) == rows(&theirs), "{ours:.600}\n{theirs:.600}");
    browser.click("#get-svg");
    assert!(String::from_utf8(browser.downloaded("oscillator.svg")).unwrap().contains("kinetic"));
    browser.click("#get-png");
    assert!(Picture::of(&browser.downloaded("oscillator.png")).coloured([0, 0, 800, 500]) > 500);
    browser.check_clean();
}

#[test]
#[ignore = "needs the site and Chromium"]
fn the_text_controls_change_the_run_and_a_link_keeps_the_changes() {
    let browser = Browser::new(Kind::NoGraphics);
    browser.open("linkage.html");
    browser.click("#scene [value=simple]");
    browser.wait_for("title", "A simple pendulum");
    assert_eq!(browser.ask("location.hash"), "#scene=simple");
    browser.submit("#dt", "1/128");
    browser.click("#solver [value=rattle]");
    browser.click("#key [value='world.drag']");
    browser.submit("#value", "0.25");
    browser.wait_for("status", "world.drag is 0.25");
    browser.submit("#value", "<b>much</b>");
    browser.wait_for("fault", "<b>much</b>");
    browser.submit("#target", "0, 0, 1");
    eventually(|| (number(&browser, "put in") != 0.0).then_some(())).expect("the pull does work");

    browser.open(&copy_link(&browser));
    let flags = ["--dt", "0.0078125", "--solver", "rattle", "--set", "world.drag=0.25"];
    check_final_energy(&browser, &native("linkage", "run", &built_in("linkage", "simple"), &flags));

    browser.click("#editor summary");
    browser.fill("#text", "title = 'Typed'\nparticle = [{ mass = -1 }]");
    browser.click("#text-form button");
    browser.wait_for("fault", "mass");
    browser.fill("#text", "title = 'Typed'\nparticle = [{ mass = 2 }]");
    browser.click("#text-form button");
    browser.wait_for("title", "Typed");
    // What was typed is not thrown away unasked.
    browser.ask("window.confirm = () => { window.asked = true; return false }");
    browser.click("#scene [value=double]");
    assert_eq!((browser.ask("window.asked"), browser.text("title")), (json!(true), "Typed".into()));
    browser.check_clean();
}

#[test]
#[ignore = "needs the site and Chromium"]
fn a_cloth_is_cut_and_a_divergence_is_explained_in_words() {
    let browser = Browser::new(Kind::NoGraphics);
    browser.open("cloth.html");
    let sheet = "title = 'Sheet'\nrun = { dt = 0.01, solver = 'xpbd' }\n\
        cloth = { particles = [4, 4], origin = [0, 0, 1], i_edge = [1, 0, 0], j_edge = [0, 0, -1], \
        pins = [[0, 0], [3, 0]] }";
    choose(&browser, &[("sheet.toml", sheet.as_bytes())]);
    browser.wait_for("title", "Sheet");
    browser.wait_for("summary", "in 1 piece");
    browser.fill("#cut-from", "0.5, 0, 2");
    browser.submit("#cut-to", "0.5, 0, -5");
    browser.wait_for("summary", "in 2 pieces");

    let unstable = root().join("tests/reference/scenes/just-unstable.toml");
    for kind in ["dragEnter", "dragOver", "drop"] {
        let data = json!({ "items": [], "files": [unstable], "dragOperationsMask": 1 });
        let event = json!({ "type": kind, "x": 300, "y": 300, "data": data });
        browser.devtools("Input.dispatchDragEvent", event);
    }
    eventually(|| browser.summary("links").is_empty().then_some(())).expect("a dropped file opens");
    browser.click("#to-end");
    browser.wait_for("fault", "Try dt = ");
    browser.check_clean();
}

#[test]
#[ignore = "needs the site and Chromium"]
fn studies_leave_the_page_answering_and_agree_with_the_native_build() {
    let browser = Browser::new(Kind::NoGraphics);
    browser.open("springs.html#scene=oscillator");
    pause(&browser);
    // Hours of work. Each later command is answered only if the page is not frozen.
    browser.submit("#steps", "2e-7, 1e-7");
    browser.click("#reset");
    browser.click("#step");
    browser.wait_for("status", "Paused at t = 0.005 s");
    assert_eq!(browser.text("findings"), "Working.");
    browser.click("#stop");

    let scene = built_in("springs", "oscillator");
    browser.click("#integrator [value=verlet]");
    browser.submit("#tolerance", "1%");
    let dt = native("springs", "find-dt", &scene, &["--integrator", "verlet"])["dt"].to_string();
    browser.wait_for("findings", &dt);

    browser.submit("#steps", "0.02, 0.01, 0.005");
    browser.wait_for("findings", "order");
    assert_eq!(browser.ask("document.querySelectorAll('#results tr').length"), 4);
    browser.click("#get-report");
    let archive = browser.folder.path().join("report.zip");
    std::fs::write(&archive, browser.downloaded("oscillator-report.zip")).unwrap();
    browser.screenshot("study");
    let unzip = std::process::Command::new("unzip").arg("-p").arg(archive).output();
    let unpacked = unzip.expect("unzip is on PATH");
    assert!(unpacked.status.success(), "{}", constraint_labs_tests::stderr(&unpacked));
    assert!(constraint_labs_tests::stdout(&unpacked).contains("<h2>Runs</h2>"));
    browser.check_clean();
}

#[test]
#[ignore = "needs the site and Chromium"]
fn a_screen_reader_finds_every_control_named() {
    let browser = Browser::new(Kind::WebGpu);
    browser.open("bead.html#scene=hoop");
    pause(&browser);
    browser.click("#editor summary");
    let tree = browser.devtools("Accessibility.getFullAXTree", json!({}));
    let nodes = tree["nodes"].as_array().unwrap().iter().filter(|node| node["ignored"] == false);
    let word =
        |value: &serde_json::Value| value["value"].as_str().unwrap_or_default().trim().to_string();
    let nodes: Vec<_> = nodes.map(|node| (word(&node["role"]), word(&node["name"]))).collect();
    let controls = ["button", "textbox", "combobox", "checkbox", "link", "application", "image"];
    for (role, name) in nodes.iter().filter(|node| controls.contains(&&*node.0)) {
        assert!(!name.is_empty(), "a {role} has no name");
    }
    for (role, name) in [
        ("heading", "A hoop"),
        ("button", "Play"),
        ("textbox", "dt (s)"),
        ("combobox", "Integrator"),
        ("button", "Find dt"),
        ("term", "numerical error"),
        ("status", ""),
    ] {
        assert!(nodes.contains(&(role.into(), name.into())), "no {role} {name:?} in {nodes:?}");
    }
    // The canvas is no trap for the keyboard.
    browser.keys("#canvas", "\u{e004}");
    assert_eq!(browser.ask("document.activeElement.id"), "copy-link");
}

/// A page has no threads, disk or system clock, and code that asks for one panics only when it runs.
#[test]
#[ignore = "needs the site and Chromium"]
fn every_built_in_scene_takes_a_step_and_fits_in_a_link() {
    let browser = Browser::new(Kind::NoGraphics);
    let visit = "(async () => {
        const [$, failed] = [id => document.getElementById(id), []];
        const frame = () => new Promise(requestAnimationFrame);
        for (const { value } of [...$('scene').options].filter(option => option.value)) {
            $('scene').value = value;
            $('scene').dispatchEvent(new Event('change', { bubbles: true }));
            $('step').click();
            $('copy-link').click();
            await frame();
            await frame();
            if ($('fault').textContent || $('summary').children[3].textContent == '0 s') {
                failed.push(value + ': ' + $('fault').textContent);
            }
        }
        return failed;
    })()";
    browser.post("/timeouts", json!({ "script": 200_000 }));
    for lab in LABS {
        browser.open(&format!("{lab}.html"));
        assert_eq!(browser.ask(visit), json!([]), "{lab}");
        browser.check_clean();
    }
}
