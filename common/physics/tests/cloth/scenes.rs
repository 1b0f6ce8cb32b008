//! What the tests build their scenes from.

use physics::cloth::{Cloth, Kind, Model};
use physics::contact::{Obstacle, Shape};
use physics::{Integrator, Method, Particles, Simulation, Solver, Stroke, System, Vec3};

pub const G: f64 = 9.81;
pub const MASS: f64 = 0.2;

pub fn v(x: f64, y: f64, z: f64) -> Vec3 {
    Vec3::new(x, y, z)
}

fn system_of((cloth, particles): (Cloth, Particles)) -> System {
    let mut system = System::default();
    (system.cloth, system.particles) = (Some(cloth), particles);
    system
}

/// A square metre from (0, 0, 1), along x and then along `down`.
pub fn grid(size: [usize; 2], down: Vec3, model: Model) -> System {
    system_of(Cloth::from_grid(size, Vec3::z(), [Vec3::x(), down], MASS, model))
}

/// Upright in the plane y = 0, with no pins.
pub fn upright(size: [usize; 2], model: Model) -> System {
    grid(size, -Vec3::z(), model)
}

/// Upright, and pinned all along the top.
pub fn curtain(size: [usize; 2], model: Model) -> System {
    let mut system = upright(size, model);
    (0..size[0]).for_each(|i| system.particles.pin(i));
    system
}

/// Level, and pinned at two corners.
pub fn by_corners(size: [usize; 2], model: Model) -> System {
    let mut system = grid(size, Vec3::y(), model);
    system.particles.pin(0);
    system.particles.pin(size[0] - 1);
    system
}

/// The square of `grid` as an uneven mesh, with the inner vertices jogged.
pub fn mesh(n: usize, down: Vec3, model: Model) -> System {
    let (even, mut random) = (grid([n, n], down, Model::Links), Random(5));
    let mut x = even.particles.x.clone();
    for k in (0..n * n).filter(|k| [k % n, k / n].iter().all(|c| (1..n - 1).contains(c))) {
        x[k] += 0.2 / n as f64 * (random.signed() * Vec3::x() + random.signed() * down);
    }
    let triangles = even.cloth.as_ref().unwrap().triangles().iter();
    let triangles: Vec<_> = triangles.map(|t| t.map(|i| i as usize)).collect();
    system_of(Cloth::from_mesh(x, &triangles, MASS, model))
}

pub fn edit(system: &mut System) -> &mut Cloth {
    system.cloth.as_mut().unwrap()
}

pub fn only(mut system: System, kinds: &[Kind]) -> System {
    for kind in Kind::ALL {
        edit(&mut system).kinds[kind as usize].on = kinds.contains(&kind);
    }
    system
}

pub fn springy(mut system: System, stiffness: f64, damping: f64) -> System {
    for kind in &mut edit(&mut system).kinds {
        (kind.stiffness, kind.damping) = (stiffness, damping);
    }
    system
}

pub fn weightless(mut system: System) -> System {
    system.world.gravity = Vec3::zeros();
    system
}

pub fn damped(mut system: System, damping: f64) -> System {
    system.world.damping = damping;
    system
}

pub fn solid(shape: Shape, center: Vec3, restitution: f64, friction: f64) -> Obstacle {
    let mut obstacle = Obstacle::new(shape, center);
    (obstacle.material.restitution, obstacle.material.friction) = (restitution, friction);
    obstacle
}

pub fn floor(height: f64, restitution: f64, friction: f64) -> Obstacle {
    solid(Shape::Wall { normal: Vec3::z() }, height * Vec3::z(), restitution, friction)
}

/// A method on the plain path.
pub fn method(solver: Solver, integrator: Integrator, dt: f64) -> Method {
    let mut method = Method::default();
    (method.solver, method.integrator, method.dt, method.fast) = (solver, integrator, dt, false);
    method
}

pub fn xpbd(substeps: usize) -> Method {
    let mut method = method(Solver::Xpbd, Integrator::Verlet, 1.0 / 60.0);
    method.substeps = substeps;
    method
}

pub fn pbd(dt: f64, iterations: usize) -> Method {
    let mut method = method(Solver::Projection, Integrator::Verlet, dt);
    method.iterations = iterations;
    method
}

pub fn forces(integrator: Integrator, dt: f64) -> Method {
    method(Solver::Multiplier, integrator, dt)
}

pub fn start(system: System, method: Method) -> Simulation {
    Simulation::new(system, method).unwrap()
}

pub fn run(simulation: &mut Simulation, seconds: f64) {
    (0..(seconds / simulation.method().dt).round() as usize).for_each(|_| simulation.step());
}

pub fn after(system: System, method: Method, seconds: f64) -> Simulation {
    let mut simulation = start(system, method);
    run(&mut simulation, seconds);
    simulation
}

pub fn cloth(simulation: &Simulation) -> &Cloth {
    simulation.system().cloth.as_ref().unwrap()
}

pub fn x(simulation: &Simulation) -> &[Vec3] {
    &simulation.system().particles.x
}

pub fn top_speed(simulation: &Simulation) -> f64 {
    simulation.system().particles.v.iter().map(Vec3::norm).fold(0.0, f64::max)
}

pub fn most_strain(simulation: &Simulation) -> f64 {
    cloth(simulation).strain(x(simulation))[1]
}

/// A stroke through these (x, z), for an upright cloth.
pub fn slash(points: &[[f64; 2]]) -> Stroke {
    let path: Vec<_> = points.iter().map(|&[x, z]| v(x, 0.0, z)).collect();
    Stroke::along(&path, Vec3::y())
}

#[track_caller]
pub fn assert_near(got: f64, wanted: f64, within: f64) {
    assert!((got - wanted).abs() <= within, "{got} is not within {within} of {wanted}");
}

/// A seeded linear congruential generator.
pub struct Random(pub u64);

impl Random {
    /// From −1 to 1.
    pub fn signed(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
    }

    pub fn vector(&mut self) -> Vec3 {
        v(self.signed(), self.signed(), self.signed())
    }
}
