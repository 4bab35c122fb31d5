//! The benchmark scene: a square grid of one rig, each character at its own point in a clip.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use throng::ecs::{AnimatedCharacter, Position, Scale};
use throng::glam::Vec3;
use throng::glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use throng::hecs::World;
use throng::{
    ClipId, CrowdOptions, Frame, LoadOptions, MAX_LAYERS, Playback, Rig, RigId, Rigs, View,
};
pub use throng_viewer::posed_bounds;

use crate::args::{self, Poses, Size};
use crate::drawer::Cast;
use crate::retained::Retained;
use crate::rigs;
use crate::stage::Stage;
use crate::walls::Walls;

/// A frame of the benchmark.
pub const STEP_SECONDS: f64 = 1.0 / 60.0;
const SPACING: f32 = 1.5;
/// Every rig is scaled to be this long along its longest axis.
const LONGEST_EDGE: f32 = 1.8;
const FIELD_OF_VIEW: f32 = 60.0_f32.to_radians();
const HEAD_HEIGHT: f32 = 1.7;

#[derive(clap::Args)]
pub struct SceneArgs {
    /// A .glb, .gltf, .fbx or .rig file, or a rig manifest [default: the built-in mannequin]
    pub rig: Option<PathBuf>,
    /// How many characters stand in the grid.
    #[arg(long, default_value_t = 1, value_parser = args::characters)]
    pub characters: usize,
    /// The clip that they loop, by name or index.
    #[arg(long, default_value = "0")]
    pub clip: String,
    /// Another clip to blend in at the same weight; up to three.
    #[arg(long, value_name = "CLIP")]
    pub blend: Vec<String>,
    /// The picture's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "1280x720")]
    pub size: Size,
    /// Where the crowd is seen from [default: above]
    #[arg(long, value_enum)]
    pub camera: Option<Camera>,
    /// Draw every character at full detail.
    #[arg(long)]
    pub no_lod: bool,
    /// Draw characters that cannot be seen too.
    #[arg(long)]
    pub no_cull: bool,
}

/// What `render` and `bench` can add to the scene.
#[derive(clap::Args)]
pub struct SettingArgs {
    /// Keep the characters in a population, so that only changes are uploaded.
    #[arg(long)]
    pub retained: bool,
    /// Add buildings, which hide most of the crowd from the street.
    #[arg(long)]
    pub walls: bool,
    /// Draw characters that the buildings hide too.
    #[arg(long)]
    pub no_occlusion: bool,
}

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
pub enum Camera {
    /// From far above, with the whole crowd in view.
    #[default]
    Above,
    /// From head height at the crowd's edge, looking across it.
    Street,
}

impl SceneArgs {
    pub fn crowd_options(&self) -> CrowdOptions {
        let mut options = CrowdOptions::default();
        options.cull = !self.no_cull;
        if self.no_lod {
            options.level_error = 0.0;
        }
        options
    }
}

pub struct Scene {
    pub rigs: Rigs,
    pub rig: RigId,
    pub frame: Frame,
    world: World,
    /// It takes the place of the world and the frame.
    retained: Option<Retained>,
    has_walls: bool,
    clips: Vec<ClipId>,
    scale: Scale,
    /// The length of the grid's side.
    extent: f32,
    size: [u32; 2],
}

impl Scene {
    pub fn new(args: &SceneArgs, options: LoadOptions) -> Result<Self> {
        let mut scene = Self::empty(args, options)?;
        scene.populate(args.characters);
        Ok(scene)
    }

    pub fn empty(args: &SceneArgs, mut options: LoadOptions) -> Result<Self> {
        ensure!(args.blend.len() < MAX_LAYERS, "at most {MAX_LAYERS} clips can be blended");
        let mut rigs = Rigs::new();
        options.levels_of_detail &= !args.no_lod;
        let id = rigs.add(rigs::load(args.rig.as_deref(), &options)?);
        let rig = &rigs[id];
        let names = std::iter::once(&args.clip).chain(&args.blend);
        let clips: Vec<ClipId> =
            names.filter_map(|name| rigs::clip(rig, name).transpose()).collect::<Result<_>>()?;
        let scale = Scale(Vec3::splat(standard_scale(rig)?));
        let (frame, world, size) = (Frame::new(), World::new(), args.size.0);
        Ok(Self {
            rigs,
            rig: id,
            frame,
            world,
            retained: None,
            has_walls: false,
            clips,
            scale,
            extent: 0.0,
            size,
        })
    }

