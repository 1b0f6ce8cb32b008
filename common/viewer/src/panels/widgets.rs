//! What several panels use.

use crate::keys::KEYS;
use crate::requests::Request;
use egui::TextEdit;

/// What the user has asked for in this frame.
pub(super) type Asks = Vec<Request>;

/// A button that makes `request`, and names its key when hovered.
pub(super) fn button(ui: &mut egui::Ui, asks: &mut Asks, label: &str, request: Request) {
    let mut button = ui.button(label);
    if let Some((key, _, what)) = KEYS.iter().find(|entry| entry.1 == request) {
        button = button.on_hover_text(format!("{what} ({})", key.name()).trim_start());
    }
    asks.extend(button.clicked().then_some(request));
}

/// Gives `name` to each control that `add` makes and that has none, for a screen reader.
pub(super) fn named<T>(ui: &mut egui::Ui, name: &str, add: impl FnOnce(&mut egui::Ui) -> T) -> T {
    let (context, layer) = (ui.ctx().clone(), ui.layer_id());
    let before = context.viewport(|window| window.this_pass.widgets.get_layer(layer).count());
    let (added, mut controls) = (add(ui), Vec::new());
    context.viewport(|window| {
        controls.extend(window.this_pass.widgets.get_layer(layer).skip(before).copied())
    });
    for control in controls.iter().filter(|widget: &&egui::WidgetRect| widget.sense.is_focusable())
    {
        context.accesskit_node_builder(control.id, |node| {
            node.label().is_none_or(str::is_empty).then(|| node.set_label(name))
        });
    }
    added
}

/// A field that shows `now` until it is typed in. Returns the new text when the user leaves it.
/// Text that the scene refuses stays there, in red, until it is mended or Esc takes it back.
pub(super) fn text_field(ui: &mut egui::Ui, name: &str, now: &str, rows: usize) -> Option<String> {
    let id = ui.id().with(name);
    let draft =
        ui.data_mut(|data| data.remove_temp::<[String; 2]>(id)).filter(|draft| draft[0] == now);
    let mut text = draft.map_or_else(|| now.into(), |[_, text]| text);
    let is_refused = text.trim() != now && !ui.memory(|memory| memory.has_focus(id.with("field")));
    let field =
        if rows > 1 { TextEdit::multiline(&mut text) } else { TextEdit::singleline(&mut text) };
    let field = field.id(id.with("field")).desired_rows(rows).desired_width(f32::INFINITY);
    let field =
        named(ui, name, |ui| ui.add(field.text_color_opt(is_refused.then_some(crate::Theme::RED))));
    if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        return None;
    }
    let typed =
        Some(text.trim().replace('\n', " ")).filter(|text| field.lost_focus() && text != now);
    ui.data_mut(|data| data.insert_temp(id, [now.into(), text]));
    typed
}
