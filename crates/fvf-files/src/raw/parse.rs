//! A recipe from TOML.
//!
//! The tables are walked by hand, and not by serde, so that every error has its place and a mesh
//! can inherit from the top of the file.

use std::ops::Range;
use std::path::{Path, PathBuf};

use fvf::Layout;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::words::normalised;
use super::{RawMesh, RawStream, Recipe, RecipeError, RecipeProblem, Word, parse_integer};
use crate::scene::Handedness;

type Result<T> = std::result::Result<T, RecipeError>;

const KEYS: &[&str] = &[
    "version",
    "right-handed",
    "mesh",
    "name",
    "file",
    "layout",
    "offset",
    "stride",
    "stream",
    "count",
    "primitive",
    "indices",
    "index-offset",
    "index-count",
    "index-type",
    "base-vertex",
];

impl Recipe {
    /// Parses the stored form. Paths are taken from `folder`, and `layout = "@file"` reads a file.
    pub fn from_toml(text: &str, folder: &Path) -> Result<Self> {
        let root = DeTable::parse(text).map_err(|error| RecipeError {
            problem: RecipeProblem::Syntax(error.message().to_owned()),
            span: error.span().unwrap_or_default(),
        })?;
        let document = Document { text, folder };
        document.check_version(root.get_ref())?;

        let mut recipe = Self::default();
        let (mut tables, mut shared) = (Vec::new(), Vec::new());
        for entry in document.entries(root.get_ref())? {
            match entry.key {
                "version" => {}
                "file" => recipe.file = Some(entry.path()?),
                "right-handed" if entry.boolean()? => recipe.handedness = Handedness::Right,
                "right-handed" => {}
                "mesh" => tables = entry.tables()?,
                _ => shared.push(entry),
            }
        }
        let shared = mesh(&shared, RawMesh::new(Layout::default()))?;
        if tables.is_empty() {
            recipe.meshes.push(with_layout(shared.clone(), 0..0)?);
        }
        for (table, span) in tables {
            recipe.meshes.push(with_layout(mesh(&table, shared.clone())?, span)?);
        }
        Ok(recipe)
    }
}

/// `mesh` with the settings of `entries` in place of those that it inherited.
fn mesh(entries: &[Entry<'_>], mut mesh: RawMesh) -> Result<RawMesh> {
    let has_streams = entries.iter().any(|entry| entry.key == "stream");
    for entry in entries {
        let indices = &mut mesh.indices;
        match entry.key {
            "name" => mesh.name = entry.string()?.to_owned(),
            "file" => mesh.file = Some(entry.path()?),
            "layout" => mesh.layout = entry.layout()?,
            "offset" | "stride" if has_streams => return Err(entry.misplaced("in each stream")),
            "offset" | "stride" => set_stream(&mut mesh.streams[0], entry)?,
            "stream" => mesh.streams = streams(entry)?,
            "count" => mesh.count = Some(entry.size()?),
            "primitive" => mesh.primitive = entry.word()?,
            "indices" => indices.get_or_insert_default().file = Some(entry.path()?),
            "index-offset" => indices.get_or_insert_default().offset = entry.size()?,
            "index-count" => indices.get_or_insert_default().count = Some(entry.size()?),
            "index-type" => indices.get_or_insert_default().ty = entry.word()?,
            "base-vertex" => {
                indices.get_or_insert_default().base_vertex = entry.integer("a 32-bit integer")?;
            }
            _ => return Err(entry.misplaced("at the top of the file, before any heading")),
        }
    }
    Ok(mesh)
}

fn with_layout(mesh: RawMesh, span: Range<usize>) -> Result<RawMesh> {
    if mesh.layout.elements().is_empty() {
        return Err(RecipeError { problem: RecipeProblem::NoLayout, span });
    }
    Ok(mesh)
}

fn streams(entry: &Entry<'_>) -> Result<Vec<RawStream>> {
    let stream = |(entries, _): Table<'_>| {
        let mut stream = RawStream::default();
        entries.iter().try_for_each(|entry| set_stream(&mut stream, entry))?;
        Ok(stream)
    };
    entry.tables()?.into_iter().map(stream).collect()
}

fn set_stream(stream: &mut RawStream, entry: &Entry<'_>) -> Result<()> {
    match entry.key {
        "file" => stream.file = Some(entry.path()?),
        "offset" => stream.offset = entry.size()?,
        "stride" => stream.stride = Some(entry.size()?),
        _ => return Err(entry.misplaced("above the first stream")),
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Document<'a> {
    text: &'a str,
    folder: &'a Path,
}

/// A known key and its value.
struct Entry<'a> {
    key: &'static str,
    key_span: Range<usize>,
    value: &'a Spanned<DeValue<'a>>,
    document: Document<'a>,
}

