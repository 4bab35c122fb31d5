//! The ways to get a crowd to the GPU.

use serde::{Deserialize, Serialize};

use crate::args::Poses;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Strategy {
    #[serde(rename = "4x4")]
    HostPalettes,
    #[serde(rename = "3x4")]
    InPlace,
    #[serde(rename = "states")]
    States,
    #[serde(rename = "retained")]
    Retained,
}

impl Strategy {
    pub const ALL: [Self; 4] = [Self::HostPalettes, Self::InPlace, Self::States, Self::Retained];

    pub fn name(self) -> &'static str {
        match self {
            Self::HostPalettes => "4x4",
            Self::InPlace => "3x4",
            Self::States => "states",
            Self::Retained => "retained",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::HostPalettes => "the host's 4x4 palettes, through SkinnedRenderer::set_frame",
            Self::InPlace => "3x4 palettes posed in place, by SkinnedRenderer::pose_frame",
            Self::States => "states only, culled and posed on the GPU by Crowd::prepare",
            Self::Retained => "a Population kept on the GPU, of which only changes are uploaded",
        }
    }

    pub fn poses(self) -> Poses {
        if matches!(self, Self::States | Self::Retained) { Poses::Gpu } else { Poses::Cpu }
    }

    /// A generous estimate of the memory that measuring takes for each character, in bytes.
    pub fn footprint(self, joints: usize) -> usize {
        /// Its entity, its frames, and what the compute passes keep of it.
        const OVERHEAD: usize = 1024;
        /// Of its upload: three transfer buffers and two on the GPU as they cycle, and the bare
        /// copy's three.
        const COPIES: usize = 8;
        let palette = 48 * joints + 64;
        OVERHEAD
            + match self {
                Self::HostPalettes => COPIES * palette + (48 + 64) * joints,
                Self::InPlace => COPIES * palette,
                Self::States => COPIES * 60,
                // A member with every column, which the first frame uploads.
                Self::Retained => COPIES * 184,
            }
    }
}
