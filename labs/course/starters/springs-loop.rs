//! The springs lab's loop
//!
//! This is the whole of the springs lab, with its equations left out. Replace each todo!(). The
//! comment above it has the equation, and docs/springs.md explains it. Begin with `pull`: the first
//! check needs no wall.
//!
//! `course view springs-loop` opens the lab with this file as its step.rs. `course run`, `sweep`,
//! `find-dt` and `animate` work as the lab's own commands do.

use physics::lab::{Forces, Hit, Now, Rest, Step};
use physics::{Row, Vec3};

/// Adds up the forces on every particle at one instant.
pub fn forces(now: &Now, f: &mut Forces) {
    f.add_gravity_and_drag(now);

    // 1. The springs. Each one's damper takes the power kd Ċ².
    for spring in &now.system.springs {
        if spring.cut {
            continue;
        }
        let (ks, kd) = (spring.stiffness, spring.damping);
        for row in Row::all(spring.constraint.as_ref(), now.x) {
            let (_, c_dot) = pull(&row, ks, kd, now, f);
            f.book_lost(kd * c_dot * c_dot);
        }
    }

    // The mouse is a spring too, with C = x − pointer. All of its work, λ Ċ, comes from your hand.
    if let Some(anchor) = now.system.mouse_anchor() {
        let (ks, kd) = (now.system.mouse.stiffness, now.system.mouse.damping);
        for row in Row::all(&anchor, now.x) {
            let (lambda, c_dot) = pull(&row, ks, kd, now, f);
            f.book_input(lambda * c_dot);
        }
    }

    // A force of your own goes here, before the walls answer it.

    f.add_resting_contact(now, resting_contact);
}

/// One recipe for every spring: f = Jᵀλ, with λ = −ks C − kd Ċ. Returns λ and Ċ.
///
/// A `row` is one number C, with its gradient j = ∂C/∂x at each particle i that it depends on.
/// A distance, an area or an angle has one row. An anchor, a spring of no length and the mouse
/// have three: x, y and z.
fn pull(row: &Row, ks: f64, kd: f64, now: &Now, f: &mut Forces) -> (f64, f64) {
    let mut c_dot = 0.0; // Ċ = J v
    for (i, j) in row.gradients() {
        todo!(); // add this particle's part, from j and now.v[i]
    }
    let lambda: f64 = todo!(); // C is row.c
    for (i, j) in row.gradients() {
        todo!(); // add to f.applied[i]
    }
    (lambda, c_dot)
}

/// 2. Resting contact: the wall's force on a particle that lies on it, given the `others` on it.
fn resting_contact(wall: &Rest, others: Vec3) -> Vec3 {
    let (n, m, mu) = (wall.normal, wall.mass, wall.friction);

    // This force would cancel the others, and remove the last of the velocity within the step.
    let to_stop = -others - m * wall.v / wall.dt;

    // The wall gives the part along n, but it cannot pull: at rest, N = max(0, −others·n).
    // A round obstacle falls away beneath the particle, and so pushes m v²/R less.
    let normal_force: f64 = todo!(); // from to_stop, and wall.falls_away, which is v²/R

    // Friction is μ N against the sliding, or less if less will hold the particle still.
    let friction = match wall.sliding {
        Some(direction) => todo!(),
        None => along_wall(to_stop, n).cap_magnitude(mu * normal_force),
    };
    normal_force * n + friction
}

/// Moves every particle on by one step dt.
pub fn step(step: &mut Step) {
    // 3. The time step. The scene's integrator calls `forces` at each of its trial states.
    step.integrate(forces);

    step.for_each_impact(impact);
}

/// What happens to a particle that has reached a wall, or gone into it.
fn impact(step: &mut Step, wall: &Hit) {
    let (i, n, e) = (wall.particle, wall.normal, wall.restitution);

    // 4. Push it out. No real force does this, so its energy shows as numerical error.
    if wall.gap < 0.0 {
        todo!(); // move step.x[i] along n, until the gap is zero
    }

    // 5. If it still approaches, give it an impulse. That takes the energy ½ m (1 − e²) vₙ².
    let v = step.v[i] - wall.velocity; // as the wall sees it, since the mouse can drag a wall
    let v_n = v.dot(&n);
    if v_n < 0.0 {
        todo!(); // change step.v[i] along n, so that vₙ becomes −e vₙ

        // Friction can take away up to μ times as much of the velocity along the wall.
        let most = wall.friction * (1.0 + e) * v_n.abs();
        step.v[i] -= along_wall(v, n).cap_magnitude(most);
    }
}

/// The part of `y` that lies along a wall with the unit normal `n`.
fn along_wall(y: Vec3, n: Vec3) -> Vec3 {
    y - y.dot(&n) * n
}
