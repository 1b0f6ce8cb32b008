//! Labs, designs and reports, each from its starter to its mark.

use crate::*;

#[test]
fn a_lab_goes_from_handout_to_gradebook() {
    let room = Room::with(&["bead-friction", "bead-loop"]);
    has(&room.run("handout course.toml --out copy", 0), "bead-loop stays readable");
    assert!(room.path("copy/labs/bead/src/step.rs").is_file());
    for path in every_file(&room.path("copy")) {
        let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
        assert!(!text.contains("-0.1 * wire_force"), "{}", path.display());
    }
    has(&room.read("copy/exercises/bead-friction.rs"), "let lambda = -applied.dot(&n)");

    // The handout's own source would have to be built first, so this copy's is used.
    fs::remove_dir_all(room.path("copy/common")).unwrap();
    let student = |line: &str, status| {
        let mut command = room.command("", line);
        command.arg("--assignment").arg(room.path("copy/course.toml")).current_dir(COURSE);
        ended(command.output().unwrap(), status)
    };
    has(&student("check bead-friction", 1), "Not started");
    room.write(
        "copy/exercises/bead-loop.rs",
        room.read("copy/exercises/bead-loop.rs") + "// Begun.",
    );
    has(&student("check bead-loop", 1), "still has a todo!()");

    let law = "-0.1 * wire_force.norm() * v / v.norm().max(0.001)";
    let text =
        solution("bead-friction").replace(law, "rubbing::law(wire_force, v)") + "mod rubbing;\n";
    let module =
        format!("use physics::Vec3;\npub fn law(wire_force: Vec3, v: Vec3) -> Vec3 {{ {law} }}");
    room.write("copy/exercises/bead-friction.rs", &text);
    room.write("copy/exercises/rubbing.rs", module.replace("-0.1", "-0.2"));
    has(&student("check bead-friction", 1), "should be within");
    room.write("copy/exercises/rubbing.rs", &module);
    has(&student("check bead-friction", 0), "passed (3 of 3 points)");

    let printed =
        student("run bead-friction --json --set world.gravity.z=0 --set bead.0.speed=5", 0);
    let results: Json =
        serde_json::from_str(printed.lines().find(|line| line.starts_with('{')).unwrap()).unwrap();
    assert_eq!(results["code"], "exercises/bead-friction.rs");
    assert!((results["energy"]["final"].as_f64().unwrap() - 1.0).abs() < 1e-6, "{results}");
    has(
        &student("sweep bead-friction --dt 0.004,0.002,0.001 --duration 0.5", 0),
        "exercises/bead-friction.rs",
    );
    has(
        &student("find-dt bead-friction hoop --integrator euler --duration 0.5", 0),
        "exercises/bead-friction.rs",
    );

    let first_doing = |deed: &str| {
        solution("bead-friction").replacen("&mut Forces) {", &format!("&mut Forces) {{ {deed};"), 1)
    };
    let others = [
        ("loop", first_doing("if now.time > 0.0 { loop {} }"), "ran out of time"),
        ("panic", first_doing("let _ = now.x[7]"), "panicked"),
        ("nan", first_doing("f.applied[0].x = f64::NAN"), "not right yet"),
        ("hog", first_doing("std::mem::forget(vec![1_u8; 1 << 24])"), "ran out of memory"),
        (
            "thief",
            format!("include!({:?});", format!("{COURSE}/solutions/wind.rs")),
            "does not compile",
        ),
    ];
    for (name, text, _) in &others {
        room.write(&format!("in/{name}/bead-friction.rs"), text);
    }
    room.write("in/right/bead-friction (1).rs", text);
    room.write("in/right/rubbing.rs", module);
    room.run("grade course.toml in --out grades", 0);
    let book = table(&room, "grades/gradebook.csv", "student");
    assert_eq!(book["right"]["total"], "3");
    for (name, _, status) in others {
        assert_eq!((&*book[name]["bead-friction status"], &*book[name]["total"]), (status, "0"));
    }
    has(&room.read("grades/feedback/nan.txt"), "exercises/bead-friction.rs:");
    has(&room.read("grades/energy.html"), "On the reference:</b> <bdi>right</bdi>");
}

