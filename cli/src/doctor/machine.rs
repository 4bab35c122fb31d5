//! What a bug report needs to know of the machine, and nothing that tells whose it is.

use std::ffi::{CStr, c_char};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use throng::sdl3_sys::everything::*;
use throng::{Headless, sdl3};

#[derive(Serialize)]
pub struct Machine {
    pub version: &'static str,
    pub sdl: String,
    pub system: String,
    pub threads: usize,
    #[serde(flatten)]
    pub device: Option<Device>,
}

#[derive(Serialize, Deserialize)]
pub struct Device {
    pub adapter: String,
    pub software: bool,
    pub backend: String,
    pub driver: String,
}

impl Machine {
    pub fn with(device: Option<Device>) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            sdl: sdl3::version::version().to_string(),
            system: system(),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            device,
        }
    }
}

impl Device {
    pub fn describe() -> Result<Self> {
        let gpu = Headless::new()?;
        let device = gpu.device().raw();
        // SAFETY: the device is live. The keys are SDL's own, and it owns the strings.
        let (backend, driver) = unsafe {
            let properties = SDL_GetGPUDeviceProperties(device);
            let keys = [
                SDL_PROP_GPU_DEVICE_DRIVER_NAME_STRING,
                SDL_PROP_GPU_DEVICE_DRIVER_VERSION_STRING,
                SDL_PROP_GPU_DEVICE_DRIVER_INFO_STRING,
            ];
            let property = |key| copied(SDL_GetStringProperty(properties, key, std::ptr::null()));
            (copied(SDL_GetGPUDeviceDriver(device)), keys.map(property))
        };
        let driver = Vec::from_iter(driver.into_iter().flatten()).join(", ");
        Ok(Self {
            adapter: gpu.adapter(),
            software: gpu.is_software(),
            backend: backend.unwrap_or_else(|| "unknown".into()),
            driver: if driver.is_empty() { "unknown".into() } else { driver },
        })
    }
}

/// On one line, or `None` if there is nothing to it.
///
/// # Safety
/// `text` is null or a C string.
unsafe fn copied(text: *const c_char) -> Option<String> {
    // SAFETY: the caller's promise.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })?.to_string_lossy();
    Some(Vec::from_iter(text.split_whitespace()).join(" ")).filter(|text| !text.is_empty())
}

fn system() -> String {
    let platform = format!("{} {}", sdl3::get_platform(), std::env::consts::ARCH);
    match release() {
        Some(release) => format!("{platform}, {release}"),
        None => platform,
    }
}

/// Metal has no driver version but the system's.
fn release() -> Option<String> {
    let between = |path: &str, marks: &[&str], end: char| {
        let text = std::fs::read_to_string(path).ok()?;
        let rest = marks.iter().try_fold(&*text, |rest, mark| Some(rest.split_once(mark)?.1))?;
        Some(rest.split_once(end)?.0.to_owned())
    };
    if cfg!(target_os = "macos") {
        let path = "/System/Library/CoreServices/SystemVersion.plist";
        between(path, &["<key>ProductVersion</key>", "<string>"], '<')
    } else {
        between("/etc/os-release", &["PRETTY_NAME=\""], '"')
    }
}
