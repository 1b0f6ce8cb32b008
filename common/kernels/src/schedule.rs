//! The cloth's links and triangles in batches. It is made again after each cut.

use crate::batch::Batches;
use crate::layout::EMPTY;
use crate::{Layout, LinkSettings};
use std::ops::Range;
use std::sync::Arc;

/// Links of which no two share a particle.
pub struct Colour {
    pub(crate) links: Batches<2>,
    pub(crate) settings: LinkSettings,
}

impl Colour {
    /// From the ends and the rest length of each link. On a grid they come row by row.
    pub fn new(
        layout: &Layout,
        links: impl Iterator<Item = ([u32; 2], f64)>,
        settings: LinkSettings,
    ) -> Self {
        Self { links: Batches::new(layout, links), settings }
    }
}

#[derive(Default)]
pub struct Schedule {
    pub layout: Arc<Layout>,
    /// Whether the links are springs.
    pub springs: bool,
    /// The inverse mass at both ends of an even batch.
    pub usual_w: f64,
    /// In the plain path's order.
    pub colours: Vec<Colour>,
    /// Runs of colours that can all be done on one row before the next, and their reach.
    pub sweeps: Vec<(Range<usize>, usize)>,
    /// The greatest reach of any link.
    pub reach: usize,
    /// Empty unless there is wind.
    pub(crate) triangles: Batches<3>,
}

impl Schedule {
    /// `w` has the inverse masses of the cloth's particles, and `blown` the triangles in a wind.
    pub fn new(
        layout: Arc<Layout>,
        (mut colours, springs): (Vec<Colour>, bool),
        blown: &[[u32; 3]],
        w: &[f64],
    ) -> Self {
        let usual = w.iter().copied().find(|&w| w > 0.0);
        let is_usual = |&i: &u32| i == EMPTY || w.get(i as usize).copied() == usual;
        let even: Vec<bool> =
            layout.particles.chunks(layout.lanes()).map(|pack| pack.iter().all(is_usual)).collect();
        colours.iter_mut().for_each(|colour| colour.links.weigh(layout.lanes(), |pack| even[pack]));
        let reach = |colours: &[Colour]| colours.iter().map(|c| c.links.reach).max().unwrap_or(0);
        // The order of two links matters only if they share a particle. So colours may go together
        // if the rows that they start from are further apart than they reach.
        let apart = |colours: &[Colour]| {
            let used = |&row: &usize| colours.iter().any(|it| it.links.count(row..row + 1) > 0);
            let rows: Vec<usize> = (0..layout.row_count()).filter(used).collect();
            rows.windows(2).all(|two| two[1] - two[0] > reach(colours))
        };
        let mut sweeps: Vec<(Range<usize>, usize)> = Vec::new();
        for k in 0..colours.len() {
            let first =
                sweeps.pop_if(|(run, _)| apart(&colours[run.start..=k])).map_or(k, |s| s.0.start);
            sweeps.push((first..k + 1, reach(&colours[first..=k])));
        }
        Self {
            springs,
            triangles: Batches::new(&layout, blown.iter().map(|&corners| (corners, 0.0))),
            reach: reach(&colours),
            usual_w: usual.unwrap_or(0.0),
            layout,
            colours,
            sweeps,
        }
    }
}
