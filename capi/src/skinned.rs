//! The skinned renderer

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable, cast_slice, pod_collect_to_vec, try_cast_slice};
use throng::glam::Mat4;
use throng::sdl3_sys::gpu::{
    SDL_GPUCommandBuffer, SDL_GPUCopyPass, SDL_GPUDevice, SDL_GPURenderPass,
};
use throng::{Limits, RawMesh, SkinnedInstance, SkinnedRenderer, Texture};

use crate::character::{THRONG_MAX_CHARACTERS, tint};
use crate::error::{Result, answer, call};
use crate::ffi::*;
use crate::frame::{FRAMES, throng_frame};
use crate::library::throng_mat4;
use crate::look::throng_look;
use crate::pipeline::{throng_pipeline, throng_pipeline_desc, throng_targets};
use crate::renderer::{Renderer, Renderers};
use crate::result::throng_result::{self, *};
use crate::rig::throng_rig;
use crate::rig_set::rigs;
use crate::stats::throng_stats;
use crate::view::throng_view;

static RENDERERS: Renderers<SkinnedRenderer> = Renderers::new("throng_skinned");

/// Draws instances of one rig from palettes that you compute, at full detail and without culling. Give
/// it a rig once; then in each frame, set the frame, upload it in a copy pass and draw it in a render
/// pass. A call that comes before the one it needs fails with THRONG_ERROR_ORDER.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct throng_skinned {
    pub id: u64,
}

/// A vertex in the bind pose.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct throng_vertex {
    pub position: [f32; 3],
    /// Zero for flat shading.
    pub normal: [f32; 3],
    /// V runs down.
    pub uv: [f32; 2],
    /// Taken as it is.
    pub color: [f32; 4],
}

/// The joints that move a vertex. The weights are normalised for you.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct throng_influence {
    pub joints: [u32; 4],
    pub weights: [f32; 4],
}

/// A mesh of your own.
#[repr(C)]
pub struct throng_mesh {
    /// There are `vertex_count` of each.
    pub vertices: *const throng_vertex,
    pub influences: *const throng_influence,
    pub vertex_count: usize,
    /// Three to a triangle, anticlockwise from outside.
    pub indices: *const u32,
    pub index_count: usize,
    /// The base colour: sRGB red, green, blue and alpha bytes, top row first. Null with no size.
    pub texture: *const u8,
    pub texture_width: u32,
    pub texture_height: u32,
    pub reserved: [u64; 8],
}

/// One character of a skinned renderer.
#[repr(C)]
pub struct throng_instance {
    /// From model space to the world. It must be affine.
    pub transform: throng_mat4,
    /// All zero changes nothing.
    pub tint: [f32; 4],
    pub reserved: [u64; 2],
}
growable!(throng_mesh, throng_instance);

/// What a skinned renderer holds.
#[derive(Default)]
#[repr(C)]
pub struct throng_skinned_info {
    pub has_rig: bool,
    pub joint_count: usize,
    /// In the frame that was set last.
    pub instance_count: usize,
    pub stats: throng_stats,
    pub reserved: [u64; 4],
}

/// Makes a renderer, whose default pipeline draws the opaque phase into `targets`, back faces too.
/// `device` is kept, and must outlive it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_skinned_create(
    device: *mut SDL_GPUDevice,
    targets: Option<&throng_targets>,
    skinned: Option<&mut throng_skinned>,
) -> throng_result {
    answer(skinned, || {
        let targets = required("targets", targets)?.to_rust(true)?;
        // SAFETY: the caller's promise.
        let renderer = unsafe { SkinnedRenderer::from_raw(device, targets) }?;
        Ok(throng_skinned { id: RENDERERS.add(Renderer::new(renderer)) })
    })
}

/// Shuts a renderer down and destroys it, with its pipelines, as throng_crowd_destroy does a crowd.
#[unsafe(no_mangle)]
pub extern "C" fn throng_skinned_destroy(skinned: throng_skinned) -> throng_result {
    call(|| RENDERERS.remove(skinned.id).map(drop))
}

