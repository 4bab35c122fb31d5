//! Why a renderer refused a call.

use crate::rig::RigError;

/// A call that a renderer refused. The renderer stays usable.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// No device could be opened.
    #[error(
        "no usable GPU ({0}). Install a Vulkan driver; on Debian or Ubuntu, `apt install libvulkan1 \
         mesa-vulkan-drivers` gives one that works without a graphics card"
    )]
    NoGpu(String),
    /// SDL failed, as it does when memory runs out or the device is lost.
    #[error("SDL could not {action}: {message}")]
    #[non_exhaustive]
    Sdl {
        /// What was being done.
        action: &'static str,
        /// What SDL said.
        message: String,
    },
    /// The device takes none of the forms that this shader comes in.
    #[error("the device takes none of the formats of shader {0:?}")]
    NoShaderFormat(String),
    /// The host's fragment shader does not fit throng, SDL or the pipeline's targets.
    #[error("fragment shader {name:?} does not fit: {cause}")]
    #[non_exhaustive]
    Shader {
        /// The name it was given.
        name: String,
        /// The mismatch.
        cause: String,
    },
    /// The device cannot draw into these targets, or the pipeline cannot use them.
    #[error("unusable targets: {0}")]
    Targets(String),
    /// A raw pointer was null.
    #[error("the {0} is null")]
    NullPointer(&'static str),
    /// A pipeline, a shadow map or occluders were made on another device.
    #[error("the pipeline, shadow map or occluders belong to another device")]
    OtherDevice,
    /// A call came before the one that it depends on.
    #[error("call `{first}` before `{then}`")]
    #[non_exhaustive]
    OutOfOrder {
        /// The call that is missing.
        first: &'static str,
        /// The call that was made.
        then: &'static str,
    },
    /// The renderer was used after `shutdown`.
    #[error("the renderer has been shut down")]
    ShutDown,
    /// `set_rig` was called twice.
    #[error("a rig is installed already; make another renderer for another rig")]
    RigAlreadySet,
    /// The rig asked for is not the installed one.
    #[error("that rig is not the one installed in this renderer")]
    OtherRig,
    /// A raw mesh contradicts itself or the joint count.
    #[error(transparent)]
    Mesh(#[from] RigError),
    /// The palette is not one matrix for each joint of each instance.
    #[error("the palette has {found} matrices, but {instances} instances of {joints} joints need {}", instances * joints)]
    #[non_exhaustive]
    PaletteLength {
        /// Matrices given.
        found: usize,
        /// Instances given.
        instances: usize,
        /// Joints in the rig.
        joints: usize,
    },
    /// An instance's `palette_base` is not its index times the joint count.
    #[error("instance {instance} has palette_base {found}, where {expected} is expected")]
    #[non_exhaustive]
    PaletteBase {
        /// Its index.
        instance: usize,
        /// What it has.
        found: u32,
        /// What it should have.
        expected: usize,
    },
    /// No view has this index.
    #[error("there is no view {index}; {count} were prepared")]
    #[non_exhaustive]
    NoSuchView {
        /// The index asked for.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// Something is past a stated limit.
    #[error("{what}: {count} is over the limit of {max}")]
    #[non_exhaustive]
    OverLimit {
        /// What is limited.
        what: &'static str,
        /// How much was asked for.
        count: usize,
        /// The most there can be.
        max: usize,
    },
    /// The id finds no rig.
    #[error("that rig is not in the set; it may have been removed")]
    NoSuchRig,
}

impl RenderError {
    pub(crate) fn sdl(action: &'static str, error: sdl3::Error) -> Self {
        Self::Sdl { action, message: error.to_string() }
    }

    pub(super) fn within(what: &'static str, count: usize, max: usize) -> Result<(), Self> {
        if count <= max { Ok(()) } else { Err(Self::OverLimit { what, count, max }) }
    }
}
