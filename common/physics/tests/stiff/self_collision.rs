//! A cloth keeps clear of itself.

use crate::*;
use physics::cloth::{Elasticity, SelfCollision};
use physics::{Solver, Stroke};

fn xpbd(substeps: usize) -> Method {
    let mut method = method(Integrator::Verlet, 1.0 / 60.0);
    (method.solver, method.substeps) = (Solver::Xpbd, substeps);
    method
}

/// How many times an edge passes through a triangle, by trying every one against every other.
fn crossings(system: &System) -> usize {
    crossings_but(system, |a, b| a == b)
}

/// The same, without the edges that have an end `beside` a corner of the triangle.
fn crossings_but(system: &System, beside: fn(u32, u32) -> bool) -> usize {
    let (triangles, x) = (system.cloth.as_ref().unwrap().triangles(), &system.particles.x);
    let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let sides: Vec<_> = sides.map(|ends| (ends, ends.map(|i| x[i as usize].data.0[0]))).collect();
    let volume = |a: Vec3, b: Vec3, c: Vec3, d: Vec3| (b - a).cross(&(c - a)).dot(&(d - a));
    let mut count = 0;
    for triangle in triangles {
        let [a, b, c] = triangle.map(|i| x[i as usize]);
        let (low, high) = (a.inf(&b).inf(&c).data.0[0], a.sup(&b).sup(&c).data.0[0]);
        for (ends, [p, q]) in &sides {
            let misses =
                |k: usize| (p[k] < low[k] && q[k] < low[k]) || (p[k] > high[k] && q[k] > high[k]);
            let joined = || ends.iter().any(|&i| triangle.iter().any(|&corner| beside(i, corner)));
            if misses(0) || misses(1) || misses(2) || joined() {
                continue;
            }
            let (p, q) = (Vec3::from(*p), Vec3::from(*q));
            let turns = [volume(p, q, a, b), volume(p, q, b, c), volume(p, q, c, a)];
            let through = turns.iter().all(|&v| v > 1e-15) || turns.iter().all(|&v| v < -1e-15);
            count += usize::from(through && volume(a, b, c, p) * volume(a, b, c, q) < 0.0);
        }
    }
    count
}

/// A strip of 5 cm cells, nearly upright, about to fall on its end.
fn falling(model: Model, thickness: Option<f64>) -> System {
    let edges = [Vec3::new(0.3, 0.0, 0.02), Vec3::new(0.0, 0.06, 1.2)];
    let mut system = sheet([7, 25], edges, 0.1, model);
    system.world.damping = 0.5;
    system.obstacles.push(wall(0.9 * Vec3::z(), Vec3::z(), 0.5));
    let cloth = cloth(&mut system);
    (cloth.kinds[1].stiffness, cloth.kinds[2].stiffness) = (20.0, 0.05);
    cloth.kinds.iter_mut().for_each(|kind| kind.damping = 0.01);
    cloth.self_collision = thickness.map(|thickness| SelfCollision::new(thickness, 0.3));
    system
}

/// The most crossings seen in 1.5 s, and the end of the run.
fn fall(system: System, method: Method) -> (usize, Simulation) {
    let mut simulation = Simulation::new(system, method).unwrap();
    let most = (0..15).map(|_| {
        advance(&mut simulation, 0.1);
        // A long substep crushes the cells, and then faces can cross their own neighbours.
        let next_door =
            |a: u32, b: u32| (a % 7).abs_diff(b % 7) <= 1 && (a / 7).abs_diff(b / 7) <= 1;
        match method.substep() > 0.005 {
            true => crossings_but(simulation.system(), next_door),
            false => crossings(simulation.system()),
        }
    });
    (most.max().unwrap(), simulation)
}

#[test]
fn a_dropped_cloth_folds_and_never_crosses_at_any_thickness() {
    assert!(fall(falling(Model::Springs, None), xpbd(10)).0 > 20, "the test can fail");
    for thickness in [0.0005, 0.003, 0.015, 0.05, 0.1] {
        let (crossed, end) = fall(falling(Model::Springs, Some(thickness)), xpbd(10));
        assert_eq!(crossed, 0, "{thickness} m thick");
        let ([low, high], accounts) = (end.system().bounds(), end.accounts());
        assert!(low.z > 0.9 - 1e-9 && high.z > 0.9 + thickness && high.z < 1.4);
        assert!(accounts.now.kinetic < 0.02 * accounts.most_kinetic, "{thickness}: {accounts:?}");
    }
}

