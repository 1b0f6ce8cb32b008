//! Memory.

use crate::report::{Outcome, Report};
use crate::timing::{chain, cloth, cloth_with, finished, hoop};
use constraint_labs_tests::heap::{Counting, all_allocations, peak_of};
use constraint_labs_tests::scene as built_in;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The peak from reading the scene to writing the results.
pub fn large_cloth(report: &mut Report) -> Outcome {
    let peak = peak_of(|| -> Outcome {
        let run = finished(&cloth(512, "run.duration=0.05")?)?;
        Ok(runner::report::write_json(&mut std::io::sink(), &run)?)
    })?;
    let each = peak / (512.0 * 512.0);
    report.at_most("512×512: the heap's peak, for each particle", each, "bytes", 400.0);
    Ok(())
}

/// Allocations in 200 steps, once the first second has sized the buffers.
pub fn allocation(report: &mut Report) -> Outcome {
    let floor = "[[wall]]\npoint = [0, 0, 0]\nnormal = [0, 0, 1]\nfriction = 0.3\n";
    let busy = "cloth.wind=[0,1,0] cloth.tethers=true run.solver=projection run.iterations=2";
    for (what, mut scene) in [
        ("a bead", hoop(200, "run.integrator=rk4")?),
        // The linkage lab's own step makes its dense matrices afresh, to be easy to read.
        ("a chain under the engine's multipliers", chain(20, "run.dt=1e-4 run.code=engine")?),
        ("a chain under RATTLE", chain(20, "run.dt=1e-4 run.solver=rattle")?),
        ("formulas and a probe", built_in("linkage/kapitza")),
        ("a moving wire", built_in("bead/turning-hoop")),
        ("a cloth on the plain path", cloth(24, "run.fast=false")?),
        ("a cloth on the fast path", cloth(128, "")?),
        ("with projection, wind, tethers and a floor", cloth_with(64, floor, busy)?),
    ] {
        scene.set("run.duration", 1.0)?;
        let mut run = finished(&scene)?;
        let before = all_allocations();
        (0..200).try_for_each(|_| run.step())?;
        report.at_most(what, (all_allocations() - before) as f64, "", 0.0);
    }
    Ok(())
}
