//! Finding a file by a name that was written on Windows.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// How many of a name's last components are tried.
const MAX_DEPTH: usize = 32;

/// The folders that may be read, and the listings made so far.
pub(crate) struct Search {
    roots: Vec<PathBuf>,
    /// For each folder, the true name of each entry by its name in lower case.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl Search {
    /// A search of `folders`. An empty path is the current folder, as [`Path::parent`] gives it.
    pub(crate) fn new(folders: &[impl AsRef<Path>]) -> Self {
        let roots = folders.iter().filter_map(|f| Path::new(".").join(f).canonicalize().ok());
        Self { roots: roots.collect(), listings: HashMap::new() }
    }

    /// The regular file, inside one of the folders, that the longest tail of `name` leads to.
    pub(crate) fn find(&mut self, name: &str) -> Option<PathBuf> {
        // A colon ends a drive letter. Splitting there also keeps `join` from starting afresh.
        let parts: Vec<&str> = name.split(['/', '\\', ':']).filter_map(component).collect();
        let tails = (parts.len().saturating_sub(MAX_DEPTH)..parts.len()).map(|n| &parts[n..]);
        for tail in tails {
            for root in 0..self.roots.len() {
                if let Some(file) = self.walk(self.roots[root].clone(), tail) {
                    return Some(file);
                }
            }
        }
        None
    }

    fn walk(&mut self, mut path: PathBuf, parts: &[&str]) -> Option<PathBuf> {
        for part in parts {
            let exact = path.join(part);
            path = if exact.exists() { exact } else { self.in_any_case(&path, part)? };
            path = path.canonicalize().ok()?;
        }
        (path.is_file() && self.roots.iter().any(|root| path.starts_with(root))).then_some(path)
    }

    fn in_any_case(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let listing = self.listings.entry(folder.to_owned()).or_insert_with(|| {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let mut names: Vec<OsString> = entries.map(|entry| entry.file_name()).collect();
            // Where names differ only in case, the same one wins on every run.
            names.sort();
            names.into_iter().map(|name| (name.to_string_lossy().to_lowercase(), name)).collect()
        });
        Some(folder.join(listing.get(&name.to_lowercase())?))
    }
}

/// A component as Windows reads it, without the dots and spaces at its end.
fn component(part: &str) -> Option<&str> {
    let part = if part == ".." { part } else { part.trim_end_matches(['.', ' ']) };
    (!part.is_empty()).then_some(part)
}
