//! Errors as a code and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call went.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FvfStatus {
    /// It succeeded.
    Ok = 0,
    /// A pointer is null or misaligned, or a number stands for nothing.
    BadArgument = 1,
    /// A layout is wrong.
    BadLayout = 2,
    /// A buffer is missing, too short, or overlaps an output.
    BadBuffer = 3,
    /// A state was given a value that it cannot have.
    BadState = 4,
    /// Shader bytecode is wrong.
    BadShader = 5,
    /// Patches cannot be tessellated as asked.
    BadPatch = 6,
    /// The layouts, the state and the shader do not go together, or the shader ran for too long.
    BadPipeline = 7,
    /// The state's modes are no longer those that the processor was built for. Build another.
    ModesChanged = 8,
    /// A fault in fvf itself.
    Internal = 9,
}

pub(crate) struct Failure(pub(crate) FvfStatus, String);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl FvfStatus {
    pub(crate) fn because(self, message: impl Display) -> Failure {
        Failure(self, message.to_string())
    }
}

macro_rules! failures {
    ($($error:ty => $status:ident,)+) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                FvfStatus::$status.because(error)
            }
        }
    )+};
}

failures! {
    fvf::UnavailableInstructionSet => BadArgument,
    fvf::binding::PlanError => BadLayout,
    fvf::codec::BufferError => BadBuffer,
    fvf::layout::D3d8Error => BadLayout,
    fvf::layout::FvfError => BadLayout,
    fvf::layout::LayoutError => BadLayout,
    fvf::layout::ParseError => BadLayout,
    fvf::shader::ConstantError => BadState,
    fvf::shader::ShaderError => BadShader,
    fvf::state::StateError => BadState,
    fvf::tessellate::TessellateError => BadPatch,
    fvf::texture::TextureError => BadBuffer,
}

impl From<fvf::process::ProcessError> for Failure {
    fn from(error: fvf::process::ProcessError) -> Self {
        use fvf::process::ProcessError::{Buffer, ModesChanged, TooFewFlags};
        let status = match error {
            Buffer(_) | TooFewFlags { .. } => FvfStatus::BadBuffer,
            ModesChanged => FvfStatus::ModesChanged,
            _ => FvfStatus::BadPipeline,
        };
        status.because(error)
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Runs the body of a function, so that neither an error nor a panic leaves it unreported.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result) -> FvfStatus {
    let panicked = |_| Err(FvfStatus::Internal.because("a fault in fvf: see standard error"));
    match catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(panicked) {
        Ok(()) => FvfStatus::Ok,
        Err(Failure(status, message)) => {
            // A thread that is ending has nowhere to keep it.
            _ = MESSAGE.try_with(|last| last.replace(c_string(&message)));
            status
        }
    }
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// The message of this thread's last failed call, in UTF-8. It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn fvf_last_error() -> *const c_char {
    MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
