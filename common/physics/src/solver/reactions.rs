//! The forces that constraints and contacts exert now, for results and arrows.

use super::Workspace;
use super::coupled::Coupled;
use crate::constraint::Row;
use crate::contact::resting::find_resting;
use crate::{Method, Solver, System, Vec3};

/// The forces of wires, rods, other joints and contacts. A cloth's own links are not among them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reactions {
    /// Their sum on each particle, N.
    pub force: Vec<Vec3>,
    /// The tension in each rod, N. Pulling is positive, and a cut rod has none.
    pub tension: Vec<f64>,
    /// λ for each row of the whole rods, then the beads (two each), then the other constraints.
    pub lambda: Vec<f64>,
    /// The particles that a surface is pushing on.
    pub touching: Vec<usize>,
    /// How many rows of the hard constraints the others already imply. `None` for a cloth under a
    /// solver that never forms J W Jᵀ.
    pub redundant: Option<usize>,
    /// How many of those are redundant only in the present pose, as in a chain pulled straight.
    /// Their forces are then not to be trusted.
    pub singular: usize,
}

/// Solvers that work with forces are asked again at the present state. Those that move positions
/// give their mean force over the last substep.
pub(crate) fn reactions(
    work: &Workspace,
    system: &System,
    method: &Method,
    time: f64,
) -> Reactions {
    let (state, h) = (system.state(time), method.substep());
    let mut force = vec![Vec3::zeros(); state.x.len()];
    let mut lambda = Vec::new();
    let mut dynamics = work.dynamics.clone();
    let (contacts, per_second) = if matches!(method.solver, Solver::Projection | Solver::Xpbd) {
        lambda.extend(work.relax.joints.iter().map(|lambda| lambda / (h * h)));
        (&work.pushes.contacts, 1.0 / h)
    } else {
        find_resting(system, h, &mut dynamics.resting);
        dynamics.only_beads = false;
        dynamics.accelerate(system, method, state, &mut force.clone());
        lambda.clone_from(&dynamics.coupled.lambda);
        if method.solver == Solver::Penalty {
            dynamics.penalty.for_each_row(system, method.feedback, state, |_, l| lambda.push(l));
        }
        (&dynamics.resting, 1.0)
    };
    let mut touching = Vec::new();
    for contact in contacts.iter().filter(|contact| contact.push != Vec3::zeros()) {
        force[contact.particle] += state.mass[contact.particle] * per_second * contact.push;
        touching.push(contact.particle);
    }
    touching.dedup();

    let formed = matches!(method.solver, Solver::Multiplier | Solver::Rattle);
    let coupled = match formed {
        true => Some(dynamics.coupled),
        false if system.cloth.is_none() => Coupled::new(system).ok(),
        false => None,
    };
    let (mut redundant, mut singular) = (None, 0);
    if let Some(mut coupled) = coupled {
        let count = *redundant.insert(coupled.redundant_at(system, state.x));
        if count > 0 {
            // Penalty springs share a load by stretching. The other solvers leave it undecided.
            if method.solver != Solver::Penalty {
                lambda.resize(coupled.jacobian.rows(), 0.0);
                coupled.share_load(&system.particles.w, &mut lambda);
            }
            singular = count.saturating_sub(coupled.redundant_at(system, &coupled.shaken(system)));
        }
    }

    let mut rows = 0;
    system.for_each_joint(|joint| {
        for k in 0..joint.rows() {
            Row::of(joint, k, state.x).push(lambda.get(rows).copied().unwrap_or(0.0), &mut force);
            rows += 1;
        }
    });
    lambda.resize(rows, 0.0);
    let mut of_rods = lambda.iter();
    let mut next_tension = || of_rods.next().map_or(0.0, |lambda| -lambda);
    let tension =
        system.rods.iter().map(|rod| if rod.cut { 0.0 } else { next_tension() }).collect();

    Reactions { force, tension, lambda, touching, redundant, singular }
}
