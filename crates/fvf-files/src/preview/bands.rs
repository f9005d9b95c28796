//! Sorting primitives into bands of rows, and thinning a scene that would take too long.

use rayon::prelude::*;

use super::GRID;
use super::raster::BAND;
use super::shape::Extent;
use super::stage::Stage;

/// Costs are counted in tests of one sample's depth. This is the cost of starting a row.
const ROW_COST: f64 = 32.0;
/// The cost of a sample that must also look at a texture.
const CUT_OUT_COST: f64 = 8.0;
/// Primitives that cost less than two to this power are always drawn.
const CHEAP: usize = 10;
/// All the others may cost as much as filling the picture this often, or as `MIN_BUDGET`.
const OVERDRAW: u64 = 50;
const MIN_BUDGET: u64 = 1 << 28;

/// The bands that a primitive touches, and the logarithm of its cost.
#[derive(Clone, Copy, Default)]
struct Placed {
    first: u16,
    end: u16,
    class: u8,
}

/// The primitives to draw in each band, in order, and how many others are left out.
pub(super) fn sort(stage: &Stage) -> (Vec<Vec<u32>>, usize) {
    let placed: Vec<Placed> = (0..stage.primitive_count())
        .into_par_iter()
        .with_min_len(1 << 12)
        .map_init(
            || None,
            |recent, primitive| {
                let draw = stage.draw_of(primitive, recent);
                let extent = Extent::new(draw.corners(primitive).1, draw.list.corners, stage);
                let Some(Extent { rows, area }) = extent else { return Placed::default() };
                let per_sample = if draw.cut_out().is_some() { CUT_OUT_COST } else { 1.0 };
                let cost = per_sample * area + ROW_COST * rows.len() as f64;
                let band = |row: u32| (row as usize / (BAND * GRID)) as u16;
                let class = (cost as u64).max(1).ilog2() as u8;
                Placed { first: band(rows.start), end: band(rows.end - 1) + 1, class }
            },
        )
        .collect();

    let mut counts = [0; 64];
    placed.iter().for_each(|placed| counts[usize::from(placed.class)] += 1);
    let samples = u64::from(stage.size.width * stage.size.height) * (GRID * GRID) as u64;
    let quotas = quotas(counts, MIN_BUDGET.max(OVERDRAW * samples));

    let mut bands = vec![Vec::new(); (stage.size.height as usize).div_ceil(BAND)];
    let mut credits = [0; 64];
    for (Placed { first, end, class }, primitive) in placed.into_iter().zip(0..) {
        let class = usize::from(class);
        credits[class] += quotas[class];
        if credits[class] >= counts[class] {
            credits[class] -= counts[class];
            bands[first.into()..end.into()].iter_mut().for_each(|band| band.push(primitive));
        }
    }
    (bands, counts.iter().zip(quotas).map(|(count, quota)| (count - quota) as usize).sum())
}

/// How many primitives of each class are drawn. The classes share `budget` equally, and what one
/// does not need goes to the others, so a sound model survives the garbage around it.
fn quotas(counts: [u64; 64], mut budget: u64) -> [u64; 64] {
    let mut quotas = counts;
    let mut classes: Vec<usize> = (CHEAP..64).filter(|&class| counts[class] > 0).collect();
    classes.sort_by_key(|&class| u128::from(counts[class]) << class);
    for (place, &class) in classes.iter().enumerate() {
        let share = budget / (classes.len() - place) as u64;
        quotas[class] = counts[class].min((share >> class).max(1));
        budget = budget.saturating_sub(quotas[class] << class);
    }
    quotas
}