/// Changes it to have a rig, made of your own meshes. It takes only one: a second fails with
/// THRONG_ERROR_ORDER. A mesh that is refused is named, and you may try again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_skinned_set_meshes(
    skinned: throng_skinned,
    meshes: *const throng_mesh,
    mesh_count: usize,
    joint_count: usize,
) -> throng_result {
    call(|| {
        // SAFETY: the caller's promise.
        let parts: Result<Vec<_>> = unsafe {
            array("meshes", meshes, mesh_count)?.iter().map(|mesh| mesh.to_rust()).collect()
        };
        let (mut meshes, textures): (Vec<_>, Vec<_>) = parts?.into_iter().unzip();
        meshes.iter_mut().zip(&textures).for_each(|(mesh, own)| mesh.texture = own.as_ref());
        Ok(RENDERERS.change(skinned.id)?.get_mut().inner.set_rig(&meshes, joint_count)?)
    })
}

/// As throng_skinned_set_meshes, with a copy of a loaded rig and its whole materials.
#[unsafe(no_mangle)]
pub extern "C" fn throng_skinned_set_rig(
    skinned: throng_skinned,
    rig: throng_rig,
) -> throng_result {
    call(|| Ok(RENDERERS.change(skinned.id)?.get_mut().inner.set_rig_from(&*rig.get()?)?))
}

/// Changes its frame. `palettes` has, for each instance in turn, an affine matrix for each joint: its
/// model-space matrix times its inverse bind matrix. Aligned to 16 bytes, they are copied only once.
/// If their count is wrong, the frame before is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_skinned_set_frame(
    skinned: throng_skinned,
    palettes: *const throng_mat4,
    matrix_count: usize,
    instances: *const throng_instance,
    instance_count: usize,
) -> throng_result {
    call(|| {
        within("instances", instance_count, THRONG_MAX_CHARACTERS)?;
        let mut renderer = RENDERERS.change(skinned.id)?;
        let renderer = &mut renderer.get_mut().inner;
        let joints = renderer.joint_count();
        // Before any is read, since a wrong count may run past the array.
        if !renderer.rig_installed() {
            return Err(THRONG_ERROR_ORDER.because("give the renderer a rig before a frame"));
        } else if matrix_count != instance_count * joints {
            return Err(THRONG_ERROR_ARGUMENT.because(format_args!(
                "`matrix_count` is {matrix_count}, for {instance_count} instances of {joints} joints"
            )));
        }
        // SAFETY: the caller's promise.
        let (palettes, instances) = unsafe {
            (
                array("palettes", palettes, matrix_count)?,
                array("instances", instances, instance_count)?,
            )
        };
        instances.iter().try_for_each(|instance| instance.checked().map(drop))?;
        let palettes: Cow<[Mat4]> = try_cast_slice(palettes)
            .map_or_else(|_| pod_collect_to_vec(palettes).into(), Cow::from);
        let instances = instances.iter().enumerate().map(|(index, instance)| {
            let base = (index * joints) as u32;
            SkinnedInstance::new(instance.transform.to_glam(), base).with_tint(tint(instance.tint))
        });
        Ok(renderer.set_frame(&palettes, &Vec::from_iter(instances))?)
    })
}

/// Changes its frame to those characters of `frame` that have `rig`, posed on the CPU. That is the rig
/// given to throng_skinned_set_rig. It reads `frame`, and for motion vectors `previous`, which may be zero.
#[unsafe(no_mangle)]
pub extern "C" fn throng_skinned_pose_frame(
    skinned: throng_skinned,
    rig: throng_rig,
    frame: throng_frame,
    previous: throng_frame,
) -> throng_result {
    call(|| {
        let (rigs, frame, id) = (rigs(), FRAMES.read(frame.id)?, rig.to_id());
        rig.within(&rigs)?;
        let mut renderer = RENDERERS.change(skinned.id)?;
        let renderer = &mut renderer.get_mut().inner;
        Ok(match FRAMES.read_optional(previous.id)? {
            Some(previous) => renderer.pose_frame_with_motion(&rigs, id, &frame, &previous),
            None => renderer.pose_frame(&rigs, id, &frame),
        }?)
    })
}

/// Changes it by recording the upload of its frame into `pass`, which is open on `commands`, from its
/// device. A frame that the GPU has already is not sent again. It never waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_skinned_upload(
    skinned: throng_skinned,
    commands: *mut SDL_GPUCommandBuffer,
    pass: *mut SDL_GPUCopyPass,
) -> throng_result {
    call(|| {
        let mut renderer = RENDERERS.change(skinned.id)?;
        // SAFETY: the caller's promise.
        Ok(unsafe { renderer.get_mut().inner.upload_frame_raw(commands, pass) }?)
    })
}

