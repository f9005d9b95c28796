//! Direct3D 8's vertex declarations, which are streams of 32-bit tokens.

use super::{Element, ElementType, Layout, LayoutError, Method, Semantic, Usage};

/// The input registers in order: each one's `D3DVSDE_` name and Direct3D 9 semantic.
pub(crate) const REGISTERS: [(&str, Semantic); 17] = [
    ("POSITION", Semantic::new(Usage::Position, 0)),
    ("BLENDWEIGHT", Semantic::new(Usage::BlendWeight, 0)),
    ("BLENDINDICES", Semantic::new(Usage::BlendIndices, 0)),
    ("NORMAL", Semantic::new(Usage::Normal, 0)),
    ("PSIZE", Semantic::new(Usage::PointSize, 0)),
    ("DIFFUSE", Semantic::new(Usage::Color, 0)),
    ("SPECULAR", Semantic::new(Usage::Color, 1)),
    ("TEXCOORD0", Semantic::new(Usage::TexCoord, 0)),
    ("TEXCOORD1", Semantic::new(Usage::TexCoord, 1)),
    ("TEXCOORD2", Semantic::new(Usage::TexCoord, 2)),
    ("TEXCOORD3", Semantic::new(Usage::TexCoord, 3)),
    ("TEXCOORD4", Semantic::new(Usage::TexCoord, 4)),
    ("TEXCOORD5", Semantic::new(Usage::TexCoord, 5)),
    ("TEXCOORD6", Semantic::new(Usage::TexCoord, 6)),
    ("TEXCOORD7", Semantic::new(Usage::TexCoord, 7)),
    ("POSITION2", Semantic::new(Usage::Position, 1)),
    ("NORMAL2", Semantic::new(Usage::Normal, 1)),
];

/// The register that holds `semantic`. The order of the registers is also that of an FVF vertex.
pub(super) fn register_of(semantic: Semantic) -> Option<usize> {
    REGISTERS.iter().position(|&(_, held)| held == semantic)
}

/// The types that Direct3D 8 has. Direct3D 9 kept their numbers.
pub(super) const TYPES: &[ElementType] = ElementType::ALL.split_at(8).0;

/// What the top three bits of a token say that it is.
pub(super) mod kind {
    pub(crate) const SHIFT: u32 = 29;
    pub(crate) const NOP: u32 = 0;
    pub(crate) const STREAM: u32 = 1;
    pub(crate) const DATA: u32 = 2;
    pub(crate) const TESSELLATOR: u32 = 3;
    pub(crate) const CONSTANTS: u32 = 4;
    pub(crate) const EXTENSION: u32 = 5;
    pub(crate) const END: u32 = 7;
    /// The bit that turns STREAM into STREAM_TESS, REG into SKIP and TESSNORMAL into TESSUV.
    pub(crate) const VARIANT: u32 = 1 << 28;
}

/// A Direct3D 8 declaration: a layout, and the shader constants that were declared with it.
///
/// ```
/// use fvf::layout::D3d8Declaration;
///
/// // STREAM(0), REG(0, FLOAT3), REG(5, D3DCOLOR), END
/// let tokens = [0x2000_0000, 0x4002_0000, 0x4004_0005, 0xFFFF_FFFF];
/// let declaration = D3d8Declaration::from_tokens(&tokens)?;
/// assert_eq!(declaration.layout().to_string(), "position:float3, color0:d3dcolor");
/// assert_eq!(declaration.registers(), [0, 5]);
/// # Ok::<(), fvf::layout::D3d8Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct D3d8Declaration {
    layout: Layout,
    registers: Vec<u8>,
    constants: Vec<D3d8Constant>,
    /// For each element, the place of the token that declared it.
    pub(super) places: Vec<usize>,
    /// Whether there is a SKIP token, which fixed function does not take.
    pub(super) skips: bool,
    token_count: usize,
}

/// A shader constant that a Direct3D 8 declaration loads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct D3d8Constant {
    /// The n of the register `cn`.
    pub register: u8,
    /// Its x, y, z and w, bit for bit.
    pub value: [f32; 4],
}

/// What is wrong with a Direct3D 8 token stream, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("token {token} of the Direct3D 8 declaration: {problem}")]
pub struct D3d8Error {
    /// The token's place in the stream, from 0.
    pub token: usize,
    /// What is wrong with it.
    pub problem: D3d8Problem,
}

/// What can be wrong with a Direct3D 8 token.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum D3d8Problem {
    /// The token is of kind 6.
    #[error("{0:#010x} is no kind of token that Direct3D 8 has")]
    UnknownToken(u32),
    /// The register is above 16.
    #[error("register {0}, but the last is 16")]
    Register(u32),
    /// The type is above 7.
    #[error("type {0}, but the last in Direct3D 8 is 7 (SHORT4)")]
    Type(u32),
    /// REG or SKIP has no stream to read from.
    #[error("D3DVSD_REG and D3DVSD_SKIP need a D3DVSD_STREAM before them")]
    NoStream,
    /// TESSNORMAL reads a register that no REG has declared.
    #[error("D3DVSD_TESSNORMAL reads register {0}, which no D3DVSD_REG before it declares")]
    NoSource(u32),
    /// The words that belong to the token are cut short.
    #[error("{expected} words of data should follow, but only {found} do")]
    Truncated {
        /// How many the token announces.
        expected: usize,
        /// How many are left.
        found: usize,
    },
    /// The tokens run out.
    #[error("D3DVSD_END() is missing")]
    NoEnd,
    /// SKIP tokens have gone past what an offset can hold.
    #[error("the offset passes 65535")]
    Offset,
    /// The elements make no layout.
    #[error(transparent)]
    Layout(LayoutError),
}

