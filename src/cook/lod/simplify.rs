//! Levels that simplify each mesh by itself, so that any can still be hidden.

use std::borrow::Cow;

use glam::{Mat3A, Vec2, Vec3, Vec4};
use meshopt::{SimplifyOptions, SimplifyVertex};

use super::posed::{adapter, smooth_normals};
use super::poses::{Pose, direction, golden, invert};
use super::surface::{Submesh, SurfacePoint, mean_material};
use crate::rig::{Aabb, AlphaMode, Influences, Mesh, MorphDelta, MorphTarget};

/// What the simplifier weighs besides position. A weight of one makes a unit of difference across a
/// triangle as bad as moving it by its own size.
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Attributes {
    color: [f32; 4],
    normal: Vec3,
    uv: Vec2,
    /// Differs between vertices that joints or morphs move differently.
    motion: Vec3,
}

const COLOR_WEIGHT: f32 = 0.4;
const NORMAL_WEIGHT: f32 = 0.1;
const UV_WEIGHT: f32 = 3.0;
const MOTION_WEIGHT: f32 = 0.1;
/// Keeps the simplifier's squares finite.
const UV_LIMIT: Vec2 = Vec2::splat(1e6);
/// A vertex is on a rim if the mean of its faces' normals is shorter than this.
const RIM: f32 = 0.6;

/// Simplifies a submesh until its surface has moved by about `error` in `pose`. Nothing may be
/// left.
pub(super) fn simplify<'a>(submesh: &Submesh<'a>, pose: &Pose, error: f32) -> Submesh<'a> {
    let mut mesh = welded(&submesh.mesh);
    let Some((mut positions, to_bind)) = posed(&mesh, pose, error) else { return submesh.clone() };
    let start = positions.clone();
    let mut attributes = attributes(&mesh);
    let is_textured = submesh.material.textures().iter().any(Option::is_some);
    let has_uvs = (is_textured || submesh.variation.is_retextured) && !mesh.uvs.is_empty();
    let weight = |present: bool, weight: f32| if present { weight } else { 0.0 };
    let weights = Attributes {
        color: [weight(!mesh.colors.is_empty(), COLOR_WEIGHT); 4],
        normal: Vec3::splat(weight(!mesh.normals.is_empty(), NORMAL_WEIGHT)),
        uv: Vec2::splat(weight(has_uvs, UV_WEIGHT)),
        motion: Vec3::splat(MOTION_WEIGHT),
    };
    let flags = flags(&mesh, &positions, has_uvs);
    let count = meshopt::simplify_with_update(
        &mut mesh.indices,
        bytemuck::cast_slice_mut(&mut positions),
        bytemuck::cast_slice_mut(&mut attributes),
        bytemuck::cast_slice(&[weights]),
        size_of::<Attributes>(),
        Some(&flags),
        0,
        1.0,
        SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive | SimplifyOptions::Prune,
        None,
    );
    mesh.indices.truncate(count);

    for (vertex, new) in attributes.iter().enumerate() {
        let moved = to_bind[vertex] * (positions[vertex] - start[vertex]);
        if !moved.is_finite() || !bytemuck::cast::<_, [f32; 12]>(*new).iter().all(|x| x.is_finite())
        {
            continue;
        }
        mesh.positions[vertex] += moved;
        if let Some(color) = mesh.colors.get_mut(vertex) {
            *color = Vec4::from(new.color).clamp(Vec4::ZERO, Vec4::ONE);
        }
        if let Some(normal) = mesh.normals.get_mut(vertex) {
            *normal = new.normal.normalize_or(*normal);
        }
        if let Some(uv) = mesh.uvs.get_mut(vertex) {
            *uv = new.uv;
        }
    }
    submesh.with_mesh(Cow::Owned(compacted(&mesh, &mesh.indices)))
}

/// Moves a submesh's surface outwards, by a distance in model space.
pub(super) fn inflate(submesh: &mut Submesh, pose: &Pose, distance: f32) {
    let Some((positions, to_bind)) = posed(&submesh.mesh, pose, distance.abs()) else { return };
    let mesh = submesh.mesh.to_mut();
    let normals = smooth_normals(&positions, &mesh.indices);
    for ((position, normal), to_bind) in mesh.positions.iter_mut().zip(normals).zip(to_bind) {
        *position += to_bind * normal * distance.signum();
    }
}

