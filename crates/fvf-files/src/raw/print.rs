//! A recipe as TOML.

use std::fmt::{Display, Write};
use std::path::{self, Path};

use super::{RawMesh, RawStream, Recipe, Word};
use crate::scene::Handedness;

impl Recipe {
    /// The stored form, for a file in `folder`: [`from_toml`](Self::from_toml) reads it back.
    ///
    /// Paths within `folder` are written relative to it, and others in full.
    pub fn to_toml(&self, folder: &Path) -> String {
        let mut printer = Printer { text: String::new(), folder };
        printer.value("version", Self::VERSION);
        printer.path("file", self.file.as_deref());
        if self.handedness == Handedness::Right {
            printer.value("right-handed", true);
        }
        self.meshes.iter().for_each(|mesh| printer.mesh(mesh));
        printer.text
    }
}

struct Printer<'a> {
    text: String,
    folder: &'a Path,
}

impl Printer<'_> {
    fn mesh(&mut self, mesh: &RawMesh) {
        self.text.push_str("\n[[mesh]]\n");
        if !mesh.name.is_empty() {
            self.string("name", &mesh.name);
        }
        self.path("file", mesh.file.as_deref());
        self.string("layout", &mesh.layout.to_string());
        let tables = match &mesh.streams[..] {
            [stream] if stream.file.is_none() => {
                self.stream(stream);
                &[]
            }
            streams => streams,
        };
        self.optional("count", mesh.count);
        self.string("primitive", mesh.primitive.word());
        if let Some(indices) = &mesh.indices {
            self.path("indices", indices.file.as_deref());
            self.offset("index-offset", indices.offset);
            self.optional("index-count", indices.count);
            self.string("index-type", indices.ty.word());
            self.optional("base-vertex", Some(indices.base_vertex).filter(|&base| base != 0));
        }
        for stream in tables {
            self.text.push_str("\n[[mesh.stream]]\n");
            self.stream(stream);
        }
    }

    fn stream(&mut self, stream: &RawStream) {
        self.path("file", stream.file.as_deref());
        self.offset("offset", stream.offset);
        self.optional("stride", stream.stride);
    }

    fn path(&mut self, key: &str, path: Option<&Path>) {
        let Some(path) = path else { return };
        // Joined to ".", since the working folder's own name, "", has no absolute form.
        let full = |path: &Path| path::absolute(Path::new(".").join(path)).unwrap_or(path.into());
        let path = full(path);
        let path = path.strip_prefix(full(self.folder)).unwrap_or(&path);
        self.string(key, &path.to_string_lossy().replace('\\', "/"));
    }

    /// In hexadecimal, as a hex editor shows it.
    fn offset(&mut self, key: &str, offset: usize) {
        self.value(key, format_args!("{offset:#x}"));
    }

    fn string(&mut self, key: &str, text: &str) {
        self.value(key, toml::Value::from(text));
    }

    fn optional(&mut self, key: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.value(key, value);
        }
    }

    fn value(&mut self, key: &str, value: impl Display) {
        writeln!(self.text, "{key} = {value}").expect("a string takes any text");
    }
}
