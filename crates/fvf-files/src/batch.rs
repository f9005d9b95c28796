//! Choosing an output for each of many inputs.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{Error, InputFormat, OutputFormat};

/// One file to convert.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    /// The file to read.
    pub input: PathBuf,
    /// The file to write. Its folder may not exist yet.
    pub output: PathBuf,
}

/// The work that some files and folders stand for.
#[derive(Debug, Default)]
pub struct Batch {
    /// The files, in the order given and then by name.
    pub jobs: Vec<Job>,
    /// The folders that could not be listed.
    pub errors: Vec<Error>,
}

/// Which files of a folder are inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Select {
    /// Models of a known format. Recipes are not among them, since any `.toml` file could be one.
    Models,
    /// All that are not hidden, as when one recipe describes them all.
    All,
}

impl Batch {
    /// Gives each file of `inputs`, and each selected file below a folder of them, an output in
    /// `folder`. Subfolders keep their names.
    ///
    /// No output is an input or another output, even where letter case does not count. `ship.x`
    /// gives `ship.glb`; if that would clash it gives `ship.x.glb`, and then `ship.x.2.glb`. A file
    /// that is named twice is converted once.
    pub fn new(inputs: &[PathBuf], select: Select, folder: &Path, format: OutputFormat) -> Self {
        let mut batch = Self::default();
        let mut found = Vec::new();
        let folder_itself = real(folder);
        for input in inputs {
            if input.is_dir() {
                batch.walk(input, select, &folder_itself, &mut found);
            } else {
                found.push((input.clone(), input.file_name().unwrap_or_default().into()));
            }
        }
        let mut seen = HashSet::new();
        found.retain(|(input, _)| seen.insert(real(input)));

        let mut taken: HashSet<_> = seen.iter().map(|input| folded(input)).collect();
        // What an earlier run made of a model beside it is kept, but not converted again.
        let is_output =
            |path: &Path| select == Select::Models && OutputFormat::of(path) == Some(format);
        let sources: HashSet<_> =
            seen.iter().filter(|input| !is_output(input)).map(|input| first_stem(input)).collect();
        found.retain(|(input, name)| {
            let is_earlier = is_output(input) && sources.contains(&first_stem(&real(input)));
            !(is_earlier && real(input) == real(&folder_itself.join(name)))
        });
        let short = |name: &Path| name.with_extension(format.extension());
        let mut claims = HashMap::<_, usize>::new();
        found.iter().for_each(|(_, name)| *claims.entry(folded(&short(name))).or_default() += 1);
        let mut numbers = HashMap::new();
        for (input, name) in found {
            let number = numbers.entry(folded(&name)).or_insert(0_usize);
            let candidates = std::iter::repeat_with(|| {
                *number += 1;
                let numbered = if *number > 1 { format!("{number}") } else { String::new() };
                name.with_added_extension(numbered).with_added_extension(format.extension())
            });
            let alone = Some(short(&name)).filter(|short| claims[&folded(short)] == 1);
            let is_free = |name: &PathBuf| taken.insert(folded(&real(&folder_itself.join(name))));
            let output = alone.into_iter().chain(candidates).find(is_free).expect("endless names");
            batch.jobs.push(Job { input, output: folder.join(output) });
        }
        batch
    }

    /// Adds each selected file below `root` to `found`, with its path from there.
    fn walk(
        &mut self,
        root: &Path,
        select: Select,
        outputs: &Path,
        found: &mut Vec<(PathBuf, PathBuf)>,
    ) {
        let entries = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
        // Hidden files include the `._ship.x` that macOS leaves beside each file of an archive.
        let entries = entries.filter_entry(|entry| {
            let is_outputs = entry.file_type().is_dir() && real(entry.path()) == outputs;
            !is_outputs && !entry.file_name().as_encoded_bytes().starts_with(b".")
        });
        for entry in entries {
            match entry.map(walkdir::DirEntry::into_path) {
                Ok(path) => {
                    let is_model = InputFormat::of(&path).is_some_and(|f| f != InputFormat::Recipe);
                    if (is_model || select == Select::All) && path.is_file() {
                        let name = path.strip_prefix(root).expect("below the root").to_owned();
                        found.push((path, name));
                    }
                }
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    self.errors.push(Error::Read { path, source: error.into() });
                }
            }
        }
    }
}

/// The path with every extension left off.
fn first_stem(path: &Path) -> PathBuf {
    path.with_file_name(path.file_prefix().unwrap_or_default())
}

/// The path with its links resolved, if it exists.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// What two paths have in common if Windows would take them for one.
fn folded(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}