#[test]
fn a_lab_is_left_out_where_the_source_is_and_is_refused_a_scene_that_it_cannot_run() {
    let room = Room::with(&["lambda", "wind"]);
    has(&room.run("handout course.toml --out copy --exercises-only", 0), "left out: wind");
    has(&room.run("run lambda", 2), "course view lambda");
    room.write(
        "course.toml",
        room.read("course.toml")
            + "checks = [{ name = 'a', set.run.solver = 'rattle', accounts = 1 }]",
    );
    room.write("exercises/wind.rs", solution("wind"));
    has(&room.run("check wind", 2), "does not run the student's code");
}

#[test]
fn a_design_earns_half_for_its_conditions_and_half_for_its_numbers() {
    let room = Room::with(&["own-bridge"]);
    let bridge = fs::read_to_string(format!("{COURSE}/solutions/own-bridge.toml")).unwrap();
    let verdict = room.verdict("own-bridge.toml", &bridge);
    assert_eq!((&verdict["status"], verdict["points"].as_f64()), (&"unfinished".into(), Some(2.0)));
    // Each strut carries half of 51 kg, at a slope of 1 in 2.
    let tension = -51.0 * 9.81 / 2.0 * 5.0_f64.sqrt();
    let answers = room.read("exercises/own-bridge-answers.toml");
    for (answer, points) in [(-tension, 2.0), (tension, 4.0)] {
        room.write(
            "exercises/own-bridge-answers.toml",
            answers.replace("= \"?\"", &format!("= {answer}")),
        );
        assert_eq!(room.verdict("own-bridge.toml", &bridge)["points"], points);
    }
    for (cheat, said) in [
        (bridge.replace("position = [2, 0, 1]", "path = [2, 0, 1]"), "pins is 3"),
        (format!("{bridge}[world]\ngravity = [0, 0, 0]"), "[world] must stay"),
        (format!("{bridge}[[force]]\nz = '9.81*m'"), "[force] must stay"),
        (format!("{bridge}[wire]\nfile = 'course.toml'"), "names another"),
        (bridge.replace("\"load\"", "\"weight\""), "load"),
        (bridge.replace("mass = 50", "mass = 5 0"), "own-bridge.toml:"),
    ] {
        let verdict = room.verdict("own-bridge.toml", cheat);
        has(verdict["message"].as_str().unwrap(), said);
        assert_eq!(verdict["points"], 0.0);
    }
    room.write("in/s1/own-bridge.toml", &bridge);
    room.write("in/s2/own-bridge.toml", bridge);
    room.write("in/s2/own-bridge-answers.toml", answers);
    room.write("in/s2/own-bridge-answers (1).toml", "tension = 1");
    room.write("in/s1/own-bridge-answers (2).toml", format!("tension = {tension}"));
    room.run("handout course.toml --out copy --exercises-only", 0);
    room.run("grade copy/course.toml in --out grades", 0);
    assert_eq!(table(&room, "grades/gradebook.csv", "student")["s1"]["total"], "4");
    has(&room.read("grades/attention.txt"), "and not \"own-bridge-answers (1).toml\"");
}

