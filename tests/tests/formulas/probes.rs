//! Probes, as the commands give them.

use super::*;
use constraint_labs_tests::{json, lab, stderr, stdout};

const CIRCLE: &str = "particle = [{ name = 'a', path = ['cos(t)', 0, '2*sin(t)'] }]\nrun = { dt = 0.007, duration = 14 }
[[probe]]\nname = 'x'\nvalue = 'a.x'\nunit = 'm'
[[probe]]\nname = 'rate'\nvalue = 'a.vz'\nunit = 'm/s'\nagainst = 'x'\nperiod = 3\nafter = 1\n";

fn command(words: &str, files: &[&str]) -> (std::process::Output, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.toml"), CIRCLE).unwrap();
    let output = lab("springs").current_dir(&folder).args(words.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    (
        output,
        files
            .iter()
            .map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap())
            .collect(),
    )
}

#[test]
fn a_run_reports_exports_and_plots_each_probe() {
    let line = "run a.toml --json --csv a.csv --plot a.svg --probe title=a.z*t";
    let (output, files) = command(line, &["a.csv", "a.svg"]);
    let number = |path: &str| json(&output).pointer(path).unwrap().as_f64().unwrap();
    assert_near(number("/probes/x"), 14.0_f64.cos(), 1e-12);
    assert_near(number("/probes/title"), 28.0 * 14.0_f64.sin(), 1e-10);
    assert_near(number("/amplitudes/rate"), 2.0, 1e-4);
    // Its times fall between the steps.
    assert_eq!(json(&output)["sections"]["rate"].as_array().unwrap().len(), 4);
    for (k, time) in [3.0, 6.0, 9.0, 12.0].into_iter().enumerate() {
        assert_eq!(number(&format!("/sections/rate/{k}/0")), time);
        assert_near(number(&format!("/sections/rate/{k}/1")), 2.0 * f64::cos(time), 2e-5);
    }
    let header = Vec::from_iter(files[0].lines().next().unwrap().split(','));
    let last = Vec::from_iter(files[0].lines().last().unwrap().split(','));
    for (heading, probe) in [("x_m", "x"), ("rate_m_per_s", "rate"), ("probe_title", "title")] {
        let cell = last[header.iter().position(|one| *one == heading).unwrap()];
        assert_eq!(cell.parse(), Ok(number(&format!("/probes/{probe}"))));
    }
    assert!(
        files[1].contains("x against time") && files[1].contains("rate against x, once every 3 s")
    );
}

#[test]
fn a_sweeps_command_adds_its_probe_again() {
    let first = json(
        &command(
            "sweep a.toml --dt 0.1,0.05 --no-order --json --probe z=a.z --set probe.z.after=0",
            &[],
        )
        .0,
    );
    let line = first["command"].as_str().unwrap().replace("springs ", "").replace(['\'', '"'], "");
    let again = json(&command(&format!("{line} --json"), &[]).0);
    assert_near(again["runs"][1]["probes"]["z"].as_f64().unwrap(), 2.0 * 14.0_f64.sin(), 1e-9);
}

#[test]
fn a_probe_that_becomes_undefined_warns_and_the_run_goes_on() {
    let text = stdout(&command("run a.toml --set probe.x.value=sqrt(a.x)", &[]).0);
    assert!(text.contains("undefined at t = 1.575 s") && text.contains("to t = 14 s"), "{text}");
}
