//! Which keys deserve a control as things stand, and what it shows where the scene is silent.

use crate::Stage;
use physics::Solver;
use physics::cloth::{Kind as LinkKind, Model};
use runner::Value;
use runner::scene::{Item, key};

/// Whether the key at `path`, such as "wire.joints", has any effect as things stand.
pub(super) fn applies(stage: &Stage, item: &Item, path: &str) -> bool {
    use key::{cloth, wall, wire};
    let (system, solver) = (stage.system(), stage.run().simulation().method().solver);
    let model = system.cloth.as_ref().map(|cloth| cloth.model());
    let is_on =
        |kind: LinkKind| system.cloth.as_ref().is_some_and(|cloth| cloth.kinds[kind as usize].on);
    let (springs, fem) = (model == Some(Model::Springs), matches!(model, Some(Model::Fem(_))));
    let projected = model == Some(Model::Links) && solver == Solver::Projection;
    let collides = system.cloth.as_ref().is_some_and(|cloth| cloth.self_collision.is_some());
    let smooth = system.wires.iter().all(|wire| wire.segment_count().is_none());
    let only_if: &[(&[&str], bool)] = &[
        (&[key::world::KEEP_PER_STEP.path], item.has(key::world::KEEP_PER_STEP)),
        // The bead lab has an editor for these.
        (&[wire::X.path, wire::Y.path, wire::Z.path, wire::RANGE.path, wire::POINTS.path], false),
        (&[wire::SPLINE.path], item.has(wire::POINTS) || item.has(wire::FILE)),
        (&[wire::SEGMENTS.path], !system.wires.iter().all(|wire| wire.moves())),
        (&[wire::JOINTS.path], !smooth),
        (&[wire::CENTRIPETAL.path], smooth),
        (&[wire::RESTITUTION.path], !stage.run().scene().read(wire::CLOSED)),
        (&[cloth::LINKS.path], !fem),
        (&[cloth::RIGIDITY.path], projected),
        (&[cloth::SHEAR_RIGIDITY.path], projected && is_on(LinkKind::Shear)),
        (&[cloth::BEND_RIGIDITY.path], projected && is_on(LinkKind::Bend)),
        (&[cloth::STIFFNESS.path, cloth::DAMPING.path, cloth::STRETCH_LIMIT.path], springs),
        (&[cloth::SHEAR_STIFFNESS.path], springs && is_on(LinkKind::Shear)),
        (&[cloth::BEND_STIFFNESS.path], springs && is_on(LinkKind::Bend)),
        (&[cloth::YOUNG.path, cloth::POISSON.path, cloth::LAW.path, cloth::BENDING.path], fem),
        (&[cloth::TETHERS.path], solver.uses_passes()),
        (
            &[
                cloth::SELF_COLLISION_BALLS.path,
                cloth::SELF_COLLISION_THICKNESS.path,
                cloth::SELF_COLLISION_FRICTION.path,
            ],
            collides,
        ),
    ];
    match only_if.iter().find(|rule| rule.0.contains(&path)) {
        Some(rule) => rule.1,
        None if path.ends_with(wall::STRENGTH.name) => item.read(wall::STICKY),
        None => {
            !item.is_hard()
                || !(path.ends_with(key::anchor::STIFFNESS.name)
                    || path.ends_with(key::anchor::DAMPING.name))
        }
    }
}

/// The value of the key at `path`, where the scene leaves it to be worked out.
pub(super) fn worked_out(
    stage: &Stage,
    item: &Item,
    chosen: Option<usize>,
    path: &str,
) -> Option<Value> {
    use key::cloth::*;
    let (system, k) = (stage.system(), chosen.unwrap_or(0));
    let collision = system.cloth.as_ref().and_then(|cloth| cloth.self_collision);
    match path {
        _ if path == SELF_COLLISION_ON.path => Some(collision.is_some().into()),
        _ if path == SELF_COLLISION_BALLS.path => Some(collision?.balls.into()),
        _ if path == SELF_COLLISION_THICKNESS.path => Some(collision?.thickness.into()),
        _ if [SHEAR_RIGIDITY.path, BEND_RIGIDITY.path].contains(&path) => {
            Some(item.read(RIGIDITY).into())
        }
        _ if [SHEAR_STIFFNESS.path, BEND_STIFFNESS.path].contains(&path) => {
            Some(item.read(STIFFNESS).into())
        }
        _ if [key::lattice::SHEAR_STIFFNESS.path, key::lattice::BEND_STIFFNESS.path]
            .contains(&path) =>
        {
            Some(item.read(key::lattice::STIFFNESS).into())
        }
        _ if path == key::mouse::DAMPING.path => Some(system.mouse.damping.into()),
        _ if path == key::rod::LENGTH.path => Some(system.rods.get(k)?.distance.length.into()),
        // With its ends together, a spring's C is minus its rest length.
        _ if path == key::spring::REST_LENGTH.path => {
            let together = [physics::Vec3::zeros(); 2];
            let spring = &system.springs.get(k)?.constraint;
            Some(spring.evaluate(0, &together, &mut together.clone()).abs().into())
        }
        _ => None,
    }
}
