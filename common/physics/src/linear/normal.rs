//! The matrix A = J W Jᵀ. Two rows are coupled only where they share a free particle.

use super::Jacobian;
use super::ldl::Ldl;
use crate::{Mat3, Refusal};

/// A pivot below this share of its row's diagonal marks a row that the others already imply.
const REDUNDANT: f64 = 1e-9;
/// The share of its diagonal that is added to a singular matrix.
const REGULARISATION: f64 = 1e-7;
/// The most non-zeros in A or in its factor.
const MOST_CELLS: usize = 8_000_000;

#[derive(Clone, Default)]
pub(crate) struct Normal {
    ldl: Ldl,
    terms: Vec<Term>,
    /// For each row, the pivot at or below which it is left out.
    floor: Vec<f64>,
    /// What regularisation added to each row's diagonal; empty if A is regular.
    added: Vec<f64>,
    first_answer: Vec<f64>,
    /// How many rows the last `factor` found to be redundant.
    pub redundant: usize,
}

/// One product w (gradient a · gradient b), and the place in A to which it adds.
#[derive(Clone, Copy)]
struct Term {
    slot: u32,
    a: u32,
    b: u32,
}

impl Normal {
    /// Finds the pattern of A and of its factor. It holds until a constraint or a pin changes.
    pub fn analyse(jacobian: &Jacobian, w: &[f64]) -> Result<Self, Refusal> {
        let too_large = || {
            Refusal::new(
                format!("{} hard constraints are too many to solve together", jacobian.rows()),
                "use the solver \"xpbd\" or \"projection\", which take them one at a time",
            )
        };
        let entry = |e: u32| jacobian.entries[e as usize];
        let mut free: Vec<u32> = (0..jacobian.entries.len() as u32).collect();
        free.retain(|&e| w[entry(e).particle as usize] > 0.0);
        free.sort_by_key(|&e| entry(e).particle);
        let by_particle = || free.chunk_by(|&a, &b| entry(a).particle == entry(b).particle);
        if by_particle().map(|shared| shared.len().pow(2) / 2).sum::<usize>() > MOST_CELLS {
            return Err(too_large());
        }
        let mut terms = Vec::new();
        for shared in by_particle() {
            for (k, &a) in shared.iter().enumerate() {
                terms.extend(shared[k..].iter().map(|&b| Term { slot: 0, a, b }));
            }
        }
        let pairs: Vec<_> =
            terms.iter().map(|term| [entry(term.a).row, entry(term.b).row]).collect();
        let ldl = Ldl::analyse(jacobian.rows(), &pairs, MOST_CELLS).ok_or_else(too_large)?;
        for (term, [a, b]) in terms.iter_mut().zip(pairs) {
            term.slot = ldl.slot(a, b) as u32;
        }
        Ok(Self { ldl, terms, floor: vec![0.0; jacobian.rows()], ..Self::default() })
    }

    fn assemble(&mut self, jacobian: &Jacobian, w: &[f64]) {
        let values = &mut self.ldl.values[..];
        values.fill(0.0);
        for term in &self.terms {
            let (a, b) = (&jacobian.entries[term.a as usize], &jacobian.entries[term.b as usize]);
            values[term.slot as usize] += w[a.particle as usize] * a.gradient.dot(&b.gradient);
        }
        for (floor, diagonal) in self.floor.iter_mut().zip(values) {
            *floor = REDUNDANT * *diagonal;
        }
    }

    /// Factors J W Jᵀ. With redundant rows the motion is still unique but λ is not. Then a little
    /// is added to the diagonal, which picks the λ that shares the load most evenly.
    pub fn factor(&mut self, jacobian: &Jacobian, w: &[f64]) {
        self.added.clear();
        self.assemble(jacobian, w);
        self.redundant = self.ldl.factor(&self.floor);
        // A row that touches only pins is empty, and leaving it out is all that it needs.
        if self.redundant > 0 && self.redundant > self.floor.iter().filter(|&&f| f == 0.0).count() {
            self.assemble(jacobian, w);
            for row in 0..jacobian.rows() as u32 {
                let slot = self.ldl.slot(row, row);
                self.added.push(REGULARISATION * self.ldl.values[slot]);
                self.ldl.values[slot] *= 1.0 + REGULARISATION;
            }
            self.ldl.factor(&self.floor);
        }
    }

    /// Factors J W P Jᵀ, where P keeps the directions in which contact leaves each particle free.
    pub fn factor_held(&mut self, jacobian: &Jacobian, w: &[f64], free: &[Mat3]) {
        self.added.clear();
        self.assemble(jacobian, w); // for the floors
        self.ldl.values.fill(0.0);
        for term in &self.terms {
            let (a, b) = (&jacobian.entries[term.a as usize], &jacobian.entries[term.b as usize]);
            let i = a.particle as usize;
            self.ldl.values[term.slot as usize] += w[i] * a.gradient.dot(&(free[i] * b.gradient));
        }
        self.ldl.factor(&self.floor);
    }

    /// Replaces b by the λ of A λ = b.
    pub fn solve(&mut self, b: &mut [f64]) {
        self.ldl.solve(b);
        if self.added.is_empty() {
            return;
        }
        // (A + E) λ = b leaves E λ of b unmet. Solving for that too removes the bias.
        self.first_answer.clear();
        self.first_answer.extend_from_slice(b);
        b.iter_mut().zip(&self.added).for_each(|(b, added)| *b *= added);
        self.ldl.solve(b);
        b.iter_mut().zip(&self.first_answer).for_each(|(b, first)| *b += first);
    }
}
