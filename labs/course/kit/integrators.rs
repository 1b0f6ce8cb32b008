//! Checks that every integrator shares. Each compares it with a motion known in closed form.

use crate::{Outcome, Trial, Vec3};

/// a(t, x, v).
pub type Acceleration<'a> = &'a dyn Fn(f64, Vec3, Vec3) -> Vec3;
/// One step: from t, x, v, dt and a to the new x and v.
pub type Step = fn(f64, Vec3, Vec3, f64, Acceleration) -> (Vec3, Vec3);

/// Checks the order on a circular orbit, where a depends on x alone, and not linearly.
pub fn order_on_an_orbit(trial: &mut Trial, step: Step, wanted: usize) -> Outcome {
    let ([u, w, _], radius, omega) = (trial.frame(), trial.factor(), trial.between(1.0, 2.0));
    let exact = |t: f64| {
        let (sin, cos) = (omega * t).sin_cos();
        (radius * (cos * u + sin * w), radius * omega * (cos * w - sin * u))
    };
    let pull = |x: Vec3| -2.0 * omega * omega * x / (1.0 + (x / radius).norm_squared());
    order(step, &|_, x, _| pull(x), &exact, wanted, "look at the x that each call of a is given")
}

/// Checks the order on a fall through air, where a depends on v alone.
pub fn order_with_drag(trial: &mut Trial, step: Step, wanted: usize) -> Outcome {
    let (terminal, extra, rate) = (trial.vector(), trial.vector(), trial.between(1.0, 2.0));
    let exact = |t: f64| {
        let left = (-rate * t).exp() * extra;
        (t * terminal - left / rate, terminal + left)
    };
    let advice = "look at the v that each call of a is given";
    order(step, &|_, _, v| rate * (terminal - v), &exact, wanted, advice)
}

/// Checks the order under a push that turns, where a depends on t alone.
pub fn order_when_driven(trial: &mut Trial, step: Step, wanted: usize) -> Outcome {
    let ([u, w, _], omega) = (trial.frame(), trial.between(1.0, 2.0));
    let turning = |t: f64| (omega * t).cos() * u + (omega * t).sin() * w;
    let exact = |t: f64| (turning(t), omega * u.cross(&w).cross(&turning(t)));
    let advice = "look at the time that each call of a is given";
    order(step, &|t, _, _| -omega * omega * turning(t), &exact, wanted, advice)
}

/// Halving the step of a method of order p divides its error by 2ᵖ.
fn order(
    step: Step,
    a: Acceleration,
    exact: &dyn Fn(f64) -> (Vec3, Vec3),
    wanted: usize,
    advice: &str,
) -> Outcome {
    let error = |steps: u32| {
        let (dt, (mut x, mut v)) = (1.0 / f64::from(steps), exact(0.5));
        for k in 0..steps {
            (x, v) = step(0.5 + f64::from(k) * dt, x, v, dt, a);
        }
        (x - exact(1.5).0).norm().hypot((v - exact(1.5).1).norm())
    };
    // Rounding would hide the error of a high order at a step that a low order needs. Two
    // halvings are tried, since a wrong method can come closer once by chance.
    let steps = if wanted > 2 { 20 } else { 100 };
    let [coarse, middle, fine] = [steps, 2 * steps, 4 * steps].map(error);
    let order = (coarse / middle).min(middle / fine).log2();
    if fine < 1e-13 || (fine < 0.5 && order > wanted as f64 - 0.4) {
        return Ok(());
    }
    let name = |order: usize| match order {
        1..=6 => ["first", "second", "third", "fourth", "fifth", "sixth"][order - 1].to_string(),
        _ => format!("{order}th"),
    };
    let likely = match ((middle / fine).log2().round() as usize).min(wanted - 1) {
        _ if !fine.is_finite() => "NaN or infinity: the steps have left all bounds".into(),
        0 => "this does not converge: check each factor of dt, each sign and the weights".into(),
        found => format!("this is {} order, not {}: {advice}", name(found), name(wanted)),
    };
    Err(format!("{likely}\nhalving dt takes the error after 1 s from {middle:.2e} to {fine:.2e}"))
}

/// The factor by which one step multiplies areas in the (x, v) plane of an oscillator, when
/// ω dt = `z`. It is 1 for a symplectic method. For a Runge–Kutta method it is also the factor
/// by which the energy grows.
pub fn area_growth(trial: &mut Trial, step: Step, z: f64) -> f64 {
    let (u, omega) = (trial.direction(), trial.factor());
    let from = |x, v| {
        let (x, v) = step(0.0, x, v, z / omega, &|_, x, _| -omega * omega * x);
        (x.dot(&u), v.dot(&u))
    };
    let (first, second) = (from(u, Vec3::zeros()), from(Vec3::zeros(), u));
    first.0 * second.1 - first.1 * second.0
}
