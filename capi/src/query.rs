//! Sockets and picking

use throng::glam::Vec2;
use throng::{Pose, Ray};

use crate::error::{Error, answer, call};
use crate::extras::joint_id;
use crate::ffi::*;
use crate::frame::{FRAMES, throng_frame};
use crate::library::throng_mat4;
use crate::result::throng_result::{self, *};
use crate::rig::{item, throng_rig};
use crate::rig_set::rigs;
use crate::view::throng_view;

/// A ray in the world.
#[derive(Default)]
#[repr(C)]
pub struct throng_ray {
    pub origin: [f32; 3],
    /// Of any length.
    pub direction: [f32; 3],
    /// Where it ends, as at a wall. By default it does not.
    pub length: f32,
    /// As a view's.
    pub mask: u16,
    pub reserved: [u64; 2],
}
growable!(throng_ray);

/// Where a ray meets a character.
#[derive(Default)]
#[repr(C)]
pub struct throng_hit {
    /// If not, the rest is zero.
    pub found: bool,
    pub id: u64,
    /// In the frame.
    pub index: usize,
    pub distance: f32,
    pub point: [f32; 3],
    pub reserved: [u64; 2],
}

/// A part of a viewport, in pixels from its top left.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct throng_rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// Reads the matrix from one joint of the character at `index` to the world: where to hang a weapon.
/// It costs only the joints above that one. Fails if the character is invalid.
#[unsafe(no_mangle)]
pub extern "C" fn throng_frame_socket(
    frame: throng_frame,
    index: usize,
    joint: u16,
    to_world: Option<&mut throng_mat4>,
) -> throng_result {
    answer(to_world, || {
        let (frame, rigs) = (FRAMES.read(frame.id)?, rigs());
        range("characters", index, 1, frame.len())?;
        item(
            "joints",
            throng_rig::of(frame.characters()[index].rig()).within(&rigs)?.joints(),
            joint,
        )?;
        frame
            .socket(&rigs, index, joint_id(joint))
            .map(throng_mat4::of)
            .ok_or_else(|| invalid(index))
    })
}

/// Reads the whole pose of the character at `index`: for each joint, its model-space matrix times its
/// inverse bind matrix. `count` must be the rig's number of joints. Fails if the character is invalid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_frame_palette(
    frame: throng_frame,
    index: usize,
    palette: *mut throng_mat4,
    count: usize,
) -> throng_result {
    call(|| {
        let (frame, rigs) = (FRAMES.read(frame.id)?, rigs());
        let state = frame.characters()[range("characters", index, 1, frame.len())?.start];
        let rig = throng_rig::of(state.rig()).within(&rigs)?;
        if count != rig.joints().len() {
            let why = format!("`count` is {count}, but the rig has {} joints", rig.joints().len());
            return Err(THRONG_ERROR_ARGUMENT.because(why));
        }
        // A pose does not look at where the character is, but a socket does.
        let placed = frame.socket(&rigs, index, joint_id(0));
        let pose = placed.and(Pose::new(rig, state.layers(), frame.extras(index)).ok());
        let pose = pose.ok_or_else(|| invalid(index))?;
        // SAFETY: the caller's promise.
        let places = unsafe { array_mut("palette", palette, count) }?;
        places.iter_mut().zip(pose.palette()).for_each(|(to, &from)| *to = throng_mat4::of(from));
        Ok(())
    })
}

/// Gives the endless ray from a view's near plane through a point, in pixels from its top left.
#[unsafe(no_mangle)]
pub extern "C" fn throng_view_ray(
    view: Option<&throng_view>,
    x: f32,
    y: f32,
    ray: Option<&mut throng_ray>,
) -> throng_result {
    answer(ray, || {
        let view = required("view", view)?.to_rust()?;
        finite("x, y", [x, y])?;
        let ray = view.ray(Vec2::new(x, y));
        let (origin, direction) = (ray.origin().into(), ray.direction().into());
        Ok(throng_ray { origin, direction, mask: view.mask(), ..Default::default() })
    })
}

/// Reads a frame for the first character that a ray meets, by its posed triangles. Hidden parts let
/// the ray through; transparent texels do not. A miss is no error.
#[unsafe(no_mangle)]
pub extern "C" fn throng_frame_pick(
    frame: throng_frame,
    ray: Option<&throng_ray>,
    hit: Option<&mut throng_hit>,
) -> throng_result {
    answer(hit, || {
        let given = descriptor(ray)?;
        finite("throng_ray", given.origin.into_iter().chain(given.direction))?;
        if given.direction == [0.0; 3] || given.length.is_nan() {
            return Err(
                THRONG_ERROR_ARGUMENT.because("a throng_ray needs a direction and a length")
            );
        }
        let ray = Ray::new(given.origin.into(), given.direction.into())
            .with_length(or_default(given.length, f32::INFINITY))
            .with_mask(or_default(given.mask, u16::MAX));
        let hit = FRAMES.read(frame.id)?.pick(&rigs(), ray);
        Ok(hit.map_or_else(
            throng_hit::default,
            |throng::Hit { id, index, distance, point, .. }| throng_hit {
                found: true,
                id,
                index,
                distance,
                point: point.into(),
                reserved: [0; 2],
            },
        ))
    })
}

/// Reads a frame for the characters that a view has any part of within `rect`, also behind others.
/// Gives how many there are, and writes the ids of the first `capacity`, in the frame's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_frame_pick_box(
    frame: throng_frame,
    view: Option<&throng_view>,
    rect: throng_rect,
    ids: *mut u64,
    capacity: usize,
    count: Option<&mut usize>,
) -> throng_result {
    answer(count, || {
        let (view, corner) = (required("view", view)?.to_rust()?, Vec2::new(rect.x, rect.y));
        finite("rect", [rect.x, rect.y, rect.width, rect.height])?;
        // SAFETY: the caller's promise.
        let places = unsafe { array_mut("ids", ids, capacity) }?;
        let opposite = corner + Vec2::new(rect.width, rect.height);
        let found = FRAMES.read(frame.id)?.pick_box(&rigs(), &view, corner, opposite);
        places.iter_mut().zip(&found).for_each(|(place, &id)| *place = id);
        Ok(found.len())
    })
}

fn invalid(index: usize) -> Error {
    let why = "names what its rig lacks, or has a number that is not finite";
    THRONG_ERROR_ARGUMENT.because(format_args!("character {index} {why}"))
}
