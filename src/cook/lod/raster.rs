//! Scan conversion, and coverage masks of one bit a pixel.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3A};

/// Twice a triangle's area; positive if it faces the viewer.
pub(super) fn signed_area([a, b, c]: [Vec2; 3]) -> f32 {
    (b - a).perp_dot(c - a)
}

/// Calls `span` with each row of a square picture, and the pixels in it whose centres a triangle
/// covers.
#[inline]
pub(super) fn scan(corners: [Vec2; 3], size: usize, mut span: impl FnMut(usize, Range<usize>)) {
    let sorted = |a: Vec2, b: Vec2| if a.y <= b.y { (a, b) } else { (b, a) };
    let (low, middle) = sorted(corners[0], corners[1]);
    let (middle, high) = sorted(middle, corners[2]);
    let (low, middle) = sorted(low, middle);
    let slope = |from: Vec2, to: Vec2| (to.x - from.x) / (to.y - from.y);
    let (long, lower, upper) = (slope(low, high), slope(low, middle), slope(middle, high));
    let limit = size as f32;
    for row in boundary(low.y, limit)..boundary(high.y, limit) {
        let y = row as i32 as f32 + 0.5;
        let short = [upper, lower][usize::from(y < middle.y)];
        let a = boundary(low.x + (y - low.y) * long, limit);
        let b = boundary(middle.x + (y - middle.y) * short, limit);
        span(row, a.min(b)..a.max(b));
    }
}

/// The nearest whole number from 0 to `limit`. Adding 2²³ rounds, and is much faster than a cast.
#[inline]
fn boundary(at: f32, limit: f32) -> usize {
    let at = if at > 0.0 { at } else { 0.0 };
    let at = if at < limit { at } else { limit };
    ((at + 8_388_608.0).to_bits() & 0xffff) as usize
}

/// False for most triangles that are too small to cover the centre of any pixel.
#[inline]
pub(super) fn may_cover([a, b, c]: [Vec3A; 3]) -> bool {
    let rounded = |corner: Vec3A| corner + 12_582_912.0;
    rounded(a.min(b).min(c)).cmpne(rounded(a.max(b).max(c))).bitmask() & 3 == 3
}

/// Which pixels of a square picture are covered.
#[derive(Clone)]
pub(super) struct CoverageMask {
    size: usize,
    words: Vec<u64>,
}

impl CoverageMask {
    /// `size` must be a multiple of 64.
    pub fn new(size: usize) -> Self {
        // The spare word takes the empty end of a span that reaches the last pixel.
        Self { size, words: vec![0; size * size / 64 + 1] }
    }

    #[inline]
    pub fn fill(&mut self, row: usize, pixels: Range<usize>) {
        let (first, last) = (pixels.start / 64, pixels.end / 64);
        let from = |pixel: usize| u64::MAX << (pixel % 64);
        let words = &mut self.words[row * (self.size / 64)..];
        if first == last {
            words[first] |= from(pixels.start) & !from(pixels.end);
        } else {
            words[first] |= from(pixels.start);
            words[first + 1..last].fill(u64::MAX);
            words[last] |= !from(pixels.end);
        }
    }

    /// Fills the pixels that pass a test, which is spared those that are already covered.
    #[inline]
    pub fn fill_where(&mut self, row: usize, pixels: Range<usize>, passes: impl Fn(usize) -> bool) {
        let words = &mut self.words[row * (self.size / 64)..];
        let mut start = pixels.start;
        while start < pixels.end {
            let (index, end) = (start / 64, pixels.end.min((start | 63) + 1));
            let mut open = u64::MAX >> (64 - (end - start)) << (start % 64) & !words[index];
            let mut passed = 0;
            while open != 0 {
                let bit = open.trailing_zeros() as usize;
                passed |= u64::from(passes(index * 64 + bit)) << bit;
                open &= open - 1;
            }
            words[index] |= passed;
            start = end;
        }
    }

    /// Its first corner, with each pixel grown to a square.
    pub fn magnified(&self, by: usize) -> Self {
        let mut larger = Self::new(self.size);
        let grown = |at: i32| at as usize * by..self.size.min((at as usize + 1) * by);
        for pixel in self.pixels() {
            grown(pixel.y).for_each(|row| larger.fill(row, grown(pixel.x)));
        }
        larger
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn covers(&self, pixel: IVec2) -> bool {
        let (x, y) = (pixel.x as usize, pixel.y as usize);
        x < self.size && y < self.size && self.row(y)[x / 64] >> (x % 64) & 1 == 1
    }

    pub fn area(&self) -> f32 {
        self.words.iter().map(|word| word.count_ones()).sum::<u32>() as f32
    }

    /// The covered pixels, row by row.
    pub fn pixels(&self) -> impl Iterator<Item = IVec2> {
        self.words.iter().enumerate().flat_map(move |(index, &word)| {
            let stride = self.size / 64;
            let first = IVec2::new((index % stride * 64) as i32, (index / stride) as i32);
            let without_lowest = |&bits: &u64| Some(bits & (bits - 1)).filter(|&bits| bits != 0);
            std::iter::successors((word != 0).then_some(word), without_lowest)
                .map(move |bits| first + IVec2::X * bits.trailing_zeros() as i32)
        })
    }

    /// The covered pixels that have an uncovered one beside, above or below them.
    pub fn outline(&self) -> Self {
        let stride = self.size / 64;
        let word = |index: usize| self.words.get(index).copied().unwrap_or(0);
        let edge = |(index, &own): (usize, &u64)| {
            let left = own << 1 | word(index.wrapping_sub(1)) >> 63;
            let right = own >> 1 | word(index + 1) << 63;
            own & !(left & right & word(index.wrapping_sub(stride)) & word(index + stride))
        };
        Self { size: self.size, words: self.words.iter().enumerate().map(edge).collect() }
    }

    /// The covered pixel nearest to another, which is first clamped into the picture.
    pub fn nearest(&self, pixel: IVec2) -> Option<IVec2> {
        let size = self.size as i32;
        let pixel = pixel.clamp(IVec2::ZERO, IVec2::splat(size - 1));
        if self.covers(pixel) {
            return Some(pixel);
        }
        let (mut nearest, mut least) = (None, i32::MAX);
        for rows in 0..size {
            for y in [pixel.y - rows, pixel.y + rows + 1] {
                if rows * rows >= least {
                    return nearest;
                }
                let Some(x) = self.nearest_in_row(pixel.x, y) else { continue };
                let distance = IVec2::new(x, y).distance_squared(pixel);
                if distance < least {
                    (nearest, least) = (Some(IVec2::new(x, y)), distance);
                }
            }
        }
        nearest
    }

    #[inline]
    fn nearest_in_row(&self, x: i32, y: i32) -> Option<i32> {
        let row = self.row(Some(y as usize).filter(|&y| y < self.size)?);
        let (home, upwards) = (x as usize / 64, u64::MAX << (x % 64));
        let right = (home..row.len()).find_map(|index| {
            let bits = row[index] & if index == home { upwards } else { u64::MAX };
            (bits != 0).then(|| index as i32 * 64 + bits.trailing_zeros() as i32)
        });
        let left = (0..=home).rev().find_map(|index| {
            let bits = row[index] & if index == home { !upwards } else { u64::MAX };
            (bits != 0).then(|| index as i32 * 64 + bits.ilog2() as i32)
        });
        match (left, right) {
            (Some(left), Some(right)) => Some(if x - left < right - x { left } else { right }),
            _ => left.or(right),
        }
    }

    fn row(&self, y: usize) -> &[u64] {
        &self.words[y * (self.size / 64)..][..self.size / 64]
    }
}
