//! The crowd's settings and limits.

use crate::renderer::shaders::constants;

/// Characters in one frame, with the most members that its population has had; half as many with
/// motion vectors.
pub const MAX_CHARACTERS: usize = 1_900_000;
/// Views in one call to `prepare`.
pub const MAX_VIEWS: usize = constants::MAX_VIEWS as usize;
/// Rigs installed in one crowd at once.
pub const MAX_RIGS: usize = constants::MAX_RIGS as usize;

/// How a [`Crowd`](crate::Crowd) trades exactness for speed and memory.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CrowdOptions {
    /// How far, in pixels, a level of detail may stray from the full rig. Default 1; zero draws
    /// everybody in full.
    pub level_error: f32,
    /// How far, in pixels, a shared pose may stray from a character's own. Default 1; zero
    /// poses everybody who is seen, while the budget lasts.
    pub pose_error: f32,
    /// Whether to skip characters that a view cannot see: outside it, behind its occluders or between
    /// its samples. Default on; the picture is the same either way.
    pub cull: bool,
    /// Bytes of GPU memory for poses, shared and own. Default 64 MiB; at most 128 MiB. Once it is
    /// spent, the characters smallest on screen share the nearest pose of their heaviest clip,
    /// and [`CrowdCounts::over_budget`](crate::CrowdCounts::over_budget) counts them.
    pub pose_budget: usize,
    /// How many of a view's blended characters, the nearest, are drawn strictly from the back. The
    /// rest are drawn before them, in no such order. Default 4,096.
    pub sorted_blended: usize,
}

impl Default for CrowdOptions {
    fn default() -> Self {
        Self {
            level_error: 1.0,
            pose_error: 1.0,
            cull: true,
            pose_budget: 64 << 20,
            sorted_blended: 4096,
        }
    }
}
