//! Vertex shaders, vs_1_1 to vs_3_0: their bytecode, their constants by name, and running them.

mod assemble;
mod error;
mod flow;
mod hardware;
mod instruction;
mod interface;
mod lower;
mod opcode;
mod print;
mod profile;
mod read;
mod register;
mod table;

use std::collections::BTreeSet;

pub use assemble::{AssemblyError, assemble};
pub use error::{ShaderError, ShaderProblem};
pub use interface::{Port, SamplerKind};
pub(crate) use lower::lower;
pub use profile::Profile;
pub use register::{Mask, Register};
pub use table::{
    ConstantError, ConstantProblem, ConstantTable, DamagedTable, RegisterSet, Value, Variable,
};

use crate::layout::rules::Pipeline;
use crate::state::Constant;
use crate::{ElementType, Layout};
use flow::Flow;
use instruction::Instruction;
use interface::Interface;
use register::Bank;

/// A vertex shader whose bytecode has been checked. It prints as its disassembly.
///
/// ```
/// use fvf::shader::{Profile, Shader};
///
/// let shader = Shader::from_tokens(&[
///     0xFFFE_0101,
///     0x0000_001F, 0x8000_0000, 0x900F_0000,
///     0x0000_0014, 0xC00F_0000, 0x90E4_0000, 0xA0E4_0000,
///     0x0000_FFFF,
/// ])?;
/// assert_eq!(shader.profile(), Profile::Vs1_1);
/// assert_eq!(shader.to_string(), "vs_1_1\ndcl_position v0\nm4x4 oPos, v0, c0\n");
/// # Ok::<(), fvf::shader::ShaderError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shader {
    profile: Profile,
    instructions: Vec<Instruction>,
    flow: Flow,
    interface: Interface,
    table: ConstantTable,
    size: usize,
}

impl Shader {
    /// The most instructions that a shader may have, with each call written out in its place. It is
    /// twice what any card accepts.
    pub const MAX_INSTRUCTIONS: usize = 1 << 16;

    /// Reads bytecode up to its end token, and ignores whatever follows.
    ///
    /// Every profile has the limits of software processing. See
    /// [`check_hardware`](Self::check_hardware) for the stricter ones.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ShaderError> {
        let listing = read::read(bytes)?;
        Ok(Self {
            profile: listing.profile,
            flow: Flow::new(&listing.instructions, listing.end)?,
            interface: Interface::new(&listing)?,
            table: ConstantTable::find(&listing.comments),
            size: listing.end + 4,
            instructions: listing.instructions,
        })
    }

    /// [`from_bytes`](Self::from_bytes) for the array that `CreateVertexShader` takes.
    pub fn from_tokens(tokens: &[u32]) -> Result<Self, ShaderError> {
        Self::from_bytes(bytemuck::cast_slice(tokens))
    }

    /// Whether `bytes` start with the version of a vertex or pixel shader.
    pub fn is_bytecode(bytes: &[u8]) -> bool {
        matches!(bytes, [0..=4 | 0xFF, 1..=3, 0xFE | 0xFF, 0xFF, ..])
    }

    /// Its version.
    pub fn profile(&self) -> Profile {
        self.profile
    }

    /// The length of its bytecode in bytes, as `D3DXGetShaderSize` gives it.
    pub fn size(&self) -> usize {
        self.size
    }

    /// What it reads from a vertex.
    pub fn inputs(&self) -> &[Port] {
        &self.interface.inputs
    }

    /// Whether it is a Direct3D 8 shader, which declares no inputs. Each register then has the
    /// semantic that `D3DVSD_REG` gives it in a layout.
    pub fn binds_by_register(&self) -> bool {
        self.interface.binds_by_register
    }

    /// The inputs that `layout` has no element for. They read as (0, 0, 0, 0).
    pub fn missing_inputs(&self, layout: &Layout) -> impl Iterator<Item = &Port> {
        let is_declared =
            |port: &Port| layout.elements().iter().any(|e| e.semantic == port.semantic);
        self.inputs().iter().filter(move |port| !is_declared(port))
    }

    /// The shader as the validator sees it.
    pub fn pipeline(&self) -> Pipeline {
        let inputs = self.inputs().iter().map(|port| port.semantic).collect();
        Pipeline::Shader { version: self.profile.major(), inputs }
    }

    /// What it declares as outputs or, before version 3, writes.
    pub fn outputs(&self) -> &[Port] {
        &self.interface.outputs
    }

    /// A layout of floats with room for every output, where the position is in clip coordinates.
    pub fn output_layout(&self) -> Layout {
        let floats = |port: &Port| Some((port.semantic, ElementType::floats(port.components())?));
        Layout::packed(self.outputs().iter().filter_map(floats))
            .expect("each of 16 registers holds at most four outputs")
    }

    /// The samplers that it declares.
    pub fn samplers(&self) -> &[(Register, SamplerKind)] {
        &self.interface.samplers
    }

    /// The constants that it sets for itself with `def`, `defi` and `defb`, in order. They override
    /// the caller's, and the last for a register counts.
    pub fn definitions(&self) -> &[Constant] {
        &self.interface.definitions
    }

    /// The c, i and b registers that it names and does not define, in order. Relative addressing
    /// reaches others too.
    pub fn constants_read(&self) -> impl Iterator<Item = Register> {
        let named =
            self.instructions.iter().flat_map(Instruction::reads).map(|place| place.register);
        let mut read: BTreeSet<_> = named
            .filter(|register| matches!(register.bank, Bank::Float | Bank::Integer | Bank::Bool))
            .collect();
        for defined in self.instructions.iter().filter_map(|at| at.destination) {
            read.remove(&defined.place.register);
        }
        read.into_iter()
    }

    /// Its HLSL variables. The table is empty if the shader was assembled or stripped.
    pub fn table(&self) -> &ConstantTable {
        &self.table
    }
}
