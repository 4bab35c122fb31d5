//! What recording and playback cost: `cargo bench --no-default-features --features replay --bench replay`.

use std::alloc::{GlobalAlloc, Layout, System};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use throng::glam::{Quat, Vec3};
use throng::replay::{Precision, Recorder, RecorderOptions, Recording};
use throng::{CharacterState, ClipId, Frame, Layer, Palettes, Rig, RigId, Rigs};

const CHARACTERS: usize = 10_000;
const FRAMES: usize = 242;

fn main() -> Result<()> {
    // Costs are per core.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let mut rigs = Rigs::new();
    let rig = rigs.add(Rig::mannequin());
    let walk = rigs[rig].clip("walk")?;
    let crowd = Crowd { rig, walk, cycle: rigs[rig].clips()[walk.index()].duration(), rigs };

    println!("{CHARACTERS} characters");
    game_thread(&crowd)?;
    encoding(&crowd, Precision::Compact)?;
    encoding(&crowd, Precision::Lossless)?;
    let folder = tempfile::tempdir()?;
    for frames in [2 * FRAMES, 20 * FRAMES] {
        playback(&crowd, frames, &folder.path().join("crowd.throng"))?;
    }
    Ok(())
}

struct Crowd {
    rigs: Rigs,
    rig: RigId,
    walk: ClipId,
    cycle: f32,
}

impl Crowd {
    /// Everybody walks in a circle of their own.
    fn fill(&self, tick: usize, frame: &mut Frame) {
        frame.fill(CHARACTERS, |index| {
            let mut rng = fastrand::Rng::with_seed(index as u64);
            let centre = Vec3::new(rng.f32(), 0.0, rng.f32()) * 300.0;
            let (walked, radius) = ((1.0 + rng.f32()) * tick as f32 / 60.0, 3.0 + 9.0 * rng.f32());
            let facing = Quat::from_rotation_y(6.3 * rng.f32() + walked / radius);
            CharacterState::new(index as u64, self.rig)
                .with_position(centre - facing * Vec3::X * radius)
                .with_rotation(facing)
                .with_layers([Layer::new(self.walk, (rng.f32() + walked / 1.4) % self.cycle)])
        });
    }
}

/// A game at 60 frames a second, which fills a frame, records it and poses it.
fn game_thread(crowd: &Crowd) -> Result<()> {
    let mut recorder = Recorder::new(std::io::sink(), RecorderOptions::default())?;
    let (mut frame, mut palettes) = (Frame::new(), Palettes::new());
    let (mut recording, mut posing) = (Vec::new(), Vec::new());
    for tick in 0..FRAMES {
        let start = Instant::now();
        crowd.fill(tick, &mut frame);
        timed(&mut recording, || recorder.record(&crowd.rigs, &frame))?;
        timed(&mut posing, || palettes.pose(&crowd.rigs, &frame));
        std::thread::sleep((Duration::from_secs(1) / 60).saturating_sub(start.elapsed()));
    }
    let [recording, posing] = [recording, posing].map(|ms| median(ms) * 1e6 / CHARACTERS as f64);
    println!(
        "game thread: {recording:.1} ns a character, {:.1}% of posing's {posing:.0} ns; {} dropped",
        100.0 * recording / posing,
        recorder.dropped_frames(),
    );
    Ok(recorder.finish()?)
}

fn encoding(crowd: &Crowd, precision: Precision) -> Result<()> {
    let mut frames = vec![Frame::new(); FRAMES];
    frames.iter_mut().enumerate().for_each(|(tick, frame)| crowd.fill(tick, frame));
    let mut options = RecorderOptions::default();
    // With one frame in the queue, copying and encoding take turns.
    (options.wait, options.queue_frames, options.precision) = (true, 1, precision);
    let mut recorder = Recorder::in_memory(f64::INFINITY, options)?;
    let start = Instant::now();
    frames.iter().try_for_each(|frame| recorder.record(&crowd.rigs, frame))?;
    let bytes = recorder.snapshot()?.len();
    println!(
        "{precision:?}: encodes {:.0} frames a second, at {:.2} bytes a character",
        FRAMES as f64 / start.elapsed().as_secs_f64(),
        bytes as f64 / (FRAMES * CHARACTERS) as f64,
    );
    Ok(())
}

fn playback(crowd: &Crowd, frames: usize, path: &Path) -> Result<()> {
    let (mut options, mut frame) = (RecorderOptions::default(), Frame::new());
    options.wait = true;
    let mut recorder = Recorder::create(path, options)?;
    for tick in 0..frames {
        crowd.fill(tick, &mut frame);
        recorder.record(&crowd.rigs, &frame)?;
    }
    recorder.finish()?;

    let before = Counting::reset_peak();
    let mut recording = Recording::open(path)?;
    let mut seeks = Vec::new();
    // To the middle of a chunk that is not in memory.
    for chunk in (0..4).cycle().take(16).map(|quarter| quarter * frames / 121 / 4) {
        timed(&mut seeks, || recording.read(121 * chunk + 60, &mut frame))?;
    }
    let mut rate = |order: &mut dyn Iterator<Item = usize>| -> Result<f64> {
        let start = Instant::now();
        for index in order {
            recording.read(index, &mut frame)?;
        }
        Ok(FRAMES as f64 / start.elapsed().as_secs_f64())
    };
    let (forwards, backwards) = (rate(&mut (0..FRAMES))?, rate(&mut (0..FRAMES).rev())?);
    println!(
        "{frames} frames: a seek takes {:.0} ms; plays {forwards:.0} frames a second, and \
         {backwards:.0} backwards; {:.0} MiB at most",
        median(seeks),
        (PEAK.load(Relaxed) - before) as f64 / f64::from(1 << 20),
    );
    Ok(())
}

fn timed<T>(milliseconds: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    milliseconds.push(start.elapsed().as_secs_f64() * 1e3);
    result
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;
static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

impl Counting {
    /// Returns the bytes in use now.
    fn reset_peak() -> usize {
        let live = LIVE.load(Relaxed);
        PEAK.store(live, Relaxed);
        live
    }
}

// SAFETY: every call goes to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(LIVE.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}
