//! From a formula's text to its steps, by recursive descent:
//!
//! ```text
//! sum     = product { ("+" | "-") product }
//! product = signed { ("*" | "/") signed }
//! signed  = ("+" | "-") signed | atom [ "^" signed ]
//! atom    = number | name | name "(" sum [ "," sum ] ")" | "(" sum ")"
//! name    = word | word [ "[" place "]" ] "." word
//! ```

use super::steps::Function::{self, *};
use super::steps::Operator::{self, *};
use super::steps::{Algebra, Step, Term};
use crate::input::limits::{FORMULA_DEPTH, FORMULA_LENGTH};
use crate::input::text::{excerpt, is_dash, nearest};
use crate::{Error, Result};
use std::f64::consts::{E, PI, TAU};

const CONSTANTS: [(&str, f64); 5] = [("pi", PI), ("π", PI), ("tau", TAU), ("τ", TAU), ("e", E)];

#[rustfmt::skip]
const OF_ONE: [(&str, Function); 23] = [
    ("sin", Sin), ("cos", Cos), ("tan", Tan), ("asin", Asin), ("acos", Acos), ("atan", Atan),
    ("arcsin", Asin), ("arccos", Acos), ("arctan", Atan), ("sinh", Sinh), ("cosh", Cosh),
    ("tanh", Tanh), ("exp", Exp), ("ln", Ln), ("log", Ln), ("log10", Log10), ("log2", Log2),
    ("sqrt", Sqrt), ("cbrt", Cbrt), ("abs", Abs), ("sign", Sign), ("floor", Floor), ("ceil", Ceil),
];

const OF_TWO: [(&str, Operator); 4] =
    [("atan2", Atan2), ("min", Min), ("max", Max), ("pow", Power)];

/// What a formula itself means by `name`, if anything.
pub fn meaning_of(name: &str) -> Option<&'static str> {
    let is_function =
        OF_ONE.iter().any(|one| one.0 == name) || OF_TWO.iter().any(|one| one.0 == name);
    let is_constant = CONSTANTS.iter().any(|one| one.0 == name);
    is_function.then_some("a function").or(is_constant.then_some("a constant"))
}

/// The names in `text`.
pub fn names_in(mut text: &str) -> impl Iterator<Item = &str> {
    let tokens = std::iter::from_fn(move || {
        let token = first_token(text);
        text = &text.trim_start()[token.len()..];
        Some(token).filter(|token| !token.is_empty())
    });
    tokens.filter(|token| starts_name(token))
}

/// Gives the step that a name stands for, or `None` if it is not one of the caller's own.
pub type Meaning<'a> = &'a mut dyn FnMut(&str) -> Result<Option<Step>>;

impl Algebra {
    /// Adds the formula `text`. Messages offer the `known` names.
    pub fn parse(&mut self, text: &str, known: &[&str], meaning: Meaning) -> Result<Term> {
        parse(self, text, known, meaning)
    }
}

fn parse(out: &mut Algebra, text: &str, variables: &[&str], meaning: Meaning) -> Result<Term> {
    if text.chars().count() > FORMULA_LENGTH {
        return Err(Error::new(
            format!("the formula is longer than the limit of {FORMULA_LENGTH} characters"),
            "shorten it, or give the shape as points",
        ));
    }
    // Each of these has one meaning, so a formula pasted from a handout is read as it stands.
    let plain = text.replace("**", "^").replace(['×', '·', '⋅'], "*").replace('÷', "/");
    let plain = plain.replace(is_dash, "-").replace('²', "^2").replace('³', "^3");
    let mut parser = Parser { rest: &plain, last: "", variables, meaning, out, depth: 0 };
    let result = parser.sum().and_then(|result| parser.expect("").map(|()| result));
    match result {
        Ok(result) => Ok(result),
        Err(fault) if text.trim().is_empty() => Err(Error::new("the formula is empty", fault.fix)),
        Err(fault) => {
            Err(Error::new(format!("in `{}`, {}", excerpt(text), fault.cause), fault.fix))
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    /// The token before `rest`.
    last: &'a str,
    variables: &'a [&'a str],
    meaning: Meaning<'a>,
    out: &'a mut Algebra,
    depth: usize,
}

fn starts_number(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit() || c == '.')
}