/// Moves an opaque submesh's base colour into its vertices. Others need their textures' alpha, and
/// one that has several textures to choose from needs its texture coordinates.
pub(super) fn untextured<'a>(submesh: &Submesh<'a>) -> Submesh<'a> {
    if submesh.material.alpha != AlphaMode::Opaque || submesh.variation.is_retextured {
        return submesh.clone();
    }
    let mut mesh = welded(&submesh.mesh);
    let size = Aabb::around(mesh.positions.iter().copied()).size().max_element();
    let size = size.max(f32::MIN_POSITIVE);
    let whole = &submesh.with_mesh(Cow::Borrowed(&mesh));
    let samples = mesh.indices.as_chunks::<3>().0.iter().flat_map(|&corners| {
        let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize] / size);
        let area = (b - a).cross(c - a).length().clamp(1e-12, 4.0);
        let near = |corner| std::array::from_fn(|other| if other == corner { 0.7 } else { 0.15 });
        (0..3)
            .map(move |corner| (whole, SurfacePoint { corners, barycentrics: near(corner) }, area))
    });
    let mut sums = vec![(Vec4::ZERO, f32::MIN_POSITIVE); mesh.positions.len()];
    for (_, point, area) in samples.clone() {
        let (albedo, total) = &mut sums[point.nearest_corner()];
        (*albedo, *total) = (*albedo + whole.albedo(&point) * area, *total + area);
    }
    let mut material = mean_material(samples);
    (material.base_color, material.double_sided) = (Vec4::ONE, submesh.material.double_sided);

    let mean = |(albedo, total): (Vec4, f32)| (albedo / total).max(Vec4::ZERO).min(Vec4::ONE);
    mesh.colors = sums.into_iter().map(mean).collect();
    (mesh.uvs, mesh.second_uvs, mesh.tangents) = Default::default();
    Submesh { material: Cow::Owned(material), ..submesh.with_mesh(Cow::Owned(mesh)) }
}

/// A mesh's vertices in a pose, measured in `unit`s, and the matrices that take a move there back
/// to the bind pose. `None` if the pose flattens the mesh or overflows.
fn posed(mesh: &Mesh, pose: &Pose, unit: f32) -> Option<(Vec<Vec3>, Vec<Mat3A>)> {
    let vertex = |(&position, influences): (&Vec3, &Influences)| {
        let matrix = influences.blend(&pose.palette);
        let position = matrix.transform_point3(position) / unit;
        let to_bind = invert(matrix.matrix3).map_or(Mat3A::ZERO, |inverse| inverse * unit);
        (position.abs().cmplt(Vec3::splat(1e12)).all()).then_some((position, to_bind))
    };
    let (positions, to_bind): (Vec<_>, Vec<_>) =
        mesh.positions.iter().zip(&mesh.influences).map(vertex).collect::<Option<_>>()?;
    to_bind.iter().any(|&matrix| matrix != Mat3A::ZERO).then_some((positions, to_bind))
}

fn attributes(mesh: &Mesh) -> Vec<Attributes> {
    let joint_code =
        |index: usize| direction(golden(index) * 2.0 - 1.0, index as f32 * 0.414_213_57);
    let mut all: Vec<Attributes> = (mesh.influences.iter().enumerate())
        .map(|(vertex, influences)| Attributes {
            color: mesh.colors.get(vertex).map_or([0.0; 4], Vec4::to_array),
            normal: mesh.normals.get(vertex).copied().unwrap_or_default(),
            uv: mesh.uvs.get(vertex).map_or(Vec2::ZERO, |uv| uv.clamp(-UV_LIMIT, UV_LIMIT)),
            motion: influences
                .iter()
                .map(|(joint, weight)| joint_code(joint.index()) * weight)
                .sum(),
        })
        .collect();
    for target in &mesh.morphs {
        let reach = |delta: &MorphDelta| delta.position.abs().max_element();
        let furthest = target.deltas.iter().map(reach).fold(f32::MIN_POSITIVE, f32::max);
        for delta in &target.deltas {
            all[delta.vertex as usize].motion += delta.position / furthest;
        }
    }
    all
}

