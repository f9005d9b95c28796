//! From coordinates to levels, from levels to texels, and from texels to a colour.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::format::Channel;
use super::{Address, Extent, Filter, Sampler, Texture};
use crate::codec::Rounding;
use crate::codec::number::decode;
use crate::layout::ElementType;

/// Red, green, blue and alpha in each lane.
type Color<S> = [<S as Simd>::f32s; 4];

/// Where each lane samples, whatever the level.
struct Spot<S: Simd> {
    uvw: [S::f32s; 3],
    /// How many of `uvw` count.
    axes: usize,
    address: [Address; 3],
    face: S::f32s,
    linear: S::mask32s,
}

/// Samples `texture` at (u, v, w, level of detail).
#[simd]
pub(super) fn sample<S: Simd>(
    simd: S,
    sampler: &Sampler<'_>,
    texture: &Texture<'_>,
    [u, v, w, lod]: [S::f32s; 4],
) -> Color<S> {
    let lod = lod + sampler.lod_bias;
    let is_linear = |filter| S::mask32s::splat(simd, filter == Filter::Linear);
    let linear =
        lod.simd_gt(0.0).select(is_linear(sampler.min_filter), is_linear(sampler.mag_filter));
    let face = S::f32s::splat(simd, 0.0);
    let mut spot = Spot { uvw: [u, v, w], axes: 2, address: sampler.address, face, linear };
    match texture.extent() {
        Extent::Flat(..) => {}
        Extent::Volume(..) => spot.axes = 3,
        Extent::Cube(_) => {
            (spot.face, spot.uvw) = cube_face(simd, spot.uvw);
            spot.address = [Address::Clamp; 3];
        }
    }

    let last = (texture.levels() - 1) as f32;
    let first = S::f32s::splat(simd, last.min(sampler.max_mip_level as f32));
    let lod = match sampler.mip_filter {
        Filter::None => first,
        _ => lod.simd_gt(first).select(lod, first).min(last),
    };
    let (level, fraction) = (lod.floor(), lod - lod.floor());
    let near = sample_level(simd, sampler, texture, &spot, level);
    if sampler.mip_filter != Filter::Linear || fraction.simd_eq(0.0).all_true() {
        return near;
    }
    mix::<S>(near, sample_level(simd, sampler, texture, &spot, lod.ceil()), fraction)
}

/// Every `step`th texel of the first surface in row order, from `first` past DMAPOFFSET on.
#[simd]
pub(super) fn numbered<S: Simd>(
    simd: S,
    sampler: &Sampler<'_>,
    texture: &Texture<'_>,
    first: usize,
    step: usize,
) -> Color<S> {
    let [width, height, _] = texture.extent().size(0).map(u64::from);
    let [zero, mut x, mut y, rows] = splat(simd, [0.0, 0.0, 0.0, height as f32]);
    for lane in 0..S::f32s::LEN {
        let number = u64::from(sampler.dmap_offset) + first as u64 + (lane * step) as u64;
        let row = number / width;
        x.as_mut_slice()[lane] = (number % width) as f32;
        // A distant row moves to one that every address mode treats alike, and a float can hold.
        y.as_mut_slice()[lane] = row.min(2 * height + row % (2 * height)) as f32;
    }
    let (y, outside) = sampler.address[1].texel(simd, y, rows);
    fetch(simd, sampler, texture, zero, [x, y, zero], outside)
}

/// The face that a direction points at, and the coordinates within it. A tie goes to z, then y.
#[inline(always)]
fn cube_face<S: Simd>(simd: S, [x, y, z]: [S::f32s; 3]) -> (S::f32s, [S::f32s; 3]) {
    let on_z = z.abs().simd_ge(x.abs()) & z.abs().simd_ge(y.abs());
    let on_y = !on_z & y.abs().simd_ge(x.abs());
    let major = on_z.select(z, on_y.select(y, x));
    let back = major.simd_lt(0.0);
    let s = on_z.select(back.select(-x, x), on_y.select(x, back.select(z, -z)));
    let t = on_y.select(back.select(-z, z), -y);
    let [plus_x, minus_x, plus_y, plus_z] = splat(simd, [0.0, 1.0, 2.0, 4.0]);
    let face = on_z.select(plus_z, on_y.select(plus_y, plus_x)) + back.select(minus_x, plus_x);
    (face, [(s / major.abs() + 1.0) * 0.5, (t / major.abs() + 1.0) * 0.5, z])
}

