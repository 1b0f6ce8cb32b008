//! The middle of the window: the picture, and what is written over it.

use crate::picture::Picture;
use crate::shapes::Shapes;
use crate::state::State;
use crate::{Canvas, Theme, draw};
use egui::emath::GuiRounding;
use egui::{Align2, FontId, Pos2, Rect, Stroke, Vec2};
use runner::scene::key;

/// Draws the scene in what the panels have left of `ui`. A film leaves out the tool's marks.
pub(crate) fn view(
    ui: &egui::Ui,
    state: &mut State,
    picture: Option<&mut Picture>,
    with_tool: bool,
) {
    let is_moving = with_tool && (state.is_busy() || state.pointer.drag.is_some());
    let (area, stage) = (ui.available_rect_before_wrap(), &mut state.stage);
    if area.size().min_elem() < 20.0 {
        return;
    }
    let clear = area.with_max_y(area.bottom() - state.pointer.legend.min(0.5 * area.height()));
    let resized = (stage.camera.area.size() - clear.size()).abs().max_elem() > 0.5;
    // A line of notes comes and goes beneath the view, and the scene must not jump from under the
    // pointer. Anything larger would hide it.
    let window = ui.ctx().content_rect();
    let before = state.pointer.room.replace([area, window]);
    let same = before.is_some_and(|[free, whole]| {
        whole == window && free.right_top() == area.right_top() && free.left() == area.left()
    });
    let is_aiming = state.pointer.drag.is_some() || state.mouse[state.tool].needs_pause();
    let much = (stage.camera.area.bottom() - clear.bottom()).abs() > 0.1 * clear.height();
    if stage.needs_framing || !same || (much && !is_aiming) {
        stage.camera.fit(clear);
    }
    let was_framed = stage.needs_framing;
    if was_framed {
        let from = stage.session.scene().read(key::view::FROM).unwrap_or(stage.room.usual_view());
        stage.camera.frame(&stage.room.points, from);
        stage.needs_framing = resized; // the panels take a frame or two to settle
        ui.request_repaint();
    }
    let (painter, mut shapes) = (ui.painter_at(area), Shapes { is_moving, ..Default::default() });
    let beneath = painter.add(egui::Shape::Noop);
    let mut canvas = Canvas::new(state.theme, stage.camera, &mut shapes, painter.clone());
    draw::scene(stage, &mut canvas);
    if stage.wreck.is_none() {
        state.tools.draw(stage, &mut canvas);
    }
    if with_tool {
        state.mouse[state.tool].draw(stage, &mut canvas);
    }
    axes(&canvas, area);
    let height = legend(&canvas, area);
    if std::mem::replace(&mut state.pointer.legend, height) != height {
        stage.needs_framing |= was_framed;
        ui.request_repaint();
    }
    if let Some(at) = state.pointer.at.filter(|_| state.pointer.by_keys) {
        for arm in [Vec2::X * 9.0, Vec2::Y * 9.0] {
            canvas.painter.line_segment([at - arm, at + arm], Stroke::new(2.0, state.theme.ink()));
        }
    }
    if let Some(picture) = picture {
        // The smallest picture about the camera's centre that covers the area.
        let (centre, pixel) = (stage.camera.area.center(), ui.pixels_per_point());
        let cover =
            Rect::from_center_size(centre, 2.0 * (centre - area.min).max(area.max - centre));
        let cover = cover.round_to_pixels(pixel);
        painter.set(beneath, picture.draw(ui.ctx(), cover, shapes, &stage.camera, state.theme));
    }
}

/// The directions of x, y and z, in the top right corner.
fn axes(canvas: &Canvas, area: Rect) {
    let (scale, [right, up, _]) = (canvas.theme.scale, canvas.camera.axes());
    let origin = area.right_top() + Vec2::new(-44.0, 42.0) * scale;
    for (k, (name, colour)) in
        [("x", Theme::VERMILION), ("y", Theme::GREEN), ("z", Theme::BLUE)].into_iter().enumerate()
    {
        let arm = Vec2::new(right[k] as f32, -up[k] as f32) * 24.0 * scale;
        if arm.length() > 6.0 * scale {
            canvas.painter.line_segment([origin, origin + arm], Stroke::new(2.0, colour));
            let at = origin + arm + arm.normalized() * 9.0 * scale;
            let font = FontId::proportional(13.0 * scale);
            canvas.painter.text(at, Align2::CENTER_CENTER, name, font, colour);
        }
    }
}

/// What the colours mean, in rows from the bottom left. Returns its height.
fn legend(canvas: &Canvas, area: Rect) -> f32 {
    let (theme, painter) = (canvas.theme, &canvas.painter);
    let (swatch, mut rows, mut x) = (10.0 * theme.scale, vec![Vec::new()], 0.0);
    for (colour, meaning) in &canvas.legend {
        let font = FontId::proportional(12.5 * theme.scale);
        let text = painter.layout_no_wrap(meaning.clone(), font, theme.ink());
        let width = 2.6 * swatch + text.size().x;
        if x > 0.0 && x + width > area.width() - 8.0 {
            rows.push(Vec::new());
            x = 0.0;
        }
        rows.last_mut().into_iter().for_each(|row| row.push((x, *colour, text.clone())));
        x += width;
    }
    let height = 1.8 * swatch;
    let top = area.bottom() - 4.0 - height * rows.len() as f32;
    painter.rect_filled(area.with_min_y(top), 0.0, theme.paper().gamma_multiply(0.85));
    for (k, row) in rows.into_iter().enumerate() {
        for (x, colour, text) in row {
            let at = Pos2::new(area.left() + 8.0 + x, top + height * (k as f32 + 0.5));
            let square = Rect::from_min_size(at - Vec2::Y * swatch / 2.0, Vec2::splat(swatch));
            painter.rect_filled(square, 2.0, colour);
            painter.galley(at + Vec2::new(1.4 * swatch, -text.size().y / 2.0), text, theme.ink());
        }
    }
    area.bottom() - top
}
