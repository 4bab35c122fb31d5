//! A rig's materials and textures, on the GPU.

use std::collections::HashMap;
use std::rc::Rc;

use glam::Vec4;

use super::sdl::{OwnCommands, RenderPass, Sampler, Texture, Transfer};
use super::shaders::shader_struct;
use super::{RenderError, ShadowMap};
use crate::rig::{self, AlphaMode, Rig, Tinting, Wrap};

/// How much of the fragment shader a material needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Surface {
    Plain,
    /// A base colour texture.
    Textured,
    /// Other textures too.
    Mapped,
    /// Holes, whose `discard` costs the early depth test.
    Masked,
}

shader_struct!(Material {
    base_color: Vec4,
    emissive: Vec4,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    alpha_cutoff: f32,
    tint: f32,
    tint_by_vertex_alpha: u32,
    blended: u32,
} padded by 1);

pub(super) struct GpuMaterial {
    pub uniform: Material,
    pub surface: Surface,
    pub double_sided: bool,
    textures: [(Rc<Texture>, Rc<Sampler>); 5],
}

impl GpuMaterial {
    pub fn is_blended(&self) -> bool {
        self.uniform.blended != 0
    }

    pub fn bind_textures(&self, pass: RenderPass) {
        pass.textures(0, self.textures.each_ref().map(|(texture, sampler)| sampler.with(texture)));
    }
}

/// Samplers, and the textures that stand in for missing ones: one set for all of a renderer's rigs.
pub(super) struct Workshop {
    white: Rc<Texture>,
    no_shadow: Texture,
    shadow_samplers: [Sampler; 2],
    samplers: HashMap<([Wrap; 2], bool), Rc<Sampler>>,
}

impl Workshop {
    const SHADOW_SLOT: u32 = 5;

    pub fn new(commands: &OwnCommands) -> Result<Self, RenderError> {
        let gpu = commands.gpu;
        Ok(Self {
            white: upload(commands, &rig::Texture::new(1, 1, vec![255; 4]), false)?,
            no_shadow: Texture::depth(gpu)?,
            shadow_samplers: [Sampler::shadow(gpu, false)?, Sampler::shadow(gpu, true)?],
            samplers: HashMap::new(),
        })
    }

    pub fn bind_shadow_map(&self, pass: RenderPass, map: Option<&ShadowMap>) {
        let sampled = match map {
            Some(map) => self.shadow_samplers[usize::from(map.reversed)].with_host(&map.texture),
            None => self.shadow_samplers[0].with(&self.no_shadow),
        };
        pass.textures(Self::SHADOW_SLOT, [sampled]);
    }

    /// One for each of the rig's materials.
    pub fn materials(
        &mut self,
        commands: &OwnCommands,
        rig: &Rig,
    ) -> Result<Vec<GpuMaterial>, RenderError> {
        const IS_SRGB: [bool; 5] = [true, false, false, true, false];
        let mirrors_itself = rig.mirrors_joints();
        let mut uploaded = HashMap::new();
        let mut materials = Vec::new();
        for material in rig.materials() {
            let plain = (self.white.clone(), self.sampler(commands, [Wrap::Repeat; 2], false)?);
            let mut textures = std::array::from_fn(|_| plain.clone());
            for ((place, id), srgb) in textures.iter_mut().zip(material.textures()).zip(IS_SRGB) {
                let Some(id) = id else { continue };
                let source = &rig.textures()[id.index()];
                let texture = match uploaded.get(&(id, srgb)) {
                    Some(texture) => Rc::clone(texture),
                    None => upload(commands, source, srgb)?,
                };
                uploaded.insert((id, srgb), texture.clone());
                *place = (texture, self.sampler(commands, source.wrap, source.nearest)?);
            }
            materials.push(GpuMaterial {
                uniform: uniform(material),
                surface: surface(material),
                // A mirrored joint turns its triangles' backs outwards.
                double_sided: material.double_sided || mirrors_itself,
                textures,
            });
        }
        Ok(materials)
    }

    fn sampler(
        &mut self,
        commands: &OwnCommands,
        wrap: [Wrap; 2],
        nearest: bool,
    ) -> Result<Rc<Sampler>, RenderError> {
        if let Some(sampler) = self.samplers.get(&(wrap, nearest)) {
            return Ok(sampler.clone());
        }
        let sampler = Rc::new(Sampler::color(commands.gpu, wrap, nearest)?);
        self.samplers.insert((wrap, nearest), sampler.clone());
        Ok(sampler)
    }
}

fn upload(
    commands: &OwnCommands,
    source: &rig::Texture,
    srgb: bool,
) -> Result<Rc<Texture>, RenderError> {
    const MAX_SIDE: usize = 16_384;
    RenderError::within(
        "pixels along a texture's side",
        source.width.max(source.height) as usize,
        MAX_SIDE,
    )?;
    let texture = Texture::color(commands.gpu, [source.width, source.height], srgb)?;
    let transfer = Transfer::holding(commands.gpu, &source.pixels)?;
    commands.copy(|pass| pass.upload_texture(&transfer, &texture))?;
    commands.make_mipmaps(&texture);
    Ok(Rc::new(texture))
}

fn surface(material: &rig::Material) -> Surface {
    match (material.alpha, material.textures()) {
        (AlphaMode::Mask(_), _) => Surface::Masked,
        (_, [None, None, None, None, None]) => Surface::Plain,
        (_, [_, None, None, None, None]) => Surface::Textured,
        _ => Surface::Mapped,
    }
}

fn uniform(material: &rig::Material) -> Material {
    Material {
        base_color: material.base_color,
        emissive: material.emissive.extend(0.0),
        metallic: material.metallic.clamp(0.0, 1.0),
        roughness: material.roughness.clamp(0.0, 1.0),
        normal_scale: material.normal_texture.map_or(0.0, |_| material.normal_scale),
        alpha_cutoff: if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 },
        tint: f32::from(material.tinting != Tinting::None),
        tint_by_vertex_alpha: (material.tinting == Tinting::VertexAlpha).into(),
        blended: (material.alpha == AlphaMode::Blend).into(),
        ..Material::default()
    }
}
