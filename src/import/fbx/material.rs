//! Materials of any shading model, as metallic-roughness ones.

use glam::{Affine2, Affine3A, Vec2, Vec3};
use ufbx::MaterialMap;

use super::textures::picture;
use super::{Reader, affine, color_or, transparency, value_or};
use crate::import::coordinates::{Coordinates, Mapping};
use crate::import::opacity;
use crate::rig::{AlphaMode, Material, MaterialId, RigError, TextureMapping};

/// Stands in for a missing picture, where the colour that it replaces is darker than [`BLACK`].
const GREY: Vec3 = Vec3::splat(0.5);
const BLACK: f32 = 0.05;

/// A material, and what it needs of its meshes.
#[derive(Clone)]
pub(super) struct FbxMaterial {
    pub material: MaterialId,
    pub textured: bool,
    pub has_normal_texture: bool,
    pub coordinates: Coordinates<String>,
}

impl Reader<'_, '_> {
    pub fn material(&mut self, source: &ufbx::Material) -> Result<FbxMaterial, RigError> {
        if let Some(imported) = self.materials.get(&source.element.element_id) {
            return Ok(imported.clone());
        }
        let (pbr, fbx) = (&source.pbr, &source.fbx);
        let mut material = factors(source);
        let place = format!("material {:?}", material.name);
        let base = picture(&pbr.base_color).or(picture(&fbx.diffuse_color));
        // In FBX a texture replaces its colour, which exporters leave at anything.
        if self.base_color(source, &mut material, base)? {
            material.base_color = Vec3::ONE.extend(material.base_color.w);
        } else if base.is_some() && material.base_color.truncate().max_element() < BLACK {
            material.base_color = GREY.extend(material.base_color.w);
        }
        let normal = picture(&pbr.normal_map).or(picture(&fbx.bump));
        if let Some(normal) = normal {
            material.normal_texture = self.normal_texture(&material.name, normal)?;
        }
        let emissive = picture(&pbr.emission_color);
        if let Some(emissive) = emissive {
            material.emissive_texture = self.texture(&material.name, emissive)?;
            let strength = value_or(&pbr.emission_factor, 1.0);
            material.emissive = Vec3::splat(material.emissive_texture.map_or(0.0, |_| strength));
        }
        if source.features.pbr.enabled && pbr.transmission_factor.texture.is_none() {
            let share = value_or(&pbr.transmission_factor, 0.0).clamp(0.0, 1.0);
            let share = share * opacity::clarity(&material);
            opacity::let_through(&mut material, share);
        }
        not_drawn(source).for_each(|what| self.import.ignore(&place, what));

        let opacity = transparency::map(source);
        let first = base.or(opacity).or(normal).or(emissive);
        let mut coordinates = Coordinates { first: first.map(mapping), second_set: None };
        let mut claim = |picture: Option<&ufbx::Texture>| {
            picture.map_or(Some(TextureMapping::default()), |own| coordinates.claim(mapping(own)))
        };
        let normal = claim(material.normal_texture.and(normal));
        let emissive = claim(material.emissive_texture.and(emissive));
        if normal.and(emissive).is_none()
            || opacity.is_some_and(|own| !coordinates.claim_first(&mapping(own)))
        {
            let message = "a map takes the base colour's coordinates in place of its own";
            self.import.warn("texture-mapping-differs", &place, message);
        }
        material.normal_mapping = normal.unwrap_or_default();
        material.emissive_mapping = emissive.unwrap_or_default();

        let imported = FbxMaterial {
            textured: base.is_some(),
            has_normal_texture: material.normal_texture.is_some(),
            coordinates,
            material: self.import.builder.add_material(material),
        };
        self.materials.insert(source.element.element_id, imported.clone());
        Ok(imported)
    }
}

/// Each map that a material has in vain.
fn not_drawn(source: &ufbx::Material) -> impl Iterator<Item = &'static str> {
    let (pbr, fbx) = (&source.pbr, &source.fbx);
    let maps = [
        ("its specular map", vec![&pbr.specular_color, &pbr.specular_factor]),
        ("its roughness map", vec![&pbr.roughness, &pbr.glossiness]),
        ("its metalness map", vec![&pbr.metalness]),
        ("its reflection map", vec![&fbx.reflection_color]),
        ("its occlusion map", vec![&pbr.ambient_occlusion, &fbx.ambient_color]),
        ("its displacement map", vec![&pbr.displacement_map, &fbx.displacement]),
        (
            "its transmission map",
            Vec::from_iter(source.features.pbr.enabled.then_some(&pbr.transmission_factor)),
        ),
    ];
    let has_picture = |maps: &[&MaterialMap]| maps.iter().any(|map| picture(map).is_some());
    let layers = pbr.base_color.texture.as_ref().map_or(0, |own| own.layers.len());
    let is_on = |map: &MaterialMap| value_or(map, 0.0) > 0.0;
    let others = [
        ("all but the first layer of its colour", layers > 1),
        ("its coat", is_on(&pbr.coat_factor)),
        ("its sheen", is_on(&pbr.sheen_factor)),
        ("its subsurface scattering", is_on(&pbr.subsurface_factor)),
    ];
    let maps = maps.map(|(what, maps)| (what, has_picture(&maps)));
    maps.into_iter().chain(others).filter_map(|(what, is_asked)| is_asked.then_some(what))
}

/// All of a material but its textures.
fn factors(source: &ufbx::Material) -> Material {
    let (pbr, plain) = (&source.pbr, Material::default());
    let unless_textured = |map: &MaterialMap, default: f32| match map.texture {
        Some(_) => default,
        None => value_or(map, default).clamp(0.0, 1.0),
    };
    let opacity = transparency::factor(source);
    let color = color_or(&pbr.base_color, Vec3::ONE) * value_or(&pbr.base_factor, 1.0);
    Material {
        name: source.element.name.to_string(),
        base_color: color.extend(opacity),
        alpha: if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
        double_sided: source.features.double_sided.enabled,
        metallic: unless_textured(&pbr.metalness, plain.metallic),
        roughness: unless_textured(&pbr.roughness, plain.roughness),
        emissive: color_or(&pbr.emission_color, Vec3::ZERO) * value_or(&pbr.emission_factor, 1.0),
        ..plain
    }
}

/// Its UV set's name, and its transform with V down.
fn mapping(picture: &ufbx::Texture) -> Mapping<String> {
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    let Affine3A { matrix3, translation } = affine(&picture.texture_to_uv);
    let [u, v, offset] = [matrix3.x_axis, matrix3.y_axis, translation].map(|axis| axis.truncate());
    let transform = flip * Affine2::from_cols(u, v, offset) * flip;
    Mapping { set: picture.uv_set.to_string(), transform }
}
