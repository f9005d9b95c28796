//! The corpus of real files, which is not part of the repository.

use std::path::PathBuf;

/// A row of the corpus's manifest.
pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    /// The triangles in the file, with each mesh counted once, if the manifest gives them.
    pub(crate) triangles: Option<usize>,
    pub(crate) features: String,
}

/// Where a file of the corpus is, such as `dxsdk-legacy/tiger.sdkmesh`. Panics if it is missing.
pub(crate) fn path(file: &str) -> PathBuf {
    let default = || super::workspace().join("../shared/corpus");
    let path = std::env::var_os("FVF_CORPUS").map_or_else(default, PathBuf::from).join(file);
    assert!(path.exists(), "{} is missing: set FVF_CORPUS to the corpus's folder", path.display());
    path
}

/// The bytes of a file of the corpus.
pub(crate) fn read(file: &str) -> Vec<u8> {
    std::fs::read(path(file)).unwrap()
}

/// The manifest's files with this extension, in any letter case. Panics if there are none.
pub(crate) fn entries(extension: &str) -> Vec<Entry> {
    let manifest = std::fs::read_to_string(path("MANIFEST.tsv")).unwrap();
    let rows = manifest.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    let entries: Vec<Entry> = rows
        .filter(|row| row[0].to_lowercase().ends_with(&format!(".{extension}")))
        .map(|row| Entry {
            path: path(row[0]),
            triangles: row[6].parse().ok(),
            features: row[7].to_owned(),
        })
        .collect();
    assert!(!entries.is_empty(), "the manifest lists no .{extension} file");
    entries
}
