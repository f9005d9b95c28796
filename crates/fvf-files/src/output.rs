//! Writing a file so that a failure leaves the old one as it was.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Error;

/// A file that takes its name only once it is complete.
///
/// The bytes go to a temporary file beside the destination, which [`commit`](Self::commit) renames
/// into place. Dropping an `Output` removes it. A file that is replaced keeps its permissions, a
/// symbolic link is followed, and a pipe or device is written directly.
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("mesh.bin");
/// let mut output = fvf_files::Output::create(&path)?;
/// output.write_all(&[1, 2, 3])?;
/// assert!(!path.exists());
/// output.commit()?;
/// assert_eq!(std::fs::read(&path)?, [1, 2, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Output {
    file: BufWriter<File>,
    /// The temporary file, and where it belongs.
    rename: Option<(Temporary, PathBuf)>,
    path: PathBuf,
}

impl Output {
    /// Starts the file that will be `path`. Its folder must exist.
    pub fn create(path: &Path) -> Result<Self, Error> {
        Self::start(path).map_err(Error::writing(path))
    }

    /// Starts the file that will be `path`, with these bytes in it.
    pub fn holding(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let mut output = Self::create(path)?;
        output.write_all(bytes).map_err(Error::writing(path))?;
        Ok(output)
    }

    fn start(path: &Path) -> io::Result<Self> {
        let output = |file, rename| Self { file: BufWriter::new(file), rename, path: path.into() };
        let old = fs::metadata(path).ok();
        let destination = match &old {
            None => path.to_owned(),
            Some(old) if !old.is_file() => return Ok(output(File::create(path)?, None)),
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
            }
            Some(_) => fs::canonicalize(path)?,
        };
        let (file, temporary) = Temporary::create(destination.parent().unwrap_or(Path::new(".")))?;
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok(output(file, Some((temporary, destination))))
    }

    /// Puts the finished file in place of whatever had its name.
    pub fn commit(self) -> Result<(), Error> {
        let Self { file, rename, path } = self;
        let finish = || -> io::Result<()> {
            drop(file.into_inner()?);
            match rename {
                Some((temporary, destination)) => temporary.rename(&destination),
                None => Ok(()),
            }
        };
        finish().map_err(Error::writing(&path))
    }

    /// Removes the temporary file of every unfinished output, for a process that was interrupted.
    ///
    /// `exit` should end the process. Until it returns, no thread can start another output.
    pub fn abandon_all(exit: impl FnOnce()) {
        let unfinished = Temporary::all();
        unfinished.iter().for_each(|path| _ = fs::remove_file(path));
        exit();
    }
}

/// A file that is removed unless it is renamed.
#[derive(Debug)]
struct Temporary(PathBuf);

impl Temporary {
    /// Those that exist now.
    fn all() -> MutexGuard<'static, BTreeSet<PathBuf>> {
        static ALL: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
        ALL.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn create(folder: &Path) -> io::Result<(File, Self)> {
        let mut all = Self::all();
        // Opened here, since tempfile's own files are private to their owner.
        let create = |path: &Path| File::create_new(path);
        let (file, path) =
            tempfile::Builder::new().prefix(".fvf-").make_in(folder, create)?.keep()?;
        all.insert(path.clone());
        Ok((file, Self(path)))
    }

    fn rename(self, destination: &Path) -> io::Result<()> {
        fs::rename(&self.0, destination)?;
        Self::all().remove(&self.0);
        Ok(())
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut all = Self::all();
        if all.remove(&self.0) {
            _ = fs::remove_file(&self.0);
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// A writer that tells of each piece that passes through it, for showing progress.
#[derive(Debug)]
pub struct Watched<W, F> {
    out: W,
    progress: F,
}

impl<W: Write, F: FnMut(usize)> Watched<W, F> {
    /// Calls `progress` with the length of each piece that `out` takes.
    pub fn new(out: W, progress: F) -> Self {
        Self { out, progress }
    }
}

impl<W: Write, F: FnMut(usize)> Write for Watched<W, F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|&written| (self.progress)(written))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
