//! Formulas made ready to run: a short program that works out several terms at once.

use super::steps::Function::{self, Sqrt};
use super::steps::Operator::{self, *};
use super::steps::{Algebra, Step, Term};
use crate::input::limits::FORMULA_STEPS;
use crate::{Error, Result};
use std::cell::RefCell;
use std::collections::HashSet;

thread_local! {
    /// Room for the results of the steps, kept so that running a tape allocates nothing.
    static ROOM: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

/// The commonest operations stand apart, so that each takes only one jump.
#[derive(Clone, Copy, Debug)]
enum Code {
    Add,
    Subtract,
    Multiply,
    Divide,
    Chain,
    /// a b + c, where nothing else needs the product.
    MultiplyAdd,
    ChainAdd,
    Sqrt,
    Unary(Function),
    Binary(Operator),
}

/// Its room holds the variables, then the constants, then the result of each operation in turn,
/// and last the outputs.
#[derive(Clone, Debug)]
pub struct Tape {
    variables: usize,
    constants: Vec<f64>,
    /// Each with the places of its operands.
    operations: Vec<(Code, [u32; 3])>,
    outputs: Vec<u32>,
    /// One less than a power of two that is room enough. A place `& mask` needs no check of its bounds.
    mask: usize,
}

impl Tape {
    /// Works out the `outputs` from so many `variables`, and nothing that they do not need.
    pub fn new(algebra: &Algebra, variables: usize, outputs: &[Term]) -> Result<Self> {
        let needed = algebra.needed_by(outputs);
        if needed.len() > FORMULA_STEPS {
            let cause =
                format!("the formula's derivative passes the limit of {FORMULA_STEPS} operations");
            return Err(Error::new(cause, "simplify the formula, or split it into several"));
        }
        let mut place = vec![0; needed.last().map_or(0, |last| last + 1)];
        let (mut constants, mut operations) = (Vec::new(), Vec::new());
        for &term in &needed {
            if let Some(value) = algebra.value(term) {
                place[term] = (variables + constants.len()) as u32;
                constants.push(value);
            }
        }
        let mut uses = vec![0; place.len()];
        let operands = needed.iter().flat_map(|&term| algebra.step(term).operands());
        operands.chain(outputs.iter().copied()).for_each(|term| uses[term] += 1);
        // If this is a sum, and its second part a product that it can work out in passing.
        let fused = |term: Term| {
            let Step::Binary(Add, c, product) = algebra.step(term) else { return None };
            let (code, a, b) = match algebra.step(product) {
                Step::Binary(Multiply, a, b) => (Code::MultiplyAdd, a, b),
                Step::Binary(Power, a, b) if algebra.value(b) == Some(2.0) => {
                    (Code::MultiplyAdd, a, a)
                }
                Step::Binary(Chain, a, b) => (Code::ChainAdd, a, b),
                _ => return None,
            };
            (uses[product] == 1).then_some((product, code, [a, b, c]))
        };
        let in_passing: HashSet<Term> =
            needed.iter().filter_map(|&term| Some(fused(term)?.0)).collect();
        for &term in needed.iter().filter(|term| !in_passing.contains(term)) {
            let (code, a, b) = match algebra.step(term) {
                Step::Number(_) => continue,
                Step::Variable(which) => {
                    place[term] = which as u32;
                    continue;
                }
                Step::Unary(Sqrt, a) => (Code::Sqrt, a, a),
                Step::Unary(function, a) => (Code::Unary(function), a, a),
                Step::Binary(Add, a, b) => (Code::Add, a, b),
                Step::Binary(Subtract, a, b) => (Code::Subtract, a, b),
                Step::Binary(Multiply, a, b) => (Code::Multiply, a, b),
                Step::Binary(Divide, a, b) => (Code::Divide, a, b),
                Step::Binary(Chain, a, b) => (Code::Chain, a, b),
                Step::Binary(Power, a, b) if algebra.value(b) == Some(2.0) => {
                    (Code::Multiply, a, a)
                }
                Step::Binary(operator, a, b) => (Code::Binary(operator), a, b),
            };
            place[term] = (variables + constants.len() + operations.len()) as u32;
            let (code, operands) = fused(term).map_or((code, [a, b, b]), |sum| (sum.1, sum.2));
            operations.push((code, operands.map(|operand| place[operand])));
        }
        let size = variables + constants.len() + operations.len() + outputs.len();
        let outputs = outputs.iter().map(|&term| place[term]).collect();
        Ok(Self { variables, constants, operations, outputs, mask: size.next_power_of_two() - 1 })
    }

    /// `fill` sets the variables. `read` is given those and the outputs. Neither may run a tape.
    #[inline(always)]
    pub fn run<T>(
        &self,
        fill: impl FnOnce(&mut [f64]),
        read: impl FnOnce(&[f64], &[f64]) -> T,
    ) -> T {
        ROOM.with_borrow_mut(|room| {
            let end = self.variables + self.constants.len() + self.operations.len();
            if room.len() <= self.mask {
                room.resize(self.mask + 1, 0.0);
            }
            fill(&mut room[..self.variables]);
            self.work_out(room);
            read(&room[..self.variables], &room[end..end + self.outputs.len()])
        })
    }

    fn work_out(&self, room: &mut [f64]) {
        let (mut next, mask) = (self.variables, self.mask);
        let room = &mut room[..=mask];
        for &constant in &self.constants {
            room[next & mask] = constant;
            next += 1;
        }
        for &(code, [a, b, c]) in &self.operations {
            let (a, b) = (room[a as usize & mask], room[b as usize & mask]);
            room[next & mask] = match code {
                Code::Add => a + b,
                Code::Subtract => a - b,
                Code::Multiply => a * b,
                Code::Divide => a / b,
                Code::Chain => Chain.apply(a, b),
                Code::MultiplyAdd => a * b + room[c as usize & mask],
                Code::ChainAdd => Chain.apply(a, b) + room[c as usize & mask],
                Code::Sqrt => a.sqrt(),
                Code::Unary(function) => function.apply(a),
                Code::Binary(operator) => operator.apply(a, b),
            };
            next += 1;
        }
        for &output in &self.outputs {
            room[next & mask] = room[output as usize & mask];
            next += 1;
        }
    }
}
