//! Painting panels and the view into pixels, with no screen.

use super::{Picture, Screen};
use eframe::egui_wgpu::{RenderState, Renderer, RendererOptions, ScreenDescriptor};
use egui::{Pos2, Rect};
use runner::{Error, Result};
use std::sync::{Arc, OnceLock};

pub(crate) struct Easel {
    /// Its own renderer, as its textures have the same numbers as the window's.
    screen: Screen,
    context: egui::Context,
    texture: wgpu::Texture,
    buffer: wgpu::Buffer,
    /// While a painting is on its way to the buffer. It is set to whether that has arrived whole.
    copied: Option<Arc<OnceLock<bool>>>,
}

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The rows of a copy are padded to 256 bytes.
fn bytes_per_row(width: u32) -> u32 {
    (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl Easel {
    pub fn new(picture: &Picture, [width, height]: [u32; 2]) -> Result<Self> {
        let mut gpu = picture.screen.gpu.clone();
        let most = gpu.device.limits().max_texture_dimension_2d;
        if width.max(height) > most {
            let cause = format!("this graphics adapter draws at most {most} pixels a side");
            return Err(Error::new(cause, "choose a smaller size"));
        }
        let options = RendererOptions { dithering: false, ..Default::default() };
        gpu.renderer =
            Arc::new(egui::mutex::RwLock::new(Renderer::new(&gpu.device, FORMAT, options)));
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (bytes_per_row(width) * height).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        Ok(Self {
            screen: Screen { gpu, texture: None },
            context: egui::Context::default(),
            texture,
            buffer,
            copied: None,
        })
    }

    /// Has `show` lay out a frame, with `sharpness` pixels to a point. With a `picture` it is painted too.
    pub fn draw(
        &mut self,
        sharpness: f32,
        mut picture: Option<&mut Picture>,
        mut show: impl FnMut(&mut egui::Ui, Option<&mut Picture>),
    ) {
        let size =
            egui::vec2(self.texture.width() as f32, self.texture.height() as f32) / sharpness;
        let mut input = egui::RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size)),
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(sharpness);
        let mut swap = |picture: &mut Option<&mut Picture>| {
            picture
                .iter_mut()
                .for_each(|picture| std::mem::swap(&mut picture.screen, &mut self.screen))
        };
        swap(&mut picture);
        let mut output = self.context.run_ui(input, |ui| show(ui, picture.as_deref_mut()));
        swap(&mut picture);
        let RenderState { device, queue, renderer, .. } = &self.screen.gpu;
        for (id, changes) in &output.textures_delta.set {
            changes
                .iter()
                .for_each(|change| renderer.write().update_texture(device, queue, *id, change));
        }
        output.textures_delta.clear();
        if picture.is_some() {
            self.paint(&self.context.tessellate(output.shapes, sharpness), sharpness);
        }
    }

    fn paint(&mut self, shapes: &[egui::ClippedPrimitive], pixels_per_point: f32) {
        let RenderState { device, queue, renderer, .. } = &self.screen.gpu;
        let (mut renderer, size) = (renderer.write(), self.texture.size());
        let screen =
            ScreenDescriptor { size_in_pixels: [size.width, size.height], pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.update_buffers(device, queue, &mut encoder, shapes, &screen);
        let [r, g, b, a] =
            self.context.global_style().visuals.panel_fill.to_normalized_gamma_f32().map(f64::from);
        let target = wgpu::RenderPassColorAttachment {
            view: &self.texture.create_view(&Default::default()),
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                ..Default::default()
            },
            depth_slice: None,
        };
        let pass =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
        renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), shapes, &screen);
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(bytes_per_row(size.width)),
            ..Default::default()
        };
        let copy = wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout };
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), copy, size);
        queue.submit([encoder.finish()]);
        let copied = self.copied.insert(Arc::default()).clone();
        self.buffer.map_async(wgpu::MapMode::Read, .., move |mapped| {
            copied.get_or_init(|| mapped.is_ok());
        });
    }

    pub fn is_painting(&self) -> bool {
        self.copied.is_some()
    }

    /// The red, green and blue of each pixel. A desktop waits for them. A browser has to ask again.
    pub fn pixels(&mut self) -> Result<Option<Vec<u8>>> {
        let wait = if cfg!(target_arch = "wasm32") {
            wgpu::PollType::Poll
        } else {
            wgpu::PollType::wait_indefinitely()
        };
        let _ = self.screen.gpu.device.poll(wait);
        let Some(copied) = self.copied.take_if(|copied| copied.get().is_some()) else {
            return Ok(None);
        };
        let lost = || {
            Error::new("the graphics adapter did not give the picture back", "try a smaller size")
        };
        let bytes = (copied.get() == Some(&true))
            .then(|| self.buffer.get_mapped_range(..).ok())
            .flatten()
            .ok_or_else(lost)?;
        let width = self.texture.width();
        let mut rgb = Vec::with_capacity(bytes.len() * 3 / 4);
        for row in bytes.chunks(bytes_per_row(width) as usize) {
            row.as_chunks().0[..width as usize]
                .iter()
                .for_each(|&[r, g, b, _]| rgb.extend([r, g, b]));
        }
        drop(bytes);
        self.buffer.unmap();
        Ok(Some(rgb))
    }
}
