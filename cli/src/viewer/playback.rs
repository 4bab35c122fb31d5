//! Recordings on disk, for the shared player.

use std::path::{Path, PathBuf};

use anyhow::Result;
use throng::Rigs;
use throng::replay::{Recording, ReplayError, RigSearch};
use throng_viewer::Source;

use crate::output::warn;
use crate::recordings::Playable;

pub type Playback = throng_viewer::Playback<Playable>;

pub fn open_playback(path: &Path, ghosts: &[PathBuf], search: &RigSearch) -> Result<Playback> {
    let main = Playable::open(path, search)?;
    let ghosts = ghosts.iter().map(|path| Playable::open(path, search));
    let mut ghosts: Vec<Playable> = ghosts.collect::<Result<_>>()?;
    ghosts.iter_mut().for_each(|ghost| ghost.needs_a_rig = false);
    Ok(Playback::new(main, ghosts))
}

impl Source for Playable {
    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn recording(&self) -> &Recording {
        &self.recording
    }

    fn recording_mut(&mut self) -> &mut Recording {
        &mut self.recording
    }

    fn load_rigs_at(&mut self, index: usize, rigs: &mut Rigs) -> Result<()> {
        Playable::load_rigs_at(self, index, rigs)
    }

    fn report_damage(&mut self, error: &ReplayError) {
        warn(error);
    }
}
