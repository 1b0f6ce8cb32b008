//! An instructor's own exercise, and Gradescope.

use crate::*;

/// Writes the example in the instructor's guide, each of whose blocks follows its file's name.
fn example_from_the_guide() -> Room {
    let (room, guide) =
        (Room::empty(), fs::read_to_string(format!("{COURSE}/../../docs/instructors.md")).unwrap());
    let guide = guide.replace("\r\n", "\n");
    for name in [
        "course.toml",
        "starters/magnet.rs",
        "solutions/magnet.rs",
        "checks/magnet.rs",
        "scenes/magnet.toml",
    ] {
        let block =
            guide.split(&format!("`{name}`:\n\n```")).nth(1).unwrap().split("```").next().unwrap();
        room.write(name, block.split_once('\n').unwrap().1);
    }
    room
}

#[test]
fn verify_accepts_the_guides_exercise_and_finds_each_kind_of_fault() {
    let room = example_from_the_guide();
    has(&room.run("verify", 0), "1 of 1 exercises are sound");

    let (entry, right) = (room.read("course.toml"), room.read("solutions/magnet.rs"));
    room.write("starters/magnet.rs", &right);
    room.write("course.toml", entry.replace("sign is flipped", "something else") + "ghost = 'lab'\nalso_right = [{ replace = 'charge *', with = '' }, { replace = 'absent', with = '' }]");
    let text = room.run("verify", 1);
    for fault in [
        "the starter should",
        "should be told \"something else\"",
        "should pass",
        "no `absent`",
        "strays",
    ] {
        has(&text, fault);
    }
    room.write("solutions/magnet.rs", right.replace("charge *", ""));
    has(&room.run("verify", 1), "the solution should pass");

    // A broken check stops the grading, and costs no student their points.
    room.write("checks/magnet.rs", "pub const PARTS");
    room.write("in/one/magnet.rs", right);
    has(&room.run("grade course.toml in --out grades", 2), "does not compile with its starter");
}

#[test]
fn verify_accepts_the_guides_lab() {
    let guide = fs::read_to_string(format!("{COURSE}/../../docs/instructors.md")).unwrap();
    let section = guide.split("## A lab of your own").nth(1).unwrap();
    let blocks =
        section.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1);
    let [entry, starter, force, scene, ..] = Vec::from_iter(blocks)[..] else { panic!() };
    let step = fs::read_to_string(format!("{COURSE}/../springs/src/step.rs")).unwrap();
    let room = Room::empty();
    room.write("course.toml", entry);
    room.write("starters/charged.rs", starter);
    room.write("solutions/charged.rs", step.replace("// A force", &format!("{force}// A force")));
    room.write("scenes/charged.toml", scene);
    let mut verify = room.command("", "verify --assignment");
    let said = ended(verify.arg(room.path("course.toml")).current_dir(COURSE).output().unwrap(), 0);
    has(&said, "1 of 1 exercises are sound");
}

#[test]
fn a_handout_can_hold_back_the_labs_and_carries_a_scenes_files() {
    let room = Room::with(&["lambda"]);
    room.write(
        "course.toml",
        room.read("course.toml") + "points = 7\nhints = []\nscene = 'track.toml'",
    );
    room.write("track.toml", "wire.file = 'wires/w.csv'\n[[bead]]\nname = 'a'\nu = 0.5");
    room.write("wires/w.csv", "x,z\n0,1\n1,0\n2,1");
    assert!(!room.run("handout course.toml --out copy --exercises-only", 0).contains("readable"));
    assert!(!room.path("copy/common").exists() && !room.path("copy/labs").exists());
    fs::remove_dir_all(room.path("wires")).unwrap();
    has(&room.run_in("copy", "list", 0), "0 of 7 points");
    has(&room.run_in("copy", "hint lambda", 0), "no hints");
}

#[test]
fn files_are_found_however_they_were_handed_in_or_the_notes_say_why_not() {
    let room = Room::with(&["lambda"]);
    for place in
        ["a/LAMBDA.RS", "b/copy/labs/course/exercises/lambda.rs", "c/lambda (1).rs", "d/all.zip"]
    {
        room.write(&format!("in/{place}"), solution("lambda"));
    }
    room.write("in/e.txt", "");
    room.write("in/f/answer.rs", solution("lambda"));
    room.write("in/g/labs/course/solutions/lambda.rs", solution("lambda"));
    has(&room.run("grade course.toml in --out grades", 0), "e.txt: This is no student's");
    for (student, said) in [
        ("a", "Total: 3 of 3"),
        ("b", "Total: 3 of 3"),
        ("c", "Total: 3 of 3"),
        ("d", "is damaged"),
        ("f", "not used: \"answer.rs\""),
        ("g", "the folder \"solutions\""),
    ] {
        has(&room.read(&format!("grades/feedback/{student}.txt")), said);
    }
}

#[test]
fn gradescope_gets_the_fields_that_it_documents() {
    let room = Room::with(&["lambda", "euler", "rod-tension"]);
    room.run("handout course.toml --out source --gradescope", 0);
    assert!(
        ["setup.sh", "run_autograder"]
            .iter()
            .all(|name| room.read(&format!("source/{name}")).starts_with("#!"))
    );
    room.run("id second@example.edu", 0);
    let tension = strut_tension(&room.path("exercises/scenes/rod-tension.toml"));
    room.write(
        "submission/rod-tension.toml",
        format!("prediction = {tension}\nanswer = {tension}"),
    );
    room.write("submission/id.toml", room.read("exercises/id.toml"));
    room.write("submission/lambda.rs", solution("lambda").replace("mass * wanted", "wanted"));
    #[cfg(unix)]
    std::os::unix::fs::symlink(
        format!("{COURSE}/solutions/euler.rs"),
        room.path("submission/euler.rs"),
    )
    .unwrap();

    let results = |users: &str| {
        room.write("submission_metadata.json", format!("{{\"users\": [{users}]}}"));
        // The command that the autograder's own script runs.
        let script = room.read("source/run_autograder").replace("\\\n", "");
        room.run(script.split("debug/course").nth(1).unwrap(), 0);
        serde_json::from_str::<Json>(&room.read("results/results.json")).unwrap()
    };
    let group = results(r#"{"email": "first@example.edu"}, {"email": "Second@Example.edu"}"#);
    let scores: Vec<_> = group["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| (test["score"].as_f64(), test["max_score"].as_f64()))
        .collect();
    assert_eq!(
        scores,
        [(2.0, 3.0), (0.0, 2.0), (2.0, 2.0)].map(|(score, most)| (Some(score), Some(most)))
    );
    assert_eq!(group["score"], 4.0);
    has(group["tests"][0]["output"].as_str().unwrap(), "mass is missing");
    assert!(group["tests"][0]["name"].is_string() && group["tests"][0]["number"] == "1");
    assert_eq!(group["tests"][2]["status"], "passed");

    // Gradescope's specification lists these keys.
    let top = "score execution_time output output_format test_output_format test_name_format \
               visibility stdout_visibility extra_data tests leaderboard";
    let each = "score max_score status name name_format number output output_format tags \
                visibility extra_data";
    for (object, known) in [(&group, top), (&group["tests"][0], each)] {
        for key in object.as_object().unwrap().keys() {
            assert!(known.split(' ').any(|known| known == key), "{key}");
        }
    }
    let alone = results(r#"{"email": "first@example.edu"}"#);
    assert_eq!(alone["score"], 2.0);
    has(alone["output"].as_str().unwrap(), "but id.toml holds");
}
