//! A few frames from across a recording, cut down or repeated to make a crowd of any size.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::{Result, ensure};
use throng::glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use throng::glam::{Vec3, vec3};
use throng::replay::{Camera, RigSearch};
use throng::{Aabb, CharacterState, Frame, Rigs, View};
use throng_viewer::{CameraController, CameraMode, Seek, ShownFrame};

use super::TuningArgs;
use super::shot::Shot;
use crate::viewer::open_playback;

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
    recorded: Vec<Recorded>,
    resized: Vec<(Frame, View)>,
    next: usize,
    size: [u32; 2],
}

struct Recorded {
    number: usize,
    frame: Frame,
    camera: Option<Camera>,
}

impl Excerpt {
    pub fn open(
        path: &Path,
        tuning: &TuningArgs,
        search: &RigSearch,
        size: [u32; 2],
    ) -> Result<Self> {
        let mut playback = open_playback(path, &[], search)?;
        let (length, characters) =
            (playback.recording().frame_count(), playback.recording().max_characters());
        let frames = playback.range(tuning.frame, tuning.frame)?;
        let (mut recorded, end) = (Vec::new(), frames.end() + 1);
        let stride = length.div_ceil(frames_for(characters));
        for start in frames.step_by(stride) {
            for number in start..end.min(start + stride) {
                if playback.seek(Seek::Frame(number))? && !playback.shown.frame.is_empty() {
                    let (whole, camera) = (playback.shown.frame.clone(), playback.shown.camera);
                    let frame = tuning.without.iter().fold(whole, |it, cut| cut.removed_from(&it));
                    recorded.push(Recorded { number, frame, camera });
                    break;
                }
            }
        }
        let fault = match tuning.frame {
            Some(number) => format!("frame {number} is damaged, or has nobody in it"),
            None => "no frame has anybody in it".to_owned(),
        };
        ensure!(!recorded.is_empty(), "{}: {fault}", path.display());
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (shown, resized) = (playback.shown, Vec::new());
        Ok(Self { name, length, characters, shown, recorded, resized, next: 0, size })
    }

    pub fn rigs(&self) -> &Rigs {
        &self.shown.rigs
    }

    /// The number and the characters of its frame, if it has only one.
    pub fn only_frame(&self) -> Option<(usize, usize)> {
        let [only] = &self.recorded[..] else { return None };
        Some((only.number, only.frame.len()))
    }

    /// Keeps only the frame of the greatest `weight`, judging each by its first `characters`. Resize it
    /// afterwards.
    pub fn keep_heaviest<W: Ord>(
        &mut self,
        characters: usize,
        mut weight: impl FnMut(Shot) -> Result<W>,
    ) -> Result<()> {
        let mut weights = Vec::new();
        for index in 0..self.recorded.len() {
            let view = self.show(index, characters.min(self.recorded[index].frame.len()));
            weights.push((weight(self.shot(view))?, Reverse(index)));
        }
        let (_, Reverse(heaviest)) = weights.into_iter().max().expect("it has a frame");
        self.recorded = vec![self.recorded.swap_remove(heaviest)];
        Ok(())
    }

    pub fn resize(&mut self, characters: usize) {
        self.resized.clear();
        for index in 0..self.recorded.len().min(frames_for(characters)) {
            let view = self.show(index, characters);
            self.resized.push((self.shown.frame.clone(), view));
        }
        self.rewind();
    }

    /// Each frame is seen from its recorded camera, or else from one that has everybody in view.
    fn show(&mut self, index: usize, characters: usize) -> View {
        let Recorded { frame, camera, .. } = &self.recorded[index];
        tile(frame, characters, &mut self.shown.frame);
        self.shown.camera = *camera;
        let orbit = CameraController::new(CameraMode::Recorded, None).orbit(&self.shown, self.size);
        let aspect = self.size[0] as f32 / self.size[1] as f32;
        View::new(
            look_at_mat4(orbit.eye(), orbit.target, orbit.rotation() * Vec3::Y),
            perspective(orbit.field_of_view, aspect, 0.1, 1000.0 + 10.0 * orbit.distance),
            self.size,
        )
        .with_samples(1)
    }

    fn shot(&self, view: View) -> Shot<'_> {
        Shot { rigs: &self.shown.rigs, cast: (&self.shown.frame).into(), view }
    }

    pub fn rewind(&mut self) {
        self.next = 0;
    }

    /// Copying a frame stands in for the game's filling it.
    pub fn advance(&mut self) -> Shot<'_> {
        let (frame, view) = &self.resized[self.next];
        self.next = (self.next + 1) % self.resized.len();
        self.shown.frame.clone_from(frame);
        self.shot(*view)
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
