//! A mesh with its material, and the material's values at a point on it.

use std::borrow::Cow;
use std::ops::{Add, Mul};

use glam::{Vec2, Vec3, Vec4};

use super::texture::{AlphaMap, Sampler};
use crate::cook::level::{Coloring, Variation};
use crate::rig::{AlphaMode, Material, Mesh, MeshId, Rig, TextureId, TextureMapping, Tinting};

/// About how much of a character's light is ambient, which is all that occlusion takes away.
const AMBIENT_SHARE: f32 = 0.3;

/// One mesh of the full rig or of a level in the making.
#[derive(Clone)]
pub(super) struct Submesh<'a> {
    /// The mesh that it stands for, if only one.
    pub source: Option<MeshId>,
    pub mesh: Cow<'a, Mesh>,
    /// Not yet one of the rig's, perhaps.
    pub material: Cow<'a, Material>,
    /// For each of the rig's textures.
    pub textures: &'a [Sampler<'a>],
    pub variation: Variation,
    /// Whether it was fitted, not simplified.
    pub is_proxy: bool,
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

impl<'a> Submesh<'a> {
    /// One of a rig's meshes, or one that stands for it.
    pub fn of(
        rig: &'a Rig,
        source: Option<MeshId>,
        mesh: &'a Mesh,
        textures: &'a [Sampler],
    ) -> Self {
        Self {
            source,
            mesh: Cow::Borrowed(mesh),
            material: Cow::Borrowed(rig.material_of(mesh)),
            textures,
            variation: Variation::of(rig, source, mesh),
            is_proxy: false,
        }
    }

    /// The same but for its mesh.
    pub fn with_mesh(&self, mesh: Cow<'a, Mesh>) -> Self {
        Self { mesh, material: self.material.clone(), variation: self.variation.clone(), ..*self }
    }

    /// The [`albedo`](Self::albedo), and each named colour's weight in it.
    #[inline]
    pub fn colors(&self, point: &SurfacePoint) -> (Vec4, Vec4) {
        let albedo = self.albedo(point);
        let weights = match &self.variation.coloring {
            Coloring::None => Vec4::ZERO,
            Coloring::Whole(color) => Vec4::AXES[color.index()] * albedo.truncate().max_element(),
            Coloring::Weights(weights) => point.interpolate(weights),
        };
        (albedo, weights)
    }

    /// The linear base colour, with how much tint it takes in place of alpha.
    #[inline]
    pub fn albedo(&self, point: &SurfacePoint) -> Vec4 {
        let vertex = self.vertex_color(point);
        let texel = self.texel(self.material.base_color_texture, point, true);
        (self.material.base_color * vertex * texel * self.occlusion(point)).with_w(
            match self.material.tinting {
                Tinting::All => 1.0,
                Tinting::None => 0.0,
                Tinting::Mask(mask) => self.texel(Some(mask), point, false).x,
                Tinting::VertexAlpha => vertex.w,
            },
        )
    }

    /// What is left of the light.
    #[inline]
    fn occlusion(&self, point: &SurfacePoint) -> f32 {
        let Material { occlusion_texture, occlusion_mapping, occlusion_strength, .. } =
            &*self.material;
        let open = self.mapped_texel(*occlusion_texture, occlusion_mapping, point, false).x;
        1.0 - (1.0 - open) * occlusion_strength.clamp(0.0, 1.0) * AMBIENT_SHARE
    }

    /// A unit `normal`, tilted by the normal texture. The tangent is that of the triangle, whose `edges`
    /// run from its first corner.
    pub fn tilted(&self, normal: Vec3, edges: [Vec3; 2], point: &SurfacePoint) -> Vec3 {
        let Material { normal_texture, normal_mapping, normal_scale, .. } = &*self.material;
        let uvs = self.mesh.uvs_for(normal_mapping);
        let [a, b, c] = point.corners.map(|at| uvs.get(at as usize).copied().unwrap_or_default());
        let [ab, ac] = [b - a, c - a].map(|edge| normal_mapping.transform.transform_vector2(edge));
        let winding = ab.perp_dot(ac).signum();
        let right = (edges[0] * ac.y - edges[1] * ab.y).reject_from_normalized(normal);
        let right = right.normalize_or_zero() * winding;
        let tilt = self.mapped_texel(*normal_texture, normal_mapping, point, false) * 2.0 - 1.0;
        let across = right * tilt.x - normal.cross(right) * (winding * tilt.y);
        normal * tilt.z.max(0.01) + across * *normal_scale
    }