/// A table's entries, and the place of its heading.
type Table<'a> = (Vec<Entry<'a>>, Range<usize>);

impl<'a> Document<'a> {
    /// This comes first, since a later version's keys would only be reported as unknown.
    fn check_version(self, root: &'a DeTable<'a>) -> Result<()> {
        let Some(value) = root.get("version") else { return Ok(()) };
        let entry = Entry { key: "version", key_span: value.span(), value, document: self };
        match entry.size()? {
            ..=Recipe::VERSION => Ok(()),
            version => Err(entry.error(RecipeProblem::Version(version))),
        }
    }

    fn entries(self, table: &'a DeTable<'a>) -> Result<Vec<Entry<'a>>> {
        let mut entries: Vec<Entry<'a>> = Vec::new();
        for (written, value) in table {
            let error = |problem| RecipeError { problem, span: written.span() };
            let wanted = normalised(written.get_ref());
            let Some(&key) = KEYS.iter().find(|&&key| key == wanted) else {
                return Err(error(unknown("key", written.get_ref(), KEYS.iter().copied())));
            };
            if entries.iter().any(|entry| entry.key == key) {
                return Err(error(RecipeProblem::Repeated(key)));
            }
            entries.push(Entry { key, key_span: written.span(), value, document: self });
        }
        Ok(entries)
    }
}

fn unknown(
    kind: &'static str,
    found: &str,
    known: impl Iterator<Item = &'static str>,
) -> RecipeProblem {
    let known: Vec<_> = known.collect();
    let nearest = fvf::nearest_word(found, known.iter().copied());
    RecipeProblem::Unknown { kind, found: found.to_owned(), nearest, known }
}

impl<'a> Entry<'a> {
    fn error(&self, problem: RecipeProblem) -> RecipeError {
        RecipeError { problem, span: self.value.span() }
    }

    fn expected(&self, expected: &'static str) -> RecipeError {
        self.error(RecipeProblem::WrongValue { key: self.key, expected })
    }

    fn misplaced(&self, place: &'static str) -> RecipeError {
        let problem = RecipeProblem::Misplaced { key: self.key, place };
        RecipeError { problem, span: self.key_span.clone() }
    }

    fn boolean(&self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    fn string(&self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    fn size(&self) -> Result<usize> {
        self.integer("a whole number, 0 or more")
    }

    fn integer<T: TryFrom<i128>>(&self, expected: &'static str) -> Result<T> {
        let number = match self.value.get_ref() {
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
                .ok()
                .and_then(|number| T::try_from(number).ok()),
            DeValue::String(text) => parse_integer(text),
            _ => None,
        };
        number.ok_or_else(|| self.expected(expected))
    }

    fn word<T: Word>(&self) -> Result<T> {
        let found = self.string()?;
        let known = T::WORDS.iter().map(|&(word, _)| word);
        T::from_word(found).ok_or_else(|| self.error(unknown(self.key, found, known)))
    }

    fn path(&self) -> Result<PathBuf> {
        Ok(self.resolve(self.string()?))
    }

    /// A recipe written on Windows means the same everywhere.
    fn resolve(&self, path: &str) -> PathBuf {
        self.document.folder.join(path.replace('\\', "/"))
    }

    fn layout(&self) -> Result<Layout> {
        let text = match self.value.get_ref() {
            DeValue::Integer(_) => self.integer::<u32>("a 32-bit FVF code")?.to_string(),
            _ => self.string()?.to_owned(),
        };
        let text = match text.strip_prefix('@').map(|path| self.resolve(path)) {
            Some(path) => crate::text::read(&path)
                .map_err(|cause| self.error(RecipeProblem::LayoutFile { path, cause }))?,
            None => text,
        };
        text.parse().map_err(|error: fvf::layout::ParseError| {
            // The error has a place of its own in the recipe if the layout is there as it was read.
            let (value, within) = (self.value.span(), error.span.clone());
            let start = self.document.text[value.clone()].find(&text).map(|at| value.start + at);
            let span = start.map_or(value, |start| start + within.start..start + within.end);
            RecipeError { problem: RecipeProblem::Layout(error), span }
        })
    }

    /// The tables of `[[key]]`, or the one of `[key]`.
    fn tables(&self) -> Result<Vec<Table<'a>>> {
        let values = match self.value.get_ref() {
            DeValue::Array(values) if !values.is_empty() => values,
            _ => std::slice::from_ref(self.value),
        };
        let table = |value: &'a Spanned<DeValue<'a>>| match value.get_ref() {
            DeValue::Table(table) => Ok((self.document.entries(table)?, value.span())),
            _ => Err(self.expected("one or more tables, each under a heading in [[ ]]")),
        };
        values.iter().map(table).collect()
    }
}
