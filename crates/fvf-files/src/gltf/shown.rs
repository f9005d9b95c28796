//! The attributes that a mesh is exported with, for telling what an editor has changed.

use fvf::{Element, Usage};
use glam::{Mat4, Vec3, Vec4};

use super::attributes::Attributes;
use super::source::TILE;
use super::standard::Standard;
use crate::scene::{Bias, Handedness, Mesh, upright};

/// One glTF attribute, and the element that it shows.
pub(crate) struct Shown {
    pub(crate) name: String,
    pub(crate) element: Element,
    /// How many of its components stand for the element's.
    pub(crate) components: usize,
    pub(crate) values: Vec<Vec4>,
    /// Whether it is a direction at unit length.
    pub(crate) is_unit: bool,
    /// Whether it is the last attribute that shows a direction, and so turns with its object.
    pub(crate) turns: bool,
    bias: Bias,
    /// The factors that carry a direction into glTF's space, where the attribute has not done so.
    unmirrored: Vec3,
    /// The factors that carry a value between the two spaces.
    signs: Vec4,
}

/// An element's exact copy comes before its standard attribute.
pub(crate) fn shown(mesh: &Mesh<'_>, handedness: Handedness) -> Vec<Shown> {
    let (attributes, mut all) = (Attributes::new(mesh, handedness), Vec::new());
    for carried in &attributes.elements {
        let (source, element) = (&carried.source, carried.source.element);
        let exact = carried.exact().map(|name| (name, None));
        for (name, standard) in
            exact.into_iter().chain(carried.standard.map(|s| (s.name(), Some(s))))
        {
            let mut values = vec![Vec4::ZERO; mesh.vertices.len()];
            for (tile, first) in values.chunks_mut(TILE).zip((0..).step_by(TILE)) {
                let vertices = first..first + tile.len();
                source.read(vertices.clone(), tile);
                match standard {
                    Some(standard) => attributes.make_standard(source, standard, vertices, tile),
                    None => attributes.make_exact(source, tile),
                }
            }
            let (stored, mirror) = (element.ty.components(), handedness.vector(Vec3::ONE));
            let mut signs = [Vec4::ONE];
            match standard {
                None => attributes.make_exact(source, &mut signs),
                Some(Standard::Position) => {
                    signs = [upright(mirror, element.semantic.usage).extend(1.0)];
                }
                Some(Standard::Normal | Standard::Tangent) => signs = [mirror.extend(1.0)],
                Some(_) => {}
            }
            let is_unit = standard.is_some() && element.semantic.usage.is_direction();
            let components = match standard {
                // A position with fewer components cannot leave its plane, which a misfit will say.
                Some(Standard::Position | Standard::Normal | Standard::Tangent) => 3,
                _ if element.semantic.usage == Usage::TexCoord && standard.is_some() => 2,
                _ => stored,
            };
            all.push(Shown {
                name,
                element,
                components,
                values,
                is_unit,
                turns: element.semantic.usage.is_direction()
                    && standard.is_some() == carried.standard.is_some(),
                unmirrored: if is_unit { Vec3::ONE } else { mirror * signs[0].truncate() },
                bias: source.bias,
                signs: signs[0],
            });
        }
    }
    all
}

impl Shown {
    /// A value of this direction after its object has moved by `motion`. It keeps its length.
    pub(crate) fn turned(&self, value: Vec4, motion: Mat4) -> Vec4 {
        let is_normal = self.element.semantic.usage == Usage::Normal;
        let matrix = if is_normal { motion.inverse().transpose() } else { motion };
        let bias = if self.is_unit { Bias::NONE } else { self.bias };
        let old = bias.remove(value).truncate() * self.unmirrored;
        let new = matrix.transform_vector3(old).normalize_or_zero() * old.length();
        // Blender's rounding of a matrix that only moves must not change the bits of a float.
        if new.distance(old) <= 1e-5 * old.length() {
            return value;
        }
        bias.apply((new * self.unmirrored).extend(0.0)).with_w(value.w)
    }
    /// What the element should hold for this attribute to show `new`, given what it holds now. A
    /// direction keeps its length.
    pub(crate) fn stored(&self, new: Vec4, old: Vec4) -> Vec4 {
        let new = new * self.signs;
        if !self.is_unit {
            return new;
        }
        let length =
            Some(self.bias.remove(old).truncate().length()).filter(|length| length.is_normal());
        let length = length.filter(|length| (length - 1.0).abs() > 0.05).unwrap_or(1.0);
        self.bias.apply((new.truncate().normalize_or_zero() * length).extend(0.0))
    }
}
