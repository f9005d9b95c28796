//! A type and a usage for every word of a record.

use std::ops::Range;

use fvf::ElementType::{self, D3dColor, Float1, Float2, Float3, Float4};
use fvf::ElementType::{Float16x2, Short2N, UByte4, UByte4N, UShort2N};
use fvf::{Element, Layout, Semantic, Usage};
use glam::{Vec3, Vec4};

use super::Reason;
use super::direction::Direction;
use super::sample::{Sample, best, has_one_scale, mean_step, share, smoothness};

/// Opaque elements are texture coordinates from this index on, past those that an FVF code has.
const FIRST_OPAQUE: u8 = 8;

/// The elements of a mesh, as they are named stream by stream.
#[derive(Clone, Default)]
pub(super) struct Names {
    pub(super) elements: Vec<Element>,
    pub(super) reasons: Vec<Reason>,
    /// How well the normals fit the surface: 1 if they do, and 0 if there are none.
    pub(super) agreement: f32,
    /// How many bytes got no name.
    pub(super) opaque: usize,
}

impl Names {
    pub(super) fn has(&self, usage: Usage) -> bool {
        self.elements.iter().any(|element| element.semantic == usage.into())
    }

    pub(super) fn layout(&self) -> Layout {
        let mut elements = self.elements.clone();
        elements.sort_by_key(|element| (element.stream, element.offset));
        Layout::new(elements).expect("the number of elements and their indices are kept in range")
    }

    /// Names the words of one stream. `points` are the positions of the sample's rows, and
    /// `position` is where they came from if it is this stream.
    pub(super) fn add_stream(
        &mut self,
        stream: u16,
        sample: &Sample,
        points: &[Vec3],
        position: Option<(usize, ElementType)>,
    ) {
        let mut namer = Namer { names: self, stream, sample, is_named: vec![false; sample.stride] };
        if let Some((offset, ty)) = position {
            let has_w = ty == Float3
                && namer.is_free(offset..offset + 16)
                && namer.is_all(offset + 12, |w| w == 1.0);
            let ty = if has_w && !namer.is_weights(offset + 12, Float4) { Float4 } else { ty };
            namer.add(Usage::Position, ty, offset);
        }
        namer.directions(points);
        namer.skinning();
        namer.others();
    }
}

struct Namer<'a> {
    names: &'a mut Names,
    stream: u16,
    sample: &'a Sample,
    /// For each byte of a record.
    is_named: Vec<bool>,
}

