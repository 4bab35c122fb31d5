//! Frames

use std::sync::atomic::{AtomicBool, Ordering};

use throng::Frame;

use crate::appearance::throng_appearance;
use crate::character::{THRONG_MAX_CHARACTERS, throng_character};
use crate::error::{Result, answer, call};
use crate::extras::{throng_attachment, throng_extras};
use crate::ffi::*;
use crate::handles::Table;
use crate::result::throng_result;
use crate::rig_set::rigs;

pub(crate) static FRAMES: Table<Frame> = Table::new("throng_frame");

/// Every character at one instant: what is drawn, picked and recorded. Keep one and refill it.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct throng_frame {
    pub id: u64,
}

/// What to fill a frame with.
#[repr(C)]
pub struct throng_frame_desc {
    pub characters: *const throng_character,
    /// At most THRONG_MAX_CHARACTERS.
    pub count: usize,
    /// One for each character, or null.
    pub appearances: *const throng_appearance,
    /// In any order. Of two for one character, the later counts.
    pub extras: *const throng_extras,
    pub extras_count: usize,
    pub attachments: *const throng_attachment,
    pub attachment_count: usize,
    pub reserved: [u64; 8],
}
growable!(throng_frame_desc);

/// Makes a frame with nobody in it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_frame_create(frame: Option<&mut throng_frame>) -> throng_result {
    answer(frame, || Ok(throng_frame { id: FRAMES.add(Frame::new()) }))
}

/// Destroys a frame. What was prepared or recorded from it is not affected.
#[unsafe(no_mangle)]
pub extern "C" fn throng_frame_destroy(frame: throng_frame) -> throng_result {
    call(|| FRAMES.remove(frame.id).map(drop))
}

/// Changes a frame to hold just these characters, on many threads. If they are refused, it is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_frame_fill(
    frame: throng_frame,
    desc: Option<&throng_frame_desc>,
) -> throng_result {
    call(|| {
        let mut frame = FRAMES.change(frame.id)?;
        // SAFETY: the caller's promise.
        let filled = descriptor(desc).and_then(|desc| unsafe { fill(&mut frame, desc) });
        filled.inspect_err(|_| frame.clear())
    })
}

/// Changes `frame` to lie between two others, which it reads: `from` at a `t` of 0, and `to` at 1.
/// It gets the characters of `to`, matched by id. For drawing between fixed steps.
#[unsafe(no_mangle)]
pub extern "C" fn throng_frame_interpolate(
    frame: throng_frame,
    from: throng_frame,
    to: throng_frame,
    t: f32,
) -> throng_result {
    call(|| {
        finite("t", [t])?;
        let (from, to) = (FRAMES.read(from.id)?, FRAMES.read(to.id)?);
        FRAMES.change(frame.id).map(|mut frame| frame.interpolate(&rigs(), &from, &to, t))
    })
}

/// Reads how many characters a frame has.
#[unsafe(no_mangle)]
pub extern "C" fn throng_frame_count(
    frame: throng_frame,
    count: Option<&mut usize>,
) -> throng_result {
    answer(count, || Ok(FRAMES.read(frame.id)?.len()))
}

/// Reads `count` characters from index `first`, and their appearances unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_frame_get(
    frame: throng_frame,
    first: usize,
    count: usize,
    characters: *mut throng_character,
    appearances: *mut throng_appearance,
) -> throng_result {
    call(|| {
        let frame = FRAMES.read(frame.id)?;
        let indices = range("characters", first, count, frame.len())?;
        // SAFETY: the caller's promise.
        let (characters, appearances) = unsafe {
            (
                array_mut("characters", characters, count)?,
                array_mut("appearances", appearances, unless_null(appearances, count))?,
            )
        };
        for (place, state) in characters.iter_mut().zip(&frame.characters()[first..]) {
            *place = throng_character::of(state);
        }
        for (place, index) in appearances.iter_mut().zip(indices) {
            *place = frame.appearance(index).map(throng_appearance::of).unwrap_or_default();
        }
        Ok(())
    })
}

/// # Safety
/// The descriptor's pointers are as the header says.
unsafe fn fill(frame: &mut Frame, desc: &throng_frame_desc) -> Result {
    let count = desc.count;
    within("characters", count, THRONG_MAX_CHARACTERS)?;
    // SAFETY: the caller's promise.
    let (characters, appearances, extras, attachments) = unsafe {
        (
            array("characters", desc.characters, count)?,
            array("appearances", desc.appearances, unless_null(desc.appearances, count))?,
            array("extras", desc.extras, desc.extras_count)?,
            array("attachments", desc.attachments, desc.attachment_count)?,
        )
    };

    // Checked while each is in the cache; only a failure costs a second pass.
    let has_fault = AtomicBool::new(false);
    frame.fill(count, |index| {
        if characters[index].fault().is_some() {
            has_fault.store(true, Ordering::Relaxed);
        }
        characters[index].state()
    });
    if has_fault.into_inner() {
        throng_character::check_all(characters)?;
    }
    for (index, appearance) in appearances.iter().enumerate() {
        appearance.check()?;
        if let Some(appearance) = appearance.to_rust() {
            frame.set_appearance(index, appearance);
        }
    }
    for each in extras {
        range("characters", each.index, 1, count)?;
        // SAFETY: the caller's promise.
        unsafe { each.write_to(frame.extras_mut(each.index)) }?;
    }
    let rigs = rigs();
    let attachments = attachments.iter().map(|each| each.to_rust(&rigs, characters));
    frame.attach(&rigs, &attachments.collect::<Result<Vec<_>>>()?);
    Ok(())
}
