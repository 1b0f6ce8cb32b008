//! A constraint on one free particle, drawn as the surface on which it is zero.

use crate::framing::Room;
use crate::shapes::Paint;
use crate::{Canvas, Theme};
use physics::{Constraint, MAX_PARTICLES, Vec3};
use runner::Run;
use runner::scene::key;
use std::collections::HashMap;

/// The cells along each side of the lattice that is searched for the surface.
const CELLS: i32 = 36;
const MOST_SURFACES: usize = 4;

/// The mesh of all the surfaces. It is made again only when one of them has changed.
#[derive(Default)]
pub(crate) struct Surfaces {
    /// C of each at a few places, by which a change shows.
    samples: Vec<[u64; 3]>,
    /// Each point is the mean of some others: their sum, and how many.
    sums: Vec<(Vec3, f64)>,
    triangles: Vec<[u32; 3]>,
}

/// C as a function of the place of the constraint's one free particle, if it has just one.
fn of_one<'a>(constraint: &'a dyn Constraint, run: &'a Run) -> Option<impl Fn(Vec3) -> f64> {
    let (named, particles) = (constraint.particles(), &run.system().particles);
    let free = Vec::from_iter((0..named.len()).filter(|&k| !particles.is_pinned(named[k])));
    let (&[free], 1) = (&free[..], constraint.rows()) else { return None };
    Some(move |x: Vec3| {
        let mut q = [x; MAX_PARTICLES];
        (0..named.len()).filter(|&k| k != free).for_each(|k| q[k] = particles.x[named[k]]);
        constraint.evaluate_at(
            0,
            run.time(),
            &q[..named.len()],
            &mut [x; MAX_PARTICLES][..named.len()],
        )[0]
    })
}

impl Surfaces {
    pub fn draw(&mut self, run: &Run, room: &Room, canvas: &mut Canvas) {
        let (system, written) = (run.system(), run.scene().written_constraints(run.system()));
        let written = written.iter().filter(|one| !one.item.has(key::constraint::DRAW));
        // A constraint that was added in Rust has no entry in the scene.
        let in_rust = system.constraints.iter().filter(|one| one.particles().len() == 1);
        let in_rust = in_rust.filter(|_| run.scene().items(key::constraint::SECTION).is_empty());
        let all =
            written.map(|one| one.constraint).chain(in_rust).filter_map(|one| of_one(&**one, run));

        let side = (room.high - room.low).max() * 1.3;
        let corner = (room.low + room.high) / 2.0 - Vec3::repeat(side / 2.0);
        let at =
            |node: [i32; 3]| corner + Vec3::from(node.map(f64::from)) * side / f64::from(CELLS);
        let (mut samples, mut distinct) = (Vec::new(), Vec::new());
        for c in all {
            // Several particles may be on the same surface, each with a scale of its own.
            let sample = [[3, 5, 7], [29, 13, 19], [11, 31, 23]].map(|node| c(at(node)));
            let shape =
                sample.map(|value| f64::from((value / Vec3::from(sample).norm()) as f32).to_bits());
            if !samples.contains(&shape) && samples.len() < MOST_SURFACES {
                samples.push(shape);
                distinct.push(c);
            }
        }
        let heights = [room.ground, room.high.z + 0.04 * side];
        if samples != self.samples {
            *self = Self { samples, ..Self::default() };
            distinct.iter().for_each(|c| self.add(c, &at, heights));
        }
        let point = |&(sum, count): &(Vec3, f64)| {
            Vec3::new(sum.x / count, sum.y / count, (sum.z / count).max(heights[0]).min(heights[1]))
        };
        let points: Vec<Vec3> = self.sums.iter().map(point).collect();
        canvas.mesh(
            (&points, &self.triangles),
            (Paint::Solid, Theme::SKY.gamma_multiply(0.35)),
            |_| [0.0; 2],
        );
    }

    /// Each edge of the lattice that the surface crosses gets a quad, which joins the four cells
    /// round it. A cell's point is the mean of its crossings.
    fn add(
        &mut self,
        c: &dyn Fn(Vec3) -> f64,
        at: &dyn Fn([i32; 3]) -> Vec3,
        [floor, rim]: [f64; 2],
    ) {
        let cell_size = at([0, 0, 1]).z - at([0; 3]).z;
        let node = |n: i32| [n % CELLS, n / CELLS % CELLS, n / CELLS / CELLS];
        let is_shown = |x: &Vec3| (floor - cell_size..rim + cell_size).contains(&x.z);
        let values =
            (0..CELLS.pow(3)).map(|n| Some(at(node(n))).filter(is_shown).map_or(f64::NAN, c));
        let (values, mut cells) = (Vec::from_iter(values), HashMap::new());
        for (n, k) in (0..CELLS.pow(3)).flat_map(|n| [0, 1, 2].map(|k| (n, k))) {
            let (next, from) = (n + CELLS.pow(k as u32), node(n));
            if from[k] + 1 == CELLS {
                continue;
            }
            let (here, there) = (values[n as usize], values[next as usize]);
            if (here < 0.0) == (there < 0.0) || !(here - there).is_finite() {
                continue;
            }
            let crossing = at(from).lerp(&at(node(next)), here / (here - there));
            let mut quad = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[i, j]| {
                let mut cell = from;
                cell[(k + 1) % 3] -= i;
                cell[(k + 2) % 3] -= j;
                let number = *cells.entry(cell).or_insert(self.sums.len());
                self.sums.resize(self.sums.len().max(number + 1), (Vec3::zeros(), 0.0));
                self.sums[number].0 += crossing;
                self.sums[number].1 += 1.0;
                number as u32
            });
            quad.swap(1, if here < 0.0 { 1 } else { 3 }); // so that all face the same way
            self.triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
        }
    }
}
