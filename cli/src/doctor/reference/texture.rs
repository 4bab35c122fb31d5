//! Texture filtering.

use throng::Texture;
use throng::glam::{IVec2, UVec2, Vec2, Vec4};

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Linear,
    Srgb,
}

/// The mean of a repeating texture over a pixel, which covers `footprint` of its area. That stands in
/// for any choice of mipmaps, as long as the picture has only fine detail and smooth gradients.
pub fn sample(texture: &Texture, encoding: Encoding, uv: Vec2, footprint: f32) -> Vec4 {
    let size = UVec2::new(texture.width, texture.height).as_ivec2();
    let texel = |at: IVec2| {
        let at = at.rem_euclid(size);
        let bytes = texture.pixels.as_chunks::<4>().0[(at.y * size.x + at.x) as usize];
        let color = Vec4::from(bytes.map(f32::from)) / 255.0;
        if encoding == Encoding::Srgb { color.map(decode_srgb).with_w(color.w) } else { color }
    };
    let across = (footprint * size.element_product() as f32).sqrt().round().max(1.0) as u32;
    let first = uv * size.as_vec2() - (across - 1) as f32 / 2.0;
    let taps = (0..across * across).map(|tap| UVec2::new(tap % across, tap / across).as_vec2());
    taps.map(|tap| bilinear(first + tap, texel)).sum::<Vec4>() / (across * across) as f32
}

/// `at` is in texels, from the top left corner.
pub fn bilinear(at: Vec2, texel: impl Fn(IVec2) -> Vec4) -> Vec4 {
    let corner = (at - 0.5).floor();
    let (part, corner) = (at - 0.5 - corner, corner.as_ivec2());
    let row = |y| texel(corner + IVec2::new(0, y)).lerp(texel(corner + IVec2::new(1, y)), part.x);
    row(0).lerp(row(1), part.y)
}

fn decode_srgb(encoded: f32) -> f32 {
    if encoded > 0.040_45 { ((encoded + 0.055) / 1.055).powf(2.4) } else { encoded / 12.92 }
}
