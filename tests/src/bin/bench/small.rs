//! Beads and chains.

use crate::report::{Outcome, Report};
use crate::timing::{best_of, chain, finished, hoop, step_time, variation};

pub fn bead(report: &mut Report) -> Outcome {
    let on = |segments| best_of(5, || step_time(&hoop(segments, "run.duration=10")?));
    let (few, many) = (on(20)?, on(20_000)?);
    report.at_least("Euler steps on 20 segments", 1e-6 / few, "million/s", 10.0);
    report.at_least("on 20,000 segments", 1e-6 / many, "million/s", 10.0);
    report.at_most("a step on 20,000 segments over one on 20", many / few, "×", 1.25);
    Ok(())
}

pub fn long_chain(report: &mut Report) -> Outcome {
    let run = finished(&chain(1000, "run.dt=1e-5 run.solver=rattle")?)?;
    report.note("two simulated seconds under RATTLE", run.step_seconds(), "s");
    report.at_most("energy variation", variation(&run), "", 2e-3);
    Ok(())
}

pub fn chain_scaling(report: &mut Report) -> Outcome {
    for solver in ["multiplier", "rattle"] {
        let settings = format!("run.dt=1e-5 run.duration=0.02 run.solver={solver}");
        let short = step_time(&chain(100, &settings)?)?;
        let long = step_time(&chain(1000, &settings)?)?;
        report.note(&format!("{solver}: a step of 100 rods"), 1e6 * short, "µs");
        report.at_most(
            &format!("{solver}: a step of 1,000 rods over that"),
            long / short,
            "×",
            12.0,
        );
    }
    Ok(())
}
