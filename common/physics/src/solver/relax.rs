//! What projection and XPBD share: passes that move positions onto the constraints, one at a time.
//!
//! A row is met by the least mass-weighted move, Δx = W Jᵀ Δλ with Δλ = −C / (J W Jᵀ). Meeting one
//! disturbs its neighbours, so more passes make the whole stiffer. λ/h² is the force.

use super::Workspace;
use crate::cloth::tethers::Tethers;
use crate::constraint::Row;
use crate::{Constraint, Flow, Method, Solver, System, Vec3};

#[derive(Clone, Default)]
pub(crate) struct Relax {
    /// λ so far in this substep, for each row of the joints, the springs and the cloth's springs.
    pub joints: Vec<f64>,
    springs: Vec<f64>,
    links: Vec<f64>,
    /// The positions before the first pass.
    pub free_x: Vec<Vec3>,
    pub tethers: Tethers,
}

/// A spring as XPBD sees it over a substep h. Its force is λ/h² = −ks C − kd Ċ at the *end* of the
/// substep, where Ċ = J (x − x_start)/h. Linearising that gives
///
///   Δλ = (−ks h² C − kd h J(x − x_start) − λ) / ((ks h² + kd h) J W Jᵀ + 1).
///
/// Divide through by ks h² to see the usual form, with the compliance α = 1/ks.
#[derive(Clone, Copy)]
pub(crate) struct Compliant {
    pub ks_h2: f64,
    pub kd_h: f64,
}

impl Compliant {
    pub fn new(ks: f64, kd: f64, h: f64) -> Self {
        Self { ks_h2: ks * h * h, kd_h: kd * h }
    }

    /// Δλ, from C, J (x − x_start), J W Jᵀ and λ so far.
    #[inline]
    pub fn change(self, c: f64, moved: f64, inverse_mass: f64, lambda: f64) -> f64 {
        let unmet = -self.ks_h2 * c - self.kd_h * moved - lambda;
        unmet / ((self.ks_h2 + self.kd_h) * inverse_mass + 1.0)
    }
}

/// The pin that the mouse drags, and the sum of Jᵀλ on it.
pub(crate) struct PinLoad {
    pub pin: Option<usize>,
    pub load: Vec3,
}

/// Moves the freely stepped particles onto the constraints and out of the obstacles, and adds the
/// velocity that the move amounts to.
pub(super) fn relax(work: &mut Workspace, system: &mut System, method: &Method) -> Flow {
    let (h, xpbd, touching) =
        (method.substep(), method.solver == Solver::Xpbd, system.has_surfaces());
    let Workspace { relax, pushes, start_x, .. } = work;
    relax.free_x.clone_from(&system.particles.x);
    relax.joints.clear();
    relax.springs.clear();
    relax.links.clear();
    let mut pin = PinLoad { pin: system.dragged_pin(), load: Vec3::zeros() };
    let mut mouse_lambda = [0.0; 3];
    for pass in 1..=method.iterations {
        system.stepping(0.0, h, |system, step| {
            let mut mover =
                Mover { x: step.x, start: start_x, w: &system.particles.w, pin: &mut pin };
            if let Some(anchor) = system.mouse_anchor() {
                let spring = Compliant::new(system.mouse.stiffness, system.mouse.damping, h);
                mover.project(&anchor, Some(spring), &mut mouse_lambda);
            }
            let mut used = 0;
            for spring in system.springs.iter().filter(|spring| xpbd && !spring.cut) {
                let lambda = next_rows(&mut relax.springs, &mut used, spring.constraint.rows());
                let compliant = Compliant::new(spring.stiffness, spring.damping, h);
                mover.project(&*spring.constraint, Some(compliant), lambda);
            }
            let mut used = 0;
            system.for_each_joint(|joint| {
                mover.project(joint, None, next_rows(&mut relax.joints, &mut used, joint.rows()));
            });
            if let Some(cloth) = &system.cloth {
                relax.tethers.pull(&mut mover);
                cloth.relax(&mut mover, method, &mut relax.links);
            }
        });
        if touching && pass < method.iterations {
            pushes.push_out(system, start_x, h);
        }
    }
    if touching {
        pushes.rub(system, start_x, h);
    }
    let particles = &mut system.particles;
    for (v, (x, free_x)) in particles.v.iter_mut().zip(particles.x.iter().zip(&relax.free_x)) {
        *v += (x - free_x) * (1.0 / h);
    }
    // Work is force × distance, for the mouse spring and for the hand that drags a pin.
    let Some(grab) = system.mouse.grab else { return Flow::NONE };
    let force = (Vec3::from(mouse_lambda) - pin.load) / (h * h);
    Flow::input(force.dot(&(system.particles.x[grab.particle] - start_x[grab.particle])))
}

/// The next `rows` multipliers of a list, which the first pass lengthens with zeros.
fn next_rows<'a>(all: &'a mut Vec<f64>, used: &mut usize, rows: usize) -> &'a mut [f64] {
    *used += rows;
    if all.len() < *used {
        all.resize(*used, 0.0);
    }
    &mut all[*used - rows..*used]
}

/// The positions that a pass moves, and what it needs to move them.
pub(crate) struct Mover<'a> {
    pub x: &'a mut [Vec3],
    pub start: &'a [Vec3],
    pub w: &'a [f64],
    pub pin: &'a mut PinLoad,
}

impl Mover<'_> {
    /// Meets each row of a hard constraint, or of a spring.
    #[inline]
    fn project(
        &mut self,
        constraint: &dyn Constraint,
        spring: Option<Compliant>,
        lambda: &mut [f64],
    ) {
        for (k, lambda) in lambda.iter_mut().enumerate() {
            let row = Row::of(constraint, k, self.x);
            let inverse_mass = row.inverse_mass(self.w);
            let change = match spring {
                Some(spring) => {
                    let moved = row.times(self.x) - row.times(self.start);
                    spring.change(row.c, moved, inverse_mass, *lambda)
                }
                None if inverse_mass > 0.0 => -row.c / inverse_mass,
                None => 0.0,
            };
            *lambda += change;
            row.displace(change, self.w, self.x);
            if let Some(at) = row.particles.iter().position(|&i| Some(i) == self.pin.pin) {
                self.pin.load += change * row.j[at];
            }
        }
    }
}
