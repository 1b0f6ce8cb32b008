//! The causes of numerical error, in the words that suit a scene.

use crate::numbers::figures;
use crate::scene::key;
use crate::{Channel, Scene};
use physics::Solver;
use physics::wire::Joints;

const CONSTRAINT_FORCES: &str = "the constraint forces";

/// Whether the wire has joints, at which only feedback turns a bead.
pub(crate) fn has_lossy_joints(scene: &Scene) -> bool {
    let is_segmented = |system: physics::System| {
        system.beads.iter().any(|bead| bead.wire().segment_count().is_some())
    };
    scene.read(key::wire::JOINTS) == Joints::Feedback && scene.system().is_ok_and(is_segmented)
}

/// What stands behind `cause` in this scene, and whether that is a plural.
fn culprit(scene: &Scene, cause: Channel) -> (String, bool) {
    let method = scene.method();
    let (name, is_plural) = match (cause, method.solver) {
        (Channel::Feedback, _) if has_lossy_joints(scene) => ("the joints", true),
        (Channel::Feedback, Solver::Penalty) => ("the penalty springs' dampers", true),
        (Channel::Feedback, Solver::Rattle) => ("the constraints", true),
        (Channel::Feedback, _) if !scene.read(key::wire::CENTRIPETAL) => {
            ("the feedback that stands in for the centripetal force", false)
        }
        (Channel::Feedback, _) => (CONSTRAINT_FORCES, true),
        (Channel::Projection, Solver::Xpbd) => ("XPBD's passes", true),
        (Channel::Projection, Solver::Projection | Solver::Rattle) => ("projection", false),
        (Channel::Projection, _) => ("the stretch limit", false),
        (Channel::Contact, _) => ("lifting out of contact", false),
        _ if scene.step_is_edited() => {
            ("the integrator, or a force whose work is not counted,", false)
        }
        _ => ("the integrator", false),
    };
    (name.into(), is_plural)
}

/// What stands behind the largest `part`, unless that is the integrator's.
pub(crate) fn chief(scene: &Scene, part: impl Fn(Channel) -> f64) -> Option<String> {
    let cause = Channel::CAUSES.iter().max_by(|a, b| part(**a).total_cmp(&part(**b)))?;
    (*cause != Channel::Integrator && part(*cause) > 0.0).then(|| culprit(scene, *cause).0)
}

/// Who has done what, as in "the joints take 17.4 J at any dt, and the integrator adds 2 J".
/// `part` gives each cause's J, and `remark` any words to follow that.
pub(crate) fn blame(
    scene: &Scene,
    part: impl Fn(Channel) -> f64,
    remark: impl Fn(Channel) -> &'static str,
) -> String {
    let left = part(Channel::Integrator) + part(Channel::Feedback);
    let only_correct = culprit(scene, Channel::Feedback).0 == CONSTRAINT_FORCES
        && remark(Channel::Feedback).is_empty()
        && !scene.step_is_edited();
    if only_correct && left.abs() < 0.5 * part(Channel::Feedback).abs() {
        // The wires and rods only undo the integrator's straying, so the two are one cause.
        let part = |cause| match cause {
            Channel::Integrator => left,
            Channel::Feedback => 0.0,
            _ => part(cause),
        };
        return clauses(scene, part, |cause| match cause {
            Channel::Integrator => ", after the constraint forces have undone some",
            _ => remark(cause),
        });
    }
    clauses(scene, part, remark)
}

fn clauses(
    scene: &Scene,
    part: impl Fn(Channel) -> f64,
    remark: impl Fn(Channel) -> &'static str,
) -> String {
    let mut causes = Channel::CAUSES.to_vec();
    causes.sort_by(|a, b| part(*b).abs().total_cmp(&part(*a).abs()));
    let largest = part(causes[0]);
    causes.retain(|&cause| part(cause).abs() >= 0.02 * largest.abs());
    let clause = |&cause: &Channel| {
        let (name, is_plural) = culprit(scene, cause);
        let s = if is_plural { "" } else { "s" };
        let verb = if part(cause) > 0.0 { format!("add{s}") } else { format!("take{s}") };
        format!("{name} {verb} {} J{}", figures(part(cause).abs(), 3), remark(cause))
    };
    let cancel = causes.iter().any(|&cause| part(cause) / largest < -0.25);
    let clauses: Vec<String> = causes.iter().map(clause).collect();
    format!("{}{}", listed(&clauses, "and"), if cancel { ", so they partly cancel" } else { "" })
}

/// "a, b and c".
pub(crate) fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => {
            format!("{} {conjunction} {last}", first.join(", "))
        }
        _ => items.concat(),
    }
}

/// The causes that are more than rounding beside the others, each with the `points` of its curve.
/// Where only the integrator is, there are none: its curve would lie on that of the whole error.
pub(crate) fn visible(points: impl Fn(Channel) -> Vec<[f64; 2]>) -> Vec<(Channel, Vec<[f64; 2]>)> {
    let size = |points: &[[f64; 2]]| points.iter().map(|p| p[1].abs()).fold(0.0, f64::max);
    let mut all: Vec<_> = Channel::CAUSES.iter().map(|&cause| (cause, points(cause))).collect();
    let largest = all.iter().map(|curve| size(&curve.1)).fold(0.0, f64::max);
    all.retain(|curve| size(&curve.1) > (1e-4 * largest).max(1e-13));
    if matches!(all[..], [(Channel::Integrator, _)]) { Vec::new() } else { all }
}
