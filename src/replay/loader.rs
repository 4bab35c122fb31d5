//! Gives declared rigs loaded ones: when a frame needs them, or ahead of that on other threads.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use super::binding::Binding;
use super::bytes::Parsed;
use super::declaration::declared_index;
use super::resolve::Resolver;
use super::{ReplayFault, RigDeclaration};
use crate::animation::Frame;
use crate::rig::source::Kept;
use crate::rig::{Rig, RigId, Rigs, Warning};

/// Of the rigs that are loaded ahead of use, and again of those that are kept after it.
const SPARE_BYTES: usize = 128 << 20;
/// What the smallest rig counts for, so that spare rigs are few as well as small.
const LEAST_BYTES: usize = 4 << 20;
const PREFETCH_THREADS: usize = 2;

/// Gives a declaration with its files, on any thread.
pub(super) type Fetch = Box<dyn FnOnce() -> Parsed<RigDeclaration> + Send>;

/// The rigs that a recording or a stream has declared.
pub(super) trait Catalog {
    fn declared(&self) -> &[RigDeclaration];
    fn warnings(&mut self) -> &mut Vec<Warning>;
    fn fetch(&mut self, index: usize) -> Fetch;
}

/// Its keys are indices in the catalog.
pub(super) struct RigLoader {
    pub resolver: Resolver,
    bindings: Vec<Option<Binding>>,
    /// They are not searched for twice.
    missing: BTreeSet<usize>,
    prefetched: BTreeMap<usize, Prefetch>,
    /// The rigs that it may release.
    added: BTreeMap<RigId, Added>,
    tick: u64,
}

struct Added {
    /// The last that wanted it.
    tick: u64,
    bytes: usize,
}

enum Prefetch {
    Running(JoinHandle<Parsed<Arc<Rig>>>),
    Done { result: Parsed<Arc<Rig>>, bytes: usize },
}

impl RigLoader {
    pub fn new(resolver: Resolver) -> Self {
        let (bindings, missing, prefetched, added) = Default::default();
        Self { resolver, bindings, missing, prefetched, added, tick: 0 }
    }

    pub fn bind(&mut self, catalog: &mut dyn Catalog, index: usize, rigs: &Rigs, id: RigId) {
        let declared = catalog.declared()[index].clone();
        self.bindings.resize_with(catalog.declared().len(), || None);
        self.bindings[index] = Some(Binding::new(&declared, rigs, id, catalog.warnings()));
        self.missing.remove(&index);
    }

    /// Matches names afresh wherever a rig has been replaced under its id.
    pub fn follow_replacements(&mut self, catalog: &mut dyn Catalog, rigs: &Rigs) {
        for index in 0..self.bindings.len() {
            if let Some(stale) = self.bindings[index].as_ref().filter(|b| b.is_replaced(rigs)) {
                self.bind(catalog, index, rigs, stale.id);
            }
        }
    }

    /// Exchanges declared ids for loaded rigs, where it has any.
    pub fn apply(&self, frame: &mut Frame) {
        for at in 0..frame.len() {
            let declared = declared_index(frame.characters()[at].rig);
            if let Some(Some(binding)) = declared.and_then(|index| self.bindings.get(index)) {
                binding.apply(frame, at);
            }
        }
    }

    /// Loads every rig for good, and gives the first failure.
    pub fn load_all(&mut self, catalog: &mut dyn Catalog, rigs: &mut Rigs) -> Parsed<()> {
        self.follow_replacements(catalog, rigs);
        // This search may look further than theirs did.
        self.drop_prefetched();
        let mut result = Ok(());
        for index in 0..catalog.declared().len() {
            let loaded = self.load(catalog, index, rigs);
            result = result.and(loaded.map(|id| _ = self.added.remove(&id)));
        }
        result
    }