/// Changes it to send its frame again. Call it when you have cancelled the last upload's command buffer.
#[unsafe(no_mangle)]
pub extern "C" fn throng_skinned_forget_upload(skinned: throng_skinned) -> throng_result {
    call(|| RENDERERS.change(skinned.id).map(|mut it| it.get_mut().inner.forget_upload()))
}

/// Draws the uploaded frame, as throng_crowd_draw does. A zero `pipeline` is the default one. The view's
/// occluders are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_skinned_draw(
    skinned: throng_skinned,
    commands: *mut SDL_GPUCommandBuffer,
    pass: *mut SDL_GPURenderPass,
    view: Option<&throng_view>,
    pipeline: throng_pipeline,
) -> throng_result {
    call(|| {
        let (view, renderer) = (required("view", view)?.to_rust()?, RENDERERS.read(skinned.id)?);
        let renderer = renderer.lock();
        let pipeline = (pipeline.id != 0).then(|| renderer.pipeline(pipeline)).transpose()?;
        // SAFETY: the caller's promise.
        Ok(unsafe { renderer.inner.draw_raw(pass, commands, &view, pipeline) }?)
    })
}

/// As throng_crowd_set_look.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_skinned_set_look(
    skinned: throng_skinned,
    look: Option<&throng_look>,
) -> throng_result {
    call(|| {
        // SAFETY: the caller's promise.
        let look = unsafe { descriptor(look)?.to_rust() }?;
        RENDERERS.change(skinned.id).map(|mut it| *it.get_mut().inner.look_mut() = look)
    })
}

/// As throng_crowd_create_pipeline.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_skinned_create_pipeline(
    skinned: throng_skinned,
    desc: Option<&throng_pipeline_desc>,
    pipeline: Option<&mut throng_pipeline>,
) -> throng_result {
    answer(pipeline, || {
        // SAFETY: the caller's promise.
        let desc = unsafe { descriptor(desc)?.to_rust() }?;
        let mut renderer = RENDERERS.change(skinned.id)?;
        let pipeline = renderer.get_mut().inner.pipeline(desc)?;
        Ok(renderer.get_mut().add_pipeline(pipeline))
    })
}

/// As throng_crowd_destroy_pipeline.
#[unsafe(no_mangle)]
pub extern "C" fn throng_skinned_destroy_pipeline(
    skinned: throng_skinned,
    pipeline: throng_pipeline,
) -> throng_result {
    call(|| RENDERERS.change(skinned.id)?.get_mut().remove_pipeline(pipeline))
}

/// Reads what it holds, and its statistics.
#[unsafe(no_mangle)]
pub extern "C" fn throng_skinned_get_info(
    skinned: throng_skinned,
    info: Option<&mut throng_skinned_info>,
) -> throng_result {
    answer(info, || {
        let renderer = RENDERERS.read(skinned.id)?;
        let renderer = &renderer.lock().inner;
        Ok(throng_skinned_info {
            has_rig: renderer.rig_installed(),
            joint_count: renderer.joint_count(),
            instance_count: renderer.pending_instance_count(),
            stats: throng_stats::of(renderer.stats()),
            reserved: [0; 4],
        })
    })
}

impl throng_mesh {
    /// # Safety
    /// Its pointers are as the header says.
    unsafe fn to_rust(&self) -> Result<(RawMesh<'_>, Option<Texture>)> {
        let (limits, [width, height]) =
            (Limits::default(), [self.texture_width, self.texture_height]);
        within("vertices", self.checked()?.vertex_count, limits.vertices)?;
        within("triangles", self.index_count / 3, limits.triangles)?;
        within("a texture's side", width.max(height) as usize, limits.texture_size)?;
        // SAFETY: the caller's promise.
        let (vertices, influences, indices, pixels) = unsafe {
            (
                array("vertices", self.vertices, self.vertex_count)?,
                array("influences", self.influences, self.vertex_count)?,
                array("indices", self.indices, self.index_count)?,
                array("texture", self.texture, 4 * width as usize * height as usize)?,
            )
        };
        let texture = (!self.texture.is_null()).then(|| Texture::new(width, height, pixels.into()));
        Ok((RawMesh::new(cast_slice(vertices), cast_slice(influences), indices), texture))
    }
}
