//! One contact. It acts on u = H y, a weighted sum over up to four particles:
//!
//! | Contact | u |
//! |---|---|
//! | A particle on an obstacle or an end stop | y |
//! | Two balls | y_a − y_b |
//! | The point a share s along a link | (1 − s) y_a + s y_b |
//! | A one-sided constraint on several particles | (J y, 0, 0), with the normal (1, 0, 0) |
//!
//! H is to a contact what J is to a hard constraint: a push p changes y by W Hᵀ p.

use super::Material;
use super::law::Goal;
use crate::constraint::Local;
use crate::{Flow, Mat3, System, Vec3};

/// Two surfaces this near to each other have met, m.
pub(crate) const TOUCHING: f64 = 1e-10;

/// The most particles in one contact.
pub(crate) const MOST_SHARED: usize = 4;

/// What is touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Surface {
    /// The wire of a bead, by number, at its end stop 0 or 1.
    Stop(u32, u32),
    /// An obstacle, by number, and which of its edges or corners if a link or a face is on one.
    Obstacle(u32, u32),
    /// Another ball.
    Ball,
    /// A one-sided constraint, by number.
    OneSided(u32),
}

/// The weights of H, and the particles that they belong to. Unused places repeat the first
/// particle, with no weight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shares {
    pub particles: [u32; MOST_SHARED],
    pub weights: [f64; MOST_SHARED],
    count: usize,
    /// The unit vector along which each particle counts, if they do not count alike in all.
    directions: Option<[Vec3; MOST_SHARED]>,
}

impl Shares {
    #[inline]
    pub fn new<const N: usize>(particles: [usize; N], weights: [f64; N]) -> Self {
        Self::from_iter(particles.into_iter().zip(weights))
    }

    #[inline(always)]
    fn from_iter(each: impl Iterator<Item = (usize, f64)> + Clone) -> Self {
        let particles = [each.clone().next().map_or(0, |first| first.0 as u32); MOST_SHARED];
        let mut all = Self { particles, weights: [0.0; MOST_SHARED], count: 0, directions: None };
        for (k, (i, weight)) in each.enumerate() {
            (all.particles[k], all.weights[k], all.count) = (i as u32, weight, k + 1);
        }
        all
    }

    /// The shares and the normal for which n·u = J y, where J has these `gradients`.
    pub fn along(particles: &[usize], gradients: Local) -> (Self, Vec3) {
        let all = Self::from_iter(particles.iter().copied().zip(gradients.iter().map(Vec3::norm)));
        let directions =
            std::array::from_fn(|k| gradients[k].try_normalize(0.0).unwrap_or_default());
        match particles {
            [_] => (all, directions[0]),
            _ => (Self { directions: Some(directions), ..all }, Vec3::x()),
        }
    }

    /// The same for the free particles alone, each by its `place` in another list.
    #[inline]
    pub fn of_free(&self, w: &[f64], place: &[usize]) -> Self {
        let free = (0..self.count).filter(|&k| w[self.particles[k] as usize] > 0.0);
        let placed = |k: usize| (place[self.particles[k] as usize], self.weights[k]);
        let directions = self.directions.map(|mut all| {
            free.clone().enumerate().for_each(|(to, from)| all[to] = all[from]);
            all
        });
        Self { directions, ..Self::from_iter(free.map(placed)) }
    }

    /// Each particle and its weight.
    #[inline]
    pub fn each(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        (0..self.count).map(|k| (self.particles[k] as usize, self.weights[k]))
    }

    /// H y.
    #[inline]
    pub fn of(&self, y: &[Vec3]) -> Vec3 {
        let Some(directions) = &self.directions else {
            return self.each().map(|(i, weight)| weight * y[i]).sum();
        };
        let terms = self.each().zip(directions).map(|((i, weight), d)| weight * d.dot(&y[i]));
        Vec3::x() * terms.sum::<f64>()
    }

    /// Hᵀ push: each particle, and its part of the push.
    #[inline]
    pub fn spread(&self, push: Vec3) -> impl Iterator<Item = (usize, Vec3)> {
        let turned = move |k: usize| self.directions.as_ref().map_or(push, |all| push.x * all[k]);
        self.each().enumerate().map(move |(k, (i, weight))| (i, weight * turned(k)))
    }

    /// Visits Hᵀ S H, block by block, each with its two particles.
    #[inline]
    pub fn for_each_block(&self, s: Mat3, mut visit: impl FnMut(usize, usize, Mat3)) {
        for (k, (a, h_a)) in self.each().enumerate() {
            for (l, (b, h_b)) in self.each().enumerate() {
                let turned = |all: &[Vec3; MOST_SHARED]| s[0] * all[k] * all[l].transpose();
                visit(a, b, h_a * h_b * self.directions.as_ref().map_or(s, turned));
            }
        }
    }

    /// The mass that the contact feels, 1/(H W Hᵀ).
    #[inline]
    pub fn mass(&self, w: &[f64]) -> f64 {
        1.0 / self.each().map(|(i, weight)| weight * weight * w[i]).sum::<f64>()
    }

