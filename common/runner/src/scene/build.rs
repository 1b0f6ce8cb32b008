//! From a checked scene to a system.

use super::surface::Surface;
use super::{Item, Names, Scene};
use crate::Result;
use physics::constraints::{Anchor, Angle, Area, Coincide, Distance};
use physics::contact::{Obstacle, Shape};
use physics::{Constraint, Mat3, Rod, Spring, System, Vec3};
use std::sync::Arc;

impl Scene {
    /// The system at time zero.
    pub fn system(&self) -> Result<System> {
        let (names, mut system) = (self.names()?, System::default());
        let (world, contact) = (self.table("world"), self.table("contact"));
        system.world.gravity = world.need("gravity", Item::vector)?;
        system.world.drag = world.need("drag", Item::number)?;
        system.world.damping = world.need("damping", Item::number)?;
        system.world.zero_height = world.need("zero_height", Item::number)?;
        system.world.keep_per_step = world.need("keep_per_step", Item::number)?;
        system.resting.distance = contact.need("distance", Item::number)?;
        system.resting.speed = contact.need("speed", Item::number)?;

        self.add_cloth(&mut system)?;
        for item in self.items("particle") {
            let particles = &mut system.particles;
            let i = particles
                .add(item.need("position", Item::vector)?, item.need("mass", Item::number)?);
            particles.v[i] = item.need("velocity", Item::vector)?;
            particles.radius[i] = item.need("radius", Item::number)?;
            if item.is("pinned") {
                particles.pin(i);
            }
        }
        self.add_beads(&mut system)?;
        self.add_rods(&names, &mut system)?;
        self.add_springs(&names, &mut system)?;
        self.add_obstacles(&mut system)?;
        self.add_mouse(&mut system)?;
        if let Some(extend) = &self.extension {
            extend(self, &mut system);
        }
        Ok(system)
    }

    fn add_rods(&self, names: &Names, system: &mut System) -> Result<()> {
        for item in self.items("rod") {
            let ([a, b], x) = (names.between(item)?, &system.particles.x);
            let length = item.number("length").unwrap_or((x[b] - x[a]).norm());
            if length < 1e-12 {
                let fix = "move them apart, or join them with a spring of rest_length = 0";
                return Err(item.error(
                    "between",
                    "this rod's ends are at one place, so it has no length",
                    fix,
                ));
            }
            system.rods.push(Rod::new(a, b, length));
        }
        Ok(())
    }

    /// Each rest value defaults to the starting one: C with a rest value of zero, at the start.
    fn add_springs(&self, names: &Names, system: &mut System) -> Result<()> {
        let x = system.particles.x.clone();
        let at_start = |c: &dyn Constraint| {
            let q: Vec<Vec3> = c.particles().iter().map(|&i| x[i]).collect();
            c.evaluate(0, &q, &mut q.clone())
        };
        for item in self.items("spring") {
            let [a, b] = names.between(item)?;
            match item.number("rest_length").unwrap_or((x[b] - x[a]).norm()) {
                0.0 => add(item, Coincide::new(a, b), system)?,
                length => add(item, Distance::new(a, b, length), system)?,
            }
        }
        for item in self.items("anchor") {
            let i = names.one(item, "particle")?;
            add(item, Anchor::new(i, item.vector("point").unwrap_or(x[i])), system)?;
        }
        for item in self.items("area") {
            let between = names.between(item)?;
            let area =
                item.number("rest_area").unwrap_or_else(|| at_start(&Area::new(between, 0.0)));
            add(item, Area::new(between, area), system)?;
        }
        for item in self.items("angle") {
            let (between, normal) = (names.between(item)?, item.vector("normal"));
            let angle = |rest| {
                normal.map_or(Angle::new(between, rest), |n| Angle::signed(between, rest, n))
            };
            let degrees = item.number("rest_degrees");
            if normal.is_none() && degrees.is_some_and(|degrees| !(0.0..=180.0).contains(&degrees))
            {
                let fix = "give one from 0 to 180, or add a normal to make the angle signed";
                return Err(item.error("rest_degrees", "an unsigned angle cannot rest there", fix));
            }
            add(
                item,
                angle(degrees.map_or_else(|| at_start(&angle(0.0)), f64::to_radians)),
                system,
            )?;
        }
        for item in self.items("surface") {
            let i = names.one(item, "particle")?;
            let surface = Surface::new(i, item.need("equation", Item::text)?, x[i]);
            let surface =
                surface.map_err(|error| item.blame("equation", error))?.ok_or_else(|| {
                    let cause =
                        format!("the surface has no normal where \"{}\" starts", names.name(i));
                    item.error(
                        "equation",
                        cause,
                        "start the particle where the equation is zero and its slope is not",
                    )
                })?;
            system.constraints.push(Arc::new(surface));
        }
        Ok(())
    }

