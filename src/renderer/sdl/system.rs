//! Starting SDL without a display.

use std::ffi::CStr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sdl3::gpu::{Device, ShaderFormat};
use sdl3_sys::everything::*;

use super::Gpu;
use crate::renderer::RenderError;

/// SDL counts its users of Vulkan without a lock, and tests make and drop devices on many threads.
fn lock_devices() -> MutexGuard<'static, ()> {
    static LOCK: Mutex<()> = Mutex::new(());
    LOCK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Opens a device with no window. SDL's video subsystem is started if need be, and left running.
pub fn open_device(formats: ShaderFormat, validate: bool) -> Result<LockedDevice, RenderError> {
    let _lock = lock_devices();
    start_video()?;
    // SDL reports, harmlessly, that it cannot present without a display.
    let device = quietly(|| Device::new(formats, validate));
    Ok(LockedDevice(Some(device.map_err(|error| RenderError::NoGpu(error.to_string()))?)))
}

/// Call it under the lock.
fn start_video() -> Result<(), RenderError> {
    // Metal comes only with the system's own driver, which starts only on the main thread.
    let (hint, value, advice) = match cfg!(target_vendor = "apple") {
        true => (SDL_HINT_MAC_BACKGROUND_APP, c"1", "; open the first device on the main thread"),
        false => (SDL_HINT_VIDEO_DRIVER, c"offscreen", ""),
    };
    // SAFETY: these calls take only constants and a hint, whose text SDL keeps until it quits. The
    // lock keeps our other threads out.
    let started = unsafe {
        SDL_WasInit(SDL_INIT_VIDEO).0 != 0 || {
            let hosts = SDL_GetHint(hint);
            SDL_SetHintWithPriority(hint, value.as_ptr(), SDL_HINT_OVERRIDE);
            SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, c"1".as_ptr());
            let started = SDL_InitSubSystem(SDL_INIT_VIDEO);
            // The host may quit this video and start its own.
            SDL_ResetHint(hint);
            SDL_SetHint(hint, hosts);
            started
        }
    };
    started
        .then_some(())
        .ok_or_else(|| RenderError::NoGpu(format!("{}{advice}", sdl3::get_error())))
}

/// A device that is let go of under the lock, since any holder may be the last.
pub struct LockedDevice(Option<Device>);

impl From<&Device> for LockedDevice {
    fn from(device: &Device) -> Self {
        Self(Some(device.clone()))
    }
}

impl std::ops::Deref for LockedDevice {
    type Target = Device;

    fn deref(&self) -> &Device {
        self.0.as_ref().expect("taken only on drop")
    }
}

impl Drop for LockedDevice {
    fn drop(&mut self) {
        let _lock = lock_devices();
        self.0 = None;
    }
}

fn quietly<R>(work: impl FnOnce() -> R) -> R {
    let categories = [SDL_LOG_CATEGORY_APPLICATION.0, SDL_LOG_CATEGORY_GPU.0];
    // SAFETY: log priorities may be read and set from any thread.
    let set = |category, priority| unsafe { SDL_SetLogPriority(category, priority) };
    // SAFETY: as above.
    let before = categories.map(|category| unsafe { SDL_GetLogPriority(category) });
    categories.into_iter().for_each(|category| set(category, SDL_LOG_PRIORITY_ERROR));
    let result = work();
    categories.into_iter().zip(before).for_each(|(category, priority)| set(category, priority));
    result
}

impl Gpu {
    pub fn adapter(&self) -> String {
        let key = SDL_PROP_GPU_DEVICE_NAME_STRING;
        // SAFETY: the device is live, and owns the string, which is copied at once.
        unsafe {
            let properties = SDL_GetGPUDeviceProperties(self.raw());
            let name = SDL_GetStringProperty(properties, key, c"unknown".as_ptr());
            CStr::from_ptr(name).to_string_lossy().into_owned()
        }
    }
}
