//! Pulling, pinning and cutting by name and coordinates. There may be no view, so each gets a reply.

use crate::Stage;
use crate::browser::dom;
use physics::{System, Vec3};
use runner::input::formula;
use runner::{Action, Error, Result};

/// Does what the button or form called `id` is for, and returns the reply.
pub fn act(stage: &mut Stage, id: &str) -> Result<String> {
    if stage.is_stuck() {
        return Err(Error::new("this run can go no further", "press Reset first"));
    }
    let (name, before) = (particle(), uncut(stage.system()));
    let is_pinned =
        || stage.run().names().find(&name).map(|i| stage.system().particles.is_pinned(i));
    let (action, reply) = match id {
        "pull-form" => (Action::Grab(name.clone(), point("target")?), format!("Pulling {name}.")),
        "release" if stage.system().mouse.grab.is_none() => {
            return Ok("Nothing is being pulled.".into());
        }
        "release" => (Action::Release, "Let go.".into()),
        "pin" if is_pinned()? => return Ok(format!("{name} is pinned already.")),
        "pin" => (Action::Pin(name.clone()), format!("Pinned {name}.")),
        "unpin" if !is_pinned()? => return Ok(format!("{name} is not pinned.")),
        "unpin" => (Action::Unpin(name.clone()), format!("Freed {name}.")),
        _ => {
            let path = vec![point("cut-from")?, point("cut-to")?];
            (Action::Cut(path, Vec3::y()), "The cut crossed nothing.".into())
        }
    };
    stage.act(action);
    Ok(match before.saturating_sub(uncut(stage.system())) {
        0 => reply,
        count => format!("Cut {count} of {before} links, springs and rods."),
    })
}

fn uncut(system: &System) -> usize {
    let springs = system.springs.iter().filter(|spring| !spring.cut).count();
    system.whole_rods().count()
        + springs
        + system.cloth.as_ref().map_or(0, |cloth| cloth.link_count())
}

pub fn particle() -> String {
    dom::value("particle").trim().into()
}

/// The point in the field called `id`.
fn point(id: &str) -> Result<Vec3> {
    let text = dom::value(id);
    let parts = text.trim().trim_matches(['[', ']']).split(',').map(formula::constant);
    match parts.collect::<Result<Vec<f64>>>().as_deref() {
        Ok(&[x, y, z]) if [x, y, z].iter().all(|part| part.abs() <= 1e6) => Ok([x, y, z].into()),
        _ => Err(Error::new("this is not a point", "write x, y and z in metres, as in 1, 0, 0.5")),
    }
}
