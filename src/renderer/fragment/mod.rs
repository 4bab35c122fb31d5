//! The host's own fragment shader.

mod fit;
mod spirv;
mod variable;

use std::sync::Arc;

use sdl3::gpu::TextureFormat;

use super::built_in::Varyings;
use super::sdl::{Code, Resources};
use super::{PipelineDesc, RenderError};
use variable::{Number, Variable};

/// A fragment shader of the host's, for [`PipelineDesc::with_fragment_shader`]. Clones share its code.
///
/// It reads any of the inputs in `shaders/include/varyings.glsl`, and writes one output for each colour
/// target. Its bindings follow SDL's rules:
///
/// | | Set | throng's, as in `shaders/include/surface.glsl` | The host's |
/// |---|---|---|---|
/// | Samplers | 2 | 0 to 5: the material's textures and the shadow map | 6 to 15 |
/// | Read-only storage buffers | 2 | | up to 8, after the last sampler |
/// | Uniform blocks | 3 | 0 and 1: the scene and the material | 2 and 3 |
///
/// Before the draw, bind yours in the same pass with SDL's own calls: every slot up to the highest that
/// the shader uses. As with any SDL pipeline, one left unbound can crash the driver.
#[derive(Clone)]
pub struct FragmentShader {
    name: Arc<str>,
    spirv: Arc<[u8]>,
    msl: Option<Arc<str>>,
    dxil: Option<Arc<[u8]>>,
    variables: Arc<[Variable]>,
    resources: Resources,
    pub(super) varyings: Varyings,
}

impl FragmentShader {
    /// The host's first sampler slot, which is also its binding in set 2.
    pub const FIRST_SAMPLER: u32 = 6;
    /// The host's first uniform slot, which is also its binding in set 3.
    pub const FIRST_UNIFORM: u32 = 2;

    /// Reads a module whose entry point is `main`, and checks its inputs and bindings. `name` is for
    /// errors. The code itself goes to the driver unchecked, so it must come from a compiler.
    pub fn from_spirv(name: &str, spirv: &[u8]) -> Result<Self, RenderError> {
        let misfit = |cause| RenderError::Shader { name: name.into(), cause };
        let variables = spirv::variables(spirv).map_err(misfit)?;
        Ok(Self {
            varyings: fit::inputs(&variables).map_err(misfit)?,
            resources: fit::resources(&variables).map_err(misfit)?,
            name: name.into(),
            spirv: spirv.into(),
            msl: None,
            dxil: None,
            variables: variables.into(),
        })
    }

    /// With the same shader for Metal: source whose entry point is `main0`, as SPIRV-Cross names it.
    #[must_use]
    pub fn with_msl(self, source: &str) -> Self {
        Self { msl: Some(source.into()), ..self }
    }

    /// With the same shader for Direct3D 12: a signed DXIL container, which goes to the driver unchecked.
    ///
    /// Direct3D links stages by register, so it must declare inputs 0 to 5, used or not, in order, as
    /// `TEXCOORD0` to `TEXCOORD5`; then 6 to 8, if and only if the SPIR-V declares any from 6 up; then 9
    /// and 10, if and only if it declares either; and only then `SV_Position` and `SV_IsFrontFace`. A
    /// binding's set is its register space.
    #[must_use]
    pub fn with_dxil(self, container: &[u8]) -> Self {
        Self { dxil: Some(container.into()), ..self }
    }

    pub(super) fn check_outputs(&self, desc: &PipelineDesc) -> Result<(), RenderError> {
        fit::outputs(&self.variables, desc)
            .map_err(|cause| RenderError::Shader { name: self.name.to_string(), cause })
    }

    pub(super) fn code(&self) -> Code<'_> {
        let Self { name, spirv, msl, dxil, resources, .. } = self;
        Code { name, spirv, msl: msl.as_deref(), dxil: dxil.as_deref(), resources: *resources }
    }
}

impl std::fmt::Debug for FragmentShader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("FragmentShader").field(&self.name).finish()
    }
}

pub(super) fn holds_integers(format: TextureFormat) -> bool {
    fit::texel(format).0 != Number::Float
}

#[test]
fn a_shader_has_only_the_forms_that_it_was_given() {
    let lit = super::shaders::LIT;
    let shader = FragmentShader::from_spirv("lit", lit.spirv).unwrap();
    assert_eq!(shader.code().dxil, None);
    let shader = shader.with_dxil(lit.dxil.unwrap());
    assert_eq!((shader.code().dxil, shader.code().msl), (lit.dxil, None));
}
