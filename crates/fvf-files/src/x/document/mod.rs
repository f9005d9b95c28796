//! A `.x` file as it stands: templates, objects, references and values, with no meaning attached.

mod header;
mod mszip;
mod read;
mod shape;
mod syntax;
mod template;
mod text;
mod token;
mod values;
mod write;

pub use header::{Encoding, FloatSize};
pub(super) use read::locate;
pub use template::{Dimension, Member, Restriction, Template};
pub use text::{Guid, Text};
pub use values::{Floats, Values};

/// Whether `word` is reserved, in any letter case.
pub(super) fn is_keyword(word: &[u8]) -> bool {
    token::Keyword::from_word(word).is_some()
}

/// How deeply objects may nest.
pub(super) const MAX_DEPTH: usize = 1024;

/// Everything in a `.x` file but its comments and spacing.
///
/// ```
/// use fvf_files::x::{Document, Encoding};
///
/// let mut document = Document::parse(b"xof 0303txt 0032  Door front { 2; 0.5; \"oak\"; }")?;
/// assert_eq!(document.objects[0].values.integers(), [2]);
///
/// document.encoding = Encoding::CompressedBinary;
/// let mut file = Vec::new();
/// document.write(&mut file)?;
/// assert_eq!(Document::parse(&file)?, document);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    /// The encoding that was read, and that will be written.
    pub encoding: Encoding,
    /// The size of floats that holds all that was read, and that will be written.
    pub float_size: FloatSize,
    /// The templates that the file declares.
    pub templates: Vec<Template>,
    /// The objects at the top level.
    pub objects: Vec<Object>,
}

/// An instance of a template.
#[derive(Clone, Debug, Default, Eq)]
pub struct Object {
    /// The name of the template, which need not be declared. Letter case does not count.
    pub template: Text,
    /// The object's own name, which may be empty or repeated.
    pub name: Text,
    /// The object's own GUID.
    pub guid: Option<Guid>,
    /// The members, with nested templates and arrays flattened.
    pub values: Values,
    /// The objects and references within it.
    pub children: Vec<Child>,
    /// Where it starts in the body of the file that it was read from, for messages.
    pub(super) offset: usize,
}

/// Something within an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Child {
    /// An object that stands here.
    Object(Box<Object>),
    /// An object that stands elsewhere.
    Reference(Reference),
}

/// Names an object or a template. At least one of the fields is given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reference {
    /// Its name, or nothing.
    pub name: Text,
    /// Its GUID.
    pub guid: Option<Guid>,
}

impl Object {
    /// A nameless object with no children.
    pub fn new(template: &str, values: Values) -> Self {
        Self { template: template.into(), values, ..Self::default() }
    }

    /// Whether this is an instance of `template`.
    pub fn is(&self, template: &str) -> bool {
        self.template.eq_ignore_ascii_case(template.as_bytes())
    }

    /// The children that are not references.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.children.iter().filter_map(|child| match child {
            Child::Object(object) => Some(&**object),
            Child::Reference(_) => None,
        })
    }

    /// How a message names the object: `Mesh "Body"`.
    pub(super) fn label(&self) -> String {
        let template = self.template.to_string().escape_debug().to_string();
        if self.name.is_empty() { template } else { format!("{template} {:?}", self.name) }
    }
}

/// Where an object stood does not count.
impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        let Self { template, name, guid, values, children, offset: _ } = self;
        (template, name, guid) == (&other.template, &other.name, &other.guid)
            && (values, children) == (&other.values, &other.children)
    }
}

impl From<Object> for Child {
    fn from(object: Object) -> Self {
        Self::Object(object.into())
    }
}

/// A reference to the object of this name.
impl From<Text> for Child {
    fn from(name: Text) -> Self {
        Self::Reference(Reference { name, guid: None })
    }
}
