//! Either of throng's renderers, as `--poses` chooses, behind one face.

use std::sync::Arc;

use anyhow::Result;
use throng::sdl3::gpu::{CommandBuffer, Device, RenderPass};
use throng::{
    Crowd, CrowdOptions, Frame, FrameStats, Look, Occluders, Pipeline, PipelineDesc, Population,
    Prepare, RenderError, Rig, RigId, Rigs, SkinnedRenderer, Targets, View,
};

use crate::args::Poses;

/// Everybody to draw.
#[derive(Clone, Copy)]
pub struct Cast<'a> {
    pub frame: &'a Frame,
    pub population: Option<&'a Population>,
}

impl<'a> From<&'a Frame> for Cast<'a> {
    fn from(frame: &'a Frame) -> Self {
        Self { frame, population: None }
    }
}

impl<'a> Cast<'a> {
    /// As one frame, which is written to `spare` if there is a population.
    pub fn framed(self, rigs: &Rigs, spare: &'a mut Frame) -> &'a Frame {
        let Some(population) = self.population else { return self.frame };
        spare.clone_from(self.frame);
        population.write_frame(rigs, spare);
        spare
    }

    pub fn seen_from(self, views: &'a [View]) -> Prepare<'a> {
        let prepare = Prepare::new(views).frame(self.frame);
        self.population.map_or(prepare, |population| prepare.population(population))
    }
}

pub enum Drawer {
    Cpu(Box<PerRig>),
    Gpu(Box<Crowd>),
}

/// A [`SkinnedRenderer`] for each rig.
pub struct PerRig {
    /// Each with the rig that it holds, which a reload may replace under its id.
    renderers: Vec<(RigId, Arc<Rig>, SkinnedRenderer)>,
    /// Has no rig; it makes pipelines and holds the look.
    blank: SkinnedRenderer,
    views: Vec<View>,
    spare: Frame,
    device: Device,
}

impl Drawer {
    pub fn new(device: &Device, poses: Poses, options: CrowdOptions) -> Result<Self> {
        Ok(match poses {
            Poses::Gpu => Self::Gpu(Crowd::new(device, options)?.into()),
            Poses::Cpu => Self::Cpu(Box::new(PerRig {
                renderers: Vec::new(),
                blank: SkinnedRenderer::new(device, Targets::default())?,
                views: Vec::new(),
                spare: Frame::new(),
                device: device.clone(),
            })),
        })
    }

    pub fn pipeline(&self, desc: PipelineDesc) -> Result<Pipeline> {
        Ok(match self {
            Self::Cpu(all) => all.blank.pipeline(desc)?,
            Self::Gpu(crowd) => crowd.pipeline(desc)?,
        })
    }

    /// Takes effect from the next [`prepare`](Self::prepare).
    pub fn look_mut(&mut self) -> &mut Look {
        match self {
            Self::Cpu(all) => all.blank.look_mut(),
            Self::Gpu(crowd) => crowd.look_mut(),
        }
    }

    /// The occluders are the first view's. CPU poses cull nobody, and so ignore them.
    pub fn prepare(
        &mut self,
        commands: &CommandBuffer,
        rigs: &Rigs,
        cast: Cast,
        (views, occluders): (&[View], Option<&Occluders>),
    ) -> Result<()> {
        match self {
            Self::Cpu(all) => {
                let mut spare = std::mem::take(&mut all.spare);
                let frame = cast.framed(rigs, &mut spare);
                all.prepare(commands, rigs, views, |id, renderer| {
                    renderer.pose_frame(rigs, id, frame)
                })?;
                all.spare = spare;
            }
            Self::Gpu(crowd) => {
                let seen = cast.seen_from(views);
                crowd.prepare_with(
                    commands,
                    rigs,
                    occluders.map_or(seen, |own| seen.occluders(0, own)),
                )?;
            }
        }
        Ok(())
    }

    pub fn draw(
        &self,
        pass: &RenderPass,
        commands: &CommandBuffer,
        view: usize,
        pipeline: &Pipeline,
    ) -> Result<()> {
        Ok(match self {
            Self::Cpu(all) => (all.renderers.iter()).try_for_each(|(.., renderer)| {
                renderer.draw_with(pass, commands, &all.views[view], pipeline)
            }),
            Self::Gpu(crowd) => crowd.draw(pass, commands, view, pipeline),
        }?)
    }

    pub fn stats(&self) -> FrameStats {
        match self {
            Self::Cpu(all) => all.renderers.iter().map(|(.., renderer)| renderer.stats()).sum(),
            Self::Gpu(crowd) => crowd.stats(),
        }
    }

    /// [`stats`](Self::stats), after waiting for the counts of the frame submitted last.
    pub fn settled_stats(&mut self) -> Result<FrameStats> {
        if let Self::Gpu(crowd) = self {
            crowd.wait_for_counts()?;
        }
        Ok(self.stats())
    }
}

impl PerRig {
    /// `stage` gives each rig's renderer its frame.
    pub fn prepare(
        &mut self,
        commands: &CommandBuffer,
        rigs: &Rigs,
        views: &[View],
        stage: impl Fn(RigId, &mut SkinnedRenderer) -> Result<(), RenderError>,
    ) -> Result<()> {
        self.views.clear();
        self.views.extend(views);
        self.renderers
            .retain(|(id, held, _)| rigs.get(*id).is_some_and(|rig| Arc::ptr_eq(rig, held)));
        for (id, rig) in rigs.iter() {
            if self.renderers.iter().all(|&(held, ..)| held != id) {
                let mut renderer = SkinnedRenderer::new(&self.device, Targets::default())?;
                renderer.set_rig_from(rig)?;
                self.renderers.push((id, rig.clone(), renderer));
            }
        }
        for (id, _, renderer) in &mut self.renderers {
            renderer.look_mut().clone_from(self.blank.look_mut());
            stage(*id, renderer)?;
        }
        let pass = self.device.begin_copy_pass(commands)?;
        let uploaded = self
            .renderers
            .iter_mut()
            .try_for_each(|(.., renderer)| renderer.upload_frame(commands, &pass));
        self.device.end_copy_pass(pass);
        Ok(uploaded?)
    }
}
