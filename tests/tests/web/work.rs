//! On the site, nothing typed or set is lost, every action gets a reply, and a run can be handed in.

use crate::browser::{Browser, Kind, Picture, eventually};
use crate::{choose, copy_link, pause};
use constraint_labs_tests::PENDULUM;

fn value(browser: &Browser, id: &str) -> String {
    browser.ask(&format!("document.getElementById('{id}').value")).as_str().unwrap().into()
}

fn download(browser: &Browser, button: &str, name: &str) -> String {
    browser.click(button);
    String::from_utf8(browser.downloaded(name)).unwrap()
}

/// With no GPU a frame takes many seconds, so this waits for one frame at a time.
fn record(browser: &Browser, button: &str, name: &str) -> Vec<u8> {
    browser.click(button);
    let shown = || (browser.text("status"), browser.text("summary"));
    let mut last = shown();
    while last.0.starts_with("Recording") {
        last = eventually(|| Some(shown()).filter(|now| *now != last)).expect("the next frame");
    }
    browser.downloaded(name)
}

#[track_caller]
fn wait_for_text(browser: &Browser, words: &str) {
    eventually(|| value(browser, "text").contains(words).then_some(())).expect(words);
}

fn asks_before_leaving(browser: &Browser) -> bool {
    browser.frames(2);
    browser.ask("!dispatchEvent(new Event('beforeunload', { cancelable: true }))") == true
}

#[test]
#[ignore = "needs the site and Chromium"]
fn the_editor_follows_the_scene_numbers_its_lines_and_keeps_what_is_typed() {
    let browser = Browser::new(Kind::NoGraphics);
    browser.open("linkage.html#scene=simple");
    browser.click("#editor summary");
    wait_for_text(&browser, "A simple pendulum");
    browser.click("#scene [value=double]");
    browser.submit("#dt", "0.004");
    wait_for_text(&browser, "A double pendulum");
    wait_for_text(&browser, "dt = 0.004");
    let lines = value(&browser, "text").split('\n').count();
    assert!(
        browser
            .ask("document.getElementById('lines').textContent")
            .as_str()
            .unwrap()
            .ends_with(&format!("\n{lines}\n"))
    );
    browser.ask("document.getElementById('text').scrollIntoView()");
    browser.screenshot("editor");

    browser.fill("#text", "title = 'Half done'\nparticle = [{ mass = ");
    assert_eq!(
        download(&browser, "#get-scene", "double.toml"),
        "title = 'Half done'\nparticle = [{ mass = "
    );
    browser.wait_for("fault", "double.toml:2");
    assert!(asks_before_leaving(&browser));
    browser.fill("#text", "title = 'Done'\nparticle = [{ mass = 2 }]");
    assert!(download(&browser, "#get-scene", "double.toml").contains("title = 'Done'"));
    browser.wait_for("title", "Done");
    browser.click("#undo");
    wait_for_text(&browser, "dt = 0.004");

    // Typed text outlasts a change of scene, and does not replace that unasked.
    browser.fill("#text", "title = 'Kept'\nparticle = [{}]");
    browser.click("#redo");
    browser.wait_for("title", "Done");
    browser.ask("window.confirm = () => false");
    browser.click("#copy-link");
    browser.wait_for("fault", "the typed text and the scene differ");
    browser.ask("window.confirm = () => true");
    let link = copy_link(&browser);
    browser.wait_for("title", "Kept");
    assert!(link.ends_with(browser.ask("location.hash").as_str().unwrap()));
    assert_ne!(browser.ask("location.hash"), "");
    browser.check_clean();
}

#[test]
#[ignore = "needs the site and Chromium"]
fn leaving_asks_about_parameters_and_a_link_has_what_is_still_being_typed() {
    let browser = Browser::new(Kind::WebGl2);
    browser.open("linkage.html#scene=simple");
    assert!(!asks_before_leaving(&browser));
    browser.click("#halves");
    assert!(asks_before_leaving(&browser));
    browser.fill("#dt", "0.004");
    let link = copy_link(&browser);
    assert!(!asks_before_leaving(&browser), "the address holds them");
    browser.open(&link);
    browser.wait_for("summary", "dt = 0.004 s");
    browser.wait_for("summary", "beside it, dt 0.000125 s");

    // The same in dt's field on the canvas.
    browser.ask("scrollTo(0, 0)");
    browser.mouse([180, 99], &["pointerDown"]);
    browser.mouse([180, 99], &["pointerUp"]);
    browser.frames(3);
    browser.keys(":focus", "0.008");
    browser.screenshot("typing");
    browser.open(&copy_link(&browser));
    browser.wait_for("summary", "dt = 0.008 s");
    browser.check_clean();
}

