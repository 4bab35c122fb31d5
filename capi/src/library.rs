//! The library

use std::ffi::{c_char, c_void};

use throng::rayon::ThreadPoolBuilder;
use throng::sdl3_sys::gpu::SDL_GPUShaderFormat;
use throng::sdl3_sys::log::SDL_LogPriority;

use crate::error::{LAST_ERROR, call};
use crate::ffi::within;
use crate::logging::{SINK, Sink};
use crate::result::throng_result::{self, *};

/// Counts the releases that have added to this header.
pub const THRONG_API_VERSION: u32 = 1;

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
