//! What the two renderers' handles share: their pipelines, and calls from many threads.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use throng::{Crowd, Pipeline, SkinnedRenderer};

use crate::error::Result;
use crate::handles::{Table, new_id, stale};
use crate::pipeline::throng_pipeline;

/// A draw only reads for the host, but counts and caches inside, so draws take turns at the mutex.
pub type Renderers<R> = Table<Mutex<Renderer<R>>>;

pub struct Renderer<R> {
    pub inner: R,
    pipelines: BTreeMap<u64, Pipeline>,
}

// SAFETY: a renderer is not `Send` because it shares `Rc`s with its pipelines, which are all in here
// and never leave. It is made from raw pointers, so it holds nothing of the `sdl3` crate's, and SDL
// lets any thread use a device.
unsafe impl Send for Renderer<Crowd> {}
// SAFETY: as above.
unsafe impl Send for Renderer<SkinnedRenderer> {}

impl<R> Renderer<R> {
    pub fn new(inner: R) -> Mutex<Self> {
        Mutex::new(Self { inner, pipelines: BTreeMap::new() })
    }

    pub fn add_pipeline(&mut self, pipeline: Pipeline) -> throng_pipeline {
        let id = new_id();
        self.pipelines.insert(id, pipeline);
        throng_pipeline { id }
    }

    pub fn pipeline(&self, throng_pipeline { id }: throng_pipeline) -> Result<&Pipeline> {
        self.pipelines.get(&id).ok_or_else(|| stale("throng_pipeline of this renderer", id))
    }

    pub fn remove_pipeline(&mut self, pipeline: throng_pipeline) -> Result {
        if pipeline.id != 0 {
            self.pipeline(pipeline)?;
            self.pipelines.remove(&pipeline.id);
        }
        Ok(())
    }
}
