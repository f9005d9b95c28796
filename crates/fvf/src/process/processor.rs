//! A vertex program, bound to two layouts and to the state that feeds it.

use std::fmt;

use super::{ClipFlags, ClipStatus, Job, ProcessError, Processed};
use crate::codec::{Stream, StreamMut};
use crate::layout::{Layout, Method, Semantic, Usage};
use crate::program::{Bind, Builder, OverBudget, Program};
use crate::shader::Shader;
use crate::stage::{Stage, Supply, Table};
use crate::state::{Modes, State, VertexBlend};
use crate::texture::Sampler;
use crate::{Vertices, fixed_function};

/// Processes vertices from one layout to another. Build it once and run it every frame.
///
/// It depends on the state's [`Modes`] and on nothing else: matrices, lights and constants are
/// read by each run. Results have the same bits on every processor and any number of threads.
pub struct Processor {
    pub(super) program: Program,
    supplies: Vec<Supply>,
    table: Option<Box<dyn Table>>,
    pub(super) modes: Modes,
    /// Whether vertices get clip flags.
    clips: bool,
    from: Layout,
    to: Layout,
}

impl Processor {
    /// The fixed-function pipeline. Each element of `to` receives:
    ///
    /// | Element | Value |
    /// |---|---|
    /// | POSITIONT | screen coordinates, or clip coordinates for a vertex with clip flags |
    /// | POSITION with four components | clip coordinates |
    /// | any other POSITION, NORMAL, TANGENT, BINORMAL | world space, after blending |
    /// | COLOR 0 and 1 | the lit colours; vertex fog replaces the alpha of the second |
    /// | FOG, PSIZE | the fog factor; the size in pixels |
    /// | TEXCOORD | what [`Modes::texture_outputs`] says |
    /// | any other | a copy of the source's, or zeros |
    ///
    /// A source with POSITIONT passes through, as it does in Direct3D.
    pub fn fixed_function(state: &State, from: &Layout, to: &Layout) -> Result<Self, ProcessError> {
        if from.find(Usage::PositionT).is_none() {
            check_geometry(&state.modes, from)?;
        }
        Self::build(state, from, to, |stage| {
            fixed_function::lower(stage);
            Ok(())
        })
    }

    /// Skinning alone: blends or tweens as the state says, and stops in world space.
    ///
    /// Positions, normals, tangents and binormals are transformed, and everything else is copied.
    pub fn blend(state: &State, from: &Layout, to: &Layout) -> Result<Self, ProcessError> {
        check_geometry(&state.modes, from)?;
        Self::build(state, from, to, |stage| {
            fixed_function::lower_blend(stage);
            Ok(())
        })
    }

