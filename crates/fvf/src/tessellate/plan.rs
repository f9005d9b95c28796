//! The plan that a caller builds once and runs every frame.

use fearless_simd::dispatch;

use super::lanes::corner_weights;
use super::stages::Stages;
use super::topology::Topology;
use super::walk::{self, Walk};
use super::{Detail, Edges, Patches, Size, Surface, TessellateError};
use crate::codec::plan::{FILL, Planner, Source, Value};
use crate::codec::step::Step;
use crate::codec::stream::Sizes;
use crate::codec::{BufferError, Rounding, Stream, StreamMut};
use crate::cpu::side_by_side;
use crate::draw::IndexType;
use crate::texture::Sampler;
use crate::tile::Col;
use crate::{Cpu, Element, Layout, Method, Vertices, tile};

/// The fewest vertices that are worth a thread.
const THREAD_VERTICES: usize = 1 << 15;

/// Turns the control vertices of some patches into a triangle list.
///
/// A plan depends on the layout, the patches and the detail, but not on the values in the vertices,
/// so an animated mesh keeps its plan and its indices.
///
/// ```
/// use fvf::codec::{Stream, StreamMut};
/// use fvf::tessellate::{Detail, Patches, Surface, Tessellator};
///
/// // An eighth of an octahedron, whose normals make it bulge.
/// let corners = [[1.0_f32, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|axis| [axis, axis]);
/// let layout = "position:float3, normal:float3".parse()?;
/// let patches = Patches::new(Surface::N_PATCH, vec![0, 1, 2])?;
/// let plan = Tessellator::new(&layout, &patches, &Detail::uniform(2.0))?;
///
/// let mut vertices = vec![[0.0_f32; 6]; plan.size().vertices];
/// plan.run(&[Stream::new(&corners, 24)], StreamMut::new(&mut vertices, 24))?;
/// assert_eq!(vertices[3][..3], [0.625, 0.625, 0.0]);
/// assert_eq!(plan.indices().len(), 4 * 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tessellator {
    pub(super) surface: Surface,
    pub(super) topology: Topology,
    pub(super) stages: Stages,
    pub(super) encode: Vec<Step>,
    columns: usize,
    input: Layout,
    output: Layout,
    input_sizes: Sizes,
    output_sizes: Sizes,
    vertices_needed: usize,
}

impl Tessellator {
    /// A plan that divides every patch alike.
    ///
    /// N-patches share the vertices of an edge whose two ends they share, unless the layout has a
    /// LOOKUPPRESAMPLED element. Their output starts with the control vertices in use, in order.
    pub fn new(
        layout: &Layout,
        patches: &Patches,
        detail: &Detail,
    ) -> Result<Self, TessellateError> {
        Self::build(
            layout,
            patches,
            detail,
            &[detail.edges(patches.surface(), |_, segments| segments)?],
        )
    }