impl Namer<'_> {
    fn is_free(&self, bytes: Range<usize>) -> bool {
        self.is_named.get(bytes).is_some_and(|bytes| !bytes.contains(&true))
    }

    fn fits(&self, offset: usize, ty: ElementType) -> bool {
        self.is_free(offset..offset + ty.size())
    }

    fn free_words(&self) -> Vec<usize> {
        (0..self.sample.stride).step_by(4).filter(|&at| self.is_free(at..at + 4)).collect()
    }

    /// Whether the float at `offset` always passes `test`.
    fn is_all(&self, offset: usize, test: impl Fn(f32) -> bool) -> bool {
        self.sample.read(offset, Float1).iter().all(|value| test(value.x))
    }

    fn add(&mut self, usage: Usage, ty: ElementType, offset: usize) {
        let semantics = (0..FIRST_OPAQUE).map(|index| Semantic::new(usage, index));
        if !self.add_first_free(semantics, ty, offset) {
            (offset..offset + ty.size()).step_by(4).for_each(|at| self.add_opaque(at));
        }
    }

    fn add_opaque(&mut self, offset: usize) {
        let spare =
            |usage| (FIRST_OPAQUE..=Layout::MAX_USAGE_INDEX).map(move |n| Semantic::new(usage, n));
        let usages = [Usage::TexCoord, Usage::Color, Usage::Fog, Usage::Depth];
        self.add_first_free(usages.into_iter().flat_map(spare), UByte4, offset);
        self.names.opaque += 4;
    }

    fn add_first_free(
        &mut self,
        mut semantics: impl Iterator<Item = Semantic>,
        ty: ElementType,
        offset: usize,
    ) -> bool {
        let elements = &mut self.names.elements;
        let free = semantics.find(|&semantic| elements.iter().all(|e| e.semantic != semantic));
        let Some(semantic) = free.filter(|_| elements.len() < Layout::MAX_ELEMENTS) else {
            return false;
        };
        elements.push(Element { stream: self.stream, ..Element::new(semantic, ty, offset as u16) });
        self.is_named[offset..offset + ty.size()].fill(true);
        true
    }

    /// The normal is the direction that fits the surface. The others follow in the usual order.
    fn directions(&mut self, points: &[Vec3]) {
        let has_faces = self.sample.has_faces;
        let mut all = Direction::all(self.sample, self.free_words().into_iter());
        all.retain(|direction| self.is_free(direction.bytes()));
        let rated = all.iter().map(|direction| (direction, direction.agreement(points, has_faces)));
        let normal = best(rated, |(normal, agreement)| agreement + 0.3 * normal.fullness())
            .filter(|(normal, agreement)| *agreement > 0.4 || normal.variety() > 0.1)
            .filter(|_| !self.names.has(Usage::Normal));
        let mut normal_type = None;
        if let Some((normal, agreement)) = normal {
            self.add(Usage::Normal, normal.ty, normal.offset);
            // Without triangles, a direction that never turns is square to any flat numbers.
            let trust = if has_faces { 1.0 } else { (2.0 * normal.variety()).min(1.0) };
            self.names.agreement = trust * agreement.max(0.0);
            self.names.reasons.push(Reason::UnitNormals);
            if agreement > 0.4 {
                self.names.reasons.push(Reason::NormalsFitSurface);
            }
            normal_type = Some(normal.ty);
        }

        // Nothing in a tangent shows its byte order, so it is taken to be the normal's.
        let rank = |d: &Direction| d.fullness() + if Some(d.ty) == normal_type { 1.0 } else { 0.0 };
        all.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        all.retain(|d| self.is_free(d.bytes()) && (d.variety() > 0.1 || Some(d.ty) == normal_type));
        let mut chosen = Direction::disjoint(all);
        chosen.sort_by_key(|direction| direction.offset);
        for (n, &Direction { offset, ty, .. }) in chosen.iter().enumerate() {
            let has_sign = ty == Float3
                && self.fits(offset, Float4)
                && chosen.get(n + 1).is_none_or(|next| next.offset > offset + 12)
                && self.is_all(offset + 12, |w| w.abs() == 1.0);
            let is_second = self.names.has(Usage::Tangent) && !self.names.has(Usage::Binormal);
            let usage = if is_second { Usage::Binormal } else { Usage::Tangent };
            self.add(usage, if has_sign { Float4 } else { ty }, offset);
        }
    }

    /// Whether four weights sum to one, or fewer leave the rest to a last that is not stored.
    fn is_weights(&self, offset: usize, ty: ElementType) -> bool {
        let stored = ty.components();
        let is_sound = |value: &Vec4| {
            let weights = &value.to_array()[..stored];
            let sum: f32 = weights.iter().sum();
            weights.iter().all(|&weight| weight >= 0.0) && sum < 1.02 && (stored < 4 || sum > 0.98)
        };
        self.fits(offset, ty)
            && (ty == UByte4N || (0..stored).all(|n| self.sample.is_float(offset + 4 * n)))
            && share(self.sample.read(offset, ty).iter().map(is_sound)) > 0.97
    }

    /// Whether the bytes could be the numbers of bones: few, small and not a float.
    fn is_bones(&self, offset: usize) -> bool {
        let mut is_seen = [false; 256];
        self.sample.words(offset).flatten().for_each(|byte| is_seen[usize::from(byte)] = true);
        self.fits(offset, UByte4)
            && !is_seen[160..].contains(&true)
            && is_seen.iter().filter(|&&seen| seen).count() < 80
            && (!self.sample.is_float(offset) || self.sample.is_constant(offset))
    }

    fn skinning(&mut self) {
        for offset in self.free_words() {
            for ty in [UByte4N, Float4, Float3, Float2, Float1] {
                if !self.is_weights(offset, ty) {
                    continue;
                }
                let is_whole = ty.components() == 4;
                let before = offset.checked_sub(4).filter(|_| is_whole);
                let varies = |&at: &usize| is_whole && !self.sample.is_constant(at);
                let elsewhere = self.free_words().into_iter().filter(varies);
                let beside = [Some(offset + ty.size()), before].into_iter().flatten();
                let bones =
                    beside.chain(elsewhere).filter(|at| !(offset..offset + ty.size()).contains(at));
                let bones = bones.filter(|&at| self.fits(at, UByte4)).find(|&at| self.is_bones(at));
                // Texture coordinates also lie below one, and opaque black sums to it.
                let is_telling = match bones {
                    Some(at) => is_whole || !self.sample.is_constant(at),
                    None => is_whole && !self.sample.is_constant(offset),
                };
                if is_telling {
                    self.add(Usage::BlendWeight, ty, offset);
                    bones.into_iter().for_each(|at| self.add(Usage::BlendIndices, UByte4, at));
                    self.names.reasons.extend(is_whole.then_some(Reason::WeightsSumToOne));
                    return;
                }
            }
        }
    }

    fn others(&mut self) {
        for offset in self.free_words() {
            if self.is_free(offset..offset + 4) {
                match self.other(offset) {
                    Some((usage, ty)) => self.add(usage, ty, offset),
                    None => self.add_opaque(offset),
                }
            }
        }
    }

    fn other(&self, offset: usize) -> Option<(Usage, ElementType)> {
        let sample = self.sample;
        let is_opaque_color = share(sample.words(offset).map(|word| word[3] == 0xFF)) > 0.95;
        if is_opaque_color {
            return Some((Usage::Color, D3dColor));
        }
        let is_float = |at| self.fits(at, Float1) && sample.is_float(at);
        if is_float(offset) && is_float(offset + 4) {
            let is_blank = sample.words(offset).all(|word| word == [0; 4]);
            if !is_blank || !sample.is_constant(offset + 4) && !is_float(offset + 8) {
                return Some((Usage::TexCoord, Float2));
            }
        }
        if sample.is_constant(offset) {
            return None;
        }
        let halves = sample.read(offset, Float16x2);
        let halves = halves.iter().flat_map(|uv| [uv.x, uv.y]);
        if has_one_scale(halves.clone(), 40.0) && share(halves.map(|u| u.abs() < 256.0)) > 0.98 {
            return Some((Usage::TexCoord, Float16x2));
        } else if is_float(offset) {
            return Some((Usage::TexCoord, Float1));
        }
        // The low bytes of two shorts move far more than the high ones, and a colour's do not.
        let bytes = sample.read(offset, UByte4N);
        let steps = mean_step(&bytes);
        if smoothness(&bytes).truncate().min_element() > 0.6
            && steps.x.max(steps.z) < 3.0 * steps.y
            && steps.y < 3.0 * steps.z
        {
            return Some((Usage::Color, D3dColor));
        }
        let (signed, unsigned) = (sample.read(offset, Short2N), sample.read(offset, UShort2N));
        let step = |values| mean_step(values).element_sum();
        let (signed_step, unsigned_step) = (step(&signed) / 2.0, step(&unsigned));
        let is_signed =
            signed_step < 0.8 * unsigned_step || signed.iter().all(|uv| uv.min_element() >= 0.0);
        let ty = if is_signed { Short2N } else { UShort2N };
        (signed_step.min(unsigned_step) < 0.5).then_some((Usage::TexCoord, ty))
    }
}