    /// A vertex shader, whose inputs and outputs pair up with elements by semantic.
    ///
    /// POSITION receives the shader's position as it is, and POSITIONT the screen coordinates.
    /// An element that the shader does not write keeps its bytes. An input that `from` lacks
    /// reads as zeros, and a source with POSITIONT bypasses the shader, as it does in Direct3D.
    ///
    /// ```
    /// use fvf::process::Processor;
    /// use fvf::{Usage, Vertices, state::State};
    ///
    /// let shader = "vs_1_1 \n dcl_position v0 \n mad oPos, v0, c0, c1".parse()?;
    /// let mut state = State::default();
    /// state.constants.set_floats(0, &[[0.5; 4], [10.0, 0.0, 0.0, 0.5]])?;
    ///
    /// let packed = Vertices::new("position:short2".parse()?, &[3_i16, -4])?;
    /// let processor = Processor::shader(&shader, &state, packed.layout(), &"xyz".parse()?)?;
    /// let unpacked = processor.process(&state, &packed)?.vertices;
    /// assert_eq!(unpacked.read::<3>(Usage::Position)?, [[11.5, -2.0, 0.0]]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn shader(
        shader: &Shader,
        state: &State,
        from: &Layout,
        to: &Layout,
    ) -> Result<Self, ProcessError> {
        if from.find(Usage::PositionT).is_some() {
            return Self::fixed_function(state, from, to);
        }
        Self::build(state, from, to, |stage| crate::shader::lower(stage, shader))
    }

    /// A processor for the program that `lower` writes.
    fn build(
        state: &State,
        from: &Layout,
        to: &Layout,
        lower: impl FnOnce(&Stage<'_>) -> Result<(), ProcessError>,
    ) -> Result<Self, ProcessError> {
        if let Some(element) =
            from.elements().iter().find(|element| element.method != Method::Default)
        {
            return Err(ProcessError::NotTessellated {
                semantic: element.semantic,
                method: element.method,
            });
        }
        let (builder, modes) = (Builder::default(), state.modes);
        let stage = Stage {
            builder: &builder,
            modes: &modes,
            from,
            to,
            supplies: Default::default(),
            table: Default::default(),
        };
        lower(&stage)?;
        let (mut supplies, table) = (stage.supplies.into_inner(), stage.table.into_inner());
        let program = builder.finish();
        supplies.retain(|(uniforms, _)| program.reads_uniforms(uniforms.clone()));
        let (table, clips) = (table.filter(|_| program.reads_table()), program.has_flags());
        program.reserve(table.as_ref().map_or(0, |table| table.rows(state)));
        Ok(Self { program, supplies, table, modes, clips, from: from.clone(), to: to.clone() })
    }

    /// The layout that it reads.
    pub fn source(&self) -> &Layout {
        &self.from
    }

    /// The layout that it writes.
    pub fn destination(&self) -> &Layout {
        &self.to
    }

    /// Processes `vertices` into new buffers.
    pub fn process(
        &self,
        state: &State,
        vertices: &Vertices<'_>,
    ) -> Result<Processed, ProcessError> {
        self.process_with(state, vertices, &[])
    }

    /// [`process`](Self::process) with textures for a shader's samplers s0 to s3.
    pub fn process_with(
        &self,
        state: &State,
        vertices: &Vertices<'_>,
        samplers: &[Sampler<'_>],
    ) -> Result<Processed, ProcessError> {
        if *vertices.layout() != self.from {
            return Err(ProcessError::LayoutChanged);
        }
        let (count, inputs) = (vertices.len(), vertices.streams());
        let mut vertices = Vertices::zeroed(self.to.clone(), count);
        let mut clip_flags = bytemuck::zeroed_vec(if self.clips { count } else { 0 });
        let mut outputs = vertices.streams_mut();
        let job = Job {
            clip_flags: self.clips.then_some(&mut clip_flags),
            samplers,
            ..Job::new(&inputs, &mut outputs, count)
        };
        let clip_status = self.run(state, job)?;
        Ok(Processed { vertices, clip_flags, clip_status })
    }

    /// Processes vertices into your own buffers.
    ///
    /// Lengths are checked before anything is written, and bytes that no element of the destination
    /// covers are never touched. A run that stays on the thread that built the processor allocates
    /// nothing, unless the state has gained matrices, lights or constants since.
    pub fn run(&self, state: &State, job: Job<'_, '_>) -> Result<ClipStatus, ProcessError> {
        let Job {
            inputs,
            outputs,
            count,
            source_start,
            destination_start,
            clip_flags,
            samplers,
            cpu,
        } = job;
        if state.modes != self.modes {
            return Err(ProcessError::ModesChanged);
        }
        let ends = [source_start, destination_start].map(|start| start.saturating_add(count));
        self.program.sizes().check_each(inputs, outputs, ends)?;

        let bound = Bound { processor: self, state, samplers };
        let flags = if source_start == 0 && destination_start == 0 && clip_flags.is_none() {
            self.program.run(cpu, &bound, (inputs, outputs), None, count)
        } else {
            const FLAGS: usize = Layout::MAX_STREAMS;
            let inputs: [_; FLAGS] = std::array::from_fn(|n| {
                inputs.get(n).map_or(Stream::default(), |input| input.skip(source_start))
            });
            let mut moved: [StreamMut<'_>; FLAGS + 1] = Default::default();
            for (moved, output) in moved[..FLAGS].iter_mut().zip(outputs) {
                *moved = output.skip(destination_start);
            }
            let wants_flags = clip_flags.is_some();
            if let Some(flags) = clip_flags {
                let len = flags.len();
                let flags =
                    flags.get_mut(..count).ok_or(ProcessError::TooFewFlags { count, len })?;
                if !self.clips {
                    flags.fill(ClipFlags::empty());
                }
                moved[FLAGS] = StreamMut::new(flags, size_of::<ClipFlags>());
            }
            self.program.run(
                cpu,
                &bound,
                (&inputs, &mut moved),
                wants_flags.then_some(FLAGS),
                count,
            )
        };
        let flags = flags.map_err(|OverBudget| ProcessError::OverBudget)?;
        let [union, intersection] = [flags.any, flags.all].map(ClipFlags::from_bits_retain);
        Ok(if self.clips { ClipStatus { union, intersection } } else { ClipStatus::default() })
    }
}

impl fmt::Debug for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { from, to, modes, program, .. } = self;
        f.debug_struct("Processor")
            .field("from", from)
            .field("to", to)
            .field("modes", modes)
            .field("program", program)
            .finish()
    }
}

fn check_geometry(modes: &Modes, from: &Layout) -> Result<(), ProcessError> {
    from.find(Usage::Position).ok_or(ProcessError::NoPosition)?;
    let has_target = [Usage::Position, Usage::Normal]
        .iter()
        .any(|&usage| from.find(Semantic::new(usage, 1)).is_some());
    if modes.vertex_blend == VertexBlend::Tweening && !has_target {
        return Err(ProcessError::NoTweenTarget);
    }
    Ok(())
}

/// A processor with the state and the textures of one run.
pub(super) struct Bound<'a> {
    pub(super) processor: &'a Processor,
    pub(super) state: &'a State,
    pub(super) samplers: &'a [Sampler<'a>],
}

impl Bind for Bound<'_> {
    fn table_rows(&self) -> usize {
        self.processor.table.as_ref().map_or(0, |table| table.rows(self.state))
    }

    fn fill(&self, uniforms: &mut [f32], table: &mut [[f32; 4]]) {
        for (place, supply) in &self.processor.supplies {
            supply(self.state, &mut uniforms[place.clone()]);
        }
        if let Some(source) = &self.processor.table {
            source.fill(self.state, table);
        }
    }

    fn samplers(&self) -> &[Sampler<'_>] {
        self.samplers
    }
}
