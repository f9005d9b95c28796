//! FVF codes to layouts and back, as the runtime does it and as D3DX does.

use super::{Element, ElementType, Fvf, Layout, Semantic, Usage};

/// Why an FVF code stands for no [`Layout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FvfError {
    /// A reserved bit is set.
    #[error("FVF code {code} sets the reserved bits {bits:#06x}")]
    Reserved {
        /// The code.
        code: Fvf,
        /// The reserved bits that it sets.
        bits: u32,
    },
    /// The position field has none of its nine values.
    #[error("FVF code {code} sets bit 0x4000, but its position is not XYZW")]
    Position {
        /// The code.
        code: Fvf,
    },
    /// There are more than eight texture sets.
    #[error("FVF code {code} counts {} texture sets, but the most is 8", code.tex_count())]
    TexCount {
        /// The code.
        code: Fvf,
    },
    /// The code is valid, but D3DX does not convert it.
    #[error("D3DX has no declaration for {position}")]
    NotInD3dx {
        /// The part that D3DX refuses.
        position: &'static str,
    },
}

/// Whose reading of a code to follow.
#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Runtime,
    D3dx,
}

/// The attributes that have a flag each, in memory order.
const FLAGGED: [(Fvf, Semantic, ElementType); 4] = [
    (Fvf::NORMAL, Semantic::new(Usage::Normal, 0), ElementType::Float3),
    (Fvf::PSIZE, Semantic::new(Usage::PointSize, 0), ElementType::Float1),
    (Fvf::DIFFUSE, Semantic::new(Usage::Color, 0), ElementType::D3dColor),
    (Fvf::SPECULAR, Semantic::new(Usage::Color, 1), ElementType::D3dColor),
];

impl Fvf {
    /// The declaration that `SetFVF` makes of this code. Code 0 gives the empty layout.
    pub fn layout(self) -> Result<Layout, FvfError> {
        self.layout_in(Dialect::Runtime)
    }

    /// The declaration that `D3DXDeclaratorFromFVF` makes of this code.
    ///
    /// D3DX refuses `XYZW`, and `XYZB5` without a `LASTBETA` flag. For `XYZB2` with
    /// `LASTBETA_D3DCOLOR` it gives a float weight and colour indices, where
    /// [the runtime](Self::layout) gives colour weights and byte indices.
    pub fn d3dx_layout(self) -> Result<Layout, FvfError> {
        let layout = self.layout_in(Dialect::D3dx)?;
        let position = match self.position() {
            Self::XYZW => "XYZW",
            Self::XYZB5 if self.last_beta().is_none() => "XYZB5 without a LASTBETA flag",
            _ => return Ok(layout),
        };
        Err(FvfError::NotInD3dx { position })
    }

    /// The size of a vertex in bytes: `D3DXGetFVFVertexSize`. Invalid fields count for nothing.
    pub fn vertex_size(self) -> usize {
        self.attributes(Dialect::Runtime).map(|(_, ty)| ty.size()).sum()
    }

    /// Everything that keeps this code from having a layout.
    pub(super) fn errors(self) -> impl Iterator<Item = FvfError> {
        let bits = self.0 & (Self::RESERVED0 | Self::RESERVED2) & !Self::XYZW.0;
        let no_such_position = self.position().0 != 0 && self.position_attribute().is_none();
        [
            (bits != 0).then_some(FvfError::Reserved { code: self, bits }),
            no_such_position.then_some(FvfError::Position { code: self }),
            (self.tex_count() > Self::MAX_TEX_SETS).then_some(FvfError::TexCount { code: self }),
        ]
        .into_iter()
        .flatten()
    }

    fn layout_in(self, dialect: Dialect) -> Result<Layout, FvfError> {
        match self.errors().next() {
            Some(error) => Err(error),
            None => Ok(Layout::packed(self.attributes(dialect)).expect("at most 15 elements")),
        }
    }

    fn attributes(self, dialect: Dialect) -> impl Iterator<Item = (Semantic, ElementType)> {
        let (weights, indices) = self.blend_types(dialect);
        let front = [
            self.position_attribute(),
            weights.map(|ty| (Usage::BlendWeight, ty)),
            indices.map(|ty| (Usage::BlendIndices, ty)),
        ];
        let front = front.into_iter().flatten().map(|(usage, ty)| (usage.into(), ty));
        let flagged = FLAGGED.into_iter().filter(move |&(flag, ..)| self.contains(flag));
        let sets = self.tex_sizes().filter_map(ElementType::floats).zip(0..);
        front
            .chain(flagged.map(|(_, semantic, ty)| (semantic, ty)))
            .chain(sets.map(|(ty, set)| (Semantic::new(Usage::TexCoord, set), ty)))
    }

