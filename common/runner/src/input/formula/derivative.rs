//! The chain rule, applied to each step of a formula in turn.

use super::steps::Function::{self, *};
use super::steps::Operator::{self, *};
use super::steps::{Algebra, Step, Term};
use std::f64::consts::{LN_2, LN_10};

impl Algebra {
    /// The rate of change of `term`, when each variable changes at the rate that `rate_of` gives.
    pub fn along(&mut self, term: Term, rate_of: impl Fn(usize) -> Step) -> Term {
        let mut rates = vec![self.number(0.0); term + 1];
        for f in self.needed_by(&[term]) {
            if let Step::Variable(which) = self.step(f) {
                rates[f] = self.push(rate_of(which));
            }
            for (operand, slope) in slopes(self, f) {
                let through = combine(self, slope, Chain, rates[operand]);
                rates[f] = combine(self, rates[f], Add, through);
            }
        }
        rates[term]
    }

    /// The derivative of `term` by one variable.
    pub fn derivative(&mut self, term: Term, variable: usize) -> Term {
        self.along(term, |which| Step::number(f64::from(which == variable)))
    }

    /// The derivatives of `term` by each of so many `variables`. It goes through the steps backwards,
    /// finding how much each one matters to the result, so all cost little more than one.
    pub fn gradient(&mut self, term: Term, variables: usize) -> Vec<Term> {
        let zero = self.number(0.0);
        let (mut by_step, mut by_variable) = (vec![zero; term + 1], vec![zero; variables]);
        by_step[term] = self.number(1.0);
        for f in self.needed_by(&[term]).into_iter().rev() {
            if let Step::Variable(which) = self.step(f) {
                by_variable[which] = by_step[f];
            }
            for (operand, slope) in slopes(self, f) {
                let through = combine(self, slope, Chain, by_step[f]);
                by_step[operand] = combine(self, by_step[operand], Add, through);
            }
        }
        by_variable
    }
}

/// Each operand a of the step f, with ∂f/∂a.
fn slopes(out: &mut Algebra, f: Term) -> Vec<(Term, Term)> {
    match out.step(f) {
        Step::Number(_) | Step::Variable(_) => Vec::new(),
        Step::Unary(function, a) => vec![(a, unary_slope(out, function, f, a))],
        Step::Binary(operator, a, b) => {
            let (by_a, by_b) = binary_slopes(out, operator, f, a, b);
            vec![(a, by_a), (b, by_b)]
        }
    }
}

/// `term` as a number times the rest.
fn factors(out: &Algebra, term: Term) -> (f64, Term) {
    match out.step(term) {
        Step::Binary(Multiply, k, rest) => out.value(k).map_or((1.0, term), |k| (k, rest)),
        _ => (1.0, term),
    }
}

/// k `term`.
fn times(out: &mut Algebra, k: f64, term: Term) -> Term {
    let (inner, rest) = factors(out, term);
    let k = out.number(if k == 0.0 { 0.0 } else { k * inner });
    match out.value(k) {
        Some(0.0) => out.number(0.0),
        Some(1.0) => rest,
        _ => out.push(Step::Binary(Multiply, k, rest)),
    }
}

/// `a operator b`, without the terms that are zero. Dropping them is more than a saving: the
/// slope of u² holds the term u² ln(u) · 0, which would be NaN for u ≤ 0.
///
/// Numbers are moved to the front, where they often cancel: (2 x)(½ y) is 1 (x y).
fn combine(out: &mut Algebra, a: usize, operator: Operator, b: usize) -> usize {
    let ((k, x), (l, y)) = (factors(out, a), factors(out, b));
    let (factor, step) = match (out.value(a), operator, out.value(b)) {
        (_, Multiply | Chain, Some(0.0)) => return b,
        (Some(k), Multiply | Chain, _) => return times(out, k, b),
        (_, Multiply | Chain, Some(l)) => return times(out, l, a),
        (_, Power, Some(0.0)) => return out.number(1.0),
        (Some(0.0), Add, _) => return b,
        (_, Add, Some(0.0)) | (_, Power, Some(1.0)) => return a,
        (_, Multiply | Chain, _) => (k * l, Step::Binary(operator, x, y)),
        (Some(k), Divide, None) => (k, Step::Binary(Divide, out.number(1.0), b)),
        (_, Add, _) if k == l => (k, Step::Binary(Add, x, y)),
        (_, Add, _) if k == -l => (k, Step::Binary(Subtract, x, y)),
        _ => (1.0, Step::Binary(operator, a, b)),
    };
    let rest = out.push(step);
    times(out, factor, rest)
}

