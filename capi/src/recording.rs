//! Playback

use std::collections::BTreeSet;
use std::ffi::{c_char, c_void};
use std::io::Cursor;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use throng::replay::{Moment, Recording};
use throng::{Frame, RigId, Rigs};

use crate::error::{Result, answer, call};
use crate::ffi::*;
use crate::frame::{FRAMES, throng_frame};
use crate::handles::Table;
use crate::recorder::*;
use crate::result::throng_result::{self, *};
use crate::rig_set::{change_rigs, rigs};

static RECORDINGS: Table<Mutex<Playback>> = Table::new("throng_recording");

/// An open recording, of which only a few seconds are kept in memory.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct throng_recording {
    pub id: u64,
}

/// What to play: a file, one in memory, or what a recorder with `keep_seconds` holds now.
#[repr(C)]
pub struct throng_recording_desc {
    pub path: *const c_char,
    pub bytes: *const c_void,
    pub size: usize,
    /// It is changed, as by throng_recorder_save.
    pub recorder: throng_recorder,
    /// More places to look for its rigs.
    pub rig_folders: *const *const c_char,
    pub rig_folder_count: usize,
    pub reserved: [u64; 8],
}
growable!(throng_recording_desc);

/// What a recording holds.
#[derive(Default)]
#[repr(C)]
pub struct throng_recording_info {
    pub frame_count: usize,
    /// In its fullest frame.
    pub max_characters: usize,
    pub fps: f64,
    /// The times of its first and last frames, on the game's clock.
    pub start_time: f64,
    pub end_time: f64,
    /// Its end is missing, as when its writer was killed.
    pub is_recovered: bool,
    pub reserved: [u64; 8],
}

/// Takes an event, and the index of its frame.
pub type throng_event_callback =
    Option<unsafe extern "C" fn(user: *mut c_void, index: usize, event: *const throng_event)>;

/// Opens a recording. It plays on the rigs that you have loaded, and loads any others from inside it or
/// from the disk; those last until no recording is open, and your own loads wait meanwhile. A rig that
/// is not found is logged, and its characters are not drawn.
/// Fails with THRONG_ERROR_FILE, or with THRONG_ERROR_VERSION for a later release's file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_recording_open(
    desc: Option<&throng_recording_desc>,
    recording: Option<&mut throng_recording>,
) -> throng_result {
    answer(recording, || {
        let desc = descriptor(desc)?;
        // SAFETY: the caller's promise.
        let (path, bytes, folders) = unsafe {
            (
                optional_text("path", desc.path)?,
                array("bytes", desc.bytes.cast::<u8>(), desc.size)?,
                texts("rig_folders", desc.rig_folders, desc.rig_folder_count)?,
            )
        };
        let mut recording = match (path, desc.bytes.is_null(), desc.recorder.id) {
            (Some(path), true, 0) => Recording::open(path)?,
            (None, false, 0) => Recording::from_reader(Cursor::new(bytes.to_vec()))?,
            (None, true, id @ 1..) => {
                Recording::from_reader(Cursor::new(throng_recorder { id }.snapshot()?))?
            }
            _ => {
                return Err(
                    THRONG_ERROR_ARGUMENT.because("give one of `path`, `bytes` and `recorder`")
                );
            }
        };

        let (folders, loaded) =
            (Vec::from_iter(folders.into_iter().map(Into::into)), LoadedRigs::get());
        let found =
            change_rigs(|rigs| loaded.note(rigs, |rigs| recording.load_rigs(rigs, &folders)));
        found.unwrap_or_else(|missing| log::warn!("{missing}"));
        recording.warnings().iter().for_each(|warning| log::warn!("{warning}"));
        let playback = Playback { recording, data: Vec::new(), _rigs: loaded };
        Ok(throng_recording { id: RECORDINGS.add(playback.into()) })
    })
}

/// Destroys an open recording. Its file stays.
#[unsafe(no_mangle)]
pub extern "C" fn throng_recording_close(recording: throng_recording) -> throng_result {
    call(|| RECORDINGS.remove(recording.id).map(drop))
}

/// Reads its length and rate.
#[unsafe(no_mangle)]
pub extern "C" fn throng_recording_get_info(
    recording: throng_recording,
    info: Option<&mut throng_recording_info>,
) -> throng_result {
    answer(info, || {
        let playback = RECORDINGS.read(recording.id)?;
        let recording = &playback.lock().recording;
        Ok(throng_recording_info {
            frame_count: recording.frame_count(),
            max_characters: recording.max_characters(),
            fps: recording.fps(),
            start_time: recording.start_time(),
            end_time: recording.end_time(),
            is_recovered: recording.is_recovered(),
            reserved: [0; 8],
        })
    })
}