    fn position_attribute(self) -> Option<(Usage, ElementType)> {
        match self.position() {
            Self::XYZRHW => Some((Usage::PositionT, ElementType::Float4)),
            Self::XYZW => Some((Usage::Position, ElementType::Float4)),
            Self(0x2..=0xE) => Some((Usage::Position, ElementType::Float3)),
            _ => None,
        }
    }

    /// The type that the LASTBETA flags ask for. With both set, bytes win.
    fn last_beta(self) -> Option<ElementType> {
        if self.contains(Self::LASTBETA_UBYTE4) {
            Some(ElementType::UByte4)
        } else {
            self.contains(Self::LASTBETA_D3DCOLOR).then_some(ElementType::D3dColor)
        }
    }

    /// The types of the blend weights and of the blend indices.
    fn blend_types(self, dialect: Dialect) -> (Option<ElementType>, Option<ElementType>) {
        match (self.betas(), self.last_beta()) {
            (0, _) => (None, None),
            (2, _) if dialect == Dialect::Runtime && self.contains(Self::LASTBETA_D3DCOLOR) => {
                (Some(ElementType::D3dColor), Some(ElementType::UByte4))
            }
            (5, None) => (Some(ElementType::Float4), Some(ElementType::Float1)),
            (betas, None) => (ElementType::floats(betas), None),
            (betas, indices) => (ElementType::floats(betas - 1), indices),
        }
    }

    /// The only code that could stand for `elements`. Converting it back shows whether it does.
    fn candidate(elements: &[Element]) -> Self {
        let (mut code, mut betas, mut sets) = (Self(0), 0, 0);
        for &Element { semantic, ty, .. } in elements {
            if matches!(semantic.usage, Usage::BlendWeight | Usage::BlendIndices) {
                betas += ty.size() as u32 / 4;
            }
            code = code
                | match (semantic.usage, ty) {
                    (Usage::Position, ElementType::Float4) => Self::XYZW,
                    (Usage::Position, _) => Self::XYZ,
                    (Usage::PositionT, _) => Self::XYZRHW,
                    (Usage::BlendWeight | Usage::BlendIndices, ElementType::D3dColor) => {
                        Self::LASTBETA_D3DCOLOR
                    }
                    (Usage::BlendIndices, ElementType::UByte4)
                        if !code.contains(Self::LASTBETA_D3DCOLOR) =>
                    {
                        Self::LASTBETA_UBYTE4
                    }
                    (Usage::TexCoord, _) if sets < Self::MAX_TEX_SETS && ty.size() > 0 => {
                        sets += 1;
                        Self::tex_coord_size(ty.components(), sets - 1)
                    }
                    _ => FLAGGED.iter().find(|part| part.1 == semantic).map_or(Self(0), |p| p.0),
                };
        }
        if betas > 0 {
            code = Self(code.0 & !Self::POSITION_MASK | (4 + 2 * betas));
        }
        code | Self::tex(sets)
    }
}

impl Layout {
    /// What `GetFVF` reports: the code from which `SetFVF` makes exactly this layout.
    ///
    /// The runtime gives no code to a layout without a position.
    pub fn fvf(&self) -> Option<Fvf> {
        let code = Fvf::candidate(self.elements());
        (code.position().0 != 0 && code.layout().as_ref() == Ok(self)).then_some(code)
    }

    /// What `D3DXFVFFromDeclarator` returns: the code from which D3DX makes this layout.
    ///
    /// D3DX needs no position, and overlooks the usage index of POSITION and NORMAL.
    pub fn d3dx_fvf(&self) -> Option<Fvf> {
        let mut elements = self.elements().to_vec();
        for Element { semantic, .. } in &mut elements {
            if matches!(semantic.usage, Usage::Position | Usage::Normal) {
                semantic.index = 0;
            }
        }
        let code = Fvf::candidate(&elements);
        code.d3dx_layout().is_ok_and(|layout| layout.elements() == elements).then_some(code)
    }
}
