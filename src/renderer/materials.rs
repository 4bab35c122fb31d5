//! A rig's materials and textures, on the GPU.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use sdl3::gpu::TextureFormat;

use super::sdl::{Gpu, RenderPass, Sampler, Sampling, Texture};
use super::shaders::shader_layout;
use super::upload::Upload;
use super::{RenderError, ShadowMap};
use crate::rig::mipmaps::Role;
use crate::rig::shading::{MaterialUniform, Surface, solid_core, surface, uniform};
use crate::rig::{self, Rig, Wrap};

shader_layout!(MaterialUniform as Material {
    base_color, emissive, metallic, roughness, normal_scale, alpha_cutoff, tint,
    tint_by_vertex_alpha, blended, unlit, mappings, occlusion_strength,
});

pub(super) struct GpuMaterial {
    pub uniform: MaterialUniform,
    pub surface: Surface,
    pub double_sided: bool,
    textures: [(Rc<Texture>, Rc<Sampler>); 5],
    /// Of a blended material whose texture may be solid in places: one with holes everywhere else.
    core: Option<Box<Self>>,
}

impl GpuMaterial {
    pub fn is_blended(&self) -> bool {
        self.uniform.blended != 0
    }

    /// What goes into the depth buffer.
    pub fn solid_part(&self) -> Option<&Self> {
        if self.is_blended() { self.core.as_deref() } else { Some(self) }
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
    samplers: HashMap<Sampling, Rc<Sampler>>,
}

impl SamplerCache {
    const SHADOW_SLOT: u32 = 5;

    pub fn new(upload: &mut Upload) -> Result<Self, RenderError> {
        let gpu = upload.gpu;
        let white = Rc::new(Texture::color(gpu, [1, 1], 1, TextureFormat::R8g8b8a8Unorm)?);
        upload.write_texture(&white, 0, Cow::Borrowed(&[255; 4]));
        Ok(Self {
            white,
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

    /// One for each of [`Rig::drawn_materials`].
    pub fn materials<'a>(
        &mut self,
        upload: &mut Upload<'a>,
        rig: &'a Rig,
    ) -> Result<Vec<GpuMaterial>, RenderError> {
        const PLAIN: Sampling =
            Sampling { wrap: [Wrap::Repeat; 2], nearest: false, trilinear: true };
        let mirrors_itself = rig.mirrors_joints();
        let mut uploaded = HashMap::new();
        let mut materials = Vec::new();
        for material in &rig.drawn_materials() {
            let plain = (self.white.clone(), self.sampler(upload.gpu, PLAIN)?);
            let mut textures = std::array::from_fn(|_| plain.clone());
            for (place, key) in textures.iter_mut().zip(material.images()) {
                let Some(key) = key else { continue };
                let (levels, is_srgb) = (rig.image(key), key.role.is_srgb());
                let texture = match uploaded.entry(key) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(free) => {
                        let has_bc7 = upload.gpu.can_sample(format(true, is_srgb));
                        free.insert(add_texture(upload, &levels, is_srgb, has_bc7)?)
                    }
                };
                // Each of a cutout's levels keeps its coverage, but a mix of two would not.
                let trilinear = !matches!(key.role, Role::Cutout(_));
                let rig::Texture { wrap, nearest, .. } = *levels[0];
                let sampler = self.sampler(upload.gpu, Sampling { wrap, nearest, trilinear })?;
                *place = (Rc::clone(texture), sampler);
            }
            // A mirrored joint turns its triangles' backs outwards.
            let double_sided = material.double_sided || mirrors_itself;
            let uniform = uniform(material);
            let core = solid_core(material).map(|uniform| {
                let (surface, textures) = (Surface::Masked, textures.clone());
                Box::new(GpuMaterial { uniform, surface, double_sided, textures, core: None })
            });
            let surface = surface(material);
            materials.push(GpuMaterial { uniform, surface, double_sided, textures, core });
        }
        Ok(materials)
    }

    fn sampler(&mut self, gpu: &Gpu, sampling: Sampling) -> Result<Rc<Sampler>, RenderError> {
        Ok(match self.samplers.entry(sampling) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(free) => free.insert(Sampler::color(gpu, sampling)?.into()).clone(),
        })
    }
}

fn add_texture<'a>(
    upload: &mut Upload<'a>,
    levels: &[&'a rig::Texture],
    is_srgb: bool,
    has_bc7: bool,
) -> Result<Rc<Texture>, RenderError> {
    const MAX_SIDE: usize = 16_384;
    let (size, is_bc7) = (levels[0].size(), has_bc7 && levels[0].is_compressed());
    RenderError::within("pixels along a texture's side", size[0].max(size[1]) as usize, MAX_SIDE)?;
    let format = format(is_bc7, is_srgb);
    let texture = Rc::new(Texture::color(upload.gpu, size, levels.len() as u32, format)?);
    for (number, level) in (0..).zip(levels) {
        let bytes = match level.is_compressed() && !is_bc7 {
            true => Cow::Owned(level.decoded().into_owned().pixels),
            false => Cow::Borrowed(level.bytes()),
        };
        upload.write_texture(&texture, number, bytes);
    }
    Ok(texture)
}

fn format(is_bc7: bool, is_srgb: bool) -> TextureFormat {
    match (is_bc7, is_srgb) {
        (true, true) => TextureFormat::Bc7RgbaUnormSrgb,
        (true, false) => TextureFormat::Bc7RgbaUnorm,
        (false, true) => TextureFormat::R8g8b8a8UnormSrgb,
        (false, false) => TextureFormat::R8g8b8a8Unorm,
    }
}

#[test]
fn a_device_without_bc7_gets_every_level_decoded() {
    let mut builder = crate::RigBuilder::mannequin();
    builder.options_mut().levels_of_detail = false;
    let texture = builder.add_texture(rig::Texture::new(260, 4, vec![200; 260 * 16]));
    builder.materials[0].base_color_texture = Some(texture);
    let rig = builder.build().unwrap().compress_textures_over(0);
    let levels = rig.image(rig.materials[0].images()[0].unwrap());

    let headless = super::Headless::with_validation().unwrap();
    let gpu = Gpu::new(headless.device());
    for (has_bc7, bytes) in
        [(true, [65 * 16, 33 * 16, 17 * 16]), (false, [260 * 16, 130 * 8, 65 * 4])]
    {
        let mut upload = Upload::new(&gpu);
        let texture = add_texture(&mut upload, &levels, true, has_bc7).unwrap();
        upload.submit().unwrap();
        assert_eq!([0, 1, 2].map(|level| texture.level(level).1), bytes);
    }
}
