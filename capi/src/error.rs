//! Turns failures and panics into a result code and a message.

use std::cell::RefCell;
use std::ffi::CString;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use throng::replay::{ReplayError, ReplayFault};
use throng::{RenderError, RigError, RigFault, UnknownName};

use crate::result::throng_result::{self, *};
use crate::strings::c_string;

pub type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Debug)]
pub struct Error {
    code: throng_result,
    message: String,
}

thread_local! {
    pub static LAST_ERROR: RefCell<CString> = RefCell::default();
}

impl throng_result {
    pub(crate) fn because(self, why: impl Display) -> Error {
        Error { code: self, message: why.to_string() }
    }
}

/// Runs the body of an exported function.
pub fn call(body: impl FnOnce() -> Result) -> throng_result {
    crate::logging::start();
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(THRONG_ERROR_INTERNAL.because(format_args!("a bug in throng: {text}")))
    });
    let Err(Error { code, message }) = result else { return THRONG_OK };
    // A host may clean up from `atexit`, when this thread's storage is gone.
    _ = LAST_ERROR.try_with(|last| last.replace(c_string(&message)));
    code
}

/// [`call`], for a function that gives something back.
pub fn answer<T: Default>(out: Option<&mut T>, body: impl FnOnce() -> Result<T>) -> throng_result {
    call(|| {
        let out =
            out.ok_or_else(|| THRONG_ERROR_ARGUMENT.because("the result's pointer is null"))?;
        *out = T::default();
        *out = body()?;
        Ok(())
    })
}

fn rig_code(error: &RigError, otherwise: throng_result) -> throng_result {
    match error.cause() {
        RigFault::OverLimit { .. } => THRONG_ERROR_LIMIT,
        _ => otherwise,
    }
}

impl From<RigError> for Error {
    fn from(error: RigError) -> Self {
        rig_code(&error, THRONG_ERROR_FILE).because(error)
    }
}

impl From<UnknownName> for Error {
    fn from(error: UnknownName) -> Self {
        THRONG_ERROR_NOT_FOUND.because(error)
    }
}

impl From<RenderError> for Error {
    fn from(error: RenderError) -> Self {
        use RenderError::*;
        let code = match &error {
            NoGpu(_) | Sdl { .. } | NoShaderFormat(_) => THRONG_ERROR_GPU,
            OutOfOrder { .. } | ShutDown | RigAlreadySet => THRONG_ERROR_ORDER,
            OverLimit { .. } => THRONG_ERROR_LIMIT,
            NoSuchRig => THRONG_ERROR_HANDLE,
            Mesh(error) => rig_code(error, THRONG_ERROR_ARGUMENT),
            _ => THRONG_ERROR_ARGUMENT,
        };
        code.because(error)
    }
}

impl From<ReplayError> for Error {
    fn from(error: ReplayError) -> Self {
        let code = match error.cause() {
            ReplayFault::OverLimit { .. } => THRONG_ERROR_LIMIT,
            ReplayFault::NoSuchFrame { .. } => THRONG_ERROR_ARGUMENT,
            ReplayFault::Newer(_) => THRONG_ERROR_VERSION,
            _ => THRONG_ERROR_FILE,
        };
        code.because(error)
    }
}

#[test]
fn a_panic_becomes_an_error_with_its_message() {
    let mut out = 7;
    let result = answer(Some(&mut out), || panic!("index {} is \0 out of range", 3));
    assert_eq!((result, out), (THRONG_ERROR_INTERNAL, 0));
    let message = LAST_ERROR.take().into_string().unwrap();
    assert_eq!(message, "a bug in throng: index 3 is \u{fffd} out of range");
}
