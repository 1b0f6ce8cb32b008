//! The window on a desktop: finding a display and an adapter, the loop, and screenshots.

use crate::Tools;
use crate::app::App;
use crate::panels::dialogs::Next;
use crate::window::Screen;
use kiss3d::window::{CanvasSetup, NumSamples, Window};
use pollster::block_on;
use runner::cli::{Request, WindowError};
use runner::{Error, Lab, Scene};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant, SystemTime};

/// The `main` of a lab: the shared command line, with a window.
pub fn main(lab: Lab, tools: Box<dyn Tools>) -> ExitCode {
    runner::cli::main_with_window(lab, |Request { scene, size, dark, screenshot, .. }| {
        let mut app = App::new(lab, tools, scene, Vec::new(), dark).map_err(WindowError::Failed)?;
        match screenshot {
            Some((time, path)) => shoot(&mut app, size, time, &path),
            None => show(&mut app, size),
        }
    })
}

/// Opens a window on `scene`, with other named scenes beside it as ghosts, until it is closed.
pub fn open(
    lab: Lab,
    tools: Box<dyn Tools>,
    scene: Scene,
    ghosts: Vec<(String, Scene)>,
) -> Result<(), WindowError> {
    show(&mut App::new(lab, tools, scene, ghosts, false).map_err(WindowError::Failed)?, [1280, 720])
}

/// Checks for a display and a graphics adapter, and names the adapter.
pub fn probe() -> Result<String, Error> {
    display()?;
    adapter().map(|adapter| format!("{} ({})", adapter.name, adapter.backend))
}

fn no_display(why: &str) -> Error {
    let fix = "run it on a desktop, connect with `ssh -X`, or start it under `xvfb-run`; `run` and `screenshot` need no display";
    Error::new(format!("there is no display ({why})"), fix)
}

fn no_adapter(why: &str) -> Error {
    let fix = match std::env::consts::OS {
        "windows" => {
            "install the graphics driver for DirectX 12 or Vulkan; Windows 10 and later have a software one"
        }
        "macos" => "use a Mac that supports Metal",
        _ => {
            "install a Vulkan driver; with no GPU: sudo apt install mesa-vulkan-drivers libvulkan1"
        }
    };
    Error::new(format!("there is no usable graphics adapter ({why})"), fix)
}

fn display() -> Result<(), Error> {
    let set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(any(windows, target_os = "macos")) || set("DISPLAY") || set("WAYLAND_DISPLAY") {
        return Ok(());
    }
    Err(no_display("neither DISPLAY nor WAYLAND_DISPLAY is set"))
}

/// OpenGL is not asked for: kiss3d's shaders need more than it gives.
fn adapter() -> Result<wgpu::AdapterInfo, Error> {
    let backends = wgpu::Backends::PRIMARY;
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let found = block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default()));
    found
        .map(|adapter| adapter.get_info())
        .map_err(|_| no_adapter("no Vulkan, Metal or DirectX 12 driver answered"))
}

/// kiss3d panics when it cannot make a window. The checks above find the usual causes first, and
/// this turns the rest, such as a DISPLAY that leads nowhere, into a message too.
fn create(make: impl FnOnce(CanvasSetup) -> Window) -> Result<Screen, Error> {
    let software = adapter()?.device_type == wgpu::DeviceType::Cpu;
    let setup = CanvasSetup {
        samples: if software { NumSamples::One } else { NumSamples::Four },
        ..CanvasSetup::default()
    };
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let made = panic::catch_unwind(AssertUnwindSafe(|| Screen::new(make(setup))));
    panic::set_hook(hook);
    made.map_err(|fault| {
        let why = fault
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(fault.downcast_ref::<&str>().copied())
            .unwrap_or("");
        match why {
            _ if why.contains("xkb") => {
                Error::new("the keyboard library is missing", "sudo apt install libxkbcommon-x11-0")
            }
            _ if why.contains("event loop") || why.contains("create window") => {
                no_display("the one that is named does not answer")
            }
            _ => no_adapter(why.lines().next().unwrap_or("")),
        }
    })
}

fn show(app: &mut App, [width, height]: [u32; 2]) -> Result<(), WindowError> {
    let title = format!("{} - Constraint Labs", app.lab.name);
    let screen = display().and_then(|()| {
        create(|setup| block_on(Window::new_with_setup(&title, width, height, setup)))
    });
    let mut screen = screen.map_err(WindowError::Unavailable)?;
    let (mut watcher, mut frames_owed) = (Watcher::default(), 0);
    while !app.quit && !screen.window.should_close() {
        let start = Instant::now();
        if let Some(path) = screen.window.dropped_files().pop() {
            app.leave_for(Next::Open(path));
        }
        // egui sees an event a frame late, and may need a few more to settle.
        if screen.listen(app) | watcher.reload_if_edited(app)
            || app.is_busy()
            || app.stage.needs_framing
        {
            frames_owed = 5;
        }
        if frames_owed > 0
            || screen.window.egui_context().has_requested_repaint() && app.dialog.is_some()
        {
            frames_owed -= i32::from(frames_owed > 0);
            block_on(screen.frame(app));
            // Without vsync, or when minimised, nothing else would hold the loop back.
            std::thread::sleep(Duration::from_millis(6).saturating_sub(start.elapsed()));
        } else {
            std::thread::sleep(Duration::from_millis(15));
            screen.window.canvas_mut().poll_events();
        }
    }
    Ok(())
}

fn shoot(
    app: &mut App,
    [width, height]: [u32; 2],
    time: f64,
    path: &Path,
) -> Result<(), WindowError> {
    let screen = create(|setup| block_on(Window::new_headless_with_setup(width, height, setup)));
    let mut screen = screen.map_err(WindowError::Unavailable)?;
    app.stage.session.advance(time, f64::INFINITY).map_err(WindowError::Failed)?;
    (app.stage.clock, app.stage.playing) = (app.stage.run().time(), false);
    for _ in 0..6 {
        app.stage.needs_framing = true;
        block_on(screen.frame(app));
    }
    let image = screen.window.snap_image();
    let png = runner::figure::encode_png(image.width(), image.height(), image.as_raw());
    png.and_then(|png| runner::files::write(path, &png)).map_err(WindowError::Failed)
}

/// Notices when the scene's files are edited.
#[derive(Default)]
struct Watcher {
    known: Vec<(PathBuf, Option<(SystemTime, u64)>)>,
    looked: Option<Instant>,
    /// An editor may save in several steps, so a change counts once the file has been still.
    changed: bool,
}

impl Watcher {
    fn reload_if_edited(&mut self, app: &mut App) -> bool {
        if self.looked.is_some_and(|then| then.elapsed() < Duration::from_millis(200))
            && !app.just_saved
        {
            return false;
        }
        self.looked = Some(Instant::now());
        let stamp = |path: &Path| {
            path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())))
        };
        let now: Vec<_> = app
            .stage
            .session
            .scene
            .files()
            .into_iter()
            .map(|path| (path.clone(), stamp(&path)))
            .collect();
        let same_files = now.iter().map(|file| &file.0).eq(self.known.iter().map(|file| &file.0));
        let edited = same_files && now != self.known && !app.just_saved;
        app.just_saved = false;
        self.known = now;
        let settled = std::mem::replace(&mut self.changed, edited) && !edited;
        if settled {
            app.leave_for(Next::Reload);
        }
        settled
    }
}
