//! Materials and their textures, read when a mesh first uses them.

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::buffers::read_uri;
use super::json::{self, TextureUse, item};
use super::{Reader, name_or};
use crate::import::coordinates::{Coordinates, Mapping};
use crate::import::{opacity, shortened};
use crate::rig::{
    AlphaMode, Material, MaterialId, RigError, RigFault, TextureId, TextureMapping, Wrap,
};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// A material, and what it needs of its meshes.
#[derive(Clone, Copy)]
pub(super) struct GltfMaterial {
    pub material: MaterialId,
    pub coordinates: Coordinates<usize>,
    pub has_normal_texture: bool,
}

/// An image and its sampling. Files often list one combination many times.
pub(super) type TextureKey = (usize, [Wrap; 2], bool);

fn mapping_of(texture: &TextureUse) -> Mapping<usize> {
    let json::TextureTransform { offset, rotation, scale, tex_coord } =
        texture.extensions.transform;
    let scale = scale.map_or(Vec2::ONE, Vec2::from);
    Mapping {
        set: tex_coord.unwrap_or(texture.tex_coord),
        transform: Affine2::from_scale_angle_translation(scale, -rotation, offset.into()),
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
        let (place, mut coordinates) =
            (format!("material {:?}", material.name), Coordinates::default());
        let own = &mut material;
        for (texture, slot, mapping) in [
            (base_color, &mut own.base_color_texture, &mut TextureMapping::default()),
            (&source.emissive_texture, &mut own.emissive_texture, &mut own.emissive_mapping),
            (&source.normal_texture, &mut own.normal_texture, &mut own.normal_mapping),
            (
                metallic_roughness,
                &mut own.metallic_roughness_texture,
                &mut own.metallic_roughness_mapping,
            ),
            (&source.occlusion_texture, &mut own.occlusion_texture, &mut own.occlusion_mapping),
        ] {
            let Some(texture) = texture else { continue };
            if let Some(claimed) = coordinates.claim(mapping_of(texture)) {
                let loaded = self.texture(texture.index);
                *slot = self.import.forgive_texture(&own.name, loaded)?.flatten();
                *mapping = slot.map(|_| claimed).unwrap_or_default();
            } else {
                let message = "a texture with a third set of coordinates is left out";
                self.import.warn("texture-mapping-differs", &place, message);
            }
        }
        // These factors are usually 1, meant to scale a texture. Alone they give white glow or metal.
        if source.emissive_texture.is_some() && material.emissive_texture.is_none() {
            material.emissive = Vec3::ZERO;
        }
        if metallic_roughness.is_some() && material.metallic_roughness_texture.is_none() {
            material.metallic = 0.0;
        }
        self.transmit(&mut material, &source.extensions.transmission, &mut coordinates)?;
        not_drawn(&source.extensions).for_each(|what| self.import.ignore(&place, what));

        let has_normal_texture = material.normal_texture.is_some();
        let material = self.import.builder.add_material(material);
        let imported = GltfMaterial { material, coordinates, has_normal_texture };
        self.materials.insert(index, imported);
        Ok(imported)
    }

    /// Turns transmission into alpha.
    fn transmit(
        &mut self,
        material: &mut Material,
        transmission: &json::Transmission,
        coordinates: &mut Coordinates<usize>,
    ) -> Result<(), RigError> {
        let share = transmission.transmission_factor.clamp(0.0, 1.0) * opacity::clarity(material);
        let mut map = None;
        if let Some(texture) = transmission.transmission_texture.as_ref().filter(|_| share > 0.0) {
            if coordinates.claim_first(&mapping_of(texture)) {
                let loaded = self.texture(texture.index);
                map = self.import.forgive_texture(&material.name, loaded)?.flatten();
            } else {
                let message = "a transmission texture with coordinates of its own is left out";
                let place = format_args!("material {:?}", material.name);
                self.import.warn("texture-mapping-differs", place, message);
            }
        }
        let Some(map) = map else {
            opacity::let_through(material, share);
            return Ok(());
        };
        let textures = &self.import.builder.textures;
        let color = material.base_color_texture.map(|id| textures[id.index()].clone());
        let (map, is_opaque) = (textures[map.index()].clone(), material.alpha == AlphaMode::Opaque);
        self.import.reserve_texture(color.as_ref().unwrap_or(&map).size())?;
        let merged = self.import.with_alpha_from(color, &map, |[.., own], [clear, ..]| {
            let own = if is_opaque { 255.0 } else { f32::from(own) };
            (own * (1.0 - share * f32::from(clear) / 255.0)).round() as u8
        })?;
        material.base_color_texture = Some(self.import.builder.add_texture(merged));
        material.base_color.w = if is_opaque { 1.0 } else { material.base_color.w };
        material.alpha = AlphaMode::Blend;
        Ok(())
    }

    /// `None` for one whose fault has been reported already.
    fn texture(&mut self, index: usize) -> Result<Option<TextureId>, RigError> {
        let document = self.data.document;
        let json::Texture { source, sampler, extensions } =
            item(&document.textures, "texture", index)?;
        let sources =
            [extensions.webp.source, *source, extensions.basis.source, extensions.dds.source];
        let Some(image) = sources.into_iter().flatten().next() else {
            let why = format!("texture {index} has no PNG, JPEG, WebP, KTX2 or DDS picture");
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

/// What a material's extensions ask for, in vain.
fn not_drawn(extensions: &json::MaterialExtensions) -> impl Iterator<Item = String> {
    // Exporters write these at a strength of zero, or with nothing in them.
    const STRENGTHS: [&str; 6] = [
        "clearcoatFactor",
        "iridescenceFactor",
        "anisotropyStrength",
        "thicknessFactor",
        "diffuseTransmissionFactor",
        "dispersion",
    ];
    let is_off = |value: &serde_json::Value| {
        value.as_object().is_none_or(|fields| fields.is_empty())
            || STRENGTHS.iter().any(|&key| value[key].as_f64() == Some(0.0))
    };
    let others = extensions.others.iter().filter(move |(_, value)| !is_off(value));
    let older = extensions.specular_glossiness.iter();
    let glossiness = older.filter(|older| older.specular_glossiness_texture.is_some());
    let others = others.map(|(name, _)| format!("{:?}", shortened(name)));
    others.chain(glossiness.map(|_| "its specular-glossiness texture".into()))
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
        occlusion_strength: source
            .occlusion_texture
            .as_ref()
            .and_then(|t| t.strength)
            .unwrap_or(1.0),
        unlit: extensions.unlit.is_some(),
        ..Material::default()
    })
}
