//! The room that a scene needs, the plane that it lies in, and the part of each wall to draw.

use crate::camera::bounds;
use crate::parts::{outline, pushes, wires};
use physics::contact::{Obstacle, Shape};
use physics::{Mat3, System, Vec3};
use runner::Run;
use runner::scene::key;

/// Where a scene takes place.
#[derive(Clone, Debug, Default)]
pub(crate) struct Room {
    /// What the camera should show.
    pub points: Vec<Vec3>,
    pub low: Vec3,
    pub high: Vec3,
    /// The unit normal of the plane in which everything stays, if there is one.
    pub plane: Option<Vec3>,
    /// The height of the grid: that of the floor, or a little under all that swings.
    pub ground: f64,
    /// The greatest force that the scene's formulas give in its first seconds, N.
    pub force: f64,
}

impl Room {
    /// `beside` are the places of the scene's `variants`.
    pub fn of(run: &Run, variants: &[&Run], beside: &[Vec3]) -> Self {
        let system = run.system();
        let some = |x: &[Vec3]| {
            let sample = x.iter().step_by(x.len() / 400 * 2 + 1).copied();
            Vec::from_iter(sample.chain(bounds(x)).take(x.len()))
        };
        let mut points = some(&system.particles.x);
        let wires = wires(system);
        let pieces = (400 / wires.len().max(1)).max(8);
        points.extend(wires.iter().flat_map(|wire| outline(wire, pieces, run.time())));
        let anchors = run.scene().items(key::anchor::SECTION);
        points.extend(anchors.iter().filter_map(|anchor| anchor.read(key::anchor::POINT)));
        if points.is_empty() {
            points = vec![Vec3::new(-1.5, 0.0, 0.0), Vec3::new(1.5, 0.0, 2.2)]; // room to build in
        }
        let mut plane = plane(system, &points);

        // A glimpse ahead shows where things will swing or fall. What falls for ever is let go.
        let [low, high] = bounds(&points);
        let (centre, size) = ((low + high) / 2.0, (high - low).norm().max(0.5));
        let (mut force, is_small) = (0.0, system.particles.len() <= 10);
        for run in [run].into_iter().chain(variants.iter().copied().filter(|_| is_small)) {
            let (mut ahead, method) = (run.clone(), run.simulation().method());
            let slow = if method.integrator.is_implicit() { 60 } else { 1 };
            let cost = slow
                * (system.particles.len() + system.springs.len() / 4 + 10)
                * method.substeps
                * method.iterations;
            let mut next_look = 0.0;
            let reach = if system.obstacles.is_empty() { 0.0 } else { 10.0 };
            for _ in 0..1_500_000 / cost {
                let sane = |run: &Run| run.accounts().error().abs() < run.accounts().scale();
                if ahead.step().is_err() || ahead.time() > 5.0 || !sane(&ahead) {
                    break;
                }
                if ahead.time() >= next_look {
                    next_look += 0.04;
                    let x = &ahead.system().particles.x;
                    points.extend(
                        some(x)
                            .into_iter()
                            .filter(|x| (x - centre).norm() < (4.0 * size).max(reach)),
                    );
                    let moving = wires.iter().filter(|wire| wire.moves());
                    points.extend(moving.flat_map(|wire| outline(wire, 16, ahead.time())));
                    force = pushes(&ahead).iter().map(|push| push.1.norm()).fold(force, f64::max);
                }
            }
        }
        // A formula may take a scene that starts flat out of its plane.
        if plane.is_some_and(|n| points.iter().any(|x| n.dot(&(x - points[0])).abs() > 1e-3 * size))
        {
            plane = self::plane(system, &points);
        }
        for obstacle in &system.obstacles {
            points.extend(extent(obstacle, &system.obstacles, centre, size, plane));
        }
        let alone = points.clone();
        points.extend(beside.iter().flat_map(|shift| alone.iter().map(move |x| x + shift)));
        let [low, high] = bounds(&points);
        if (high - low).norm() < 1e-6 {
            points.extend([low - Vec3::repeat(0.5), low + Vec3::repeat(0.5)]);
        }
        let [low, high] = bounds(&points);
        let clear =
            system.particles.radius.iter().fold(0.025 * (high - low).max(), |a, &r| r.max(a));
        let ground = if system.obstacles.is_empty() { low.z - clear } else { low.z };
        Self { points, low, high, plane, ground, force }
    }

    pub fn size(&self) -> f64 {
        (self.high - self.low).max().max(1e-6)
    }

