//! Converting vertices.

use fvf::codec::{Repack, Rounding};

use crate::layout::FvfLayout;
use crate::pointers::{create, free, get};
use crate::status::{FvfStatus, guard};
use crate::streams::{FvfStream, FvfStreamMut, with_streams};

/// A plan that converts vertices from one layout to another. To decode or encode, make one of the
/// two a layout of floats.
pub struct FvfRepack(Repack);

/// Elements pair up by usage and index, and one with no partner becomes zeros. Values saturate and
/// round to nearest or, with `d3dx`, convert as in `CloneMesh`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_repack_new(
    from: *const FvfLayout,
    to: *const FvfLayout,
    d3dx: bool,
    out: *mut *mut FvfRepack,
) -> FvfStatus {
    let rounding = if d3dx { Rounding::D3dx } else { Rounding::Nearest };
    create(out, || {
        Ok(FvfRepack(Repack::with_rounding(&get(from, "from")?.0, &get(to, "to")?.0, rounding)))
    })
}

/// Frees a plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_repack_free(repack: *mut FvfRepack) {
    free(repack);
}

/// Converts `count` vertices. Bytes that no output element covers are left as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_repack_run(
    repack: *const FvfRepack,
    inputs: *const FvfStream,
    input_count: usize,
    outputs: *const FvfStreamMut,
    output_count: usize,
    count: usize,
) -> FvfStatus {
    guard(|| {
        let plan = &get(repack, "repack")?.0;
        with_streams((inputs, input_count), (outputs, output_count), &(0..0), |inputs, outputs| {
            Ok(plan.run(inputs, outputs, count)?)
        })
    })
}
