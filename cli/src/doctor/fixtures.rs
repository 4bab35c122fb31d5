//! The rigs, crowds and cameras of the checks. Nothing is read from a file, and chance is seeded.

use anyhow::Result;
use fastrand::Rng;
use throng::glam::camera::rh::{proj::directx, view::look_at_mat4};
use throng::glam::{Quat, Vec2, Vec3, Vec4};
use throng::*;

use crate::rigs;

pub const SIZE: [u32; 2] = [256, 192];
/// In the [`front`] view.
pub const PIXELS_PER_METRE: f32 = 32.0;

/// Looks down −Z at 8 by 6 metres about the origin, with no perspective.
pub fn front() -> View {
    let [x, y] = SIZE.map(|pixels| pixels as f32 / PIXELS_PER_METRE / 2.0);
    let slab = directx::orthographic(-x, x, -y, y, 0.0, 20.0);
    View::new(look_at_mat4(Vec3::Z * 10.0, Vec3::ZERO, Vec3::Y), slab, SIZE)
}

/// Looks at the waist of a character at the origin.
pub fn camera(eye: Vec3, reversed_depth: bool) -> View {
    let [near, far] = if reversed_depth { [100.0, 0.5] } else { [0.5, 100.0] };
    let lens = directx::perspective(0.8, SIZE[0] as f32 / SIZE[1] as f32, near, far);
    View::new(look_at_mat4(eye, Vec3::Y * 0.8, Vec3::Y), lens, SIZE)
}

/// In a cube from −1 to 1.
pub fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

pub fn tint(rng: &mut Rng) -> Vec4 {
    (vector(rng) * 0.4 + 0.6).extend(1.0)
}

/// The mannequin, with no levels of detail.
pub fn mannequin() -> Result<Rig> {
    rigs::build(RigBuilder::mannequin(), false)
}

/// A square grid about the origin, each facing its own way at its own point in one of the clips.
pub fn grid(rigs: &Rigs, rig: RigId, side: usize, spacing: f32) -> Frame {
    let (clips, rng) = (rigs[rig].clips(), &mut Rng::with_seed(1));
    let offset = |cell: usize| (cell as f32 - (side - 1) as f32 / 2.0) * spacing;
    let character = |index: usize| {
        let clip = index % clips.len();
        CharacterState::new(index as u64, rig)
            .with_position(Vec3::new(offset(index % side), 0.0, offset(index / side)))
            .with_rotation(Quat::from_rotation_y(rng.f32() * std::f32::consts::TAU))
            .with_layers([Layer::new(ClipId::new(clip), rng.f32() * clips[clip].duration())])
            .with_tint(tint(rng))
    };
    (0..side * side).map(character).collect()
}

/// A metre square, facing +Z.
pub fn square(name: &str, center: Vec3) -> Mesh {
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(Vec2::from);
    let positions = corners.map(|corner| center + corner.extend(0.0));
    let mut mesh = Mesh::new(name, positions.into(), vec![0, 1, 2, 0, 2, 3]);
    mesh.normals = vec![Vec3::Z; 4];
    mesh.tangents = vec![Vec3::X.extend(1.0); 4];
    // Clear of the texture's edges, where each mipmap would wrap by another width.
    mesh.uvs = corners.map(|corner| 0.5 + corner * Vec2::new(0.75, -0.75)).into();
    mesh
}

/// One [`square`], with a clip that slides it a metre along X in a second.
pub fn card(style: impl FnOnce(&mut RigBuilder, &mut Material)) -> Result<Rig> {
    let mut builder = RigBuilder::new("card");
    let joint = builder.add_joint("root", None, Transform::IDENTITY);
    let slide = Keys::linear([(0.0, Vec3::ZERO), (1.0, Vec3::X)]);
    builder.add_clip(Clip::new("slide", [Track::translation(joint, slide)]));
    let (mut material, mut mesh) = (Material::default(), square("card", Vec3::ZERO));
    style(&mut builder, &mut material);
    mesh.material = Some(builder.add_material(material));
    mesh.influences = vec![Influences::single(joint); 4];
    builder.add_mesh(mesh);
    rigs::build(builder, false)
}

