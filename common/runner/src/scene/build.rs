//! From a checked scene to a system.

use super::key;
use super::{Item, Names, Scene};
use crate::Result;
use physics::constraints::{Anchor, Angle, Area, Coincide, Distance};
use physics::contact::{Material, Obstacle, Shape};
use physics::{Constraint, Mat3, Rod, Spring, System, Vec3};
use std::sync::Arc;

impl Scene {
    /// The system at time zero.
    pub fn system(&self) -> Result<System> {
        let (names, mut system) = (self.names()?, System::default());
        system.world.gravity = self.read(key::world::GRAVITY);
        system.world.drag = self.read(key::world::DRAG);
        system.world.damping = self.read(key::world::DAMPING);
        system.world.zero_height = self.read(key::world::ZERO_HEIGHT);
        system.world.keep_per_step = self.read(key::world::KEEP_PER_STEP);
        system.resting.distance = self.read(key::contact::DISTANCE);
        system.resting.speed = self.read(key::contact::SPEED);
        system.links_touch = self.read(key::contact::LINKS);
        system.collisions = self.items(key::collisions::SECTION).first().map(|item| {
            let mut material = Material::default();
            material.restitution = item.read(key::collisions::RESTITUTION);
            material.friction = item.read(key::collisions::FRICTION);
            material
        });

        self.add_cloth(&mut system)?;
        let in_lattice = self.add_lattice(&mut system)?;
        for item in self.items(key::particle::SECTION) {
            let particles = &mut system.particles;
            let i =
                particles.add(item.read(key::particle::POSITION), item.read(key::particle::MASS));
            particles.v[i] = item.read(key::particle::VELOCITY);
            particles.radius[i] = item.read(key::particle::RADIUS);
            if item.read(key::particle::PINNED) {
                particles.pin(i);
            }
            self.add_path(item, i, &mut system)?;
        }
        self.add_beads(&mut system)?;
        self.add_rods(&names, &mut system)?;
        self.add_springs(&names, &mut system)?;
        system.springs.extend(in_lattice);
        self.add_formulas(&names, &mut system)?;
        self.add_obstacles(&mut system)?;
        self.add_mouse(&mut system);
        if let Some(extend) = &self.extension {
            extend(self, &mut system);
        }
        Ok(system)
    }