/// Reads the metadata under `key`, or fails with THRONG_ERROR_NOT_FOUND. It lasts until this thread's
/// next call that gives a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_recording_metadata(
    recording: throng_recording,
    key: *const c_char,
    value: Option<&mut *const c_char>,
) -> throng_result {
    answer(value, || {
        // SAFETY: the caller's promise.
        let (key, playback) = (unsafe { text("key", key) }?, RECORDINGS.read(recording.id)?);
        let value = playback.lock().recording.metadata().get(key).map(|value| lend(value));
        value.ok_or_else(|| {
            THRONG_ERROR_NOT_FOUND.because(format_args!("no metadata is under {key:?}"))
        })
    })
}

/// Changes the recording's place, and `frame` to the one at `index`. Any order works; forwards is the
/// fastest. `moment` may be null; its `data` lasts until the recording next changes. A damaged frame
/// fails with THRONG_ERROR_FILE, and the others can still be read.
#[unsafe(no_mangle)]
pub extern "C" fn throng_recording_read(
    recording: throng_recording,
    index: usize,
    frame: throng_frame,
    moment: Option<&mut throng_moment>,
) -> throng_result {
    play(recording, frame, moment, |recording, frame| Ok(recording.read(index, frame)?))
}

/// As throng_recording_read, for the instant at `time` between two frames. Time clamps to the
/// recording. The moment is the earlier frame's, with the camera interpolated.
#[unsafe(no_mangle)]
pub extern "C" fn throng_recording_sample(
    recording: throng_recording,
    time: f64,
    frame: throng_frame,
    moment: Option<&mut throng_moment>,
) -> throng_result {
    play(recording, frame, moment, |recording, frame| {
        finite("time", [time])?;
        Ok(recording.sample(time, &rigs(), frame)?)
    })
}

/// Changes the recording's place by reading the whole file, and then calls `on_event` on this thread
/// for each event, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_recording_events(
    recording: throng_recording,
    on_event: throng_event_callback,
    user: *mut c_void,
) -> throng_result {
    call(|| {
        let on_event = required("on_event", on_event)?;
        let events = RECORDINGS.change(recording.id)?.get_mut().recording.events()?;
        for (index, event) in events {
            let name = c_string(&event.name);
            let event = throng_event {
                name: name.as_ptr(),
                time: event.time,
                character: event.character.unwrap_or(0),
                has_character: event.character.is_some(),
                data: start_of(&event.data),
                data_size: event.data.len(),
                reserved: [0; 2],
            };
            // SAFETY: the caller's promise; the name and the bytes outlive the call.
            unsafe { on_event(user, index, &event) };
        }
        Ok(())
    })
}

struct Playback {
    recording: Recording,
    /// The last moment's, which the host may be looking at.
    data: Vec<u8>,
    _rigs: Arc<LoadedRigs>,
}

fn play(
    recording: throng_recording,
    frame: throng_frame,
    moment: Option<&mut throng_moment>,
    read: impl FnOnce(&mut Recording, &mut Frame) -> Result<Moment>,
) -> throng_result {
    answer(moment.or(Some(&mut throng_moment::default())), || {
        let mut playback = RECORDINGS.change(recording.id)?;
        let Playback { recording, data, .. } = playback.get_mut();
        let moment = read(recording, &mut *FRAMES.change(frame.id)?)?;
        *data = moment.data;
        Ok(throng_moment {
            time: moment.time,
            tick: moment.tick,
            camera: moment.camera.map(throng_camera::of).unwrap_or_default(),
            data: start_of(data),
            data_size: data.len(),
            dropped: moment.dropped,
            ..Default::default()
        })
    })
}

fn start_of(bytes: &[u8]) -> *const c_void {
    if bytes.is_empty() { std::ptr::null() } else { bytes.as_ptr().cast() }
}

/// The rigs that open recordings have loaded. They play on each other's, so all go together.
#[derive(Default)]
struct LoadedRigs(Mutex<Vec<RigId>>);

impl LoadedRigs {
    fn get() -> Arc<Self> {
        static SHARED: Mutex<Weak<LoadedRigs>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock();
        let loaded = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&loaded);
        loaded
    }

    /// Takes on the rigs that `load` adds.
    fn note<R>(&self, rigs: &mut Rigs, load: impl FnOnce(&mut Rigs) -> R) -> R {
        let ids = |rigs: &Rigs| BTreeSet::from_iter(rigs.iter().map(|(id, _)| id));
        let (before, result) = (ids(rigs), load(rigs));
        self.0.lock().extend(&ids(rigs) - &before);
        result
    }
}

impl Drop for LoadedRigs {
    fn drop(&mut self) {
        change_rigs(|rigs| self.0.get_mut().iter().for_each(|&id| _ = rigs.remove(id)));
    }
}