impl D3d8Declaration {
    /// Reads tokens up to the first END, and ignores whatever follows it.
    ///
    /// TESSNORMAL becomes a CROSSUV element on the bytes of its input, and TESSUV a UV element.
    pub fn from_tokens(tokens: &[u32]) -> Result<Self, D3d8Error> {
        let mut reader = Reader::default();
        while let Some((&token, rest)) = tokens[reader.place..].split_first() {
            if token >> kind::SHIFT == kind::END {
                return reader.finish();
            }
            let payload = reader.read(token, rest).map_err(|problem| reader.error(problem))?;
            reader.place += 1 + payload;
        }
        Err(reader.error(D3d8Problem::NoEnd))
    }

    /// The elements, with the semantic that Direct3D 9 gives to each register.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The input register of each element of the layout. Direct3D 8 shaders bind by these.
    pub fn registers(&self) -> &[u8] {
        &self.registers
    }

    /// The constants, in the order in which they are loaded.
    pub fn constants(&self) -> &[D3d8Constant] {
        &self.constants
    }

    /// How many tokens were read, END included.
    pub fn token_count(&self) -> usize {
        self.token_count
    }
}

/// The state of a walk through the tokens.
#[derive(Default)]
struct Reader {
    place: usize,
    stream: Option<u16>,
    offset: u16,
    elements: Vec<Element>,
    registers: Vec<u8>,
    places: Vec<usize>,
    constants: Vec<D3d8Constant>,
    skips: bool,
}

impl Reader {
    /// Acts on one token, and returns how many words of `rest` belong to it.
    fn read(&mut self, token: u32, rest: &[u32]) -> Result<usize, D3d8Problem> {
        let field = |shift: u32, bits: u32| (token >> shift) & ((1 << bits) - 1);
        let payload = |words: u32| {
            let expected = words as usize;
            rest.get(..expected).ok_or(D3d8Problem::Truncated { expected, found: rest.len() })
        };
        match (token >> kind::SHIFT, token & kind::VARIANT != 0) {
            (kind::NOP, _) => {}
            (kind::STREAM, false) => (self.stream, self.offset) = (Some(field(0, 4) as u16), 0),
            (kind::STREAM, true) => self.stream = None,
            (kind::DATA, false) => {
                let code = field(16, 4);
                let ty = *TYPES.get(code as usize).ok_or(D3d8Problem::Type(code))?;
                let start = self.advance(ty.size() as u16)?;
                self.declare(field(0, 5), start, ty, Method::Default)?;
            }
            (kind::DATA, true) => {
                self.advance(4 * field(16, 4) as u16)?;
                self.skips = true;
            }
            (kind::TESSELLATOR, false) => {
                let input = field(20, 4);
                let source = self.registers.iter().position(|&r| u32::from(r) == input);
                let source = self.elements[source.ok_or(D3d8Problem::NoSource(input))?];
                let start = (source.stream, source.offset);
                self.declare(field(0, 5), start, ElementType::Float3, Method::CrossUv)?;
            }
            (kind::TESSELLATOR, true) => {
                self.declare(field(0, 5), (0, 0), ElementType::Unused, Method::Uv)?;
            }
            (kind::CONSTANTS, _) => {
                let words = payload(4 * field(25, 4))?;
                for (bits, register) in words.as_chunks::<4>().0.iter().zip(field(0, 7) as u8..) {
                    self.constants.push(D3d8Constant { register, value: bits.map(f32::from_bits) });
                }
                return Ok(words.len());
            }
            (kind::EXTENSION, _) => return Ok(payload(field(24, 5))?.len()),
            _ => return Err(D3d8Problem::UnknownToken(token)),
        }
        Ok(0)
    }

    /// Takes the next `size` bytes of the current stream, and returns their stream and offset.
    fn advance(&mut self, size: u16) -> Result<(u16, u16), D3d8Problem> {
        let start = (self.stream.ok_or(D3d8Problem::NoStream)?, self.offset);
        self.offset = self.offset.checked_add(size).ok_or(D3d8Problem::Offset)?;
        Ok(start)
    }

    fn declare(
        &mut self,
        register: u32,
        (stream, offset): (u16, u16),
        ty: ElementType,
        method: Method,
    ) -> Result<(), D3d8Problem> {
        let (_, semantic) =
            *REGISTERS.get(register as usize).ok_or(D3d8Problem::Register(register))?;
        if self.elements.len() == Layout::MAX_ELEMENTS {
            let count = Layout::MAX_ELEMENTS + 1;
            return Err(D3d8Problem::Layout(LayoutError::TooManyElements { count }));
        }
        self.elements.push(Element { stream, offset, ty, method, semantic });
        self.registers.push(register as u8);
        self.places.push(self.place);
        Ok(())
    }

    fn error(&self, problem: D3d8Problem) -> D3d8Error {
        D3d8Error { token: self.place, problem }
    }

    fn finish(self) -> Result<D3d8Declaration, D3d8Error> {
        let layout = Layout::new(self.elements.iter().copied())
            .map_err(|error| self.error(D3d8Problem::Layout(error)))?;
        let Self { registers, constants, places, skips, place, .. } = self;
        Ok(D3d8Declaration { layout, registers, constants, places, skips, token_count: place + 1 })
    }
}
