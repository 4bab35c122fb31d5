//! The CPU's side of a check: a small software renderer, which shares no code with the shaders.

mod instance;
mod raster;
mod shading;
mod shadows;
mod surface;
mod texture;

use anyhow::Result;
use throng::glam::{Vec2, Vec4};
use throng::{Frame, Rigs};

use super::renderer::Setup;
use instance::Instance;
pub use instance::posed_in_world;
use raster::rasterize;
use shading::shade;
use shadows::Shadows;

/// How far an adapter may move an edge, in pixels. Vulkan lets it round vertices to a sixteenth.
const SLACK: f32 = 1.0 / 8.0;

/// A frame as it should look. Colours are linear, over transparent black.
pub struct Reference {
    pub size: [u32; 2],
    pub pixels: Vec<Vec4>,
    /// The least and the most that each pixel becomes as its samples move by the slack.
    pub ranges: Vec<[Vec4; 2]>,
    /// How many characters show however the samples move, and how many may.
    pub seen: [usize; 2],
}

impl Reference {
    pub fn new(rigs: &Rigs, frame: &Frame, setup: &Setup) -> Result<Self> {
        let instances = Instance::all(rigs, frame, setup)?;
        let (size, share) = (setup.view.size(), (setup.samples as f32).recip());
        let count = (size[0] * size[1]) as usize;
        let (mut pixels, mut ranges) = (vec![Vec4::ZERO; count], vec![[Vec4::ZERO; 2]; count]);
        let shifts = [Vec2::ZERO, Vec2::ONE, Vec2::NEG_ONE, Vec2::X - Vec2::Y, Vec2::Y - Vec2::X];
        let mut shows = vec![[false; 5]; frame.len()];
        for sample in sample_places(setup.samples) {
            let layers = shifts.map(|shift| Layer::new(&instances, setup, sample, shift * SLACK));
            for at in 0..count {
                let colors = layers.each_ref().map(|layer| layer.colors[at] * share);
                pixels[at] += colors[0];
                ranges[at][0] += colors.into_iter().fold(Vec4::MAX, Vec4::min);
                ranges[at][1] += colors.into_iter().fold(Vec4::MIN, Vec4::max);
            }
            for (shift, layer) in layers.iter().enumerate() {
                layer.owners.iter().flatten().for_each(|&owner| shows[owner][shift] = true);
            }
        }
        let seen = [
            shows.iter().filter(|shows| !shows.contains(&false)).count(),
            shows.iter().filter(|shows| shows.contains(&true)).count(),
        ];
        Ok(Self { size, pixels, ranges, seen })
    }
}

/// The pixels alone, at one sample each: a fifth of the work.
pub fn pixels(rigs: &Rigs, frame: &Frame, setup: &Setup) -> Result<Vec<Vec4>> {
    let instances = Instance::all(rigs, frame, setup)?;
    Ok(Layer::new(&instances, setup, Vec2::splat(0.5), Vec2::ZERO).colors)
}

/// The standard patterns, which Vulkan, Direct3D and Metal share.
fn sample_places(samples: u32) -> impl Iterator<Item = Vec2> {
    let sixteenths: &[[u8; 2]] = match samples {
        2 => &[[12, 12], [4, 4]],
        4 => &[[6, 2], [14, 6], [2, 10], [10, 14]],
        8 => &[[9, 5], [7, 11], [13, 9], [5, 3], [3, 13], [1, 7], [11, 15], [15, 1]],
        _ => &[[8, 8]],
    };
    sixteenths.iter().map(|place| Vec2::from(place.map(f32::from)) / 16.0)
}

/// One sample of every pixel.
struct Layer {
    colors: Vec<Vec4>,
    /// The character that was drawn there last.
    owners: Vec<Option<usize>>,
}

impl Layer {
    fn new(instances: &[Instance], setup: &Setup, sample: Vec2, shift: Vec2) -> Self {
        let count = setup.view.size().iter().product::<u32>() as usize;
        let (mut colors, mut owners) = (vec![Vec4::ZERO; count], vec![None; count]);
        let mut depths = vec![1.0; count];
        let shadows = Shadows::new(instances, &setup.cascades, shift);
        for instance in instances {
            rasterize(instance, &setup.view, sample + shift, |fragment| {
                let at = fragment.pixel;
                let depth =
                    if setup.reversed_depth { 1.0 - fragment.depth } else { fragment.depth };
                if depth > depths[at] {
                    return;
                }
                let Some(color) = shade(instance, &fragment, setup, &shadows) else { return };
                if instance.is_blended() {
                    colors[at] = colors[at].lerp(color.with_w(1.0), color.w);
                } else {
                    (colors[at], depths[at]) = (color.with_w(1.0), depth);
                }
                owners[at] = Some(instance.character);
            });
        }
        Self { colors, owners }
    }
}
