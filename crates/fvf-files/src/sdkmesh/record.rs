//! Bounds-checked tables of fixed-size records.

use super::Error;

/// The number that means "none".
const NONE: u32 = u32::MAX;
/// The bytes of a name, and of a path.
const NAME: usize = 100;
const PATH: usize = 260;

/// Bytes whose length has been checked, so that its fields can be read without fail.
#[derive(Clone, Copy)]
pub(super) struct Record<'a>(pub(super) &'a [u8]);

/// The `needed` bytes at `offset`. An empty run may lie anywhere.
pub(super) fn bytes<'a>(
    file: &'a [u8],
    what: &str,
    offset: u64,
    needed: u128,
) -> Result<&'a [u8], Error> {
    let run = || file.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(needed).ok()?);
    let run = if needed == 0 { Some(&file[..0]) } else { run() };
    run.ok_or_else(|| Error::Truncated { what: what.to_owned(), offset, needed, len: file.len() })
}

/// The `count` records of `size` bytes at `offset`. `what` names them, in the plural.
pub(super) fn table<'a>(
    file: &'a [u8],
    what: &str,
    offset: u64,
    count: u32,
    size: usize,
) -> Result<impl ExactSizeIterator<Item = Record<'a>> + use<'a>, Error> {
    let what = format!("the table of {count} {what}");
    let table = bytes(file, &what, offset, u128::from(count) * size as u128)?;
    Ok(table.chunks_exact(size).map(Record))
}

/// A file's header, if it starts with one of `versions` in little-endian order.
pub(super) fn header<'a>(
    file: &'a [u8],
    size: u128,
    kind: &'static str,
    versions: &[u32],
    expected: &'static str,
) -> Result<Record<'a>, Error> {
    let header = Record(bytes(file, "the header", 0, size)?);
    let found = header.u32(0);
    if versions.contains(&found) && header.0[4] == 0 {
        Ok(header)
    } else if versions.contains(&found) || versions.contains(&found.swap_bytes()) {
        Err(Error::BigEndian)
    } else {
        Err(Error::Version { kind, found, expected })
    }
}

impl Record<'_> {
    pub(super) fn u16(self, at: usize) -> u16 {
        u16::from_le_bytes(self.array(at))
    }

    pub(super) fn u32(self, at: usize) -> u32 {
        u32::from_le_bytes(self.array(at))
    }

    pub(super) fn u64(self, at: usize) -> u64 {
        u64::from_le_bytes(self.array(at))
    }

    pub(super) fn floats<const N: usize>(self, at: usize) -> [f32; N] {
        std::array::from_fn(|index| f32::from_le_bytes(self.array(at + 4 * index)))
    }

    /// The name with which the record starts.
    pub(super) fn name(self) -> String {
        self.text(0, NAME)
    }

    /// The path at `at`, unless it is empty.
    pub(super) fn path(self, at: usize) -> Option<String> {
        Some(self.text(at, PATH)).filter(|path| !path.is_empty())
    }

    /// The number at `at`, which must name one of `count` entries.
    pub(super) fn id(
        self,
        at: usize,
        what: &str,
        (target, count): (&'static str, usize),
    ) -> Result<usize, Error> {
        let index = self.u32(at);
        let id = Some(index as usize).filter(|&id| id < count);
        id.ok_or_else(|| Error::Reference { what: what.to_owned(), target, index, count })
    }

    /// As [`id`](Self::id), where the number may also mean "none".
    pub(super) fn optional_id(
        self,
        at: usize,
        what: &str,
        table: (&'static str, usize),
    ) -> Result<Option<usize>, Error> {
        (self.u32(at) != NONE).then(|| self.id(at, what, table)).transpose()
    }

    fn text(self, at: usize, size: usize) -> String {
        let text = self.0[at..at + size].split(|&byte| byte == 0).next().unwrap_or_default();
        String::from_utf8_lossy(text).into_owned()
    }

    fn array<const N: usize>(self, at: usize) -> [u8; N] {
        *self.0[at..].first_chunk().expect("a field inside its record")
    }
}
