//! Draws a skinned, N-patched and lit mesh off screen, beside the same mesh without its patches.
//!
//! ```console
//! $ cargo run -p fvf-wgpu --example tentacle -- tentacle.png
//! ```
//!
//! The vertices never leave the device. One compute pass skins them, another curves the triangles,
//! and the fixed-function pipeline lights them as the vertex stage of an ordinary render pipeline.

use std::error::Error;
use std::f32::consts::TAU;

use fvf::process::Processor;
use fvf::state::{Light, State, VertexBlend};
use fvf::tessellate::{Detail, Patches, Surface, Tessellator};
use fvf::{Layout, Usage, Vertices};
use fvf_wgpu::{Gpu, Job, ProcessPass, Stream, TessellatePass, VertexStage};
use glam::camera::lh;
use glam::{Mat4, Vec3, vec3};
use wgpu::{Buffer, CommandEncoder, RenderPipeline, Texture, TextureFormat, TextureUsages};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 768, height: 512, depth_or_array_layers: 1 };
const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// There is a bone at each ring of vertices.
const RINGS: u32 = 8;
const SIDES: u32 = 5;
const BONE_LENGTH: f32 = 0.55;

const FRAGMENT_STAGE: &str = "
@fragment
fn paint(v: VertexOutput) -> @location(0) vec4f {
    return vec4f(v.color0.rgb + v.color1.rgb, 1.0);
}";

fn main() -> Result {
    let path = std::env::args().nth(1).unwrap_or("tentacle.png".to_owned());
    let gpu = Gpu::new(wgpu::Limits::default())?;
    let mut encoder = gpu.device.create_command_encoder(&Default::default());

    let (rest, triangles, pose) = (vertices()?, triangles(), pose());
    let layout: Layout = "xyz | normal | diffuse".parse()?;
    let stride = layout.vertex_size(0) as u32;
    let room_for = |count: usize| gpu.zeroed(count as u64 * u64::from(stride));

    let skin = ProcessPass::new(&gpu.device, Processor::blend(&pose, rest.layout(), &layout)?)?;
    let (stored, posed) = (gpu.upload(rest.streams()[0].data), room_for(rest.len()));
    let from = [Stream::new(&stored, rest.layout().vertex_size(0) as u32)];
    let controls = [Stream::new(&posed, stride)];
    skin.record(&mut encoder, &pose, Job::new(&from, &controls, rest.len()))?;

    let patches = Patches::new(Surface::N_PATCH, triangles.clone())?;
    let tessellator = Tessellator::new(&layout, &patches, &Detail::uniform(12.0))?;
    let curved = room_for(tessellator.size().vertices);
    let tessellate = TessellatePass::new(&gpu.device, &tessellator)?;
    tessellate.record(&mut encoder, &controls, Stream::new(&curved, stride))?;

    let meshes = [(-2.5, &posed, triangles), (0.9, &curved, tessellator.indices())];
    let pixels = draw(&gpu, &mut encoder, &layout, &meshes)?;
    gpu.queue.submit([encoder.finish()]);
    let pixels = gpu.download::<u8>(&pixels)?;
    image::save_buffer(&path, &pixels, SIZE.width, SIZE.height, image::ColorType::Rgba8)?;
    println!("{path}: drawn by {}", gpu.info.name);
    Ok(())
}

/// A tapering tube up the y axis, in the packed types of a late Direct3D 9 game.
fn vertices() -> Result<Vertices<'static>> {
    let layout = "position:float16_4, blendweight:ubyte4n, blendindices:ubyte4, normal:dec3n, color:d3dcolor";
    let mut vertices = Vertices::zeroed(layout.parse()?, (RINGS * SIDES) as usize);
    let mut write = |usage, value: &dyn Fn(f32, Vec3) -> Vec3| {
        let values = (0..RINGS * SIDES).map(|n| {
            let (sin, cos) = (TAU * (n % SIDES) as f32 / SIDES as f32).sin_cos();
            value((n / SIDES) as f32, vec3(cos, 0.0, sin)).to_array()
        });
        vertices.write(usage, &Vec::from_iter(values))
    };
    let tip = (RINGS - 1) as f32;
    let radius = |ring: f32| 0.62 * (1.0 - (ring / tip).powi(2)).sqrt() * (1.0 - 0.07 * ring);
    write(Usage::Position, &|ring, out| out * radius(ring) + Vec3::Y * ring * BONE_LENGTH)?;
    write(Usage::Normal, &|ring, out| {
        if ring < tip { (out + Vec3::Y * 0.15).normalize() } else { Vec3::Y }
    })?;
    write(Usage::BlendWeight, &|_, _| Vec3::X * 0.5)?;
    write(Usage::BlendIndices, &|ring, _| vec3(ring, (ring - 1.0).max(0.0), 0.0))?;
    write(Usage::Color, &|ring, _| vec3(0.15, 0.45, 0.85).lerp(vec3(1.0, 0.45, 0.2), ring / tip))?;
    Ok(vertices)
}

