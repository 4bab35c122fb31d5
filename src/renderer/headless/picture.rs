//! Pixels read back from the GPU.

use glam::Vec4;
use sdl3::gpu::TextureFormat;

/// A target's pixels, top row first.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub(super) size: [u32; 2],
    pub(super) layout: Layout,
    pub(super) bytes: Vec<u8>,
}

/// How a readable format stores a pixel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Rgba8,
    Bgra8,
    Rgba16Float,
    Rgba32Float,
}

impl Layout {
    pub fn of(format: TextureFormat) -> Option<Self> {
        use TextureFormat::*;
        match format {
            R8g8b8a8Unorm | R8g8b8a8UnormSrgb => Some(Self::Rgba8),
            B8g8r8a8Unorm | B8g8r8a8UnormSrgb => Some(Self::Bgra8),
            R16g16b16a16Float => Some(Self::Rgba16Float),
            R32g32b32a32Float => Some(Self::Rgba32Float),
            _ => None,
        }
    }

    pub fn pixel_bytes(self) -> usize {
        match self {
            Self::Rgba8 | Self::Bgra8 => 4,
            Self::Rgba16Float => 8,
            Self::Rgba32Float => 16,
        }
    }
}

impl Picture {
    /// Width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Red, green, blue and alpha bytes, for an image file. Eight-bit targets give theirs as stored;
    /// float ones are clamped and encoded as sRGB.
    pub fn to_rgba8(&self) -> Vec<u8> {
        match self.layout {
            Layout::Rgba8 => self.bytes.clone(),
            Layout::Bgra8 => {
                self.bytes.as_chunks().0.iter().flat_map(|&[b, g, r, a]| [r, g, b, a]).collect()
            }
            Layout::Rgba16Float | Layout::Rgba32Float => (self.to_linear().into_iter())
                .flat_map(|color| color.truncate().map(encode_srgb).extend(color.w).to_array())
                .map(|value| (value * 255.0).round() as u8)
                .collect(),
        }
    }

    /// Linear colours. Float targets give theirs as stored; eight-bit ones are decoded from sRGB.
    pub fn to_linear(&self) -> Vec<Vec4> {
        let pixels = self.bytes.chunks(self.layout.pixel_bytes());
        match self.layout {
            Layout::Rgba32Float => pixels.map(bytemuck::pod_read_unaligned).collect(),
            Layout::Rgba16Float => (pixels.map(bytemuck::pod_read_unaligned::<[u16; 4]>))
                .map(|halves| halves.map(|bits| half::f16::from_bits(bits).to_f32()).into())
                .collect(),
            Layout::Rgba8 | Layout::Bgra8 => (self.to_rgba8().as_chunks::<4>().0.iter())
                .map(|bytes| Vec4::from(bytes.map(f32::from)) / 255.0)
                .map(|color| color.truncate().map(decode_srgb).extend(color.w))
                .collect(),
        }
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{}, {:?})", self.size[0], self.size[1], self.layout)
    }
}

fn encode_srgb(linear: f32) -> f32 {
    if linear > 0.003_130_8 { 1.055 * linear.powf(1.0 / 2.4) - 0.055 } else { 12.92 * linear }
}

fn decode_srgb(encoded: f32) -> f32 {
    if encoded > 0.040_45 { ((encoded + 0.055) / 1.055).powf(2.4) } else { encoded / 12.92 }
}
