//! The steps that a formula is made of.

use std::collections::HashMap;

/// The result of a step, by that step's place in its [`Algebra`].
pub type Term = usize;

/// One operation. Its operands are earlier steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// The bits of an `f64`, so that steps can be hashed.
    Number(u64),
    Variable(usize),
    Unary(Function, Term),
    Binary(Operator, Term, Term),
}

impl Step {
    pub fn number(value: f64) -> Self {
        Self::Number(value.to_bits())
    }

    pub fn operands(self) -> impl Iterator<Item = Term> {
        let both = match self {
            Self::Unary(_, a) => [Some(a), None],
            Self::Binary(_, a, b) => [Some(a), Some(b)],
            _ => [None, None],
        };
        both.into_iter().flatten()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Negate,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Ln,
    Log10,
    Log2,
    Sqrt,
    Cbrt,
    Abs,
    Sign,
    Floor,
    Ceil,
}

impl Function {
    #[inline]
    pub fn apply(self, a: f64) -> f64 {
        match self {
            Self::Negate => -a,
            Self::Sin => a.sin(),
            Self::Cos => a.cos(),
            Self::Tan => a.tan(),
            Self::Asin => a.asin(),
            Self::Acos => a.acos(),
            Self::Atan => a.atan(),
            Self::Sinh => a.sinh(),
            Self::Cosh => a.cosh(),
            Self::Tanh => a.tanh(),
            Self::Exp => a.exp(),
            Self::Ln => a.ln(),
            Self::Log10 => a.log10(),
            Self::Log2 => a.log2(),
            Self::Sqrt => a.sqrt(),
            Self::Cbrt => a.cbrt(),
            Self::Abs => a.abs(),
            Self::Sign if a == 0.0 => 0.0,
            Self::Sign => a.signum(),
            Self::Floor => a.floor(),
            Self::Ceil => a.ceil(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Atan2,
    Min,
    Max,
    /// The product of two slopes in the chain rule, in which 0 × ∞ is 0. So √(x² + y²) has no slope
    /// at the origin, as a spring with its ends together has no force.
    Chain,
}

impl Operator {
    #[inline]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power if b == 2.0 => a * a,
            Self::Power => a.powf(b),
            Self::Atan2 => a.atan2(b),
            // `f64::min` would hide a NaN.
            Self::Min | Self::Max if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Chain if (a * b).is_nan() && (a == 0.0 || b == 0.0) => 0.0,
            Self::Chain => a * b,
        }
    }
}

/// A list of steps being built. Each distinct step is held once, and constants are worked out.
#[derive(Clone, Debug, Default)]
pub struct Algebra {
    steps: Vec<Step>,
    known: HashMap<Step, usize>,
}

impl Algebra {
    /// Adds a step and returns its index.
    pub fn push(&mut self, step: Step) -> usize {
        let value = match step {
            Step::Unary(function, a) => self.value(a).map(|a| function.apply(a)),
            Step::Binary(operator, a, b) => {
                self.value(a).zip(self.value(b)).map(|(a, b)| operator.apply(a, b))
            }
            _ => None,
        };
        let step = value.map_or(step, Step::number);
        *self.known.entry(step).or_insert_with(|| {
            self.steps.push(step);
            self.steps.len() - 1
        })
    }

    pub fn number(&mut self, value: f64) -> usize {
        self.push(Step::number(value))
    }

    /// The value of a step, if it is a constant.
    pub fn value(&self, index: usize) -> Option<f64> {
        match self.steps[index] {
            Step::Number(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    pub fn step(&self, term: Term) -> Step {
        self.steps[term]
    }

    /// The steps that lead to the `results`, in order.
    pub fn needed_by(&self, results: &[Term]) -> Vec<Term> {
        let mut is_needed = vec![false; self.steps.len()];
        results.iter().for_each(|&result| is_needed[result] = true);
        for (term, &step) in self.steps.iter().enumerate().rev() {
            if is_needed[term] {
                step.operands().for_each(|operand| is_needed[operand] = true);
            }
        }
        (0..self.steps.len()).filter(|&term| is_needed[term]).collect()
    }
}
