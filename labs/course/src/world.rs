//! A lab's system, put into the plain terms that a check's `step` works in.

use kit::{Link, Mouse, Wall, Wire, World};
use physics::cloth::{Kind, Model};
use physics::contact::Shape;
use physics::wire::Bead;
use physics::{Spring, System, Vec3};

pub fn to_kit(vector: &Vec3) -> kit::Vec3 {
    kit::Vec3::new(vector.x, vector.y, vector.z)
}

pub fn from_kit(vector: &kit::Vec3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn describe(system: &System, time: f64, dt: f64) -> World {
    let (particles, mut world) = (&system.particles, World::default());
    (world.time, world.dt, world.gravity) = (time, dt, to_kit(&system.world.gravity));
    world.x = particles.x.iter().map(to_kit).collect();
    world.v = particles.v.iter().map(to_kit).collect();
    world.start = world.x.clone();
    (world.mass, world.w) = (particles.mass.clone(), particles.w.clone());
    world.drag =
        particles.mass.iter().map(|m| system.world.drag + system.world.damping * m).collect();
    world.springs = system.springs.iter().filter_map(|one| spring(one, &particles.x)).collect();
    let rods = system.rods.iter().filter(|rod| !rod.cut);
    world.rods =
        rods.map(|rod| link(rod.distance.between, rod.distance.length, 0.0, 0.0)).collect();
    world.wires =
        system.beads.iter().map(|bead| wire(bead, particles.x[bead.particle()])).collect();
    for obstacle in &system.obstacles {
        if let Shape::Wall { normal } = &obstacle.shape {
            let mut wall = Wall::default();
            (wall.point, wall.normal) = (to_kit(&obstacle.center), to_kit(normal));
            wall.restitution = obstacle.material.restitution;
            world.walls.push(wall);
        }
    }
    world.mouse =
        system.mouse.grab.filter(|grab| !particles.is_pinned(grab.particle)).map(|grab| {
            let mut mouse = Mouse::default();
            (mouse.particle, mouse.target) = (grab.particle, to_kit(&grab.target));
            (mouse.stiffness, mouse.damping) = (system.mouse.stiffness, system.mouse.damping);
            mouse
        });
    let Some(cloth) = &system.cloth else { return world };
    world.triangles = cloth.triangles().iter().map(|corners| corners.map(|i| i as usize)).collect();
    let list = match cloth.model() {
        Model::Links => &mut world.rods,
        Model::Springs => &mut world.springs,
        _ => return world,
    };
    for (kind, settings) in Kind::ALL.into_iter().zip(&cloth.kinds).filter(|kind| kind.1.on) {
        for one in cloth.links(kind) {
            let [a, b] = one.ends();
            let rest = (particles.x[b] - particles.x[a]).norm() / (1.0 + one.strain(&particles.x));
            list.push(link([a, b], rest, settings.stiffness, settings.damping));
        }
    }
    world
}

fn link(ends: [usize; 2], rest: f64, stiffness: f64, damping: f64) -> Link {
    let mut link = Link::default();
    (link.ends, link.rest, link.stiffness, link.damping) = (ends, rest, stiffness, damping);
    link
}

/// A spring between two particles has C = length − rest, or three rows if its rest length is zero.
fn spring(spring: &Spring, x: &[Vec3]) -> Option<Link> {
    let &[a, b] = spring.constraint.particles() else { return None };
    let c = spring.constraint.evaluate(0, &[x[a], x[b]], &mut [Vec3::zeros(); 2]);
    let rest = if spring.constraint.rows() == 1 { (x[b] - x[a]).norm() - c } else { 0.0 };
    let mut link = link([a, b], rest, spring.stiffness, spring.damping);
    link.cut = spring.cut;
    Some(link)
}

fn wire(bead: &Bead, x: Vec3) -> Wire {
    let (curve, u, [n1, n2]) = (bead.wire(), bead.u(x), bead.normals(x));
    let (tangent, mut wire) = (n1.cross(&n2), Wire::default());
    (wire.bead, wire.point, wire.tangent) =
        (bead.particle(), to_kit(&curve.point(u)), to_kit(&tangent));
    if curve.segment_count().is_none() {
        // The curvature is the part of r″ across the wire, over |r′|².
        let [low, high] = curve.range();
        let h = 1e-5 * (high - low);
        let middle = u.max(low.min(high) + h.abs()).min(low.max(high) - h.abs());
        let [before, here, after] = [middle - h, middle, middle + h].map(|u| curve.point(u));
        let bend = (before + after - 2.0 * here) / (0.25 * (after - before).norm_squared());
        wire.curvature = to_kit(&(bend - bend.dot(&tangent) * tangent));
    }
    wire
}

/// What `scene` has that [`describe`] leaves out.
pub fn ignored(scene: &runner::Scene) -> runner::Result<Vec<String>> {
    use runner::scene::key::*;
    let system = scene.system()?;
    let tables = [
        anchor::SECTION,
        area::SECTION,
        angle::SECTION,
        surface::SECTION,
        force::SECTION,
        potential::SECTION,
        constraint::SECTION,
        sphere::SECTION,
        r#box::SECTION,
        capsule::SECTION,
        collisions::SECTION,
    ];
    let cloth = system.cloth.as_ref();
    let others = [
        ("a wall's friction", system.obstacles.iter().any(|one| one.material.friction > 0.0)),
        (
            "a radius",
            !system.obstacles.is_empty() && system.particles.radius.iter().any(|&r| r > 0.0),
        ),
        ("a path", !system.paths.is_empty()),
        ("a wire that moves", system.wires.iter().any(|wire| wire.moves())),
        ("wind", cloth.is_some_and(|cloth| cloth.wind.is_some())),
        ("self-collision", cloth.is_some_and(|cloth| cloth.self_collision.is_some())),
    ];
    let tables = tables
        .into_iter()
        .filter(|name| !scene.items(name).is_empty())
        .map(|name| format!("[{name}]"));
    Ok(tables.chain(others.into_iter().filter(|one| one.1).map(|one| one.0.into())).collect())
}
