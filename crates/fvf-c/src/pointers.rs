//! From C's pointers to references, refusing those that are null or misaligned.

use std::ffi::{CStr, c_char};

use crate::status::{FvfStatus, Result, guard};

fn check<T>(pointer: *const T, len: usize, name: &str) -> Result {
    let fits = len.checked_mul(size_of::<T>()).is_some_and(|bytes| isize::try_from(bytes).is_ok());
    match (pointer.is_null(), pointer.is_aligned() && fits) {
        (true, _) => Err(FvfStatus::BadArgument.because(format_args!("`{name}` is null"))),
        (_, false) => Err(FvfStatus::BadArgument
            .because(format_args!("`{name}` is misaligned or impossibly long"))),
        _ => Ok(()),
    }
}

pub(crate) unsafe fn get<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    check(pointer, 1, name).map(|()| &*pointer)
}

pub(crate) unsafe fn get_mut<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T> {
    check(pointer, 1, name).map(|()| &mut *pointer)
}

/// An empty slice may be null.
pub(crate) unsafe fn slice<'a, T>(pointer: *const T, len: usize, name: &str) -> Result<&'a [T]> {
    if len == 0 {
        Ok(&[])
    } else {
        check(pointer, len, name).map(|()| std::slice::from_raw_parts(pointer, len))
    }
}

pub(crate) unsafe fn slice_mut<'a, T>(
    pointer: *mut T,
    len: usize,
    name: &str,
) -> Result<&'a mut [T]> {
    if len == 0 {
        Ok(&mut [])
    } else {
        check(pointer, len, name).map(|()| std::slice::from_raw_parts_mut(pointer, len))
    }
}

pub(crate) unsafe fn text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<std::borrow::Cow<'a, str>> {
    check(pointer, 1, name).map(|()| CStr::from_ptr(pointer).to_string_lossy())
}

/// The body of a function that gives one result.
pub(crate) unsafe fn give<T>(out: *mut T, make: impl FnOnce() -> Result<T>) -> FvfStatus {
    guard(|| {
        check(out, 1, "out")?;
        out.write(make()?);
        Ok(())
    })
}

/// The body of a function that makes a handle.
pub(crate) unsafe fn create<T>(out: *mut *mut T, make: impl FnOnce() -> Result<T>) -> FvfStatus {
    give(out, || Ok(Box::into_raw(Box::new(make()?))))
}

pub(crate) unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        drop(Box::from_raw(handle));
    }
}

/// Sets `len`, if it is not null, and then copies `items` if there is room. A null `out` asks for
/// the length alone.
pub(crate) unsafe fn copy_out<T: Copy>(
    items: &[T],
    out: *mut T,
    capacity: usize,
    len: *mut usize,
) -> Result {
    if !len.is_null() {
        *get_mut(len, "len")? = items.len();
        if out.is_null() {
            return Ok(());
        }
    }
    if items.len() > capacity {
        return Err(FvfStatus::BadBuffer
            .because(format_args!("{} items, but room for {capacity}", items.len())));
    }
    slice_mut(out, items.len(), "out").map(|out| out.copy_from_slice(items))
}

pub(crate) unsafe fn copy_text(
    text: &str,
    out: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> Result {
    copy_out(crate::status::c_string(text).as_bytes_with_nul(), out.cast(), capacity, len)
}

/// The value of one of Direct3D's enumerations.
pub(crate) fn known<T>(lookup: fn(u32) -> Option<T>, code: u32, name: &str) -> Result<T> {
    lookup(code)
        .ok_or_else(|| FvfStatus::BadArgument.because(format_args!("{code} is no valid {name}")))
}
