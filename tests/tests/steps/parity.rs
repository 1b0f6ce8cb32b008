//! The promise: until a student changes it, a lab's step moves everything as the engine does, and
//! keeps the same accounts. Otherwise the engine would be no ghost of the unmodified motion.

use constraint_labs_tests::{LABS, library, scene};
use physics::{Integrator, Vec3};
use runner::{Action, Run, Scene};

fn on(code: &str, scene: &Scene) -> runner::Result<Run> {
    let mut scene = scene.clone();
    scene.hold("run.code", code)?;
    Run::new(&scene)
}

/// The largest difference between two lists of vectors.
fn apart(a: &[Vec3], b: &[Vec3]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).norm()).max_by(f64::total_cmp).unwrap()
}

/// They may differ by `within` in metres, and by a thousand times that in m/s, N and J.
#[track_caller]
fn assert_agree(lab: &Run, engine: &Run, within: f64, what: &str) {
    let close = |name: &str, difference: f64, within: f64| {
        assert!(
            difference <= within,
            "{what}: {name} differs by {difference:e} at t = {}",
            lab.time()
        );
    };
    let [a, b] = [lab, engine].map(|run| &run.system().particles);
    close("x", apart(&a.x, &b.x), within);
    close("v", apart(&a.v, &b.v), 1e3 * within);
    let [a, b] = [lab, engine].map(Run::accounts);
    let books = [
        ("E", a.now.total(), b.now.total()),
        ("lost", a.lost, b.lost),
        ("input", a.input, b.input),
        ("feedback", a.error_by().feedback, b.error_by().feedback),
        ("projection", a.error_by().projection, b.error_by().projection),
        ("contact", a.error_by().contact, b.error_by().contact),
    ];
    for (name, a, b) in books {
        close(name, (a - b).abs(), 1e3 * within);
    }
    let [a, b] = [lab, engine].map(|run| run.simulation().reactions());
    let size = 1.0 + b.applied.iter().chain(&b.force).map(Vec3::norm).fold(0.0, f64::max);
    close("applied force", apart(&a.applied, &b.applied), 1e4 * within * size);
    close("constraint force", apart(&a.force, &b.force), 1e4 * within * size);
    assert_eq!((a.lambda.len(), a.redundant), (b.lambda.len(), b.redundant), "{what}");
    for (a, b) in a.lambda.iter().zip(&b.lambda) {
        close("λ", (a - b).abs(), 1e4 * within * size);
    }
}

/// Runs both for `steps`, and does to both what `user` asks for before each.
fn compare(scene: &Scene, steps: usize, within: f64, user: impl Fn(usize, &Run) -> Option<Action>) {
    let what = format!("{} {:?}", scene.name(), scene.changes());
    let (mut lab, mut engine) = (on("lab", scene).unwrap(), on("engine", scene).unwrap());
    assert!(lab.simulation().code().ends_with("step.rs") && engine.simulation().code() == "engine");
    for k in 0..steps {
        if let Some(action) = user(k, &engine) {
            lab.act(action.clone()).unwrap();
            engine.act(action).unwrap();
        }
        lab.step().unwrap();
        engine.step().unwrap();
        // Once a run is unstable, it blows rounding up too.
        if engine.accounts().error() > engine.accounts().scale() {
            return;
        }
        if k % (steps / 20).max(1) == 0 || k + 1 == steps {
            assert_agree(&lab, &engine, within, &what);
        }
    }
}

fn explicit() -> impl Iterator<Item = &'static str> {
    Integrator::ALL.iter().filter(|one| !one.is_implicit()).map(|one| one.name())
}

/// The built-in scenes that the lab's own step can run, under each explicit integrator.
fn scenes_of(lab: &str) -> Vec<Scene> {
    let all = library(lab).scenes.iter().map(|one| scene(&format!("{lab}/{}", one.0)));
    let under = |scene: Scene| {
        explicit().map(move |integrator| {
            let mut scene = scene.clone();
            scene.set("run.integrator", integrator).unwrap();
            scene
        })
    };
    let moves =
        |scene: &Scene| on("lab", scene).is_ok_and(|run| !run.system().particles.is_empty());
    all.filter(moves).flat_map(under).collect()
}

/// A cloth flutters and buckles, which soon makes much of rounding. So it gets fewer steps.
fn steps_for(scene: &Scene, seconds: f64) -> usize {
    let steps = (seconds / scene.method().dt) as usize;
    if scene.items("cloth").is_empty() { steps } else { steps.min(10) }
}

#[test]
fn every_built_in_scene_under_every_explicit_integrator() {
    for scene in LABS.into_iter().flat_map(scenes_of) {
        compare(&scene, steps_for(&scene, 1.0), 1e-7, |_, _| None);
    }
}

