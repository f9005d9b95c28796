//! A binding plan in wgpu's types.

use fvf::Layout;
use fvf::binding::{NativeFormat, Plan, Step, Target};
use wgpu::{VertexAttribute, VertexBufferLayout, VertexFormat, VertexStepMode};

use crate::Error;

/// The vertex buffer layouts of a declaration.
///
/// The [`plan`](Self::plan) says which stream goes in which slot and whether it must be repacked,
/// and its [`shader`](Plan::shader) is the WGSL that declares the attributes and fixes their values.
///
/// ```
/// let buffers = fvf_wgpu::VertexBuffers::new(&"xyz | diffuse".parse()?, &[20])?;
/// let layout = buffers.layouts().remove(0).unwrap();
/// assert_eq!(layout.array_stride, 20);
/// assert_eq!(layout.attributes[1].format, wgpu::VertexFormat::Unorm8x4Bgra);
/// assert!(buffers.plan().shader().contains("@location(1) color0: vec4f"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct VertexBuffers {
    plan: Plan,
    /// By slot.
    attributes: Vec<Vec<VertexAttribute>>,
}

impl VertexBuffers {
    /// For per-vertex data with these strides, by stream number. A stream that has none is packed.
    pub fn new(layout: &Layout, strides: &[usize]) -> Result<Self, Error> {
        Self::from_plan(Plan::with_strides(layout, Target::WebGpu, strides)?)
    }

    /// For any plan whose target is WebGPU, such as one with instance data.
    pub fn from_plan(plan: Plan) -> Result<Self, Error> {
        if plan.target() != Target::WebGpu {
            return Err(Error::WrongTarget(plan.target()));
        }
        let attributes = plan.buffers().iter().map(|buffer| {
            Vec::from_iter(plan.attributes_in(buffer).map(|attribute| VertexAttribute {
                format: format(attribute.fetch.format),
                offset: attribute.offset as u64,
                shader_location: attribute.location as u32,
            }))
        });
        Ok(Self { attributes: attributes.collect(), plan })
    }

    /// The plan.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// What [`wgpu::VertexState::buffers`] takes.
    pub fn layouts(&self) -> Vec<Option<VertexBufferLayout<'_>>> {
        let layouts =
            self.plan.buffers().iter().zip(&self.attributes).map(|(buffer, attributes)| {
                let step_mode = match buffer.step {
                    Step::Vertex | Step::Constant => VertexStepMode::Vertex,
                    Step::Instance(_) => VertexStepMode::Instance,
                };
                Some(VertexBufferLayout {
                    array_stride: buffer.stride as u64,
                    step_mode,
                    attributes,
                })
            });
        layouts.collect()
    }
}

fn format(format: NativeFormat) -> VertexFormat {
    match &*format.to_string() {
        "float32" => VertexFormat::Float32,
        "float32x2" => VertexFormat::Float32x2,
        "float32x3" => VertexFormat::Float32x3,
        "float32x4" => VertexFormat::Float32x4,
        "float16x2" => VertexFormat::Float16x2,
        "float16x4" => VertexFormat::Float16x4,
        "uint8x4" => VertexFormat::Uint8x4,
        "uint32" => VertexFormat::Uint32,
        "sint16x2" => VertexFormat::Sint16x2,
        "sint16x4" => VertexFormat::Sint16x4,
        "unorm8x4" => VertexFormat::Unorm8x4,
        "unorm8x4-bgra" => VertexFormat::Unorm8x4Bgra,
        "unorm16x2" => VertexFormat::Unorm16x2,
        "unorm16x4" => VertexFormat::Unorm16x4,
        "snorm16x2" => VertexFormat::Snorm16x2,
        "snorm16x4" => VertexFormat::Snorm16x4,
        other => unreachable!("no element type is fetched as {other}"),
    }
}
