//! A run's history for plotting, in bounded memory.

use crate::Run;
use crate::figure::Figure;
use crate::probe::Curves;

/// A quantity that is recorded at every step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// Kinetic energy, J.
    Kinetic,
    /// Gravitational plus elastic energy, J.
    Potential,
    /// Their sum, J.
    Total,
    /// Taken by physics so far, J.
    Lost,
    /// Put in so far, J.
    Input,
    /// The method's error, J.
    Error,
    /// The largest violation of a hard constraint, m.
    Drift,
    /// The integrator's part of the error, J.
    Integrator,
    /// The part that is the work of hard constraints' forces, J.
    Feedback,
    /// The part from moving back onto constraints, J.
    Projection,
    /// The part from lifting out of obstacles, J.
    Contact,
}

impl Channel {
    /// All of them.
    pub const ALL: &[Channel] = &[
        Self::Kinetic,
        Self::Potential,
        Self::Total,
        Self::Lost,
        Self::Input,
        Self::Error,
        Self::Drift,
        Self::Integrator,
        Self::Feedback,
        Self::Projection,
        Self::Contact,
    ];

    /// The parts that add up to the error.
    pub const CAUSES: &[Channel] = Self::ALL.split_at(Self::Integrator as usize).1;

    /// Its name in a legend or a heading. The work of wires and rods is there even with no feedback.
    pub fn label(self) -> &'static str {
        if self == Self::Feedback { "constraint forces" } else { self.name() }
    }

    /// Its short name, which for a cause is also its key in the results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kinetic => "kinetic",
            Self::Potential => "potential",
            Self::Total => "total",
            Self::Lost => "lost",
            Self::Input => "put in",
            Self::Error => "error",
            Self::Drift => "constraint error",
            Self::Integrator => "integrator",
            Self::Feedback => "feedback",
            Self::Projection => "projection",
            Self::Contact => "contact",
        }
    }

    /// Its value now.
    #[inline]
    pub fn of(self, run: &Run) -> f64 {
        let accounts = run.accounts();
        match self {
            Self::Kinetic => accounts.now.kinetic,
            Self::Potential => accounts.now.potential(),
            Self::Total => accounts.now.total(),
            Self::Lost => accounts.lost,
            Self::Input => accounts.input,
            Self::Error => accounts.error(),
            Self::Drift => run.simulation().constraint_error(),
            Self::Integrator => accounts.error_by().integrator,
            Self::Feedback => accounts.error_by().feedback,
            Self::Projection => accounts.error_by().projection,
            Self::Contact => accounts.error_by().contact,
        }
    }
}

/// A curve against time that keeps the least and greatest value of each interval, so that no spike
/// is lost. When there are too many intervals, they double in length.
#[derive(Clone, Debug, Default)]
pub struct Thinned {
    intervals: Vec<Interval>,
    length: f64,
    first: Option<[f64; 2]>,
    last: [f64; 2],
}

#[derive(Clone, Copy, Debug)]
struct Interval {
    end: f64,
    least: [f64; 2],
    greatest: [f64; 2],
}

impl Interval {
    #[inline]
    fn include(&mut self, point: [f64; 2]) {
        if point[1] < self.least[1] {
            self.least = point;
        }
        if point[1] > self.greatest[1] {
            self.greatest = point;
        }
    }
}

impl Thinned {
    const MOST: usize = 1024;

    /// Adds a point, no earlier than the last. One that is not finite is passed over.
    #[inline]
    pub fn push(&mut self, time: f64, value: f64) {
        let point = [time, value];
        if !value.is_finite() {
            return;
        }
        self.last = point;
        match self.intervals.last_mut() {
            Some(open) if time < open.end => open.include(point),
            _ => self.begin_interval(point),
        }
    }

    fn begin_interval(&mut self, point: [f64; 2]) {
        let first = *self.first.get_or_insert(point);
        if self.intervals.len() >= Self::MOST {
            self.length = 2.0 * (point[0] - first[0]) / Self::MOST as f64;
            let (length, old) = (self.length, std::mem::take(&mut self.intervals));
            let slot = |interval: &Interval| ((interval.least[0] - first[0]) / length) as u64;
            for run in old.chunk_by(|a, b| slot(a) == slot(b)) {
                let mut merged = run[0];
                run.iter()
                    .flat_map(|part| [part.least, part.greatest])
                    .for_each(|p| merged.include(p));
                self.intervals.push(merged);
            }
        }
        self.intervals.push(Interval {
            end: point[0] + self.length,
            least: point,
            greatest: point,
        });
    }

    /// The points that are kept, as [time, value] in order of time. The first and last always are.
    pub fn points(&self) -> Vec<[f64; 2]> {
        let Some(first) = self.first else { return Vec::new() };
        let mut points = vec![first];
        for &Interval { least, greatest, .. } in &self.intervals {
            points.extend(if least[0] <= greatest[0] {
                [least, greatest]
            } else {
                [greatest, least]
            });
        }
        points.push(self.last);
        points.dedup();
        points
    }
}

/// Every [`Channel`] and every probe of a run.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    channels: [Thinned; Channel::ALL.len()],
    probes: Curves,
}

impl Trace {
    /// A trace that starts with the run as it is now.
    pub fn of(run: &Run) -> Self {
        let mut trace = Self::default();
        trace.record(run);
        trace
    }

    /// Adds the run as it is now. Call it after every step.
    #[inline]
    pub fn record(&mut self, run: &Run) {
        let time = run.time();
        for (curve, channel) in self.channels.iter_mut().zip(Channel::ALL) {
            curve.push(time, channel.of(run));
        }
        self.probes.record(run);
    }

    /// A plot of probe number `k` of `run`, which is the run that has been recorded.
    pub fn probe(&self, run: &Run, k: usize) -> Figure {
        self.probes.figure(run, k)
    }

    /// One channel, as [time, value].
    pub fn points(&self, channel: Channel) -> Vec<[f64; 2]> {
        self.channels[channel as usize].points()
    }

    /// The causes of error that have played a part, each with its points.
    pub fn causes(&self) -> Vec<(Channel, Vec<[f64; 2]>)> {
        crate::causes::visible(|cause| self.points(cause))
    }
}

#[cfg(test)]
mod tests {
    use super::Thinned;

    #[test]
    fn a_long_curve_stays_small_and_keeps_its_spikes_and_ends() {
        let mut curve = Thinned::default();
        for k in 0..1_000_000 {
            let spike = [(123_457, 9.0), (765_431, -7.0)].iter().find(|s| s.0 == k).map(|s| s.1);
            curve.push(f64::from(k) * 1e-3, spike.unwrap_or((f64::from(k) * 0.01).sin()));
        }
        let points = curve.points();
        assert!((1000..=2050).contains(&points.len()), "{}", points.len());
        assert!(points.is_sorted_by(|a, b| a[0] <= b[0]));
        assert!(points.iter().any(|p| p[1] == 9.0) && points.iter().any(|p| p[1] == -7.0));
        assert_eq!((points[0][0], points[points.len() - 1][0]), (0.0, 999.999));
        assert!(points.windows(2).all(|two| two[1][0] - two[0][0] < 8.0));
    }
}
