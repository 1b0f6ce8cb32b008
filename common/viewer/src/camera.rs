//! An orbiting camera with z up. It does the picking, in double precision, and kiss3d's camera
//! follows it. It is centred on the part of the window that the panels leave free.

use egui::{Pos2, Rect, Vec2};
use physics::Vec3;

/// tan of half the field of view across the shorter side.
const HALF_VIEW: f64 = 0.26;

/// Where the scene is seen from.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    focus: Vec3,
    distance: f64,
    /// Right, up and forward.
    axes: [Vec3; 3],
    pub(crate) area: Rect,
}

impl Default for Camera {
    fn default() -> Self {
        let area = Rect::from_min_size(Pos2::ZERO, Vec2::splat(600.0));
        Self { focus: Vec3::zeros(), distance: 5.0, axes: axes(-Vec3::y()), area }
    }
}

/// The axes of an upright camera that looks back along `from`.
fn axes(from: Vec3) -> [Vec3; 3] {
    let forward = -from.normalize();
    let right = forward.cross(&Vec3::z()).try_normalize(1e-9).unwrap_or_else(Vec3::x);
    [right, right.cross(&forward), forward]
}

/// The corners of the least box round `points`.
pub(crate) fn bounds(points: &[Vec3]) -> [Vec3; 2] {
    let first = points.first().copied().unwrap_or_default();
    points.iter().fold([first; 2], |[low, high], x| [low.inf(x), high.sup(x)])
}

impl Camera {
    /// Where it is.
    pub fn eye(&self) -> Vec3 {
        self.focus - self.distance * self.axes[2]
    }

    /// The unit vector along which it looks.
    pub fn forward(&self) -> Vec3 {
        self.axes[2]
    }

    pub(crate) fn axes(&self) -> [Vec3; 3] {
        self.axes
    }

    pub(crate) fn shifted(mut self, by: Vec3) -> Self {
        self.focus += by;
        self
    }

    pub(crate) fn focus(&self) -> Vec3 {
        self.focus
    }

    pub(crate) fn distance(&self) -> f64 {
        self.distance
    }

    /// Points on the screen for one metre at a depth of one metre.
    pub(crate) fn focal_length(&self) -> f64 {
        0.5 * f64::from(self.area.size().min_elem().max(1.0)) / HALF_VIEW
    }

    /// `x` as right, up and depth from the eye.
    #[inline]
    pub(crate) fn seen(&self, x: Vec3) -> Vec3 {
        let d = x - self.focus;
        Vec3::new(self.axes[0].dot(&d), self.axes[1].dot(&d), self.axes[2].dot(&d) + self.distance)
    }

    /// Where `x` is on the screen, unless it is behind the camera.
    #[inline]
    pub fn project(&self, x: Vec3) -> Option<Pos2> {
        let seen = self.seen(x);
        let scale = self.focal_length() / seen.z;
        let at = self.area.center() + Vec2::new((seen.x * scale) as f32, (-seen.y * scale) as f32);
        (seen.z >= 0.02 * self.distance && at.is_finite()).then_some(at)
    }

    /// The point under `at` on the plane through `point` with this `normal`. A plane that is seen
    /// nearly edge on gives way to the one that faces the camera.
    pub fn on_plane(&self, at: Pos2, point: Vec3, normal: Vec3) -> Vec3 {
        let offset = (at - self.area.center()) / self.focal_length() as f32;
        let [right, up, forward] = self.axes;
        let ray = forward + f64::from(offset.x) * right - f64::from(offset.y) * up;
        let reach = |normal: Vec3| normal.dot(&(point - self.eye())) / normal.dot(&ray);
        let usable = normal.dot(&ray).abs() > 0.1 && reach(normal) > 0.0;
        self.eye() + ray * reach(if usable { normal } else { forward })
    }

    /// Which of `points` appears nearest to `at`, and how far away on the screen. Of those right
    /// under the pointer it takes the one in front.
    pub fn nearest(&self, points: &[Vec3], at: Pos2) -> Option<(usize, f32)> {
        let mut best: Option<(usize, f32, f64)> = None;
        for (i, &x) in points.iter().enumerate() {
            let Some(apart) = self.project(x).map(|p| p.distance_sq(at)) else { continue };
            if best.is_none_or(|best| apart <= best.1.max(9.0)) {
                let depth = self.seen(x).z;
                if best.is_none_or(|best| (apart.max(9.0), depth) < (best.1.max(9.0), best.2)) {
                    best = Some((i, apart, depth));
                }
            }
        }
        best.map(|(i, apart, _)| (i, apart.sqrt()))
    }

