//! A solution to wire-friction.

use kit::Vec3;

pub fn friction(v: Vec3, tangent: Vec3, curvature: Vec3, f: Vec3, mass: f64, mu: f64) -> Vec3 {
    let (speed, push) = (v.dot(&tangent), f.dot(&tangent));
    let normal = mass * speed * speed * curvature - (f - push * tangent);
    let most = mu * normal.norm();
    let along = if speed == 0.0 { -push.clamp(-most, most) } else { -most * speed.signum() };
    along * tangent
}
