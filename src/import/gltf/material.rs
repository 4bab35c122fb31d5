//! Materials and their textures, read when a mesh first uses them.

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::buffers::read_uri;
use super::json::{self, TextureUse, item};
use super::{Reader, name_or};
use crate::rig::{AlphaMode, Material, MaterialId, RigError, RigFault, TextureId, Wrap};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// A material, and what it needs of its meshes.
#[derive(Clone, Copy)]
pub(super) struct GltfMaterial {
    pub material: MaterialId,
    pub mapping: Mapping,
}

/// Where texture coordinates come from. A mesh has one set, so all of a material's textures share it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mapping {
    pub set: usize,
    pub transform: Affine2,
}

/// An image and its sampling. Files often list one combination many times.
pub(super) type TextureKey = (usize, [Wrap; 2], bool);

impl Mapping {
    fn of(texture: &TextureUse) -> Self {
        let json::TextureTransform { offset, rotation, scale, tex_coord } =
            texture.extensions.transform;
        let scale = scale.map_or(Vec2::ONE, Vec2::from);
        Self {
            set: tex_coord.unwrap_or(texture.tex_coord),
            transform: Affine2::from_scale_angle_translation(scale, -rotation, offset.into()),
        }
    }
}

impl Reader<'_, '_> {
    pub fn material(&mut self, index: usize) -> Result<GltfMaterial, RigError> {
        if let Some(&imported) = self.materials.get(&index) {
            return Ok(imported);
        }
        let source = item(&self.data.document.materials, "material", index)?;
        let mut material = factors(source, name_or(&source.name, "material", index))?;
        let pbr = &source.pbr_metallic_roughness;
        let (base_color, metallic_roughness) = match &source.extensions.specular_glossiness {
            Some(older) => (&older.diffuse_texture, &None),
            None => (&pbr.base_color_texture, &pbr.metallic_roughness_texture),
        };
        let mut shared = None;
        for (texture, slot) in [
            (base_color, &mut material.base_color_texture),
            (&source.emissive_texture, &mut material.emissive_texture),
            (&source.normal_texture, &mut material.normal_texture),
            (metallic_roughness, &mut material.metallic_roughness_texture),
        ] {
            let Some(texture) = texture else { continue };
            if *shared.get_or_insert(Mapping::of(texture)) == Mapping::of(texture) {
                let loaded = self.texture(texture.index);
                *slot = self.import.forgive_texture(&material.name, loaded)?.flatten();
            } else {
                let message = "a texture with other coordinates than the first is left out";
                let place = format_args!("material {:?}", material.name);
                self.import.warn("texture-mapping-differs", place, message);
            }
        }
        // These factors are usually 1, meant to scale a texture. Alone they give white glow or metal.
        if source.emissive_texture.is_some() && material.emissive_texture.is_none() {
            material.emissive = Vec3::ZERO;
        }
        if metallic_roughness.is_some() && material.metallic_roughness_texture.is_none() {
            material.metallic = 0.0;
        }
        let material = self.import.builder.add_material(material);
        let imported = GltfMaterial { material, mapping: shared.unwrap_or_default() };
        self.materials.insert(index, imported);
        Ok(imported)
    }

    /// `None` for one whose fault has been reported already.
    fn texture(&mut self, index: usize) -> Result<Option<TextureId>, RigError> {
        let document = self.data.document;
        let json::Texture { source, sampler, extensions } =
            item(&document.textures, "texture", index)?;
        let Some(image) = extensions.webp.source.or(*source).or(extensions.basis.source) else {
            let why = format!("texture {index} has no PNG, JPEG or WebP picture");
            return Err(RigError::new("", RigFault::Unsupported(why)));
        };
        let sampler =
            sampler.map(|index| item(&document.samplers, "sampler", index)).transpose()?;
        let wrap = sampler.map_or([None; 2], |s| [s.wrap_s, s.wrap_t]).map(|code| match code {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let nearest = sampler.is_some_and(|sampler| sampler.mag_filter == Some(NEAREST));
        if let Some(&known) = self.textures.get(&(image, wrap, nearest)) {
            return Ok(known);
        }
        self.textures.insert((image, wrap, nearest), None);

        let decoded = match item(&document.images, "image", image)? {
            json::Image { buffer_view: Some(view), .. } => {
                self.import.decode_texture(self.data.view(*view)?.0)
            }
            json::Image { uri: Some(uri), .. } => {
                read_uri(self.import, uri).and_then(|bytes| self.import.decode_texture(&bytes))
            }
            _ => Err(RigError::invalid("", "it has no data")),
        };
        let mut texture = decoded.map_err(|error| error.inside(format_args!("image {image}")))?;
        (texture.wrap, texture.nearest) = (wrap, nearest);
        let id = Some(self.import.builder.add_texture(texture));
        self.textures.insert((image, wrap, nearest), id);
        Ok(id)
    }
}

/// All of a material but its textures.
fn factors(source: &json::Material, name: String) -> Result<Material, RigError> {
    let (pbr, extensions) = (&source.pbr_metallic_roughness, &source.extensions);
    let alpha = match source.alpha_mode.as_deref().unwrap_or("OPAQUE") {
        "OPAQUE" => AlphaMode::Opaque,
        "MASK" => AlphaMode::Mask(source.alpha_cutoff.unwrap_or(0.5)),
        "BLEND" => AlphaMode::Blend,
        other => {
            let cause = format_args!("{other:?} is not an alpha mode");
            return Err(RigError::invalid(format_args!("material {name:?}"), cause));
        }
    };
    let matt = Material::default().roughness;
    let (base_color, metallic, roughness) = match &extensions.specular_glossiness {
        Some(older) if older.specular_glossiness_texture.is_some() => {
            (older.diffuse_factor, 0.0, matt)
        }
        Some(older) => (older.diffuse_factor, 0.0, 1.0 - older.glossiness_factor.unwrap_or(1.0)),
        None if extensions.unlit.is_some() => (pbr.base_color_factor, 0.0, 1.0),
        None => (
            pbr.base_color_factor,
            pbr.metallic_factor.unwrap_or(1.0),
            pbr.roughness_factor.unwrap_or(1.0),
        ),
    };
    Ok(Material {
        name,
        base_color: base_color.map_or(Vec4::ONE, Vec4::from),
        alpha,
        double_sided: source.double_sided,
        metallic: metallic.clamp(0.0, 1.0),
        roughness: roughness.clamp(0.0, 1.0),
        normal_scale: source.normal_texture.as_ref().and_then(|t| t.scale).unwrap_or(1.0),
        emissive: Vec3::from(source.emissive_factor)
            * extensions.emissive.emissive_strength.unwrap_or(1.0),
        ..Material::default()
    })
}