#[test]
#[ignore = "needs the site and Chromium"]
fn the_page_opens_its_own_archive_and_names_a_report_after_its_scene() {
    let browser = Browser::new(Kind::NoGraphics);
    browser.open("bead.html");
    let scene = b"title = 'Track'\nwire.file = 'track.csv'\nbead = [{}]\nrun.duration = 0.1";
    choose(&browser, &[("hoop dt 0.001.toml", scene), ("track.csv", b"x,z\n0,1\n1,0\n2,0.5\n")]);
    browser.wait_for("title", "Track");
    browser.click("#get-scene");
    let archive = browser.downloaded("hoop dt 0.001.zip");
    browser.submit("#steps", "0.01, 1");
    assert!(!browser.wait_for("fault", "a longer duration").contains("--"));
    browser.submit("#tolerance", "some");
    assert!(!browser.wait_for("fault", "some").contains("--"));
    browser.submit("#tolerance", "1%");
    eventually(|| {
        (browser.ask("document.getElementById('get-report').hidden") == false).then_some(())
    })
    .unwrap();
    choose(&browser, &[("other.toml", PENDULUM.as_bytes())]);
    browser.wait_for("title", "other");
    browser.click("#undo");
    browser.click("#get-scene");
    assert_eq!(browser.downloaded("hoop dt 0.001.zip").len(), archive.len());
    browser.click("#scene [value=hills]");
    browser.click("#get-report");
    assert!(browser.downloaded("hoop dt 0.001-report.zip").starts_with(b"PK"));
    browser.submit("#tolerance", "1%");
    assert!(!browser.wait_for("findings", "losses").contains("--"));

    choose(&browser, &[("cut short.zip", &archive[..archive.len() / 2])]);
    browser.wait_for("fault", "cannot be read");
    choose(&browser, &[("saved.zip", &archive)]);
    browser.wait_for("title", "Track");
    browser.check_clean();
}

#[test]
#[ignore = "needs the site and Chromium"]
fn every_action_by_hand_gets_a_reply_and_a_divergence_is_in_sight() {
    let browser = Browser::new(Kind::NoGraphics);
    browser.open("linkage.html#scene=simple");
    pause(&browser);
    browser.click("#reset");
    for (button, reply) in [
        ("pin", "Pinned a."),
        ("pin", "pinned already"),
        ("unpin", "Freed a."),
        ("release", "Nothing is being pulled"),
    ] {
        browser.click(&format!("#{button}"));
        browser.wait_for("status", reply);
    }
    browser.fill("#cut-from", "0.5, 0, 2");
    for (to, reply) in [("0.5, 0, 1", "crossed nothing"), ("0.5, 0, -1", "Cut 1 of 1 ")] {
        browser.submit("#cut-to", to);
        browser.wait_for("status", reply);
    }
    let is_in_sight = |id: &str| {
        let top = browser.ask(&format!(
            "document.getElementById('{id}').getBoundingClientRect().top / innerHeight"
        ));
        (0.0..1.0).contains(&top.as_f64().unwrap())
    };
    browser.ask("scrollTo(0, 1e4)");
    assert!(is_in_sight("status"));
    browser.click("#reset");
    browser.submit("#dt", "0.5");
    browser.click("#to-end");
    browser.wait_for("fault", "Diverged at");
    browser.ask("scrollTo(0, 1e4)");
    assert!(is_in_sight("fault"));
    browser.check_clean();
}

#[test]
#[ignore = "needs the site and Chromium"]
fn a_run_is_recorded_as_a_gif_as_frames_and_as_a_picture() {
    for kind in [Kind::WebGpu, Kind::WebGl2] {
        let browser = Browser::new(kind);
        browser.open("linkage.html");
        choose(&browser, &[("swing.toml", PENDULUM.replace("= 0.1", "= 0.12").as_bytes())]);
        browser.wait_for("title", "swing");
        browser.click("#to-end");
        browser.wait_for("status", "Paused at t = 0.12 s");
        let gif = record(&browser, "#get-gif", "swing.gif");
        let frames = gif::DecodeOptions::new().read_info(&gif[..]).unwrap().into_iter();
        assert_eq!(frames.map(|frame| frame.unwrap().delay).collect::<Vec<_>>(), [4; 3]);
        let archive = record(&browser, "#get-frames", "swing-frames.zip");
        assert!(archive.windows(15).any(|name| name == b"frame-00002.png"));
        browser.click("#get-picture");
        let picture = Picture::of(&browser.downloaded("swing-view.png"));
        assert!(picture.coloured([100, 150, 1400, 900]) > 500, "{kind:?}");
        browser.wait_for("status", "Paused at t = 0.12 s");
        browser.check_clean();
    }
}
