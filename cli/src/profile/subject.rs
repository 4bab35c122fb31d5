//! The crowd that is measured, at any size: a rig in the benchmark's grid, or a recording.

use anyhow::{Result, ensure};
use throng::Rigs;
use throng::replay::RigSearch;

use super::TuningArgs;
use super::excerpt::Excerpt;
use super::shot::{RetainedShot, Shot};
use crate::recordings::is_recording;
use crate::scene::{Camera, STEP_SECONDS, Scene, SceneArgs};

pub struct Subject {
    source: Source,
    /// While it is retained: the share that changes, and the population.
    retained: Option<(f64, RetainedShot)>,
}

enum Source {
    Grid(Box<Scene>, Camera),
    Recording(Box<Excerpt>),
}

impl Subject {
    /// With nobody in it yet.
    pub fn open(args: &SceneArgs, tuning: &TuningArgs, search: &RigSearch) -> Result<Self> {
        let Some(path) = args.rig.as_deref().filter(|path| is_recording(path)) else {
            ensure!(
                tuning.frame.is_none() && tuning.without.is_empty(),
                "--frame and --without apply only to a recording"
            );
            let scene = Scene::empty(args, search.options.clone())?;
            let source = Source::Grid(scene.into(), args.camera.unwrap_or_default());
            return Ok(Self { source, retained: None });
        };
        ensure!(
            args.clip == "0" && args.blend.is_empty() && args.camera.is_none(),
            "{}: a recording has its own clips and camera, so --clip, --blend and --camera do not \
             apply",
            path.display()
        );
        let excerpt = Excerpt::open(path, tuning, search, args.size.0)?;
        Ok(Self { source: Source::Recording(excerpt.into()), retained: None })
    }

    pub fn name(&self) -> String {
        match &self.source {
            Source::Grid(scene, _) => scene.rigs[scene.rig].name().to_owned(),
            Source::Recording(excerpt) => excerpt.name.clone(),
        }
    }

    /// Tells subjects apart, whatever their names.
    pub fn fingerprint(&self) -> String {
        let hashes =
            Vec::from_iter(self.source.rigs().iter().map(|(_, rig)| rig.hash().to_string()));
        match &self.source {
            Source::Grid(..) => hashes.concat(),
            Source::Recording(excerpt) => {
                format!("{}, {} frames of {}", hashes.join("+"), excerpt.length, excerpt.characters)
            }
        }
    }

    pub fn recording(&mut self) -> Option<&mut Excerpt> {
        match &mut self.source {
            Source::Grid(..) => None,
            Source::Recording(excerpt) => Some(excerpt),
        }
    }

    pub fn most_joints(&self) -> usize {
        self.source.rigs().iter().map(|(_, rig)| rig.joints().len()).max().unwrap_or(0)
    }

    /// With a share that is `changing`, its first frame is retained.
    pub fn resize(&mut self, characters: usize, changing: Option<f64>) {
        self.retained = None;
        match &mut self.source {
            Source::Grid(scene, _) => scene.populate(characters),
            Source::Recording(excerpt) => excerpt.resize(characters),
        }
        self.retain(changing);
    }

    /// Makes the next frames ones that upload the same bytes in every run.
    pub fn rewind(&mut self) {
        self.recording().into_iter().for_each(Excerpt::rewind);
        let changing = self.retained.take().map(|(changing, _)| changing);
        self.retain(changing);
    }

    fn retain(&mut self, changing: Option<f64>) {
        self.retained =
            changing.map(|share| (share, RetainedShot::new(self.source.advance(), share)));
    }

    /// Does the game's share of a frame.
    pub fn advance(&mut self) -> Shot<'_> {
        match &mut self.retained {
            Some((_, retained)) => retained.advance(self.source.rigs()),
            None => self.source.advance(),
        }
    }
}

impl Source {
    fn advance(&mut self) -> Shot<'_> {
        match self {
            Self::Grid(scene, camera) => {
                scene.advance(STEP_SECONDS);
                Shot { rigs: &scene.rigs, cast: scene.cast(), view: scene.view(*camera) }
            }
            Self::Recording(excerpt) => excerpt.advance(),
        }
    }

    fn rigs(&self) -> &Rigs {
        match self {
            Self::Grid(scene, _) => &scene.rigs,
            Self::Recording(excerpt) => excerpt.rigs(),
        }
    }
}
