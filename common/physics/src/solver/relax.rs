//! The passes of projection and XPBD, which move positions onto the constraints one at a time.
//!
//! Meeting one constraint disturbs its neighbours, so more passes make the whole stiffer. Each move
//! is W Jᵀ Δλ, and the sum of a row's Δλ over a substep h is its force times h².

use super::tethers::Tethers;
use crate::constraint::Row;
use crate::constraints::Distance;
use crate::plan::{Hold, Plan};
use crate::spring::Gains;
use crate::{Constraint, Flow, System, Vec3};

#[derive(Clone, Default)]
pub(crate) struct Relax {
    /// λ so far in this substep, for each row of the joints, the springs and the mouse.
    pub joints: Vec<f64>,
    springs: Vec<f64>,
    mouse: [f64; 3],
    /// The work of moving pins and constraints against the passes, times h².
    pub input: f64,
    /// The positions before the first pass.
    pub free_x: Vec<Vec3>,
    pub tethers: Tethers,
}

impl Relax {
    /// Call this after the free step. Each λ starts from zero in each substep.
    pub fn start(&mut self, system: &System) {
        self.free_x.clone_from(&system.particles.x);
        self.joints.clear();
        self.springs.clear();
        (self.mouse, self.input) = Default::default();
    }

    /// `start` is where the particles began the substep.
    pub fn pull_mouse_and_tethers(&mut self, system: &mut System, plan: &Plan, start: &[Vec3]) {
        system.lend_state(|system, x, _| {
            let mut pass = Pass::new(system, x, start, plan.h);
            if let Some(anchor) = system.mouse_anchor().filter(|_| plan.hold == Hold::Passes) {
                pass.yield_to(&anchor, system.mouse.gains(), &mut self.mouse);
            }
            for tether in self.tethers.of_free_particles(&system.particles.w) {
                let [pin, i] = tether.between;
                if (pass.x[i] - pass.x[pin]).norm_squared() > tether.length * tether.length {
                    pass.meet_distance(&tether, 1.0);
                }
            }
            self.input += pass.input;
        });
    }

    /// One pass over XPBD's springs, the joints and the cloth's rigid links.
    pub fn meet_constraints(&mut self, system: &mut System, plan: &Plan, start: &[Vec3]) {
        system.lend_state(|system, x, _| {
            let mut pass = Pass::new(system, x, start, plan.h);
            if plan.compliant {
                let mut used = 0;
                system.for_each_spring(
                    #[inline(always)]
                    |spring, gains| {
                        let lambda = next_rows(&mut self.springs, &mut used, spring.rows());
                        pass.yield_to(spring, gains, lambda);
                    },
                );
            }
            let mut used = 0;
            system.for_each_joint(|joint| {
                pass.meet(joint, next_rows(&mut self.joints, &mut used, joint.rows()));
            });
            for (group, settings) in system.cloth.iter().flat_map(|cloth| cloth.rigid_groups()) {
                let rigidity = if plan.compliant { 1.0 } else { settings.rigidity };
                for link in &group.links {
                    pass.meet_distance(&link.distance(), rigidity);
                }
            }
            self.input += pass.input;
        });
    }

    /// Force × distance, for the mouse spring and for whatever moves a pin or a constraint.
    pub fn work_put_in(&self, system: &System, start: &[Vec3], h: f64) -> Flow {
        let moved =
            system.mouse.grab.map(|grab| system.particles.x[grab.particle] - start[grab.particle]);
        Flow::input((self.input + Vec3::from(self.mouse).dot(&moved.unwrap_or_default())) / (h * h))
    }
}

/// The next `rows` multipliers of a list, which the first pass lengthens with zeros.
#[inline(always)]
fn next_rows<'a>(all: &'a mut Vec<f64>, used: &mut usize, rows: usize) -> &'a mut [f64] {
    *used += rows;
    while all.len() < *used {
        all.push(0.0);
    }
    &mut all[*used - rows..*used]
}

/// The positions that a pass moves, and what it needs to move them.
struct Pass<'a> {
    x: &'a mut [Vec3],
    start: &'a [Vec3],
    w: &'a [f64],
    h: f64,
    time: f64,
    moves_pins: bool,
    input: f64,
}

impl<'a> Pass<'a> {
    fn new(system: &'a System, x: &'a mut [Vec3], start: &'a [Vec3], h: f64) -> Self {
        let (w, moves_pins) = (&system.particles.w, system.moves_pins());
        Self { x, start, w, h, time: system.time, moves_pins, input: 0.0 }
    }

    /// Meets each row of a hard constraint.
    #[inline(always)]
    fn meet(&mut self, constraint: &dyn Constraint, lambda: &mut [f64]) {
        for (k, lambda) in lambda.iter_mut().enumerate() {
            let row = Row::of(constraint, k, self.x, self.time);
            let change = row.project(-row.c, self.w, self.x);
            self.tally(&row, change, lambda);
            self.input -= change * row.rate * self.h;
        }
    }

    /// Takes the share `rigidity` of the error out of a distance, for which J W Jᵀ = w_a + w_b.
    #[inline(always)]
    fn meet_distance(&mut self, distance: &Distance, rigidity: f64) {
        let (row, [a, b]) = (Row::of(distance, 0, self.x, self.time), distance.between);
        let change = row.project_knowing(self.w[a] + self.w[b], -rigidity * row.c, self.w, self.x);
        self.tally(&row, change, &mut 0.0);
    }

    /// XPBD: moves towards the state in which each row of a spring has its true force.
    #[inline(always)]
    fn yield_to(&mut self, spring: &dyn Constraint, gains: Gains, lambda: &mut [f64]) {
        for (k, lambda) in lambda.iter_mut().enumerate() {
            let row = Row::of(spring, k, self.x, self.time);
            let moved: f64 =
                row.gradients().map(|(i, j)| j.dot(&(self.x[i] - self.start[i]))).sum();
            let change = gains.xpbd(self.h, row.c, moved, row.inverse_mass(self.w), *lambda);
            row.displace(change, self.w, self.x);
            self.tally(&row, change, lambda);
        }
    }

    #[inline(always)]
    fn tally(&mut self, row: &Row, change: f64, lambda: &mut f64) {
        *lambda += change;
        if self.moves_pins {
            for (i, j) in row.gradients().filter(|&(i, _)| self.w[i] == 0.0) {
                self.input -= change * j.dot(&(self.x[i] - self.start[i]));
            }
        }
    }
}
