//! What a user can do to a running simulation, between steps. Each action books the energy that
//! it takes or gives, so none of it shows as numerical error.

use crate::cut::mark_crossed;
use crate::{Flow, Grab, Method, Refusal, Simulation, Stroke, System, Vec3};

impl Simulation {
    /// Takes hold of `particle` with the mouse, which is at `target`. A driven one cannot be held.
    pub fn grab(&mut self, particle: usize, target: Vec3) {
        self.release();
        if particle < self.system.particles.len() && !self.system.is_driven(particle) {
            self.system.mouse.grab = Some(Grab { particle, target });
        }
    }

    /// Moves the mouse, if it holds anything.
    pub fn move_mouse(&mut self, target: Vec3) {
        if let Some(grab) = &mut self.system.mouse.grab {
            grab.target = target;
        }
    }

    /// Sets the velocity at which a dragged pin or obstacle glides towards the mouse. A jump
    /// would be a speed that depends on dt.
    #[inline(never)]
    pub(crate) fn steer(&mut self) -> Flow {
        const LAG: f64 = 0.04; // s
        let dt = self.method().dt;
        let mut flow = Flow::NONE;
        if self.system.obstacles.iter().any(|obstacle| obstacle.target.is_some()) {
            let glide = |from: Vec3, to: Vec3| (to - from) * -(-dt / LAG).exp_m1() / dt;
            flow = self.work.impacts.carry_along(&mut self.system, &self.plan, |system| {
                for obstacle in &mut system.obstacles {
                    obstacle.target =
                        obstacle.target.filter(|to| (to - obstacle.center).norm() > 1e-9);
                    obstacle.velocity =
                        obstacle.target.map_or(Vec3::zeros(), |to| glide(obstacle.center, to));
                }
            });
        }
        let (Some(pin), Some(grab)) = (self.system.dragged_pin(), self.system.mouse.grab) else {
            return flow;
        };
        let (system, rigid) = (&mut *self.system, &mut self.work.rigid);
        let before = system.particles.kinetic_energy();
        rigid.note(system, &mut self.drift);
        let particles = &mut system.particles;
        // A critically damped spring, taken implicitly. Were the velocity to jump at each move of
        // the mouse, the links would take each jump as an inelastic jerk.
        let (omega, gap) = (1.0 / LAG, grab.target - particles.x[pin]);
        particles.v[pin] =
            (particles.v[pin] + dt * omega * omega * gap) / (1.0 + omega * dt).powi(2);
        rigid.jolt(system, &self.drift);
        flow + Flow::input(system.particles.kinetic_energy() - before)
    }

    /// Lets go. A dragged pin stops where it is.
    pub fn release(&mut self) {
        if let Some(pin) = self.system.dragged_pin() {
            self.stop(&[pin]);
            self.book_jump(Flow::input);
        }
        self.system.mouse.grab = None;
    }

    /// Pins `particle`. That is an inelastic impact: it stops dead, and jerks whatever it is joined to.
    pub fn pin(&mut self, particle: usize) {
        self.pin_all(&[particle]);
    }

    /// Pins several. One jerk for them all comes to the same as one for each, and costs far less.
    pub fn pin_all(&mut self, particles: &[usize]) {
        if particles.iter().any(|&i| i < self.system.particles.len()) {
            self.stop(particles);
            self.reshaped();
        }
    }

    fn stop(&mut self, particles: &[usize]) {
        let (system, rigid) = (&mut *self.system, &mut self.work.rigid);
        rigid.note(system, &mut self.drift);
        let count = system.particles.len();
        for &i in particles.iter().filter(|&&i| i < count) {
            system.particles.pin(i);
            system.leave_path(i);
        }
        rigid.jolt(system, &self.drift);
    }

    /// Frees `particle`. A driven one flies on at the velocity that it has.
    pub fn unpin(&mut self, particle: usize) {
        self.unpin_all(&[particle]);
    }

    /// Frees several.
    pub fn unpin_all(&mut self, particles: &[usize]) {
        let is_pin =
            |&i: &usize| i < self.system.particles.len() && self.system.particles.is_pinned(i);
        let pins: Vec<usize> = particles.iter().copied().filter(is_pin).collect();
        if pins.is_empty() {
            return;
        }
        for &i in &pins {
            self.system.particles.unpin(i);
            self.system.leave_path(i);
        }
        if self.rewire().is_err() {
            // Free, they would couple more constraints than can be solved together. Some may not.
            pins.iter().for_each(|&i| self.system.particles.pin(i));
            if pins.len() > 1 {
                pins.iter().for_each(|&i| self.unpin(i));
            }
        }
        self.reshaped();
    }

