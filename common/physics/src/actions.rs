//! What a user can do to a running simulation, between steps. Each action books the energy that
//! it takes or gives, so none of it shows as numerical error.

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

    /// Lets go. A dragged pin stops where it is.
    pub fn release(&mut self) {
        if let Some(pin) = self.system.dragged_pin() {
            self.stop(pin);
            self.book_jump(Flow::input);
        }
        self.system.mouse.grab = None;
    }

    /// Pins `particle`. That is an inelastic impact: it stops dead, and jerks whatever it is joined to.
    pub fn pin(&mut self, particle: usize) {
        if particle < self.system.particles.len() {
            self.stop(particle);
            self.reshaped();
        }
    }

    fn stop(&mut self, particle: usize) {
        let (system, rigid) = (&mut *self.system, &mut self.work.rigid);
        rigid.note(system, &mut self.drift);
        system.particles.pin(particle);
        system.leave_path(particle);
        rigid.jolt(system, &self.drift);
    }

    /// Frees `particle`. A driven one flies on at the velocity that it has.
    pub fn unpin(&mut self, particle: usize) {
        if particle < self.system.particles.len() && self.system.particles.is_pinned(particle) {
            self.system.particles.unpin(particle);
            self.system.leave_path(particle);
            if self.rewire().is_err() {
                // Free, it would couple more constraints than can be solved together.
                self.system.particles.pin(particle);
            }
            self.reshaped();
        }
    }

    /// Cuts every link, rod and two-ended spring that `stroke` crosses. What they stored is lost.
    pub fn cut(&mut self, stroke: &Stroke) {
        let System { particles, cloth, rods, springs, .. } = &mut *self.system;
        let crossed = |ends: &[usize]| matches!(*ends, [a, b] if stroke.crosses(particles.x[a], particles.x[b]));
        rods.iter_mut().for_each(|rod| rod.cut |= crossed(&rod.distance.between));
        springs.iter_mut().for_each(|spring| spring.cut |= crossed(spring.constraint.particles()));
        if let Some(cloth) = cloth {
            cloth.cut(stroke, &particles.x);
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
