//! What fvf records under `extras.fvf`, so that a reader can restore the source.
//!
//! These keys are a stored format: add to them, but never rename one.

use std::collections::BTreeMap;

use fvf::{Element, ElementType, Layout, Semantic, Usage};
use serde::{Deserialize, Serialize};

use crate::scene::{Handedness, Material, TextureSlot};

/// A mesh's source layout, and the attributes that carry each element.
#[derive(Serialize, Deserialize)]
pub(super) struct MeshExtras {
    pub(super) handedness: Handedness,
    pub(super) strides: Vec<usize>,
    pub(super) elements: Vec<ElementExtras>,
}

impl MeshExtras {
    /// The highest offset in each stream, summed: nearly the size of a vertex.
    pub(super) fn last_offsets(&self) -> usize {
        let last = |stream| {
            let elements = self.elements.iter().filter(|element| element.stream == stream);
            elements.map(|element| usize::from(element.offset)).max()
        };
        (0..Layout::MAX_STREAMS as u16).filter_map(last).sum()
    }
}

/// An element, with the keys of `fvf explain --json`.
#[derive(Serialize, Deserialize)]
pub(super) struct ElementExtras {
    pub(super) stream: u16,
    pub(super) offset: u16,
    #[serde(rename = "type")]
    pub(super) ty: String,
    pub(super) method: String,
    pub(super) usage: String,
    pub(super) usage_index: u8,
    /// The attribute with a standard name that shows the element.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) standard: Option<String>,
    /// The attribute with the exact values, where there is no standard one or it differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) exact: Option<String>,
    /// The attribute that records infinities and NaNs, where there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) non_finite: Option<String>,
    /// Whether the standard attribute reads the type's range as −1 to 1.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) biased: bool,
}

impl ElementExtras {
    pub(super) fn attribute(&self) -> Option<(Semantic, ElementType)> {
        let semantic = Semantic::new(Usage::from_name(&self.usage)?, self.usage_index);
        Some((semantic, ElementType::from_name(&self.ty)?))
    }
}

impl From<&Element> for ElementExtras {
    fn from(element: &Element) -> Self {
        Self {
            stream: element.stream,
            offset: element.offset,
            ty: element.ty.to_string(),
            method: element.method.to_string(),
            usage: element.semantic.usage.to_string(),
            usage_index: element.semantic.index,
            standard: None,
            exact: None,
            non_finite: None,
            biased: false,
        }
    }
}

/// A material as Direct3D had it, with the names of its textures, found or not.
#[derive(Serialize, Deserialize)]
pub(super) struct MaterialExtras {
    pub(super) diffuse: [f32; 4],
    pub(super) specular: [f32; 3],
    pub(super) power: f32,
    pub(super) emissive: [f32; 3],
    pub(super) textures: BTreeMap<TextureSlot, String>,
}

impl From<&Material> for MaterialExtras {
    fn from(material: &Material) -> Self {
        let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
        Self {
            diffuse: material.diffuse.map(finite),
            specular: material.specular.map(finite),
            power: finite(material.power),
            emissive: material.emissive.map(finite),
            textures: material.textures.clone(),
        }
    }
}
