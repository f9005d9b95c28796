//! Why vertices cannot be processed.

use crate::codec::BufferError;
use crate::layout::{Method, Semantic};
use crate::program::BUDGET;

/// Why a [`Processor`](super::Processor) cannot be built, or cannot run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProcessError {
    /// Fixed function has no position to work on.
    #[error("the source layout has no POSITION0, which fixed function needs")]
    NoPosition,
    /// Tweening is on, with nothing to tween towards.
    #[error("VERTEXBLEND is TWEENING, but the source layout has neither POSITION1 nor NORMAL1")]
    NoTweenTarget,
    /// The source has an element that only the tessellator can produce.
    #[error(
        "the source's {semantic} has method {method}, so the vertices must be tessellated first"
    )]
    NotTessellated {
        /// The element.
        semantic: Semantic,
        /// Its method.
        method: Method,
    },
    /// The shader becomes a longer program than the limit.
    #[error("the shader takes more than {max} operations, with each call written out")]
    ShaderTooLarge {
        /// The limit. An operation is one lane of one instruction.
        max: usize,
    },
    /// A run was given a state with other modes than the processor was built for.
    #[error("the state's modes have changed since the processor was built; build another for them")]
    ModesChanged,
    /// A run was given vertices in another layout than the processor was built for.
    #[error("the vertices are not in the layout that the processor was built for")]
    LayoutChanged,
    /// There are fewer clip flags than vertices.
    #[error("{count} vertices, but room for the clip flags of only {len}")]
    TooFewFlags {
        /// The vertices.
        count: usize,
        /// The flags that there is room for.
        len: usize,
    },
    /// Loops ran for too long. The vertices before the one at fault may have been written.
    #[error("the program's loops took more than {BUDGET} operations for one vertex")]
    OverBudget,
    /// A buffer does not hold the vertices.
    #[error(transparent)]
    Buffer(#[from] BufferError),
}
