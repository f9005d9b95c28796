//! One picture of several candidates.

use image::imageops::replace;
use rayon::prelude::*;

use super::Candidate;
use crate::preview::{self, BackFaces, Options, Size};
use crate::textures::RgbaImage;

/// The side of one candidate's picture.
const TILE: u32 = 320;
const GAP: u32 = 4;
/// The digits, as five rows of three dots from the top left.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
/// The pixels along one dot of a digit.
const DOT: u32 = 4;

/// Draws `candidates` in rows, each under its rank from 1, from the bytes that were searched.
///
/// One that [`preview::render`] cannot draw leaves its place dark.
pub fn contact_sheet(
    candidates: &[Candidate],
    bytes: &[u8],
    index_bytes: Option<&[u8]>,
) -> RgbaImage {
    // Which way the triangles wind is no part of a guess, so it should not look like a fault.
    let size = Some(Size { width: TILE, height: TILE });
    let options = Options { size, back_faces: BackFaces::Show, ..Options::default() };
    let draw = |candidate: &Candidate| {
        let scene = candidate.mesh(bytes, index_bytes).ok()?.into();
        Some(preview::render(&scene, &options).ok()?.image)
    };
    let tiles: Vec<_> = candidates.par_iter().map(draw).collect();

    let count = tiles.len().max(1) as u32;
    let columns = (count - 1).isqrt() + 1;
    let side = |tiles: u32| tiles * (TILE + GAP) - GAP;
    let dark = [0x18, 0x1a, 0x1f, 0xff].into();
    let mut sheet = RgbaImage::from_pixel(side(columns), side(count.div_ceil(columns)), dark);
    for (n, tile) in (0..).zip(tiles) {
        let [x, y] = [n % columns, n / columns].map(|place| place * (TILE + GAP));
        tile.into_iter().for_each(|tile| replace(&mut sheet, &tile, x.into(), y.into()));
        write_number(&mut sheet, n + 1, x + 2 * DOT, y + 2 * DOT);
    }
    sheet
}

fn write_number(sheet: &mut RgbaImage, number: u32, left: u32, top: u32) {
    let dot = RgbaImage::from_pixel(DOT, DOT, [0xff; 4].into());
    for (place, digit) in (0..).zip(number.to_string().bytes()) {
        for n in (0..15).filter(|n| DIGITS[usize::from(digit - b'0')] >> (14 - n) & 1 == 1) {
            let (x, y) = (left + (4 * place + n % 3) * DOT, top + n / 3 * DOT);
            replace(sheet, &dot, x.into(), y.into());
        }
    }
}
