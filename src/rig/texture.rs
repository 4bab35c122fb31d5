//! Pictures, plain or block-compressed.

use std::borrow::Cow;

/// Texels along a side of a BC7 block.
pub(crate) const BLOCK_SIDE: u32 = 4;
const BLOCK_BYTES: usize = 16;

/// A picture and how to sample it.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Red, green, blue and alpha bytes, top row first.
    pub pixels: Vec<u8>,
    /// Along U and V.
    pub wrap: [Wrap; 2],
    /// Whether to magnify without smoothing.
    pub nearest: bool,
    pub(crate) storage: Storage,
}

/// Where a texture's data is. Users only ever see those that have `pixels`.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Storage {
    Pixels,
    /// In `pixels`, until cooking compresses them.
    ToCompress,
    /// Rows of blocks, in place of `pixels`.
    Bc7(Vec<u8>),
}

impl Texture {
    /// A smoothed, repeating texture.
    pub fn new(width: u32, height: u32, pixels: Vec<u8>) -> Self {
        let (wrap, storage) = ([Wrap::Repeat; 2], Storage::Pixels);
        Self { width, height, pixels, wrap, nearest: false, storage }
    }

    /// Another picture that is sampled as this one is.
    pub(crate) fn with_pixels(&self, [width, height]: [u32; 2], pixels: Vec<u8>) -> Self {
        Self { width, height, pixels, storage: Storage::Pixels, ..*self }
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub(crate) fn texels(&self) -> &[[u8; 4]] {
        self.pixels.as_chunks().0
    }

    /// The texel that is nearest to one of a picture of another `size`, stretched over this one.
    pub(crate) fn stretched(&self, size: [u32; 2], index: usize) -> [u8; 4] {
        let [width, height, own_width, own_height] =
            [size[0], size[1], self.width, self.height].map(|side| side as usize);
        let (x, y) = (index % width * own_width / width, index / width * own_height / height);
        self.texels()[y * own_width + x]
    }

    pub(crate) fn is_compressed(&self) -> bool {
        matches!(self.storage, Storage::Bc7(_))
    }

    /// Its pixels, or its blocks.
    pub(crate) fn bytes(&self) -> &[u8] {
        if let Storage::Bc7(blocks) = &self.storage { blocks } else { &self.pixels }
    }

    /// Itself, with `pixels`.
    pub(crate) fn decoded(&self) -> Cow<'_, Self> {
        let Storage::Bc7(blocks) = &self.storage else { return Cow::Borrowed(self) };
        let (side, pitch) = (BLOCK_SIDE as usize, self.width as usize * 4);
        let mut pixels = vec![0; pitch * self.height as usize];
        let block_rows = blocks.chunks(compressed_bytes([self.width, 1]));
        for (rows, blocks) in pixels.chunks_mut(pitch * side).zip(block_rows) {
            for (column, block) in blocks.chunks_exact(BLOCK_BYTES).enumerate() {
                let mut texels = [[0; 16]; 4];
                bcdec_rs::bc7(block, texels.as_flattened_mut(), 16);
                for (row, texels) in rows.chunks_exact_mut(pitch).zip(texels) {
                    row[column * 16..].iter_mut().zip(texels).for_each(|(to, from)| *to = from);
                }
            }
        }
        Cow::Owned(self.with_pixels(self.size(), pixels))
    }
}

pub(crate) fn compressed_bytes(size: [u32; 2]) -> usize {
    size.map(|side| side.div_ceil(BLOCK_SIDE) as usize).iter().product::<usize>() * BLOCK_BYTES
}

/// Direct3D wants the first level of a compressed texture to be whole blocks.
pub(crate) fn is_whole_blocks(size: [u32; 2]) -> bool {
    size.iter().all(|side| side.is_multiple_of(BLOCK_SIDE))
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({}x{})", self.width, self.height)
    }
}

/// What a texture shows outside 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// Itself again.
    Repeat,
    /// Itself again, mirrored each time.
    Mirror,
    /// Its edge.
    Clamp,
}