#[test]
fn with_the_mouse_pins_cuts_and_changes_on_the_way() {
    for scene in LABS.into_iter().flat_map(scenes_of) {
        let steps = steps_for(&scene, 0.2).max(10);
        // A pin on a moving, braced frame asks its rods for things that conflict. The two solves
        // find different compromises.
        let redundant = Run::new(&scene).unwrap().simulation().reactions().redundant > Some(0);
        compare(&scene, steps, if redundant { 1e-4 } else { 1e-7 }, |k, run| {
            let (particles, dt) = (&run.system().particles, run.simulation().method().dt);
            let last = particles.len() - 1;
            let (name, x) = (run.names().name(last), particles.x[last]);
            let nearby = x + Vec3::new(0.003, 0.0, 0.002);
            let stroke = vec![x + Vec3::new(-0.02, 0.0, -0.3), x + Vec3::new(-0.021, 0.0, 0.3)];
            let actions = [
                Action::Grab(name.clone(), nearby),
                Action::Target(nearby),
                Action::Set(vec![
                    ("run.dt".into(), (0.7 * dt).into()),
                    ("world.drag".into(), 1e-4.into()),
                ]),
                Action::Release,
                Action::Cut(stroke, Vec3::y()),
                Action::Pin(name.clone()),
                Action::Unpin(name),
            ];
            actions.into_iter().nth(k / (steps / 10)).filter(|_| k % (steps / 10) == 0)
        });
    }
}

/// Features that no built-in scene brings together.
#[test]
fn mixed_scenes() {
    const ON_A_RAMP: &str =
        "wire = { x = 'u', z = 'u^2/4 - u', range = [0, 1], restitution = 0.4 }\n";
    const MOVED: &str = "event = [{ time = 0.1, move = 'sphere.0', target = [0.1, 0, -0.45] }]\n";
    let cases = [
        ("bead", format!("{ON_A_RAMP} bead = [{{ name = 'a' }}, {{ name = 'b', u = 0.5 }}]
            spring = [{{ between = ['a', 'b'], stiffness = 3, damping = 0.1 }}]")),
        ("bead", format!("{ON_A_RAMP} bead = [{{}}]
            wall = [{{ point = [0.6, 0, 0], normal = [-1, 0, 0], restitution = 0.3 }}]")),
        ("springs", format!("{MOVED} particle = [{{ position = [0.05, 0.02, 0.1], radius = 0.03 }}]
            sphere = [{{ center = [0, 0, -0.5], radius = 0.5, friction = 0.3 }}]
            wall = [{{ point = [0, 0, -0.6], normal = [0, 0, 1], restitution = 0.5, friction = 0.4 }}]")),
        ("springs", "particle = [{ position = [0.3, 0, 0.8], velocity = [0, 0.5, 0] }]
            wall = [{ normal = [1, 0, 1] }, { normal = [-1, 0, 0.6] }]".into()),
        ("linkage", format!("{ON_A_RAMP} bead = [{{ name = 'a' }}]
            particle = [{{ name = 'b', position = [0, 0, -0.5] }}]
            rod = [{{ between = ['a', 'b'] }}]")),
        ("linkage", "particle = [{ name = 'a', position = [0, 0, 0.2] }, { name = 'b', position = [0.5, 0, 0.6] }]
            rod = [{ between = ['a', 'b'] }]
            wall = [{ normal = [0, 0, 1] }]".into()),
        ("linkage", "particle = [{ name = 'o', pinned = true }, { name = 'p', position = [0, 0, 1], pinned = true }, { name = 'a', position = [1, 0, 0] }]
            rod = [{ between = ['o', 'p'] }, { between = ['o', 'a'] }]
            event = [{ time = 0.1, grab = 'o', target = [0.2, 0, 0.1] }]".into()),
        ("cloth", format!("{MOVED} run = {{ solver = 'projection', iterations = 3, dt = 0.002 }}
            cloth = {{ particles = [4, 4], origin = [-0.4, -0.5, 0.05], pins = [[0, 0]], tethers = true, rigidity = 0.5 }}
            sphere = [{{ center = [0, 0, -0.5], radius = 0.5, friction = 0.3, restitution = 0.3 }}]")),
        ("cloth", "run = { solver = 'xpbd', iterations = 3, dt = 0.002 }
            cloth = { particles = [4, 4], pins = [[0, 0], [3, 0]], model = 'springs', damping = 0.3, stretch_limit = 0.02, snap_strain = 0.03 }
            particle = [{ name = 'a', position = [1, 1, -0.3], mass = 0.1 }]
            rod = [{ between = ['cloth[3,3]', 'a'] }]".into()),
        ("cloth", "run = { solver = 'projection', dt = 0.0005 }
            world = { damping = 3 }
            cloth = { particles = [3, 3], pins = [[0, 0], [2, 0]], j_edge = [0, 0.1, -1], rigidity = 0.1 }
            event = [{ time = 0.1, grab = 'cloth[0,0]', target = [-0.1, 0, 0.2] }]".into()),
        ("cloth", "run = { solver = 'projection', dt = 0.0002 }
            cloth = { particles = [4, 4], pins = [[0, 0], [3, 0]] }
            event = [{ time = 0.05, grab = 'cloth[0,0]', target = [0.35, 0, -0.5] }]".into()),
        ("linkage", "particle = [{ name = 'o', pinned = true }, { name = 'a', position = [1, 0, 0], mass = 1e-6 }, { name = 'b', position = [0, 1, 0], mass = 1e7 }]
            rod = [{ between = ['o', 'a'] }, { between = ['o', 'b'] }]".into()),
    ];
    for (k, (lab, text)) in cases.iter().enumerate() {
        for integrator in explicit() {
            let mut scene = library(lab).parse(&format!("case {k}"), text).unwrap();
            scene.set("run.integrator", integrator).unwrap();
            compare(&scene, 1000, 1e-6, |_, _| None);
        }
    }
}
