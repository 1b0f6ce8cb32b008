//! Formulas made ready to run: a short program that works out several terms at once.

use super::steps::Function::{self, Sqrt};
use super::steps::Operator::{self, *};
use super::steps::{Algebra, Step, Term};
use crate::input::limits::FORMULA_STEPS;
use crate::{Error, Result};
use std::cell::RefCell;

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
    operations: Vec<(Code, u32, u32)>,
    outputs: Vec<u32>,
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
        for &term in &needed {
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
            operations.push((code, place[a], place[b]));
        }
        let outputs = outputs.iter().map(|&term| place[term]).collect();
        Ok(Self { variables, constants, operations, outputs })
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
            if room.len() < end + self.outputs.len() {
                room.resize(end + self.outputs.len(), 0.0);
            }
            fill(&mut room[..self.variables]);
            self.work_out(room);
            read(&room[..self.variables], &room[end..end + self.outputs.len()])
        })
    }

    fn work_out(&self, room: &mut [f64]) {
        let mut next = self.variables;
        for &constant in &self.constants {
            room[next] = constant;
            next += 1;
        }
        for &(code, a, b) in &self.operations {
            let (a, b) = (room[a as usize], room[b as usize]);
            room[next] = match code {
                Code::Add => a + b,
                Code::Subtract => a - b,
                Code::Multiply => a * b,
                Code::Divide => a / b,
                Code::Chain => Chain.apply(a, b),
                Code::Sqrt => a.sqrt(),
                Code::Unary(function) => function.apply(a),
                Code::Binary(operator) => operator.apply(a, b),
            };
            next += 1;
        }
        for &output in &self.outputs {
            room[next] = room[output as usize];
            next += 1;
        }
    }
}