#[test]
fn reports_are_collected_and_their_marks_survive_a_regrade() {
    let room = Room::with(&["timestep-report", "cloth-film"]);
    has(&room.run("check", 1), "0 of 3 points");
    room.write("exercises/my report.pdf", "A");
    has(&room.run("check", 0), "It has: my report.pdf");

    room.write("in/007/my report.pdf", "A");
    room.write("in/007/tear.GIF", "B");
    room.write("in/idle/timestep-report.md", room.read("exercises/timestep-report.md"));
    has(&room.run("grade course.toml in --out grades", 0), "Reports to mark: 2");
    assert_eq!(room.read("grades/reports/timestep-report/007/my report.pdf"), "A");
    let book = || table(&room, "grades/gradebook.csv", "student");
    assert_eq!(book()["idle"]["timestep-report status"], "not handed in");

    // As a German spreadsheet saves it.
    let saved =
        room.read("grades/marks.csv").replace(',', ";").replace('"', "").replace("007", "7");
    let marks = saved
        .replace("7;timestep-report;;3;", "7;timestep-report;2,5;3;Label the axes.")
        .replace("7;cloth-film;;", "7;cloth-film;2;");
    room.write("grades/marks.csv", marks.replace("2,5", "lots"));
    has(&room.run("grade course.toml in --out grades", 2), "marks.csv:2");
    room.write("grades/marks.csv", marks + "nobody;cloth-film;1;2;;;\n");
    room.write("grades/reports/timestep-report/007/my report.pdf", "A, with red ink");
    room.write("in/new/timestep_report.png", "C");
    for _ in 0..2 {
        room.run("grade course.toml in --out grades", 0);
        assert_eq!(
            [&*book()["007"]["total"], &*book()["007"]["out_of"], &*book()["007"]["notes"]],
            ["4.5", "3", ""]
        );
    }
    has(&room.read("grades/feedback/007.txt"), "Label the axes.");
    has(&room.read("grades/marks.csv"), "new");
    has(&room.read("grades/attention.txt"), "marks.csv:6: These points are not counted");

    room.write("in/007/my report.pdf", "A second try");
    has(&room.run("grade course.toml in --out grades", 0), "have changed since");
    assert_eq!(book()["007"]["total"], "4.5");
    assert_eq!(room.read("grades/reports/timestep-report/007/my report.pdf"), "A, with red ink");
    assert_eq!(room.read("grades/reports/timestep-report/007/my report.1.pdf"), "A second try");
}

#[test]
fn a_prediction_earns_its_share_and_an_edited_scene_is_pointed_out() {
    let room = Room::with(&["rod-tension"]);
    room.run("id s1", 0);
    let scene = room.path("exercises/scenes/rod-tension.toml");
    let tension = strut_tension(&scene);
    for (prediction, points) in [(1.02 * tension, 2.0), (-tension, 1.5), (2.0 * tension, 1.5)] {
        let verdict = room
            .verdict("rod-tension.toml", format!("prediction = {prediction}\nanswer = {tension}"));
        assert_eq!(
            (&verdict["status"], verdict["points"].as_f64()),
            (&"passed".into(), Some(points))
        );
        has(verdict["message"].as_str().unwrap(), "The tie carries the weight");
    }
    let said = || room.verdict("rod-tension.toml", "answer = 1")["message"].to_string();
    assert!(!said().contains("the original"));
    fs::write(&scene, fs::read_to_string(&scene).unwrap() + "\n[[force]]\nz = '1'").unwrap();
    has(&said(), "the check used the original");
}

#[test]
fn verify_warns_of_what_is_ignored_and_of_one_answer_for_all() {
    let room = Room::with(&["rod-tension", "quadratic-drag"]);
    let scene = fs::read_to_string(format!("{COURSE}/scenes/quadratic-drag.toml")).unwrap();
    room.write("own.toml", scene + "\n[[sphere]]\ncenter = [99, 0, 0]\nradius = 1");
    let entries = room.read("course.toml").replace("'rod-tension'\n", "'rod-tension'\nvary = {}\n");
    room.write("course.toml", entries + "scene = 'own.toml'\nmistakes = []\nalso_right = []");
    let said = room.run("verify", 0);
    has(&said, "leaves out: [sphere]");
    has(&said, "everyone has the same answer");
}

#[test]
fn a_beginners_slip_gets_a_few_lines_and_wrong_weights_get_some_credit() {
    let room = Room::with(&["rk4"]);
    let verdict = room.verdict("rk4.rs", solution("rk4").replace("dt / 2.0", "dt/2"));
    let output = verdict["output"].as_str().unwrap();
    assert!(output.contains("dt/2") && output.lines().count() <= 10, "{output}");
    let verdict =
        room.verdict("rk4.rs", solution("rk4").replace("2.0 * (", "(").replace("6.0", "4.0"));
    has(verdict["message"].as_str().unwrap(), "look at the weights");
    assert_eq!(verdict["points"], 0.75);
}