    /// Loads the rigs that are `needed` now, and gives those that it has just found to be missing.
    pub fn load_needed(
        &mut self,
        catalog: &mut dyn Catalog,
        needed: &BTreeSet<usize>,
        rigs: &mut Rigs,
    ) -> Vec<(usize, ReplayFault)> {
        self.tick += 1;
        self.follow_replacements(catalog, rigs);
        let mut failures = Vec::new();
        for &index in needed.range(..catalog.declared().len()) {
            if self.missing.contains(&index) && same_rig(&catalog.declared()[index], rigs).is_none()
            {
                continue;
            }
            match self.load(catalog, index, rigs) {
                Ok(id) => self.touch(id),
                Err(fault) => {
                    self.missing.insert(index);
                    failures.push((index, fault));
                }
            }
        }
        failures
    }

    /// Has other threads load the rigs that will be needed next, the soonest first, and drops any
    /// that they loaded in vain.
    pub fn prefetch(
        &mut self,
        catalog: &mut dyn Catalog,
        upcoming: impl IntoIterator<Item = usize>,
        rigs: &Rigs,
    ) {
        let polled = std::mem::take(&mut self.prefetched).into_iter().map(|(i, p)| (i, p.poll()));
        self.prefetched = polled.collect();
        let (mut wanted, mut bytes) = (BTreeSet::new(), 0);
        for index in upcoming {
            if bytes >= SPARE_BYTES {
                break;
            }
            let declared = catalog.declared().get(index);
            let Some(declared) = declared.filter(|_| !self.missing.contains(&index)) else {
                continue;
            };
            if let Some(id) = self.bound(index, rigs).or_else(|| same_rig(declared, rigs)) {
                if let Some(idle) = self.added.get_mut(&id).filter(|added| added.tick < self.tick) {
                    idle.tick = self.tick;
                    bytes += idle.bytes;
                }
            } else if wanted.insert(index) {
                bytes += match self.prefetched.get(&index) {
                    Some(&Prefetch::Done { bytes, .. }) => bytes,
                    _ => LEAST_BYTES,
                };
                self.start_prefetch(catalog, index, rigs);
            }
        }
        self.prefetched.retain(|index, each| wanted.contains(index) || each.is_running());
    }

    /// Takes out of `rigs` what it added and has no use for now, but for the last few.
    pub fn release(&mut self, rigs: &mut Rigs) {
        self.added.retain(|&id, _| rigs.get(id).is_some());
        let idle = self.added.iter().filter(|(_, added)| added.tick < self.tick);
        let mut idle: Vec<_> = idle.map(|(&id, added)| (Reverse(added.tick), id)).collect();
        idle.sort_unstable();
        let mut bytes = 0;
        for (_, id) in idle {
            bytes += self.added[&id].bytes;
            if bytes > SPARE_BYTES {
                rigs.remove(id);
                self.added.remove(&id);
            }
        }
    }

    fn load(&mut self, catalog: &mut dyn Catalog, index: usize, rigs: &mut Rigs) -> Parsed<RigId> {
        if let Some(id) = self.bound(index, rigs) {
            return Ok(id);
        }
        let id = match same_rig(&catalog.declared()[index], rigs) {
            Some(id) => id,
            None => {
                let prefetched = self.prefetched.remove(&index).map(Prefetch::wait);
                let rig = prefetched.unwrap_or_else(|| self.search(catalog, index, rigs)())?;
                self.id_of(rig, rigs)
            }
        };
        self.bind(catalog, index, rigs, id);
        Ok(id)
    }

    fn start_prefetch(&mut self, catalog: &mut dyn Catalog, index: usize, rigs: &Rigs) {
        let running = self.prefetched.values().filter(|each| each.is_running()).count();
        if running < PREFETCH_THREADS && !self.prefetched.contains_key(&index) {
            let builder = thread::Builder::new().name("throng prefetch".into());
            // Without a thread, the rig is loaded when it is needed.
            if let Ok(thread) = builder.spawn(self.search(catalog, index, rigs)) {
                self.prefetched.insert(index, Prefetch::Running(thread));
            }
        }
    }

