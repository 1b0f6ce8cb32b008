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

use super::limits::FORMULA_STEPS;
use super::text::excerpt;
use crate::{Error, Result};
use steps::Step;

/// A function of some named variables.
#[derive(Clone, Debug)]
pub struct Formula {
    /// Never empty. The last step is the result.
    steps: Vec<Step>,
}

impl Formula {
    /// Reads `text`, in which the names in `variables` may appear.
    pub fn parse(text: &str, variables: &[&str]) -> Result<Formula> {
        Ok(Self { steps: parse::parse(text, variables)? })
    }

    /// The value for `values`, given in the order of the variables. Outside the formula's domain
    /// it is not finite, so the caller checks it.
    pub fn eval(&self, values: &[f64]) -> f64 {
        // The results live on the stack. A short formula should not pay to clear a long array.
        match self.steps.len() {
            0..=16 => self.eval_in::<16>(values),
            17..=128 => self.eval_in::<128>(values),
            129..=1024 => self.eval_in::<1024>(values),
            _ => self.eval_in::<FORMULA_STEPS>(values),
        }
    }

    #[inline(never)]
    fn eval_in<const ROOM: usize>(&self, values: &[f64]) -> f64 {
        let mut results = [0.0; ROOM];
        let mut last = 0.0;
        for (index, step) in self.steps.iter().enumerate() {
            last = match *step {
                Step::Number(bits) => f64::from_bits(bits),
                Step::Variable(which) => values.get(which).copied().unwrap_or(f64::NAN),
                Step::Unary(function, a) => function.apply(results[a]),
                Step::Binary(operator, a, b) => operator.apply(results[a], results[b]),
            };
            results[index] = last;
        }
        last
    }

    /// The exact derivative with respect to the variable of that index.
    ///
    /// At the corner of `abs`, `min` or `max` it is the mean of the two slopes.
    pub fn derivative(&self, variable: usize) -> Result<Formula> {
        let steps = derivative::differentiate(&self.steps, variable);
        if steps.len() > FORMULA_STEPS {
            return Err(Error::new(
                format!("the formula's derivative passes the limit of {FORMULA_STEPS} operations"),
                "simplify the formula, or give the shape as points",
            ));
        }
        Ok(Self { steps })
    }
}

/// The value of a formula with no variables, such as `2*pi` or `1/60`. It is always finite.
pub fn constant(text: &str) -> Result<f64> {
    let value = Formula::parse(text, &[])?.eval(&[]);
    if value.is_finite() {
        return Ok(value);
    }
    Err(Error::new(
        format!("`{}` is not a finite number", excerpt(text)),
        "look for a division by zero, or the root or logarithm of a negative number",
    ))
}
