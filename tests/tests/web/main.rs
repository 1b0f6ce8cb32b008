//! The site, in headless browsers. These need `cargo site --quick`, chromedriver and geckodriver, so
//! they are ignored unless `.ci/web` runs them. They leave screenshots in `target/site-screenshots`.

mod browser;
mod canvas;
mod embedded;
mod links;
mod pages;
mod text;
mod work;

use browser::Browser;
use constraint_labs_tests::{json, lab};

/// What the installed lab prints for `LAB COMMAND SCENE FLAGS --json`.
fn native(name: &str, command: &str, scene: &[u8], flags: &[&str]) -> serde_json::Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, scene).unwrap();
    json(&lab(name).arg(command).arg(path).args(flags).arg("--json").output().unwrap())
}

/// The number at the start of a line of the summary.
fn number(browser: &Browser, name: &str) -> f64 {
    let line = browser.summary(name);
    line.split(' ').next().unwrap().parse().unwrap_or_else(|_| panic!("{name} is {line:?}"))
}

fn pause(browser: &Browser) {
    browser.click("#play");
    browser.wait_for("status", "Paused");
}

/// Runs the page's scene to its end, where it must have the energy that `run` ended with.
fn check_final_energy(browser: &Browser, run: &serde_json::Value) {
    browser.click("#to-end");
    browser.wait_for("status", "Paused");
    let (here, there) = (number(browser, "energy now"), run["energy"]["final"].as_f64().unwrap());
    assert!((number(browser, "time") - run["time"].as_f64().unwrap()).abs() < 1e-3);
    assert!(there != run["energy"]["initial"], "the scene must not stand still");
    assert!((here - there).abs() <= 1e-9 * there.abs().min(1.0), "{here} J, natively {there} J");
}

/// Presses "Copy link", and returns what is on the clipboard.
fn copy_link(browser: &Browser) -> String {
    browser.click("#copy-link");
    browser.wait_for("status", "Copied the link.");
    browser.ask("navigator.clipboard.readText()").as_str().unwrap().into()
}

/// Opens these files through the page's file picker.
fn choose(browser: &Browser, files: &[(&str, &[u8])]) {
    let folder = tempfile::tempdir_in(browser.folder.path()).unwrap().keep();
    let written = files.iter().map(|(name, bytes)| {
        std::fs::write(folder.join(name), bytes).unwrap();
        folder.join(name).display().to_string()
    });
    browser.keys("#open", &written.collect::<Vec<_>>().join("\n"));
}
