//! A mesh with its material, and the material's values at a point on it.

use std::borrow::Cow;
use std::ops::{Add, Mul};
use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4};

use crate::rig::{AlphaMode, Material, Mesh, MeshId, Texture, TextureId, Tinting, Wrap};

/// One mesh of the full rig or of a level in the making.
#[derive(Clone)]
pub(super) struct Submesh<'a> {
    /// The mesh that it stands for, if only one.
    pub source: Option<MeshId>,
    pub mesh: Cow<'a, Mesh>,
    /// Not yet one of the rig's, perhaps.
    pub material: Cow<'a, Material>,
    pub textures: &'a [Texture],
}

/// A point on one of a mesh's triangles.
#[derive(Clone, Copy)]
pub(super) struct SurfacePoint {
    pub corners: [u32; 3],
    pub barycentrics: [f32; 3],
}

impl SurfacePoint {
    #[inline]
    pub fn interpolate<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(&self, values: &[T]) -> T {
        let part =
            |corner: usize| values[self.corners[corner] as usize] * self.barycentrics[corner];
        part(0) + part(1) + part(2)
    }

    pub fn nearest_corner(&self) -> usize {
        self.corners[Vec3::from(self.barycentrics).max_position()] as usize
    }
}

impl Submesh<'_> {
    /// The linear base colour, with how much tint it takes in place of alpha.
    #[inline]
    pub fn albedo(&self, point: &SurfacePoint) -> Vec4 {
        let vertex = self.vertex_color(point);
        let texel = self.texel(self.material.base_color_texture, point, true);
        (self.material.base_color * vertex * texel).with_w(match self.material.tinting {
            Tinting::All => 1.0,
            Tinting::None => 0.0,
            Tinting::Mask(mask) => self.texel(Some(mask), point, false).x,
            Tinting::VertexAlpha => vertex.w,
        })
    }

    pub fn opacity(&self, point: &SurfacePoint) -> f32 {
        let is_tint = self.material.tinting == Tinting::VertexAlpha;
        self.material.base_color.w
            * self.texel(self.material.base_color_texture, point, false).w
            * if is_tint { 1.0 } else { self.vertex_color(point).w }
    }

    pub fn emission(&self, point: &SurfacePoint) -> Vec3 {
        self.material.emissive * self.texel(self.material.emissive_texture, point, true).truncate()
    }

    /// The opacity below which it has holes, if it can have any.
    pub fn cutoff(&self) -> Option<f32> {
        match self.material.alpha {
            AlphaMode::Opaque => None,
            AlphaMode::Mask(cutoff) => Some(cutoff),
            AlphaMode::Blend => Some(0.05),
        }
    }

    fn vertex_color(&self, point: &SurfacePoint) -> Vec4 {
        if self.mesh.colors.is_empty() { Vec4::ONE } else { point.interpolate(&self.mesh.colors) }
    }

    /// The nearest texel: over many samples, as good as a filter.
    #[inline]
    fn texel(&self, texture: Option<TextureId>, point: &SurfacePoint, is_srgb: bool) -> Vec4 {
        let Some(texture) = texture.map(|id| &self.textures[id.index()]) else { return Vec4::ONE };
        let uv =
            if self.mesh.uvs.is_empty() { Vec2::ZERO } else { point.interpolate(&self.mesh.uvs) };
        let x = wrap(uv.x, texture.width, texture.wrap[0]);
        let y = wrap(uv.y, texture.height, texture.wrap[1]);
        let bytes = &texture.pixels[(y * texture.width as usize + x) * 4..][..4];
        Vec4::from_array(std::array::from_fn(|channel| match bytes[channel] {
            byte if is_srgb && channel < 3 => FROM_SRGB[usize::from(byte)],
            byte => f32::from(byte) / 255.0,
        }))
    }
}

/// An untextured material, coloured by its vertices, that is the mean of some weighted samples.
pub(super) fn mean_material<'a>(
    samples: impl Iterator<Item = (&'a Submesh<'a>, SurfacePoint, f32)>,
) -> Material {
    let (mut factors, mut emissive, mut total) = (Vec3::ZERO, Vec3::ZERO, f32::MIN_POSITIVE);
    for (submesh, point, weight) in samples {
        let material = &submesh.material;
        let texel = submesh.texel(material.metallic_roughness_texture, &point, false);
        let (metallic, roughness) = (material.metallic * texel.z, material.roughness * texel.y);
        factors += Vec3::new(metallic, roughness, submesh.opacity(&point)) * weight;
        emissive += submesh.emission(&point) * weight;
        total += weight;
    }
    // Rounded, so that meshes that were alike still share a material and a draw.
    let [metallic, roughness, opacity] = ((factors / total).max(Vec3::ZERO).min(Vec3::ONE) * 256.0)
        .round()
        .to_array()
        .map(|x| x / 256.0);
    Material {
        name: "level of detail".into(),
        base_color: Vec4::ONE.with_w(opacity),
        metallic,
        roughness,
        emissive: (emissive / total * 1024.0).round().max(Vec3::ZERO).min(Vec3::MAX) / 1024.0,
        tinting: Tinting::VertexAlpha,
        ..Material::default()
    }
}

fn wrap(coordinate: f32, size: u32, mode: Wrap) -> usize {
    let size = i64::from(size);
    let texel = ((coordinate * size as f32) as i64).saturating_sub(i64::from(coordinate < 0.0));
    (match mode {
        _ if (0..size).contains(&texel) => texel,
        Wrap::Repeat => texel.rem_euclid(size),
        Wrap::Mirror => texel.rem_euclid(2 * size).min((!texel).rem_euclid(2 * size)),
        Wrap::Clamp => texel.clamp(0, size - 1),
    }) as usize
}

static FROM_SRGB: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    })
});
