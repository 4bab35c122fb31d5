//! The compiled shaders, their constants, and Rust structs held to their layouts.

use super::sdl::{Resources, Rows};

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

        const _: () = {
            use crate::renderer::shaders::layout::$name as glsl;
            $(assert!(std::mem::offset_of!($name, $field) == glsl::$field);)*
            assert!(size_of::<$name>() == glsl::SIZE.next_multiple_of(align_of::<$name>()));
        };
    };
}
pub(super) use shader_struct;
