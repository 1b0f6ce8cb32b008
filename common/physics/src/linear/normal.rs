//! The matrix A = J W Jᵀ. Two rows are coupled only where they share a free particle.

use super::Jacobian;
use super::ldl::Ldl;
use crate::Refusal;

/// The least pivot, as a share of its row's diagonal when all masses are equal. A smaller one marks
/// a row that the others imply, to within about a thousandth of a radian.
const LEAST_PIVOT: f64 = 1e-6;
/// Below this share of the diagonal, a pivot is rounding error.
const ROUNDING: f64 = 1e-12;
/// The most non-zeros in A or in its factor.
const MOST_CELLS: usize = 8_000_000;

#[derive(Clone, Default)]
pub(crate) struct Normal {
    ldl: Ldl,
    terms: Vec<Term>,
    /// A rod's gradients are unit vectors, so its diagonal is always w_a + w_b. This holds those,
    /// and their terms are the ones after the first `changing`.
    steady: Vec<f64>,
    changing: usize,
    /// For each row in the factor's order, the least pivot as a share of its diagonal.
    least_share: Vec<f64>,
    diagonal: Vec<f64>,
    /// The least pivots are multiplied by this. It starts at 1.
    pub softness: f64,
    /// The rows that the last `factor` found to be redundant, and what it added to each diagonal.
    pub softened: Vec<(usize, f64)>,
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
        let is_steady =
            |term: &Term| term.a == term.b && (term.a as usize) < 2 * jacobian.rods.len();
        terms.sort_by_key(is_steady);
        let changing = terms.partition_point(|term| !is_steady(term));
        let mut steady = vec![0.0; ldl.values.len()];
        for term in &terms[changing..] {
            steady[term.slot as usize] += w[entry(term.a).particle as usize];
        }
        // A heavy mass makes pivots small too, but never by more than the ratio of the masses.
        let w_of = |e: u32| w[entry(e).particle as usize];
        let least_w = free.iter().map(|&e| w_of(e)).fold(f64::INFINITY, f64::min);
        let mut least_share = vec![LEAST_PIVOT; jacobian.rows()];
        for &e in &free {
            let share = &mut least_share[ldl.slot(entry(e).row, entry(e).row)];
            *share = share.min(LEAST_PIVOT * least_w / w_of(e)).max(ROUNDING);
        }
        let (diagonal, softened) =
            (vec![0.0; jacobian.rows()], Vec::with_capacity(jacobian.rows()));
        Ok(Self { ldl, terms, steady, changing, least_share, diagonal, softness: 1.0, softened })
    }

    /// Writes J W Jᵀ into the factor's place, and keeps its diagonal.
    fn assemble(&mut self, jacobian: &Jacobian, w: &[f64]) {
        let (values, entries) = (&mut self.ldl.values[..], &jacobian.entries[..]);
        values.copy_from_slice(&self.steady);
        for term in &self.terms[..self.changing] {
            let (a, b) = (&entries[term.a as usize], &entries[term.b as usize]);
            values[term.slot as usize] += w[a.particle as usize] * a.gradient.dot(&b.gradient);
        }
        self.diagonal.copy_from_slice(&values[..jacobian.rows()]);
    }

    /// Factors J W Jᵀ. A pivot that is too small is raised to the least, which turns its row into
    /// a very stiff spring. If the row only repeats others, that spring carries nothing. At a
    /// singular pose it keeps λ finite, and the force changes smoothly on the way in and out.
    pub fn factor(&mut self, jacobian: &Jacobian, w: &[f64]) {
        self.assemble(jacobian, w);
        let Self { ldl, least_share, diagonal, softness, softened, .. } = self;
        let (least_share, diagonal, softness) = (&least_share[..], &diagonal[..], *softness);
        softened.clear();
        ldl.factor(|j, pivot| {
            let least = softness * least_share[j] * diagonal[j];
            if pivot > least {
                return 1.0 / pivot;
            }
            softened.push((j, least - pivot));
            // A row that touches only pins is empty, and its λ is zero.
            if least > 1e-200 { 1.0 / least } else { 0.0 }
        });
        softened.iter_mut().for_each(|(row, _)| *row = ldl.order[*row] as usize);
    }

    /// Factors J W Jᵀ + ε I, where ε is `share` of the largest diagonal, and returns ε.
    pub fn factor_damped(&mut self, jacobian: &Jacobian, w: &[f64], share: f64) -> f64 {
        self.assemble(jacobian, w);
        let largest = self.diagonal.iter().copied().fold(1e-200, f64::max);
        self.ldl.factor(|_, pivot| 1.0 / (pivot.max(0.0) + share * largest));
        share * largest
    }

    /// Replaces b by the λ of A λ = b.
    pub fn solve(&mut self, b: &mut [f64]) {
        self.ldl.solve(b);
    }
}
