//! A rig with levels of detail, for testing a material in every way that it is drawn.

use throng::glam::{Vec2, Vec3};
use throng::*;

use crate::studio::*;

const CELLS: u32 = 6;
/// A normal map's texel that leans 45° along U.
pub const RIGHT: [u8; 4] = [218, 128, 218, 255];
/// A white surface that leans 45° towards a grazing sun.
pub const LEANING: Vec3 = Vec3::splat(0.707 + 0.01);

/// As [`square`], but 2 m wide at a height of `z`, and with triangles to spare.
pub fn sheet(z: f32) -> Mesh {
    let steps = || (0..=CELLS).map(|step| step as f32 / CELLS as f32);
    let uvs = Vec::from_iter(steps().flat_map(|v| steps().map(move |u| Vec2::new(u, v))));
    let corners = (0..CELLS).flat_map(|row| (0..CELLS).map(move |at| row * (CELLS + 1) + at));
    let indices =
        corners.flat_map(|at| [0, CELLS + 1, 1, 1, CELLS + 1, CELLS + 2].map(|to| at + to));
    let place = |uv: &Vec2| Vec3::new(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, z);
    let mut mesh = Mesh::new("sheet", uvs.iter().map(place).collect(), indices.collect());
    (mesh.normals, mesh.uvs) = (vec![Vec3::Z; uvs.len()], uvs);
    mesh
}

/// One [`sheet`], in a matt material.
pub fn panel(style: impl FnOnce(&mut RigBuilder, &mut Material, &mut Mesh)) -> Rig {
    let (mut builder, mut material, mut mesh) =
        (RigBuilder::new("panel"), Material::default(), sheet(0.0));
    material.roughness = 1.0;
    style(&mut builder, &mut material, &mut mesh);
    mesh.material = Some(builder.add_material(material));
    builder.add_mesh(mesh);
    builder.build().unwrap()
}

pub fn paint(
    builder: &mut RigBuilder,
    size: [u32; 2],
    texel: impl Fn(u32, u32) -> [u8; 4],
) -> Option<TextureId> {
    let texels = (0..size[0] * size[1]).flat_map(|at| texel(at % size[0], at / size[0]));
    Some(builder.add_texture(Texture::new(size[0], size[1], texels.collect())))
}

/// A PNG file of one colour.
pub fn png(texel: [u8; 4]) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_pixel(4, 4, texel.into());
    picture.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

/// Posed on the CPU, on the GPU, and at its coarsest level; all after a trip through a cooked file.
pub fn every_way(
    rig: &Rig,
    look: &Look,
    state: impl Fn(CharacterState) -> CharacterState,
) -> [Shot; 3] {
    let mut studio = Studio::new();
    studio.look = look.clone();
    let cooked = Rig::from_bytes("a.rig", &rig.to_bytes()).unwrap();
    let frame = Frame::from_iter([state(studio.add(cooked))]);
    let shots = [(Poses::Cpu, 0.0), (Poses::Gpu, 0.0), (Poses::Gpu, 1e6)].map(|(poses, error)| {
        studio.crowd.set_options(options(|options| options.level_error = error));
        studio.shoot(poses, &frame, front())
    });
    assert!(studio.counts().views[0].triangles < rig.triangle_count() as u64, "it has no level");
    shots
}

/// A coarse level may be a few times further off than the full rig.
#[track_caller]
pub fn expect_every_way(rig: &Rig, look: &Look, x: f32, color: Vec3) {
    for (way, shot) in every_way(rig, look, |state| state).iter().enumerate() {
        let (found, tolerance) = (shot.at(x, 0.0).truncate(), [0.015, 0.015, 0.06][way]);
        assert!(found.abs_diff_eq(color, tolerance), "way {way}: {found}, not {color}");
    }
}
