//! The 3D picture. kiss3d draws it off screen with eframe's device, and egui shows it as a texture.

mod easel;
mod graph;
mod material;

pub(crate) use easel::Easel;

use crate::shapes::Shapes;
use crate::{Camera, Theme};
use eframe::egui_wgpu::{RenderState, WgpuConfiguration, WgpuSetup};
use egui::{Rect, TextureId};
use graph::Graph;
use kiss3d::glamx::Vec3;
use kiss3d::post_processing::Tonemap;
use kiss3d::prelude::{Context, NumSamples, OffscreenSurface, OrbitCamera3d};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Poll, Waker};
use wgpu::FilterMode;

/// How to ask for a device that kiss3d can use.
pub(crate) fn device_wishes() -> WgpuConfiguration {
    let mut wishes = WgpuConfiguration::default();
    if let WgpuSetup::CreateNew(setup) = &mut wishes.wgpu_setup {
        if cfg!(not(target_arch = "wasm32")) {
            setup.instance_descriptor.backends = wgpu::Backends::PRIMARY;
        }
        setup.device_descriptor = Arc::new(|adapter| {
            let mut required_limits = adapter.limits();
            // With more, kiss3d would sort its one light into clusters in every frame.
            let buffers = &mut required_limits.max_storage_buffers_per_shader_stage;
            *buffers = (*buffers).min(2);
            wgpu::DeviceDescriptor { required_limits, ..Default::default() }
        });
    }
    wishes
}

/// What draws. In a browser kiss3d holds on to it after drawing, until the next animation frame.
type Painter = Pin<Box<dyn Future<Output = (OffscreenSurface, Graph)>>>;

/// Dropping it destroys the device, so it must outlive eframe.
pub(crate) struct Picture {
    screen: Screen,
    painter: Painter,
}

/// Where the picture is shown: egui's renderer, and the number that it has given kiss3d's texture.
struct Screen {
    gpu: RenderState,
    texture: Option<(TextureId, wgpu::TextureView)>,
}

fn poll(painter: &mut Painter) -> Poll<(OffscreenSurface, Graph)> {
    painter.as_mut().poll(&mut std::task::Context::from_waker(Waker::noop()))
}

fn is_software(gpu: &RenderState) -> bool {
    gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu
}

fn is_webgl(gpu: &RenderState) -> bool {
    gpu.adapter.get_info().backend == wgpu::Backend::Gl
}

impl Picture {
    pub fn new(gpu: &RenderState) -> Self {
        let RenderState { instance, device, queue, adapter, .. } = gpu.clone();
        Context::init(instance, device, queue, adapter, wgpu::TextureFormat::Rgba8Unorm);
        let (device, software) = (gpu.device.clone(), is_software(gpu));
        let painter = async move {
            // On WebGL2 kiss3d makes layouts that are invalid, for points that we never draw.
            let ignored = device.push_error_scope(wgpu::ErrorFilter::Validation);
            let mut surface = OffscreenSurface::new(64, 64).await;
            kiss3d::resource::MaterialManager2d::get_global_manager(|_| ());
            drop(ignored);
            surface.set_shadow_atlas_layers(2); // WebGL2 takes one layer for no array at all
            surface.set_shadow_resolution(if software { 1024 } else { 2048 });
            surface.set_bloom_enabled(false);
            surface.set_tonemap(Tonemap::None);
            (surface, Graph::new())
        };
        Self { screen: Screen { gpu: gpu.clone(), texture: None }, painter: Box::pin(painter) }
    }

    /// Whether `draw` would draw now, and not show the picture before.
    pub fn is_free(&mut self) -> bool {
        let Poll::Ready(free) = poll(&mut self.painter) else { return false };
        self.painter = Box::pin(std::future::ready(free));
        true
    }

    /// Draws `shapes` in the part `area` of the window, which is centred on what the `camera` looks at.
    pub fn draw(
        &mut self,
        context: &egui::Context,
        area: Rect,
        shapes: Shapes,
        camera: &Camera,
        theme: Theme,
    ) -> egui::Shape {
        if let Poll::Ready((mut surface, mut graph)) = poll(&mut self.painter) {
            // With no GPU, smooth edges would cost a quarter of the frames.
            let is_smooth = !(shapes.is_moving && is_software(&self.screen.gpu));
            // kiss3d cannot take several samples of a pixel on WebGL2, so there it draws more pixels.
            let (samples, least_scale) = match (is_smooth, is_webgl(&self.screen.gpu)) {
                (false, _) => (NumSamples::One, 0.0),
                (true, false) => (NumSamples::Four, 0.0),
                (true, true) => (NumSamples::One, 2.0 * context.zoom_factor()),
            };
            let most = self.screen.gpu.device.limits().max_texture_dimension_2d;
            let scale = context.pixels_per_point().max(least_scale);
            let size = [area.width(), area.height()]
                .map(|side| ((side * scale).round() as u32).clamp(1, most));
            if surface.size().to_array() != size {
                surface.resize(size[0], size[1]);
            }
            surface.set_samples(samples);
            self.screen.register(surface.output_view());
            surface.set_background_color(crate::theme::linear(theme.paper()));
            graph.show(shapes, camera);
            let [_, up, forward] = camera.axes().map(|axis| Vec3::from_array(axis.cast().into()));
            let field = 2.0 * (0.5 * area.height() / camera.focal_length() as f32).atan();
            let mut eye = OrbitCamera3d::new_with_frustum(field, 0.01, 1e4, -forward, Vec3::ZERO);
            eye.set_up_axis(up);
            eye.look_at(-forward, Vec3::ZERO);
            self.painter = Box::pin(async move {
                surface.render_3d(&mut graph.root, &mut eye).await;
                (surface, graph)
            });
            self.is_free();
        } else {
            context.request_repaint();
        }
        let whole = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        let image = |(id, _): &(_, _)| egui::Shape::image(*id, area, whole, egui::Color32::WHITE);
        self.screen.texture.as_ref().map_or(egui::Shape::Noop, image)
    }
}

impl Screen {
    /// Tells egui of kiss3d's texture, which is a new one after each change of size.
    fn register(&mut self, view: wgpu::TextureView) {
        let filter = if is_webgl(&self.gpu) { FilterMode::Linear } else { FilterMode::Nearest };
        let (device, mut renderer) = (&self.gpu.device, self.gpu.renderer.write());
        let id = match &self.texture {
            Some((_, known)) if *known == view => return,
            Some((id, _)) => {
                renderer.update_egui_texture_from_wgpu_texture(device, &view, filter, *id);
                *id
            }
            None => renderer.register_native_texture(device, &view, filter),
        };
        self.texture = Some((id, view));
    }
}
