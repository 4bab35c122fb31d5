//! Resource counts and struct layouts, read from SPIR-V.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};
use shaderc::ShaderKind;
use spirv_reflect::ShaderModule;
use spirv_reflect::types::{ReflectBlockVariable, ReflectDescriptorType};

/// What SDL must be told about a shader. It does not check, and wrong counts fail silently.
#[derive(Debug, Default)]
pub struct Resources {
    pub samplers: u32,
    pub read_textures: u32,
    pub read_buffers: u32,
    pub write_textures: u32,
    pub write_buffers: u32,
    pub uniforms: u32,
}

/// The descriptor sets that SDL gives a stage.
pub struct Sets {
    pub read: u32,
    pub write: Option<u32>,
    pub uniform: u32,
}

impl Sets {
    pub fn of(stage: ShaderKind) -> Self {
        match stage {
            ShaderKind::Vertex => Self { read: 0, write: None, uniform: 1 },
            ShaderKind::Fragment => Self { read: 2, write: None, uniform: 3 },
            _ => Self { read: 0, write: Some(1), uniform: 2 },
        }
    }
}

/// For each struct, its members' offsets and, as `SIZE`, its length.
pub type Layouts = BTreeMap<String, BTreeMap<String, u32>>;

/// Counts a module's resources, checks that each is in the set that SDL wants, and notes its structs.
pub fn inspect(spirv: &[u32], stage: ShaderKind, layouts: &mut Layouts) -> Result<Resources> {
    let module = ShaderModule::load_u32_data(spirv).map_err(|error| anyhow!(error))?;
    let sets = Sets::of(stage);
    let mut resources = Resources::default();
    for binding in module.enumerate_descriptor_bindings(None).map_err(|error| anyhow!(error))? {
        use ReflectDescriptorType::*;
        let count = match (binding.descriptor_type, binding.set) {
            (CombinedImageSampler, set) if set == sets.read => &mut resources.samplers,
            (SampledImage, set) if set == sets.read => &mut resources.read_textures,
            (StorageImage, set) if Some(set) == sets.write => &mut resources.write_textures,
            (StorageBuffer, set) if set == sets.read => &mut resources.read_buffers,
            (StorageBuffer, set) if Some(set) == sets.write => &mut resources.write_buffers,
            (UniformBuffer, set) if set == sets.uniform => &mut resources.uniforms,
            (kind, set) => bail!("{}: SDL has no {kind:?} in set {set}", binding.name),
        };
        *count = (binding.binding + 1).max(*count);
        note_structs(&binding.block, binding.descriptor_type == UniformBuffer, layouts);
    }
    // Within a set, samplers come first, then textures, then buffers.
    let Resources { samplers, read_textures, read_buffers, write_textures, write_buffers, .. } =
        &mut resources;
    *read_textures = read_textures.saturating_sub(*samplers);
    *read_buffers = read_buffers.saturating_sub(*samplers + *read_textures);
    *write_buffers = write_buffers.saturating_sub(*write_textures);
    Ok(resources)
}

/// The inputs that a module declares, without the built-in ones.
pub fn input_names(spirv: &[u32]) -> Result<Vec<String>> {
    let module = ShaderModule::load_u32_data(spirv).map_err(|error| anyhow!(error))?;
    let inputs = module.enumerate_input_variables(None).map_err(|error| anyhow!(error))?;
    Ok(inputs.into_iter().map(|input| input.name).filter(|name| !name.starts_with("gl_")).collect())
}

fn note_structs(block: &ReflectBlockVariable, is_struct: bool, layouts: &mut Layouts) {
    let Some((last, kind)) = block.members.last().zip(block.type_description.as_ref()) else {
        return;
    };
    if is_struct {
        let stride = kind.traits.array.stride;
        let size = if stride > 0 { stride } else { last.offset + last.size };
        let offsets = block.members.iter().map(|member| (member.name.clone(), member.offset));
        layouts.insert(kind.type_name.clone(), offsets.chain([("SIZE".into(), size)]).collect());
    }
    block.members.iter().for_each(|member| note_structs(member, true, layouts));
}
