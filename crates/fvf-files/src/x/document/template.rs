//! Declarations of templates.

use super::token::Keyword;
use super::{Guid, Reference, Text};

/// What the objects of one kind hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Template {
    /// The name. Letter case does not count.
    pub name: Text,
    /// The GUID.
    pub guid: Guid,
    /// The values, in order.
    pub members: Vec<Member>,
    /// The children that an object may have. Neither reading nor writing enforces it.
    pub restriction: Restriction,
}

/// A value or an array within a template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// A built-in type such as `DWORD`, or the name of a template.
    pub ty: Text,
    /// The name, which may be empty.
    pub name: Text,
    /// The sizes of an array. A single value has none.
    pub dimensions: Vec<Dimension>,
}

/// One size of an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dimension {
    /// The same in every object.
    Fixed(u32),
    /// The value of the earlier member with this name.
    Member(Text),
}

/// Which children a template admits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Restriction {
    /// None.
    #[default]
    Closed,
    /// Any: `[...]`.
    Open,
    /// Objects of these templates.
    Only(Vec<Reference>),
}

impl Template {
    /// The names of the types and templates that this one mentions.
    pub(super) fn mentions(&self) -> impl Iterator<Item = &Text> {
        let children = match &self.restriction {
            Restriction::Only(children) => &children[..],
            _ => &[],
        };
        let members = self.members.iter().map(|member| &member.ty);
        members.chain(children.iter().map(|child| &child.name))
    }

    /// Whether the same values would fill both, whatever their members are called.
    pub(super) fn reads_like(&self, other: &Self) -> bool {
        let outline = |Member { ty, dimensions, .. }: &Member| {
            let scalar = Keyword::from_word(ty).and_then(|keyword| keyword.scalar);
            let fixed = dimensions.iter().map(|dimension| match dimension {
                Dimension::Fixed(size) => Some(*size),
                Dimension::Member(_) => None,
            });
            (scalar.ok_or_else(|| ty.to_ascii_lowercase()), fixed.collect::<Vec<_>>())
        };
        self.members.iter().map(outline).eq(other.members.iter().map(outline))
    }
}
