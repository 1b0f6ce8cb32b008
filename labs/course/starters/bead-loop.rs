//! The bead lab's loop
//!
//! This is the whole of the bead lab, with its equations left out. Replace each todo!(). The
//! comment above it has the equation, and docs/bead.md derives it.
//!
//! `course view bead-loop` opens the lab with this file as its step.rs. `course run`, `sweep`,
//! `find-dt` and `animate` work as the lab's own commands do.

use physics::lab::{Forces, Now, Step};
use physics::{Integrator, Vec3};

/// Adds up the forces on every bead at one instant.
pub fn forces(now: &Now, f: &mut Forces) {
    let world = &now.system.world;
    f.add_mouse(now);
    f.add_springs(now);

    for (number, bead) in now.system.beads.iter().enumerate() {
        let i = bead.particle();
        let (x, v, m) = (now.x[i], now.v[i], now.mass[i]);

        // 1. The place on the wire: a point r of it, and its two unit normals n₁ and n₂ there.
        let wire = bead.frame(x, v);

        // 2. Gravity and drag: f = m g − drag v. `damping` adds a drag in proportion to the mass.
        let drag = world.drag + world.damping * m;
        let gravity_and_drag: Vec3 = todo!();
        f.applied[i] += gravity_and_drag;
        f.book_lost(drag * v.norm_squared());

        // A force of your own goes here, before the wire answers it.

        if now.w[i] == 0.0 {
            continue; // w is 1/m, or zero if a pin holds the bead. Then the wire need not.
        }

        // 3. The wire's force is λ₁ n₁ + λ₂ n₂, with
        //
        //        λ = −f·n + m (v²/R) b·n − κs c − κd ċ.
        //
        //    The first term cancels the push across the wire. The second follows a bend of radius
        //    R towards the unit vector b: `wire.centripetal` is (v²/R) b, or zero on a segment.
        //    The last two are feedback, which undoes drift.
        let kappa_s = m * now.feedback.stiffness;
        let kappa_d = m * now.feedback.damping;
        let applied = f.applied[i];
        let mut wire_force = Vec3::zeros();
        for row in 0..2 {
            let n = wire.normals[row];
            let c: f64 = todo!(); // how far off the wire it is, m
            let c_dot: f64 = todo!(); // how fast it is leaving, m/s
            let lambda: f64 = todo!();
            wire_force += lambda * n;
            f.lambda[2 * number + row] = lambda; // for the plot of λ
        }
        f.constraint[i] += wire_force;
    }
    f.leave_resting_to_engine(); // for a bead that lies against an end stop
}

/// Moves every bead on by one step dt.
pub fn step(step: &mut Step) {
    // 4. The time step.
    if step.integrator == Integrator::Euler {
        // Explicit Euler: x ← x + v dt and v ← v + a dt, both from the old values.
        let dt = step.dt;
        let power = step.accelerate(forces); // a = (f + λ₁ n₁ + λ₂ n₂) / m
        for i in 0..step.x.len() {
            todo!(); // change step.x[i] and step.v[i], using step.a[i]
        }
        step.book(power * dt); // the work that drag, the mouse and the wire did meanwhile
    } else {
        // Any other integrator calls the same `forces`, at each of its trial states.
        step.integrate(forces);
    }

    // 5. A bead that has passed the end of its segment moves on to the next, or meets an end stop.
    step.follow_wires();
    step.leave_impacts_to_engine();
}
