//! Whose code runs, and what the results say about it.

use constraint_labs_tests::{LABS, after, json, lab, library, scene, stderr, stdout};
use runner::{Action, Run};

#[test]
fn the_labs_run_their_own_scenes_but_for_these() {
    let mut on_engine = Vec::new();
    for name in LABS {
        for (scene_name, _) in library(name).scenes {
            let run = Run::new(&scene(&format!("{name}/{scene_name}"))).unwrap();
            match run.simulation().code_reason() {
                None => assert_eq!(run.simulation().code(), format!("labs/{name}/src/step.rs")),
                Some(_) => on_engine.push(*scene_name),
            }
        }
    }
    let implicit = ["strip", "three-resolutions", "stiff-implicit"];
    let (early, late) = (["turning-hoop", "hexagon", "gas"], ["chain", "heavy-swing", "kapitza"]);
    assert_eq!(on_engine, [early, implicit, late].concat());
}

#[test]
fn the_reason_names_what_sent_a_scene_to_the_engine() {
    for (path, key, value, reason, fast) in [
        ("bead/hills", "run.code", "engine", "run.code asks for the engine", false),
        ("bead/hills", "run.solver", "rattle", "the rattle solver", false),
        ("springs/triangle", "run.integrator", "implicit-euler", "an implicit integrator", false),
        ("springs/triangle", "wall.0.sticky", "true", "sticky obstacles", false),
        ("cloth/rope", "run.solver", "multiplier", "rods under the multiplier solver", false),
        ("cloth/curtain", "cloth.model", "fem", "finite elements", false),
        ("cloth/curtain", "run.fast", "true", "run.fast asks", true),
        ("cloth/curtain", "cloth.particles", "[51, 50]", "more than 2500 particles", true),
        ("linkage/chain", "run.solver", "multiplier", "this many constraints", false),
    ] {
        let run = after(path, 0.0, &[(key, value)]);
        let simulation = run.simulation();
        assert_eq!((simulation.code(), simulation.path() != "plain"), ("engine", fast), "{reason}");
        assert!(simulation.code_reason().unwrap().contains(reason), "{reason}");
    }
}

#[test]
fn whoever_insists_gets_the_lab_on_a_large_scene() {
    for (path, changes) in [
        ("cloth/curtain", [("cloth.particles", "[51, 50]"), ("run.code", "lab")]),
        ("cloth/curtain", [("cloth.particles", "[51, 50]"), ("run.fast", "false")]),
        ("linkage/chain", [("run.solver", "multiplier"), ("run.code", "lab")]),
    ] {
        assert_eq!(after(path, 0.0, &changes).simulation().code_reason(), None, "{changes:?}");
    }
}

#[test]
fn a_change_of_method_makes_a_new_plan_unless_the_lab_is_insisted_on() {
    let set = |key: &str, value: &str| Action::Set(vec![(key.into(), value.into())]);
    let mut run = after("linkage/double", 0.1, &[]);
    run.act(set("run.solver", "rattle")).unwrap();
    assert_eq!(run.simulation().code(), "engine");
    run.act(set("run.solver", "multiplier")).unwrap();
    run.act(set("run.code", "lab")).unwrap();
    assert!(run.act(set("run.solver", "rattle")).unwrap_err().cause.contains("rattle"));
    assert_eq!(run.simulation().code(), "labs/linkage/src/step.rs");
}

#[test]
fn a_pin_that_makes_the_pose_singular_hands_over_to_the_engine_until_it_goes() {
    let level = [("particle.a.position", "[1, 0, 0]"), ("particle.b.position", "[2, 0, 0]")];
    for insists in [&[][..], &[("run.code", "lab")]] {
        let mut run = after("linkage/double", 0.001, &[&level, insists].concat());
        run.act(Action::Pin("b".into())).unwrap();
        assert!(run.simulation().code_reason().unwrap().contains("singular"));
        (0..1000).for_each(|_| run.step().unwrap());
        assert!(run.accounts().error().abs() < 0.05);
        run.act(Action::Unpin("b".into())).unwrap();
        assert_eq!(run.simulation().code_reason(), None);
    }
}

#[test]
fn the_lab_is_refused_with_the_reason_where_it_cannot_run() {
    let output = lab("springs").args(["run", "hexagon", "--set", "run.code=lab"]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    for part in
        ["run.code=lab", "labs/springs/src/step.rs is not written for sticky", "leave run.code out"]
    {
        assert!(stderr(&output).contains(part), "{}", stderr(&output));
    }
}

#[test]
fn runs_and_studies_name_the_code() {
    let run = |line: &str| {
        lab("linkage").args(line.split(' ')).args(["--duration", "0.1"]).output().unwrap()
    };
    let own = "labs/linkage/src/step.rs";
    for verb in ["run", "sweep --dt 0.002,0.001", "find-dt"] {
        assert!(stdout(&run(verb)).contains(own), "{verb}");
        let results = json(&run(&format!("{verb} --json")));
        assert!(results["code"] == own && results["code_reason"].is_null(), "{verb}");
    }
    let mixed = json(&run("sweep --solver multiplier,rattle --json"));
    assert!(mixed["code"].is_null() && mixed["runs"][0]["code"] == own);
    assert!(mixed["runs"][1]["code_reason"].as_str().unwrap().contains("rattle"));
    assert!(
        stdout(&run("sweep --solver multiplier,rattle"))
            .contains("Code for rattle: the engine, because")
    );
}
