//! Cloth on the floor and over shapes.

use crate::scenes::*;
use physics::cloth::{Kind, Model};
use physics::contact::Shape;
use physics::{Integrator, Mat3, Method, System, Vec3};

fn models() -> [(Model, Method); 4] {
    [
        (Model::Links, xpbd(20)),
        (Model::Links, pbd(0.002, 4)),
        (Model::Springs, xpbd(20)),
        (Model::Springs, forces(Integrator::Verlet, 5e-4)),
    ]
}

fn sheet(n: usize, model: Model) -> System {
    springy(grid([n, n], Vec3::y(), model), 100.0, 0.05)
}

#[test]
fn a_dropped_sheet_bounces_to_e_squared_of_its_height_and_comes_to_rest() {
    for (model, method) in models() {
        let mut system = sheet(4, model);
        system.obstacles.push(floor(0.0, 0.5, 0.3));
        let fall = (2.0 / G).sqrt();
        let mut simulation = after(system, method, 1.5 * fall);
        assert_near(x(&simulation)[5].z, 0.25, 0.01);
        run(&mut simulation, 1.5);
        assert!(top_speed(&simulation) < 1e-6, "{method:?} {}", top_speed(&simulation));
        assert_near(simulation.accounts().lost, MASS * G, 0.02 * MASS * G);
        assert_near(simulation.reactions().force.iter().sum::<Vec3>().z, MASS * G, 1e-6);
    }
}

#[test]
fn a_sliding_sheet_stops_where_coulomb_says() {
    for (model, method) in models() {
        let mut system = sheet(4, model);
        system.obstacles.push(floor(1.0, 0.0, 0.4));
        system.particles.v.fill(2.0 * Vec3::x());
        let stopped = after(system, method, 1.0);
        assert_near(x(&stopped)[0].x, 4.0 / (2.0 * 0.4 * G), 0.005);
        assert_near(stopped.accounts().lost, 0.5 * MASS * 4.0, 0.005);
    }
}

#[test]
fn a_cloth_drapes_over_each_shape_and_never_enters_it() {
    let shapes = [
        Shape::Sphere { radius: 0.3 },
        Shape::Box { half: v(0.2, 0.25, 0.3), axes: Mat3::identity() },
        Shape::Capsule { half_axis: v(0.6, 0.0, 0.0), radius: 0.3 },
    ];
    for ((model, method), shape) in models().into_iter().flat_map(|m| shapes.map(|s| (m, s))) {
        let mut system = damped(only(sheet(11, model), &[Kind::Structural]), 2.0);
        let solid = solid(shape, v(0.5, 0.5, 0.6), 0.0, 0.8);
        system.obstacles.push(solid);
        let mut simulation = start(system, method);
        while simulation.time() < 1.0 {
            simulation.step();
            assert!(x(&simulation).iter().all(|&x| solid.distance(x).0 > -1e-6), "{shape:?}");
        }
        let [middle, corner] = [60, 0].map(|i| x(&simulation)[i].z);
        assert!(middle > 0.89 && corner < 0.85, "{method:?} {shape:?}: {middle}, {corner}");
    }
}

#[test]
fn a_fast_sheet_does_not_pass_through_a_thin_plate() {
    for (model, method) in models() {
        let mut system = sheet(4, model);
        let plate = Shape::Box { half: v(2.0, 2.0, 0.001), axes: Mat3::identity() };
        system.obstacles.push(solid(plate, v(0.5, 0.5, 0.03), 0.0, 0.0));
        system.particles.v.fill(-200.0 * Vec3::z());
        assert!(x(&after(system, method, 0.1)).iter().all(|x| x.z > 0.03));
    }
}