    /// y += W Hᵀ push.
    #[inline]
    pub fn apply(&self, push: Vec3, w: &[f64], y: &mut [Vec3]) {
        self.spread(push).for_each(|(i, part)| y[i] += w[i] * part);
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub shares: Shares,
    pub surface: Surface,
    /// The distance to the surface, negative inside, m.
    pub gap: f64,
    pub normal: Vec3,
    /// The obstacle's own velocity, m/s.
    pub velocity: Vec3,
    pub material: Material,
    /// Whether a push here may be passed on, through a joint or from ball to ball.
    pub joined: bool,
    /// The velocity relative to the surface before the step or the impact, m/s: the part along the
    /// normal, negative when it approaches, and the part along the surface.
    pub across: f64,
    pub along: Vec3,
    /// What a solve is asked for,
    pub goal: Goal,
    /// and what it found: a force if y is an acceleration, and an impulse if y is a velocity.
    pub push: Vec3,
    /// Whether the goal could not be met, and had to be lowered.
    pub gave_way: bool,
    /// Contacts that were solved together have the same number here.
    pub island: usize,
}

impl Contact {
    #[inline]
    pub fn new(
        shares: Shares,
        surface: Surface,
        (gap, normal): (f64, Vec3),
        velocity: Vec3,
        material: Material,
    ) -> Self {
        Self {
            shares,
            surface,
            gap,
            normal,
            velocity,
            material,
            joined: false,
            across: 0.0,
            along: Vec3::zeros(),
            goal: Goal::default(),
            push: Vec3::zeros(),
            gave_way: false,
            island: 0,
        }
    }

    /// Its first particle.
    #[inline]
    pub fn particle(&self) -> usize {
        self.shares.particles[0] as usize
    }

    /// Whether that is its only particle.
    #[inline]
    pub fn is_single(&self) -> bool {
        self.shares.count == 1
    }

    /// Which contact it is. Lists are sorted by this: those of single particles come last, particle
    /// by particle.
    #[inline]
    pub fn key(&self) -> (bool, [u32; MOST_SHARED], Surface) {
        (self.is_single(), self.shares.particles, self.surface)
    }

    /// Notes that the velocities are `v` before the contact acts.
    #[inline]
    pub fn set_before(&mut self, v: &[Vec3]) {
        let relative = self.shares.of(v) - self.velocity;
        self.across = self.normal.dot(&relative);
        self.along = relative - self.across * self.normal;
    }

    /// Whether it skids over a sticky surface faster than `speed`. Stopping that is an impact.
    #[inline]
    pub fn skids_on_glue(&self, speed: f64) -> bool {
        self.material.sticky.is_some() && self.along.norm() > speed
    }

    /// Whether it creeps on glue, though slower than `speed`. Through a rod it may be the short end
    /// of a lever, so stopping it is an impact too.
    #[inline]
    pub fn creeps_on_glue(&self, speed: f64) -> bool {
        let moves = || self.across.abs().max(self.along.norm()) > 1e-3 * speed;
        self.material.sticky.is_some() && self.joined && moves()
    }

    /// How far `y` is from the goal: along the normal, and along the surface.
    #[inline]
    pub fn shortfall(&self, y: &[Vec3]) -> (f64, Vec3) {
        let u = self.shares.of(y);
        (self.goal.least - self.normal.dot(&u), self.goal.stuck - u)
    }

    /// Obeys the law as if nothing else acted, and adds the push to `y`.
    #[inline]
    pub fn obey(&mut self, w: &[f64], y: &mut [Vec3]) {
        let (m, (short, slip)) = (self.shares.mass(w), self.shortfall(y));
        self.goal.grip = self.goal.grip.filter(|&grip| -m * short <= grip);
        let n = self.goal.normal_push(m * short);
        self.push = n * self.normal + self.goal.friction_push(self.normal, n, m * slip);
        self.shares.apply(self.push, w, y);
    }

    /// Takes its push back out of `y`.
    #[inline]
    pub fn take_back(&mut self, w: &[f64], y: &mut [Vec3]) {
        self.shares.apply(-std::mem::take(&mut self.push), w, y);
    }

    /// The work of an `impulse` that leaves the velocities at `v`: the impulse times the mean of
    /// the velocities before and after. Head on, the loss is ½ m (1 − e²) v².
    #[inline]
    pub fn work(&self, impulse: Vec3, v: &[Vec3]) -> Flow {
        let before = self.across * self.normal + self.along;
        let mean = (before + self.shares.of(v) - self.velocity) / 2.0;
        Flow { lost: -impulse.dot(&mean), input: impulse.dot(&self.velocity) }
    }
}

/// Where the sorted `contacts` have the same contact as `other`.
pub(crate) fn position(contacts: &[Contact], other: &Contact) -> Option<usize> {
    contacts.binary_search_by_key(&other.key(), Contact::key).ok()
}

/// The sorted `contacts` in turn, with all those of a single particle together: its corner.
pub(crate) fn corners(contacts: &mut [Contact]) -> impl Iterator<Item = &mut [Contact]> {
    contacts.chunk_by_mut(|a, b| a.is_single() && a.particle() == b.particle())
}

/// The power that it takes to move the pins against the contacts' pushes. If those are impulses,
/// it is the work.
#[inline]
pub(crate) fn input_at_pins(contacts: &[Contact], system: &System, v: &[Vec3]) -> Flow {
    if !system.moves_pins() {
        return Flow::NONE;
    }
    let parts = contacts.iter().flat_map(|contact| contact.shares.spread(contact.push));
    let on_pins = parts.filter(|&(i, _)| system.particles.is_pinned(i));
    Flow::input(on_pins.map(|(i, push)| -push.dot(&v[i])).sum())
}

/// The latest impact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// When it was, s.
    pub time: f64,
    /// The particle that hit hardest.
    pub particle: usize,
    /// The kinetic energy of the whole system just before, J.
    pub kinetic_before: f64,
    /// And just after, J.
    pub kinetic_after: f64,
}
