//! The adapter's side of a check: a host's frame, with its shadow pass and its main one.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::Result;
use throng::glam::Vec3;
use throng::sdl3::gpu::{CompareOp, SampleCount, TextureFormat, Viewport};
use throng::{
    CrowdCounts, CrowdOptions, Fog, Headless, Look, Occluders, Offscreen, Pipeline, PipelineDesc,
    Rigs, ShadowMap, Targets, View,
};

use crate::drawer::{Cast, Drawer};

const DEPTH: TextureFormat = TextureFormat::D32Float;
/// In metres, for the first cascade.
pub const NORMAL_OFFSET: f32 = 0.03;

/// How a frame is drawn, by the adapter and by the reference.
#[derive(Clone)]
pub struct Setup {
    pub view: View,
    pub look: Look,
    /// The colour and density of an exponential fog, which a look does not give back.
    pub fog: Option<(Vec3, f32)>,
    pub options: CrowdOptions,
    pub format: TextureFormat,
    pub samples: u32,
    pub reversed_depth: bool,
    /// The sun's views, all of one size and finest first. Without any there are no shadows.
    pub cascades: Vec<View>,
}

impl Setup {
    /// With everybody at full detail and in their own pose, as the reference has them.
    pub fn new(view: View) -> Self {
        let mut options = CrowdOptions::default();
        (options.level_error, options.pose_error) = (0.0, 0.0);
        Self {
            view,
            look: Look::default(),
            fog: None,
            options,
            format: TextureFormat::R16g16b16a16Float,
            samples: 1,
            reversed_depth: false,
            cascades: Vec::new(),
        }
    }

    pub fn targets(&self) -> Targets {
        Targets::new(self.format, DEPTH).with_samples(match self.samples {
            2 => SampleCount::MSAA2x,
            4 => SampleCount::MSAA4x,
            8 => SampleCount::MSAA8x,
            _ => SampleCount::NoMultiSampling,
        })
    }
}

pub struct Renderer {
    setup: Setup,
    phases: [Pipeline; 2],
    /// The depth phase, and the cascades side by side.
    shadows: Option<(Pipeline, Offscreen)>,
    drawer: Rc<RefCell<Drawer>>,
}

impl Renderer {
    pub fn new(gpu: &Headless, drawer: Rc<RefCell<Drawer>>, setup: &Setup) -> Result<Self> {
        let mut look = setup.look.clone();
        look.fog = setup.fog.map(|(color, density)| Fog::exponential(color, density));
        let mut shadows = None;
        if let Some(first) = setup.cascades.first() {
            let ([width, height], targets) = (first.size(), Targets::depth_only(DEPTH));
            let size = [width * setup.cascades.len() as u32, height];
            let atlas = Offscreen::new(gpu.device(), size, targets.clone())?;
            let places = (0..).zip(&setup.cascades).map(|(at, &view)| (view, [at * width, 0]));
            let map = ShadowMap::new(atlas.depth().expect("it has depth"), first)
                .with_cascades(&Vec::from_iter(places))?;
            look.shadow_map = Some(map.with_normal_offset(NORMAL_OFFSET));
            shadows = Some((drawer.borrow().pipeline(PipelineDesc::depth(targets))?, atlas));
        }
        let phase = |desc: fn(Targets) -> PipelineDesc| {
            let mut desc = desc(setup.targets());
            if setup.reversed_depth {
                desc.depth_compare = CompareOp::GreaterOrEqual;
            }
            drawer.borrow().pipeline(desc)
        };
        let phases = [phase(PipelineDesc::opaque)?, phase(PipelineDesc::blended)?];
        Ok(Self { setup: Setup { look, ..setup.clone() }, phases, shadows, drawer })
    }

    /// Draws into a new target, and does not wait for that or for any earlier frame.
    pub fn submit(
        &mut self,
        gpu: &Headless,
        rigs: &Rigs,
        cast: Cast,
        occluders: Option<&Occluders>,
    ) -> Result<Offscreen> {
        let Self { setup, phases, shadows, drawer } = self;
        let drawer = &mut *drawer.borrow_mut();
        drawer.look_mut().clone_from(&setup.look);
        if let Drawer::Gpu(crowd) = drawer {
            crowd.set_options(setup.options.clone());
        }
        let mut target = Offscreen::new(gpu.device(), setup.view.size(), setup.targets())?
            .with_reversed_depth(setup.reversed_depth);
        let views = [&[setup.view.with_samples(setup.samples)], &setup.cascades[..]].concat();
        let commands = gpu.begin()?;
        drawer.prepare(&commands, rigs, cast, (&views, occluders))?;
        if let Some((depth, atlas)) = shadows {
            atlas.pass(&commands, |pass| {
                setup.cascades.iter().enumerate().try_for_each(|(at, cascade)| {
                    let [width, height] = cascade.size().map(|texels| texels as f32);
                    let viewport = Viewport::new(at as f32 * width, 0.0, width, height, 0.0, 1.0);
                    gpu.device().set_viewport(pass, viewport);
                    drawer.draw(pass, &commands, 1 + at, depth)
                })
            })?;
        }
        target.pass(&commands, |pass| {
            phases.iter().try_for_each(|phase| drawer.draw(pass, &commands, 0, phase))
        })?;
        commands.submit()?;
        Ok(target)
    }

    /// Those of the frame submitted last. With CPU poses there are none.
    pub fn counts(&mut self) -> Result<CrowdCounts> {
        match &mut *self.drawer.borrow_mut() {
            Drawer::Gpu(crowd) => Ok(crowd.wait_for_counts()?.clone()),
            Drawer::Cpu(_) => anyhow::bail!("only a crowd has counts"),
        }
    }
}
