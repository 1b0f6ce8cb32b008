//! Drawing in the 3D view. Shapes are given in metres, and line widths and sizes in points.

use crate::gpu::{Batch, Picture, Vertex};
use crate::{Camera, Theme};
use egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, Vec2};
use physics::Vec3;

/// One frame of the 3D view.
pub struct Canvas<'a> {
    /// The colours in use.
    pub theme: Theme,
    pub(crate) camera: Camera,
    /// The whole window, in points.
    pub(crate) window: Vec2,
    /// Added to all that is drawn, for a variant that stands beside the scene.
    pub(crate) shift: Vec3,
    /// What hides the things behind it, and what does not.
    pub(crate) solid: &'a mut Batch,
    pub(crate) clear: &'a mut Batch,
    /// For what is drawn over the scene.
    pub(crate) painter: Painter,
    pub(crate) legend: Vec<(Color32, String)>,
}

impl<'a> Canvas<'a> {
    /// An empty canvas, which draws into `picture`.
    pub(crate) fn new(
        theme: Theme,
        camera: Camera,
        picture: &'a mut Picture,
        painter: Painter,
    ) -> Self {
        let Picture { solid, clear } = picture;
        solid.clear();
        clear.clear();
        let window = painter.ctx().content_rect().size();
        Self {
            theme,
            camera,
            window,
            shift: Vec3::zeros(),
            solid,
            clear,
            painter,
            legend: Vec::new(),
        }
    }

    /// A vertex at `seen` (right, up, depth), moved by `offset` on the screen. `lift` draws it as
    /// if it were that much nearer.
    #[inline]
    fn vertex(
        &self,
        seen: Vec3,
        offset: Vec2,
        lift: f64,
        colour: Color32,
        shape: [f32; 4],
    ) -> Vertex {
        let (centre, focal, depth) =
            (self.camera.area.center(), self.camera.focal_length(), seen.z);
        let x = f64::from(centre.x + offset.x) * depth + focal * seen.x;
        let y = f64::from(centre.y + offset.y) * depth - focal * seen.y;
        let near = self.camera.near();
        let z =
            if lift > 0.0 { depth * (1.0 - near / (depth - lift).max(near)) } else { depth - near };
        let clip = [
            2.0 * x / f64::from(self.window.x) - depth,
            depth - 2.0 * y / f64::from(self.window.y),
            z,
            depth,
        ];
        let colour = colour.to_srgba_unmultiplied();
        Vertex { clip: clip.map(|c| c as f32), front: colour, back: colour, shape }
    }

    /// A straight line.
    pub fn line(&mut self, a: Vec3, b: Vec3, width: f32, colour: Color32) {
        let (a, b, near) = (
            self.camera.seen(a + self.shift),
            self.camera.seen(b + self.shift),
            self.camera.near(),
        );
        if !(a.z.max(b.z) > near && (a + b).norm() < 1e12) {
            return;
        }
        let cut = |end: Vec3, other: Vec3| {
            if end.z < near { end.lerp(&other, (near - end.z) / (other.z - end.z)) } else { end }
        };
        let (a, b) = (cut(a, b), cut(b, a));
        let along =
            Vec2::new((b.x / b.z - a.x / a.z) as f32, (a.y / a.z - b.y / b.z) as f32).normalized();
        let half = 0.5 * width * self.theme.scale;
        let reach = half + 1.0;
        let corner = |end: Vec3, side: f32| {
            let shape = [side * reach * end.z as f32, end.z as f32, half, Vertex::LINE];
            self.vertex(end, side * reach * along.rot90(), 0.003 * end.z, colour, shape)
        };
        let corners = [corner(a, -1.0), corner(a, 1.0), corner(b, 1.0), corner(b, -1.0)];
        self.clear.quad(corners);
    }

    /// Lines from each point to the next.
    pub fn path(&mut self, points: &[Vec3], width: f32, colour: Color32) {
        points.windows(2).for_each(|ends| self.line(ends[0], ends[1], width, colour));
    }

    /// A shaded ball. With a see-through colour it is a ghost.
    pub fn ball(&mut self, centre: Vec3, radius: f32, colour: Color32) {
        let (seen, radius) = (self.camera.seen(centre + self.shift), radius * self.theme.scale);
        if !(seen.z > self.camera.near() && seen.norm() < 1e12) {
            return;
        }
        let (reach, lift) =
            (radius + 1.0, seen.z * (0.004 + f64::from(radius) / self.camera.focal_length()));
        let corners =
            [[-reach, -reach], [reach, -reach], [reach, reach], [-reach, reach]].map(|[x, y]| {
                self.vertex(seen, Vec2::new(x, y), lift, colour, [x, y, radius, Vertex::BALL])
            });
        if colour.is_opaque() { self.solid.quad(corners) } else { self.clear.quad(corners) }
    }