fn triangles() -> Vec<u32> {
    let quad = |a: u32| {
        let b = a - a % SIDES + (a + 1) % SIDES;
        [a, a + SIDES, b + SIDES, a, b + SIDES, b]
    };
    (0..(RINGS - 1) * SIDES).flat_map(quad).collect()
}

/// Each bone leans further than the one before.
fn pose() -> State {
    let mut state = State::default();
    (state.modes.vertex_blend, state.modes.indexed_blend) = (VertexBlend::Weights1, true);
    let mut bone = Mat4::IDENTITY;
    for ring in 0..RINGS {
        let joint = Mat4::from_translation(Vec3::Y * ring as f32 * BONE_LENGTH);
        bone *= joint * Mat4::from_rotation_z(-0.11 * ring as f32) * joint.inverse();
        state.world.push(bone.to_cols_array_2d());
    }
    state
}

/// The camera, lights and material, for a mesh that stands at `x`.
fn scene(x: f32) -> State {
    let aspect = SIZE.width as f32 / SIZE.height as f32;
    let mut state = State {
        world: vec![Mat4::from_translation(Vec3::X * x).to_cols_array_2d()],
        view: lh::view::look_at_mat4(vec3(0.0, 3.0, -9.0), Vec3::Y * 1.4, Vec3::Y)
            .to_cols_array_2d(),
        projection: lh::proj::directx::perspective(0.5, aspect, 1.0, 20.0).to_cols_array_2d(),
        ..State::default()
    };
    state.modes.specular = true;
    (state.material.specular, state.material.power) = ([0.7; 4], 40.0);
    let key = Light::directional([0.5, -0.6, 0.7], [1.0; 4]);
    state.lights.insert(0, Light { specular: [1.0; 4], ..key });
    state.lights.insert(1, Light::directional([-0.8, 0.3, 0.4], [0.3, 0.3, 0.4, 1.0]));
    state
}

/// Records the draws, and returns the buffer that will hold the pixels.
fn draw(
    gpu: &Gpu,
    encoder: &mut CommandEncoder,
    layout: &Layout,
    meshes: &[(f32, &Buffer, Vec<u32>)],
) -> Result<Buffer> {
    let varyings = "xyzw | diffuse | specular".parse()?;
    let stage = VertexStage::new(Processor::fixed_function(&scene(0.0), layout, &varyings)?, &[])?;
    let [color, depth] = [COLOR, DEPTH].map(|format| target(gpu, format));
    let background = wgpu::LoadOp::Clear(wgpu::Color { r: 0.09, g: 0.1, b: 0.12, a: 1.0 });
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &color.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: background, ..Default::default() },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth.create_view(&Default::default()),
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(1.0),
                ..Default::default()
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.set_pipeline(&pipeline(&gpu.device, &stage));
    for (x, vertices, indices) in meshes {
        pass.set_bind_group(0, &stage.bind_group(&gpu.device, &scene(*x))?, &[]);
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(gpu.upload(indices).slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..indices.len() as u32, 0, 0..1);
    }
    drop(pass);

    let pixels = gpu.zeroed((4 * SIZE.width * SIZE.height).into());
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.width), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &pixels, layout };
    encoder.copy_texture_to_buffer(color.as_image_copy(), destination, SIZE);
    Ok(pixels)
}

fn pipeline(device: &wgpu::Device, stage: &VertexStage) -> RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl((stage.wgsl(0) + FRAGMENT_STAGE).into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&VertexStage::bind_group_layout(device))],
            ..Default::default()
        })),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(VertexStage::ENTRY_POINT),
            compilation_options: Default::default(),
            buffers: &stage.buffers().layouts(),
        },
        // Direct3D 9's default is to cull anticlockwise triangles.
        primitive: wgpu::PrimitiveState {
            front_face: wgpu::FrontFace::Cw,
            cull_mode: Some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::LessEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(COLOR.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn target(gpu: &Gpu, format: TextureFormat) -> Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}
