//! Whether a fragment shader fits throng's vertex shader, SDL's bindings and a pass's targets.

use std::collections::BTreeMap;

use sdl3::gpu::TextureFormat;

use super::FragmentShader;
use super::variable::Number::{Float, Int, Uint};
use super::variable::{Kind, Number, Place, Variable};
use crate::renderer::built_in::Varyings;
use crate::renderer::look::Scene;
use crate::renderer::sdl::Resources;
use crate::renderer::{Phase, PipelineDesc};
use crate::rig::shading::MaterialUniform;

/// By location, as in `shaders/include/varyings.glsl`.
const VARYINGS: [(&str, Kind); 11] = [
    ("v_position", Kind::Numbers(Float, 3)),
    ("v_normal", Kind::Numbers(Float, 3)),
    ("v_uv", Kind::Numbers(Float, 2)),
    ("v_color", Kind::Numbers(Float, 4)),
    ("v_tint", Kind::Numbers(Float, 4)),
    ("v_flags", Kind::Numbers(Uint, 1)),
    ("v_user_data", Kind::Numbers(Float, 4)),
    ("v_clip", Kind::Numbers(Float, 4)),
    ("v_previous_clip", Kind::Numbers(Float, 4)),
    ("v_tangent", Kind::Numbers(Float, 4)),
    ("v_second_uv", Kind::Numbers(Float, 2)),
];
/// Those from here on need the vertex shader's `HOST` variant.
const FIRST_HOST_VARYING: u32 = 6;
/// And from here on, `TANGENTS` too.
const FIRST_TANGENT_VARYING: u32 = 9;

const TEXTURE_SET: u32 = 2;
const UNIFORM_SET: u32 = 3;
const MAX_SAMPLERS: u32 = 16;
const MAX_STORAGE_BUFFERS: u32 = 8;
const MAX_UNIFORMS: u32 = 4;
const MAX_UNIFORM_BYTES: u32 = 4096;
const OWN_SAMPLERS: u32 = FragmentShader::FIRST_SAMPLER;

/// Checks the inputs, and says which vertex shader they need.
pub fn inputs(variables: &[Variable]) -> Result<Varyings, String> {
    let mut highest = None;
    for variable in variables {
        let Place::Input { location } = variable.place else { continue };
        match location.and_then(|at| VARYINGS.get(at as usize)) {
            Some(&(_, kind)) if kind == variable.kind && variable.array.is_none() => {}
            Some((name, kind)) => return Err(format!("{variable} must be {name}, a {kind}")),
            None => {
                let last = VARYINGS.len() - 1;
                return Err(format!("{variable} is not among the vertex shader's, 0 to {last}"));
            }
        }
        highest = highest.max(location);
    }
    Ok(match highest {
        Some(FIRST_TANGENT_VARYING..) => Varyings::HostAndTangents,
        Some(FIRST_HOST_VARYING..) => Varyings::Host,
        _ => Varyings::Usual,
    })
}

/// Checks the bindings, and counts them as SDL does: a slot that is skipped still counts.
pub fn resources(variables: &[Variable]) -> Result<Resources, String> {
    let (mut resources, mut buffers) = (Resources::default(), BTreeMap::new());
    for variable in variables {
        let (set, binding) = match variable.place {
            Place::Bound { set, binding } => (set, binding),
            Place::PushConstant => {
                return Err(format!("{variable} is a push constant; SDL has none"));
            }
            Place::Input { .. } | Place::Output { .. } => continue,
        };
        check_binding(variable, set, binding).map_err(|cause| format!("{variable} {cause}"))?;
        match variable.kind {
            Kind::Block { .. } => resources.uniforms = resources.uniforms.max(binding + 1),
            Kind::StorageBuffer { .. } => _ = buffers.insert(binding, variable),
            _ => resources.samplers = resources.samplers.max(binding + 1),
        }
    }
    if let Some((&first, &last)) = buffers.keys().next().zip(buffers.keys().last()) {
        resources.samplers = resources.samplers.max(OWN_SAMPLERS);
        if first != resources.samplers {
            let (variable, expected) = (buffers[&first], resources.samplers);
            return Err(format!("{variable} must follow the samplers, at binding {expected}"));
        }
        if last - first >= MAX_STORAGE_BUFFERS {
            let variable = buffers[&last];
            return Err(format!("{variable} is past SDL's {MAX_STORAGE_BUFFERS} storage buffers"));
        }
        resources.read_buffers = last - first + 1;
    }
    Ok(resources)
}

