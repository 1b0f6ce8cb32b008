use kit::integrators::{Step, order_on_an_orbit, order_when_driven, order_with_drag};
use kit::{Part, World};

const STEP: Step = |t, x, v, dt, a| crate::student::step(t, x, v, dt, a);

pub const PARTS: &[Part] = &[
    ("is fourth order on an orbit", |trial| order_on_an_orbit(trial, STEP, 4)),
    ("is fourth order with drag", |trial| order_with_drag(trial, STEP, 4)),
    ("is fourth order when the force changes with time", |trial| order_when_driven(trial, STEP, 4)),
];

pub fn step(world: &mut World) {
    world.advance_each(STEP);
}
