//! Patches and N-patches.

use std::ffi::c_void;

use fvf::Cpu;
use fvf::draw::{Draw, IndexType, Indices, Primitive};
use fvf::tessellate::{
    Basis, Degree, Detail, EdgeStyle, Patches, RectPatchInfo, Tessellator, TriPatchInfo,
};
use fvf::texture::Sampler;

use crate::layout::FvfLayout;
use crate::pointers::{create, free, get, give, known, slice, slice_mut};
use crate::status::{FvfStatus, Result, guard};
use crate::streams::{FvfStream, FvfStreamMut, with_streams};
use crate::texture::FvfSampler;

/// A plan that turns control vertices into a triangle list. It does not depend on their values,
/// so an animated mesh keeps its plan and its indices.
pub struct FvfTessellator(Tessellator);

/// How finely patches are divided. Start from all zeros, and set `segments`.
#[repr(C)]
pub struct FvfDetail {
    /// `pNumSegs`. N-patches use only the first, which is the value of `SetNPatchMode`.
    pub segments: [f32; 4],
    /// `D3DRS_PATCHEDGESTYLE`.
    pub edge_style: u32,
    /// `D3DRS_ADAPTIVETESS_X` to `_W`.
    pub depth: [f32; 4],
    /// `D3DRS_MINTESSELLATIONLEVEL`.
    pub min_level: f32,
    /// `D3DRS_MAXTESSELLATIONLEVEL`.
    pub max_level: f32,
    /// For `D3DRS_ENABLEADAPTIVETESSELLATION`, the streams to fit the levels to. Otherwise null.
    pub adaptive_inputs: *const FvfStream,
    /// How many there are.
    pub adaptive_input_count: usize,
    /// The layout to write, or null for what `D3DXGenerateOutputDecl` gives.
    pub output: *const FvfLayout,
}

/// The arguments of `DrawPrimitive` or `DrawIndexedPrimitive`.
#[repr(C)]
pub struct FvfDraw {
    /// A `D3DPRIMITIVETYPE`.
    pub primitive: u32,
    /// How many primitives.
    pub primitive_count: u32,
    /// The first index, or without indices the first vertex.
    pub start: u32,
    /// What is added to each index.
    pub base_vertex: i32,
    /// The index buffer, or null.
    pub indices: *const c_void,
    /// Its length in bytes.
    pub indices_size: usize,
    /// `D3DFMT_INDEX16` (101) or `D3DFMT_INDEX32` (102).
    pub index_format: u32,
}

/// The size of a tessellator's output.
#[repr(C)]
pub struct FvfSize {
    /// The vertices.
    pub vertices: usize,
    /// The bytes of each.
    pub vertex_size: usize,
    /// The triangles, each of three indices.
    pub triangles: usize,
}

unsafe fn plan(
    layout: *const FvfLayout,
    patches: &Patches,
    given: *const FvfDetail,
) -> Result<FvfTessellator> {
    let (layout, given) = (&get(layout, "layout")?.0, get(given, "detail")?);
    let (style, segments, depth) =
        (known(EdgeStyle::from_code, given.edge_style, "edge style")?, given.segments, given.depth);
    let (min_level, max_level) = (given.min_level.max(1.0), given.max_level.max(1.0));
    let detail = Detail { segments, style, depth, min_level, max_level, ..Detail::uniform(1.0) };
    let plan = match given.adaptive_inputs.is_null() {
        true => Tessellator::new(layout, patches, &detail)?,
        false => with_streams(
            (given.adaptive_inputs, given.adaptive_input_count),
            (std::ptr::null(), 0),
            &(0..0),
            |inputs, _| Ok(Tessellator::adaptive(layout, patches, &detail, inputs)?),
        )?,
    };
    Ok(FvfTessellator(match given.output.as_ref() {
        Some(output) => plan.with_output(&output.0),
        None => plan,
    }))
}

