//! What lies beyond the edge of a texture.

use fearless_simd::prelude::*;

use crate::d3d_enum::d3d_enum;

d3d_enum! {
    /// Which texel stands for one outside the texture: `D3DTEXTUREADDRESS`.
    #[derive(Default)]
    pub enum Address: u32 {
        /// The texture repeats.
        #[default]
        Wrap = 1, "WRAP";
        /// The texture repeats, with every other copy reversed.
        Mirror = 2, "MIRROR";
        /// The texel at the edge.
        Clamp = 3, "CLAMP";
        /// None: the border colour is used.
        Border = 4, "BORDER";
        /// The texture is mirrored about 0, and clamped beyond that.
        MirrorOnce = 5, "MIRRORONCE";
    }
}

impl Address {
    /// A coordinate from −2 to 2 that samples as `u` does, which keeps texel numbers exact in floats.
    /// NaN counts as 0, and so do the infinities where the texture repeats.
    #[inline(always)]
    pub(super) fn reduce<S: Simd>(self, simd: S, u: S::f32s) -> S::f32s {
        let u = match self {
            Self::Wrap | Self::Mirror => u - (u * 0.5).trunc() * 2.0,
            _ => u,
        };
        u.simd_eq(u).select(u, S::f32s::splat(simd, 0.0)).max(-2.0).min(2.0)
    }

    /// The texel to read for number `i` on an axis of `n`, and where the border takes its place.
    #[inline(always)]
    pub(super) fn texel<S: Simd>(self, simd: S, i: S::f32s, n: S::f32s) -> (S::f32s, S::mask32s) {
        let none = S::mask32s::splat(simd, false);
        let last = n - 1.0;
        match self {
            Self::Wrap => (modulo::<S>(i, n), none),
            Self::Mirror => {
                let j = modulo::<S>(i, n + n);
                (j.min(n + last - j), none)
            }
            Self::Clamp => (i.max(0.0).min(last), none),
            Self::Border => (i.max(0.0).min(last), i.simd_lt(0.0) | i.simd_gt(last)),
            Self::MirrorOnce => (i.max(-i - 1.0).min(last), none),
        }
    }
}

#[inline(always)]
fn modulo<S: Simd>(i: S::f32s, n: S::f32s) -> S::f32s {
    i - (i / n).floor() * n
}
