//! The registers.

use std::fmt;

use super::Profile;

/// A family of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Bank {
    Temporary,
    Input,
    Float,
    Address,
    /// oPos, oFog and oPts.
    Raster,
    Color,
    TexCoord,
    /// The declared outputs of version 3, which replace the three banks before.
    Output,
    Integer,
    Sampler,
    Bool,
    Counter,
    Label,
    Predicate,
}

impl Bank {
    /// How many registers it has. Software processing lets every profile exceed what hardware has.
    pub(super) fn len(self, profile: Profile) -> u16 {
        let when = |present: bool, count| if present { count } else { 0 };
        match self {
            Self::Temporary => 32,
            Self::Input => 16,
            Self::Float => 8192,
            Self::Address => 1,
            Self::Raster => when(profile.major() < 3, 3),
            Self::Color => when(profile.major() < 3, 2),
            Self::TexCoord => when(profile.major() < 3, 8),
            Self::Output => when(profile.major() == 3, 16),
            Self::Integer | Self::Bool | Self::Label => when(profile.major() > 1, 2048),
            Self::Sampler => when(profile.major() == 3, 4),
            Self::Counter => when(profile.major() > 1, 1),
            Self::Predicate => when(profile >= Profile::Vs2X, 1),
        }
    }

    pub(super) fn is_output(self) -> bool {
        matches!(self, Self::Raster | Self::Color | Self::TexCoord | Self::Output)
    }
}

/// A register, which prints as it is written in assembly: `v0`, `c12`, `oPos`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register {
    pub(super) bank: Bank,
    pub(super) number: u16,
}

impl Register {
    pub(super) const POSITION: Self = Self::new(Bank::Raster, 0);
    pub(super) const FOG: Self = Self::new(Bank::Raster, 1);
    pub(super) const POINT_SIZE: Self = Self::new(Bank::Raster, 2);

    pub(super) const fn new(bank: Bank, number: u16) -> Self {
        Self { bank, number }
    }

    /// The register that an operand names, or else its unknown type.
    pub(super) fn from_token(token: u32, profile: Profile) -> Result<Self, u32> {
        let number = (token & 0x7FF) as u16;
        let bank = match (token >> 28 & 7) | (token >> 8 & 0x18) {
            0 => Bank::Temporary,
            1 => Bank::Input,
            2 => Bank::Float,
            3 => Bank::Address,
            4 => Bank::Raster,
            5 => Bank::Color,
            6 if profile.major() < 3 => Bank::TexCoord,
            6 => Bank::Output,
            7 => Bank::Integer,
            10 => Bank::Sampler,
            // Eleven bits do not reach every constant, so three more types carry on from c2048.
            ty @ 11..=13 => return Ok(Self::new(Bank::Float, number + 2048 * (ty as u16 - 10))),
            14 => Bank::Bool,
            15 => Bank::Counter,
            18 => Bank::Label,
            19 => Bank::Predicate,
            ty => return Err(ty),
        };
        Ok(Self::new(bank, number))
    }

    /// Its number among the registers of its kind.
    pub const fn number(self) -> u16 {
        self.number
    }

    /// The register `count` places further on.
    pub(super) const fn after(self, count: u16) -> Self {
        Self::new(self.bank, self.number.saturating_add(count))
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match self.bank {
            Bank::Raster if *self == Self::POSITION => return f.pad("oPos"),
            Bank::Raster if *self == Self::FOG => return f.pad("oFog"),
            Bank::Raster if *self == Self::POINT_SIZE => return f.pad("oPts"),
            Bank::Counter if self.number == 0 => return f.pad("aL"),
            Bank::Temporary => "r",
            Bank::Input => "v",
            Bank::Float => "c",
            Bank::Address => "a",
            Bank::Raster => "oPos",
            Bank::Color => "oD",
            Bank::TexCoord => "oT",
            Bank::Output => "o",
            Bank::Integer => "i",
            Bank::Sampler => "s",
            Bank::Bool => "b",
            Bank::Counter => "aL",
            Bank::Label => "l",
            Bank::Predicate => "p",
        };
        f.pad(&format!("{prefix}{}", self.number))
    }
}

/// Some of a register's four lanes. It prints as their letters, such as `xy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mask(pub(super) u8);

impl Mask {
    /// All four.
    pub const ALL: Self = Self(0xF);

    /// The lanes in order, where x is 0 and w is 3.
    pub fn lanes(self) -> impl Iterator<Item = usize> + Clone {
        (0..4).filter(move |lane| self.0 >> lane & 1 == 1)
    }
}

impl fmt::Display for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.lanes().map(letter).collect::<String>())
    }
}

pub(super) fn letter(lane: usize) -> char {
    ['x', 'y', 'z', 'w'][lane]
}
