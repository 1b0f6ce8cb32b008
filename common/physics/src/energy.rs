//! The energy accounts. Losses and inputs each come from their own law, so what is left over is
//! the error of the method. The state is never adjusted to make the books balance.

use crate::Books;

/// The energy stored at one instant, J.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Energy {
    /// Σ ½ m v².
    pub kinetic: f64,
    /// Measured from the world's `zero_height`.
    pub gravitational: f64,
    /// In springs, cloth, penalty springs and forces of your own.
    pub elastic: f64,
}

impl Energy {
    /// Gravitational plus elastic.
    pub fn potential(&self) -> f64 {
        self.gravitational + self.elastic
    }

    /// E.
    pub fn total(&self) -> f64 {
        self.kinetic + self.gravitational + self.elastic
    }
}

/// The numerical error by its cause, J. The four add up to [`Accounts::error`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ErrorBy {
    /// What the other three leave. A force that has not been booked shows here too.
    pub integrator: f64,
    /// The work of the forces of hard constraints: feedback, a wire's joints, and penalty dampers.
    pub feedback: f64,
    /// The work of moving positions back onto constraints, tethers and stretch limits.
    pub projection: f64,
    /// The work of lifting particles out of obstacles.
    pub contact: f64,
}

/// Where the energy of a run has gone, in J. The statistics are over every step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Accounts {
    /// Stored at the start.
    pub initial: Energy,
    /// Stored now.
    pub now: Energy,
    /// Taken by physics: drag, dampers, impacts, friction, cuts and pinning.
    pub lost: f64,
    /// Put in by the mouse, the wind, edited parameters, and all that is driven.
    pub input: f64,
    /// The largest kinetic energy so far.
    pub most_kinetic: f64,
    /// Its `integrator` is worked out when it is asked for.
    causes: ErrorBy,
    total: Range,
    errors: Range,
    sum: f64,
    count: u64,
    starting_scale: f64,
    most_input: f64,
    /// The most potential energy that has been given up, as by a long fall.
    most_released: f64,
    /// Whether the error was below the scale after the last step, and nothing has been booked since.
    has_small_error: bool,
}

#[derive(Clone, Copy, Debug)]
struct Range(f64, f64);

impl Range {
    #[inline]
    fn include(&mut self, value: f64) {
        if value < self.0 {
            self.0 = value;
        }
        if value > self.1 {
            self.1 = value;
        }
    }
}

impl Accounts {
    /// `weight_times_size` is the energy of a fall through the whole scene.
    pub(crate) fn open(initial: Energy, weight_times_size: f64) -> Self {
        let total = initial.total();
        Self {
            initial,
            now: initial,
            lost: 0.0,
            input: 0.0,
            most_kinetic: initial.kinetic,
            causes: ErrorBy::default(),
            total: Range(total, total),
            errors: Range(0.0, 0.0),
            sum: total,
            count: 1,
            most_input: 0.0,
            most_released: 0.0,
            has_small_error: false,
            starting_scale: initial
                .kinetic
                .max(initial.elastic.abs())
                .max(weight_times_size)
                .max(1e-3),
        }
    }

    /// Books what flowed out and in, and the energy that is left.
    #[inline]
    pub(crate) fn book(&mut self, books: Books, now: Energy) {
        self.lost += books.lost;
        self.input += books.input;
        if self.input > self.most_input {
            self.most_input = self.input;
        }
        self.causes.feedback += books.feedback;
        self.causes.projection += books.projection;
        self.causes.contact += books.contact;
        (self.now, self.has_small_error) = (now, false);
    }

    /// Adds the present state to the statistics.
    #[inline]
    pub(crate) fn end_step(&mut self) {
        let total = self.now.total();
        self.total.include(total);
        self.errors.include(self.error());
        self.has_small_error = self.error().abs() < self.starting_scale;
        if self.now.kinetic > self.most_kinetic {
            self.most_kinetic = self.now.kinetic;
        }
        let released = self.initial.potential() - self.now.potential();
        if released > self.most_released {
            self.most_released = released;
        }
        self.sum += total;
        self.count += 1;
    }

    /// E − E₀ − input + lost: what the method has made up (positive) or thrown away (negative).
    #[inline]
    pub fn error(&self) -> f64 {
        self.now.total() - self.initial.total() - self.input + self.lost
    }

    /// That error, split by its cause.
    #[inline]
    pub fn error_by(&self) -> ErrorBy {
        let ErrorBy { feedback, projection, contact, .. } = self.causes;
        ErrorBy { integrator: self.error() - feedback - projection - contact, ..self.causes }
    }

    /// The error furthest from zero after any step, with its sign.
    pub fn worst_error(&self) -> f64 {
        let Range(least, most) = self.errors;
        if -least > most { least } else { most }
    }

    /// The energy that the scene has to play with: the [`scale`](Self::scale), or the most
    /// potential energy that has been given up if that is more.
    pub fn in_play(&self) -> f64 {
        self.scale().max(self.most_released)
    }

    /// The mean of E.
    pub fn mean(&self) -> f64 {
        self.sum / self.count as f64
    }

    /// (max E − min E) / |mean E|, or `None` where the mean is zero. It depends on the zero of
    /// height and on the length of the run.
    pub fn variation(&self) -> Option<f64> {
        self.relative(self.total)
    }

    /// (max error − min error) / |mean E|: the variation that is left once physical losses and
    /// inputs are allowed for.
    pub fn error_variation(&self) -> Option<f64> {
        self.relative(self.errors)
    }

    fn relative(&self, Range(least, most): Range) -> Option<f64> {
        Some((most - least) / self.mean().abs()).filter(|ratio| ratio.is_finite())
    }

    /// A size to judge errors by, never zero: the largest of the starting kinetic and elastic
    /// energy, the weight times the size of the scene, the most that the input has been, and 1 mJ.
    #[inline]
    pub fn scale(&self) -> f64 {
        if self.most_input > self.starting_scale { self.most_input } else { self.starting_scale }
    }

    /// Whether the energy is not finite, or its error has passed both a million times the scale and ten
    /// times the potential energy that has been given up. The scale knows nothing of a long fall.
    #[inline]
    pub fn diverged(&self) -> bool {
        if self.has_small_error {
            return false;
        }
        let error = self.error().abs();
        !error.is_finite() || error > 1e6 * self.scale() && error > 10.0 * self.most_released
    }
}
