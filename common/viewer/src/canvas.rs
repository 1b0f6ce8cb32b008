//! Drawing in the 3D view. Shapes are given in metres, and line widths and sizes in points.

use crate::shapes::{Form, Paint, Shapes, Sheet};
use crate::{Camera, Theme};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use kiss3d::glamx;
use kiss3d::scene::InstanceData3d;
use physics::Vec3;

/// Past so many copies of one form, the buffers would outgrow what every adapter allows.
const MOST_COPIES: usize = 1_000_000;

/// One frame of the 3D view.
pub struct Canvas<'a> {
    /// The colours in use.
    pub theme: Theme,
    pub(crate) camera: Camera,
    /// Added to all that is drawn, for a variant that stands beside the scene.
    pub(crate) shift: Vec3,
    shapes: &'a mut Shapes,
    /// For what is drawn over the scene.
    pub(crate) painter: Painter,
    pub(crate) legend: Vec<(Color32, String)>,
    /// The places that labels have taken.
    labels: Vec<Rect>,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(
        theme: Theme,
        camera: Camera,
        shapes: &'a mut Shapes,
        painter: Painter,
    ) -> Self {
        Self {
            theme,
            camera,
            shift: Vec3::zeros(),
            shapes,
            painter,
            legend: Vec::new(),
            labels: Vec::new(),
        }
    }

    /// A vector in the units of [`Shapes`].
    #[inline]
    fn scaled(&self, vector: Vec3) -> glamx::Vec3 {
        let scaled = vector * (1.0 / self.camera.distance());
        glamx::Vec3::new(scaled.x as f32, scaled.y as f32, scaled.z as f32)
    }

    #[inline]
    fn place(&self, x: Vec3) -> glamx::Vec3 {
        self.scaled(x - (self.camera.focus() - self.shift))
    }

    /// The metres that `points` on the screen come to, at the camera's focus.
    pub(crate) fn metres(&self, points: f32) -> f64 {
        f64::from(points * self.theme.scale) * self.camera.distance() / self.camera.focal_length()
    }

    /// A copy of `form` at `centre`, with its x, y and z along `axes`.
    pub(crate) fn form(&mut self, form: Form, centre: Vec3, axes: [Vec3; 3], colour: Color32) {
        let (position, [x, y, z]) = (self.place(centre), axes.map(|axis| self.scaled(axis)));
        let (deformation, color) = (glamx::Mat3::from_cols(x, y, z), crate::theme::linear(colour));
        let is_clear = !colour.is_opaque() || matches!(form, Form::Ribbon | Form::Ground);
        let copies = &mut self.shapes.layers[usize::from(is_clear)].copies[form as usize];
        if position.length() + (x + y + z).length() < 1e9 && copies.len() < MOST_COPIES {
            copies.push(InstanceData3d { position, deformation, color, ..Default::default() });
        }
    }

    /// Has shadows cast within `radius` of `centre`.
    pub(crate) fn light(&mut self, centre: Vec3, radius: f64) {
        self.shapes.lit = (self.place(centre), (radius / self.camera.distance()) as f32);
    }

    /// A straight line. From a width of 2 it is a tube, with shading and a shadow.
    pub fn line(&mut self, a: Vec3, b: Vec3, width: f32, colour: Color32) {
        if width >= 2.0 {
            // A ghost is thinner, so that it stays hidden for as long as it is in the same place.
            let radius = self.metres(width) * if colour.is_opaque() { 0.6 } else { 0.5 };
            let overlap = (b - a).normalize() * 0.3 * radius; // closes the gap at a bend
            return self.cylinder(Form::Tube, [a - overlap, b + overlap], radius, colour);
        }
        // It faces the eye, and is brought a little nearer than any surface that it lies on.
        let (middle, along) = ((a + b) / 2.0, b - a);
        let to_eye = self.camera.eye() - self.shift - middle;
        let across = along.cross(&to_eye).normalize() * 2.0 * self.metres(width);
        self.form(Form::Ribbon, middle + 0.003 * to_eye, [across, 0.997 * along, to_eye], colour);
    }

    pub(crate) fn cylinder(&mut self, form: Form, [a, b]: [Vec3; 2], radius: f64, colour: Color32) {
        let [u, v] = across(b - a).map(|unit| 2.0 * radius * unit);
        self.form(form, (a + b) / 2.0, [v, b - a, u], colour);
    }

    /// Lines from each point to the next.
    pub fn path(&mut self, points: &[Vec3], width: f32, colour: Color32) {
        points.windows(2).for_each(|ends| self.line(ends[0], ends[1], width, colour));
    }

    /// A shaded ball. With a see-through colour it is a ghost.
    pub fn ball(&mut self, centre: Vec3, radius: f32, colour: Color32) {
        let depth = self.camera.seen(centre + self.shift).z / self.camera.distance();
        self.sphere(centre, self.metres(radius) * depth.max(0.0), colour);
    }

    /// The same, with its `radius` in metres.
    pub(crate) fn sphere(&mut self, centre: Vec3, radius: f64, colour: Color32) {
        let form = match radius / self.metres(1.0) {
            ..4.5 => Form::Dot,
            ..25.0 => Form::Ball,
            _ => Form::Globe,
        };
        let width = radius * if colour.is_opaque() { 2.0 } else { 1.92 };
        self.form(form, centre, [0, 1, 2].map(|k| Vec3::ith(k, width)), colour);
    }

    /// A smooth surface through the points `x`. `uv` gives the `paint` two numbers at each.
    pub(crate) fn mesh(
        &mut self,
        (x, triangles): (&[Vec3], &[[u32; 3]]),
        (paint, colour): (Paint, Color32),
        uv: impl Fn(usize) -> [f32; 2],
    ) {
        if triangles.is_empty() {
            return;
        }
        // kiss3d would find the mesh's bounds for the shadows slowly, so `Graph` hides its vertices.
        // Two specks of no size stand at those bounds instead.
        let x: Vec<_> = x.iter().map(|&x| self.place(x)).collect();
        let bounds = x.iter().fold([x[0]; 2], |[low, high], &x| [low.min(x), high.max(x)]);
        let layer = &mut self.shapes.layers[usize::from(!colour.is_opaque())];
        let deformation = glamx::Mat3::ZERO;
        let speck = |position| InstanceData3d { position, deformation, ..Default::default() };
        layer.copies[Form::Triangle as usize].extend(bounds.map(speck));

        let mut normals = vec![glamx::Vec3::ZERO; x.len()];
        for triangle in triangles {
            let [a, b, c] = triangle.map(|i| i as usize);
            let normal = (x[b] - x[a]).cross(x[c] - x[a]);
            [a, b, c].into_iter().for_each(|i| normals[i] += normal);
        }
        let look = InstanceData3d { color: crate::theme::linear(colour), ..Default::default() };
        let uv = (0..x.len()).map(|i| uv(i).into()).collect();
        layer.sheets.push(Sheet { paint, look, x, normals, uv, triangles: triangles.into() });
    }

    /// A flat convex polygon.
    pub fn polygon(&mut self, corners: &[Vec3], colour: Color32) {
        for pair in corners.windows(2).skip(1) {
            let [u, v] = [pair[0] - corners[0], pair[1] - corners[0]];
            let normal = u.cross(&v).normalize() * u.norm();
            self.form(Form::Triangle, corners[0], [u, v, normal], colour);
        }
    }

    /// An arrow, drawn over the scene.
    pub fn arrow(&mut self, from: Vec3, to: Vec3, colour: Color32) {
        let (Some(from), Some(to)) = (self.on_screen(from), self.on_screen(to)) else { return };
        let (length, along) = (from.distance(to), (to - from).normalized());
        if (2.0..1e5).contains(&length) {
            let head = (9.0 * self.theme.scale).min(0.6 * length);
            let (neck, side) = (to - head * along, 0.42 * head * along.rot90());
            self.painter.line_segment([from, neck], Stroke::new(2.0 * self.theme.scale, colour));
            let head = vec![to, neck + side, neck - side];
            self.painter.add(Shape::convex_polygon(head, colour, Stroke::NONE));
        }
    }

    /// A ring round a point, drawn over the scene.
    pub fn ring(&mut self, centre: Vec3, radius: f32, colour: Color32) {
        if let Some(at) = self.on_screen(centre) {
            let stroke = Stroke::new(1.8 * self.theme.scale, colour);
            self.painter.circle_stroke(at, radius * self.theme.scale, stroke);
        }
    }

    /// The mark of an exact solution: a halo that a particle fits inside.
    pub fn ghost(&mut self, centre: Vec3) {
        self.ball(centre, 13.0, Theme::SKY.gamma_multiply(0.15));
        self.ring(centre, 13.0, Theme::SKY);
    }

    /// Text just above a point, drawn over the scene. It keeps clear of earlier labels.
    pub fn label(&mut self, at: Vec3, text: &str, colour: Color32) {
        let Some(at) = self.on_screen(at) else { return };
        let (scale, area) = (self.theme.scale, self.camera.area.shrink(4.0));
        let text =
            self.painter.layout_no_wrap(text.into(), FontId::proportional(13.0 * scale), colour);
        let above = Align2::CENTER_BOTTOM.anchor_size(at - Vec2::Y * 12.0 * scale, text.size());
        let inside = |place: Rect| {
            let inwards =
                (area.left() - place.left()).max(0.0) + (area.right() - place.right()).min(0.0);
            place.translate(Vec2::X * inwards)
        };
        // Where another label is in the way: beneath the point, then ever further from it.
        let (row, beneath) = (text.size().y + 4.0, text.size().y + 24.0 * scale);
        let shifts = (0..8_u8).flat_map(|k| [-f32::from(k) * row, beneath + f32::from(k) * row]);
        let mut places = shifts.map(|down| inside(above.translate(Vec2::Y * down)));
        let is_free =
            |place: &Rect| self.labels.iter().all(|other| !other.intersects(place.expand(1.5)));
        let Some(place) = places.find(is_free) else { return };
        self.labels.push(place);
        if place.distance_to_pos(at) > 16.0 * scale {
            self.painter.line_segment([at, place.clamp(at)], Stroke::new(0.7, colour));
        }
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

/// Two unit vectors u and v at right angles to `axis`, with u × v along it.
pub(crate) fn across(axis: Vec3) -> [Vec3; 2] {
    let u = axis.cross(&Vec3::ith(axis.iamin(), 1.0)).normalize();
    [u, axis.cross(&u).normalize()]
}
