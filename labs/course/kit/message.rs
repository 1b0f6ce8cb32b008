//! Values as lines of words, to pass between `course` and the program that holds an exercise.

use crate::{Link, Mouse, Vec3, Wall, Wire, World};
use std::fmt::Write;
use std::str::SplitAsciiWhitespace;

/// A value that can be written as words and read back to the same bits.
pub trait Message: Sized {
    fn write(&self, line: &mut String);
    fn read(words: &mut SplitAsciiWhitespace) -> Option<Self>;
}

pub fn encode(message: &impl Message) -> String {
    let mut line = String::new();
    message.write(&mut line);
    line
}

pub fn decode<M: Message>(line: &str) -> Option<M> {
    let mut words = line.split_ascii_whitespace();
    M::read(&mut words).filter(|_| words.next().is_none())
}

/// What a step has changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stepped {
    pub x: Vec<Vec3>,
    pub v: Vec<Vec3>,
    /// The numbers of the springs that are cut.
    pub cut: Vec<usize>,
    pub lost: f64,
    pub input: f64,
    /// The check's `potential` after the step.
    pub potential: f64,
}

macro_rules! words {
    ($($Type:ty: $format:literal),+) => {$(
        impl Message for $Type {
            fn write(&self, line: &mut String) {
                let _ = write!(line, $format, self);
            }

            fn read(words: &mut SplitAsciiWhitespace) -> Option<Self> {
                words.next()?.parse().ok()
            }
        }
    )+};
}

// A string is one word: the name of a parameter.
words!(f64: "{:?} ", usize: "{} ", bool: "{} ", String: "{} ");

macro_rules! fields {
    ($($Type:ident { $($field:ident),+ })+) => {$(
        impl Message for $Type {
            fn write(&self, line: &mut String) {
                $(self.$field.write(line);)+
            }

            fn read(words: &mut SplitAsciiWhitespace) -> Option<Self> {
                Some(Self { $($field: Message::read(words)?),+ })
            }
        }
    )+};
}

fields! {
    Vec3 { x, y, z }
    Link { ends, rest, stiffness, damping, cut }
    Wall { point, normal, restitution }
    Wire { bead, point, tangent, curvature }
    Mouse { particle, target, stiffness, damping }
    Stepped { x, v, cut, lost, input, potential }
    World {
        time, dt, gravity, x, v, start, mass, w, drag, springs, rods, triangles, walls, wires,
        mouse, parameters, lost, input
    }
}

impl<M: Message> Message for Vec<M> {
    fn write(&self, line: &mut String) {
        self.len().write(line);
        self.iter().for_each(|item| item.write(line));
    }

    fn read(words: &mut SplitAsciiWhitespace) -> Option<Self> {
        (0..usize::read(words)?).map(|_| M::read(words)).collect()
    }
}

impl<const N: usize> Message for [usize; N] {
    fn write(&self, line: &mut String) {
        self.to_vec().write(line);
    }

    fn read(words: &mut SplitAsciiWhitespace) -> Option<Self> {
        Vec::read(words)?.try_into().ok()
    }
}

impl<M: Message + Copy> Message for Option<M> {
    fn write(&self, line: &mut String) {
        Vec::from_iter(*self).write(line);
    }

    fn read(words: &mut SplitAsciiWhitespace) -> Option<Self> {
        Some(Vec::read(words)?.pop())
    }
}

impl<A: Message, B: Message> Message for (A, B) {
    fn write(&self, line: &mut String) {
        self.0.write(line);
        self.1.write(line);
    }

    fn read(words: &mut SplitAsciiWhitespace) -> Option<Self> {
        Some((A::read(words)?, B::read(words)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_world_comes_back_to_the_same_bits_and_a_short_line_is_refused() {
        let world = World {
            dt: 1.0 / 60.0,
            x: vec![Vec3::new(0.1, -1e-300, f64::INFINITY)],
            springs: vec![Link { ends: [3, 4], cut: true, ..Link::default() }],
            mouse: Some(Mouse { particle: 7, ..Mouse::default() }),
            parameters: vec![("mu".into(), 0.3)],
            ..World::default()
        };
        let line = encode(&world);
        assert_eq!(decode::<World>(&line[..line.len() - 4]), None);
        assert_eq!(decode(&line), Some(world));
    }
}
