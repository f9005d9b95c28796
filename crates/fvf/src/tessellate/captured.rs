//! Patches that keep their own control vertices.

use super::{Detail, Patches, TessellateError, Tessellator};
use crate::codec::{BufferError, Stream, StreamMut};
use crate::{Layout, Vertices};

/// What a patch handle stands for: a plan with a copy of its control vertices, so that it can be
/// drawn again whatever the streams hold by then. Dropping it is `DeletePatch`.
///
/// ```
/// use fvf::codec::{Stream, StreamMut};
/// use fvf::tessellate::{CapturedPatch, Degree, Detail, Patches, Surface};
///
/// let patches = Patches::new(Surface::Tri(Degree::Linear), vec![0, 1, 2])?;
/// let streams = [Stream::new(&[0.0_f32, 2.0, 4.0], 4)];
/// let mut handle = CapturedPatch::new(&"fog:float1".parse()?, &patches, &Detail::uniform(1.0), &streams)?;
///
/// handle.set_detail(&Detail::uniform(2.0))?;
/// let mut fog = [0.0_f32; 6];
/// handle.run(StreamMut::new(&mut fog, 4))?;
/// assert_eq!(fog, [0.0, 1.0, 2.0, 2.0, 3.0, 4.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct CapturedPatch {
    plan: Tessellator,
    patches: Patches,
    layout: Layout,
    /// The packed records of each stream.
    buffers: Vec<Vec<u8>>,
}

impl CapturedPatch {
    /// Copies the control vertices of `patches` out of `inputs`, and plans them at `detail`.
    pub fn new(
        layout: &Layout,
        patches: &Patches,
        detail: &Detail,
        inputs: &[Stream<'_>],
    ) -> Result<Self, TessellateError> {
        let vertices = Vertices::from_streams(layout.clone(), inputs, patches.vertices_needed())?;
        let (used, controls) = patches.used_vertices();
        let patches = Patches::new(patches.surface(), controls)?;
        let plan = Tessellator::new(layout, &patches, detail)?;
        Ok(Self {
            plan,
            patches,
            layout: layout.clone(),
            buffers: vertices.select(&used)?.into_buffers(),
        })
    }

    /// Plans again with other segment counts. After an error the old plan stays.
    pub fn set_detail(&mut self, detail: &Detail) -> Result<(), TessellateError> {
        self.plan = Tessellator::new(&self.layout, &self.patches, detail)?;
        Ok(())
    }

    /// [`set_detail`](Self::set_detail) with adaptive levels. See [`Tessellator::adaptive`].
    pub fn adapt(&mut self, detail: &Detail) -> Result<(), TessellateError> {
        self.plan = Tessellator::adaptive(&self.layout, &self.patches, detail, &self.streams())?;
        Ok(())
    }

    /// The plan, which has the size, the layout and the indices of the output.
    pub fn plan(&self) -> &Tessellator {
        &self.plan
    }

    /// The captured control vertices, as the plan takes them.
    pub fn streams(&self) -> [Stream<'_>; Layout::MAX_STREAMS] {
        let mut streams = [Stream::default(); _];
        for (number, (stream, data)) in streams.iter_mut().zip(&self.buffers).enumerate() {
            *stream = Stream { data, stride: self.layout.vertex_size(number) };
        }
        streams
    }

    /// Fills `output` with the vertices. See [`Tessellator::run`].
    pub fn run(&self, output: StreamMut<'_>) -> Result<(), BufferError> {
        self.plan.run(&self.streams(), output)
    }
}
