//! Animators

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use throng::rayon::prelude::*;
use throng::{Animator, ClipId, MaskId, Playback, SpeedBlend};

use crate::character::{THRONG_MAX_CHARACTERS, throng_character};
use crate::error::{Result, answer, call};
use crate::ffi::*;
use crate::handles::Table;
use crate::result::throng_result;
use crate::rig_set::rigs;

/// Of one animator in one step, however long that is.
const MOST_EVENTS: usize = 64;

static ANIMATORS: Table<Vec<Animator>> = Table::new("throng_animators");

/// An array of animators. Each turns passing time into one character's layers, events and root
/// motion. You may write layers yourself instead.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct throng_animators {
    pub id: u64,
}

/// What a clip does at its end.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(C)]
pub enum throng_ending {
    THRONG_ENDING_LOOP = 0,
    /// It fades back to what it interrupted.
    THRONG_ENDING_RETURN,
    THRONG_ENDING_HOLD,
}

/// A looping clip of one stride, and the ground speed that it shows.
#[repr(C)]
pub struct throng_gait {
    pub clip: u16,
    pub speed: f32,
}

/// Something to play.
#[repr(C)]
pub struct throng_play_desc {
    pub clip: u16,
    pub ending: MaybeUninit<throng_ending>,
    /// In place of `clip` and `ending`: idle, walk and run, say, mixed by ground speed with the feet in phase.
    pub gaits: *const throng_gait,
    pub gait_count: usize,
    /// Seconds into the clip. With zero, a loop that is playing carries on.
    pub time: f64,
    /// Seconds of cross-fade. The default is a cut.
    pub fade: f32,
    /// Default 1. Below zero it plays backwards.
    pub speed: f32,
    /// Default 1.
    pub weight: f32,
    /// With `masked`, it acts only on this mask's joints, over whatever else plays.
    pub mask: u16,
    pub masked: bool,
    /// It adds how the clip differs from its own start to whatever else plays.
    pub additive: bool,
    /// It is averaged with what is playing, and does not replace it.
    pub alongside: bool,
    pub reserved: [u64; 4],
}

/// A mark in a clip that playback has passed, such as a footstep.
#[repr(C)]
pub struct throng_clip_event {
    /// The animator's.
    pub index: usize,
    pub name: *const c_char,
    pub clip: u16,
    /// That clip's weight.
    pub weight: f32,
}

/// One step of time. Item n of each array goes with animator n.
#[repr(C)]
pub struct throng_advance_desc {
    pub seconds: f64,
    /// Each one's `rig` is read, and its layers are written. One with a stale rig is passed over.
    pub characters: *mut throng_character,
    /// At most the number of animators. The rest stand still.
    pub count: usize,
    /// For gaits, in the rig's units a second. With null they stay as they were, at first zero.
    pub ground_speeds: *const f32,
    /// Takes three floats each: how far its clips' extracted root motion went, in model space. May
    /// be null.
    pub root_motions: *mut f32,
    /// Called on this thread after the step, so it may use the animators: for the first 64 events of
    /// each. May be null.
    pub on_event: Option<unsafe extern "C" fn(user: *mut c_void, event: *const throng_clip_event)>,
    pub user: *mut c_void,
    pub reserved: [u64; 4],
}
growable!(throng_play_desc, throng_advance_desc);

/// Makes `count` animators that play nothing, up to THRONG_MAX_CHARACTERS.
#[unsafe(no_mangle)]
pub extern "C" fn throng_animators_create(
    count: usize,
    animators: Option<&mut throng_animators>,
) -> throng_result {
    answer(animators, || {
        within("animators", count, THRONG_MAX_CHARACTERS)?;
        Ok(throng_animators { id: ANIMATORS.add(vec![Animator::new(); count]) })
    })
}

/// Destroys them all.
#[unsafe(no_mangle)]
pub extern "C" fn throng_animators_destroy(animators: throng_animators) -> throng_result {
    call(|| ANIMATORS.remove(animators.id).map(drop))
}

