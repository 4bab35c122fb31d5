//! What the browser viewer in `web/` needs of the library's insides. It is no part of the API.
//!
//! WebGL2 has no compute shaders, so [`DrawLists`] does on the CPU what a `Crowd` does on the GPU.

mod culling;
mod lists;
mod members;
mod poses;
mod resident;
mod upload;

pub use lists::{DrawLists, Draws};
pub use upload::{Blob, describe_rig};

pub use crate::replay::live::browser::Stream;
pub use crate::replay::live::{Connection, Status};
pub use crate::replay::page::contents::{PageContents, PageRig};
