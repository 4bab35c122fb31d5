//! Loading a crowd's rigs again when their files change.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use throng::{LoadOptions, Rig, RigId};

use super::{Kind, Wander};
use crate::output::{tell, warn};
use crate::rigs;

/// Polling sees a file that an editor replaces by renaming, on any file system.
const POLL: Duration = Duration::from_millis(200);
/// A file that fails to load may still be being written. It gets this many polls to change again.
const POLLS_BEFORE_WARNING: u32 = 5;
/// What mends a rig may be a file that it has never had, such as a manifest's new part.
const POLLS_BETWEEN_RETRIES: u32 = 10;

/// Watches the files of a crowd's rigs, and loads them on a thread of its own.
pub struct Reloader {
    loaded: Receiver<(Kind, Rig)>,
    /// Dropping it ends the thread.
    _alive: Sender<()>,
}

impl Reloader {
    pub fn new(crowd: &Wander) -> Result<Self> {
        let watch =
            |(id, rig): (RigId, &std::sync::Arc<Rig>)| Watch::new(id, rig, crowd.options.clone());
        let mut watches: Vec<Watch> = crowd.rigs.iter().filter_map(watch).collect();
        let ((done, loaded), (_alive, ended)) = (mpsc::channel(), mpsc::channel());
        thread::Builder::new().name("reload".into()).spawn(move || {
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                for result in watches.iter_mut().filter_map(Watch::poll) {
                    match result {
                        Ok(reloaded) => _ = done.send(reloaded),
                        Err(error) => warn(format_args!("keeping the rig as it was: {error:#}")),
                    }
                }
            }
        })?;
        Ok(Self { loaded, _alive })
    }

    /// Gives `crowd` the rigs that have finished loading. It never waits.
    pub fn update(&self, crowd: &mut Wander) {
        for (kind, rig) in self.loaded.try_iter() {
            tell(format_args!("reloaded {}", rig.name()));
            crowd.replace(kind, rig);
        }
    }
}

/// When a file was written, and its length; `None` while it is missing.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// One rig's files.
pub(super) struct Watch {
    id: RigId,
    path: PathBuf,
    options: LoadOptions,
    files: Vec<(PathBuf, Stamp)>,
    /// Polls since they last changed; `None` once they have loaded.
    quiet_polls: Option<u32>,
    failure: Option<anyhow::Error>,
}

impl Watch {
    /// `None` for a rig that came from no file.
    pub fn new(id: RigId, rig: &Rig, options: LoadOptions) -> Option<Self> {
        let (path, files) = (rig.path()?.to_owned(), Vec::new());
        let mut watch = Self { id, path, options, files, quiet_polls: None, failure: None };
        rig.path().into_iter().chain(rig.files()).for_each(|file| watch.add(file));
        Some(watch)
    }

    /// The rig, once its files have changed and then lain still; or, once, why it does not load.
    pub fn poll(&mut self) -> Option<Result<(Kind, Rig)>> {
        self.quiet_polls = self.quiet_polls.map(|polls| polls + 1);
        for (file, known) in &mut self.files {
            let now = stamp(file);
            if std::mem::replace(known, now) != now {
                self.quiet_polls = Some(0);
            }
        }
        let polls = self.quiet_polls?;
        if polls % POLLS_BETWEEN_RETRIES == 1 {
            match self.load() {
                Ok(loaded) => {
                    self.quiet_polls = None;
                    return Some(Ok(loaded));
                }
                Err(error) => self.failure = Some(error),
            }
        }
        self.failure.take_if(|_| polls == POLLS_BEFORE_WARNING).map(Err)
    }

    fn load(&mut self) -> Result<(Kind, Rig)> {
        let rig = rigs::load(Some(&self.path), &self.options)?;
        self.files.retain(|(file, _)| *file == self.path || rig.files().any(|own| own == file));
        rig.files().for_each(|file| self.add(file));
        Ok((Kind::of(self.id, &rig)?, rig))
    }

    fn add(&mut self, file: &Path) {
        if self.files.iter().all(|(known, _)| known != file) {
            self.files.push((file.to_owned(), stamp(file)));
        }
    }
}
