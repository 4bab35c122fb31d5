//! The place: its walls, its props, and how it is seen.

use throng::glam::camera::rh::{proj::directx, view::look_at_mat4};
use throng::glam::{Affine3A, Vec3, Vec4, vec3, vec4};
use throng::{Aabb, View};

use crate::terrain;

pub const TO_SUN: Vec3 = vec3(-0.6, 1.0, 0.5);

/// Heights count from the ground in the middle of each.
const WALLS: [Aabb; 3] = [
    Aabb { min: vec3(2.0, 0.0, 0.7), max: vec3(16.0, 2.6, 1.3) },
    Aabb { min: vec3(-13.0, 0.0, -7.3), max: vec3(-4.0, 2.6, -6.7) },
    Aabb { min: vec3(-3.0, 0.0, -19.3), max: vec3(9.0, 3.6, -18.7) },
];

/// A box, which is all that this game's own renderer can draw.
#[derive(Clone, Copy)]
pub struct Block {
    /// Of a cube from −0.5 to 0.5.
    pub to_world: Affine3A,
    /// Linear. Alpha is how strongly it is chequered.
    pub color: Vec4,
}

impl Block {
    pub fn new(center: Vec3, size: Vec3, color: Vec4) -> Self {
        Self { to_world: Affine3A::from_translation(center) * Affine3A::from_scale(size), color }
    }
}

pub fn walls() -> [Block; 3] {
    WALLS.map(|wall| {
        let top = terrain::ground(wall.center()).y + wall.max.y;
        let color = vec4(0.52, 0.49, 0.46, 0.12);
        Block::new(wall.center().with_y(top / 2.0), wall.size().with_y(top), color)
    })
}

/// A sword held at the origin of `grip`, pointing along its Z.
pub fn sword(grip: Affine3A) -> [Block; 3] {
    let (steel, brass) = (vec4(0.9, 0.95, 1.0, 0.0), vec4(0.6, 0.35, 0.08, 0.0));
    [
        Block::new(Vec3::ZERO, vec3(0.035, 0.035, 0.2), brass),
        Block::new(Vec3::Z * 0.1, vec3(0.05, 0.24, 0.035), brass),
        Block::new(Vec3::Z * 0.5, vec3(0.025, 0.07, 0.8), steel),
    ]
    .map(|part| Block { to_world: grip * part.to_world, ..part })
}

/// A square of places east of the origin.
pub fn posts(count: u16) -> impl Iterator<Item = Vec3> {
    let side = count.isqrt().max(1);
    let place = move |index| vec3(f32::from(index / side), 0.0, f32::from(index % side));
    (0..count).map(move |index| (place(index) + vec3(1.5, 0.0, -f32::from(side / 2))) * 1.6)
}

/// What is left of `velocity` without the part that would go into a wall.
pub fn slide_along_walls(place: Vec3, velocity: Vec3, seconds: f32) -> Vec3 {
    const GIRTH: f32 = 0.3;
    let place = place.with_y(0.0);
    let is_inside =
        |wall: &Aabb, point: Vec3| point.clamp(wall.min, wall.max).distance(point) < GIRTH;
    let is_free = |velocity: &Vec3| {
        let next = place + *velocity * seconds;
        // Whoever starts in a wall may leave it.
        WALLS.iter().all(|wall| !is_inside(wall, next) || is_inside(wall, place))
    };
    [velocity, velocity.with_z(0.0), velocity.with_x(0.0)]
        .into_iter()
        .find(is_free)
        .unwrap_or_default()
}

/// Behind and above the hero, whose chest is in the middle of the picture. `zoom` scales the distance.
pub fn camera(hero: Vec3, zoom: f32, size: [u32; 2]) -> View {
    let chest = hero + Vec3::Y * 1.2;
    let lens = directx::perspective(0.75, size[0] as f32 / size[1] as f32, 0.5, 600.0);
    View::new(look_at_mat4(chest + vec3(0.0, 6.0, 9.5) * zoom, chest, Vec3::Y), lens, size)
}

/// The sun's view of what the camera sees. It moves by whole texels, so that edges do not crawl.
pub fn sun(hero: Vec3, texels: u32) -> View {
    const REACH: f32 = 28.0;
    let view = look_at_mat4(Vec3::ZERO, -TO_SUN, Vec3::Y);
    let texel = 2.0 * REACH / texels as f32;
    let center = (view.transform_point3(hero - Vec3::Z * 14.0) / texel).round() * texel;
    let (low, high) = (center - REACH, center + REACH);
    let lens = directx::orthographic(low.x, high.x, low.y, high.y, -high.z - REACH, REACH - low.z);
    // Understating its size gets coarser characters, which is enough for a shadow.
    View::new(view, lens, [texels / 3; 2]).with_depth_clamp(true)
}
