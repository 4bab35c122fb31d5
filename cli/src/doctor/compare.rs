//! Whether a picture is one that a correct adapter may draw.

use image::{Rgb, RgbImage};
use throng::glam::{Vec3, Vec4};

use super::reference::Reference;

/// In linear light. It covers eight-bit colours, half floats, and coarse weights in a texture's filter.
const TOLERANCE: f32 = 0.02;
/// One in so many of the covered pixels may be wrong: a sliver, or two surfaces at nearly one depth.
const COVERED_PER_OUTLIER: usize = 200;

fn is_wrong(drawn: Vec4, [least, most]: [Vec4; 2]) -> bool {
    // An eight-bit target cannot go past one.
    let [color, least, most] = [drawn, least, most].map(|color| color.min(Vec4::ONE));
    !(drawn.is_finite()
        && color.cmpge(least - TOLERANCE).all()
        && color.cmple(most + TOLERANCE).all())
}

/// What is wrong with a picture, if too much is.
pub fn difference(drawn: &[Vec4], reference: &Reference) -> Option<String> {
    let wrong = (0..drawn.len()).filter(|&at| is_wrong(drawn[at], reference.ranges[at]));
    let wrong = Vec::from_iter(wrong);
    let covered = reference.ranges.iter().filter(|[_, most]| most.w > 0.0).count();
    if wrong.len() <= covered / COVERED_PER_OUTLIER {
        return None;
    }
    let (at, width) = (wrong[wrong.len() / 2], reference.size[0] as usize);
    Some(format!(
        "{} pixels are wrong, where {covered} are covered; ({}, {}) is {:.3} and should be {:.3}",
        wrong.len(),
        at % width,
        at / width,
        drawn[at],
        reference.pixels[at],
    ))
}

/// The adapter's picture, the reference, and that again dimly with the wrong pixels in red.
pub fn side_by_side(drawn: &[Vec4], reference: &Reference) -> RgbImage {
    let mark = |(&drawn, &range): (&Vec4, &[Vec4; 2])| match is_wrong(drawn, range) {
        true => Vec3::X.extend(1.0),
        false => range[0] * 0.05,
    };
    let marked = Vec::from_iter(drawn.iter().zip(&reference.ranges).map(mark));
    panels(reference.size, &[drawn, &reference.pixels, &marked])
}

/// Linear pictures of one size, in a row.
pub fn panels([width, height]: [u32; 2], pictures: &[&[Vec4]]) -> RgbImage {
    RgbImage::from_fn(width * pictures.len() as u32, height, |x, y| {
        let color = pictures[(x / width) as usize][(y * width + x % width) as usize];
        Rgb(color.truncate().to_array().map(|linear| (linear.powf(1.0 / 2.2) * 255.0) as u8))
    })
}

#[test]
fn a_pixel_may_be_anywhere_in_its_range_but_not_outside_or_nan() {
    let edge = [Vec4::ZERO, Vec4::splat(0.5)];
    let verdicts = [0.0, 0.25, 0.51, 0.53, -0.1, f32::NAN, f32::INFINITY]
        .map(|red| is_wrong(Vec4::ZERO.with_x(red), edge));
    assert_eq!(verdicts, [false, false, false, true, true, true, true]);
    assert!(is_wrong(Vec4::NAN, [Vec4::ONE; 2]));
}
