//! Recording

use std::ffi::{c_char, c_void};

use parking_lot::Mutex;
use throng::replay::{
    Camera, Event, Lens, Moment, Precision, Recorder, RecorderOptions, ReplayError, ReplayFault,
};

use crate::character::rotation;
use crate::error::{Error, Result, answer, call};
use crate::ffi::*;
use crate::frame::{FRAMES, throng_frame};
use crate::handles::Table;
use crate::result::throng_result::{self, *};
use crate::rig_set::rigs;

/// The mutex is never locked: it says that no two threads have the recorder at once.
static RECORDERS: Table<Mutex<Recorder>> = Table::new("throng_recorder");

/// Records frames, encoding them on a thread of its own. `throng replay` plays the result.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct throng_recorder {
    pub id: u64,
}

/// Where and how to record.
#[repr(C)]
pub struct throng_recorder_desc {
    /// The file, which is replaced.
    pub path: *const c_char,
    /// In place of a file: how many of the latest seconds to keep in memory, as for a kill-cam.
    pub keep_seconds: f64,
    /// Your frames a second, or about that if you give each its time. Default 60.
    pub fps: f64,
    /// Keeps no more a second than this. By default, all.
    pub max_fps: f64,
    /// Keeps every bit. By default numbers are rounded, finer than the eye sees.
    pub lossless: bool,
    /// Waits when the encoder is 16 frames behind. By default the frame is dropped, and the next says so.
    pub wait: bool,
    /// Puts the rigs into the recording, for sharing.
    pub embed_rigs: bool,
    /// Whatever you want to say about it, such as the level: `metadata_count` of each.
    pub metadata_keys: *const *const c_char,
    pub metadata_values: *const *const c_char,
    pub metadata_count: usize,
    pub reserved: [u64; 8],
}

/// A point of view, looking along its own -Z. With neither `field_of_view` nor `height` there is none.
#[derive(Default)]
#[repr(C)]
pub struct throng_camera {
    pub position: [f32; 3],
    pub rotation: [f32; 4],
    /// From top to bottom: the angle of a perspective lens, or else the metres of an orthographic one.
    pub field_of_view: f32,
    pub height: f32,
    /// It jumped here, so nothing interpolates from the frame before.
    pub cut: bool,
}

/// Something that happened, shown as a mark on the timeline.
#[repr(C)]
pub struct throng_event {
    pub name: *const c_char,
    /// Seconds on your clock.
    pub time: f64,
    /// With `has_character`, the id of the one that it happened to.
    pub character: u64,
    pub has_character: bool,
    /// Your own bytes.
    pub data: *const c_void,
    pub data_size: usize,
    pub reserved: [u64; 2],
}

/// When a frame was, and what came with it.
#[derive(Default)]
#[repr(C)]
pub struct throng_moment {
    /// Seconds on your clock, which never goes back.
    pub time: f64,
    /// Your own number for the frame.
    pub tick: u64,
    pub camera: throng_camera,
    /// What happened since the frame before. Playback leaves these out; see throng_recording_events.
    pub events: *const throng_event,
    pub event_count: usize,
    /// Your own bytes, such as the inputs.
    pub data: *const c_void,
    pub data_size: usize,
    /// How many frames were lost just before this one.
    pub dropped: u32,
    pub reserved: [u64; 4],
}
growable!(throng_recorder_desc, throng_event, throng_moment);

/// Starts a recorder. Fails with THRONG_ERROR_FILE if the file cannot be made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_recorder_create(
    desc: Option<&throng_recorder_desc>,
    recorder: Option<&mut throng_recorder>,
) -> throng_result {
    answer(recorder, || {
        let desc = descriptor(desc)?;
        // SAFETY: the caller's promise.
        let (path, keys, values) = unsafe {
            (
                optional_text("path", desc.path)?,
                texts("metadata_keys", desc.metadata_keys, desc.metadata_count)?,
                texts("metadata_values", desc.metadata_values, desc.metadata_count)?,
            )
        };
        let mut options = RecorderOptions::default();
        options.fps = or_default(desc.fps, options.fps);
        options.max_fps = (desc.max_fps != 0.0).then_some(desc.max_fps);
        options.precision = if desc.lossless { Precision::Lossless } else { Precision::Compact };
        (options.wait, options.embed_rigs) = (desc.wait, desc.embed_rigs);
        options.metadata =
            keys.into_iter().zip(values).map(|(k, v)| (k.into(), v.into())).collect();
        let recorder = match (path, desc.keep_seconds != 0.0) {
            (Some(path), false) => Recorder::create(path, options).map_err(refused)?,
            (None, true) => Recorder::in_memory(desc.keep_seconds, options).map_err(refused)?,
            _ => return Err(THRONG_ERROR_ARGUMENT.because("give either `path` or `keep_seconds`")),
        };
        Ok(throng_recorder { id: RECORDERS.add(recorder.into()) })
    })
}

