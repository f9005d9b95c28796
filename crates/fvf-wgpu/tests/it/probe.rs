//! Reads back what a vertex stage computes, through a real render pipeline.

use fvf::{ElementType, Layout, Vertices};
use fvf_wgpu::VertexBuffers;

use crate::support::{GPU, submit};

/// A vertex stage to be watched.
pub(crate) struct Probe<'a> {
    pub(crate) wgsl: String,
    /// An expression of `input` that gives a struct.
    pub(crate) call: &'a str,
    /// Has an element for each member of that struct that is wanted.
    pub(crate) members: &'a Layout,
    pub(crate) buffers: &'a VertexBuffers,
    pub(crate) group: Option<wgpu::BindGroup>,
}

impl Probe<'_> {
    /// Pixels in a row, and so the most vertices.
    pub(crate) const WIDTH: u32 = 256;

    /// Draws each vertex as a column of points, whose colours are the bits of its members.
    pub(crate) fn draw(&self, vertices: &Vertices<'_>) -> Vertices<'static> {
        let (rows, count) = (self.members.stored().count() as u32, vertices.len());
        let size = wgpu::Extent3d { width: Self::WIDTH, height: rows, depth_or_array_layers: 1 };
        let target = GPU.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Uint,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let pixels = GPU.zeroed((16 * Self::WIDTH * rows).into());
        submit(&GPU, |encoder| {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &target.create_view(&Default::default()),
                    depth_slice: None,
                    resolve_target: None,
                    ops: Default::default(),
                })],
                ..Default::default()
            });
            pass.set_pipeline(&self.pipeline(rows));
            self.group.iter().for_each(|group| pass.set_bind_group(0, group, &[]));
            let (plan, streams) = (self.buffers.plan(), vertices.streams());
            for buffer in plan.buffers() {
                let bytes = match buffer.repack {
                    None => GPU.upload(streams[buffer.stream].data),
                    Some(_) => GPU.upload(&plan.repack(buffer, &streams, count).unwrap()),
                };
                pass.set_vertex_buffer(buffer.slot as u32, bytes.slice(..));
            }
            pass.draw(0..count as u32, 0..rows);
            drop(pass);
            let bytes_per_row = Some(16 * Self::WIDTH);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
            let buffer = wgpu::TexelCopyBufferInfo { buffer: &pixels, layout };
            encoder.copy_texture_to_buffer(target.as_image_copy(), buffer, size);
        });

        let pixels = GPU.download::<[f32; 4]>(&pixels).unwrap();
        let floats = self.members.stored().map(|element| (element.semantic, ElementType::Float4));
        let mut drawn = Vertices::zeroed(Layout::packed(floats).unwrap(), count);
        for (element, row) in self.members.stored().zip(pixels.chunks(Self::WIDTH as usize)) {
            drawn.write(element.semantic, &row[..count]).unwrap();
        }
        drawn
    }

    fn pipeline(&self, rows: u32) -> wgpu::RenderPipeline {
        let (Self { wgsl, call, .. }, width) = (self, Self::WIDTH);
        let members = self.members.stored().map(|e| format!("v.{}, ", e.semantic.identifier()));
        let members = String::from_iter(members);
        let source = format!(
            "{wgsl}
            struct Point {{
                @builtin(position) at: vec4f,
                @location(0) @interpolate(flat) bits: vec4u,
            }}
            @vertex fn probe(
                input: VertexInput, @builtin(vertex_index) x: u32, @builtin(instance_index) y: u32,
            ) -> Point {{
                let v = {call};
                var members = array({members});
                let at = (vec2f(f32(x), f32(y)) + 0.5) / vec2f({width}, {rows}) * 2.0 - 1.0;
                return Point(vec4f(at.x, -at.y, 0.0, 1.0), bitcast<vec4u>(members[y]));
            }}
            @fragment fn show(point: Point) -> @location(0) vec4u {{ return point.bits; }}"
        );
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module =
            &GPU.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let group =
            self.group.as_ref().map(|_| fvf_wgpu::VertexStage::bind_group_layout(&GPU.device));
        GPU.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&GPU.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[group.as_ref()],
                ..Default::default()
            })),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("probe"),
                compilation_options: Default::default(),
                buffers: &self.buffers.layouts(),
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::PointList,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::TextureFormat::Rgba32Uint.into())],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
