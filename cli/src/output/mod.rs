//! All that leaves the process.

mod files;
pub mod interrupt;
mod text;

pub use files::*;
pub use text::*;