    /// How far `at` is, on the screen, from the line between two points in space.
    pub(crate) fn distance_to_line(&self, at: Pos2, a: Vec3, b: Vec3) -> Option<f32> {
        let (a, b) = (self.project(a)?, self.project(b)?);
        let share = ((at - a).dot(b - a) / (b - a).length_sq().max(1e-6)).clamp(0.0, 1.0);
        Some(at.distance(a.lerp(b, share)))
    }

    pub(crate) fn orbit(&mut self, drag: Vec2) {
        let from = -self.axes[2];
        let yaw = (-self.axes[0].x).atan2(self.axes[0].y) - f64::from(drag.x) * 0.008;
        let pitch = (from.z.clamp(-1.0, 1.0).asin() + f64::from(drag.y) * 0.008).clamp(-1.55, 1.55);
        self.axes = axes(Vec3::new(pitch.cos() * yaw.cos(), pitch.cos() * yaw.sin(), pitch.sin()));
    }

    pub(crate) fn pan(&mut self, drag: Vec2) {
        let moved = f64::from(drag.y) * self.axes[1] - f64::from(drag.x) * self.axes[0];
        self.focus += moved * (self.distance / self.focal_length());
    }

    /// Moves into `area`, and keeps in view all that was in view from top to bottom.
    pub(crate) fn fit(&mut self, area: Rect) {
        let slope = |camera: &Self| f64::from(camera.area.height()) / camera.focal_length();
        let before = slope(self);
        // With a narrower area than before, the width is what counts.
        let is_as_wide = area.width() >= self.area.width() - 0.5;
        self.area = area;
        if is_as_wide {
            self.zoom(slope(self) / before);
        }
    }

    pub(crate) fn zoom(&mut self, factor: f64) {
        self.distance = (self.distance / factor).clamp(1e-6, 1e9);
    }

    /// Looks back along `from`, with `points` centred and filling most of the view.
    pub(crate) fn frame(&mut self, points: &[Vec3], from: Vec3) {
        self.axes = axes(from);
        let [low, high] = bounds(points);
        self.focus = (low + high) / 2.0;
        let slope = |side: f32| 0.5 * f64::from(side.max(1.0)) / self.focal_length();
        let (wide, tall) = (0.86 * slope(self.area.width()), 0.8 * slope(self.area.height()));
        // Perspective pushes near points outwards, so fit and centre a few times over.
        for _ in 0..4 {
            self.distance = 0.0;
            let needed = |seen: Vec3| (seen.x.abs() / wide).max(seen.y.abs() / tall) - seen.z;
            let least = (high - low).norm().max(1e-3) * 0.8;
            self.distance = points.iter().map(|&x| needed(self.seen(x))).fold(least, f64::max);
            let on_screen: Vec<Pos2> = points.iter().filter_map(|&x| self.project(x)).collect();
            if !on_screen.is_empty() {
                self.pan(self.area.center() - Rect::from_points(&on_screen).center());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn picking_undoes_drawing_and_a_framed_scene_is_centred_in_the_free_area() {
        let area = Rect::from_min_max(Pos2::new(250.0, 40.0), Pos2::new(880.0, 700.0));
        let mut camera = Camera { area, ..Camera::default() };
        let points =
            [Vec3::new(3.0, 1.0, 0.0), Vec3::new(9.0, -2.0, 1.0), Vec3::new(5.0, 4.0, 6.0)];
        camera.frame(&points, Vec3::new(0.4, -1.0, 0.3));
        let shown = Rect::from_points(&points.map(|x| camera.project(x).unwrap()));
        assert!(area.contains_rect(shown) && shown.center().distance(area.center()) < 2.0);
        camera.orbit(Vec2::new(30.0, 12.0));
        for (i, &x) in points.iter().enumerate() {
            let at = camera.project(x).unwrap();
            assert!((camera.on_plane(at, x, Vec3::y()) - x).norm() < 1e-4);
            assert_eq!(camera.nearest(&points, at).unwrap().0, i);
        }
    }
}