/// Waits for the frames in its queue, finishes its file and destroys it. THRONG_ERROR_FILE says that
/// the file is not whole; the recorder is destroyed even so.
#[unsafe(no_mangle)]
pub extern "C" fn throng_recorder_destroy(recorder: throng_recorder) -> throng_result {
    call(|| Ok(RECORDERS.remove(recorder.id)?.map_or(Ok(()), |it| it.into_inner().finish())?))
}

/// Changes it by a copy of `frame`, which it reads. With a null `moment`, that comes one tick after the
/// last. A frame that is over a limit, or whose time goes back, is refused and recording can go on.
/// A failure to write comes back from a later call, and from all after that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_recorder_record(
    recorder: throng_recorder,
    frame: throng_frame,
    moment: Option<&throng_moment>,
) -> throng_result {
    call(|| {
        let (mut recorder, frame) = (RECORDERS.change(recorder.id)?, FRAMES.read(frame.id)?);
        let recorder = recorder.get_mut();
        // SAFETY: the caller's promise.
        let moment = moment.map(|moment| unsafe { moment.to_rust() }).transpose()?;
        let moment = moment.unwrap_or_else(|| recorder.next_moment());
        recorder.record_with(&rigs(), &frame, moment).map_err(refused)
    })
}

/// Changes a recorder with `keep_seconds` by waiting for its queue, and writes what it holds to a file.
/// Recording goes on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_recorder_save(
    recorder: throng_recorder,
    path: *const c_char,
) -> throng_result {
    call(|| {
        // SAFETY: the caller's promise.
        let path = unsafe { text("path", path) }?;
        let bytes = recorder.snapshot()?;
        let failed = |error| THRONG_ERROR_FILE.because(format_args!("{path}: {error}"));
        std::fs::write(path, bytes).map_err(failed)
    })
}

/// What is invalid in a file being read is the file's fault, but here it is the caller's.
fn refused(error: ReplayError) -> Error {
    match error.cause() {
        ReplayFault::Invalid(_) => THRONG_ERROR_ARGUMENT.because(error),
        _ => error.into(),
    }
}

impl throng_recorder {
    pub(crate) fn snapshot(self) -> Result<Vec<u8>> {
        RECORDERS.change(self.id)?.get_mut().snapshot().map_err(refused)
    }
}

/// More than a recording holds with one frame. It is checked before anything is copied.
const MOST_BYTES: usize = 1 << 30;

/// # Safety
/// As for [`array`].
unsafe fn own_bytes(data: *const c_void, size: usize) -> Result<Vec<u8>> {
    within("`data_size`", size, MOST_BYTES)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { array("data", data.cast(), size) }?.to_vec())
}

impl throng_camera {
    pub(crate) fn of(camera: Camera) -> Self {
        let (position, rotation) = (camera.position.into(), camera.rotation.into());
        let placed = Self { position, rotation, cut: camera.cut, ..Self::default() };
        match camera.lens {
            Lens::Perspective(field_of_view) => Self { field_of_view, ..placed },
            Lens::Orthographic(height) => Self { height, ..placed },
            _ => placed,
        }
    }

    fn to_rust(&self) -> Option<Camera> {
        let lens = match (self.field_of_view, self.height) {
            (0.0, 0.0) => return None,
            (0.0, height) => Lens::Orthographic(height),
            (angle, _) => Lens::Perspective(angle),
        };
        let mut camera = Camera::new(self.position.into(), rotation(self.rotation), lens);
        camera.cut = self.cut;
        Some(camera)
    }
}

impl throng_event {
    /// # Safety
    /// Its pointers are as the header says.
    unsafe fn to_rust(&self) -> Result<Event> {
        // SAFETY: the caller's promise.
        let (name, data) =
            unsafe { (text("name", self.checked()?.name)?, own_bytes(self.data, self.data_size)?) };
        let mut event = Event::new(name, self.time).with_data(data);
        event.character = self.has_character.then_some(self.character);
        Ok(event)
    }
}

impl throng_moment {
    /// # Safety
    /// Its pointers are as the header says.
    unsafe fn to_rust(&self) -> Result<Moment> {
        let mut moment = Moment::new(self.checked()?.time, self.tick);
        (moment.camera, moment.dropped) = (self.camera.to_rust(), self.dropped);
        // SAFETY: the caller's promise.
        unsafe {
            let events = array("events", self.events, self.event_count)?;
            moment.events = events.iter().map(|event| event.to_rust()).collect::<Result<_>>()?;
            moment.data = own_bytes(self.data, self.data_size)?;
        }
        Ok(moment)
    }
}