/// Plans the N-patches of a draw of triangles. The degrees are the values of
/// `D3DRS_POSITIONDEGREE` and `D3DRS_NORMALDEGREE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_tessellator_new_n_patches(
    layout: *const FvfLayout,
    draw: *const FvfDraw,
    position_degree: u32,
    normal_degree: u32,
    detail: *const FvfDetail,
    out: *mut *mut FvfTessellator,
) -> FvfStatus {
    create(out, || {
        let &FvfDraw {
            primitive,
            primitive_count,
            start,
            base_vertex,
            indices,
            indices_size,
            index_format,
        } = get(draw, "draw")?;
        let mut draw = Draw::new(known(Primitive::from_code, primitive, "primitive type")?, 0);
        (draw.primitive_count, draw.start, draw.base_vertex) =
            (primitive_count as usize, start as usize, base_vertex);
        if !indices.is_null() {
            let ty = known(IndexType::from_code, index_format, "index format")?;
            draw.indices =
                Some(Indices::from_bytes(slice(indices.cast(), indices_size, "indices")?, ty));
        }
        let [position, normal] = [position_degree, normal_degree]
            .map(|degree| known(Degree::from_code, degree, "degree"));
        plan(layout, &Patches::of_draw(&draw, position?, normal?)?, detail)
    })
}

/// Plans what `DrawRectPatch` draws. `info` is a `D3DRECTPATCH_INFO`: seven 32-bit integers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_tessellator_new_rect(
    layout: *const FvfLayout,
    info: *const c_void,
    detail: *const FvfDetail,
    out: *mut *mut FvfTessellator,
) -> FvfStatus {
    create(out, || {
        let &[first_column, first_row, width, height, stride, basis, degree] =
            get(info.cast::<[u32; 7]>(), "info")?;
        let (basis, degree) =
            (known(Basis::from_code, basis, "basis")?, known(Degree::from_code, degree, "degree")?);
        plan(
            layout,
            &Patches::rect(RectPatchInfo {
                first_column,
                first_row,
                width,
                height,
                stride,
                basis,
                degree,
            })?,
            detail,
        )
    })
}

/// Plans what `DrawTriPatch` draws. `info` is a `D3DTRIPATCH_INFO`: four 32-bit integers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_tessellator_new_tri(
    layout: *const FvfLayout,
    info: *const c_void,
    detail: *const FvfDetail,
    out: *mut *mut FvfTessellator,
) -> FvfStatus {
    create(out, || {
        let &[first_vertex, vertices, basis, degree] = get(info.cast::<[u32; 4]>(), "info")?;
        let (basis, degree) =
            (known(Basis::from_code, basis, "basis")?, known(Degree::from_code, degree, "degree")?);
        plan(layout, &Patches::tri(TriPatchInfo { first_vertex, vertices, basis, degree })?, detail)
    })
}

/// Frees a tessellator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_tessellator_free(tessellator: *mut FvfTessellator) {
    free(tessellator);
}

/// The size of the output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_tessellator_size(
    tessellator: *const FvfTessellator,
    out: *mut FvfSize,
) -> FvfStatus {
    give(out, || {
        let plan = &get(tessellator, "tessellator")?.0;
        Ok(FvfSize {
            vertices: plan.size().vertices,
            vertex_size: plan.layout().vertex_size(0),
            triangles: plan.size().triangles,
        })
    })
}

/// The layout of the output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_tessellator_layout(
    tessellator: *const FvfTessellator,
    out: *mut *mut FvfLayout,
) -> FvfStatus {
    create(out, || Ok(FvfLayout(get(tessellator, "tessellator")?.0.layout().clone())))
}

/// Writes the triangle list into the `size` bytes at `out`, as `D3DFMT_INDEX16` or `_INDEX32`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_tessellator_indices(
    tessellator: *const FvfTessellator,
    index_format: u32,
    out: *mut c_void,
    size: usize,
) -> FvfStatus {
    guard(|| {
        let ty = known(IndexType::from_code, index_format, "index format")?;
        Ok(get(tessellator, "tessellator")?
            .0
            .write_indices(ty, slice_mut(out.cast(), size, "out")?)?)
    })
}

/// Writes the vertices. `map` is `D3DDMAPSAMPLER`, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_tessellator_run(
    tessellator: *const FvfTessellator,
    inputs: *const FvfStream,
    input_count: usize,
    map: *const FvfSampler,
    output: *const FvfStreamMut,
) -> FvfStatus {
    guard(|| {
        let (plan, map) = (
            &get(tessellator, "tessellator")?.0,
            map.as_ref().map_or(Ok(Sampler::UNBOUND), |map| map.sampler())?,
        );
        with_streams((inputs, input_count), (output, 1), &(0..0), |inputs, outputs| {
            Ok(plan.run_on(Cpu::default(), inputs, &map, std::mem::take(&mut outputs[0]))?)
        })
    })
}