    /// A shaded surface. `colours` gives the front and back colour at each of the points `x`. With
    /// `checks`, the points are a grid of so many columns, and a check is so many cells wide.
    pub(crate) fn mesh(
        &mut self,
        x: &[Vec3],
        triangles: &[[u32; 3]],
        checks: Option<(usize, f32)>,
        colours: impl Fn(usize) -> [Color32; 2],
    ) {
        let mut normals = vec![Vec3::zeros(); x.len()];
        for triangle in triangles {
            let [a, b, c] = triangle.map(|i| i as usize);
            let normal = (x[b] - x[a]).cross(&(x[c] - x[a]));
            [a, b, c].into_iter().for_each(|i| normals[i] += normal);
        }
        let [right, up, forward] = self.camera.axes();
        let (key, fill) = ((0.6 * up - 0.55 * right - 0.6 * forward).normalize(), -forward);
        let opaque = x.is_empty() || colours(0)[0].is_opaque();
        let vertex = |i: usize| {
            let lit = (0.42 * normals[i].dot(&key).abs() + 0.26 * normals[i].dot(&fill).abs())
                / normals[i].norm().max(1e-300);
            let [u, v] = checks.map_or([0.5; 2], |(columns, cells)| {
                [i % columns, i / columns].map(|k| k as f32 / cells)
            });
            let ([front, back], shape) =
                (colours(i), [u, v, 0.46 + 1.0 * lit as f32, Vertex::FACE]);
            let vertex =
                self.vertex(self.camera.seen(x[i] + self.shift), Vec2::ZERO, 0.0, front, shape);
            Vertex { back: back.to_srgba_unmultiplied(), ..vertex }
        };
        let vertices: Vec<Vertex> = (0..x.len()).map(vertex).collect();
        if opaque {
            self.solid.mesh(&vertices, triangles)
        } else {
            self.clear.mesh(&vertices, triangles)
        }
    }

    /// A flat convex polygon.
    pub fn polygon(&mut self, corners: &[Vec3], colour: Color32) {
        let fan: Vec<[u32; 3]> = (2..corners.len() as u32).map(|k| [0, k - 1, k]).collect();
        self.mesh(corners, &fan, None, |_| [colour; 2]);
    }

    /// An arrow, drawn over the scene.
    pub fn arrow(&mut self, from: Vec3, to: Vec3, colour: Color32) {
        let (Some(from), Some(to)) = (self.on_screen(from), self.on_screen(to)) else { return };
        let (length, along) = (from.distance(to), (to - from).normalized());
        if (2.0..1e5).contains(&length) {
            let head = (9.0 * self.theme.scale).min(0.6 * length);
            let (neck, side) = (to - head * along, 0.42 * head * along.rot90());
            self.painter.line_segment([from, neck], Stroke::new(2.0 * self.theme.scale, colour));
            self.painter.add(Shape::convex_polygon(
                vec![to, neck + side, neck - side],
                colour,
                Stroke::NONE,
            ));
        }
    }

    /// A ring round a point, drawn over the scene.
    pub fn ring(&mut self, centre: Vec3, radius: f32, colour: Color32) {
        if let Some(at) = self.on_screen(centre) {
            self.painter.circle_stroke(
                at,
                radius * self.theme.scale,
                Stroke::new(1.8 * self.theme.scale, colour),
            );
        }
    }

    /// The mark of an exact solution: a halo that a particle fits inside.
    pub fn ghost(&mut self, centre: Vec3) {
        self.ball(centre, 13.0, Theme::SKY.gamma_multiply(0.15));
        self.ring(centre, 13.0, Theme::SKY);
    }

    /// Text just above a point, drawn over the scene.
    pub fn label(&mut self, at: Vec3, text: &str, colour: Color32) {
        let Some(at) = self.on_screen(at) else { return };
        let text = self.painter.layout_no_wrap(
            text.into(),
            FontId::proportional(13.0 * self.theme.scale),
            colour,
        );
        let place =
            Align2::CENTER_BOTTOM.anchor_size(at - Vec2::Y * 12.0 * self.theme.scale, text.size());
        let area = self.camera.area.shrink(4.0);
        let place = place.translate(
            Vec2::X
                * ((area.left() - place.left()).max(0.0) + (area.right() - place.right()).min(0.0)),
        );
        self.painter.rect_filled(place.expand(2.0), 3.0, self.theme.paper().gamma_multiply(0.85));
        self.painter.galley(place.min, text, colour);
    }

    /// Says what a colour means, in the legend at the foot of the view.
    pub fn explain(&mut self, colour: Color32, meaning: impl Into<String>) {
        self.legend.push((colour, meaning.into()));
    }

    fn on_screen(&self, x: Vec3) -> Option<Pos2> {
        self.camera.project(x + self.shift)
    }
}
