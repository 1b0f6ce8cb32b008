//! Small scenes, and ways to run one check under many methods.

use physics::constraints::Anchor;
use physics::contact::{Obstacle, Shape};
use physics::{Integrator, Method, Rod, Simulation, Solver, Spring, System, Vec3};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub const G: f64 = 9.81;

/// A vector in the upright plane.
pub fn xz(x: f64, z: f64) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub fn method(solver: Solver, integrator: Integrator, dt: f64) -> Method {
    let mut method = Method::default();
    (method.solver, method.integrator, method.dt) = (solver, integrator, dt);
    method
}

/// The default solver with `integrator`.
pub fn by(integrator: Integrator, dt: f64) -> Method {
    method(Solver::Multiplier, integrator, dt)
}

pub fn rattle(dt: f64) -> Method {
    method(Solver::Rattle, Integrator::Verlet, dt)
}

/// Every pair of solver and integrator that differs from the others, with enough passes for a few
/// rods.
pub fn every_method(dt: f64) -> Vec<Method> {
    let mut all = Vec::new();
    for &solver in Solver::ALL {
        let integrators =
            if solver.uses_integrator() { Integrator::ALL } else { &[Integrator::Rk4] };
        all.extend(integrators.iter().map(|&integrator| method(solver, integrator, dt)));
    }
    all.retain(|&method| Simulation::new(System::default(), method).is_ok());
    all.iter_mut().for_each(|method| method.iterations = 20);
    all
}

/// The speed that `method` may show for a particle at rest. Projection corrects a velocity by Δx/h,
/// which is exact only for the integrators that move by the new velocity.
pub fn idle_speed(method: Method) -> f64 {
    let exact = matches!(method.name(), "verlet" | "symplectic-euler" | "implicit-euler");
    if method.solver == Solver::Projection && !exact { 1.5 * G * method.dt } else { 1e-6 }
}

/// Runs `check` under each of `methods`, and names all under which it fails.
pub fn each(methods: Vec<Method>, check: impl Fn(Method)) {
    let mut failures = String::new();
    for method in methods {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| check(method))) {
            let fixed = || panic.downcast_ref::<&str>().map(|text| text.to_string());
            let why = panic.downcast_ref::<String>().cloned().or_else(fixed).unwrap_or_default();
            failures += &format!("\n  * {}/{}: {why}", method.solver.name(), method.name());
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[track_caller]
pub fn near(what: &str, got: f64, want: f64, within: f64) {
    assert!((got - want).abs() <= within, "{what} is {got:.6e}, not {want:.6e} ± {within:.1e}");
}

#[track_caller]
pub fn close(what: &str, got: Vec3, want: Vec3, within: f64) {
    assert!((got - want).norm() <= within, "{what} is {got:.6?}, not {want:.6?} ± {within:.1e}");
}

pub fn start(system: &System, method: Method) -> Simulation {
    Simulation::new(system.clone(), method).unwrap()
}

/// Steps on for `duration`, and shows every step to `watch`.
pub fn watch(sim: &mut Simulation, duration: f64, mut watch: impl FnMut(&Simulation)) {
    for _ in 0..(duration / sim.method().dt).round() as usize {
        sim.step();
        watch(sim);
    }
}

pub fn advance(sim: &mut Simulation, duration: f64) {
    watch(sim, duration, |_| {});
}

pub fn run(system: &System, method: Method, duration: f64) -> Simulation {
    let mut sim = start(system, method);
    advance(&mut sim, duration);
    sim
}

pub fn x(sim: &Simulation, i: usize) -> Vec3 {
    sim.system().particles.x[i]
}

pub fn v(sim: &Simulation, i: usize) -> Vec3 {
    sim.system().particles.v[i]
}

/// One particle.
pub fn ball(position: Vec3, velocity: Vec3, mass: f64) -> System {
    let mut system = System::default();
    system.particles.add(position, mass);
    system.particles.v[0] = velocity;
    system
}

/// 2 kg on a spring to the origin, with ω = 10 rad/s and no gravity, let go from x = 0.1 m.
pub fn oscillator() -> System {
    let mut system = ball(xz(0.1, 0.0), Vec3::zeros(), 2.0);
    system.world.gravity = Vec3::zeros();
    system.springs.push(Spring::new(Anchor::new(0, Vec3::zeros()), 200.0, 0.0));
    system
}

/// Particles of 1 kg at `points`, with rods of their present lengths.
pub fn frame(points: &[Vec3], pins: &[usize], rods: &[[usize; 2]]) -> System {
    let mut system = System::default();
    for &point in points {
        system.particles.add(point, 1.0);
    }
    pins.iter().for_each(|&i| system.particles.pin(i));
    system.rods.extend(rods.iter().map(|&[a, b]| Rod::new(a, b, (points[b] - points[a]).norm())));
    system
}

/// `links` rods in a line from `from` to `to`.
pub fn chain(links: usize, from: Vec3, to: Vec3, pins: &[usize]) -> System {
    let points: Vec<_> = (0..=links).map(|i| from.lerp(&to, i as f64 / links as f64)).collect();
    frame(&points, pins, &(0..links).map(|i| [i, i + 1]).collect::<Vec<_>>())
}

/// A pendulum of 1 m, let go level. Particle 1 is the bob, and energy is zero at its lowest.
pub fn pendulum() -> System {
    let mut system = chain(1, Vec3::zeros(), Vec3::x(), &[0]);
    system.world.zero_height = -1.0;
    set_mass(&mut system, 0, 1e-9);
    system
}

pub fn set_mass(system: &mut System, i: usize, mass: f64) {
    system.particles.mass[i] = mass;
    if !system.particles.is_pinned(i) {
        system.particles.unpin(i);
    }
}

pub fn solid(shape: Shape, center: Vec3, restitution: f64, friction: f64) -> Obstacle {
    let mut solid = Obstacle::new(shape, center);
    (solid.material.restitution, solid.material.friction) = (restitution, friction);
    solid
}

/// A wall through the origin.
pub fn wall(normal: Vec3, restitution: f64, friction: f64) -> Obstacle {
    solid(Shape::Wall { normal: normal.normalize() }, Vec3::zeros(), restitution, friction)
}

/// How far the deepest particle is inside an obstacle, m.
pub fn depth(sim: &Simulation) -> f64 {
    let System { particles, obstacles, .. } = sim.system();
    let inside = |i: usize| {
        obstacles.iter().map(move |solid| particles.radius[i] - solid.distance(particles.x[i]).0)
    };
    (0..particles.len()).flat_map(inside).fold(0.0, f64::max)
}

/// A seeded stream of numbers between −1 and 1.
pub struct Random(pub u64);

impl Random {
    pub fn number(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
    }

    pub fn vector(&mut self) -> Vec3 {
        Vec3::from_fn(|_, _| self.number())
    }
}
