//! Validation.

use std::ffi::{c_char, c_void};

use fvf::Fvf;
use fvf::layout::rules::{Caps, Driver, Finding, Level, Pipeline, Purpose, Severity, Validator};

use crate::layout::elements;
use crate::pointers::{get, known};
use crate::shader::FvfShader;
use crate::status::{FvfStatus, Result, c_string, guard};

/// The generations of drivers.
#[repr(C)]
pub enum FvfDriver {
    /// DirectX 9 with ps_3_0.
    Ps3 = 0,
    /// DirectX 9 without it.
    Ps2 = 1,
    /// Before DirectX 9, processing vertices in software.
    Pre9 = 2,
    /// DirectX 8, processing them in hardware.
    Dx8 = 3,
    /// DirectX 7, processing them in hardware.
    Dx7 = 4,
}

/// The fields of `D3DCAPS9` that bear on layouts.
#[repr(C)]
pub struct FvfCaps {
    /// `DeclTypes`.
    pub decl_types: u32,
    /// `FVFCaps`.
    pub fvf_caps: u32,
    /// `DevCaps`.
    pub dev_caps: u32,
    /// `DevCaps2`.
    pub dev_caps2: u32,
    /// `TextureCaps`.
    pub texture_caps: u32,
    /// `MaxStreams`.
    pub max_streams: u32,
}

/// A rule that a layout breaks. Its strings last until the callback returns.
#[repr(C)]
pub struct FvfFinding {
    /// The rule's name, such as "offset-aligned".
    pub rule: *const c_char,
    /// What is wrong.
    pub message: *const c_char,
    /// How to mend it.
    pub help: *const c_char,
    /// The element's place in the list, or −1 if no one element is at fault.
    pub element: i32,
    /// Whether it is an error, and not a warning.
    pub is_error: bool,
}

/// What to check a layout for. All zeros is a ps3 driver with every cap, and a vertex shader.
#[repr(C)]
pub struct FvfCheck {
    /// Makes an error of all that the documentation forbids.
    pub strict: bool,
    /// Checks for fixed function.
    pub fixed_function: bool,
    /// Checks the layout as the destination of `ProcessVertices`.
    pub as_output: bool,
    /// An `FvfDriver`.
    pub driver: u32,
    /// The device's caps, or null for all.
    pub caps: *const FvfCaps,
    /// The shader that the layout must feed, or null.
    pub shader: *const FvfShader,
    /// Called with each finding and with `user`, if it is not null. It must not throw.
    pub report: Option<unsafe extern "C" fn(finding: *const FvfFinding, user: *mut c_void)>,
    /// Anything.
    pub user: *mut c_void,
}

/// Checks an array as `fvf_layout_from_elements` takes it. The result is `FVF_STATUS_BAD_LAYOUT`
/// if any finding is an error. `check` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_check_elements(
    list: *const c_void,
    capacity: usize,
    check: *const FvfCheck,
) -> FvfStatus {
    guard(|| {
        report(check.as_ref(), &validator(check.as_ref())?.check_raw(elements(list, capacity)?))
    })
}

/// The same for an FVF code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_check_fvf(code: u32, check: *const FvfCheck) -> FvfStatus {
    guard(|| report(check.as_ref(), &validator(check.as_ref())?.check_fvf(Fvf(code))))
}

unsafe fn validator(check: Option<&FvfCheck>) -> Result<Validator> {
    let Some(check) = check else { return Ok(Validator::default()) };
    let drivers = |code| {
        [Driver::Ps3, Driver::Ps2, Driver::Pre9, Driver::Dx8, Driver::Dx7]
            .get(code as usize)
            .copied()
    };
    let driver = known(drivers, check.driver, "driver")?;
    let caps = match check.caps.as_ref() {
        Some(&FvfCaps { decl_types, fvf_caps, dev_caps, dev_caps2, texture_caps, max_streams }) => {
            Caps { driver, decl_types, fvf_caps, dev_caps, dev_caps2, texture_caps, max_streams }
        }
        None => Caps { driver, ..Caps::default() },
    };
    let pipeline = match get(check.shader, "shader") {
        Ok(shader) => shader.0.pipeline(),
        Err(_) if check.fixed_function => Pipeline::FixedFunction,
        Err(_) => Pipeline::default(),
    };
    let level = if check.strict { Level::Strict } else { Level::Compatible };
    Ok(Validator {
        level,
        caps,
        pipeline,
        purpose: if check.as_output { Purpose::Output } else { Purpose::Input },
    })
}

unsafe fn report(check: Option<&FvfCheck>, findings: &[Finding]) -> Result {
    if let Some(&FvfCheck { report: Some(report), user, .. }) = check {
        for finding in findings {
            let texts = [finding.rule.name(), &finding.message, finding.rule.mend()].map(c_string);
            let [rule, message, help] = texts.each_ref().map(|text| text.as_ptr());
            let (element, is_error) =
                (finding.element.map_or(-1, |n| n as i32), finding.severity == Severity::Error);
            report(&FvfFinding { rule, message, help, element, is_error }, user);
        }
    }
    let error = findings.iter().find(|finding| finding.severity == Severity::Error);
    error.map_or(Ok(()), |error| Err(FvfStatus::BadLayout.because(error)))
}
