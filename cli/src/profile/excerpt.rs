//! A few frames from across a recording, cut down or repeated to make a crowd of any size.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use throng::glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use throng::glam::{Vec3, vec3};
use throng::replay::Camera;
use throng::{Aabb, CharacterState, Frame, Rigs, View};

use crate::viewer::{CameraController, CameraMode, Playback, Seek, ShownFrame};

const MOST_FRAMES: usize = 16;
/// Large crowds get fewer frames, so that those kept hold about this many characters.
const MOST_CHARACTERS: usize = 1_000_000;

pub struct Excerpt {
    pub name: String,
    /// The whole recording's frames, and the most characters in one.
    pub length: usize,
    pub characters: usize,
    /// It has the rigs of the frames that are kept.
    shown: ShownFrame,
    /// Decoded ahead of time, since a game has no decoding to do.
    recorded: Vec<(Frame, Option<Camera>)>,
    resized: Vec<(Frame, View)>,
    next: usize,
    size: [u32; 2],
}

impl Excerpt {
    pub fn open(path: &Path, rig_folders: &[PathBuf], size: [u32; 2]) -> Result<Self> {
        let mut playback = Playback::open(path, &[], rig_folders)?;
        let (length, characters) =
            (playback.recording().frame_count(), playback.recording().max_characters());
        let mut recorded = Vec::new();
        let stride = length.div_ceil(frames_for(characters));
        for start in (0..length).step_by(stride) {
            for index in start..length.min(start + stride) {
                if playback.seek(Seek::Frame(index))? && !playback.shown.frame.is_empty() {
                    recorded.push((playback.shown.frame.clone(), playback.shown.camera));
                    break;
                }
            }
        }
        ensure!(!recorded.is_empty(), "{}: no frame has anybody in it", path.display());
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (shown, resized) = (playback.shown, Vec::new());
        Ok(Self { name, length, characters, shown, recorded, resized, next: 0, size })
    }

    pub fn rigs(&self) -> &Rigs {
        &self.shown.rigs
    }

    /// Each frame is seen from its recorded camera, or else from one that has everybody in view.
    pub fn resize(&mut self, characters: usize) {
        self.resized.clear();
        for (frame, camera) in self.recorded.iter().take(frames_for(characters)) {
            tile(frame, characters, &mut self.shown.frame);
            self.shown.camera = *camera;
            let orbit =
                CameraController::new(CameraMode::Recorded, None).orbit(&self.shown, self.size);
            let aspect = self.size[0] as f32 / self.size[1] as f32;
            let view = View::new(
                look_at_mat4(orbit.eye(), orbit.target, orbit.rotation() * Vec3::Y),
                perspective(orbit.field_of_view, aspect, 0.1, 1000.0 + 10.0 * orbit.distance),
                self.size,
            );
            self.resized.push((self.shown.frame.clone(), view));
        }
        self.rewind();
    }

    pub fn rewind(&mut self) {
        self.next = 0;
    }

    /// Copying a frame stands in for the game's filling it.
    pub fn advance(&mut self) -> (&Rigs, &Frame, View) {
        let (frame, view) = &self.resized[self.next];
        self.next = (self.next + 1) % self.resized.len();
        self.shown.frame.clone_from(frame);
        (&self.shown.rigs, &self.shown.frame, *view)
    }
}

fn frames_for(characters: usize) -> usize {
    (MOST_CHARACTERS / characters.max(1)).clamp(1, MOST_FRAMES)
}

/// The first `count` characters of `source` and of its copies, which stand side by side.
fn tile(source: &Frame, count: usize, out: &mut Frame) {
    const GAP: f32 = 1.5;
    let places = source.characters().iter().map(CharacterState::position);
    let pitch = Aabb::around(places.filter(|place| place.is_finite())).size() + GAP;
    let side = (count.div_ceil(source.len()) as f64).sqrt().ceil() as usize;
    out.fill(count, |index| {
        let (copy, state) = (index / source.len(), source.characters()[index % source.len()]);
        let offset = vec3((copy % side) as f32, 0.0, -((copy / side) as f32)) * pitch;
        state.with_position(state.position() + offset)
    });
    for index in 0..count {
        let appearance = source.appearance(index % source.len());
        appearance.into_iter().for_each(|appearance| out.set_appearance(index, appearance));
    }
    for (first, extras) in source.all_extras() {
        for index in (first..count).step_by(source.len()) {
            out.extras_mut(index).clone_from(extras);
        }
    }
}