/// Changes how many there are, at the array's end. New ones play nothing.
#[unsafe(no_mangle)]
pub extern "C" fn throng_animators_resize(
    animators: throng_animators,
    count: usize,
) -> throng_result {
    call(|| {
        within("animators", count, THRONG_MAX_CHARACTERS)?;
        ANIMATORS.change(animators.id).map(|mut all| all.resize(count, Animator::new()))
    })
}

/// Copies `count` animators, as memmove would: to fill a gap, or to save and roll back. Changes `to`
/// and reads `from`, which may be the same.
#[unsafe(no_mangle)]
pub extern "C" fn throng_animators_copy(
    to: throng_animators,
    to_first: usize,
    from: throng_animators,
    from_first: usize,
    count: usize,
) -> throng_result {
    call(|| {
        let copies = ANIMATORS
            .read(from.id)
            .and_then(|all| Ok(all[range("animators", from_first, count, all.len())?].to_vec()))?;
        let mut all = ANIMATORS.change(to.id)?;
        let places = range("animators", to_first, count, all.len())?;
        all.splice(places, copies);
        Ok(())
    })
}

/// Changes what one plays, cutting or fading from wherever it has got to. Asking again for a loop
/// changes only its speed and weight, so you may ask every frame. A clip that the rig lacks is left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_animators_play(
    animators: throng_animators,
    index: usize,
    desc: Option<&throng_play_desc>,
) -> throng_result {
    use throng_ending::*;
    call(|| {
        let desc = descriptor(desc)?;
        // SAFETY: the caller's promise.
        let gaits = unsafe { array("gaits", desc.gaits, desc.gait_count) }?;
        finite("gaits", gaits.iter().map(|gait| gait.speed))?;
        finite("throng_play_desc", [desc.fade, desc.speed, desc.weight, desc.time as f32])?;
        let mut playback = match variant("ending", desc.ending)? {
            _ if !gaits.is_empty() => Playback::by_speed(&SpeedBlend::new(
                gaits.iter().map(|gait| (clip_id(gait.clip), gait.speed)),
            )),
            THRONG_ENDING_LOOP => Playback::looping(clip_id(desc.clip)),
            THRONG_ENDING_RETURN => Playback::once(clip_id(desc.clip)),
            THRONG_ENDING_HOLD => Playback::hold(clip_id(desc.clip)),
        }
        .with_fade(desc.fade)
        .with_speed(or_default(desc.speed, 1.0))
        .with_weight(or_default(desc.weight, 1.0))
        .with_additive(desc.additive);
        if desc.time != 0.0 {
            playback = playback.at_time(desc.time);
        }
        if desc.masked {
            playback = playback.with_mask(MaskId::new(desc.mask.into()));
        }
        let start = if desc.alongside { Animator::add } else { Animator::play };
        change_one(animators, index, |animator| start(animator, playback))
    })
}

/// Changes one, to fade out `clip` or the gaits that have it over `seconds`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_animators_stop(
    animators: throng_animators,
    index: usize,
    clip: u16,
    seconds: f32,
) -> throng_result {
    call(|| {
        finite("seconds", [seconds])?;
        change_one(animators, index, |animator| animator.stop(clip_id(clip), seconds))
    })
}

/// Changes the weight of one's `clip`, or of the gaits that have it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_animators_set_weight(
    animators: throng_animators,
    index: usize,
    clip: u16,
    weight: f32,
) -> throng_result {
    call(|| {
        finite("weight", [weight])?;
        change_one(animators, index, |animator| animator.set_weight(clip_id(clip), weight))
    })
}

/// Changes how fast time passes for all of one's clips and fades. Zero pauses it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_animators_set_speed(
    animators: throng_animators,
    index: usize,
    speed: f32,
) -> throng_result {
    call(|| {
        finite("speed", [speed])?;
        change_one(animators, index, |animator| animator.set_speed(speed))
    })
}

