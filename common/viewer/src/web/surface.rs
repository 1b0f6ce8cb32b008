//! The page's canvas, painted through WebGPU: the scene, then the panels over it.

use super::dom;
use crate::app::App;
use crate::gpu::Gpu;
use egui::{ClippedPrimitive, TexturesDelta, Vec2};
use std::sync::{Arc, OnceLock};
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;
use wgpu::{LoadOp, Operations, StoreOp, TextureFormat, TextureView};

const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// CSS pixels for each point. A small canvas shows the whole window a little smaller.
pub fn zoom(frame: &web_sys::DomRect) -> f32 {
    let size = Vec2::new(frame.width() as f32, frame.height() as f32);
    let wanted =
        if super::is_upright(size) { Vec2::new(420.0, 640.0) } else { Vec2::new(1100.0, 560.0) };
    (size / wanted).min_elem().clamp(0.65, 1.0)
}

pub struct Surface {
    canvas: HtmlCanvasElement,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    panels: egui_wgpu::Renderer,
    samples: u32,
    /// Pixels for each point.
    scale: f32,
    depth: Option<TextureView>,
    multisampled: Option<TextureView>,
    /// Why the device no longer works, once it does not.
    fault: Arc<OnceLock<String>>,
}

impl Surface {
    /// Takes over the canvas, or says why it cannot.
    pub async fn new() -> Result<Self, String> {
        let window = dom::window();
        if !js_sys::Reflect::get(&window.navigator(), &"gpu".into())
            .is_ok_and(|gpu| gpu.is_truthy())
        {
            return Err(match window.is_secure_context() {
                true => "this browser does not have it".into(),
                false => "browsers give it only to pages served over HTTPS".into(),
            });
        }
        let instance = wgpu::Instance::default();
        let adapter = instance.request_adapter(&wgpu::RequestAdapterOptions::default()).await;
        let adapter = adapter.map_err(|_| "the browser found no graphics adapter")?;
        let device = adapter.request_device(&wgpu::DeviceDescriptor::default()).await;
        let (device, queue) = device.map_err(|fault| fault.to_string())?;
        let canvas: HtmlCanvasElement = dom::element("canvas").unchecked_into();
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone()));
        let surface = surface.map_err(|fault| fault.to_string())?;
        let mut config =
            surface.get_default_config(&adapter, 1, 1).ok_or("the canvas refused it")?;
        config.view_formats = vec![config.format.add_srgb_suffix()];

        let fault = Arc::new(OnceLock::new());
        let (lost, refused) = (fault.clone(), fault.clone());
        device.set_device_lost_callback(move |_, _| {
            lost.get_or_init(|| "the browser took the graphics device away".into());
        });
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            refused.get_or_init(|| error.to_string());
        }));
        let software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Ok(Self {
            panels: egui_wgpu::Renderer::new(&device, config.format, Default::default()),
            samples: if software { 1 } else { 4 },
            canvas,
            surface,
            config,
            device,
            queue,
            scale: 1.0,
            depth: None,
            multisampled: None,
            fault,
        })
    }

    /// The size in points, and the pixels for each.
    pub fn size(&self) -> (Vec2, f32) {
        (Vec2::new(self.config.width as f32, self.config.height as f32) / self.scale, self.scale)
    }

    /// Follows the size that the page gives the canvas, and returns whether it needs painting.
    pub fn fit(&mut self) -> bool {
        let frame = self.canvas.get_bounding_client_rect();
        let most = f64::from(self.device.limits().max_texture_dimension_2d);
        let ratio =
            dom::window().device_pixel_ratio().min(most / frame.width().max(frame.height()));
        let [width, height] =
            [frame.width(), frame.height()].map(|side| (side * ratio).round().max(1.0) as u32);
        let scale = ratio as f32 * zoom(&frame);
        if (width, height, scale) == (self.config.width, self.config.height, self.scale) {
            return self.fault.get().is_some();
        }
        (self.config.width, self.config.height, self.scale) = (width, height, scale);
        self.surface.configure(&self.device, &self.config);
        self.depth = Some(self.attachment(DEPTH));
        self.multisampled = (self.samples > 1).then(|| self.attachment(self.scene_format()));
        true
    }

    /// The scene's shader gives linear light, and egui's gives sRGB, so each has its own view.
    fn scene_format(&self) -> TextureFormat {
        self.config.format.add_srgb_suffix()
    }

    fn attachment(&self, format: TextureFormat) -> TextureView {
        let (width, height) = (self.config.width, self.config.height);
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: self.samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    pub fn paint(
        &mut self,
        app: &mut App,
        shapes: &[ClippedPrimitive],
        textures: &TexturesDelta,
    ) -> Result<(), String> {
        if let Some(why) = self.fault.get() {
            return Err(why.clone());
        }
        for (id, changes) in &textures.set {
            for change in changes {
                self.panels.update_texture(&self.device, &self.queue, *id, change);
            }
        }
        if let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            self.paint_scene(app, &frame.texture, &mut encoder);
            self.paint_panels(shapes, &frame.texture, &mut encoder);
            self.queue.submit([encoder.finish()]);
            self.queue.present(frame);
        }
        textures.free.iter().for_each(|id| self.panels.free_texture(id));
        Ok(())
    }

    fn paint_scene(&self, app: &mut App, frame: &wgpu::Texture, to: &mut wgpu::CommandEncoder) {
        let colour = self.scene_format();
        let view = frame.create_view(&wgpu::TextureViewDescriptor {
            format: Some(colour),
            ..Default::default()
        });
        let [r, g, b, a] = egui::Rgba::from(app.theme.paper()).to_array().map(f64::from);
        let paper = LoadOp::Clear(wgpu::Color { r, g, b, a });
        let mut pass = to.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(&view),
                resolve_target: self.multisampled.as_ref().map(|_| &view),
                ops: Operations { load: paper, store: StoreOp::Store },
                depth_slice: None,
            })],
            depth_stencil_attachment: self.depth.as_ref().map(|view| {
                let far = Operations { load: LoadOp::Clear(1.0), store: StoreOp::Discard };
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: Some(far),
                    stencil_ops: None,
                }
            }),
            ..Default::default()
        });
        let Self { device, queue, samples, .. } = self;
        app.picture
            .draw(&Gpu { device, queue, colour, depth: DEPTH, samples: *samples }, &mut pass);
    }

    fn paint_panels(
        &mut self,
        shapes: &[ClippedPrimitive],
        frame: &wgpu::Texture,
        to: &mut wgpu::CommandEncoder,
    ) {
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [self.config.width, self.config.height],
            pixels_per_point: self.scale,
        };
        self.panels.update_buffers(&self.device, &self.queue, to, shapes, &screen);
        let pass = to.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.create_view(&Default::default()),
                resolve_target: None,
                ops: Operations { load: LoadOp::Load, store: StoreOp::Store },
                depth_slice: None,
            })],
            ..Default::default()
        });
        self.panels.render(&mut pass.forget_lifetime(), shapes, &screen);
    }
}
