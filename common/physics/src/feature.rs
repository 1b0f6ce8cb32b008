//! The things that a scene may have in it, and that a lab's step may or may not be written for.

use crate::cloth::Model;
use crate::linear::Coupled;
use crate::{Code, Method, System};

/// Something in a scene that a step must know how to deal with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    /// A cloth of finite elements.
    FemCloth,
    /// A cloth of springs.
    SpringCloth,
    /// A cloth of rigid links.
    RigidCloth,
    /// Beads on wires.
    Beads,
    /// Rods.
    Rods,
    /// Hard constraints other than beads, rods and a cloth's links.
    OtherConstraints,
    /// Springs other than a cloth's.
    Springs,
    /// Particles that are not beads.
    LooseParticles,
    /// Walls, spheres, boxes and capsules.
    Obstacles,
    /// Obstacles that hold on to what touches them.
    StickyObstacles,
    /// Balls that hit each other.
    Collisions,
    /// So many particles that it would be slow to take the step again for all at each impact.
    ManyBodies,
    /// So many constraints that dense matrices would be slow.
    ManyConstraints,
    /// A pose in which J W Jᵀ has no inverse, though it has one nearby.
    SingularPose,
    /// Pins that follow a path.
    DrivenParticles,
    /// Wires and constraints that depend on the time.
    MovingConstraints,
    /// Constraints that are held at zero or above.
    OneSidedConstraints,
}

impl Feature {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::FemCloth => "finite elements",
            Self::SpringCloth => "a cloth of springs",
            Self::RigidCloth => "a cloth of rigid links",
            Self::Beads => "beads",
            Self::Rods => "rods",
            Self::OtherConstraints => "hard anchors, areas, angles, surfaces and constraints",
            Self::Springs => "[[spring]], [[anchor]], [[area]] and [[angle]]",
            Self::LooseParticles => "particles off the wire",
            Self::Obstacles => "obstacles",
            Self::StickyObstacles => "sticky obstacles",
            Self::Collisions => "balls that hit each other",
            Self::ManyBodies => "the impacts of this many bodies",
            Self::ManyConstraints => "this many constraints at once",
            Self::SingularPose => "a singular pose",
            Self::DrivenParticles => "driven particles",
            Self::MovingConstraints => "wires and constraints that move",
            Self::OneSidedConstraints => "one-sided constraints",
        }
    }
}

/// Whether impacts are best located group by group. A cloth is one body, and a force of your own
/// may join any particles. Nor is anything split that is driven, or held by a rope.
pub(crate) fn has_many_bodies(system: &System, method: &Method) -> bool {
    let free = system.particles.w.iter().filter(|&&w| w > 0.0).count();
    let ties = system.whole_rods().count() + system.springs.len();
    let is_plain =
        system.paths.is_empty() && system.one_sided.is_empty() && !system.moves_constraints();
    let may_split = system.cloth.is_none() && system.forces.is_empty() && is_plain;
    method.locates_impacts() && system.has_surfaces() && may_split && free > 32 && ties < 4 * free
}

/// The first feature that `system` has, and that is not among the `known`.
pub(crate) fn lacking(known: &[Feature], system: &System, method: &Method) -> Option<Feature> {
    let model = system.cloth.as_ref().map(|cloth| cloth.model());
    let rows = if method.solver.solves_together() { system.hard_rows() } else { 0 };
    // The work grows as the cube of this. Whoever insists on the lab's step may wait longer.
    let most = if method.code == Some(Code::Lab) { 300 } else { 32 };
    let sticky = system.obstacles.iter().any(|obstacle| obstacle.material.sticky.is_some());
    let present = [
        (Feature::FemCloth, matches!(model, Some(Model::Fem(_)))),
        (Feature::SpringCloth, model == Some(Model::Springs)),
        (Feature::RigidCloth, model == Some(Model::Links)),
        (Feature::DrivenParticles, !system.paths.is_empty()),
        (Feature::MovingConstraints, system.moves_constraints()),
        (Feature::OneSidedConstraints, !system.one_sided.is_empty()),
        (Feature::Beads, !system.beads.is_empty()),
        (Feature::Rods, !system.rods.is_empty()),
        (Feature::OtherConstraints, !system.constraints.is_empty()),
        (Feature::Springs, !system.springs.is_empty()),
        (Feature::LooseParticles, system.particles.len() > system.beads.len()),
        (Feature::Obstacles, !system.obstacles.is_empty()),
        (Feature::StickyObstacles, sticky),
        (Feature::Collisions, system.collisions.is_some()),
        (Feature::ManyBodies, method.code != Some(Code::Lab) && has_many_bodies(system, method)),
        (Feature::ManyConstraints, rows > 0 && rows.max(system.particles.len()) > most),
    ];
    let unknown = present.into_iter().find(|(feature, there)| *there && !known.contains(feature));
    // This one takes a factorisation to find, so it comes last. Beads alone are never singular.
    let singular = || {
        rows > 2 * system.beads.len()
            && !known.contains(&Feature::SingularPose)
            && Coupled::new(system).is_ok_and(|mut coupled| coupled.redundancy(system).singular > 0)
    };
    unknown.map(|(feature, _)| feature).or_else(|| singular().then_some(Feature::SingularPose))
}
