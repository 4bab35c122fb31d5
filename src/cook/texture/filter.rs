//! Halves pictures of any shape, in linear light, and keeps what alpha hides out of the result.

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::{coverage, neighbour, srgb};
use crate::rig::Texture;
use crate::rig::mipmaps::{Role, halved};

/// Where alpha matters, `w` is how much of a texel shows, and its colour is multiplied by that.
struct Level {
    size: [u32; 2],
    texels: Vec<Vec4>,
}

/// The first `count` levels below `texture`.
pub(super) fn smaller_levels(texture: &Texture, role: Role, count: u32) -> Vec<Texture> {
    let (texels, to_linear) = (texture.texels(), &*srgb::TO_LINEAR);
    let first = |index: usize| {
        let [r, g, b, alpha] = texels[index];
        let color = Vec3::from([r, g, b].map(|byte| to_linear[usize::from(byte)]));
        match role {
            Role::Color => color.extend(f32::from(alpha) / 255.0),
            Role::Cutout(least) => color.extend(1.0) * f32::from(alpha >= least),
            Role::Translucent => color.extend(1.0) * (f32::from(alpha) / 255.0),
            Role::Data | Role::Occlusion(_) => Vec4::from(texels[index].map(f32::from)) / 255.0,
        }
    };
    let (mut levels, mut above) = (Vec::new(), None::<Level>);
    for _ in 0..count {
        let level = match &above {
            None => halve(texture.size(), first),
            Some(above) => halve(above.size, |index| above.texels[index]),
        };
        levels.push(encode(above.insert(level), role, texture));
    }
    levels
}

fn halve(from: [u32; 2], texel: impl Fn(usize) -> Vec4 + Sync) -> Level {
    let size = halved(from);
    let mut texels = vec![Vec4::ZERO; size[0] as usize * size[1] as usize];
    let columns = Vec::from_iter((0..size[0] as usize).map(|x| taps(x, from[0])));
    texels.par_chunks_mut(size[0] as usize).enumerate().for_each(|(y, row)| {
        for (above, share) in taps(y, from[1]) {
            let start = above * from[0] as usize;
            for (sum, taps) in row.iter_mut().zip(&columns) {
                taps.iter().for_each(|&(x, own)| *sum += texel(start + x) * (own * share));
            }
        }
    });
    Level { size, texels }
}

/// The texels under one of the next level's, along a `side`, and the share of each.
fn taps(at: usize, side: u32) -> Vec<(usize, f32)> {
    let (half, whole) = (side as usize / 2, side as f32);
    match side {
        1 => vec![(0, 1.0)],
        _ if side.is_multiple_of(2) => vec![(2 * at, 0.5), (2 * at + 1, 0.5)],
        _ => (2 * at..).zip([half - at, half, at + 1].map(|n| n as f32 / whole)).collect(),
    }
}

fn encode(level: &Level, role: Role, like: &Texture) -> Texture {
    let byte = |value: f32| (value * 255.0 + 0.5) as u8;
    let texel = |texel: &Vec4| {
        let color = match role {
            Role::Data | Role::Occlusion(_) => return texel.to_array().map(byte),
            Role::Color => texel.truncate(),
            Role::Cutout(_) | Role::Translucent => texel.truncate() / texel.w.max(1e-20),
        };
        let [r, g, b] = color.to_array().map(srgb::to_byte);
        [r, g, b, byte(texel.w)]
    };
    let texels: Vec<_> = level.texels.par_iter().map(texel).collect();
    let mut texture = like.with_pixels(level.size, texels.into_flattened());
    if matches!(role, Role::Cutout(_) | Role::Translucent) {
        texture = without_hidden_colors(&texture, 1).unwrap_or(texture);
    }
    if let Role::Cutout(least) = role {
        coverage::preserve(&mut texture, least);
    }
    texture
}

/// Gives each texel with less alpha than `least` the colour of those around it that show, since the
/// GPU's filter mixes it in. `None` if there is nothing to do.
pub(super) fn without_hidden_colors(texture: &Texture, least: u8) -> Option<Texture> {
    let (texels, width) = (texture.texels(), texture.width as usize);
    let shows = |texel: &[u8; 4]| texel[3] >= least;
    if texels.iter().all(shows) {
        return None;
    }
    let overall = mean(texels.iter().copied().filter(shows))?;
    let around = |at: usize, axis: usize| {
        let (side, wrap) = (texture.size()[axis], texture.wrap[axis]);
        [-1, 0, 1].map(|step| neighbour(at, step, side, wrap))
    };
    let mut filled = texels.to_vec();
    filled.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
        let rows = around(y, 1);
        for (x, texel) in row.iter_mut().enumerate().filter(|(_, texel)| !shows(texel)) {
            let columns = around(x, 0);
            let near = rows.map(|y| columns.map(|x| texels[y * width + x]));
            let near = near.as_flattened().iter().copied().filter(shows);
            texel[..3].copy_from_slice(&mean(near).unwrap_or(overall));
        }
    });
    Some(texture.with_pixels(texture.size(), filled.into_flattened()))
}

fn mean(texels: impl Iterator<Item = [u8; 4]>) -> Option<[u8; 3]> {
    let (mut sum, mut count) = ([0_u64; 3], 0);
    for texel in texels {
        sum.iter_mut().zip(texel).for_each(|(sum, byte)| *sum += u64::from(byte));
        count += 1;
    }
    (count > 0).then(|| sum.map(|sum| ((sum + count / 2) / count) as u8))
}

#[test]
fn a_level_of_any_shape_keeps_the_mean() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let size = [rng.u32(1..40), rng.u32(1..40)];
        let values = Vec::from_iter((0..size[0] * size[1]).map(|_| Vec4::splat(rng.f32())));
        let mean = |values: &[Vec4]| values.iter().sum::<Vec4>() / values.len() as f32;
        let level = halve(size, |index| values[index]);
        assert!(mean(&level.texels).abs_diff_eq(mean(&values), 1e-4), "{size:?}");
    }
}
