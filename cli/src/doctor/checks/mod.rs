//! The checks, from the simplest up, so that the first to fail is the likeliest cause of the rest.

mod culling;
mod frames;
mod levels;
mod materials;
mod passes;
mod poses;

use anyhow::Result;

use super::context::Context;

pub struct Check {
    pub name: &'static str,
    /// An error counts as one more fault.
    pub run: fn(&mut Context) -> Result<()>,
}

pub const CHECKS: &[Check] = &[
    Check { name: "poses", run: poses::layers },
    Check { name: "overrides", run: poses::overrides },
    Check { name: "shared-poses", run: poses::shared },
    Check { name: "lighting", run: materials::lighting },
    Check { name: "textures", run: materials::textures },
    Check { name: "compressed-textures", run: materials::compressed_textures },
    Check { name: "appearances", run: materials::appearances },
    Check { name: "culling", run: culling::frustum },
    Check { name: "occluders", run: culling::occluders },
    Check { name: "sample-culling", run: culling::samples },
    Check { name: "levels", run: levels::levels },
    Check { name: "shadows", run: passes::shadows },
    Check { name: "blending", run: passes::blending },
    Check { name: "msaa", run: passes::msaa },
    Check { name: "population", run: frames::population },
    Check { name: "uploads-in-flight", run: frames::in_flight },
];
