//! The crowd renderer

use throng::sdl3_sys::gpu::{SDL_GPUCommandBuffer, SDL_GPUDevice, SDL_GPURenderPass};
use throng::{Crowd, CrowdOptions, Prepare};

use crate::error::{Result, answer, call};
use crate::ffi::*;
use crate::frame::{FRAMES, throng_frame};
use crate::look::throng_look;
use crate::pipeline::{throng_pipeline, throng_pipeline_desc};
use crate::population::{POPULATIONS, throng_population};
use crate::renderer::{Renderer, Renderers};
use crate::result::throng_result;
use crate::rig::throng_rig;
use crate::rig_set::rigs;
use crate::stats::throng_stats;
use crate::view::{THRONG_MAX_VIEWS, throng_view};

static CROWDS: Renderers<Crowd> = Renderers::new("throng_crowd");

/// Draws any number of characters of any number of rigs, culled and posed on the GPU. Each frame,
/// prepare it outside any pass, and draw it inside yours.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct throng_crowd {
    pub id: u64,
}

/// How a crowd trades exactness for speed and memory.
#[repr(C)]
pub struct throng_crowd_desc {
    /// How many pixels a level of detail may stray from the full rig. Default 1; below zero, none.
    pub level_error: f32,
    /// The same, for a shared pose from a character's own.
    pub pose_error: f32,
    /// Bytes of GPU memory for poses. Default 64 MiB; at most 128 MiB.
    pub pose_budget: usize,
    /// How many of a view's nearest blended characters are drawn strictly in order. Default 4,096.
    pub sorted_blended: usize,
    /// Draws also those that a view cannot see, for comparison.
    pub no_cull: bool,
    pub reserved: [u64; 8],
}

/// What to make ready to draw.
#[repr(C)]
pub struct throng_prepare_desc {
    /// At most THRONG_MAX_VIEWS. A character that several see is posed once.
    pub views: *const throng_view,
    pub view_count: usize,
    /// Either may be zero. A frame is uploaded whole, and a population's changes alone.
    pub frame: throng_frame,
    pub population: throng_population,
    /// Poses everybody twice, for your shader's `v_previous_clip`. A frame's characters are matched by
    /// id with those of `previous`, which may be zero.
    pub motion_vectors: bool,
    pub previous: throng_frame,
    pub reserved: [u64; 8],
}
growable!(throng_crowd_desc, throng_prepare_desc);

/// Makes a crowd. `device` is kept, and must outlive it. `desc` may be null.
/// Fails with THRONG_ERROR_GPU if the device takes none of throng's shaders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_create(
    device: *mut SDL_GPUDevice,
    desc: Option<&throng_crowd_desc>,
    crowd: Option<&mut throng_crowd>,
) -> throng_result {
    answer(crowd, || {
        // SAFETY: the caller's promise.
        let crowd = unsafe { Crowd::from_raw(device, options(desc)?) }?;
        Ok(throng_crowd { id: CROWDS.add(Renderer::new(crowd)) })
    })
}

/// Destroys a crowd and its pipelines. Submit or cancel what you recorded with it first; frames that
/// are in flight need no waiting for. After a lost device, make a new crowd on the new one.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_destroy(crowd: throng_crowd) -> throng_result {
    call(|| CROWDS.remove(crowd.id).map(drop))
}

/// Changes its options for later frames, as a quality setting would, but for `pose_budget`. `desc` may
/// be null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_set_options(
    crowd: throng_crowd,
    desc: Option<&throng_crowd_desc>,
) -> throng_result {
    call(|| {
        let options = options(desc)?;
        CROWDS.change(crowd.id).map(|mut crowd| crowd.get_mut().inner.set_options(options))
    })
}

/// Changes its look for later draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_set_look(
    crowd: throng_crowd,
    look: Option<&throng_look>,
) -> throng_result {
    call(|| {
        // SAFETY: the caller's promise.
        let look = unsafe { descriptor(look)?.to_rust() }?;
        CROWDS.change(crowd.id).map(|mut crowd| *crowd.get_mut().inner.look_mut() = look)
    })
}

/// Changes it to have a pipeline. Fails if the device cannot draw into the targets, or the shader
/// does not fit, and says how.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_create_pipeline(
    crowd: throng_crowd,
    desc: Option<&throng_pipeline_desc>,
    pipeline: Option<&mut throng_pipeline>,
) -> throng_result {
    answer(pipeline, || {
        // SAFETY: the caller's promise.
        let desc = unsafe { descriptor(desc)?.to_rust() }?;
        let mut crowd = CROWDS.change(crowd.id)?;
        let pipeline = crowd.get_mut().inner.pipeline(desc)?;
        Ok(crowd.get_mut().add_pipeline(pipeline))
    })
}

/// Changes it to be without a pipeline, as when a shader is reloaded.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_destroy_pipeline(
    crowd: throng_crowd,
    pipeline: throng_pipeline,
) -> throng_result {
    call(|| CROWDS.change(crowd.id)?.get_mut().remove_pipeline(pipeline))
}

