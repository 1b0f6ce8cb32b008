//! Colours and sizes. The hues are Okabe and Ito's, which stay distinct with any colour blindness.

use egui::{Color32, FontFamily, FontId, TextStyle};
use runner::figure::COLOURS;
use std::sync::LazyLock;

/// Light or dark, and how large.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Theme {
    /// Whether it is the dark one.
    pub dark: bool,
    /// The size of text and lines, 1 being the usual.
    pub scale: f32,
}

impl Theme {
    /// Pins, and compression.
    pub const BLUE: Color32 = Color32::from_rgb(0, 114, 198);
    /// Tension, and constraint forces.
    pub const VERMILION: Color32 = Color32::from_rgb(213, 94, 0);
    /// Particles.
    pub const ORANGE: Color32 = Color32::from_rgb(230, 159, 0);
    /// Velocities, and the mouse spring.
    pub const GREEN: Color32 = Color32::from_rgb(0, 158, 115);
    /// Gravity.
    pub const PURPLE: Color32 = Color32::from_rgb(204, 121, 167);
    /// Things that are not there: ghosts and guides.
    pub const SKY: Color32 = Color32::from_rgb(86, 180, 233);
    /// The cutting stroke, and errors.
    pub const RED: Color32 = Color32::from_rgb(225, 30, 40);

    fn grey(&self, light: u8, dark: u8) -> Color32 {
        Color32::from_gray(if self.dark { dark } else { light })
    }

    /// Text and strong lines.
    pub fn ink(&self) -> Color32 {
        self.grey(25, 230)
    }

    /// Wires, walls and springs at rest.
    pub fn steel(&self) -> Color32 {
        self.grey(125, 150)
    }

    pub(crate) fn faint(&self) -> Color32 {
        self.grey(212, 58)
    }

    pub(crate) fn paper(&self) -> Color32 {
        self.grey(253, 18)
    }

    /// The colour of curve or variant number `k`, which it has in exported figures too.
    pub(crate) fn series(k: usize) -> Color32 {
        let [red, green, blue] = COLOURS[k % COLOURS.len()];
        Color32::from_rgb(red, green, blue)
    }

    /// Blue at −1 (compression), through grey, to vermilion at 1 (tension).
    pub(crate) fn signed(&self, value: f64) -> Color32 {
        let end = if value < 0.0 { Self::BLUE } else { Self::VERMILION };
        Color32::from_gray(165).lerp_to_gamma(end, value.abs().min(1.0) as f32)
    }

    /// Gives `ui` and its context this theme, unless they have it.
    pub(crate) fn dress(self, ui: &mut egui::Ui) {
        let id = egui::Id::new("theme");
        if ui.data(|data| data.get_temp::<Theme>(id)) != Some(self) {
            ui.data_mut(|data| data.insert_temp(id, self));
            self.apply(ui.ctx());
            ui.set_style(ui.ctx().global_style());
        }
    }

    fn apply(&self, context: &egui::Context) {
        let mut visuals = if self.dark { egui::Visuals::dark() } else { egui::Visuals::light() };
        visuals.override_text_color = Some(self.ink());
        visuals.weak_text_color = Some(self.grey(95, 165));
        visuals.panel_fill = self.grey(244, 30);
        let mut style = egui::Style { visuals, animation_time: 0.0, ..Default::default() };
        for (kind, font) in &mut style.text_styles {
            let size = match kind {
                TextStyle::Heading => 16.0,
                TextStyle::Small | TextStyle::Monospace => 11.5,
                _ => 13.5,
            };
            *font = FontId::new(size * self.scale, font.family.clone());
        }
        style.spacing.interact_size *= self.scale;
        style.spacing.icon_width *= self.scale;
        style.spacing.indent = 12.0 * self.scale;
        style.spacing.slider_width = 64.0 * self.scale;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        context.set_theme(if self.dark { egui::Theme::Dark } else { egui::Theme::Light });
        context.set_global_style(style);
        // The text font lacks some arrows and mathematical signs, which the monospace one has.
        let mut fonts = egui::FontDefinitions::default();
        fonts.families.entry(FontFamily::Proportional).or_default().insert(1, "Hack".into());
        context.set_fonts(fonts);
    }
}

/// `colour` as amounts of light, which kiss3d turns back with the same power.
pub(crate) fn linear(colour: Color32) -> kiss3d::color::Color {
    static LIGHT: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|k| (k as f32 / 255.0).powf(2.2)));
    let [r, g, b, a] = colour.to_srgba_unmultiplied();
    let [r, g, b] = [r, g, b].map(|part| LIGHT[usize::from(part)]);
    kiss3d::color::Color::new(r, g, b, f32::from(a) / 255.0)
}

/// `text` with each ᵀ set as a small raised T, as the fonts have no such character.
pub fn maths(ui: &egui::Ui, text: &str) -> egui::text::LayoutJob {
    let plain =
        egui::TextFormat::simple(TextStyle::Body.resolve(ui.style()), ui.visuals().text_color());
    let raised = egui::TextFormat {
        font_id: FontId::proportional(0.7 * plain.font_id.size),
        valign: egui::Align::TOP,
        ..plain.clone()
    };
    let mut job = egui::text::LayoutJob::default();
    for (k, piece) in text.split('ᵀ').enumerate() {
        if k > 0 {
            job.append("T", 0.0, raised.clone());
        }
        job.append(piece, 0.0, plain.clone());
    }
    job
}