fn check_binding(variable: &Variable, set: u32, binding: u32) -> Result<(), String> {
    let own_set = if let Kind::Block { .. } = variable.kind { UNIFORM_SET } else { TEXTURE_SET };
    let (own_block, own_bytes) = match binding {
        0 => ("Scene", size_of::<Scene>() as u32),
        1 => ("Material", size_of::<MaterialUniform>() as u32),
        _ => ("", u32::MAX),
    };
    let is_shadow_slot = binding == OWN_SAMPLERS - 1;
    Err(match variable.kind {
        Kind::Numbers(..) | Kind::StorageTexture | Kind::Other => {
            "is not a sampler, a uniform block or a storage buffer".into()
        }
        _ if variable.array.is_some() => "cannot be bound: SDL has no arrays of bindings".into(),
        _ if set != own_set => format!("must be in set {own_set}"),
        Kind::Block { .. } if binding >= MAX_UNIFORMS => {
            format!("is past SDL's {MAX_UNIFORMS} uniform blocks")
        }
        Kind::Block { bytes } if bytes > own_bytes => format!(
            "has {bytes} bytes, but throng puts its {own_block} of {own_bytes} there; \
             the host's start at binding {}",
            FragmentShader::FIRST_UNIFORM
        ),
        Kind::Block { bytes } if bytes > MAX_UNIFORM_BYTES => {
            format!("has {bytes} bytes, past SDL's {MAX_UNIFORM_BYTES}")
        }
        Kind::StorageBuffer { writable: true } => "must be `readonly`".into(),
        Kind::Texture { .. } | Kind::Sampler if binding >= MAX_SAMPLERS => {
            format!("is past SDL's {MAX_SAMPLERS} samplers")
        }
        // HLSL does not say which textures are compared, so the shadow map may be declared plain.
        Kind::Texture { plain, shadow }
            if binding < OWN_SAMPLERS && (!plain || shadow && !is_shadow_slot) =>
        {
            let own = Kind::Texture { plain: true, shadow: is_shadow_slot };
            format!("is where throng binds a {own}; the host's start at binding {OWN_SAMPLERS}")
        }
        _ => return Ok(()),
    })
}

/// Checks that the outputs fill each colour target, and no others.
pub fn outputs(variables: &[Variable], desc: &PipelineDesc) -> Result<(), String> {
    let colors = &desc.targets.colors;
    let mut written = vec![None; colors.len()];
    for variable in variables {
        let Place::Output { location } = variable.place else { continue };
        let first = location.unwrap_or(0) as usize;
        let locations = first..first.saturating_add(variable.array.unwrap_or(1) as usize);
        let no_target =
            || format!("{variable} has no colour target: the pass has {}", colors.len());
        written.get_mut(locations).ok_or_else(no_target)?.fill(Some(variable));
    }
    // The depth phase masks colour out.
    if desc.phase == Phase::Depth {
        return Ok(());
    }
    for (index, (&format, variable)) in colors.iter().zip(written).enumerate() {
        let target = format!("colour target {index} ({format:?})");
        let variable = variable.ok_or_else(|| format!("nothing writes {target}"))?;
        let (number, channels) = texel(format);
        let needed = if desc.phase == Phase::Blended { (Float, 4) } else { (number, channels) };
        if needed.0 != number {
            return Err(format!("{target} holds integers, which cannot be blended"));
        }
        if !matches!(variable.kind, Kind::Numbers(n, count) if n == number && count >= needed.1) {
            let needed = Kind::Numbers(number, needed.1);
            return Err(format!("{variable} does not fill {target}, which takes {needed}"));
        }
    }
    Ok(())
}

/// What a shader writes to a colour target of this format, and how many of them.
pub fn texel(format: TextureFormat) -> (Number, u32) {
    use TextureFormat::*;
    match format {
        R8Uint | R16Uint | R32Uint => (Uint, 1),
        R8g8Uint | R16g16Uint | R32g32Uint => (Uint, 2),
        R8g8b8a8Uint | R16g16b16a16Uint | R32g32b32a32Uint => (Uint, 4),
        R8Int | R16Int | R32Int => (Int, 1),
        R8g8Int | R16g16Int | R32g32Int => (Int, 2),
        R8g8b8a8Int | R16g16b16a16Int | R32g32b32a32Int => (Int, 4),
        R8Unorm | R8Snorm | R16Unorm | R16Snorm | R16Float | R32Float => (Float, 1),
        R8g8Unorm | R8g8Snorm | R16g16Unorm | R16g16Snorm | R16g16Float | R32g32Float => (Float, 2),
        B5g6r5Unorm | R11g11b10Ufloat => (Float, 3),
        _ => (Float, 4),
    }
}