    /// The direction from which to look, unless the scene says.
    pub fn usual_view(&self) -> Vec3 {
        match self.plane {
            Some(normal) if normal.z.abs() < 0.9 => normal + Vec3::new(0.0, 0.0, 0.14),
            Some(_) => Vec3::new(0.0, -0.3, 1.0),
            None => Vec3::new(0.45, -1.0, 0.42),
        }
    }

    /// The part of `wall` that is in the room and not behind another wall.
    pub fn face(&self, wall: &Obstacle, all: &[Obstacle]) -> Vec<Vec3> {
        let margin = Vec3::repeat(0.09 * self.size());
        face(wall, all, self.low - margin, self.high + margin)
    }
}

/// The plane that holds all `points`, with every velocity, force and wall normal lying along it.
fn plane(system: &System, points: &[Vec3]) -> Option<Vec3> {
    let first = *points.first()?;
    let walls = system.obstacles.iter().map(|obstacle| match obstacle.shape {
        Shape::Wall { normal } => normal,
        _ => obstacle.center - first,
    });
    let directions =
        points.iter().map(|x| x - first).chain(system.particles.v.iter().copied()).chain(walls);
    let unit = directions.chain([system.world.gravity]).filter_map(|d| d.try_normalize(1e-9));
    let spread: Mat3 = unit.map(|d| d * d.transpose()).sum();
    let eigen = spread.try_symmetric_eigen(f64::EPSILON, 200)?;
    let thinnest = eigen.eigenvectors.column(eigen.eigenvalues.imin()).into_owned();
    let mut candidates = [-Vec3::y(), Vec3::x(), Vec3::z(), thinnest].into_iter();
    candidates.find(|n| system.cloth.is_none() && n.dot(&(spread * n)) < 1e-12)
}

/// The points of an obstacle that should be in view: a solid's extremes, or a wall's corners.
fn extent(
    obstacle: &Obstacle,
    all: &[Obstacle],
    centre: Vec3,
    size: f64,
    plane: Option<Vec3>,
) -> Vec<Vec3> {
    let reach = match obstacle.shape {
        Shape::Sphere { radius } => Vec3::repeat(radius),
        Shape::Box { half, axes } => axes.abs() * half,
        Shape::Capsule { half_axis, radius } => half_axis.abs() + Vec3::repeat(radius),
        _ => {
            let far = Vec3::repeat(20.0 * size);
            let flatten = |x: Vec3| plane.map_or(x, |n| x - n * n.dot(&(x - centre)));
            let (gap, normal) = obstacle.distance(centre);
            let foot = Some(centre - gap * normal)
                .filter(|&foot| all.iter().all(|o| o.distance(foot).0 > -1e-9));
            let corners = face(obstacle, all, centre - far, centre + far).into_iter().map(flatten);
            return corners.chain(foot).filter(|x| (x - centre).norm() < 10.0 * size).collect();
        }
    };
    (0..3)
        .flat_map(|k| [-1.0, 1.0].map(|side| obstacle.center + Vec3::ith(k, side * reach[k])))
        .collect()
}

fn face(wall: &Obstacle, all: &[Obstacle], low: Vec3, high: Vec3) -> Vec<Vec3> {
    let middle = (low + high) / 2.0;
    let (gap, normal) = wall.distance(middle);
    let [u, v] = crate::canvas::across(normal).map(|unit| unit * (high - low).norm());
    let centre = middle - gap * normal;
    let mut corners = vec![centre + u + v, centre - u + v, centre - u - v, centre + u - v];
    for k in 0..3 {
        corners = clip(&corners, |x| x[k] - low[k]);
        corners = clip(&corners, |x| high[k] - x[k]);
    }
    for other in all.iter().filter(|other| matches!(other.shape, Shape::Wall { .. })) {
        corners = clip(&corners, |x| other.distance(x).0 + 1e-9);
    }
    corners
}

/// The part of a convex polygon where the linear function `inside` is not negative.
fn clip(corners: &[Vec3], inside: impl Fn(Vec3) -> f64) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (k, &a) in corners.iter().enumerate() {
        let b = corners[(k + 1) % corners.len()];
        let (at_a, at_b) = (inside(a), inside(b));
        if at_a >= 0.0 {
            kept.push(a);
        }
        if (at_a >= 0.0) != (at_b >= 0.0) {
            kept.push(a.lerp(&b, at_a / (at_a - at_b)));
        }
    }
    kept
}