fn starts_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
}

/// The first number, name or symbol of `text`. It is empty at the end.
fn first_token(text: &str) -> &str {
    let text = text.trim_start();
    let run = |from: usize, within: fn(char) -> bool| {
        text[from..].find(|c| !within(c)).map_or(text.len(), |length| from + length)
    };
    let end = if starts_number(text) {
        let mantissa = run(0, |c| c.is_ascii_digit() || c == '.');
        match text.as_bytes()[mantissa..] {
            [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
                run(mantissa + 2, |c| c.is_ascii_digit())
            }
            _ => mantissa,
        }
    } else if starts_name(text) {
        // A part of a particle, such as a.x or cloth[3,4].vz, is one name.
        let in_word = |c: char| c.is_alphanumeric() && !"²³".contains(c) || c == '_';
        let word = run(0, in_word);
        let whose = match text[word..].starts_with('[') {
            true => run(word, |c| c.is_ascii_digit() || "[], ".contains(c)),
            false => word,
        };
        if text[whose..].strip_prefix('.').is_some_and(starts_name) {
            run(whose + 1, in_word)
        } else {
            word
        }
    } else {
        text.chars().next().map_or(0, char::len_utf8)
    };
    &text[..end]
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        first_token(self.rest)
    }

    fn take(&mut self) -> &'a str {
        self.last = self.peek();
        self.rest = &self.rest.trim_start()[self.last.len()..];
        self.last
    }

    fn take_if(&mut self, token: &str) -> bool {
        self.peek() == token && self.take() == token
    }

    fn sum(&mut self) -> Result<usize> {
        self.chain([("+", Add), ("-", Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<usize> {
        self.chain([("*", Multiply), ("/", Divide)], Self::signed)
    }

    /// Operands joined from left to right by operators of one rank.
    fn chain(
        &mut self,
        operators: [(&str, Operator); 2],
        operand: fn(&mut Self) -> Result<usize>,
    ) -> Result<usize> {
        let mut left = operand(self)?;
        while let Some(operator) = find(&operators, self.peek()) {
            self.take();
            let right = operand(self)?;
            left = self.out.push(Step::Binary(operator, left, right));
        }
        Ok(left)
    }

    fn signed(&mut self) -> Result<usize> {
        self.depth += 1;
        if self.depth > FORMULA_DEPTH + 1 {
            let cause = format!("the nesting is deeper than the limit of {FORMULA_DEPTH}");
            return Err(Error::new(cause, "use fewer brackets inside one another"));
        }
        let result = if self.take_if("+") {
            self.signed()?
        } else if self.take_if("-") {
            let inner = self.signed()?;
            self.out.push(Step::Unary(Negate, inner))
        } else {
            let base = self.atom()?;
            if self.take_if("^") {
                let exponent = self.signed()?;
                self.out.push(Step::Binary(Power, base, exponent))
            } else {
                base
            }
        };
        self.depth -= 1;
        Ok(result)
    }

    fn atom(&mut self) -> Result<usize> {
        match self.take() {
            "(" => {
                let inner = self.sum()?;
                self.expect(")").map(|()| inner)
            }
            token if starts_number(token) => match token.parse::<f64>() {
                Ok(value) if value.is_finite() => Ok(self.out.number(value)),
                _ => Err(Error::new(
                    format!("`{}` is not a finite number", excerpt(token)),
                    "write numbers like 0.5 or 1e-3",
                )),
            },
            token if starts_name(token) => self.name(token),
            "" => Err(Error::new("a value is missing at the end", "add a number or a name")),
            token => Err(misplaced(token)),
        }
    }

    fn name(&mut self, name: &str) -> Result<usize> {
        if let Some(step) = (self.meaning)(name)? {
            return Ok(self.out.push(step));
        }
        if let Some(value) = find(&CONSTANTS, name) {
            return Ok(self.out.number(value));
        }
        let step = match (find(&OF_ONE, name), find(&OF_TWO, name)) {
            (None, None) => return Err(self.unknown(name)),
            _ if !self.take_if("(") => {
                let variable = self.variables.first().unwrap_or(&"2");
                return Err(Error::new(
                    format!("`{name}` needs brackets straight after it"),
                    format!("write {name}({variable}), and its square as {name}({variable})^2"),
                ));
            }
            (Some(function), _) => Step::Unary(function, self.sum()?),
            (None, Some(operator)) => {
                let first = self.sum()?;
                if self.peek() == ")" {
                    let cause = format!("`{name}` takes two values");
                    return Err(Error::new(cause, format!("write {name}(a, b)")));
                }
                self.expect(",")?;
                Step::Binary(operator, first, self.sum()?)
            }
        };
        self.expect(")")?;
        Ok(self.out.push(step))
    }

    fn unknown(&self, name: &str) -> Error {
        let mut known = self.variables.to_vec();
        known.extend(CONSTANTS.map(|(name, _)| name));
        let values = known.len();
        known.extend(OF_ONE.map(|(name, _)| name));
        known.extend(OF_TWO.map(|(name, _)| name));
        let called = self.peek() == "(";
        let candidates = if called { &known[values..] } else { &known[..] };
        let fix = match (nearest(name, candidates), self.variables) {
            (Some(right), _) => format!("did you mean `{right}`?"),
            (None, _) if called => format!("the functions are {}", candidates.join(", ")),
            (None, []) => "write a number without units, or a formula such as 2*pi".to_owned(),
            (None, _) if !self.variables.iter().any(|one| ["t", "u", "x"].contains(one)) => {
                "write a number without units, or give the name a value under [parameters]".into()
            }
            (None, variables) => format!(
                "write the formula in {}, or give the name a value under [parameters]",
                variables.join(", ")
            ),
        };
        Error::new(format!("the name `{}` is unknown", excerpt(name)), fix)
    }

    /// Takes the token that must follow a complete value, or says why it is not there.
    fn expect(&mut self, wanted: &str) -> Result<()> {
        let (last, found) = (self.last, self.take());
        let is_value = self.variables.contains(&found)
            || starts_name(found) && found.contains('.')
            || find(&CONSTANTS, found).is_some()
            || find(&OF_ONE, found).is_some()
            || find(&OF_TWO, found).is_some();
        Err(match found {
            _ if found == wanted => return Ok(()),
            "" => Error::new("a bracket is never closed", "add the missing )"),
            ")" => Error::new("a bracket is closed but never opened", "remove the ) or add a ("),
            "," if starts_number(last) && starts_number(self.rest) => {
                let fix = format!("write {}.{}", excerpt(last), excerpt(self.peek()));
                Error::new("a number has a decimal comma", fix)
            }
            _ if is_value || found == "(" || starts_number(found) => {
                let (last, found) = (excerpt(last), excerpt(found));
                let cause = format!("nothing joins `{last}` and `{found}`");
                Error::new(cause, format!("for a product, write {last}*{found}"))
            }
            _ if starts_name(found) => self.unknown(found),
            _ => misplaced(found),
        })
    }
}

fn misplaced(token: &str) -> Error {
    let fix = match token {
        "=" => "write a formula with no = in it; for a constraint a = b, write a - b",
        "<" | ">" | "≤" | "≥" => {
            "for a constraint a ≥ b, write a - b, and add one_sided = true; to switch a force on at t = 1, multiply it by (1 + sign(t - 1))/2"
        }
        "|" => "write an absolute value as abs(u)",
        "√" => "write a root as sqrt(u)",
        "[" | "]" | "{" | "}" => "use round brackets",
        _ => "join numbers and names with + - * / ^ and round brackets",
    };
    Error::new(format!("`{token}` is out of place"), fix)
}
