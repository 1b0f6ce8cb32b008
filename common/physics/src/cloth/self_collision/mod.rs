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
//! | `faces` | The exact way, which is made of the files below |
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
mod faces;
mod pair;
mod response;
pub(super) mod settings;
mod surface;
mod zones;

use super::Cloth;
use crate::contact::Obstacle;
use crate::{Flow, Particles, Vec3};
use balls::Balls;
use faces::Faces;
use response::Response;
use settings::SelfCollision;
use surface::Surface;

/// All that self-collision keeps between substeps.
#[derive(Clone, Default)]
pub(crate) struct Collider {
    faces: Faces,
    /// Parts within two thicknesses of each other along the cloth do not collide, so a thick cloth
    /// could curl through itself. A core, half a link thick, stops that.
    core: Faces,
    balls: Balls,
    response: Response,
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
        let Self { faces, core, balls, response, before, v_before } = self;
        let count = cloth.particle_count();
        let fresh = before.len() != count;
        if fresh {
            *before = (0..count).map(|i| particles.x[i] - h * particles.v[i]).collect();
            *v_before = particles.v[..count].to_vec();
        }
        if faces.surface.fit(cloth, settings) || fresh {
            balls.neighbours.forget();
            faces.forget();
            core.forget();
        }
        response.start(&particles.x[..count], settings.friction, h);

        if settings.balls {
            balls.separate(&faces.surface, before, particles, obstacles, response);
        } else {
            faces.separate(before, particles, obstacles, response);
            let Surface { thickness, mean_link, .. } = faces.surface;
            // A cloth just one link thick, give or take 1%, needs no core.
            if thickness > 1.01 * mean_link {
                core.surface.fit(cloth, SelfCollision { thickness: 0.5 * mean_link, ..settings });
                core.separate(before, particles, obstacles, response);
            }
        }

        let flow = response.finish(particles, v_before);
        before.copy_from_slice(&particles.x[..count]);
        v_before.copy_from_slice(&particles.v[..count]);
        flow
    }
}
