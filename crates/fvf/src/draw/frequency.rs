//! How often each stream moves on to its next record.

use crate::Layout;

const INDEXED_DATA: u32 = 1 << 30;
const INSTANCE_DATA: u32 = 1 << 31;

/// One stream's setting of `SetStreamSourceFreq`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Frequency {
    /// Each record serves this many vertices of a draw that has no indices. The default is 1.
    Divider(u32),
    /// Per-vertex data for this many instances: `D3DSTREAMSOURCE_INDEXEDDATA`.
    Indexed(u32),
    /// Each record serves this many instances, or all of them for 0: `D3DSTREAMSOURCE_INSTANCEDATA`.
    Instance(u32),
}

impl Default for Frequency {
    fn default() -> Self {
        Self::Divider(1)
    }
}

impl Frequency {
    /// The frequency that a Direct3D setting stands for.
    pub fn from_setting(setting: u32) -> Result<Self, FrequencyError> {
        let count = setting & !(INDEXED_DATA | INSTANCE_DATA);
        match setting - count {
            0 => Ok(Self::Divider(count)),
            INDEXED_DATA => Ok(Self::Indexed(count)),
            INSTANCE_DATA => Ok(Self::Instance(count)),
            _ => Err(FrequencyError::BothFlags),
        }
    }

    /// Direct3D's setting for this frequency.
    pub fn setting(self) -> u32 {
        match self {
            Self::Divider(count) => count,
            Self::Indexed(count) => INDEXED_DATA | count,
            Self::Instance(count) => INSTANCE_DATA | count,
        }
    }

    fn count(self) -> u32 {
        let (Self::Divider(count) | Self::Indexed(count) | Self::Instance(count)) = self;
        count
    }
}

/// Why a frequency is refused. Direct3D answers these with `D3DERR_INVALIDCALL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FrequencyError {
    /// The setting is 0.
    #[error("a stream frequency of 0 needs INDEXEDDATA or INSTANCEDATA")]
    Zero,
    /// The setting has both flags.
    #[error("a stream frequency cannot have both INDEXEDDATA and INSTANCEDATA")]
    BothFlags,
    /// Stream 0 gives the number of instances, so it cannot hold their data.
    #[error("stream 0 cannot be INSTANCEDATA")]
    InstanceDataInStreamZero,
    /// There is no such stream.
    #[error("there is no stream {0}; the last is {last}", last = Layout::MAX_STREAMS - 1)]
    NoSuchStream(usize),
}

/// The frequencies of all 16 streams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Frequencies([Frequency; Layout::MAX_STREAMS]);

impl Frequencies {
    /// Sets the frequency of `stream`. After an error it keeps its old one.
    pub fn set(&mut self, stream: usize, frequency: Frequency) -> Result<(), FrequencyError> {
        let slot = self.0.get_mut(stream).ok_or(FrequencyError::NoSuchStream(stream))?;
        *slot = match frequency {
            Frequency::Divider(0) => return Err(FrequencyError::Zero),
            Frequency::Instance(_) if stream == 0 => {
                return Err(FrequencyError::InstanceDataInStreamZero);
            }
            _ => frequency,
        };
        Ok(())
    }

    /// The frequency of `stream`, or the default if there is no such stream.
    pub fn get(&self, stream: usize) -> Frequency {
        self.0.get(stream).copied().unwrap_or_default()
    }

    /// How many instances an indexed draw of `layout` has.
    ///
    /// That is stream 0's count, whether or not the layout reads stream 0, provided that some
    /// stream which it does read has instance data.
    pub fn instances(&self, layout: &Layout) -> usize {
        let per_instance = |stream: u16| matches!(self.get(stream.into()), Frequency::Instance(_));
        let instanced = layout.stored().any(|element| per_instance(element.stream));
        if instanced { self.0[0].count().max(1) as usize } else { 1 }
    }
}
