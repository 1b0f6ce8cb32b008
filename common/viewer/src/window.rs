//! One kiss3d window, and one frame in it.

use crate::Theme;
use crate::app::App;
use crate::input::{Input, Translator};
use kiss3d::color::Color;
use kiss3d::event::WindowEvent;
use kiss3d::post_processing::Tonemap;
use kiss3d::window::Window;

pub(crate) struct Screen {
    pub window: Window,
    translator: Translator,
    inputs: Vec<Input>,
}

impl Screen {
    /// Turns off all that costs a machine with no GPU frames, and that we don't use.
    pub fn new(mut window: Window) -> Self {
        window.set_shadows_enabled(false);
        window.set_bloom_enabled(false);
        window.set_tonemap(Tonemap::None);
        window.rebind_close_key(None);
        Theme::install_fonts(window.egui_context());
        Self { window, translator: Translator::default(), inputs: Vec::new() }
    }

    /// Collects the events that have come in, and returns whether there were any.
    pub fn listen(&mut self) -> bool {
        let (scale, mut any) = (self.window.scale_factor(), false);
        for mut event in self.window.events().iter() {
            // The app decides when to close, as it may have to ask first.
            event.inhibited = event.value == WindowEvent::Close;
            self.translator.translate(event.value, scale, &mut self.inputs);
            any = true;
        }
        any
    }

    pub async fn frame(&mut self, app: &mut App) {
        let inputs = std::mem::take(&mut self.inputs);
        self.window.draw_ui(|context| app.frame(context, &inputs));
        let [r, g, b, _] = app.theme.paper().to_array().map(|c| (f32::from(c) / 255.0).powf(2.2));
        self.window.set_background_color(Color::new(r, g, b, 1.0));
        self.window.render(None, None, None, None, Some(&mut app.picture), None).await;
    }
}
