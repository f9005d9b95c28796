//! Layouts on modern graphics APIs.

use std::ffi::{c_char, c_void};

use fvf::binding::{Language, Plan, Step, Target, generate};

use crate::layout::FvfLayout;
use crate::pointers::{copy_out, copy_text, create, free, get, known, slice};
use crate::status::{FvfStatus, guard};
use crate::streams::{FvfStream, with_streams};

/// How a layout is bound on one API.
pub struct FvfBinding(Plan);

/// The APIs that a layout can be bound on.
#[repr(C)]
#[expect(missing_docs, reason = "each is its name")]
pub enum FvfTarget {
    Vulkan = 0,
    D3d11 = 1,
    Gl = 2,
    Metal = 3,
    Webgpu = 4,
}

/// What `fvf_layout_generate` can write.
#[repr(C)]
#[expect(missing_docs, reason = "each is its name")]
pub enum FvfLanguage {
    C = 0,
    Rust = 1,
    Wgsl = 2,
    Wgpu = 3,
    Vulkan = 4,
    D3d11 = 5,
    Gl = 6,
    Metal = 7,
}

/// One input of the vertex shader. Its location is its place in the list.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FvfAttribute {
    /// The buffer that holds it.
    pub slot: u32,
    /// Its first byte within a record of that buffer.
    pub offset: u32,
    /// Its `VkFormat`, `DXGI_FORMAT` or `MTLVertexFormat`, or OpenGL's type. 0 on WebGPU.
    pub format: u32,
    /// OpenGL's size argument.
    pub gl_size: u32,
    /// What the shader must do, as `fvf_binding_shader` does it: 1 unpack, 2 sign-extend, 4 convert
    /// to float, 8 normalise, 16 swap x and z, 32 set w to 1.
    pub fix: u32,
    /// OpenGL's normalized argument.
    pub normalized: bool,
    /// Whether some devices lack the format.
    pub optional: bool,
    /// Its `D3DDECLUSAGE`.
    pub usage: u8,
    /// Its usage index.
    pub usage_index: u8,
}

/// One vertex buffer to bind.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FvfBuffer {
    /// Where to bind it.
    pub slot: u32,
    /// The Direct3D 9 stream that it comes from.
    pub stream: u32,
    /// The stride to bind it with.
    pub stride: u32,
    /// Whether one record serves every vertex.
    pub constant: bool,
    /// Whether it must be made by `fvf_binding_repack`, since the API cannot bind the stream.
    pub repack: bool,
}

/// Plans how to bind `layout` on an `FvfTarget`. A stream with no entry in `strides` is packed.
/// With `fallbacks`, only formats that every device has are used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_binding_new(
    layout: *const FvfLayout,
    target: u32,
    strides: *const usize,
    stride_count: usize,
    fallbacks: bool,
    out: *mut *mut FvfBinding,
) -> FvfStatus {
    create(out, || {
        let (target, strides) =
            (known(Target::from_code, target, "target")?, slice(strides, stride_count, "strides")?);
        let plan = Plan::with_strides(&get(layout, "layout")?.0, target, strides)?;
        Ok(FvfBinding(if fallbacks { plan.with_fallbacks() } else { plan }))
    })
}

/// Frees a binding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_binding_free(binding: *mut FvfBinding) {
    free(binding);
}

/// Copies the attributes to `out`. The last three arguments work as in `fvf_layout_elements`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_binding_attributes(
    binding: *const FvfBinding,
    out: *mut FvfAttribute,
    capacity: usize,
    len: *mut usize,
) -> FvfStatus {
    guard(|| {
        let attributes =
            get(binding, "binding")?.0.attributes().iter().map(|attribute| FvfAttribute {
                slot: attribute.slot as u32,
                offset: attribute.offset as u32,
                format: attribute.fetch.format.code().unwrap_or(0),
                gl_size: attribute.fetch.format.gl_size(),
                fix: attribute.fetch.fix.bits(),
                normalized: attribute.fetch.format.is_normalized(),
                optional: attribute.fallback.is_some(),
                usage: attribute.element.semantic.usage.code(),
                usage_index: attribute.element.semantic.index,
            });
        copy_out(&Vec::from_iter(attributes), out, capacity, len)
    })
}

/// Copies the buffers to `out`, in the same way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_binding_buffers(
    binding: *const FvfBinding,
    out: *mut FvfBuffer,
    capacity: usize,
    len: *mut usize,
) -> FvfStatus {
    guard(|| {
        let buffers = get(binding, "binding")?.0.buffers().iter().map(|buffer| FvfBuffer {
            slot: buffer.slot as u32,
            stream: buffer.stream as u32,
            stride: buffer.stride as u32,
            constant: buffer.step == Step::Constant,
            repack: buffer.repack.is_some(),
        });
        copy_out(&Vec::from_iter(buffers), out, capacity, len)
    })
}

/// Copies the API's shader source for `fetch_vertex`, which yields Direct3D's four floats for each
/// attribute, to `out`, in the same way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_binding_shader(
    binding: *const FvfBinding,
    out: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> FvfStatus {
    guard(|| copy_text(&get(binding, "binding")?.0.shader(), out, capacity, len))
}

/// Fills the `size` bytes at `out` with `count` records of the buffer for `slot`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_binding_repack(
    binding: *const FvfBinding,
    slot: u32,
    inputs: *const FvfStream,
    input_count: usize,
    count: usize,
    out: *mut c_void,
    size: usize,
) -> FvfStatus {
    guard(|| {
        let plan = &get(binding, "binding")?.0;
        let buffer = plan.buffers().iter().find(|buffer| buffer.slot == slot as usize);
        let buffer = buffer.ok_or_else(|| {
            FvfStatus::BadArgument.because(format_args!("no buffer has slot {slot}"))
        })?;
        if count.saturating_mul(buffer.stride) > size {
            return Err(FvfStatus::BadBuffer.because(format_args!(
                "{count} records of {} bytes, but room for {size}",
                buffer.stride
            )));
        }
        let bytes =
            with_streams((inputs, input_count), (std::ptr::null(), 0), &(0..0), |inputs, _| {
                Ok(plan.repack(buffer, inputs, count)?)
            })?;
        copy_out(&bytes, out.cast(), size, std::ptr::null_mut())
    })
}

/// Copies source code that declares `layout` in an `FvfLanguage` to `out`. The last three arguments
/// work as in `fvf_layout_elements`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_layout_generate(
    layout: *const FvfLayout,
    language: u32,
    out: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> FvfStatus {
    guard(|| {
        let code =
            generate(&get(layout, "layout")?.0, known(Language::from_code, language, "language")?)?;
        copy_text(&code, out, capacity, len)
    })
}
