//! The poses and cameras from which levels are fitted and measured.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use crate::rig::regions::Correction;
use crate::rig::skeleton::fill_palette;
use crate::rig::{Aabb, Appearance, ClipId, Rig, TextureSetId};

/// Multiples of the golden ratio spread evenly over 0 to 1, however many are taken.
pub(super) fn golden(index: usize) -> f32 {
    (index as f64 * 0.618_033_988_749_895).fract() as f32
}

/// The unit vector at height `y`, some `turns` around the vertical.
pub(super) fn direction(y: f32, turns: f32) -> Vec3 {
    let (sin, cos) = (turns * std::f32::consts::TAU).sin_cos();
    let radius = (1.0 - y * y).sqrt();
    Vec3::new(radius * sin, y, radius * cos)
}

/// An inverse, unless the matrix flattens or overflows.
pub(super) fn invert(matrix: Mat3A) -> Option<Mat3A> {
    // Scaling first keeps the determinant within range.
    let scale = matrix.to_cols_array().into_iter().fold(0.0, |most, x| x.abs().max(most)).recip();
    let unit = matrix * scale;
    (unit.determinant().abs() > 1e-9).then(|| unit.inverse() * scale).filter(Mat3A::is_finite)
}

pub(super) fn outer(a: Vec3A, b: Vec3A) -> Mat3A {
    Mat3A::from_cols(a * b.x, a * b.y, a * b.z)
}

/// How often an attached mesh is taken to be shown, in a rig that declares no slots.
const UNSLOTTED_SHARE: f32 = 0.35;

/// One that a game might give a character, with the materials' own textures.
pub(super) fn varied_appearance(rig: &Rig, index: usize, phase: f32) -> Appearance {
    let seed = u64::from(phase.to_bits()) << 32 | index as u64;
    let drawn = rig.random_appearance(seed).with_texture_set(TextureSetId::new(0));
    if !rig.customization.slots.is_empty() {
        return drawn;
    }
    // Each part steps round at a rate of its own, so that it is shown evenly, and with any other.
    let is_shown = |&part: &usize| {
        let rate = ((part + 1) as f32 * std::f32::consts::SQRT_2).fract() * 0.6 + 0.2;
        (index as f32 * rate + golden(part) + phase).fract() < UNSLOTTED_SHARE
    };
    let parts = (0..rig.customization.parts.len()).filter(is_shown);
    drawn.with_parts(parts.fold(0, |bits, part| bits | 1 << part))
}

pub(super) struct Pose {
    pub palette: Vec<Affine3A>,
    pub morph_weights: Vec<f32>,
    pub appearance: Appearance,
    /// For aggregates. They are fitted without one, and measured with it.
    pub correction: Correction,
}

impl Pose {
    pub fn rest(rig: &Rig) -> Self {
        Self::at(rig, rig.table.rest(), 0.0)
    }

    /// Poses spread over the clips, with every part shown. Each `phase`, from 0 to 1, gives other ones.
    pub fn spread(rig: &Rig, count: usize, phase: f32) -> Vec<Self> {
        let pose = |index: usize| {
            let clip = ((index as f32 + phase) / count as f32 * rig.clips.len() as f32) as usize;
            let Some(playing) = rig.clips.get(clip) else { return Self::rest(rig) };
            Self::at(rig, ClipId::new(clip), (golden(index) + phase).fract() * playing.duration)
        };
        (0..count).map(pose).collect()
    }

    /// As [`spread`](Self::spread), each with another appearance.
    pub fn varied(rig: &Rig, count: usize, phase: f32) -> Vec<Self> {
        let poses = Self::spread(rig, count, phase).into_iter().enumerate();
        poses
            .map(|(at, pose)| Self { appearance: varied_appearance(rig, at, phase), ..pose })
            .collect()
    }

    fn at(rig: &Rig, clip: ClipId, time: f32) -> Self {
        let cursor = rig.table.cursor(clip, time);
        let mut palette = Vec::new();
        fill_palette(&rig.joints, |joint| cursor.joint(joint), &mut palette);
        let weight = |morph| cursor.channel(rig.table.morph_channel(morph)).x;
        Self {
            palette,
            morph_weights: (0..rig.morphs.len()).map(weight).collect(),
            appearance: Appearance::BARE.with_parts(rig.customization.all_parts()),
            correction: Correction::NONE,
        }
    }
}

/// An orthographic camera.
#[derive(Clone, Copy)]
pub(super) struct Camera {
    /// From model space to a frame that spans 0 to 1 in X and Y, with Z towards the viewer.
    pub to_frame: Affine3A,
    /// The frame's width in model space.
    pub width: f32,
    /// From model space to the frame's axes.
    pub rotation: Mat3A,
}

impl Camera {
    /// Room around the subject, for levels that stick out.
    const MARGIN: f32 = 1.3;

    /// Looks back along `from` at some points. `None` if they span nothing, or overflow.
    pub fn framing(points: impl Iterator<Item = Vec3>, from: Vec3) -> Option<Self> {
        // Rolled, so that upright edges do not line up with the pixels.
        let (x, y) = from.any_orthonormal_pair();
        let right = x * 0.96 + y * 0.28;
        let rotation = Mat3A::from_cols(right.into(), from.cross(right).into(), from.into());
        let rotation = rotation.transpose();
        let bounds = Aabb::around(points.map(|point| rotation * point));
        let width = bounds.size().truncate().max_element() * Self::MARGIN;
        let translation = (0.5 - bounds.center() / width).into();
        let to_frame = Affine3A { matrix3: rotation * width.recip(), translation };
        (width.is_normal() && to_frame.is_finite()).then_some(Self { to_frame, width, rotation })
    }

    /// From model space to the pixels of a picture.
    pub fn to_pixels(self, size: f32) -> Affine3A {
        Affine3A::from_scale(Vec3::splat(size)) * self.to_frame
    }
}
