//! A solution to wind.

use nalgebra::{DMatrix, DVector};
use physics::lab::{Forces, Now, Step};
use physics::{Row, Vec3};

/// One equation C(x) = 0, at one instant.
struct Equation {
    c: f64,
    /// Its row of J: each particle i that it depends on, with ∂C/∂x there.
    gradients: Vec<(usize, Vec3)>,
    /// J̇v, the part of C̈ = J a + J̇v that is there even when nothing accelerates.
    j_dot_v: f64,
}

/// 1. Lists the equations of all the constraints.
fn equations(now: &Now) -> Vec<Equation> {
    let mut all = Vec::new();

    // A rod has C = |q − p| − L. With n the unit vector from p to q, J is −n at p and n at q, and
    // J̇v = (sideways speed)² / |q − p|, which is the centripetal acceleration.
    for rod in now.system.whole_rods() {
        let [p, q] = rod.between;
        let distance = (now.x[q] - now.x[p]).norm().max(1e-12); // never divide by zero
        let n = (now.x[q] - now.x[p]) / distance;
        let v = now.v[q] - now.v[p];
        let sideways = v - v.dot(&n) * n;
        all.push(Equation {
            c: distance - rod.length,
            gradients: vec![(p, -n), (q, n)],
            j_dot_v: sideways.norm_squared() / distance,
        });
    }

    // Beads, surfaces and the rest work out their own C, J and J̇v.
    let beads = now.system.beads.iter().flat_map(|bead| Row::all(bead, now.x));
    let others = now.system.constraints.iter().flat_map(|other| Row::all(other.as_ref(), now.x));
    for row in beads.chain(others) {
        let (gradients, j_dot_v) = (row.gradients().collect(), row.j_dot_v(now.x, now.v));
        all.push(Equation { c: row.c, gradients, j_dot_v });
    }

    // A constraint of your own goes here.

    all
}

/// Adds up the forces on every particle at one instant.
pub fn forces(now: &Now, f: &mut Forces) {
    f.add_gravity_and_drag(now);
    f.add_springs(now);
    f.add_mouse(now);

    let air = Vec3::x() * (5.0 + 2.0 * (2.0 * now.time).sin());
    for i in 0..now.x.len() {
        let u = air - now.v[i];
        let push = 0.05 * u.norm() * u;
        f.applied[i] += push;
        f.book_input(push.dot(&now.v[i]));
    }

    // 2. Assemble J. It has a row for each equation, and the columns x, y, z for each particle.
    let equations = equations(now);
    let (rows, columns) = (equations.len(), 3 * now.x.len());
    let mut j = DMatrix::zeros(rows, columns);
    for (row, equation) in equations.iter().enumerate() {
        for &(i, gradient) in &equation.gradients {
            for axis in 0..3 {
                j[(row, 3 * i + axis)] = gradient[axis];
            }
        }
    }
    let c = DVector::from_fn(rows, |row, _| equations[row].c);
    let j_dot_v = DVector::from_fn(rows, |row, _| equations[row].j_dot_v);

    // W has the inverse masses on its diagonal, so J W is J with each column divided by a mass.
    let j_w = DMatrix::from_fn(rows, columns, |row, column| j[(row, column)] * now.w[column / 3]);

    // 3. Ask for C̈ = −ks C − kd Ċ, with Ċ = J v. The acceleration is W (f + Jᵀλ), so
    //
    //        J W Jᵀ λ = −J̇v − J W f − ks C − kd Ċ,    or    A λ = b.
    let (ks, kd) = (now.feedback.stiffness, now.feedback.damping);
    let c_dot = &j * stack(now.v);
    let a = &j_w * j.transpose();
    let b = -j_dot_v - &j_w * stack(&f.applied) - ks * c - kd * c_dot;
    let lambda = solve(&a, &b);

    // The constraints' forces are Jᵀλ.
    let force = j.transpose() * &lambda;
    for i in 0..now.x.len() {
        f.constraint[i] += Vec3::new(force[3 * i], force[3 * i + 1], force[3 * i + 2]);
    }
    f.show_matrices(j, a, b, lambda);
    f.leave_resting_to_engine(); // for a particle that lies on an obstacle or an end stop
}

/// Solves A λ = b. A is symmetric, so Cholesky's method suits it: A = G Gᵀ, with G triangular.
///
/// Where one constraint only repeats others, as a second brace does, A has no inverse, and G has a
/// zero on its diagonal. The singular value decomposition (SVD) then finds a λ that works.
fn solve(a: &DMatrix<f64>, b: &DVector<f64>) -> DVector<f64> {
    // Scale A to have ones on its diagonal, so that "nearly zero" means the same for any masses.
    let scale = a.diagonal().map(|entry| if entry > 0.0 { 1.0 / entry.sqrt() } else { 0.0 });
    let a = a.component_mul(&(&scale * scale.transpose()));
    let b = b.component_mul(&scale);
    let scaled_lambda = match a.clone().cholesky() {
        Some(g) if g.l().diagonal().iter().all(|&entry| entry > 1e-6) => g.solve(&b),
        _ => {
            let svd = a.try_svd(true, true, 1e-15, 10_000).expect("A should be finite");
            svd.solve(&b, 1e-12).expect("both of its factors were asked for")
        }
    };
    scaled_lambda.component_mul(&scale)
}

/// One long column from a vector for each particle: x₀, y₀, z₀, x₁, y₁, z₁, …
fn stack(vectors: &[Vec3]) -> DVector<f64> {
    DVector::from_fn(3 * vectors.len(), |k, _| vectors[k / 3][k % 3])
}

/// Moves every particle on by one step dt.
pub fn step(step: &mut Step) {
    // 4. The time step. The scene's integrator calls `forces` at each of its trial states.
    step.integrate(forces);

    step.follow_wires();
    step.leave_impacts_to_engine();
}
