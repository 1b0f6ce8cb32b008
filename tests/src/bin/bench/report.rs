//! Figures and their targets.

use runner::numbers::figures;

/// A case that cannot be measured counts as a miss.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Prints the figures of one case as they come.
#[derive(Default)]
pub struct Report {
    pub missed: bool,
}

impl Report {
    /// A figure with no target.
    pub fn note(&mut self, what: &str, value: f64, unit: &str) {
        println!("{}", line(what, value, unit).trim_end());
    }

    pub fn at_most(&mut self, what: &str, value: f64, unit: &str, most: f64) {
        self.judge(line(what, value, unit), "at most", most, value <= most);
    }

    pub fn at_least(&mut self, what: &str, value: f64, unit: &str, least: f64) {
        self.judge(line(what, value, unit), "at least", least, value >= least);
    }

    fn judge(&mut self, line: String, bound: &str, target: f64, met: bool) {
        println!("{line} {bound} {}: {}", figures(target, 3), if met { "ok" } else { "MISSED" });
        self.missed |= !met;
    }
}

fn line(what: &str, value: f64, unit: &str) -> String {
    format!("  {what:<58} {:>9} {unit:<10}", figures(value, 3))
}
