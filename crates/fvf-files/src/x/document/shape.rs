//! Templates with their names resolved, as the reader and the text writer walk them.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::LazyLock;

use super::token::{Keyword, Scalar};
use super::{Dimension, Member, Template, read};

/// How deeply templates may hold each other. The standard ones reach four.
pub(super) const MAX_NESTING: usize = 32;

/// The standard templates, by their names in lower case.
static STANDARD: LazyLock<HashMap<Vec<u8>, Template>> = LazyLock::new(|| {
    let templates = read::templates(include_bytes!("standard.txt"));
    templates.into_iter().map(|template| (template.name.to_ascii_lowercase(), template)).collect()
});

/// The values of a template.
pub(super) struct Shape {
    /// The members that can hold something.
    pub(super) fields: Vec<Field>,
    pub(super) pattern: Pattern,
    /// How many levels of templates lie within it.
    height: usize,
}

/// Shapes of which a whole array is read in one loop.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pattern {
    /// A fixed number of one type, like a vector.
    Uniform(Scalar, usize),
    /// A count and that many integers, like a face.
    List,
    Other,
}

pub(super) struct Field {
    pub(super) element: Element,
    pub(super) is_array: bool,
    /// The product of the fixed dimensions.
    fixed: usize,
    /// The earlier fields that give the other dimensions.
    counted_by: Vec<usize>,
}

pub(super) enum Element {
    Scalar(Scalar),
    Nested(Rc<Shape>),
}

impl Field {
    /// The number of elements, given the last integer of each earlier field.
    pub(super) fn len(&self, earlier: &[u32]) -> usize {
        let multiply = |len: usize, &field: &usize| len.saturating_mul(earlier[field] as usize);
        self.counted_by.iter().fold(self.fixed, multiply)
    }

    pub(super) fn pattern(&self) -> Pattern {
        match &self.element {
            Element::Scalar(scalar) => Pattern::Uniform(*scalar, 1),
            Element::Nested(shape) => shape.pattern,
        }
    }

    fn is_count(&self) -> bool {
        !self.is_array && matches!(self.element, Element::Scalar(Scalar::Unsigned | Scalar::Signed))
    }

    fn is_empty(&self) -> bool {
        self.fixed == 0 || matches!(&self.element, Element::Nested(s) if s.fields.is_empty())
    }
}

impl Pattern {
    fn of(fields: &[Field]) -> Self {
        if let [count, items] = fields
            && (items.fixed, &items.counted_by[..]) == (1, &[0])
            && count.pattern() == Self::Uniform(Scalar::Unsigned, 1)
            && items.pattern() == count.pattern()
        {
            return Self::List;
        }
        let whole = fields.iter().map(|field| match field.pattern() {
            Self::Uniform(scalar, each) if field.counted_by.is_empty() => {
                Self::Uniform(scalar, each.saturating_mul(field.fixed))
            }
            _ => Self::Other,
        });
        let join = |first, second| match (first, second) {
            (Self::Uniform(a, m), Self::Uniform(b, n)) if a == b => {
                Self::Uniform(a, m.saturating_add(n))
            }
            _ => Self::Other,
        };
        whole.reduce(join).unwrap_or(Self::Other)
    }
}

/// A file's templates over the standard ones.
#[derive(Default)]
pub(super) struct Shapes {
    declared: Vec<Template>,
    /// Places in `declared`, by name in lower case.
    places: HashMap<Vec<u8>, usize>,
    /// Every name that was asked for.
    resolved: HashMap<Vec<u8>, Option<Rc<Shape>>>,
    /// Whether a template was declared after its name had been asked for.
    pub(super) is_stale: bool,
}

impl Shapes {
    pub(super) fn new(templates: impl IntoIterator<Item = Template>) -> Self {
        let mut shapes = Self::default();
        templates.into_iter().for_each(|template| _ = shapes.declare(template));
        shapes
    }

    /// Adds `template` unless its name is taken. Returns whether objects are read as it says.
    pub(super) fn declare(&mut self, template: Template) -> bool {
        let key = template.name.to_ascii_lowercase();
        if let Some(&place) = self.places.get(&key) {
            return self.declared[place].reads_like(&template);
        }
        self.is_stale |= self.resolved.remove(&key).is_some();
        self.places.insert(key, self.declared.len());
        self.declared.push(template);
        true
    }

    pub(super) fn into_templates(self) -> Vec<Template> {
        self.declared
    }

    pub(super) fn template(&self, name: &[u8]) -> Option<&Template> {
        let key = name.to_ascii_lowercase();
        self.places.get(&key).map(|&place| &self.declared[place]).or_else(|| STANDARD.get(&key))
    }

    /// The shape of a template, unless it or anything within it is unknown, or it holds itself.
    pub(super) fn get(&mut self, name: &[u8]) -> Option<Rc<Shape>> {
        self.resolve(name, 0)
    }

    fn resolve(&mut self, name: &[u8], depth: usize) -> Option<Rc<Shape>> {
        let key = name.to_ascii_lowercase();
        if let Some(shape) = self.resolved.get(&key) {
            return shape.clone();
        }
        // A template that holds itself finds this.
        self.resolved.insert(key.clone(), None);
        let members = self.template(name).filter(|_| depth < MAX_NESTING)?.members.clone();
        let (mut fields, mut counts) = (Vec::new(), Vec::new());
        for member in &members {
            let field = self.field(member, &counts, depth)?;
            if field.is_count() {
                counts.push((&member.name[..], fields.len()));
            }
            // Without empty fields, every step of a walk uses up a value.
            if !field.is_empty() {
                fields.push(field);
            }
        }
        let heights = fields.iter().map(|field| match &field.element {
            Element::Scalar(_) => 0,
            Element::Nested(shape) => shape.height + 1,
        });
        let height = Some(heights.max().unwrap_or(0)).filter(|&height| height < MAX_NESTING)?;
        let shape = Rc::new(Shape { pattern: Pattern::of(&fields), fields, height });
        self.resolved.insert(key, Some(Rc::clone(&shape)));
        Some(shape)
    }

    /// `counts` are the names and places of the earlier fields that can give a size.
    fn field(&mut self, member: &Member, counts: &[(&[u8], usize)], depth: usize) -> Option<Field> {
        let element = match Keyword::from_word(&member.ty) {
            Some(keyword) => Element::Scalar(keyword.scalar?),
            None => Element::Nested(self.resolve(&member.ty, depth + 1)?),
        };
        let (mut fixed, mut counted_by) = (1_usize, Vec::new());
        for dimension in &member.dimensions {
            match dimension {
                Dimension::Fixed(size) => fixed = fixed.saturating_mul(*size as usize),
                Dimension::Member(name) => {
                    let alike = counts.iter().filter(|count| count.0.eq_ignore_ascii_case(name));
                    counted_by.push(alike.max_by_key(|count| count.0 == &name[..])?.1);
                }
            }
        }
        Some(Field { element, is_array: !member.dimensions.is_empty(), fixed, counted_by })
    }
}
