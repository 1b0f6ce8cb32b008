use kit::Vec3;

pub fn force(a: Vec3, mass: f64) -> Vec3 {
    mass * a
}
