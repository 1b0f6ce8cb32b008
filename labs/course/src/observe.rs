//! Runs a scene, and reports all that a check can ask about. A student's lab is built with this file
//! too, so it uses nothing but `runner`.

use runner::{Result, Run, Scene};
use std::time::Instant;

/// About how many points of the energy are kept.
const POINTS: f64 = 300.0;

fn list(numbers: impl IntoIterator<Item = f64>) -> String {
    let text = |x: f64| if x.is_finite() { format!("{x:e}") } else { "null".into() };
    format!("[{}]", numbers.into_iter().map(text).collect::<Vec<_>>().join(","))
}

/// A JSON object, or none if the run is not over by `deadline`. It has the `results` of `run --json`,
/// the `least` and `greatest` of each probe, the `energy` against `time`, and its `worst` error.
pub fn observe(scene: &Scene, deadline: Instant) -> Result<Option<String>> {
    let mut run = Run::new(scene)?;
    let stride = (scene.duration() / scene.method().dt / POINTS).ceil().max(1.0) as u64;
    let mut ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; run.probes().len()];
    let mut curve = Vec::new();
    let mut watch = |run: &Run| {
        for ([least, greatest], probe) in ranges.iter_mut().zip(run.probes()) {
            (*least, *greatest) = (least.min(probe.value), greatest.max(probe.value));
        }
        if run.simulation().steps().is_multiple_of(stride) && !run.diverged() {
            curve.push([run.time(), run.accounts().now.total()]);
        }
    };
    watch(&run);
    run.work(deadline.saturating_duration_since(Instant::now()).as_secs_f64(), watch)?;
    let mut results = Vec::new();
    // The usual results would first search for a step that works.
    if run.diverged() {
        results = format!(r#"{{"status":"diverged","time":{:e}}}"#, run.time()).into();
    } else if !run.is_over() || runner::report::write_json(&mut results, &run).is_err() {
        return Ok(None);
    }
    let [least, greatest] = [0, 1].map(|k| list(ranges.iter().map(|range| range[k])));
    let [time, energy] = [0, 1].map(|k| list(curve.iter().map(|point| point[k])));
    let [worst, scale] =
        [run.accounts().worst_error().abs(), run.accounts().scale()].map(|energy| list([energy]));
    Ok(Some(format!(
        r#"{{"results":{},"least":{least},"greatest":{greatest},"time":{time},"energy":{energy},"worst":{worst},"scale":{scale}}}"#,
        String::from_utf8_lossy(&results).trim()
    )))
}
