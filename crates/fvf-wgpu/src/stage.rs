//! A processor as the vertex stage of a render pipeline.

use std::sync::Arc;

use fvf::binding::{Plan, Target};
use fvf::draw::Frequencies;
use fvf::listing::{Listing, Record, Slot};
use fvf::process::Processor;
use fvf::state::State;
use fvf::{Element, ElementType, Layout, Semantic, Usage};
use wgpu::{BindGroup, BindGroupLayout, BufferUsages, Device, ShaderStages};

use crate::{Error, VertexBuffers, resources, wgsl};

/// Fixed function or a Direct3D shader, as the vertex stage of your own render pipeline.
///
/// The processor's destination lists what the fragment stage receives, and must have a POSITION0
/// of four components. Its types say only how many components are computed: nothing is quantised.
///
/// ```
/// use fvf::{process::Processor, state::State};
/// use fvf_wgpu::VertexStage;
///
/// let (from, to) = ("xyz | normal".parse()?, "xyzw | diffuse".parse()?);
/// let stage = VertexStage::new(Processor::fixed_function(&State::default(), &from, &to)?, &[])?;
/// let source = stage.wgsl(0)
///     + "@fragment fn paint(v: VertexOutput) -> @location(0) vec4f { return v.color0; }";
/// assert!(source.contains(VertexStage::ENTRY_POINT));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct VertexStage {
    processor: Arc<Processor>,
    listing: Listing,
    buffers: VertexBuffers,
}

impl VertexStage {
    /// The name of the entry point.
    pub const ENTRY_POINT: &str = "vertex_main";

    /// For per-vertex data with these strides, by stream number. A stream that has none is packed.
    pub fn new(processor: impl Into<Arc<Processor>>, strides: &[usize]) -> Result<Self, Error> {
        Self::with_frequencies(processor, strides, &Frequencies::default())
    }

    /// For these strides and settings of `SetStreamSourceFreq`.
    pub fn with_frequencies(
        processor: impl Into<Arc<Processor>>,
        strides: &[usize],
        frequencies: &Frequencies,
    ) -> Result<Self, Error> {
        let processor = processor.into();
        let position = processor.destination().find(Usage::Position);
        position.filter(|element| element.ty.components() == 4).ok_or(Error::NoClipPosition)?;

        let (source, listing) = (processor.source(), processor.listing().without_clip_flags());
        let stride = |stream| strides.get(stream).copied().unwrap_or(source.vertex_size(stream));
        let strides = Vec::from_iter((0..source.stream_count()).map(stride));
        let read = attributes_read(source, &listing);
        let plan = Plan::with_frequencies(&read, Target::WebGpu, &strides, frequencies)?;
        Ok(Self { buffers: VertexBuffers::from_plan(plan)?, processor, listing })
    }

    /// The vertex buffers. They hold only the attributes that the program reads.
    pub fn buffers(&self) -> &VertexBuffers {
        &self.buffers
    }

    /// The stage's source, which takes the state in bind group `group`. Add your fragment stage.
    ///
    /// | It declares | Which is |
    /// |---|---|
    /// | `VertexOutput` | `position0`, and a `vec4f` such as `color0` for each other element of the destination, at locations from 0 on |
    /// | `vertex_main` | the entry point: `process_vertex(fetch_vertex(input))` |
    /// | `VertexInput`, `Vertex`, `fetch_vertex`, `process_vertex` | its parts, for an entry point of your own |
    ///
    /// Its other names start with `fvf_`. If the shader has a `texldl` from s0, you must add
    /// `fn sample_s0(at: vec4f) -> vec4f`, where `at` is (u, v, w, level of detail).
    pub fn wgsl(&self, group: u32) -> String {
        wgsl::vertex_stage(&self.listing, self.buffers.plan(), self.processor.destination(), group)
    }

    /// The layout of that bind group: one read-only storage buffer.
    pub fn bind_group_layout(device: &Device) -> BindGroupLayout {
        resources::layout(device, ShaderStages::VERTEX, [resources::READ_ONLY])
    }

    /// A bind group that holds the matrices, lights and constants of `state`, in a new buffer.
    pub fn bind_group(&self, device: &Device, state: &State) -> Result<BindGroup, Error> {
        let buffer = resources::buffer(device, &self.arguments(state)?, BufferUsages::STORAGE);
        let layout = Self::bind_group_layout(device);
        Ok(resources::group(device, &layout, [buffer.as_entire_buffer_binding()]))
    }

    /// What that buffer holds, for keeping it in one of your own. Bind exactly this much of it.
    pub fn arguments(&self, state: &State) -> Result<Vec<[f32; 4]>, Error> {
        Ok(wgsl::argument_rows(self.processor.arguments(state)?))
    }
}

/// The source's elements as the program reads them, which for blend indices may be in another type.
fn attributes_read(source: &Layout, listing: &Listing) -> Layout {
    let mut spare_names = (Usage::ALL.iter().rev())
        .flat_map(|&usage| (0..=Layout::MAX_USAGE_INDEX).map(move |n| Semantic::new(usage, n)))
        .filter(|&semantic| source.find(semantic).is_none());
    let inputs = listing.inputs().into_iter();
    let elements =
        inputs.filter(|slot| matches!(slot.record(), Record::Own(_))).filter_map(|slot| {
            let mut named = source.stored().filter_map(|element| source.find(element.semantic));
            named.find(|&element| Slot::from(element) == slot).copied().or_else(|| {
                let ty = *ElementType::STORED.iter().find(|ty| ty.format() == slot.format())?;
                let element = Element::new(spare_names.next()?, ty, slot.offset() as u16);
                Some(Element { stream: slot.stream() as u16, ..element })
            })
        });
    let mut elements = Vec::from_iter(elements.take(Layout::MAX_ELEMENTS));
    elements.sort_by_key(|element| (element.stream, element.offset));
    Layout::new(elements).expect("the streams and the indices are in range")
}