    pub fn opacity(&self, point: &SurfacePoint) -> f32 {
        let factors = point.corners.map(|corner| self.alpha_factor(corner));
        let texel = self.texel(self.material.base_color_texture, point, false);
        Vec3::from(factors).dot(point.barycentrics.into()) * texel.w
    }

    /// The opacity at a vertex, but for the texture.
    #[inline]
    pub fn alpha_factor(&self, vertex: u32) -> f32 {
        let is_tint = self.material.tinting == Tinting::VertexAlpha;
        let color = self.mesh.colors.get(vertex as usize).filter(|_| !is_tint);
        self.material.base_color.w * color.map_or(1.0, |color| color.w)
    }

    #[inline]
    pub fn emission(&self, point: &SurfacePoint) -> Vec3 {
        let Material { emissive, emissive_texture, emissive_mapping, .. } = &*self.material;
        *emissive * self.mapped_texel(*emissive_texture, emissive_mapping, point, true).truncate()
    }

    /// The opacity below which it has holes, if it can have any.
    pub fn cutoff(&self) -> Option<f32> {
        let cutoff = match self.material.alpha {
            AlphaMode::Opaque => return None,
            AlphaMode::Mask(cutoff) => cutoff,
            AlphaMode::Blend => 0.05,
        };
        let least_texel = self.alpha_map().map_or(1.0, |map| f32::from(map.min) / 255.0);
        let mut factors = (0..self.mesh.positions.len() as u32).map(|at| self.alpha_factor(at));
        factors.any(|factor| factor * least_texel < cutoff).then_some(cutoff)
    }

    #[inline]
    pub fn alpha_map(&self) -> Option<&'a AlphaMap> {
        self.material.base_color_texture.map(|id| self.textures[id.index()].alpha_map())
    }

    #[inline]
    fn vertex_color(&self, point: &SurfacePoint) -> Vec4 {
        if self.mesh.colors.is_empty() { Vec4::ONE } else { point.interpolate(&self.mesh.colors) }
    }

    #[inline]
    fn texel(&self, texture: Option<TextureId>, point: &SurfacePoint, is_srgb: bool) -> Vec4 {
        self.mapped_texel(texture, &TextureMapping::default(), point, is_srgb)
    }

    #[inline]
    fn mapped_texel(
        &self,
        texture: Option<TextureId>,
        mapping: &TextureMapping,
        point: &SurfacePoint,
        is_srgb: bool,
    ) -> Vec4 {
        let Some(id) = texture else { return Vec4::ONE };
        let uvs = self.mesh.uvs_for(mapping);
        let uv = if uvs.is_empty() { Vec2::ZERO } else { point.interpolate(uvs) };
        self.textures[id.index()].sample(mapping.transform.transform_point2(uv), is_srgb)
    }
}

pub(super) fn triangles(submeshes: &[Submesh]) -> usize {
    submeshes.iter().map(|submesh| submesh.mesh.triangle_count()).sum()
}

/// An untextured material, coloured by its vertices, that is the mean of some weighted samples.
pub(super) fn mean_material<'a>(
    samples: impl Iterator<Item = (&'a Submesh<'a>, SurfacePoint, f32)>,
) -> Material {
    let (mut factors, mut emissive, mut total) = (Vec3::ZERO, Vec3::ZERO, f32::MIN_POSITIVE);
    let mut unlit = 0.0;
    for (submesh, point, weight) in samples {
        let material = &submesh.material;
        let mapping = &material.metallic_roughness_mapping;
        let texel =
            submesh.mapped_texel(material.metallic_roughness_texture, mapping, &point, false);
        let (metallic, roughness) = (material.metallic * texel.z, material.roughness * texel.y);
        factors += Vec3::new(metallic, roughness, submesh.opacity(&point)) * weight;
        emissive += submesh.emission(&point) * weight;
        unlit += f32::from(material.unlit) * weight;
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
        unlit: unlit > total / 2.0,
        ..Material::default()
    }
}
