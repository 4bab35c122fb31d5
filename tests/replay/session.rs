//! Made-up games, and ways to record them.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use throng::glam::{Quat, Vec3};
use throng::replay::{
    Camera, ConvertOptions, Event, Form, Lens, Moment, Precision, Recorder, RecorderOptions,
    Recording, ReplayError, convert,
};
use throng::{
    Appearance, CharacterState, ClipId, ColorId, Extras, Frame, Layer, PartId, RigId, Rigs,
    TextureSetId,
};

use crate::random::{self, Shape};

pub struct Session {
    pub rigs: Rigs,
    pub frames: Vec<(Frame, Moment)>,
}

pub fn options(precision: Precision) -> RecorderOptions {
    let mut options = RecorderOptions::default();
    (options.wait, options.precision) = (true, precision);
    options
}

pub fn open(bytes: &[u8]) -> Recording {
    try_open(bytes).unwrap()
}

pub fn try_open(bytes: &[u8]) -> Result<Recording, ReplayError> {
    Recording::from_reader(Cursor::new(bytes.to_vec()))
}

pub fn read(recording: &mut Recording, index: usize) -> (Frame, Moment) {
    let mut frame = Frame::new();
    let moment = recording.read(index, &mut frame).unwrap();
    (frame, moment)
}

pub fn read_all(recording: &mut Recording) -> Vec<(Frame, Moment)> {
    (0..recording.frame_count()).map(|index| read(recording, index)).collect()
}

pub fn converted(
    bytes: &[u8],
    form: Form,
    options: &ConvertOptions,
) -> Result<Vec<u8>, ReplayError> {
    let (folder, mut output) = (tempfile::tempdir().unwrap(), Vec::new());
    convert(write(folder.path(), "input", bytes), &mut output, form, options).map(|_| output)
}

pub fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, bytes).unwrap();
    path
}

pub fn small_rig() -> (Rigs, RigId) {
    let mut rigs = Rigs::new();
    let rig = rigs.add(random::rig(&mut Rng::with_seed(1), 3, Shape::Chain));
    (rigs, rig)
}

impl Session {
    /// `frames` at 60 a second, with the characters that `cast` gives for each.
    pub fn steady(frames: u32, cast: impl Fn(u32, RigId) -> Vec<CharacterState>) -> Self {
        let (rigs, rig) = small_rig();
        let moment = |tick| Moment::new(f64::from(tick) / 60.0, u64::from(tick));
        let frames = (0..frames).map(|tick| (cast(tick, rig).into_iter().collect(), moment(tick)));
        Self { rigs, frames: frames.collect() }
    }

    /// Everything that can happen, at a varying rate: spawns, despawns, reused ids, reordering,
    /// teleports, and changes to every field. Characters start within `reach` of the origin.
    pub fn eventful(seed: u64, frames: usize, reach: f32) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let mut rigs = Rigs::new();
        let ids = [2, 5].map(|joints| rigs.add(random::rig(rng, joints, Shape::Tree)));
        let mut cast: Vec<(CharacterState, Option<Extras>, Vec3)> = Vec::new();
        let mut session = Self { rigs: rigs.clone(), frames: Vec::new() };
        let mut time = rng.f64() * 1000.0 - 100.0;
        let bare = rigs[ids[0]].appearance();
        for tick in 0..frames as u64 {
            let seconds = 0.01 + rng.f32() * 0.1;
            time += f64::from(seconds);
            cast.retain(|_| rng.u8(..30) > 0);
            while cast.is_empty() || rng.u8(..5) == 0 {
                let id = if rng.bool() { rng.u64(..12) } else { rng.u64(..) };
                let state = CharacterState::new(id, ids[rng.usize(..2)]);
                let state = state.with_position(random::vector(rng, reach));
                cast.insert(rng.usize(..=cast.len()), (state, None, random::vector(rng, 3.0)));
            }
            if rng.u8(..20) == 0 {
                rng.shuffle(&mut cast);
            }
            let mut frame = Frame::new();
            for (state, extras, velocity) in &mut cast {
                *state = moved(*state, *velocity, seconds);
                change_something(rng, &rigs, state, extras);
                let index = frame.push(*state);
                // Each keeps one, or none, for a while.
                let dice = &mut Rng::with_seed(state.id() ^ ((tick + state.id() % 16) / 16));
                dice.bool().then(|| frame.set_appearance(index, appearance(dice, bare)));
                extras.iter().for_each(|extras| frame.extras_mut(index).clone_from(extras));
            }
            session.frames.push((frame, moment(rng, time, tick * 3)));
        }
        session
    }

    pub fn record(&self, options: RecorderOptions) -> Vec<u8> {
        let mut recorder = Recorder::in_memory(f64::INFINITY, options).unwrap();
        for (frame, moment) in &self.frames {
            recorder.record_with(&self.rigs, frame, moment.clone()).unwrap();
        }
        recorder.snapshot().unwrap()
    }

    pub fn bytes(&self, precision: Precision) -> Vec<u8> {
        self.record(options(precision))
    }

    /// Opens a recording on this session's rigs.
    pub fn open(&self, bytes: &[u8]) -> Recording {
        let mut recording = open(bytes);
        recording.load_rigs(&mut self.rigs.clone(), &[]).unwrap();
        recording
    }
}

