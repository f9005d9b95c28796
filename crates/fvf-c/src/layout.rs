//! Layouts.

use std::ffi::{c_char, c_void};

use fvf::layout::{D3d8Declaration, RawElement};
use fvf::{Fvf, Layout};

use crate::pointers::{copy_out, copy_text, create, free, get, slice, text};
use crate::status::{FvfStatus, Result, guard};

/// The elements of a vertex: a declaration, or what an FVF code stands for.
pub struct FvfLayout(pub(crate) Layout);

/// The same bytes as a `D3DVERTEXELEMENT9`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FvfElement {
    /// The stream, or 0xFF in the end marker.
    pub stream: u16,
    /// The first byte within a record.
    pub offset: u16,
    /// A `D3DDECLTYPE`.
    pub element_type: u8,
    /// A `D3DDECLMETHOD`.
    pub method: u8,
    /// A `D3DDECLUSAGE`.
    pub usage: u8,
    /// From 0 to 15.
    pub usage_index: u8,
}

/// The elements at `list`, up to and with the end marker, or else `capacity` of them.
pub(crate) unsafe fn elements<'a>(
    list: *const c_void,
    capacity: usize,
) -> Result<&'a [RawElement]> {
    let list = list.cast::<RawElement>();
    slice(list, capacity.min(1), "elements")?;
    let end = (0..capacity).find(|&n| (*list.add(n)).is_end());
    slice(list, end.map_or(capacity, |end| end + 1), "elements")
}

/// Parses an FVF code or its flags, an element list such as "position:float3, normal:dec3n", or
/// pasted C.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_layout_parse(
    source: *const c_char,
    out: *mut *mut FvfLayout,
) -> FvfStatus {
    create(out, || Ok(FvfLayout(text(source, "source")?.parse()?)))
}

/// The layout that `SetFVF` makes of a code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_layout_from_fvf(code: u32, out: *mut *mut FvfLayout) -> FvfStatus {
    create(out, || Ok(FvfLayout(Fvf(code).layout()?)))
}

/// Reads an array of `D3DVERTEXELEMENT9` or `FvfElement` up to its end marker, and never past
/// `capacity` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_layout_from_elements(
    list: *const c_void,
    capacity: usize,
    out: *mut *mut FvfLayout,
) -> FvfStatus {
    create(out, || Ok(FvfLayout(Layout::from_raw(elements(list, capacity)?.iter().copied())?)))
}

/// Reads a Direct3D 8 declaration from `count` tokens, which must include its end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_layout_from_d3d8(
    tokens: *const u32,
    count: usize,
    out: *mut *mut FvfLayout,
) -> FvfStatus {
    create(out, || {
        Ok(FvfLayout(
            D3d8Declaration::from_tokens(slice(tokens, count, "tokens")?)?.layout().clone(),
        ))
    })
}

/// Frees a layout.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_layout_free(layout: *mut FvfLayout) {
    free(layout);
}

/// The bytes that a record of `stream` needs. It is 0 for an unused stream or a null layout.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_layout_vertex_size(layout: *const FvfLayout, stream: usize) -> usize {
    get(layout, "layout").map_or(0, |layout| layout.0.vertex_size(stream))
}

/// The FVF code that stands for the layout, or 0 if none does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_layout_fvf(layout: *const FvfLayout) -> u32 {
    get(layout, "layout").ok().and_then(|layout| layout.0.fvf()).map_or(0, |code| code.0)
}

/// Copies the elements and an end marker, 65 at most, to `out`. `len` may be null, and receives
/// their number even if there is no room. With a null `out`, that is all that happens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_layout_elements(
    layout: *const FvfLayout,
    out: *mut FvfElement,
    capacity: usize,
    len: *mut usize,
) -> FvfStatus {
    guard(|| {
        copy_out(&Vec::from_iter(get(layout, "layout")?.0.to_raw()), out.cast(), capacity, len)
    })
}

/// Copies the layout's element list, with its closing zero, to `out`. The last three arguments
/// work as in `fvf_layout_elements`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_layout_text(
    layout: *const FvfLayout,
    out: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> FvfStatus {
    guard(|| copy_text(&get(layout, "layout")?.0.to_string(), out, capacity, len))
}
