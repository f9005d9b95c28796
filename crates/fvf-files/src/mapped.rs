//! The bytes of a file, without copying them.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use memmap2::Mmap;

use crate::Error;

/// The contents of a file: mapped into memory, or read if it is a pipe.
///
/// As with any mapping, another program must not shorten the file while this is alive.
#[derive(Debug)]
pub struct FileBytes(Storage);

#[derive(Debug)]
enum Storage {
    Mapped(Mmap),
    Read(Vec<u8>),
}

impl FileBytes {
    /// Opens `path` for reading. Only the pages that are touched are read from the disk.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Storage::open(path).map(Self).map_err(Error::reading(path))
    }

    /// Lets go of the file and keeps its bytes. Windows will not replace a file that is mapped.
    pub(crate) fn detach(&mut self) {
        self.0 = Storage::Read(self.to_vec());
    }
}

impl Storage {
    #[expect(unsafe_code)]
    fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        if file.metadata()?.is_file() {
            // SAFETY: the mapping is read-only, and this crate never writes to an existing file: it
            // renames a new one over it. What other programs do is the caller's part of the contract.
            return unsafe { Mmap::map(&file) }.map(Self::Mapped);
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(Self::Read(bytes))
    }
}

impl Deref for FileBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.0 {
            Storage::Mapped(map) => map,
            Storage::Read(bytes) => bytes,
        }
    }
}

/// Whether two paths lead to one file, by whatever links and spelling. It need not exist yet.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let real = |path: &Path| {
        let in_real_folder = || {
            Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?))
        };
        path.canonicalize().ok().or_else(in_real_folder)
    };
    a == b || real(a).is_some_and(|a| real(b) == Some(a))
}
