//! A sweep on one core and on two.

use crate::report::{Outcome, Report};
use crate::timing::{best_of, hoop, seconds};
use runner::study::{Job, Options};
use std::time::Duration;

pub fn eight_runs(report: &mut Report) -> Outcome {
    let scene = hoop(0, "run.duration=10")?;
    let on = |threads| {
        best_of(3, || {
            let job =
                Job::sweep(&scene, &[("bead.0.mass", "1,2,3,4,5,6,7,8")], &Options::new("bead"))?;
            let time = seconds(|| {
                job.spawn(Some(threads));
                while !job.is_done() {
                    std::thread::sleep(Duration::from_millis(2));
                }
            });
            if job.report()?.table().len() == 1 + 8 {
                Ok(time)
            } else {
                Err("a run was skipped".into())
            }
        })
    };
    let (one, two) = (on(1)?, on(2)?);
    report.note("eight runs of a million steps, on one thread", one, "s");
    report.at_least("on two threads, faster by", one / two, "×", 1.7);
    Ok(())
}
