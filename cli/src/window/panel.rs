//! Small pictures of text and bars, painted on the CPU.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use throng::glam::{U8Vec4, UVec2, uvec2};

const WEIGHT: FontWeight = FontWeight::Regular;
const HEIGHT: RasterHeight = RasterHeight::Size16;

/// Where on the screen a panel sits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Corner {
    TopLeft,
    BottomLeft,
}

/// A translucent card to show over the scene. Colours are sRGB with straight alpha.
pub struct Panel {
    pub(super) corner: Corner,
    pub(super) size: UVec2,
    pub(super) pixels: Vec<[u8; 4]>,
}

impl Panel {
    pub const PADDING: u32 = 8;
    /// The room that one letter takes.
    pub const LETTER: UVec2 = uvec2(get_raster_width(WEIGHT, HEIGHT) as u32, 18);

    pub const CARD: [u8; 4] = [14, 18, 28, 205];
    pub const BRIGHT: [u8; 4] = [255, 255, 255, 255];
    pub const DIM: [u8; 4] = [175, 185, 200, 255];
    pub const ACCENT: [u8; 4] = [255, 205, 90, 255];

    /// An empty card, with padding around `inner` pixels. Places count from inside the padding.
    pub fn new(corner: Corner, inner: UVec2) -> Self {
        let size = inner + 2 * Self::PADDING;
        Self { corner, size, pixels: vec![Self::CARD; size.element_product() as usize] }
    }

    /// Keys and what they do, in as few lines as fit a small window.
    pub fn keys(corner: Corner, keys: &[(&str, &str)]) -> Self {
        const COLUMNS: u32 = 128;
        let (mut next, mut extent, mut places) = (UVec2::ZERO, UVec2::ZERO, Vec::new());
        for (key, effect) in keys {
            let length = (key.len() + 1 + effect.len()) as u32;
            let at = if next.x + length > COLUMNS { uvec2(0, next.y + 1) } else { next };
            places.push(at);
            extent = extent.max(at + uvec2(length, 1));
            next = at + uvec2(length + 3, 0);
        }
        let mut panel = Self::new(corner, extent * Self::LETTER);
        for (at, (key, effect)) in places.into_iter().zip(keys) {
            panel.text(at * Self::LETTER, Self::ACCENT, key);
            panel.text((at + uvec2(key.len() as u32 + 1, 0)) * Self::LETTER, Self::BRIGHT, effect);
        }
        panel
    }

    /// Writes one line of ASCII; any other letter shows as `?`.
    pub fn text(&mut self, at: UVec2, color: [u8; 4], text: &str) {
        let raster = |letter| get_raster(letter, WEIGHT, HEIGHT);
        let glyphs = text.chars().filter_map(|letter| raster(letter).or(raster('?')));
        for (column, glyph) in (0..self.size.x / Self::LETTER.x).zip(glyphs) {
            for (y, row) in (1..).zip(glyph.rows()) {
                for (x, &coverage) in (column * Self::LETTER.x..).zip(row) {
                    self.paint(at + uvec2(x, y), color, coverage);
                }
            }
        }
    }

    pub fn fill(&mut self, at: UVec2, size: UVec2, color: [u8; 4]) {
        for y in 0..size.y {
            (0..size.x).for_each(|x| self.paint(at + uvec2(x, y), color, u8::MAX));
        }
    }

    fn paint(&mut self, at: UVec2, color: [u8; 4], coverage: u8) {
        let at = at + Self::PADDING;
        if at.cmplt(self.size).all() {
            let pixel = &mut self.pixels[(at.y * self.size.x + at.x) as usize];
            let [under, over] = [*pixel, color].map(|bytes| U8Vec4::from(bytes).as_vec4());
            *pixel = under.lerp(over, f32::from(coverage) / 255.0).as_u8vec4().into();
        }
    }
}
