//! Materials, and the textures that they use, as PNG.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{Affine2, Vec3, Vec4};
use gltf::json::image::MimeType;
use gltf::json::material::{
    self, AlphaCutoff, EmissiveFactor, NormalTexture, OcclusionTexture, PbrBaseColorFactor,
    PbrMetallicRoughness, StrengthFactor,
};
use gltf::json::texture::{Info, MagFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index, extensions};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use serde_json::{Map, Value, json};

use super::Writer;
use crate::rig::{
    AlphaMode, Material, RigError, Texture, TextureId, TextureMapping, Tinting, Wrap,
};

type Textures = BTreeMap<TextureId, Index<json::Texture>>;

impl Writer<'_> {
    pub fn materials(&mut self) -> Result<(), RigError> {
        let rig = self.rig;
        let mut textures = Textures::new();
        for material in &rig.materials()[..rig.source_materials] {
            let untinted = Material { tinting: Tinting::All, ..material.clone() };
            for id in untinted.textures().into_iter().flatten() {
                if let Entry::Vacant(slot) = textures.entry(id) {
                    slot.insert(self.texture(&rig.textures()[id.index()].decoded())?);
                }
            }
            let material = self.material(material, &textures);
            self.root.push(material);
        }
        Ok(())
    }

    fn material(&mut self, material: &Material, textures: &Textures) -> json::Material {
        let mut info = |id: Option<TextureId>, mapping: TextureMapping| {
            let index = textures[&id?];
            let extensions = self
                .transform(mapping.transform)
                .map(|others| extensions::texture::Info { others });
            Some(Info { index, tex_coord: mapping.second_uvs.into(), extensions, extras: None })
        };
        let base_color_texture = info(material.base_color_texture, TextureMapping::default());
        let metallic_roughness_texture =
            info(material.metallic_roughness_texture, material.metallic_roughness_mapping);
        let emissive_texture = info(material.emissive_texture, material.emissive_mapping);
        let normal_texture = info(material.normal_texture, material.normal_mapping).map(|info| {
            let Info { index, tex_coord, extensions, extras } = info;
            let extensions =
                extensions.map(|own| extensions::material::NormalTexture { others: own.others });
            NormalTexture { index, tex_coord, scale: material.normal_scale, extensions, extras }
        });
        let occlusion_texture =
            info(material.occlusion_texture, material.occlusion_mapping).map(|info| {
                let Info { index, tex_coord, extensions, extras } = info;
                let extensions = extensions
                    .map(|own| extensions::material::OcclusionTexture { others: own.others });
                let strength = StrengthFactor(material.occlusion_strength.clamp(0.0, 1.0));
                OcclusionTexture { index, tex_coord, strength, extensions, extras }
            });

        let (alpha_mode, alpha_cutoff) = match material.alpha {
            AlphaMode::Opaque => (material::AlphaMode::Opaque, None),
            AlphaMode::Mask(cutoff) => {
                (material::AlphaMode::Mask, Some(AlphaCutoff(cutoff.max(0.0))))
            }
            AlphaMode::Blend => (material::AlphaMode::Blend, None),
        };
        let strength = material.emissive.max_element().max(1.0);
        let bright = (strength > 1.0).then(|| json!({"emissiveStrength": strength}));
        let used = [
            ("KHR_materials_emissive_strength", bright),
            ("KHR_materials_unlit", material.unlit.then(|| json!({}))),
        ];
        let others = self.extensions(used);
        json::Material {
            name: Some(material.name.clone()),
            alpha_mode: Valid(alpha_mode),
            alpha_cutoff,
            double_sided: material.double_sided,
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(
                    material.base_color.clamp(Vec4::ZERO, Vec4::ONE).into(),
                ),
                base_color_texture,
                metallic_factor: StrengthFactor(material.metallic.clamp(0.0, 1.0)),
                roughness_factor: StrengthFactor(material.roughness.clamp(0.0, 1.0)),
                metallic_roughness_texture,
                ..PbrMetallicRoughness::default()
            },
            normal_texture,
            occlusion_texture,
            emissive_factor: EmissiveFactor((material.emissive.max(Vec3::ZERO) / strength).into()),
            emissive_texture,
            extensions: others.map(|others| extensions::material::Material { others }),
            ..json::Material::default()
        }
    }

    /// glTF's transform has no shear, which two that were combined may have.
    fn transform(&mut self, transform: Affine2) -> Option<Map<String, Value>> {
        let (scale, angle, offset) = transform.to_scale_angle_translation();
        let value =
            json!({"offset": offset.to_array(), "rotation": -angle, "scale": scale.to_array()});
        self.extensions([(
            "KHR_texture_transform",
            (transform != Affine2::IDENTITY).then_some(value),
        )])
    }

    /// An object's extensions, if any has a value. Declares those.
    fn extensions<const N: usize>(
        &mut self,
        all: [(&str, Option<Value>); N],
    ) -> Option<Map<String, Value>> {
        let own =
            Map::from_iter(all.into_iter().filter_map(|(name, value)| Some((name.into(), value?))));
        let used = &mut self.root.extensions_used;
        used.extend(own.keys().cloned());
        used.sort();
        used.dedup();
        (!own.is_empty()).then_some(own)
    }

    fn texture(&mut self, texture: &Texture) -> Result<Index<json::Texture>, RigError> {
        let mut png = Vec::new();
        PngEncoder::new(&mut png)
            .write_image(&texture.pixels, texture.width, texture.height, ExtendedColorType::Rgba8)
            .map_err(|error| RigError::invalid("textures", error))?;
        let image = json::Image {
            buffer_view: Some(self.view(&png, None)),
            mime_type: Some(MimeType("image/png".into())),
            name: None,
            uri: None,
            extensions: None,
            extras: None,
        };
        let [wrap_s, wrap_t] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => Valid(WrappingMode::Repeat),
            Wrap::Mirror => Valid(WrappingMode::MirroredRepeat),
            Wrap::Clamp => Valid(WrappingMode::ClampToEdge),
        });
        let mag_filter = texture.nearest.then_some(Valid(MagFilter::Nearest));
        let sampler =
            Some(self.root.push(Sampler { wrap_s, wrap_t, mag_filter, ..Sampler::default() }));
        let source = self.root.push(image);
        Ok(self.root.push(json::Texture {
            sampler,
            source,
            name: None,
            extensions: None,
            extras: None,
        }))
    }
}
