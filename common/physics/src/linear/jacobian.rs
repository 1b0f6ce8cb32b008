//! J for all the hard constraints, storing only the particles that each row touches.
//!
//! Rods come first, and have loops of their own. Their J = [−n, n] takes half the arithmetic of a
//! general row, and a long chain has little else.

use crate::constraint::Local;
use crate::constraints::Distance;
use crate::{Constraint, Feedback, State, System, Vec3};

#[derive(Clone, Default)]
pub(crate) struct Jacobian {
    /// C for each row.
    pub c: Vec<f64>,
    /// ∂C/∂t for each row, as far as the last that moves.
    pub rate: Vec<f64>,
    /// The non-zero blocks, row after row.
    pub entries: Vec<Entry>,
    /// Where each row's begin and end.
    spans: Vec<[u32; 2]>,
    /// How many rows are rods, with two entries each.
    pub rods: usize,
}

/// ∂C_row/∂x_particle.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub row: u32,
    pub particle: u32,
    pub gradient: Vec3,
}

impl Jacobian {
    /// Lays out the rows of the system's hard constraints.
    pub fn of(system: &System) -> Self {
        let mut jacobian = Self { rods: system.whole_rods().count(), ..Self::default() };
        system.for_each_hard(|constraint| jacobian.add(constraint));
        jacobian
    }

    /// The same without a cloth's links.
    pub fn of_joints(system: &System) -> Self {
        let mut jacobian = Self { rods: system.whole_rods().count(), ..Self::default() };
        system.for_each_joint(|joint| jacobian.add(joint));
        jacobian
    }

    fn add(&mut self, constraint: &dyn Constraint) {
        for _ in 0..constraint.rows() {
            let (row, first) = (self.rows() as u32, self.entries.len() as u32);
            let entry = |&i| Entry { row, particle: i as u32, gradient: Vec3::zeros() };
            self.entries.extend(constraint.particles().iter().map(entry));
            self.spans.push([first, self.entries.len() as u32]);
            self.c.push(0.0);
        }
        if constraint.moves() {
            self.rate.resize(self.rows(), 0.0);
        }
    }

    /// The entries of one row.
    #[inline]
    pub fn row(&self, row: usize) -> &[Entry] {
        &self.entries[self.spans[row][0] as usize..self.spans[row][1] as usize]
    }

    pub fn rows(&self) -> usize {
        self.c.len()
    }

    /// Evaluates C and J at `x`, at the system's own time.
    pub fn update(&mut self, system: &System, x: &[Vec3]) {
        self.update_at(system, x, system.time);
    }

    pub fn update_at(&mut self, system: &System, x: &[Vec3], time: f64) {
        let pairs = self.entries.as_chunks_mut().0;
        for ((pair, c), rod) in pairs.iter_mut().zip(&mut self.c).zip(system.whole_rods()) {
            *c = evaluate_rod(rod, rod.between.map(|i| x[i]), pair).0;
        }
        self.update_others(system, (time, x, None), |_, _| {});
    }

    /// Evaluates C and J, and sets `wanted` to the J a that makes C̈ = −ks C − kd Ċ.
    pub fn update_for_acceleration(
        &mut self,
        system: &System,
        State { time, x, v, .. }: State,
        feedback: Feedback,
        wanted: &mut [f64],
    ) {
        let want = |j_dot_v: f64, c: f64, c_dot: f64| {
            -j_dot_v - feedback.stiffness * c - feedback.damping * c_dot
        };
        let rows = self.entries.as_chunks_mut().0.iter_mut().zip(&mut self.c).zip(&mut *wanted);
        for (((pair, c), wanted), rod) in rows.zip(system.whole_rods()) {
            let [a, b] = rod.between;
            let (q, v) = ([x[a], x[b]], [v[a], v[b]]);
            let (stretch, n) = evaluate_rod(rod, q, pair);
            *c = stretch;
            *wanted = want(rod.j_dot_v(0, &q, &v), stretch, n.dot(&(v[1] - v[0])));
        }
        self.update_others(system, (time, x, Some(v)), |index, [j_dot_v, c, c_dot]| {
            wanted[index] = want(j_dot_v, c, c_dot);
        });
    }

