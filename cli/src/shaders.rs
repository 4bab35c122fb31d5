//! The command line's own shaders, from `cli/shaders/`.

use anyhow::Result;
use throng::sdl3::gpu::{Device, Shader, ShaderFormat, ShaderStage};

/// A compiled shader, and how many of each thing it binds.
pub struct Code {
    pub spirv: &'static [u8],
    pub msl: &'static [u8],
    pub dxil: &'static [u8],
    pub samplers: u32,
    pub uniforms: u32,
}

macro_rules! code {
    ($file:literal, samplers: $samplers:literal, uniforms: $uniforms:literal) => {
        $crate::shaders::Code {
            spirv: $crate::shaders::code!($file, ".spv"),
            msl: $crate::shaders::code!($file, ".metal"),
            dxil: $crate::shaders::code!($file, ".dxil"),
            samplers: $samplers,
            uniforms: $uniforms,
        }
    };
    ($file:literal, $ending:literal) => {
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/compiled/", $file, $ending))
    };
}
pub(crate) use code;

impl Code {
    pub fn load(&self, device: &Device, stage: ShaderStage) -> Result<Shader> {
        let takes = |format| device.get_shader_formats() & format == format;
        let (format, bytes, entry) = if takes(ShaderFormat::SPIRV) {
            (ShaderFormat::SPIRV, self.spirv, c"main")
        } else if takes(ShaderFormat::DXIL) {
            (ShaderFormat::DXIL, self.dxil, c"main")
        } else {
            (ShaderFormat::MSL, self.msl, c"main0")
        };
        Ok(device
            .create_shader()
            .with_code(format, bytes, stage)
            .with_entrypoint(entry)
            .with_samplers(self.samplers)
            .with_uniform_buffers(self.uniforms)
            .build()?)
    }
}
