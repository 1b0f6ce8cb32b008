//! Draws the canvas on the GPU. The whole scene is two draw calls with a tiny shader, which keeps
//! a machine with no GPU quick, and lines are smooth without multisampling.

/// The device to draw with, and what the render pass draws into.
pub(crate) struct Gpu<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    pub colour: wgpu::TextureFormat,
    pub depth: wgpu::TextureFormat,
    pub samples: u32,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Vertex {
    pub clip: [f32; 4],
    pub front: [u8; 4],
    pub back: [u8; 4],
    /// See `shader.wgsl`.
    pub shape: [f32; 4],
}

impl Vertex {
    pub const FACE: f32 = 0.0;
    pub const LINE: f32 = 1.0;
    pub const BALL: f32 = 2.0;
}

/// Triangles to draw.
#[derive(Default)]
pub(crate) struct Batch {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    buffers: [Option<wgpu::Buffer>; 2],
    pipeline: Option<wgpu::RenderPipeline>,
}

impl Batch {
    /// Past this the buffers would outgrow what every adapter allows, so the rest is not drawn.
    const MOST_VERTICES: usize = 3_000_000;

    pub fn clear(&mut self) {
        self.vertices.clear();
        self.triangles.clear();
    }

    #[inline]
    pub fn quad(&mut self, corners: [Vertex; 4]) {
        self.mesh(&corners, &[[0, 1, 2], [0, 2, 3]]);
    }

    #[inline]
    pub fn mesh(&mut self, vertices: &[Vertex], triangles: &[[u32; 3]]) {
        let first = self.vertices.len();
        if first + vertices.len() <= Self::MOST_VERTICES {
            self.vertices.extend_from_slice(vertices);
            self.triangles
                .extend(triangles.iter().map(|triangle| triangle.map(|i| i + first as u32)));
        }
    }

    fn draw(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>, solid: bool) {
        if self.triangles.is_empty() {
            return;
        }
        let [vertices, indices] = &mut self.buffers;
        let upload = |buffer: &mut Option<wgpu::Buffer>, bytes: &[u8], usage| {
            let size = bytes.len() as u64;
            buffer.take_if(|buffer| buffer.size() < size);
            let usage = usage | wgpu::BufferUsages::COPY_DST;
            let buffer = buffer.get_or_insert_with(|| {
                gpu.device.create_buffer(&wgpu::BufferDescriptor {
                    label: None,
                    size: size.next_power_of_two(),
                    usage,
                    mapped_at_creation: false,
                })
            });
            gpu.queue.write_buffer(buffer, 0, bytes);
            buffer.clone()
        };
        let vertices =
            upload(vertices, bytemuck::cast_slice(&self.vertices), wgpu::BufferUsages::VERTEX);
        let indices =
            upload(indices, bytemuck::cast_slice(&self.triangles), wgpu::BufferUsages::INDEX);
        pass.set_pipeline(self.pipeline.get_or_insert_with(|| pipeline(gpu, solid)));
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..3 * self.triangles.len() as u32, 0, 0..1);
    }
}

fn pipeline(gpu: &Gpu, solid: bool) -> wgpu::RenderPipeline {
    let module = gpu.device.create_shader_module(wgpu::include_wgsl!("shader.wgsl"));
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("canvas"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("vertex"),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Unorm8x4, 2 => Unorm8x4, 3 => Float32x4],
            })],
            compilation_options: Default::default(),
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some("fragment"),
            targets: &[Some(wgpu::ColorTargetState {
                format: gpu.colour,
                blend: Some(wgpu::BlendState::ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::COLOR,
            })],
            compilation_options: Default::default(),
        }),
        primitive: wgpu::PrimitiveState::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: gpu.depth,
            depth_write_enabled: Some(solid),
            depth_compare: Some(wgpu::CompareFunction::LessEqual),
            stencil: wgpu::StencilState::default(),
            bias: wgpu::DepthBiasState::default(),
        }),
        multisample: wgpu::MultisampleState { count: gpu.samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}

/// The solid things, then those that are seen through.
#[derive(Default)]
pub(crate) struct Picture {
    pub solid: Batch,
    pub clear: Batch,
}

impl Picture {
    pub fn draw(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>) {
        self.solid.draw(gpu, pass, true);
        self.clear.draw(gpu, pass, false);
    }
}