/// Changes it by copying a rig to the GPU now, as the next prepare otherwise would: behind a loading
/// screen, say. An error says why the rig does not fit; the crowd goes on without it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_install(crowd: throng_crowd, rig: throng_rig) -> throng_result {
    call(|| Ok(CROWDS.change(crowd.id)?.get_mut().inner.install(&rigs(), rig.to_id())?))
}

/// Changes it to draw a new frame, by recording copy and compute passes into `commands`, which is from
/// its device and has no pass open. It reads the frames and the population, and never waits for the GPU.
/// Submit or cancel `commands` before you prepare again, and submit it before any other command buffer
/// that draws the crowd. It may submit command buffers of its own, as to install a rig. If it fails,
/// the frame before can no longer be drawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_prepare(
    crowd: throng_crowd,
    commands: *mut SDL_GPUCommandBuffer,
    desc: Option<&throng_prepare_desc>,
) -> throng_result {
    call(|| {
        let desc = descriptor(desc)?;
        within("views", desc.view_count, THRONG_MAX_VIEWS)?;
        // SAFETY: the caller's promise.
        let given = unsafe { array("views", desc.views, desc.view_count) }?;
        let views: Vec<_> = given.iter().map(throng_view::to_rust).collect::<Result<_>>()?;
        // SAFETY: the caller's promise.
        let occluders = given.iter().map(|view| unsafe { view.occluders() });
        let occluders: Vec<_> = occluders.collect::<Result<_>>()?;
        let frame = FRAMES.read_optional(desc.frame.id)?;
        let previous = FRAMES.read_optional(desc.previous.id)?;
        let population = POPULATIONS.read_optional(desc.population.id)?;

        let mut prepare = Prepare::new(&views);
        prepare = frame.as_deref().into_iter().fold(prepare, Prepare::frame);
        prepare = population.as_deref().into_iter().fold(prepare, Prepare::population);
        if desc.motion_vectors {
            prepare = prepare.motion_vectors(previous.as_deref());
        }
        for (view, own) in occluders.iter().enumerate() {
            prepare = own.iter().fold(prepare, |prepare, own| prepare.occluders(view, own));
        }
        let mut crowd = CROWDS.change(crowd.id)?;
        // SAFETY: the caller's promise.
        Ok(unsafe { crowd.get_mut().inner.prepare_with_raw(commands, &rigs(), prepare) }?)
    })
}

/// Draws what was prepared, from the view at index `view`, into `pass`, which is open on `commands` and
/// has the pipeline's targets. It counts as reading, so threads may record passes at once; they take
/// turns inside. It keeps your viewport and scissor, and replaces the pipeline, the vertex stage's
/// bindings, fragment samplers 0 to 5, and uniforms 0 and 1.
/// Fails with THRONG_ERROR_ORDER before the first prepare.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_draw(
    crowd: throng_crowd,
    commands: *mut SDL_GPUCommandBuffer,
    pass: *mut SDL_GPURenderPass,
    view: usize,
    pipeline: throng_pipeline,
) -> throng_result {
    call(|| {
        let crowd = CROWDS.read(crowd.id)?;
        let crowd = crowd.lock();
        // SAFETY: the caller's promise.
        Ok(unsafe { crowd.inner.draw_raw(pass, commands, view, crowd.pipeline(pipeline)?) }?)
    })
}

/// Reads its statistics.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_stats(
    crowd: throng_crowd,
    stats: Option<&mut throng_stats>,
) -> throng_result {
    answer(stats, || {
        let crowd = CROWDS.read(crowd.id)?;
        let crowd = &crowd.lock().inner;
        Ok(throng_stats {
            over_budget: crowd.counts().over_budget as u64,
            uninstalled_characters: crowd.counts().uninstalled_characters as u64,
            ..throng_stats::of(crowd.stats())
        })
    })
}

/// Changes its statistics to those of the frame prepared last, which must have been submitted. It
/// stalls until the GPU has done that, so it is for tests and tools.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_wait_for_stats(crowd: throng_crowd) -> throng_result {
    call(|| Ok(CROWDS.change(crowd.id)?.get_mut().inner.wait_for_counts().map(drop)?))
}

fn options(desc: Option<&throng_crowd_desc>) -> Result<CrowdOptions> {
    let mut options = CrowdOptions::default();
    let Some(desc) = desc.map(Growable::checked).transpose()? else { return Ok(options) };
    finite("throng_crowd_desc", [desc.level_error, desc.pose_error])?;
    options.level_error = or_default(desc.level_error, options.level_error).max(0.0);
    options.pose_error = or_default(desc.pose_error, options.pose_error).max(0.0);
    options.pose_budget = or_default(desc.pose_budget, options.pose_budget);
    options.sorted_blended = or_default(desc.sorted_blended, options.sorted_blended);
    options.cull = !desc.no_cull;
    Ok(options)
}
