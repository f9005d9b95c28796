//! The texture that shows texture coordinates.

use image::Rgba;

use crate::textures::RgbaImage;

const CELLS: u32 = 8;
const CELL: u32 = 64;

/// An F has no symmetry, so it shows a flip or a turn. Each row is five bits, from the left.
const LETTER: [u8; 7] = [0b11111, 0b10000, 0b10000, 0b11110, 0b10000, 0b10000, 0b10000];
const DOT: u32 = 4;

/// Eight by eight cells, redder to the right and greener downwards, with an F in the dark ones.
pub(super) fn checker() -> RgbaImage {
    RgbaImage::from_fn(CELLS * CELL, CELLS * CELL, |x, y| {
        let (column, row) = (x / CELL, y / CELL);
        let dot = |at: u32, dots: u32| {
            let dot = (at % CELL).checked_sub((CELL - dots * DOT) / 2)? / DOT;
            (dot < dots).then_some(dot)
        };
        let is_letter =
            dot(x, 5).zip(dot(y, 7)).is_some_and(|(x, y)| LETTER[y as usize] << x & 0b10000 != 0);
        let hue = [40 + 28 * column, 50 + 24 * row, 200 - 10 * (column + row)];
        let is_light = (column + row) % 2 == 1 || is_letter;
        let [r, g, b] = hue.map(|channel| if is_light { 175 + channel / 3 } else { channel } as u8);
        Rgba([r, g, b, u8::MAX])
    })
}
