//! The browser viewer's page, which `web/` builds, and the recordings that it carries.

pub(crate) mod contents;
#[cfg(not(target_arch = "wasm32"))]
pub(super) mod export;
#[cfg(not(target_arch = "wasm32"))]
pub(super) mod html;