    fn add_rods(&self, names: &Names, system: &mut System) -> Result<()> {
        for item in self.items(key::rod::SECTION) {
            let ([a, b], x) = (names.between(item)?, &system.particles.x);
            let length = item.read(key::rod::LENGTH).unwrap_or((x[b] - x[a]).norm());
            if length < 1e-12 {
                let fix = "move them apart, or join them with a spring of rest_length = 0";
                return Err(item.error(
                    key::rod::BETWEEN.name,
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
        for item in self.items(key::spring::SECTION) {
            let [a, b] = names.between(item)?;
            match item.read(key::spring::REST_LENGTH).unwrap_or((x[b] - x[a]).norm()) {
                0.0 => add(item, Coincide::new(a, b), system)?,
                length => add(item, Distance::new(a, b, length), system)?,
            }
        }
        for item in self.items(key::anchor::SECTION) {
            let i = names.one(item, key::anchor::PARTICLE)?;
            add(item, Anchor::new(i, item.read(key::anchor::POINT).unwrap_or(x[i])), system)?;
        }
        for item in self.items(key::area::SECTION) {
            let between = names.between(item)?;
            let area = item
                .read(key::area::REST_AREA)
                .unwrap_or_else(|| at_start(&Area::new(between, 0.0)));
            add(item, Area::new(between, area), system)?;
        }
        for item in self.items(key::angle::SECTION) {
            let (between, normal) = (names.between(item)?, item.read(key::angle::NORMAL));
            let angle = |rest| {
                normal.map_or(Angle::new(between, rest), |n| Angle::signed(between, rest, n))
            };
            let degrees = item.read(key::angle::REST_DEGREES);
            if normal.is_none() && degrees.is_some_and(|degrees| !(0.0..=180.0).contains(&degrees))
            {
                let fix = "give one from 0 to 180, or add a normal to make the angle signed";
                return Err(item.error(
                    key::angle::REST_DEGREES.name,
                    "an unsigned angle cannot rest there",
                    fix,
                ));
            }
            add(
                item,
                angle(degrees.map_or_else(|| at_start(&angle(0.0)), f64::to_radians)),
                system,
            )?;
        }
        Ok(())
    }

    fn add_obstacles(&self, system: &mut System) -> Result<()> {
        let mut add = |item: &Item, center: Vec3, shape: Shape| -> Result<()> {
            let mut obstacle = Obstacle::new(shape, center);
            obstacle.material.restitution = item.read(key::wall::RESTITUTION);
            obstacle.material.friction = item.read(key::wall::FRICTION);
            obstacle.material.sticky = item
                .read(key::wall::STICKY)
                .then(|| item.read(key::wall::STRENGTH).unwrap_or(f64::INFINITY));
            system.obstacles.push(obstacle);
            Ok(())
        };
        for item in self.items(key::wall::SECTION) {
            add(
                item,
                item.read(key::wall::POINT),
                Shape::Wall { normal: item.need(key::wall::NORMAL)?.normalize() },
            )?;
        }
        for item in self.items(key::sphere::SECTION) {
            add(
                item,
                item.read(key::sphere::CENTER),
                Shape::Sphere { radius: item.need(key::sphere::RADIUS)? },
            )?;
        }
        for item in self.items(key::r#box::SECTION) {
            let (size, turn) = (item.need(key::r#box::SIZE)?, item.read(key::r#box::TURN_DEGREES));
            if size.min() <= 0.0 {
                return Err(item.error(
                    key::r#box::SIZE.name,
                    "each side of a box must be above zero",
                    "write size = [1, 1, 1]",
                ));
            }
            let axes = (0..3).fold(Mat3::identity(), |so_far, axis| {
                about(axis, turn[axis].to_radians()) * so_far
            });
            add(item, item.read(key::r#box::CENTER), Shape::Box { half: size / 2.0, axes })?;
        }
        for item in self.items(key::capsule::SECTION) {
            let (axis, radius) = (item.need(key::capsule::AXIS)?, item.need(key::capsule::RADIUS)?);
            add(
                item,
                item.read(key::capsule::CENTER),
                Shape::Capsule { half_axis: axis / 2.0, radius },
            )?;
        }
        Ok(())
    }

    /// A scene that says nothing of the mouse gets a damper that its lightest particle can bear.
    fn add_mouse(&self, system: &mut System) {
        let item = self.table(key::mouse::SECTION);
        let stiffness = item.read(key::mouse::STIFFNESS);
        let lightest = system.particles.mass.iter().copied().fold(f64::INFINITY, f64::min);
        let usual = if item.has(key::mouse::STIFFNESS) {
            0.0
        } else {
            (stiffness * lightest).sqrt().min(5.0)
        };
        (system.mouse.stiffness, system.mouse.damping) =
            (stiffness, item.read(key::mouse::DAMPING).unwrap_or(usual));
    }
}

impl Item {
    /// Whether it is an anchor, area or angle that is held exactly. A spring has no such key.
    #[doc(hidden)]
    pub fn is_hard(&self) -> bool {
        self.has(key::anchor::HARD) && self.read(key::anchor::HARD)
    }
}

/// Adds `constraint` as a spring or, if `item` says so, as a hard constraint.
fn add(item: &Item, constraint: impl Constraint + 'static, system: &mut System) -> Result<()> {
    if item.is_hard() {
        system.constraints.push(Arc::new(constraint));
    } else {
        let (stiffness, damping) =
            (item.need(key::spring::STIFFNESS)?, item.read(key::spring::DAMPING));
        system.springs.push(Spring::new(constraint, stiffness, damping));
    }
    Ok(())
}

/// The rotation by `angle` about the x, y or z axis.
fn about(axis: usize, angle: f64) -> Mat3 {
    let k = Vec3::ith(axis, 1.0).cross_matrix();
    Mat3::identity() + angle.sin() * k + (1.0 - angle.cos()) * k * k
}
