//! Materials of any shading model, as metallic-roughness ones, and the search for their textures.

use glam::{Affine3A, Vec3};
use ufbx::{MaterialMap, WrapMode};

use super::mesh::vec4;
use super::{Reader, affine};
use crate::import::files::Bytes;
use crate::rig::{AlphaMode, Material, MaterialId, RigError, Texture, TextureId, Wrap};

/// A material, and what it needs of its meshes.
#[derive(Clone)]
pub(super) struct FbxMaterial {
    pub material: MaterialId,
    pub textured: bool,
    pub uv_set: String,
    pub uv_transform: Affine3A,
}

/// The files of a picture and of its opacity, and its wrapping.
pub(super) type TextureKey = (u32, Option<u32>, [Wrap; 2]);

impl Reader<'_, '_> {
    pub fn material(&mut self, source: &ufbx::Material) -> Result<FbxMaterial, RigError> {
        if let Some(imported) = self.materials.get(&source.element.element_id) {
            return Ok(imported.clone());
        }
        let (pbr, fbx) = (&source.pbr, &source.fbx);
        let mut material = factors(source);
        let base = picture(&pbr.base_color).or(picture(&fbx.diffuse_color));
        let opacity = [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor];
        let opacity = opacity.into_iter().find_map(picture);
        let (normal, emissive) = (picture(&pbr.normal_map), picture(&pbr.emission_color));
        for (picture, opacity, slot) in [
            (base, opacity, &mut material.base_color_texture),
            (normal, None, &mut material.normal_texture),
            (emissive, None, &mut material.emissive_texture),
        ] {
            if let Some(picture) = picture {
                *slot = self.texture(&material.name, picture, opacity)?;
            }
        }

        // In FBX a texture replaces its colour, which exporters leave at anything.
        if let Some(texture) = material.base_color_texture {
            material.base_color = Vec3::ONE.extend(material.base_color.w);
            let mut pixels = self.import.builder.textures[texture.index()].pixels.chunks_exact(4);
            if opacity.is_some() && pixels.any(|pixel| pixel[3] < u8::MAX) {
                (material.alpha, material.base_color.w) = (AlphaMode::Mask(0.5), 1.0);
            }
        }
        if emissive.is_some() {
            let strength = value_or(&pbr.emission_factor, 1.0);
            material.emissive = Vec3::splat(material.emissive_texture.map_or(0.0, |_| strength));
        }
        let mapped = base.or(normal).or(emissive);
        let imported = FbxMaterial {
            textured: base.is_some(),
            uv_set: mapped.map_or_else(String::new, |texture| texture.uv_set.to_string()),
            uv_transform: mapped.map_or(Affine3A::IDENTITY, |t| affine(&t.texture_to_uv)),
            material: self.import.builder.add_material(material),
        };
        self.materials.insert(source.element.element_id, imported.clone());
        Ok(imported)
    }

