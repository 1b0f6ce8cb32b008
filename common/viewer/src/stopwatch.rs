//! Times the parts of a frame, for the `frame` example. It is no part of the crate's interface.

use crate::app::App;
use crate::gpu::Gpu;
use egui::{Pos2, Rect};
use pollster::block_on;
use runner::{Channel, Lab};
use std::time::Instant;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// What was measured, its value and unit, and the most that it may be.
pub type Row = (&'static str, f64, &'static str, Option<f64>);

/// The median of 31 calls, in ms.
fn time(mut work: impl FnMut()) -> f64 {
    let mut times = [(); 31].map(|()| {
        let start = Instant::now();
        work();
        1e3 * start.elapsed().as_secs_f64()
    });
    times.sort_by(f64::total_cmp);
    times[15]
}

/// A paused window of 1280×720, with no screen.
struct Bench {
    app: App,
    context: egui::Context,
}

impl Bench {
    fn new(scene: &str) -> Outcome<Self> {
        let lab = Lab::new("bench", "", &[]);
        let mut app = App::new(lab, Box::new(()), lab.parse("bench", scene)?, Vec::new(), false)?;
        app.stage.playing = false;
        let context = egui::Context::default();
        crate::Theme::install_fonts(&context);
        Ok(Self { app, context })
    }

    fn cloth(n: usize) -> Outcome<Self> {
        Self::new(&format!(
            "run = {{ dt = 1/60, solver = 'xpbd', substeps = 20 }}\n[cloth]\nparticles = [{n}, {n}]\n\
             mass = 0.2\nlinks = ['structural', 'shear']\npins = [[0, 0], [{}, 0]]",
            n - 1
        ))
    }

    /// All of a frame but its physics and its upload.
    fn frame(&mut self) {
        let screen_rect = Some(Rect::from_min_max(Pos2::ZERO, Pos2::new(1280.0, 720.0)));
        let input = egui::RawInput { screen_rect, ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| self.app.frame(ui.ctx(), &[]));
        output.textures_delta.clear();
        std::hint::black_box(self.context.tessellate(output.shapes, 1.0));
    }

    /// The time to hand the picture to the driver, which then draws it on a GPU if there is one.
    fn upload(&mut self) -> Outcome<f64> {
        let adapter = block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
        let (device, queue) = &block_on(adapter.request_device(&Default::default()))?;
        let (colour, depth) = (wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Depth32Float);
        let gpu = Gpu { device, queue, colour, depth, samples: 1 };
        // The pass is never submitted, so it needs nothing to draw into.
        Ok(time(|| {
            let mut encoder = device.create_command_encoder(&Default::default());
            self.app.picture.draw(&gpu, &mut encoder.begin_render_pass(&Default::default()));
            queue.submit([]);
            let _ = device.poll(wgpu::PollType::wait_indefinitely());
        }))
    }
}

/// Every figure.
pub fn measure() -> Outcome<Vec<Row>> {
    let mut cloth = Bench::cloth(128)?;
    let session = &mut cloth.app.stage.session;
    let physics = time(|| drop(session.advance(session.run().time() + 1.0 / 60.0, f64::INFINITY)));
    let frame = time(|| cloth.frame());
    let App { stage, picture, theme, .. } = &mut cloth.app;
    let painter = cloth.context.debug_painter();
    let normals = time(|| {
        let mut canvas = crate::Canvas::new(*theme, stage.camera, picture, painter.clone());
        crate::draw::scene(stage, &mut canvas);
    });
    let upload = cloth.upload()?;

    let mut large = Bench::cloth(256)?;
    (0..3).for_each(|_| large.frame());
    let stage = &large.app.stage;
    let (x, at) = (&stage.system().particles.x, stage.camera.area.center());
    let picking = time(|| drop(std::hint::black_box(Box::new(stage.camera.nearest(x, at)))));

    let mut swing = Bench::new(
        "particle = [{ name = 'o', pinned = true }, { name = 'a', position = [1, 0, 0] }]\n\
         rod = [{ between = ['o', 'a'] }]\nview = { plot = 'drift' }",
    )?;
    let mut after = |seconds| -> Outcome<[f64; 2]> {
        swing.app.stage.session.advance(seconds, f64::INFINITY)?;
        let points = swing.app.stage.session.lanes[0].trace.points(Channel::Kinetic).len();
        Ok([time(|| swing.frame()), points as f64])
    };
    let (second, hour) = (after(1.0)?, after(3600.0)?);
    Ok(vec![
        ("128×128: physics", physics, "ms", None),
        ("  normals and vertices", normals, "ms", None),
        ("  upload", upload, "ms", None),
        ("  those three", physics + normals + upload, "ms", Some(8.0)),
        ("  the panels and plots, besides", frame - normals, "ms", None),
        ("256×256: picking a particle", picking, "ms", Some(5.0)),
        ("a pendulum: the panels and plots after a second", second[0], "ms", None),
        ("  after an hour, over that", hour[0] / second[0], "×", Some(1.5)),
        ("  points kept of a curve after a second", second[1], "", None),
        ("  and after an hour", hour[1], "", None),
    ])
}
