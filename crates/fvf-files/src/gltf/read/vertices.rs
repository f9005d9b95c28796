//! From glTF's attributes back to a layout: the source's own, where the file records it.

use std::collections::BTreeMap;

use fvf::codec::Rounding;
use fvf::layout::LayoutError;
use fvf::{Element, ElementType, Layout, Method, Semantic, Usage, Vertices};
use glam::{Vec3, Vec4};

use super::geometry::{Column, Geometry};
use crate::gltf::VERTEX_ID;
use crate::gltf::extras::{ElementExtras, MeshExtras};
use crate::gltf::source::from_non_finite_code;
use crate::scene::{Bias, Handedness, upright};

/// An element, and the attributes that carry it.
struct Carriers<'g> {
    element: Element,
    standard: Option<&'g Column>,
    exact: Option<&'g Column>,
    non_finite: Option<&'g Column>,
    bias: Bias,
}

/// The vertices in `handedness`. Notes complete a sentence that starts with the mesh's name.
pub(super) fn restore(
    geometry: &Geometry,
    extras: Option<&MeshExtras>,
    handedness: Handedness,
    notes: &mut Vec<String>,
) -> Result<Vertices<'static>, LayoutError> {
    let mut unclaimed: BTreeMap<_, _> =
        geometry.columns.iter().map(|(name, column)| (&**name, column)).collect();
    unclaimed.retain(|name, _| {
        *name != VERTEX_ID && !name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_")
    });
    let recorded = extras.iter().flat_map(|extras| &extras.elements);
    let mut carriers: Vec<_> =
        recorded.filter_map(|extras| Carriers::recorded(extras, &mut unclaimed)).collect();
    let was_recorded = carriers.len();
    carriers.extend(Carriers::by_name(&mut unclaimed, &carriers));
    if !unclaimed.is_empty() {
        notes.push(format!(
            "has attributes with no Direct3D usage, which are left out: {:?}",
            Vec::from_iter(unclaimed.keys())
        ));
    }

    let floats = |c: &Carriers<'_>| {
        (c.element.semantic, ElementType::floats(c.element.ty.components()).expect("a stored type"))
    };
    let layout = Layout::packed(carriers.iter().map(floats))?;
    let mut words = vec![0.0; geometry.count * layout.vertex_size(0) / 4];
    for (carriers, element) in carriers.iter().zip(layout.elements()) {
        let (first, len) = (usize::from(element.offset) / 4, element.ty.components());
        for (vertex, record) in words.chunks_mut(layout.vertex_size(0) / 4).enumerate() {
            record[first..][..len]
                .copy_from_slice(&carriers.value(vertex, handedness).as_ref()[..len]);
        }
    }
    let floats = Vertices::new(layout, &words).expect("whole vertices");
    let source = match was_recorded == carriers.len() {
        true => Layout::new(carriers.iter().map(|carriers| carriers.element))?,
        false => Layout::packed(carriers.iter().map(|c| (c.element.semantic, c.element.ty)))?,
    };
    if let Some(misfit) = floats.misfits(&source).next() {
        notes.push(format!("no longer fits its old layout, so it has floats ({misfit})"));
        return Ok(floats.clone().into_owned());
    }
    Ok(floats.repack(&source, Rounding::Nearest))
}

impl<'g> Carriers<'g> {
    fn recorded(extras: &ElementExtras, columns: &mut BTreeMap<&str, &'g Column>) -> Option<Self> {
        let (semantic, ty) = extras.attribute().filter(|(_, ty)| ty.size() > 0)?;
        let method = Method::from_name(&extras.method)
            .filter(|&method| method == Method::Lookup)
            .unwrap_or_default();
        let element =
            Element { stream: extras.stream, offset: extras.offset, ty, method, semantic };
        let [standard, exact, non_finite] = [&extras.standard, &extras.exact, &extras.non_finite]
            .map(|name| columns.remove(name.as_deref()?));
        let bias = if extras.biased { Bias::of_type(ty) } else { Bias::NONE };
        standard.or(exact).map(|_| Self { element, standard, exact, non_finite, bias })
    }

    /// Floats for each of the other attributes whose name gives a usage, in the order of usages.
    fn by_name(columns: &mut BTreeMap<&str, &'g Column>, taken: &[Self]) -> Vec<Self> {
        let mut found = BTreeMap::<_, (Option<&Column>, Option<&Column>)>::new();
        columns.retain(|name, column| {
            let Ok(semantic) = name.replace('_', "").parse::<Semantic>() else { return true };
            if taken.iter().any(|other| other.element.semantic == semantic) {
                return true;
            }
            // Colours come before texture coordinates in an FVF vertex.
            let rank =
                if semantic.usage == Usage::Color { Usage::PointSize } else { semantic.usage };
            let (standard, exact) = found.entry((rank, semantic)).or_default();
            *(if name.starts_with('_') { exact } else { standard }) = Some(column);
            false
        });
        let carriers = found.into_iter().filter_map(|((_, semantic), (standard, exact))| {
            // Without a record, a copy's bias is unknown. Custom attributes are padded to one width.
            let exact = exact.filter(|_| standard.is_none() || !semantic.usage.is_direction());
            let is_used =
                |n: usize| exact.is_some_and(|c| c.values.iter().any(|v| v[n] != Vec4::W[n]));
            let used = (0..4).rfind(|&n| is_used(n)).map_or(1, |last| last + 1);
            let components = standard
                .map_or(if semantic.usage.is_direction() { 3 } else { 1 }, |c| c.components)
                .max(used);
            let element = Element::new(semantic, ElementType::floats(components)?, 0);
            Some(Self { element, standard, exact, non_finite: None, bias: Bias::NONE })
        });
        carriers.collect()
    }

    /// The element's value. An exact copy counts only while the standard attribute agrees with it,
    /// since editors change one and not the other.
    fn value(&self, vertex: usize, handedness: Handedness) -> Vec4 {
        let usage = self.element.semantic.usage;
        let mirror = handedness.vector(Vec3::ONE).extend(1.0);
        let is_spatial = usage.is_direction() || usage == Usage::Position;
        let exact = self.exact.map(|c| {
            c.values[vertex]
                * if is_spatial && self.bias == Bias::NONE { mirror } else { Vec4::ONE }
        });
        let mut value = match (self.standard.map(|column| column.values[vertex]), exact) {
            (None, exact) => exact.unwrap_or(Vec4::W),
            (Some(shown), exact) if usage.is_direction() => {
                let side =
                    if usage == Usage::Tangent { handedness.binormal_sign(1.0) } else { 1.0 };
                let shown = shown * mirror.with_w(side);
                let agrees = |exact: &Vec4| {
                    let direction = self.bias.remove(*exact).truncate();
                    !direction.length_squared().is_normal()
                        || direction.normalize().abs_diff_eq(shown.truncate(), 1e-3)
                };
                exact.filter(agrees).unwrap_or_else(|| self.bias.apply(shown))
            }
            (Some(shown), exact) => match usage {
                Usage::Color => exact
                    .filter(|exact| exact.clamp(Vec4::ZERO, Vec4::ONE) == shown)
                    .unwrap_or(shown),
                Usage::TexCoord => exact.unwrap_or(Vec4::W).with_x(shown.x).with_y(shown.y),
                _ => upright((shown * mirror).truncate(), usage)
                    .extend(exact.map_or(1.0, |exact| exact.w)),
            },
        };
        if let Some(codes) = self.non_finite {
            for n in 0..self.element.ty.components() {
                value[n] = from_non_finite_code(codes.values[vertex][n]).unwrap_or(value[n]);
            }
        }
        value
    }
}
