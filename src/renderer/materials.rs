//! A rig's materials and textures, on the GPU.

use std::collections::HashMap;
use std::rc::Rc;

use glam::Vec4;

use super::appearance::{Retexture, retextures};
use super::sdl::{Gpu, RenderPass, Sampler, Texture};
use super::shaders::shader_struct;
use super::upload::Upload;
use super::{RenderError, ShadowMap};
use crate::rig::{self, AlphaMode, Rig, Tinting, Wrap};

/// How much of the fragment shader a material needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

    pub fn has_textures_of(&self, other: &Self) -> bool {
        (self.textures.iter().zip(&other.textures))
            .all(|(a, b)| Rc::ptr_eq(&a.0, &b.0) && Rc::ptr_eq(&a.1, &b.1))
    }

    pub fn bind_textures(&self, pass: RenderPass) {
        pass.textures(0, self.textures.each_ref().map(|(texture, sampler)| sampler.with(texture)));
    }
}

/// Samplers, and the textures that stand in for missing ones: one set for all of a renderer's rigs.
pub(super) struct SamplerCache {
    white: Rc<Texture>,
    no_shadow: Texture,
    shadow_samplers: [Sampler; 2],
    samplers: HashMap<([Wrap; 2], bool), Rc<Sampler>>,
}

impl SamplerCache {
    const SHADOW_SLOT: u32 = 5;

    pub fn new(upload: &mut Upload) -> Result<Self, RenderError> {
        let gpu = upload.gpu;
        Ok(Self {
            white: add_texture(upload, [1, 1], &[255; 4], false)?,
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

    /// One for each of the rig's materials, then for each of its [`retextures`].
    pub fn materials<'a>(
        &mut self,
        upload: &mut Upload<'a>,
        rig: &'a Rig,
    ) -> Result<Vec<GpuMaterial>, RenderError> {
        const IS_SRGB: [bool; 5] = [true, false, false, true, false];
        let mirrors_itself = rig.mirrors_joints();
        let mut uploaded = HashMap::new();
        let mut materials = Vec::new();
        let retextured = |Retexture { material, texture, .. }| rig::Material {
            base_color_texture: Some(texture),
            ..rig.materials()[material.index()].clone()
        };
        let retextured = Vec::from_iter(retextures(rig).into_iter().map(retextured));
        for material in rig.materials().iter().chain(&retextured) {
            let plain = (self.white.clone(), self.sampler(upload.gpu, [Wrap::Repeat; 2], false)?);
            let mut textures = std::array::from_fn(|_| plain.clone());
            for ((place, id), srgb) in textures.iter_mut().zip(material.textures()).zip(IS_SRGB) {
                let Some(id) = id else { continue };
                let source = &rig.textures()[id.index()];
                let texture = match uploaded.get(&(id, srgb)) {
                    Some(texture) => Rc::clone(texture),
                    None => {
                        add_texture(upload, [source.width, source.height], &source.pixels, srgb)?
                    }
                };
                uploaded.insert((id, srgb), texture.clone());
                *place = (texture, self.sampler(upload.gpu, source.wrap, source.nearest)?);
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
        gpu: &Gpu,
        wrap: [Wrap; 2],
        nearest: bool,
    ) -> Result<Rc<Sampler>, RenderError> {
        if let Some(sampler) = self.samplers.get(&(wrap, nearest)) {
            return Ok(sampler.clone());
        }
        let sampler = Rc::new(Sampler::color(gpu, wrap, nearest)?);
        self.samplers.insert((wrap, nearest), sampler.clone());
        Ok(sampler)
    }
}

fn add_texture<'a>(
    upload: &mut Upload<'a>,
    size: [u32; 2],
    pixels: &'a [u8],
    srgb: bool,
) -> Result<Rc<Texture>, RenderError> {
    const MAX_SIDE: usize = 16_384;
    RenderError::within("pixels along a texture's side", size[0].max(size[1]) as usize, MAX_SIDE)?;
    let texture = Rc::new(Texture::color(upload.gpu, size, srgb)?);
    upload.write_texture(&texture, pixels);
    Ok(texture)
}

fn surface(material: &rig::Material) -> Surface {
    match (material.alpha, material.textures()) {
        (AlphaMode::Mask(_), _) => Surface::Masked,
        (_, [None, None, None, None, None]) => Surface::Plain,
        (_, [_, None, None, None, None]) => Surface::Textured,
        _ => Surface::Mapped,
    }
}

pub(super) fn uniform(material: &rig::Material) -> Material {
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
