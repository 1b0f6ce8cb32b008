//! The chain rule, applied to each step of a formula in turn.

use super::steps::Function::{self, *};
use super::steps::Operator::{self, *};
use super::steps::{Builder, Step};
use std::f64::consts::{LN_2, LN_10};

/// The steps of the derivative of `steps` with respect to one variable.
pub fn differentiate(steps: &[Step], variable: usize) -> Vec<Step> {
    // The steps are distinct and already folded, so each keeps its index in the builder.
    let mut out = Builder::default();
    for &step in steps {
        out.push(step);
    }
    let mut slopes: Vec<usize> = Vec::with_capacity(steps.len());
    for (f, &step) in steps.iter().enumerate() {
        let slope = match step {
            Step::Variable(which) if which == variable => out.number(1.0),
            Step::Variable(_) | Step::Number(_) => out.number(0.0),
            Step::Unary(function, a) => {
                let outer = unary_slope(&mut out, function, f, a);
                combine(&mut out, outer, Multiply, slopes[a])
            }
            Step::Binary(operator, a, b) => {
                let (by_a, by_b) = binary_slopes(&mut out, operator, f, a, b);
                let through_a = combine(&mut out, by_a, Multiply, slopes[a]);
                let through_b = combine(&mut out, by_b, Multiply, slopes[b]);
                combine(&mut out, through_a, Add, through_b)
            }
        };
        slopes.push(slope);
    }
    out.finish(slopes[steps.len() - 1])
}

/// `a operator b`, without the terms that are zero. Dropping them is more than a saving: the
/// slope of u² holds the term u² ln(u) · 0, which would be NaN for u ≤ 0.
fn combine(out: &mut Builder, a: usize, operator: Operator, b: usize) -> usize {
    match (out.value(a), operator, out.value(b)) {
        (Some(0.0), Multiply, _) | (_, Multiply, Some(0.0)) => out.number(0.0),
        (_, Power, Some(0.0)) => out.number(1.0),
        (Some(0.0), Add, _) | (Some(1.0), Multiply, _) => b,
        (_, Add, Some(0.0)) | (_, Multiply | Power, Some(1.0)) => a,
        _ => out.push(Step::Binary(operator, a, b)),
    }
}

/// df/da for f = function(a).
fn unary_slope(out: &mut Builder, function: Function, f: usize, a: usize) -> usize {
    // k xⁿ
    let power = |out: &mut Builder, k: f64, x: usize, n: f64| {
        let (k, n) = (out.number(k), out.number(n));
        let raised = combine(out, x, Power, n);
        combine(out, k, Multiply, raised)
    };
    // 1 + k x²
    let one_plus = |out: &mut Builder, k: f64, x: usize| {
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
    out: &mut Builder,
    operator: Operator,
    f: usize,
    a: usize,
    b: usize,
) -> (usize, usize) {
    let one = out.number(1.0);
    match operator {
        Add => (one, one),
        Subtract => (one, out.number(-1.0)),
        Multiply => (b, a),
        // 1/b and −f/b
        Divide => {
            let minus_f = out.push(Step::Unary(Negate, f));
            (combine(out, one, Divide, b), combine(out, minus_f, Divide, b))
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
            let minus_a = out.push(Step::Unary(Negate, a));
            (combine(out, b, Divide, rr), combine(out, minus_a, Divide, rr))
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
