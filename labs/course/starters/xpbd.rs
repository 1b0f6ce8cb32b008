//! XPBD: a link with a true stiffness
//!
//! Projection's stiffness depends on dt and on the number of passes. XPBD gives a link a real one.
//! With C = |b − a| − rest and α = 1 / (stiffness dt²), each pass solves
//!
//!   C + α λ = 0
//!
//! for a change Δλ, given that the ends move by W Jᵀ Δλ. λ starts each step at zero, and adds up
//! over the passes. Write one pass over one link. At most one end is pinned, and the ends are
//! apart.

use kit::Vec3;

/// The new `a`, `b` and λ. `w` holds the two inverse masses.
pub fn xpbd(
    a: Vec3,
    b: Vec3,
    w: [f64; 2],
    rest: f64,
    stiffness: f64,
    dt: f64,
    lambda: f64,
) -> (Vec3, Vec3, f64) {
    todo!()
}
