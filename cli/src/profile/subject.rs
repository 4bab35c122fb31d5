//! The crowd that is measured, at any size: a rig in the benchmark's grid, or a recording.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use throng::{Frame, Rigs, View};

use super::excerpt::Excerpt;
use crate::recordings::is_recording;
use crate::scene::{Camera, STEP_SECONDS, Scene, SceneArgs};

pub enum Subject {
    Grid(Box<Scene>, Camera),
    Recording(Box<Excerpt>),
}

impl Subject {
    /// With nobody in it yet.
    pub fn open(args: &SceneArgs, rig_folders: &[PathBuf]) -> Result<Self> {
        let Some(path) = args.rig.as_deref().filter(|path| is_recording(path)) else {
            let scene = Scene::empty(args, true)?;
            return Ok(Self::Grid(scene.into(), args.camera.unwrap_or_default()));
        };
        ensure!(
            args.clip == "0" && args.blend.is_empty() && args.camera.is_none(),
            "{}: a recording has its own clips and camera, so --clip, --blend and --camera do not \
             apply",
            path.display()
        );
        Ok(Self::Recording(Excerpt::open(path, rig_folders, args.size.0)?.into()))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Grid(scene, _) => scene.rigs[scene.rig].name().to_owned(),
            Self::Recording(excerpt) => excerpt.name.clone(),
        }
    }

    /// Tells subjects apart, whatever their names.
    pub fn fingerprint(&self) -> String {
        let hashes = Vec::from_iter(self.rigs().iter().map(|(_, rig)| rig.hash().to_string()));
        match self {
            Self::Grid(..) => hashes.concat(),
            Self::Recording(excerpt) => {
                format!("{}, {} frames of {}", hashes.join("+"), excerpt.length, excerpt.characters)
            }
        }
    }

    /// The crowd's size, if it has one of its own.
    pub fn natural_size(&self) -> Option<usize> {
        match self {
            Self::Grid(..) => None,
            Self::Recording(excerpt) => Some(excerpt.characters),
        }
    }

    pub fn most_joints(&self) -> usize {
        self.rigs().iter().map(|(_, rig)| rig.joints().len()).max().unwrap_or(0)
    }

    pub fn resize(&mut self, characters: usize) {
        match self {
            Self::Grid(scene, _) => scene.populate(characters),
            Self::Recording(excerpt) => excerpt.resize(characters),
        }
    }

    /// Makes the next frame one that uploads the same bytes in every run.
    pub fn rewind(&mut self) {
        if let Self::Recording(excerpt) = self {
            excerpt.rewind();
        }
    }

    /// Does the game's share of a frame.
    pub fn advance(&mut self) -> (&Rigs, &Frame, View) {
        match self {
            Self::Grid(scene, camera) => {
                scene.advance(STEP_SECONDS);
                (&scene.rigs, &scene.frame, scene.view(*camera))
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