    /// Evaluates the rows after the rods. Given velocities, it shows each one's J̇v, C and Ċ to `also`.
    #[inline(always)]
    fn update_others(
        &mut self,
        system: &System,
        (time, x, v): (f64, &[Vec3], Option<&[Vec3]>),
        mut also: impl FnMut(usize, [f64; 3]),
    ) {
        if self.rows() == self.rods {
            return;
        }
        let (mut index, mut j) = (self.rods, Local::default());
        system.for_each_hard_but_rods(
            #[inline(always)]
            |constraint| {
                for k in 0..constraint.rows().min(self.c.len() - index) {
                    let [first, end] = self.spans[index].map(|place| place as usize);
                    let j = &mut j[..end - first];
                    j.fill(Vec3::zeros());
                    let [c, rate, j_dot_v] = constraint.row_among(k, time, x, v, j);
                    let mut j_v = 0.0;
                    for (entry, gradient) in self.entries[first..end].iter_mut().zip(j) {
                        entry.gradient = *gradient;
                        j_v += v.map_or(0.0, |v| gradient.dot(&v[entry.particle as usize]));
                    }
                    if let Some(kept) = self.rate.get_mut(index) {
                        *kept = rate;
                    }
                    also(index, [j_dot_v, c, j_v + rate]);
                    self.c[index] = c;
                    index += 1;
                }
            },
        );
    }

    /// The rods' entries in pairs, and the other entries.
    fn split(&self) -> (&[[Entry; 2]], &[Entry]) {
        let (rods, others) = self.entries.split_at(2 * self.rods);
        (rods.as_chunks().0, others)
    }

    /// out = J y.
    pub fn times(&self, y: &[Vec3], out: &mut Vec<f64>) {
        out.clear();
        out.resize(self.rows(), 0.0);
        self.subtract_times(y, out);
        out.iter_mut().for_each(|minus| *minus = -*minus);
    }

    /// out = Ċ = J v + ∂C/∂t.
    pub fn c_dot(&self, v: &[Vec3], out: &mut Vec<f64>) {
        self.times(v, out);
        out.iter_mut().zip(&self.rate).for_each(|(c_dot, rate)| *c_dot += rate);
    }

    /// b −= J y.
    pub fn subtract_times(&self, y: &[Vec3], b: &mut [f64]) {
        let (rods, others) = self.split();
        for ([from, to], b) in rods.iter().zip(&mut *b) {
            *b -= to.gradient.dot(&(y[to.particle as usize] - y[from.particle as usize]));
        }
        for entry in others {
            b[entry.row as usize] -= entry.gradient.dot(&y[entry.particle as usize]);
        }
    }

    /// y += W Jᵀ λ.
    pub fn displace(&self, lambda: &[f64], w: &[f64], y: &mut [Vec3]) {
        let ((rods, others), w) = (self.split(), &w[..y.len()]);
        for ([from, to], &lambda) in rods.iter().zip(lambda) {
            let (a, b, pull) = (from.particle as usize, to.particle as usize, lambda * to.gradient);
            y[a] -= w[a] * pull;
            y[b] += w[b] * pull;
        }
        for entry in others {
            let i = entry.particle as usize;
            y[i] += (w[i] * lambda[entry.row as usize]) * entry.gradient;
        }
    }

    /// λ·Ċ, which true constraints have none of, W.
    pub fn power(&self, lambda: &[f64], v: &[Vec3]) -> f64 {
        let ((rods, others), mut power) = (self.split(), self.rate_times(lambda));
        for ([from, to], lambda) in rods.iter().zip(lambda) {
            power +=
                lambda * to.gradient.dot(&(v[to.particle as usize] - v[from.particle as usize]));
        }
        for entry in others {
            power += lambda[entry.row as usize] * entry.gradient.dot(&v[entry.particle as usize]);
        }
        power
    }

    fn rate_times(&self, lambda: &[f64]) -> f64 {
        self.rate.iter().zip(lambda).map(|(rate, lambda)| rate * lambda).sum()
    }

    /// The power that it takes to move the constraints and the pins against the forces Jᵀλ, W.
    /// If λ is an impulse, it is the work.
    #[inline]
    pub fn input(&self, system: &System, lambda: &[f64], v: &[Vec3]) -> f64 {
        let mut input = -self.rate_times(lambda);
        if system.moves_pins() {
            for entry in &self.entries {
                let (i, lambda) = (entry.particle as usize, lambda[entry.row as usize]);
                if system.particles.is_pinned(i) {
                    input -= lambda * entry.gradient.dot(&v[i]);
                }
            }
        }
        input
    }
}

/// Returns C and n for a rod whose ends are at `q`, and sets its two gradients.
#[inline(always)]
fn evaluate_rod(rod: &Distance, q: [Vec3; 2], entries: &mut [Entry; 2]) -> (f64, Vec3) {
    let mut j = [Vec3::zeros(); 2];
    let c = rod.evaluate(0, &q, &mut j);
    [entries[0].gradient, entries[1].gradient] = j;
    (c, j[1])
}