    /// A plan for `D3DRS_ENABLEADAPTIVETESSELLATION`, which fits the control vertices in `inputs`.
    ///
    /// Each end of an edge asks for segments × TESSFACTOR / depth. The edge gets the mean of the two,
    /// within the detail's least and greatest level.
    pub fn adaptive(
        layout: &Layout,
        patches: &Patches,
        detail: &Detail,
        inputs: &[Stream<'_>],
    ) -> Result<Self, TessellateError> {
        let vertices = Vertices::from_streams(layout.clone(), inputs, patches.vertices_needed())?;
        Self::build(layout, patches, detail, &detail.adaptive_edges(patches, &vertices)?)
    }

    fn build(
        layout: &Layout,
        patches: &Patches,
        detail: &Detail,
        edges: &[Edges],
    ) -> Result<Self, TessellateError> {
        let surface = patches.surface();
        let stages = Stages::new(layout, surface, detail)?;
        let presampled =
            layout.elements().iter().any(|element| element.method == Method::LookupPresampled);
        let share = matches!(surface, Surface::NPatch { .. }) && !presampled;
        let inputs = (0..layout.stream_count()).map(|stream| layout.vertex_size(stream)).collect();
        let plan = Self {
            surface,
            topology: Topology::new(patches, edges, share, detail.max_vertices)?,
            stages,
            encode: Vec::new(),
            columns: 0,
            input: layout.clone(),
            output: Layout::default(),
            input_sizes: Sizes { inputs, ..Sizes::default() },
            output_sizes: Sizes::default(),
            vertices_needed: patches.vertices_needed(),
        };
        Ok(plan.with_output(&layout.tessellated()))
    }

    /// The same plan, writing the layout `to`, which may use stream 0 only.
    ///
    /// Elements pair up by semantic, and one with no partner becomes zero bytes. Values stay floats
    /// until they are stored, so float types lose nothing on the way to vertex processing, and a
    /// FLOAT4 SAMPLE receives all four channels of the map.
    pub fn with_output(mut self, to: &Layout) -> Self {
        let source = |element| {
            let mut values = FILL.map(|fill| Value::Constant(fill.to_bits()));
            values
                .iter_mut()
                .zip(self.result(to, element)?)
                .for_each(|(value, &col)| *value = Value::Column(col));
            Some(Source::Floats(values))
        };
        let mut planner = Planner::new(Rounding::Nearest, self.stages.columns, []);
        planner.write(
            to.stored().map(|element| (element.into(), source(element).unwrap_or(Source::Zero))),
        );
        let columns;
        (self.encode, columns, self.output_sizes) = planner.finish();
        self.columns = tile::allocate(&mut self.encode, columns, self.stages.columns);
        tile::reserve(self.columns);
        Self { output: to.clone(), ..self }
    }

    /// The columns that feed `element` of the layout `to`.
    pub(super) fn result(&self, to: &Layout, element: &Element) -> Option<&[Col]> {
        let computed = self.input.tessellated();
        let partner = computed.partner(to, element)?;
        let place = computed.elements().iter().position(|other| std::ptr::eq(other, partner))?;
        Some(&self.stages.results[place])
    }

    /// The layout of the output: [`Layout::tessellated`], unless another was asked for.
    pub fn layout(&self) -> &Layout {
        &self.output
    }

    /// The size of the output.
    pub fn size(&self) -> Size {
        self.topology.size
    }

    /// Fills `output` with the vertices. `inputs` is indexed by stream number.
    ///
    /// Values round to nearest and saturate. On an error nothing has been written. A run that stays
    /// on the thread that built the plan allocates nothing.
    pub fn run(&self, inputs: &[Stream<'_>], output: StreamMut<'_>) -> Result<(), BufferError> {
        self.run_on(Cpu::default(), inputs, &Sampler::UNBOUND, output)
    }

    /// [`run`](Self::run) with a chosen share of the processor, and with `map` as the
    /// `D3DDMAPSAMPLER` that the two lookup methods read.
    pub fn run_on(
        &self,
        cpu: Cpu,
        inputs: &[Stream<'_>],
        map: &Sampler<'_>,
        output: StreamMut<'_>,
    ) -> Result<(), BufferError> {
        let count = self.size().vertices;
        self.input_sizes.check(inputs, &[], self.vertices_needed)?;
        self.output_sizes.check(&[], std::slice::from_ref(&output), count)?;
        if self.encode.is_empty() {
            return Ok(());
        }
        let StreamMut { data, stride } = output;
        let parts = cpu.parts(count, THREAD_VERTICES);
        let each = count.div_ceil(parts);
        let fill = |(first, data): (usize, &mut [u8])| {
            tile::with_tile(self.columns, |tile| {
                let (output, vertices) =
                    (StreamMut { data, stride }, first..count.min(first + each));
                let (columns, prefetch) = (&mut *tile.columns, tile::Prefetch::new());
                let walk =
                    &mut Walk { plan: self, inputs, map, output, vertices, columns, prefetch };
                dispatch!(cpu.level, simd => walk::run(simd, walk));
            });
        };
        if parts == 1 {
            fill((0, data));
        } else {
            side_by_side(
                (0..count).step_by(each).zip(data.chunks_mut(each * stride)).collect(),
                fill,
            );
        }
        Ok(())
    }

    /// The vertices in a buffer of their own. See [`run_on`](Self::run_on).
    pub fn vertices(
        &self,
        inputs: &[Stream<'_>],
        map: &Sampler<'_>,
    ) -> Result<Vertices<'static>, BufferError> {
        self.input_sizes.check(inputs, &[], self.vertices_needed)?;
        let mut vertices = Vertices::zeroed(self.output.clone(), self.size().vertices);
        let output = vertices.streams_mut().into_iter().next().unwrap_or_default();
        self.run_on(Cpu::default(), inputs, map, output)?;
        Ok(vertices)
    }

    /// Fills the start of `buffer` with the triangles of one patch after another, as a list.
    pub fn write_indices(&self, ty: IndexType, buffer: &mut [u8]) -> Result<(), TessellateError> {
        let Size { vertices, triangles } = self.size();
        let (needed, len) = (triangles.saturating_mul(3 * ty.size()), buffer.len());
        if ty == IndexType::U16 && vertices > 1 << 16 {
            return Err(TessellateError::IndicesTooNarrow { vertices });
        }
        if needed > len {
            return Err(TessellateError::IndexBufferTooShort { needed, len });
        }
        match ty {
            IndexType::U16 => self
                .topology
                .write_indices(buffer.as_chunks_mut().0, |index| (index as u16).to_le_bytes()),
            IndexType::U32 => {
                self.topology.write_indices(buffer.as_chunks_mut().0, u32::to_le_bytes);
            }
        }
        Ok(())
    }

    /// The triangles of one patch after another, as a list.
    pub fn indices(&self) -> Vec<u32> {
        let mut indices = vec![0; self.size().triangles.saturating_mul(3)];
        self.topology.write_indices(&mut indices, |index| index);
        indices
    }

    /// How many triangles each patch has, for carrying materials or attributes over.
    pub fn triangle_counts(&self) -> impl ExactSizeIterator<Item = usize> {
        self.topology.triangle_counts()
    }

    /// For each output vertex, the control vertices at the corners of its patch or span, with
    /// weights that add up to 1. They interpolate data that is kept outside the vertices.
    pub fn origins(&self) -> impl Iterator<Item = [(u32, f32); 4]> {
        let (corners, each) = (self.surface.net_corners(), self.surface.span().control_points());
        let batches = self.topology.batches.iter();
        let pieces = batches.flat_map(move |batch| {
            batch.controls.chunks(each).map(move |controls| (batch, controls))
        });
        pieces.flat_map(move |(batch, controls)| {
            batch.points.clone().map(move |point| {
                let point = self.topology.points.each_ref().map(|numbers| numbers[point]);
                let weights = corner_weights(self.surface.is_rect(), point);
                [0, 1, 2, 3].map(|n| (controls[corners[n]], weights[n]))
            })
        })
    }
}
