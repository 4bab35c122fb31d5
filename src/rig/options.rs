//! How a rig is loaded, and how large it may be.

/// How to load and build a rig.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Whether to make levels of detail, where the rig brings none. On by default; a program that
    /// never draws with [`Crowd`](crate::Crowd) loads faster without.
    pub levels_of_detail: bool,
    /// Whether a file may refer to others outside its own folder and those below. Off by default.
    /// Nothing is ever read from the network.
    pub allow_outside_folder: bool,
    /// The largest rig accepted.
    pub limits: Limits,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self { levels_of_detail: true, allow_outside_folder: false, limits: Limits::default() }
    }
}

/// Sizes past which a rig is refused before memory is spent on it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in one file. Default 256 MiB.
    pub file_bytes: usize,
    /// Vertices over all meshes. Default 2,000,000.
    pub vertices: usize,
    /// Triangles over all meshes. Default 4,000,000.
    pub triangles: usize,
    /// Vertices moved, summed over all morph targets. Default 8,000,000.
    pub morph_deltas: usize,
    /// Joints. Default 4,096; at most 65,000.
    pub joints: usize,
    /// Joints in the longest chain from a root. Default 1,024.
    pub depth: usize,
    /// Keys over all clips. Default 16,000,000.
    pub keys: usize,
    /// Bytes of all clips once baked. Default 96 MiB.
    pub baked_bytes: usize,
    /// Pixels along a texture's longer side. Default 8,192.
    pub texture_size: usize,
    /// Bytes of all textures once decoded, at four to a pixel. Default 2 GiB.
    pub texture_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 256 << 20,
            vertices: 2_000_000,
            triangles: 4_000_000,
            morph_deltas: 8_000_000,
            joints: 4096,
            depth: 1024,
            keys: 16_000_000,
            baked_bytes: 96 << 20,
            texture_size: 8192,
            texture_bytes: 2 << 30,
        }
    }
}
