//! The control that suits each kind of value.

use super::widgets::named;
use egui::{ComboBox, DragValue, Response, Slider, Ui};
use runner::numbers::short;
use runner::scene::keys::{Key, Kind};
use runner::{Value, input::formula};

/// A line of the left panel: a name, then a control.
pub fn row<T>(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui) -> T) -> T {
    let line = ui.horizontal(|ui| {
        let size = egui::Vec2::new(0.42 * ui.available_width(), ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(egui::Label::new(name).truncate());
        });
        named(ui, name, control)
    });
    line.inner
}

/// A number to drag or type. Dragging changes it by proportion, and typing takes `1/60` or `2*pi`.
pub fn number_field(ui: &mut Ui, number: &mut f64, unit: &str) -> Response {
    let speed = if *number == 0.0 { 0.01 } else { 0.01 * number.abs() };
    let field = DragValue::new(number).speed(speed).max_decimals(15).update_while_editing(false);
    let field = field
        .custom_formatter(|number, _| short(number))
        .custom_parser(|text| formula::constant(text).ok());
    ui.add(if unit.is_empty() { field } else { field.suffix(format!(" {unit}")) })
}

/// A line with a list that drops down, of values and their labels. `shown` is the label of `now`.
pub(super) fn choose<T: PartialEq, Label: Into<egui::WidgetText>>(
    ui: &mut Ui,
    (name, shown): (&str, &str),
    now: &mut T,
    all: impl IntoIterator<Item = (T, Label)>,
) {
    row(ui, name, |ui| {
        let list = ComboBox::from_id_salt(name).width(ui.available_width()).truncate();
        list.selected_text(shown).show_ui(ui, |ui| {
            all.into_iter()
                .for_each(|(one, label)| drop(ui.selectable_value(now, one, label.into())));
        })
    });
}

/// The control for one key. Returns its new value if the user changed it.
pub(super) fn control(ui: &mut Ui, key: &Key, value: &Value) -> Option<Value> {
    let name = match key.name {
        "feedback.stiffness" => "feedback ks".into(),
        "feedback.damping" => "feedback kd".into(),
        "iterations" => "passes".into(),
        "fast" => "fast path".into(),
        "centripetal" => "centripetal term".into(),
        "self_collision.on" => "self-collision".into(),
        name => name.rsplit('.').next().unwrap_or(name).replace('_', " "),
    };
    let mut number = value.number().unwrap_or_default();
    let changed = match key.kind {
        Kind::Switch => {
            let mut on = *value == Value::Switch(true);
            return ui.checkbox(&mut on, name).changed().then(|| on.into());
        }
        Kind::Choice(words) => {
            let mut word = value.text().unwrap_or("");
            choose(ui, (&name, word), &mut word, words.iter().map(|&one| (one, one)));
            return (Some(word) != value.text()).then(|| word.into());
        }
        Kind::Choices(words) => {
            let (mut ticked, mut changed) = (Vec::new(), false);
            ui.horizontal_wrapped(|ui| {
                for &word in words {
                    let mut on = value.list().contains(&word.into());
                    changed |= ui.checkbox(&mut on, word).changed();
                    ticked.extend(on.then_some(word));
                }
            });
            return changed.then(|| ticked.into_iter().collect());
        }
        Kind::Vector | Kind::Direction => {
            let mut vector = value.vector()?;
            let label = if key.unit.is_empty() { name } else { format!("{name}, {}", key.unit) };
            let fields = row(ui, &label, |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.spacing_mut().interact_size.x *= 0.7;
                vector
                    .iter_mut()
                    .fold(false, |any, part| number_field(ui, part, "").changed() | any)
            });
            return (fields && Some(vector) != value.vector()).then(|| vector.into());
        }
        Kind::Between(low, high) => {
            let slider = Slider::new(&mut number, low..=high)
                .clamping(egui::SliderClamping::Edits)
                .update_while_editing(false);
            row(ui, &name, |ui| {
                ui.add(slider.custom_formatter(|number, _| short(number)).suffix(key.unit))
                    .changed()
            })
        }
        Kind::Whole(low, high) => {
            let field = DragValue::new(&mut number)
                .range(low..=high)
                .speed(0.1)
                .fixed_decimals(0)
                .update_while_editing(false);
            let changed = row(ui, &name, |ui| ui.add(field).changed());
            number = number.round();
            changed
        }
        _ => {
            let changed = row(ui, &name, |ui| number_field(ui, &mut number, key.unit));
            if changed.dragged() && key.kind == Kind::NotNegative {
                number = number.max(0.0);
            }
            changed.changed()
        }
    };
    (changed && Some(number) != value.number()).then(|| number.into())
}
