//! Measures the CPU's share of a frame, in the build that students use, and fails on a miss.
//!
//! `cargo run -p constraint-labs-viewer --example frame`

fn main() -> Result<std::process::ExitCode, Box<dyn std::error::Error>> {
    let mut missed = false;
    for (what, value, unit, most) in viewer::stopwatch::measure()? {
        let verdict = most
            .map(|most| format!("at most {most}: {}", if value <= most { "ok" } else { "MISSED" }));
        println!("  {what:<58} {value:>9.2} {unit:<10} {}", verdict.unwrap_or_default());
        missed |= most.is_some_and(|most| value > most);
    }
    Ok(u8::from(missed).into())
}
