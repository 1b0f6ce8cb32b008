//! A solution to verlet.

use kit::Vec3;

pub fn next(before: Vec3, x: Vec3, a: Vec3, dt: f64) -> Vec3 {
    2.0 * x - before + a * dt * dt
}

pub fn history(x: Vec3, v: Vec3, a: Vec3, dt: f64) -> Vec3 {
    x - v * dt + 0.5 * dt * dt * a
}

pub fn velocity(before: Vec3, x: Vec3, after: Vec3, dt: f64) -> Vec3 {
    let (last_move, next_move) = (x - before, after - x);
    (last_move + next_move) / (2.0 * dt)
}