    fn add_obstacles(&self, system: &mut System) -> Result<()> {
        let mut add = |item: &Item, at: &str, shape: Shape| -> Result<()> {
            let mut obstacle = Obstacle::new(shape, item.need(at, Item::vector)?);
            obstacle.material.restitution = item.need("restitution", Item::number)?;
            obstacle.material.friction = item.need("friction", Item::number)?;
            obstacle.material.sticky =
                item.is("sticky").then(|| item.number("strength").unwrap_or(f64::INFINITY));
            system.obstacles.push(obstacle);
            Ok(())
        };
        for item in self.items("wall") {
            add(
                item,
                "point",
                Shape::Wall { normal: item.need("normal", Item::vector)?.normalize() },
            )?;
        }
        for item in self.items("sphere") {
            add(item, "center", Shape::Sphere { radius: item.need("radius", Item::number)? })?;
        }
        for item in self.items("box") {
            let (size, turn) =
                (item.need("size", Item::vector)?, item.need("turn_degrees", Item::vector)?);
            if size.min() <= 0.0 {
                return Err(item.error(
                    "size",
                    "each side of a box must be above zero",
                    "write size = [1, 1, 1]",
                ));
            }
            let axes = (0..3).fold(Mat3::identity(), |so_far, axis| {
                about(axis, turn[axis].to_radians()) * so_far
            });
            add(item, "center", Shape::Box { half: size / 2.0, axes })?;
        }
        for item in self.items("capsule") {
            let (axis, radius) =
                (item.need("axis", Item::vector)?, item.need("radius", Item::number)?);
            add(item, "center", Shape::Capsule { half_axis: axis / 2.0, radius })?;
        }
        Ok(())
    }

    /// A scene that says nothing of the mouse gets a damper that its lightest particle can bear.
    fn add_mouse(&self, system: &mut System) -> Result<()> {
        let item = self.table("mouse");
        let stiffness = item.need("stiffness", Item::number)?;
        let lightest = system.particles.mass.iter().copied().fold(f64::INFINITY, f64::min);
        let usual = if item.given("stiffness").is_some() {
            0.0
        } else {
            (stiffness * lightest).sqrt().min(5.0)
        };
        (system.mouse.stiffness, system.mouse.damping) =
            (stiffness, item.number("damping").unwrap_or(usual));
        Ok(())
    }
}

/// Adds `constraint` as a spring or, if `item` says so, as a hard constraint.
fn add(item: &Item, constraint: impl Constraint + 'static, system: &mut System) -> Result<()> {
    if item.is("hard") {
        system.constraints.push(Arc::new(constraint));
    } else {
        let (stiffness, damping) =
            (item.need("stiffness", Item::number)?, item.need("damping", Item::number)?);
        system.springs.push(Spring::new(constraint, stiffness, damping));
    }
    Ok(())
}

/// The rotation by `angle` about the x, y or z axis.
fn about(axis: usize, angle: f64) -> Mat3 {
    let k = Vec3::ith(axis, 1.0).cross_matrix();
    Mat3::identity() + angle.sin() * k + (1.0 - angle.cos()) * k * k
}
