//! What `fvf_d3dx9.h` maps D3DX's functions onto. Each gives D3DX's results and error codes.

use std::ffi::c_void;
use std::sync::LazyLock;

use fvf::codec::{Repack, Rounding, Stream, StreamMut};
use fvf::layout::RawElement;
use fvf::tessellate::{EdgeStyle, Edges, TessellateError};
use fvf::{ElementType, Fvf, Layout, Usage};

use crate::layout::elements;
use crate::pointers::{copy_out, get, get_mut, slice, slice_mut};
use crate::status::{FvfStatus, Result, guard};
use crate::streams::{overlap, span};

const D3DERR_INVALIDCALL: i32 = 0x8876_086C_u32.cast_signed();
const MAX_FVF_DECL_SIZE: usize = Layout::MAX_ELEMENTS + 1;

fn hresult(body: impl FnOnce() -> Result) -> i32 {
    if guard(body) == FvfStatus::Ok { 0 } else { D3DERR_INVALIDCALL }
}

unsafe fn layout(declaration: *const c_void) -> Result<Layout> {
    Ok(Layout::from_raw(elements(declaration, MAX_FVF_DECL_SIZE)?.iter().copied())?)
}

unsafe fn write(layout: &Layout, out: *mut c_void) -> Result {
    copy_out(&Vec::from_iter(layout.to_raw()), out.cast(), MAX_FVF_DECL_SIZE, std::ptr::null_mut())
}

/// `D3DXDeclaratorFromFVF`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_d3dx_declarator_from_fvf(code: u32, out: *mut c_void) -> i32 {
    hresult(|| write(&Fvf(code).d3dx_layout()?, out))
}

/// `D3DXFVFFromDeclarator`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_d3dx_fvf_from_declarator(
    declaration: *const c_void,
    out: *mut u32,
) -> i32 {
    hresult(|| {
        let code = layout(declaration)?
            .d3dx_fvf()
            .ok_or_else(|| FvfStatus::BadLayout.because("no FVF code stands for it"))?;
        get_mut(out, "out").map(|out| *out = code.0)
    })
}

/// `D3DXGetFVFVertexSize`.
#[unsafe(no_mangle)]
pub extern "C" fn fvf_d3dx_get_fvf_vertex_size(code: u32) -> u32 {
    Fvf(code).vertex_size() as u32
}

/// `D3DXGetDeclLength`. It is 0 for null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_d3dx_get_decl_length(declaration: *const c_void) -> u32 {
    elements(declaration, u32::MAX as usize)
        .map_or(0, |list| RawElement::before_end(list).len() as u32)
}

/// `D3DXGetDeclVertexSize`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_d3dx_get_decl_vertex_size(
    declaration: *const c_void,
    stream: u32,
) -> u32 {
    elements(declaration, u32::MAX as usize)
        .map_or(0, |list| RawElement::vertex_size(list, stream as usize) as u32)
}

/// `D3DXGenerateOutputDecl`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_d3dx_generate_output_decl(
    out: *mut c_void,
    declaration: *const c_void,
) -> i32 {
    hresult(|| write(&layout(declaration)?.tessellated(), out))
}

unsafe fn patch_size<const N: usize>(
    edges: fn([f32; N], EdgeStyle) -> std::result::Result<Edges, TessellateError>,
    segments: *const f32,
    [triangles, vertices]: [*mut u32; 2],
) -> i32 {
    hresult(|| {
        let size = edges(*get(segments.cast(), "segments")?, EdgeStyle::Discrete)?.size();
        get(vertices, "vertices")?;
        *get_mut(triangles, "triangles")? = size.triangles as u32;
        *vertices = size.vertices as u32;
        Ok(())
    })
}

/// `D3DXRectPatchSize`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_d3dx_rect_patch_size(
    segments: *const f32,
    triangles: *mut u32,
    vertices: *mut u32,
) -> i32 {
    patch_size(Edges::rect, segments, [triangles, vertices])
}

/// `D3DXTriPatchSize`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_d3dx_tri_patch_size(
    segments: *const f32,
    triangles: *mut u32,
    vertices: *mut u32,
) -> i32 {
    patch_size(Edges::tri, segments, [triangles, vertices])
}

/// A plan that converts numbers in pairs, since no type holds a single half.
fn pairs(from: ElementType, to: ElementType) -> Repack {
    let [from, to] =
        [from, to].map(|ty| Layout::packed([(Usage::TexCoord, ty)]).expect("one element"));
    Repack::with_rounding(&from, &to, Rounding::D3dx)
}

/// Converts `count` numbers of `FROM` bytes to `TO` bytes, and returns `out`, or null on an error.
unsafe fn convert<const FROM: usize, const TO: usize>(
    plan: &Repack,
    out: *mut c_void,
    input: *const c_void,
    count: usize,
) -> *mut c_void {
    let status = guard(|| {
        let (mut from, mut copy) = (slice(input.cast::<[u8; FROM]>(), count, "input")?, Vec::new());
        if overlap(&span(input, count * FROM), &span(out, count.saturating_mul(TO))) {
            copy.extend(from);
            from = &copy;
        }
        let ((from, last), (to, last_out)) = (
            from.as_chunks::<2>(),
            slice_mut(out.cast::<[u8; TO]>(), count, "out")?.as_chunks_mut::<2>(),
        );
        let run = |from: &[[[u8; FROM]; 2]], to: &mut [[[u8; TO]; 2]]| {
            plan.run(&[Stream::new(from, 2 * FROM)], &mut [StreamMut::new(to, 2 * TO)], from.len())
        };
        run(from, to)?;
        if let ([last], [last_out]) = (last, last_out) {
            let mut pair = [[[0; TO]; 2]];
            run(&[[*last; 2]], &mut pair)?;
            *last_out = pair[0][0];
        }
        Ok(())
    });
    if status == FvfStatus::Ok { out } else { std::ptr::null_mut() }
}

/// `D3DXFloat16To32Array`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_d3dx_float16_to_32_array(
    out: *mut f32,
    halves: *const c_void,
    count: u32,
) -> *mut f32 {
    static PLAN: LazyLock<Repack> =
        LazyLock::new(|| pairs(ElementType::Float16x2, ElementType::Float2));
    convert::<2, 4>(&PLAN, out.cast(), halves, count as usize).cast()
}

/// `D3DXFloat32To16Array`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_d3dx_float32_to_16_array(
    out: *mut c_void,
    floats: *const f32,
    count: u32,
) -> *mut c_void {
    static PLAN: LazyLock<Repack> =
        LazyLock::new(|| pairs(ElementType::Float2, ElementType::Float16x2));
    convert::<4, 2>(&PLAN, out, floats.cast(), count as usize)
}
