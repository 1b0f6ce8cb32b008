//! Scenes whose answers were computed independently, run through the real binaries.
//! `reference/expected.json` gives each answer, its tolerance and its source.

use constraint_labs_tests::{json, lab, root, stderr};
use serde_json::Value;

fn holds(got: &Value, want: &Value) -> Option<bool> {
    if let Some(exactly) = want.get("equals") {
        return Some(got == exactly);
    }
    if let Some(range) = want.get("between") {
        return Some((range[0].as_f64()?..=range[1].as_f64()?).contains(&got.as_f64()?));
    }
    let numbers = |value: &Value| match value.as_array() {
        Some(all) => all.iter().map(Value::as_f64).collect::<Option<Vec<f64>>>(),
        None => Some(vec![value.as_f64()?]),
    };
    let (got, value) = (numbers(got)?, numbers(&want["value"])?);
    let distance = got.iter().zip(&value).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt();
    Some(got.len() == value.len() && distance <= want["within"].as_f64()?)
}

fn check(group: &str) {
    let folder = root().join("tests/reference");
    let cases: Vec<Value> =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let cases: Vec<&Value> = cases.iter().filter(|case| case["group"] == group).collect();
    assert!(!cases.is_empty());
    let text = |value: &Value| value.as_str().unwrap().to_string();
    let mut faults = Vec::new();
    for case in cases {
        let args: Vec<String> = case["args"].as_array().unwrap().iter().map(text).collect();
        let mut command = lab(&text(&case["lab"]));
        command.arg(&args[0]).arg(folder.join(text(&case["scene"]))).args(&args[1..]).arg("--json");
        let output = command.output().unwrap();
        assert_eq!(
            output.status.code().map(i64::from),
            case["exit"].as_i64(),
            "{}: {}",
            case["name"],
            stderr(&output)
        );
        let result = json(&output);
        for want in case["expect"].as_array().unwrap() {
            let got = result.pointer(&format!("/{}", text(&want["at"]).replace('.', "/")));
            if got.and_then(|got| holds(got, want)) != Some(true) {
                faults.push(format!(
                    "{}: got {got:?}, wanted {want} ({})",
                    case["name"], case["source"]
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn bead() {
    check("bead");
}

#[test]
fn springs() {
    check("springs");
}

#[test]
fn cloth() {
    check("cloth");
}

#[test]
fn linkage() {
    check("linkage");
}

#[test]
fn fem() {
    check("fem");
}

#[test]
fn study() {
    check("study");
}

#[test]
fn contact() {
    check("contact");
}

#[test]
fn collide() {
    check("collide");
}

#[test]
fn accounts() {
    check("accounts");
}

#[test]
fn causes() {
    check("causes");
}

#[test]
fn formulas() {
    check("formulas");
}
