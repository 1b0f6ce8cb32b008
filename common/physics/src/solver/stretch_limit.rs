//! The stretch limit of a cloth of springs.

use super::projection::work_of_kicks;
use super::workspace::Workspace;
use crate::cloth::Kind;
use crate::constraint::Row;
use crate::plan::Plan;
use crate::{Books, System};

/// Pulls back each structural or shear spring that is stretched past the limit. Its ends gain the
/// velocity of that move over the substep, or more if they would still be parting. The work
/// that this does is the error of `projection`.
pub(crate) fn limit_stretch(work: &mut Workspace, system: &mut System, plan: &Plan) -> Books {
    let System { cloth: Some(cloth), particles, .. } = system else { return Books::NONE };
    let Some(limit) = cloth.spring_limit() else { return Books::NONE };
    work.kicks.copy_from_slice(&particles.v);
    for _ in 0..plan.passes {
        for (group, _) in cloth.spring_groups().filter(|(group, _)| group.kind != Kind::Bend) {
            for link in &group.links {
                let distance = link.distance();
                let row = Row::of(&distance, 0, &particles.x, 0.0);
                let excess = row.c - limit * link.rest;
                if excess > 0.0 {
                    let parting = row.times(&particles.v).max(excess / plan.h);
                    row.project(-excess, &particles.w, &mut particles.x);
                    row.project(-parting, &particles.w, &mut particles.v);
                }
            }
        }
    }
    work.kicks.iter_mut().zip(&particles.v).for_each(|(kick, v)| *kick = v - *kick);
    Books::projection(work_of_kicks(particles, &work.kicks, |i| work.start_v[i]))
}
