//! Rolling hills. Height is one wave along X plus one along Z, each in straight pieces, so every
//! cell is flat and feet meet exactly what is drawn.

use std::f32::consts::TAU;

use throng::glam::{Affine3A, IVec2, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3, vec4};

use crate::level::Block;

const CELL: f32 = 4.0;
/// Of the two waves, in metres.
const HEIGHTS: Vec2 = vec2(3.2, 2.4);
const LENGTHS: Vec2 = vec2(44.0, 32.0);

/// Each wave's height at a cell's corner.
fn waves(corner: Vec2) -> Vec2 {
    HEIGHTS * (1.0 - (corner * CELL * TAU / LENGTHS).map(f32::cos)) / 2.0
}

/// The height at `place`, and how it rises along X and Z.
fn sample(place: Vec3) -> (f32, Vec2) {
    let corner = (place.xz() / CELL).floor();
    let slope = (waves(corner + 1.0) - waves(corner)) / CELL;
    (waves(corner).element_sum() + slope.dot(place.xz() - corner * CELL), slope)
}

/// The point of the ground that is below or above `place`.
pub fn ground(place: Vec3) -> Vec3 {
    place.with_y(sample(place).0)
}

/// The turn that lays what is level along the ground at `place`.
pub fn tilt(place: Vec3) -> Quat {
    let slope = sample(place).1;
    Quat::from_rotation_arc(Vec3::Y, vec3(-slope.x, 1.0, -slope.y).normalize())
}

/// A slab for each cell within `reach` metres of `center` along X and Z.
pub fn blocks(center: Vec3, reach: f32) -> Vec<Block> {
    let [low, high] = [-reach, reach].map(|by| ((center.xz() + by) / CELL).floor().as_ivec2());
    let cells = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| IVec2::new(x, z)));
    let slab = |cell: IVec2| {
        let middle = (cell.as_vec2() + 0.5) * CELL;
        let top = ground(vec3(middle.x, 0.0, middle.y));
        let (slope, up) = (sample(top).1, tilt(top) * Vec3::Y * 0.1);
        // Slabs overlap a little, or rounding would leave pinholes between them.
        let [x, z] =
            [vec3(1.0, slope.x, 0.0), vec3(0.0, slope.y, 1.0)].map(|edge| edge * (CELL + 0.02));
        let to_world = Affine3A::from_cols(x.into(), up.into(), z.into(), (top - up / 2.0).into());
        Block { to_world, color: vec4(0.33, 0.42, 0.20, 0.1) }
    };
    cells.map(slab).collect()
}
