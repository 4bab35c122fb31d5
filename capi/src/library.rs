//! The library

use std::ffi::{c_char, c_void};
use std::sync::Once;

use log::{Level, LevelFilter, Metadata, Record};
use parking_lot::Mutex;
use throng::rayon::ThreadPoolBuilder;
use throng::sdl3_sys::gpu::SDL_GPUShaderFormat;
use throng::sdl3_sys::log::*;

use self::throng_result::*;
use crate::error::{LAST_ERROR, call};
use crate::ffi::{c_string, within};

/// Counts the releases that have added to this header.
pub const THRONG_API_VERSION: u32 = 1;

/// How a call went. Later releases may add errors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub enum throng_result {
    THRONG_OK = 0,
    /// A null pointer, a wrong length or index, or another value that cannot be right.
    THRONG_ERROR_ARGUMENT,
    /// A handle is zero or stale.
    THRONG_ERROR_HANDLE,
    /// The call came before one that it depends on, or came twice.
    THRONG_ERROR_ORDER,
    /// Another call is using the object. Nothing was done.
    THRONG_ERROR_BUSY,
    /// Nothing has that name.
    THRONG_ERROR_NOT_FOUND,
    /// A file cannot be read or written, or what is or would be in it is wrong.
    THRONG_ERROR_FILE,
    /// Something is past a stated limit.
    THRONG_ERROR_LIMIT,
    /// SDL failed, as when memory runs out or the device is lost.
    THRONG_ERROR_GPU,
    /// The header or a recording is newer than the library.
    THRONG_ERROR_VERSION,
    /// A bug in throng. Destroy the objects that the call was changing.
    THRONG_ERROR_INTERNAL,
}

/// A matrix, column by column: `m[12]` to `m[14]` are the translation.
#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct throng_mat4 {
    pub m: [f32; 16],
}

impl throng_mat4 {
    pub(crate) fn of(matrix: impl Into<throng::glam::Mat4>) -> Self {
        Self { m: matrix.into().to_cols_array() }
    }

    pub(crate) fn to_glam(self) -> throng::glam::Mat4 {
        throng::glam::Mat4::from_cols_array(&self.m)
    }
}

/// Takes a warning or a note. It may come on any thread, one at a time, and must not call throng.
pub type throng_log_callback = Option<
    unsafe extern "C" fn(user: *mut c_void, priority: SDL_LogPriority, message: *const c_char),
>;

/// Call it first, with THRONG_API_VERSION. Fails with THRONG_ERROR_VERSION if the library is older
/// than the header that you compiled with. A newer library serves every older header.
#[unsafe(no_mangle)]
pub extern "C" fn throng_check_version(header_version: u32) -> throng_result {
    call(|| {
        match header_version {
        1..=THRONG_API_VERSION => Ok(()),
        _ => Err(THRONG_ERROR_VERSION.because(format_args!(
            "the header is version {header_version}, and the library serves 1 to {THRONG_API_VERSION}"
        ))),
    }
    })
}

/// Why this thread's latest failed call failed; never null. It lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn throng_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Sends warnings, such as what was repaired in a rig, to `callback`. With null, the default, they go
/// to SDL_LogMessage. `user` is kept; once this returns, the callback before is not called again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_set_log_callback(callback: throng_log_callback, user: *mut c_void) {
    *SINK.lock() = Sink { callback, user };
}

/// Sets how many threads share a frame's work, up to 1,024; zero, the default, is one for each core.
/// With one, it all stays on the calling thread. Fails with THRONG_ERROR_ORDER once they have started,
/// so call it before anything is animated or drawn.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_thread_count(count: u32) -> throng_result {
    call(|| {
        within("threads", count as usize, 1024)?;
        let pool = ThreadPoolBuilder::new().num_threads(count as usize).build_global();
        pool.map_err(|_| THRONG_ERROR_ORDER.because("the threads have started, or could not"))
    })
}

/// The formats to give SDL_CreateGPUDevice, so that it picks a back end that throng has run on or
/// is meant for. Add SDL_GPU_SHADERFORMAT_DXIL to opt in to Direct3D 12.
#[unsafe(no_mangle)]
pub extern "C" fn throng_shader_formats() -> SDL_GPUShaderFormat {
    SDL_GPUShaderFormat(throng::SHADER_FORMATS.0.0)
}

struct Sink {
    callback: throng_log_callback,
    user: *mut c_void,
}

// SAFETY: the host has been told that its callback may come on any thread.
unsafe impl Send for Sink {}

static SINK: Mutex<Sink> = Mutex::new(Sink { callback: None, user: std::ptr::null_mut() });

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn log(&self, record: &Record) {
        let priority = match record.level() {
            Level::Error => SDL_LOG_PRIORITY_ERROR,
            Level::Warn => SDL_LOG_PRIORITY_WARN,
            _ => SDL_LOG_PRIORITY_INFO,
        };
        let (message, sink) = (c_string(&record.args().to_string()), SINK.lock());
        let (category, message) = (SDL_LOG_CATEGORY_APPLICATION.0, message.as_ptr());
        match sink.callback {
            // SAFETY: the host gave the two together, and the lock keeps them from being withdrawn.
            Some(callback) => unsafe { callback(sink.user, priority, message) },
            // SAFETY: the format takes one C string.
            None => unsafe { SDL_LogMessage(category, priority, c"throng: %s".as_ptr(), message) },
        }
    }

    fn flush(&self) {}
}

pub(crate) fn start_logging() {
    static START: Once = Once::new();
    START
        .call_once(|| _ = log::set_logger(&Logger).map(|()| log::set_max_level(LevelFilter::Info)));
}