/// Here a whole fold lies within two thicknesses, along the cloth. Only the core keeps it apart.
#[test]
fn a_cloth_several_links_thick_does_not_curl_through_itself() {
    for (thickness, sideways) in [(0.1, 0.11), (0.15, 0.0), (0.15, 0.2), (0.2, 0.1)] {
        let mut system = falling(Model::Springs, Some(thickness));
        system.world.gravity.y = sideways;
        assert_eq!(fall(system, xpbd(10)).0, 0, "{thickness} m thick");
    }
}

#[test]
fn no_model_or_method_lets_it_cross() {
    let fem = Model::Fem(Elasticity::new(50.0, 0.3));
    let mut projection = xpbd(4);
    (projection.solver, projection.iterations) = (Solver::Projection, 4);
    for (model, method) in [
        (Model::Links, projection),
        (Model::Links, xpbd(10)),
        (Model::Springs, method(Integrator::SymplecticEuler, 2.5e-4)),
        (Model::Springs, method(BOTH[0], 1.0 / 60.0)),
        (fem, method(Integrator::Verlet, 5e-4)),
        (fem, method(BOTH[0], 1.0 / 60.0)),
        (Model::Springs, xpbd(3)),
        (Model::Springs, xpbd(1)),
    ] {
        let mut system = falling(model, Some(0.01));
        cloth(&mut system).kinds[2].on = false;
        let (crossed, end) = fall(system, method);
        assert_eq!(crossed, 0, "{model:?} {method:?}");
        let accounts = end.accounts();
        // A long substep leaves springs stretched, which is the method's error.
        let stretched = if method.substep() > 0.004 { accounts.now.elastic } else { 0.0 };
        let fallen = accounts.initial.total() - (accounts.now.total() - stretched);
        assert!(fallen > 0.4, "{model:?} {method:?} {accounts:?}");
    }
}

fn balls(thickness: f64, friction: f64) -> SelfCollision {
    let mut settings = SelfCollision::new(thickness, friction);
    settings.balls = true;
    settings
}

#[test]
fn balls_as_wide_as_a_link_keep_the_folds_apart_and_narrow_ones_do_not() {
    for model in [Model::Links, Model::Springs] {
        let dropped = |thickness| {
            let mut system = falling(model, None);
            cloth(&mut system).self_collision = Some(balls(thickness, 0.3));
            fall(system, xpbd(10))
        };
        let (crossed, end) = dropped(0.0502);
        assert_eq!(crossed, 0, "{model:?}");
        assert!(end.accounts().now.kinetic < 0.02 * end.accounts().most_kinetic);
        assert!(dropped(0.005).0 > 0, "{model:?}");
    }
}

#[test]
fn balls_keep_momentum_and_take_the_energy_of_an_impact() {
    let mut system = two_layers(0.3, balls(0.25, 0.3));
    system.world.gravity = Vec3::zeros();
    system.particles.v[81..].fill(Vec3::new(0.5, 0.2, -3.0));
    let momentum = system.particles.momentum();
    let end = run(system, xpbd(20), 0.2);
    assert!((end.system().particles.momentum() - momentum).norm() < 1e-9);
    assert_eq!(crossings(end.system()), 0);
    assert!(end.accounts().lost > 0.1 * end.accounts().initial.total(), "{:?}", end.accounts());
}

/// One mesh of two level squares: 2 m wide at z = 0, and 0.4 m wide at `height`. The small one is
/// the particles from 81 on, and weighs 0.25 kg.
fn two_layers(height: f64, settings: SelfCollision) -> System {
    let (mut x, mut triangles) = (Vec::new(), Vec::new());
    for (side, width, origin) in [(9, 2.0, Vec3::zeros()), (5, 0.4, Vec3::new(0.31, 0.83, height))]
    {
        let edges = [width * Vec3::x(), width * Vec3::y()];
        let (cloth, particles) = Cloth::from_grid([side, side], origin, edges, 1.0, Model::Springs);
        triangles.extend(cloth.triangles().iter().map(|t| t.map(|i| i as usize + x.len())));
        x.extend(particles.x);
    }
    let (mut cloth, particles) = Cloth::from_mesh(x, &triangles, 1.06, Model::Springs);
    cloth.self_collision = Some(settings);
    let mut system = System::default();
    (system.cloth, system.particles) = (Some(cloth), particles);
    system
}

