//! The steps that a formula is made of.

use std::collections::HashMap;

/// One operation. Its operands are the indices of earlier steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// The bits of an `f64`, so that steps can be hashed.
    Number(u64),
    Variable(usize),
    Unary(Function, usize),
    Binary(Operator, usize, usize),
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
        }
    }
}

/// A list of steps being built. Each distinct step is held once, and constants are worked out.
#[derive(Default)]
pub struct Builder {
    steps: Vec<Step>,
    known: HashMap<Step, usize>,
}

impl Builder {
    /// Adds a step and returns its index.
    pub fn push(&mut self, step: Step) -> usize {
        let value = match step {
            Step::Unary(function, a) => self.value(a).map(|a| function.apply(a)),
            Step::Binary(operator, a, b) => {
                self.value(a).zip(self.value(b)).map(|(a, b)| operator.apply(a, b))
            }
            _ => None,
        };
        let step = value.map_or(step, |value| Step::Number(value.to_bits()));
        *self.known.entry(step).or_insert_with(|| {
            self.steps.push(step);
            self.steps.len() - 1
        })
    }

    pub fn number(&mut self, value: f64) -> usize {
        self.push(Step::Number(value.to_bits()))
    }

    /// The value of a step, if it is a constant.
    pub fn value(&self, index: usize) -> Option<f64> {
        match self.steps[index] {
            Step::Number(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// Only the steps that `result` needs, with `result` last.
    pub fn finish(self, result: usize) -> Vec<Step> {
        let mut needed = vec![false; result + 1];
        needed[result] = true;
        for index in (0..=result).rev() {
            match self.steps[index] {
                Step::Unary(_, a) if needed[index] => needed[a] = true,
                Step::Binary(_, a, b) if needed[index] => (needed[a], needed[b]) = (true, true),
                _ => {}
            }
        }
        let mut moved_to = vec![0; result + 1];
        let mut kept = Vec::new();
        for index in (0..=result).filter(|&index| needed[index]) {
            moved_to[index] = kept.len();
            kept.push(match self.steps[index] {
                Step::Unary(function, a) => Step::Unary(function, moved_to[a]),
                Step::Binary(operator, a, b) => Step::Binary(operator, moved_to[a], moved_to[b]),
                step => step,
            });
        }
        kept
    }
}
