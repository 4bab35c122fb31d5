//! The compiled shaders, their constants, and Rust structs held to their layouts.

use super::sdl::{Resources, Rows};
use crate::animation::instance::{self, Instance};

type Code = super::sdl::Code<'static>;

include!("../../shaders/compiled/index.rs");

const _: () = assert!(constants::ROWS_PER_LINE as usize == Rows::PER_LINE);

/// Declares a struct that a shader reads. It fails to compile unless its size and each field's offset
/// are those that reflection found in the GLSL struct of the same name.
macro_rules! shader_struct {
    ($(#[$doc:meta])* $name:ident { $($field:ident: $kind:ty),* $(,)? } $(padded by $padding:literal)?) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub(in crate::renderer) struct $name {
            $(pub $field: $kind,)*
            $(pub padding: [u32; $padding],)?
        }

        crate::renderer::shaders::shader_layout!($name as $name { $($field),* });
    };
}
pub(super) use shader_struct;

/// The same check, for a struct that is declared elsewhere.
macro_rules! shader_layout {
    ($name:ident as $twin:ident { $($field:ident),* $(,)? }) => {
        const _: () = {
            use crate::renderer::shaders::layout::$twin as glsl;
            $(assert!(std::mem::offset_of!($name, $field) == glsl::$field);)*
            assert!(size_of::<$name>() == glsl::SIZE.next_multiple_of(align_of::<$name>()));
        };
    };
}
pub(super) use shader_layout;

// The browser makes instances too, and has no compiled shaders to take these from.
shader_layout!(Instance as Instance { world, details });
const _: () = assert!(
    instance::HIGHLIGHTED == constants::HIGHLIGHTED
        && instance::GHOST == constants::GHOST
        && instance::HIDES_MESHES == constants::HIDES_MESHES
        && instance::HAS_EXTRAS == constants::HAS_EXTRAS
        && instance::FLAG_BITS == constants::FLAG_BITS
);
