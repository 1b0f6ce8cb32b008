//! A mistake in `step.rs` stops the run with a message that names its line.

use constraint_labs_tests::edited::Edited;
use constraint_labs_tests::{json, lab, library, stderr};

/// `run`, `sweep` and `find-dt` must all blame the line that holds `culprit`.
fn assert_blames(name: &str, diff: &str, culprit: &str, says: &str) {
    let edited = Edited::new(name, diff, false);
    let place = format!("labs/{name}/src/step.rs:{}: ", edited.line_of(culprit));
    for verb in ["run", "sweep", "find-dt"] {
        let output = edited.command().args([verb, "--duration", "0.5"]).output().unwrap();
        let said = stderr(&output);
        assert_eq!(output.status.code(), Some(2), "{verb}: {said}");
        assert!([&place, culprit, says].iter().all(|part| said.contains(part)), "{verb}: {said}");
        assert!(!said.contains("RUST_BACKTRACE"), "{said}");
    }
}

#[test]
fn a_force_that_is_not_a_number() {
    let diff = " // A force of your own goes here, before the wire answers it.
+f.applied[i] -= 0.1 * v.normalize();";
    assert_blames(
        "bead",
        diff,
        "v.normalize()",
        "for \"b1\", this line made the force infinite or not",
    );
}

#[test]
fn a_position_that_is_not_a_number_in_the_middle_of_a_pass() {
    let diff = " step.add_lambda(k, delta_lambda, n);
+step.x[b].z += 1e-9 * (0.1 - step.time).sqrt();";
    assert_blames("cloth", diff, "(0.1 - step.time).sqrt()", "made the position infinite or not");
}

#[test]
fn a_panic() {
    let diff = " // A force of your own goes here, before the walls answer it.
+if now.time > 0.2 { f.applied[4].x += 1.0; }";
    assert_blames("springs", diff, "f.applied[4]", "panicked: index out of bounds");
}

#[test]
fn a_panic_inside_nalgebra() {
    let diff = "-let a = &j_w * j.transpose();
+let a = &j_w * &j;";
    assert_blames("linkage", diff, "&j_w * &j;", "mismatch");
}

#[test]
fn a_formula_that_is_not_a_number_is_no_fault_of_the_code() {
    let text = "particle = [{ name = 'a', position = [1, 0, 1], velocity = [-2, 0, -1] }]
        surface = [{ particle = 'a', equation = 'z - sqrt(x)' }]";
    let mut run = runner::Run::new(&library("linkage").parse("root", text).unwrap()).unwrap();
    let error = run.finish().unwrap_err();
    assert!(error.line.unwrap().1.contains("sqrt(x)") && run.simulation().code_reason().is_none());
    let time: f64 = error.cause.split(' ').nth_back(1).unwrap().parse().unwrap();
    assert!((time - run.time()).abs() <= 0.0011 && time > 0.1, "{}", error.cause);
}

#[test]
fn a_step_that_is_too_long_is_no_fault_of_the_code() {
    for line in [
        "bead run --dt 1e6 --duration 1e9 --integrator rk4",
        "springs run blob --dt 1e9 --duration 1e12 --set area.all.stiffness=1e15",
        "cloth run too-stiff --dt 100 --duration 1000 --set run.substeps=1000",
        "linkage run --dt 1e9 --duration 1e12 --set run.substeps=50",
    ] {
        let (name, rest) = line.split_once(' ').unwrap();
        let results = json(&lab(name).args(rest.split(' ')).arg("--json").output().unwrap());
        assert!(results["status"] == "diverged" && results["code"] != "engine", "{line}");
    }
}