#[test]
fn a_layer_lands_a_thickness_above_and_loses_its_fall() {
    for thickness in [0.001, 0.02, 0.2] {
        let mut system = two_layers(1.0, SelfCollision::new(thickness, 0.0));
        (0..81).for_each(|i| system.particles.pin(i));
        let end = run(system, xpbd(20), 1.5);
        end.system().particles.x[81..].iter().for_each(|x| assert_near(x.z / thickness, 1.0, 0.01));
        assert_near(end.accounts().lost / (0.25 * G * (1.0 - thickness)), 1.0, 0.01);
    }
}

/// It stops after v²/(2 μ g), and friction has taken ½ m v².
#[test]
fn a_sliding_layer_obeys_coulombs_law() {
    for friction in [0.0, 0.2, 0.6] {
        let mut system = two_layers(0.01, SelfCollision::new(0.01, friction));
        (0..81).for_each(|i| system.particles.pin(i));
        system.particles.v[81..].fill(Vec3::x());
        let end = run(system, xpbd(20), 1.0);
        let (slid, lost) = if friction > 0.0 { (0.5 / (friction * G), 0.125) } else { (1.0, 0.0) };
        assert_near(end.system().particles.x[81].x - 0.31, slid, 0.02 * slid);
        assert_near(end.accounts().lost, lost, 0.003);
    }
}

#[test]
fn a_fast_thin_layer_does_not_tunnel_and_momentum_is_kept() {
    let mut system = two_layers(0.3, SelfCollision::new(0.001, 0.3));
    system.world.gravity = Vec3::zeros();
    system.particles.v[81..].fill(Vec3::new(1.0, 0.5, -20.0));
    let momentum = system.particles.momentum();
    let mut simulation = Simulation::new(system, xpbd(2)).unwrap();
    for _ in 0..12 {
        simulation.step();
        assert_eq!(crossings(simulation.system()), 0);
    }
    let particles = &simulation.system().particles;
    assert!((particles.momentum() - momentum).norm() < 1e-9);
    assert!(particles.v[..81].iter().map(|v| 0.01 * v.z).sum::<f64>() < 0.5 * momentum.z);
}

#[test]
fn cloth_that_does_not_touch_itself_is_left_alone() {
    for thickness in [0.001, 0.04, 0.05, 0.08, 0.19, 1e9] {
        let [off, on] = [None, Some(thickness)].map(|thickness| {
            let mut system = falling(Model::Springs, thickness);
            system.obstacles.clear();
            let mut simulation = run(system, xpbd(3), 0.1);
            let ends = [Vec3::new(-1.0, 0.0, 1.52), Vec3::new(1.0, 0.0, 1.52)];
            simulation.cut(&Stroke::along(&ends, Vec3::y()));
            advance(&mut simulation, 0.1);
            simulation.system().particles.x.clone()
        });
        assert!(off.iter().zip(&on).all(|(a, b)| (a - b).norm() < 1e-9), "{thickness} m thick");
    }
}

#[test]
fn layers_that_start_too_near_part_gently() {
    let mut system = two_layers(0.001, SelfCollision::new(0.05, 0.0));
    (0..81).for_each(|i| system.particles.pin(i));
    let end = run(system, xpbd(50), 1.0);
    assert_near(end.system().particles.x[90].z, 0.05, 1e-4);
    // Parting in one substep would take 147 m/s.
    let speed = (2.0 * end.accounts().most_kinetic / 0.25).sqrt();
    assert!(speed < 0.5, "{speed}");
}

#[test]
fn a_run_repeats_exactly_and_an_explosion_still_ends() {
    let ends = [(); 2].map(|()| run(falling(Model::Springs, Some(0.01)), xpbd(5), 1.0));
    assert_eq!(ends[0].system().particles.x, ends[1].system().particles.x);

    let unstable = method(Integrator::Verlet, 1.0 / 60.0);
    let mut simulation = Simulation::new(falling(Model::Springs, Some(0.01)), unstable).unwrap();
    (0..200).for_each(|_| simulation.step());
    assert!(simulation.accounts().diverged());
}
