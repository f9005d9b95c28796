//! FVF codes: their flags and fields.

use std::fmt;
use std::ops::BitOr;

/// A flexible vertex format code. It holds any 32 bits, valid or not.
///
/// The position and the number of texture sets are fields, not flags: `XYZ | XYZRHW` is `XYZB1`.
///
/// ```
/// use fvf::Fvf;
///
/// let code = Fvf::XYZ | Fvf::NORMAL | Fvf::tex(1);
/// assert_eq!(code, Fvf(0x112));
/// assert_eq!(code.vertex_size(), 32);
/// assert_eq!(code.layout()?.to_string(), "position:float3, normal:float3, texcoord0:float2");
/// # Ok::<(), fvf::layout::FvfError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Fvf(pub u32);

impl Fvf {
    /// A position of three floats.
    pub const XYZ: Self = Self(0x0002);
    /// A position on the screen, with 1/w. It bypasses vertex processing.
    pub const XYZRHW: Self = Self(0x0004);
    /// A position and one beta: a blend weight, or four matrix indices.
    pub const XYZB1: Self = Self(0x0006);
    /// A position and two betas.
    pub const XYZB2: Self = Self(0x0008);
    /// A position and three betas.
    pub const XYZB3: Self = Self(0x000A);
    /// A position and four betas.
    pub const XYZB4: Self = Self(0x000C);
    /// A position and five betas.
    pub const XYZB5: Self = Self(0x000E);
    /// A position of four floats.
    pub const XYZW: Self = Self(0x4002);
    /// A normal of three floats.
    pub const NORMAL: Self = Self(0x0010);
    /// A point size of one float.
    pub const PSIZE: Self = Self(0x0020);
    /// The diffuse colour.
    pub const DIFFUSE: Self = Self(0x0040);
    /// The specular colour.
    pub const SPECULAR: Self = Self(0x0080);
    /// The last beta is four matrix indices, stored as bytes.
    pub const LASTBETA_UBYTE4: Self = Self(0x1000);
    /// The last beta is four matrix indices, stored as a colour.
    pub const LASTBETA_D3DCOLOR: Self = Self(0x8000);

    /// The bits of the position field.
    pub const POSITION_MASK: u32 = 0x400E;
    /// The bits that count the texture sets.
    pub const TEXCOUNT_MASK: u32 = 0x0F00;
    /// The lowest of those bits.
    pub const TEXCOUNT_SHIFT: u32 = 8;
    /// A bit that must be clear.
    pub const RESERVED0: u32 = 0x0001;
    /// Two bits that the header calls reserved, although [`XYZW`](Self::XYZW) uses one of them.
    pub const RESERVED2: u32 = 0x6000;
    /// The most texture sets that a code can have.
    pub const MAX_TEX_SETS: usize = 8;

    pub(super) const POSITIONS: [(&str, Self); 8] = [
        ("XYZ", Self::XYZ),
        ("XYZRHW", Self::XYZRHW),
        ("XYZB1", Self::XYZB1),
        ("XYZB2", Self::XYZB2),
        ("XYZB3", Self::XYZB3),
        ("XYZB4", Self::XYZB4),
        ("XYZB5", Self::XYZB5),
        ("XYZW", Self::XYZW),
    ];

    /// The flags that are one bit each, in memory order.
    pub(super) const FLAGS: [(&str, Self); 6] = [
        ("LASTBETA_UBYTE4", Self::LASTBETA_UBYTE4),
        ("LASTBETA_D3DCOLOR", Self::LASTBETA_D3DCOLOR),
        ("NORMAL", Self::NORMAL),
        ("PSIZE", Self::PSIZE),
        ("DIFFUSE", Self::DIFFUSE),
        ("SPECULAR", Self::SPECULAR),
    ];

    /// `D3DFVF_TEXn`: `sets` texture sets, of two floats each unless said otherwise.
    ///
    /// # Panics
    ///
    /// If `sets` is above 8.
    pub const fn tex(sets: usize) -> Self {
        assert!(sets <= Self::MAX_TEX_SETS, "an FVF code has at most 8 texture sets");
        Self((sets as u32) << Self::TEXCOUNT_SHIFT)
    }

    /// `D3DFVF_TEXCOORDSIZEn(set)`: that texture set has `floats` floats.
    ///
    /// # Panics
    ///
    /// If `floats` is not 1 to 4, or `set` is above 7.
    pub const fn tex_coord_size(floats: usize, set: usize) -> Self {
        assert!(matches!(floats, 1..=4) && set < Self::MAX_TEX_SETS, "no such size or set");
        // Two floats are code 0, so that they are the default, and the rest follow round.
        Self(((floats as u32 + 2) % 4) << (16 + 2 * set))
    }

    /// Whether every bit of `flags` is set. For the position, compare [`position`](Self::position).
    pub const fn contains(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }

    /// The position field alone. It is zero where there is no position.
    pub const fn position(self) -> Self {
        Self(self.0 & Self::POSITION_MASK)
    }

    /// How many four-byte betas follow the position: the n of `XYZBn`.
    pub const fn betas(self) -> usize {
        match self.position().0 {
            field @ 0x6..=0xE => (field as usize - 4) / 2,
            _ => 0,
        }
    }

    /// The count of texture sets as it stands in the code, where it can reach 15.
    pub const fn tex_count(self) -> usize {
        ((self.0 & Self::TEXCOUNT_MASK) >> Self::TEXCOUNT_SHIFT) as usize
    }

    /// The number of floats in each texture set, for at most eight sets.
    pub fn tex_sizes(self) -> impl Iterator<Item = usize> {
        self.all_tex_sizes().take(self.tex_count())
    }

    /// The sizes that the code gives to all eight sets, whether it has them or not.
    fn all_tex_sizes(self) -> impl Iterator<Item = usize> {
        (0..Self::MAX_TEX_SETS)
            .map(move |set| ((self.0 >> (16 + 2 * set)) as usize % 4 + 1) % 4 + 1)
    }

    /// The code as C source, such as `D3DFVF_XYZ | D3DFVF_TEX1`. Bits with no name stay a number.
    pub fn to_flags(self) -> String {
        let position = Self::POSITIONS.into_iter().filter(|&(_, field)| field == self.position());
        let flags = Self::FLAGS.into_iter().filter(|&(_, flag)| self.contains(flag));
        let mut named: Vec<_> =
            position.chain(flags).map(|(n, bits)| (n.to_owned(), bits)).collect();
        if let sets @ 1..=Self::MAX_TEX_SETS = self.tex_count() {
            named.push((format!("TEX{sets}"), Self::tex(sets)));
        }
        for (set, floats) in self.all_tex_sizes().enumerate().filter(|&(_, floats)| floats != 2) {
            named.push((format!("TEXCOORDSIZE{floats}({set})"), Self::tex_coord_size(floats, set)));
        }
        let unnamed = named.iter().fold(self.0, |rest, (_, bits)| rest & !bits.0);
        let mut terms: Vec<_> = named.iter().map(|(name, _)| format!("D3DFVF_{name}")).collect();
        if unnamed != 0 || terms.is_empty() {
            terms.push(format!("{unnamed:#X}"));
        }
        terms.join(" | ")
    }
}

impl BitOr for Fvf {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Prints as `0x00000112`.
impl fmt::Display for Fvf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#010x}", self.0)
    }
}

impl fmt::Debug for Fvf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Fvf({self})")
    }
}