/// df/da for f = function(a).
fn unary_slope(out: &mut Algebra, function: Function, f: usize, a: usize) -> usize {
    // k xⁿ
    let power = |out: &mut Algebra, k: f64, x: usize, n: f64| {
        let (k, size) = (out.number(k), out.number(n.abs()));
        let raised = combine(out, x, Power, size);
        combine(out, k, if n < 0.0 { Divide } else { Multiply }, raised)
    };
    // 1 + k x²
    let one_plus = |out: &mut Algebra, k: f64, x: usize| {
        let (one, square) = (out.number(1.0), power(out, k, x, 2.0));
        combine(out, one, Add, square)
    };
    // Every slope has the form k xⁿ.
    let (k, x, n) = match function {
        Negate => return out.number(-1.0),
        Sign | Floor | Ceil => return out.number(0.0),
        Sin => (1.0, out.push(Step::Unary(Cos, a)), 1.0),
        Cos => (-1.0, out.push(Step::Unary(Sin, a)), 1.0),
        Tan => (1.0, one_plus(out, 1.0, f), 1.0),
        Asin => (1.0, one_plus(out, -1.0, a), -0.5),
        Acos => (-1.0, one_plus(out, -1.0, a), -0.5),
        Atan => (1.0, one_plus(out, 1.0, a), -1.0),
        Sinh => (1.0, out.push(Step::Unary(Cosh, a)), 1.0),
        Cosh => (1.0, out.push(Step::Unary(Sinh, a)), 1.0),
        Tanh => (1.0, one_plus(out, -1.0, f), 1.0),
        Exp => (1.0, f, 1.0),
        Ln => (1.0, a, -1.0),
        Log10 => (1.0 / LN_10, a, -1.0),
        Log2 => (1.0 / LN_2, a, -1.0),
        Sqrt => (0.5, f, -1.0),
        Cbrt => (1.0 / 3.0, f, -2.0),
        Abs => (1.0, out.push(Step::Unary(Sign, a)), 1.0),
    };
    power(out, k, x, n)
}

/// (∂f/∂a, ∂f/∂b) for f = a operator b.
fn binary_slopes(
    out: &mut Algebra,
    operator: Operator,
    f: usize,
    a: usize,
    b: usize,
) -> (usize, usize) {
    let one = out.number(1.0);
    match operator {
        Add => (one, one),
        Subtract => (one, out.number(-1.0)),
        Multiply | Chain => (b, a),
        // 1/b and −f/b
        Divide => {
            let (minus_f, per_b) = (times(out, -1.0, f), combine(out, one, Divide, b));
            (per_b, combine(out, minus_f, Multiply, per_b))
        }
        // b aᵇ⁻¹ and f ln a
        Power => {
            let lowered = combine(out, b, Subtract, one);
            let raised = combine(out, a, Power, lowered);
            let ln_a = out.push(Step::Unary(Ln, a));
            (combine(out, b, Multiply, raised), combine(out, f, Multiply, ln_a))
        }
        // b/r² and −a/r², where r² = a² + b²
        Atan2 => {
            let (aa, bb) = (combine(out, a, Multiply, a), combine(out, b, Multiply, b));
            let rr = combine(out, aa, Add, bb);
            let (minus_a, per_rr) =
                (out.push(Step::Unary(Negate, a)), combine(out, one, Divide, rr));
            (combine(out, b, Chain, per_rr), combine(out, minus_a, Chain, per_rr))
        }
        // ½ ± ½ sign(a − b)
        Min | Max => {
            let half = out.number(0.5);
            let gap = combine(out, a, Subtract, b);
            let sign = out.push(Step::Unary(Sign, gap));
            let lean = combine(out, half, Multiply, sign);
            let a_above = combine(out, half, Add, lean);
            let a_below = combine(out, half, Subtract, lean);
            if operator == Max { (a_above, a_below) } else { (a_below, a_above) }
        }
    }
}
