//! Formulas such as `1 - cos(u)`, with exact derivatives.
//!
//! The parser is our own because exmex, the usual crate for this, binds a sign tighter than a
//! power: it reads `exp(-u^2)` as `exp((-u)^2)`, which turns a hill into a valley.
//!
//! A formula is a list of steps, each of which uses the results of earlier ones. Its derivative
//! is the same list with the chain rule's steps added, so the cost grows by a fixed factor.

mod derivative;
mod parse;
mod steps;
mod tape;

pub(crate) use parse::{meaning_of, names_in};
pub(crate) use steps::{Algebra, Step, Term};
pub(crate) use tape::Tape;

use super::text::excerpt;
use crate::{Error, Result};

/// A function of some named variables.
#[derive(Clone, Debug)]
pub struct Formula {
    algebra: Algebra,
    term: Term,
    variables: usize,
    tape: Tape,
}

impl Formula {
    /// Reads `text`, in which the names in `variables` may appear.
    pub fn parse(text: &str, variables: &[&str]) -> Result<Formula> {
        let mut algebra = Algebra::default();
        let which = |name: &str| variables.iter().position(|&variable| variable == name);
        let term =
            algebra.parse(text, variables, &mut |name| Ok(which(name).map(Step::Variable)))?;
        Self::new(algebra, term, variables.len())
    }

    fn new(algebra: Algebra, term: Term, variables: usize) -> Result<Self> {
        Ok(Self { tape: Tape::new(&algebra, variables, &[term])?, algebra, term, variables })
    }

    /// The value for `values`, given in the order of the variables. Outside the formula's domain
    /// it is not finite, so the caller checks it.
    pub fn eval(&self, values: &[f64]) -> f64 {
        let given = values.iter().chain(std::iter::repeat(&f64::NAN));
        let fill =
            |all: &mut [f64]| all.iter_mut().zip(given).for_each(|(one, value)| *one = *value);
        self.tape.run(fill, |_, outputs| outputs[0])
    }

    /// The exact derivative with respect to the variable of that index.
    ///
    /// At the corner of `abs`, `min` or `max` it is the mean of the two slopes.
    pub fn derivative(&self, variable: usize) -> Result<Formula> {
        let mut algebra = self.algebra.clone();
        let term = algebra.derivative(self.term, variable);
        Self::new(algebra, term, self.variables)
    }
}

/// The value of a formula with no variables, such as `2*pi` or `1/60`. It is always finite.
pub fn constant(text: &str) -> Result<f64> {
    value(text, &[], &[])
}

/// The same, where these `names` have these `values`.
pub(crate) fn value(text: &str, names: &[&str], values: &[f64]) -> Result<f64> {
    let value = Formula::parse(text, names)?.eval(values);
    if value.is_finite() {
        return Ok(value);
    }
    Err(Error::new(
        format!("`{}` is not a finite number", excerpt(text)),
        "look for a division by zero, or the root or logarithm of a negative number",
    ))
}
