//! `[[force]]` and `[[potential]]`.

use super::reader::Reader;
use super::{Law, variable, vector};
use crate::Result;
use crate::input::formula::Term;
use crate::scene::{Item, key};
use physics::{Flow, Force, Mat3, State, Vec3};

/// f(x, v, m, t) on each of some particles.
pub(crate) struct Field {
    on: Vec<usize>,
    /// The particles that the formulas name. The first place is for the one that is pushed.
    named: Vec<usize>,
    force: Law,
    /// ∂f/∂x and ∂f/∂v for the particle that is pushed.
    slopes: Option<Law>,
    dissipates: bool,
}

impl Field {
    pub fn new(mut reader: Reader, item: &Item, on: Vec<usize>) -> Result<Self> {
        reader.particles.push(usize::MAX);
        let [x, y, z] = [key::force::X, key::force::Y, key::force::Z]
            .map(|axis| reader.read(axis.name, &item.read(axis)));
        let f = [x?, y?, z?];
        let slopes: Vec<Term> =
            (0..6).flat_map(|part| reader.slopes(f, variable(0, part))).collect();
        let (force, slopes) = (reader.law(&f)?, reader.law(&slopes).ok());
        Ok(Self {
            on,
            named: reader.particles,
            force,
            slopes,
            dissipates: item.read(key::force::DISSIPATES),
        })
    }

    /// Gives `read` each free particle that it acts on, with the outputs of `law` for that one.
    #[inline(always)]
    fn for_each(&self, law: &Law, state: State, mut read: impl FnMut(usize, &[f64])) {
        for &i in &self.on {
            let particle = |k: usize| {
                let i = if k == 0 { i } else { self.named[k] };
                [state.x[i], state.v[i]]
            };
            if !state.is_pinned(i) {
                law.at([state.time, state.mass[i]], particle, |outputs| read(i, outputs));
            }
        }
    }
}

impl Force for Field {
    /// Its power f·v is put in or, if it dissipates, lost.
    fn apply(&self, state: State, f: &mut [Vec3]) -> Flow {
        let mut power = 0.0;
        self.for_each(&self.force, state, |i, force| {
            add(&mut f[i], 1.0, force);
            power += force[0] * state.v[i].x + force[1] * state.v[i].y + force[2] * state.v[i].z;
        });
        if self.dissipates { Flow::lost(-power) } else { Flow::input(power) }
    }

    fn derivatives(&self, state: State, add: &mut dyn FnMut(usize, usize, Mat3, Mat3)) {
        let Some(slopes) = &self.slopes else { return };
        self.for_each(slopes, state, |i, all| {
            let minus = |nine: &[f64]| -Mat3::from_column_slice(nine).symmetric_part();
            add(i, i, minus(&all[..9]), minus(&all[9..]));
        });
    }
}

#[inline(always)]
fn add(f: &mut Vec3, sign: f64, three: &[f64]) {
    *f = Vec3::new(f.x + sign * three[0], f.y + sign * three[1], f.z + sign * three[2]);
}

/// U(q, t), with f = −∇U. If U changes with time, the power ∂U/∂t is put in.
pub(crate) struct Potential {
    named: Vec<usize>,
    energy: Law,
    /// U, ∂U/∂t and ∇U.
    gradient: Law,
    /// The second derivatives, which only make an implicit step faster. Many particles have too many.
    curvature: Option<Law>,
}

impl Potential {
    pub fn new(mut reader: Reader, item: &Item) -> Result<Self> {
        const FEW: usize = 4;
        let u = reader.read(key::potential::ENERGY.name, &item.need(key::potential::ENERGY)?)?;
        reader.need_particles()?;
        let slopes = reader.gradient(u);
        let (energy, gradient) = (reader.law(&[u])?, reader.law(&[&[u], &slopes[..]].concat())?);
        let curvature = (reader.particles.len() <= FEW).then(|| {
            let rows = slopes[1..].iter().flat_map(|&slope| reader.gradient(slope).split_off(1));
            let all: Vec<Term> = rows.collect();
            reader.law(&all).ok()
        });
        Ok(Self { named: reader.particles, energy, gradient, curvature: curvature.flatten() })
    }

    #[inline(always)]
    fn at<T>(&self, law: &Law, state: State, read: impl FnOnce(&[f64]) -> T) -> T {
        law.at([state.time, 0.0], |k| [state.x[self.named[k]], Vec3::new(0.0, 0.0, 0.0)], read)
    }
}

impl Force for Potential {
    fn apply(&self, state: State, f: &mut [Vec3]) -> Flow {
        self.at(&self.gradient, state, |all| {
            for (k, &i) in self.named.iter().enumerate() {
                add(&mut f[i], -1.0, &all[2 + 3 * k..]);
            }
            Flow::input(all[1])
        })
    }

    fn potential(&self, state: State) -> f64 {
        self.at(&self.energy, state, |all| all[0])
    }

    fn derivatives(&self, state: State, add: &mut dyn FnMut(usize, usize, Mat3, Mat3)) {
        let (Some(curvature), count) = (&self.curvature, self.named.len()) else { return };
        self.at(curvature, state, |all| {
            for (k, &i) in self.named.iter().enumerate() {
                for (l, &j) in self.named.iter().enumerate() {
                    let rows =
                        [0, 1, 2].map(|row| vector(all, (3 * k + row) * count + l).transpose());
                    add(i, j, Mat3::from_rows(&rows), Mat3::zeros());
                }
            }
        });
    }
}
