//! J for all the hard constraints, storing only the particles that each row touches.
//! Rods come first, and `rods` has the loops for those.

use super::rods;
use crate::constraint::Local;
use crate::{Constraint, State, System, Vec3};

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
    /// The number in `System::rods` of each of the first rows. They have two entries each.
    pub rods: Vec<usize>,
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
        let mut jacobian = Self::empty(system);
        system.for_each_hard(|constraint| jacobian.add(constraint));
        jacobian
    }

    /// The same without a cloth's links.
    pub fn of_joints(system: &System) -> Self {
        let mut jacobian = Self::empty(system);
        system.for_each_joint(|joint| jacobian.add(joint));
        jacobian
    }

    fn empty(system: &System) -> Self {
        let rods = (0..system.rods.len()).filter(|&k| !system.rods[k].cut).collect();
        Self { rods, ..Self::default() }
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
        rods::evaluate(&self.rods, &system.rods, x, pairs, &mut self.c);
        self.update_others(system, (time, x, None), |_, _| {});
    }

    /// Evaluates C and J at `state`, and sets `c_dot` and `j_dot_v` to Ċ and J̇v.
    pub fn update_moving(
        &mut self,
        system: &System,
        State { time, x, v, .. }: State,
        c_dot: &mut [f64],
        j_dot_v: &mut [f64],
    ) {
        let (pairs, c) = (self.entries.as_chunks_mut().0, &mut self.c);
        rods::evaluate_moving(&self.rods, &system.rods, [x, v], pairs, c, c_dot, j_dot_v);
        self.update_others(system, (time, x, Some(v)), |row, rates| {
            [c_dot[row], j_dot_v[row]] = rates
        });
    }

    /// Sets `out` to −C(x), and leaves J as it is.
    pub fn minus_c(&self, system: &System, x: &[Vec3], time: f64, out: &mut [f64]) {
        rods::minus_c(&self.rods, &system.rods, x, out);
        let mut index = self.rods.len();
        system.for_each_hard_but_rods(
            #[inline(always)]
            |constraint| {
                for k in 0..constraint.rows() {
                    out[index] = -constraint.value_among(k, time, x);
                    index += 1;
                }
            },
        );
    }

    /// Evaluates the rows after the rods. Given velocities, it shows each one's Ċ and J̇v to `also`.
    #[inline(always)]
    fn update_others(
        &mut self,
        system: &System,
        (time, x, v): (f64, &[Vec3], Option<&[Vec3]>),
        mut also: impl FnMut(usize, [f64; 2]),
    ) {
        if self.rows() == self.rods.len() {
            return;
        }
        let (mut index, mut j) = (self.rods.len(), Local::default());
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
                    also(index, [j_v + rate, j_dot_v]);
                    self.c[index] = c;
                    index += 1;
                }
            },
        );
    }

    /// The rods' entries in pairs, and the other entries.
    fn split(&self) -> (&[[Entry; 2]], &[Entry]) {
        let (rods, others) = self.entries.split_at(2 * self.rods.len());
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
        let (pairs, others) = self.split();
        rods::displace(pairs, lambda, w, y);
        for entry in others {
            let i = entry.particle as usize;
            y[i] += (w[i] * lambda[entry.row as usize]) * entry.gradient;
        }
    }

    /// The power that it takes to move the constraints and the pins against the forces Jᵀλ, W.
    /// If λ is an impulse, it is the work.
    #[inline]
    pub fn input(&self, system: &System, lambda: &[f64], v: &[Vec3]) -> f64 {
        let mut input =
            -self.rate.iter().zip(lambda).map(|(rate, lambda)| rate * lambda).sum::<f64>();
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
