//! The simple kind of self-collision: each particle is a ball, one thickness across.
//!
//! Two balls have C = |a − b| − thickness, which is projected as a link is, but only while it is
//! negative. If the balls are as wide as the links are long, none fits through a cell. The cloth
//! is then bumpy, so layers nest in each other and grip more than their friction alone would.

use super::bounds::larger;
use super::response::{PARTING, PASSES, Response};
use super::surface::Surface;
use crate::contact::Obstacle;
use crate::contact::law::friction;
use crate::neighbours::Neighbours;
use crate::{Particles, Vec3};

/// Balls within this many thicknesses may be pushed into each other by the rest.
const NEAR: f64 = 1.05;

#[derive(Clone, Default)]
pub(super) struct Balls {
    pub neighbours: Neighbours,
    touches: Vec<Touch>,
}

#[derive(Clone, Copy)]
struct Touch {
    ends: [usize; 2],
    /// The direction from the second ball to the first, as they met.
    normal: Vec3,
    /// How far apart they must end, along the normal, m.
    gap: f64,
}

impl Balls {
    /// Parts the balls that have met on their way from `before`.
    pub fn separate(
        &mut self,
        surface: &Surface,
        before: &[Vec3],
        particles: &mut Particles,
        obstacles: &[Obstacle],
        response: &mut Response,
    ) {
        let (x, width) = (&particles.x[..before.len()], surface.thickness);
        self.neighbours.cover(before, x, NEAR * width, |a, b| surface.familiar.has(a, b));
        self.touches.clear();
        for &[i, j] in &self.neighbours.pairs {
            let (i, j) = (i as usize, j as usize);
            let (was, is) = (before[i] - before[j], x[i] - x[j]);
            // On the way, |is − s moved|² ≥ |is|² − 2 max(0, is·moved) for s from 0 to 1.
            if is.norm_squared() - 2.0 * larger(is.dot(&(is - was)), 0.0) < (NEAR * width).powi(2)
                && let Some(normal) = meeting(was, is - was, width).try_normalize(1e-9 * width)
            {
                let gap = width.min(was.norm() + PARTING * response.h);
                self.touches.push(Touch { ends: [i, j], normal, gap });
            }
        }
        for _ in 0..PASSES {
            let mut pushed = false;
            for &Touch { ends: [i, j], normal, gap } in &self.touches {
                let is = particles.x[i] - particles.x[j];
                let (depth, w) = (gap - normal.dot(&is), [particles.w[i], particles.w[j]]);
                if depth > 0.0 && w[0] + w[1] > 0.0 {
                    // Friction undoes up to μ times as much sliding as there is pushing.
                    let back = (before[i] - before[j]) - is;
                    let change = depth * normal + friction(back, normal, response.friction * depth);
                    let change = change * (1.0 / (w[0] + w[1]));
                    response.push_one(&mut particles.x, i, w[0], change, depth);
                    response.push_one(&mut particles.x, j, -w[1], change, depth);
                    pushed = true;
                }
            }
            if !pushed {
                break;
            }
            response.keep_out(before, particles, obstacles);
        }
    }
}

/// The arrow between two balls when they first touch: the least s with |was + s moved| = width.
/// If they touch already, it is the arrow at the start, and if they never do, when they are nearest.
#[inline(always)]
fn meeting(was: Vec3, moved: Vec3, width: f64) -> Vec3 {
    let (a, b, c) = (moved.norm_squared(), was.dot(&moved), was.norm_squared() - width * width);
    if c <= 0.0 || b >= 0.0 {
        return was;
    }
    was + moved * ((-b - (b * b - a * c).max(0.0).sqrt()) / a).min(1.0)
}