    /// The slow part of loading, to run on any thread.
    fn search(
        &self,
        catalog: &mut dyn Catalog,
        index: usize,
        rigs: &Rigs,
    ) -> impl FnOnce() -> Parsed<Arc<Rig>> + Send + use<> {
        // Its own rigs come and go, and what a character plays on must not depend on that.
        let mut others = rigs.iter().filter(|(id, _)| !self.added.contains_key(id));
        let namesake = others.find(|(_, rig)| rig.name() == catalog.declared()[index].name);
        let namesake = namesake.map(|(_, rig)| rig.clone());
        let (fetch, resolver, loaded) = (catalog.fetch(index), self.resolver.clone(), rigs.clone());
        move || resolver.find(&fetch()?, &loaded, namesake)
    }

    fn bound(&self, index: usize, rigs: &Rigs) -> Option<RigId> {
        let id = self.bindings.get(index)?.as_ref()?.id;
        rigs.get(id).map(|_| id)
    }

    /// Adds a rig to `rigs`, unless it or its twin is there.
    fn id_of(&mut self, rig: Arc<Rig>, rigs: &mut Rigs) -> RigId {
        let is_twin = |own: &Rig| own.hash() == rig.hash() && own.name() == rig.name();
        if let Some((id, _)) = rigs.iter().find(|(_, own)| is_twin(own)) {
            return id;
        }
        let (bytes, id) = (weight(&rig), rigs.add(rig));
        self.added.insert(id, Added { tick: self.tick, bytes });
        id
    }

    fn drop_prefetched(&mut self) {
        for each in std::mem::take(&mut self.prefetched).into_values() {
            if let Prefetch::Running(thread) = each {
                _ = thread.join();
            }
        }
    }

    fn touch(&mut self, id: RigId) {
        self.added.entry(id).and_modify(|added| added.tick = self.tick);
    }
}

impl Drop for RigLoader {
    /// No thread goes on reading the host's files.
    fn drop(&mut self) {
        self.drop_prefetched();
    }
}

impl Prefetch {
    fn is_running(&self) -> bool {
        matches!(self, Self::Running(_))
    }

    fn poll(self) -> Self {
        match &self {
            Self::Running(thread) if thread.is_finished() => {
                let result = self.wait();
                Self::Done { bytes: result.as_deref().map_or(LEAST_BYTES, weight), result }
            }
            _ => self,
        }
    }

    fn wait(self) -> Parsed<Arc<Rig>> {
        match self {
            Self::Running(thread) => thread.join().unwrap_or_else(|p| std::panic::resume_unwind(p)),
            Self::Done { result, .. } => result,
        }
    }
}

/// Adds the declared rigs of a frame's characters to `used`.
pub(super) fn note_rigs(frame: &Frame, used: &mut BTreeSet<usize>) {
    let runs = frame.characters().chunk_by(|a, b| a.rig == b.rig);
    used.extend(runs.filter_map(|run| declared_index(run[0].rig)));
}

/// The rig in `rigs` with the declared hash; of several, the one with its name too.
fn same_rig(wanted: &RigDeclaration, rigs: &Rigs) -> Option<RigId> {
    let same = rigs.iter().filter(|(_, rig)| wanted.hash == Some(rig.hash()));
    same.min_by_key(|(_, rig)| rig.name() != wanted.name).map(|(id, _)| id)
}

/// About how much memory a rig takes, with its copy on the GPU.
fn weight(rig: &Rig) -> usize {
    /// At every level of detail, and packed.
    const PER_VERTEX: usize = 512;
    const PER_TRACK: usize = 128;
    const PER_KEY: usize = 20;
    let vertices: usize = rig.meshes().iter().map(|mesh| mesh.positions.len()).sum();
    let tracks = rig.clips().iter().flat_map(|clip| &clip.tracks);
    let keys: usize = tracks.map(|track| PER_TRACK + PER_KEY * track.keys.values.len()).sum();
    let files = rig.files.iter().map(|file| match &file.kept {
        Kept::InMemory(bytes) => bytes.len(),
        _ => 0,
    });
    let uploaded = rig.texture_bytes() + size_of_val(&*rig.table.values);
    (2 * uploaded + PER_VERTEX * vertices + keys + files.sum::<usize>()).max(LEAST_BYTES)
}