    /// Cuts every link, rod and two-ended spring that `stroke` crosses. What they stored is lost.
    pub fn cut(&mut self, stroke: &Stroke) {
        self.cut_all(&[stroke]);
    }

    /// Makes several cuts.
    pub fn cut_all(&mut self, strokes: &[&Stroke]) {
        let System { particles, cloth, rods, springs, .. } = &mut *self.system;
        let rods = rods.iter_mut().map(|rod| (&rod.distance.between[..], &mut rod.cut));
        let springs =
            springs.iter_mut().map(|spring| (spring.constraint.particles(), &mut spring.cut));
        let mut lines = Vec::from_iter(rods.chain(springs).filter_map(|(ends, cut)| match *ends {
            [a, b] => Some(([particles.x[a], particles.x[b]], cut)),
            _ => None,
        }));
        mark_crossed(strokes, &mut lines);
        if let Some(cloth) = cloth {
            strokes.iter().for_each(|stroke| cloth.cut(stroke, &particles.x));
        }
        self.reshaped();
    }

    /// Sends obstacle number `obstacle` gliding until its centre is at `target`.
    pub fn move_obstacle(&mut self, obstacle: usize, target: Vec3) {
        if let Some(obstacle) = self.system.obstacles.get_mut(obstacle) {
            obstacle.target = Some(target);
        }
    }

    /// Carries on with new parameters. `system` is the same scene built afresh with them: it takes
    /// over the present positions, velocities, pins, cuts and mouse. Any jump in energy is input.
    pub fn retune(&mut self, mut system: System, method: Method) -> Result<(), Refusal> {
        let old = &*self.system;
        let shape = |s: &System| {
            let cloth = s.cloth.as_ref().map(|cloth| (cloth.particle_count(), cloth.grid()));
            (
                s.particles.len(),
                s.springs.len(),
                s.rods.len(),
                s.beads.len(),
                s.obstacles.len(),
                cloth,
            )
        };
        if shape(old) != shape(&system) {
            let cause = "a running scene cannot gain or lose particles, springs, rods or obstacles";
            return Err(Refusal::new(cause, "make that change in the scene, and start again"));
        }
        for i in 0..old.particles.len() {
            if old.particles.is_pinned(i) {
                system.particles.pin(i)
            } else {
                system.particles.unpin(i)
            }
        }
        system.particles.x.clone_from(&old.particles.x);
        system.particles.v.clone_from(&old.particles.v);
        system.mouse.grab = old.mouse.grab;
        system.paths.iter_mut().for_each(|path| path.is_left = !old.is_driven(path.particle));
        system.move_on(0.0, old.time);
        system.follow_paths();
        system.rods.iter_mut().zip(&old.rods).for_each(|(new, old)| new.cut = old.cut);
        system.springs.iter_mut().zip(&old.springs).for_each(|(new, old)| new.cut = old.cut);
        for (new, old) in system.obstacles.iter_mut().zip(&old.obstacles) {
            (new.center, new.target) = (old.center, old.target);
        }
        for (new, bead) in system.beads.iter_mut().zip(&old.beads) {
            new.carry_on(bead, &old.particles, &mut system.particles);
        }
        if let (Some(new), Some(old)) = (&mut system.cloth, &old.cloth)
            && !new.carry_on(old)
        {
            let cause = "a running cloth cannot change to another mesh";
            return Err(Refusal::new(cause, "make that change in the scene, and start again"));
        }
        self.work.rigid.note(old, &mut self.drift);
        let before = old.particles.x.clone();
        self.adopt(system, method)?;

        // A rod of another length, or a larger obstacle, moves the particles at once.
        let (system, work) = (&mut *self.system, &mut self.work);
        if system.stepper.is_none() {
            self.drift.truncate(system.joint_rows());
            // Being lifted out may take a bead round a joint, so it is done twice.
            for from in [Some(&before[..]), None] {
                work.rigid.winch(system, &self.drift);
                work.impacts.lift_out(system, &self.plan, from);
                system.follow_wires();
            }
            work.rigid.jolt(system, &self.drift);
        }
        self.book_jump(Flow::input);
        Ok(())
    }
}