/// Reads whether one was asked for `clip`, and that has not ended or been stopped or replaced.
#[unsafe(no_mangle)]
pub extern "C" fn throng_animators_is_playing(
    animators: throng_animators,
    index: usize,
    clip: u16,
    is_playing: Option<&mut bool>,
) -> throng_result {
    answer(is_playing, || {
        let all = ANIMATORS.read(animators.id)?;
        Ok(all[range("animators", index, 1, all.len())?.start].is_playing(clip_id(clip)))
    })
}

/// Changes them by a step of time, on many threads, and writes each character's layers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_animators_advance(
    animators: throng_animators,
    desc: Option<&throng_advance_desc>,
) -> throng_result {
    call(|| {
        let desc = descriptor(desc)?;
        // SAFETY: the caller's promise.
        let events = unsafe { advance(&mut ANIMATORS.change(animators.id)?, desc) }?;
        let Some(on_event) = desc.on_event else { return Ok(()) };
        for Passed { index, name, clip, weight } in events {
            let event = throng_clip_event { index, name: name.as_ptr(), clip, weight };
            // SAFETY: the caller's promise; the name outlives the call.
            unsafe { on_event(desc.user, &event) };
        }
        Ok(())
    })
}

struct Passed {
    index: usize,
    name: CString,
    clip: u16,
    weight: f32,
}

/// # Safety
/// The descriptor's pointers are as the header says.
unsafe fn advance(animators: &mut [Animator], desc: &throng_advance_desc) -> Result<Vec<Passed>> {
    // Work that is not split stays on this thread.
    let per_task = if throng::rayon::current_num_threads() > 1 { 2048 } else { usize::MAX };
    let (count, seconds, wants_events) = (desc.count, desc.seconds, desc.on_event.is_some());
    range("animators", 0, count, animators.len())?;
    finite("seconds", [seconds])?;
    let motions = desc.root_motions.cast::<[f32; 3]>();
    // SAFETY: the caller's promise.
    let (characters, speeds, motions) = unsafe {
        (
            array_mut("characters", desc.characters, count)?,
            array("ground_speeds", desc.ground_speeds, unless_null(desc.ground_speeds, count))?,
            array_mut("root_motions", motions, unless_null(motions, count))?,
        )
    };
    finite("ground_speeds", speeds.iter().copied())?;

    let rigs = &*rigs();
    let step = |(index, (character, animator)): (usize, (&mut throng_character, &mut Animator))| {
        let Some(rig) = rigs.get(character.rig.to_id()) else { return };
        if let Some(&speed) = speeds.get(index) {
            animator.set_ground_speed(speed);
        }
        animator.advance(rig, seconds);
        character.set_layers(animator.layers(rig));
    };
    characters
        .par_iter_mut()
        .zip(&mut *animators)
        .enumerate()
        .with_min_len(per_task)
        .for_each(step);

    let rig_of = |index: usize| rigs.get(characters[index].rig.to_id());
    motions.par_iter_mut().enumerate().with_min_len(per_task).for_each(|(index, motion)| {
        *motion = rig_of(index).map_or([0.0; 3], |rig| animators[index].root_motion(rig).into());
    });
    let listened = (0..if wants_events { count } else { 0 }).into_par_iter().with_min_len(per_task);
    let passed = listened.flat_map_iter(|index| {
        let events = rig_of(index).map(|rig| animators[index].events(rig)).into_iter().flatten();
        events.take(MOST_EVENTS).map(move |event| {
            let (name, clip) = (c_string(event.name), event.clip.index() as u16);
            Passed { index, name, clip, weight: event.weight }
        })
    });
    Ok(passed.collect())
}

fn clip_id(index: u16) -> ClipId {
    ClipId::new(index.into())
}

fn change_one(
    animators: throng_animators,
    index: usize,
    change: impl FnOnce(&mut Animator),
) -> Result {
    let mut all = ANIMATORS.change(animators.id)?;
    range("animators", index, 1, all.len()).map(|_| change(&mut all[index]))
}