pub fn plain_card() -> Result<Rig> {
    card(|_, _| ())
}

/// With holes in it.
pub fn masked_card() -> Result<Rig> {
    card(|builder, material| {
        let texel = |x, y| [90, 200, 120, if (x / 2 + y / 3) % 3 == 0 { 0 } else { 255 }];
        material.base_color_texture = paint(builder, 16, texel);
        material.alpha = AlphaMode::Mask(0.5);
    })
}

/// Cards all over the [`front`] view, each with its own depth, roll and tint.
pub fn scattered(rig: RigId, count: usize, size: f32, rng: &mut Rng) -> Frame {
    let card = |index: usize| {
        let depth = 4.0 * ((index as f32 * 0.618_034).fract() - 0.5);
        CharacterState::new(index as u64, rig)
            .with_position((vector(rng) * Vec3::new(3.5, 2.5, 0.0)).with_z(depth))
            .with_rotation(Quat::from_rotation_z(rng.f32() * 6.0))
            .with_scale(Vec3::splat(size))
            .with_tint(tint(rng))
    };
    (0..count).map(card).collect()
}

/// A square texture.
pub fn paint(
    builder: &mut RigBuilder,
    side: u32,
    texel: impl Fn(u32, u32) -> [u32; 4],
) -> Option<TextureId> {
    let texels = (0..side * side).flat_map(|at| texel(at % side, at / side).map(|byte| byte as u8));
    Some(builder.add_texture(Texture::new(side, side, texels.collect())))
}

/// A binary tree of joints, with three clips, a mask, a morph, and `influences` joints to a vertex.
pub fn tree(depth: u32, influences: usize) -> Result<Rig> {
    let (mut builder, rng) = (RigBuilder::new("tree"), &mut Rng::with_seed(2));
    let mut joints = Vec::<JointId>::new();
    for index in 0..2_usize.pow(depth) - 1 {
        let parent = index.checked_sub(1).map(|before| joints[before / 2]);
        let rest = Transform::from_translation(Vec3::Y * 0.25 + vector(rng) * 0.15);
        joints.push(builder.add_joint(format!("joint {index}"), parent, rest));
    }
    let morph = builder.add_morph("swell", 0.0);
    builder.add_mask("some", joints.iter().map(|&joint| (joint, rng.f32())));
    for name in ["a", "b", "c"] {
        let mut tracks = vec![Track::morph(morph, Keys::linear([(0.0, 0.0), (1.0, rng.f32())]))];
        for &joint in &joints {
            let [turns, moves, scales] =
                [(); 3].map(|()| [0.0, 0.4, 1.0].map(|at| (at, vector(rng))));
            let turns = turns.map(|(at, axis)| (at, Quat::from_scaled_axis(axis * 0.5)));
            let moves = moves.map(|(at, by)| (at, Vec3::Y * 0.25 + by * 0.1));
            let scales = scales.map(|(at, by)| (at, Vec3::splat(1.0 + by.x * 0.1)));
            tracks.push(Track::rotation(joint, Keys::linear(turns)));
            tracks.push(Track::translation(joint, Keys::linear(moves)));
            tracks.push(Track::scale(joint, Keys::linear(scales)));
        }
        builder.add_clip(Clip::new(name, tracks));
    }

    let count = 3 * joints.len() as u32;
    let positions = (0..count).map(|_| vector(rng) * 0.5 + Vec3::Y).collect();
    let mut mesh = Mesh::new("leaves", positions, (0..count).collect());
    let weights = |vertex: u32| {
        let joint = |rank: usize| joints[(vertex as usize + rank) % joints.len()];
        Influences::new((0..influences).map(|rank| (joint(rank), 1.0 / influences as f32)))
    };
    mesh.influences = (0..count).map(weights).collect();
    let deltas = (0..count).step_by(2).map(|at| MorphDelta::new(at, vector(rng) * 0.2, Vec3::ZERO));
    mesh.morphs = vec![MorphTarget::new(morph, deltas.collect())];
    builder.add_mesh(mesh);
    rigs::build(builder, false)
}
