//! The tools of a check: random inputs, and comparisons that name the likely mistake.

use crate::Vec3;
use std::fmt::Debug;

/// A pass, or the likely mistake in words.
pub type Outcome = Result<(), String>;

/// One thing that a correct solution does, and the function that tries it. A part is tried many
/// times, with new random inputs each time, and earns an equal share of the points.
pub type Part = (&'static str, fn(&mut Trial) -> Outcome);

/// Random numbers that are the same on every machine (SplitMix64).
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// The sequence that belongs to `seed`.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A number from `low` up to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        low + (high - low) * ((bits >> 11) as f64 / (1_u64 << 53) as f64)
    }
}

/// A number or a vector.
pub trait Quantity: Copy + Debug {
    /// Whether it has a direction.
    const IS_VECTOR: bool = false;
    /// How far it is from `other`.
    fn distance(self, other: Self) -> f64;
    /// How far it is from zero.
    fn size(self) -> f64;
}

impl Quantity for f64 {
    fn distance(self, other: f64) -> f64 {
        (self - other).abs()
    }

    fn size(self) -> f64 {
        self.abs()
    }
}

impl Quantity for Vec3 {
    const IS_VECTOR: bool = true;

    fn distance(self, other: Vec3) -> f64 {
        (self - other).norm()
    }

    fn size(self) -> f64 {
        self.norm()
    }
}

/// One try of one part.
#[derive(Debug)]
pub struct Trial {
    random: Random,
    tolerance: f64,
    pub(crate) inputs: String,
}

impl Trial {
    pub(crate) fn new(seed: u64, tolerance: f64) -> Self {
        Self { random: Random::new(seed), tolerance, inputs: String::new() }
    }

    /// A number from `low` up to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.random.between(low, high)
    }

    /// −1 or 1.
    pub fn sign(&mut self) -> f64 {
        self.between(-1.0, 1.0).signum()
    }

    /// A mass, radius or the like that is far enough from 1 to be missed if it is left out.
    pub fn factor(&mut self) -> f64 {
        self.between(1.3, 3.0).powf(self.sign())
    }

    /// A unit vector.
    pub fn direction(&mut self) -> Vec3 {
        let (z, angle) = (self.between(-1.0, 1.0), self.between(0.0, std::f64::consts::TAU));
        let across = (1.0 - z * z).sqrt();
        Vec3::new(across * angle.cos(), across * angle.sin(), z)
    }

    /// A vector whose length is a [`factor`](Self::factor).
    pub fn vector(&mut self) -> Vec3 {
        self.factor() * self.direction()
    }

    /// Three unit vectors at right angles, right-handed.
    pub fn frame(&mut self) -> [Vec3; 3] {
        let first = self.direction();
        let second = first.cross(&self.direction()).normalize();
        [first, second, first.cross(&second)]
    }

    /// Notes the inputs, to be shown if the part fails. [`given!`](crate::given) calls this.
    pub fn note(&mut self, inputs: &[(&str, &dyn Debug)]) {
        let shown = inputs.iter().map(|(name, value)| format!("{name} = {value:.4?}"));
        self.inputs = shown.collect::<Vec<_>>().join(", ");
    }

    /// Whether `found` is within the exercise's tolerance of `wanted`. The tolerance is relative,
    /// or absolute where `wanted` is smaller than 1. NaN is close to nothing.
    pub fn close<Q: Quantity>(&self, found: Q, wanted: Q) -> bool {
        found.distance(wanted) <= self.tolerance * wanted.size().max(1.0)
    }

    /// The slips that any formula can have. found = k wanted, if both their sizes and their
    /// distance are as that would make them.
    fn slip<Q: Quantity>(&self, found: Q, wanted: Q) -> Option<&'static str> {
        let times = |k: f64| {
            self.close(found.size() / wanted.size(), k.abs())
                && self.close(found.distance(wanted) / wanted.size(), (k - 1.0).abs())
        };
        let slips = [
            (-1.0, "a sign is flipped"),
            (2.0, "this is twice too large: look for a factor of 2"),
            (0.5, "this is half as large as it should be: look for a factor of 2"),
            (0.0, "a term is missing"),
        ];
        let any_factor = (
            found.size() / wanted.size(),
            "the direction is right, and the size is not: check the units of each factor",
        );
        let mut slips = slips.into_iter().chain(Q::IS_VECTOR.then_some(any_factor));
        slips.find(|slip| times(slip.0)).map(|slip| slip.1)
    }

    /// Passes if `found` is close to `wanted`. If it is close to one of the `mistakes` instead,
    /// names that one. `what` says what the quantity is, as in "the force on a".
    pub fn expect<Q: Quantity>(
        &self,
        what: &str,
        found: Q,
        wanted: Q,
        mistakes: &[(Q, &str)],
    ) -> Outcome {
        if self.close(found, wanted) {
            return Ok(());
        }
        let likely = if found.size().is_finite() {
            let known = mistakes.iter().find(|(value, _)| self.close(found, *value));
            known.map(|mistake| mistake.1).or(self.slip(found, wanted))
        } else {
            Some("NaN or infinity: look for a division by zero, or a zero vector being normalized")
        };
        let digits = (1.0 - found.distance(wanted).log10()).ceil().clamp(4.0, 15.0) as usize;
        let digits = digits.max(4);
        let facts = format!("{what} is {found:.digits$?}, and should be {wanted:.digits$?}");
        Err(likely.map_or_else(|| facts.clone(), |likely| format!("{likely}\n{facts}")))
    }
}

/// Notes these variables as the inputs of a trial: `given!(trial, x, v, mass)`.
#[macro_export]
macro_rules! given {
    ($trial:expr, $($name:ident),+) => {
        $trial.note(&[$((stringify!($name), &$name)),+])
    };
}

/// Passes if `holds`, and otherwise names the `mistake`.
pub fn require(holds: bool, mistake: &str) -> Outcome {
    if holds { Ok(()) } else { Err(mistake.into()) }
}

/// The first and second derivatives of `f` at zero, by five-point differences.
pub fn derivatives(f: &dyn Fn(f64) -> f64) -> (f64, f64) {
    const H: f64 = 2e-4;
    let [a, b, c, d, e] = [-2.0, -1.0, 0.0, 1.0, 2.0].map(|k| f(k * H));
    let first = (a - e + 8.0 * (d - b)) / (12.0 * H);
    (first, (16.0 * (b + d) - (a + e) - 30.0 * c) / (12.0 * H * H))
}

/// ∇f at `x`, by finite differences.
pub fn gradient(x: Vec3, f: &dyn Fn(Vec3) -> f64) -> Vec3 {
    let along = |axis| derivatives(&|h| f(x + Vec3::ith(axis, h))).0;
    Vec3::new(along(0), along(1), along(2))
}
