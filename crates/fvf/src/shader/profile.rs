//! The versions of the vertex shader language.

use crate::d3d_enum::d3d_enum;

d3d_enum! {
    /// A version of the language. Its code is the token that a shader starts with.
    pub enum Profile: u32 {
        /// No flow control. Direct3D 8's vs_1_0 is read as this too.
        Vs1_1 = 0xFFFE_0101, "vs_1_1";
        /// Adds loops, calls and branches that depend on constants alone.
        Vs2_0 = 0xFFFE_0200, "vs_2_0";
        /// Adds predication, breaks and branches that depend on the vertex.
        Vs2X = 0xFFFE_0201, "vs_2_x";
        /// vs_2_x with the limits of software processing.
        Vs2Sw = 0xFFFE_02FF, "vs_2_sw";
        /// Adds textures and declared outputs.
        Vs3_0 = 0xFFFE_0300, "vs_3_0";
        /// vs_3_0 with the limits of software processing.
        Vs3Sw = 0xFFFE_03FF, "vs_3_sw";
    }
}

impl Profile {
    /// The profile that a shader's first token names.
    pub(super) fn from_token(token: u32) -> Option<Self> {
        const VS_1_0: u32 = 0xFFFE_0100;
        if token == VS_1_0 { Some(Self::Vs1_1) } else { Self::from_code(token) }
    }

    /// The major version: 1, 2 or 3.
    pub const fn major(self) -> u8 {
        (self.code() >> 8) as u8
    }

    /// Whether only software processing runs it.
    pub const fn is_software(self) -> bool {
        matches!(self, Self::Vs2Sw | Self::Vs3Sw)
    }
}