/// Joins the vertices that are alike, as those of an unindexed mesh are.
fn welded(mesh: &Mesh) -> Mesh {
    let attributes = attributes(mesh);
    let alike = |a: u32, b: u32| {
        let [a, b] = [a, b].map(|vertex| vertex as usize);
        attributes[a] == attributes[b] && !is_second_seam(mesh, a, b)
    };
    let (count, group_of) = meshopt::generate_vertex_remap_custom(
        &adapter(&mesh.positions),
        Some(&mesh.indices),
        alike,
    );
    let mut firsts = vec![None; count];
    let first = |&index: &u32| *firsts[group_of[index as usize] as usize].get_or_insert(index);
    compacted(mesh, &mesh.indices.iter().map(first).collect::<Vec<_>>())
}

/// Marks two kinds of vertex. Where the texture is cut, since a triangle that spanned the cut would
/// show some other part of it; and on the rims of thin things, since sliding along a blade's faces
/// costs nothing until the blade is gone.
fn flags(mesh: &Mesh, positions: &[Vec3], has_uvs: bool) -> Vec<SimplifyVertex> {
    let first_at = meshopt::generate_position_remap(&adapter(positions));
    let mut around = vec![(Vec3::ZERO, 0.0); positions.len()];
    for corners in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|corner| positions[corner as usize]);
        let normal = (b - a).cross(c - a);
        for &corner in corners {
            let (sum, area) = &mut around[first_at[corner as usize] as usize];
            (*sum, *area) = (*sum + normal, *area + normal.length());
        }
    }
    let flag = |(vertex, &first): (usize, &u32)| {
        let (first, mut flags) = (first as usize, SimplifyVertex::None);
        let is_cut = has_uvs && !mesh.uvs[first].abs_diff_eq(mesh.uvs[vertex], 1e-3);
        flags.set(SimplifyVertex::Protect, is_cut || is_second_seam(mesh, first, vertex));
        flags.set(SimplifyVertex::Priority, around[first].0.length() < around[first].1 * RIM);
        flags
    };
    first_at.iter().enumerate().map(flag).collect()
}

/// Whether the second texture coordinates are cut between two vertices, or the tangents mirrored.
fn is_second_seam(mesh: &Mesh, a: usize, b: usize) -> bool {
    let side = |vertex: usize| mesh.tangents.get(vertex).map(|tangent| tangent.w < 0.0);
    let uvs = &mesh.second_uvs;
    side(a) != side(b) || !uvs.is_empty() && !uvs[a].abs_diff_eq(uvs[b], 1e-3)
}

/// A mesh of other triangles, with only the vertices that they use.
pub(super) fn compacted(mesh: &Mesh, indices: &[u32]) -> Mesh {
    fn pick<T: Copy>(values: &[T], kept: &[usize]) -> Vec<T> {
        kept.iter().filter_map(|&vertex| values.get(vertex).copied()).collect()
    }
    let (mut kept, mut renumbered) = (Vec::new(), vec![None; mesh.positions.len()]);
    let renumber = |&index: &u32| {
        *renumbered[index as usize].get_or_insert_with(|| {
            kept.push(index as usize);
            kept.len() as u32 - 1
        })
    };
    let indices = indices.iter().map(renumber).collect();
    let morphs = mesh.morphs.iter().map(|target| {
        let carry = |&delta: &MorphDelta| {
            Some(MorphDelta { vertex: renumbered[delta.vertex as usize]?, ..delta })
        };
        MorphTarget::new(target.morph, target.deltas.iter().filter_map(carry).collect())
    });
    Mesh {
        attached: mesh.attached,
        name: mesh.name.clone(),
        positions: pick(&mesh.positions, &kept),
        normals: pick(&mesh.normals, &kept),
        uvs: pick(&mesh.uvs, &kept),
        second_uvs: pick(&mesh.second_uvs, &kept),
        tangents: pick(&mesh.tangents, &kept),
        colors: pick(&mesh.colors, &kept),
        influences: pick(&mesh.influences, &kept),
        indices,
        material: mesh.material,
        morphs: morphs.filter(|target| !target.deltas.is_empty()).collect(),
    }
}
