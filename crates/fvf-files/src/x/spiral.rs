//! The order of a patch's control points in a file: round the border, and then inwards.

use fvf::tessellate::Surface;

/// For each place in the file's list, the control point's place in row order.
pub(super) fn order(surface: Surface) -> Vec<usize> {
    let mut places = Vec::new();
    match surface {
        Surface::Rect { width, .. } => {
            let side = width as usize;
            for low in 0..side.div_ceil(2) {
                let high = side - 1 - low;
                let ring = (low..high).map(|n| (low, n)).chain((low..high).map(|n| (n, high)));
                let back = (low + 1..=high).rev();
                let ring =
                    ring.chain(back.clone().map(|n| (high, n))).chain(back.map(|n| (n, low)));
                let middle = (low == high).then_some((low, low));
                places.extend(ring.chain(middle).map(|(row, column)| row * side + column));
            }
        }
        Surface::Tri(degree) => {
            let degree = degree.code() as usize;
            for ring in 0..=degree / 3 {
                let (apex, len) = (2 * ring, degree - 3 * ring);
                let down = (0..len).map(|n| (apex + n, ring + n));
                let back = (0..len).map(|n| (apex + len, ring + len - n));
                let up = (0..len).map(|n| (apex + len - n, ring));
                let points = down.chain(back).chain(up).chain((len == 0).then_some((apex, ring)));
                places.extend(points.map(|(row, column)| row * (row + 1) / 2 + column));
            }
        }
        Surface::NPatch { .. } => places.extend(0..3),
    }
    places
}

/// One patch's list, from the file's order into row order.
pub(super) fn to_rows(order: &[usize], listed: &[u32], rows: &mut Vec<u32>) {
    let first = rows.len();
    rows.resize(first + order.len(), 0);
    order.iter().zip(listed).for_each(|(&place, &index)| rows[first + place] = index);
}