fn appearance(rng: &mut Rng, mut all: Appearance) -> Appearance {
    for _ in 0..rng.usize(..6) {
        all = all
            .with_part(PartId::new(rng.usize(..Appearance::MAX_PARTS)), true)
            .with_color(ColorId::new(rng.usize(..4)), random::vector(rng, 1.0).abs())
            .with_texture_set(TextureSetId::new(rng.usize(..Appearance::MAX_TEXTURE_SETS)));
    }
    all
}

fn moved(state: CharacterState, velocity: Vec3, seconds: f32) -> CharacterState {
    let layers = state.layers().iter().map(|layer| layer.with_time((layer.time() + seconds) % 1.3));
    state
        .with_position(state.position() + velocity * seconds)
        .with_rotation(Quat::from_rotation_y(velocity.y * seconds) * state.rotation())
        .with_layers(layers)
        .with_teleported(false)
}

fn change_something(
    rng: &mut Rng,
    rigs: &Rigs,
    state: &mut CharacterState,
    extras: &mut Option<Extras>,
) {
    let rig = &rigs[state.rig()];
    match rng.u8(..40) {
        0 => *state = state.with_position(random::vector(rng, 50.0)).with_teleported(true),
        1 => *state = state.with_rotation(random::rotation(rng, 6.3) * (0.5 + rng.f32())),
        2 => *state = state.with_scale(random::vector(rng, 2.0) * 0.01_f32.powi(rng.i32(0..2))),
        3 => *state = state.with_tint(random::vector(rng, 4.0).abs().extend(rng.f32())),
        4 => *state = state.with_views(rng.u16(..)).with_ghost(rng.bool()),
        5 => *state = state.with_highlighted(rng.bool()),
        6..10 => {
            let layers = random::layers(rng, rig).into_iter();
            let flag = |layer: Layer| layer.with_looping(rng.bool()).with_backwards(rng.bool());
            *state = state.with_layers(layers.map(flag));
        }
        10..13 => {
            let mut new = random::extras(rng, rig);
            new.hidden_meshes.extend(rng.bool().then_some(throng::MeshId::new(0)));
            *extras = Some(new);
        }
        13 => *extras = None,
        _ => {}
    }
}

fn moment(rng: &mut Rng, time: f64, tick: u64) -> Moment {
    let mut moment = Moment::new(time, tick);
    if rng.bool() {
        let lens = if rng.bool() { Lens::Perspective } else { Lens::Orthographic }(rng.f32());
        let mut camera = Camera::new(random::vector(rng, 9.0), random::rotation(rng, 3.0), lens);
        camera.cut = rng.bool();
        moment.camera = Some(camera);
    }
    while rng.u8(..6) == 0 {
        let event = Event::new("a \"hit\"\n<é>", time - rng.f64() * 0.01).with_data([rng.u8(..)]);
        moment.events.push(if rng.bool() { event.with_character(rng.u64(..)) } else { event });
    }
    moment.data = (0..rng.usize(..4)).map(|_| rng.u8(..)).collect();
    moment.dropped = u32::from(rng.u8(..20) == 0);
    moment
}

/// One character walking along X at 1 m/s, on a loop of clip 1.
pub fn walker(tick: u32, rig: RigId) -> CharacterState {
    let time = tick as f32 / 60.0;
    let layer = Layer::new(ClipId::new(1), time % 0.3).with_looping(true);
    CharacterState::new(7, rig).with_position(Vec3::X * time).with_layers([layer])
}
