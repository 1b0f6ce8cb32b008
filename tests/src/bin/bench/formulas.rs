//! Formulas, against the built-in springs and rods.

use crate::report::{Outcome, Report};
use crate::timing::{best_of, scene, step_time};

/// A hanging zigzag of 200 links, each of which `link` writes from its two ends and their distance.
fn chain(link: impl Fn(&str, &str, &str) -> String) -> String {
    let entry = |k: usize| {
        let (a, b) = (format!("p{}", k - 1), format!("p{k}"));
        let distance = format!("sqrt(({a}.x - {b}.x)^2 + ({a}.y - {b}.y)^2 + ({a}.z - {b}.z)^2)");
        let position = [0.6 * (k % 2) as f64, 0.0, -0.8 * k as f64];
        format!(
            "[[particle]]\nname = '{b}'\nposition = {position:?}\n{}\n",
            link(&a, &b, &distance)
        )
    };
    format!(
        "[[particle]]\nname = 'p0'\npinned = true\n{}",
        (1..=200).map(entry).collect::<String>()
    )
}

/// The least seconds of a step. The engine runs both sides.
fn time(text: &str, settings: &str) -> Outcome<f64> {
    let settings = format!("run.code=engine run.duration=0.3 {settings}");
    best_of(3, || step_time(&scene(linkage::LAB, text, &settings)?))
}

pub fn against_built_in(report: &mut Report) -> Outcome {
    let springs = [
        chain(|a, b, _| format!("[[spring]]\nbetween = ['{a}', '{b}']\nstiffness = 1000")),
        chain(|_, _, distance| format!("[[potential]]\nenergy = '0.5*1000*({distance} - 1)^2'")),
    ];
    let rods = [
        chain(|a, b, _| format!("[[rod]]\nbetween = ['{a}', '{b}']")),
        chain(|_, _, distance| format!("[[constraint]]\nequation = '{distance} - 1'")),
    ];
    for (what, [built_in, formula]) in [("spring", springs), ("rod", rods)] {
        for solver in physics::Solver::ALL.iter().map(|solver| solver.name()) {
            let settings = format!("run.solver={solver}");
            // They take turns, so that a busy spell of the machine slows both.
            let mut least = [f64::INFINITY; 2];
            for k in [0, 1, 0, 1, 0, 1] {
                least[k] = least[k].min(time([&formula, &built_in][k], &settings)?);
            }
            let ratio = least[0] / least[1];
            report.at_most(
                &format!("{solver}: a {what} as a formula, over the built-in one"),
                ratio,
                "×",
                5.0,
            );
        }
    }
    let field = |count: usize| {
        let block = format!("lattice = {{ particles = [{count}, 10, 10], links = [] }}");
        time(&format!("{block}\nforce = [{{ x = 'm*(sin(z + t) - vx*abs(vx))' }}]"), "")
    };
    let (few, many) = (field(10)?, field(100)?);
    report.note("a step of a force on 1,000 particles", 1e6 * few, "µs");
    report.at_most("on 10,000, over that", many / few, "×", 12.0);
    Ok(())
}
