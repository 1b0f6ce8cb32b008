//! A solution to cloth-sphere.

use physics::cloth::AIR;
use physics::contact::Shape;
use physics::lab::{Forces, Link, Now, Step};
use physics::{Integrator, Vec3};

/// Adds up the forces on every particle at one instant.
pub fn forces(now: &Now, f: &mut Forces) {
    // 1. Gravity and drag: f = m g − drag v. `damping` adds a drag in proportion to the mass.
    let world = &now.system.world;
    for i in 0..now.x.len() {
        let (m, v) = (now.mass[i], now.v[i]);
        let drag = world.drag + world.damping * m;
        f.applied[i] += m * world.gravity - drag * v;
        f.book_lost(drag * v.norm_squared());

        // A force of your own goes here.
    }

    // The wind. Air of density ρ that meets a triangle of area A and unit normal n, at the relative
    // velocity u, presses on it with f = ½ ρ A |u·n| (u·n) n. The corners share that.
    if let Some(cloth) = &now.system.cloth
        && let Some(wind) = cloth.wind
    {
        let air = wind.at(now.time);
        for triangle in cloth.triangles() {
            let [a, b, c] = triangle.map(|corner| corner as usize);
            let (area, n) = split((now.x[b] - now.x[a]).cross(&(now.x[c] - now.x[a])) * 0.5);
            let v = (now.v[a] + now.v[b] + now.v[c]) * (1.0 / 3.0);
            let u_n = (air - v).dot(&n);
            let force = 0.5 * AIR * area * u_n.abs() * u_n * n;
            for corner in [a, b, c] {
                f.applied[corner] += force * (1.0 / 3.0);
            }
            f.book_input(force.dot(&v));
        }
    }

    // In a cloth of springs, each link pulls its ends together with the tension ks C + kd Ċ.
    for link in now.spring_links {
        let (c, n) = measure(link, now.x);
        let c_dot = n.dot(&(now.v[link.b] - now.v[link.a]));
        let tension = link.stiffness * c + link.damping * c_dot;
        f.applied[link.a] += tension * n;
        f.applied[link.b] -= tension * n;
        f.book_lost(link.damping * c_dot * c_dot);
    }
    f.add_mouse(now);
}

/// Moves the cloth on by one substep dt.
pub fn step(step: &mut Step) {
    // 2. Step as if there were no rigid links and no obstacles.
    if step.integrator == Integrator::Verlet {
        let dt = step.dt;
        step.prepare_verlet(forces); // finds a = f / m, and x_before
        for i in 0..step.x.len() {
            step.x[i] = 2.0 * step.x[i] - step.x_before[i] + step.a[i] * dt * dt;
        }
    } else {
        step.integrate(forces); // any other integrator calls the same `forces`
    }

    // 3. Mend the links one by one. Mending one spoils its neighbours, so there may be more passes.
    for _ in 0..step.passes {
        step.start_pass(); // the mouse and any tethers pull first
        for (k, link) in step.links.iter().enumerate() {
            mend(step, k, link);
        }

        // 4. The spheres. They come last, or a link could pull through one.
        for k in 0..step.system().obstacles.len() {
            let obstacle = &step.system().obstacles[k];
            if let Shape::Sphere { radius } = obstacle.shape {
                keep_out(step, obstacle.center, radius);
            }
        }
    }

    // Each move in 3 and 4 also changes the particle's velocity, by the move over dt.
    step.update_velocities(forces);
}

/// Moves the ends of link number `k` by ∓w Δλ n. The lighter end moves further.
fn mend(step: &mut Step, k: usize, link: &Link) {
    let (a, b) = (link.a, link.b);
    let (w_a, w_b) = (step.w[a], step.w[b]);
    let (c, n) = measure(link, step.x);
    if w_a + w_b == 0.0 {
        return; // Both ends are pins.
    }

    let delta_lambda = if link.is_rigid {
        // Projection: Δλ = −C / (w_a + w_b) gives the link its length. A rigidity below 1 does less.
        -link.rigidity / (w_a + w_b) * c
    } else {
        // XPBD: ask that the force λ/dt² be −ks C − kd Ċ at the end of the step, where Ċ is how
        // much the link has grown during the step, over dt.
        let (ks_dt2, kd_dt) = (link.stiffness * step.dt * step.dt, link.damping * step.dt);
        let grown = n.dot(&(step.moved(b) - step.moved(a)));
        (-ks_dt2 * c - kd_dt * grown - step.lambda[k]) / ((ks_dt2 + kd_dt) * (w_a + w_b) + 1.0)
    };
    step.x[a] -= w_a * delta_lambda * n;
    step.x[b] += w_b * delta_lambda * n;
    step.add_lambda(k, delta_lambda, n);
}

/// Moves each particle that is inside the sphere to the nearest point of its surface.
fn keep_out(step: &mut Step, centre: Vec3, radius: f64) {
    for i in 0..step.x.len() {
        let (distance, n) = split(step.x[i] - centre);
        if distance < radius && step.w[i] > 0.0 {
            step.x[i] = centre + radius * n;
        }
    }
}

/// A link's C = |b − a| − L, and the unit vector n from a to b.
fn measure(link: &Link, x: &[Vec3]) -> (f64, Vec3) {
    let (distance, n) = split(x[link.b] - x[link.a]);
    (distance - link.length, n)
}

/// The size and the direction of `d`. Zero has no direction, so ends that coincide feel no force.
fn split(d: Vec3) -> (f64, Vec3) {
    let size = d.norm();
    (size, d * (1.0 / size.max(1e-12)))
}
