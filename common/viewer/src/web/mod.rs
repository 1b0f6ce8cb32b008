//! The window in a browser: the same `App`, drawn on a canvas, with plain HTML controls beneath.
//! The elements that this module looks for are in `labs/web/page/lab.html`.

mod controls;
mod dom;
mod events;
mod files;
mod link;
mod study;
mod summary;
mod surface;
mod upright;

pub(crate) use files::{ask_for_scene, download, zip};
pub(crate) use upright::is_upright;

use crate::Tools;
use crate::app::App;
use crate::input::Input;
use events::Happening;
use runner::{Lab, Result};
use surface::Surface;
use web_time::Instant;

/// Runs a lab in the page for as long as the page is open.
pub async fn in_page(lab: Lab, tools: Box<dyn Tools>) {
    std::panic::set_hook(Box::new(|fault| {
        web_sys::console::error_1(&fault.to_string().into());
        dom::set_text("fault", &format!("The lab has stopped. Reload the page.\n{fault}"));
    }));
    if let Err(error) = run(lab, tools).await {
        dom::show("loading", false);
        dom::set_text("fault", &error.to_string());
    }
}

struct Page {
    app: App,
    context: egui::Context,
    /// Absent without WebGPU.
    surface: Option<Surface>,
    controls: controls::Controls,
    summary: summary::Summary,
    study: study::TextStudy,
    /// The name of the scene that the address leads to.
    addressed: String,
    opened: Instant,
}

async fn run(lab: Lab, tools: Box<dyn Tools>) -> Result<()> {
    let app = App::new(lab, tools, lab.scene(None)?, Vec::new(), dom::prefers_dark())?;
    let surface = Surface::new().await.map_err(|why| say_no_webgpu(&why)).ok();
    let mut page = Page {
        addressed: app.stage.session.scene.name().into(),
        controls: controls::Controls::new(lab),
        app,
        context: egui::Context::default(),
        surface,
        summary: summary::Summary::default(),
        study: study::TextStudy::default(),
        opened: Instant::now(),
    };
    crate::Theme::install_fonts(&page.context);
    page.follow_address();
    let happenings = events::listen();
    dom::show("loading", false);
    dom::show("ready", true);
    dom::show("copy-link", true);
    if page.surface.is_some() {
        dom::show("canvas", true);
        dom::show("to-text", true);
        let _ = dom::element("canvas").focus();
    }
    let mut frames_owed = 0;
    while !page.app.quit {
        let (mut inputs, mut events) = (Vec::new(), Vec::new());
        let mut touched = page.surface.as_mut().is_some_and(Surface::fit);
        for happening in happenings.try_iter() {
            touched = true;
            match happening {
                Happening::Input(input) => inputs.push(input),
                Happening::Egui(event) => events.push(event),
                Happening::Control(id) => page.operate(&id),
                Happening::Files(files) => page.open_files(files),
                Happening::Address => page.follow_address(),
            }
        }
        // egui may need a few frames to settle.
        if touched || page.app.is_busy() || page.app.stage.needs_framing {
            frames_owed = 5;
        }
        if frames_owed > 0 || page.context.has_requested_repaint() && page.surface.is_some() {
            frames_owed -= i32::from(frames_owed > 0);
            page.frame(&inputs, events);
        }
        page.tend();
        dom::next_frame().await;
    }
    let _ = dom::window().location().assign("index.html");
    Ok(())
}

fn say_no_webgpu(why: &str) {
    let text = format!(
        "WebGPU is not available ({why}), so there is no 3D view. \
         The scene still runs, with its energy plot, controls and downloads."
    );
    dom::set_text("no-webgpu", &text);
    dom::show("canvas", false);
    dom::show("to-text", false);
    dom::show("plot", true);
}

impl Page {
    /// With no surface the window has no size, so the app runs the physics and lays nothing out.
    fn frame(&mut self, inputs: &[Input], mut events: Vec<egui::Event>) {
        // The letter of a shortcut must not be typed into the dialog that it opens.
        let typing = self.app.dialog.is_some() || self.context.egui_wants_keyboard_input();
        events.retain(|event| typing || !matches!(event, egui::Event::Text(_)));
        let (size, scale) = self.surface.as_ref().map_or((egui::Vec2::ZERO, 1.0), Surface::size);
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size)),
            time: Some(self.opened.elapsed().as_secs_f64()),
            events,
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        self.context.begin_pass(input);
        self.app.frame(&self.context, inputs);
        let mut output = self.context.end_pass();
        for command in &output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                dom::copy(text, |_| {});
            }
        }
        if let Some(surface) = &mut self.surface {
            let shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
            if let Err(why) = surface.paint(&mut self.app, &shapes, &output.textures_delta) {
                say_no_webgpu(&why);
                self.surface = None;
            }
        }
        output.textures_delta.clear();
    }

    /// Keeps everything outside the canvas up to date.
    fn tend(&mut self) {
        self.study.work();
        events::guard_unsaved(self.app.stage.unsaved);
        let scene = &self.app.stage.session.scene;
        if scene.name() != self.addressed {
            self.addressed = scene.name().into();
            let built_in = scene.path().is_none().then(|| link::to_built_in(scene.name()));
            dom::set_fragment(&built_in.unwrap_or_default());
        }
        if self.summary.refresh(&self.app, self.surface.is_none()) {
            self.controls.refresh(&self.app);
        }
    }
}
