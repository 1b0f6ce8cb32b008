//! A scene as a check's `step` sees it, and a few ways to step it.

use crate::Vec3;
use crate::integrators::Step;

/// A scene at one instant. A check's `step` advances `x` and `v` by `dt`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct World {
    /// Simulated time, s.
    pub time: f64,
    /// The step to take, s.
    pub dt: f64,
    /// m/s².
    pub gravity: Vec3,
    /// Positions, m. A cloth's particles come first, and beads last.
    pub x: Vec<Vec3>,
    /// Velocities, m/s.
    pub v: Vec<Vec3>,
    /// The positions at time zero, m.
    pub start: Vec<Vec3>,
    /// Masses, kg.
    pub mass: Vec<f64>,
    /// Inverse masses, 1/kg: zero for a pin.
    pub w: Vec<f64>,
    /// The scene's drag and damping on each particle, kg/s.
    pub drag: Vec<f64>,
    /// Springs between two particles, a cloth's among them.
    pub springs: Vec<Link>,
    /// Rods, and a cloth's rigid links.
    pub rods: Vec<Link>,
    /// A cloth's triangles.
    pub triangles: Vec<[usize; 3]>,
    /// Flat walls.
    pub walls: Vec<Wall>,
    /// For each bead, the wire where that bead is.
    pub wires: Vec<Wire>,
    /// The mouse spring, while it holds a particle.
    pub mouse: Option<Mouse>,
    /// The exercise's `parameters`.
    pub parameters: Vec<(String, f64)>,
    /// Add here the energy that physics takes during the step, J.
    pub lost: f64,
    /// Add here the energy that is put in during the step, J.
    pub input: f64,
}

/// A spring or a rod.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The particles at its ends.
    pub ends: [usize; 2],
    /// Its rest length, m.
    pub rest: f64,
    /// N/m.
    pub stiffness: f64,
    /// N s/m.
    pub damping: f64,
    /// A `step` may set this on a `[[spring]]`, which then stays cut.
    pub cut: bool,
}

/// A flat wall.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// A point of it, m.
    pub point: Vec3,
    /// Its unit normal, which points into free space.
    pub normal: Vec3,
    /// The share of the approach speed that a bounce gives back.
    pub restitution: f64,
}

/// A wire near one bead.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Wire {
    /// The bead's particle.
    pub bead: usize,
    /// The wire's nearest point, m.
    pub point: Vec3,
    /// The unit tangent there.
    pub tangent: Vec3,
    /// Points to the centre of the bend and has the length 1/R, in 1/m. Zero on a segment.
    pub curvature: Vec3,
}

/// The mouse spring.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mouse {
    /// The particle that it holds.
    pub particle: usize,
    /// Where the mouse is, m.
    pub target: Vec3,
    /// N/m.
    pub stiffness: f64,
    /// N s/m.
    pub damping: f64,
}

/// The forces at one instant, and their power.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Forces {
    /// On each particle, N.
    pub f: Vec<Vec3>,
    /// Taken by physics, W.
    pub lost: f64,
    /// Put in from outside, W.
    pub input: f64,
}

impl Wall {
    /// The distance from the wall to `x`, m. It is negative behind the wall.
    pub fn gap(&self, x: Vec3) -> f64 {
        self.normal.dot(&(x - self.point))
    }
}

impl Wire {
    /// The wire where it is nearest to `x`, taking it for a circle or a line within one step.
    pub fn near(&self, x: Vec3) -> Wire {
        let (offset, bend) = (x - self.point, self.curvature.norm());
        if bend < 1e-6 {
            return Wire { point: self.point + offset.dot(&self.tangent) * self.tangent, ..*self };
        }
        let inwards = self.curvature / bend;
        let angle = offset.dot(&self.tangent).atan2(1.0 / bend - offset.dot(&inwards));
        let (sin, cos) = angle.sin_cos();
        Wire {
            bead: self.bead,
            point: self.point + (sin * self.tangent + (1.0 - cos) * inwards) / bend,
            tangent: cos * self.tangent + sin * inwards,
            curvature: bend * (cos * inwards - sin * self.tangent),
        }
    }

    /// The part of `vector` that lies along the wire.
    pub fn along(&self, vector: Vec3) -> Vec3 {
        vector.dot(&self.tangent) * self.tangent
    }

    /// Two unit normals at right angles.
    pub fn normals(&self) -> [Vec3; 2] {
        let Vec3 { x, y, z } = self.tangent;
        let first = if y.abs() > z.abs() { Vec3::new(-y, x, 0.0) } else { Vec3::new(-z, 0.0, x) };
        [first, self.tangent.cross(&first)].map(|normal| normal.normalize())
    }
}