#[simd]
fn sample_level<S: Simd>(
    simd: S,
    sampler: &Sampler<'_>,
    texture: &Texture<'_>,
    spot: &Spot<S>,
    level: S::f32s,
) -> Color<S> {
    let (zero, none) = (S::f32s::splat(simd, 0.0), S::mask32s::splat(simd, false));
    // 2 to the power of −level, made from its bits.
    let shrink: S::f32s = ((-level + 127.0).to_int::<S::i32s>() << 23).bitcast();
    let (mut texels, mut fractions) = ([[(zero, none); 2]; 3], [zero; 3]);
    for (axis, size) in texture.extent().size(0).into_iter().enumerate().take(spot.axes) {
        let (address, size) = (spot.address[axis], (shrink * size as f32).floor().max(1.0));
        let x = address.reduce(simd, spot.uvw[axis]) * size;
        let x = spot.linear.select(x - 0.5, x.floor());
        fractions[axis] = x - x.floor();
        texels[axis] =
            [address.texel(simd, x.floor(), size), address.texel(simd, x.floor() + 1.0, size)];
    }

    let surface = spot.face * texture.levels() as f32 + level;
    let axes = if spot.linear.any_true() { spot.axes } else { 0 };
    // The lower of each pair of corners, edges and sides waits here for the upper.
    let mut lower = [[zero; 4]; 4];
    for corner in 0..1_usize << axes {
        let [x, y, z] = [0, 1, 2].map(|axis| texels[axis][corner >> axis & 1]);
        let mut color = fetch(simd, sampler, texture, surface, [x.0, y.0, z.0], x.1 | y.1 | z.1);
        let pairs = corner.trailing_ones() as usize;
        for axis in 0..pairs {
            color = mix::<S>(lower[axis], color, fractions[axis]);
        }
        lower[pairs] = color;
    }
    lower[axes]
}

/// The texel at whole coordinates within a surface, or the border colour where `outside` is set.
#[simd]
fn fetch<S: Simd>(
    simd: S,
    sampler: &Sampler<'_>,
    texture: &Texture<'_>,
    surface: S::f32s,
    [x, y, z]: [S::f32s; 3],
    outside: S::mask32s,
) -> Color<S> {
    let place: [S::i32s; 4] = [surface.to_int(), x.to_int(), y.to_int(), z.to_int()];
    let mut words = [S::u32s::splat(simd, 0); 4];
    match texture.texel_size {
        1 => load::<S, 1>(texture, &place, &mut words),
        2 => load::<S, 2>(texture, &place, &mut words),
        3 => load::<S, 3>(texture, &place, &mut words),
        4 => load::<S, 4>(texture, &place, &mut words),
        8 => load::<S, 8>(texture, &place, &mut words),
        _ => load::<S, 16>(texture, &place, &mut words),
    }
    let mut color = splat(simd, [0.0; 4]);
    for (value, channel) in color.iter_mut().zip(texture.channels) {
        *value = match channel {
            Channel::Stored(field) => {
                decode(simd, field, Rounding::Nearest, words[usize::from(field.word)])
            }
            Channel::Constant(constant) => S::f32s::splat(simd, constant),
        };
    }
    if outside.any_true() {
        let border = S::u32s::splat(simd, sampler.border_color);
        for (value, field) in color.iter_mut().zip(ElementType::D3dColor.format().fields()) {
            *value = outside.select(decode(simd, field, Rounding::Nearest, border), *value);
        }
    }
    color
}

/// Reads each lane's texel of `SIZE` bytes into that lane of `words`.
#[inline(always)]
fn load<S: Simd, const SIZE: usize>(
    texture: &Texture<'_>,
    place: &[S::i32s; 4],
    words: &mut [S::u32s; 4],
) {
    for lane in 0..S::u32s::LEN {
        let [surface, x, y, z] = [0, 1, 2, 3].map(|n| place[n].as_slice()[lane] as usize);
        let surface = &texture.surfaces[surface];
        let at = x * SIZE + y * surface.row_pitch + z * surface.slice_pitch;
        let mut texel = [0_u32; 4];
        bytemuck::bytes_of_mut(&mut texel)[..SIZE].copy_from_slice(&surface.data[at..at + SIZE]);
        (0..SIZE.div_ceil(4)).for_each(|word| words[word].as_mut_slice()[lane] = texel[word]);
    }
}

/// At fraction 0 it is exactly `a`, even beside an infinite `b`, so skipping `b` changes nothing.
#[inline(always)]
fn mix<S: Simd>(mut a: Color<S>, b: Color<S>, fraction: S::f32s) -> Color<S> {
    for (a, b) in a.iter_mut().zip(b) {
        *a = (fraction.simd_eq(0.0) | a.simd_eq(b)).select(*a, *a + (b - *a) * fraction);
    }
    a
}

#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, values: [f32; 4]) -> Color<S> {
    values.map(
        #[inline(always)]
        |value| S::f32s::splat(simd, value),
    )
}
