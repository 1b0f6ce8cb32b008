//! A solution to normals.

use kit::Vec3;

pub fn normals(a: Vec3, b: Vec3) -> (Vec3, Vec3) {
    let tangent = (b - a).normalize();
    // A cross product with a parallel vector is zero, so stay well clear of the tangent.
    let helper = if tangent.z.abs() < 0.7 { Vec3::z() } else { Vec3::x() };
    let n1 = tangent.cross(&helper).normalize();
    (n1, tangent.cross(&n1))
}
