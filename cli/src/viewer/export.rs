//! Pictures and video of a recording, without a display.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::thread::{self, ScopedJoinHandle};

use anyhow::{Context, Result, bail, ensure};
use throng::replay::Recording;
use throng::{Headless, Picture};
use throng_viewer::{CameraController, Seek};

use super::{Playback, video};
use crate::args::Poses;
use crate::output::{ensure_distinct, warn, write_png, write_qoi};
use crate::progress::Progress;
use crate::window::{Outdoors, Quality};

/// Each holds a picture, so this bounds the memory too.
const MOST_ENCODERS: usize = 8;

type Encode = fn(&Path, &Picture) -> Result<()>;

pub enum Export {
    Picture(PathBuf, Encode),
    Sequence(Numbering, Encode),
    Video(PathBuf),
}

impl Export {
    /// What a path asks for. With `is_range`, pictures are numbered even if it does not say where.
    pub fn to(path: &Path, is_range: bool) -> Result<Self> {
        let encode: Encode = match path
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase()
            .to_str()
        {
            Some("png") => write_png,
            Some("qoi") => write_qoi,
            Some(other) if video::EXTENSIONS.contains(&other) => {
                return Ok(Self::Video(path.to_owned()));
            }
            _ => bail!(
                "{}: the name must end in .png or .qoi, for a page in .html, or for a video in .{}",
                path.display(),
                video::EXTENSIONS.join(", .")
            ),
        };
        Ok(match Numbering::stated(path).or_else(|| is_range.then(|| Numbering::appended(path))) {
            Some(numbering) => Self::Sequence(numbering, encode),
            None => Self::Picture(path.to_owned(), encode),
        })
    }

    pub fn is_one_picture(&self) -> bool {
        matches!(self, Self::Picture(..))
    }

    /// Damaged frames are left out, with a warning.
    pub fn run(
        &self,
        mut playback: Playback,
        frames: RangeInclusive<usize>,
        controller: &CameraController,
        size: [u32; 2],
        poses: Poses,
    ) -> Result<()> {
        let inputs: Vec<PathBuf> = playback.sources().map(|file| file.path.clone()).collect();
        let spare_inputs = |path: &Path| inputs.iter().try_for_each(|i| ensure_distinct(i, path));
        let rate = mean_rate(playback.recording());
        let job = RenderJob { playback, frames, controller, size, poses };
        match self {
            Self::Picture(path, encode) => {
                spare_inputs(path)?;
                job.run(1, |_, picture| encode(path, picture))
            }
            Self::Sequence(numbering, encode) => {
                let cores = thread::available_parallelism().map_or(1, usize::from);
                job.run(cores.min(MOST_ENCODERS), |frame, picture| {
                    let (folder, path) = (&numbering.folder, numbering.path(frame));
                    spare_inputs(&path)?;
                    std::fs::create_dir_all(folder)
                        .with_context(|| format!("cannot make {}", folder.display()))?;
                    encode(&path, picture)
                })
            }
            Self::Video(path) => {
                spare_inputs(path)?;
                video::write(path, size, rate, |feed| job.run(1, |_, picture| feed(picture)))
            }
        }
    }
}

/// The rate at which a picture for each frame takes as long as the whole recording did.
fn mean_rate(recording: &Recording) -> f64 {
    let rate =
        (recording.frame_count() - 1) as f64 / (recording.end_time() - recording.start_time());
    let is_other = rate.is_normal() && (rate / recording.fps() - 1.0).abs() > 1e-3;
    if is_other { rate } else { recording.fps() }.clamp(0.01, 1000.0)
}

/// The names of a sequence's files.
pub struct Numbering {
    folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Numbering {
    /// From a name with `%d` or `%05d` in it.
    fn stated(path: &Path) -> Option<Self> {
        let (before, rest) = path.file_name()?.to_str()?.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
        Some(Self {
            folder: path.with_file_name(""),
            before: before.into(),
            digits,
            after: after.into(),
        })
    }

    /// `shot.png` gives `shot-00012.png`.
    fn appended(path: &Path) -> Self {
        let [stem, extension] = [path.file_stem(), path.extension()].map(Option::unwrap_or_default);
        let (before, after) = (format!("{}-", stem.display()), format!(".{}", extension.display()));
        Self { folder: path.with_file_name(""), before, digits: 5, after }
    }

    fn path(&self, frame: usize) -> PathBuf {
        let Self { folder, before, digits, after } = self;
        folder.join(format!("{before}{frame:0digits$}{after}"))
    }
}

struct RenderJob<'a> {
    playback: Playback,
    frames: RangeInclusive<usize>,
    controller: &'a CameraController,
    size: [u32; 2],
    poses: Poses,
}

impl RenderJob<'_> {
    /// Draws each frame, while up to `encoders` other threads `save` those before it. With one,
    /// they are saved in order.
    fn run(
        self,
        encoders: usize,
        save: impl Fn(usize, &Picture) -> Result<()> + Sync,
    ) -> Result<()> {
        let Self { mut playback, frames, controller, size, poses } = self;
        let mut gpu = Headless::new()?;
        let mut scene = Outdoors::new(gpu.device(), poses, Quality::Fine)?;
        let mut progress = Progress::new(frames.clone().count(), "frames");
        let (mut drawn, mut never_seen) = (0, None);
        let finish = |job: ScopedJoinHandle<'_, Result<()>>| {
            job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        thread::scope(|scope| {
            let (mut jobs, save) = (VecDeque::new(), &save);
            for frame in frames {
                playback.release_rigs();
                if playback.seek(Seek::Frame(frame))? {
                    let camera = controller.orbit(&playback.shown, size);
                    let picture = scene.picture(
                        &mut gpu,
                        (&playback.shown.rigs, &playback.shown.frame),
                        &camera,
                        size,
                    )?;
                    if jobs.len() == encoders {
                        jobs.pop_front().map_or(Ok(()), finish)?;
                    }
                    jobs.push_back(scope.spawn(move || save(frame, &picture)));
                    if drawn == 0 || never_seen.is_some() {
                        never_seen = controller.missing(&playback.shown);
                    }
                    drawn += 1;
                }
                progress.advance();
            }
            jobs.into_iter().try_for_each(finish)
        })?;
        drop(progress);
        let file = playback.main().path.display();
        ensure!(drawn > 0, "{file}: every frame that was asked for is damaged");
        if let Some(id) = never_seen {
            warn(format_args!("these frames have no character {id} to follow"));
        }
        Ok(())
    }
}

#[test]
fn a_sequence_is_numbered_where_its_name_says_or_else_at_the_end() {
    for (name, twelfth) in [
        ("%d.png", "12.png"),
        ("out/f%04d-dark.qoi", "out/f0012-dark.qoi"),
        ("100%d/shot.v2.PNG", "100%d/shot.v2-00012.PNG"),
        ("50% dim.png", "50% dim-00012.png"),
    ] {
        let Ok(Export::Sequence(numbering, _)) = Export::to(Path::new(name), true) else {
            panic!("{name} is no sequence");
        };
        assert_eq!(numbering.path(12), Path::new(twelfth));
    }
}
