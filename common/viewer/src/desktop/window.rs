//! The window on a desktop.

use super::adapter::{adapter, display, no_adapter, no_display};
use super::watcher::Watcher;
use super::{event_loop, screenshot};
use crate::dialog::Next;
use crate::obey::obey;
use crate::picture::{Picture, device_wishes};
use crate::requests::Request;
use crate::state::State;
use crate::{Tools, app};
use egui::{Vec2, ViewportCommand};
use runner::cli::WindowError;
use runner::{Error, Lab, Scene};
use std::cell::{OnceCell, RefCell};
use std::mem::take;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

/// The `main` of a lab: the shared command line, with a window.
pub fn main(lab: Lab, tools: Box<dyn Tools>) -> ExitCode {
    runner::cli::main_with_window(
        lab,
        |runner::cli::Request { scene, size, dark, screenshot, animation, .. }| {
            let state =
                State::new(lab, tools, scene, Vec::new(), dark).map_err(WindowError::Failed)?;
            match (screenshot, animation) {
                (Some((time, path)), _) => screenshot::save(state, size, time, &path),
                (_, Some(animation)) => screenshot::animate(state, size, animation),
                _ => return show(state, size).map_err(WindowError::Unavailable),
            }
            .map_err(WindowError::Failed)
        },
    )
}

/// Opens a window on `scene`, with other named scenes beside it as ghosts, until it is closed.
pub fn open(
    lab: Lab,
    tools: Box<dyn Tools>,
    scene: Scene,
    ghosts: Vec<(String, Scene)>,
) -> Result<(), WindowError> {
    let state = State::new(lab, tools, scene, ghosts, false).map_err(WindowError::Failed)?;
    show(state, [1280, 720]).map_err(WindowError::Unavailable)
}

fn show(state: State, size: [u32; 2]) -> Result<(), Error> {
    display().and_then(|()| adapter())?;
    let title = format!("{} - Constraint Labs", state.lab.name);
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_inner_size(size.map(|side| side as f32)),
        wgpu_options: device_wishes(),
        dithering: false,
        ..Default::default()
    };
    let (state, picture, context) = (RefCell::new(state), RefCell::new(None), OnceCell::new());
    // winit panics where a library is missing. Until the window is there, that is no fault of ours.
    let mut hook = Some(panic::take_hook());
    panic::set_hook(Box::new(|_| {}));
    let create: eframe::AppCreator = Box::new(|made| {
        hook.take().into_iter().for_each(panic::set_hook);
        context.get_or_init(|| made.egui_ctx.clone());
        picture.replace(made.wgpu_render_state.as_ref().map(Picture::new));
        Ok(Box::new(Window {
            state: &state,
            picture: &picture,
            is_fitted: false,
            last_frame: None,
        }))
    });
    let mut watcher = Watcher::default();
    let mut look = || {
        let state = &mut *state.borrow_mut();
        let is_edited =
            watcher.sees_edit(state.stage.session.scene().files(), take(&mut state.just_saved));
        if is_edited {
            obey(state, Request::Leave(Next::Reload));
        }
        if let Some(context) = context.get().filter(|_| is_edited || state.tools.is_busy()) {
            context.request_repaint();
        }
    };
    let ran = panic::catch_unwind(AssertUnwindSafe(|| {
        event_loop::run(&title, options, create, &mut look)
    }));
    let was_open = hook.map(panic::set_hook).is_none();
    match ran {
        Ok(Ok(())) if was_open => Ok(()),
        Ok(Ok(())) => Err(no_adapter("none can draw on this display")),
        Err(fault) if was_open => panic::resume_unwind(fault),
        Err(fault) if fault.downcast_ref::<String>().is_some_and(|why| why.contains("xkb")) => Err(
            Error::new("the keyboard library is missing", "sudo apt install libxkbcommon-x11-0"),
        ),
        _ => Err(no_display("the one that is named does not answer")),
    }
}

struct Window<'a> {
    state: &'a RefCell<State>,
    picture: &'a RefCell<Option<Picture>>,
    is_fitted: bool,
    last_frame: Option<wgpu::SubmissionIndex>,
}

impl eframe::App for Window<'_> {
    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }

    /// While the window is hidden only this is called, so the run waits and nothing is drawn.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        let state = &mut *self.state.borrow_mut();
        let window = context.input(|input| input.viewport().clone());
        if window.close_requested() && !state.quit {
            obey(state, Request::Leave(Next::Quit));
            if !state.quit {
                context.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        }
        // The title bar and the task bar need room too, and only the system knows how much.
        if let Some(screen) = window.monitor_size.filter(|_| !self.is_fitted) {
            self.is_fitted = true;
            if (screen - context.content_rect().size() - Vec2::new(0.0, 90.0)).min_elem() < 0.0 {
                context.send_viewport_cmd(ViewportCommand::Maximized(true));
            }
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        // Waits for the frame before last. While the system withholds frames, as from a covered
        // window, nothing else would keep pictures from piling up in the queue.
        if let Some(gpu) = frame.wgpu_render_state()
            && let submission_index @ Some(_) = self.last_frame.replace(gpu.queue.submit([]))
        {
            let _ = gpu.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        }
        let state = &mut *self.state.borrow_mut();
        if let Some(file) = ui.input(|input| input.raw.dropped_files.last().cloned()) {
            obey(state, Request::Leave(Next::Open(file.path().into())));
        }
        app::frame(ui, state, self.picture.borrow_mut().as_mut());
        if state.quit {
            ui.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}
