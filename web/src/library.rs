//! The cooked rigs that recordings can find: the page's own, and those that were dropped on it.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use anyhow::Result;
use throng::browser::PageRig;
use throng::replay::RigSearch;
use throng::{ClipId, FileSource, Rig};

/// By file name.
#[derive(Default, Clone)]
pub struct Library(BTreeMap<String, Arc<PageRig>>);

impl Library {
    pub fn add(&mut self, rig: PageRig) {
        self.0.insert(rig.name.clone(), rig.into());
    }

    pub fn add_file(&mut self, name: String, file: &[u8]) -> Result<()> {
        Rig::from_bytes(&name, file)?;
        self.add(PageRig::new(name, file, Vec::new())?);
        Ok(())
    }

    /// The clips that were cut from a rig that was found here.
    pub fn cut_clips(&self, rig: &Rig) -> impl Iterator<Item = ClipId> {
        let own = rig.path().and_then(|path| self.0.get(path.to_str()?));
        own.into_iter().flat_map(|own| &own.cut_clips).filter_map(|name| rig.clip(name).ok())
    }

    pub fn search(&self) -> RigSearch {
        let mut search = RigSearch::default();
        search.files = Some(Arc::new(self.clone()));
        search
    }
}

impl FileSource for Library {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.0.get(name).ok_or(io::ErrorKind::NotFound)?.file().map_err(io::Error::other)
    }
}
