//! Straight lines on log-log axes.

/// The power law y = c xᵖ that is nearest to some points, by least squares on their logarithms.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    /// p.
    pub slope: f64,
    log_c: f64,
    /// The most that the slope between two neighbouring points differs from p.
    pub wobble: f64,
    /// The least and greatest x.
    pub range: [f64; 2],
}

impl Fit {
    /// `points` are positive, with x rising. There is no fit to fewer than two.
    pub fn new(points: &[[f64; 2]]) -> Option<Self> {
        let range = [points.first()?[0], points.last()?[0]];
        let logs: Vec<[f64; 2]> = points.iter().map(|point| point.map(f64::ln)).collect();
        let [x, y] = [0, 1].map(|k| logs.iter().map(|p| p[k]).sum::<f64>() / logs.len() as f64);
        let slope = logs.iter().map(|p| (p[0] - x) * (p[1] - y)).sum::<f64>()
            / logs.iter().map(|p| (p[0] - x).powi(2)).sum::<f64>();
        let local = logs.windows(2).map(|two| (two[1][1] - two[0][1]) / (two[1][0] - two[0][0]));
        let wobble = local.map(|local| (local - slope).abs()).fold(0.0, f64::max);
        slope.is_finite().then_some(Self { slope, log_c: y - slope * x, wobble, range })
    }

    pub fn at(&self, x: f64) -> f64 {
        (self.log_c + self.slope * x.ln()).exp()
    }

    /// The x at which the line has the height `y`.
    pub fn reaches(&self, y: f64) -> f64 {
        ((y.ln() - self.log_c) / self.slope).exp()
    }

    /// Whether y clearly shrinks with x.
    pub fn shrinks(&self) -> bool {
        self.slope >= 0.3
    }
}

/// The fit to the longest straight stretch that starts at the smallest x. A power law holds only
/// as dt goes to zero, so it is the coarse end that is given up. It takes three points to see
/// that a line is straight, but two are trusted where there are no more.
pub(super) fn straight(
    points: &[[f64; 2]],
    fit: impl Fn(&[[f64; 2]]) -> Option<Fit>,
) -> Option<Fit> {
    let fewest = points.len().min(3);
    let longest = (fewest..=points.len()).rev().filter_map(|count| fit(&points[..count]));
    let roughly = fit(&points[..fewest]).filter(|fit| fit.wobble <= 0.2 + 0.05 * fit.slope);
    longest.into_iter().find(|fit| fit.wobble <= 0.1).or(roughly)
}

/// Points in order of x, with one for each x, and without those that a log scale cannot show.
pub(super) fn tidy(points: impl IntoIterator<Item = [f64; 2]>) -> Vec<[f64; 2]> {
    let usable = |point: &[f64; 2]| point.iter().all(|&v| v > 0.0 && v.is_finite());
    let mut points: Vec<_> = points.into_iter().filter(usable).collect();
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    points.dedup_by_key(|point| point[0]);
    points
}

/// How the energy variation depends on dt.
#[derive(Clone, Copy, Debug)]
pub(super) enum Trend {
    Slope(Fit),
    /// It has stopped shrinking.
    Floor,
    Unclear,
}

impl Trend {
    /// `points` are [dt, variation], tidy.
    pub fn of(points: &[[f64; 2]]) -> Self {
        // A variation this small is the round-off of a long sum.
        let above = &points[points.iter().take_while(|point| point[1] < 1e-12).count()..];
        let finest = above.iter().take_while(|point| point[0] <= 4.1 * above[0][0]).count();
        let fine_end = Fit::new(&above[..finest.max(2).min(above.len())]);
        match straight(above, Fit::new) {
            Some(fit) if fit.shrinks() => Self::Slope(fit),
            _ if fine_end.is_some_and(|fit| !fit.shrinks()) => Self::Floor,
            _ if above.len() < 2 && above.len() < points.len() && points.len() > 1 => Self::Floor,
            _ => Self::Unclear,
        }
    }
}
