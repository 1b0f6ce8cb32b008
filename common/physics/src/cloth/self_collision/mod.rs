//! Keeping a cloth clear of itself.
//!
//! The quick way puts a ball on each particle: start with `balls`. The exact way looks at the faces.
//! Two triangles can first touch in only two ways: a corner meets a face, or an edge meets an edge.
//! Each such pair is followed from where it was before the substep, so it is put back on the side
//! that it came from, however thin the cloth is.
//!
//! | File | Job |
//! |---|---|
//! | `surface` | What is joined to what |
//! | `balls` | Parting the near particles that `neighbours` has found |
//! | `close` | The near particles whose faces or edges may touch |
//! | `candidates` | From those, the corners, faces and edges that may touch |
//! | `bounds` | Cheap tests that rule most of them out |
//! | `pair` | How far apart one such pair is, and whether it has crossed |
//! | `response` | Pushing pairs apart, with friction |
//! | `zones` | The last resort, for a knot that pushing does not undo |

mod balls;
mod bounds;
mod candidates;
mod close;
mod pair;
mod response;
pub(super) mod settings;
mod surface;
mod zones;

use super::Cloth;
use crate::contact::Obstacle;
use crate::{Flow, Particles, Vec3};
use balls::Balls;
use candidates::Candidates;
use response::{PASSES, Response};
use surface::Surface;
use zones::Zones;

/// How many times pairs are looked for and pushed apart.
const ROUNDS: usize = 3;

/// All that self-collision keeps between substeps.
#[derive(Clone, Default)]
pub(crate) struct Collider {
    surface: Surface,
    balls: Balls,
    candidates: Candidates,
    response: Response,
    zones: Zones,
    /// The cloth's state after the last substep, in which nothing had crossed.
    before: Vec<Vec3>,
    v_before: Vec<Vec3>,
}

impl Collider {
    /// Runs after each substep `h`. Returns `None` if it moved nothing.
    pub fn separate(
        &mut self,
        cloth: &Cloth,
        particles: &mut Particles,
        obstacles: &[Obstacle],
        h: f64,
    ) -> Option<Flow> {
        let Some(settings) = cloth.self_collision.filter(|settings| settings.thickness > 0.0)
        else {
            self.before.clear();
            return None;
        };
        let Self { surface, balls, candidates, response, zones, before, v_before } = self;
        let count = cloth.particle_count();
        let fresh = before.len() != count;
        if fresh {
            *before = (0..count).map(|i| particles.x[i] - h * particles.v[i]).collect();
            *v_before = particles.v[..count].to_vec();
        }
        if surface.fit(cloth, settings) || fresh {
            balls.neighbours.forget();
            candidates.forget();
        }
        response.start(&particles.x[..count], settings.friction, h);

        if settings.balls {
            candidates.forget();
            balls.separate(surface, before, particles, obstacles, response);
        } else {
            candidates.start(surface, before, &particles.x[..count]);
            for round in 0.. {
                let pairs = &mut candidates.halves;
                let settled = match round < ROUNDS {
                    true => {
                        (0..PASSES).any(|_| !response.pass(pairs, before, particles, obstacles))
                    }
                    false => !zones.bind(pairs, before, particles, obstacles, response),
                };
                // A push may have taken a particle towards something new.
                if !candidates.catch_up(surface, before, &particles.x[..count]) && settled {
                    break;
                }
            }
            zones.clear();
        }

        let flow = response.finish(particles, v_before);
        before.copy_from_slice(&particles.x[..count]);
        v_before.copy_from_slice(&particles.v[..count]);
        flow
    }
}