    /// Replaces the grid with one of `count` characters.
    pub fn populate(&mut self, count: usize) {
        let (id, rig, clips, scale) = (self.rig, &self.rigs[self.rig], &self.clips, self.scale);
        let side = (count as f64).sqrt().ceil() as usize;
        let offset = |cell: usize| (cell as f32 - (side - 1) as f32 / 2.0) * SPACING;
        let characters = (0..count).map(|index| {
            let mut character = AnimatedCharacter::new(id);
            for (rank, &clip) in clips.iter().enumerate() {
                let start = phase(index) * f64::from(rig.clips()[clip.index()].duration());
                let playback = Playback::looping(clip).at_time(start);
                if rank == 0 {
                    character.animator.play(playback)
                } else {
                    character.animator.add(playback)
                }
            }
            (character, Position(Vec3::new(offset(index % side), 0.0, offset(index / side))), scale)
        });
        self.world = World::new();
        if rigs::has_choices(rig) {
            let dress = |(seed, (character, position, scale))| {
                (character, position, scale, rig.random_appearance(seed))
            };
            self.world.spawn_batch((0..).zip(characters).map(dress)).for_each(drop);
        } else {
            self.world.spawn_batch(characters).for_each(drop);
        }
        self.extent = side as f32 * SPACING;
    }

    /// Moves everybody into a population, of which each step sets a share anew.
    pub fn retain(&mut self, changing: f64) {
        self.advance(0.0);
        self.retained = Some(Retained::new(&self.frame, phase, changing));
        (self.world, self.frame) = Default::default();
    }

    /// A stage for it, with any buildings that `setting` asks for.
    pub fn stage(
        &mut self,
        args: &SceneArgs,
        setting: &SettingArgs,
        poses: Poses,
    ) -> Result<Stage> {
        let mut stage = Stage::new(poses, args.crowd_options(), self.size)?;
        if setting.walls {
            let (device, occludes) = (stage.gpu.device(), !setting.no_occlusion && !args.no_cull);
            let walls = Walls::new(device, self.extent)?;
            stage.walls = Some(if occludes { walls.occluding(device, self.size)? } else { walls });
        }
        self.has_walls = setting.walls;
        Ok(stage)
    }

    pub fn advance(&mut self, seconds: f64) {
        match &mut self.retained {
            Some(retained) => retained.advance(&self.rigs, seconds),
            None => throng::ecs::animate(&mut self.world, &self.rigs, seconds, &mut self.frame),
        }
    }

    pub fn cast(&self) -> Cast<'_> {
        Cast { frame: &self.frame, population: self.retained.as_ref().map(|it| &it.population) }
    }

    pub fn view(&self, camera: Camera) -> View {
        let (eye, target) = match camera {
            Camera::Above => {
                (Vec3::new(0.0, 0.6 * self.extent + 2.0, 0.9 * self.extent + 4.0), Vec3::ZERO)
            }
            Camera::Street => {
                // Off the grid's axes, so that the view is not down an empty aisle.
                let aside = if self.has_walls { 0.0 } else { 0.15 };
                let eye = Vec3::new(0.4, HEAD_HEIGHT, self.extent / 2.0 + 2.0);
                (eye, eye + Vec3::new(aside, -0.08, -1.0))
            }
        };
        self.looking(eye, target, FIELD_OF_VIEW, 3.0 * self.extent + 20.0)
    }

    /// A three-quarter view that the first character fills, as it stands now.
    pub fn close_up(&self) -> Result<View> {
        const NARROW: f32 = 30.0_f32.to_radians();
        let mut spare = Frame::new();
        let Some(state) = self.cast().framed(&self.rigs, &mut spare).characters().first() else {
            return Ok(self.view(Camera::Above));
        };
        let rig = &self.rigs[self.rig];
        let bounds = posed_bounds(rig, state.layers(), |_| true)?;
        let (center, radius) =
            (bounds.center() * state.scale(), (bounds.size() * state.scale()).length() / 2.0);
        let distance = 1.05 * radius.max(0.1) / (NARROW / 2.0).sin() / self.aspect().min(1.0);
        Ok(self.looking(
            center + Vec3::new(0.5, 0.25, 1.0).normalize() * distance,
            center,
            NARROW,
            2.0 * distance,
        ))
    }

    fn looking(&self, eye: Vec3, target: Vec3, field_of_view: f32, far: f32) -> View {
        View::new(
            look_at_mat4(eye, target, Vec3::Y),
            perspective(field_of_view, self.aspect(), 0.1, far),
            self.size,
        )
        .with_samples(1)
    }

    fn aspect(&self) -> f32 {
        self.size[0] as f32 / self.size[1] as f32
    }
}

/// How far through its clips a character starts. Neighbours are out of step.
fn phase(index: usize) -> f64 {
    (index as f64 * 0.618034).fract()
}

/// The scale that makes a rig's body, without its props, 1.8 m along its longest axis.
pub fn standard_scale(rig: &Rig) -> Result<f32> {
    let all_rigid = rig.meshes().iter().all(|mesh| mesh.is_attached());
    let edge =
        posed_bounds(rig, &[], |mesh| all_rigid || !mesh.is_attached())?.size().max_element();
    Ok(if edge.is_normal() { LONGEST_EDGE / edge } else { 1.0 })
}