    fn texture(
        &mut self,
        material: &str,
        picture: &ufbx::Texture,
        opacity: Option<&ufbx::Texture>,
    ) -> Result<Option<TextureId>, RigError> {
        let wrap = [picture.wrap_u, picture.wrap_v]
            .map(|mode| if mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        let opacity = opacity.filter(|opacity| opacity.file_index != picture.file_index);
        let key = (picture.file_index, opacity.map(|opacity| opacity.file_index), wrap);
        if let Some(&known) = self.textures.get(&key) {
            return Ok(Some(known));
        }
        let Some(mut texture) = self.decode(material, picture)? else { return Ok(None) };
        if let Some(opacity) = opacity.map(|o| self.decode(material, o)).transpose()?.flatten() {
            copy_into_alpha(&opacity, &mut texture);
        }
        texture.wrap = wrap;
        let id = self.import.builder.add_texture(texture);
        self.textures.insert(key, id);
        Ok(Some(id))
    }

    fn decode(
        &mut self,
        material: &str,
        picture: &ufbx::Texture,
    ) -> Result<Option<Texture>, RigError> {
        let shared = self.scene.texture_files.get(picture.file_index as usize);
        let embedded = [Some(&picture.content), shared.map(|file| &file.content)];
        let decoded = match embedded.into_iter().flatten().find(|content| !content.is_empty()) {
            Some(content) => self.import.decode_texture(content),
            None => self.find(picture).and_then(|bytes| self.import.decode_texture(&bytes)),
        };
        self.import.forgive_texture(material, decoded)
    }

    /// Paths in FBX files are those of the artist's machine. Tries them, then the places where the
    /// file usually ends up.
    fn find(&mut self, picture: &ufbx::Texture) -> Result<Bytes, RigError> {
        let stored = [&picture.relative_filename, &picture.absolute_filename];
        let stored = stored.into_iter().filter(|path| !path.is_empty());
        let mut paths: Vec<String> = stored.map(|path| path.replace('\\', "/")).collect();
        let first = paths.first().cloned().unwrap_or_default();
        let name = first.rsplit('/').next().unwrap_or_default();
        let tails = first.rmatch_indices('/').take(3).map(|(at, _)| first[at + 1..].to_owned());
        paths.extend(tails.collect::<Vec<_>>().into_iter().rev());
        let model = &self.import.builder.name;
        paths.extend([format!("{model}.fbm/{name}"), format!("textures/{name}")]);
        let found = paths.iter().find_map(|path| self.import.read_beside(path).ok());
        // A stale absolute path is a missing file; a path that climbs out may be there.
        found.map_or_else(
            || self.import.read_beside(if first.starts_with("../") { &first } else { name }),
            Ok,
        )
    }
}

/// The first file behind a map, through any layers and shader nodes.
fn picture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    let texture = map.texture.as_ref()?;
    texture.file_textures.iter().map(|file| &**file).find(|file| file.has_file)
}

fn value_or(map: &MaterialMap, default: f32) -> f32 {
    Some(map.value_vec4.x as f32).filter(|v| map.has_value && v.is_finite()).unwrap_or(default)
}

fn color_or(map: &MaterialMap, default: Vec3) -> Vec3 {
    Some(vec4(map.value_vec4).truncate())
        .filter(|c| map.has_value && c.is_finite())
        .unwrap_or(default)
}

/// All of a material but its textures.
fn factors(source: &ufbx::Material) -> Material {
    let (pbr, plain) = (&source.pbr, Material::default());
    let unless_textured = |map: &MaterialMap, default: f32| match map.texture {
        Some(_) => default,
        None => value_or(map, default).clamp(0.0, 1.0),
    };
    // Programs disagree on what the transparency properties mean, but not on `Opacity`. Zero is an
    // exporter's slip.
    let opacity = source.element.props.find_prop("Opacity").map(|prop| prop.value_vec4.x as f32);
    let opacity = Some(value_or(&pbr.opacity, opacity.unwrap_or(1.0)));
    let opacity = opacity.filter(|&opacity| 0.0 < opacity && opacity < 1.0);
    let color = color_or(&pbr.base_color, Vec3::ONE) * value_or(&pbr.base_factor, 1.0);
    Material {
        name: source.element.name.to_string(),
        base_color: color.extend(opacity.unwrap_or(1.0)),
        alpha: if opacity.is_some() { AlphaMode::Blend } else { AlphaMode::Opaque },
        double_sided: source.features.double_sided.enabled,
        metallic: unless_textured(&pbr.metalness, plain.metallic),
        roughness: unless_textured(&pbr.roughness, plain.roughness),
        emissive: color_or(&pbr.emission_color, Vec3::ZERO) * value_or(&pbr.emission_factor, 1.0),
        ..plain
    }
}

/// An opacity map is its alpha channel or, if it has none, its grey.
fn copy_into_alpha(opacity: &Texture, color: &mut Texture) {
    let has_alpha = opacity.pixels.chunks_exact(4).any(|pixel| pixel[3] < u8::MAX);
    let channel = if has_alpha { 3 } else { 0 };
    let (width, height) = (color.width as usize, color.height as usize);
    for (index, pixel) in color.pixels.chunks_exact_mut(4).enumerate() {
        let x = index % width * opacity.width as usize / width;
        let y = index / width * opacity.height as usize / height;
        pixel[3] = opacity.pixels[(y * opacity.width as usize + x) * 4 + channel];
    }
}