impl World {
    /// One of the exercise's `parameters`.
    ///
    /// # Panics
    /// If the assignment does not give it.
    pub fn parameter(&self, name: &str) -> f64 {
        let found = self.parameters.iter().find(|parameter| parameter.0 == name);
        found.unwrap_or_else(|| panic!("the assignment gives this exercise no parameter {name}")).1
    }

    /// Gravity, drag, the springs and the mouse.
    pub fn forces(&self) -> Forces {
        let mut forces = self.forces_without_springs();
        for spring in self.springs.iter().filter(|spring| !spring.cut) {
            let [a, b] = spring.ends;
            let (apart, closing) = (self.x[b] - self.x[a], self.v[b] - self.v[a]);
            let line = apart.try_normalize(0.0).unwrap_or_default();
            let rate = if spring.rest == 0.0 { closing } else { closing.dot(&line) * line };
            let pull = spring.stiffness * (apart - spring.rest * line) + spring.damping * rate;
            forces.f[a] += pull;
            forces.f[b] -= pull;
            forces.lost += spring.damping * rate.norm_squared();
        }
        forces
    }

    /// Gravity, drag and the mouse.
    pub fn forces_without_springs(&self) -> Forces {
        let mut forces = Forces::default();
        for (i, v) in self.v.iter().enumerate() {
            forces.f.push(self.mass[i] * self.gravity - self.drag[i] * v);
            forces.lost += self.drag[i] * v.norm_squared();
        }
        if let Some(Mouse { particle: i, target, stiffness, damping }) = self.mouse {
            let pull = stiffness * (target - self.x[i]) - damping * self.v[i];
            forces.f[i] += pull;
            forces.input += pull.dot(&self.v[i]);
        }
        forces
    }

    /// Books the power of `forces` over `seconds`.
    pub fn book(&mut self, forces: &Forces, seconds: f64) {
        self.lost += forces.lost * seconds;
        self.input += forces.input * seconds;
    }

    /// Takes one fourth-order step under `forces`, which is given each trial state as a world.
    pub fn advance(&mut self, forces: &dyn Fn(&World) -> Forces) {
        // Kutta's 3/8 rule. Row k leads to trial state k, and the last row to the result.
        const RULE: [&[f64]; 5] =
            [&[], &[1. / 3.], &[-1. / 3., 1.], &[1., -1., 1.], &[0.125, 0.375, 0.375, 0.125]];
        let before = self.clone();
        let mut slopes: Vec<(Vec<Vec3>, Forces)> = Vec::new();
        for row in RULE {
            self.x.clone_from(&before.x);
            self.v.clone_from(&before.v);
            (self.time, self.lost, self.input) = (before.time, before.lost, before.input);
            for (weight, (v, forces)) in row.iter().zip(&slopes) {
                let h = weight * before.dt;
                for (i, v) in v.iter().enumerate() {
                    self.x[i] += h * v;
                    self.v[i] += h * self.w[i] * forces.f[i];
                }
                self.time += h;
                self.book(forces, h);
            }
            if slopes.len() < 4 {
                slopes.push((self.v.clone(), forces(self)));
            }
        }
    }

    /// Steps each free particle by an integrator for one particle, while the others stand still.
    /// That suits a scene with one free particle.
    pub fn advance_each(&mut self, step: Step) {
        let before = self.clone();
        for i in (0..self.x.len()).filter(|&i| before.w[i] > 0.0) {
            let a = |time, x, v| {
                let mut trial = before.clone();
                (trial.time, trial.x[i], trial.v[i]) = (time, x, v);
                trial.w[i] * trial.forces().f[i]
            };
            (self.x[i], self.v[i]) = step(self.time, self.x[i], self.v[i], self.dt, &a);
        }
        for forces in [before.forces(), self.forces()] {
            self.book(&forces, self.dt / 2.0);
        }
    }

    /// A position-based step: moves as if there were no links or springs, lets `correct` move
    /// the particles, and takes the distance moved over dt for the velocity.
    pub fn advance_and_correct(&mut self, correct: &dyn Fn(&mut World)) {
        let (before, forces, dt) = (self.x.clone(), self.forces_without_springs(), self.dt);
        for (i, f) in forces.f.iter().enumerate() {
            self.x[i] += dt * (self.v[i] + dt * self.w[i] * f);
        }
        correct(self);
        self.v = self.x.iter().zip(before).map(|(x, before)| (x - before) / dt).collect();
        self.book(&forces, dt);
    }
}
